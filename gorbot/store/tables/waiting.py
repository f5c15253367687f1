"""The table of rulings and requests to join that wait for the fighters' assent. Any change needs a migration."""

from sqlalchemy import JSON, Column, ForeignKey, Integer, Table, Text

from gorbot.store.tables.core import metadata

waiting = Table(
    "waiting",
    metadata,
    Column("kind", Text, primary_key=True),  # "ruling" or "joining"
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
    Column("until", Integer, nullable=False),
    Column("data", JSON, nullable=False),
)
