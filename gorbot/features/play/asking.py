"""What a page may ask of the bot, and making plain text of what was typed there."""

import re
import unicodedata
from typing import Annotated, Literal

from pydantic import Field

from gorbot.rules.model import Frozen

MAX_FOLLOWED = 50  # fights whose lines one page has

_MENTION = re.compile(r"<@!?\d{15,20}>")  # as pasted from a chat, with the id of its account
_UNSEEN = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
)

Short = Annotated[str, Field(max_length=200)]
Typed = Annotated[str, Field(max_length=1_000_000)]  # each box has a lower limit, with its own refusal
Number = Annotated[int, Field(ge=0, lt=2**53)]


class Asked(Frozen):
    """One request. The site adds `cookie` and `client`, and has already limited its size."""

    do: Literal[
        "look", "sign_in", "recover", "walk_in", "accept", "decline", "news", "send", "read_log", "sign_out"
    ]
    cookie: Short = ""
    client: Short = ""
    me: Number = 0  # which of the people that the browser is signed in as; 0 is the latest
    id: Short = ""  # random, and the same when a request is tried again
    link: Short = ""
    name: Typed = ""
    room: Short = ""
    box: Literal["pose", "talk", "button"] = "button"
    text: Typed = ""
    fight: Number = 0
    stamp: Short = ""  # of the button, by which a stale tap is known
    after: Annotated[
        dict[Number, Number], Field(max_length=MAX_FOLLOWED)
    ] = {}  # the last line that it has, by fight
    passing: Number = 0
    seen: Short = ""  # the digest of the panels that it shows


def paragraphs(typed: str) -> list[str]:
    """Give typed text as its paragraphs, with single spaces and no control codes."""
    rows = (
        " ".join(row.split()) for row in _UNSEEN.sub("", unicodedata.normalize("NFC", typed)).splitlines()
    )
    return [_MENTION.sub("@someone", row) for row in rows if row]


def one_line(typed: str) -> str:
    return " ".join(paragraphs(typed))
