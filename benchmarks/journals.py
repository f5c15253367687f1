"""The size of journals, and the memory that filing and verifying long ones takes: python -m benchmarks.journals"""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support import long_fights
from tests.support.scene import Scene

# Nobody can be hurt, so the fight runs to its last round.
_ARMOURED = """extends = "tirikelu"
max_rounds = 200
limits.armour = [0, 50]
sheets.soldier.armour = 50
"""
_FILE = """
from pathlib import Path
from gorbot.chat.catalogue import standard
from gorbot.chat.voice import Narrator
from gorbot.proctor.jobs.write_transcripts import file_transcripts
import gorbot.cli.running
file_transcripts(Path("logs"), 1, Narrator(standard(), str))
"""
_VERIFY = "from gorbot.api import verify_transcript; verify_transcript('logs/F1.json')"
_PEAK = "\nprint(next(line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')))"


@contextmanager
def staged():
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "packs").mkdir()
        (Path(folder) / "packs" / "armoured.toml").write_text(_ARMOURED)
        scene = Scene(Path(folder))
        try:
            yield scene
        finally:
            scene.close()


def measured(measure, *arguments):
    with staged() as scene:
        return measure(scene, *arguments)


def sizes():
    print(f"A duel round without poses: {measured(long_fights.duel_round):.0f} bytes")
    for pack in ("gor", "anorak-a", "anorak-c", "tirikelu", "heroic"):
        few, many = (measured(long_fights.fighter_round, pack, fighters) for fighters in (4, 40))
        print(
            f"{pack}, a fighter's round: {few:.0f} bytes among 4, {many:.0f} among 40 ({many / few:.2f} times)"
        )
    with staged() as scene:
        size = long_fights.sea_posts(scene, 300)
        print("A sea post:", ", ".join(f"{size(post)} bytes at post {post}" for post in (3, 34, 300)))


def melee(scene):
    long_fights.crowd(scene, "armoured", 40)
    long_fights.play_on(scene, lambda fight: False)


def wordy_duel(scene):
    scene.duel("")
    for _ in range(5000):
        scene.round(Marcus="cut", Tarl="cut")
        for nick in ("Marcus", "Tarl"):
            for end in (*["+"] * 9, "."):
                scene.say(nick, f"/me circles{', and circles 🗡' * 16} {end}")
        scene.wait("5s")


def memory():
    for name, play in (
        ("40 fighters, 200 rounds of Tirikelu", melee),
        ("A duel of 5,000 rounds, with ten-line poses", wordy_duel),
        ("A sea fight of 2,000 posts", lambda scene: long_fights.sea_posts(scene, 2000)),
    ):
        with staged() as scene:
            play(scene)
            scene.say("Op", "!void measured")
            filing, verifying = (
                int(subprocess.check_output([sys.executable, "-c", code + _PEAK], cwd=scene.folder)) // 1024
                for code in (_FILE, _VERIFY)
            )
            megabytes = (scene.folder / "logs" / "F1.json").stat().st_size / 1e6
            print(f"{name}: {megabytes:.0f} MB; {filing} MiB to file, {verifying} MiB to verify", flush=True)


if __name__ == "__main__":
    sizes()
    memory()
