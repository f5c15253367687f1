"""A title's page, which lists those who have held it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from gorbot.features.titles.model import TITLES
from gorbot.features.titles.model.state import Reign
from gorbot.store.series import DamagedJournal
from gorbot.web.queries.fights import Listed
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
    won_in: Listed | None
    prize_of: ListedSeries | None
    defences: Sequence[Listed]


def _held(visit: Visit, title: ListedSeries, reigns: Sequence[Reign]) -> Iterator[ShownReign]:
    """Yield these reigns as a spectator sees them, the latest first."""
    spectator, reigns = visit.spectator, reigns[-REIGNS:][::-1]
    ids = [one for reign in reigns for one in (reign.source, *reign.defences[-DEFENCES:])]
    listed = spectator.fights.listed([int(one[1:]) for one in ids if one.startswith("F")])
    public = {f"F{fight.number}": fight for fight in listed}
    holders = spectator.named([(reign.holder.name, reign.holder.character) for reign in reigns])
    for reign, holder in zip(reigns, holders, strict=True):
        prize_of = spectator.tournaments.one(int(reign.source[1:])) if reign.source.startswith("T") else None
        won_in = public.get(reign.source)
        how = reign.how if won_in or prize_of or not reign.source else ""
        defences = [public[one] for one in reign.defences[-DEFENCES:] if one in public]
        yield ShownReign(title, holder, reign.since, reign.until, how, won_in, prize_of, defences)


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
    # Nobody was told that a challenge is public, so only those who have a page are named.
    known = visit.spectator.characters.behind([one.character for one in title.queue])
    fighting = [title.challenge.fight] if title.challenge and title.challenge.fight else []
    return visit.frame.page(
        "title",
        listing=listing,
        reigns=reigns,
        queue=[known.get(one.character) for one in title.queue],
        live=visit.spectator.fights.listed(fighting),
        terms=conditions_of(title.opened.conditions),
    )
