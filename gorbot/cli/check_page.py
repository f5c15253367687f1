"""Writing the page that checks a log in a browser."""

from pathlib import Path
from typing import Annotated

import typer

from gorbot.cli.common import fail


def check_page(file: Annotated[Path, typer.Argument(help="Where to write it.")] = Path("check.html")) -> None:
    """Write a web page that checks a log offline, for players without Python."""
    from gorbot.transcripts import check

    if file.suffix.lower() not in (".html", ".htm"):  # so that `check-page F12.json` destroys nothing
        fail(
            f"Give a name that ends in .html, such as {check.FILE_NAME}. Then open it, and choose the log there."
        )
    try:
        file.write_bytes(check.check_page().encode())
    except OSError as error:
        fail(f"Cannot write {file}: {error.strerror}.")
    print(f"Wrote {file}. It works in a browser, with no network.")
