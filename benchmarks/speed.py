"""Speed and memory beside Sopel and Limnoria, on ngIRCd with its penalties off. Linux only; about ten minutes.

python -m benchmarks.speed [peers] [scale] [archive]
"""

import asyncio
import re
import resource
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks import archive, peers
from benchmarks.load import Asker, Duel
from tests.support.ircd import ARENA, Bot, ngircd, shared_folder

RUNS = 5
CLIENTS = 20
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


async def measure_peer(name, folder):
    with ngircd() as server:
        askers = [await Asker.connect(server.port, f"C{n}", ARENA) for n in range(CLIENTS)]
        joined = askers[0].expect(f":{name}!")

        async def echoes(asker, count):
            return [await asker.timed(f"PRIVMSG {name} :.echo word{n}x", f"word{n}x") for n in range(count)]

        with peers.running(name, folder, server.port):
            await asyncio.wait_for(joined, 60)
            await echoes(askers[0], 200)
            return median(await echoes(askers[0], 1000)), await per_second(
                CLIENTS * 300, [echoes(a, 300) for a in askers]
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
        runs = {"sopel": [], "limnoria": [], "gorbot": []}
        for _ in range(RUNS):  # in turn, so that a slow spell of the machine falls on all three
            for name, results in runs.items():
                results.append(await (measure_gorbot() if name == "gorbot" else measure_peer(name, folder)))
    latency, rate = (
        {name: median(run[n] for run in results) for name, results in runs.items()} for n in (0, 1)
    )
    for name in runs:
        print(
            f"       {name}: p50 {latency[name] * 1000:.2f} ms, {rate[name]:,.0f} a second with {CLIENTS} clients"
        )
    slower = latency.pop("gorbot") / min(latency.values())
    faster = rate.pop("gorbot") / max(rate.values())
    report(
        "Move to durable receipt, p50", f"{slower:.2f} times the faster peer's echo", "1 or less", slower <= 1
    )
    report("Receipts a second", f"{faster:.2f} times the better peer's echoes", "1.5 or more", faster >= 1.5)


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
        flat = max(memory) < 120 and memory[-1] < 1.05 * memory[1]
        report("MiB with 1,000 open fights, after each 10,000 rounds", steps, "under 120, and flat", flat)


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


if __name__ == "__main__":
    parts = {"peers": against_peers, "scale": at_scale, "archive": with_archive}
    for part in sys.argv[1:] or parts:
        asyncio.run(parts[part]())
