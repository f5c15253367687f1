"""A sea fight as it stands. The waters follow from the log, so that a judge can strike an action later."""

from typing import Any, Literal, TypeAlias

from pydantic import SerializerFunctionWrapHandler, model_serializer

from gorbot.base.notes import Note
from gorbot.rules.matrix.state import Melee
from gorbot.rules.model import Changing, Data, Fate, Score
from gorbot.rules.naval.sailing.compass import Point

ATTACKS = ("fire", "ram", "shear", "grapple", "board")
ANSWERS = ("accept", "minimise", "evade", "block")
FREE = ("accept", "arm", "wind", "current")  # these use up no action
FATES = {"sunk": "down", "captured": "captured", "escaped": "fled"}  # by the outcome of a claim or verdict


class Compact(Changing):
    """A model whose defaults are left out of the journal. They are part of its version, and must never change."""

    @model_serializer(mode="wrap")
    def _without_defaults(self, handler: SerializerFunctionWrapHandler) -> dict[str, Any]:
        fields = type(self).model_fields
        return {
            key: value for key, value in handler(self).items() if getattr(self, key) != fields[key].default
        }


class Remark(Compact):
    """A note that can be journalled: why an action is void, or a flag."""

    key: str
    values: dict[str, str | int] = {}

    def note(self) -> Note:
        return Note(f"naval.{self.key}", self.values)


def remark(key: str, /, **values: str | int) -> Remark:
    return Remark(key=key, values=values)


class Deed(Compact):
    """One order in brackets."""

    verb: str
    what: str = ""  # a weapon, a direction, a side
    amount: int = 0  # yards or degrees
    at: str = ""  # the captain named
    load: str = ""  # ammunition
    weapons: tuple[str, ...] = ()


class Action(Compact):
    number: int
    text: str = ""
    deeds: tuple[Deed, ...] = ()
    void: Remark | None = None
    ruling: Literal["", "struck", "restored"] = ""
    reason: str = ""  # the judge's
    parts: tuple[str, ...] = ()  # words that the judge has struck out of it
    disarmed: bool = False  # one of those parts was its order
    flags: tuple[Remark, ...] = ()

    @property
    def free(self) -> bool:
        return bool(self.deeds) and all(deed.verb in FREE for deed in self.deeds)


class Shot(Compact):
    weapon: str
    start: Point
    end: Point


class Post(Compact):
    """A post in the log. With no number it is something else that changed the waters, such as a yield."""

    by: str
    to: str = ""
    number: int = 0
    opening: str = ""  # the prose before the first action
    lead: tuple[Deed, ...] = ()  # orders that use up no action
    actions: tuple[Action, ...] = ()
    typed: tuple[int, ...] = ()  # the numbers as typed, if they had gaps or repeats
    ignored: tuple[str, ...] = ()  # brackets taken as prose
    marked: bool = False  # with !attack
    seconds: int | None = None  # since the post that it answers, if the clock ran
    lateness: Literal["", "late", "void"] = ""
    flags: tuple[Remark, ...] = ()
    track: tuple[Point, ...] = ()
    shots: tuple[Shot, ...] = ()

    def carried_out(self) -> list[Deed]:
        counted = [action for action in self.actions if not action.void and not action.disarmed]
        lead = () if self.lateness == "void" else self.lead
        return [*lead, *(deed for action in counted for deed in action.deeds)]

    @property
    def attacks(self) -> bool:
        return self.marked or any(deed.verb in ATTACKS for deed in self.carried_out())

    def without_prose(self) -> "Post":
        return self.but(opening="", ignored=(), actions=tuple(a.but(text="") for a in self.actions))


class Chase(Compact):
    pursuer: str
    gap: int = 0  # yards, as the last fleeing post began
    posts: int = 0  # fleeing posts in a row over which the gap has opened


class Ship(Compact):
    captain: str
    side: str
    type: str
    name: str = ""
    at: Point
    heading: Point
    launched: int = 0  # posts made before it came
    sails: bool = False
    weapons: tuple[str, ...] = ()  # those chosen, without the fixed ones
    spent: tuple[str, ...] = ()  # fired and not reloaded
    attacked: bool = False
    wind: str = ""  # where it blows from
    current: str = ""  # where it flows to
    drift: int = 0
    hits: int = 0
    grazes: int = 0
    repairs: int = 0
    chases: tuple[Chase, ...] = ()
    fate: Fate | None = None


class Threat(Compact):
    """An attack that has not been answered."""

    by: str
    at: str
    weapon: str


class Grapple(Compact):
    ships: tuple[str, str]
    hauled: bool = False


class BaseWaters(Compact):
    ships: tuple[Ship, ...]
    threats: tuple[Threat, ...] = ()
    grapples: tuple[Grapple, ...] = ()
    boardings: tuple[tuple[str, str], ...] = ()  # the boarder first

    def ship(self, captain: str) -> Ship:
        return next(ship for ship in self.ships if ship.captain == captain)

    def afloat(self) -> list[Ship]:
        return [ship for ship in self.ships if not ship.fate]

    def enemies(self, captain: str) -> list[Ship]:
        side = self.ship(captain).side
        return [ship for ship in self.afloat() if ship.side != side]

    def is_boarding(self, captain: str) -> bool:
        return any(captain in pair for pair in self.boardings)

    def with_ship(self, changed: Ship) -> "BaseWaters":
        return self.but(ships=tuple(changed if s.captain == changed.captain else s for s in self.ships))


