"""The demo's site: a community's past is played in a moment, and then a duel goes on at a reader's pace."""

import signal
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from gorbot.cli.demo_arena import NETWORK, Arena
from gorbot.config.library import load_library
from gorbot.config.settings import Settings, check_settings
from gorbot.store.database import open_database
from gorbot.web.serving.server import serving_in_thread
from gorbot.web.site import wall_clock

ROUND = 12.0  # seconds


def demo_settings(folder: Path, port: int | None) -> Settings:
    # With no address to listen on, the server takes any free port.
    place = {"listen": port} if port else {"listen": "off", "url": "http://127.0.0.1"}
    web = {"title": "The Sardar Arena", **place}
    return check_settings("the demo", {"networks": [NETWORK], "web": web}, folder)


def serve_demo(port: int | None, browse: bool) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its folder goes then too
    with TemporaryDirectory(prefix="gorbot-demo-") as folder, suppress(KeyboardInterrupt):
        settings = demo_settings(Path(folder), port)
        library = load_library(settings)
        with open_database(settings.data_dir) as db, serving_in_thread(settings, library) as url:
            db.exec_driver_sql("PRAGMA synchronous=OFF")  # it is all thrown away
            print("Playing a few weeks of fights and a tournament...", flush=True)
            arena = Arena(settings, library, db, wall_clock())
            arena.play_history()
            rounds = arena.live()
            next(rounds)
            print(f"The site is at {url}/\nFollow a fight live at {url}/fights/F{next(rounds)}")
            print("Press Ctrl+C to stop. Nothing is kept.", flush=True)
            if browse:
                webbrowser.open(f"{url}/")
            while True:
                time.sleep(ROUND)
                arena.now = max(arena.now, wall_clock())
                next(rounds)
