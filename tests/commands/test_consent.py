"""Nobody gains by naming themselves proctor, or by walking into a fight."""

import pytest

from gorbot.fights.state import Phase


def run_by_vika(scene, stakes="death", kind="duel"):
    said = scene.say("Vika", f"!{kind} Marcus Tarl stakes={stakes} poses=off")
    for nick in ("Marcus", "Tarl"):
        scene.say(nick, "!accept")
    scene.round(Marcus="cut", Tarl="thrust")
    return said


def death_brawl(scene, terms=""):
    scene.duel(f"stakes=death poses=off {terms}", command="brawl")


def test_the_challenge_says_who_will_proctor(scene):
    assert "Vika offers a duel, Marcus against Tarl, and will proctor it" in run_by_vika(scene).only


def test_challenge_is_another_word_for_duel(scene):
    assert "Marcus challenges Tarl to a duel" in scene.say("Marcus", "!challenge Tarl").only


@pytest.mark.parametrize("stakes", ["capture", "death"])
@pytest.mark.parametrize("ruler", ["Vika", "Op"])
def test_no_adjustment_kills_or_captures(scene, ruler, stakes):
    run_by_vika(scene, stakes)
    assert "no adjustment may" in scene.say(ruler, "!adjust Tarl -100 lol").only
    assert "No ruling is waiting" in scene.say("Tarl", "!assent").only
    assert scene.fight().standing() == ["Marcus", "Tarl"]


@pytest.mark.parametrize(
    ("ruling", "harmed"),
    [
        ("adjust Tarl -4 lol", "Tarl"),
        ("adjust Marcus +50 lol", "Tarl"),
        ("call", "Tarl"),
        ("npc larl for Marcus", "Marcus and Tarl"),
        ("void lol", "Marcus and Tarl"),
        ("draw", "Marcus and Tarl"),
        ("eject Tarl lol", "Marcus and Tarl"),
    ],
)
def test_an_openers_harmful_ruling_waits_for_those_whom_it_harms(scene, ruling, harmed):
    run_by_vika(scene, kind="brawl")
    scene.msg("Marcus", "cut")
    assert f"needs the word of {harmed}. Say !assent" in scene.say("Vika", f"!{ruling}").text
    scene.say("Vika", "!assent")
    scene.say("Marcus", "!assent")
    assert not (scene.fight().rulers or scene.fight().ended)
    assert f"Agreed by {harmed}." in scene.say("Tarl", "!assent").text


def test_an_opener_keeps_the_rulings_that_harm_nobody_and_an_operator_needs_no_assent(scene):
    run_by_vika(scene)
    for _ in range(2):
        assert "another 5m" in scene.say("Vika", "!extend 5m").only
    assert "needs the word of Marcus and Tarl" in scene.say("Vika", "!pause").text
    assert scene.say("Op", "!adjust Tarl -1 a fall").tags == ["[F1 R1] Marcus 6 | Tarl 4"]


def test_an_opener_cannot_hold_off_a_blow_or_a_claim(scene):
    run_by_vika(scene)
    scene.say("Vika", "!pause")
    scene.say("Marcus", "!resume")
    assert "needs the word" in scene.say("Vika", "!adjourn").text
    scene.say("Tarl", "!resume")
    scene.say("Vika", "!caller me")
    scene.round(Marcus="cut", Tarl="thrust")
    assert "needs the word" in scene.say("Vika", "!pause").text


def test_assent_is_to_one_ruling_on_the_fight_as_it_stood(scene):
    run_by_vika(scene)
    scene.say("Vika", "!adjust Tarl -2 a stumble")
    assert "Another ruling" in scene.say("Vika", "!adjust Tarl -4 a swap").only
    scene.round(Marcus="cut", Tarl="thrust")
    assert "No ruling is waiting" in scene.say("Tarl", "!assent").only
    scene.say("Vika", "!adjust Tarl -2 a stumble")
    scene.wait("3m")
    assert "No ruling is waiting" in scene.say("Tarl", "!assent").only


def test_an_opener_cannot_use_a_fighters_absence(scene):
    run_by_vika(scene)
    scene.depart("Tarl")
    scene.arrive("Sock")
    assert "Ask a channel operator" in scene.say("Vika", "!seat Tarl Sock").only


def test_an_opener_cannot_undo_a_death_alone(scene):
    run_by_vika(scene)
    for _ in range(5):
        scene.round(Marcus="cut", Tarl="thrust")
    assert "needs the word of Marcus" in scene.say("Vika", "!revive Tarl").text
    assert scene.fight().dead() == ["Tarl"]
    scene.say("Marcus", "!assent")
    assert scene.fight().dead() == []


@pytest.mark.parametrize("stakes", ["spar", "honor"])
@pytest.mark.parametrize("ruling", ["adjust Tarl -100 lol", "void lol", "draw", "eject Tarl lol", "npc larl"])
def test_at_low_stakes_too_an_opener_harms_nobody_without_their_word(scene, stakes, ruling):
    run_by_vika(scene, stakes, "brawl")
    before = scene.fight().length
    assert "Say !assent" in scene.say("Vika", f"!{ruling}").only
    assert scene.fight().length == before


def test_an_opener_wounds_the_bots_own_fighter_only_with_everyones_word(scene):
    run_by_vika(scene, kind="brawl")
    scene.say("Op", "!npc larl for Marcus")
    assert "needs the word of Marcus and Tarl" in scene.say("Vika", "!adjust Larl -3 lol").only


