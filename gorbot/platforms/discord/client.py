"""The discord.py client, which hands each event to the part of the link that it concerns."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from time import monotonic
from typing import Any

import discord

from gorbot.base.notes import note
from gorbot.platforms.discord import slash
from gorbot.platforms.discord.link import DiscordLink
from gorbot.platforms.discord.venue import Happening
from gorbot.platforms.discord.wire import FAILURES

DEADLINE = timedelta(seconds=3)  # Discord's, after which the user is told that the press failed

# After any of these, the bot may have gained or lost a channel.
_CHANGES = {
    *("guild_channel_update", "guild_channel_delete", "guild_channel_create", "member_update"),
    *(
        "guild_role_update",
        "guild_role_delete",
        "guild_join",
        "guild_remove",
        "guild_available",
        "guild_unavailable",
    ),
}

log = logging.getLogger(__name__)


class Client(discord.Client):
    def __init__(
        self, link: DiscordLink, reads: bool, turn_to_identify: Callable[[], Awaitable[None]]
    ) -> None:
        super().__init__(
            intents=discord.Intents(
                guilds=True, guild_messages=True, dm_messages=True, message_content=reads
            ),
            allowed_mentions=discord.AllowedMentions.none(),
            member_cache_flags=discord.MemberCacheFlags.none(),
            max_messages=None,
            enable_debug_events=True,  # for the time at which the socket last had anything
        )
        self._link, self._wire, self._turn_to_identify = link, link.wire, turn_to_identify
        link.wire.client, self._reads = self, reads
        self._has_session = False  # discord.py says "ready" after a pause, by which time it may have lost it

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await self._turn_to_identify()

    async def setup_hook(self) -> None:
        link, application = self._link, self.application
        assert application is not None
        link.host = (application.team.owner_id or 0) if application.team else application.owner.id
        link.venues.load()
        if self._wire.reads and not self._reads:
            link.tell_host(note("discord.no_intent"))
        self._wire.reads = self._reads
        commands: Any = [
            slash.declaration(one, self._wire.say) for one in link.interactions.commands.values()
        ]
        await self.http.bulk_upsert_global_commands(application.id, commands)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """Take at once the events that say whether the bot is connected, so that none overtakes them."""
        wire = self._wire
        self._has_session |= event in ("connect", "resumed")
        if event == "socket_raw_receive":
            wire.heard_at = monotonic()
        elif event in ("ready", "resumed") or (
            event == "guild_available" and not wire.is_up and all(map(wire.channel, wire.server.channels))
        ):
            self._come_up()
        elif event == "connect":
            self._link.venues.fall_behind()
        elif event == "disconnect":
            self.go_down()
        elif event in _CHANGES:
            self._link.venues.review()
        elif event != "interaction" or wire.is_up or discord.utils.utcnow() - args[0].created_at <= DEADLINE:
            # A press that a resumed session brings too late must change nothing, since its user saw it fail.
            super().dispatch(event, *args, **kwargs)

    def _come_up(self) -> None:
        if self._has_session and not self._wire.is_up:
            log.info("%s: connected to Discord.", self._link.name)
            self._wire.is_up, self._wire.heard_at = True, monotonic()
            self._link.private.go_on()
            self._link.venues.review()
            self._wire.spawn(self._meet_the_proctors())

    def go_down(self) -> None:
        self._has_session = False
        if self._wire.is_up:
            self._wire.is_up = False
            self._link.venues.review()

    async def _meet_the_proctors(self) -> None:
        """Meet each server's owner and its latest proctors, so that a dispute reaches them before they speak."""
        lately = [*map(int, self._wire.history.proctors(self._link))]
        for guild in self._wire.guilds():
            for number in dict.fromkeys([guild.owner_id or 0, *lately]):
                with suppress(*FAILURES):
                    await self._link.roster.look_up(guild, number)

    async def on_error(self, event_method: str, /, *args: Any, **kwargs: Any) -> None:
        log.exception("%s: error in %s", self._link.name, event_method)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await self._link.interactions.take(interaction)

    async def on_message(self, message: discord.Message) -> None:
        if message.author == self.user:
            self._link.posting.echoed(str(message.nonce))
            if message.guild is None or message.flags.ephemeral:
                return
        if venue := self._link.venues.follow(message.channel, message.id):
            self._link.venues.turns.take(
                venue, self._link.listening.writing(venue, message, not venue.is_heard)
            )

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        venues, listening, message = self._link.venues, self._link.listening, event.message
        if venue := venues.get(str(event.channel_id)):
            venues.turns.take(venue, listening.editing(venue, message))
        elif venue := venues.describe(message.channel):  # such as the thread of a fight that is long over
            venue.read_to = message.id
            listening.edited(venue, message)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._deleted(event.channel_id, {event.message_id})

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self._deleted(event.channel_id, event.message_ids)

    def _deleted(self, channel: int, messages: set[int]) -> None:
        venues, listening = self._link.venues, self._link.listening
        venue = venues.get(str(channel))
        for message in messages:
            if venue and venue.is_unheard(message):  # it may be about to be
                after = max(venue.latest_held, message) + 1
                venues.turns.take(venue, Happening(after, partial(listening.deleted, message)))
            elif venue or venues.describe(self.get_channel(channel)):
                listening.deleted(message)

    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        if venue := self._link.venues.get(str(event.thread_id)):
            state = event.data["thread_metadata"]
            venue.set_state(state["archived"], state.get("locked", False))
            self._link.venues.review(venue)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        if venue := self._link.venues.get(str(event.thread_id)):
            venue.state = "deleted"
            self._link.venues.review(venue)
