"""Making text safe to send, and cutting it to size."""

import re

_FORBIDDEN = re.compile(r"[\r\n\0\x01]")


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
