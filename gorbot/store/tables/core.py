"""The tables of fights, people, ratings and mail. Any change needs a migration. Times are ms since 1970, UTC."""

from collections.abc import Mapping
from typing import TypeVar

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Connection,
    Executable,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    text,
)

T = TypeVar("T")

metadata = MetaData()

fights = Table(
    "fights",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("network", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("pack", Text, nullable=False),
    Column("stakes", Text, nullable=False),
    Column("opened_at", Integer, nullable=False),
    Column("ended_at", Integer),
    Column("result", Text),
    Column("unfiled", Boolean, nullable=False),  # its transcript files are missing or out of date
    Index("fights_open", "id", sqlite_where=text("ended_at IS NULL")),
    Index("fights_by_end", "ended_at"),
    Index("fights_unfiled", "id", sqlite_where=text("unfiled = 1")),
)

entries = Table(
    "entries",
    metadata,
    # Appended in order of arrival, so that a commit for many fights still touches few pages.
    Column("id", Integer, primary_key=True),
    Column("fight", ForeignKey("fights.id"), nullable=False),
    Column("n", Integer, nullable=False),
    Column("body", Text, nullable=False),
    Column("hash", Text, nullable=False),
    Index("entries_by_fight", "fight", "n", unique=True),
)

# How each finished fight stands, so that showing it needs no journal.
finals = Table(
    "finals",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("seal", Text, nullable=False),
    Column("score", JSON, nullable=False),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("network", Text, nullable=False),
    Column("fight", Integer),
    Column("channel", Text),
    Column("person", Integer),
    Column("text", Text, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("created_at", Integer, nullable=False),
    Column("summons", Text),  # the tournament or title to whose fight it calls them
    Column("parts", Text),  # as JSON, whatever the message has besides the prose in `text`
)

presence = Table(
    "presence",
    metadata,
    Column("network", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("alive_at", Integer, nullable=False),
)

people = Table(
    "people",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("network", Text, nullable=False),
    Column("account", Text),
    Column("email", Text),  # only ever a confirmed address
    Column("character", Integer),  # the one in use
    Column("phrase", Text, index=True),  # the SHA-256 of their recovery phrase
    Column("folding", Text),  # the case rules under which the account was folded
    Column("claims", ForeignKey("people.id", ondelete="CASCADE"), index=True),  # see `claims.py`
    Index("people_by_account", "network", "account", unique=True),
    sqlite_autoincrement=True,  # a forgotten person's number must never pass to another
)

handles = Table(
    "handles",
    metadata,
    Column("network", Text, primary_key=True),
    Column("nick", Text, primary_key=True),
    Column("userhost", Text, primary_key=True),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True),
)

parties = Table(
    "parties",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("name_key", Text, nullable=False, index=True),
    Column("role", Text, nullable=False),
    Column("person", ForeignKey("people.id", ondelete="SET NULL")),
    Index("parties_by_person", "person", "fight"),
)

characters = Table(
    "characters",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("network", Text, nullable=False),
    Column("person", ForeignKey("people.id", ondelete="SET NULL"), index=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    Column("named", Boolean, nullable=False),  # made with `!char`; otherwise it goes by its player's nick
    Column("verified", Boolean, nullable=False),
    Column("traits", JSON, nullable=False),
    Column("city_key", Text, nullable=False),
    Column("caste_key", Text, nullable=False),
    Column("died_in", Integer),
    Index("characters_by_name", "network", "name_key"),
    sqlite_autoincrement=True,
)

belongings = Table(
    "belongings",
    metadata,
    Column("character", ForeignKey("characters.id", ondelete="CASCADE"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("name_key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("data", JSON, nullable=False),
    Column("changed_at", Integer, nullable=False),
)

# What changed hands in a fight, so that it can go back. Players edit what they keep, so no rebuild touches this.
prizes = Table(
    "prizes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("fight", ForeignKey("fights.id"), nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("loser", ForeignKey("characters.id", ondelete="SET NULL")),
    Column("name", Text, nullable=False),
    Column("winner", ForeignKey("characters.id", ondelete="SET NULL")),
    Column("kept_as", Text, nullable=False),
    Column("data", JSON, nullable=False),
)

# `results` and `ratings` are derived from the journals, and `gorbot rebuild` makes them again.
results = Table(
    "results",
    metadata,
    Column("id", Integer, primary_key=True),  # in the order in which fights ended
    Column("fight", Integer, nullable=False, index=True),
    Column("character", Integer, nullable=False, index=True),
    Column("network", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("pack", Text, nullable=False),
    Column("side", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("mu", Float, nullable=False),  # the rating before this fight
    Column("sigma", Float, nullable=False),
    Column("rated", Boolean, nullable=False, server_default="1"),
    Column("fought_as", Integer),  # the character in the journal, if that is now an alias
    Column("rated_as", Integer),  # the alias whose rating it moved, if not the character's own
    Column("duel", Text),  # the outcome between the two whose duel grew into this brawl
    Index("results_by_ladder", "network", "channel", "pack"),
)

ratings = Table(
    "ratings",
    metadata,
    Column("network", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("pack", Text, primary_key=True),
    Column("character", Integer, primary_key=True),
    Column("mu", Float, nullable=False),
    Column("sigma", Float, nullable=False),
    Column("rating", Float, nullable=False),
    Column("fights", Integer, nullable=False),
    Index("ratings_ladder", "network", "channel", "pack", "rating"),
)

confirmations = Table(
    "confirmations",
    metadata,
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
    Column("address", Text, nullable=False),
    Column("code", Text, nullable=False),
    Column("expires_at", Integer, nullable=False),
    Column("tries", Integer, nullable=False),
    Column("recovers", Integer),  # the person whom the code proves its sender to be
)

letters = Table(
    "letters",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), nullable=False),
    Column("address", Text, nullable=False),
    Column("fight", Integer),  # a log; else a confirmation
    Column("code", Text),
    Column("attempts", Integer, nullable=False),
    Column("created_at", Integer, nullable=False),
    Column("due_at", Integer, nullable=False),
    Column("entry", Integer),  # the ending, dispute or ruling that it tells of, unless it was asked for
    sqlite_autoincrement=True,
)

# The last hour's letters, for the limits. It outlives `forget me`, so it holds only a hash of the address.
postmarks = Table(
    "postmarks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("person", Integer, nullable=False),
    Column("address_hash", Text, nullable=False),
    Column("confirmation", Boolean, nullable=False),
    Column("at", Integer, nullable=False),
)

# The last hour's codes and guesses. It outlives `forget me`, so it holds only hashes.
attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False, index=True),
    Column("at", Integer, nullable=False),
)

# A character whose fights count for another, since a merge.
aliases = Table(
    "aliases",
    metadata,
    Column("character", ForeignKey("characters.id", ondelete="CASCADE"), primary_key=True),
    Column("same_as", ForeignKey("characters.id", ondelete="CASCADE"), nullable=False, index=True),
    # Only on a proctor's word, or a player could pool the wins of any number of spare nicks.
    Column("one_rating", Boolean, nullable=False),
)

merges = Table(
    "merges",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("moved", JSON, nullable=False),  # all that is needed to undo it
    sqlite_autoincrement=True,
)

# Ladders whose ratings must be worked out again.
stale_ladders = Table(
    "stale_ladders",
    metadata,
    Column("network", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("pack", Text, primary_key=True),
)

# Those that no proctor has answered.
disputes = Table(
    "disputes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("fight", ForeignKey("fights.id"), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("reason", Text, nullable=False),  # empty if the bot may not repeat it
)

ignores = Table(
    "ignores",
    metadata,
    Column("network", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("target", Text, primary_key=True),  # an account, or a mask
    Column("label", Text, nullable=False),  # as the proctor typed it
    Column("until", Integer),
)

room_settings = Table(
    "room_settings",
    metadata,
    Column("network", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# What proctors have done outside any fight.
actions = Table(
    "actions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Integer, nullable=False),
    Column("network", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("by", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("detail", Text, nullable=False),
)


def scalar(
    db: Connection, kind: type[T], query: Executable, values: Mapping[str, object] | None = None
) -> T | None:
    """Give the first value of a query, if there is any."""
    value = db.scalar(query, values)
    assert value is None or isinstance(value, kind)
    return value
