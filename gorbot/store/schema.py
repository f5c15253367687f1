"""Every table, whichever module declares it."""

from gorbot.store import journal_tables, site_tables, standing_tables, waiting
from gorbot.store.tables import metadata

__all__ = ["journal_tables", "metadata", "site_tables", "standing_tables", "waiting"]
