"""How a tournament stands, in words."""

from collections import Counter

from gorbot.base.notes import Note, note
from gorbot.base.text import span
from gorbot.features.tournaments.brackets.bracket import Bracket
from gorbot.features.tournaments.brackets.matches import Match
from gorbot.features.tournaments.model import flow
from gorbot.features.tournaments.model.state import Meeting, Tournament
from gorbot.parsing.times import roughly, when
from gorbot.wording.news import conditions_of

_FROM_THE_END = ("final", "semi", "quarter")


def round_name(bracket: Bracket, match: Match) -> Note:
    if match.stage == "final":
        return note("bracket.round.final" if match.round == 1 else "bracket.round.decider")
    left = len(bracket.seeds).bit_length() - 1 - match.round
    if bracket.format == "knockout" and left < len(_FROM_THE_END):
        return note(f"bracket.round.{_FROM_THE_END[left]}")
    return note(f"bracket.round.{match.stage}", n=match.round)


def bout_name(t: Tournament, key: str) -> Note:
    return note("bracket.bout", name=t.name, id=t.id, round=round_name(t.bracket, t.bracket.matches[key]))


def tally(t: Tournament, meeting: Meeting) -> Note | str:
    """Say where a best of three stands."""
    wins = Counter(played.winner for played in t.counted(meeting.bout).values())
    score = [f"{name} {wins[name]}" for name in meeting.names]
    return note("bracket.tally", score=score) if t.opened.best_of > 1 else ""


def deadline(t: Tournament, meeting: Meeting, now: int) -> Note:
    return when(now + flow.forfeit_time(t, meeting) - t.time(now), now)


def describe(t: Tournament, now: int) -> Note:
    opened = t.opened
    extras = [
        *([note("bracket.best_of")] if opened.best_of > 1 else []),
        note(f"bracket.seeding.{opened.seeding}"),
        *(
            [note("bracket.bouts" if opened.bouts > 1 else "bracket.one_bout", count=opened.bouts)]
            if opened.bouts
            else []
        ),
        note("bracket.deadline", time=span(t.deadline)),
        *([note("bracket.check_in", time=span(opened.check_in))] if opened.check_in else []),
        *([note("bracket.prize", title=opened.prize)] if opened.prize else []),
    ]
    starts_at = flow.start_time(t) or t.starts_at
    return note(
        "bracket.described",
        name=t.name,
        format=note(f"bracket.format.{opened.format}"),
        terms=conditions_of(t.conditions),
        extras=extras,
        start=note("bracket.starts", when=when(starts_at, now))
        if starts_at
        else note("bracket.starts_by", by=opened.by),
    )


def outcome(t: Tournament) -> Note:
    """Give the result that follows `[T1 over]`."""
    assert t.ended is not None
    if t.ended.winner:
        return note("tag.win", names=[t.ended.winner])
    return note({"finished": "tag.no_champion"}.get(t.ended.how, f"tag.{t.ended.how}"))


def next_for(t: Tournament, name: str, now: int) -> Note:
    meeting, match = t.meeting_of(name), t.next_match(name)
    if not t.is_in(name):
        return note("bracket.next.out", name=name, id=t.id)
    if not t.started:
        return note("bracket.next.unstarted", name=name, id=t.id)
    if match is None:
        if any(name in pair and not all(pair) for pairs in t.bracket.pairings[-1:] for pair in pairs):
            return note("bracket.next.bye", name=name, id=t.id)
        more = len(t.bracket.pairings) < t.bracket.rounds
        return note("bracket.next.pairing" if more else "bracket.next.done", name=name, id=t.id)
    bout, foe = bout_name(t, match.key), match.other(name)
    if meeting and meeting.fight:
        return note("bracket.next.fighting", bout=bout, name=name, foe=foe, fight=f"F{meeting.fight}")
    if meeting and not t.halted:
        by = note("bracket.next.by", when=deadline(t, meeting, now))
        return note(
            "bracket.next.due",
            bout=bout,
            name=name,
            foe=foe,
            tally=tally(t, meeting),
            by=by,
            channel=t.opened.channel,
        )
    if foe:
        return note("bracket.next.later", bout=bout, name=name, foe=foe)
    feeding = [
        one for key in match.follows if not (one := t.bracket.matches[key]).result and len(one.names) == 2
    ]
    if feeding:
        return note("bracket.next.one_of", bout=bout, name=name, foes=feeding[0].names)
    return note("bracket.next.unknown", bout=bout, name=name)


def halt(t: Tournament) -> list[Note]:
    if t.contested:
        return [note("bracket.contested", id=t.id, fight=f"F{t.contested[0]}")]
    key = "bracket.paused_by_a_rival" if t.paused_by_a_rival else "bracket.paused"
    return [note(key, id=t.id)] if t.paused else []


def bouts(t: Tournament, now: int) -> list[Note]:
    """List the bouts that are due, under way or held back by `bouts`, each after its round's name if that is new."""
    listed, last = [], None
    held_back = t.bracket.playable(t.meetings) if t.opened.bouts else []
    for match in (*(one for key, one in t.bracket.matches.items() if key in t.meetings), *held_back):
        name, meeting = round_name(t.bracket, match), t.meetings.get(match.key)
        ready = meeting.ready if meeting and not meeting.fight else ()
        listed.append(
            note(
                "bracket.pair",
                round="" if name == last else note("bracket.heading", round=name),
                names=[f"{who}*" if who in ready else who for who in match.names],
                state=_state(t, meeting, now) if meeting else note("bracket.held_back"),
            )
        )
        last = name
    return listed


def _state(t: Tournament, meeting: Meeting, now: int) -> Note | str:
    if meeting.fight:
        return f"F{meeting.fight}"
    left = roughly(flow.forfeit_time(t, meeting) - t.time(now))
    return note("bracket.last_call" if meeting.overdue else "bracket.left", left=left)


def results(t: Tournament) -> list[Note]:
    """List an elimination's results, the last first."""
    fights: dict[str, list[str]] = {}
    for number, played in t.fights.items():
        fights.setdefault(played.bout, []).extend([f"F{number}"] if played.counts else [])
    return [
        note(
            "bracket.result",
            winner=match.result.winner,
            loser=match.loser,
            how=fights[key] if match.result.how == "fought" else note("bracket.walkover"),
        )
        for key, match in reversed(t.bracket.matches.items())
        if t.bracket.eliminates and match.result and match.loser
        # Of two who fought and have both gone, one is passed on only to keep the bracket's shape.
        if not (match.result.how == "walkover" and fights.get(key) and match.result.winner in t.bracket.gone)
    ]


def places(t: Tournament) -> list[Note]:
    rows = [] if t.bracket.eliminates else t.bracket.table
    return [
        note(
            "bracket.place_gone" if row.name in t.bracket.gone else "bracket.place",
            n=n,
            name=row.name,
            points=row.points,
        )
        for n, row in enumerate(rows, 1)
    ]
