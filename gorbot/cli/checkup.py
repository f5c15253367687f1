"""Trying everything that a config promises, without proctoring anything."""

import asyncio
import logging
import os
import time
from collections.abc import Iterator

from gorbot import mail
from gorbot.config.settings import Settings
from gorbot.proctor.endpoints import irc_server, mail_server
from gorbot.transports.irc.connection import connect_once
from gorbot.transports.irc.link import IrcLink
from gorbot.transports.irc.server import Failure, Server
from gorbot.transports.messages import Heard, Link, User

JOIN_WITHIN = 30  # seconds, and a few more for each channel


class Deaf:
    """A listener that takes no notice."""

    def heard(self, link: Link, message: Heard) -> None: ...
    def user_seen(self, link: Link, user: User) -> None: ...
    def user_gone(self, link: Link, user: User) -> None: ...
    def entered(self, link: Link, channel: str) -> None: ...
    def left(self, link: Link, channel: str) -> None: ...
    def blocked(self, link: Link, user: User, by_user: bool) -> None: ...


def check_all(settings: Settings) -> Iterator[tuple[str, str | None]]:
    """Each thing tried, and what was wrong with it."""
    logging.getLogger("gorbot").addHandler(logging.NullHandler())
    folder = next(
        path
        for path in (settings.data_dir.absolute(), *settings.data_dir.absolute().parents)
        if path.exists()
    )
    usable = folder.is_dir() and os.access(folder, os.W_OK)
    yield (
        f"data_dir {settings.data_dir}",
        None if usable else f"{folder} is not a folder that this user can write to",
    )
    for network in settings.networks:
        yield f"network {network.name}", asyncio.run(_try_network(irc_server(network)))
    if settings.mail:
        try:
            with mail.session(mail_server(settings.mail)) as smtp:
                smtp.noop()
            yield "mail", None
        except mail.MailProblem as problem:
            yield "mail", str(problem)


async def _try_network(server: Server) -> str | None:
    link = IrcLink(server, Deaf())
    deadline = time.monotonic() + JOIN_WITHIN + 5 * len(link.rooms)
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
