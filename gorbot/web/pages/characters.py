"""The list of characters, and a page for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gorbot.fights.results import Outcome
from gorbot.transcripts.charts import Chart, rating_chart
from gorbot.web.pages.ladder import NamedLadder
from gorbot.web.pages.title import held_by
from gorbot.web.queries.characters import Profile, Result
from gorbot.web.responses import Response
from gorbot.web.spectator import NotPublic
from gorbot.web.visit import Visit
from gorbot.web.wording import short_day

NAMES = 60
FIGHTS = 20
COUNTED = 200  # the latest fights, from which the record, the charts and the rivals are worked out
RIVALS = 12
CHARTS = 4
TOURNAMENTS = 12


class Rated(NamedTuple):
    choice: NamedLadder
    rating: float
    chart: Chart


def index(visit: Visit) -> Response:
    after = re.fullmatch(r"(?:(.*)\.([0-9]{1,9}))?", visit.typed("after"))
    if not after:
        raise NotPublic
    found = visit.spectator.characters.by_name("", (after[1] or "", int(after[2] or 0)), NAMES + 1)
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
    return visit.frame.page(
        "character",
        character=character,
        record=Counter(result.outcome for result in counted),
        capped=COUNTED if len(counted) == COUNTED else 0,
        ratings=list(_ratings(visit, character, counted)),
        reigns=held_by(visit, same),
        tournaments=visit.spectator.tournaments.won_by(same, TOURNAMENTS),
        rivals=_rivals(visit, counted),
        fights=visit.spectator.fights.listed(list(outcomes)),
        outcomes=outcomes,
        older=results[FIGHTS - 1].fight if len(results) > FIGHTS else None,
        paged=before,
    )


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
        yield Rated(NamedLadder.of(visit, ladder), rating, chart)


def _rivals(visit: Visit, results: Sequence[Result]) -> list[tuple[Profile, Counter[Outcome]]]:
    met: defaultdict[int, Counter[Outcome]] = defaultdict(Counter)
    for opponent, outcome in visit.spectator.characters.meetings(results):
        met[opponent][outcome] += 1
    most = sorted(met, key=lambda opponent: (-met[opponent].total(), opponent))[:RIVALS]
    shown = visit.spectator.characters.some(most)
    return [(shown[opponent], met[opponent]) for opponent in most if opponent in shown]
