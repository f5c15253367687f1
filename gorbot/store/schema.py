"""Every table, whichever module declares it."""

from gorbot.store import journal_tables, proof_tables, site_tables, standing_tables
from gorbot.store.tables import metadata

__all__ = ["journal_tables", "metadata", "proof_tables", "site_tables", "standing_tables"]
