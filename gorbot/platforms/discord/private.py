"""Reaching one person: by the answer to their press, by direct message, or else at their next press.

No word of it is ever said in a channel. A stored message stays in the outbox until it has reached them.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from math import inf
from time import monotonic
from typing import Any

import discord

from gorbot.base.messages import Choice, Message
from gorbot.base.notes import note
from gorbot.platforms.discord import controls
from gorbot.platforms.discord.layout import MAX_CONTENT, Layout, Part, size
from gorbot.platforms.discord.posting import Waiting
from gorbot.platforms.discord.venue import Venue
from gorbot.platforms.discord.wire import FAILURES, Wire, may_pass
from gorbot.platforms.retrying import delays
from gorbot.platforms.seam import Outgoing, Priority, User

AN_ANSWER_WITHIN = 20  # seconds after a press or a line
TOKEN_LIFE = 14 * 60  # for which a press can be followed up, with a minute to spare
CLOSED_FOR = 10 * 60  # before direct messages that were off are tried again
MAX_HELD = 100  # messages for one person
_ANSWERED_ALREADY = 40060

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Box:
    waiting: deque[Waiting] = field(default_factory=deque)
    press: discord.Interaction | None = None  # their last, unless they have since written in private
    pressed_at: float = -inf
    wrote: tuple[Venue, float] | None = None  # where and when they last did
    is_hinted: bool = False  # they have had a button for what is held, since they last wrote or pressed
    closed_at: float = -inf
    answering: int = 0  # presses that are being handled, and will take what is waiting
    is_busy: bool = False


def _summons(message: Outgoing) -> bool:
    """Say whether a message calls its reader to a tournament or a title, where not knowing would cost them."""
    return message.priority is Priority.NEWS and bool(message.awaited()) and not message.said.choices


def _fields(part: Part) -> dict[str, Any]:
    files = {"files": [discord.File(BytesIO(data), name) for name, data in part.files]} if part.files else {}
    return {"view": controls.buttons(part.choices), "suppress_embeds": True, **files}


class Private:
    def __init__(self, wire: Wire, layout: Layout, post: Callable[[str, Outgoing], None]) -> None:
        self._wire, self._layout, self._post = wire, layout, post
        self._boxes: dict[int, _Box] = {}  # by id

    def send(self, to: int, message: Outgoing) -> None:
        box = self._boxes.setdefault(to, _Box())
        box.waiting.append(Waiting(message))
        if len(box.waiting) > MAX_HELD:
            box.waiting.popleft().message.undeliverable()
        self._go_on(to, box)

    def wrote(self, user: User, venue: Venue) -> None:
        box = self._boxes.setdefault(user.session, _Box())
        box.wrote = venue, monotonic()
        box.is_hinted = False
        if box.press and str(box.press.channel_id) != venue.id:  # an answer would show where they are not
            box.press = None
        if venue.channel is None:
            box.press, box.closed_at = None, -inf
            self._go_on(user.session, box)

    def go_on(self) -> None:
        """Send what has waited for the connection, and forget those for whom there is nothing to remember."""
        for to, box in list(self._boxes.items()):
            self._go_on(to, box)
            last = max(box.pressed_at, box.closed_at, box.wrote[1] if box.wrote else -inf)
            if not (box.waiting or box.is_busy or box.answering) and monotonic() - last > TOKEN_LIFE:
                del self._boxes[to]

    # The answer to a press

    @contextmanager
    def gathering(self, user: User) -> Iterator[None]:
        """Keep what is sent to this user meanwhile, for `answer` to take."""
        box = self._boxes.setdefault(user.session, _Box())
        box.answering += 1
        try:
            yield
        finally:
            box.answering -= 1

    async def answer(self, press: discord.Interaction, otherwise: Callable[[], Awaitable[object]]) -> None:
        """Answer a press with what waits for its user, if anything does."""
        box = self._boxes.setdefault(press.user.id, _Box())
        taken, parts = self._take(box)
        box.answering += 1
        try:
            if parts:
                await press.response.send_message(parts[0].content, ephemeral=True, **_fields(parts[0]))
            else:
                await otherwise()
            self.pressed(press)
            self._sent(box, taken, parts)
        except FAILURES as error:
            if getattr(error, "code", 0) == _ANSWERED_ALREADY:  # by a try whose own answer was lost
                self._sent(box, taken, parts)
            else:
                log.warning("%s: the answer to a press did not get through.", self._wire.server.name)
                box.waiting.extendleft(reversed(taken))
        finally:
            box.answering -= 1
            self._go_on(press.user.id, box)

    def pressed(self, press: discord.Interaction) -> None:
        """Note a press that has had its answer, so that what waits can follow it."""
        box = self._boxes.setdefault(press.user.id, _Box())
        box.press, box.pressed_at, box.is_hinted = press, monotonic(), False
        self._go_on(press.user.id, box)

    def _take(self, box: _Box, alone: bool = False) -> tuple[list[Waiting], list[Part]]:
        """Take the next message with its unsent parts, or as many short ones as will go in one part."""
        taken, parts = list[Waiting](), list[Part]()
        while box.waiting and not (parts and (alone or len(parts) > 1 or parts[0].files)):
            one = box.waiting[0]
            more = self._layout.parts(one.message.said)[one.parts_sent :] if one.message.wanted() else []
            if parts and more:
                joined = Part(f"{parts[0].content}\n{more[0].content}", parts[0].choices + more[0].choices)
                is_small = size(joined.content) <= MAX_CONTENT and len(joined.choices) <= controls.MAX_BUTTONS
                if len(more) > 1 or more[0].files or not is_small:
                    break
                more = [joined]
            if more:
                taken.append(box.waiting.popleft())
                parts = more
            else:
                box.waiting.popleft().finish()
        return taken, parts

    def _sent(self, box: _Box, taken: list[Waiting], parts: list[Part]) -> None:
        """Note that the first of these parts has gone."""
        for one in taken:
            one.parts_sent += 1
            if len(parts) > 1:
                box.waiting.appendleft(one)
            else:
                one.finish()

    # The other ways

    def _go_on(self, to: int, box: _Box) -> None:
        if box.waiting and self._wire.is_up and not (box.is_busy or box.answering):
            box.is_busy = True
            self._wire.spawn(self._work(to, box))

    async def _work(self, to: int, box: _Box) -> None:
        waits = delays()
        try:
            while box.waiting and self._wire.is_up and not box.answering:
                since, is_closed = monotonic() - box.pressed_at, monotonic() - box.closed_at < CLOSED_FOR
                # News is worth a direct message, which is noticed and kept. An answer belongs where they asked.
                first = box.waiting[0].message
                suits = since < AN_ANSWER_WITHIN or not first.stored or (is_closed and not _summons(first))
                press = box.press if suits and since < TOKEN_LIFE else None
                if press is None and is_closed:
                    self._hold(to, box)
                    return
                if not await self._try(to, box, press):
                    await asyncio.sleep(next(waits))
        finally:
            box.is_busy = False

    async def _try(self, to: int, box: _Box, press: discord.Interaction | None) -> bool:
        """Send one part. Say False if it is worth waiting before the next try."""
        taken, parts = self._take(box, alone=press is None)  # a nonce stands for one message
        try:
            if parts and press:
                await press.followup.send(parts[0].content, ephemeral=True, **_fields(parts[0]))
            elif parts:
                await self._wire.pace()
                window = await self._wire.client.create_dm(discord.Object(to))
                await self._wire.pace()
                await window.send(
                    parts[0].content, nonce=taken[0].nonce(taken[0].parts_sent), **_fields(parts[0])
                )
            self._sent(box, taken, parts)
        except FAILURES as error:
            box.waiting.extendleft(reversed(taken))
            if may_pass(error) and not (press and getattr(error, "status", 0) == 401):
                return False
            if press:
                box.press = None
            else:
                box.closed_at = monotonic()
        return True

    def _hold(self, to: int, box: _Box) -> None:
        """Keep these for their next press, and give them a button if they have just asked, or are summoned."""
        link = self._wire.link
        summoned = [one for one in box.waiting if not one.is_held and _summons(one.message)]
        for one in box.waiting:
            one.is_held = True
            one.message.sent()  # so that no fight waits for it
        user, (venue, at) = link.session(to), box.wrote or (None, -inf)
        has_asked = monotonic() - at < AN_ANSWER_WITHIN and not box.waiting[-1].message.stored
        if user and summoned:
            theirs = (
                one for one in self._wire.server.channels if link.is_in(one) and link.is_member(user, one)
            )
            self._hint(user, next(theirs, ""), summoned[-1].message.awaited)
        elif user and venue and venue.channel and has_asked and not box.is_hinted:
            box.is_hinted = True
            self._hint(user, venue.id, tuple)

    def _hint(self, user: User, venue: str, awaited: Callable[[], Sequence[User]]) -> None:
        say = self._wire.say
        said = say(note("discord.held", name=self._wire.link.name_of(user)))
        hint = Message(said, choices=(Choice(say(note("discord.show")), ""),))
        if venue:
            self._post(venue, Outgoing(venue, hint, Priority.NEWS, f"user {user.session}", awaited=awaited))
