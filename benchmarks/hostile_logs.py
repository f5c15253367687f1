"""How the time and memory of `gorbot verify --chat` grow with a hostile chat log. Each is tried at two sizes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LOGS = Path(__file__).parents[1] / "tests" / "verify" / "logs"
SIZES = (1, 4)  # megabytes
FILLINGS = {
    "others' talk": "2026-12-29 11:37:14\tVika\tAnd so we rode on to the river, as the sun went down.\n",
    "own moves": "2026-12-29 11:37:14\tMarcus\tparry\n",
    "wrapped rows": "   and on ((and on\n",
    "tags": "2026-12-29 11:37:14\tProctor\t[F1 R1] [F1 R2] (F1: rules= seal\n",
    "other fights' tags": "<Proctor> " + "[F2 R1] locked: a " * 20 + "\n",
    "blanks": " " * 4000 + "x\n",
    "figures": "11:" * 1500 + "\n",
    "brackets": "2026-12-29 11:37:14\tMarcus\t" + "(( ( [[ // " * 400 + "\n",
    "one long word": "2026-12-29 11:37:14\tMarcus\t" + "a." * 2400 + "@\n",
    "marks": "<" + "*-[" * 1500 + "\n",
    "one line": "a",
}


def main() -> None:
    rows = (LOGS / "swapped_last_move.honest.chat.txt").read_text(encoding="utf-8").splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "chat.log"
        for name, filling in FILLINGS.items():
            figures = []
            for size in SIZES:
                middle = filling * (size * 1_000_000 // len(filling))
                log.write_text("".join([*rows[:5], middle, "\n", *rows[5:]]), encoding="utf-8")
                command = ["-m", "gorbot", "verify", LOGS / "swapped_last_move.honest.json", "--chat", log]
                started = time.monotonic()
                with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE, text=True) as run:
                    answer, (_, _, used) = run.stdout.read(), os.wait4(run.pid, 0)
                figures.append(
                    f"{size} MB: {time.monotonic() - started:5.1f} s, {used.ru_maxrss // 1024:4} MB"
                )
            print(f"{name:20}", *figures, answer.partition(":")[0], sep=" | ", flush=True)


if __name__ == "__main__":
    main()
