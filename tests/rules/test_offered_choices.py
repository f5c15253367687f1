"""Fights played with buttons alone, on a platform with no IRC in it."""

import random
from functools import partial

import pytest

from gorbot.config.library import load_packs
from gorbot.fights import events as ev
from gorbot.platforms.console import ConsoleLink
from gorbot.rules.registry import LATEST
from gorbot.rules.ruleset import Ruleset
from tests.support.scene import ARENA

ARMY = 'army="2 archers, heavy infantry"'
OWN_PACKS = {
    "fresh-duel": 'extends = "gor"\nno_repeat = true',
    "fresh-battle": 'extends = "battle"\nno_repeat = true',
    "old-tirikelu": 'extends = "tirikelu"\nversion = 1',
}


@pytest.fixture
def console(stage):
    """Makes scenes that hear each message whole."""
    return partial(stage, link=ConsoleLink)


def offered(said):
    return [choice for _, message in said for choice in message.choices]


def press(scene, name, line):
    """Send a line, and see that it is taken."""
    before = len(scene.entries())
    said = scene.msg(name, line)
    events = [entry.event for entry in scene.entries()[before:]]
    assert any(isinstance(event, ev.Accepted | ev.Locked | ev.Played) for event in events), (line, said)
    return said


def play_out(scene, choices, seed):
    """Press a button of the latest message that has any, until none is left."""
    picks = random.Random(seed)
    while choices:
        name = picks.choice(picks.choice(choices).who)
        choice = picks.choice([one for one in choices if name in one.who])
        lines = [
            choice.line(picks.choice(choice.targets or [""]), unit)
            for unit in [*choice.units[: picks.randrange(len(choice.units) or 1)], ""]
        ]
        said = [told for line in lines for told in press(scene, name, line)]
        # A choice for one unit has its name before a colon, and leaves the others to be ordered.
        done = choice.label.partition(":")[0] + ":" if ":" in choice.label else ""
        rest = [
            one._replace(who=tuple(n for n in one.who if n != name)) if one.label.startswith(done) else one
            for one in choices
        ]
        choices = offered(said) or [one for one in rest if one.who]
    assert scene.fight().counts()


def challenge(scene, terms, command="duel"):
    accept, _ = offered(scene.say("Marcus", f"!{command} Tarl poses=off {terms}"))
    return offered(press(scene, "Tarl", accept.line()))


# System b of Anorak and a sea fight have no secret orders of their own.
@pytest.mark.parametrize("third", [False, True])
@pytest.mark.parametrize("pack", [*sorted(set(load_packs()) - {"anorak-b", "naval"}), *OWN_PACKS])
def test_a_fight_is_played_to_its_end_by_offered_choices_alone(console, tmp_path, pack, third):
    if pack in OWN_PACKS:
        (tmp_path / "packs").mkdir()
        (tmp_path / "packs" / f"{pack}.toml").write_text(OWN_PACKS[pack])
    scene, battle = console(tmp_path), "battle" in pack
    terms = ARMY if battle else "" if pack in ("gor", "classic", "fresh-duel") else "rounds=5"
    command = "battle" if battle else "brawl" if third else "duel"
    choices = challenge(scene, f"rules={pack} stakes=honor {terms}", command)
    if third:
        said = scene.say("Vika", "!join Tarl" if battle else "!join") + scene.say("Op", "!admit Vika")
        choices = offered(said) or choices
        assert "Vika" in scene.fight().players
    play_out(scene, choices, pack)


def test_a_boarding_is_played_by_offered_choices(console):
    scene = console()
    scene.duel("ship=tarn chart=off poses=off", "ship=tarn", command="naval")
    assert not offered(
        scene.say("Marcus", "(1) We board.") + scene.wait("2s") + scene.say("Marcus", "!board")
    )
    play_out(scene, offered(scene.say("Tarl", "!concede")), 1)


def test_a_round_with_no_choice_in_it_is_begun_by_a_button(console):
    scene = console()
    (ready,) = challenge(scene, "rules=anorak-b stakes=honor")
    press(scene, "Marcus", ready.line())


def test_a_challenge_can_be_declined_whatever_the_channels_prefix(console):
    scene = console(network={"rooms": {ARENA: {"prefix": "."}}})
    choices = offered(scene.say("Marcus", ".duel Tarl"))
    assert [(one.label, one.who) for one in choices] == [("Accept", ("Tarl",)), ("Decline", ("Tarl",))]
    assert offered(scene.say("Vika", ".score")) == choices
    assert not offered(scene.msg("Tarl", choices[1].line()))
    assert scene.fight().ended


def test_a_stale_press_is_refused(console):
    scene = console()
    cut = challenge(scene, "")[0]
    assert (cut.text, cut.who) == ("F1 r1 cut", ("Marcus", "Tarl"))
    scene.round(Marcus=cut.text, Tarl=cut.text)
    assert scene.msg("Marcus", cut.text)
    assert not scene.fight().locked


def test_the_choices_say_nothing_of_a_locked_move(console):
    def after(move):
        scene = console()
        challenge(scene, ARMY, "battle")
        assert not offered(scene.msg("Marcus", move))
        return offered(scene.say("Vika", "!score"))

    assert after("archers 1 left") == after("heavy infantry right") == after("hello") != []
    assert {one.who for one in after("left")} == {("Tarl",)}


def test_no_move_is_offered_in_a_blind_fight_or_a_pause_or_by_rules_that_have_none(console, monkeypatch):
    assert not challenge(console(), "blind=on")
    scene = console()
    choices = challenge(scene, "")
    assert not offered(scene.say("Op", "!pause") + scene.say("Vika", "!score"))
    assert offered(scene.say("Op", "!resume")) == choices
    monkeypatch.setattr(LATEST["matrix"], "offered_choices", Ruleset.offered_choices)
    said = scene.round(Marcus="cut", Tarl="cut")
    assert said.channel
    assert not offered(said)


def test_a_great_melee_stores_one_choice_that_leads_to_the_rest(console, monkeypatch):
    monkeypatch.setattr("gorbot.wording.announce.MAX_NAMES", 5)
    scene = console()
    (more,) = challenge(scene, "")
    assert len(offered(scene.msg("Tarl", more.line()))) == 3


def test_choices_come_back_whole_from_the_outbox(console, monkeypatch):
    scene = console()
    with monkeypatch.context() as patch:
        patch.setattr(scene.link, "send", lambda line: None)
        scene.duel(f"poses=off {ARMY}", command="battle")
    kept = offered(scene.restart())
    assert any(one.units for one in kept)
    assert set(offered(scene.say("Vika", "!score"))) <= set(kept)
