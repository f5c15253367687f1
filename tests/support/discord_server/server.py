"""The server as a test holds it: its settings, its records, its faults, and waiting on it."""

import asyncio
import socket
import threading
import time

from aiohttp import web

from .base import Refused, on_loop
from .door import PREFIX, Door, Fault
from .gateway import INVALID_SESSION, RECONNECT, Gateway
from .limits import FILE_SIZE
from .messages import Message
from .people import Person
from .routes import ROUTES
from .world import EPOCH_MS, Guild, Perm, User


class DiscordServer:
    """Use it with `async with`. The attributes of the class are settings, and may be changed at any time."""

    token = "loopback.stand-in.token"
    message_content = True  # the switch for the privileged intent
    duplicate_events = False
    banned_word = None  # a filter in the guilds refuses any message of the bot's that holds it
    deadline = 3
    token_life = 15 * 60
    nonce_life = 3 * 60
    global_limit = 50
    route_limits = {"POST /channels/{channel}/messages": (5, 5)}  # requests, in so many seconds
    file_size = FILE_SIZE
    heartbeat_ms = 41_250
    clock = staticmethod(time.time)  # gives snowflakes their time

    def __init__(self, port=0, **settings):
        self.route_limits = dict(self.route_limits)
        for name, value in settings.items():
            getattr(DiscordServer, name)
            setattr(self, name, value)
        self.server, self.port = self, port
        self.loop = self.thread = None
        self._last_id, self._change = 0, asyncio.Event()
        self.bot = User(self, "gorbot", bot=True)
        self.guilds, self.users, self.channels, self.messages = [], {self.bot.id: self.bot}, {}, {}
        self.owner = Person(self, "owner", None, dms_on=True)
        self.commands, self.interactions, self.nonces = {}, {}, {}
        self.requests, self.breaches, self.missed = [], [], []
        self.identifies = self.resumes = self.rate_limited = 0
        self._proxy_id = self.snowflake()
        self.gateway, self.door = Gateway(self), Door(self)
        self.app = web.Application(client_max_size=25 * 1024 * 1024)
        self.app.router.add_get("/gateway{slash:/?}", self.gateway.serve)
        for route, handler in ROUTES.items():
            method, path = route.split()
            self.app.router.add_route(method, PREFIX + path, self.door.guard(route, handler))

    async def __aenter__(self):
        listener = socket.create_server(("127.0.0.1", self.port), backlog=1024)
        self.port = listener.getsockname()[1]
        self._runner = web.AppRunner(self.app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.SockSite(self._runner, listener, backlog=1024).start()
        self.thread, self.loop = threading.current_thread(), asyncio.get_running_loop()
        return self

    async def __aexit__(self, *_):
        self.gateway.drop()
        await self._runner.cleanup()
        self.loop = None

    @property
    def origin(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def api(self):
        return self.origin + PREFIX

    @property
    def gateway_url(self):
        return f"ws://127.0.0.1:{self.port}/gateway"

    @property
    def application_flags(self):
        return 1 << 19 if self.message_content else 0

    @property
    @on_loop
    def connected(self):
        return any(session.socket for session in self.gateway.sessions.values())

    def snowflake(self):
        self._last_id = max(self._last_id + 1, (int(self.clock() * 1000) - EPOCH_MS) << 22)
        return self._last_id

    # Waiting

    def changed(self):
        self._change.set()
        self._change = asyncio.Event()

    async def until(self, predicate, timeout=10):  # noqa: ASYNC109
        """Gives the predicate's first true value. It is asked again whenever anything happens here."""
        try:
            async with asyncio.timeout(timeout):
                while not (value := predicate()):
                    await self._change.wait()
        except TimeoutError:
            last = list(self.messages.values())[-5:]
            raise TimeoutError(
                f"Waited {timeout} s. Breaches: {self.breaches}. Last messages: {last}"
            ) from None
        return value

    def answered(self, interaction, timeout=10):
        """Waits, as `until` does, for more than a deferral, and gives the interaction back."""
        return self.until(lambda: interaction.shown_at and interaction, timeout)

    # The world

    @on_loop
    def add_guild(self, name):
        guild = Guild(self, name)
        self.guilds.append(guild)
        self.gateway.emit("GUILD_CREATE", self.gateway.guild_json(guild))
        return guild

    @on_loop
    def add_person(self, name, *, username=None, dms_on=True):
        person = Person(self, username or name.lower().replace(" ", "_"), name, dms_on)
        self.users[person.id] = person
        return person

    @on_loop
    def furnish(self):
        """Adds a ready-made guild, in which Warden moderates, Samos is a magistrate and Kamchak takes no DMs."""
        guild = self.add_guild("Ar")
        for name in ("arena", "tavern", "harbour"):
            guild.add_channel(name)
        for name in ("Tarl", "Marcus", "Elinor"):
            guild.add_member(name)
        guild.add_member("Kamchak", dms_on=False)
        guild.add_member("Samos", roles=[guild.add_role("Magistrates", mentionable=True)])
        guild.add_member(
            "Warden", roles=[guild.add_role("Moderators", Perm.MANAGE_MESSAGES | Perm.MANAGE_THREADS)]
        )
        return guild

    @on_loop
    def person(self, name):
        return _named(name, [user for user in self.users.values() if not user.bot])

    @on_loop
    def channel(self, name):
        return _named(name, [channel for channel in self.channels.values() if channel.guild])

    @on_loop
    def role(self, name):
        return _named(name, [role for guild in self.guilds for role in guild.roles])

    @on_loop
    def proxy(self, message, name, text=None, *, delete=True):
        """Reposts a message by webhook under another name, then deletes the original, as PluralKit does."""
        author = User(self, name, bot=True)
        author.id = self._proxy_id
        copy = Message(message.channel, author, {"content": text or message.content}, webhook_id=author.id)
        if delete:
            message.delete()
        return copy

    # Faults

    @on_loop
    def fail(
        self,
        status,
        times=1,
        *,
        method="POST",
        path="/messages$",
        containing="",
        after=False,
        retry_after=0.05,
    ):
        """Fails the next requests whose path matches. With `after` each is carried out first."""
        fault = Fault(status, times, method, path, containing, after, retry_after)
        self.door.faults.append(fault)
        return fault

    @on_loop
    def hold_gateway(self):
        """Keeps new gateway connections waiting, so that things can happen while the bot is surely away."""
        self.gateway.open.clear()

    @on_loop
    def release_gateway(self):
        self.gateway.open.set()

    @on_loop
    def drop_socket(self):
        self.gateway.drop()

    @on_loop
    def ask_reconnect(self):
        self.gateway.dismiss(RECONNECT)

    @on_loop
    def invalidate_session(self):
        self.gateway.sessions.clear()
        self.gateway.dismiss(INVALID_SESSION, False)

    @on_loop
    def drop_events(self, count=1, kind=None):
        """Events about the bot's own messages are not counted, so that a test knows which ones are lost."""
        self.gateway.to_drop, self.gateway.drop_kind = count, kind

    @on_loop
    def take(self, channel, permissions):
        """Denies the bot these permissions in a channel and its threads."""
        allow, deny = channel.overwrites.get(self.bot, (0, 0))
        channel.overwrite(self.bot, allow=allow & ~int(permissions), deny=deny | permissions)

    @on_loop
    def give(self, channel, permissions):
        allow, deny = channel.overwrites.get(self.bot, (0, 0))
        channel.overwrite(self.bot, allow=allow | permissions, deny=deny & ~int(permissions))


class BlockingServer(DiscordServer):
    """The server on a thread of its own, for tests that are not async. Use it with a plain `with`."""

    def __enter__(self):
        loop = asyncio.new_event_loop()
        loop.run_until_complete(self.__aenter__())
        self.thread = threading.Thread(target=loop.run_forever, name="discord-server", daemon=True)
        self.thread.start()
        return self

    def __exit__(self, *_):
        loop = self.loop
        asyncio.run_coroutine_threadsafe(self.__aexit__(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        self.thread.join()
        loop.close()

    def until(self, predicate, timeout=10):
        return asyncio.run_coroutine_threadsafe(super().until(predicate, timeout), self.loop).result()


def _named(name, things):
    for thing in things:
        if name.lstrip("#@").casefold() in (thing.name.lstrip("@").casefold(), str(thing.id)):
            return thing
    raise Refused(f"There is no {name}. There are: {', '.join(thing.name for thing in things)}.")
