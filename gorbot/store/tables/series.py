"""The tables of tournaments, titles and scenes. Any change here needs a migration."""

from sqlalchemy import Boolean, Column, Index, Integer, Table, Text

from gorbot.store.tables.core import metadata

series = Table(
    "series",
    metadata,
    Column("letter", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("network", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("length", Integer, nullable=False),  # so that entries lost from the end are missed
    Column("unfiled", Boolean, nullable=False),
    # The rest is its listing, which `gorbot rebuild` makes again.
    Column("name", Text, nullable=False),
    Column("open", Boolean, nullable=False),
    Column("winner", Text, nullable=False),
    Column("character", Integer, index=True),
    Column("starts_at", Integer),
    Column("ended_at", Integer),
    Column("publish", Text, nullable=False),
    Index("series_by_channel", "letter", "network", "channel", "open", "number"),
    Index("series_unfiled", "unfiled"),
)

series_entries = Table(
    "series_entries",
    metadata,
    Column("letter", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("n", Integer, primary_key=True),
    Column("body", Text, nullable=False),
    Column("hash", Text, nullable=False),
)


entry_marks = Table(
    "entry_marks",
    metadata,
    Column("tournament", Integer, primary_key=True),
    Column("mark", Text, primary_key=True),
    Column("character", Integer, primary_key=True),
)
