"""The page that lists public fights, the newest first, and narrows them by a name and by dates."""

import re
from calendar import monthrange
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from gorbot.base.text import DAY
from gorbot.web.pages.characters import open_fights_of
from gorbot.web.queries.characters import Profile
from gorbot.web.queries.fights import Listed
from gorbot.web.queries.names import former
from gorbot.web.responses import Response
from gorbot.web.visit import Visit

PAGE = 25
NAMES = 24  # that one search follows
_NO_LIMIT = 10**10


class Found(NamedTuple):
    fights: Sequence[Listed] = ()
    characters: Sequence[Profile] = ()
    former: Mapping[int, Sequence[str]] = {}  # the earlier names by which a character was found
    too_many: bool = False  # names matched for all to be followed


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
        return _page(visit, asked, Found(), "Write a date with the year first, as 2027-01-31.")
    if since is not None and until is not None and since >= until:
        return _page(visit, asked, Found(), "The first date is after the second. Swap them.")
    numbers = spectator.fights.between(since, until, before or _NO_LIMIT)
    found = (
        _by_name(visit, asked["name"], numbers)
        if asked["name"]
        else Found(spectator.fights.newest(numbers, PAGE + 1))
    )
    return _page(visit, asked, found)


def _by_name(visit: Visit, typed: str, numbers: range) -> Found:
    """Find the fights under each name that matches, and all those of whoever has or once had such a name."""
    spectator = visit.spectator
    keys, called = spectator.names.matching(typed, NAMES + 1)
    borne = spectator.names.bearers(keys[:NAMES])
    characters = {one.id: one for one in called[:NAMES]} | spectator.characters.some(list(borne))
    fought = spectator.names.fights_of(keys[:NAMES], list(characters), numbers, PAGE + 1)
    fought.update(one.number for one in open_fights_of(visit, list(characters)) if one.number in numbers)
    if not fought and (number := re.fullmatch(r"[Ff]([0-9]{1,9})", typed)):
        fought.add(int(number[1]))
    return Found(
        spectator.fights.listed(sorted(fought, reverse=True)[: PAGE + 1]),
        list(characters.values()),
        {id: former(one, borne.get(id, ())) for id, one in characters.items()},
        max(len(keys), len(called)) > NAMES,
    )


def _page(visit: Visit, asked: dict[str, str], found: Found, problem: str = "") -> Response:
    return visit.frame.page(
        "search",
        400 if problem else 200,
        asked=asked,
        problem=problem,
        paged=visit.typed("before"),
        found=found,
        fights=found.fights[:PAGE],
        older=found.fights[PAGE - 1].number if len(found.fights) > PAGE else None,
    )
