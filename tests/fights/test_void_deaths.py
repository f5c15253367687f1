"""A death that is voided gives back what it forfeited."""

import pytest

from tests.fights.test_growing import ratings
from tests.fights.test_slain import adjourn, slay
from tests.support.cups import Cup


def crown(scene, holder="Tarl"):
    scene.say("Op", "!title new Red Cloak")
    scene.say("Op", f"!title award Red Cloak {holder}")


def void_the_last(scene):
    return scene.say("Op", f"!void F{scene.app.journals.next_number() - 1} a lag")


@pytest.mark.parametrize("lingering", [False, True])
@pytest.mark.parametrize("named", ["F2", "F2 F1", "F1 F2"])
def test_a_forfeited_fight_is_voided_with_it(scene, lingering, named):
    adjourn(scene)
    slay(scene, "Tarl", lingering)
    scene.restart()
    said = scene.say("Op", f"!void {named} a lag")
    assert sorted(said.tags) == ["[F1 over] void", "[F2 over] void"] and ratings(scene) == {}
    assert ("forfeited by a death in F2" in said.text) == (named == "F2")


def test_an_ejection_that_voids_the_fight_does_the_same(scene):
    crown(scene)
    slay(scene, "Tarl", lingering=True)
    assert "Tarl lives, and so still holds the title Red Cloak" in scene.say("Op", "!eject Ivar a cheat").text


def test_upholding_the_death_forfeits_it_all_again(scene):
    crown(scene)
    adjourn(scene)
    slay(scene, "Tarl")
    before = ratings(scene)
    void_the_last(scene)
    assert "Red Cloak: Tarl" in scene.say("Op", "!titles").text
    said = scene.say("Op", "!uphold F2 no lag after all")
    assert "[F1 over] Marcus wins" in said.tags and "Red Cloak is vacant" in said.text
    assert ratings(scene) == before


def slay_before_a_friend(scene, as_judge=True):
    scene.arrive("Rask")
    scene.say("Vika", "!duel Tarl Rask stakes=death poses=off")
    scene.say("Tarl", "!accept as=light")
    scene.say("Rask", "!accept")
    if as_judge:
        scene.say("Tarl", "!judge Vika")
        scene.say("Rask", "!judge Vika")
        scene.say("Vika", "!accept")
    while not scene.fight(2).ended:
        scene.round(Tarl="thrust", Rask="cut")


@pytest.mark.parametrize("as_judge", [True, False])
def test_friends_cannot_stage_a_death_to_be_rid_of_a_fight_but_a_proctor_can_follow_their_void(
    scene, as_judge
):
    crown(scene)
    adjourn(scene)
    slay_before_a_friend(scene, as_judge)
    said = scene.say("Vika", "!void F2 only a game")
    while not scene.fight(2).is_void():
        said = scene.say("Rask", "!assent")
    assert "The death in F2 also cost Red Cloak (C1) and F1. That stands, unless" in said.text
    assert scene.fight(1).counts()
    said = void_the_last(scene)
    assert said.tags == ["[F1 over] void"] and "still holds the title" in said.text
    assert "nothing to rule on" in void_the_last(scene).only


@pytest.mark.parametrize("ids", ["F2", "F1 F2"])
def test_a_judge_cannot_bring_a_death_back(scene, ids):
    adjourn(scene)
    slay_before_a_friend(scene)
    void_the_last(scene)
    assert "proctor" in scene.say("Vika", f"!uphold {ids} it was fair").only
    assert scene.fight(2).is_void()


@pytest.mark.parametrize("contest", ["tournament", "title", "fight"])
def test_nor_can_an_operator_who_would_gain_by_it(scene, contest):
    scene.arrive("Bo", operator=True)
    slay(scene, "Tarl")
    void_the_last(scene)
    if contest == "tournament":
        Cup(scene, 2, nicks=("Bo", "Tarl"))
    elif contest == "title":
        crown(scene)
        scene.say("Bo", "!title challenge Red Cloak")
    else:
        scene.say("Bo", "!duel Tarl")
        scene.say("Tarl", "!accept")
        scene.say("Op", "!adjourn")
    scene.say("Bo", "!uphold F1 I say so")
    assert scene.fight(1).is_void()
    assert "[F1 over] Rask wins" in scene.say("Op", "!uphold F1 it was fair").tags


