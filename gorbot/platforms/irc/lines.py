"""IRC's lines: taking the formatting off those that come in, and laying a message out in those that go."""

import re

from gorbot.base.messages import Message
from gorbot.base.text import wrap
from gorbot.platforms.plain_text import CONTROLS, without_tags
from gorbot.platforms.seam import Heard, User

MAX_TEXT = 2000  # characters; an IRC line holds about 500
NEARLY_FULL = 350  # bytes; clients split a long message somewhere between this and 500
MAX_RELAYED = 4  # lines for one pose
DIMMING = 7  # bytes that `dimmed` may add to a line

_SEALED = re.compile(r" \[[FTCS]\d+ [^][]*\](?!.*\[[FTCS]\d+ ).* seal [0-9a-f]{16}$")
_HASH = re.compile(r" ([0-9a-f]{64})\b")
_GREY, _PLAIN = "\x0314", "\x0f"
_CUT = " ... [the rest is in the log]"
_TAG_AND_SEAL = 30  # bytes
_FORMATTING = re.compile(
    r"\x03(?:[0-9]{1,2}(?:,[0-9]{1,2})?)?|\x04(?:[0-9A-Fa-f]{6}(?:,[0-9A-Fa-f]{6})?)?"
    rf"|{CONTROLS}"
)
# Bytes that are not UTF-8 arrive as Latin-1, where Windows' curly quotes and dashes land on control codes.
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)} | dict.fromkeys(
    map(ord, "\t\n\v\f\r\xa0\u2028\u2029"), " "
)
_FORBIDDEN = re.compile(r"[\r\n\0\x01]")


def clean(text: str) -> str:
    """Give the text without colour, bold or control codes."""
    return _FORMATTING.sub("", text[:MAX_TEXT].translate(_WINDOWS)).strip()


def one_line(text: str) -> str:
    """Put spaces for CR and LF, which start a new command, NUL, which ends the line, and 0x01, which makes a CTCP."""
    return _FORBIDDEN.sub(" ", text)


def split_bytes(text: str, width: int) -> list[str]:
    """Cut text into pieces of at most `width` bytes, between words where possible and never inside a character."""
    pieces, rest = [], text.encode(errors="replace")
    while len(rest) > width:
        cut = rest.rfind(b" ", 1, width + 1)
        if cut < 0:
            cut = len(rest[:width].decode(errors="ignore").encode())
        pieces.append(rest[:cut].decode())
        rest = rest[cut:].lstrip(b" ")
    return [piece for piece in (*pieces, rest.decode()) if piece.strip()]


def lay_out(message: Message, width: int) -> list[str]:
    """Give a message as lines. Prose goes before the tag, and a score that does not fit repeats the tag."""
    if message.speaker:
        return _relayed(message, width)
    lines = [str(message)]
    if (message.tag or message.items) and len(lines[0].encode(errors="replace")) > width:
        parts = list(message.score)
        if message.seal:  # a result may name any number of winners
            parts = [piece for part in parts for piece in wrap(part.split(" "), " ", width - _TAG_AND_SEAL)]
            parts.append(f"seal {message.seal}")
        pieces = wrap(parts, message.joiner, width - len(message.tag) - 1)
        tagged = [f"{message.tag} {piece}" for piece in pieces] or ([message.tag] if message.tag else [])
        lines = [*wrap([*message.prose.split(), *message.items, *tagged[:1]], " ", width), *tagged[1:]]
    return [piece for line in lines for piece in split_bytes(one_line(line), width)]


def dimmed(line: str) -> str:
    """Put the book-keeping that follows prose in grey. No code touches the tagged part, which scripts read."""
    tagged = _SEALED.search(line)
    prose, rest = (line[: tagged.start()], _GREY + tagged[0]) if tagged else (line, "")
    return _HASH.sub(lambda found: f"{_GREY} {found[1]}{_PLAIN}", prose, count=1) + rest


def _relayed(message: Message, width: int) -> list[str]:
    """Give a player's words with their name on every line, so that none can pass for the bot's or for a command."""
    lead = f"[relayed] <{clean(message.speaker)}> "
    room = width - len(lead.encode())
    pieces = split_bytes(without_tags(_FORMATTING.sub("", " ".join(message.prose.split()))), room)
    if len(pieces) > MAX_RELAYED:
        last = split_bytes(pieces[MAX_RELAYED - 1], room - len(_CUT))[0]
        pieces = [*pieces[: MAX_RELAYED - 1], last + _CUT]
    return [lead + piece for piece in pieces]


def as_heard(user: User, channel: str | None, text: str, action: bool) -> Heard:
    plain = clean(text)
    return Heard(user, channel, plain, action, may_be_split=len(plain.encode()) >= NEARLY_FULL)