class Engagement(Compact):
    """Two captains who answer each other, and their clock."""

    turn: str
    other: str
    joined: bool = False  # there has been an attack post
    posted_at: int = 0
    since: int | None = None  # None while the clock does not run
    warnings: int = 0
    threatened: bool = False  # the prose to be answered looks like an attack
    overdue: str = ""  # whose answer, if it still comes, is void
    missed: tuple[str, ...] = ()  # a name for each turn missed since that captain last posted

    @property
    def pair(self) -> frozenset[str]:
        return frozenset((self.turn, self.other))


class Player(Compact):
    name: str
    aboard: str  # a captain, perhaps themselves
    kit: Data  # for a boarding brawl
    marking: bool = False  # their next post is an attack post
    fate: Fate | None = None  # their own, apart from the ship's


class Brawl(Compact):
    ships: tuple[str, str]
    melee: Melee


class Verdict(Compact):
    by: str
    findings: tuple[tuple[str, str, str], ...]  # the outcome, the captain, and who boarded
    reasons: str


class BaseSea(Compact):
    """The state of a sea fight, as far as both versions share it."""

    players: tuple[Player, ...]
    base: BaseWaters  # before the log
    log: tuple[Post, ...] = ()
    waters: BaseWaters
    engagements: tuple[Engagement, ...] = ()
    brawls: tuple[Brawl, ...] = ()
    tally: tuple[Score, ...] = ()  # how a brawl ended, until the next post
    posts: int = 0
    rounds: int = 0
    clock: int | None = None
    range: int
    mirrored: bool = False
    count_up: bool = False  # in a brawl
    decided: str | None = None  # by a verdict: the winning side, or "" for a draw
    verdicts: tuple[Verdict, ...] = ()  # the last few
    judged: bool = False  # the last change was a verdict

    @property
    def goes_on(self) -> bool:
        return self.decided is None and len({ship.side for ship in self.waters.afloat()}) > 1

    def player(self, name: str) -> Player:
        return next(player for player in self.players if player.name == name)

    def with_player(self, changed: Player) -> "BaseSea":
        return self.but(players=tuple(changed if p.name == changed.name else p for p in self.players))

    def engagement(self, one: str, other: str) -> Engagement | None:
        return next((e for e in self.engagements if e.pair == {one, other}), None)

    def with_engagement(self, changed: Engagement) -> "BaseSea":
        return self.but(engagements=(*(e for e in self.engagements if e.pair != changed.pair), changed))

    def post(self, number: int) -> Post | None:
        return next((post for post in self.log if number and post.number == number), None)


Outcome: TypeAlias = Literal["captured", "boarded", "sunk", "escaped"]


class Claim(Compact):
    """A captain's claim of a capture, a boarding, a sinking or an escape. Each has at most one at a time."""

    by: str
    outcome: Outcome
    ship: str  # the captain whose ship it befalls
    after: int  # the post that it came with, or followed
    waiting: tuple[str, ...]  # who has yet to concede
    denied: tuple[str, ...] = ()  # those of them who have answered otherwise

    @property
    def key(self) -> str:
        return f"{self.after} {self.outcome} {self.by} {self.ship}"


class Waters(BaseWaters):
    charted: bool = True
    claims: tuple[Claim, ...] = ()
    adrift: dict[str, int] = {}  # the first post in which each captain moved in prose alone

    def claim_of(self, captain: str) -> Claim | None:
        return next((claim for claim in self.claims if claim.by == captain), None)


class Silence(Compact):
    """The wait for an answer to a claim."""

    claim: str  # its key
    since: int
    warned: bool = False


class Unanswered(Compact):
    """A post that its captain may still add to, or take back."""

    by: str
    to: str
    post: int = 0  # none between taking one back and making the next
    before: Engagement | None = None
    retaken: bool = False


class Offer(Compact):
    by: str
    to: str
    yards: int


class Sea(BaseSea):
    """A sea fight, with all that is still open to an answer."""

    base: Waters
    waters: Waters
    silences: tuple[Silence, ...] = ()
    unanswered: tuple[Unanswered, ...] = ()
    taken_back: int = 0  # the last post that was
    offers: tuple[Offer, ...] = ()  # of a range
    for_keeps: bool = False  # a capture outlasts the fight
    staked: dict[str, str] = {}  # by captain, the kept ship that a capture would cost
    captors: dict[str, str] = {}  # by captive captain


class ProseSea(Sea):
    """A sea fight that may begin with no chart, and start one later. Version 2 could not."""

    chart_waits: bool = False  # for an order or a range that needs it


def narrowed(sea: BaseSea) -> Sea:
    """Narrow a state's type to Sea. The steps that both versions share give back the kind that they were given."""
    assert isinstance(sea, Sea)
    return sea


def chart_waits(sea: BaseSea) -> bool:
    return isinstance(sea, ProseSea) and sea.chart_waits


def is_charted(waters: BaseWaters) -> bool:
    return not isinstance(waters, Waters) or waters.charted
