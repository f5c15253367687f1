"""No result turns on a trick, a slip or a lost connection."""

import re

import pytest
from sqlalchemy import select

from gorbot.app import LEDGERS
from gorbot.store.ledgers import rebuild
from gorbot.store.tables.core import ratings, results
from tests.support.cups import Cup


def record(scene, nick):
    return scene.say("Op", f"!record {nick}").only


def kill(scene, winner="Marcus", loser="Tarl"):
    scene.say(winner, f"!duel {loser} poses=off stakes=death")
    scene.say(loser, "!accept")
    for _ in range(6):
        scene.round(**{winner: "cut", loser: "thrust"})


# Who fights


@pytest.fixture
def two_rasks(scene):
    scene.round(Rask="!char new Rask of Treve")
    scene.msg("Rask", "!char new Hup")
    return scene


@pytest.mark.parametrize("change", ["use Rask of Treve", "new Kam"])
def test_a_character_who_was_put_aside_does_not_fight_on_a_bare_accept(two_rasks, change):
    scene = two_rasks
    scene.say("Marcus", "!duel Rask stakes=death")
    scene.say("Rask", f"!char {change}")
    assert "say !char use Hup to fight as Hup; or !decline" in scene.say("Rask", "!accept").only
    scene.say("Rask", "!char use Hup")
    assert scene.say("Rask", "!accept").tags == ["[F1 R0] Marcus 6 | Hup 6"]


def test_nor_does_the_challengers(two_rasks):
    scene = two_rasks
    scene.say("Rask", "!duel Marcus stakes=death")
    scene.say("Rask", "!char use Rask of Treve")
    assert "Rask: say !char use Hup to fight as Hup; or !withdraw" in scene.say("Marcus", "!accept").only
    assert scene.fight().game is None


@pytest.mark.parametrize(
    ("change", "answer"), [("use Rask of Treve", "now plays Rask of Treve"), ("rename Kam", "been renamed")]
)
def test_nor_does_one_who_asked_to_join(two_rasks, change, answer):
    scene = two_rasks
    scene.duel("stakes=death", command="brawl")
    scene.say("Rask", "!join")
    scene.say("Rask", f"!char {change}")
    scene.say("Marcus", "!admit Rask")
    assert answer in scene.say("Tarl", "!admit Rask").only
    assert answer in scene.say("Op", "!admit Rask").only
    assert list(scene.fight().players) == ["Marcus", "Tarl"]


# Who may void


def test_whoever_only_opened_a_fight_needs_the_winners_word_to_void_it(scene):
    scene.say("Vika", "!duel Marcus Tarl poses=off")
    scene.round(Marcus="!accept", Tarl="!accept")
    for _ in range(6):
        scene.round(Marcus="cut", Tarl="thrust")
    scene.wait("60d")
    assert "needs the word of Marcus" in scene.say("Vika", "!void F1 never happened").only
    scene.say("Tarl", "!assent")
    assert scene.fight().counts()
    assert scene.say("Marcus", "!assent").tags == ["[F1 over] void"]
    assert "needs the word of Tarl" in scene.say("Vika", "!uphold F1 it did after all").only


def title_fight(scene, challenger, holder, loser):
    scene.say(challenger, "!title challenge")
    scene.round(**{challenger: "!title ready", holder: "!title ready"})
    scene.say(loser, "!yield")


@pytest.fixture
def titled(scene):
    """Marcus has taken the title from Tarl in F1."""
    scene.say("Op", "!title new Sword poses=off")
    scene.say("Op", "!title award Sword to Tarl")
    title_fight(scene, "Marcus", "Tarl", "Tarl")
    return scene


def test_an_operator_who_wants_the_title_needs_assent_in_its_fights(titled):
    titled.say("Op", "!title challenge")
    assert "Op has something at stake in F1" in titled.say("Op", "!void F1 a muddle").only
    titled.arrive("Warden", operator=True)
    assert titled.say("Warden", "!void F1 a muddle").tags == ["[F1 over] void"]


def test_an_operator_cannot_void_the_fight_that_cost_them_a_captive(scene):
    scene.beat("Op", "Tarl", "stakes=capture")
    scene.beat("Marcus", "Tarl", "stakes=capture")
    assert "Op has something at stake in F2" in scene.say("Op", "!void F2 mine").only


