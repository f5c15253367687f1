"""Many people on the play page of `gorbot run`, first alone and then with a crowd. Linux only; about three minutes.

python -m benchmarks.play [--short] [--people 200] [--keep FOLDER]

They are in a room with no IRC, on a site with an archive. Each duel starts a round every 10 s, at a phase of its
own. Its moves come within 4 s, and each pose 2 to 3 s after the cue or the pose before. The last pose decides the
round. When a duel ends, the pair fight again. Each first duel has a head start, so that duels end in both stretches.
The people, the crowd and Chromium share the machine with the bot, at its priority.
"""

import argparse
import asyncio
import gc
import os
import resource
import shutil
import tempfile
import time
from contextlib import AsyncExitStack, ExitStack, contextmanager
from pathlib import Path
from statistics import median

from playwright.async_api import async_playwright

from benchmarks import site_archive
from benchmarks.play_people import ROUND, Arena, ChromiumPair, HttpPair, Tally
from benchmarks.site import FEWEST, SPECTATORS, p95, starts
from benchmarks.site_readers import PAGES_A_SECOND, crawl, crowd
from benchmarks.speed import report
from gorbot.store.database import read_database
from gorbot.store.journals import Journals
from tests.support.ircd import Bot, free_port, program, toml, until

SECONDS = 70  # in each stretch
SHORT = 22
RECEIPT = 0.1  # the targets, at p95
CALL = 0.3
FIRST_LOAD = 100_000  # bytes


@contextmanager
def running(folder, port):
    """Run the bot with its usual limits, but for that on pages a minute: the crowd fetches all from one address."""
    rooms = {name: {"publish": room["publish"]} for name, room in site_archive.ROOMS.items()}
    network = site_archive.SETTINGS | {"platform": "web", "rooms": rooms}
    web = {"listen": port, "play": True, "limits": {"requests_per_minute": 0}}
    with Bot(folder, 0) as bot:
        bot.config.write_text(f"networks = {toml([network])}\nweb = {toml(web)}\n")
        bot.start(wait=False).logs("/play#")  # the host's link
        bot.logs("The site is at")
        with read_database(folder / "logs") as db:
            until(lambda: Journals(db).unfiled() is None, "the bot to finish filing")
        yield bot


def processor_seconds(bot):
    """Give the time that the bot and its site have used."""
    pid = bot.process.pid
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    (site,) = (one for one in children if b"gorbot.web.serving" in Path(f"/proc/{one}/cmdline").read_bytes())
    rows = (Path(f"/proc/{one}/stat").read_text().rpartition(")")[2].split() for one in (pid, site))
    return [(int(row[11]) + int(row[12])) / os.sysconf("SC_CLK_TCK") for row in rows]


def report_times(figure, times, target):
    if len(times) < 2:
        report(figure, "too few came in the time", f"{target * 1000:.0f} ms at p95", False)
        return
    spread = f"p50 {median(times) * 1000:.0f} ms, p95 {p95(times) * 1000:.0f} ms"
    value = f"{spread}, at worst {max(times) * 1000:.0f} ms of {len(times):,}"
    report(figure, value, f"{target * 1000:.0f} ms at p95", p95(times) <= target)


async def stretch(title, arena, bot, duels, seconds):
    arena.tally = tally = Tally()
    before, own = processor_seconds(bot), time.process_time()
    await asyncio.sleep(seconds)
    arena.tally, own = Tally(), time.process_time() - own
    used = [after - earlier for after, earlier in zip(processor_seconds(bot), before, strict=True)]
    requests = tally.requests.total()
    print(
        f"       {title}: {len(tally.calls):,} rounds of about {duels * seconds // ROUND:,} due, "
        f"{tally.ended} duels ended, {requests / seconds:.0f} requests a second "
        f"({tally.requests['news'] / requests:.0%} for news), {tally.retries} tried again"
    )
    report_times("From a tap to its receipt", tally.receipts, RECEIPT)
    report_times("From the last pose to the call, for both", tally.calls, CALL)
    report_times("In Chromium, from a tap to its receipt on screen", tally.receipts_on_screen, RECEIPT)
    report_times("In Chromium, from the last pose to the call on both screens", tally.calls_on_screen, CALL)
    costs = (
        f"{who} {spent / requests * 1000:.2f} ms ({spent / seconds:.0%} of a core)"
        for who, spent in zip(("the bot", "the site", "these clients"), (*used, own), strict=True)
    )
    print(f"       All processor time, by players' request: {', '.join(costs)}", flush=True)


