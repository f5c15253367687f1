"""In a blind fight one slip or a lost connection decides nothing, and withholding never pays."""

from functools import partial
from unittest.mock import patch

import pytest

from gorbot.engine import opening
from gorbot.fights import clocks, events
from gorbot.transcripts.document import as_json
from gorbot.verify.file import verify
from tests.fights.test_blind_dice import MOVES, commit, commitment, grapple, play, post
from tests.support.cups import Cup
from tests.support.forgery import DishonestHost

LEGAL = {**MOVES, "gor": "cut"}
GRAVE = ["gor", "anorak-a"]


@pytest.fixture
def scene(stage):
    """A spectator's copy, which lacks the reveals, must verify too."""
    scene = stage()
    yield scene
    if scene.fight().ended:
        verify(as_json(scene.record().for_spectators()))


def withhold(scene, pack="gor", terms="stakes=death poses=off"):
    """Tarl reveals, and Marcus does not. Gives the line that Marcus owes."""
    scene.duel(f"rules={pack} blind=on {terms}")
    texts = commit(scene, Marcus=LEGAL[pack], Tarl=LEGAL[pack])
    scene.msg("Tarl", f"reveal {texts['Tarl']}")
    return f"reveal {texts['Marcus']}"


@pytest.mark.parametrize("pack", LEGAL)
def test_a_slip_voids_the_round_and_a_second_costs_only_the_order(scene, pack):
    scene.duel(f"rules={pack} poses=off blind=on stakes=death")
    score = scene.fight().score
    said = play(scene, Tarl=LEGAL[pack], Marcus="strike twcie")
    assert "round 1 is void" in said.text and "twcie" not in " ".join(said.channel)
    assert said.tags[1:] == ["[F1 R1] afresh: try 2"]
    scene.restart()
    assert (scene.fight().score, scene.fight().rolled) == (score, 0)
    assert "with a new secret" in scene.msg("Tarl", commitment(f"F1 R1 Tarl {LEGAL[pack]} s")).only
    said = play(scene, secret="t", Marcus="strike twcie", Tarl=LEGAL[pack])
    assert "Marcus has no order in round 1" in said.text
    assert scene.fight().round == 2 and "Marcus" not in scene.fight().fates
    played = next(e.event for e in scene.entries() if getattr(e.event, "mark", "") == "R1")
    assert played.cause.lapses == {"Marcus": "late"}
    assert set(played.cause.secrets.values()) <= {f"F1 R1 Tarl {LEGAL[pack]} t"}
    scene.say("Tarl", "!yield")


@pytest.mark.parametrize("pack", LEGAL)
def test_each_fighter_has_one_slip_and_both_may_lose_their_order(scene, pack):
    scene.duel(f"rules={pack} poses=off blind=on")
    assert play(scene, Marcus="dance", Tarl="dance").tags[1:] == ["[F1 R1] afresh: try 2"]
    assert play(scene, secret="t", Marcus="dance", Tarl="dance").tags[-1] == "[F1 R1] afresh: try 3"
    play(scene, secret="u", Marcus="dance", Tarl="dance")
    assert (scene.fight().round, scene.fight().fates) == (2, {})


def test_the_sparring_partner_commits_afresh_too(scene):
    scene.say("Marcus", "!spar poses=off blind=on")
    play(scene, Marcus="dance")
    assert play(scene, secret="t", Marcus="cut").tags[0].startswith("[F1 R1] Marcus")
    assert len({e.event.digests["Proctor"] for e in scene.entries() if e.event.kind == "commitments"}) == 2


def test_a_newcomer_cannot_turn_a_legal_move_into_a_slip(scene):
    scene.say("Tarl", "!char new Bosk of Tyros")
    scene.duel("poses=off blind=on", command="brawl")
    texts = commit(scene, Marcus="cut at Bosk", Tarl="thrust")
    scene.say("Vika", "!char new Bosk of Cos")
    assert "comes Bosk of Cos" in scene.say("Vika", "!join Tarl").text
    assert "locked: cut" in scene.msg("Marcus", f"reveal {texts['Marcus']}").only


@pytest.mark.parametrize(("pack", "stakes"), [("gor", "death"), ("gor", "capture"), ("anorak-a", "spar")])
def test_a_missing_reveal_halts_the_fight_until_it_comes(scene, pack, stakes):
    owed = withhold(scene, pack, f"stakes={stakes} poses=off")
    scene.depart("Marcus")
    assert "F1 is halted until Marcus" in scene.wait("23h").text
    assert "Marcus has another 1h15m to reveal" in scene.say("Tarl", "!claim").only
    scene.restart()
    assert "F1" in scene.arrive("Marcus").to("Marcus")[0]
    assert scene.msg("Marcus", owed).tags[0].startswith("[F1 R1] Marcus")
    assert (scene.fight().halt, scene.fight().fates) == (None, {})
    scene.say("Op", "!merge Marcus Marcus")  # the reveal needed no proof, but the next move may
    assert play(scene, 2, Marcus=LEGAL[pack], Tarl=LEGAL[pack]).tags[0].startswith("[F1 R2]")
    scene.say("Tarl", "!yield")


