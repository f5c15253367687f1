"""The whole bot: the engine with every feature and platform. No other module names them all."""

import secrets
import time
from collections.abc import Callable, Mapping
from typing import Any

from sqlalchemy import Connection

from gorbot.commands.hearing import Hearing
from gorbot.commands.history import KeptHistory
from gorbot.commands.menu import CommandMenu
from gorbot.commands.registry import command_table
from gorbot.config.library import Library
from gorbot.config.settings import Network as NetworkSettings
from gorbot.config.settings import Settings
from gorbot.engine.background import Runner, at_once
from gorbot.engine.core import Engine
from gorbot.engine.outcomes import Outcomes
from gorbot.engine.people.giving_phrases import PhrasesForEntrants
from gorbot.engine.people.restored import Restored
from gorbot.engine.people.unmerged import Unmerged
from gorbot.engine.slain import Forfeits
from gorbot.engine.transaction import Action
from gorbot.features.captives import commands as captives
from gorbot.features.captives.queries import Captures
from gorbot.features.captives.service import Captives
from gorbot.features.play import commands as play
from gorbot.features.play.desk import Desk
from gorbot.features.play.service import Play
from gorbot.features.prizes.service import Handovers
from gorbot.features.publishing.commands import links, publish
from gorbot.features.publishing.service import Publishing
from gorbot.features.ratings.commands import seasons, standings
from gorbot.features.ratings.queries.records import Records
from gorbot.features.ratings.service import Ratings
from gorbot.features.scenes import commands as scenes
from gorbot.features.scenes.service import Scenes
from gorbot.features.titles import commands as titles
from gorbot.features.titles.service import Titles
from gorbot.features.tournaments.commands import bracket, entering
from gorbot.features.tournaments.service import Tournaments
from gorbot.fights.state import Fight
from gorbot.journal.series import Series
from gorbot.platforms.console import ConsoleLink
from gorbot.platforms.seam import Link
from gorbot.platforms.web import PageLink
from gorbot.store.ledgers import Deaths, Ledgers

COMMANDS = command_table(
    command
    for module in (standings, seasons, links, publish, entering, bracket, titles, captives, scenes, play)
    for command in module.COMMANDS
)
LEDGERS: Ledgers = (Deaths, Records, Captures)
SERIES: dict[str, Series[Any, Any]] = {
    feature.series.letter: feature.series for feature in (Tournaments, Titles, Scenes)
}


def wall_clock() -> int:
    return time.time_ns() // 1_000_000


class App(Engine):
    def __init__(
        self,
        settings: Settings,
        library: Library,
        db: Connection,
        soon: Callable[[Action], object],
        clock: Callable[[], int] = wall_clock,
        entropy: Callable[[int], str] = secrets.token_hex,
        run: Runner = at_once,
    ) -> None:
        super().__init__(settings, library, db, LEDGERS, soon, clock, entropy, run)
        self.add(Outcomes(self))
        self.ratings = self.add(Ratings(self))
        self.add(Handovers(self))
        self.publishing = self.add(Publishing(self))
        self.titles = self.add(Titles(self))
        self.tournaments = self.add(Tournaments(self))
        self.captives = self.add(Captives(self))
        self.scenes = self.add(Scenes(self))
        self.add(Unmerged(self))
        self.add(PhrasesForEntrants(self))
        self.add(Restored(self))
        self.listener = Hearing(self, COMMANDS)
        self.history, self.menu = KeptHistory(self, COMMANDS), CommandMenu(self, COMMANDS)
        self.play = self.add(Play(self, self.listener))
        self.desk = self.add(Desk(self, self.play, COMMANDS))
        self.add(Forfeits(self))

    def add_network(
        self, link: Link, network: NetworkSettings, loaded: Mapping[int, Fight | Exception] | None = None
    ) -> None:
        """Take up a network, with the play page as a second way into it if the host has turned that on."""
        super().add_network(PageLink(link, self.play.tell) if self.settings.plays else link, network, loaded)

    def add_web_network(
        self, network: NetworkSettings, loaded: Mapping[int, Fight | Exception] | None = None
    ) -> None:
        """Take up a network whose rooms are reached only through the page. It is a console with nobody at it."""
        empty = ConsoleLink(network.name, network.nick, self.listener, lambda target, message: None)
        self.add_network(empty, network, loaded)
        for channel in network.channels:
            empty.enter(channel)
