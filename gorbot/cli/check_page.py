"""`gorbot check-page`: writing the page that checks a transcript in a browser."""

from pathlib import Path
from typing import Annotated

import typer

from gorbot.cli.common import fail, reporting


def check_page(file: Annotated[Path, typer.Argument(help="Where to write it.")] = Path("check.html")) -> None:
    """Write a web page that checks a log offline, for players without Python."""
    from gorbot.base.own_files import same_page, write_text
    from gorbot.verify import page

    if file.suffix.lower() not in (".html", ".htm"):  # `check-page F12.json` means to check that log
        fail(
            f"Give a name that ends in .html, such as {page.FILE_NAME}. Then open it, and choose the log there."
        )
    with reporting():
        write_text(file, [page.check_page()], same_page, private=False)
    print(f"Wrote {file}. It works in a browser, with no network.")
