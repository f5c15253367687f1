"""Reading a JSON transcript one entry at a time, however it was spaced or ordered when it was saved."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

MAX_ENTRY = 4_000_000  # characters; the largest rule pack makes an entry of about a quarter of that
MIN_ENTRY = 64  # its hash alone is this long
MAX_DIGITS = 1000
_CHUNK = 250_000
_TOO_LONG = f"a part of it is over the limit of {MAX_ENTRY:,} characters"
_SPACE = re.compile(r"[ \t\r\n]*")
_FENCE = re.compile(r"(?:`{3,}|~{3,})[ \t]*\w*")
# How a file begins, and what that shows it to be.
_OTHER_FORMS = (
    (r"\Z", "it is empty"),
    (r".?\x00", "it may be UTF-16 with no byte order mark, so save it as UTF-8"),
    (r"<", "it is a web page"),
    (r"F[0-9]+\b", "it is the text copy, which has no hashes"),
    (r">", "its lines are quoted with >, as in a reply"),
    (r"\{\\rtf|PK\x03|%PDF", "it was saved as a document or an archive, not as plain text"),
    (r"\{\s*[“”„]", "its quotes have been made curly"),
    (r"\{[ \t\r\n]*\xa0", "its spaces have been made no-break ones, as on a web page"),
    (r'[^{\["][^{]*\{\s*"', "other words come before its opening {"),
)


def _no_fraction(number: str) -> None:
    raise ValueError("it holds a number that is not whole")


def _whole(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        raise ValueError(f"it holds a number of over {MAX_DIGITS} digits")
    return int(digits)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):  # a reader might see one value and the hash cover the other
        raise ValueError("a key appears twice")
    return table


_DECODER = json.JSONDecoder(
    parse_int=_whole, parse_float=_no_fraction, parse_constant=_no_fraction, object_pairs_hook=_unique
)


class Scanner:
    """A reader of one JSON transcript. It raises ValueError where the text is not JSON, or is past a limit."""

    MAX_KEYS = 20

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text, self._at = "", 0
        self._length = 0  # of the last value, in characters
        self.head: dict[str, Any] = {}  # the document's keys so far, with no entry under `entries`

    def entries(self) -> Iterator[Any]:
        fenced = self._take_fence()  # as Markdown has it, when pasted from a chat or a forum
        self._next()
        start = self._text[self._at : self._at + 1000]
        for pattern, form in _OTHER_FORMS:
            if re.match(pattern, start):
                raise ValueError(form)
        if self._next() == "{":
            yield from self._object()
        else:
            self._value()
        if fenced:
            self._take_fence()
        if self._next():
            raise ValueError("something follows its end")

    def _take_fence(self) -> bool:
        if self._next() in ("`", "~"):
            self._read_on()
        fence = _FENCE.match(self._text, self._at)
        self._at = fence.end() if fence else self._at
        return fence is not None

    def _object(self) -> Iterator[Any]:
        room = MAX_ENTRY  # for all that is not an entry, since that stays in memory
        for _ in self._members("}"):
            key = self._value()
            if not isinstance(key, str) or self._take() != ":" or len(self.head) >= self.MAX_KEYS:
                raise ValueError("a key is out of place")
            if key in self.head:
                raise ValueError("a key appears twice")
            if key == "entries" and self._next() == "[":
                self.head[key] = []
                yield from (self._entry(n) for n, _ in enumerate(self._members("]"), 1))
            else:
                self.head[key] = self._value()
                if (room := room - self._length) < 0:
                    raise ValueError(_TOO_LONG)

    def _entry(self, n: int) -> Any:
        """Read one entry. Refuse a value too short to be one, so that millions of those are never gone through."""
        entry = self._value()
        if self._length < MIN_ENTRY:
            raise ValueError(f"entry {n} is too short to hold a hash")
        return entry

    def _members(self, closing: str) -> Iterator[None]:
        self._take()
        mark = self._take() if self._next() == closing else ","
        while mark == ",":
            yield
            mark = self._take()
        if mark != closing:
            raise ValueError("it is cut short, or a comma is missing")

    def _value(self) -> Any:
        self._next()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if not self._read_on():
                    read = len(self._text) if error.msg.startswith("Unterminated") else error.pos
                    raise ValueError(_TOO_LONG if read - self._at > MAX_ENTRY - 10 else error.msg) from None
            else:
                if end < len(self._text) or not self._read_on():  # else a number may go on
                    self._at, self._length = end, end - self._at
                    return value

    def _next(self) -> str:
        """Skip any spaces, and give the next character without taking it, or "" at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _take(self) -> str:
        mark = self._next()
        self._at += len(mark)
        return mark

    def _read_on(self) -> bool:
        held = len(self._text) - self._at  # it doubles, since a long value is parsed again at each reading
        more = self._file.read(max(_CHUNK, min(held, MAX_ENTRY - held))) if held < MAX_ENTRY else ""
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
