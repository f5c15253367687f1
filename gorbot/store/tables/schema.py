"""The whole schema. Importing it puts every table in `metadata`, whichever module declares it."""

from gorbot.store.tables import play, proof, removals, series, site, standings, unmerged_fights, waiting
from gorbot.store.tables.core import metadata

__all__ = [
    "metadata",
    "play",
    "proof",
    "removals",
    "series",
    "site",
    "standings",
    "unmerged_fights",
    "waiting",
]
