"""Sending to channels and threads: one message at a time in each, with a nonce so that no retry posts it twice."""

import asyncio
import logging
import secrets
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256

import discord

from gorbot.base.notes import note
from gorbot.platforms.discord import controls
from gorbot.platforms.discord.layout import Layout
from gorbot.platforms.discord.venue import Venue
from gorbot.platforms.discord.venues import Venues
from gorbot.platforms.discord.wire import FAILURES, Wire, may_pass
from gorbot.platforms.retrying import delays
from gorbot.platforms.seam import Outgoing, Priority

MAX_CHATTER = 5  # answers that wait for one person in one venue; one more is dropped
MAX_CALLED = 20  # mentions in one message
_FILTERED = (20009, 200000, 240000)  # Discord's codes for words that it will not take
_CLOSED = (50083, 160005)  # and for a thread that is archived or locked

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Waiting:
    """A message on its way."""

    message: Outgoing
    parts_sent: int = 0
    is_held: bool = False  # for a press, since direct messages are off
    is_done: bool = False
    key: str = field(default_factory=secrets.token_hex)

    def nonce(self, part: int) -> str:
        return sha256(f"{self.message.stored or self.key} {part}".encode()).hexdigest()[:25]

    def posted(self, is_the_last: bool) -> None:
        self.parts_sent += 1
        if is_the_last:
            self.finish()

    def finish(self) -> None:
        self.is_done = True
        self.message.sent()
        self.message.confirmed()


def _rank(lane: deque[Waiting]) -> tuple[bool, Priority]:
    share = lane[-1].message.share
    return bool(share and share().spare), min(one.message.priority for one in lane)


class Posting:
    def __init__(self, wire: Wire, venues: Venues, layout: Layout) -> None:
        self._wire, self._venues, self._layout = wire, venues, layout
        # By venue. The next lane to have a turn is first.
        self._lanes = defaultdict[str, dict[str, deque[Waiting]]](dict)
        self._busy: set[str] = set()
        self._in_flight: dict[str, Callable[[], None]] = {}  # by nonce, what to do once that part is posted

    def send(self, venue: str, message: Outgoing) -> None:
        lane = self._lanes[venue].setdefault(message.lane, deque())
        if message.priority < Priority.ANSWER or len(lane) < MAX_CHATTER:
            lane.append(Waiting(message))
        self.go_on(self._venues.want(venue))

    def backlog(self) -> int:
        return sum(len(lane) for lanes in self._lanes.values() for lane in lanes.values())

    def has_waiting(self, venue: str) -> bool:
        return venue in self._lanes

    def echoed(self, nonce: str) -> None:
        """Count a part as sent when its event comes. The answer may be lost, or held back at a rate limit."""
        if posted := self._in_flight.pop(nonce, None):
            posted()

    def go_on(self, venue: Venue) -> None:
        can_go = venue.state == "deleted" or self._venues.may_post(venue)
        if can_go and venue.id in self._lanes and venue.id not in self._busy:
            self._busy.add(venue.id)
            self._wire.spawn(self._work(venue))

    async def _work(self, venue: Venue) -> None:
        lanes, waits = self._lanes[venue.id], delays()
        try:
            while lanes and (venue.state == "deleted" or self._venues.may_post(venue)):
                name = min(lanes, key=lambda one: _rank(lanes[one]))
                if await self._try(venue, lanes[name][0]):
                    lane, waits = lanes.pop(name), delays()
                    done = lane.popleft()
                    self._in_flight.pop(done.nonce(done.parts_sent), None)
                    lanes.update({name: lane} if lane else {})
                elif venue.state != "deleted" and self._venues.may_post(venue):
                    await asyncio.sleep(next(waits))
        finally:
            self._busy.discard(venue.id)
            if not lanes:
                del self._lanes[venue.id]

    async def _try(self, venue: Venue, waiting: Waiting) -> bool:
        """Send one message, and say whether it is done with."""
        if venue.state == "deleted":
            waiting.message.abandoned()
            return True
        try:
            if waiting.message.wanted() and not waiting.is_done:
                await self._post(venue, waiting)
        except FAILURES as error:
            if may_pass(error):
                return False
            code, is_malformed = getattr(error, "code", 0), getattr(error, "status", 0) == 400
            if code not in _FILTERED and (code in _CLOSED or not is_malformed):
                self._venues.failed(venue, error)
                return False
            log.warning(
                "%s: Discord refused a message in %s, with code %s.", self._wire.server.name, venue.id, code
            )
            waiting.message.abandoned()
        return True

    async def _post(self, venue: Venue, waiting: Waiting) -> None:
        wire, message = self._wire, waiting.message
        called = [user.account for user in message.awaited() if user.account][:MAX_CALLED]
        write = wire.say(note("discord.write")) if message.said.tag and not wire.reads and called else ""
        footer = [wire.say(note("discord.awaited", names=[f"<@{one}>" for one in called]))] if called else []
        footer += [wire.say(note("discord.cannot_read", button=write))] if write else []
        parts = self._layout.parts(message.said, f"-# {' '.join(footer)}" if footer else "")
        mentions = discord.AllowedMentions(everyone=False, roles=False, replied_user=False)
        mentions.users = [discord.Object(int(one)) for one in called]
        target = wire.client.get_partial_messageable(int(venue.id))
        for n, part in list(enumerate(parts))[waiting.parts_sent :]:
            nonce, is_the_last = waiting.nonce(n), n == len(parts) - 1
            view = controls.buttons(part.choices, write if is_the_last else "")
            self._in_flight[nonce] = partial(waiting.posted, is_the_last)
            await wire.pace()
            await target.send(
                part.content, view=view, nonce=nonce, allowed_mentions=mentions, suppress_embeds=True
            )
            self.echoed(nonce)
        if not waiting.is_done:  # it had no words, or has become shorter since its first parts went
            waiting.finish()
