"""The house rules leave no one order best, and `auto` keeps a fight going."""

import re

import pytest

from benchmarks.dice_choices import AUTO, share
from gorbot.base.problems import FileProblem
from gorbot.cli.odds import SeededDice
from gorbot.config.library import load_packs
from gorbot.rules.model import Moment
from gorbot.rules.names import Names
from gorbot.rules.registry import recorded
from tests.rules.dice.table import Table, packs
from tests.support.ircd import ROOT

NEW_KEYS = ("dodge_stops", "quicker_within", "waiting_tactics", "bolder_wins_ties")


@pytest.mark.parametrize(
    ("pack", "circle"),
    [
        ("anorak-a", ["strike twice", "strike and parry", "strike and dodge"]),
        ("anorak-c", ["8/0", "6/2", "5/3"]),
        ("heroic", ["hold ground", "offensive", "neutral"]),
        ("tirikelu", ["full attack; none", "half attack; none", "half attack, half dodge"]),
    ],
)
def test_each_of_three_orders_beats_the_next(pack, circle):
    for ours, theirs in zip(circle, [*circle[1:], circle[0]], strict=True):
        fights = 20 if theirs == "hold ground" else 250
        assert share(packs()[pack].rules, ours.split("; "), theirs.split("; "), fights) > 52, ours


def test_auto_holds_its_own_against_holding_ground():
    assert share(packs()["heroic"].rules, AUTO, ["hold ground"], 150) > 44


@pytest.mark.parametrize(
    ("pack", "sheet", "other", "terms"),
    [
        ("anorak-a", "", "dodge twice", {}),
        ("anorak-c", "soldier skill=1", "0/1", {}),
        ("heroic", "", "hold, stand", {"distance": "200"}),
        ("heroic", "", "neutral, give ground", {}),
        ("heroic", "", "", {"distance": "1"}),
    ],
)
def test_auto_is_never_idle_twice_running(pack, sheet, other, terms):
    for seed in range(8):
        table, dice, history, was_idle = Table(pack, sheet, sheet, **terms), SeededDice(seed), [], False
        rules = table.rules
        while not table.ending and len(history) < 15:
            orders = {name: rules.choose(table.state, name, history, dice).order for name in "AB"}
            if other and (fixed := rules.first_legal(table.state, "B", [other], Names("AB"))):
                orders["B"] = fixed.order
            turn = rules.resolve(table.state, orders, {}, Moment(dice, 0))
            assert not (turn.idle and was_idle)
            table.state, was_idle = turn.state, turn.idle
            history.append(orders)


@pytest.mark.parametrize(
    ("pack", "ours", "theirs"),
    [
        ("anorak-a", "strike twice", "strike and dodge"),
        ("anorak-c", "8/0", "6/2"),
        ("heroic", "hold ground", "neutral"),
    ],
)
def test_a_pack_without_the_new_keys_plays_as_version_1(pack, ours, theirs):
    tables = {key: value for key, value in packs()[pack].tables.items() if key not in NEW_KEYS}
    first, second = (share(recorded(version, tables), [ours], [theirs], 20) for version in (1, 2))
    assert first == second != share(packs()[pack].rules, [ours], [theirs], 20)


@pytest.mark.parametrize("page", ["anorak", "heroic"])
def test_the_manuals_pack_turns_the_new_rules_off(tmp_path, page):
    text = re.search(rf'```toml\n(extends = "{page}.*?)```', (ROOT / "CHANGELOG.md").read_text(), re.DOTALL)[
        1
    ]
    (tmp_path / "old.toml").write_text(text)
    tables = load_packs(tmp_path)["old"].rules.tables
    fields = type(tables).model_fields
    assert all(getattr(tables, key) == fields[key].default for key in NEW_KEYS if key in fields)


@pytest.mark.parametrize("names", ['["stand fast"]', '["retreat"]'])
def test_a_waiting_tactic_must_be_one_that_fights(tmp_path, names):
    (tmp_path / "ours.toml").write_text(f'extends = "heroic"\nwaiting_tactics = {names}')
    with pytest.raises(FileProblem, match="waiting_tactics: name some"):
        load_packs(tmp_path)
