"""The page that lists public fights, the newest first, and narrows them by a name and by dates."""

import re
from calendar import monthrange
from datetime import UTC, datetime

from gorbot.base.text import DAY
from gorbot.web.responses import Response
from gorbot.web.visit import Visit

PAGE = 25
CHARACTERS = 12
_NO_LIMIT = 10**10


def _days(typed: str) -> tuple[int, int]:
    """Give the start of a typed day, month or year, and the start of the next. Raise ValueError if it is no date."""
    match = re.fullmatch(r"([0-9]{4})(?:[-/. ]([0-9]{1,2})(?:[-/. ]([0-9]{1,2}))?)?", typed)
    if not match:
        raise ValueError
    year, month, day = (None if part is None else int(part) for part in match.groups())
    assert year is not None
    first = datetime(year, 1 if month is None else month, 1 if day is None else day, tzinfo=UTC)
    last = datetime(year, month or 12, day or monthrange(year, month or 12)[1], tzinfo=UTC)
    return int(first.timestamp()) * 1000, int(last.timestamp()) * 1000 + DAY


def page(visit: Visit) -> Response:
    asked = {key: visit.typed(key) for key in ("name", "from", "to")}
    before, spectator = visit.number("before"), visit.spectator
    try:
        since = _days(asked["from"])[0] if asked["from"] else None
        until = _days(asked["to"])[1] if asked["to"] else None
    except ValueError:
        return _page(visit, asked, problem="Write a date with the year first, as 2027-01-31.")
    if since is not None and until is not None and since >= until:
        return _page(visit, asked, problem="The first date is after the second. Swap them.")
    fights = spectator.fights.search(asked["name"], since, until, before or _NO_LIMIT, PAGE + 1)
    if not fights and (number := re.fullmatch(r"[Ff]([0-9]{1,9})", asked["name"])):
        fights = spectator.fights.listed([int(number[1])])
    named = spectator.characters.by_name(asked["name"], ("", 0), CHARACTERS) if asked["name"] else []
    return _page(
        visit,
        asked,
        fights=fights[:PAGE],
        older=fights[PAGE - 1].number if len(fights) > PAGE else None,
        characters=[profile for _, profile in named],
    )


def _page(visit: Visit, asked: dict[str, str], problem: str = "", **found: object) -> Response:
    values = {"fights": [], "older": None, "characters": [], **found}
    status = 400 if problem else 200
    return visit.frame.page(
        "search", status, asked=asked, problem=problem, paged=visit.typed("before"), **values
    )
