"""The tables that let removals and numbers outlast a restore. Any change here needs a migration."""

from sqlalchemy import Boolean, Column, Integer, Table, Text

from gorbot.store.tables.core import metadata

# The removals that this database has had. The record outside it may know of more.
removals = Table(
    "removals",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("token", Text, nullable=False, unique=True),  # random, and the same in the record
    Column("kind", Text, nullable=False),
    Column("subject", Integer, nullable=False),  # the number of a fight, a person, a character or a merge
    Column("erasing", Boolean, nullable=False, server_default="0"),  # the copies have yet to follow
)

# The highest number of a fight, a tournament, a title or a scene that a restore has lost.
lost_numbers = Table(
    "lost_numbers",
    metadata,
    Column("letter", Text, primary_key=True),
    Column("number", Integer, nullable=False),
)

# Networks where a restored database may have forgotten people in tournaments, titles, scenes or captivity.
unsettled_networks = Table("unsettled_networks", metadata, Column("network", Text, primary_key=True))
