"""Hearing things in the order in which they happened, though events get lost and histories are read side by side.

Each event waits in its venue for its turn. Usually that is at once. But a scene must record nothing after a `leave`
that the bot has missed, so where one is concerned, every history that could hold a `leave` is read first.
"""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from time import monotonic
from typing import Any, TypeAlias

import discord

from gorbot.platforms.discord.backlog import Backlog, Backlogs
from gorbot.platforms.discord.listening import Listening
from gorbot.platforms.discord.venue import Happening, Venue
from gorbot.platforms.discord.wire import FAILURES, Wire, milliseconds
from gorbot.platforms.seam import FRESH

WAIT_FOR_ALL = 10  # seconds for which the histories that have come wait for a slow one

Read: TypeAlias = Coroutine[Any, Any, Backlog | None]


def _steerers(backlogs: Iterable[Backlog]) -> dict[str, int]:
    """Give the accounts that may have joined a scene in these, with when they first did."""
    found = (one for backlog in backlogs if backlog.venue.channel for one in backlog.found)
    latest_first = sorted((one for one in found if one.steers), key=lambda one: -one.at)
    return {
        str(one.by.id): milliseconds(discord.utils.snowflake_time(one.at)) for one in latest_first if one.by
    }


class Turns:
    def __init__(
        self,
        wire: Wire,
        listening: Listening,
        known: Mapping[str, Venue],
        follow: Callable[[object, int], Venue | None],
        failed: Callable[[Venue, Exception], None],
    ) -> None:
        self._wire, self._listening, self.backlogs = wire, listening, Backlogs(wire, listening)
        self._known, self._follow, self._failed = known, follow, failed
        self._hearing: set[Venue] = set()
        self._rereading: set[Venue] = set()

    # Events

    def take(self, venue: Venue, happening: Happening) -> None:
        venue.hold(happening)
        self.go_on(venue)

    def go_on(self, venue: Venue) -> None:
        if venue.held and venue.is_open and venue not in self._hearing:
            self._hearing.add(venue)
            self._wire.spawn(self._work(venue))

    async def _work(self, venue: Venue) -> None:
        try:
            while venue.held and venue.is_open:
                if reads := self._reads_for_scenes(venue):
                    await self.hear_together(reads)
                else:
                    await self._listening.hear([venue], venue.latest_held)
        finally:
            self._hearing.discard(venue)

    def _reads_for_scenes(self, venue: Venue) -> list[Read]:
        """Give the reads that must come before what a venue holds, if that could bear on an open scene."""
        accounts = {str(one.by.id) for one in venue.held if one.by}
        steers = any(one.steers for one in venue.held)
        names, windows = set[str](), dict[str, int]()
        for name, writers in self._wire.history.recorded(self._wire.link).items() if accounts else ():
            channel = self._known[name].channel if name in self._known else None
            theirs = {account: writers[account] for account in accounts.intersection(writers)}
            if theirs or name == venue.id or (steers and venue.channel in (channel, None)):
                names |= {venue.id, name, channel or name}
                windows |= theirs if venue.channel else {}
        venues = (self._known[name] for name in names if name in self._known)
        return [*(self._read(one) for one in venues if one.is_open), *self.window_reads(windows)]

    # Histories

    async def hear_together(
        self, reads: Iterable[Read], then: Callable[[Venue], None] = lambda venue: None
    ) -> None:
        """Hear what these reads find as one history, and call `then` with each venue once it is heard."""
        pending = set(map(self._wire.spawn, reads))
        while pending:
            done, pending = await asyncio.wait(pending, timeout=WAIT_FOR_ALL)
            backlogs = [backlog for task in done if (backlog := task.result())]
            # Whoever joined a scene unseen may have left it again in private.
            if more := self.window_reads(_steerers(backlogs)):
                done, slow = await asyncio.wait(map(self._wire.spawn, more), timeout=WAIT_FOR_ALL)
                backlogs += [backlog for task in done if (backlog := task.result())]
                pending |= slow
            for one in backlogs:
                one.venue.held += one.found
                one.venue.read_to = max(one.venue.read_to, one.read_to or 0)
            up_to = max((one.whole_to for one in backlogs), default=0)
            await self._listening.hear([one.venue for one in backlogs], up_to)
            for one in backlogs:
                one.venue.read_at = one.venue.read_at if one.read_to is None else monotonic()
                then(one.venue)
                self.go_on(one.venue)

    async def _read(self, venue: Venue) -> Backlog | None:
        try:
            return await self.backlogs.read(venue)
        except FAILURES as error:
            self._failed(venue, error)
            return None

    def window_reads(self, since: Mapping[str, int]) -> list[Read]:
        """Give a read of each of these accounts' private windows, though they may never have used it."""
        return [self._read_window(account, at) for account, at in since.items()]

    async def _read_window(self, account: str, since: int) -> Backlog | None:
        began = datetime.fromtimestamp(since / 1000, UTC) if since else discord.utils.utcnow()
        with suppress(*FAILURES):
            await self._wire.pace()
            opened = await self._wire.client.create_dm(discord.Object(int(account)))
            if (window := self._follow(opened, discord.utils.time_snowflake(began))) and window.is_open:
                return await self.backlogs.read(window)
        return None

    def concerned(self, venue: Venue) -> dict[str, int]:
        """Give the accounts whose private lines bear on a venue just now, with when each first could."""
        history, link = self._wire.history, self._wire.link
        return history.choosing(link, venue.id) | history.recorded(link).get(venue.id, {})

    # Before anyone is ruled late

    def is_read(self, venue: Venue) -> bool:
        """Say whether its history has just been read, since an event may never come. If not, start to read it."""
        if monotonic() - venue.read_at <= FRESH:
            return not venue.held
        if venue not in self._rereading:
            self._rereading.add(venue)
            self._wire.spawn(self._read_again(venue))
        return False

    async def _read_again(self, venue: Venue) -> None:
        try:
            await self.hear_together([self._read(venue), *self.window_reads(self.concerned(venue))])
        finally:
            self._rereading.discard(venue)
