"""A nick and an address are no proof: after a gap, whoever has them may be a stranger on the same web gateway."""

import re

import pytest

from gorbot.store.database import driver
from tests.support import gaps
from tests.support.cups import Cup
from tests.support.gaps import NO_PROOF, WEB, can_read, logs_mailed, phrase_in, queued

scene, owner = gaps.scene, gaps.owner


@pytest.mark.parametrize("gap", ["quit", "while the bot is down"])
def test_a_stranger_on_the_same_gateway_learns_and_changes_nothing(scene, owner, gap):
    start = len(scene.everything)
    scene.reconnect("Tarl") if gap == "quit" else scene.restart(replaced=["Tarl"])
    for line in ("email", "email thief@example.net", "confirm 123456", "phrase", "log F1", "log F1 here"):
        assert NO_PROOF in scene.msg("Tarl", line).only
    for line in ("link F1", "link F2", "forget me", "char rename Rask", "char delete Tarl"):
        assert NO_PROOF in scene.msg("Tarl", line).only
    for guess in ("thrust", "cut", "r1 parry", "thrsut", "what did I send?"):
        assert "locked from another connection" in scene.msg("Tarl", guess).only
    for line in ("score", "why", "recover", "recover Tarl"):
        scene.msg("Tarl", line)
    told = "\n".join(text for _, text in scene.everything[start:])
    assert not re.search("mail.example|/private/|locked: |phrase is", told)
    assert not logs_mailed(scene)

    scene.reconnect("Tarl")
    assert "You have your seat in F2" in scene.msg("Tarl", f"recover {owner}").only
    assert "tarl@mail.example.net" in scene.msg("Tarl", "email").only
    assert "locked: stop thrust" in scene.msg("Tarl", "thrust").only
    assert "/private/" in scene.msg("Tarl", "link F1").text


@pytest.mark.parametrize("how", ["restart", "netsplit", "new nick", "new nick and restart"])
def test_staying_connected_is_proof(scene, owner, how):
    nick = "Tarl_afk" if "nick" in how else "Tarl"
    if "nick" in how:
        scene.rename("Tarl", nick)
    if "restart" in how:
        scene.restart()
    if how == "netsplit":
        scene.depart("Tarl", connected=True)
        scene.arrive("Tarl")
    assert "tarl@mail.example.net" in scene.msg(nick, "email").only
    assert "locked: stop thrust" in scene.msg(nick, "thrust").only


def test_a_mailed_code_is_proof(scene, owner):
    scene.reconnect("Tarl")
    scene.msg("Tarl", "recover Tarl")
    assert queued(scene)[-1].address == "tarl@mail.example.net"
    assert "Welcome back" in scene.msg("Tarl", queued(scene)[-1].code).only
    scene.restart()
    assert can_read(scene, "F1")


def test_a_match_plays_on_at_low_stakes_and_its_own_moves_are_kept_from_the_next(scene, owner):
    scene.reconnect("Tarl")
    assert scene.msg("Marcus", "cut").tags == ["[F2 R1] Marcus 6 | Tarl 5"]
    assert scene.msg("Tarl", "parry").only == "[F2 R2] locked: parry and lunge"
    scene.restart()
    assert scene.msg("Tarl", "parry").only == "[F2 R2] locked: parry and lunge"
    scene.reconnect("Tarl")
    assert "stays secret" in scene.msg("Tarl", "parry").only
    assert scene.say("Tarl", "!yield").tags == ["[F2 over] Marcus wins"]
    assert not can_read(scene, "F2")


def test_a_parked_receipt_waits_for_proof(scene):
    phrase = phrase_in(scene.msg("Tarl", "phrase"))
    scene.duel()
    scene.during(lambda: scene.link.hear("Tarl", None, "cut"), lambda: scene.depart("Tarl"))
    assert "locked" not in scene.arrive("Tarl").text + scene.restart().text
    assert "[F1 R1] locked: cut to head" in scene.msg("Tarl", f"recover {phrase}").to("Tarl")


def test_half_sent_and_standing_orders_are_sent_afresh(stage):
    battle, duel = stage(), stage()
    battle.say("Marcus", "!battle Tarl poses=off army=archers")
    battle.say("Tarl", "!accept army=infantry and archers")
    battle.msg("Tarl", "archers right")
    battle.reconnect("Tarl")
    (receipt,) = battle.msg("Tarl", "infantry left").to("Tarl")
    assert "still needed for archers" in receipt and "right" not in receipt.partition("locked:")[2]
    assert "infantry" in battle.msg("Tarl", "archers center").only
    assert battle.msg("Marcus", "left at archers").tags
    duel.duel("rules=tirikelu poses=off")
    duel.msg("Tarl", "always half parry")
    duel.reconnect("Tarl")
    (answer,) = duel.msg("Tarl", "always full parry").to("Tarl")
    assert "full parry" in answer and "half parry" not in answer


