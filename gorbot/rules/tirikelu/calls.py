"""The narration of Tirikelu's declarations and blows. The rolls are left to `!why`."""

from gorbot.base.notes import Note, note
from gorbot.rules.tabletop.calls import hurt, told_as, unhurt
from gorbot.rules.tirikelu.state import FULL, SIZES, TirikeluFighter


def no_defence(name: str) -> Note:
    return note("tirikelu.declares.none", name, name=name)


def declared_attack(fighter: TirikeluFighter, target: TirikeluFighter, cost: int, unguarded: bool) -> Note:
    """Tell of an attack. `unguarded` adds that its maker has just declined to defend against the same enemy."""
    plain = note(
        "tirikelu.declares.attack" if target.halves else "tirikelu.declares.unopposed",
        fighter.name,
        target.name,
        name=fighter.name,
        target=target.name,
        size=SIZES[cost],
        value=fighter.value("attack", cost),
    )
    if unguarded:
        both = note("tirikelu.declares.both", *plain.about, first=no_defence(fighter.name), then=plain)
        return both.retold(
            Note(f"tirikelu.told.{'trades' if target.halves else 'trades_last'}", plain.values)
        )
    spends = "all" if cost == FULL else "half" if fighter.halves == FULL else "rest"
    return plain.retold(Note(f"tirikelu.told.{spends if target.halves else 'unopposed'}", plain.values))


def blow(what: str, fighter: TirikeluFighter, target: TirikeluFighter, figures: str, damage: int) -> Note:
    """Tell of a blow. `target` is as it leaves them."""
    weapon, pair = fighter.sheet.weapon, {"name": fighter.name, "target": target.name}
    beat = note(
        f"tirikelu.blow.{what}", *pair.values(), **pair, weapon=weapon, figures=figures, damage=damage
    )
    if what == "felling":
        return beat.retold(Note("blow.felling", pair), note("blow.fall", name=target.name))
    if what in ("opening", "riposte_missed", "grievous"):
        return told_as(beat, [f"tirikelu.told.{what}"])
    if not damage:
        return told_as(beat, unhurt(what, weapon, armour=target.sheet.armour > 0))
    weight = "heavy" if what == "heavy" else "light"
    return told_as(beat, hurt(weight, weapon, target.hp + damage, target.hp, target.sheet.hp))
