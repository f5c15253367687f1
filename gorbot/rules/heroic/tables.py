"""The shape of a Heroic pack, and the figures that follow from its tables."""

import re
from decimal import Decimal
from functools import cache
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from gorbot.rules.heroic.sheet import MAX_YARDS, HeroicSheet
from gorbot.rules.model import Frozen
from gorbot.rules.tabletop.reading import phrase
from gorbot.rules.tabletop.sheets import Figure, SheetTables, ShortName

Modifier = Annotated[int, Field(ge=-99, le=99)]
Multiplier = Annotated[Decimal, Field(gt=0, le=10, decimal_places=2)]

# The words of an order, other than its tactic.
DETAILS = {
    "close": (
        "closes",
        "close in",
        "advance",
        "advances",
        "approach",
        "charge",
        "charges",
        "move",
        "move in",
    ),
    "stand": ("stands", "stand still", "stay", "stays", "stay put"),
    "shoot": ("shoots", "fire", "fires", "throw", "throws", "missile"),
    "melee": ("hand to hand",),
    "crushing": ("cr", "crush", "bash"),
    "cutting": ("cut", "cuts", "slash", "swing"),
    "impaling": ("imp", "impale", "thrust", "stab"),
    "flee": ("flees", "run away", "escape"),
    "attack": ("attacks", "fight", "strike"),
    "": ("ready", "draw", "switch", "yards", "yard", "yds", "tactic", "stance", "be"),
}


def _ratio(text: str) -> str:
    if not re.fullmatch(r"[1-9][0-9]?/[1-9][0-9]?", text):
        raise ValueError('write a fraction such as "2/5"')
    return text


Ratio = Annotated[str, AfterValidator(_ratio)]


@cache
def parts(ratio: str) -> tuple[int, int]:
    above, _, below = ratio.partition("/")
    return int(above), int(below)


class Tactic(Frozen):
    attack: Modifier = 0
    defence: Modifier
    move: Figure
    charges: bool = False  # closes in even with a missile in hand
    retreats: bool = False  # moves away, and makes no attack
    also: tuple[ShortName, ...] = Field(default=(), max_length=20)


class Wounding(Frozen):
    crushing: Multiplier
    cutting: Multiplier
    impaling: Multiplier


class Loss(Frozen):
    share: Ratio
    over: bool = False  # more than the share, not just as much
    modifier: Modifier


class BaseHeroicTables(SheetTables[HeroicSheet]):
    distance: int = Field(ge=1, le=MAX_YARDS)
    escape_distance: int = Field(ge=2, le=10 * MAX_YARDS)
    margin_per_hit: int = Field(ge=1, le=99)
    most_shots: int = Field(ge=1, le=10)
    range_penalties: tuple[tuple[Annotated[int, Field(ge=1)], Figure], ...] = Field(max_length=30)
    farthest_penalty: Figure
    missile_dodge: tuple[Figure, Figure]
    group_multiplier: Ratio
    outnumbering: Ratio
    outnumbering_bonus: Figure
    flees_at: Figure
    morale: tuple[Loss, ...] = Field(max_length=10)
    last_stand_penalty: Figure
    slowed_below: Ratio
    tiring_faces: int = Field(ge=0, le=6)
    late_tactic: str
    wounding: Wounding
    tactics: dict[ShortName, Tactic] = Field(max_length=12)

    @model_validator(mode="after")
    def _check_tables(self) -> Self:
        if self.late_tactic not in self.tactics:
            raise ValueError(f"late_tactic: name one of the tactics: {', '.join(self.tactics)}")
        if sum(tactic.retreats for tactic in self.tactics.values()) != 1 or len(self.tactics) < 2:
            raise ValueError("tactics: give at least two, and exactly one with retreats = true")
        taken = {(): "", **{phrase(s): word for word, others in DETAILS.items() for s in (word, *others)}}
        for name, tactic in self.tactics.items():
            for spelling in (name, *tactic.also):
                if taken.setdefault(phrase(spelling), name) != name or name in DETAILS:
                    raise ValueError(
                        f"tactics.{name}: {spelling!r} already means something else. Choose another"
                    )
        shares = [above / below for above, below in (parts(loss.share) for loss in self.morale)]
        if shares != sorted(shares) or list(self.range_penalties) != sorted(self.range_penalties):
            raise ValueError("list morale and range_penalties from the least to the most")
        return self

    @property
    def retreat(self) -> str:
        return next(name for name, tactic in self.tactics.items() if tactic.retreats)

    def by_boldness(self) -> list[str]:
        tactics = self.tactics
        return sorted(tactics, key=lambda n: (tactics[n].retreats, -tactics[n].move, -tactics[n].attack))

    def backing_tactics(self) -> list[str]:
        """List the tactics with which a fighter may give ground. Version 1 has none."""
        return []

    def range_penalty(self, yards: int) -> int:
        return next((cost for most, cost in self.range_penalties if yards <= most), self.farthest_penalty)

    def multiplier(self, members: int) -> int:
        above, below = parts(self.group_multiplier)
        return max(1, members * above // below)

    def outnumbers(self, ours: int, theirs: int) -> bool:
        above, below = parts(self.outnumbering)
        return ours * below >= theirs * above

    def is_low(self, left: int, full: int) -> bool:
        above, below = parts(self.slowed_below)
        return left * below < full * above

    def levels_lost(self, lost: int, full: int) -> int:
        shares = ((*parts(loss.share), loss.over) for loss in self.morale)
        return sum(lost * below >= full * above + over for above, below, over in shares)


class HeroicTables(BaseHeroicTables):
    """A pack's tables with the house rules. A pack that leaves those out fights hand to hand as version 1 did."""

    waiting_tactics: tuple[str, ...] = Field(default=(), max_length=12)  # they strike only when rushed
    bolder_wins_ties: bool = False

    @model_validator(mode="after")
    def _check_waiting(self) -> Self:
        fighting = [name for name, tactic in self.tactics.items() if not tactic.retreats]
        if not set(self.waiting_tactics) < set(fighting):
            raise ValueError(f"waiting_tactics: name some, but not all, of: {', '.join(fighting)}")
        return self

    def backing_tactics(self) -> list[str]:
        # A tactic that barely moves is a stand.
        return [n for n, t in self.tactics.items() if not (t.charges or t.retreats) and t.move > 1]
