"""The tables that say who is proven to be whom. Any change here needs a migration."""

from sqlalchemy import Column, ForeignKey, Index, Integer, Table, Text

from gorbot.store.tables.core import metadata

# The connection on which each person or claimant was last proven.
sign_ons = Table(
    "sign_ons",
    metadata,
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
    Column("network", Text, nullable=False),
    Column("nick", Text, nullable=False),
    Column("userhost", Text, nullable=False),
    Column("signed_on", Integer, nullable=False),  # in the server's seconds
    Index("sign_ons_by_nick", "network", "nick"),
)

# A seat or a character that has no row here is its person's own. `holder` and `sender` are marks: see `claims.py`.
seat_claims = Table(
    "seat_claims",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("holder", Integer, nullable=False, index=True),
    Column("sender", Integer, nullable=False),  # of the seat's last secret order
)

character_claims = Table(
    "character_claims",
    metadata,
    Column("character", ForeignKey("characters.id", ondelete="CASCADE"), primary_key=True),
    Column("holder", Integer, nullable=False, index=True),
)

# Who made each entry, where a claimant made it or holds its seat. `writer` outlives its row in `people`.
entry_writers = Table(
    "entry_writers",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("n", Integer, primary_key=True),
    Column("writer", Integer, nullable=False, index=True),
)
