"""Kill the bot and cut its connection at random while fights run under every pack; check that nothing was lost.

python -m benchmarks.torture [--faults 2000] [--shards 1] [--seed 1]
"""

import argparse
import random
import select
import shutil
import sys
import tempfile
import time
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from benchmarks.torture_audit import audit
from benchmarks.torture_cable import Cable
from benchmarks.torture_players import ORDERS, STYLES, pair_for
from benchmarks.torture_watch import Watch
from gorbot.config.library import load_packs
from gorbot.store.database import read_database
from tests.support.ircd import ARENA, PATIENCE, Bot, Client, ngircd, until

COLUMNS = ("fights", "rounds", "posts", "orders", "commitments", "declarations", "poses", "receipts missed")


class Torture:
    """One bot on a server of its own, and a pair of players for each style."""

    def __init__(self, folder, seed, styles=STYLES):
        self.folder = folder
        self.styles = styles
        self.chance = random.Random(seed)
        self.watch = Watch()
        self.faults = Counter()
        self.pairs = []

    def run(self, faults, progress=iter, bot=Bot):
        with ExitStack() as stack:
            server = stack.enter_context(ngircd())
            self._cable = Cable(server.port)
            stack.callback(self._cable.close)
            self._bot = stack.enter_context(bot(self.folder, self._cable.port)).start()
            for n, style in enumerate(self.styles):
                players = [stack.enter_context(Client(server.port, f"{side}{n}")) for side in "AB"]
                self.pairs.append(pair_for(players, style, random.Random(self.chance.random()), self.watch))
            until(lambda: (self._play(), all(self.watch.fights.values()))[1], "the first challenges")
            until(lambda: (self._play(), self._knows_everyone())[1], "the sign-on times")
            for _ in progress(range(faults)):
                self._play_for(self.chance.uniform(0, 0.8))
                self._fault()
            self._wait_for_bot(0)
            self._finish()
            assert self._bot.stop() == 0, "the bot did not stop cleanly"
        return self

    def _knows_everyone(self):
        """Until the server has told the bot when a player signed on, a fault is a gap for that player."""
        with read_database(self.folder / "logs") as db:
            return db.exec_driver_sql("SELECT count(*) FROM sign_ons").scalar() == 2 * len(self.pairs)

    def typed(self):
        return set().union(*(pair.typed for pair in self.pairs))

    def audit(self, watch=None):
        labels = dict.fromkeys(style.label for style in self.styles)
        return audit(self.folder / "logs", watch or self.watch, self.typed(), labels)

    def _fault(self):
        joins = self._joins()
        if self.chance.random() < 0.35 and joins:
            self._cable.swallowing = True
            self._play_for(self.chance.uniform(0, 0.3))
            self._cable.cut()
            self.faults["connection cuts"] += 1
            self._wait_for_bot(joins)
        else:
            self._bot.kill()
            self._bot.start(wait=False)
            self.faults["kills"] += 1
            if self.chance.random() < 0.9:  # else the next fault may land while it is starting
                self._wait_for_bot(0)

    def _finish(self):
        """Every fight must still be able to end, however long it is, so only standing still is a failure."""
        self._play_for(1)
        while True:
            while places := self._places():
                deadline = time.monotonic() + PATIENCE
                while self._places() == places:
                    assert time.monotonic() < deadline, f"stuck, as (fight, round, posts): {places}"
                    self._play_for(0.1, may_start=False)
            self._play_for(1, may_start=False)  # for the last receipts, and any challenge still on its way
            if not self._places():
                return

    def _places(self):
        return [(board.number, board.round, board.posts) for pair in self.pairs if (board := pair.board())]

    def _play(self, may_start=True):
        assert self._bot.process.poll() is None, f"the bot exited:\n{self._bot.output.read_text()}"
        players = {player.socket: player for pair in self.pairs for player in pair.players}
        for ready in select.select(list(players), [], [], 0)[0]:
            self.watch.read(players[ready], channel=players[ready] is self.pairs[0].players[0])
        for pair in self.pairs:
            pair.act(may_start)

    def _play_for(self, seconds, may_start=True):
        end = time.monotonic() + seconds
        until(lambda: (self._play(may_start), time.monotonic() > end)[1], "time to pass")

    def _joins(self):
        return self._bot.output.read_text().count(f": in {ARENA}")

    def _wait_for_bot(self, joins):
        until(lambda: (self._play(), self._joins() > joins)[1], "the bot to come back")


def shard(seed, faults):
    """Its faults and counts, or None if it failed. A failure keeps the bot's files and all that was seen."""

    def progress(steps):
        for step in steps:
            if step and step % 50 == 0:
                print(f"seed {seed}: {step} of {faults} faults", file=sys.stderr)
            yield step

    torture = Torture(Path(tempfile.mkdtemp(prefix="gorbot-torture-")), seed)
    try:
        counts = torture.run(faults, progress).audit()
    except Exception:
        seen = "".join(f"{at} {to} {text}\n" for at, to, text in torture.watch.heard)
        (torture.folder / "seen.txt").write_text(seen)
        print(f"{traceback.format_exc()}seed {seed} failed; see {torture.folder}", file=sys.stderr)
        return None
    shutil.rmtree(torture.folder)
    return torture.faults, counts


def report(results):
    faults, rows = Counter(), defaultdict(Counter)
    for done, counts in results:
        faults += done
        for label, count in counts.items():
            rows[label] += count
    rows["all"] = sum(rows.values(), Counter())
    print(f"{faults['kills']} kills and {faults['connection cuts']} connection cuts")
    print(f"{'':10}", *(f"{column:>7}" for column in COLUMNS))
    for label, count in rows.items():
        print(f"{label:10}", *(f"{count[column]:>{max(7, len(column))}}" for column in COLUMNS))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=2000, help="in all, shared among the shards")
    parser.add_argument("--shards", type=int, default=1, help="independent bots, run side by side")
    parser.add_argument("--seed", type=int, default=1, help="of the first shard; the others count on from it")
    options = parser.parse_args()
    if not 1 <= options.shards <= options.faults:
        parser.error("there must be at least one shard, and a fault for each")
    if unplayed := set(load_packs()) - set(ORDERS):
        sys.exit(f"The players have no orders for {', '.join(sorted(unplayed))}.")
    shares = [len(range(n, options.faults, options.shards)) for n in range(options.shards)]
    with ProcessPoolExecutor(options.shards) as pool:
        results = list(pool.map(shard, range(options.seed, options.seed + options.shards), shares))
    if failed := results.count(None):
        sys.exit(f"{failed} of {options.shards} shards failed.")
    report(results)


if __name__ == "__main__":
    main()
