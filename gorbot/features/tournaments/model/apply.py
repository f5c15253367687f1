"""What each entry does to a tournament."""

from collections.abc import Collection
from dataclasses import replace

from gorbot.features.tournaments.brackets.bracket import Bracket
from gorbot.features.tournaments.brackets.matches import NOBODY, Result
from gorbot.features.tournaments.model import events as ev
from gorbot.features.tournaments.model.state import Meeting, Played, Tournament
from gorbot.fights.arranged import notice_for, still_good
from gorbot.fights.copying import without


def first(event: ev.AnyEvent, at: int) -> Tournament:
    assert isinstance(event, ev.Opened)
    return Tournament(
        event, at, event.deadline, event.starts_at, Bracket(event.format, scoring=event.scoring)
    )


def apply(before: Tournament, event: ev.AnyEvent, at: int) -> Tournament:
    t = (
        _signing_up(before, event, at)
        or _meeting(before, event, at)
        or _fighting(before, event, at)
        or _ruling(before, event, at)
    )
    if t.started and isinstance(event, ev.Left | ev.Awarded | ev.Chose) and event.by:
        t = replace(t, rulers=t.rulers | {event.by})
    if t.halted == before.halted:
        return t
    if before.halted_at is None:
        return replace(t, halted_at=at)
    return replace(t, halted_at=None, resumed_at=at, stood=t.stood + at - before.halted_at)


def _signing_up(t: Tournament, event: ev.AnyEvent, at: int) -> Tournament | None:
    match event:
        case ev.Seeded():
            return replace(t, seed=event.seed)
        case ev.Entered():
            name = event.player.name
            t = replace(t, entrants={**t.entrants, name: event.player}, words=(*t.words, name, event.words))
            t = replace(t, promised=t.deadline)
            if bye := t.bracket.open_bye(t.touched()):
                return replace(_cleared(t, t.bracket.later(bye.key)), bracket=t.bracket.joined(name, bye))
            return t if t.check_in_ends is None else replace(t, checked_in=t.checked_in | {name})
        case ev.Admitted():
            return replace(t, admitted=t.admitted | {event.character})
        case ev.Left() if not t.started:
            return replace(
                t, entrants=without(t.entrants, event.name), checked_in=t.checked_in - {event.name}
            )
        case ev.CheckInOpened():
            return replace(t, check_in_ends=t.time(at) + t.opened.check_in)
        case ev.Readied() if not t.started:
            return replace(t, checked_in=t.checked_in | {event.name})
        case ev.Started():
            return replace(t, bracket=Bracket.drawn(t.opened.format, event.seeds, t.bracket.scoring))
    return None


def _meeting(t: Tournament, event: ev.AnyEvent, at: int) -> Tournament | None:
    match event:
        case ev.Paired():
            return replace(t, bracket=replace(t.bracket, pairings=(*t.bracket.pairings, event.pairs)))
        case ev.Due():
            return _with_meeting(t, Meeting(event.bout, event.names, t.time(at)))
        case ev.Readied() if meeting := t.meeting_of(event.name):
            t = replace(t, missed=t.missed - {event.name})
            return _with_meeting(t, meeting._replace(ready={**meeting.ready, event.name: at}))
        case ev.Warned():
            meeting = t.meetings[event.bout]
            ready = meeting.ready if meeting.called is None else still_good(meeting.ready, at)
            return _with_meeting(t, meeting._replace(warned=t.time(at), ready=ready))
        case ev.Expired() if not event.absent:
            return _with_meeting(t, t.meetings[event.bout]._replace(overdue=True, called=None))
        case ev.Called():
            return _with_meeting(t, t.meetings[event.bout]._replace(called=t.time(at), warned=None))
        case ev.Expired():
            came = [name for name in t.meetings[event.bout].names if name not in event.absent]
            result = Result(came[0], "walkover") if came else Result(NOBODY, "neither")
            return _decided(replace(t, missed=t.missed.union(event.absent)), event.bout, result)
        case ev.Awarded():
            return _decided(t, event.bout, Result(event.winner, "awarded"))
        case ev.Left():
            if meeting := t.meeting_of(event.name):
                t = _called_off(t, [meeting.bout])
            slain = t.slain | {event.name} if event.why == "dead" else t.slain
            return replace(t, slain=slain, bracket=replace(t.bracket, gone=(*t.bracket.gone, event.name)))
        case ev.Returned():
            bracket, slain = t.bracket.returned(event.name), t.slain - {event.name}
            t = _called_off(t, t.bracket.since_leaving(event.name))
            return replace(t, bracket=bracket, slain=slain, ended=None, ended_at=None)
    return None