def test_a_stranger_is_not_briefed_as_the_caller(scene):
    scene.duel("caller=Vika poses=off")
    scene.say("Vika", "!accept")
    scene.reconnect("Vika")
    said = scene.round(Marcus="cut", Tarl="thrust")
    assert not said.to("Vika") and said.tags[-1] == "[F1 R1] Marcus 6 | Tarl 5"


def test_a_stranger_cannot_rule_or_assent(scene):
    scene.say("Vika", "!duel Marcus Tarl poses=off")
    for nick in ("Marcus", "Tarl"):
        scene.say(nick, "!accept")
    scene.say("Vika", "!seat Tarl Op")
    scene.reconnect("Tarl")
    assert NO_PROOF in scene.say("Tarl", "!assent").only
    scene.reconnect("Vika")
    assert NO_PROOF in scene.say("Vika", "!void enough").only


def test_a_proven_connection_keeps_its_seat_from_a_match(scene, owner):
    scene.msg("Marcus", "cut")
    scene.reconnect("Tarl")
    scene.arrive("Phone")
    scene.msg("Phone", f"recover {owner}")
    assert NO_PROOF in scene.msg("Tarl", "cut").only
    assert scene.msg("Phone", "cut") == [("Phone", "[F2 R2] locked: cut to head")]


def test_logging_in_takes_only_what_was_proven(scene, owner):
    scene.reconnect("Tarl")
    scene.msg("Tarl", "char new Rask")
    scene.log_in("Tarl", "thief")
    assert scene.msg("Tarl", "char list").only.count("Rask") == 2
    assert "mail.example" not in scene.msg("Tarl", "email").only
    assert not can_read(scene, "F1")
    scene.arrive("Phone")
    assert "You have your seat in F2" in scene.msg("Phone", f"recover {owner}").only


def test_a_strangers_own_phrase_does_not_take_the_match_along(scene, owner):
    own = phrase_in(scene.msg("Rask", "phrase"), "Rask")
    scene.depart("Rask")
    scene.reconnect("Tarl")
    assert "Welcome back" in scene.msg("Tarl", f"recover {own}").only
    assert "mail.example" not in scene.msg("Tarl", "email").only
    assert not can_read(scene, "F1")


def test_unlisting_needs_no_proof(stage):
    scene = stage(web=WEB, network={"rooms": {"#arena": {"publish": "results"}}})
    scene.duel("stakes=death poses=off")
    scene.reconnect("Tarl")
    scene.say("Tarl", "!unlist")
    assert not scene.fight().publish


# High stakes


def test_phrases_are_given_once_and_never_for_a_first_duel_or_to_an_account(scene):
    assert "phrase" not in scene.beat("Tarl", "Vika").text + scene.everything.text
    assert phrase_in(scene.say("Vika", "!char new Elinor"), "Vika")
    assert "phrase" not in scene.say("Vika", "!char new Talena").text
    scene.log_in("Marcus", "marcus")
    said = scene.duel("stakes=death poses=off")
    assert not said.to("Marcus")
    assert phrase_in(said)[:11] not in "\n".join([*said.channel, *driver(scene.app.db).iterdump()])


@pytest.mark.parametrize("stakes", ["capture", "death"])
def test_nothing_is_done_at_high_stakes_without_proof(scene, stakes):
    phrase = phrase_in(scene.duel(f"stakes={stakes}"))
    assert "!merge Tarl Tarl" in scene.reconnect("Tarl").only
    length = scene.fight().length
    for line in ("!yield", "!draw", "!pause", "!auto", "!done", "!withdraw", "!judge Vika", "!luck rain"):
        assert NO_PROOF in scene.say("Tarl", line).only
    for line in ("cut", "always cut", "commit " + "a" * 64, "reveal F1 R1 Tarl cut x"):
        assert NO_PROOF in scene.msg("Tarl", line).only
    scene.say("Tarl", "/me throws down his sword")
    assert scene.say("Tarl", "!score").tags
    assert scene.fight().length == length
    scene.msg("Tarl", phrase)
    assert "locked" in scene.msg("Tarl", "cut").only


def test_the_clock_waits_ten_minutes_for_proof_and_then_the_fight_is_adjourned(stage):
    for proves in (True, False):
        scene = stage()
        phrase = phrase_in(scene.duel("stakes=death poses=off clock=2m"))
        scene.msg("Marcus", "cut")
        for _ in range(3):  # coming back again gains nothing
            scene.reconnect("Tarl")
            assert not scene.wait("3m").tags
        if proves:
            scene.msg("Tarl", phrase)
            assert scene.msg("Tarl", "cut").tags == ["[F1 R1] Marcus 6 | Tarl 6"]
        else:
            scene.wait("4m")
            assert (scene.fight().halt, scene.fight().misses) == ("adjourned", {})
            scene.wait("1d")
            assert scene.say("Marcus", "!claim").tags == ["[F1 over] Marcus wins"]


