"""The tables of seasons, cities and captives. Any change here needs a migration."""

from sqlalchemy import Boolean, Column, Float, ForeignKey, Index, Integer, Table, Text

from gorbot.store.tables.core import metadata

# What no journal holds. No rebuild touches these.

seasons = Table(
    "seasons",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("network", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    Column("started_at", Integer),  # none for the time before the first season
    Column("ended_at", Integer),
    Index("seasons_by_name", "network", "channel", "name_key", unique=True),
)

# The season in which each fight ended, which times alone do not give.
season_fights = Table(
    "season_fights",
    metadata,
    Column("id", Integer, primary_key=True),  # in the order in which they ended
    Column("fight", ForeignKey("fights.id"), nullable=False, index=True),
    Column("season", ForeignKey("seasons.id"), nullable=False, index=True),
)

# Each ladder as it stood when its season closed.
closed_ladders = Table(
    "closed_ladders",
    metadata,
    Column("season", ForeignKey("seasons.id"), primary_key=True),
    Column("pack", Text, primary_key=True),
    Column("place", Integer, primary_key=True),
    Column("character", Integer, nullable=False),
    Column("name", Text, nullable=False),
    Column("verified", Boolean, nullable=False),
    Column("died_in", Integer),
    Column("city_key", Text, nullable=False),
    Column("caste_key", Text, nullable=False),
    Column("rating", Float, nullable=False),
    Column("fights", Integer, nullable=False),
    Column("city", Text, nullable=False, server_default=""),
)

# The finished fights that bear on who holds whom. One that ended before captives were kept has no row.
capture_terms = Table(
    "capture_terms",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("lasts", Integer, nullable=False),  # the channel's `captivity` at the time
)

# Those whose challenge said that they were for someone's freedom. The names are the fight's own.
freedom_fights = Table(
    "freedom_fights",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("captive", Text, nullable=False),
    Column("captor", Text, nullable=False),
)

# What each death has cost its victim elsewhere, so that it can be given back if that fight is voided.
forfeits = Table(
    "forfeits",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("journal", Text, primary_key=True),  # the id of a fight, a tournament or a title
    Column("character", Integer, primary_key=True),
    Column("undone", Boolean, nullable=False),  # with the death, and so it comes back with the death
)

# Captures that ended other than by a fight.
releases = Table(
    "releases",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("character", Integer, primary_key=True),  # as in the journal
    Column("how", Text, nullable=False),
    Column("at", Integer, nullable=False),
)

# The latest offer for each captive. It goes when the captivity ends.
ransoms = Table(
    "ransoms",
    metadata,
    Column("fight", ForeignKey("fights.id"), primary_key=True),
    Column("character", Integer, primary_key=True),  # as in the journal
    Column("number", Integer, nullable=False),
    Column("by_captor", Boolean, nullable=False),
    Column("terms", Text, nullable=False),  # empty once it is declined
)

# The rest is derived from the journals and the tables above, and `gorbot rebuild` makes it again.

# As `ratings`, for each channel's open season.
season_ratings = Table(
    "season_ratings",
    metadata,
    Column("network", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("pack", Text, primary_key=True),
    Column("character", Integer, primary_key=True),
    Column("mu", Float, nullable=False),
    Column("sigma", Float, nullable=False),
    Column("rating", Float, nullable=False),
    Column("fights", Integer, nullable=False),
    Index("season_ratings_ladder", "network", "channel", "pack", "rating", "character"),
)

# Each fighter's city at the time, in the fights where two cities met.
city_fighters = Table(
    "city_fighters",
    metadata,
    Column("fight", Integer, primary_key=True),
    Column("character", Integer, primary_key=True),  # as in the journal
    Column("city", Text, nullable=False),
)

city_results = Table(
    "city_results",
    metadata,
    Column("fight", Integer, primary_key=True),
    Column("city_key", Text, primary_key=True),
    Column("network", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Index("city_results_by_city", "network", "channel", "city_key", "fight"),
)

# The sums of `city_results`.
cities = Table(
    "cities",
    metadata,
    Column("network", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("city_key", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("wins", Integer, nullable=False),
    Column("losses", Integer, nullable=False),
    Column("draws", Integer, nullable=False),
)

# What the results that stand did to each character, who is named as in the journal.
capture_facts = Table(
    "capture_facts",
    metadata,
    Column("id", Integer, primary_key=True),  # in the order in which fights ended
    Column("fight", Integer, nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("character", Integer, nullable=False),
    Column("captor", Integer),
    Column("at", Integer, nullable=False),
    Column("lapses_at", Integer, nullable=False),
    Index("capture_facts_by_character", "character", "kind"),
    Index("capture_facts_by_captor", "captor", "lapses_at"),
)

# Who holds whom now.
captives = Table(
    "captives",
    metadata,
    Column("captive", Integer, primary_key=True),
    Column("fought_as", Integer, nullable=False),  # the captive, as in the journal
    Column("captor", Integer, nullable=False, index=True),
    Column("fight", Integer, nullable=False),
    Column("network", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("since", Integer, nullable=False),
    Column("lapses_at", Integer, nullable=False, index=True),
    Index("captives_by_channel", "network", "channel", "fight"),
)
