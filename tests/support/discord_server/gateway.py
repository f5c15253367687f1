"""The gateway: sockets, the sessions that outlive them, and the events that go astray."""

import asyncio
import contextlib
import json
import secrets

from aiohttp import WSMsgType, web

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT, INVALID_SESSION, HELLO, HEARTBEAT_ACK = (
    0,
    1,
    2,
    6,
    7,
    9,
    10,
    11,
)
GUILDS, MEMBERS, PRESENCES, GUILD_MESSAGES, DIRECT_MESSAGES, CONTENT = (
    1,
    1 << 1,
    1 << 8,
    1 << 9,
    1 << 12,
    1 << 15,
)


class Socket:
    """Frames go through a queue, so that plain functions can send them in order."""

    def __init__(self, ws, transport):
        self.ws, self.transport, self.queue = ws, transport, asyncio.Queue()
        self.session = None

    def send(self, op, data=None):
        self.queue.put_nowait(json.dumps({"op": op, "d": data, "s": None, "t": None}))

    async def write(self):
        with contextlib.suppress(ConnectionError):
            while True:
                await self.ws.send_str(await self.queue.get())


class Session:
    def __init__(self, intents):
        self.id, self.intents = secrets.token_hex(16), intents
        self.frames, self.socket = [], None

    def dispatch(self, kind, data):
        self.frames.append(json.dumps({"op": DISPATCH, "t": kind, "s": len(self.frames) + 1, "d": data}))
        if self.socket:
            self.socket.queue.put_nowait(self.frames[-1])


class Gateway:
    def __init__(self, server):
        self.server = server
        self.sessions, self.sockets = {}, set()
        self.open = asyncio.Event()
        self.open.set()
        self.to_drop, self.drop_kind = 0, None

    def emit(self, kind, data, channel=None, *, direct=False, own=False):
        """Sends an event, unless the bot cannot view `channel`. `data` may be a function of the content intent."""
        self.server.changed()
        if channel and not channel.shows(self.server.bot):
            return
        if self.to_drop and self.drop_kind in (None, kind) and not own:
            self.to_drop -= 1
            return
        if kind.startswith("MESSAGE_"):
            needed = DIRECT_MESSAGES if direct else GUILD_MESSAGES
        else:
            needed = 0 if kind in ("INTERACTION_CREATE", "GUILD_MEMBER_UPDATE") else GUILDS
        for session in self.sessions.values():
            if session.intents & needed == needed:
                body = data(bool(session.intents & CONTENT)) if callable(data) else data
                for _ in range(2 if self.server.duplicate_events else 1):
                    session.dispatch(kind, body)

    def drop(self):
        for socket in self.sockets:
            self._detach(socket)
            socket.transport.abort()

    def dismiss(self, op, data=None):
        """Tells the bot to go, and sends nothing more on that socket."""
        for socket in self.sockets:
            if socket.session:
                socket.send(op, data)
                self._detach(socket)

    def _detach(self, socket):
        if socket.session and socket.session.socket is socket:
            socket.session.socket = None
        self.server.changed()

    async def serve(self, request):
        await self.open.wait()
        ws = web.WebSocketResponse(compress=False)
        try:
            await ws.prepare(request)
        except ConnectionError:  # the bot gave up while it was kept waiting
            return web.Response(status=503)
        socket = Socket(ws, request.transport)
        self.sockets.add(socket)
        writer = asyncio.create_task(socket.write())
        socket.send(HELLO, {"heartbeat_interval": self.server.heartbeat_ms})
        try:
            while (frame := await ws.receive()).type is WSMsgType.TEXT:
                if code := self._take(socket, frame.data):
                    await ws.close(code=code)
                self.server.changed()
            if frame.type is WSMsgType.CLOSE and frame.data in (1000, 1001) and socket.session:
                self.sessions.pop(socket.session.id, None)
        finally:
            writer.cancel()
            self.sockets.discard(socket)
            self._detach(socket)
        return ws

    def _take(self, socket, text):
        """Acts on a frame from the bot. Gives a close code if it ends the connection."""
        try:
            frame = json.loads(text)
            op, data = frame["op"], frame["d"]
        except (ValueError, KeyError, TypeError):
            return 4002
        if op == HEARTBEAT:
            return socket.send(HEARTBEAT_ACK)
        if op not in (IDENTIFY, RESUME):
            return None if socket.session else 4003
        if socket.session:
            return 4005
        if op == IDENTIFY:
            self.server.identifies += 1
        if data.get("token", "").removeprefix("Bot ") != self.server.token:
            return 4004
        return self._identify(socket, data) if op == IDENTIFY else self._resume(socket, data)

    def _identify(self, socket, data):
        server = self.server
        if "intents" not in data:
            return 4013
        if data["intents"] & (MEMBERS | PRESENCES | (0 if server.message_content else CONTENT)):
            return 4014
        session = socket.session = Session(data["intents"])
        session.socket = socket
        self.sessions = {key: each for key, each in self.sessions.items() if each.socket} | {
            session.id: session
        }
        ready = {
            "v": 10,
            "user": server.bot.json(),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in server.guilds],
            "session_id": session.id,
            "resume_gateway_url": server.gateway_url,
            "application": {"id": str(server.bot.id), "flags": server.application_flags},
        }
        session.dispatch("READY", ready)
        for guild in server.guilds if session.intents & GUILDS else []:
            session.dispatch("GUILD_CREATE", self.guild_json(guild))
        return None

    def _resume(self, socket, data):
        session, seen = self.sessions.get(data.get("session_id")), data.get("seq") or 0
        if not session:
            return socket.send(INVALID_SESSION, False)
        if seen > len(session.frames):
            return 4007
        socket.session, session.socket = session, socket
        for frame in session.frames[seen:]:
            socket.queue.put_nowait(frame)
        self.server.resumes += 1
        return session.dispatch("RESUMED", {})

    def guild_json(self, guild):
        return {
            **guild.json(),
            "unavailable": False,
            "large": False,
            "member_count": len(guild.members),
            "members": [guild.member_json(self.server.bot)],
            "channels": [channel.json() for channel in guild.channels],
            "threads": [thread.json() for thread in guild.active_threads()],
        }
