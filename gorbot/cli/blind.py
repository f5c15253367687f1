"""`gorbot commit`: making the two lines of a blind move."""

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
    force: Annotated[
        bool, typer.Option("--force", help="Take a move unchecked, such as one from a host's own pack.")
    ] = False,
) -> None:
    """Make a blind move: one line to send now, and one to send once all commitments are posted."""
    from gorbot.platforms.irc.lines import clean

    if page:
        _write_out("commit.html", page, "It works in any browser, with no network.")
    if weechat:
        _write_out("weechat_blind.py", weechat, f"In WeeChat: /python load {weechat.absolute()}")
    if page or weechat:
        return
    asks = ("Fight (F12)", "Round", "Your name in the fight", "Your move")
    parts = [" ".join(clean(part).split()) for part in words or map(typer.prompt, asks)]
    match = re.fullmatch(
        r"\[?F?([0-9]{1,9}) R?([0-9]{1,9})\]? (\S+ (.+))", " ".join(filter(None, parts)), re.IGNORECASE
    )
    if not match:
        fail("Give the fight, the round, your name and your move, like this: gorbot commit F12 R3 Tarl cut")
    text = f"F{int(match[1])} R{int(match[2])} {match[3]} {secrets.token_hex(SECRET_BYTES)}"
    if len(text.encode()) > MAX_TEXT:
        fail(f"That is too long to reveal in one line. Keep it to {MAX_TEXT} bytes by using the short forms.")
    # A name of several words comes in quotes, or as the answer to its own question.
    move = " ".join(parts[3:]) if len(parts) > 3 and " " not in parts[0] + parts[1] else match[4]
    packs = _packs_with(move)
    if not packs and not force:
        fail(
            f'Is "{move}" spelt right? I know no such move, and a misspelt one voids the round. '
            "Put a name of several words in quotes. If the bot's !moves does list it, add --force."
        )
    print(f"commit {sha256(text.encode()).hexdigest()}\nreveal {text}")
    known = f"That is a move in {', '.join(packs)}" if packs else "That move is unchecked"
    typer.echo(
        f"{known}. One that your fight's rules lack voids the round, and a second costs your order.\n"
        "Send the first line to the bot now, in private. Keep the second secret until it posts all commitments.",
        err=True,
    )


def _packs_with(move: str) -> list[str]:
    """Give the shipped packs that have this move. Its targets and units cannot be checked without the fight."""
    from gorbot.clients.weechat_blind import MOVES

    bare = re.sub(r" at [^;]+?(?=;| and flee$|$)|%", "", move.lower()).strip("; ")
    patterns = {pack: pattern for pack, (pattern, _) in MOVES.items()}
    patterns["battle"] = rf"(?:[^;]*\b{patterns['battle']} ?(?:;|$))+"
    return [pack for pack, pattern in patterns.items() if re.fullmatch(pattern, bare)]


def _write_out(name: str, path: Path, advice: str) -> None:
    from gorbot.base.own_files import same_page, same_script, write_text

    text = (files("gorbot.clients") / name).read_text(encoding="utf-8")
    with reporting():
        write_text(path, [text], same_page if name.endswith(".html") else same_script, private=False)
    print(f"Wrote {path}. {advice}")
