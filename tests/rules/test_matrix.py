import itertools
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gorbot.base.notes import Chatter, Refusal
from gorbot.fights.dice import SealedDice
from gorbot.rules.names import Names
from tests.support.games import MOMENT, opening, rules, shown

MOVES = ("cut", "parry", "thrust")


def duel(pack="gor", first=None, second=None, **terms):
    return opening(rules(pack), {"A": ("A", first or {}), "B": ("B", second or {})}, **terms)


def read(text, state=None, name="A"):
    state = state or duel()
    return rules().read(state, name, text, Names(fighter.name for fighter in state.fighters))


def play(state, *rounds):
    for moves in rounds:
        orders = {name: read(move, state, name).order for name, move in zip("AB", moves, strict=True)}
        state = rules().resolve(state, orders, {}, MOMENT).state
    return state


@pytest.mark.parametrize(
    ("attacker", "defender", "score", "attacks_next"),
    [
        ("cut", "cut", "66", "A"),
        ("cut", "parry", "56", "B"),
        ("cut", "thrust", "65", "A"),
        ("parry", "cut", "65", "A"),
        ("parry", "parry", "66", "A"),
        ("parry", "thrust", "56", "B"),
        ("thrust", "cut", "56", "B"),
        ("thrust", "parry", "65", "A"),
        ("thrust", "thrust", "66", "A"),
    ],
)
def test_the_nine_cells(attacker, defender, score, attacks_next):
    state = play(duel(), (attacker, defender))
    assert "".join(shown(rules(), state).values()) == score
    assert rules().writers(state)[0] == attacks_next
    assert rules("classic").tables.outcomes == rules().tables.outcomes


@pytest.mark.parametrize(
    ("names", "gor", "classic"),
    [
        ("light, light foot, a free woman's guard, panther girl, sleen, tharlarion, kaiila", "2", "2"),
        ("heavy, heavy foot, any man without a warrior’s training, larl, tarn", "4", "3"),
        ("warrior, commander, ex-warrior, Torvaldslander, Tahari rider, Wagon People, pirate", "6", "4"),
        ("heavy rider, mounted knight, untrained tarnsman, tharlarion rider", "4+4", "3+1"),
        ("light rider, kaiila rider", "4+2", "2+1"),
    ],
)
def test_every_combat_power(names, gor, classic):
    for name in names.split(", "):
        for pack, power in (("gor", gor), ("classic", classic)):
            assert shown(rules(pack), duel(pack, {"as": name}))["A"] == power, (name, pack)


def test_only_the_gor_pack_has_kurii():
    assert shown(rules(), duel(first={"as": "Kur"}))["A"] == "10"
    with pytest.raises(Refusal):
        duel("classic", {"as": "kur"})


@pytest.mark.parametrize(("mount", "power"), [("tarn", "6+4"), ("tharlarion", "6+4"), ("kaiila", "6+2")])
def test_any_rider_may_take_a_mount(mount, power):
    assert shown(rules(), duel(first={"mount": mount}))["A"] == power


def test_hits_fall_on_the_mount_first_counting_down_or_up():
    for count, expected in (("down", ["4+1", "4", "3"]), ("up", ["0+1", "2", "3"])):
        state, seen = duel(second={"as": "light rider"}, count=count), []
        for _ in range(3):
            state = play(state, ("cut", "thrust"))
            seen.append(shown(rules(), state)["B"])
        assert seen == expected


def test_an_entrenched_defender_never_becomes_the_attacker():
    assert rules().writers(play(duel(entrenched="on"), ("cut", "parry"))) == ["A", "B"]


def test_a_shooter_who_loses_misses_unhurt_and_the_fight_closes_to_melee():
    state = play(duel(missile="on"), ("cut", "cut"), ("cut", "thrust"), ("cut", "parry"))
    assert (shown(rules(), state), state.missile) == ({"A": "6", "B": "5"}, "off")
    assert shown(rules(), play(state, ("cut", "parry")))["A"] == "5"
    assert shown(rules(), play(duel(missile="both"), ("cut", "parry")))["A"] == "5"


