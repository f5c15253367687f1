"""How the bot plays Tirikelu: it weighs what an action would save against what it could deal."""

from functools import lru_cache

from gorbot.rules.model import Dice
from gorbot.rules.tirikelu.plans import dodge_bonus
from gorbot.rules.tirikelu.state import HALF, BaseTirikeluGame, Part, TirikeluFighter, target_number
from gorbot.rules.tirikelu.tables import D10, D20, BaseTirikeluTables, TirikeluTables, column, looked_up

CAUTION = 1.25  # a blow taken now also weakens every blow to come


def choose_part(tables: TirikeluTables, state: BaseTirikeluGame, name: str, dice: Dice) -> Part:
    """Choose one declaration. A full attack is easy to dodge, so it is kept for an enemy who cannot."""
    fighter = state.fighter(name)
    if state.stage == "ready":
        return Part(action="ready")
    if state.attack:
        bonus = dodge_bonus(tables, state.attack.cost)
        action, cost = best_response(
            tables, fighter, state.fighter(state.attack.attacker), state.attack_value(), bonus
        )
        return Part(action=action, cost=cost)
    enemy = min(state.enemies(fighter), key=lambda other: other.hp)
    commits = not enemy.halves or tables.parry_penalty(fighter.cv) > 0 or dice.roll(6) == 1
    return Part(action="attack", cost=fighter.halves if commits else HALF, target=enemy.name)


def best_response(
    tables: BaseTirikeluTables, fighter: TirikeluFighter, enemy: TirikeluFighter, attack: int, bonus: int = 0
) -> tuple[str, int]:
    dealt, saved = harm(tables, fighter, enemy), CAUTION * harm(tables, enemy, fighter)
    options = _options(
        fighter.halves, fighter.cv, fighter.sheet.dodge, attack, tables.parry_penalty(attack), bonus
    )
    _, _, action, cost = max(options, key=lambda option: option[0] * saved + option[1] * dealt)
    return action, cost


@lru_cache(maxsize=4096)
def _options(
    halves: int, cv: int, dodge: int, attack: int, penalty: int, bonus: int
) -> list[tuple[float, float, str, int]]:
    """List each response as the hits that it stops, the hits that it leaves one to deal, its name and its cost."""
    hit, options = _chance(attack), [(0.0, _chance(target_number(cv, halves)), "none", 0)]
    for cost in range(1, halves + 1):
        parry, later = min(D20, target_number(cv, cost, penalty)), _chance(target_number(cv, halves - cost))
        riposte = (1 - hit) * parry * (parry + 1) / 2 / D20**2
        options.append((hit * _chance(parry), riposte + later, "parry", cost))
        options.append((hit * _chance(target_number(dodge, cost) + bonus), later, "dodge", cost))
    return options


def _chance(target: int) -> float:
    return min(D20, target) / D20


def harm(tables: BaseTirikeluTables, fighter: TirikeluFighter, target: TirikeluFighter) -> float:
    """Give the share of the target's remaining hit points that one hit takes, on average."""
    return min(
        1.0, _mean_damage(tables.row(fighter.cv), fighter.sheet.damage, target.sheet.armour) / target.hp
    )


@lru_cache(maxsize=1024)
def _mean_damage(row: int, modifier: int, armour: int) -> float:
    return sum(max(0, looked_up(row, column(roll, modifier)) - armour) for roll in range(1, D10 + 1)) / D10
