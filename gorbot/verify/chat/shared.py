"""The patterns, tables and words that this package shares with the check page."""

import re
import tomllib
from importlib.resources import files
from types import SimpleNamespace
from typing import Any


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text(encoding="utf-8"))


ACTS, WORDS, _TYPED = _table("acts"), _table("words"), _table("patterns")
PATTERNS = {name: re.sub("{([A-Z]+)}", lambda part: _TYPED[part[1]], one) for name, one in _TYPED.items()}
FIND = SimpleNamespace(**{name: re.compile(one, re.ASCII | re.IGNORECASE) for name, one in PATTERNS.items()})
