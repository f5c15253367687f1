"""The list of characters, and a page for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from gorbot.features.ratings.queries.ladders import Ladder
from gorbot.fights.results import Outcome
from gorbot.store.chains import DamagedFight
from gorbot.transcripts.charts import Chart, rating_chart
from gorbot.web.pages.ladder import NamedLadder
from gorbot.web.pages.title import held_by
from gorbot.web.pages.tournament import coming
from gorbot.web.queries.characters import Profile, Result
from gorbot.web.queries.fights import Listed
from gorbot.web.queries.ladders import Season
from gorbot.web.queries.names import former
from gorbot.web.responses import Response
from gorbot.web.spectator import NotPublic
from gorbot.web.visit import Visit
from gorbot.web.wording import short_day

NAMES = 60
FIGHTS = 20
COUNTED = 200  # the latest fights, from which the record, the charts and the rivals are worked out
OPEN_FIGHTS = 12
CHARTS = 4
TOURNAMENTS = 12


class Rated(NamedTuple):
    choice: NamedLadder
    rating: float
    chart: Chart
    season: tuple[Season, float] | None  # the open one, and the rating in it


class Rival(NamedTuple):
    character: Profile
    former: Sequence[str]  # the other names under which they met
    met: Counter[Outcome]


def index(visit: Visit) -> Response:
    after = re.fullmatch(r"(?:(.*)\.([0-9]{1,9}))?", visit.typed("after"))
    if not after:
        raise NotPublic
    found = visit.spectator.characters.by_name((after[1] or "", int(after[2] or 0)), NAMES + 1)
    more = f"{found[NAMES - 1][0]}.{found[NAMES - 1][1].id}" if len(found) > NAMES else ""
    return visit.frame.page(
        "characters", characters=[one for _, one in found[:NAMES]], more=more, paged=after[0]
    )


def page(visit: Visit, number: int) -> Response:
    characters = visit.spectator.characters
    character = characters.some([number]).get(number)
    if character is None:
        raise NotPublic
    counted, before = characters.results(number, None, COUNTED), visit.number("before")
    results = counted if before is None else characters.results(number, before, FIGHTS + 1)
    same = characters.with_aliases(number)
    outcomes = {result.fight: result.outcome for result in results[:FIGHTS]}
    borne = visit.spectator.names.borne_in([result.fight for result in counted])
    return visit.frame.page(
        "character",
        former=former(character, borne.get(number, ())),
        live=open_fights_of(visit, [number]),
        entered=list(coming(visit, same)),
        unrated={result.fight for result in results if not result.rated},
        character=character,
        record=Counter(result.outcome for result in counted),
        capped=COUNTED if len(counted) == COUNTED else 0,
        ratings=list(_ratings(visit, character, counted)),
        reigns=held_by(visit, same),
        tournaments=visit.spectator.tournaments.won_by(same, TOURNAMENTS),
        rivals=_rivals(visit, counted, borne),
        fights=visit.spectator.fights.listed(list(outcomes)),
        outcomes=outcomes,
        older=results[FIGHTS - 1].fight if len(results) > FIGHTS else None,
        paged=before,
    )


def open_fights_of(visit: Visit, characters: list[int]) -> list[Listed]:
    """List the unfinished fights that these characters are in, which only the journals tell."""
    spectator, found = visit.spectator, []
    for fight in spectator.characters.players_fights(characters, OPEN_FIGHTS):
        with suppress(DamagedFight), visit.replays.of(spectator, fight) as replay:  # its own page says so
            fighters = [one.character for one in replay.summary.fighters if one.character]
            if any(one.id in characters for one in spectator.characters.behind(fighters).values()):
                found.append(fight)
    return found


def _this_season(visit: Visit, ladder: Ladder, character: int) -> tuple[Season, float] | None:
    """Give a character's rating in the open season, if the season's ladder shows them."""
    for season in visit.spectator.ladders.seasons(ladder.network, ladder.channel)[:1]:
        moving = visit.spectator.ladders.of(ladder, season)
        if moving.form(character, 1) and (rating := moving.rating(character)) is not None:
            return season, rating
    return None


def _ratings(visit: Visit, character: Profile, results: Sequence[Result]) -> Iterator[Rated]:
    """Yield a character's rating and its chart for each ladder on which they fight most.

    Only the rating going into each public fight is drawn. With the one after it too, a hidden fight would show.
    """
    for ladder, _ in Counter(one.ladder for one in results if one.rating is not None).most_common(CHARTS):
        if (rating := visit.spectator.ladders.of(ladder).rating(character.id)) is None:
            continue
        rated = [one for one in reversed(results) if one.ladder == ladder and one.rating is not None]
        points = [(one.ended_at, one.rating or 0) for one in rated]
        chart = rating_chart(
            character.name, [*points, (None, rating)], lambda at: short_day(at) if at else "now"
        )
        chart.caption = f"From {points[0][1]:.0f} to {rating:.0f}: the rating going into each fight, and now."
        yield Rated(NamedLadder.of(visit, ladder), rating, chart, _this_season(visit, ladder, character.id))


def _rivals(visit: Visit, results: Sequence[Result], borne: Mapping[int, Sequence[str]]) -> list[Rival]:
    met: defaultdict[int, Counter[Outcome]] = defaultdict(Counter)
    for opponent, outcome in visit.spectator.characters.meetings(results):
        met[opponent][outcome] += 1
    most = sorted(met, key=lambda opponent: (-met[opponent].total(), opponent))
    shown = visit.spectator.characters.some(most)
    return [
        Rival(shown[one], former(shown[one], borne.get(one, ())), met[one]) for one in most if one in shown
    ]
