"""The work of `gorbot check`: trying everything that a config promises, without proctoring anything."""

import asyncio
import logging
import os
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gorbot.base.addresses import MailProblem
from gorbot.base.problems import FileProblem
from gorbot.cli.common import progress_bar, tracking
from gorbot.config.settings import Settings
from gorbot.config.site_slips import site_warnings
from gorbot.config.web import Listen
from gorbot.engine.mail import smtp
from gorbot.engine.mail.smtp import mail_server
from gorbot.platforms.discord.server import discord_server
from gorbot.platforms.irc.connection import connect_once
from gorbot.platforms.irc.link import IrcLink
from gorbot.platforms.irc.server import Server
from gorbot.platforms.irc.settings import irc_server
from gorbot.platforms.retrying import Failure
from gorbot.platforms.seam import Heard, Link, User
from gorbot.store.backups.damage import check_folder
from gorbot.store.database import FILE_NAME, require_whole
from gorbot.store.engine_check import require_sqlite

JOIN_WITHIN = 30  # seconds, and the time that the pace adds for each channel
LINES_TO_JOIN = 5
MAIL_WITHIN = 30


class Deaf:
    """A listener that takes no notice."""

    def heard(self, link: Link, message: Heard) -> None: ...
    def user_seen(self, link: Link, user: User) -> None: ...
    def user_gone(self, link: Link, user: User) -> None: ...
    def entered(self, link: Link, channel: str) -> None: ...
    def left(self, link: Link, channel: str) -> None: ...
    def blocked(self, link: Link, user: User, by_user: bool) -> None: ...


def check_all(settings: Settings) -> Iterator[tuple[str, str | None]]:
    """Yield the name of each thing that is tried, with what was wrong with it or None."""
    logging.getLogger("gorbot").addHandler(logging.NullHandler())
    # First, so that a password which cannot be fetched or safely sent is refused before any connection.
    servers = [irc_server(network) for network in settings.networks if network.platform == "irc"]
    on_discord = [
        (discord_server(one), one.proctors) for one in settings.networks if one.platform == "discord"
    ]
    mailer = mail_server(settings.mail) if settings.mail else None
    yield f"data_dir {_shown(settings.data_dir)}", _try_folder(settings.data_dir)
    yield "database", _try_database(settings.data_dir)
    if settings.backups.keep:
        yield f"backups {_shown(settings.places.backups)}", _try_folder(settings.places.backups)
    if settings.web:
        yield f"web {settings.web.url}/", _try_port(settings.web.listen) if settings.web.listen else None
    for warning in site_warnings(settings):
        print(f"note  {warning}", flush=True)
    for server in servers:
        yield f"network {server.name}", asyncio.run(_try_network(server))
    if mailer:
        try:
            smtp.rehearse(replace(mailer, timeout=MAIL_WITHIN))
            yield "mail", None
        except MailProblem as problem:
            yield "mail", str(problem)
    for bot, proctors in on_discord:
        from gorbot.cli.checkup_discord import check_network

        yield from check_network(bot, proctors)


def _shown(path: Path) -> str:
    return str(path) if str(path).isprintable() else repr(str(path))


def _try_folder(wanted: Path) -> str | None:
    folder = next(path for path in (wanted.absolute(), *wanted.absolute().parents) if os.path.exists(path))
    usable = folder.is_dir() and os.access(folder, os.W_OK)
    return None if usable else f"{folder} is not a folder that this user can write to"


def _try_database(data_dir: Path) -> str | None:
    path = data_dir / FILE_NAME
    try:
        require_sqlite()
        require_whole(data_dir)
        if not (os.path.isfile(path) and path.stat().st_size):  # the first start will make it
            return None
        with progress_bar() as bar:
            check_folder(data_dir, tracking(bar, "Checking"))
    except FileProblem as problem:
        return str(problem)
    return None


def _try_port(listen: Listen) -> str | None:
    from gorbot.web.serving.ports import PortProblem, is_a_site, open_port

    try:
        for opened in open_port(listen):
            opened.close()
    except PortProblem as problem:
        if not (problem.in_use and is_a_site(listen)):
            return str(problem).removeprefix("web.")
    return None


async def _try_network(server: Server) -> str | None:
    link = IrcLink(replace(server, recovers_nick=False), Deaf())
    each = LINES_TO_JOIN / min(server.lines_per_second or 1, 1)
    deadline = time.monotonic() + JOIN_WITHIN + each * len(link.rooms)
    problems: list[str] = []

    def settled() -> bool:
        outside = [room for room in link.rooms if not link.is_in(room.name)]
        problems[:] = [room.problem or f"channel: no answer from {room.name}" for room in outside]
        return all(room.problem for room in outside) or (link.registered and time.monotonic() > deadline)

    try:
        await connect_once(link, until=settled)
    except Failure as failure:
        return str(failure)
    return "; ".join(problems) or None
