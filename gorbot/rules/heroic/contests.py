"""The arithmetic of one Heroic attack."""

from decimal import Decimal
from functools import lru_cache
from typing import TypeAlias

from gorbot.rules.heroic.sheet import Blow, HeroicSheet, blows
from gorbot.rules.heroic.state import HeroicFighter
from gorbot.rules.heroic.tables import BaseHeroicTables, Tactic
from gorbot.rules.tabletop.formulas import outcomes

Terms: TypeAlias = dict[str, int]  # what a target number is made of, its base first


def melee_attack(
    tables: BaseHeroicTables, fighter: HeroicFighter, target: HeroicFighter, tactic: Tactic
) -> Terms:
    return {
        "skill": fighter.sheet.skill,
        "tactic": tactic.attack,
        "size": target.sheet.sm - fighter.sheet.sm,
        "last_stand": _last_stand(tables, fighter),
    }


def missile_attack(
    tables: BaseHeroicTables, fighter: HeroicFighter, target: HeroicFighter, tactic: Tactic, moved: bool
) -> Terms:
    return {
        "skill": fighter.sheet.missile_skill,
        "tactic": min(0, tactic.attack),
        "range": -tables.range_penalty(fighter.yards_to(target)),
        "bulk": fighter.sheet.bulk if moved else 0,
        "size": target.sheet.sm,
        "last_stand": _last_stand(tables, fighter),
    }


def defence(tables: BaseHeroicTables, fighter: HeroicFighter, tactic: Tactic, missile: bool) -> Terms:
    sheet, (times, less) = fighter.sheet, tables.missile_dodge
    if sheet.shield:
        base = {"shield": sheet.shield, "db": sheet.db}
    else:
        base = {"dodge": times * (sheet.dodge - less)} if missile else {"skill": sheet.skill}
    return base | {"tactic": tactic.defence, "last_stand": _last_stand(tables, fighter)}


def _last_stand(tables: BaseHeroicTables, fighter: HeroicFighter) -> int:
    return -tables.last_stand_penalty if fighter.hp <= 0 else 0


def hits(tables: BaseHeroicTables, made_by: int, defended_by: int) -> int:
    """Count an attack's hits, before the group multiplier. Each margin given is a target number less its roll."""
    margin = made_by - defended_by
    return 1 + margin // tables.margin_per_hit if made_by >= 0 and margin >= 1 else 0


@lru_cache(maxsize=4096)
def injury(damage: int, armour: int, divisor: Decimal, wounding: Decimal) -> int:
    """Give the injury of one hit. The one division comes last, so that nothing is rounded twice."""
    return int(max(Decimal(0), damage * divisor - armour) * wounding / divisor)


def best_blow(
    tables: BaseHeroicTables, damage: str, divisor: Decimal, target: HeroicSheet
) -> tuple[float, Blow]:
    """Find the use of a weapon that injures this target most on average. Give that average, and the blow."""
    rated = [
        (
            _mean_injury(blow.dice, target.armour(blow.kind), divisor, getattr(tables.wounding, blow.kind)),
            blow,
        )
        for blow in blows(damage)
    ]
    return max(rated, key=lambda pair: pair[0])


@lru_cache(maxsize=1024)
def _mean_injury(dice: str, armour: int, divisor: Decimal, wounding: Decimal) -> float:
    ways = outcomes(dice)
    return sum(injury(total, armour, divisor, wounding) * n for total, n in ways.items()) / sum(ways.values())
