"""Being forgotten, being merged, and a restore from a backup."""

import re

from tests.support.hosting import command, holding
from tests.support.page import PLAY, Page, guest_of, invitation, page_of, token_in
from tests.support.scene import Scene


def phrase_in(text):
    return re.search(r"phrase is (\S+)", text)[1]


def test_a_guest_who_is_forgotten_is_signed_out_and_their_links_end(scene):
    guest = guest_of(scene)
    assert "F1" in guest.talk("!forget me")
    guest.tap("Yield")
    link, phrase = token_in(guest.talk("!invite")), phrase_in(guest.talk("!phrase"))
    guest.talk("!forget me")
    assert (guest.is_signed_in, scene.app.networks["test"].link.user("Elinor")) == (False, None)
    assert "Done. I hold no address" in str(guest.answers)
    assert Page(scene).accept(link, "Vella")["why"] == "play.dead_link"
    assert Page(scene).ask("recover", text=phrase)["why"] == "play.wrong_phrase"


def test_a_player_who_is_forgotten_on_irc_leaves_no_page_and_no_address(scene):
    page, link = page_of(scene, "Marcus"), invitation(scene)
    scene.msg("Marcus", "forget me")
    scene.wait("1s")
    assert not page.is_signed_in
    assert Page(scene).accept(link)["why"] == "play.dead_link"
    assert holding(scene.folder, "marcus.example.net") == []


def test_a_merge_signs_the_old_self_out_and_the_new_one_answers_for_the_guests(scene):
    page, guest = page_of(scene, "Marcus"), guest_of(scene)
    guest.tap("Yield")
    onward = token_in(guest.talk("!invite"))
    scene.depart("Marcus")
    scene.wait("1m")
    scene.arrive("Rask")
    assert "Rask" in scene.say("Op", "!merge Marcus Rask").channel[0]
    assert not page.is_signed_in
    second = Page(scene)
    second.accept(onward, "Vella")
    assert guest.talk("hello") == "Elinor (talk): hello"
    scene.say("Op", "!ignore Rask")
    assert "ignore you" in guest.talk("hello")
    assert "ignore you" in second.talk("hello")


def test_an_unmerge_gives_a_guest_their_browser_back(scene):
    guest = guest_of(scene)
    guest.tap("Yield")
    scene.wait("1m")
    scene.arrive("Rask")
    scene.say("Op", "!merge Elinor Rask")
    assert not guest.is_signed_in
    scene.say("Op", "!unmerge Rask")
    assert guest.is_signed_in


def test_nobody_is_merged_away_while_their_page_is_open(scene):
    scene.beat("Marcus", "Tarl")
    page = page_of(scene, "Marcus")
    scene.depart("Marcus")
    scene.say("Op", "!merge Marcus Vika")
    assert page.is_signed_in


def test_a_guest_takes_their_character_and_their_fight_to_irc(scene):
    guest = guest_of(scene)
    assert "seat in F1" in scene.msg("Ellie", f"recover {phrase_in(guest.talk('!phrase'))}").text
    assert not guest.is_signed_in
    assert page_of(scene, "Ellie").tap("cut to head") == "[F1 R1] locked: cut to head"


def test_a_phrase_in_the_talk_box_does_not_make_a_player_someones_guest(scene):
    scene.say("Tarl", "!char")
    phrase, guest = phrase_in(scene.msg("Tarl", "phrase").text), guest_of(scene)
    assert "Come back" in guest.talk(f"!recover {phrase}")
    assert guest.table["me"]["name"] == "Elinor"


def test_a_restore_brings_back_no_used_link_and_no_browser_that_was_signed_out(tmp_path, stage):
    (tmp_path / "config.toml").write_text(
        '[[networks]]\nname = "test"\nhost = "localhost"\nchannels = ["#arena"]\n'
    )
    scene = Scene(tmp_path, **PLAY)
    stolen, kept, guest = page_of(scene, "Marcus"), page_of(scene, "Vika"), guest_of(scene)
    guest.tap("Yield")
    (let_in := Page(scene)).accept(token_in(stolen.talk("!invite")), "Bosk")
    let_in.tap("Yield")
    used = token_in(scene.msg("Tarl", "play").text)
    command(tmp_path, "backup", "b.db")
    Page(scene).ask("sign_in", link=used)
    scene.msg("Marcus", "play off")
    guest.talk("!forget me")
    later = guest_of(scene, "Tarl", name="Vella")
    scene.close()
    command(tmp_path, "restore", "b.db")
    scene = stage(tmp_path, seed=2, **PLAY)
    assert [Page(scene, one.cookie).is_signed_in for one in (stolen, guest, later, kept)] == [False] * 3 + [
        True
    ]
    assert Page(scene).ask("sign_in", link=used)["why"] == "play.dead_link"
    assert "new invitation" in Page(scene, let_in.cookie).talk("!duel Tarl")
