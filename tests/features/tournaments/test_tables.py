"""Byes and walkovers do not decide who tops a table."""

import json
import random
from dataclasses import replace
from functools import partial
from io import StringIO

import pytest

from gorbot.features.tournaments.brackets.bracket import Bracket
from gorbot.features.tournaments.model import TOURNAMENTS, flow
from gorbot.verify.series import verify_series
from tests.features.tournaments.test_brackets import drawn, play, with_winners
from tests.support.cups import Cup

# With these seeds, Cy, Bo and Ana have the byes.
SEEDS = ("Eli", "Ana", "Dag", "Bo", "Cy")
RESULTS = [("Dag", "Eli"), ("Ana", "Bo"), ("Dag", "Ana"), ("Eli", "Cy"), ("Cy", "Dag"), ("Eli", "Bo")]


def fight_the_swiss(cup, results):
    """Each entrant takes the part of whoever has their seed in SEEDS."""
    part = dict(zip(SEEDS, cup.seeds, strict=True))
    for winner, loser in results:
        cup.beat(part[winner], part[loser])
    return part


def test_a_swiss_of_five_goes_to_whoever_beat_most_of_the_tied(scene):
    cup = Cup(scene, 5, "format=swiss")
    part = fight_the_swiss(cup, RESULTS)
    assert [row.points for row in cup.state.bracket.table] == ["2", "2", "2", "2", "1"]
    assert cup.state.ended.winner == part["Dag"]
    assert json.loads(scene.journal("T1"))["format"] == 3


@pytest.mark.parametrize(("before_the_upgrade", "champion"), [(6, "Cy"), (5, "Dag")])
def test_an_older_swiss_keeps_its_champion_or_goes_on_to_the_right_one(
    scene, monkeypatch, before_the_upgrade, champion
):
    with monkeypatch.context() as older:
        older.setattr("gorbot.features.tournaments.commands.opening.SCORING", 1)
        older.setattr(flow, "SCORING", 1)
        cup = Cup(scene, 5, "format=swiss")
        fight_the_swiss(cup, RESULTS[:before_the_upgrade])
    pairings = cup.state.bracket.pairings
    scene.restart(away=60_000)
    part = fight_the_swiss(cup, RESULTS[before_the_upgrade:])
    replayed = verify_series(TOURNAMENTS, partial(StringIO, scene.journal("T1"))).state
    assert (replayed.ended.winner, replayed.bracket.table[0].name) == (part[champion],) * 2
    assert replayed.bracket.pairings == pairings


@pytest.mark.parametrize("size", [5, 9, 11])
def test_a_bye_neither_wins_a_tie_for_first_nor_rules_its_holder_out(size):
    """They win fewer than their share, as is right: they have won one fight less than those they tie with."""
    chance, won, share = random.Random(size), 0, 0.0
    for _ in range(300):
        bracket = play(drawn("swiss", size), chance)
        tied = {row.name for row in bracket.table if row.halves == bracket.table[0].halves}
        rested = tied & {pairs[-1][0] for pairs in bracket.pairings}
        if rested != tied:
            won += bracket.champion in rested
            share += len(rested) / len(tied)
    assert 0 < won <= share


def test_a_swiss_walkover_counts_as_an_opponent_with_ones_own_score():
    """`b` would else be held back by the nought of someone who never came."""
    rounds = ((("a", "c"), ("b", "x"), ("d", "e")), (("a", "d"), ("b", "e"), ("c", "")))
    bracket = replace(Bracket.drawn("swiss", "abcdex"), pairings=rounds, gone=("x",))
    bracket = with_winners(bracket, "ac", "ed", "ad", "be")
    assert [(row.name, row.points) for row in bracket.table[:2]] == [("b", "2"), ("a", "2")]


def test_a_round_robin_of_six_leaves_out_someone_who_left_early_with_all_their_results(scene):
    cup = Cup(scene, 6, "format=robin")
    (q, a), (b, c), (d, e) = cup.due
    beats = {a: (b, c, d), b: (c, d, e), c: (d, e), d: (e,), e: (a,)}
    cup.beat(q, a)
    scene.say(q, "!tourney leave")
    while cup.due:
        cup.beat(*sorted(cup.due[0], key=lambda name: set(beats[name]).isdisjoint(cup.due[0])))
    assert [(row.name, row.points) for row in cup.state.bracket.table[:2]] == [(a, "3"), (b, "3")]
    assert cup.state.ended.winner == a
    assert q not in scene.say("Vika", "!bracket").text


@pytest.mark.parametrize(("fought", "listed"), [(["qa"], "bcda"), (["qa", "qb"], "cdabq")])
def test_someone_who_fought_half_of_their_bouts_stays_in_the_table(fought, listed):
    bracket = with_winners(replace(Bracket.drawn("robin", "bcdaq"), gone=("q",)), *fought)
    assert {row.name for row in bracket.table} == set(listed)
    assert bracket.table[0].name == listed[0]


def test_a_round_robin_that_all_but_one_have_left_ends(scene):
    Cup(scene, 2, "format=robin")
    assert "[T1 over] Bo wins" in scene.say("Ana", "!tourney leave").text
