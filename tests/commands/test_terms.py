"""role=, to=, and the words that the published rules use."""

import itertools
from fractions import Fraction

import pytest

from gorbot.rules.names import Names
from tests.support.games import MOMENT, opening, rules, shown


def test_a_challenger_who_defends_writes_second(scene):
    said = scene.duel("role=defend")
    assert "role=defend" in said.text
    assert "Tarl attacks, and Marcus defends." in said.channel[-1]
    assert scene.round(Marcus="cut", Tarl="cut").tags == ["[F1 R1] write: Tarl, then Marcus"]


def test_the_attacker_shoots_whoever_challenged(scene):
    scene.duel("poses=off role=defender missile=on")
    assert scene.round(Marcus="thrust", Tarl="cut").tags == ["[F1 R1] Marcus 5 | Tarl 6"]
    assert scene.round(Marcus="cut", Tarl="thrust").tags == ["[F1 R2] Marcus 5 | Tarl 6"]
    assert scene.round(Marcus="cut", Tarl="thrust").tags == ["[F1 R3] Marcus 5 | Tarl 5"]


@pytest.mark.parametrize(
    ("terms", "score"), [("cover=city walls", "8 | Tarl/infantry 3"), ("sally=on", "3 | Tarl/infantry 8")]
)
def test_a_challenger_who_defends_has_the_cover(scene, terms, score):
    assert scene.duel(f"role=defend {terms}", command="battle").tags == [f"[F1 R0] Marcus/infantry {score}"]
    assert scene.round(Marcus="left", Tarl="left").tags == ["[F1 R1] write: Tarl, then Marcus"]


def test_at_sea_a_challenger_who_defends_posts_second(scene):
    said = scene.duel("role=defend range=400", command="naval")
    assert "Tarl lies 400 yards north of Marcus, and posts first" in said.text
    assert scene.fight().awaited() == ["Tarl"]


@pytest.mark.parametrize(
    ("typed", "hits"),
    [("first blood", 1), ("first-blood", 1), ("blood", 1), ("the first hit", 1), ("2", 2), ("three hits", 3)],
)
def test_a_match_ends_at_so_many_hits(scene, typed, hits):
    assert f"to={hits}" in scene.duel(f"to={typed} poses=off stakes=honor").text
    tags = [tag for _ in range(hits) for tag in scene.round(Marcus="cut", Tarl="thrust").tags]
    assert tags[hits - 1 :] == [f"[F1 R{hits}] Marcus 6 | Tarl {6 - hits}", "[F1 over] Marcus wins"]
    assert "agreed number of hits" in " ".join(scene.fight().why)


@pytest.mark.parametrize(
    ("terms", "answer", "score"),
    [
        ("to=2", "mount=tarn", "6 | Tarl 6+2"),
        ("to=2 count=up", "", "0 | Tarl 2"),
        ("to=5", "as=light", "6 | Tarl 0"),
    ],
)
def test_hits_on_a_mount_count_and_nobody_fights_on_at_nothing(scene, terms, answer, score):
    scene.duel(f"poses=off {terms}", answer)
    scene.round(Marcus="cut", Tarl="thrust")
    assert scene.round(Marcus="cut", Tarl="thrust").tags == [
        f"[F1 R2] Marcus {score}",
        "[F1 over] Marcus wins",
    ]


def test_a_brawl_to_first_blood_goes_on_without_the_bloodied(scene):
    scene.duel("poses=off to=1", command="brawl")
    scene.say("Vika", "!join Tarl")
    assert len(scene.round(Marcus="cut at Tarl", Tarl="thrust", Vika="cut").tags) == 1
    scene.restart()
    assert scene.fight().awaited() == ["Marcus", "Vika"]


def test_a_proctors_point_counts_as_a_hit(scene):
    scene.duel("poses=off to=1")
    assert scene.say("Op", "!adjust Tarl -1 a foul").tags[-1] == "[F1 over] Marcus wins"


@pytest.mark.parametrize(
    ("terms", "answer"),
    [
        ("to=3 stakes=death", "cannot stop"),
        *((f"to={bad}", "to=first blood") for bad in ("0", "-1", "101", "1.5", "the death", "the")),
        ("role=judge", "attack"),
        ("as=wizard", "warrior"),
        ("as=sleem", "sleen, warrior"),
    ],
)
def test_bad_terms_get_one_line_and_no_fight(scene, terms, answer):
    assert answer in scene.say("Marcus", f"!duel Tarl {terms}").only
    assert not scene.app.journals.last_number()


def test_the_odds_follow_the_terms(scene):
    assert scene.say("Op", "!odds kur vs light to=first blood").only.count("50.0%") == 2

    def chance(state):
        if ending := rules().ending(state, {"A": "A", "B": "B"}):
            return Fraction(ending.side == "A")
        rounds = [
            {n: rules().read(state, n, move, Names("AB")).order for n, move in (("A", "cut"), ("B", answer))}
            for answer in ("parry", "thrust")
        ]
        return sum(chance(rules().resolve(state, orders, {}, MOMENT).state) for orders in rounds) / 2

    fighters = {"A": ("A", {"as": "light"}), "B": ("B", {"as": "light rider"})}
    for role, missile, to in itertools.product(("attack", "defend"), ("on", "off"), ("none", "1", "3")):
        state = opening(rules(), fighters, role=role, missile=missile, to=to)
        assert rules().chances(state)[0] == chance(state), (role, missile, to)


def test_the_castes_and_peoples_of_gor():
    untrained = (
        "peasant, scribe, assassin, a Builder, physician, metalworker, the caste of Merchants, initiate"
    )
    for pack, powers in (("gor", "46"), ("classic", "34")):
        for names, power in zip((untrained, "torvald, Tuchuk, warrior caste"), powers, strict=True):
            for name in names.split(", "):
                assert shown(rules(pack), opening(rules(pack), {"A": ("A", {"as": name})}))["A"] == power


@pytest.mark.parametrize(
    ("cover", "typed"),
    [
        ("light", "helmets|a bush"),
        ("medium", "canyon|vosk delta|the marshes"),
        ("heavy", "higher ground|dug in"),
    ],
)
def test_the_words_for_cover(cover, typed):
    for text in typed.split("|"):
        assert rules("battle").agree("spar", {"cover": text}) == {"cover": cover}


@pytest.mark.parametrize(
    ("command", "typed", "move"),
    [
        ("duel", "right side slash", "parry and lunge"),
        ("battle", "parry and lunge", "center"),
        ("battle", "overhand slash", "right flank"),
    ],
)
def test_the_words_for_moves(scene, command, typed, move):
    scene.duel(command=command)
    assert scene.msg("Marcus", typed).only == f"[F1 R1] locked: {move}"


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("I parry and then lunge at his belly", "Did you mean parry and lunge?"),
        ("thrust at Tarl's ribs", "Did you mean stop thrust?"),
        ("cut at her", "Did you mean cut to head?"),
        ("cut at Tral", 'no "Tral"'),
    ],
)
def test_a_blow_at_part_of_the_body_is_asked_about(scene, typed, answer):
    scene.duel()
    assert answer in scene.msg("Marcus", typed).only
