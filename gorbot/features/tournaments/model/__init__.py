"""A tournament's life, from sign-up to its champion."""

from gorbot.features.tournaments.model.apply import apply, first
from gorbot.features.tournaments.model.checks import check
from gorbot.features.tournaments.model.events import AnyEvent
from gorbot.features.tournaments.model.state import Tournament
from gorbot.journal.series import Series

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
