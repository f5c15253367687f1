"""Those who do not come, leave or come late."""

import random

import pytest

from tests.support.cups import NICKS, Cup


def test_whoever_never_says_ready_is_warned_and_then_loses_by_an_unrated_walkover(scene):
    cup = Cup(scene, 2)
    cup.ready("Ana")
    scene.depart("Ana")
    assert not scene.wait("19m")
    warning = scene.wait("1m")
    assert (
        warning.channel
        == warning.to("Bo")
        == ["Bo: say !tourney ready by 08:30 UTC (in 10m), or forfeit your bout in T1."]
    )
    assert not scene.wait("599s")
    assert "Ana wins by a walkover, as Bo did not come" in scene.wait("1s").channel[0]
    assert cup.state.ended.winner == "Ana"
    assert "nobody is on that ladder" in scene.say("Vika", "!ladder").only.lower()


def test_when_neither_comes_both_are_out_and_the_next_round_has_a_bye(scene):
    cup = Cup(scene, 4)
    one, two, three, four = cup.seeds
    cup.beat(two, three)
    said = scene.wait("30m")
    assert f"neither {one} nor {four} came, and both are out" in said.text
    assert f"[T1 over] {two} wins" in said.text


def test_if_nobody_ever_comes_it_ends_with_no_champion(scene):
    Cup(scene, 4, "format=double")
    assert "[T1 over] no champion" in scene.wait("3h").text


def test_two_missed_bouts_running_take_an_entrant_out_of_a_round_robin(scene):
    cup = Cup(scene, 6, "format=robin")
    for _ in range(2):
        cup.ready(*(name for names in cup.due if "Ana" in names for name in names if name != "Ana"))
        said = scene.wait("30m")
        cup.ready(*NICKS[1:6])
        for bout in list(scene.app.open_fights.sittings.values()):
            scene.say(bout.fight.opened_by, "!yield")
    assert "Ana is taken out of T1 for not coming" in said.text
    assert "Ana" in cup.state.bracket.gone


def test_saying_ready_again_and_again_pesters_nobody(scene):
    cup = Cup(scene, 2)
    assert len(cup.ready("Ana", "Ana", "Ana").to("Bo")) == 1


def test_a_warning_waits_for_someone_who_is_not_connected(scene):
    Cup(scene, 2, "deadline=3d")
    scene.depart("Bo")
    scene.wait("2d1h")
    assert "or forfeit" in scene.arrive("Bo").to("Bo")[-1]


@pytest.mark.parametrize("crash", [True, False])
def test_no_deadline_runs_while_the_bot_is_away(scene, crash):
    cup = Cup(scene, 2)
    cup.ready("Ana")
    scene.wait("25m")
    if crash:
        scene.restart(away=3_600_000)
    else:
        scene.during(lambda: scene.link.leave("#arena"))
        scene.wait("1h")
        scene.during(lambda: scene.link.enter("#arena"))
    assert not scene.wait("299s")
    assert "walkover" in scene.wait("1s").text


def test_a_pause_stops_the_deadlines_and_opens_no_bout(scene):
    cup = Cup(scene, 4)
    scene.wait("10m")
    scene.say("Op", "!tourney pause")
    assert not scene.wait("2d")
    assert "T1 is paused" in cup.ready(*cup.due[0]).text
    assert not scene.wait("1s")
    assert "(in 30m)" in scene.say("Op", "!tourney resume").to(cup.due[1][0])[0]
    assert "[F1 R0]" in scene.wait("1s").text


def test_a_shorter_deadline_still_gives_its_warning(scene):
    Cup(scene, 2, "deadline=3d").ready("Ana")
    scene.wait("1d")
    scene.say("Op", "!tourney set deadline=30m")
    assert "(in 10m)" in scene.wait("599s").channel[0]
    assert "walkover" in scene.wait("1s").text


def test_check_in_leaves_out_the_absent_who_may_then_take_a_bye(scene):
    cup = Cup(scene, 4, "start=1h checkin=10m", start=False)
    assert "has not started" in cup.ready("Dag").only
    assert "Say !tourney ready by 09:00 UTC (in 10m)" in scene.wait("50m").to("Dag")[0]
    cup.ready("Ana", "Bo", "Cy")
    assert "still open for Dag" in scene.say("Op", "!tourney start").only
    assert "Left out for not checking in: Dag" in scene.wait("10m").channel[0]
    assert "Dag enters T1 late" in scene.say("Dag", "!tourney join").channel[0]
    assert (cup.seeds[0], "Dag") in cup.due


def test_with_no_start_time_starting_opens_the_check_in(scene):
    cup = Cup(scene, 2, "checkin=on")
    assert "(in 15m)" in cup.start.channel[0]
    cup.ready("Ana", "Bo")
    assert "[T1 start]" in scene.say("Op", "!tourney start").text


def test_a_bye_is_no_longer_open_once_its_holder_has_begun_the_next_bout(scene):
    cup = Cup(scene, 6)
    cup.beat(*cup.due[0])
    cup.ready(*cup.due[-1])
    assert "late" in scene.say("Gil", "!tourney join").channel[0]
    assert "no bye is left" in scene.say("Hal", "!tourney join").only


