"""The moments at which the engine tells a feature something, or asks it something.

A feature overrides the hooks that concern it. This is also how one feature hears of another, since none imports
another. Each hook but `tick` runs within a job, so what it writes commits or fails with that job.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from gorbot.base.messages import Choice
from gorbot.base.notes import Note
from gorbot.engine.network import Network, Part
from gorbot.engine.sittings import Decided, Sitting
from gorbot.fights.events import Player, Terms
from gorbot.fights.state import Fight
from gorbot.platforms.seam import Heard, User
from gorbot.store.outbox import Pending
from gorbot.store.people.characters import Character
from gorbot.store.series import SeriesJournals


class Hooks:
    journals: SeriesJournals[Any, Any] | None = None  # if it keeps any of its own

    # What has happened

    def start(self, network: Network) -> None:
        """Hear that a network's open fights are loaded, and that it is about to connect."""

    def left(self, network: Network, venue: str) -> None:
        """Hear that the bot can no longer speak or hear in this channel or thread."""

    def seen(self, network: Network, user: User) -> None:
        """Hear that a user has come, or has a new nick or origin."""

    def heard(self, network: Network, person: int | None, line: Heard) -> None:
        """Hear a line that someone has written in a channel, and that is no command."""

    def edited(self, network: Network, line: Heard) -> None:
        """Hear that a message now reads so. The same edit may be heard of twice."""

    def journalled(self, decided: Decided) -> None:
        """Hear that a fight has changed, before the bot's messages about that are posted."""

    def posted(self, message: Pending, about: int | None) -> None:
        """Hear that a message has gone into the outbox, and which fight it is about, if any."""

    def decided(self, decided: Decided) -> None:
        """Hear that a fight has changed, and that its messages are posted."""

    def summon(self, network: Network, journal: str, person: int) -> None:
        """Hear that someone is back who missed a summons to the tournament or title with this id."""

    def merging(self, network: Network, old: int, new: int) -> None:
        """Hear that a proctor is about to make these two people one."""

    def regrouped(self) -> None:
        """Hear that a merge has been made or undone."""

    def disowned(self, fight: int) -> None:
        """Hear that this fight was fought by an impostor, under a merge that has been undone."""

    def give_back(self, network: Network, by: User | None, journal: str, character: int) -> None:
        """Return the tournament place or title that a void death cost. An undone merge has no `by`.

        Raise NeedsAProctor if `by` may not, and refuse if play has gone on there.
        """

    def forget(self, person: int) -> None:
        """Hear that this person's characters and seats are about to lose their owner."""

    def tick(self) -> None:
        """Do whatever is due. It is called ten times a second."""

    def next_alarm(self) -> int | None:
        """Say when `tick` next has something to do."""
        return None

    # What to add

    def at_stake(self, network: Network, channel: str, terms: Terms, players: Sequence[Player]) -> list[Note]:
        """Give what the challenge line must say of a fight between these."""
        return []

    def about(self, network: Network, character: Character) -> list[Note]:
        """Give what `!record` and `!char` add."""
        return []

    def choices(self, network: Network, person: int) -> list[Choice]:
        """Give what this person is asked to answer outside any fight, for a platform that has buttons."""
        return []

    def venues(self, network: Network) -> Mapping[str, str]:
        """Give the venues where something of this feature's is under way, each with its channel."""
        return {}

    def logged(self, network: Network, venue: str) -> Mapping[int, int]:
        """Give the messages here whose edits this feature keeps, with when each was last edited."""
        return {}

    def recorded(self, network: Network) -> Iterable[tuple[str, int | None, int]]:
        """Give each venue and person whose lines this feature keeps, with the platform's time at which it began to."""
        return ()

    def way_to_join(self, network: Network, channel: str | None) -> Note | None:
        """Say what someone may have meant by `!join`, when there is no fight to join."""
        return None

    def cited(self, network: Network, person: int | None, text: str) -> str:
        """Give this text with the proof of whatever it cites, or refuse it."""
        return text

    def unrated(self, sitting: Sitting, fight: Fight) -> Mapping[str, str]:
        """Say for whom a fight that has just ended is not rated, and why."""
        return {}

    def rating(self, network: Network, channel: str, pack: str, character: int) -> float | None:
        return None

    # Who has an interest

    def part_in(self, network: Network, journal: str, user: User) -> Part:
        """Say what this user is to the tournament with this id."""
        return ""

    def has_stake(self, sitting: Sitting, person: int) -> bool:
        """Say whether someone who did not fight stands to gain or lose by this fight's result."""
        return False

    def contends(self, network: Network, journal: str, person: int) -> bool:
        """Say whether this person has entered the tournament with this id, or holds or seeks the title."""
        return False

    def decides_fates(self, fight: Fight) -> bool:
        """Say whether a character's fate turns on this fight, though its stakes are low."""
        return False

    def is_rival(self, network: Network, user: User, proctor: int, person: int) -> bool:
        """Say whether a proctor has a stake in who plays this person, or else refuse in words of one's own."""
        return False

    # What to refuse

    def check_challenger(
        self, network: Network, channel: str, character: Character, opponent: Character | None = None
    ) -> None:
        """Refuse if this character may not issue a challenge here."""

    def check_restore(self, sitting: Sitting) -> None:
        """Refuse if too much has happened since for this voided result to be brought back."""

    def check_merge(self, old: int, new: int) -> None:
        """Refuse if these two people cannot be one just now."""

    def check_deletion(self, character: Character) -> None:
        """Refuse if this character is still needed."""

    # What a tournament can be fought for

    def prize_called(self, network: Network, channel: str | None, typed: str) -> tuple[int, str] | None:
        """Find the number and the name of a prize, or refuse."""
        return None

    def give_prize(
        self, network: Network, number: int, tournament: str, to: Player | None, fight: int | None
    ) -> None:
        """Hand a prize to a tournament's champion, or take it back if there is none after all."""

    def prize_has_moved_on(self, network: Network, number: int, tournament: str) -> bool:
        """Say whether a prize has been fought over since this tournament gave it."""
        return False
