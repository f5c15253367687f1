"""Speed and memory beside Sopel and Limnoria, on ngIRCd with its penalties off. Linux only; about ten minutes.

python -m benchmarks.speed [peers] [scale] [archive] [heavy]
"""

import asyncio
import gc
import re
import resource
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import archive, journals, peers
from benchmarks.load import Asker, Duel
from tests.support.ircd import ARENA, Bot, ngircd, shared_folder

RUNS = 5
CLIENTS = 20
FAIR_PEER = (
    "sopel, storing"  # it keeps each word in its own database before it answers, as gorbot keeps a move
)
ROOMS = [f"#room{n}" for n in range(100)]


def report(figure, value, target, met):
    print(f"{'met   ' if met else 'MISSED'} {figure}: {value} (target: {target})", flush=True)


@contextmanager
def fresh_bot(port, channels=(ARENA,)):
    with tempfile.TemporaryDirectory() as folder, Bot(Path(folder), port, channels=list(channels)) as bot:
        bot.start().logs(": in #", len(channels))
        yield bot


def resident_mib(bot):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{bot.process.pid}/status").read_text())[1]) / 1024


async def per_second(answers, jobs):
    started = time.perf_counter()
    await asyncio.gather(*jobs)
    return answers / (time.perf_counter() - started)


async def measure_peer(name, folder, command="echo", each=300):
    with ngircd() as server:
        askers = [await Asker.connect(server.port, f"C{n}", ARENA) for n in range(CLIENTS)]
        joined = askers[0].expect(f":{name}!")

        async def echoes(asker, count):
            return [
                await asker.timed(f"PRIVMSG {name} :.{command} word{n}x", f"word{n}x") for n in range(count)
            ]

        with peers.running(name, folder, server.port):
            await asyncio.wait_for(joined, 60)
            await echoes(askers[0], 200)
            return median(await echoes(askers[0], 1000)), await per_second(
                CLIENTS * each, [echoes(a, each) for a in askers]
            )


