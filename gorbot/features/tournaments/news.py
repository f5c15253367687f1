"""What the bot says when a tournament changes. The channel hears only what none of its fights has told already."""

from collections.abc import Iterator, Sequence

from gorbot.base.notes import Note, note
from gorbot.base.text import span
from gorbot.features.tournaments import standing
from gorbot.features.tournaments.model import events as ev
from gorbot.features.tournaments.model.flow import start_time
from gorbot.features.tournaments.model.state import Meeting, Tournament
from gorbot.parsing.times import when
from gorbot.wording.news import News, some


def news(before: Tournament, steps: Sequence[tuple[ev.AnyEvent, Tournament]], now: int) -> Iterator[News]:
    events, t = [event for event, _ in steps], steps[-1][1]
    if unchecked := [e.name for e in events if isinstance(e, ev.Left) and e.why == "unchecked"]:
        yield News(note("tourney.news.unchecked", names=some(unchecked)))
    for (event, after), earlier in zip(steps, (before, *(state for _, state in steps)), strict=False):
        # Many may expire at once, and the bracket as each leaves it is not worth working out.
        yield from (
            _expired(event, before) if isinstance(event, ev.Expired) else _of(event, earlier, after, now)
        )
    yield from _warnings(t, [event.bout for event in events if isinstance(event, ev.Warned)], now)
    if t.bracket is not before.bracket and t.started and before.started:
        for name in sorted(t.bracket.struck_off() - before.bracket.struck_off()):
            yield News(note("tourney.news.struck_off", name=name))
    if walkovers := _walkovers(before, t):
        yield News(note("tourney.news.walkovers", bouts=some(walkovers)))
    if any(isinstance(event, ev.Started) for event in events):
        pairs = [note("bracket.versus", names=meeting.names) for meeting in t.meetings.values()]
        count = note("tag.entrants", count=len(t.entrants))
        yield News(note("tourney.news.started", name=t.name, bouts=some(pairs)), sealed=("start", count))
    if t.ended and any(isinstance(event, ev.Ended | ev.Chose) for event in events):
        if t.ended.winner and not t.bracket.eliminates:
            first, *others = t.bracket.table
            if others and others[0].halves == first.halves:
                yield News(note("tourney.news.tie_break"))
        key = "won" if t.ended.winner else t.ended.how
        said = note(f"tourney.news.ended.{key}", name=t.name, winner=t.ended.winner, by=t.ended.by)
        yield News(said, sealed=("over", standing.outcome(t)))
    for name in _whose_turn_changed(before, t, events):
        yield from _to(t, [name], standing.next_for(t, name, now), summons=True)


def summons(t: Tournament, name: str, now: int) -> list[News]:
    """Tell an entrant who has been away how things stand for them now."""
    if not t.is_in(name):
        return []
    meeting = t.meeting_of(name)
    if not t.started and t.check_in_ends and name not in t.checked_in:
        said = [note("tourney.news.check_in", name=t.name, id=t.id, when=when(start_time(t) or now, now))]
    else:
        said = [*standing.halt(t), standing.next_for(t, name, now)]
    if meeting and not (meeting.fight or t.halted) and (meeting.overdue or _is_warned(meeting, name)):
        said.append(_warning(t, meeting, name, now))
    return [News(one, t.entrants[name].character, summons=True) for one in said]


def _is_warned(meeting: Meeting, name: str) -> bool:
    return meeting.warned is not None and name not in meeting.ready


def _warning(t: Tournament, meeting: Meeting, name: str, now: int) -> Note:
    key = "tourney.news.last_warning" if meeting.overdue else "tourney.news.warning"
    return note(key, names=[name], id=t.id, when=standing.deadline(t, meeting, now))


def _to(t: Tournament, names: Sequence[str], said: Note, summons: bool = False) -> Iterator[News]:
    return (News(said, t.entrants[name].character, summons=summons) for name in names)


