"""The page follows an honest fight's seals, claims and commands, in every kind of copy."""

import pytest

from gorbot.transcripts.document import as_json
from gorbot.verify.file import verify
from tests.fights.test_slain import adjourn, slay
from tests.support.lies import SEA, _marcus_withholds, _tarl_stays_away
from tests.support.verdicts import SOUND


def a_claim(scene):
    _tarl_stays_away(scene)
    yield
    scene.say("Marcus", "!claim")


def a_claimed_reveal(scene):
    _marcus_withholds(scene, "2d", "anorak-c", "5/3")
    yield
    scene.say("Tarl", "!claim")


def a_reveal_that_nobody_claims(scene):
    _marcus_withholds(scene, "2d")
    yield
    scene.wait("13d")


def luck_and_a_draw(scene):
    scene.duel("rules=anorak-c")
    scene.say("Marcus", "!luck जय माता दी")
    yield
    scene.round(Marcus="!draw", Tarl="!draw")


def commands_at_sea(scene):
    scene.duel(SEA, command="naval")
    scene.say("Marcus", "!wind from north")
    yield
    scene.say("Op", "!verdict Tarl wins because of the wind")


def a_duel_that_grows(scene):
    scene.duel()
    scene.msg("Marcus", "cut")
    for nick, ally in (("Vika", "Marcus"), ("Rask", "Tarl")):
        scene.say(nick, f"!join {ally}")
        scene.round(Marcus="!admit", Tarl="!admit")
    yield
    scene.round(Vika="!draw", Marcus="!yield", Tarl="!draw")


def a_fall_in_another_fight(scene):
    adjourn(scene, third="")
    slay(scene, "Tarl")
    yield
    scene.round(Marcus="!draw", Vika="!draw")


@pytest.mark.parametrize(
    "play",
    [
        a_fall_in_another_fight,
        a_duel_that_grows,
        a_claim,
        a_claimed_reveal,
        a_reveal_that_nobody_claims,
        luck_and_a_draw,
        commands_at_sea,
    ],
)
def test_every_copy_is_sound(page, scene, play):
    copies = [scene.record() for _ in play(scene)]
    assert copies[0].steps[-1].entry.event.kind == "sealed" and scene.fight().ended
    for record in (*copies, scene.record(), scene.record().for_spectators()):
        verify(as_json(record))
        assert page.check(as_json(record)).word == SOUND
