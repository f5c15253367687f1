"""No newcomer to a duel leaves a duellist better off than the duel would have."""

import pytest

from tests.fights.test_growing import admit, ratings

WON, LOST = 69, -37  # what a duel between two new characters is worth


def vika_comes_and_flees(scene, asking):
    admit(scene, asking=asking)
    foe = "Marcus" if asking.startswith("Tarl") else "Tarl"
    scene.round(Marcus="cut at Tarl", Tarl="cut at Marcus", Vika=f"cut at {foe} and flee")
    assert scene.fight().fates == {"Vika": "fled"}


def test_a_plain_duel_is_the_measure(scene):
    scene.beat("Marcus", "Tarl")
    assert ratings(scene) == {"Marcus": WON, "Tarl": LOST}


@pytest.mark.parametrize("asking", ["Marcus as=kur", "Marcus", "as=light"])
@pytest.mark.parametrize(("twin", "move"), [(True, "cut"), (False, "cut"), (False, "parry")])
def test_a_duellist_who_was_level_or_ahead_loses_as_much_as_in_the_duel(scene, asking, twin, move):
    if twin:
        scene.arrive("Vika", "tarl@tarl.example.net")
    scene.duel()
    scene.round(Marcus="cut", Tarl=move)
    vika_comes_and_flees(scene, asking)
    scene.say("Tarl", "!yield")
    rated = ratings(scene)
    assert rated["Tarl"] <= LOST and rated.get("Marcus", 0) <= WON
    assert not twin or rated == {"Marcus": WON, "Tarl": LOST}


def test_beating_a_second_nick_as_well_earns_no_more(scene):
    scene.duel()
    vika_comes_and_flees(scene, "Tarl")
    scene.say("Tarl", "!yield")
    assert ratings(scene)["Marcus"] == WON


def test_a_second_nick_does_not_make_an_uneven_duel_rated(scene):
    scene.duel(answer="as=light")
    vika_comes_and_flees(scene, "Tarl as=kur")
    assert "would not have been rated for Marcus" in scene.say("Tarl", "!yield").text
    assert ratings(scene) == {}


def test_a_win_with_a_second_nick_on_a_third_side_is_not_rated(scene):
    scene.arrive("Vika", "marcus@marcus.example.net")
    scene.duel()
    scene.round(Marcus="cut", Tarl="thrust")
    vika_comes_and_flees(scene, "as=kur")
    scene.say("Tarl", "!yield")
    assert ratings(scene) == {}


@pytest.mark.parametrize("is_new", [True, False])
def test_a_veteran_gains_nothing_if_a_new_nick_comes_as_a_third_side_and_only_strikes_the_other(
    scene, is_new
):
    scene.arrive("Rask")
    scene.beat("Marcus", "Rask")
    if not is_new:
        scene.beat("Vika", "Rask")
    scene.wait("2d")
    number = scene.app.journals.next_number()
    scene.duel("poses=off to=2")
    admit(scene, asking="")
    while not scene.fight(number).fates:
        scene.round(Marcus="cut at Vika", Tarl="thrust at Vika", Vika="cut at Tarl")
    while not scene.fight(number).ended:
        scene.round(
            **{name: "cut" if name == "Marcus" else "thrust" for name in scene.fight(number).standing()}
        )
    ended = scene.fight(number).ended
    assert (ended.winners, ended.unrated.get("Marcus")) == (("Marcus",), "helped" if is_new else None)
    assert "Tarl" not in ended.unrated


def test_whoever_outlasts_their_opponent_has_not_lost_the_duel(scene):
    scene.duel()
    admit(scene, asking="as=kur")
    scene.round(Marcus="cut at Tarl", Tarl="cut at Marcus", Vika="cut at Tarl")
    scene.say("Tarl", "!yield")
    scene.say("Marcus", "!yield")
    assert ratings(scene) == {"Tarl": LOST}


def test_a_loss_outlasts_a_merge_with_the_second_nick(scene):
    scene.duel()
    vika_comes_and_flees(scene, "Marcus")
    scene.say("Tarl", "!yield")
    scene.depart("Vika")
    scene.say("Op", "!merge Vika Tarl")
    assert "Vika" not in scene.say("Op", "!ladder").text
    assert ratings(scene)["Tarl"] == LOST


