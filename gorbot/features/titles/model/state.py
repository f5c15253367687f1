"""A title as it stands."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gorbot.features.titles.model.events import Contender, Due, Opened, Role
from gorbot.journal.series import Listing


class Reign(NamedTuple):
    holder: Contender
    since: int
    how: Literal["awarded", "prize", "won", "forfeit"]
    source: str = ""  # the id of the fight or tournament that began it
    ousted: bool = False  # it ended the reign before it
    until: int | None = None
    defences: tuple[str, ...] = ()  # fights' ids
    died: bool = False  # it ended with its holder's death


class Challenge(NamedTuple):
    """The turn of the first in the queue. `since` and `warned` leave out the time that the bot was away."""

    since: int
    periods: Due
    due_at: int
    answered: bool = False
    ready: Mapping[str, int] = {}  # by role
    warned: int | None = None
    overdue: bool = False  # both were ready, but never at once
    called: bool = False  # its last call has begun, at `since`
    fight: int | None = None

    @property
    def willing(self) -> Mapping[str, int]:
        """When each role last offered to fight. A fresh challenge counts, but only `ready` saves from a forfeit."""
        return {**({"challenger": self.due_at} if self.periods.at_hand else {}), **self.ready}

    @property
    def period(self) -> int:
        to_fight = self.answered and not self.called
        return self.periods.fight if to_fight else min(self.periods.answer, self.periods.fight)


@dataclass(frozen=True)
class Title:
    opened: Opened
    reigns: tuple[Reign, ...] = ()
    queue: tuple[Contender, ...] = ()
    challenge: Challenge | None = None
    challengers: Mapping[str, Contender] = field(default_factory=dict)  # by the id of their fight
    failed: Mapping[int, int] = field(default_factory=dict)  # when each character's last turn came to nothing
    heirs: frozenset[int] = frozenset()  # the characters who were in the queue when a holder last died
    stood: int = 0
    retired_at: int | None = None

    @property
    def id(self) -> str:
        return f"C{self.opened.number}"

    @property
    def name(self) -> str:
        return self.opened.name

    @property
    def reign(self) -> Reign | None:
        return self.reigns[-1] if self.reigns and self.reigns[-1].until is None else None

    @property
    def holder(self) -> Contender | None:
        return self.reign.holder if self.reign else None

    def contenders(self) -> dict[Role, Contender]:
        """Give the two who owe a fight, if any do."""
        return {"challenger": self.queue[0], "holder": self.reigns[-1].holder} if self.challenge else {}

    def rests_on(self, source: str) -> bool:
        return any(source == reign.source or source in reign.defences for reign in self.reigns)

    def may_count_again(self, fight: str) -> bool:
        """Say whether this was the title's last fight, was voided, and has not begun to be fought again."""
        waiting = self.challenge is not None and not self.challenge.fight and not self.rests_on(fight)
        return waiting and list(self.challengers.items())[-1:] == [(fight, self.queue[0])]

    def has_moved_on(self, source: str) -> bool:
        """Say whether the title has been at stake since that tournament gave it."""
        return self.rests_on(source) and (self.reigns[-1].source != source or bool(self.reigns[-1].defences))

    def listing(self) -> Listing:
        holder = self.holder
        return Listing(
            self.name,
            self.retired_at is None,
            holder.name if holder else "",
            holder.character if holder else None,
            ended_at=self.retired_at,
        )