# Bringing a result back


def test_a_void_is_disputed_and_the_result_comes_back_in_its_old_place(scene):
    for winner, loser in [("Marcus", "Tarl"), ("Tarl", "Vika"), ("Vika", "Marcus"), ("Marcus", "Tarl")]:
        scene.beat(winner, loser)

    def standings():
        scene.wait("1s")
        rows = scene.app.db.execute(select(results).order_by(results.c.id))
        return [row[1:] for row in rows], sorted(scene.app.db.execute(select(ratings)))

    before = standings()
    scene.say("Op", "!void F2 a muddle")
    scene.beat("Vika", "Tarl")
    scene.say("Op", "!void F5 a muddle")
    assert standings() != before
    assert "disputes the result" in scene.say("Tarl", "!dispute F2 I won fairly").text
    assert "another proctor must" in scene.say("Op", "!void F2 it stays void").only
    said = scene.say("Op", "!uphold F2 my mistake")
    assert ("brings the result back" in said.text, said.tags) == (True, ["[F2 over] Tarl wins"])
    assert standings() == before
    rebuild(scene.app.db, LEDGERS)
    assert standings() == before


def test_another_proctor_can_let_the_void_stand(scene):
    scene.beat("Marcus", "Tarl")
    scene.say("Op", "!void F1 a muddle")
    scene.say("Marcus", "!dispute I won")
    scene.arrive("Warden", operator=True)
    assert scene.say("Warden", "!void F1 it was a muddle").tags == ["[F1 over] void"]
    assert "No dispute is waiting" in scene.say("Op", "!disputes").only


def test_a_fight_that_was_voided_while_it_ran_can_be_disputed_but_has_no_result_to_bring_back(scene):
    scene.duel()
    scene.say("Op", "!void a muddle")
    assert "disputes the result" in scene.say("Marcus", "!dispute I was ahead").text
    scene.arrive("Warden", operator=True)
    assert "none to bring back" in scene.say("Warden", "!uphold F1 true").only
    assert scene.say("Warden", "!void F1 fight it again").tags == ["[F1 over] void"]


def test_a_death_comes_back_once_its_victim_is_out_of_other_fights(scene):
    kill(scene)
    scene.say("Op", "!void F1 a muddle")
    scene.duel()
    assert "Tarl is now in F2" in scene.say("Op", "!uphold F1 no muddle").only
    scene.say("Op", "!void F2 a ghost")
    scene.say("Op", "!uphold F1 no muddle")
    assert "F1" in scene.say("Tarl", "!duel Vika").only
    assert scene.app.characters.called("test", "Tarl")[0].died_in == 1


def test_a_capture_comes_back_unless_a_later_fight_has_decided_otherwise(scene):
    scene.beat("Marcus", "Tarl", "stakes=capture")
    held = scene.say("Op", "!captives").text
    scene.say("Op", "!void F1 a muddle")
    scene.beat("Vika", "Tarl", "stakes=capture")
    assert "first !void F2" in scene.say("Op", "!uphold F1 no muddle").only
    scene.say("Op", "!void F2 too soon")
    scene.say("Op", "!uphold F1 no muddle")
    assert scene.say("Op", "!captives").text == held


def test_a_deleted_character_is_a_clear_refusal(scene):
    scene.say("Tarl", "!char new Bosk")
    scene.beat("Marcus", "Tarl")
    scene.say("Op", "!void F1 a muddle")
    scene.say("Tarl", "!char delete Bosk")
    assert "Bosk has since been deleted" in scene.say("Op", "!uphold F1 no muddle").only


def test_a_prize_comes_back(scene):
    scene.say("Tarl", "!ship new Dorna type=round")
    scene.duel("ship=tarn stakes=capture", "ship=Dorna", "naval")
    scene.say("Tarl", "!yield")
    scene.say("Op", "!void F1 a muddle")
    assert "Marcus now keeps Dorna" in scene.say("Op", "!uphold F1 no muddle").text
    assert "keep no ship" in scene.msg("Tarl", "ship").only


def test_a_title_comes_back_until_it_is_fought_for_again(titled):
    titled.say("Op", "!void F1 a muddle")
    assert "Marcus takes the title Sword" in titled.say("Op", "!uphold F1 no muddle").text
    assert "Marcus since" in titled.say("Op", "!titles").text
    titled.say("Op", "!void F1 a muddle after all")
    title_fight(titled, "Marcus", "Tarl", "Marcus")
    assert "C1 has gone on without F1" in titled.say("Op", "!uphold F1 no muddle").only


