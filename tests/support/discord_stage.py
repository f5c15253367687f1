"""The bot, the real discord.py and the stand-in on one event loop, over real sockets, in time that costs nothing.

Whenever no socket has anything to read, the clock jumps to the next timer. So every wait keeps its true length.
"""

import asyncio
import random
import selectors
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from types import SimpleNamespace
from unittest.mock import patch

from gorbot.app import App
from gorbot.cli.connecting import connector
from gorbot.config.settings import check_settings
from gorbot.fights.apply import restore
from gorbot.platforms.discord import (
    client,
    connection,
    listening,
    private,
    roster,
    turns,
    venue,
    venues,
    wire,
)
from gorbot.store.database import open_database
from gorbot.transcripts.document import as_json
from gorbot.transcripts.record import Record
from gorbot.verify.file import verify
from tests.support.discord_server import DiscordServer, door, interactions, routes
from tests.support.discord_server.gateway import HEARTBEAT_ACK
from tests.support.scene import START, _standard_library, give_database

TICK = 0.5  # seconds
IN_TRANSIT = 0.001  # real seconds, in case the system is slow to carry what was last written


class _Skipping(selectors.DefaultSelector):
    now, _was_busy = 0.0, False

    def select(self, timeout=None):
        ready = super().select(IN_TRANSIT if timeout and self._was_busy else 0)
        self._was_busy = bool(ready) or (self._was_busy and not timeout)
        if not ready:
            self.now += timeout
        return ready

    def plod(self, timeout=None):
        return super().select(timeout)


class DiscordStage:
    """People act through `server`, and nothing follows until `wait`. The bot serves #arena and #tavern."""

    def __init__(self, folder, start=True, web=None, **server):
        self._stack, self._db, self._time = ExitStack(), ExitStack(), _Skipping()
        self.loop = asyncio.SelectorEventLoop(self._time)
        self.loop.time = lambda: self._time.now
        self._set_every_clock()
        self.server = DiscordServer(clock=self.seconds, **server)
        self.loop.run_until_complete(self.server.__aenter__())
        self.server.furnish()
        self.arena, self.tavern = map(self.server.channel, ("arena", "tavern"))
        self.tarl, self.marcus, self.elinor, self.kamchak, self.warden = map(
            self.server.person, ("Tarl", "Marcus", "Elinor", "Kamchak", "Warden")
        )
        network = {
            "name": "city",
            "platform": "discord",
            "token": DiscordServer.token,
            "api": self.server.api,
            "channels": [str(self.arena.id), str(self.tavern.id)],
            "flood": {"commands_per_minute": 0},
        }
        self.settings = check_settings("test", {"networks": [network], "web": web or {}}, folder)
        give_database(self.settings.data_dir)
        self._random, self._tasks = random.Random(1), []
        if start:
            self.start()

    def seconds(self):
        return START / 1000 + self._time.now

    def _set_every_clock(self):
        enter, clocks = (
            self._stack.enter_context,
            SimpleNamespace(monotonic=self.loop.time, time=self.seconds),
        )
        for module in (client, connection, listening, private, roster, turns, venue, venues, wire):
            enter(patch.object(module, "monotonic", self.loop.time))
        for module in (door, interactions, routes):
            enter(patch.object(module, "time", clocks))
        enter(patch("discord.gateway.KeepAliveHandler.start"))
        enter(patch("discord.utils.utcnow", lambda: datetime.fromtimestamp(self.seconds(), UTC)))
        enter(
            patch("discord.gateway.time", SimpleNamespace(time=self.seconds, perf_counter=time.perf_counter))
        )

    # The bot

    def start(self, wait=5):
        db = self._db.enter_context(open_database(self.settings.data_dir))
        db.exec_driver_sql("PRAGMA synchronous=OFF")  # nothing here cuts the power
        self.app = App(
            self.settings,
            _standard_library(),
            db,
            self.loop.call_soon,
            lambda: round(self.seconds() * 1000),
            lambda count: self._random.randbytes(count).hex(),
        )
        self.loop.run_until_complete(self._connect())
        self.wait(wait)

    async def _connect(self):
        network = self.settings.networks[0]
        self.link, stay_connected = connector(network, self.settings)(self.app)
        self.app.add_network(self.link, network)
        self.connection = asyncio.create_task(stay_connected())
        self._tasks = [self.connection, asyncio.create_task(self._tick()), asyncio.create_task(self._beat())]

    async def _tick(self):
        while True:
            self.app.tick()
            await asyncio.sleep(TICK)

    async def _beat(self):
        """Answer the heartbeats that discord.py would send from a thread, which is not on this clock."""
        while True:
            await asyncio.sleep(self.server.heartbeat_ms / 1000)
            for socket in self.server.gateway.sockets:
                socket.send(HEARTBEAT_ACK)

    def stop(self):
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            self.loop.run_until_complete(asyncio.wait(self._tasks))
        self.wait(0.1)
        self._db.close()
        self._tasks = []

    def restart(self):
        self.stop()
        self.start()

    def close(self):
        self.stop()
        self.loop.run_until_complete(self.server.__aexit__())
        for task in asyncio.all_tasks(self.loop):
            task.cancel()
        self.wait(0.1)
        self.loop.close()
        self._stack.close()

    def wait(self, seconds=1):
        self.loop.run_until_complete(asyncio.sleep(seconds))

    def during(self, act):
        """Let a page act on the bot's loop."""
        self.after(self.loop.call_soon(act))

    def after(self, act, seconds=1):
        """Give what someone has just done, once the bot has had time for it."""
        self.wait(seconds)
        return act

    @contextmanager
    def in_real_time(self):
        """For work that is done on a thread, which the skipping clock would not wait for."""
        with patch.object(self._time, "select", self._time.plod):
            yield

    # Shorthand

    def said(self, where=None, holding=""):
        """What the bot has said there for all to see."""
        own = (
            m for m in (where or self.arena).messages if m.author is self.server.bot and not m.ephemeral_to
        )
        return [message.content for message in own if holding in message.content]

    def told(self, person):
        """What the bot has said to this person alone, anywhere."""
        own = (m for m in self.server.messages.values() if m.author is self.server.bot)
        return "\n".join(m.content for m in own if m.ephemeral_to is person or m.channel is person.dm_channel)

    def press(self, person, label, where=None):
        offers = [message for message in person.sees(where or self.arena) if label in message.buttons]
        return self.after(person.press(offers[-1], label))

    def duel(self, terms="poses=off", where=None, against=None):
        """Tarl opens one against Marcus."""
        against = against or self.marcus
        self.after(self.tarl.slash(where or self.arena, "duel", opponent=against, terms=terms))
        self.press(against, "Accept", where)

    def moves(self, where=None, against=None):
        self.press(self.tarl, "cut to head", where)
        self.press(against or self.marcus, "stop thrust", where)

    def entries(self, number=1):
        return list(self.app.journals.read(number))

    def events(self, kind, number=1):
        return [entry.event for entry in self.entries(number) if entry.event.kind == kind]

    def fight(self, number=1):
        return restore(self.entries(number))

    def verify(self):
        for number in self.app.db.exec_driver_sql("SELECT id FROM fights").scalars().all():
            verify(as_json(Record.of(self.entries(number))), None)
