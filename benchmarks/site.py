"""The site as `gorbot run` serves it, with a long archive and a crowd. Linux only; about six minutes, and 4 GB.

python -m benchmarks.site [pages] [live] [--fights 100000] [--keep FOLDER]
"""

import argparse
import asyncio
import resource
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median, quantiles

from benchmarks import site_archive
from benchmarks.load import Duel
from benchmarks.site_readers import PAGES_A_SECOND, Browser, crawl, crowd
from benchmarks.speed import report
from gorbot.store.database import read_database
from gorbot.store.journals import Journals
from tests.support.ircd import ARENA, Bot, free_port, ngircd, until

FEWEST = 5000  # fights
SAMPLES = 100  # of each kind of page
SPECTATORS = 500
ROUNDS = 12  # in each stretch of watching, or of quiet
BETWEEN_ROUNDS = 1.5  # seconds
STRETCHES = 2


def p95(values):
    return quantiles(values, n=20, method="inclusive")[-1]


def starts(fights):
    """Besides the home page, what no link leads to: searches, and the depths of the archive."""
    oldest = datetime.now(UTC) - timedelta(milliseconds=fights * site_archive.BETWEEN)
    days = [(oldest + timedelta(days=day)).date() for day in range(0, 100, 10)]
    return [
        "/",
        *(f"/characters/{one}" for one in range(1, site_archive.REGULARS + 1)),
        *(f"/fights?name={name}" for name in ("Player1", "Player2", "Player77", "Play", "Nobody")),
        *(f"/fights?from={day}&to={day + timedelta(days=7)}" for day in days),
        *(f"/fights?name=Player3&from={day}" for day in days),
    ]


@contextmanager
def running(folder, server, nick="Proctor"):
    port = free_port()
    web = {"listen": port, "limits": {"requests_per_minute": 0}}
    with Bot(folder, server.port, web=web, nick=nick, **site_archive.SETTINGS) as bot:
        bot.start().logs("The site is at")
        with read_database(folder / "logs") as db:
            until(lambda: Journals(db).unfiled() is None, "the bot to finish filing")
        yield port


def pages(folders):
    found, times = {}, {fights: defaultdict(list) for fights in folders}
    few, many = folders
    with ngircd() as server, ExitStack() as stack:
        for fights, folder in folders.items():
            with running(folder, server, f"Crawled{fights}"[:9]) as port:
                found[fights] = crawl(port, starts(many), SAMPLES)
        # Started afresh, so that a fight is timed when the site has not yet read it.
        ports = {n: stack.enter_context(running(folder, server, f"B{n}")) for n, folder in folders.items()}
        browsers = {n: stack.enter_context(closing(Browser(port))) for n, port in ports.items()}
        kinds = sorted(found[many])
        for kind in kinds:
            for sample in range(SAMPLES):
                for fights, browser in browsers.items():  # in turn, so that a slow spell falls on both
                    if addresses := found[fights].get(kind):
                        times[fights][kind].append(browser.get(addresses[sample % len(addresses)])[0] * 1000)
    growth = {
        kind: median(times[many][kind]) / median(times[few][kind]) for kind in kinds if kind in found[few]
    }
    print(f"       {'ms, as p50 and p95':<44}{few:>14,}{many:>14,}")
    for kind in kinds:
        samples = (times[fights][kind] for fights in folders)
        cells = "".join(f"{median(one):8.1f}{p95(one):6.1f}" if one else f"{'none':>14}" for one in samples)
        print(f"       {kind:<44}{cells}" + (f"{growth[kind]:7.2f} times" if kind in growth else ""))
    worst, slowest = max(growth, key=growth.get), max(kinds, key=lambda kind: p95(times[many][kind]))
    report(
        f"The page that slows most from {few:,} to {many:,} finished fights, p50",
        f"{growth[worst]:.2f} times, {worst}",
        "1.5 times",
        growth[worst] <= 1.5,
    )
    longest = p95(times[many][slowest])
    report(f"The slowest of {len(kinds)} kinds, p95", f"{longest:.1f} ms, {slowest}", "50 ms", longest < 50)


async def stretch(watched, timed):
    """When each of the watched duel's rounds was sent its last move, and the other duel's receipts meanwhile."""
    rounds, receipts = [], []
    for _ in range(ROUNDS):
        receipts_of_round = await watched.one_at_a_time(1)
        rounds.append(time.monotonic() - receipts_of_round[-1])
        while time.monotonic() < rounds[-1] + BETWEEN_ROUNDS:
            receipts += await timed.one_at_a_time(1)
            await asyncio.sleep(0.02)
    return rounds, receipts


async def live(folder, fights):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    quiet, busy, delays = [], [], []
    with ngircd() as server, running(folder, server) as port:
        browsed = [address for kind in crawl(port, starts(fights), 10).values() for address in kind]
        run = int(time.time()) % 100_000  # a kept archive still has the last run's duels
        timed = await Duel.open(server.port, f"t{run}", ARENA)
        watched = await Duel.open(server.port, f"w{run}", ARENA)
        with read_database(folder / "logs") as db:
            number = Journals(db).last_number()
        await timed.one_at_a_time(50)
        for _ in range(STRETCHES):
            quiet += (await stretch(watched, timed))[1]
            with crowd(port, number, SPECTATORS, browsed) as arrivals:
                rounds, receipts = await stretch(watched, timed)
            busy += receipts
            for seen in arrivals:
                assert len(seen) == ROUNDS, f"a spectator had {len(seen)} updates for {ROUNDS} rounds"
                delays += [at - played for at, played in zip(seen, rounds, strict=True)]
    report(
        f"From a round's last move to the last of {SPECTATORS} spectators",
        f"{max(delays) * 1000:.0f} ms at worst, p50 {median(delays) * 1000:.0f} ms",
        "1 s",
        max(delays) < 1,
    )
    report(
        f"Receipts meanwhile, with {PAGES_A_SECOND} pages a second too, p50",
        f"{median(busy) * 1000:.2f} ms against {median(quiet) * 1000:.2f} ms when quiet; "
        f"p95 {p95(busy) * 1000:.2f} against {p95(quiet) * 1000:.2f}",
        "1.5 times",
        median(busy) <= 1.5 * median(quiet),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="pages, live; default: both")
    parser.add_argument("--fights", type=int, default=100_000, help="it is compared with a tenth as many")
    parser.add_argument("--keep", type=Path, help="build the archives here, or use those that are")
    asked = parser.parse_args()
    if not set(asked.parts) <= {"pages", "live"}:
        parser.error("the parts are pages and live")
    if asked.fights < FEWEST:
        parser.error(f"with fewer than {FEWEST} fights, some of the pages that are timed do not exist")
    with tempfile.TemporaryDirectory() as scratch:
        home = (asked.keep or Path(scratch)).absolute()
        folders = {fights: home / str(fights) for fights in (asked.fights // 10, asked.fights)}
        if not all(folder.exists() for folder in folders.values()):
            started = time.perf_counter()
            site_archive.build(home, list(folders))
            print(f"       Built the archives in {time.perf_counter() - started:.0f} s", flush=True)
        if "pages" in asked.parts or not asked.parts:
            pages(folders)
        if "live" in asked.parts or not asked.parts:
            asyncio.run(live(folders[asked.fights], asked.fights))


if __name__ == "__main__":
    main()
