"""Making the two lines of a blind move."""

import re
import secrets
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from gorbot.cli.common import fail, reporting

SECRET_BYTES = 16
MAX_TEXT = 350  # bytes, so that the reveal fits in one IRC line


def commit(
    words: Annotated[
        list[str] | None, typer.Argument(help="Fight, round, your name and your move: F12 R3 Tarl cut")
    ] = None,
    page: Annotated[
        Path | None, typer.Option(help="Instead, write a web page that does this offline.")
    ] = None,
    weechat: Annotated[
        Path | None, typer.Option(help="Instead, write a WeeChat script that does it all: blind.py")
    ] = None,
) -> None:
    """Make a blind move: one line to send now, and one to send once all commitments are posted."""
    from gorbot.transports.lines import clean

    if page:
        _write_out("commit.html", page, "It works in any browser, with no network.")
    if weechat:
        _write_out("weechat_blind.py", weechat, f"In WeeChat: /python load {weechat.absolute()}")
    if page or weechat:
        return
    typed = " ".join(
        words
        or [typer.prompt(ask) for ask in ("Fight (F12)", "Round", "Your name in the fight", "Your move")]
    )
    match = re.fullmatch(
        r"\[?F?([0-9]{1,9}) R?([0-9]{1,9})\]? (\S+ .+)", " ".join(clean(typed).split()), re.IGNORECASE
    )
    if not match:
        fail("Give the fight, the round, your name and your move, like this: gorbot commit F12 R3 Tarl cut")
    text = f"F{int(match[1])} R{int(match[2])} {match[3]} {secrets.token_hex(SECRET_BYTES)}"
    if len(text.encode()) > MAX_TEXT:
        fail(f"That is too long to reveal in one line. Keep it to {MAX_TEXT} bytes by using the short forms.")
    print(f"commit {sha256(text.encode()).hexdigest()}\nreveal {text}")
    typer.echo(
        "Send the first line now. Keep the second secret until the bot posts all commitments.", err=True
    )
    typer.echo(
        "Check your spelling first: a misspelt move voids the round, and a second costs your order.", err=True
    )


def _write_out(name: str, path: Path, advice: str) -> None:
    from gorbot.store.own_files import same_page, same_script, write_text

    text = (files("gorbot.cli") / name).read_text(encoding="utf-8")
    with reporting():
        write_text(path, [text], same_page if name.endswith(".html") else same_script, private=False)
    print(f"Wrote {path}. {advice}")
