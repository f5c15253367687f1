"""Everyone enters once, and on equal terms."""

import pytest

from gorbot.store.tables.series import entry_marks
from tests.support.cups import Cup

GATEWAY = "webchat@gateway.example.net"


def beaten_at_the_gateway(scene, account=None):
    """A knockout of three, with its bye still open. Gives it, and the nick of the first loser."""
    for nick in ("Ana", "Bo", "Cy"):
        scene.arrive(nick, f"{nick}.{GATEWAY}", account and nick)
    cup = Cup(scene, 3)
    winner, loser = cup.due[0]
    cup.beat(winner, loser)
    return cup, loser


@pytest.mark.parametrize("account", [None, "account"])
@pytest.mark.parametrize("forgets", [False, True])
def test_a_beaten_entrant_cannot_join_again_under_a_new_nick(scene, account, forgets):
    cup, loser = beaten_at_the_gateway(scene, account)
    if forgets:
        scene.msg(loser, "forget me")
    scene.depart(loser)
    scene.restart()
    scene.arrive("Rask", f"{loser}.{GATEWAY}".upper())
    assert "nobody enters twice" in scene.say("Rask", "!tourney join").only
    assert "Dag enters T1 late" in scene.say("Dag", "!tourney join").channel[0]
    assert "Rask" not in cup.state.entrants


def test_nor_from_elsewhere_on_the_account_that_was_forgotten(scene):
    _, loser = beaten_at_the_gateway(scene, "account")
    scene.msg(loser, "forget me")
    scene.depart(loser)
    scene.arrive("Rask", account=loser)
    assert "nobody enters twice" in scene.say("Rask", "!tourney join").only


def test_another_person_on_the_gateway_is_told_what_works_and_no_mark_outlasts_the_tournament(scene):
    cup, loser = beaten_at_the_gateway(scene)
    scene.arrive("Rask", f"{loser}.{GATEWAY}")
    advice = scene.say("Rask", "!tourney join").only.rpartition(": ")[2]
    assert "Only Op" in scene.say("Rask", advice).only
    assert "Op lets Rask enter T1 late" in scene.say("Op", advice).only
    scene.restart()
    assert "Rask enters T1 late" in scene.say("Rask", "!tourney join").channel[0]
    cup.play_out()
    assert not scene.app.db.execute(entry_marks.select()).all()


def test_an_entrant_who_is_back_under_another_nick_and_address_is_told_what_works(scene):
    cup = Cup(scene, 2)
    phrase = scene.msg("Ana", "phrase").only.partition(" is ")[2].partition(" .")[0]
    scene.depart("Ana")
    assert 'send me "recover"' in scene.say("Guest7730", "!tourney ready").only
    assert "phrase" in scene.msg("Guest7730", "recover").only
    scene.msg("Guest7730", f"recover {phrase}")
    assert "[F1 R0]" in cup.ready("Bo", "Guest7730").text


@pytest.mark.parametrize(
    ("terms", "asked"),
    [
        ("", "as=kur"),
        ("", "mount=tarn"),
        ("rules=heroic", "sheet=ogre"),
        ("rules=tirikelu", "sheet=own hp 20"),
    ],
)
def test_entrants_choose_their_power_only_under_as_any(stage, terms, asked):
    closed, free = (Cup(stage(), 0, f"{terms} {more}", start=False) for more in ("", "as=any"))
    assert "Everyone fights alike" in closed.scene.say("Ana", f"!tourney join {asked}").only
    assert "You are in" in free.scene.say("Ana", f"!tourney join {asked}").only
    assert ("as=any" in closed.opening.only, "as=any" in free.opening.only) == (False, True)


def test_neither_a_characters_class_nor_its_rewards_count_but_a_weapon_is_free(stage):
    scene = stage(network={"rooms": {"#arena": {"rewards": {"wins_per_point": 1}}}})
    scene.beat("Ana", "Tarl")
    scene.say("Ana", "!char as=kur mount=tarn")
    cup = Cup(scene, 1, start=False)
    assert "spear" in scene.say("Bo", "!tourney join as=Tuchuk weapon=spear").only
    scene.say("Op", "!tourney start")
    assert cup.ready("Ana", "Bo").tags[0] in ("[F2 R0] Ana 6 | Bo 6", "[F2 R0] Bo 6 | Ana 6")


@pytest.mark.parametrize(("terms", "power"), [("", 6), ("as=any", 10)])
def test_a_title_is_fought_for_alike_too(scene, terms, power):
    scene.say("Op", f"!title new Crown {terms}")
    scene.say("Op", "!title award Crown Tarl")
    scene.say("Marcus", "!char as=kur")
    scene.say("Marcus", "!title challenge")
    assert scene.say("Tarl", "!title ready").tags == [f"[F1 R0] Marcus {power} | Tarl 6"]
