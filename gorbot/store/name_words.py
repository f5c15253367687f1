"""An index of fighters' and characters' names by each of their words, so that a search reads only what it finds."""

import re

from sqlalchemy import Connection

from gorbot.base.text import name_key, words
from gorbot.store.database import driver

_DROP_UNUSED = """
    DELETE FROM name_words WHERE name_key = :key AND NOT EXISTS (SELECT 1 FROM parties WHERE name_key = :key)
    AND NOT EXISTS (SELECT 1 FROM characters WHERE name_key = :key)"""


def index_name(db: Connection, name: str) -> None:
    """File a name under its key from each word on. `Tarl Cabot`, `Tarl_Cabot` and `TarlCabot` all have two words."""
    key, parts = name_key(name), words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    tails = {key, *("".join(parts[start:]) for start in range(len(parts)))}
    driver(db).executemany("INSERT OR IGNORE INTO name_words VALUES (?, ?)", [(tail, key) for tail in tails])


def drop_if_unused(db: Connection, key: str | None) -> None:
    driver(db).execute(_DROP_UNUSED, {"key": key})
