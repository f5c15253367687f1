"""Every table, whichever module declares it."""

from gorbot.store import (
    entry_marks,
    journal_tables,
    proof_tables,
    removal_tables,
    site_tables,
    standing_tables,
    unmerged_fights,
    waiting,
)
from gorbot.store.tables import metadata

__all__ = [
    "entry_marks",
    "journal_tables",
    "metadata",
    "proof_tables",
    "removal_tables",
    "site_tables",
    "standing_tables",
    "unmerged_fights",
    "waiting",
]
