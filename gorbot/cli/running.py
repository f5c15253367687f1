"""The running bot: every network, the clocks and the chores, on one event loop."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from gorbot.app import App
from gorbot.cli.connecting import connector
from gorbot.config.library import Library
from gorbot.config.settings import Settings
from gorbot.engine.chores.off_loop import off_loop, run_off_loop
from gorbot.engine.chores.runner import Chores
from gorbot.engine.chores.stalls import watch_for_stalls
from gorbot.engine.chores.steady_clock import SteadyClock
from gorbot.engine.loading import read_at_start
from gorbot.engine.people.naming import prototypes
from gorbot.store.database import STORAGE_ERRORS, empty_log, grow_log, open_database
from gorbot.store.journals import Journals

TICK = 0.1  # seconds
WAKE_FOR = 0.02
CHORE_TICK = 0.3
WATCH_TICK = 60
LAST_BACKUP = 5  # how long a stop waits for one
SWITCH_THREADS = 0.0002  # a receipt waits this long for a busy thread, at each of a dozen calls to the system

log = logging.getLogger(__name__)


async def serve(
    settings: Settings,
    library: Library,
    ready: Callable[[], None] = lambda: None,
    serving: Callable[[], None] = lambda: None,
) -> bool:
    """Run until told to stop (True), or until every network has failed for good (False).

    `ready` is called once the database is open, and `serving` once the fights are loaded and the site is starting.
    """
    loop = asyncio.get_running_loop()
    connecting = {one.name: connector(one, settings) for one in settings.networks if one.platform != "web"}
    mailer = None
    if settings.mail:
        from gorbot.engine.mail.smtp import mail_server

        mailer = mail_server(settings.mail)
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows, where Ctrl-C cancels this task instead
            loop.add_signal_handler(number, stop.set)
    with open_database(settings.data_dir) as db:
        ready()
        grow_log(settings.data_dir)
        clock = SteadyClock(Journals(db))
        app = App(settings, library, db, loop.call_soon, clock, run=run_off_loop)
        app.timekeeper.most_at_once = WAKE_FOR
        chores, links = Chores(app, mailer), {name: connect(app) for name, connect in connecting.items()}
        for network in settings.networks:
            loaded = await off_loop(partial(read_at_start, settings.data_dir, network.name, clock()))
            if network.name in links:
                app.add_network(links[network.name].link, network, loaded)
            else:
                app.add_web_network(network, loaded)
        prototypes()  # or the first new name would hold up the loop
        sys.setswitchinterval(SWITCH_THREADS)
        gc.freeze()  # what is loaded by now stays, so the collector need not keep walking it
        gc.set_threshold(20_000)  # play makes few cycles, and a batch of moves makes many objects

        async def tick() -> bool:
            clock.follow(app)
            app.tick()
            return False

        always_up = [asyncio.Event().wait() for network in settings.networks if network.name not in links]
        networks = asyncio.gather(
            *(one.stay_connected() for one in links.values()), *always_up, return_exceptions=True
        )
        networks.add_done_callback(lambda _: stop.set())
        schedule = (
            (tick, TICK),
            (chores.send_letter, CHORE_TICK),
            (chores.file_fight, CHORE_TICK),
            (chores.watch_database, WATCH_TICK),
        )
        tasks = asyncio.gather(
            watch_for_stalls(),
            *(_repeat(chore, pause) for chore, pause in schedule),
            *([_serve_site(app)] if settings.gives_links else []),
            return_exceptions=True,
        )
        try:
            serving()
            _print_host_links(app)
            await stop.wait()
            return not networks.done()
        finally:
            tasks.cancel()
            app.timekeeper.heartbeat()
            app.transaction.commit()
            for link, _ in links.values():
                link.probe()  # so that what was just sent is not said again at the next start
            await asyncio.sleep(0 if networks.done() else 0.3)
            networks.cancel()
            await asyncio.gather(networks, tasks, return_exceptions=True)
            app.tick()
            app.transaction.commit()
            with suppress(TimeoutError):
                await asyncio.wait_for(chores.back_up(), LAST_BACKUP)
            with suppress(*STORAGE_ERRORS):
                empty_log(db, wait=3)  # so that a copy of the one file is whole
            log.info("Stopped." if app.transaction.failing else "Stopped. Every fight is saved.")


async def _serve_site(app: App) -> None:
    from gorbot.web.serving.supervisor import keep_serving

    await keep_serving(app.settings, app.desk.take)


def _print_host_links(app: App) -> None:
    """Print the link by which the host of each room without IRC becomes its proctor. The program's log never has it."""
    for network in (one for one in app.settings.networks if one.platform == "web"):
        with app.transaction.guard("making the host's link"):
            said = app.networks[network.name].plain(app.play.make_host_link(network.name))
            app.transaction.after(partial(print, said, flush=True))


async def _repeat(chore: Callable[[], Awaitable[bool]], pause: float) -> None:
    """Run a chore for ever, pausing whenever it found nothing to do."""
    while True:
        try:
            await asyncio.sleep(0 if await chore() else pause)
        except Exception:
            log.exception("Error in a background job")
            await asyncio.sleep(5)
