"""What tournaments, titles, scenes, captives and publishing have in common: the moments at which each is asked."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gorbot.fights.events import Player, Terms
from gorbot.proctor.bouts import Decided
from gorbot.proctor.network import Network
from gorbot.rules.notes import Note
from gorbot.store.characters import Character

if TYPE_CHECKING:
    from gorbot.proctor.app import App


class Feature:
    """Each call but `tick` runs within a job, so what it writes commits or fails with that job."""

    def __init__(self, app: App) -> None:
        self.app = app

    def start(self, network: Network) -> None:
        """The network's open fights are loaded, and it is about to connect."""

    def left(self, network: Network, channel: str) -> None:
        """The bot can no longer speak or hear there."""

    def decided(self, decided: Decided) -> None:
        """A fight has changed, and the records are up to date with it."""

    def tick(self) -> None:
        """Ten times a second."""

    def next_alarm(self) -> int | None:
        """When `tick` next has something to do."""
        return None

    def at_stake(self, network: Network, channel: str, terms: Terms, players: Sequence[Player]) -> list[Note]:
        """What the challenge line must say of a fight between these."""
        return []

    def about(self, network: Network, character: Character) -> list[Note]:
        """What `!record` and `!char` add."""
        return []

    def check_challenger(
        self, network: Network, channel: str, character: Character, opponent: Character | None = None
    ) -> None:
        """Refuse, if this character may not issue a challenge here."""

    def check_merge(self, old: int, new: int) -> None:
        """Refuse, if these two people cannot be one just now."""

    def check_deletion(self, character: Character) -> None:
        """Refuse, if this character is still needed."""

    def forget(self, person: int) -> None:
        """Their characters and seats are about to lose their owner."""
