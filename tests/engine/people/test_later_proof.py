"""Proof that comes after a gap: a later phrase, a proctor's word, or a seat that is handed back."""

import re

import pytest

from gorbot.store.database import driver
from gorbot.store.publication import PrivateLinks
from gorbot.store.releases import ReleasedWords
from tests.support import gaps
from tests.support.cups import Cup
from tests.support.gaps import NO_PROOF, can_read, give_address, logs_mailed, phrase_in
from tests.support.releasing import listed, release

scene, owner = gaps.scene, gaps.owner


def test_a_later_phrase_proves_only_what_follows_and_leaves_the_older_one_good(scene, owner):
    scene.say("Marcus", "!yield")
    scene.reconnect("Tarl")
    later = phrase_in(scene.msg("Tarl", "char new Rask"))
    give_address(scene, "rask@example.net")
    scene.beat("Tarl", "Vika", "stakes=capture")
    assert logs_mailed(scene) == [(3, "rask@example.net")]
    scene.reconnect("Tarl")
    scene.beat("Tarl", "Op")
    scene.reconnect("Tarl")
    assert "since you got it" in scene.msg("Tarl", later).only
    assert [can_read(scene, fight) for fight in ("F1", "F3", "F4")] == [False, True, False]
    assert "rask@example.net" in scene.msg("Tarl", "email").only
    scene.msg("Tarl", "char use Tarl")
    assert NO_PROOF in scene.say("Tarl", "!duel Marcus stakes=death").only

    scene.reconnect("Tarl")
    scene.msg("Tarl", owner)
    assert [can_read(scene, fight) for fight in ("F1", "F3", "F4")] == [True, False, True]
    assert "tarl@mail.example.net" in scene.msg("Tarl", "email").only


def test_someone_who_never_had_a_phrase_can_start_afresh(scene):
    scene.beat("Tarl", "Vika")
    scene.reconnect("Tarl")
    assert 'send me "phrase"' in scene.msg("Tarl", "email tarl@example.net").only
    phrase = phrase_in(scene.msg("Tarl", "phrase"))
    scene.reconnect("Tarl")
    scene.beat("Tarl", "Marcus")
    scene.depart("Tarl")
    scene.arrive("Tarl", "phone@carrier.example.net")
    scene.msg("Tarl", phrase)
    assert [can_read(scene, fight) for fight in ("F1", "F2")] == [False, True]
    assert "won 2" in scene.say("Tarl", "!record").only


def test_forgetting_with_a_later_phrase_erases_only_its_own(scene, owner):
    scene.say("Marcus", "!yield")
    scene.reconnect("Tarl")
    scene.msg("Tarl", "char new Rask")
    give_address(scene, "rask@example.net")
    assert "is kept" in scene.msg("Tarl", "forget me").only
    assert "rask@example.net" not in "\n".join(driver(scene.app.db).iterdump())
    scene.msg("Tarl", owner)
    assert "tarl@mail.example.net" in scene.msg("Tarl", "email").only


def test_proving_the_older_self_keeps_what_was_made_meanwhile(scene, owner):
    scene.say("Marcus", "!yield")
    scene.reconnect("Tarl")
    scene.msg("Tarl", "char new Rask")
    scene.msg("Tarl", owner)
    scene.reconnect("Tarl")
    scene.msg("Tarl", owner)
    assert scene.duel("stakes=death poses=off").tags == ["[F3 R0] Marcus 6 | Rask 6"]


# A proctor's word


@pytest.mark.parametrize("word", ["!merge Tarl Tarl", "!seat Tarl Tarl"])
def test_a_proctor_can_vouch_and_take_it_back(scene, word):
    old = phrase_in(scene.duel("stakes=death poses=off"))
    scene.reconnect("Tarl")
    assert phrase_in(scene.say("Op", word)) != old
    scene.restart()
    assert "locked" in scene.msg("Tarl", "cut").only
    scene.say("Op", "!unmerge Tarl")
    scene.restart()
    assert NO_PROOF in scene.say("Tarl", "!yield").only
    assert "You have your seat" in scene.msg("Tarl", old).text


@pytest.mark.parametrize("stake", ["challenge", "fight", "captive", "tournament"])
def test_a_proctor_with_a_stake_cannot_vouch(scene, stake):
    if stake == "tournament":
        for nick, line in (("Vika", "!tourney new"), ("Op", "!tourney join"), ("Tarl", "!tourney join")):
            scene.say(nick, line)
    elif stake == "captive":
        scene.beat("Tarl", "Op", "stakes=capture")
    else:
        scene.say("Op", "!duel Tarl stakes=death")
        scene.say("Tarl", "!accept" if stake == "fight" else "hm")
    scene.reconnect("Tarl")
    refusal = "you have no say in it" if stake == "tournament" else "another proctor must vouch"
    assert refusal in scene.say("Op", "!merge Tarl Tarl").only


