"""The commands that show and start seasons, and rank cities."""

import re
from collections.abc import Mapping

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import MINUTE, clip, span, squash, suggest
from gorbot.commands.listing import channel_among, next_page, split_page
from gorbot.commands.request import Command, Request
from gorbot.commands.verbs import require_channel
from gorbot.engine import permissions
from gorbot.engine.people.naming import require_name_only
from gorbot.features.ratings.queries.cities import Cities
from gorbot.features.ratings.queries.seasons import PRESEASON, Season, Seasons
from gorbot.features.ratings.service import Ratings
from gorbot.rules.typed_terms import unquote
from gorbot.wording.news import some

MAX_NAME = 40
MAX_LISTED = 6
CITIES_A_PAGE = 8

_ALL_TIME = ("all", "alltime")
_CURRENT = ("current", "now")
_NAME = re.compile(r"[^\W_][^\"“”„=!]*")
_PAGE = re.compile(r"(?:page )?[0-9]{1,3}", re.IGNORECASE)
_UNQUOTED = re.compile(r"""(?<!\S)season\s*=\s*([^\s"“”„=][^"“”„=]*?)(?=\s+\w+\s*=|\s*$)""", re.IGNORECASE)


def with_name_quoted(request: Request, channel: str, text: str) -> str:
    """Quote a season's name, or `season=Spring 2027` would end in a page, and a bare `preseason` would be a city."""
    is_pack_or_page = text.lower() in request.engine.library.packs or _PAGE.fullmatch(text)
    if not is_pack_or_page and (name := _name_of(request, channel, text)):
        return f'season="{name}"'
    match = _UNQUOTED.search(text)
    if match and (name := _name_of(request, channel, match[1])):
        return f'{text[: match.start()]}season="{name}"{text[match.end() :]}'
    return text


def _name_of(request: Request, channel: str, typed: str) -> str | None:
    if squash(typed) in _ALL_TIME:
        return "all"
    found = Seasons(request.engine.db).called(request.network.name, channel, typed) if typed else None
    return found.name if found else None


def asked_for(request: Request, channel: str, typed: str | None) -> Season | None:
    """Find the season that was typed, or else the current one. None stands for all time."""
    kept, network = Seasons(request.engine.db), request.network.name
    if typed is None or squash(typed) in _CURRENT:
        return kept.current(network, channel)
    found = kept.called(network, channel, typed)
    if found or squash(typed) in _ALL_TIME:
        return found
    names = [one.name for one in kept.listed(network, channel)]
    options = clip(suggest(typed, ["all", *names]), 200)
    raise Refusal("terms.bad_value", term="season", typed=clip(typed), options=options)


def season(request: Request) -> None:
    action, _, name = request.args.partition(" ")
    if action.lower() == "new":
        _start(request, name)
        return
    channel, rest = channel_among(request)
    if squash(rest) not in ("", "list", "show"):
        raise Refusal("season.usage")
    listed = Seasons(request.engine.db).listed(request.network.name, channel, MAX_LISTED + 1)
    if not listed:
        request.reply(note("season.none", channel=channel))
        return
    current, *earlier = listed
    age = span(max(MINUTE, (request.engine.clock() - (current.started_at or 0)) // MINUTE * MINUTE))
    request.reply(
        note("season.current", channel=channel, name=current.name, age=age),
        *([note("season.earlier", names=[one.name for one in earlier])] if earlier else []),
        note("season.see_all"),
    )


def _start(request: Request, typed: str) -> None:
    engine, network, channel = request.engine, request.network, require_channel(request, "season new")
    permissions.require_presiding(network, request.user, channel)
    kept, name = Seasons(engine.db), _checked_name(request, typed)
    if taken := kept.called(network.name, channel, name):
        raise Refusal("season.taken", name=taken.name)
    request.feature(Ratings).rate_a_slice()  # a void may have come in the same breath
    if not kept.is_settled(network.name, channel):
        raise Refusal("season.unsettled")
    closed = kept.start(network.name, channel, name, engine.clock())
    network.rooms.record(channel, request.user, "season", name)
    running = any(sitting.fight.game is not None for sitting in engine.open_fights.held_in(network, channel))
    said = note(
        "season.started",
        by=request.user.nick,
        name=name,
        closed=_closing(closed.name, kept.winners(closed)) if closed else "",
        running=note("season.running") if running else "",
    )
    request.announce(channel, said)


def _closing(name: str, winners: Mapping[str, list[str]]) -> Note:
    won = [
        note(
            "season.shared" if names[1:] else "season.won",
            names=some(names),
            name=name,
            rules=note("season.rules", pack=pack) if len(winners) > 1 else "",
        )
        for pack, names in list(winners.items())[:MAX_LISTED]
    ]
    closed = note("season.closed", name=name)
    return note("season.crowned", won=won, closed=closed) if won else closed


def _checked_name(request: Request, typed: str) -> str:
    name = " ".join(unquote(re.sub(r"(?i)^\s*name\s*=", "", typed)).split())
    if len(name) > MAX_NAME or not _NAME.fullmatch(name):
        raise Refusal("season.bad_name", limit=MAX_NAME)
    if squash(name) in (*_ALL_TIME, *_CURRENT, PRESEASON):
        raise Refusal("season.reserved", name=name)
    require_name_only(request.network, "name", name)
    return name


def cities(request: Request) -> None:
    channel, text = channel_among(request)
    page, rest = split_page(text)
    if squash(rest):
        raise Refusal("cities.usage")
    skip = (page - 1) * CITIES_A_PAGE
    rows = Cities(request.engine.db).ranking(request.network.name, channel, CITIES_A_PAGE + 1, skip)
    places = [
        note(
            "cities.place",
            n=n,
            name=clip(city.name, 30),
            wins=city.wins,
            losses=city.losses,
            draws=city.draws,
        )
        for n, city in enumerate(rows[:CITIES_A_PAGE], skip + 1)
    ]
    key = "cities.line" if rows else "cities.none" if page == 1 else "cities.past_end"
    more = [next_page(request, "cities", channel, "", page)] if rows[CITIES_A_PAGE:] else []
    request.reply(note(key, channel=channel, places=places), *more)


COMMANDS = (
    Command("season", season, "season", ("seasons",), takes="[action] [details]", actions=("new",)),
    Command("cities", cities, "cities", takes="[terms]", only_tells=True),
)
