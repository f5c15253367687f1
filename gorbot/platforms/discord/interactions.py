"""Taking presses, selects, slash commands and the box for a pose. Each is answered in private, after the commit."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import discord
from cachetools import FIFOCache

from gorbot.base.messages import Choice
from gorbot.base.notes import note
from gorbot.base.text import clip, squash
from gorbot.platforms.discord import controls, slash
from gorbot.platforms.discord.controls import EVERY_UNIT, Control
from gorbot.platforms.discord.layout import Layout
from gorbot.platforms.discord.private import Private
from gorbot.platforms.discord.reading import MENTION, plain_text
from gorbot.platforms.discord.roster import Roster
from gorbot.platforms.discord.venue import Happening, Venue
from gorbot.platforms.discord.venues import Venues
from gorbot.platforms.discord.wire import FAILURES, Wire, milliseconds
from gorbot.platforms.seam import Heard, User

LOOK_UP_WITHIN, WAIT_FOR_A_TURN = 0.8, 0.8  # seconds; one press may need three such waits


@dataclass(frozen=True)
class _Press:
    interaction: discord.Interaction
    data: dict[str, Any]
    user: User
    channel: str | None  # None in private, or in a channel that the bot does not serve
    thread: str


class Interactions:
    def __init__(self, wire: Wire, roster: Roster, venues: Venues, private: Private, layout: Layout) -> None:
        self._wire, self._roster, self._venues, self._private, self._layout = (
            wire,
            roster,
            venues,
            private,
            layout,
        )
        self.commands = slash.listed(wire.menu, wire.say)
        layout.commands = set(self.commands)
        self._taken = FIFOCache[int, None](5000)

    async def take(self, interaction: discord.Interaction) -> None:
        if interaction.id in self._taken:
            return
        self._taken[interaction.id] = None
        venue = self._venues.follow(interaction.channel, interaction.id)
        is_begun = interaction.type is discord.InteractionType.autocomplete
        who = interaction.user
        user = self._roster.see(who) if is_begun else await self._roster.admit(who, LOOK_UP_WITHIN)
        channel, thread = (venue.channel, venue.thread) if venue and venue.channel else (None, "")
        press = _Press(interaction, dict(interaction.data or {}), user, channel, thread)
        if is_begun:
            await self._suggest(press)
        elif interaction.type is discord.InteractionType.application_command:
            await self._run(press)
        else:
            await self._press(press, Control.read(press.data["custom_id"]))

    async def _hear(
        self, press: _Press, text: str, kind: Literal["command", "pose", "private"], offered: int = 0
    ) -> None:
        channel, thread = (None, "") if kind == "private" else (press.channel, press.thread)
        user = self._roster.get(press.user.session) or press.user  # a namesake may have changed their nick
        heard = Heard(
            user,
            channel,
            text,
            kind="pose" if kind == "pose" else "command",
            thread=thread,
            offered=offered,
            sent_at=milliseconds(press.interaction.created_at),
        )
        is_heard = asyncio.Event()

        def hear() -> None:
            self._wire.listener.heard(self._wire.link, heard)
            is_heard.set()

        with self._private.gathering(user):
            steers = kind == "command" and bool(
                self._wire.history.split(self._wire.link, None, text).steering
            )
            if (steers or kind == "pose") and (venue := self._venue_to_wait_in(press)):
                turn = Happening(press.interaction.id, hear, press.interaction.user, steers)
                self._venues.turns.take(venue, turn)
                with suppress(TimeoutError):
                    await asyncio.wait_for(is_heard.wait(), WAIT_FOR_A_TURN)
            else:
                hear()
            await asyncio.sleep(0)  # the commit is ahead of this in the loop's queue
        otherwise = (
            partial(self._acknowledge, press, text) if is_heard.is_set() else partial(self._put_off, press)
        )
        await self._private.answer(press.interaction, otherwise)

    def _venue_to_wait_in(self, press: _Press) -> Venue | None:
        """Give the venue whose typed lines this must not overtake: that of its user's scene, or else its own."""
        recorded = self._wire.history.recorded(self._wire.link)
        recording = (name for name, writers in recorded.items() if press.user.account in writers)
        venues = filter(None, map(self._venues.get, (*recording, str(press.interaction.channel_id))))
        return next((one for one in venues if one.is_heard or (one.is_opening and one.has_room)), None)

    async def _put_off(self, press: _Press) -> None:
        await press.interaction.response.send_message(self._wire.say(note("discord.reading")), ephemeral=True)

    async def _acknowledge(self, press: _Press, text: str) -> None:
        """Answer when there is nothing private to say. A press needs no words, but a slash command must have some."""
        if not text:
            await press.interaction.response.send_message(
                self._wire.say(note("discord.none_held")), ephemeral=True
            )
        elif press.interaction.message:
            await press.interaction.response.defer()
        else:
            heard = self._wire.say(note("discord.heard", text=clip(" ".join(text.split()), 200)))
            await press.interaction.response.send_message(f"-# {self._layout.escaped(heard)}", ephemeral=True)

    async def _show(self, press: _Press, control: Callable[[], Awaitable[object]]) -> None:
        with suppress(*FAILURES):  # they can press again
            await control()
            if press.interaction.response.type is not discord.InteractionResponseType.modal:
                self._private.pressed(press.interaction)

    def _plain(self, press: _Press, typed: str, is_prose: bool = False) -> str:
        return plain_text(self._wire, self._roster, typed, press.interaction.guild, is_prose)

    # Slash commands

    async def _run(self, press: _Press) -> None:
        command, given = self.commands.get(press.data["name"]), {}
        options = discord.app_commands.Namespace(
            press.interaction, press.data.get("resolved", {}), press.data.get("options", [])
        )
        for name, value in options:
            if isinstance(value, discord.User | discord.Member):
                if not value.bot:
                    self._roster.see(value)
                value = f"<@{value.id}>"
            given[name] = str(value)
        mentioned = MENTION.findall(
            " ".join(given.values())
        )  # in a text, a mention comes with no word of whose it is
        await self._roster.meet(map(int, mentioned), LOOK_UP_WITHIN)
        if command and command.name == slash.POSE:
            await self._open_the_box(press)
            return
        text = self._plain(press, slash.as_typed(command, given) if command else "!help").replace("\n", " ")
        await self._hear(press, text, "private" if command and command.name == slash.MOVE else "command")

    async def _suggest(self, press: _Press) -> None:
        wire, name = self._wire, press.data["name"]
        option = next(one for one in press.data["options"] if one.get("focused"))
        typed = str(option["value"])
        if name == slash.MOVE:
            orders = (one.text.split(" ", 2)[2] for one in wire.menu.choices(wire.link, press.user))
            found = [order for order in orders if squash(typed) in squash(order)]
        else:
            begun = Heard(press.user, press.channel, typed, thread=press.thread)
            found = (
                wire.menu.suggestions(wire.link, begun, name, option["name"]) if name in self.commands else []
            )
        fitting = [one for one in found if len(one) <= controls.MAX_ID][: controls.MAX_OPTIONS]
        with suppress(*FAILURES):
            await press.interaction.response.autocomplete(
                [discord.app_commands.Choice(name=one, value=one) for one in fitting]
            )

    # Buttons, selects and the box

    async def _press(self, press: _Press, control: Control) -> None:
        picked = next(iter(press.data.get("values", ())), "")
        if control.does == "write":
            await self._open_the_box(press)
        elif control.does == "pose" and press.channel:
            row = press.data["components"][0]
            typed = (row.get("component") or row["components"][0])["value"]
            await self._hear(press, self._plain(press, typed, is_prose=True), "pose")
        elif control.does == "unit":
            await self._order(press, control._replace(unit=picked))
        elif control.does in ("ask", "target"):
            await self._order(press, control, picked)
        else:
            await self._hear(press, control.text, "private", control.offered)

    async def _open_the_box(self, press: _Press) -> None:
        say, response = self._wire.say, press.interaction.response
        if press.channel:
            await self._show(press, partial(response.send_modal, controls.pose_box(say(note("discord.box")))))
        else:
            await self._show(
                press, partial(response.send_message, say(note("discord.box_where")), ephemeral=True)
            )

    async def _order(self, press: _Press, control: Control, target: str = "") -> None:
        """Ask for the unit and then the target, if this user's order needs them, or else send it."""
        say, choices = self._wire.say, self._wire.menu.choices(self._wire.link, press.user)
        choice = next((one for one in choices if one.text == control.text), None)
        if choice and choice.units and not control.unit:
            options = [
                (say(note("discord.every_unit")), EVERY_UNIT),
                *((unit, unit) for unit in choice.units),
            ]
            asking = "unit"
        elif choice and choice.targets and not target:
            options, asking = [(one, one) for one in choice.targets], "target"
        else:
            unit = "" if control.unit == EVERY_UNIT else control.unit
            line = Choice("", control.text).line(target, unit)
            await self._hear(press, line, "private", control.offered)
            return
        view = controls.selects(control._replace(does=asking), say(note(f"discord.pick.{asking}")), options)
        content, response = self._layout.escaped(choice.label), press.interaction.response
        if control.does == "ask":
            await self._show(press, partial(response.send_message, content, view=view, ephemeral=True))
        else:
            await self._show(press, partial(response.edit_message, content=content, view=view))