@pytest.mark.parametrize("pack", LEGAL)
def test_after_a_day_the_withholder_falls_and_bears_the_stakes(scene, pack):
    withhold(scene, pack, "stakes=death")
    scene.wait("1d5m")
    assert "Only an opponent who has revealed" in scene.say("Marcus", "!claim").only
    assert scene.say("Tarl", "!claim").tags[-1] == "[F1 over] Tarl wins"
    assert scene.fight().dead() == ["Marcus"]


def test_at_capture_the_withholder_is_taken(scene):
    withhold(scene, terms="stakes=capture")
    scene.wait("2d")
    assert "Marcus taken captive" in scene.say("Tarl", "!claim").text


@pytest.mark.parametrize("pack", GRAVE)
def test_no_way_out_helps_the_withholder_not_even_the_lapse(scene, pack):
    withhold(scene, pack)
    for wait in ("1m", "2d"):
        scene.wait(wait)
        for line in ("!yield", "!withdraw", "!retreat", "!pause", "!resume", "!claim", "!auto", "!void mine"):
            before = scene.fight().length
            scene.msg("Marcus", line)
            assert all(e.event.kind == "whispered" for e in scene.entries()[before:]), line
    assert scene.wait("12d5m").tags[-1] == "[F1 over] Tarl wins"
    assert scene.fight().dead() == ["Marcus"]


def test_nor_can_the_withholders_second_nick_who_opened_it(scene):
    scene.say("Vika", "!duel Marcus Tarl blind=on stakes=death")
    scene.round(Marcus="!accept F1", Tarl="!accept F1")
    scene.msg("Tarl", f"reveal {commit(scene, Marcus='cut', Tarl='cut')['Tarl']}")
    for ruling in ("!pause", "!adjourn", "!eject Marcus lol", "!call"):
        assert "Say !assent" in scene.say("Vika", ruling).only
        scene.wait("3m")


@pytest.mark.parametrize("pack", GRAVE)
def test_if_both_withhold_nobody_can_claim_until_they_reveal(scene, pack):
    scene.duel(f"rules={pack} blind=on stakes=death")
    texts = commit(scene, Marcus=LEGAL[pack], Tarl=LEGAL[pack])
    scene.wait("2d")
    assert "Only an opponent who has revealed" in scene.say("Tarl", "!claim").only
    scene.msg("Tarl", f"reveal {texts['Tarl']}")
    scene.say("Tarl", "!claim")
    assert scene.fight().dead() == ["Marcus"]


def test_if_neither_ever_reveals_it_lapses_and_nobody_dies(scene):
    scene.duel("rules=anorak-a blind=on stakes=death")
    commit(scene, Marcus="strike twice", Tarl="strike twice")
    assert scene.wait("15d").tags[1:] == ["[F1 over] lapsed"]


def test_a_slip_that_is_revealed_late_voids_the_round_all_the_same(scene):
    scene.duel("poses=off blind=on stakes=death")
    texts = commit(scene, Marcus="dance", Tarl="cut")
    scene.wait("1h")
    scene.msg("Marcus", f"reveal {texts['Marcus']}")
    assert play(scene, secret="t", Marcus="cut", Tarl="thrust").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_revealing_while_the_opponent_sleeps_wins_nothing_by_the_clock(scene):
    owed = withhold(scene, terms="stakes=death poses=off clock=1m")
    scene.wait("9h")
    scene.msg("Marcus", owed)
    commit(scene, 2, Marcus="cut")
    said = scene.wait("1h")
    assert (said.tags, "adjourned, waiting on Tarl" in said.text) == (["[F1 R1] Marcus 6 | Tarl 6"], True)


def test_the_opponent_is_free_meanwhile_and_is_never_in_two_fights_at_once(scene):
    owed = withhold(scene)
    scene.wait("1h")
    scene.say("Tarl", "!duel Vika")
    assert scene.say("Vika", "!accept").tags
    assert "Each side says !resume F1" in scene.msg("Marcus", owed).text
    scene.say("Vika", "!yield")
    scene.wait("2d")
    assert "nothing for you to claim" in scene.say("Tarl", "!claim").only
    assert scene.round(Tarl="!resume", Marcus="!resume").tags == ["[F1 R1] Marcus 6 | Tarl 6"]


