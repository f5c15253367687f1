"""The parts of a ruleset that a game may do without. Each refuses, or does nothing, until it is overridden."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, ClassVar, Generic

from gorbot.base.notes import Note, Refusal
from gorbot.rules.model import (
    Dice,
    Entrant,
    Keepable,
    Kept,
    Moment,
    Order,
    Owner,
    Prize,
    Reading,
    StateT,
    Turn,
)
from gorbot.rules.names import Names


class SelfPlay(Generic[StateT]):
    """The methods by which the bot gives orders: for spars, `auto`, non-player fighters, standing orders and odds."""

    can_play_itself: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "choose" in vars(cls) and "can_play_itself" not in vars(cls):
            cls.can_play_itself = True

    @abstractmethod
    def read(
        self, state: StateT, name: str, text: str, names: Names, held: Order | None = None
    ) -> Reading: ...

    def choose(self, state: StateT, name: str, history: Sequence[Mapping[str, Order]], dice: Dice) -> Reading:
        """Choose the bot's own order. `history` holds resolved rounds only, so it cannot see a waiting move."""
        raise Refusal("rules.unsupported")

    def standing_order(self, state: StateT, name: str, text: str, names: Names) -> str:
        """Check the words after `always`, and give their label. It is played whenever `read` takes it."""
        raise Refusal("always.unsupported")

    def first_legal(self, state: StateT, name: str, labels: Sequence[str], names: Names) -> Reading | None:
        """Read the first of these standing orders that answers what is owed."""
        for label in labels:
            with suppress(Refusal):
                return self.read(state, name, label, names)
        return None

    def chances(self, state: StateT) -> tuple[Fraction, Fraction, Fraction] | None:
        """Give the chances of the first fighter, the second and a draw, where they can be worked out exactly."""
        return None


class Posts(Generic[StateT]):
    """The methods for turns taken in prose, on the ruleset's own clocks, by captains who may carry passengers."""

    takes_passengers: ClassVar[bool] = False

    def starts_post(self, state: StateT, name: str, so_far: str, line: str) -> bool:
        """Say whether a line pasted straight after `so_far` begins a post of its own."""
        return False

    def answerer(self, order: Order) -> str:
        """Give the fighter who is to answer the post that this order changes, or "" if it changes none."""
        return ""

    def hints(self, state: StateT, name: str, text: str) -> Iterable[tuple[str, Note]]:
        """Give the private hints that a fighter's prose calls for. Each has a name, by which it is sent only once."""
        return ()

    def present_moves(self, state: StateT, name: str) -> Note | None:
        """Give the answer to `!moves` while it is not the usual one, or else None."""
        return None

    def alarm(self, state: StateT) -> int | None:
        """Give the fight time at which `ring` is due, for a ruleset that keeps its own clocks."""
        return None

    def post_due(self, state: StateT) -> int | None:
        """Give the fight time after which the next post is late, if a clock runs on it."""
        return None

    def ring(self, state: StateT, moment: Moment) -> Turn[StateT]:
        """Give a warning or enforce a limit. It must move `alarm` on."""
        raise Refusal("rules.unsupported")

    def only_warned(self, before: StateT, after: StateT) -> bool:
        """Say whether a `ring` cost nobody anything."""
        return False

    def carrier(self, state: StateT, typed: str, names: Names) -> str:
        """Find the fighter whom `!aboard` means. A passenger enlists with that name as the term `aboard`."""
        raise Refusal("rules.unsupported")


class Belongings:
    """The methods for what a character keeps between fights."""

    keeps: ClassVar[Keepable | None] = None

    def keep(self, pack: str, owner: Owner, text: str) -> Kept:
        """Answer the command that `keeps` names."""
        raise Refusal("rules.unsupported")

    def prizes(self, state: Any, entrants: Sequence[Entrant]) -> Sequence[Prize]:
        """List what changes hands, if a fight that ended in this state counts."""
        return ()

    def brought(self, fight: str, name: str, entrant: Entrant | None) -> Note | None:
        """Answer the `keeps` command about a fighter in an open fight. `entrant` is None until they accept."""
        return None
