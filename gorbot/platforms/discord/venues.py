"""Where the bot can take part just now. A venue opens, and its clocks run, only once its history is read."""

import asyncio
from collections.abc import Callable, Mapping
from time import monotonic

import discord

from gorbot.base.notes import Note, note
from gorbot.platforms.discord.backlog import Backlog
from gorbot.platforms.discord.listening import Listening
from gorbot.platforms.discord.turns import Turns
from gorbot.platforms.discord.venue import Venue
from gorbot.platforms.discord.wire import FAILURES, Wire, may_pass
from gorbot.platforms.history import Bookmark
from gorbot.platforms.retrying import delays

READ_EVERY = 180  # seconds, where anything has been written; a fight takes last words for longer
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
        self.turns = Turns(wire, listening, self._known, self.follow, self.failed)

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
            self._known[venue.id] = venue
            venue.heard_to = self._wire.history.last_heard(self._wire.link, venue.id)
            venue.floor = venue.followed_from = max(event - 1, venue.heard_to)
            venue.is_open = self._wire.is_up and not self._problem(venue)
            self._listening.mark(venue, venue.floor)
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
            venue.heard |= self._wire.history.heard(self._wire.link, name)

    def sweep(self, is_wanted: Callable[[str], bool]) -> None:
        """Forget the venues that have gone quiet, try again those that refused the bot, and look for lost events."""
        bookmarks = self._bookmarks()
        for name, venue in list(self._known.items()):
            if name not in bookmarks and monotonic() - venue.active_at > KEEP_IDLE and not is_wanted(name):
                del self._known[name]
            elif venue.state == "refused":
                self.review(venue)
            elif venue.is_heard and monotonic() - venue.unread_since > READ_EVERY:
                self.turns.read_again(venue)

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

    def review(self, *only: Venue) -> None:
        """Open or close these venues, or all, as Discord now allows."""
        venues = only or list(self._known.values())
        for venue in venues:
            venue.is_only_read = False
            if venue.is_open and (self._problem(venue) or not self._wire.is_up):
                venue.is_behind |= self._wire.is_up
                self._close(venue)
        closed = {venue for venue in venues if not (venue.is_open or venue.is_opening)}
        if closed and self._wire.is_up:
            for venue in closed:
                venue.is_opening = True
            self._wire.spawn(self._open(closed))
        for name in () if only else self._wire.server.channels:
            if channel := self._wire.channel(name):
                self._wire.history.named(self._wire.link, name, f"#{channel.name}")

    def _close(self, venue: Venue) -> None:
        was_open, venue.is_open, venue.is_only_read = venue.is_open, False, False
        if was_open and venue.channel:
            self._wire.listener.left(self._wire.link, venue.id)

    def failed(self, venue: Venue, error: Exception) -> None:
        """Close a venue in which a request has failed. If Discord refused it, an event or a sweep says to try again."""
        self._close(venue)
        if may_pass(error):
            venue.is_behind = True
            self.review(venue)
        else:
            venue.state = "deleted" if isinstance(error, discord.NotFound) else "refused"
            self._report(venue, self._bookmarks())

    async def _open(self, venues: set[Venue]) -> None:
        """Open these together, with the private windows that bear on them, since a line in one may govern another."""
        bookmarks, windows = self._bookmarks(), dict[str, int]()
        recorded = self._wire.history.recorded(self._wire.link)
        steering = {*recorded, *(bookmarks[name].channel for name in recorded if name in bookmarks)}
        for venue in venues:
            # A resumed session brings the events that it missed, but not a `leave` that was lost before.
            venue.is_behind |= venue.id in steering or bool(recorded and venue.channel is None)
            windows |= self.turns.concerned(venue) if venue.is_behind else {}

        async def read(venue: Venue) -> Backlog | None:
            if (backlog := await self._read_to_open(venue, bookmarks)) is None:
                venues.remove(venue)
                venue.is_opening = False
            return backlog

        def enter(venue: Venue) -> None:
            if venue in venues:
                venues.remove(venue)
                self._enter(venue, bookmarks)

        try:
            await self.turns.hear_together([*map(read, venues), *self.turns.window_reads(windows)], enter)
        finally:
            for venue in venues:
                venue.is_opening = False

    async def _read_to_open(self, venue: Venue, bookmarks: Mapping[str, Bookmark]) -> Backlog | None:
        waits = delays()
        while self._wire.is_up:
            try:
                await self._look_up(venue)
                if self._problem(venue) and not self._is_read_though_closed(venue, bookmarks):
                    self._report(venue, bookmarks)
                    break
                if not venue.is_behind:
                    return Backlog(venue, venue.latest_held)
                venue.is_behind = False  # unless more goes astray while it is read
                return await self.turns.backlogs.after_an_absence(venue, bookmarks.get(venue.id))
            except FAILURES as error:
                venue.is_behind = True
                if not may_pass(error):
                    self.failed(venue, error)
                    break
                await asyncio.sleep(next(waits))
        return None

    def _is_read_though_closed(self, venue: Venue, bookmarks: Mapping[str, Bookmark]) -> bool:
        """Say whether this is a readable thread in use. Its fight may move, and must not leave lines behind."""
        is_in_use = bool(venue.thread) and venue.id in bookmarks
        return is_in_use and venue.may_be_read(self._wire.channel(venue.channel or ""))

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

    def _enter(self, venue: Venue, bookmarks: Mapping[str, Bookmark]) -> None:
        venue.is_opening = False
        has_fallen_behind = venue.is_behind or not self._wire.is_up  # while it was being read
        problem = self._problem(venue)
        if has_fallen_behind or (problem and not self._is_read_though_closed(venue, bookmarks)):
            self.review(venue)
            return
        if problem:
            venue.is_only_read = True
            self._report(venue, self._bookmarks())
            return
        venue.is_open = True
        if venue.channel:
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
