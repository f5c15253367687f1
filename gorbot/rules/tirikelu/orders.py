"""What a Tirikelu fighter is asked, and reading the answer."""

from functools import lru_cache

from gorbot.base.messages import Choice
from gorbot.base.notes import Chatter, Note, Refusal, note
from gorbot.rules.model import Reading
from gorbot.rules.names import Names
from gorbot.rules.tabletop.reading import Vocabulary, aim, aimed_label, targets_of
from gorbot.rules.tirikelu.state import FULL, HALF, SIZES, Bout, Fighter, target_number
from gorbot.rules.tirikelu.tables import TirikeluTables

_BLOWS = ("attack", "blow", "strike")
ACTIONS = {
    "attack": ("attacks", "strike", "strikes"),
    "parry": ("parries", "block", "blocks", *(f"parry {blow}" for blow in _BLOWS)),
    "dodge": ("dodges", "evade", "evades", *(f"dodge {blow}" for blow in _BLOWS)),
    "none": ("no response", "no defence", "no defense", "no parry", "take hit", "take blow"),
    "defer": ("defers", "defer turn", "delay"),
    "pass": ("passes", "pass turn", "skip", "skip turn", "no attack"),
    "ready": (),
}
_VOCABULARY = Vocabulary(
    ACTIONS | {"half": ("1/2", "½"), "full": ("whole", "fully"), "": ("other", "remaining")}
)
ON_TURN, IN_RESPONSE = ("attack", "defer", "pass"), ("parry", "dodge", "none")


def due_fighter(state: Bout) -> Fighter:
    if state.attack:
        return state.fighter(state.attack.defender)
    return state.fighter(state.turns[0]) if state.initiative else state.standing()[0]


def prompt(tables: TirikeluTables, state: Bout, fighter: Fighter) -> Note:
    """Lists exactly the answers that are legal, each with its target number."""
    if state.stage == "ready":
        return note("tirikelu.prompt.ready", name=fighter.name)
    if state.attack:
        penalty = tables.parry_penalty(state.attack_value())
        return _responses(fighter.name, fighter.halves, fighter.cv, fighter.sheet.dodge, penalty)
    options = [
        f"{SIZES[cost]} attack ({fighter.value('attack', cost)})" for cost in range(fighter.halves, 0, -1)
    ]
    options += ["defer", "pass"] if state.may_defer(fighter) else ["pass"]
    enemies = [enemy.name for enemy in state.enemies(fighter)]
    return note(
        "tirikelu.prompt." + ("closing" if state.closing else "turn" if state.begun else "first"),
        name=fighter.name,
        options=options,
        round=state.played + 1,
        aiming=note("tirikelu.prompt.aiming", enemies=enemies[:8]) if len(enemies) > 1 else "",
    )


@lru_cache(maxsize=1024)
def _responses(name: str, halves: int, cv: int, dodge: int, penalty: int) -> Note:
    options = [
        f"{SIZES[cost]} {action} ({target_number(value, cost, less)})"
        for action, value, less in (("parry", cv, penalty), ("dodge", dodge, 0))
        for cost in range(halves, 0, -1)
    ]
    return note("tirikelu.prompt.turn", name=name, options=[*options, "none"], aiming="")


def choices(state: Bout, fighter: Fighter) -> list[Choice]:
    """Give the answers to the question that this fighter is asked."""
    if state.stage == "ready":
        return [Choice("ready", "ready")]
    if state.attack:
        sized, free, targets = ["parry", "dodge"], ["none"], tuple[str, ...]()
    else:
        sized, targets = ["attack"], targets_of(state, fighter.name)
        free = ["defer", "pass"] if state.may_defer(fighter) else ["pass"]
    costly = [f"{SIZES[cost]} {action}" for action in sized for cost in range(fighter.halves, 0, -1)]
    return [*(Choice(text, text, targets) for text in costly), *(Choice(text, text) for text in free)]


def declaration(text: str, names: Names, asked: Note) -> tuple[str, int | None, str | None]:
    """The action, its cost if that was stated, and the fighter named."""
    said = _VOCABULARY.read(text, names, asked)
    actions, sizes = said.among(ACTIONS), said.among(SIZES.values())
    if not actions and not sizes:
        raise Chatter("order.unknown", prompt=asked)
    if len(actions) != 1 or len(sizes) > 1 or said.numbers or said.meanings.count(actions[0]) > 1:
        raise Refusal("order.unclear", prompt=asked)
    return actions[0], (FULL if sizes == ["full"] else HALF) if sizes else None, said.target


def read(tables: TirikeluTables, state: Bout, name: str, text: str, names: Names) -> Reading:
    fighter = state.fighter(name)
    asked = prompt(tables, state, fighter)
    action, cost, target = declaration(text, names, asked)
    allowed = ("ready",) if state.stage == "ready" else IN_RESPONSE if state.attack else ON_TURN
    if action not in allowed:
        kind = Chatter if action == "ready" else Refusal
        raise kind("tirikelu.not_now." + ("response" if state.attack else state.stage), prompt=asked)
    if action == "defer" and not state.may_defer(fighter):
        raise Refusal("tirikelu.cannot_defer", prompt=asked)
    if action not in ("attack", "parry", "dodge"):
        return reading(state, action)
    if cost is None and fighter.halves == FULL:
        raise Refusal("tirikelu.which_size", action=action)
    cost = cost or HALF
    if cost > fighter.halves:
        raise Refusal("tirikelu.spent", prompt=asked)
    if action != "attack":
        return reading(state, action, cost)
    return reading(state, action, cost, aim(state, name, target, f"{SIZES[cost]} attack"))


def reading(state: Bout, action: str, cost: int = 0, target: str | None = None) -> Reading:
    label = f"{SIZES[cost]} {action}" if cost else action
    return Reading({"action": action, "cost": cost, "target": target}, aimed_label(state, label, target))


def standing_order(state: Bout, name: str, text: str, names: Names) -> str:
    action, cost, target = declaration(text, names, note("tirikelu.prompt.standing"))
    if action not in ("attack", "parry", "dodge"):
        return action
    if cost is None:
        raise Refusal("tirikelu.which_size", action=action)
    return reading(
        state, action, cost, aim(state, name, target, "") if target and action == "attack" else None
    ).label
