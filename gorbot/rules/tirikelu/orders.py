"""What a Tirikelu fighter is asked, and the words for each answer."""

from functools import lru_cache

from gorbot.base.messages import Choice
from gorbot.base.notes import Note, note
from gorbot.rules.tabletop.reading import targets_of
from gorbot.rules.tirikelu.state import SIZES, BaseTirikeluGame, TirikeluFighter, target_number
from gorbot.rules.tirikelu.tables import BaseTirikeluTables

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
ON_TURN, IN_RESPONSE = ("attack", "defer", "pass"), ("parry", "dodge", "none")


def due_fighter(state: BaseTirikeluGame) -> TirikeluFighter:
    if state.attack:
        return state.fighter(state.attack.defender)
    return state.fighter(state.turns[0]) if state.initiative else state.standing()[0]


def prompt(
    tables: BaseTirikeluTables, state: BaseTirikeluGame, fighter: TirikeluFighter, dodge_bonus: int = 0
) -> Note:
    """List exactly the answers that are legal, each with its target number."""
    if state.stage == "ready":
        return note("tirikelu.prompt.ready", name=fighter.name)
    if state.attack:
        penalty = tables.parry_penalty(state.attack_value())
        return _responses(fighter.name, fighter.halves, fighter.cv, fighter.sheet.dodge, penalty, dodge_bonus)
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
def _responses(name: str, halves: int, cv: int, dodge: int, penalty: int, bonus: int) -> Note:
    options = [
        f"{SIZES[cost]} {action} ({target_number(value, cost, less)})"
        for action, value, less in (("parry", cv, penalty), ("dodge", dodge, -bonus))
        for cost in range(halves, 0, -1)
    ]
    return note("tirikelu.prompt.turn", name=name, options=[*options, "none"], aiming="")


def choices(state: BaseTirikeluGame, fighter: TirikeluFighter) -> list[Choice]:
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