def test_an_older_character_is_staked_in_no_way(scene):
    scene.say("Tarl", "!char new Bosk")
    scene.say("Marcus", "!brawl Vika stakes=death poses=off join=open")
    scene.say("Vika", "!accept")
    scene.say("Op", "!title new Sword stakes=death")
    scene.say("Op", "!tourney new stakes=capture")
    scene.reconnect("Tarl")
    scene.say("Op", "!duel Tarl stakes=death")
    for line in ("!accept", "!duel Rask stakes=death", "!join F1", "!title challenge Sword", "!tourney join"):
        scene.say("Rask", "hello")
        assert "no proof that Bosk is yours" in scene.say("Tarl", line).only
    assert "Bosk" in scene.say("Tarl", "!duel Rask stakes=honor").channel[0]


def test_a_stranger_does_not_get_the_place_that_was_asked_for(scene):
    scene.say("Marcus", "!brawl Vika stakes=death poses=off join=ask")
    scene.say("Vika", "!accept")
    scene.say("Tarl", "!join")
    scene.reconnect("Tarl")
    scene.say("Op", "!admit Tarl")
    assert "locked" not in scene.msg("Tarl", "cut Marcus").text


def test_a_stranger_starts_no_tournament_bout_to_the_death(scene):
    scene.say("Op", "!tourney new stakes=death poses=off")
    phrase = phrase_in(scene.say("Tarl", "!tourney join"))
    scene.say("Marcus", "!tourney join")
    scene.say("Op", "!tourney start")
    scene.say("Tarl", "!tourney ready")
    scene.reconnect("Tarl")
    for line in ("!tourney ready", "!tourney leave"):
        assert NO_PROOF in scene.say("Tarl", line).only
    assert not scene.say("Marcus", "!tourney ready").tags
    scene.msg("Tarl", phrase)
    assert scene.say("Tarl", "!tourney ready").tags


def test_a_ransom_needs_proof_and_walking_away_does_not(scene):
    scene.beat("Marcus", "Tarl", "stakes=capture")
    scene.say("Marcus", "!ransom Tarl ten gold tarns")
    for nick, line in (("Tarl", "!ransom accept"), ("Marcus", "!release Tarl")):
        scene.reconnect(nick)
        assert NO_PROOF in scene.say(nick, line).only
    scene.say("Tarl", "!walkaway")
    assert "Tarl" not in scene.say("Op", "!captives").only


def test_a_stranger_makes_no_lasting_change_to_a_character_or_a_tournament(scene, owner):
    scene.say("Marcus", "!yield")
    cup = Cup(scene, 2, nicks=["Tarl", "Vika"])
    scene.reconnect("Tarl")
    for line in ("char weapon=spoon", "char Tarl as=light", "army 2 archers", "tourney leave"):
        assert NO_PROOF in scene.msg("Tarl", line).only
    assert cup.state.ended is None
    scene.msg("Tarl", f"recover {owner}")
    assert "spoon" in scene.msg("Tarl", "char weapon=spoon").only


def test_a_stranger_cannot_run_a_tournament_and_its_organiser_is_given_a_phrase(scene):
    cup = Cup(scene, 2, by="Tarl")
    scene.reconnect("Tarl")
    for line in ("pause", "set deadline=5s", "drop Ana", "cancel"):
        assert NO_PROOF in scene.say("Tarl", f"!tourney {line}").only
    scene.msg("Tarl", f"recover {phrase_in(cup.opening)}")
    scene.say("Tarl", "!tourney cancel")
    assert cup.state.ended


def test_after_a_gap_a_tournament_is_opened_with_a_character_that_can_run_it(scene):
    scene.beat("Tarl", "Vika")
    scene.reconnect("Tarl")
    assert "!char new NAME" in scene.say("Tarl", "!tourney new Cup").only
    scene.say("Tarl", "!char new Bosk")
    assert Cup(scene, 2, by="Tarl").state.started


def test_someone_with_no_proof_to_give_can_still_change_their_character(scene):
    scene.beat("Tarl", "Vika")
    scene.reconnect("Tarl")
    assert "spoon" in scene.msg("Tarl", "char weapon=spoon").only


def test_a_caller_who_must_prove_it_is_told_so_when_the_bot_is_back(scene):
    scene.duel("caller=Vika poses=off")
    scene.say("Vika", "!accept")
    assert NO_PROOF in "".join(scene.restart(replaced=["Vika"]).to("Vika"))
