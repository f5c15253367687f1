"""A round's plan, such as `half attack, half parry`: reading one, and what it answers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from gorbot.base.notes import Chatter, Note, Refusal, note
from gorbot.base.text import words
from gorbot.rules.model import Reading
from gorbot.rules.names import Names
from gorbot.rules.shielding import aims_shielded
from gorbot.rules.tabletop.reading import Said, Vocabulary, aim, aimed_label
from gorbot.rules.tirikelu import orders
from gorbot.rules.tirikelu.state import (
    FULL,
    HALF,
    SIZES,
    BaseTirikeluGame,
    Part,
    TirikeluFighter,
    TirikeluGame,
)
from gorbot.rules.tirikelu.tables import TirikeluTables

MAX_PARTS = 4

_COSTLY = ("attack", "parry", "dodge")
_MORE = {
    "attack": ("attacking",),
    "parry": ("parrying",),
    "dodge": ("dodging",),
    "none": ("take it",),
    "ready": ("ready when are",),
}
_VOCABULARY = Vocabulary(
    {action: (*others, *_MORE.get(action, ())) for action, others in orders.ACTIONS.items()}
    | {
        "half": ("1/2", "½", "halves"),
        "full": ("whole", "fully"),
        "2": ("twice", "two", "both", "double"),
        "": words("other remaining x making using doing going gonna trying keep keeping save"),
    }
)
_AT_YOU = re.compile(
    r"\b(?:at|on) (?:your|his|her|their) [a-z]+|\b(?:(?:at|on|against) )?your?\b(?!')", re.IGNORECASE
)
_FIGURE = re.compile(r"\(\d+\)")  # copied from the prompt
_BETWEEN = re.compile(r"[,;+&]|(?<![0-9])/|\b(?:and|then|plus)\b", re.IGNORECASE)


def asked(state: BaseTirikeluGame) -> TirikeluFighter | None:
    """Give the fighter whose declaration comes next, or None if the round is all declared."""
    return orders.due_fighter(state) if state.attack or state.turns or not state.initiative else None


def prompt(tables: TirikeluTables, state: BaseTirikeluGame, fighter: TirikeluFighter) -> Note:
    if fighter is not asked(state):
        return note("tirikelu.prompt.ahead", name=fighter.name)
    bonus = dodge_bonus(tables, state.attack.cost) if state.attack else 0
    question = orders.prompt(tables, state, fighter, bonus)
    if state.initiative and not (state.played or state.begun or state.attack):
        return note("tirikelu.prompt.or_plan", question=question).as_lesson(question, topic="tirikelu plan")
    if state.stage == "ready" or not state.played:  # the first round asks in full, even of those who know
        return question
    if state.attack:  # its declaration is the cue
        return question.as_lesson(topic="tirikelu response")
    cue = "closing" if state.closing else "turn" if state.begun else "first"
    return question.as_lesson(
        note(f"tirikelu.cue.{cue}", name=fighter.name, round=state.played + 1), topic="tirikelu turn"
    )


def dodge_bonus(tables: TirikeluTables, cost: int) -> int:
    """Give the bonus to a dodge against an attack of this size, since a full swing can be seen coming."""
    return tables.dodge_against_full if cost == FULL else 0


def answers(state: BaseTirikeluGame, part: Part) -> bool:
    """Say whether a part of a plan is of the kind that the present question wants."""
    return part.action in (orders.IN_RESPONSE if state.attack else orders.ON_TURN)


def answer_in(state: BaseTirikeluGame, fighter: TirikeluFighter, plan: Sequence[Part]) -> Part | None:
    """Give a plan's answer to the present question, if any. A plan that spends the whole action otherwise declines."""
    if part := next((part for part in plan if answers(state, part)), None):
        return part
    left_over = state.closing and not state.attack  # a defence that was never needed is free for an attack
    if not left_over and sum(part.cost for part in plan) >= fighter.halves:
        return Part(action="none" if state.attack else "pass")
    return None


def read(tables: TirikeluTables, state: TirikeluGame, name: str, text: str, names: Names) -> Reading:
    fighter = state.fighter(name)
    question, awaited = prompt(tables, state, fighter), fighter is asked(state)
    typed = _typed_parts(text, names, question)
    actions = [part.action for part in typed]
    if not awaited and not any(part.cost for part in typed) and len(typed) == 1:
        raise Chatter("order.unknown", prompt=question)  # out of turn, a bare "pass" or "attacks" is talk
    if (state.stage == "ready") != (actions == ["ready"]):
        kind = Chatter if "ready" in actions else Refusal
        raise kind("tirikelu.not_now." + ("response" if state.attack else state.stage), prompt=question)
    plan = _sized(typed, fighter.halves)
    if sum(part.cost for part in plan) > fighter.halves:
        raise Refusal("tirikelu.too_much" if fighter.halves == FULL else "tirikelu.spent", prompt=question)
    if awaited and state.stage != "ready":
        plan = _answering(state, fighter, plan, question)
    return reading(state, [_aimed(state, name, part) for part in plan])