@pytest.mark.parametrize("ruler", ["Vika", "Op"])
def test_a_present_player_is_not_unseated_against_their_will(scene, ruler):
    run_by_vika(scene, "spar")
    scene.arrive("Sock2")
    asked = {"Vika": "needs the word of Marcus", "Op": "Marcus is here, and keeps the seat"}[ruler]
    assert asked in scene.say(ruler, "!seat Marcus Sock2").only
    scene.say("Sock2", "!assent")
    assert "not in a fight" in scene.msg("Sock2", "cut").only
    assert "locked" in scene.msg("Marcus", "cut").only


def test_whoever_held_a_seat_keeps_the_log_and_the_right_to_dispute(scene):
    run_by_vika(scene, "spar")
    scene.depart("Marcus", connected=True)
    scene.arrive("Sock2")
    assert "Marcus, who is not here" in scene.say("Vika", "!seat Marcus Sock2").only
    scene.say("Op", "!seat Marcus Sock2")
    scene.say("Sock2", "!yield")
    scene.restart()
    scene.arrive("Marcus", operator=True)
    assert "F1 duel" in scene.msg("Marcus", "log F1 here").text
    assert "Marcus (earlier) disputes" in scene.msg("Marcus", "dispute F1 my seat was given away").text
    assert "own fight" in scene.say("Marcus", "!void F1 mine").only


def test_a_seat_can_be_lent_and_given_back(scene):
    scene.duel()
    scene.say("Op", "!seat Tarl Vika")
    scene.say("Tarl", "!assent")
    assert "locked" in scene.msg("Vika", "cut").only
    scene.say("Op", "!seat Tarl Tarl")
    scene.say("Vika", "!assent")
    assert scene.msg("Marcus", "cut").tags == ["[F1 R1] Marcus 6 | Tarl 6"]
    assert "locked" in scene.msg("Tarl", "cut").only


@pytest.mark.parametrize("ruler", ["Vika", "Op"])
def test_nobody_answers_a_dispute_about_their_own_ruling(scene, ruler):
    run_by_vika(scene, "spar")
    scene.say(ruler, "!adjust Tarl -5 lol")
    scene.say("Tarl", "!assent")
    scene.msg("Tarl", "dispute F1 that ruling")
    for answer in ("uphold", "void"):
        assert "another proctor must" in scene.say(ruler, f"!{answer} F1 I was right").only
    scene.arrive("Warden", operator=True)
    assert scene.say("Warden", "!void F1 it was unfair").tags == ["[F1 over] void"]


def test_joining_a_death_brawl_takes_every_sides_leave_and_the_fight_does_not_wait(scene):
    death_brawl(scene)
    asked = scene.say("Vika", "!join Marcus as=kur").only
    assert "asks to join F1 on Marcus's side. Marcus and Tarl: !admit Vika" in asked
    assert scene.say("Vika", "!join Marcus as=light").channel == []
    assert scene.round(Marcus="cut", Tarl="cut").tags == ["[F1 R1] Marcus 6 | Tarl 6"]
    assert "Only a fight's own" in scene.say("Vika", "!admit Vika").only
    assert "also takes !admit Vika from Tarl" in scene.say("Marcus", "!admit Vika").only
    scene.say("Tarl", "!admit vika")
    assert scene.say("Op", "!score").tags == ["[F1 R1] Marcus 6 | Tarl 6 | Vika 10"]


def test_someone_who_only_asks_stops_no_draw(scene):
    death_brawl(scene)
    scene.say("Vika", "!join as=kur")
    scene.say("Marcus", "!draw")
    assert scene.say("Tarl", "!draw").tags == ["[F1 over] draw"]


@pytest.mark.parametrize("since", ["!withdraw", "!spar", "lapses", "leaves"])
def test_nobody_is_admitted_who_no_longer_asks(scene, since):
    death_brawl(scene)
    scene.say("Vika", "!join")
    acts = {"lapses": lambda: scene.wait("10m"), "leaves": lambda: scene.depart("Vika")}
    acts.get(since, lambda: scene.say("Vika", since))()
    scene.say("Op", "!admit Vika")
    assert list(scene.fight().players) == ["Marcus", "Tarl"]


def test_join_is_open_at_low_stakes_and_can_be_closed(scene):
    scene.duel("join=closed", command="brawl")
    assert "closed to newcomers" in scene.say("Vika", "!join").only
    scene.say("Marcus", "!withdraw")
    scene.duel(command="brawl")
    assert "comes Vika" in scene.say("Vika", "!join").text


def test_a_silent_intruder_in_an_open_brawl_stops_no_draw(scene):
    death_brawl(scene, "join=open")
    scene.say("Vika", "!join as=kur")
    scene.say("Marcus", "!draw")
    assert scene.say("Tarl", "!draw").tags == ["[F1 over] draw"]


def test_an_ejected_fighter_is_unharmed_and_the_round_goes_on(scene):
    death_brawl(scene, "join=open")
    scene.msg("Vika", "char new Vika of Treve")
    scene.say("Vika", "!join as=kur")
    scene.round(Marcus="cut at Tarl", Tarl="thrust at Marcus")
    said = scene.say("Op", "!eject Vika of Treve silent all night")
    assert "Op takes Vika of Treve out of F1, unharmed: silent all night." in said.text
    assert "leaves F1" in said.text
    assert said.tags[-1].startswith("[F1 R1] Marcus 6 | Tarl 5")
    scene.say("Tarl", "!yield")
    assert "no fights on record" in scene.say("Vika", "!record").only
    assert scene.say("Vika", "!spar").tags


@pytest.mark.parametrize(("kind", "stakes"), [("duel", "death"), ("duel", "capture"), ("naval", "capture")])
def test_ejecting_one_of_two_gives_the_other_nothing(scene, kind, stakes):
    scene.duel(f"stakes={stakes}", command=kind)
    assert scene.say("Op", "!eject Tarl rude").tags == ["[F1 over] void"]
    assert (scene.fight().phase, scene.fight().ended.fates) == (Phase.OVER, {})