def test_a_newcomers_seat_cannot_be_handed_back_to_spoil_the_result(scene):
    scene.duel()
    admit(scene, asking="Marcus")
    scene.round(Marcus="cut", Tarl="cut at Marcus", Vika="cut")
    scene.depart("Vika")
    scene.arrive("Rask")
    assert "proctor" in scene.say("Tarl", "!seat Vika Rask").only
    scene.say("Tarl", "!yield")
    assert ratings(scene)["Tarl"] == LOST


def test_an_allys_resume_does_not_turn_a_claim_against_whoever_is_waiting(scene):
    scene.duel()
    admit(scene)
    scene.round(Marcus="cut at Tarl", Tarl="cut", Vika="cut")
    scene.round(Marcus="cut at Tarl")
    scene.wait("31m")
    scene.round(Marcus="!resume", Vika="!resume")
    scene.wait("1d")
    assert not scene.say("Tarl", "!claim").tags
    assert scene.say("Marcus", "!claim").tags[-1] == "[F1 over] Marcus wins"


@pytest.mark.parametrize("kind", ["duel", "brawl"])
def test_after_a_draw_the_records_mirror_each_other_and_nobody_is_taken(scene, kind):
    scene.duel("poses=off stakes=capture join=ask", command=kind)
    admit(scene)
    scene.round(Marcus="cut at Tarl", Tarl="cut", Vika="cut")
    scene.say("Tarl", "!yield")
    scene.round(Marcus="!draw", Vika="!draw")
    assert "Marcus 0-1-0" in scene.say("Op", "!record Tarl").only
    assert "Marcus 0-0-1" in scene.say("Op", "!record Vika").only
    assert "Tarl 1-0-0, Vika 0-0-1" in scene.say("Op", "!record Marcus").only
    assert scene.app.db.exec_driver_sql("SELECT count(*) FROM captives").scalar() == 0


def _beaten_down(scene, asking):
    """Tarl is one hit from the ground when Vika comes in, and Marcus is two."""
    scene.duel("poses=off as=light", "as=light")
    scene.round(Marcus="cut", Tarl="thrust")
    admit(scene, asking=asking)


@pytest.mark.parametrize("asking", ["Tarl as=light", "Tarl as=kur"])
def test_a_duellist_who_falls_first_has_lost_though_an_ally_wins(scene, asking):
    _beaten_down(scene, asking)
    scene.round(Marcus="cut at Tarl", Tarl="thrust", Vika="cut")
    assert scene.fight().fates == {"Tarl": "down"}
    assert "still a loss on the record for Tarl," in scene.say("Marcus", "!yield").text
    assert ratings(scene)["Tarl"] <= LOST
    assert "Marcus 0-1-0" in scene.say("Tarl", "!record").text
    assert "Tarl 1-0-0" in scene.say("Marcus", "!record").text


def test_a_fallen_duellist_is_told_that_they_have_no_more_say(scene):
    _beaten_down(scene, "Tarl")
    scene.round(Marcus="cut at Tarl", Tarl="thrust", Vika="cut")
    for motion in ("!draw", "!pause", "!resume"):
        assert "You are out of that fight" in scene.say("Tarl", motion).text


def test_a_stronger_newcomer_does_not_win_the_duel_for_whoever_was_not_ahead(scene):
    _beaten_down(scene, "as=kur")
    for _ in range(2):
        scene.round(Marcus="thrust at Tarl", Tarl="thrust at Marcus", Vika="cut at Marcus")
    assert scene.fight().fates == {"Marcus": "down"}
    scene.say("Vika", "!yield")
    assert "Tarl" not in ratings(scene)


def test_a_duellist_who_falls_with_their_opponent_shares_no_allys_win(scene):
    _beaten_down(scene, "Tarl as=light")
    scene.round(Marcus="cut at Tarl", Tarl="cut", Vika="parry")
    scene.round(Marcus="cut at Tarl", Tarl="thrust", Vika="parry")
    assert scene.fight().fates == {"Marcus": "down", "Tarl": "down"}
    assert ratings(scene)["Tarl"] <= LOST


@pytest.mark.parametrize("ending", ["!yield", "falls"])
def test_an_equal_newcomer_does_not_win_the_duel_for_whoever_was_behind(scene, ending):
    _beaten_down(scene, "as=light")
    for _ in range(2):
        scene.round(Marcus="cut at Tarl", Tarl="cut at Marcus", Vika="parry at Marcus")
    if ending == "falls":
        for _ in range(2):
            scene.round(Tarl="cut", Vika="thrust")
    else:
        scene.say("Vika", ending)
    assert scene.fight().ended.winners == ("Tarl",)
    assert "Tarl" not in ratings(scene)
