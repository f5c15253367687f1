"""How the bot plays Heroic Combat: shoot while that pays, close otherwise, and keep its guard up in melee."""

from gorbot.rules.heroic import contests
from gorbot.rules.heroic.state import MELEE, Bout, Fighter
from gorbot.rules.heroic.tables import HeroicTables
from gorbot.rules.model import Dice, Order

FAIR_SHOT = 9  # the least target number that is worth standing still for
SURE_BLOW = 12  # with less skill than this, a bonus to attack is worth some defence


def choose(tables: HeroicTables, state: Bout, fighter: Fighter, dice: Dice) -> Order:
    if fighter.must_retreat(state.played + 1):
        return {"tactic": tables.retreat}
    enemy = min(state.enemies(fighter), key=lambda other: (fighter.yards_to(other), other.hp))
    tactics = {name: tactic for name, tactic in tables.tactics.items() if not tactic.retreats}
    boldest = max(tactics, key=lambda name: tactics[name].attack)
    safest = max(tactics, key=lambda name: tactics[name].attack + tactics[name].defence)
    # Among tactics that trade defence for attack, the mildest.
    pressing = min(tactics, key=lambda name: (tactics[name].attack <= 0, abs(tactics[name].attack)))
    if fighter.hp <= 0 or enemy.must_retreat(state.played + 1):
        return {"tactic": boldest, "target": enemy.name}
    if fighter.yards_to(enemy) == MELEE:
        presses = dice.roll(6) <= (4 if fighter.sheet.skill < SURE_BLOW else 2)
        return {"tactic": pressing if presses and enemy.hp > 0 else safest, "target": enemy.name}
    sheet = fighter.sheet
    if fighter.missile_ready and fighter.yards_to(enemy) <= sheet.ranges[0]:
        aim = sum(contests.missile_attack(tables, fighter, enemy, tactics[safest], moved=False).values())
        harm, _ = contests.best_blow(tables, sheet.missile_damage, sheet.missile_divisor, enemy.sheet)
        if aim >= FAIR_SHOT and harm > 0:
            return {"tactic": safest, "stand": True, "target": enemy.name}
    return {"tactic": pressing, "stop": MELEE, "target": enemy.name}