async def measure_gorbot():
    with ngircd() as server, fresh_bot(server.port, [ARENA, *ROOMS[: CLIENTS // 2]]):
        duels = [await Duel.open(server.port, n, ROOMS[n]) for n in range(CLIENTS // 2)]
        await duels[0].one_at_a_time(100)
        latency = median(await duels[0].one_at_a_time(500))
        return latency, await per_second(CLIENTS * 300, [duel.both_at_once(300) for duel in duels])


async def against_peers():
    with shared_folder() as folder:
        print("Peers:", *peers.install(folder))
        measures = {
            FAIR_PEER: partial(measure_peer, "sopel", folder, "keep", 50),
            **{name: partial(measure_peer, name, folder) for name in ("sopel", "limnoria", "floor")},
            "gorbot": measure_gorbot,
        }
        runs = {name: [] for name in measures}
        for _ in range(RUNS):  # in turn, so that a slow spell of the machine falls on them all
            for name, measure in measures.items():
                runs[name].append(await measure())
    latency, rate = (
        {name: median(run[n] for run in results) for name, results in runs.items()} for n in (0, 1)
    )
    for name in runs:
        print(
            f"       {name}: p50 {latency[name] * 1000:.2f} ms, {rate[name]:,.0f} a second with {CLIENTS} clients"
        )
    wait, pace = (figures["gorbot"] / figures[FAIR_PEER] for figures in (latency, rate))
    report("Move to durable receipt, p50", f"{wait:.2f} times the fair peer's", "0.4 or less", wait <= 0.4)
    report("Receipts a second", f"{pace:.1f} times the fair peer's", "6.5 or more", pace >= 6.5)


async def at_scale():
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with ngircd() as server, fresh_bot(server.port, [ARENA, *ROOMS]) as bot:
        long = await Duel.open(server.port, "long", ARENA)
        await long.one_at_a_time(20)
        new = median(await long.one_at_a_time(200))
        await long.one_at_a_time(780)
        old = median(await long.one_at_a_time(200))
        report(
            "Receipt from round 1,000 on",
            f"{old * 1000:.2f} ms against {new * 1000:.2f} ms when new",
            "1.5 times",
            old <= 1.5 * new,
        )
        duels = [await Duel.open(server.port, n, ROOMS[n % len(ROOMS)]) for n in range(999)]
        crowded = median([wait for duel in duels[::5] for wait in await duel.one_at_a_time(1)])
        report(
            "Receipt with 1,000 open fights", f"{crowded * 1000:.2f} ms", "1.5 times", crowded <= 1.5 * new
        )
        memory = []
        for _ in range(10):
            for start in range(0, len(duels), 50):
                await asyncio.gather(*(duel.both_at_once(10) for duel in duels[start : start + 50]))
            memory.append(resident_mib(bot))
        steps = ", ".join(f"{mib:.0f}" for mib in memory)
        flat = max(memory) <= 100 and memory[-1] < 1.05 * memory[1]
        report("MiB with 1,000 open fights, after each 10,000 rounds", steps, "100, and flat", flat)


async def with_archive():
    with ngircd() as server, tempfile.TemporaryDirectory() as name:
        asker = await Asker.connect(server.port, "Asker", ARENA)
        starts, ladders = ({10_000: [], 100_000: []} for _ in range(2))
        for fights in starts:
            (Path(name) / str(fights)).mkdir()
            archive.build(Path(name) / str(fights), fights)
        for fights in list(starts) * RUNS:
            with Bot(Path(name) / str(fights), server.port) as bot:
                started, joined = time.perf_counter(), asker.expect("127.0.0.1 JOIN")
                bot.start(wait=False)
                await joined
                starts[fights].append(time.perf_counter() - started)
                ladders[fights] += [
                    await asker.timed(f"PRIVMSG {ARENA} :!ladder", "10. ") for _ in range(100)
                ]
                gone = asker.expect("QUIT")
            await gone
    for figure, times in (("Start to join", starts), ("!ladder", ladders)):
        few, many = (median(values) * 1000 for values in times.values())
        report(
            f"{figure} with 100,000 finished fights",
            f"{many:.2f} ms against {few:.2f} ms with 10,000",
            "1.5 times",
            many <= 1.5 * few,
        )


def wait_for_file(path):
    while not path.exists():
        time.sleep(0.1)


async def beside_a_heavy_fight():
    with ngircd() as server, journals.staged() as scene:
        gc.freeze()  # as the bot does
        gc.set_threshold(20_000)
        journals.melee(scene)
        assert scene.fight().round > 200
        scene.say("Op", "!draw")
        print(
            f"       The longest job in playing it took {scene.longest[0] * 1000:.0f} ms: {scene.longest[1]}"
        )
        scene.app.db.exec_driver_sql(
            "UPDATE fights SET ended_at = 0"
        )  # long ago, so it is not loaded at the start
        scene.app.db.exec_driver_sql("UPDATE fights SET unfiled = 0")
        scene.app.db.commit()
        scene.close()
        with Bot(scene.folder, server.port, channels=[ARENA, ROOMS[0]], proctors=["Judge!*@*"]) as bot:
            bot.start().logs(": in #", 2)
            duel, judge = (
                await Duel.open(server.port, 0, ROOMS[0]),
                await Asker.connect(server.port, "Judge", ARENA),
            )
            waits = []

            async def play():
                while True:
                    waits.extend(await duel.one_at_a_time(1))
                    await asyncio.sleep(0.02)

            playing = asyncio.ensure_future(play())
            for line, answer in (
                *[("score F1", "[F1 over]")] * 5,
                ("log F1 here", "Page 1 of"),
                ("log F1 here 2", "Page 2 of"),
                ("log F1 here writing", "F1 brawl"),
                ("void F1 measured", "[F1 over] void"),
            ):
                print(
                    f"       {line}: answered in {await judge.timed(f'PRIVMSG Proctor :{line}', answer):.2f} s"
                )
            await asyncio.to_thread(wait_for_file, scene.folder / "logs" / "F1.html")
            playing.cancel()
            print(f"       Stalls logged: {re.findall('Stalled.*', bot.output.read_text())}")
    report(
        "Slowest receipt while a 40-fighter, 200-round fight is scored, paged, voided and filed",
        f"{max(waits) * 1000:.0f} ms of {len(waits)}, p50 {median(waits) * 1000:.1f} ms",
        "under 100 ms",
        max(waits) < 0.1,
    )


if __name__ == "__main__":
    parts = {
        "peers": against_peers,
        "scale": at_scale,
        "archive": with_archive,
        "heavy": beside_a_heavy_fight,
    }
    for part in sys.argv[1:] or parts:
        asyncio.run(parts[part]())
