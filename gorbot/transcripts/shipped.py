"""The rule packs that gorbot has shipped, and how a fight's tables compare with them."""

import json
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from gorbot.base.text import clip
from gorbot.fights.events import Opened
from gorbot.rules.model import Data, canonical

MAX_DIFFERENCES = 500
_PACK_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,29}")
_ABSENT = object()


@cache
def releases() -> list[Data]:
    """List the shipped packs, oldest first, with `pack`, `format`, `version` and `tables`. None is ever removed."""
    text = (files("gorbot.transcripts") / "shipped.json").read_text(encoding="utf-8")
    return list(json.loads(text))


def _namesakes(opened: Opened) -> list[Data]:
    return [one for one in releases() if one["pack"] == opened.pack and one["format"] <= opened.format]


def false_name(opened: Opened) -> str | None:
    """Say why a fight's tables may not go by the name of its pack, or give None if they may."""
    if not _PACK_NAME.fullmatch(opened.pack):
        return "no pack can have that name"
    namesakes = _namesakes(opened)
    recorded = (opened.version, canonical(opened.tables))
    if not namesakes or any((one["version"], canonical(one["tables"])) == recorded for one in namesakes):
        return None
    first = next(iter(_nearest(opened, namesakes)[1]), f"version is {opened.version}")
    return f"it says rules={opened.pack}, but no release of that pack has these tables ({first})"


def differences(opened: Opened) -> list[str]:
    """List how a host's own pack differs from the nearest shipped one. A journal does not say which it extends."""
    kin = [one for one in releases() if one["tables"]["logic"] == opened.tables.get("logic")]
    if _namesakes(opened) or not kin:
        return []
    base, found = _nearest(opened, kin)
    lead = f"{opened.pack} is the host's own pack. The nearest shipped pack is {base}"
    more = len(found) - MAX_DIFFERENCES
    return [
        f"{lead}, from which it differs so:" if found else f"{lead}, which has the same tables.",
        *found[:MAX_DIFFERENCES],
        *([f"and in {more} more places: see `tables` in the JSON file"] if more > 0 else []),
    ]


def _nearest(opened: Opened, among: list[Data]) -> tuple[str, list[str]]:
    alike = [one for one in among if one["version"] == opened.version] or among
    compared = [(one["pack"], list(_between(one["tables"], opened.tables, ""))) for one in reversed(alike)]
    return min(compared, key=lambda pair: len(pair[1]))


def _between(theirs: Any, ours: Any, path: str) -> Iterator[str]:
    if isinstance(ours, dict) and (isinstance(theirs, dict) or (ours and theirs is _ABSENT)):
        known = theirs if isinstance(theirs, dict) else {}
        for key in sorted({*known, *ours}):
            inner = f"{path}.{clip(key)}" if path else clip(key)
            yield from _between(known.get(key, _ABSENT), ours.get(key, _ABSENT), inner)
    elif ours is _ABSENT:
        yield f"{path} is left out"
    elif theirs is _ABSENT:
        yield f"{path} is added: {_shown(ours)}"
    elif canonical(theirs) != canonical(ours):
        yield f"{path} is {_shown(ours)}, not {_shown(theirs)}"


def _shown(value: Any) -> str:
    return clip(canonical(value), 300)
