"""Hearing things in the order in which they happened, though events get lost and histories are read side by side.

Each event waits in its venue for its turn. Usually that is at once. But a scene must record nothing after a `leave`
that the bot has missed, so where one is concerned, every history that could hold a `leave` is read first.
"""

import asyncio
from collections.abc import Callable, Container, Coroutine, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from math import inf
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


def _entrants(backlogs: Iterable[Backlog], scenes: Container[str]) -> dict[str, int]:
    """Give the accounts that may have entered a fight or a scene unseen, with when they first could have."""
    could: list[tuple[int, int]] = []
    for venue, _, found, _ in (backlog for backlog in backlogs if backlog.venue.channel):
        if venue.id in scenes or any(one.steers for one in found):  # anyone there may have joined in private
            could += [(max(venue.read_to, venue.floor), one.by.id) for one in found if one.by]
        else:
            could += [(one.at, one.by.id) for one in found if one.by and one.commands]
    return {
        str(who): milliseconds(discord.utils.snowflake_time(at)) for at, who in sorted(could, reverse=True)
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
        if venue.held and venue.is_heard and venue not in self._hearing:
            self._hearing.add(venue)
            self._wire.spawn(self._work(venue))

    async def _work(self, venue: Venue) -> None:
        try:
            while venue.held and venue.is_heard:
                if names := self._scenes_affected(venue):
                    accounts = {str(one.by.id) for one in venue.held if one.by}
                    writers = {
                        k: v for k, v in self._writers(names).items() if k in accounts and venue.channel
                    }
                    await self.hear_together([*self._reads(venue, names), *self.window_reads(writers)])
                else:
                    await self._listening.hear([venue], venue.latest_held)
        finally:
            self._hearing.discard(venue)

    # Scenes

    def _scenes_affected(self, venue: Venue) -> set[str]:
        """Name the venues of the scenes that could record what this one holds, or be steered by it."""
        if not (accounts := {str(one.by.id) for one in venue.held if one.by}):
            return set()
        recorded = self._wire.history.recorded(self._wire.link)
        names = {name for name, writers in recorded.items() if name == venue.id or accounts & writers.keys()}
        return names | self._scenes_near(venue) if any(one.steers for one in venue.held) else names

    def _scenes_near(self, venue: Venue) -> set[str]:
        """Name the venues of the scenes that a command in this one could steer."""
        known = filter(None, map(self._known.get, self._wire.history.recorded(self._wire.link)))
        return {one.id for one in known if venue.channel in (one.channel, None)}

    def _writers(self, names: Iterable[str]) -> dict[str, int]:
        recorded = self._wire.history.recorded(self._wire.link)
        return {account: since for name in names for account, since in recorded.get(name, {}).items()}

    def _reads(self, venue: Venue, scenes: Iterable[str]) -> list[Read]:
        """Give a read of this venue, of these scenes' venues, and of the channels that those are in."""
        venues = set(filter(None, map(self._known.get, scenes)))
        channels = set(filter(None, (self._known.get(one.channel or "") for one in venues)))
        return [self._read(one) for one in {venue} | venues | channels if one.is_heard]

    # Histories

    async def hear_together(
        self, reads: Iterable[Read], then: Callable[[Venue], None] = lambda venue: None
    ) -> None:
        """Hear what these reads find as one history, and call `then` with each venue once it is heard."""
        pending = set(map(self._wire.spawn, reads))
        while pending:
            done, pending = await asyncio.wait(pending, timeout=WAIT_FOR_ALL)
            backlogs = [backlog for task in done if (backlog := task.result())]
            if more := self.window_reads(_entrants(backlogs, self._wire.history.recorded(self._wire.link))):
                done, slow = await asyncio.wait(map(self._wire.spawn, more), timeout=WAIT_FOR_ALL)
                backlogs += [backlog for task in done if (backlog := task.result())]
                pending |= slow
            for one in backlogs:
                one.venue.held += one.found
                one.venue.read_to = max(one.venue.read_to, one.read_to or 0)
            up_to = max((one.whole_to for one in backlogs), default=0)
            await self._listening.hear([one.venue for one in backlogs], up_to)
            for one in backlogs:
                if one.read_to is not None:
                    one.venue.read_at, one.venue.unread_since = monotonic(), inf
                    self._listening.mark(one.venue, one.read_to)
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
        first = discord.utils.time_snowflake(datetime.fromtimestamp(since / 1000, UTC))
        with suppress(*FAILURES):
            await self._wire.pace()
            opened = await self._wire.client.create_dm(discord.Object(int(account)))
            if (window := self._follow(opened, first)) and window.is_open:
                window.reach_back(first)
                return await self.backlogs.read(window)
        return None

    def concerned(self, venue: Venue) -> dict[str, int]:
        """Give the accounts whose private lines bear on a channel or thread just now, with when each first could."""
        if not venue.channel:
            return {}
        return self._wire.history.choosing(self._wire.link, venue.id) | self._writers(
            self._scenes_near(venue)
        )

    # Reading again, since an event may never come

    def is_read(self, venue: Venue) -> bool:
        """Say whether its history has just been read, as it must be before anyone is late. If not, start to read it."""
        if monotonic() - venue.read_at <= FRESH:
            return not venue.held
        self.read_again(venue)
        return False

    def read_again(self, venue: Venue) -> None:
        async def read() -> None:
            try:
                reads = self._reads(venue, self._scenes_near(venue))
                await self.hear_together([*reads, *self.window_reads(self.concerned(venue))])
            finally:
                self._rereading.discard(venue)

        if venue not in self._rereading:
            self._rereading.add(venue)
            self._wire.spawn(read())
