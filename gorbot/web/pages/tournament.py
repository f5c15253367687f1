"""A tournament's page and its JSON, and the list of them all."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from gorbot.base.notes import note
from gorbot.base.text import span
from gorbot.features.tournaments.brackets.table import Row
from gorbot.features.tournaments.model import TOURNAMENTS, flow
from gorbot.features.tournaments.model.state import Tournament
from gorbot.store.series import DamagedJournal
from gorbot.web import wording
from gorbot.web.brackets import BracketRound, Drawing, matches_by_round, stage_name
from gorbot.web.queries.series import ListedSeries
from gorbot.web.responses import Response, as_json
from gorbot.web.spectator import Named, NotPublic
from gorbot.web.visit import Visit
from gorbot.wording.news import conditions_of

PAGE = 25
OPEN = 24
TITLES = 60
PART_BOUTS = 128  # a larger round robin or Swiss is read in parts


@dataclass(frozen=True)
class Outline:
    """What lists show of a tournament. No page is given the tournament itself, which holds the seed of its draw."""

    listing: ListedSeries
    format: str
    state: str  # "sign-up", "running" or "paused"; or how it ended
    entrants: int
    starts_at: int | None
    prize: str


def _outline(visit: Visit, listing: ListedSeries, t: Tournament) -> Outline:
    state = t.ended.how if t.ended else "paused" if t.halted else "running" if t.started else "sign-up"
    starts_at = (flow.start_time(t) or t.starts_at) if state == "sign-up" else None
    worded = visit.spectator.voice.say(note(f"bracket.format.{t.opened.format}"))
    return Outline(
        listing, worded[:1].upper() + worded[1:], state, len(t.entrants), starts_at, t.opened.prize
    )


def coming(visit: Visit, entered_by: Sequence[int] = ()) -> Iterator[Outline]:
    """Yield the tournaments that are open to entrants or under way, or only those of certain characters."""
    for listing in visit.spectator.tournaments.latest(True, OPEN):
        with suppress(DamagedJournal):  # its own page says so
            t = visit.states.of(visit.spectator, TOURNAMENTS, listing)
            staying = (one.character for name, one in t.entrants.items() if name not in t.bracket.gone)
            if not entered_by or not set(entered_by).isdisjoint(staying):
                yield _outline(visit, listing, t)


def stage_of(visit: Visit, listing: ListedSeries, fight: int) -> str:
    """Name the round in which a fight was fought. After a replay, the bracket may no longer have its bout."""
    with suppress(DamagedJournal, KeyError):
        t = visit.states.of(visit.spectator, TOURNAMENTS, listing)
        return stage_name(visit.spectator, t, t.bracket.matches[t.fights[fight].bout])
    return "A bout"


def index(visit: Visit) -> Response:
    before, titles = visit.number("before"), visit.spectator.titles
    past = visit.spectator.tournaments.latest(False, PAGE + 1, before)
    return visit.frame.page(
        "tournaments",
        coming=[] if before else list(coming(visit)),
        past=past[:PAGE],
        titles=[*titles.latest(True, TITLES), *titles.latest(False, TITLES)],
        older=past[PAGE - 1].number if len(past) > PAGE else None,
        paged=before,
    )


def _read(visit: Visit, number: int) -> tuple[Outline, Tournament, dict[str, Named]]:
    listing = visit.spectator.tournaments.one(number)
    if listing is None:
        raise NotPublic
    t = visit.states.of(visit.spectator, TOURNAMENTS, listing)
    named = visit.spectator.named([(name, entrant.character) for name, entrant in t.entrants.items()])
    return _outline(visit, listing, t), t, dict(zip(t.entrants, named, strict=True))


def _entrants(t: Tournament, named: dict[str, Named]) -> list[tuple[Named, bool]]:
    """List the entrants, each with whether they have left, in the order of their seeds once those are drawn."""
    return [(named[name], name in t.bracket.gone) for name in t.bracket.seeds or t.entrants if name in named]


def _table(t: Tournament, named: dict[str, Named]) -> list[tuple[Named, bool, Row]]:
    rows = [] if t.bracket.eliminates else t.bracket.table
    return [(named[row.name], row.name in t.bracket.gone, row._replace(name="")) for row in rows]


def page(visit: Visit, number: int) -> Response:
    outline, t, named = _read(visit, number)
    matches, part = matches_by_round(t), visit.number("part") or 1
    size = max(1, len(matches) if t.bracket.eliminates or not matches else PART_BOUTS // len(matches[0]))
    parts = max(1, -(-len(matches) // size))
    if part > parts:
        raise NotPublic
    return visit.frame.page(
        "tournament",
        outline=outline,
        champion=named.get(t.ended.winner) if t.ended else None,
        best_of=t.opened.best_of,
        check_in=t.opened.check_in and span(t.opened.check_in),
        checking_in=t.check_in_ends is not None,
        eliminates=t.bracket.eliminates,
        rounds=list(Drawing(visit.spectator, t, named, matches[(part - 1) * size : part * size]).rounds()),
        part=part,
        parts=parts,
        table=_table(t, named),
        entrants=_entrants(t, named),
        terms=[*conditions_of(t.opened.conditions), *(["best of three"] if t.opened.best_of > 1 else [])],
    )


def _who(named: Named | None) -> dict[str, Any] | None:
    return None if named is None else {"name": named.name, "character": named.page}


def _bouts(rounds: Sequence[BracketRound]) -> Iterator[dict[str, Any]]:
    for stage, name, bouts in rounds:
        for bout in bouts:
            yield {
                "key": bout.key,
                "stage": stage,
                "round": name,
                "state": bout.state,
                "sides": [
                    side.who and {**(_who(side.who) or {}), "won": side.won, "score": side.score or None}
                    for side in bout.sides
                ],
                "fights": [f"F{fight.number}" for fight in bout.fights],
                "follows": list(bout.follows),
            }


def data(visit: Visit, number: int) -> Response:
    outline, t, named = _read(visit, number)
    return as_json(
        {
            "tournament": t.id,
            "name": t.name,
            "network": outline.listing.channel.network,
            "channel": outline.listing.channel.key,
            "format": t.opened.format,
            "best_of": t.opened.best_of,
            "state": outline.state,
            "starts": outline.starts_at and wording.iso(outline.starts_at),
            "champion": _who(named.get(t.ended.winner) if t.ended else None),
            "entrants": [_who(one) for one, _ in _entrants(t, named)],
            "bouts": list(_bouts(list(Drawing(visit.spectator, t, named, matches_by_round(t)).rounds()))),
            "table": [
                {
                    **(_who(who) or {}),
                    "points": row.halves / 2,
                    "wins": row.wins,
                    "draws": row.draws,
                    "losses": row.losses,
                }
                for who, _, row in _table(t, named)
            ],
        }
    )
