"""A duel that grows into a brawl."""

from hashlib import sha256
from unittest.mock import patch

import pytest

from gorbot.app import LEDGERS
from gorbot.rules.matrix.base import BaseMatrix
from gorbot.store.ledgers import rebuild
from gorbot.transcripts import render
from tests.support.cups import Cup
from tests.support.scene import Said


def admit(scene, nick="Vika", asking="Tarl", by=("Marcus", "Tarl")):
    scene.say(nick, f"!join {asking}")
    return Said(line for fighter in by for line in scene.say(fighter, "!admit"))


def tarl_is_losing(scene, terms=""):
    scene.duel(f"poses=off {terms}")
    for _ in range(3):
        scene.round(Marcus="cut", Tarl="thrust")


def ratings(scene):
    """Give each rated fighter's gain or loss, which a rebuild must leave as it is."""
    query = "SELECT name, round(rating) - 1000 FROM ratings JOIN characters ON id = character"
    rated = dict(scene.app.db.exec_driver_sql(query).all())
    rebuild(scene.app.db, LEDGERS)
    assert dict(scene.app.db.exec_driver_sql(query).all()) == rated
    return rated


def test_the_tavern_from_the_first_insult_to_the_last_one_standing(scene):
    def fight(**moves):
        (cue,) = scene.round(**moves).tags
        for name in cue.partition("write: ")[2].split(", then "):
            said = scene.say(name, "/me fights on among the benches.")
        return said.tags

    scene.say("Marcus", '/me looks into Tarl\'s cup. "Milk, in Ko-ro-ba, is it?"')
    scene.duel("stakes=honor")
    assert fight(Marcus="thrust", Tarl="cut") == ["[F1 R1] Marcus 5 | Tarl 6"]
    assert fight(Marcus="cut", Tarl="parry") == ["[F1 R2] Marcus 4 | Tarl 6"]
    scene.msg("Tarl", "thrust")
    assert "That would make it a brawl" in scene.say("Vika", "!join Marcus").only
    assert "also takes !admit Vika from Tarl" in scene.say("Marcus", "!admit").only
    scene.restart()
    assert "F1 duel" in scene.say("Op", "!fights").only
    grown = scene.say("Tarl", "!admit")
    assert "The duel is now a brawl." in grown.text and "thrust at" not in grown.text
    assert grown.tags == ["[F1 R2] Marcus 4 | Tarl 6 | Vika 6"]
    scene.restart()
    assert "F1 brawl, Marcus and Vika v Tarl, round 3" in scene.say("Op", "!fights").only
    assert fight(Marcus="cut", Vika="cut") == ["[F1 R3] Marcus 4 | Tarl 4 | Vika 6"]
    assert "now a brawl" not in admit(scene, "Rask", "Tarl").text
    fourth = fight(Marcus="cut at Tarl", Tarl="cut at Marcus", Vika="thrust at Tarl", Rask="parry at Marcus")
    assert fourth == ["[F1 R4] Marcus 3 | Tarl 4 | Vika 5 | Rask 6"]
    for _ in range(3):
        fight(Marcus="cut at Rask", Rask="parry at Marcus", Vika="cut at Tarl", Tarl="thrust at Vika")
    fight(Vika="cut at Tarl", Tarl="thrust", Rask="cut")
    for _ in range(5):
        last = fight(Vika="cut", Rask="parry")
    assert last == ["[F1 R13] Vika 0 | Rask 6", "[F1 over] Tarl and Rask win"]
    assert scene.fight().standing() == ["Rask"]
    assert {name: change > 0 for name, change in ratings(scene).items()} == {
        "Marcus": False, "Vika": False, "Tarl": True, "Rask": True
    }  # fmt: skip
    assert scene.app.db.exec_driver_sql("SELECT kind FROM fights").scalar() == "brawl"
    text = render(scene.record(), "text", scene.app.networks["test"].voice)
    assert "brawl in #arena" in text and "Round 1\n" in text and "join=" not in text


