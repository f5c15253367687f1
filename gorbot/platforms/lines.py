"""Taking the formatting off text that comes in; making text safe to send, and cutting it to size."""

import re

MAX_TEXT = 2000  # characters; an IRC line holds about 500
NEARLY_FULL = 350  # bytes; clients split a long message somewhere between this and 500

_FORMATTING = re.compile(
    r"\x03(?:[0-9]{1,2}(?:,[0-9]{1,2})?)?|\x04(?:[0-9A-Fa-f]{6}(?:,[0-9A-Fa-f]{6})?)?"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
# Bytes that are not UTF-8 arrive as Latin-1, where Windows' curly quotes and dashes land on control codes.
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)} | dict.fromkeys(
    map(ord, "\t\n\v\f\r\xa0\u2028\u2029"), " "
)
_FORBIDDEN = re.compile(r"[\r\n\0\x01]")


def clean(text: str) -> str:
    """The text without colour, bold or control codes."""
    return _FORMATTING.sub("", text[:MAX_TEXT].translate(_WINDOWS)).strip()


def one_line(text: str) -> str:
    """CR and LF would start a command of their own, NUL ends the line early, and 0x01 makes it a CTCP."""
    return _FORBIDDEN.sub(" ", text)


def split_bytes(text: str, width: int) -> list[str]:
    """Pieces of at most `width` bytes, cut between words where possible and never inside a character."""
    pieces, rest = [], text.encode(errors="replace")
    while len(rest) > width:
        cut = rest.rfind(b" ", 1, width + 1)
        if cut < 0:
            cut = len(rest[:width].decode(errors="ignore").encode())
        pieces.append(rest[:cut].decode())
        rest = rest[cut:].lstrip(b" ")
    return [piece for piece in (*pieces, rest.decode()) if piece.strip()]