def report_first_load(loaded, elsewhere):
    parts = ", ".join(f"{path} {size:,}" for path, size in loaded.most_common())
    report(
        "A guest's first load, from the link to the moves",
        f"{loaded.total():,} bytes ({parts}), and {len(elsewhere)} requests to other sites",
        f"{FIRST_LOAD:,} bytes, and none",
        loaded.total() < FIRST_LOAD and not elsewhere,
    )


async def measure(bot, port, duels, seconds):
    arena = Arena(f"http://127.0.0.1:{port}", site_archive.SETTINGS["channels"][0])
    # Before any duel, so that the crowd fetches only pages that stay as they are.
    browsed = [address for kind in crawl(port, starts(FEWEST), 10).values() for address in kind]
    async with AsyncExitStack() as stack:
        chromium = (await stack.enter_async_context(async_playwright())).chromium
        browser = await chromium.launch(
            executable_path=program("chromium"), args=["--disable-gpu", "--disable-quic"]
        )
        on_screen = ChromiumPair(arena, await stack.enter_async_context(browser))
        report_first_load(*await on_screen.meet())
        pairs = [HttpPair(arena, number, endless=not number) for number in range(duels - 1)]
        for pair in pairs:
            for person in pair.sides:
                stack.push_async_callback(person.close)
        group = await stack.enter_async_context(asyncio.TaskGroup())  # so one failure ends the run

        def start(work):
            stack.callback(group.create_task(work).cancel)

        for pair in pairs:
            await pair.meet(start)
        await asyncio.gather(*(pair.get_under_way() for pair in pairs))
        for pair in (on_screen, *pairs):
            start(pair.play())
        gc.disable()  # or this process's own pauses would be timed as the bot's
        await asyncio.sleep(ROUND)  # until every duel is under way
        await stretch(f"{2 * duels} people", arena, bot, duels, seconds)
        seats, watched = stack.enter_context(ExitStack()), pairs[0].sides[0].fight["number"]
        arrivals = await asyncio.to_thread(seats.enter_context, crowd(port, watched, SPECTATORS, browsed))
        title = f"With {SPECTATORS} spectators of one duel, and up to {PAGES_A_SECOND} pages a second"
        await stretch(title, arena, bot, duels, seconds)
        await asyncio.to_thread(seats.close)
        assert all(arrivals), "a spectator had no update"
    assert "ERROR" not in (logged := bot.output.read_text()), logged


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--short", action="store_true", help=f"stretches of {SHORT} s, and not {SECONDS} s")
    parser.add_argument("--people", type=int, default=200, help="two of them are in Chromium")
    parser.add_argument("--keep", type=Path, help="build the archive here, or use the one that is")
    asked = parser.parse_args()
    if not 4 <= asked.people <= 1000:
        parser.error("give from 4 to 1000 people, which is as many as a site usually lets in")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with tempfile.TemporaryDirectory() as scratch:
        home, port = (asked.keep or Path(scratch)).absolute(), free_port()
        if not (home / str(FEWEST)).exists():
            site_archive.build(home, [FEWEST])
        with running(shutil.copytree(home / str(FEWEST), Path(scratch) / "bot"), port) as bot:
            asyncio.run(measure(bot, port, asked.people // 2, SHORT if asked.short else SECONDS))


if __name__ == "__main__":
    main()
