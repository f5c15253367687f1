"""The state of a Heroic fight. Everyone stands on one line, so between two of them is one distance."""

from gorbot.rules.heroic.sheet import HeroicSheet
from gorbot.rules.heroic.tables import BaseHeroicTables
from gorbot.rules.tabletop import field

MELEE = 1  # yards


class HeroicFighter(field.Combatant):
    """A fighter or a group. A group's `hp` is its pool."""

    sheet: HeroicSheet
    fp: int
    place: int
    missile_ready: bool
    tested: int = 0  # levels of loss for which morale has been rolled
    broken_in: int = 0  # the round in which morale failed
    falls_in: int = 0  # at 0 hit points: the round whose morale phase ends the last stand

    @property
    def is_group(self) -> bool:
        return self.sheet.members > 1

    @property
    def members(self) -> int:
        return max(0, -(-self.hp // self.sheet.hp)) if self.is_group else 1

    def yards_to(self, other: "HeroicFighter") -> int:
        return max(MELEE, abs(self.place - other.place))

    def must_retreat(self, round_number: int) -> bool:
        return 0 < self.broken_in == round_number - 1

    def move(self, tables: BaseHeroicTables) -> int:
        reeling = not self.is_group and tables.is_low(self.hp, self.sheet.hp)
        winded = tables.is_low(self.fp, self.sheet.fp)
        return self.sheet.move // (2 if reeling else 1) // (2 if winded else 1)


class HeroicGame(field.Field[HeroicFighter]):
    opening_distance: int
