"""A hundred duels at once on `gorbot run`, against the stand-in for Discord with its limits on. Linux only.

python -m benchmarks.discord_duels [--duels 100] [--channels 20]

The stand-in allows 50 requests a second, and five messages in 5 s in each channel. The duels open within 10 s of each
other. A fighter presses a move 1 to 4 s after the call, and types a pose 2 to 3 s after the cue or the pose before.
One side always wins the round, and a duel that has not ended after 85 s is yielded. It takes under two minutes.
"""

import argparse
import asyncio
import gc
import random
import re
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.play import report_times
from benchmarks.play_people import MOVE_WITHIN, POSE, POSE_AFTER, name_of
from benchmarks.speed import report
from gorbot.api import verify_transcript
from tests.support.discord_server import DiscordServer
from tests.support.ircd import Bot, toml, until

OPEN_WITHIN = 10  # seconds
YIELD_AFTER = 85
PATIENCE = 20
LOOK_EVERY = 0.1
RECEIPT = 0.1  # the targets
MEMORY = 140  # MiB


class Duel:
    def __init__(self, guild, channel, number):
        self._channel, self._chance, self._read = channel, random.Random(number), 0
        self._sides = [guild.add_member(name_of(2 * number + side)) for side in (0, 1)]
        self.presses, self.rounds, self.ending = [], 0, ""

    async def _sees(self, pattern):
        """Wait for the bot's next message that matches. It looks now and then, as a person does."""
        async with asyncio.timeout(PATIENCE):
            while True:
                for message in self._channel.messages[self._read :]:
                    self._read += 1
                    if (
                        message.author.bot
                        and not message.ephemeral_to
                        and re.search(pattern, message.content)
                    ):
                        return message
                await asyncio.sleep(LOOK_EVERY)

    async def _pause(self, seconds):
        await asyncio.sleep(self._chance.uniform(*seconds))

    async def _move(self, side, call, label):
        await self._pause((1, MOVE_WITHIN))
        self.presses.append(side.press(call, label))

    async def play(self, ends_at):
        first, second = self._sides
        await self._pause((0, OPEN_WITHIN))
        first.slash(self._channel, "duel", opponent=second, terms="stakes=honor")
        challenge = await self._sees(f"{first.name} challenges")
        fight = re.search(r"\((F\d+):", challenge.content)[1]
        await self._pause((1, MOVE_WITHIN))
        second.press(challenge, "Accept")
        while "over]" not in (call := await self._sees(rf"\[{fight} (R\d+\] {first.name}|over)")).content:
            if not call.buttons:  # the last round's score, which its end follows
                continue
            if time.monotonic() > ends_at:
                self.ending = "yielded"
                second.slash(self._channel, "yield")
                continue
            await asyncio.gather(
                self._move(first, call, "cut to head"), self._move(second, call, "stop thrust")
            )
            cue = await self._sees(rf"\[{fight} R\d+\] write")
            for side in sorted(self._sides, key=lambda one: cue.content.rindex(one.name)):
                await self._pause(POSE_AFTER)
                side.say(self._channel, f"*{POSE.strip()}*")
            self.rounds += 1
        self.ending = self.ending or "fought out"


async def measure(folder, count, channel_count):
    async with DiscordServer() as server:
        guild = server.add_guild("Ar")
        channels = [guild.add_channel(f"arena-{number}") for number in range(channel_count)]
        duels = [Duel(guild, channels[number % channel_count], number) for number in range(count)]
        network = {"name": "city", "platform": "discord", "token": server.token, "api": server.api}
        with Bot(folder, 0) as bot:
            bot.config.write_text(
                f"networks = {toml([network | {'channels': [str(c.id) for c in channels]}])}\n"
            )
            await asyncio.to_thread(bot.start(wait=False).logs, "connected to Discord")
            await asyncio.sleep(1)
            gc.disable()  # or this process's own pauses would be timed as the bot's
            began = time.monotonic()
            await asyncio.gather(*(duel.play(began + YIELD_AFTER) for duel in duels))
            seconds, files = time.monotonic() - began, [folder / f"logs/F{n + 1}.json" for n in range(count)]
            await asyncio.to_thread(until, lambda: all(path.exists() for path in files), "the transcripts")
            status = await asyncio.to_thread(Path(f"/proc/{bot.process.pid}/status").read_text)
            times = await asyncio.to_thread(Path(f"/proc/{bot.process.pid}/schedstat").read_text)
            ran, waited = (int(one) / 1e9 for one in times.split()[:2])
            await asyncio.to_thread(bot.stop)
    assert "ERROR" not in (logged := bot.output.read_text()), logged
    assert not server.breaches, server.breaches
    for path in files:
        verify_transcript(path)
    presses = [press for duel in duels for press in duel.presses]
    endings = ", ".join(f"{n} {how}" for how, n in Counter(duel.ending for duel in duels).most_common())
    print(
        f"       {count} duels in {channel_count} channels for {seconds:.0f} s: "
        f"{sum(duel.rounds for duel in duels):,} rounds, {endings}, {len(server.requests):,} requests"
    )
    print(f"       The bot ran for {ran:.1f} s, and waited {waited:.1f} s for a core that others were using")
    report(
        "Interactions missed", f"{len(server.missed)} of {len(server.interactions):,}", 0, not server.missed
    )
    report("429s drawn", server.rate_limited, 0, not server.rate_limited)
    assert all("locked" in press.text for press in presses if not press.missed), "a press had no receipt"
    receipts = [press.shown_at - press.made_at for press in presses if not press.missed]
    report_times("From a press to its receipt", receipts, RECEIPT)
    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
    report("The bot's peak memory", f"{peak:.0f} MiB", f"under {MEMORY} MiB", peak < MEMORY)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--duels", type=int, default=100)
    parser.add_argument("--channels", type=int, default=20)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), asked.duels, asked.channels))


if __name__ == "__main__":
    main()
