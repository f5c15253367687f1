"""The fights that an undone merge has left to be voided. Any change here needs a migration."""

from sqlalchemy import JSON, Column, ForeignKey, Table, Text

from gorbot.store.tables.core import metadata

unmerged_fights = Table(
    "unmerged_fights",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("characters", JSON, nullable=False),  # it is void only if one of these is in it
    Column("proctor", Text, nullable=False),  # their nick, or nothing after a restore
)
