"""The tables for a platform that has threads and keeps its messages. Any change needs a migration."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from gorbot.store.tables.core import metadata

threads = Table(
    "threads",
    metadata,
    Column("journal", Text, primary_key=True),  # the id of the fight or scene that is held in it
    Column("thread", Text, nullable=False),
)

channel_names = Table(
    "channel_names",
    metadata,
    Column("network", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("name", Text, nullable=False),
)

bookmarks = Table(
    "bookmarks",
    metadata,
    Column("network", Text, primary_key=True),
    Column("venue", Text, primary_key=True),
    Column("message", Integer, nullable=False),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), index=True),  # whose private window it is
)

# The messages past a bookmark that have been heard. An event may be lost, so only a read of the history moves the mark.
heard_messages = Table(
    "heard_messages",
    metadata,
    Column("network", Text, primary_key=True),
    Column("venue", Text, primary_key=True),
    Column("message", Integer, primary_key=True),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), index=True),
)

# When the line or press behind a run of a journal's entries was sent, by the platform's clock. An entry's own time is
# when the bot heard of it, which may be much later.
moments = Table(
    "moments",
    metadata,
    Column("journal", Text, primary_key=True),
    Column("first", Integer, primary_key=True),
    Column("last", Integer, nullable=False),
    Column("at", Integer, nullable=False),
)

# The fights that ended while lines written before their end could not be read
unread_fights = Table("unread_fights", metadata, Column("fight", ForeignKey("fights.id"), primary_key=True))

# A `scene leave` or `end` that came while the lines before it were still unread. With scene 0, it is one
# that found nothing to stop, which may yet turn out to have come after a `join`.
scene_stops = Table(
    "scene_stops",
    metadata,
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
    Column("scene", Integer, primary_key=True, index=True),
    Column("at", Integer, primary_key=True),  # by the platform's clock
    Column("ended_by", Text, nullable=False),  # empty for a `leave`
)

# Which entry of a scene came of each message. Like the next, it goes when its writer is forgotten.
scene_messages = Table(
    "scene_messages",
    metadata,
    Column("message", Integer, primary_key=True),
    Column("scene", Integer, nullable=False, index=True),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("entry", Integer, nullable=False),
    Column("edited_at", Integer, nullable=False),
)

# Which of a fight's entries came of each message. It leads back to the writer, so it goes when they are forgotten.
logged_messages = Table(
    "logged_messages",
    metadata,
    Column("message", Integer, primary_key=True),
    Column("fight", ForeignKey("fights.id"), primary_key=True, index=True),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("first", Integer, nullable=False),
    Column("last", Integer, nullable=False),
    Column("edited_at", Integer, nullable=False),
    Column("deleted", Boolean, nullable=False),
)