def test_a_bout_comes_back_until_it_is_fought_again(scene):
    cup = Cup(scene, 4)
    one, two, three, four = cup.seeds
    cup.beat(one, four)
    cup.beat(two, three)
    scene.say("Op", "!void F1 a muddle")
    scene.say("Op", "!uphold F1 no muddle")
    assert cup.due == [(one, two)]
    cup.beat(one, two)
    scene.say("Op", "!void F3 a muddle")
    assert f"[T1 over] {one} wins" in scene.say("Op", "!uphold F3 no muddle").text
    scene.say("Op", "!void F1 a muddle")
    assert cup.state.contested == (1,)
    scene.say("Op", "!uphold F1 no muddle")
    assert (cup.state.contested, cup.state.ended.winner) == ((), one)
    scene.say("Op", "!void F3 a muddle")
    cup.ready(one, two)
    assert "T1 has gone on without F3" in scene.say("Op", "!uphold F3 no muddle").only


# What waits


def test_a_join_request_and_the_word_already_given_outlive_a_restart(scene):
    scene.duel("join=ask", command="brawl")
    scene.say("Vika", "!join Marcus as=kur")
    scene.say("Marcus", "!admit Vika")
    scene.restart(away=3_600_000)
    assert "comes Vika" in scene.say("Tarl", "!admit Vika").text


@pytest.mark.parametrize(
    ("ruling", "done"),
    [
        ("!adjust Tarl -2 a caltrop", "Vika rules Tarl -2: a caltrop"),
        ("!npc two guards for Marcus", "comes Guard-2"),
        ("!seat Tarl Op", "Tarl -> Op"),
        ("!draw", "[F1 over] draw"),
    ],
)
def test_a_ruling_that_waits_for_assent_outlives_a_restart(scene, ruling, done):
    scene.say("Vika", "!brawl Marcus Tarl stakes=death")
    scene.round(Marcus="!accept F1", Tarl="!accept F1")
    scene.say("Vika", ruling)
    scene.say("Marcus", "!assent")
    scene.restart(away=3_600_000)
    assert done in scene.say("Tarl", "!assent").text


def test_one_that_had_lapsed_stays_lapsed(scene):
    scene.duel("join=ask", command="brawl")
    scene.say("Vika", "!join")
    scene.wait("10m")
    scene.restart()
    assert "not here asking" in scene.say("Op", "!admit Vika").only


# Lost connections


def test_whoever_drops_out_and_comes_back_at_high_stakes_leaves_the_other_a_minute(scene):
    scene.duel("poses=off stakes=death clock=2m")
    phrase = re.search(r"recovery phrase is (\S+)", scene.everything.to("Marcus")[0])[1]
    scene.msg("Marcus", "cut")
    scene.wait("110s")
    scene.depart("Marcus")
    scene.wait("5m")
    scene.arrive("Marcus")
    scene.msg("Marcus", phrase)
    assert not scene.wait("59s").tags
    assert scene.wait("2s").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


@pytest.mark.parametrize("terms", ["stakes=death clock=1m", "stakes=capture"])
def test_at_high_stakes_no_clock_runs_out_on_a_lost_connection(scene, terms):
    scene.duel(f"poses=off {terms}")
    phrase = re.search(r"recovery phrase is (\S+)", scene.everything.to("Tarl")[0])[1]
    for number in (1, 2):
        scene.depart("Tarl")
        scene.msg("Marcus", "cut")
        said = scene.wait("23h")
        assert "adjourned, waiting on Tarl" in said.text
        assert said.tags == [f"[F1 R{number - 1}] Marcus 6 | Tarl 6"]
        scene.arrive("Tarl")
        scene.msg("Tarl", phrase)
        scene.round(Tarl="!resume", Marcus="!resume")
        assert scene.msg("Tarl", "cut").tags == [f"[F1 R{number}] Marcus 6 | Tarl 6"]
    scene.depart("Tarl")
    scene.msg("Marcus", "cut")
    scene.wait("1d10m")
    assert scene.say("Marcus", "!claim").tags == ["[F1 over] Marcus wins"]
