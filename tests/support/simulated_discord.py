"""A chat scene on Discord, as simcord simulates it: the real discord.py client and the whole bot, with no sockets."""

import asyncio
import re

import discord
import simcord
from simcord.builders import ChannelHandle

from gorbot.app import App
from gorbot.base.text import duration
from gorbot.config.settings import check_settings
from gorbot.platforms.discord.client import Client
from gorbot.platforms.discord.link import DiscordLink
from gorbot.platforms.discord.server import discord_server
from gorbot.store.database import open_database
from tests.support.scene import Scene


async def _at_once():
    pass


def controls_of(message):
    rows = message.components
    return [one for row in rows for one in (row if isinstance(row, dict) else row.to_dict())["components"]]


def labels_of(message):
    return [one["label"] for one in controls_of(message) if "label" in one]


class Answer:
    """All that a press or a slash command was answered with. It must be in time, and for its user alone."""

    def __init__(self, result):
        assert result.acknowledged
        self.result, self.messages = (
            result,
            [*([] if result.deferred else [result.response]), *result.followups],
        )
        self.messages = list(filter(None, self.messages))  # a box is no message
        assert all(one.ephemeral for one in self.messages)
        self.text = "\n".join(one.content for one in self.messages)

    @property
    def options(self):
        return [option["label"] for one in controls_of(self.messages[0]) for option in one["options"]]


class Member:
    def __init__(self, scene, actor):
        self.scene, self.actor, self.id, self.mention = scene, actor, actor.id, actor.mention

    def say(self, text, where=None):
        return self.scene.run(self.actor.send(where or self.scene.arena, text))

    def dm(self, text):
        self.scene.run(self.actor.send_dm(text))
        return self.dms[-1]

    @property
    def dms(self):
        return [one.content for one in self.actor.user.dm_channel.history() if one.author.bot]

    def slash(self, command, where=None, /, **options):
        options = {name: getattr(value, "actor", value) for name, value in options.items()}
        return Answer(self.scene.run(self.actor.slash(where or self.scene.arena, command, **options)))

    def suggested(self, command, option, typed):
        found = self.scene.run(self.actor.autocomplete(self.scene.arena, command, option, typed))
        return [one["value"] for one in found]

    def press(self, label, message=None, where=None):
        message = message or self.scene.offering(label, where)
        return Answer(self.scene.run(self.actor.click(message, label=label)))

    def pick(self, answer, label):
        message = answer.messages[0]
        select, value = next(
            (one["custom_id"], option["value"])
            for one in controls_of(message)
            for option in one["options"]
            if option["label"] == label
        )
        return Answer(self.scene.run(self.actor.select(message, [value], custom_id=select)))

    def submit(self, answer, text):
        return Answer(self.scene.run(self.actor.submit_modal(answer.result, {"pose": text})))


class DiscordScene(Scene):
    """Marcus, Tarl and Vika are members, and Op may manage messages."""

    def __init__(self, folder, reads=True, room=None, network=None, **settings):
        self._runner, self._reads, self._members = asyncio.Runner(), reads, {}
        approved = None if reads else discord.Intents.default()
        self.env = simcord.Env(discord.Client(intents=discord.Intents.none()), approved_intents=approved)
        self._runner.run(self.env.start())
        self.guild = self.env.create_guild()
        self.arena, self.docks = map(self.guild.create_text_channel, ("arena", "docks"))
        self.elsewhere = self.guild.create_text_channel("elsewhere")
        moderators = self.guild.create_role("Wardens", permissions=discord.Permissions(manage_messages=True))
        self.marcus, self.tarl, self.vika = map(self.member, ("Marcus", "Tarl", "Vika"))
        self.op = self.member("Op", roles=[moderators])
        self._network = {
            "name": "test",
            "platform": "discord",
            "token": "simulated",
            "channels": [self.arena.id, self.docks.id],
            "flood": {"commands_per_minute": 0},
            "rooms": {str(self.arena.id): {"pose_wait": "off", **(room or {})}},
            **(network or {}),
        }
        self._own = check_settings("test", {"networks": [self._network], **settings}, folder)
        super().__init__(folder, **settings)

    def _start(self):
        self.settings = self._own
        db = self._stack.enter_context(open_database(self.settings.data_dir))
        db.exec_driver_sql("PRAGMA synchronous=OFF")
        loop, library, network = self._runner.get_loop(), self.library(), self.settings.networks[0]
        self.app = app = App(
            self.settings, library, db, lambda job: loop.call_soon(job), lambda: self.now, self._entropy
        )
        server = discord_server(network, self.settings.site)
        self.link = DiscordLink(server, app.listener, app.history, app.menu, library.catalogue.say)
        # The simulation has no socket to fall silent, and no limit on requests.
        self.link.wire.silence, self.link.wire.pace = lambda: 0, _at_once
        app.add_network(self.link, network)
        self.run(self.env.restart_bot(Client(self.link, self._reads, _at_once)))

    def run(self, action):
        return self._runner.run(action)

    def during(self, *actions):
        async def as_the_bot():
            with self.env._bot_scope():
                for action in actions:
                    action()
            await self.env.settle()

        self.run(as_the_bot())

    def wait(self, span):
        """Let so long pass in one step."""
        self.now += duration("wait", span)
        for _ in range(3):  # to set the alarms, to read the history, and to ring them
            self.during(self.app.tick)

    def restart(self):
        self.during(self.app.tick)
        self._stack.close()
        self._start()

    def close(self):
        self.run(self.env.shutdown())
        self._runner.close()
        super().close()
        assert not self.env.errors

    def member(self, name, username=None, **options):
        user = self.env.create_user(username or name.lower(), global_name=name)
        return Member(self, self.guild.add_member(user, **options))

    def thread(self, name="alley"):
        async def start():
            thread = self.env.backend.create_thread(self.arena.id, name, self.marcus.id)
            await self.env.settle()
            return ChannelHandle(self.env, self.guild, thread)

        return self.run(start())

    # What the channel shows

    def shown(self, where=None):
        history = (where or self.arena).history()
        return [one for one in history if one.author.bot and not one.flags.ephemeral]

    def text(self, where=None):
        return "\n".join(one.content for one in self.shown(where))

    def last(self, where=None):
        return self.shown(where)[-1].content

    def tags(self, where=None):
        return re.findall(r"^`(\[[FTCS]\d+ .*?)(?: \| seal \w{16})?`$", self.text(where), re.MULTILINE)

    def offering(self, label, where=None):
        return next(one for one in reversed(self.shown(where)) if label in labels_of(one))

    def duel(self, terms="poses=off", where=None, command="duel"):
        self.marcus.slash(command, where, opponent=self.tarl, terms=terms)
        self.tarl.press("Accept", where=where)