@pytest.mark.parametrize(
    ("other", "fates", "score"),
    [("cut", {"A": "fled"}, "66"), ("parry", {"A": "fled"}, "66"), ("thrust", {}, "56")],
)
def test_flight_lands_no_blow_and_succeeds_unless_hit(other, fates, score):
    state = play(duel(), ("parry and flee", other))
    assert (rules().fates(state), "".join(shown(rules(), state).values())) == (fates, score)


@pytest.mark.parametrize(
    ("move", "typed"),
    [
        (
            "cut",
            "1|cut|ch|c-h|paper|high|overhand slash|CUT TO HEAD|cut to the head.|cuttohead|cut head|'cut'|“Cut!”",
        ),
        (
            "cut",
            "::cuts to the head::|*cut*|I cut|my move is cut|cut at B|cut to B's head|cut to his head|(1)|1.|#1",
        ),
        (
            "parry",
            "2|parry|lunge|pl|p-l|parry & lunge|scissors|parry n lunge|parry/lunge|parries and lunges|P&L",
        ),
        ("parry", "parryandlunge|parry, then lunge|lunge at b:|parry please"),
        (
            "thrust",
            "3|thrust|st|s-t|stop-thrust|short thrust|rock|underhand slash|stopthrust|a stop thrust|thrust @B",
        ),
    ],
)
def test_moves_as_they_really_arrive(move, typed):
    for text in typed.split("|"):
        assert read(text).order == {"move": move, "target": "B", "flee": False}, text


@pytest.mark.parametrize(
    "text",
    ["parry and flee", "parry, flee", "flee and parry", "parry (flee)", "2+flee", "parry at B and flee"],
)
def test_flee_is_added_to_a_move(text):
    assert read(text).label == "parry and lunge and flee"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("cutt", "cut to head"),
        ("pary", "parry and lunge"),
        ("stop trust", "stop thrust"),
        ("stop", "stop thrust"),
        ("cut?", "cut to head"),
        ("I might cut or thrust", "cut to head or stop thrust"),
        ("don't parry", "parry and lunge"),
        ("my power was cut yesterday", "cut to head"),
    ],
)
def test_a_near_miss_is_asked_about(text, meant):
    with pytest.raises(Refusal) as refused:
        read(text)
    assert (refused.value.note.key, refused.value.note.values["options"]) == ("move.near", meant)


@pytest.mark.parametrize(
    "text",
    ["hi", ":3", "<3", "+1", "1 2", "12", "1.5", "you rock", "I rock", "brb 1 sec", "cut it out", "nice parry", "flee",
     "cut to the chase", "high five", "parry but don't flee", "cut thrust", "4", "...", "the paper", "1st"],
)  # fmt: skip
def test_chatter_is_never_a_move(text):
    with pytest.raises(Refusal):
        read(text)


def test_plain_talk_is_told_apart_from_an_attempt():
    with pytest.raises(Chatter):
        read("hello, are you a bot")


@st.composite
def melees(draw):
    names = "ABCDEFG"[: draw(st.integers(2, 7))]
    sides = {
        name: name if index < 2 else draw(st.sampled_from(("A", "B", name)))
        for index, name in enumerate(names)
    }
    orders = {
        name: {
            "move": draw(st.sampled_from(MOVES)),
            "target": draw(st.sampled_from([other for other in names if sides[other] != sides[name]])),
            "flee": draw(st.integers(0, 9)) == 0,
        }
        for name in names
    }
    return sides, orders, draw(st.permutations(names))


@given(melees())
def test_a_brawl_depends_on_the_order_of_neither_fighters_nor_moves(melee):
    sides, orders, shuffled = melee
    results = []
    for order in (sides, shuffled):
        state = opening(rules(), {name: (sides[name], {"as": "light"}) for name in order})
        state = rules().resolve(state, {name: orders[name] for name in order}, {}, MOMENT).state
        results.append((shown(rules(), state), rules().fates(state)))
    assert results[0] == results[1]