def test_an_operator_who_has_entered_puts_nobody_back_into_the_bracket(scene):
    scene.arrive("Bo", operator=True)
    cup = Cup(scene, 4)
    slay(scene, "Ana")
    assert "Bo has something at stake in F1" in scene.say("Bo", "!void F1 a lag").text
    assert "Cup (T1). That stands, unless a proctor" in scene.say("Rask", "!assent").text
    assert not cup.state.is_in("Ana")
    assert "Ana lives, and is back in T1" in void_the_last(scene).text


@pytest.mark.parametrize("contest", ["tournament", "title", "fight"])
def test_an_operator_who_gained_by_a_death_cannot_dismiss_its_dispute(scene, contest):
    scene.depart("Marcus")
    scene.arrive("Marcus", operator=True)
    if contest == "tournament":
        Cup(scene, 2, nicks=("Marcus", "Tarl"))
    elif contest == "title":
        crown(scene)
        scene.say("Marcus", "!title challenge Red Cloak")
    else:
        adjourn(scene)
    slay(scene, "Tarl")
    number = scene.app.journals.next_number() - 1
    scene.say("Tarl", f"!dispute F{number} a lag")
    assert "Marcus has something at stake" in scene.say("Marcus", f"!uphold F{number} it was fair").text
    assert scene.fight(number).disputes


def test_a_challenger_cannot_leave_the_queue_in_order_to_rule(scene):
    scene.arrive("Bo", operator=True)
    crown(scene)
    scene.say("Bo", "!title challenge Red Cloak")
    slay(scene, "Tarl")
    scene.say("Bo", "!title withdraw")
    scene.say("Tarl", "!dispute F1 a lag")
    assert "Bo has something at stake" in scene.say("Bo", "!uphold F1 it was fair").text
    void_the_last(scene)
    assert "in no contest with Tarl" in scene.say("Bo", "!uphold F1 it was fair").only


def test_a_challenger_cannot_give_back_what_anothers_void_left_standing(scene):
    scene.arrive("Bo", operator=True)
    crown(scene)
    scene.say("Bo", "!title challenge Red Cloak")
    adjourn(scene)
    slay_before_a_friend(scene)
    scene.say("Vika", "!void F2 only a game")
    assert "That stands" in scene.say("Bo", "!void F2 again").only
    assert scene.fight(1).counts()


def test_a_death_does_not_come_back_once_the_dead_have_fought_again(scene):
    slay(scene, "Tarl")
    void_the_last(scene)
    scene.beat("Tarl", "Marcus")
    assert "Tarl died in F1, but has since fought F2" in scene.say("Op", "!uphold F1 it was fair").only
    void_the_last(scene)
    assert "[F1 over] Rask wins" in scene.say("Op", "!uphold F1 it was fair").tags


def test_a_fight_in_another_channel_does_not_shelter_the_dead(stage):
    scene = stage(network={"channels": ["#arena", "#yard"]})
    slay(scene, "Tarl")
    void_the_last(scene)
    scene.beat("Tarl", "Marcus", channel="#yard")
    assert scene.fight(2).counts()
    assert "[F1 over] Rask wins" in scene.say("Op", "!uphold F1 it was fair").tags


def test_the_operator_who_won_by_the_forfeit_cannot_bring_the_death_back(scene):
    scene.depart("Marcus")
    scene.arrive("Marcus", operator=True)
    adjourn(scene)
    slay(scene, "Tarl")
    void_the_last(scene)
    assert "in no contest with Tarl" in scene.say("Marcus", "!uphold F2 I say so").only


def test_a_forfeit_that_was_voided_for_its_own_reason_does_not_come_back_with_the_death(scene):
    adjourn(scene)
    slay(scene, "Tarl")
    scene.say("Op", "!void F1 Marcus cheated")
    void_the_last(scene)
    assert scene.say("Op", "!uphold F2 it was fair").tags == ["[F2 over] Rask wins"]


