"""The page that checks a transcript in a browser. docs/check.html is a ready-made copy."""

import json
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

from gorbot.fights import events as ev
from gorbot.fights.writing.asides import ASIDE_PATTERN
from gorbot.journal.chain import digest
from gorbot.journal.withholding import WITHHELD
from gorbot.rules.model import canonical
from gorbot.rules.registry import RULESETS
from gorbot.transcripts.shipped import releases
from gorbot.verify.chat.shared import ACTS, PATTERNS, WORDS

FILE_NAME = "check.html"
_CHAT = [
    f"chat_{name}"
    for name in (
        "findings",
        "layouts",
        "claims",
        "discord",
        "tags",
        "places",
        "people",
        "unheard",
        "terms",
        "comparing",
    )
]
_SCRIPTS = ("hashes", "reading", "chain", "matrix", "clock", "replay", "story", *_CHAT, "verdict")


@cache
def check_page() -> str:
    """One file, whose policy lets it run its own script and load nothing."""
    script = f"{checker_script()}\n{source('page.js')}"
    style = "\n" + source("style.css")
    return Template(source("shell.html")).substitute(
        script=script, script_hash=_allowed(script), style=style, style_hash=_allowed(style)
    )


@cache
def checker_script() -> str:
    """Give the whole checker without its form. `verdictOn` is the way in."""
    known = f"const KNOWN = {json.dumps(_known(), sort_keys=True)};\n"
    return "\n".join(['\n"use strict";', known, *(source(f"{name}.js") for name in _SCRIPTS)])


def source(name: str) -> str:
    return (files(__name__) / name).read_text(encoding="utf-8")


def _allowed(text: str) -> str:
    return "sha256-" + b64encode(sha256(text.encode()).digest()).decode()


def _known() -> dict[str, Any]:
    """What the page must agree on with the rest of gorbot."""
    events = {
        event.model_fields["kind"].default: {
            key: "number" if field.get("type") == "integer" else field.get("type", "object")
            for key, field in event.model_json_schema()["properties"].items()
        }
        for event in ev.Event.__subclasses__()
    }
    return {
        "aside": ASIDE_PATTERN,
        "chat": {"acts": ACTS, "patterns": PATTERNS, "words": WORDS},
        "format": ev.FORMAT,
        "private": sorted(ev.PRIVATE_KINDS),
        "events": events,
        "withheld": WITHHELD,
        "dice": sorted({ruleset.logic for ruleset in RULESETS if ruleset.rolls_dice}),
        "packs": [
            [one["pack"], one["format"], digest(canonical([one["version"], one["tables"]]))]
            for one in releases()
        ],
    }
