"""Random sheets, orders, arrivals and departures never wedge a fight or break its bookkeeping."""

import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gorbot.base.notes import Refusal
from gorbot.cli.odds import SeededDice
from gorbot.rules.model import Declaration, Entrant, Mode, Moment, Setup, as_journalled, canonical
from gorbot.rules.names import Names
from gorbot.wording.catalogue import standard
from tests.rules.dice.table import Table, packs

PACKS = ["anorak-a", "anorak-b", "anorak-c", "anorak-d", "tirikelu", "heroic"]
NAMES = ["Tarl Cabot", "Dodge", "Guard-2", "[Vika]", "A1", "Bob the Red"]
ORDERS = [
    *("strike twice", "parry and dodge", "all attack", "all defence", "full attack", "half attack", "defer"),
    *("pass", "half parry", "full dodge", "none", "retreat", "flee", "hold, stand", "all-out, melee"),
    *("neutral, close to 7, shoot", "defensive"),
]


def entrant(rules, chance, name, side):
    limits = {field: bounds for field, bounds in rules.tables.limits.items() if field in rules.fields}
    while True:
        changes = [
            f"{field}={chance.choice(bounds)}" for field, bounds in limits.items() if chance.random() < 0.15
        ]
        sheet = " ".join([chance.choice(sorted(rules.tables.sheets)), *changes])
        with suppress(Refusal):
            return Entrant(name=name, side=side, kit=rules.enlist({}, Declaration(name, {"sheet": sheet})))


def an_order(rules, state, name, names, chance, dice):
    reading = rules.choose(state, name, (), dice)
    with suppress(Refusal):
        reading = rules.read(
            state, name, chance.choice(ORDERS) + chance.choice(["", f" at {chance.choice(NAMES)}"]), names
        )
    assert rules.read(state, name, reading.label, names).order == reading.order
    return reading.order if chance.random() < 0.95 else None


@pytest.mark.parametrize("pack", PACKS)
@settings(max_examples=20)
@given(seed=st.integers(0, 10**9))
def test_any_fight_ends_and_every_state_survives_the_journal(pack, seed):
    rules, chance, dice = packs()[pack].rules, random.Random(seed), SeededDice(seed)
    moment, sides = Moment(dice, 0), {name: name for name in NAMES[:2]}
    terms = {
        "rounds": 12,
        "strength": chance.choice(["either", "attack"]),
        "distance": chance.choice([1, 2, 30]),
    }
    entrants = [entrant(rules, chance, name, name) for name in sides]
    turn = rules.start(Setup("brawl", chance.choice(["spar", "death"]), None, terms, entrants), moment)
    for _ in range(1000):
        state = rules.state_type.model_validate(as_journalled(turn.state))
        assert canonical(as_journalled(state)) == canonical(as_journalled(turn.state))
        dues, names, luck = rules.awaited(state), Names(sides), chance.random()
        tellings = [said for beat in turn.beats for told in standard().tellings(beat) for said in told]
        for said in (*turn.beats, *tellings, *turn.why, *(due.prompt for due in dues)):
            assert standard().say(said, seed, lambda _, name: name if name in ("bot", "ground") else 1 / 0)
        assert not {due.name for due in dues} & set(rules.fates(state))
        if rules.ending(state, sides):
            return
        standing = [fighter.name for fighter in state.standing()]
        if luck < 0.15 and len(sides) < len(NAMES):
            name = NAMES[len(sides)]
            sides[name] = chance.choice([name, *sides.values()])
            turn = rules.admit(state, entrant(rules, chance, name, sides[name]), moment)
        elif luck > 0.98:
            turn = rules.remove(state, chance.choice(standing), "yielded", moment)
        elif luck > 0.95:
            turn = rules.adjust(state, chance.choice(standing), chance.randint(-9, 9), moment)
        else:
            orders = {
                due.name: an_order(rules, state, due.name, names, chance, dice)
                for due in dues
                if not due.optional
            }
            if dues and dues[0].mode is Mode.OPEN:
                turn = rules.act(state, dues[0].name, orders[dues[0].name], moment)
            else:
                turn = rules.resolve(
                    state, {name: order for name, order in orders.items() if order}, {}, moment
                )
    pytest.fail("the fight never ended")


@pytest.mark.parametrize("pack", ["anorak-a", "anorak-c", "tirikelu", "heroic"])
@given(
    parts=st.lists(
        st.sampled_from([*ORDERS, "at", "B", "5", "to", "/", "²", "٣"]) | st.text(max_size=9), max_size=5
    )
)
def test_any_text_is_read_back_or_refused_in_words(pack, parts):
    table = Table(pack, dice=(20, 1) if pack == "tirikelu" else ())
    try:
        reading = table.read("A", " ".join(parts))
    except Refusal as refusal:
        assert standard().say(refusal.note)
    else:
        assert table.read("A", reading.label) == reading
