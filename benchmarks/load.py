"""Light IRC clients that ask, wait for the answer, and ask again."""

import asyncio
import socket
import time


class Asker(asyncio.Protocol):
    def __init__(self):
        self._rest = b""
        self._wanted = {}

    @classmethod
    async def connect(cls, port, nick, channel):
        transport, self = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port)
        self.transport, self.nick, self.channel = transport, nick, channel
        await self.ask(f"NICK {nick}\r\nUSER u 0 * :u\r\nJOIN {channel}", " 366 ")
        return self

    def connection_made(self, transport):
        self._socket = transport.get_extra_info("socket")

    def data_received(self, data):
        # Or the server would hold a second line back for 40 ms, and the bot would start each round from idle.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        lines, _, self._rest = (self._rest + data).rpartition(b"\n")
        if b"PING :" in lines:
            self.transport.write(b"PONG :irc.test\r\n")
        for text in [text for text in self._wanted if text in lines]:
            if not (answered := self._wanted.pop(text)).cancelled():
                answered.set_result(None)

    def expect(self, text):
        return self._wanted.setdefault(text.encode(), asyncio.get_running_loop().create_future())

    def ask(self, line, answer):
        answered = self.expect(answer)
        self.transport.write(line.encode() + b"\r\n")
        return answered

    async def timed(self, line, answer):
        started = time.perf_counter()
        await self.ask(line, answer)
        return time.perf_counter() - started


class Duel:
    """Both always cut, so it never ends. Every second move resolves a round, and that is in its time."""

    def __init__(self, first, second):
        self.players = (first, second)
        self.round = 0

    @classmethod
    async def open(cls, port, name, channel):
        first, second = [await Asker.connect(port, f"{side}{name}", channel) for side in "AB"]
        await first.ask(f"PRIVMSG {channel} :!duel B{name} poses=off", f"B{name}: !accept")
        await second.ask(f"PRIVMSG {channel} :!accept", f"R0] A{name} ")
        return cls(first, second)

    def _move(self):
        self.round += 1
        return f"PRIVMSG Proctor :r{self.round} cut", f"R{self.round}] locked"

    async def one_at_a_time(self, rounds):
        times = []
        for _ in range(rounds):
            move = self._move()
            # Like real players, they read the result first. A move that crosses it would time a delayed ACK.
            results = [player.expect(f"R{self.round}] {self.players[0].nick} ") for player in self.players]
            times += [await player.timed(*move) for player in self.players]
            await asyncio.gather(*results)
        return times

    async def both_at_once(self, rounds):
        for _ in range(rounds):
            move = self._move()
            for answered in [player.ask(*move) for player in self.players]:
                await answered

    def close(self):
        for player in self.players:
            player.transport.close()
