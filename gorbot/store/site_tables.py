"""The tables that the site reads. Any change here needs a migration."""

from sqlalchemy import Column, ForeignKey, Index, Integer, Table, Text

from gorbot.store.tables import metadata

# A row is made when a fight begins under `publish`, and goes for good when it is unlisted. No rebuild touches it.
published = Table(
    "published",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("network", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("level", Text, nullable=False),  # "results" or "scenes", as its opening said
    Column("ended_at", Integer),
    Index("published_by_end", "ended_at"),
)

private_links = Table(
    "private_links",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("fight", ForeignKey("fights.id"), nullable=False),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("expires_at", Integer, nullable=False),
)
