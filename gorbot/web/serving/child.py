"""The work of the site's own process: it serves, logs through the bot, and ends when the bot does."""

import asyncio
import gc
import logging
import os
import pickle
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Thread

from gorbot.base.problems import FileProblem
from gorbot.config.library import load_library
from gorbot.config.settings import Settings
from gorbot.web.serving.bot_pipe import BotPipe
from gorbot.web.serving.connections import most_connections
from gorbot.web.serving.page_maker import PageMaker, Sender, make_pages
from gorbot.web.serving.ports import PortProblem

TRY_PORT_EVERY = 2  # seconds
REPEAT_AFTER = 60  # seconds before one place in the code may log again
SPARE_FILES = 1200  # for the database, and for connections that are accepted only to be refused
MAX_LINE = 8000
SWITCH_THREADS = 0.001
COLLECT_AFTER = 50_000  # more objects; each collection walks those of every open stream, while taps wait

log = logging.getLogger(__name__)


_writing = Lock()


def _to_the_bot(line: bytes) -> None:
    with _writing, suppress(OSError):
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()


class ToTheBot(logging.Handler):
    """A handler that sends log lines to the bot, but so few that no reader can fill its log or keep it busy."""

    def __init__(self, write: Callable[[bytes], None]) -> None:
        super().__init__()
        self._write = write
        self._quiet_until: dict[tuple[str, int], float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        place, now = (record.pathname, record.lineno), time.monotonic()
        if now < self._quiet_until.get(place, now):
            return
        self._quiet_until[place] = now + REPEAT_AFTER
        own = record.name.startswith("gorbot")  # a library's details may quote a request
        text = record.getMessage() if own else f"The site: {record.getMessage().splitlines()[0]}"
        if record.exc_info and (error := record.exc_info[1]):
            where = "".join(traceback.format_tb(error.__traceback__, limit=-12))
            text += f": {error}" if isinstance(error, FileProblem) else f"\n{where}{type(error).__name__}"
        line = "\t".join(text.splitlines())[-MAX_LINE:]
        self._write(f"{record.levelno} {line}\n".encode(errors="replace"))


def _hear_the_bot(pipe: int, bot: BotPipe) -> None:
    """Pass on the bot's answers, and exit when its end of the pipe closes, as it does even if the bot is killed."""
    with suppress(OSError), open(pipe, "rb") as answers:
        for line in answers:
            bot.answered(line)
    os._exit(0)


def _allow_files(wanted: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))


async def _serve(settings: Settings, bot: BotPipe) -> None:
    from gorbot.web.serving.server import serving

    assert settings.web
    _allow_files(most_connections(settings.web) + SPARE_FILES)
    library, told = load_library(settings), ""
    pages = PageMaker(settings, _to_the_bot) if settings.plays else None
    while True:
        try:
            async with serving(settings, library, bot=bot, pages=pages) as url:
                gc.freeze()
                gc.set_threshold(COLLECT_AFTER)
                sys.setswitchinterval(SWITCH_THREADS)
                log.info("The site is at %s/ (listening on %s).", url, settings.web.listen)
                await asyncio.Event().wait()
        except PortProblem as problem:
            if told != str(problem):
                log.error("%s Fights go on, and the site starts as soon as it can.", told := str(problem))
            await asyncio.sleep(TRY_PORT_EVERY)


def main() -> None:
    logging.basicConfig(level=logging.INFO, handlers=[ToTheBot(_to_the_bot)])
    try:
        settings = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        return  # the bot has gone already
    # On Windows, loading a library can hang for as long as a thread waits on standard input itself.
    pipe = os.dup(sys.stdin.fileno())
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    bot = BotPipe(_to_the_bot)
    Thread(target=_hear_the_bot, args=(pipe, bot), daemon=True).start()
    try:
        asyncio.run(_serve(settings, bot))
    except Exception:
        log.exception("The site has failed")
        sys.exit(1)


def main_of_the_page_maker() -> None:
    from gorbot.web.site import Site

    answers = Sender(sys.stdout.buffer)
    logging.basicConfig(level=logging.INFO, handlers=[ToTheBot(lambda line: answers.send((None, line)))])
    with suppress(EOFError):
        settings = pickle.load(sys.stdin.buffer)
        site = Site(settings, load_library(settings), settings.site)
        gc.freeze()
        sys.setswitchinterval(SWITCH_THREADS)
        make_pages(site, sys.stdin.buffer, answers)
