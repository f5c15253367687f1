"""Every table, whichever module declares it."""

from gorbot.store import journal_tables, removal_tables, site_tables, standing_tables
from gorbot.store.tables import metadata

__all__ = ["journal_tables", "metadata", "removal_tables", "site_tables", "standing_tables"]
