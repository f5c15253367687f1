"""Every format at every size, with seeded draws, drop-outs and double no-shows."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest

from gorbot.features.tournaments.brackets import elimination, pairing
from gorbot.features.tournaments.brackets.bracket import Bracket
from gorbot.features.tournaments.brackets.matches import Result

SIZES = range(2, 65)


def drawn(format, size):
    return Bracket.drawn(format, [f"p{n}" for n in range(1, size + 1)])


def play(bracket, chance, mishaps=0.0, paired=lambda bracket: None):
    """Gives the finished bracket."""
    for _ in range(400):
        if bracket.finished:
            return bracket
        if pairs := bracket.next_pairing:
            paired(bracket)
            bracket = replace(bracket, pairings=(*bracket.pairings, pairs))
        due, results, gone = bracket.playable(), dict(bracket.results), list(bracket.gone)
        names = [name for match in due for name in match.names]
        assert len(set(names)) == len(names), "someone has two bouts at once"
        assert not set(names) & set(gone)
        for match in due:
            if chance.random() < mishaps:
                gone.append(chance.choice(match.names))
            elif chance.random() < mishaps:
                results[match.key] = Result("", "neither" if bracket.eliminates else "draw")
                gone += match.names * bracket.eliminates
            elif (
                len(bracket.matches) > 200 or chance.random() < 0.8 or match is due[0]
            ):  # else it takes longer
                results[match.key] = Result(chance.choice(match.names), "fought")
        earlier, bracket = bracket.matches, replace(bracket, results=results, gone=tuple(gone))
        assert all(bracket.matches[key] == match for key, match in earlier.items() if match.result)
    raise AssertionError("it does not end")


def bouts(bracket):
    return [match for match in bracket.matches.values() if len(match.names) == 2]


def test_seeding_puts_the_best_against_the_worst_and_gives_them_the_byes():
    assert elimination.seed_order(8) == [1, 8, 4, 5, 2, 7, 3, 6]
    assert [match.names for match in drawn("knockout", 6).playable()] == [("p4", "p5"), ("p3", "p6")]


def test_a_knockout_takes_one_bout_fewer_than_it_has_entrants():
    for size in SIZES:
        bracket = play(drawn("knockout", size), random.Random(size))
        losses = Counter(match.loser for match in bouts(bracket))
        assert losses == {name: 1 for name in bracket.seeds if name and name != bracket.champion}
        assert len(bouts(bracket)) == size - 1


def test_in_double_elimination_all_but_the_champion_lose_twice():
    replayed = set()
    for size in SIZES:
        bracket = play(drawn("double", size), random.Random(size))
        losses = Counter(match.loser for match in bouts(bracket))
        once = losses.pop(bracket.champion, 0)
        assert losses == {name: 2 for name in bracket.seeds if name and name != bracket.champion}
        assert len(bouts(bracket)) == 2 * size - 2 + once
        replayed.add(once)
    assert replayed == {0, 1}


def test_the_first_drop_to_the_lower_bracket_is_reversed():
    matches = drawn("double", 8).matches
    assert [matches[key].follows for key in ("L2.1", "L2.2")] == [("L1.1", "U2.2"), ("L1.2", "U2.1")]


def test_in_a_round_robin_everyone_meets_everyone_once_whoever_drops_out():
    for size in SIZES:
        bracket = drawn("robin", size)
        if size <= 24 or size in (33, SIZES[-1]):  # playing one out takes the cube of its size
            bracket = play(bracket, random.Random(size), mishaps=0.05)
            assert bracket.champion not in bracket.gone
            assert bracket.champion or len(bracket.gone) == size
        met = Counter(frozenset(match.names) for match in bouts(bracket))
        assert met == dict.fromkeys(map(frozenset, combinations(filter(None, bracket.seeds), 2)), 1)


def can_be_paired(names, met):
    """By trying everything."""
    return not names or any(
        frozenset((names[0], other)) not in met and can_be_paired([n for n in names[1:] if n != other], met)
        for other in names[1:]
    )


def check_pairing(bracket):
    met = {frozenset(match.names) for match in bouts(bracket)}
    byes = Counter(match.names[0] for match in bracket.matches.values() if len(match.names) == 1)
    playing, pairs = [name for name in bracket.seeds if name not in bracket.gone], bracket.next_pairing
    if pairs is None:
        fields = [[n for n in playing if n != out] for out in playing] if len(playing) % 2 else [playing]
        assert len(playing) < 2 or not any(can_be_paired(field, met) for field in fields)
        return
    assert sorted(name for pair in pairs for name in pair if name) == sorted(playing)
    assert met.isdisjoint(map(frozenset, pairs)), "a rematch"
    if not pairs[-1][1] and byes[pairs[-1][0]]:
        fresh = [name for name in playing if not byes[name]]
        assert not any(can_be_paired([n for n in playing if n != out], met) for out in fresh), "a second bye"


@pytest.mark.parametrize("mishaps", [0, 0.1, 0.3])
def test_a_swiss_has_no_rematch_or_second_bye_that_could_be_avoided(mishaps):
    for size, seed in [(n, seed) for n in SIZES for seed in range(20 if n < 12 else 1)]:
        bracket = play(drawn("swiss", size), random.Random(size + 100 * seed), mishaps, check_pairing)
        if len(bracket.pairings) < bracket.rounds:
            check_pairing(bracket)
        assert mishaps or len(bouts(bracket)) == size // 2 * next(n for n in range(7) if 2**n >= size)


def test_a_swiss_begins_with_the_top_half_against_the_bottom_and_backtracks_when_stuck():
    assert drawn("swiss", 5).next_pairing == (("p1", "p3"), ("p2", "p4"), ("p5", ""))
    assert pairing.swiss_round("abcd", [(("c", "d"),)]) == (("a", "c"), ("b", "d"))


@pytest.mark.parametrize("format", ["knockout", "double"])
def test_it_ends_whoever_drops_out_and_nobody_who_left_wins(format):
    for size in SIZES:
        bracket = play(drawn(format, size), random.Random(size), mishaps=0.15)
        assert bracket.champion not in bracket.gone
        losses = Counter(match.loser for match in bouts(bracket))
        stayed = set(filter(None, bracket.seeds)) - {bracket.champion, *bracket.gone}
        assert {losses[name] for name in stayed} <= {1 if format == "knockout" else 2}


@pytest.mark.parametrize("format", ["knockout", "double", "robin", "swiss"])
def test_a_latecomer_takes_a_bye_and_the_counts_hold(format):
    for size in (3, 5, 7, 13):
        bracket = drawn(format, size)
        bracket = replace(bracket, pairings=(bracket.next_pairing,)) if format == "swiss" else bracket
        bracket = bracket.joined("late", bracket.open_bye(()))
        whole = play(drawn(format, size + 1), random.Random(1))
        assert len(bouts(play(bracket, random.Random(1)))) == len(bouts(whole))
        assert any("late" in match.names for match in bracket.playable())


def with_winners(bracket, *pairs):
    """Each pair is a winner and a loser."""
    keys = {frozenset(match.names): key for key, match in bracket.matches.items()}
    return replace(bracket, results={keys[frozenset(pair)]: Result(pair[0], "fought") for pair in pairs})


def test_a_round_robin_tie_goes_to_whoever_won_between_them():
    bracket = with_winners(Bracket.drawn("robin", "abcd"), "ba", "ac", "ad", "bc", "db", "cd")
    assert [(row.name, row.points) for row in bracket.table] == [
        ("b", "2"),
        ("a", "2"),
        ("c", "1"),
        ("d", "1"),
    ]


def test_a_swiss_tie_goes_to_whoever_met_the_stronger_field():
    rounds = ((("a", "d"), ("b", "e"), ("c", "f")), (("a", "b"), ("c", "d"), ("e", "f")))
    bracket = with_winners(
        replace(Bracket.drawn("swiss", "cbadef"), pairings=rounds), "ad", "be", "cf", "ab", "cd", "ef"
    )
    assert [row.name for row in bracket.table] == ["a", "c", "b", "e", "d", "f"]