def _answering(
    state: BaseTirikeluGame, fighter: TirikeluFighter, plan: list[Part], question: Note
) -> list[Part]:
    answer = answer_in(state, fighter, plan)
    if answer is None and state.attack:
        raise Refusal("tirikelu.not_now.response", prompt=question)
    if answer and answer.action == "defer" and not state.may_defer(fighter):
        raise Refusal("tirikelu.cannot_defer", prompt=question)
    # On one's turn, to name a defence is to hold back.
    return plan if answer else [Part(action="pass"), *plan]


def _aimed(state: BaseTirikeluGame, name: str, part: Part) -> Part:
    target = aim(state, name, part.target, _label(part)) if part.action == "attack" else None
    return part.but(target=target)


def _sized(parts: list[Part], halves: int) -> list[Part]:
    """Give each part its cost. Refuse a missing size, unless there is only one that it could be."""
    costly = [part for part in parts if part.action in _COSTLY]
    if len(costly) == 1 and not costly[0].cost and halves == FULL:
        raise Refusal("tirikelu.which_size", action=costly[0].action)
    return [part.but(cost=(part.cost or HALF) if part.action in _COSTLY else 0) for part in parts]


def _typed_parts(text: str, names: Names, question: Note) -> list[Part]:
    """Read the parts of a plan as they were typed. A cost of 0 means that none was stated."""
    with aims_shielded(text, names) as (text, names):
        text = _FIGURE.sub("", _AT_YOU.sub("", text))
        clauses = [clause for clause in _BETWEEN.split(text) if clause.strip(" .!")]
        if len(clauses) > 1 and "?" not in text:
            with suppress(Refusal):  # else it may be one order, as in "Tarl, half attack"
                return _limited(
                    [p for c in clauses for p in _parts(_VOCABULARY.read(c, names, question), question)],
                    question,
                )
        return _limited(_parts(_VOCABULARY.read(text, names, question), question), question)


def _limited(parts: list[Part], question: Note) -> list[Part]:
    if len(parts) > MAX_PARTS:
        raise Refusal("order.unclear", prompt=question)
    return parts


def _parts(said: Said, question: Note) -> list[Part]:
    actions = [meaning for meaning in said.meanings if meaning in orders.ACTIONS]
    costs = [FULL if meaning == "full" else HALF for meaning in said.meanings if meaning in SIZES.values()]
    if not actions and not costs:
        raise Chatter("order.unknown", prompt=question)
    if said.numbers == [2] and len(actions) == 1 and actions[0] in _COSTLY:
        actions, costs = actions * 2, costs * 2
    elif said.numbers or not actions:
        raise Refusal("order.unclear", prompt=question)
    costly = sum(action in _COSTLY for action in actions)
    if len(costs) > max(1, costly) or (costly > 1 and 0 < len(costs) < costly and FULL in costs):
        raise Refusal("order.unclear", prompt=question)
    sizes = iter(costs)
    return [Part(action=a, cost=next(sizes, 0) if a in _COSTLY else 0, target=said.target) for a in actions]


def _label(part: Part) -> str:
    return f"{SIZES[part.cost]} {part.action}" if part.cost else part.action


def reading(state: BaseTirikeluGame, plan: Sequence[Part]) -> Reading:
    label = ", ".join(aimed_label(state, _label(part), part.target) for part in plan)
    return Reading({"plan": [part.model_dump(exclude_defaults=True) for part in plan]}, label)


def standing_order(state: BaseTirikeluGame, name: str, text: str, names: Names) -> str:
    plan = _sized(_typed_parts(text, names, note("tirikelu.prompt.standing")), FULL)
    return reading(state, [_aimed(state, name, p) if p.target else p for p in plan]).label


def standing_answer(state: BaseTirikeluGame, name: str, label: str, names: Names) -> Reading | None:
    """Give the first part of a standing order that answers the question, and that the fighter can still pay for."""
    fighter = state.fighter(name)
    if fighter is not asked(state):
        return None
    parts = (
        _typed_parts(label, names, note("tirikelu.prompt.standing")) if " at " in label else _unaimed(label)
    )
    for part in parts:
        fits = part.action == "ready" if state.stage == "ready" else answers(state, part)
        if fits and part.cost <= fighter.halves and (part.action != "defer" or state.may_defer(fighter)):
            with suppress(Refusal):
                return reading(state, [_aimed(state, name, part)])
    return None


@lru_cache(maxsize=256)  # a standing order is read again at every question
def _unaimed(label: str) -> list[Part]:
    return _typed_parts(label, Names(()), note("tirikelu.prompt.standing"))
