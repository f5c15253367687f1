"""The first page, and the feed of results."""

from contextlib import suppress
from itertools import islice

from gorbot.store.chains import DamagedFight
from gorbot.web.pages.ladder import ladders, leaders
from gorbot.web.pages.tournament import coming
from gorbot.web.responses import Response
from gorbot.web.visit import Visit

UNDER_WAY = 24
SCORED = 6  # of those
RECENT = 10
LADDERS = 2
LEADERS = 5
TITLES = 8
WINNERS = 3
IN_FEED = 30


def page(visit: Visit) -> Response:
    spectator, fights = visit.spectator, visit.spectator.fights
    best = [(one, *leaders(visit, one, LEADERS)) for one in islice(ladders(visit), LADDERS)]
    unfinished, scores = fights.under_way(UNDER_WAY), {}
    live = [fight for fight in unfinished if not fight.halt]
    for fight in live[:SCORED]:
        # A damaged fight is passed over, since its own page says so.
        with suppress(DamagedFight), visit.replays.of(spectator, fight) as replay:
            scores[fight.number] = replay.summary
    return visit.frame.page(
        "home",
        live=live,
        halted=[fight for fight in unfinished if fight.halt],
        scores=scores,
        recent=fights.recent(RECENT),
        leaders=best,
        coming=list(coming(visit)),
        titles=[one for one in spectator.titles.latest(True, TITLES) if one.winner],
        winners=[one for one in spectator.tournaments.latest(False, WINNERS) if one.winner],
    )


def feed(visit: Visit) -> Response:
    fights = visit.spectator.fights.recent(IN_FEED)
    return Response(200, "application/atom+xml", visit.frame.render("feed.xml.j2", fights=fights).encode())
