"""How the bot plays Heroic Combat: shoot while that pays, close otherwise, and keep its guard up in melee."""

from collections.abc import Mapping

from gorbot.rules.heroic import contests
from gorbot.rules.heroic.state import MELEE, HeroicFighter, HeroicGame
from gorbot.rules.heroic.tables import BaseHeroicTables, HeroicTables
from gorbot.rules.model import Dice, Order

FAIR_SHOT = 9  # the least target number that is worth standing still for
SURE_BLOW = 12  # with less skill than this, a bonus to attack is worth some defence


def plain_order(tables: BaseHeroicTables, state: HeroicGame, fighter: HeroicFighter, dice: Dice) -> Order:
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


def choose(
    tables: HeroicTables, state: HeroicGame, fighter: HeroicFighter, last: Mapping[str, Order], dice: Dice
) -> Order:
    """Run down whoever keeps away, and in melee mix tactics that answer one another."""
    order = plain_order(tables, state, fighter, dice)
    if "target" not in order:
        return order
    enemy, tactics = state.fighter(order["target"]), tables.tactics
    theirs, yards = last.get(enemy.name, {}), fighter.yards_to(enemy)
    fighting = [name for name, tactic in tactics.items() if not tactic.retreats]
    if "stop" in order:
        keeps_away = "back" in theirs or theirs.get("tactic") == tables.retreat
        under_fire = enemy.missile_ready and yards <= enemy.sheet.ranges[1]
        far = yards - MELEE > fighter.move(tables) * tactics[order["tactic"]].move
        if keeps_away or (far and not under_fire):
            return order | {"tactic": max(fighting, key=lambda name: tactics[name].move)}
    waiting = tables.waiting_tactics
    if yards > MELEE or not waiting or fighter.hp <= 0 or enemy.must_retreat(state.played + 1):
        return order
    free = [name for name in fighting if name not in waiting]
    wary = min(free, key=lambda name: (tactics[name].charges, abs(tactics[name].attack)))
    pressing = min(free, key=lambda name: (tactics[name].attack <= 0, abs(tactics[name].attack)))
    if theirs.get("tactic") in waiting:  # never wait on one who waits: that is a standoff
        mix = [wary, wary, pressing]
    else:
        mix = [wary, pressing, waiting[0]] + [pressing] * (fighter.sheet.skill < SURE_BLOW)
    return order | {"tactic": mix[dice.roll(len(mix)) - 1]}
