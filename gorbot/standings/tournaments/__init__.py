"""A tournament's life, from sign-up to its champion."""

from gorbot.standings.series import Series
from gorbot.standings.tournaments.apply import apply, first
from gorbot.standings.tournaments.checks import check
from gorbot.standings.tournaments.events import AnyEvent
from gorbot.standings.tournaments.state import Tournament

TOURNAMENTS = Series[Tournament, AnyEvent](
    "T",
    "tournament",
    AnyEvent,
    first,
    check,
    apply,
    Tournament.listing,
    keeps_secrets=lambda tournament: not (tournament.started or tournament.ended),
)
