"""What the line budget allows.

python -m benchmarks.budget
"""

import heapq
import random
import re
import statistics
import tempfile
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from gorbot.app import App
from gorbot.config.library import load_library
from gorbot.config.settings import check_settings
from gorbot.store.database import open_database
from tests.platforms.irc.hogging import TRICKS, paced, worst_waits
from tests.support.ircd import ARENA, Bot, Client, inspircd
from tests.support.network import WALL, Network

MINUTES = 30
SEEDS = range(5)
TOPICS = "fighting terms rules classes poses flee records logs proctor blind"


def simulate(duels, rate, seed, sparring=False):
    """The real bot and pacer on a simulated clock. Gives each result's wait, and the share of rounds that were played.

    Each duel starts a round every 60 s, at a phase of its own. Its moves come 0 to 20 s later, and each pose
    5 to 15 s after the cue or the pose before. With `sparring`, one more user spars throughout, on `auto`.
    """
    chance, agenda, serial = random.Random(seed), [], count()
    waits, posed_at, begins = [], {}, {}
    with tempfile.TemporaryDirectory() as folder, open_database(Path(folder)) as db:
        db.exec_driver_sql("PRAGMA synchronous=OFF")
        settings = check_settings(
            "", {"networks": [{"name": "test", "host": "test", "channels": [ARENA]}]}, Path(folder)
        )
        app = App(
            settings,
            load_library(settings),
            db,
            lambda commit: None,
            lambda: round((WALL + network.now) * 1000),
        )
        network = Network(app.listener, lines_per_second=rate)
        app.add_network(network.link, settings.networks[0])
        network.log_on(members=["Hog", *(f"{side}{n}" for n in range(1, duels + 1) for side in "AB")])

        def plan(at, nick, target, text):
            heapq.heappush(
                agenda, (at, next(serial), f":{nick}!{nick.lower()}@host PRIVMSG {target} :{text}")
            )

        def step():
            while agenda and agenda[0][0] <= network.now:
                network.wire.process_data(heapq.heappop(agenda)[2].encode() + b"\r\n")
            app.tick()
            app.transaction.commit()

        for n in range(1, duels + 1):
            plan(6 * n, f"A{n}", ARENA, f"!duel B{n}")
            plan(6 * n + 3, f"B{n}", ARENA, "!accept")
            begins[n] = 6 * duels + 10 + chance.uniform(0, 60)

        def spar(at):
            plan(at, "Hog", ARENA, "!spar poses=off")
            plan(at + 1, "Hog", "Proctor", "auto")

        if sparring:
            spar(6 * duels + 10)
        while network.now < 6 * duels + 70 + 60 * MINUTES:
            for line in network.wait(0.1, step):
                if sparring and re.search(r"over\] (Hog|Proctor|.*draw)", line):
                    spar(network.now)
                if not (tag := re.search(rf"{ARENA} .*\[F(\d+) R(\d+)\] (write)?", line)):
                    continue
                n, number, at = int(tag[1]), int(tag[2]), network.now
                if n > duels:
                    continue
                if tag[3]:
                    for side in "AB":
                        at += chance.uniform(5, 15)
                        plan(at, f"{side}{n}", ARENA, "fights on.")
                    posed_at[n] = at
                    continue
                if number:
                    waits.append(at - posed_at[n])
                for side in "AB" if number < MINUTES else "":
                    plan(
                        max(at, begins[n] + 60 * number + chance.uniform(0, 20)),
                        f"{side}{n}",
                        "Proctor",
                        "cut",
                    )
    return waits, len(waits) / (duels * MINUTES)


def capacity(rate, candidates, sparring=False):
    for duels in candidates:
        runs = [simulate(duels, rate, seed, sparring) for seed in SEEDS]
        p95 = statistics.quantiles([wait for waits, _ in runs for wait in waits], n=20)[-1]
        played = statistics.mean(share for _, share in runs)
        print(
            f"{rate} lines/s, {duels:>2} duels{' and a spar' * sparring}: "
            f"result p95 {p95:4.1f} s, {played:.0%} of rounds played on schedule",
            flush=True,
        )


def hogging():
    """The longest that others wait, whatever one user does. The targets are 10 s and 20 s."""
    for name, trick in TRICKS.items():
        with tempfile.TemporaryDirectory() as folder, paced(Path(folder)) as bot:
            challenge, help_ = worst_waits(bot, trick)
        print(f"{name:<40} another's challenge {challenge:4.1f} s, help {help_:4.1f} s", flush=True)


def help_flood():
    """In real time, on InspIRCd with its stock limits and the bot's default pacing."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(inspircd(services=False))
        stack.enter_context(Bot(folder, server.port, flood={})).start()
        marcus, tarl, *askers = (stack.enter_context(Client(server.port, f"P{n}")) for n in range(32))
        marcus.say("!duel P1 poses=off")
        tarl.hear("!accept")
        tarl.say("!accept")
        tarl.hear("R0")
        waits = []
        for number in range(1, 6):
            for asker in askers:
                asker.msg(f"help {TOPICS.split()[number]}")
            time.sleep(1 + number * 0.4)  # so that the moves fall at different points between two lines
            for player in (marcus, tarl):
                player.msg("cut")
            started = time.monotonic()
            tarl.hear(rf"R{number}\] P0")
            waits.append(time.monotonic() - started)
        print(
            f"Last move to result, with 30 help requests waiting: at most {max(waits):.1f} s in {len(waits)} rounds"
        )


if __name__ == "__main__":
    capacity(0.5, (5, 6, 7, 8))
    capacity(1, (12, 13, 14, 15))
    capacity(0.5, (5, 7), sparring=True)
    hogging()
    help_flood()
