"""What the line budget allows.

python -m benchmarks.budget [typed] [tapped] [hogging] [guests] [help]
"""

import argparse
import heapq
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.budget_pages import GUESTS_TRICKS, Page, hosting, link_sent, settings_in
from gorbot.app import App
from gorbot.config.library import load_library
from gorbot.store.database import open_database
from tests.platforms.irc.hogging import TRICKS, paced, worst_waits
from tests.support.ircd import ARENA, Bot, Client, inspircd
from tests.support.network import WALL, Network

MINUTES = 30
SEEDS = range(5)
TOPICS = "fighting terms rules classes poses flee records logs proctor blind"


def kind_of(line):
    if not line.startswith("PRIVMSG"):
        return line.split()[0]
    if not line.startswith(f"PRIVMSG {ARENA}"):
        return "private"
    tag = re.search(r"\[F\d+ R([1-9]\d*)\] (write)?", line)
    return "other" if not tag else "cue" if tag[2] else "result"


def simulate(duels, rate, seed, sparring=False, tapped=False):
    """The real bot and pacer on a simulated clock. Gives each result's wait, the share of rounds played, and the lines.

    Each duel starts a round every 60 s, at a phase of its own. Its moves come 0 to 20 s later, and each pose
    5 to 15 s after the cue or the pose before. With `sparring`, one more user spars throughout, on `auto`.
    With `tapped`, everyone first signs in to the play page, and moves there. They still read and pose in the channel.
    """
    chance, agenda, serial = random.Random(seed), [], count()
    waits, posed_at, begins, pages, spent = [], {}, {}, {}, Counter()
    with ExitStack() as stack:
        settings = settings_in(Path(stack.enter_context(tempfile.TemporaryDirectory())), play=tapped)
        db = stack.enter_context(open_database(settings.data_dir))
        db.exec_driver_sql("PRAGMA synchronous=OFF")
        network = Network(lines_per_second=rate)  # for its clock, until the bot has a listener
        app = App(
            settings,
            load_library(settings),
            db,
            lambda commit: None,
            lambda: round((WALL + network.now) * 1000),
        )
        network = Network(app.listener, lines_per_second=rate)
        app.add_network(network.link, settings.networks[0])
        players = [f"{side}{n}" for n in range(1, duels + 1) for side in "AB"]
        network.log_on(members=["Hog", *players])

        def say(nick, target, text):
            if nick in pages and text == "cut":
                assert pages[nick].tap(text), f"{nick} could not move"
            else:
                network.wire.process_data(
                    f":{nick}!{nick.lower()}@host PRIVMSG {target} :{text}\r\n".encode()
                )

        def plan(at, *line):
            heapq.heappush(agenda, (at, next(serial), line))

        def step():
            while agenda and agenda[0][0] <= network.now:
                say(*heapq.heappop(agenda)[2])
            app.tick()
            app.transaction.commit()
            for page in pages.values():
                page.listen()

        for nick in players if tapped else ():
            ask, wait = partial(say, nick, "Proctor", "play"), partial(network.wait, each_step=step)
            pages[nick] = Page(app, do="sign_in", link=link_sent(network, nick, ask, wait))
        network.wait(60 * tapped, step)  # so that the duels begin with the budget whole, as typed ones do
        start = network.now
        opened = start + 6 * duels + 10
        for n in range(1, duels + 1):
            plan(start + 6 * n, f"A{n}", ARENA, f"!duel B{n}")
            plan(start + 6 * n + 3, f"B{n}", ARENA, "!accept")
            begins[n] = opened + chance.uniform(0, 60)

        def spar(at):
            plan(at, "Hog", ARENA, "!spar poses=off")
            plan(at + 1, "Hog", "Proctor", "auto")

        if sparring:
            spar(opened)
        while network.now < opened + 60 + 60 * MINUTES:
            for line in network.wait(0.1, step):
                spent[kind_of(line)] += network.now >= opened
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
    return waits, len(waits) / (duels * MINUTES), spent


def capacity(rate, candidates, sparring=False, tapped=False):
    for duels in candidates:
        runs = [simulate(duels, rate, seed, sparring, tapped) for seed in SEEDS]
        p95 = statistics.quantiles([wait for waits, _, _ in runs for wait in waits], n=20)[-1]
        played = statistics.mean(share for _, share, _ in runs)
        spent, rounds = sum((run[2] for run in runs), Counter()), sum(len(run[0]) for run in runs)
        costs = ", ".join(f"{lines / rounds:.2f} {kind}" for kind, lines in sorted(spent.items()))
        print(
            f"{rate} lines/s, {duels:>2} duels{' and a spar' * sparring}{', tapped' * tapped}: "
            f"result p95 {p95:4.1f} s, {played:.1%} of rounds played on schedule; lines a round: {costs}",
            flush=True,
        )


def hogging(tricks, bot_in):
    """The longest that others wait, whatever one user does. The targets are 10 s and 20 s."""
    for name, trick in tricks.items():
        with tempfile.TemporaryDirectory() as folder, bot_in(Path(folder)) as bot:
            challenge, help_ = worst_waits(bot, trick)
            left = bot.network.link.backlog()
        waits = f"another's challenge {challenge:4.1f} s, help {help_:4.1f} s"
        print(f"{name:<40} {waits}, {left} lines left waiting", flush=True)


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


def typed():
    capacity(0.5, (5, 6, 7, 8))
    capacity(1, (12, 13, 14, 15))
    capacity(0.5, (5, 7), sparring=True)


PARTS = {
    "typed": typed,
    "tapped": partial(capacity, 0.5, (12, 13, 14, 15), tapped=True),
    "hogging": partial(hogging, TRICKS, paced),
    "guests": partial(hogging, GUESTS_TRICKS, hosting),
    "help": help_flood,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"{', '.join(PARTS)}; default: all")
    asked = parser.parse_args().parts
    if not set(asked) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    for part in asked or PARTS:
        PARTS[part]()


if __name__ == "__main__":
    main()
