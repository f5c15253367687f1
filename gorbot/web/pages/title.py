"""A title's page, which lists those who have held it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from gorbot.features.titles.model import TITLES
from gorbot.features.titles.model.state import Reign
from gorbot.store.series import DamagedJournal
from gorbot.web.queries.series import ListedSeries
from gorbot.web.responses import Response
from gorbot.web.spectator import Named, NotPublic
from gorbot.web.visit import Visit
from gorbot.wording.news import conditions_of

REIGNS = 50  # the latest
DEFENCES = 30  # of each, the latest
SEARCHED = 40  # titles, for a character's page


class ShownReign(NamedTuple):
    title: ListedSeries
    holder: Named
    since: int
    until: int | None
    how: str  # empty if that would tell of a hidden fight or tournament
    source: str
    defences: Sequence[int]


def _held(visit: Visit, title: ListedSeries, reigns: Sequence[Reign]) -> Iterator[ShownReign]:
    """Yield these reigns as a spectator sees them, the latest first."""
    spectator, reigns = visit.spectator, reigns[-REIGNS:][::-1]
    ids = [one for reign in reigns for one in (reign.source, *reign.defences[-DEFENCES:])]
    public = spectator.fights.scores([int(one[1:]) for one in ids if one.startswith("F")])
    holders = spectator.named([(reign.holder.name, reign.holder.character) for reign in reigns])
    for reign, holder in zip(reigns, holders, strict=True):
        number = int(reign.source[1:] or 0)
        told = not number or bool(
            number in public if reign.how == "won" else spectator.tournaments.one(number)
        )
        defences = [int(one[1:]) for one in reign.defences[-DEFENCES:] if int(one[1:]) in public]
        how, source = (reign.how, reign.source) if told else ("", "")
        yield ShownReign(title, holder, reign.since, reign.until, how, source, defences)


def held_by(visit: Visit, characters: Sequence[int]) -> list[ShownReign]:
    """List the reigns of these characters, with those that still last first."""
    found, titles = list[ShownReign](), visit.spectator.titles
    for listing in (*titles.latest(True, SEARCHED), *titles.latest(False, SEARCHED)):
        with suppress(DamagedJournal):  # its own page says so
            reigns = visit.states.of(visit.spectator, TITLES, listing).reigns
            if theirs := [reign for reign in reigns if reign.holder.character in characters]:
                found += _held(visit, listing, theirs)
    return sorted(found, key=lambda held: (held.until is not None, -held.since))[:REIGNS]


def page(visit: Visit, number: int) -> Response:
    listing = visit.spectator.titles.one(number)
    if listing is None:
        raise NotPublic
    title = visit.states.of(visit.spectator, TITLES, listing)
    reigns = list(_held(visit, listing, title.reigns))
    return visit.frame.page(
        "title", listing=listing, reigns=reigns, terms=conditions_of(title.opened.conditions)
    )