def test_nobody_gets_in_without_every_sides_own_word(scene):
    scene.duel("poses=off join=ask")
    assert "Nobody is asking" in scene.say("Marcus", "!admit").only
    scene.msg("Tarl", "auto")
    admit(scene, by=["Marcus"])
    assert "only its fighters" in scene.say("Op", "!admit Vika").only
    scene.say("Op", "!npc a guard for Tarl")
    scene.say("Marcus", "!admit Vika")
    assert (scene.fight().kind, "Vika" in scene.fight().players) == ("duel", False)
    scene.say("Tarl", "!admit")
    assert "only its fighters" in admit(scene, "Rask", by=["Op"]).only
    scene.round(Marcus="!admit", Vika="!admit")
    assert list(scene.fight().players) == ["Marcus", "Tarl", "Guard", "Vika"]


def test_a_bare_admit_never_lets_in_another_than_was_meant(scene):
    scene.duel()
    scene.say("Vika", "!join Marcus")
    scene.say("Rask", "!join Tarl")
    assert "!admit Vika or !admit Rask" in scene.say("Marcus", "!admit").only
    scene.say("Vika", "!withdraw")
    assert "Say whom you mean: !admit Rask" in scene.say("Marcus", "!admit").only


def test_some_duels_stay_closed(scene):
    Cup(scene, 2).ready("Ana", "Bo")
    scene.duel("join=closed")
    assert "a bout of T1, so it is closed" in scene.say("Vika", "!join Ana").only
    assert "a bout of T1, so it is closed" in scene.say("Ana", "!admit Vika").only
    assert "closed to newcomers by its terms" in scene.say("Vika", "!join Marcus").only
    scene.say("Marcus", "!withdraw")
    assert "both fighters' word" in scene.say("Marcus", "!duel Tarl join=open").only
    scene.duel()
    with patch.object(BaseMatrix, "kinds", ("duel",)):
        assert "its rules have no place" in scene.say("Vika", "!join Marcus").only


@pytest.mark.parametrize(
    ("stakes", "warning"), [("death", "killed for good"), ("capture", "your character is taken captive")]
)
def test_a_newcomer_is_told_the_stakes_and_that_it_is_public_and_spares_the_fallen_nothing(
    stage, stakes, warning
):
    scene = stage(
        network={"rooms": {"#arena": {"publish": "results"}}}, web={"url": "https://arena.example.net"}
    )
    tarl_is_losing(scene, f"stakes={stakes}")
    asked = scene.say("Vika", "!join Tarl").only
    assert f"stakes={stakes}" in asked and warning in asked and "public site" in asked
    scene.round(Marcus="!admit", Tarl="!admit")
    for _ in range(3):
        scene.round(Marcus="cut at Tarl", Tarl="thrust", Vika="cut")
    scene.say("Vika", "!yield")
    held = scene.app.db.exec_driver_sql("SELECT count(*) FROM captives").scalar()
    assert (scene.fight().dead(), held) == ((["Tarl"], 0) if stakes == "death" else ([], 2))


@pytest.mark.parametrize(("rules", "move"), [("gor", "cut"), ("anorak-c", "5/3"), ("heroic", "offensive")])
@pytest.mark.parametrize("blind", [False, True])
def test_a_waiting_move_stays_secret_and_aimed_at_the_same_foe(scene, rules, move, blind):
    def line(name, aim=""):
        return f"F1 R1 {name} {move}{aim} salt"

    def send(name, aim=""):
        return scene.msg(
            name, f"commit {sha256(line(name, aim).encode()).hexdigest()}" if blind else move + aim
        )

    scene.duel(f"poses=off rules={rules}" + " blind=on" * blind)
    send("Marcus")
    admit(scene)
    assert not [step for step in scene.record().each_visible() if step.entry.event.private]
    assert scene.fight().awaited() == ["Tarl", "Vika"]
    send("Tarl")
    send("Vika")
    for name in ("Marcus", "Tarl", "Vika") if blind else ():
        scene.msg(name, f"reveal {line(name)}")
    (played,) = (e.event for e in scene.entries() if e.event.kind == "played" and e.event.mark == "R1")
    assert played.cause.orders["Marcus"]["target"] == "Tarl"


