"""Fitting Heroic's narration to who is in it: a band is not told as one fighter, and a crowd needs names."""

from gorbot.base.notes import Note
from gorbot.rules.heroic.state import HeroicFighter
from gorbot.rules.tabletop.calls import hurt, told_as, unhurt

# What has words of its own, under heroic.one, heroic.band_does and heroic.crowd.
_ALONE = frozenset(("last_stand", "breaks"))
_CROWD = frozenset(("closes", "engages", "waits", "retreats", "gives_ground"))
_BAND = _CROWD.union(
    ("readies", "bides", "free_attack", "wiped_out", "breaks", "winded", "exhausted", "escapes", "at_bay")
)


def fitted_event(beat: Note, what: str, fighter: HeroicFighter, crowded: bool) -> Note:
    if what == "thinned":
        key = "band_does.thinned." + (
            "to_one" if fighter.members == 1 else "by_one" if beat.values["fallen"] == 1 else "by_many"
        )
    elif crowded and what in _CROWD:
        key = f"crowd.{what}"
    elif fighter.is_group and what in _BAND and (fighter.members > 1 or what == "wiped_out"):
        key = f"band_does.{what}"
    elif what == "drops":
        return told_as(beat, ["blow.fall"], through="heroic.one.drops")
    elif what in _ALONE:
        key = f"one.{what}"
    else:
        return beat
    return beat.retold(Note(f"heroic.{key}", beat.values, beat.about))


def fitted_attack(
    beat: Note, kind: str, outcome: str, hits: int, injury: int, fighter: HeroicFighter, target: HeroicFighter
) -> Note:
    """Reword an attack to suit groups and wounds. `kind` is melee or missile, and the fighters are as before it."""
    wounds = outcome in ("light", "heavy")
    if fighter.members > 1:
        key = f"{'band_on_band' if target.members > 1 else 'band_on_one'}.{kind}.{outcome}"
    elif target.members > 1:
        key = f"one_on_band.{kind}.{outcome}"
    elif wounds:
        key = f"wounds.{kind}.{outcome}.{'one' if hits == 1 else 'many'}"
        keys = hurt(outcome, fighter.sheet.weapon, target.hp, target.hp - injury, target.sheet.hp)
        if kind == "melee" and (hits == 1 or injury >= target.hp > 0):
            return told_as(beat, keys, through=f"heroic.{key}")
    elif kind == "melee":
        sheet = target.sheet
        return told_as(beat, unhurt(outcome, fighter.sheet.weapon, sheet.dr > 0, sheet.shield > 0))
    else:
        return beat
    # A wound drops the figures, so that a host who words them is heard instead.
    values = {name: value for name, value in beat.values.items() if name != "figures"}
    return beat.retold(Note(f"heroic.{key}", values, beat.about))
