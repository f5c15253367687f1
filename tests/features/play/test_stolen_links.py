"""What someone can do with another's `play` link, and what `play off` takes back."""

import re

import pytest

from gorbot.store.publication import PrivateLinks
from gorbot.store.releases import ReleasedWords
from tests.support.page import PLAY, Page, guest_of, invitation, page_of, token_in


@pytest.fixture
def public(stage):
    return stage(network={"rooms": {"#arena": {"publish": "scenes"}}}, **PLAY)


def by_link_of(page):
    other = Page(page.scene)
    assert other.ask("sign_in", link=token_in(page.talk("!play")))["status"] == 200
    return other.refresh()


def by_phrase_in(scene, text):
    page = Page(scene)
    assert page.ask("recover", text=re.search(r"phrase is (\S+)", text)[1])["status"] == 200
    return page.refresh()


def test_whoever_steals_a_players_link_cannot_keep_it(scene):
    told, thief = scene.msg("Marcus", "play").text, Page(scene)
    assert "Your recovery phrase" in told  # or a thief could get the first, once its owner had gone
    thief.ask("sign_in", link=token_in(told))
    assert "Send me that in chat" in thief.talk("!phrase")
    scene.depart("Marcus")
    assert "Send me that in chat" in thief.talk("!phrase")
    assert "Your recovery phrase" not in thief.everything


def test_a_phrase_that_a_thief_causes_goes_to_the_owner(scene):
    told, thief = scene.msg("Marcus", "play").text, Page(scene)
    thief.ask("sign_in", link=token_in(told))
    scene.say("Marcus", re.search(r"phrase is (\S+)", told)[1])  # which cancels it
    said = scene.during(lambda: thief.talk("!duel Tarl stakes=death"))
    assert "Your recovery phrase" in " ".join(said.to("Marcus"))
    assert "Your recovery phrase" not in thief.everything


def test_a_guests_link_gives_no_more_than_a_players(scene):
    guest = guest_of(scene)
    guest.tap("Yield")
    thief = by_link_of(guest)
    thief.accept(invitation(scene, "Tarl"))  # which signs the browser in afresh
    thief.tap("Yield")
    for typed in ("!phrase", "!forget me", "!publish live"):
        assert "can be stolen" in thief.talk(typed)


def test_an_answer_shows_only_in_the_browser_that_asked(scene):
    guest = guest_of(scene)
    laptop, tab = by_phrase_in(scene, guest.talk("!phrase")), guest.second_tab()
    phrase = re.search(r"phrase is (\S+)", guest.talk("!phrase"))[1]
    assert [phrase in page.everything for page in (tab, laptop, laptop.second_tab())] == [True, False, False]


def test_a_browser_that_a_link_signed_in_releases_only_what_was_written_in_it(public):
    told = public.msg("Marcus", "phrase").text
    phone, thief = page_of(public, "Marcus"), page_of(public, "Marcus")
    public.duel("")
    public.say("Marcus", "/me glowers on IRC.")
    phone.pose("He taps his phone.")
    public.say("Tarl", "!yield")
    public.msg("Marcus", "publish F1")
    for typed in ("", "yes", "only 1", "only 2"):
        assert "not written in this browser" in thief.talk(f"!publish F1 {typed}")
    listed = phone.talk("!publish F1")
    assert "taps his phone" in listed and "glowers" not in listed and "not written in this browser" in listed
    assert "released in F1: 1." in phone.talk("!publish F1 yes")
    assert list(ReleasedWords(public.app.db).states(1).values()).count("chosen") == 1
    assert "glowers" in by_phrase_in(public, told).talk("!publish F1")


def test_play_off_shuts_out_the_guests_whom_a_link_let_in_and_no_others(scene):
    friend = guest_of(scene)
    friend.tap("Yield")
    thief, first, second = page_of(scene, "Marcus"), Page(scene), Page(scene)
    first.accept(token_in(thief.talk("!invite")), "Vella")
    first.tap("Yield")
    second.accept(token_in(first.talk("!invite")), "Bosk")
    second.tap("Yield")
    assert "need a new invitation: Vella and Bosk" in scene.msg("Marcus", "play off").only
    assert all("new invitation" in page.talk("!duel Tarl") for page in (first, second))
    assert friend.talk("hello") == "Elinor (talk): hello"
    first.accept(token_in(scene.say("Marcus", "!invite").text))
    assert "need a new" not in scene.msg("Marcus", "play off").only
    assert first.talk("hello") == "Vella (talk): hello"


def test_play_off_ends_all_that_a_thief_made_and_a_thief_erases_nobody(public):
    scene = public
    scene.beat("Marcus", "Tarl")
    thief = page_of(scene, "Marcus")
    log, link = thief.talk("!link F1").rpartition("/")[2], token_in(thief.talk("!invite"))
    for typed in ("!forget me", "!publish live"):
        assert "Send me that in chat" in thief.talk(typed)
    links = PrivateLinks(scene.app.db)
    assert links.fight_of(log, scene.now) == 1
    scene.msg("Marcus", "play off")
    assert links.fight_of(log, scene.now) is None
    assert Page(scene).accept(link)["why"] == "play.dead_link"


@pytest.mark.parametrize("sign_out", [lambda page: page.ask("sign_out"), lambda page: page.talk("!play off")])
def test_a_link_does_not_sign_a_guest_out_of_the_browser_where_they_began(scene, sign_out):
    guest = guest_of(scene)
    thief = by_link_of(guest)
    sign_out(thief)
    assert guest.is_signed_in and not thief.is_signed_in


def test_many_links_do_not_crowd_a_guest_out_of_their_first_browser(scene, monkeypatch):
    monkeypatch.setattr("gorbot.features.play.queries.MAX_BROWSERS", 2)
    thief = by_link_of(guest := guest_of(scene))
    for _ in range(2):
        thief = by_link_of(thief)
    assert guest.is_signed_in