@pytest.mark.parametrize("asking", ["Tarl", "Tarl as=light", "Tarl as=kur", "Marcus as=kur", "as=light"])
@pytest.mark.parametrize("twin", [False, True])
@pytest.mark.parametrize("then", ["Vika", "Marcus"])
def test_whoever_was_losing_and_gives_up_has_a_rated_loss(scene, asking, twin, then):
    """`then` is who gives up after Tarl."""
    if twin:
        scene.arrive("Vika", "tarl@tarl.example.net")
    tarl_is_losing(scene)
    admit(scene, asking=asking)
    foe = "Tarl" if asking.startswith("Marcus") else "Marcus"
    scene.round(Marcus="cut at Tarl", Tarl="cut at Marcus", Vika=f"cut at {foe}")
    scene.say("Tarl", "!yield")
    scene.say(then, "!yield")
    rated = ratings(scene)
    assert rated["Tarl"] < 0 and not (twin and "Vika" in rated)
    assert "Marcus" not in scene.fight().ended.winners or rated["Marcus"] > 0


@pytest.mark.parametrize(
    ("asking", "twin", "why", "rated"),
    [
        ("Tarl as=kur", False, "undoes no loss", ["Marcus"]),
        ("Tarl", True, "did not start on equal terms", []),
    ],
)
def test_a_win_with_stronger_or_unrated_help_is_not_rated(scene, asking, twin, why, rated):
    if twin:
        scene.arrive("Vika", "tarl@tarl.example.net")
    tarl_is_losing(scene)
    admit(scene, asking=asking)
    scene.round(Marcus="cut at Tarl", Tarl="cut", Vika="cut")
    assert why in scene.say("Marcus", "!yield").text
    assert list(ratings(scene)) == rated


def test_a_false_friend_gives_no_draw_and_a_newcomer_who_leaves_undoes_nothing(scene):
    tarl_is_losing(scene)
    admit(scene, asking="Marcus")
    assert "[F1 over]" not in scene.round(Vika="!draw", Tarl="!draw").text
    admit(scene, "Rask")
    scene.round(Marcus="cut at Tarl", Vika="cut at Tarl", Tarl="cut at Marcus and flee")
    scene.say("Rask", "!withdraw")
    assert (scene.fight().ended.how, ratings(scene)["Tarl"] < 0) == ("win", True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([], [("Tarl", "!spar")]),
        ([], [("Op", "!duel Tarl")]),
        ([("Tarl", "!duel Op")], [("Op", "!accept")]),
        (
            [("Op", "!brawl Ivar join=ask"), ("Ivar", "!accept"), ("Tarl", "!join Op")],
            [("Op", "!admit Tarl"), ("Ivar", "!admit Tarl")],
        ),
    ],
)
def test_whoever_has_fallen_in_a_fight_to_the_death_does_not_fight_while_it_goes_on(scene, before, after):
    scene.arrive("Ivar")
    for nick, line in before:
        scene.say(nick, line)
    scene.duel("poses=off stakes=death", "as=light")
    number = scene.app.journals.last_number()
    scene.round(Marcus="cut", Tarl="thrust")
    admit(scene)
    scene.round(Marcus="cut at Tarl", Tarl="thrust", Vika="cut")
    assert scene.fight(number).fates == {"Tarl": "down"}
    assert f"Tarl has fallen in F{number}" in " ".join(scene.say(*line).text for line in after)
    assert scene.app.open_fights.fighting(scene.app.journals.parties(number)["Tarl"].person) is None


def test_a_newcomer_does_not_lift_the_limit_on_wins_over_one_opponent(scene):
    for _ in range(3):
        scene.beat("Marcus", "Tarl")
    scene.duel()
    admit(scene)
    scene.round(Marcus="cut at Tarl", Tarl="cut", Vika="cut")
    scene.say("Vika", "!yield")
    assert "results for Marcus against the same opposition" in scene.say("Tarl", "!yield").text
