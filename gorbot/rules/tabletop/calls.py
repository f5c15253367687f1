"""The narration that every game of dice shares: which words of blows.toml and stances.toml are true of a round."""

from collections.abc import Sequence

from gorbot.base.notes import Note
from gorbot.rules.matrix.arms import weapon_kind

_UNHURT = {
    "miss": ("miss", "tense.miss", "{arm}.miss"),
    "parry": ("parry", "tense.stopped", "{arm}.stopped"),
    "dodge": ("dodge", "tense.stopped"),
    "held": ("held", "parry", "dodge", "tense.stopped", "{arm}.stopped"),
    "harmless": ("harmless",),
}
_STANCES = {(1, 1): "bold", (0, 1): "pressing", (-1, 1): "opposed", (0, 0): "even", (-1, 0): "careful"}


def unhurt(outcome: str, weapon: str, armour: bool = False, shield: bool = False) -> list[str]:
    """List the keys that are true of a blow that does no damage. The armour and the shield are its target's."""
    keys = [f"blow.{key.format(arm=_arm(weapon))}" for key in _UNHURT[outcome]]
    if armour and outcome == "harmless":
        keys.append("blow.armour")
    return [*keys, "blow.shield"] if shield and outcome == "held" else keys


def hurt(weight: str, weapon: str, before: int, after: int, full: int) -> list[str]:
    """List the keys that are true of a light or heavy blow, given its target's hit points."""
    if after <= 0 < before:
        return ["blow.felling"]
    if 0 < 4 * after <= full:
        return ["blow.brink"]
    worn = ["blow.worn"] if weight == "light" and before < full and 0 < 2 * after <= full else []
    return [f"blow.{weight}", f"blow.{_arm(weapon)}.{weight}", *worn]


def told_as(beat: Note, keys: Sequence[str], through: str = "") -> Note:
    """Have a beat told by any of these keys, with no figures. A host's words for it, or for `through`, come first."""
    values = {name: value for name, value in beat.values.items() if name != "figures"}
    told = Note(keys[0], values, beat.about)
    return beat.retold(Note(through, values, beat.about).retold(told) if through else told).or_as(*keys[1:])


def with_stance(listed: Note, choices: Sequence[str | Note], leanings: Sequence[int]) -> Note:
    """Say how two fighters' choices meet. A leaning is above 0 for attack, and below it for defence."""
    if len(leanings) != 2:
        return listed
    low, high = sorted(max(-1, min(1, leaning)) for leaning in leanings)
    return listed.retold(Note(f"stance.{_STANCES.get((low, high), 'wary')}", {"choices": choices}))


def _arm(weapon: str) -> str:
    """Give the section of blows.toml for a weapon. A bow, or a pair such as `sword and shield`, is only named."""
    kind = weapon_kind(weapon)
    return "plain" if kind == "bow" or (" and " in weapon and kind not in ("hands", "beast")) else kind