def _of(event: ev.AnyEvent, before: Tournament, t: Tournament, now: int) -> Iterator[News]:
    match event:
        case ev.Seeded():
            text = note("tourney.news.opened", what=standing.describe(t, now), hash=t.opened.seed_hash)
            yield News(note("tag.opened", id=t.id, text=text))
            if t.opened.publish:
                yield News(note("tourney.news.public"))
        case ev.Entered() if t.started:
            yield News(note("tourney.news.late", name=event.player.name, id=t.id))
        case ev.Admitted():
            yield News(note("tourney.news.admitted", by=event.by, name=event.name, id=t.id))
        case ev.Called():
            meeting = t.meetings[event.bout]
            bout, by = standing.bout_name(t, event.bout), standing.deadline(t, meeting, now)
            said = note("tourney.news.last_call", bout=bout, names=meeting.names, when=by)
            yield News(said)
            yield from _to(t, meeting.names, said, summons=True)
        case ev.Left(why="unchecked"):
            yield from _to(before, [event.name], note("tourney.news.left_out", id=t.id))
        case ev.Left() if event.by or event.why == "dead" or (t.started and before.is_in(event.name)):
            reason = note("event.reason", reason=event.reason) if event.reason else ""
            said = note(
                f"tourney.news.left.{event.why}", name=event.name, id=t.id, by=event.by, reason=reason
            )
            yield News(said)
            if event.by:
                yield from _to(before, [event.name], said)
        case ev.Returned():
            yield News(note("tourney.news.returned", name=event.name, id=t.id))
        case ev.Timed(by=""):
            yield News(note("tourney.news.too_few", id=t.id, by=t.opened.by))
        case ev.Timed():
            start = (
                note("bracket.starts", when=when(t.starts_at, now)) if t.starts_at and not t.started else ""
            )
            said = note("tourney.news.timed", by=event.by, id=t.id, time=span(t.deadline), start=start)
            yield News(said)
            if event.rival and event.deadline < before.deadline and t.due:
                yield News(note("tourney.news.time_kept"))
            if before.starts_at != t.starts_at:
                yield from _to(t, list(t.entrants), said)
        case ev.CheckInOpened():
            said = note(
                "tourney.news.check_in", name=t.name, id=t.id, when=when(now + t.opened.check_in, now)
            )
            yield News(said)
            yield from _to(t, list(t.entrants), said, summons=True)
        case ev.Fought() if t.opened.best_of > 1 and t.bracket is not before.bracket:
            key = t.fights[event.fight].bout
            winner = t.bracket.results[key].winner
            wins = [one.winner for one in t.counted(key).values() if one.winner]
            score = f"{wins.count(winner)}-{len(wins) - wins.count(winner)}"
            yield News(
                note(
                    "tourney.news.best_of" if winner else "tourney.news.level",
                    bout=standing.bout_name(t, key),
                    name=winner,
                    score=score,
                )
            )
        case ev.Awarded():
            bout = standing.bout_name(t, event.bout)
            yield News(
                note("tourney.news.awarded", bout=bout, by=event.by, name=event.winner, reason=event.reason)
            )
        case ev.Voided() if event.fight in t.contested:
            said = note("tourney.news.contested", fight=f"F{event.fight}", id=t.id, by=t.opened.by)
            yield from (News(said), News(said, t.opened.organiser))
        case ev.Voided() if before.bracket.results != t.bracket.results:
            played = t.fights[event.fight]
            yield News(
                note("tourney.news.again", bout=standing.bout_name(t, played.bout), names=played.names)
            )
        case ev.Chose():
            key = "tourney.news.replay" if event.replay else "tourney.news.stands"
            yield News(note(key, by=event.by, id=t.id, fight=f"F{event.fight}"))
        case ev.Paused(rival=True):
            yield News(note("tourney.news.paused_by_a_rival", by=event.by, id=t.id))
        case ev.Paused():
            yield News(
                note("tourney.news.paused" if event.paused else "tourney.news.resumed", by=event.by, id=t.id)
            )


def _expired(event: ev.Expired, t: Tournament) -> Iterator[News]:
    bout, names = standing.bout_name(t, event.bout), t.meetings[event.bout].names
    came = [name for name in names if name not in event.absent]
    if event.absent:  # else the last call tells of it
        key = "walkover" if came else "both_out" if t.bracket.eliminates else "neither"
        said = note(f"tourney.news.expired.{key}", bout=bout, came=came, absent=event.absent, by=t.opened.by)
        yield News(said)
        yield from _to(t, event.absent, said)


def _warnings(t: Tournament, bouts: Sequence[str], now: int) -> Iterator[News]:
    late = {
        name: one
        for key in bouts
        if (one := t.meetings.get(key))
        for name in one.names
        if name not in one.ready or one.overdue
    }
    for name, meeting in late.items():
        yield from _to(t, [name], _warning(t, meeting, name, now), summons=True)
    if late:
        by = standing.deadline(t, next(iter(late.values())), now)
        yield News(note("tourney.news.warning", names=some(list(late)), id=t.id, when=by))


def _walkovers(before: Tournament, t: Tournament) -> list[Note]:
    """List the new walkovers that follow from someone's having gone."""
    if not t.bracket.gone or t.bracket is before.bracket:
        return []
    struck_off = t.bracket.struck_off()
    return [
        note("bracket.over", winner=match.result.winner, loser=match.loser)
        for key, match in t.bracket.matches.items()
        if match.result and match.result.how == "walkover" and key not in t.bracket.results
        if match != before.bracket.matches.get(key) and match.result.winner not in t.bracket.gone
        if match.loser not in struck_off
    ]


def _whose_turn_changed(before: Tournament, t: Tournament, events: Sequence[ev.AnyEvent]) -> list[str]:
    due = [name for event in events if isinstance(event, ev.Due) for name in event.names]
    done = [
        name for key, meeting in before.meetings.items() if key not in t.meetings for name in meeting.names
    ]
    resumed = before.halted and not t.halted
    everyone = resumed or any(isinstance(e, ev.Started | ev.Paired) for e in events)
    return [name for name in dict.fromkeys((*due, *done, *(t.entrants if everyone else ()))) if t.is_in(name)]
