"""The tables that the site reads. Any change here needs a migration."""

from sqlalchemy import Column, ForeignKey, Index, Integer, Table, Text

from gorbot.store.tables.core import characters, fights, metadata, parties, results

# A row is made when a fight begins under `publish`, and goes for good when it is unlisted. No rebuild touches it.
published = Table(
    "published",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("network", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("level", Text, nullable=False),  # "results" or "scenes", as its opening said
    Column("ended_at", Integer),
    Column("halt", Text, nullable=False, server_default=""),  # "paused" or "adjourned", while it is
    Index("published_by_end", "ended_at"),
    Index("published_by_channel", "network", "channel"),
    Index("published_by_channel_and_end", "network", "channel", "ended_at"),
)

# So that a search costs the same however long the archive is.
Index("fights_by_opening", fights.c.opened_at)
Index("parties_by_name", parties.c.name_key, parties.c.fight)
Index(
    "results_by_character_and_ladder",
    results.c.character,
    results.c.network,
    results.c.channel,
    results.c.pack,
)
Index("results_by_character_and_fight", results.c.character, results.c.fight)
Index("characters_by_city", characters.c.network, characters.c.city_key)

# It holds private names too, so a reader's search must check each name that it finds here.
name_words = Table(
    "name_words",
    metadata,
    Column("word", Text, primary_key=True),  # the name's key, from one of its words on
    Column("name_key", Text, primary_key=True),
)

private_links = Table(
    "private_links",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("fight", ForeignKey("fights.id"), nullable=False),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("expires_at", Integer, nullable=False),
)

# The lines that their writer has been shown with `publish`, or has released. `n` is a line's first entry.
released_words = Table(
    "released_words",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("n", Integer, primary_key=True),
    Column("state", Text, nullable=False),
    Column("person", Integer),  # who released it, so that undoing a merge can take it back
)

# How often a fight's earlier lines have been released or taken back, so that the site knows to read it afresh.
word_revisions = Table(
    "word_revisions",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("revision", Integer, nullable=False),
)

# Those who have said `publish live`.
live_writers = Table(
    "live_writers",
    metadata,
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
)

# The writers who have been told how to release their words.
told_to_release = Table(
    "told_to_release",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("name", Text, primary_key=True),
)
