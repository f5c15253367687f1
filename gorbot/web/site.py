"""The site's routes. It is synchronous and only reads, so a server may call it from any thread."""

import logging
import re
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress

from gorbot.config.library import Library
from gorbot.config.settings import Settings
from gorbot.store.channel_names import ChannelNames
from gorbot.store.database import StoreProblem, read_snapshot
from gorbot.store.journals import Journals
from gorbot.store.publication import FightProgress, Publication
from gorbot.transcripts import FORMATS, render
from gorbot.transcripts.record import Record
from gorbot.web import fixed
from gorbot.web.links import Address, Links
from gorbot.web.pages import characters, fight, home, ladder, search, title, tournament
from gorbot.web.queries.fights import PublicChannel
from gorbot.web.replays import Replays
from gorbot.web.responses import JSON, TEXT, Response, Update
from gorbot.web.series import States
from gorbot.web.spectator import NotPublic, Spectator, publishing
from gorbot.web.visit import Frame, Visit
from gorbot.web.ways_in import ways_in
from gorbot.web.wording import joined
from gorbot.wording.voice import Narrator

log = logging.getLogger(__name__)

_NUMBER = "([1-9][0-9]{0,8})"
_ROUTES: dict[str, Callable[..., Response]] = {
    "": home.page,
    r"/feed\.xml": home.feed,
    "/fights": search.page,
    f"/fights/[Ff]{_NUMBER}": fight.page,
    rf"/fights/[Ff]{_NUMBER}\.txt": fight.text,
    rf"/fights/[Ff]{_NUMBER}\.json": fight.data,
    "/ladder": ladder.page,
    r"/ladder\.json": ladder.data,
    "/characters": characters.index,
    f"/characters/{_NUMBER}": characters.page,
    "/tournaments": tournament.index,
    f"/tournaments/[Tt]{_NUMBER}": tournament.page,
    rf"/tournaments/[Tt]{_NUMBER}\.json": tournament.data,
    f"/titles/[Cc]{_NUMBER}": title.page,
}


def wall_clock() -> int:
    return time.time_ns() // 1_000_000


class Site:
    def __init__(
        self,
        settings: Settings,
        library: Library,
        url: str,
        clock: Callable[[], int] = wall_clock,
        as_files: bool = False,
    ) -> None:
        self._settings, self._url, self._clock, self._as_files = settings, url, clock, as_files
        self._voice = Narrator(library.catalogue, lambda: settings.networks[0].nick, url.rstrip("/"))
        self._replays, self._states = Replays(), States()
        rooms = (room for network in settings.networks for room in network.rooms.values())
        typed = next((room.prefix for room in rooms if room.publish != "off"), "!")
        self._prefix = "/" if all(network.traits.has_menus for network in settings.networks) else typed
        self._as_configured = publishing(settings, {})

    def _channels(self) -> list[PublicChannel]:
        """List the channels that publish, as they are called today."""
        if any(network.traits.numbers_channels for network in self._settings.networks):
            with suppress(StoreProblem), read_snapshot(self._settings.data_dir) as db:
                return publishing(self._settings, ChannelNames(db).every())
        return self._as_configured

    def _frame(self, address: Address) -> Frame:
        settings, channels = self._settings, self._channels()
        names = list(dict.fromkeys(channel.name for channel in channels))
        title = (settings.web and settings.web.title) or (
            f"Fights in {joined(names, 2)}" if names else "Fights"
        )
        welcome = bool(settings.web and settings.web.search_engines)
        links, plays = Links(address, self._url, self._as_files), settings.plays and not self._as_files
        ways = ways_in(settings, channels)
        return Frame(title, welcome, channels, self._prefix, links, plays, ways, self._clock())

    @contextmanager
    def _visit(self, frame: Frame) -> Iterator[Visit]:
        with read_snapshot(self._settings.data_dir) as db:
            spectator = Spectator.of(db, frame.channels, self._voice)
            yield Visit(frame, dict(frame.links.here.query), spectator, self._replays, self._states)

    def get(self, path: str, query: Mapping[str, str] | None = None) -> Response:
        """Answer any public route, with an error page if it is missing or cannot be read."""
        try:
            return self.linked(Address.of(path, query))[0]
        except NotPublic:
            return self.missing(path)
        except StoreProblem as problem:
            log.error("The site cannot show a page. %s", problem)
            return self._frame(Address(path)).page("unreadable", 503)

    def linked(self, address: Address) -> tuple[Response, list[Address]]:
        """Give a response and the addresses that it links to, or raise NotPublic."""
        frame, path = self._frame(address), address.path.removesuffix("/")
        if response := fixed.get(path, frame):
            return response, []
        for pattern, route in _ROUTES.items():
            if match := re.fullmatch(pattern, path):
                with self._visit(frame) as visit:
                    return route(visit, *map(int, match.groups())), frame.links.made
        raise NotPublic

    def missing(self, path: str) -> Response:
        """Give the 404 page. It depends only on the shape of the path, so it tells nobody whether a fight exists."""
        template = "expired" if path.startswith("/private/") else "missing"
        return self._frame(Address("/-" * path.count("/"))).page(template, 404)

    def update(self, number: int, after: str) -> Update | None:
        """Give what a spectator lacks since the update `after`. Raise LookupError if the fight is not public now."""
        with self._visit(self._frame(Address(f"/fights/F{number}"))) as visit:
            return fight.update(visit, number, after)

    def progress(self, fights: Collection[int]) -> dict[int, FightProgress]:
        """Say how far each of these fights has got, if it is public."""
        with read_snapshot(self._settings.data_dir) as db:
            return Publication(db).progress(fights)

    def whole_log(self, number: int, path: str, form: str) -> Response:
        """Give the whole transcript, as it would be mailed. The caller must have checked the private link."""
        with read_snapshot(self._settings.data_dir) as db:
            text = render(Record.read(lambda: Journals(db).read(number)), form, self._voice)
        if form == "html":
            return fixed.self_contained(fixed.with_downloads(text, path))
        return Response(200, JSON if form == "json" else TEXT, text.encode(), f"F{number}.{FORMATS[form]}")
