"""A tournament as it stands."""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gorbot.base.text import DAY
from gorbot.features.tournaments.brackets.bracket import Bracket
from gorbot.features.tournaments.brackets.matches import NOBODY, Match, Result
from gorbot.features.tournaments.model.events import Ended, Opened
from gorbot.fights.arranged import Conditions
from gorbot.fights.values import Player
from gorbot.journal.series import Listing

MAX_ENTRANTS = 64
SETTLED_AFTER = 7 * DAY  # from then on, a finished tournament is not reopened unasked


class Meeting(NamedTuple):
    """A bout whose next fight is due or under way. `since`, `warned` and `called` are in the tournament's own time."""

    bout: str
    names: tuple[str, ...]
    since: int
    ready: Mapping[str, int] = {}
    warned: int | None = None
    overdue: bool = False  # both were ready, but never at once
    called: int | None = None  # when its last call began
    fight: int | None = None

    @property
    def began(self) -> int:
        """When the deadline that now runs began."""
        return self.since if self.called is None else self.called

    def begun_at(self, time: int) -> "Meeting":
        return self._replace(since=time) if self.called is None else self._replace(called=time)

    def threatens(self, name: str) -> bool:
        """Say whether a forfeit is on its way to this entrant."""
        return self.overdue or (name not in self.ready and (self.warned is not None or bool(self.ready)))


class Played(NamedTuple):
    bout: str
    names: tuple[str, ...]
    winner: str = NOBODY
    seal: str = ""
    # A "contested" fight is void, and counts until the organiser chooses; a "kept" one counts by that choice.
    status: Literal["running", "counts", "contested", "kept", "struck"] = "running"

    @property
    def counts(self) -> bool:
        return self.status in ("counts", "contested", "kept")


@dataclass(frozen=True)
class Tournament:
    opened: Opened
    opened_at: int
    deadline: int
    starts_at: int | None
    bracket: Bracket
    seed: str = ""
    promised: int = 0  # the deadline that entrants signed up for, or that a proctor has set since
    entrants: Mapping[str, Player] = field(default_factory=dict)
    words: tuple[str, ...] = ()  # each entry's name and words, for the draw
    check_in_ends: int | None = None  # in its own time
    checked_in: frozenset[str] = frozenset()
    meetings: Mapping[str, Meeting] = field(default_factory=dict)
    fights: Mapping[int, Played] = field(default_factory=dict)
    missed: frozenset[str] = frozenset()  # who was timed out, and has not been ready since
    slain: frozenset[str] = frozenset()  # who has gone since the start by a death
    admitted: frozenset[int] = frozenset()  # characters
    rulers: frozenset[str] = frozenset()  # the nicks that have dropped, awarded or chosen since the start
    contested: tuple[int, ...] = ()
    paused: bool = False
    paused_by_a_rival: bool = False
    halted_at: int | None = None
    resumed_at: int | None = None
    stood: int = 0
    ended: Ended | None = None
    ended_at: int | None = None

    @property
    def id(self) -> str:
        return f"T{self.opened.number}"

    @property
    def name(self) -> str:
        return self.opened.name

    @property
    def conditions(self) -> Conditions:
        """Give the terms of its bouts. One from an older gorbot left the class open unless it named one."""
        conditions = self.opened.conditions
        return conditions.model_copy(update={"any_kit": True}) if self.opened.scoring == 1 else conditions

    @property
    def started(self) -> bool:
        return bool(self.bracket.seeds)

    @property
    def halted(self) -> bool:
        return self.paused or bool(self.contested)

    def time(self, now: int) -> int:
        """Give the tournament's own time, which stands still while it is halted or the bot is away."""
        return (now if self.halted_at is None else self.halted_at) - self.stood

    def listing(self) -> Listing:
        winner = self.entrants.get(self.ended.winner) if self.ended else None
        return Listing(
            self.name,
            self.ended is None or bool(self.contested),
            winner.name if winner else "",
            winner.character if winner else None,
            None if self.started else self.starts_at,
            self.ended_at,
            self.opened.publish,
        )

    @property
    def due(self) -> list[Meeting]:
        """The bouts whose next fight has yet to open."""
        return [meeting for meeting in self.meetings.values() if not meeting.fight]

    def meeting_of(self, name: str) -> Meeting | None:
        return next((meeting for meeting in self.meetings.values() if name in meeting.names), None)

    def next_match(self, name: str) -> Match | None:
        if meeting := self.meeting_of(name):
            return self.bracket.matches[meeting.bout]
        return next((match for match in self.bracket.undecided if name in match.sides), None)

    def is_in(self, name: str) -> bool:
        """Say whether this entrant may yet fight in the tournament."""
        if name not in self.entrants or name in self.bracket.gone or self.ended:
            return False
        return not (self.started and self.bracket.eliminates) or self.next_match(name) is not None

    def free_to_win(self) -> list[str]:
        """List the entrants who are in no bout's fight just now, and who could yet be champion."""
        fighting = {name for meeting in self.meetings.values() if meeting.fight for name in meeting.names}
        uncrowned = self.bracket.champion if self.bracket.finished and not self.ended else NOBODY
        return [
            name for name in self.entrants if name == uncrowned or (self.is_in(name) and name not in fighting)
        ]

    def counted(self, key: str) -> dict[int, Played]:
        return {number: one for number, one in self.fights.items() if one.bout == key and one.counts}

    def may_count_again(self, number: int) -> bool:
        """Say whether a voided fight still counts in the bracket, or its bout waits to be fought again."""
        played = self.fights[number]
        if played.status != "struck":
            return played.status in ("contested", "kept")
        waiting = {key: meeting.names for key, meeting in self.meetings.items()}
        if self.opened.bouts and not self.ended:  # it may be waiting for its turn
            waiting |= {match.key: match.names for match in self.bracket.playable(self.meetings)}
        last = max(n for n, one in self.fights.items() if one.bout == played.bout)
        return set(waiting.get(played.bout, ())) == set(played.names) and last == number

    def result_by_fights(self, key: str) -> Result | None:
        """Give a bout's result, if its fights have settled it. Where someone must go out, a draw settles nothing."""
        fought, best_of = self.counted(key).values(), self.opened.best_of
        wins = Counter(one.winner for one in fought if one.winner)
        leader, most = max(wins.items(), key=lambda pair: pair[1], default=(NOBODY, 0))
        if 2 * most > best_of:
            return Result(leader, "fought")
        if self.bracket.eliminates or len(fought) < best_of:
            return None
        return Result(leader, "fought") if 2 * most > wins.total() else Result(NOBODY, "draw")

    def is_built_on(self, later: Set[str], now: int) -> bool:
        """Say whether any of these bouts has begun, or the tournament ended too long ago to be reopened."""
        settled = self.ended_at is not None and now - self.ended_at > SETTLED_AFTER
        return settled or not later.isdisjoint(self.touched())

    def touched(self) -> set[str]:
        """Give the bouts in which something has happened that cannot quietly be undone."""
        return {*self.bracket.results, *(one.bout for one in self.fights.values() if one.status != "struck")}