def test_forget_me_gives_no_second_life_and_late_entry_can_be_closed(stage):
    cup = Cup(stage(), 3)
    winner, loser = cup.due[0]
    cup.beat(winner, loser)
    cup.scene.msg(loser, "forget me")
    assert "nobody enters twice" in cup.scene.say(loser, "!tourney join").only
    assert "no late entries" in Cup(stage(), 3, "late=off").scene.say("Dag", "!tourney join").only


def test_leaving_double_elimination_gives_a_walkover_in_both_brackets_and_is_for_good(scene):
    cup = Cup(scene, 4, "format=double")
    one, two, three, four = cup.seeds
    assert f"{four} leaves T1. Walkovers: {one} over {four}." in scene.say(four, "!tourney leave").channel
    assert f"Walkovers: {three} over {four}." in cup.beat(two, three).channel
    assert "nobody enters twice" in scene.say(four, "!tourney join").only


def test_only_a_proctor_drops_someone_in_mid_fight_and_that_voids_the_fight(scene):
    cup = Cup(scene, 2, by="Vika")
    cup.ready("Ana", "Bo")
    scene.depart("Bo")
    assert "only a proctor" in scene.say("Vika", "!tourney drop bo: gone for the night").only
    said = scene.say("Op", "!tourney drop bo: gone for the night")
    assert said.tags == ["[F1 over] void"]
    assert "drops Bo from T1: gone for the night. Walkovers: Ana over Bo." in said.text
    assert cup.state.ended.winner == "Ana"


def test_being_ignored_forfeits_no_bout(scene):
    cup = Cup(scene, 2)
    scene.say("Op", "!ignore Bo 2h")
    assert not scene.say("Bo", "!tourney new name=Noise")
    assert "R0]" in cup.ready("Ana", "Bo").text


def test_the_channel_is_told_that_an_early_leavers_bouts_do_not_count(scene):
    Cup(scene, 4, "format=robin")
    said = scene.say("Ana", "!tourney leave").text
    assert "Ana fought under half of their bouts" in said and "Walkovers" not in said


@pytest.mark.parametrize("format", ["knockout", "double", "robin", "swiss"])
@pytest.mark.parametrize("seed", range(2))
def test_whatever_happens_it_ends_and_nobody_who_was_ready_is_timed_out(stage, format, seed):
    scene, chance = stage(seed=seed), random.Random(seed)
    cup = Cup(scene, chance.randint(3, 6), f"format={format} best={chance.choice('113')}")
    for _ in range(400):
        names = [name for pair in cup.due for name in pair]
        assert len(names) == len(set(names))
        if cup.state.contested:
            scene.say("Op", f"!tourney {chance.choice(('replay', 'stand'))}")
        elif cup.state.ended:
            return
        elif (roll := chance.random()) < 0.65:
            cup.beat(*chance.sample(chance.choice(cup.due), 2))
        elif roll < 0.75:
            cup.draw(*chance.choice(cup.due))
        elif roll < 0.85:
            scene.say("Op", f"!void F{chance.randint(1, scene.app.journals.last_number() + 1)} a muddle")
        elif roll < 0.9:
            scene.say(chance.choice(NICKS), f"!tourney {chance.choice(('join', 'leave'))}")
        else:
            name = chance.choice(names)
            key = cup.state.meeting_of(name).bout
            cup.ready(name)
            scene.wait("30m")
            assert cup.state.bracket.matches[key].result.winner == name
    raise AssertionError("it does not end")


@pytest.mark.parametrize(("size", "terms"), [(3, "format=swiss"), (2, "format=swiss"), (2, "format=robin")])
def test_nobody_who_never_came_is_champion(scene, size, terms):
    cup = Cup(scene, size, terms)
    assert "Nobody is left to win" in scene.wait("2h").text
    assert cup.state.ended.winner == ""


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("since", ["time", "forfeit", "cancel", "pause"])
def test_whoever_is_back_hears_only_what_is_still_due(scene, since, restart):
    Cup(scene, 2, start=False)
    scene.depart("Ana")
    scene.say("Op", "!tourney start")
    scene.wait("31m" if since == "forfeit" else "25m")
    if since in ("cancel", "pause"):
        scene.say("Op", f"!tourney {since}")
    if restart:
        scene.restart()
    heard = " ".join([*scene.arrive("Ana").to("Ana"), *scene.wait("1s").to("Ana")])
    assert heard.count("!tourney ready") == heard.count("(in 5m)") == 2 * (since == "time")
    assert ("both are out" in heard) == (since == "forfeit")


@pytest.mark.parametrize("withdrawn", [False, True])
def test_so_does_the_holder_of_a_title(scene, withdrawn):
    scene.say("Tarl", "!char")
    scene.say("Op", "!title new First Sword")
    scene.say("Op", "!title award First Sword Tarl")
    scene.depart("Tarl")
    scene.say("Marcus", "!title challenge First Sword")
    if withdrawn:
        scene.say("Marcus", "!title withdraw")
    assert ("!title accept" in scene.arrive("Tarl").text) != withdrawn
