import re

import pytest
from typer.testing import CliRunner

from gorbot.cli import app
from gorbot.fights.odds.simulation import interval


@pytest.fixture
def odds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, ["odds", *arguments])


def figures(result, pattern=r"([\d.]+)%  \("):
    assert result.exit_code == 0, result.output
    return [float(figure) for figure in re.findall(pattern, result.output)]


def test_the_gorean_duel_is_exact(odds):
    assert "74.6%  (191/256)" in odds("6", "4").output
    assert odds("warrior", "kur").output.startswith("Exact")


def test_a_simulation_is_seeded_whatever_the_number_of_cores(odds, monkeypatch):
    arguments = ("elf", "ogre", "strength=attack", "--rules", "anorak-d", "--fights", "801")
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    shared = odds(*arguments)
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    assert (
        odds(*arguments).output
        == shared.output
        != odds(*arguments, "--seed", "2").output.replace("seed 2", "seed 1")
    )
    assert shared.output.startswith("801 fights")
    assert sum(figures(shared)) == pytest.approx(100, abs=0.2)


@pytest.mark.parametrize("rules", ["anorak-b", "anorak-c"])
def test_more_skill_deals_more_and_takes_less(odds, rules):
    even, better = (
        figures(odds(f"soldier skill={skill}", "soldier", "-r", rules, "-n", "600"), r"takes ([\d.]+)")
        for skill in (8, 10)
    )
    assert better[0] < even[0]
    assert better[1] > even[1]


def test_standing_orders_replace_the_policy(odds):
    result = odds("soldier", "brute", "-r", "tirikelu", "-n", "5", "--always", "pass", "--foe-always", "pass")
    assert figures(result) == [0, 0, 100]


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        (("dragon", "ogre", "-r", "heroic"), "no ready sheet"),
        (("6", "4", "-r", "heroik"), "Try: heroic"),
        (("bandit", "captain", "ogre", "-r", "heroic"), "quote a name"),
        (("elf", "ogre", "-r", "anorak-c", "--always", "1/1"), "your skill is 13"),
        (("6", "4", "-r", "battle"), "for duels"),
    ],
)
def test_a_mistake_gets_its_line(odds, arguments, answer):
    result = odds(*arguments)
    assert result.exit_code == 1
    assert answer in result.output


def test_wilson_interval():
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