# Back under another nick


@pytest.fixture
def guest(scene):
    scene.arrive("Guest4821", "web@gateway.example.net")
    scene.say("Marcus", "!duel Guest4821 poses=off stakes=honor")
    scene.say("Guest4821", "!accept")
    scene.round(Marcus="cut", Guest4821="cut")
    scene.msg("Guest4821", "thrust")
    scene.depart("Guest4821")
    scene.arrive("Guest7730", "web@gateway.example.net")
    return scene.msg("Guest7730", "recover").only


def test_a_renumbered_guest_is_given_a_merge_that_works(scene, guest):
    assert "are joined" in scene.say("Op", re.search(r"!merge \S+ \S+", guest)[0]).text


def test_the_other_side_can_hand_a_seat_back_without_its_secrets_or_a_rating(scene, guest):
    assert "Guest4821 -> Guest7730" in scene.say("Marcus", re.search(r"!seat \S+ \S+", guest)[0]).text
    assert "stays secret" in scene.msg("Guest7730", "thrust").only
    assert scene.msg("Marcus", "cut").tags == ["[F1 R2] Marcus 6 | Guest4821 5"]
    assert "locked" in scene.msg("Guest7730", "cut").only
    assert "Not rated: a seat was handed back" in scene.say("Marcus", "!yield").text
    refusal = scene.msg("Guest7730", "log F1 here").only
    assert "vouches" in scene.say("Op", re.search(r"!merge \S+ \S+", refusal)[0]).only
    assert can_read(scene, "F1", "Guest7730")


@pytest.mark.parametrize("fight", ["death", "tournament"])
def test_no_seat_is_handed_back_where_anything_is_at_stake(scene, fight):
    if fight == "death":
        scene.duel("stakes=death")
    else:
        scene.say("Op", "!tourney new")
        for line in ("!tourney join", "!tourney ready"):
            for nick in ("Marcus", "Tarl"):
                scene.say(nick, line)
            scene.say("Op", "!tourney start")
    scene.depart("Tarl")
    assert "!seat" not in scene.arrive("Tarl_", "phone@carrier.example.net").only
    assert "Only a proctor" in scene.say("Marcus", "!seat Tarl Tarl_").only


@pytest.mark.parametrize("nick", ["Tarl", "Tarl_"])
def test_a_strangers_phrase_is_cut_loose_when_the_owner_is_back(scene, owner, nick):
    scene.say("Marcus", "!yield")
    scene.msg("Tarl", "char new Tarl as=light")
    scene.reconnect("Tarl")
    later = phrase_in(scene.msg("Tarl", "char new Usurper"))
    scene.depart("Tarl")
    scene.arrive(nick)
    said = scene.msg(nick, f"recover {owner}").only
    assert "Welcome back. Tarl's characters" in said and "Someone played as you meanwhile" in said
    assert scene.msg(nick, "char list").only.startswith("Your characters: Tarl. In use: Tarl.")
    assert "as=light" in scene.msg(nick, "char").only
    scene.arrive("Other", "other@elsewhere.example.net")
    scene.msg("Other", f"recover {later}")
    listed = scene.msg("Other", "char list").only
    assert ("Usurper" in listed, "Tarl" in listed) == (True, False)


def test_a_phrase_that_a_proctors_merge_put_out_of_use_says_so(scene, owner):
    scene.depart("Tarl")
    scene.arrive("Puppet")
    scene.say("Op", "!merge Tarl Puppet")
    scene.arrive("Tarl")
    assert "ask a proctor to !unmerge" in scene.msg("Tarl", f"recover {owner}").only


def test_a_guest_at_an_absent_fighters_address_is_told_the_way_back(scene):
    scene.arrive("Tarl", "web@gateway.example.net")
    scene.duel()
    scene.depart("Tarl")
    scene.arrive("Guest900", "web@gateway.example.net")
    assert "!merge Tarl Guest900" in scene.msg("Guest900", "cut").text


def test_a_tournaments_number_disputes_no_fight(scene):
    scene.beat("Tarl", "Vika")
    assert "dispute F12 REASON" in scene.msg("Tarl", "dispute T1 it was rigged").only
    assert not scene.fight().disputes