@pytest.mark.parametrize(
    ("pack", "ruling", "tag"),
    [
        ("gor", "!call", "[F1 R1] Marcus 5 | Tarl 6"),
        ("anorak-a", "!call", "[F1 over] Tarl wins"),
        ("anorak-a", "!void the secret was lost", "[F1 over] void"),
        ("gor", "!eject Marcus gone", "[F1 over] void"),
    ],
)
def test_a_proctor_can_still_rule(scene, pack, ruling, tag):
    withhold(scene, pack)
    scene.wait("1h")
    assert scene.say("Op", ruling).tags[-1] == tag
    assert scene.fight().halt is None


@pytest.mark.parametrize(("pack", "move"), [("gor", "cut at Vika"), ("anorak-c", "5/3 at Vika")])
def test_in_a_brawl_the_withholder_falls_and_the_rest_fight_on(scene, pack, move):
    scene.duel(f"rules={pack} poses=off blind=on stakes=death join=open", command="brawl")
    scene.say("Vika", "!join")
    texts = commit(scene, Marcus=move, Tarl=move, Vika=move.replace("Vika", "Tarl"))
    scene.round(**{name: f"reveal {texts[name]}" for name in ("Tarl", "Vika")})
    scene.wait("2d")
    scene.say("Vika", "!claim")
    fight = scene.fight()
    assert (fight.fates, fight.round, fight.halt) == ({"Marcus": "down"}, 2, None)
    scene.say("Vika", "!yield")
    assert scene.fight().dead() == ["Marcus"]


def test_in_a_battle_the_withholders_army_falls(scene):
    scene.duel('blind=on stakes=death army="archers, infantry"', command="battle")
    scene.msg("Tarl", f"reveal {commit(scene, Marcus='left', Tarl='left at archers')['Tarl']}")
    assert "nobody may leave" in scene.say("Marcus", "!retreat archers").text
    scene.wait("2d")
    scene.say("Tarl", "!claim")
    assert scene.fight().dead() == ["Marcus"]


def test_in_a_boarding_the_withholders_ship_is_taken_and_not_sunk(scene):
    scene.say("Tarl", "!ship new Dorna type=tarn")
    scene.duel("ship=tarn range=20 poses=off blind=on stakes=capture", "ship=Dorna", "naval")
    grapple(scene, "Marcus", "Tarl")
    post(scene, "Marcus", "Tarl: (1) [board]")
    scene.say("Tarl", "!concede")
    scene.msg("Marcus", f"reveal {commit(scene, Marcus='cut', Tarl='cut')['Marcus']}")
    scene.wait("2d")
    said = scene.say("Marcus", "!claim").text
    assert "Tarl taken captive" in said and "Marcus now keeps Dorna" in said


def test_a_tournaments_deadline_does_not_save_the_withholder(scene):
    cup = Cup(scene, 2, "rules=anorak-c blind=on deadline=1h", nicks=["Marcus", "Tarl"])
    cup.ready("Marcus", "Tarl")
    scene.msg("Tarl", f"reveal {commit(scene, Marcus='5/3', Tarl='5/3')['Tarl']}")
    scene.wait("2d")
    assert "[T1 over] Tarl wins" in scene.say("Tarl", "!claim").text


def test_a_fight_of_format_2_keeps_its_old_rounds_and_goes_on_under_these_rules(scene):
    with (
        patch.object(events, "FORMAT", 2),
        patch.object(opening, "Opened", partial(events.Opened, format=2)),
    ):
        withhold(scene)
        scene.now += 300_000
        DishonestHost(scene).does(clocks.pass_over)  # as that format did
        scene.msg("Tarl", f"reveal {commit(scene, 2, Marcus='cut', Tarl='cut')['Tarl']}")
    assert (scene.fight().format, scene.everything.tags[-2]) == (2, "[F1 R1] Marcus 5 | Tarl 6")
    assert "F1 is halted" in scene.wait("2d").text
    assert scene.say("Tarl", "!claim").tags == ["[F1 over] Tarl wins"]


@pytest.mark.parametrize("pack", GRAVE)
def test_withholding_does_not_pay_against_a_second_slip_either(scene, pack):
    scene.duel(f"rules={pack} poses=off blind=on stakes=death")
    play(scene, Marcus=LEGAL[pack], Tarl="dance")
    scene.msg("Tarl", "reveal " + commit(scene, secret="t", Marcus=LEGAL[pack], Tarl="dance")["Tarl"])
    scene.wait("2d")
    assert scene.say("Tarl", "!claim").tags[-1] == "[F1 over] Tarl wins"
