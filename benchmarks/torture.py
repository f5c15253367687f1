"""Kill the bot and cut its connection at random while fights run, then check that nothing was lost.

python -m benchmarks.torture [--faults 200] [--fights 20] [--seed 1]
"""

import argparse
import random
import re
import socket
import tempfile
import threading
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path

from rich.progress import track

from gorbot.fights.events import Played
from gorbot.store.database import read_database
from gorbot.store.journals import Journals
from gorbot.transcripts.document import as_json
from gorbot.transcripts.record import Record
from gorbot.transcripts.verify import verify
from tests.support.ircd import ARENA, Bot, Client, ngircd, until

RETRY = 0.4  # seconds after which a player who has had no answer sends again
MOVES = {"cut": "cut to head", "parry": "parry and lunge", "thrust": "stop thrust"}


class Cable:
    """A relay between the bot and the server, which can swallow what is in flight and then be cut."""

    def __init__(self, server_port):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.swallowing = False
        self._ends = []
        threading.Thread(target=self._accept, args=(server_port,), daemon=True).start()

    def _accept(self, server_port):
        with suppress(OSError):
            while True:
                self._ends = ends = [
                    self._listener.accept()[0],
                    socket.create_connection(("127.0.0.1", server_port)),
                ]
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._relay, args=pair, daemon=True).start()

    def _relay(self, source, sink):
        with suppress(OSError), source:
            while data := source.recv(65536):
                if not self.swallowing:
                    sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self):
        for end in self._ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        self.swallowing = False

    def close(self):
        self._listener.close()


class Pair:
    """Two players who fight duel after duel. They never send a move again once it has a receipt."""

    def __init__(self, players, poses, chance):
        self.players = players
        self.poses = poses
        self.chance = chance
        self.fight = None
        self.round = 0
        self.chosen = {}
        self.finished = set()
        self.next_try = 0

    def act(self, watch, may_start):
        first, second = self.players
        if self.fight is None or (self.fight, "over") in watch.results:
            self.finished.add(self.fight)
            self.fight = max(watch.opened[first.nick] - self.finished, default=None)
            self.round = 0
        if self.fight and (self.fight, f"R{self.round}") in watch.results:
            self.round += 1
            self.chosen = {player: self.chance.choice(list(MOVES)) for player in self.players}
            self.next_try = time.monotonic() + self.chance.uniform(0, RETRY)
        if time.monotonic() < self.next_try:
            return
        self.next_try = time.monotonic() + RETRY
        if self.fight is None:
            if may_start:
                first.say(f"!duel {second.nick} poses={self.poses}")
                second.say("!accept")
            return
        for player, move in self.chosen.items():
            if (self.fight, self.round, player.nick) not in watch.receipts:
                player.msg(f"F{self.fight} r{self.round} {move}")
            elif (self.fight, self.round) in watch.cues:
                player.say("presses on.")


class Watch:
    """What the players saw."""

    def __init__(self):
        self.receipts = {}
        self.cues = set()
        self.results = defaultdict(set)
        self.opened = defaultdict(set)

    def read(self, client):
        while client.read(0):
            pass
        for line in client.lines:
            if tagged := re.match(r":Proctor\S* PRIVMSG .*\[F(\d+) (R(\d+)|over)\] (.*)", line):
                fight, mark, number, rest = int(tagged[1]), tagged[2], int(tagged[3] or 0), tagged[4]
                if rest.startswith("locked: "):
                    self.receipts[fight, number, client.nick] = rest.removeprefix("locked: ")
                elif rest.startswith("write: "):
                    self.cues.add((fight, number))
                else:
                    self.results[fight, mark].add(rest)
                    if mark == "R0":
                        self.opened[rest.split()[0]].add(fight)
        client.lines.clear()


def torture(faults, fights, seed, progress=lambda steps: steps):
    chance, watch, done = random.Random(seed), Watch(), Counter()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(ngircd())
        cable = Cable(server.port)
        stack.callback(cable.close)
        bot = stack.enter_context(Bot(folder, cable.port)).start()
        clients = [stack.enter_context(Client(server.port, f"P{n}")) for n in range(2 * fights)]
        pairs = [
            Pair(clients[2 * n : 2 * n + 2], ("on", "off")[n % 2], random.Random(seed + n))
            for n in range(fights)
        ]

        def play(may_start=True):
            for client in clients:
                watch.read(client)
            for pair in pairs:
                pair.act(watch, may_start)
            return not any(pair.fight for pair in pairs)

        def play_for(seconds):
            end = time.monotonic() + seconds
            until(lambda: (play(), time.monotonic() > end)[1], "time to pass")

        def wait_for_bot(joins):
            until(
                lambda: (play(), bot.output.read_text().count(f": in {ARENA}") > joins)[1],
                "the bot to come back",
            )

        for _ in progress(range(faults)):
            play_for(chance.uniform(0, 0.8))
            joins = bot.output.read_text().count(f": in {ARENA}")
            if chance.random() < 0.35 and joins:
                cable.swallowing = True
                play_for(chance.uniform(0, 0.3))
                cable.cut()
                done["connection cuts"] += 1
                wait_for_bot(joins)
            else:
                bot.kill()
                bot.start(wait=False)
                done["kills"] += 1
                if chance.random() < 0.9:  # else the next fault may land while it is starting
                    wait_for_bot(0)
        wait_for_bot(0)
        play_for(2)
        for _ in range(40):  # every fight must still be able to finish
            end = time.monotonic() + 5
            if (
                until(lambda end=end: "over" if play(False) else time.monotonic() > end, "fights to end")
                == "over"
            ):
                break
        assert play(False), "a fight is stuck"
        assert bot.stop() == 0
        _, error, rest = (folder / "logs" / "gorbot.log").read_text().partition("ERROR")
        assert not error, rest[:3000]
        return done | audit(folder / "logs", watch)


def audit(data_dir, watch):
    counts, resolved = Counter(), {}
    with read_database(data_dir) as db:
        journals = Journals(db)
        for number in journals.finished():
            record = Record.of(journals.read(number))
            for entry, _ in record.steps:
                if isinstance(event := entry.event, Played) and event.cause.step == "resolve":
                    assert (number, event.mark) not in resolved, f"F{number} {event.mark} resolved twice"
                    resolved[number, event.mark] = event.cause.orders
                    lines = watch.results[number, event.mark]
                    assert [line[-16:] for line in lines] == [entry.seal], (
                        f"F{number} {event.mark}: saw {lines}"
                    )
            (over,) = watch.results[number, "over"]
            assert verify(as_json(record), over[-16:]).pinned == record.fight.published.n
            counts["transcripts verified"] += 1
    for (number, round_number, name), label in watch.receipts.items():
        assert MOVES[resolved[number, f"R{round_number}"][name]["move"]] == label, f"F{number} lost a move"
    return counts + Counter(
        {"receipts kept": len(watch.receipts), "rounds resolved once and seen": len(resolved)}
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option, default in (("--faults", 200), ("--fights", 20), ("--seed", 1)):
        parser.add_argument(option, type=int, default=default)
    for what, count in torture(**vars(parser.parse_args()), progress=track).items():
        print(f"{count:>7} {what}")
