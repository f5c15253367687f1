"""The tables of the play page. Any change here needs a migration."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from gorbot.store.tables.core import metadata

# Each person who can use the page, or has invited someone to.
visitors = Table(
    "visitors",
    metadata,
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
    Column("network", Text, nullable=False),
    Column("nick", Text, nullable=False),  # on the network; empty for someone who has only the page
    Column("origin", Text, nullable=False),
    Column("channels", JSON, nullable=False),
    # Who answers for a guest. It outlives that person's row, so their guests are still known for each other's kin.
    Column("sponsor", Integer, index=True),
    Column("rank", Text, nullable=False),  # "", "proctor" or "host"
    # The people whose `play` links lie behind a guest's invitation. Any of them can disown the guest with `play off`.
    Column("through", JSON, nullable=False),
    Column("disowned", Boolean, nullable=False),
)

# The links that have yet to be used.
page_links = Table(
    "page_links",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("kind", Text, nullable=False),  # "invite", "play" or "host"
    Column("network", Text, nullable=False),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), index=True),  # who asked for it
    Column("sponsor", Integer),  # who will answer for the guest
    Column("expires_at", Integer, nullable=False),
    Column("offer", JSON, nullable=False),
    Column("through", JSON, nullable=False),  # as the guest will have it
)

# One browser may be signed in as several people, so that a link never costs a guest their character.
browsers = Table(
    "browsers",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("person", ForeignKey("people.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("signed_in_at", Integer, nullable=False),
    Column("expires_at", Integer, nullable=False),
    Column("attempt_hash", Text, nullable=False, index=True),  # of the request that signed it in
    Column("sent", JSON, nullable=False),  # the ids of its last lines, so that none is taken twice
    Column("present", Boolean, nullable=False),
    Column("tag", Text, nullable=False),  # which stays as its cookie changes
    Column("by_link", Boolean, nullable=False),  # it was signed in by a `play` link, and by nothing better
)

# What pages show, kept for a week after its fight ends. A line with no person is for all the fight's parties.
page_lines = Table(
    "page_lines",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("fight", ForeignKey("fights.id")),
    Column("person", ForeignKey("people.id", ondelete="CASCADE")),
    Column("at", Integer, nullable=False),
    Column("line", Text, nullable=False),  # as JSON
    # For what was written on the page: the journal's entry, and the tag of the browser.
    Column("entry", Integer),
    Column("browser", Text),
    Index("page_lines_by_fight", "fight", "id"),
    Index("page_lines_by_person", "person", "fight", "id"),
    sqlite_autoincrement=True,
)
