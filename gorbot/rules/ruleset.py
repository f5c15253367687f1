"""The one protocol that every game follows.

`awaited` drives the life cycle. Secret orders are locked until all are in; then the fighters write and
`resolve` runs. Open orders and posts go to `act` one at a time. When nothing at all is awaited, an exchange
is ready: the fighters write and `resolve` runs with no orders.

A new game writes the abstract methods. The rest, and all of optional.py, have defaults.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from gorbot.base.messages import Choice
from gorbot.base.notes import Note, Refusal, note
from gorbot.rules.model import (
    Data,
    Declaration,
    Due,
    Ending,
    Entrant,
    Fate,
    Kind,
    Lapse,
    Listing,
    Moment,
    Order,
    Plot,
    Reading,
    Score,
    Setup,
    Stakes,
    StateT,
    Tables,
    Turn,
    Verb,
    canonical,
)
from gorbot.rules.names import Names
from gorbot.rules.optional import Belongings, Posts, SelfPlay

TablesT = TypeVar("TablesT", bound=Tables)


class Ruleset(ABC, SelfPlay[StateT], Posts[StateT], Belongings, Generic[TablesT, StateT]):
    logic: ClassVar[str]  # what a pack's `logic` key names
    version: ClassVar[int] = 1  # a corrected rule gets a new class; the old one stays, for replay
    tables_type: type[TablesT]
    state_type: type[StateT]
    kinds: ClassVar[tuple[Kind, ...]] = ("duel", "brawl")
    terms: ClassVar[tuple[str, ...]] = ()  # terms of the whole fight
    kit_terms: ClassVar[tuple[str, ...]] = ()  # each fighter's own terms
    npc_term: ClassVar[str] = "as"  # the kit term that `!npc larl` fills
    verbs: ClassVar[Mapping[str, Verb]] = {}
    word_keys: ClassVar[tuple[str, ...]] = ()  # under which orders and the state keep what people wrote
    rolls_dice: ClassVar[bool] = False
    can_be_blind: ClassVar[bool] = False
    takes_bonus: ClassVar[bool] = False  # whether a channel's rewards for wins apply
    standoff_after: ClassVar[int] = 3  # idle rounds running, with no move typed, that draw the fight
    default_clock: ClassVar[int | None] = None

    def __init__(self, tables: TablesT) -> None:
        self.tables = tables

    # Setting up

    def allows_blind(self) -> bool:
        """Say whether a fight may be blind. Override this where the answer depends on the pack."""
        return self.can_be_blind

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        """Check the fight's terms. Return those that differ from the defaults, as the challenge shows them."""
        return {}

    @abstractmethod
    def enlist(self, terms: Data, declared: Declaration) -> Data:
        """Check what a fighter brings, and return it as a kit."""

    def describe(self, entrant: Entrant) -> Note:
        """Describe a fighter and their kit, for the opponent to see."""
        return note("rules.entrant", name=entrant.name)

    @abstractmethod
    def start(self, setup: Setup, moment: Moment) -> Turn[StateT]:
        """Give the opening position, marked R0."""

    # Play

    @abstractmethod
    def awaited(self, state: StateT) -> Sequence[Due]:
        """List who owes input. Locking a secret order does not change the state, so its sender stays listed."""

    @abstractmethod
    def read(self, state: StateT, name: str, text: str, names: Names, held: Order | None = None) -> Reading:
        """Read an order, or raise Refusal or Chatter. `held` is what this fighter has locked so far."""

    def offered_choices(self, state: StateT, name: str) -> Sequence[Choice]:
        """Give the usual orders that `read` would now take from this fighter, for a platform that has buttons.

        Everyone sees them. The life cycle fills in `who`, and puts the fight and the round before the text.
        """
        return ()

    def offered_verbs(self, state: StateT, name: str) -> Mapping[str, bool]:
        """Give the `verbs` that this fighter could now use by themselves, and whether anyone waits for each.

        Each needs a `button.NAME` and a `question.NAME` in the catalogue.
        """
        return {}

    def check_order(self, state: StateT, name: str, order: Order, held: Order | None) -> Reading | None:
        """Give a secret order as it would be locked, or raise Refusal. Replay asks this of each one.

        If it gives None, replay reads the order's label instead, and `read` must then never change its mind.
        """
        return None

    @abstractmethod
    def resolve(
        self, state: StateT, orders: Mapping[str, Order], lapses: Mapping[str, Lapse], moment: Moment
    ) -> Turn[StateT]:
        """Play out an exchange."""

    def act(self, state: StateT, name: str, order: Order | None, moment: Moment) -> Turn[StateT]:
        """Take an open order, a post or a verb's order. None means that the clock ran out."""
        raise Refusal("rules.unsupported")

    def command(
        self, state: StateT, verb: str, name: str, text: str, names: Names, now: int
    ) -> Order | Sequence[Note]:
        """Read one of `verbs`: an order for `act`, or an answer that changes nothing."""
        raise Refusal("rules.unsupported")

    def admit(self, state: StateT, entrant: Entrant, moment: Moment) -> Turn[StateT]:
        """Bring a newcomer into a running fight."""
        raise Refusal("join.closed")

    @abstractmethod
    def remove(self, state: StateT, name: str, fate: Fate, moment: Moment) -> Turn[StateT]:
        """Take out a fighter who yields, forfeits or withdraws."""

    def adjust(self, state: StateT, label: str, amount: int, moment: Moment) -> Turn[StateT]:
        """Make a proctor's change to the score with this label."""
        raise Refusal("rules.unsupported")

    # The public view

    @abstractmethod
    def round(self, state: StateT) -> int:
        """Give the number of the round being played."""

    def writers(self, state: StateT) -> Sequence[str]:
        """List the fighters who pose before the exchange is resolved, in order."""
        return [due.name for due in self.awaited(state)]

    @abstractmethod
    def score(self, state: StateT) -> Sequence[Score]: ...

    def situation(self, state: StateT) -> Sequence[Note]:
        """Tell what the score alone does not show: who in it has left the fight, and who stands with whom."""
        return ()

    @abstractmethod
    def fates(self, state: StateT) -> Mapping[str, Fate]:
        """Give the fighters who are out, and how."""

    def ending(self, state: StateT, sides: Mapping[str, str]) -> Ending | None:
        """Give the fight's ending, or None while it goes on. `sides` maps each fighter to their side."""
        fates = self.fates(state)
        standing = {side for name, side in sides.items() if name not in fates}
        if len(standing) > 1:
            return None
        if not standing:
            return Ending("draw")
        (side,) = standing
        escaped = all(fates[name] == "fled" for name in sides if sides[name] != side)
        return Ending("escape" if escaped else "win", side)

    def might(self, terms: Data, state: StateT, entrant: Entrant) -> Mapping[str, int]:
        """Measure the power that a fighter gave themselves. A win with more of any measure is not rated.

        By default each kit is a measure of its own, so only fights between like kits are rated.
        """
        return {canonical(entrant.kit): 1}

    def blocs(self, state: StateT, sides: Mapping[str, str]) -> Mapping[str, str]:
        """Map each fighter with a say in a draw, a pause or the choice of a judge to a bloc, which has one voice."""
        fates = self.fates(state)
        return {name: side for name, side in sides.items() if name not in fates}

    @abstractmethod
    def moves(self) -> Note:
        """Answer `!moves`."""

    def exhibits(self, history: Sequence[tuple[str, StateT]]) -> Sequence[Plot | Listing]:
        """Make maps and tables for the transcript, from every state so far and its UTC time."""
        return ()


AnyRuleset: TypeAlias = Ruleset[Any, Any]
