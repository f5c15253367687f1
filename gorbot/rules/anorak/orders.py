"""Reading Anorak's orders: two actions in system a, and a split of Combat Skill in systems c and d."""

import re

from gorbot.base.notes import Chatter, Note, Refusal
from gorbot.rules.model import Order
from gorbot.rules.tabletop.reading import Said, Vocabulary

ACTIONS = ("strike", "parry", "dodge")
WHOLE = 100  # percent

PICKING = Vocabulary(
    {
        "strike": ("strikes", "striking", "attack", "attacks", "attacking", "hit", "hits"),
        "parry": ("parries", "parrying", "block", "blocks", "blocking"),
        "dodge": ("dodges", "dodging", "evade", "evades"),
        "2": ("twice", "two", "double", "both"),
        "": ("x", "times", "one", "once"),
    }
)
SPLITTING = Vocabulary(
    {
        "attack": ("att", "atk", "attacks", "attacking", "offence", "offense"),
        "defence": ("defense", "def", "defend", "defends", "defending"),
        "all": ("all out", "full", "everything"),
        "even": ("evenly", "half and half"),
        "": ("split", "in", "into", "on", "points", "percent", "per cent"),
        "rest": ("remainder",),
    }
)

_INITIAL = re.compile(r"(?<![a-z])([ad])(?=[:= ]?[0-9])|(?<=[0-9])([ad])(?![a-z0-9])", re.IGNORECASE)
_NOT_WHOLE = re.compile(r"(?:^|[^\w\s]|[^0-9]\s)\s*[-−][0-9]|[0-9]\.[0-9]")
_PERCENT = re.compile(r"%|per ?cent", re.IGNORECASE)


def label(choice: Order) -> str:
    return (
        " and ".join(choice["actions"]) if "actions" in choice else f"{choice['attack']}/{choice['defence']}"
    )


def read_actions(said: Said, prompt: Note) -> list[str]:
    actions = [meaning for meaning in said.meanings if meaning in ACTIONS]
    if not actions:
        raise Chatter("order.unknown", prompt=prompt)
    if said.numbers == [2] and len(actions) == 1:
        return actions * 2
    if len(actions) != 2 or set(said.numbers) - {1}:
        raise Refusal("anorak.two_actions", action=actions[0])
    return sorted(actions, key=ACTIONS.index)


def spell_out(text: str) -> str:
    """Write `a5 d3` or `5a 3d` in full. Both letters must be there, since "a 5/3 split" has one."""
    if {(match[1] or match[2]).lower() for match in _INITIAL.finditer(text)} != {"a", "d"}:
        return text
    return _INITIAL.sub(lambda match: " attack " if match[0] in "aA" else " defence ", text)


def read_split(said: Said, text: str, skill: int, least: int, prompt: Note) -> int:
    """Give the points that a typed split puts in Attack. `least` is the Strength that cannot go to Defence."""
    named = [meaning for meaning in said.meanings if meaning in ("attack", "defence")]
    numbers, manner = said.numbers, said.among(("all", "even"))
    half = max(least, (skill + 1) // 2)
    example = f"{half}/{skill - half}"
    doubtful = len(set(named)) < len(named) or "rest" in said.meanings[:2] or _NOT_WHOLE.search(text)
    total = WHOLE if _PERCENT.search(text) or (len(numbers) == 2 and sum(numbers) == WHOLE) else skill
    if manner == ["even"] and not numbers and not named:
        if skill % 2:
            raise Refusal("anorak.odd_skill", skill=skill, example=example)
        numbers = [skill // 2] * 2
    elif manner == ["all"] and len(named) == 1 and not numbers:
        return skill if named == ["attack"] else least
    elif manner or doubtful or not 0 < len(numbers) <= 2:
        raise Refusal("order.unclear", prompt=prompt)
    elif len(numbers) == 1 and len(named) == 1 + ("rest" in said.meanings[2:]):
        numbers.append(max(0, total - numbers[0]))
    elif len(numbers) == 1 or named == ["defence"]:
        raise Refusal("order.unclear", prompt=prompt)
    attack, defence = reversed(numbers) if named[:1] == ["defence"] else numbers
    if attack + defence != total:
        key = "anorak.bad_sum" if total == skill else "anorak.bad_shares"
        raise Refusal(key, total=attack + defence, skill=skill, example=example)
    if total != skill:  # shares, as in 60:40; an odd half point goes to Attack
        attack = (attack * skill + WHOLE // 2) // WHOLE
    if attack < least:
        raise Refusal("anorak.too_timid", least=least, example=f"{least}/{skill - least}")
    return attack
