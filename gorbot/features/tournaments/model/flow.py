"""What a tournament does by itself. There are no timers: all follows from its state and the time."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from gorbot.base.text import DAY
from gorbot.features.tournaments.brackets.matches import SCORING
from gorbot.features.tournaments.model import events as ev
from gorbot.features.tournaments.model.state import Meeting, Tournament
from gorbot.fights.arranged import notice_for
from gorbot.fights.dice import SealedDice
from gorbot.journal.series import Change

TournamentChange: TypeAlias = Change[Tournament, ev.AnyEvent]
Unfit: TypeAlias = Callable[[str], bool]  # whether an entrant is away, or in another fight

SIGN_UP_LAPSES = 60 * DAY


def seeds(t: Tournament, ratings: Mapping[str, int]) -> tuple[str, ...]:
    """Draw the seeds one by one from those who are left, in order of entry. Then sort them by any ratings given."""
    dice, left = SealedDice(t.seed, t.words, purpose="draw"), list(t.entrants)
    drawn = [left.pop(dice.roll(len(left)) - 1) for _ in t.entrants]
    return tuple(sorted(drawn, key=lambda name: -ratings.get(name, 0)))


def forfeit_time(t: Tournament, meeting: Meeting) -> int:
    """Give the time at which a bout is forfeited, in the tournament's own time. A late warning puts it back."""
    deadline = meeting.began + t.deadline
    notice = notice_for(t.deadline, meeting.overdue)
    return deadline if meeting.warned is None else max(deadline, meeting.warned + notice)


def start_time(t: Tournament) -> int | None:
    if t.check_in_ends is not None:
        return t.check_in_ends + t.stood
    return None if t.opened.check_in else t.starts_at


def is_time_to_start(t: Tournament, now: int) -> bool:
    at = None if t.started or t.ended else start_time(t)
    return at is not None and now >= at


def unchecked(t: Tournament) -> list[str]:
    return [name for name in t.entrants if t.opened.check_in and name not in t.checked_in]


def start(change: TournamentChange, by: str, ratings: Mapping[str, int]) -> None:
    t = change.state
    if not by and len(t.entrants) - len(unchecked(t)) < 2:
        change.add(ev.Timed(by="", starts_at=None, deadline=t.deadline))
        return
    for name in unchecked(t) if not by else ():
        change.add(ev.Left(name=name, why="unchecked"))
    ratings = {name: ratings[name] for name in change.state.entrants if t.opened.seeding == "rating"}
    change.add(ev.Started(by=by, ratings=ratings, seeds=seeds(change.state, ratings)))


def _timed(t: Tournament) -> Iterator[tuple[int, ev.AnyEvent]]:
    """Give what will happen if nobody does anything, and when."""
    if t.ended or t.halted:
        return
    if not t.started and t.check_in_ends is None:
        if t.starts_at is None:
            yield max(t.opened_at, t.opened.starts_at or 0) + SIGN_UP_LAPSES + t.stood, ev.Ended(how="lapsed")
        elif t.opened.check_in:
            yield t.starts_at - t.opened.check_in, ev.CheckInOpened()
    for key, meeting in t.meetings.items():
        if meeting.fight:
            continue
        at = forfeit_time(t, meeting) + t.stood
        if meeting.overdue and meeting.called is None:
            yield meeting.since, ev.Called(bout=key)
        elif meeting.warned is None:
            yield at - notice_for(t.deadline, meeting.overdue), ev.Warned(bout=key)
        else:
            absent = tuple(name for name in meeting.names if name not in meeting.ready)
            yield at, ev.Expired(bout=key, absent=absent)


def alarm(t: Tournament) -> int | None:
    starts = None if t.started or t.ended else start_time(t)
    return min([*(at for at, _ in _timed(t)), *([] if starts is None else [starts])], default=None)


def rung(t: Tournament, now: int, unfit: Unfit = lambda name: False) -> list[ev.AnyEvent]:
    """List what has come due. At a last call a word is not enough: the entrant must be there to fight."""

    def judged(event: ev.AnyEvent) -> ev.AnyEvent:
        if not (isinstance(event, ev.Expired) and t.meetings[event.bout].overdue):
            return event
        absent = (name for name in t.meetings[event.bout].names if name in event.absent or unfit(name))
        return ev.Expired(bout=event.bout, absent=tuple(absent))

    return [judged(event) for at, event in _timed(t) if at <= now]


def owed(t: Tournament) -> list[ev.AnyEvent]:
    """List the events that follow at once from the results so far."""
    bracket = t.bracket
    if t.ended or t.contested or not t.started:
        return []
    if bracket.finished:
        return [ev.Ended(how="finished", winner=bracket.champion)]
    if t.paused:
        return []
    if bracket.next_pairing:
        return [ev.Paired(pairs=bracket.next_pairing)]
    matches = bracket.playable(t.meetings)
    if t.opened.bouts:  # the rest are not yet due, so no deadline runs for them
        begun = {played.bout for played in t.fights.values()}
        matches.sort(key=lambda match: match.key not in begun)
        del matches[t.opened.bouts - len(t.meetings) :]
    return [ev.Due(bout=match.key, names=match.names) for match in matches]


def must_go(t: Tournament, event: ev.Expired) -> list[str]:
    """List the absent whom this deadline takes out of the tournament, so that nobody waits for them again."""
    if len(event.absent) == 2 and t.bracket.eliminates:
        return list(event.absent)
    return [name for name in event.absent if name in t.missed]


def ring(change: TournamentChange, unfit: Unfit) -> None:
    while events := rung(change.state, change.now, unfit):
        going = must_go(change.state, events[0]) if isinstance(events[0], ev.Expired) else []
        change.add(events[0])
        for name in going:
            change.add(ev.Left(name=name, why="absent"))


def settle(change: TournamentChange) -> None:
    if change.state.bracket.scoring < SCORING and not change.state.ended:
        change.add(ev.Upgraded(scoring=SCORING))
    while events := owed(change.state):
        for event in events:
            change.add(event)
