"""The values that several kinds of event hold."""

from typing import Literal, TypeAlias

from gorbot.rules.model import Data, Entrant, Fate, Frozen, Lapse, Order, Stakes

Join: TypeAlias = Literal["open", "ask", "closed"]


class Terms(Frozen):
    stakes: Stakes = "spar"
    poses: bool = True
    clock: int | None = None  # milliseconds
    blind: bool = False
    own: Data = {}  # the ruleset's terms
    join: Join = "open"
    place: str = ""  # for the narration alone

    @property
    def high_stakes(self) -> bool:
        return self.stakes in ("capture", "death")


class Player(Frozen):
    name: str
    side: str
    kit: Data | None = None  # None until a challenged player says what they bring
    character: int | None = None  # an opaque number, by which records are rebuilt
    pronouns: str = "they"
    bonus: int = 0  # combat power earned by wins in this channel
    verified: bool = False  # logged in to an account
    npc: bool = False
    city: str = ""  # the character's, at the time

    def entrant(self) -> Entrant:
        assert self.kit is not None
        return Entrant(name=self.name, side=self.side, kit=self.kit)


class Cause(Frozen):
    """The call into the ruleset that gave a new state: all that is needed to make it again."""

    step: Literal["start", "resolve", "act", "admit", "remove", "adjust", "ring"]
    now: int  # fight time
    name: str = ""
    order: Order | None = None
    orders: dict[str, Order] = {}
    lapses: dict[str, Lapse] = {}
    fate: Fate | None = None
    amount: int = 0
    verb: str = ""
    secrets: dict[str, str] = {}  # in a blind round with dice, each revealed text