def _fighting(t: Tournament, event: ev.AnyEvent, at: int) -> Tournament | None:
    match event:
        case ev.Began():
            t = _with_meeting(t, t.meetings[event.bout]._replace(fight=event.fight))
            return _with_fight(t, event.fight, Played(event.bout, t.meetings[event.bout].names))
        case ev.Fought() if t.fights[event.fight].status in ("contested", "kept"):
            played = t.fights[event.fight]
            t = replace(t, contested=tuple(number for number in t.contested if number != event.fight))
            return _with_fight(t, event.fight, played._replace(seal=event.seal, status="counts"))
        case ev.Fought() if _is_to_count(t, event.fight):
            played = t.fights[event.fight]._replace(
                winner=event.winner, seal=event.seal, status="struck" if event.how == "void" else "counts"
            )
            t = replace(_with_fight(t, event.fight, played), meetings=without(t.meetings, played.bout))
            result = t.result_by_fights(played.bout)
            return _decided(t, played.bout, result) if result else t
        case ev.Fought() | ev.Resealed():
            return _with_fight(t, event.fight, t.fights[event.fight]._replace(seal=event.seal))
        case ev.Voided():
            played = t.fights[event.fight]._replace(seal=event.seal)
            if _decides(t, event.fight) and (
                event.prize_fought_over or t.is_built_on(t.bracket.later(played.bout), at)
            ):
                t = replace(t, contested=(*t.contested, event.fight))
                return _with_fight(t, event.fight, played._replace(status="contested"))
            return _struck(_with_fight(t, event.fight, played), event.fight)
        case ev.Chose():
            t = replace(t, contested=tuple(number for number in t.contested if number != event.fight))
            if event.replay:
                return _struck(t, event.fight)
            return _with_fight(t, event.fight, t.fights[event.fight]._replace(status="kept"))
    return None


def _is_to_count(t: Tournament, number: int) -> bool:
    """Say whether a fight has just ended in its bout, or has been brought back to it after a void."""
    played = t.fights[number]
    return played.status == "running" or bool(played.seal and t.may_count_again(number))


def _ruling(t: Tournament, event: ev.AnyEvent, at: int) -> Tournament:
    match event:
        case ev.Timed():
            if event.deadline != t.deadline:
                meetings = {key: _retimed(t, one, event, t.time(at)) for key, one in t.meetings.items()}
                promised = t.promised if event.rival else event.deadline
                t = replace(t, deadline=event.deadline, promised=promised, meetings=meetings)
            if event.starts_at != t.starts_at or not event.by:
                t = replace(t, starts_at=event.starts_at, check_in_ends=None, checked_in=frozenset())
        case ev.Upgraded():
            return replace(t, bracket=replace(t.bracket, scoring=event.scoring))
        case ev.Paused():
            return replace(t, paused=event.paused, paused_by_a_rival=event.rival)
        case ev.Renewed():
            for meeting in t.due:
                t = _with_meeting(t, _renewed(t, meeting, t.time(at)))
        case ev.Stood() if not t.halted:
            return replace(t, stood=t.stood + event.time)
        case ev.Ended():
            return replace(_called_off(t, t.meetings), ended=event, ended_at=at, paused=False, contested=())
    return t


def _retimed(t: Tournament, meeting: Meeting, event: ev.Timed, now: int) -> Meeting:
    """Fit a bout to a new deadline. One that a rival shortens takes no time from a bout that is already due."""
    if event.rival and event.deadline < t.deadline:
        return meeting.begun_at(meeting.began + t.deadline - event.deadline)
    if event.deadline < t.deadline:
        meeting = meeting.begun_at(min(meeting.began, now))
    return meeting._replace(warned=None, overdue=meeting.called is not None)  # a warning gave the old one


def _renewed(t: Tournament, meeting: Meeting, now: int) -> Meeting:
    """Give the whole deadline afresh, or only a warning's notice if someone is ready and would lose by more.

    This is done at the halt too, so a word that is given during it takes nothing from the absent.
    """
    left = notice_for(t.deadline, meeting.overdue) if meeting.ready else t.deadline
    return meeting.begun_at(max(meeting.began, now + left - t.deadline))._replace(warned=None)


def _with_meeting(t: Tournament, meeting: Meeting) -> Tournament:
    return replace(t, meetings={**t.meetings, meeting.bout: meeting})


def _with_fight(t: Tournament, number: int, played: Played) -> Tournament:
    return replace(t, fights={**t.fights, number: played})


def _decided(t: Tournament, key: str, result: Result) -> Tournament:
    return replace(t, bracket=t.bracket.with_result(key, result), meetings=without(t.meetings, key))


def _called_off(t: Tournament, keys: Collection[str]) -> Tournament:
    """Call off these bouts. A fight that is running in one of them goes on as an ordinary duel."""
    for key in keys:
        if key in t.meetings and (number := t.meetings[key].fight):
            t = _without_fight(t, number)
    return replace(t, meetings={key: one for key, one in t.meetings.items() if key not in keys})


def _cleared(t: Tournament, keys: Collection[str]) -> Tournament:
    """Call off these bouts and strike their fights, as if they had never been due."""
    fights = {n: one._replace(status="struck") if one.bout in keys else one for n, one in t.fights.items()}
    contested = tuple(number for number in t.contested if fights[number].counts)
    return replace(_called_off(t, keys), fights=fights, contested=contested)


def _without_fight(t: Tournament, number: int) -> Tournament:
    return _with_fight(t, number, t.fights[number]._replace(status="struck"))


def _decides(t: Tournament, number: int) -> bool:
    """Say whether a bout's result rests on this fight. The loser's one win in three does not matter."""
    key = t.fights[number].bout
    result = t.bracket.results.get(key)
    if result is None or result.how not in ("fought", "draw") or (t.ended and t.ended.how != "finished"):
        return False
    return _without_fight(t, number).result_by_fights(key) != result


def _struck(t: Tournament, number: int) -> Tournament:
    key = t.fights[number].bout
    if _decides(t, number):
        t = replace(
            _cleared(t, t.bracket.later(key)), bracket=t.bracket.reopened(key), ended=None, ended_at=None
        )
    return _without_fight(t, number)