def test_closing_a_dispute_of_a_friends_void_gives_nothing_back(scene):
    adjourn(scene)
    slay_before_a_friend(scene)
    scene.say("Vika", "!void F2 only a game")
    scene.say("Rask", "!dispute F2 he fell fairly")
    assert "also cost F1. That stands" in void_the_last(scene).text
    assert scene.fight(1).counts() and not scene.fight(2).disputes


def test_a_title_that_has_been_given_since_stays_given(scene):
    crown(scene)
    slay(scene, "Tarl")
    scene.say("Op", "!title award Red Cloak Marcus")
    assert "Red Cloak (C1), which cannot be given back" in void_the_last(scene).text
    assert "Red Cloak: Marcus" in scene.say("Op", "!titles").text


def test_a_challenger_who_lives_may_challenge_again_at_once(scene):
    crown(scene, "Marcus")
    scene.say("Tarl", "!title challenge Red Cloak")
    slay(scene, "Tarl")
    void_the_last(scene)
    scene.say("Tarl", "!title challenge Red Cloak")
    assert [one.name for one in scene.app.titles.held[1].state.queue] == ["Tarl"]


def test_whoever_has_died_again_gets_nothing_back(scene):
    crown(scene)
    slay(scene, "Tarl")
    scene.say("Op", "!revive Tarl")
    slay(scene, "Tarl")
    assert "Red Cloak" not in scene.say("Op", "!void F1 a lag").text


@pytest.mark.parametrize("format", ["knockout", "double", "robin", "swiss"])
@pytest.mark.parametrize(("size", "played"), [(2, 0), (4, 1), (5, 1)])
def test_a_tournament_is_as_it_was(scene, format, size, played):
    cup = Cup(scene, size, f"format={format}")
    for _ in range(played):
        cup.beat(*cup.due[-1])
    before = cup.state
    name = cup.due[0][0]
    slay(scene, name)
    scene.restart()
    assert f"{name} lives, and is back in T1" in void_the_last(scene).text
    assert (cup.state.bracket, cup.state.ended) == (before.bracket, None)
    assert format == "robin" or set(cup.state.meetings) == set(before.meetings)  # there the order is free
    cup.play_out()
    assert cup.state.ended.winner


@pytest.mark.parametrize("format", ["knockout", "double"])
def test_an_adjourned_final_is_fought_again_and_its_prize_comes_back(scene, format):
    scene.say("Op", "!title new Red Cloak")
    cup = Cup(scene, 2, f"format={format} prize=Red Cloak")
    cup.ready("Ana", "Bo")
    scene.say("Op", "!adjourn")
    slay(scene, "Ana")
    void_the_last(scene)
    assert not (cup.state.ended or cup.state.bracket.results or scene.app.titles.held[1].state.holder)
    assert [set(names) for names in cup.due] == [{"Ana", "Bo"}]


def test_a_bracket_that_has_been_fought_on_stands(scene):
    cup = Cup(scene, 4)
    slay(scene, cup.due[0][0])
    cup.beat(*cup.due[0])
    cup.ready(*cup.due[0])
    before = cup.state
    assert "Cup (T1), which cannot be given back" in scene.say("Op", "!void F1 a lag").text
    assert cup.state == before


def test_what_an_impostor_lost_by_dying_comes_back_when_the_merge_is_undone(scene):
    crown(scene)
    adjourn(scene)
    scene.depart("Tarl")
    scene.arrive("Tarl_", "thief@elsewhere.example.net")
    scene.say("Op", "!merge Tarl Tarl_")
    scene.arrive("Rask")
    scene.say("Tarl_", "!duel Rask stakes=death poses=off as=light")
    scene.say("Rask", "!accept")
    while not scene.fight(2).ended:
        scene.round(Tarl_="thrust", Rask="cut")
    assert scene.fight(1).counts()
    scene.say("Op", "!unmerge Tarl")
    scene.wait("1m")
    assert scene.fight(1).is_void() and "Red Cloak: Tarl" in scene.say("Op", "!titles").text
