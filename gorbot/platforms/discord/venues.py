"""Where the bot can take part just now. A venue opens, and its clocks run, only once its history is read."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from time import monotonic

import discord

from gorbot.base.notes import Note, note
from gorbot.platforms.discord.listening import Listening
from gorbot.platforms.discord.venue import Venue
from gorbot.platforms.discord.wire import FAILURES, Wire, may_pass
from gorbot.platforms.history import Bookmark
from gorbot.platforms.retrying import delays
from gorbot.platforms.seam import FRESH

WAIT_FOR_WINDOWS = 10  # seconds for which the channels wait while moves sent in private are read
KEEP_IDLE = 3600  # seconds, for a thread or a private window in which nothing is open

_REFUSED = note("discord.problem.refused")  # it is tried again and again, and told only once


class Venues:
    def __init__(
        self,
        wire: Wire,
        listening: Listening,
        changed: Callable[[Venue], None],
        tell_host: Callable[[Note], None],
    ) -> None:
        self._wire, self._listening, self._changed, self._tell_host = wire, listening, changed, tell_host
        self._known: dict[str, Venue] = {}
        self._rereading: set[Venue] = set()

    # Finding

    def get(self, venue: str) -> Venue | None:
        return self._known.get(venue)

    def describe(self, where: object) -> Venue | None:
        """Give the venue that this is, without following it. Give None if the bot does not serve it."""
        name = str(getattr(where, "id", ""))
        if isinstance(where, discord.Thread) and str(where.parent_id) in self._wire.server.channels:
            return self._known.get(name) or Venue(name, str(where.parent_id))
        return self._known.get(name) or (Venue(name, None) if isinstance(where, discord.DMChannel) else None)

    def follow(self, where: object, event: int) -> Venue | None:
        """Give the venue of a message or an interaction, and follow it from this event on if it is new."""
        if (venue := self.describe(where)) and venue.id not in self._known:
            self._known[venue.id], venue.floor = venue, event - 1
            venue.is_open = self._wire.is_up and not self._problem(venue)
        return venue

    def want(self, name: str) -> Venue:
        """Give a venue that the bot has something to say in, such as the thread of a fight that is long over."""
        if name not in self._known:
            self._known[name] = Venue(name, name if name in self._wire.server.channels else "")
            self.review(self._known[name])
        return self._known[name]

    def load(self) -> None:
        """Follow each venue that has a bookmark. This must come before any event does."""
        for name, bookmark in self._bookmarks().items():
            venue = self._known.setdefault(name, Venue(name, bookmark.channel))
            venue.channel, venue.floor = bookmark.channel, venue.floor or bookmark.message

    def sweep(self, is_wanted: Callable[[str], bool]) -> None:
        """Forget the venues that have gone quiet, and try again those that refused the bot."""
        bookmarks = self._bookmarks()
        for name, venue in list(self._known.items()):
            if name not in bookmarks and monotonic() - venue.active_at > KEEP_IDLE and not is_wanted(name):
                del self._known[name]
            elif venue.state == "refused":
                self.review(venue)

    def _bookmarks(self) -> Mapping[str, Bookmark]:
        return self._wire.history.bookmarks(self._wire.link)

    def _problem(self, venue: Venue) -> Note | None:
        return venue.problem(self._wire.channel(venue.channel or ""))

    def may_post(self, venue: Venue) -> bool:
        """Say whether a message may go there. One that the bot has for an archived thread opens it again."""
        problem = self._problem(venue)
        return venue.is_open or (self._wire.is_up and problem == note("discord.problem.archived"))

    # Opening and closing

    def fall_behind(self) -> None:
        """Note that a new session has begun, which brings none of the events that the last one missed."""
        for venue in self._known.values():
            venue.is_behind = True

    async def come_up(self) -> None:
        bookmarks = self._bookmarks()
        windows = [venue for venue in self._known.values() if venue.channel is None]
        if reading := [task for venue in windows if (task := self._start(venue, bookmarks))]:
            await asyncio.wait(reading, timeout=WAIT_FOR_WINDOWS)
        self.review()

    def review(self, *only: Venue) -> None:
        """Open or close these venues, or all, as Discord now allows."""
        bookmarks = self._bookmarks() if self._wire.is_up else {}
        for venue in only or list(self._known.values()):
            if venue.is_open and (self._problem(venue) or not self._wire.is_up):
                venue.is_open = False
                venue.is_behind |= self._wire.is_up
                if venue.channel:
                    self._wire.listener.left(self._wire.link, venue.id)
            self._start(venue, bookmarks)
        for name in () if only else self._wire.server.channels:
            if channel := self._wire.channel(name):
                self._wire.history.named(self._wire.link, name, f"#{channel.name}")

    def failed(self, venue: Venue, error: Exception) -> None:
        """Close a venue in which Discord has refused a request, until an event or a sweep says to try again."""
        venue.state = "deleted" if isinstance(error, discord.NotFound) else "refused"
        was_open, venue.is_open = venue.is_open, False
        if was_open and venue.channel:
            self._wire.listener.left(self._wire.link, venue.id)
        self._report(venue, self._bookmarks())

    def _start(self, venue: Venue, bookmarks: Mapping[str, Bookmark]) -> asyncio.Task[None] | None:
        if venue.is_open or venue.is_opening or not self._wire.is_up:
            return None
        venue.is_opening = True
        return self._wire.spawn(self._open(venue, bookmarks))

    async def _open(self, venue: Venue, bookmarks: Mapping[str, Bookmark]) -> None:
        waits = delays()
        try:
            while self._wire.is_up and not venue.is_open:
                try:
                    await self._look_up(venue)
                    if self._problem(venue):
                        self._report(venue, bookmarks)
                        return
                    await self._enter(venue, bookmarks.get(venue.id))
                except FAILURES as error:
                    if not may_pass(error):
                        self.failed(venue, error)
                        return
                    await asyncio.sleep(next(waits))
        finally:
            venue.is_opening = False

    async def _look_up(self, venue: Venue) -> None:
        """Find out how a venue stands. The cache cannot tell a thread that is archived from one that is gone."""
        if venue.channel is None or venue.state == "deleted":
            return
        found = self._wire.client.get_channel(int(venue.id))
        if found is None:
            await self._wire.pace()
            fetched = await self._wire.client.fetch_channel(int(venue.id))
            found = self._wire.client.get_channel(int(venue.id)) or fetched  # an event may have overtaken it
        venue.state = ""
        if isinstance(found, discord.Thread):
            venue.channel = venue.channel or str(found.parent_id)
            venue.set_state(found.archived, found.locked)

    async def _enter(self, venue: Venue, bookmark: Bookmark | None) -> None:
        async with venue.lock:
            outages = self._wire.outages
            if venue.is_behind:
                await self._read_windows(venue)
            await self._listening.catch_up(venue, bookmark)
            venue.is_open = outages == self._wire.outages and not self._problem(venue)
            venue.is_behind &= not venue.is_open
            if venue.is_open and venue.channel:
                venue.told = venue.told if venue.told == self._wire.say(_REFUSED) else ""
                self._wire.listener.entered(self._wire.link, venue.id)
                self._changed(venue)

    def _report(self, venue: Venue, bookmarks: Mapping[str, Bookmark]) -> None:
        problem, venue.is_behind = self._problem(venue), True
        if problem and venue.id in bookmarks and venue.told != self._wire.say(problem):
            venue.told = self._wire.say(problem)
            self._tell_host(note("discord.shut_out", channel=venue.id, problem=problem))
            self._wire.history.shut(self._wire.link, venue.id)
        self._changed(venue)

    async def _read_windows(self, venue: Venue) -> None:
        """Read the private window of each fighter whose move is awaited here, though they may never have used it."""
        choosing = self._wire.history.choosing(self._wire.link, venue.id)
        if reading := [self._wire.spawn(self._read_window(*one)) for one in choosing.items()]:
            await asyncio.wait(reading, timeout=WAIT_FOR_WINDOWS)

    async def _read_window(self, account: str, since: int) -> None:
        first = discord.utils.time_snowflake(datetime.fromtimestamp(since / 1000, UTC))
        with suppress(*FAILURES):
            await self._wire.pace()
            if window := self.follow(await self._wire.client.create_dm(discord.Object(int(account))), first):
                async with window.lock:
                    if monotonic() - window.read_at > FRESH:
                        await self._listening.read_on(window)

    # Before anyone is ruled late

    def is_read(self, venue: Venue) -> bool:
        """Say whether its history has just been read, since an event may never come. If not, start to read it."""
        if monotonic() - venue.read_at <= FRESH:
            return True
        if venue not in self._rereading:
            self._rereading.add(venue)
            self._wire.spawn(self._read_again(venue))
        return False

    async def _read_again(self, venue: Venue) -> None:
        try:
            async with venue.lock:
                await self._read_windows(venue)
                await self._listening.read_on(venue)
        except FAILURES as error:
            if not may_pass(error):
                self.failed(venue, error)
            await asyncio.sleep(FRESH)
        finally:
            self._rereading.discard(venue)