@pytest.mark.parametrize("nick", ["Tarl", "Tarl_"])
@pytest.mark.parametrize("over", [False, True])
def test_a_bout_that_a_stranger_played_as_them_is_theirs_when_they_are_back(scene, owner, nick, over):
    scene.say("Marcus", "!yield")
    cup = Cup(scene, 2, nicks=["Tarl", "Vika"], terms="to=3")
    scene.reconnect("Tarl")
    later = phrase_in(scene.msg("Tarl", "char new Usurper"))
    cup.ready("Tarl", "Vika")
    scene.round(Tarl="cut", Vika="cut")
    token = scene.msg("Tarl", "link F3").text.partition("/private/")[2].split()[0]
    scene.say("Tarl", "!yield") if over else scene.msg("Tarl", "thrust")
    scene.depart("Tarl")
    scene.arrive(nick)
    scene.msg(nick, f"recover {owner}")
    scene.arrive("Zed", "zed@elsewhere.example.net")
    assert "seat" not in scene.msg("Zed", f"recover {later}").only
    assert not can_read(scene, "F3", "Zed") and PrivateLinks(scene.app.db).fight_of(token, scene.now) is None
    if over:
        assert "disputes the result" in scene.msg(nick, "dispute F3 that was not me").text
    else:
        assert "thrust" not in scene.msg(nick, "cut").text
        scene.msg("Vika", "cut")
        assert "R3] locked" in scene.msg(nick, "cut").only


def test_what_a_stranger_published_as_them_is_withheld_when_they_are_back(scene, owner):
    scene.say("Marcus", "!yield")
    scene.reconnect("Tarl")
    scene.msg("Tarl", "char new Usurper")
    scene.msg("Tarl", "char use Tarl")
    scene.duel("")
    scene.say("Tarl", "/me grovels in the sand.")
    scene.say("Tarl", "!yield")
    release(scene, "Tarl", number=3)
    assert ReleasedWords(scene.app.db).states(3)
    scene.reconnect("Tarl")
    scene.msg("Tarl", f"recover {owner}")
    assert ReleasedWords(scene.app.db).states(3) == {}


@pytest.mark.parametrize("reconnects", [False, True])
def test_someone_with_two_phrases_is_told_which_to_keep(scene, owner, reconnects):
    scene.say("Marcus", "!yield")
    scene.reconnect("Tarl")
    later = phrase_in(scene.msg("Tarl", "char new Bosk"))
    if reconnects:
        scene.reconnect("Tarl")
        scene.msg("Tarl", f"recover {owner}")
    last = later if reconnects else owner
    assert "Keep the one that you just sent" in scene.msg("Tarl", f"recover {last}").text
    scene.reconnect("Tarl")
    assert "Welcome back" in scene.msg("Tarl", f"recover {last}").only
    assert "Tarl and Bosk" in scene.msg("Tarl", "char list").only


def a_stranger_writes_between(scene):
    scene.say("Tarl", "/me draws first.")
    scene.reconnect("Tarl")
    scene.say("Tarl", "/me is a stranger.")
    scene.reconnect("Tarl")
    scene.say("Tarl", "/me lunges at last.")


@pytest.mark.parametrize("proof", ["phrase", "proctor", "new address"])
def test_an_owner_cannot_release_what_a_stranger_wrote_in_their_seat(scene, owner, proof):
    a_stranger_writes_between(scene)
    if proof == "new address":
        scene.depart("Tarl")
        scene.arrive("Tarl", "phone@carrier.example.net")
    scene.say("Op", "!merge Tarl Tarl") if proof == "proctor" else scene.msg("Tarl", owner)
    theirs = ["* Tarl draws first.", "* Tarl lunges at last."][: 1 if proof == "new address" else 2]
    assert list(listed(scene, "Tarl", 2).values()) == theirs
    assert f"released in F2: {len(theirs)}" in scene.msg("Tarl", "publish F2 yes").only
    assert f"never proved to be you: {3 - len(theirs)}" in scene.msg("Tarl", "publish F2").only


def test_a_seat_that_is_handed_back_does_not_bring_the_strangers_lines(scene, owner):
    scene.say("Marcus", "!yield")
    scene.reconnect("Tarl")
    scene.msg("Tarl", "char new Rask")
    scene.msg("Tarl", "char use Tarl")
    scene.duel()
    scene.say("Tarl", "/me is a stranger.")
    scene.reconnect("Tarl")
    scene.msg("Tarl", owner)
    assert "never proved to be you: 1" in scene.msg("Tarl", "publish F3").only


def test_a_strangers_dispute_does_not_stand_in_the_owners_way(scene, owner):
    scene.reconnect("Tarl")
    scene.say("Tarl", "!dispute F1 for a lark")
    assert "was not added" in scene.say("Tarl", "!dispute F1 and again").text
    scene.reconnect("Tarl")
    scene.msg("Tarl", owner)
    assert "I sent parry" in scene.say("Tarl", "!dispute F1 I sent parry").text
    assert "was not added" in scene.say("Tarl", "!dispute F1 and again").text