@given(melees())
def test_withholding_a_blind_move_never_leaves_a_fighter_better_off(melee):
    sides, orders, _ = melee
    state = opening(rules(), {name: (side, {"as": "kur"}) for name, side in sides.items()})
    honest = rules().resolve(state, orders, {}, MOMENT).state
    others = {name: order for name, order in orders.items() if name != "A"}
    withheld = rules().resolve(state, others, {"A": "withheld"}, MOMENT).state
    assert withheld.fighter("A").points <= min(9, honest.fighter("A").points)


@pytest.mark.parametrize(("aim", "hurt"), [("C", "C"), ("D", "B")])
def test_one_riposte_falls_on_the_target_if_beaten_else_on_the_first_in_order(aim, hurt):
    state = opening(rules(), {"A": ("A", {}), **{name: ("B", {}) for name in "BCD"}}, ripostes="one")
    moves = {"A": f"cut at {aim}", "B": "thrust", "C": "thrust", "D": "cut"}
    state = rules().resolve(state, {n: read(m, state, n).order for n, m in moves.items()}, {}, MOMENT).state
    assert [name for name, points in shown(rules(), state).items() if points == "5"] == [hurt]


def _partner_wins(habit):
    state, history, tally = duel(), [], {1: 0, -1: 0, 0: 0}
    dice, player = SealedDice("partner"), SealedDice("player")
    theirs, gain = "cut", 0
    for number in range(1000):
        mine = rules().choose(state, "A", history[-100:], dice).order["move"]
        theirs = habit(number, theirs, -gain, player)
        gain = {"defender hit": 1, "attacker hit": -1, "blocked": 0}[rules().tables.outcomes[mine][theirs]]
        tally[gain] += 1
        history.append({"A": {"move": mine}, "B": {"move": theirs}})
    return tally[1] / (tally[1] + tally[-1])


def _other(move, dice):
    return [other for other in MOVES if other != move][dice.roll(2) - 1]


@pytest.mark.parametrize(
    "habit",
    [
        lambda number, last, gain, dice: "parry",
        lambda number, last, gain, dice: MOVES[number % 3],
        lambda number, last, gain, dice: MOVES[-number % 3],
        lambda number, last, gain, dice: last if gain > 0 else MOVES[(MOVES.index(last) + 1) % 3],
        lambda number, last, gain, dice: last if gain > 0 else _other(last, dice),
        lambda number, last, gain, dice: last if gain >= 0 else _other(last, dice),
    ],
    ids=[
        "constant",
        "cycling",
        "cycling back",
        "win-stay, else next",
        "win-stay, else random",
        "stay until beaten",
    ],
)
def test_the_sparring_partner_learns_habits(habit):
    assert _partner_wins(habit) >= 0.75


def test_the_sparring_partner_is_even_with_a_random_player():
    assert 0.45 <= _partner_wins(lambda number, last, gain, dice: MOVES[dice.roll(3) - 1]) <= 0.55


def test_exact_odds():
    assert rules().chances(duel()) == (Fraction(1, 2), Fraction(1, 2), 0)
    assert rules().chances(duel(second={"as": "heavy"}))[0] == Fraction(382, 512)


def test_exact_odds_agree_with_playing_out_every_line_of_a_missile_duel():
    def chance(state):
        if ending := rules().ending(state, {"A": "A", "B": "B"}):
            return Fraction(ending.side == "A")
        return sum(chance(play(state, ("cut", move))) for move in ("parry", "thrust")) / 2

    for missile, kinds in itertools.product(("on", "off"), itertools.permutations(("light", "heavy"))):
        state = duel(first={"as": kinds[0]}, second={"as": kinds[1]}, missile=missile)
        assert rules().chances(state)[0] == chance(state)
