"""Invitations, a link of one's own, a phrase, and signing out."""

import re

import pytest

from gorbot.features.play import commands
from tests.support.hosting import holding
from tests.support.page import PLAY, Page, guest_of, invitation, page_of, token_in
from tests.support.scene import ARENA


def rows(scene, table):
    return scene.app.db.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar()


def test_a_guest_sees_who_and_on_what_terms_gives_a_name_and_has_the_moves(scene):
    said = scene.say("Marcus", "!invite stakes=honor clock=5m")
    assert [target for target, _ in said] == ["Marcus"]
    guest, link = Page(scene), token_in(said.text)
    offer = guest.ask("look", link=link)
    assert offer["title"] == "Marcus challenges you to a duel"
    assert {"stakes=honor", "clock=5m"} <= set(offer["terms"])
    assert guest.accept(link, "Elinor")["fight"] == 1
    assert guest.said.tags == ["[F1 R0] Marcus 6 | Elinor 6"]
    assert (guest.panel["status"], guest.panel["moves"][0]["beats"]) == ("Choose your move.", ["stop thrust"])


def test_with_the_page_off_there_are_no_links(stage):
    scene = stage(web={})
    assert "no play page" in scene.say("Marcus", "!invite").only
    assert "no play page" in scene.msg("Marcus", "play").only


def test_looking_uses_nothing_up_and_a_link_works_once(scene):
    link, preview = invitation(scene), Page(scene)
    for _ in range(3):
        assert preview.ask("look", link=link)["kind"] == "invite"
    assert (preview.cookie, preview.said) == ("", [])
    guest = Page(scene)
    guest.accept(link)
    guest.tap("Yield")
    assert Page(scene).accept(link, "Vella")["why"] == "play.dead_link"
    assert preview.ask("look", link=link)["why"] == "play.dead_link"


def test_links_expire(scene):
    invite, own = invitation(scene), token_in(scene.msg("Tarl", "play").text)
    scene.wait("15m")
    assert Page(scene).ask("sign_in", link=own)["why"] == "play.dead_link"
    assert Page(scene).ask("look", link=invite)["status"] == 200
    scene.wait("24h")
    assert Page(scene).accept(invite)["why"] == "play.dead_link"
    assert rows(scene, "page_links") == 0


def test_one_kind_of_link_will_not_do_for_another(scene):
    invite, own = invitation(scene), token_in(scene.msg("Tarl", "play").text)
    assert Page(scene).ask("sign_in", link=invite)["why"] == "play.dead_link"
    assert Page(scene).accept(own)["why"] == Page(scene).ask("decline", link=own)["why"] == "play.dead_link"
    assert Page(scene).ask("walk_in", room=ARENA, name="Elinor")["why"] == "play.no_door"
    assert rows(scene, "page_links") == 2


def test_declining_tells_the_inviter_and_ends_the_link(scene):
    link, guest = invitation(scene), Page(scene)
    assert "Marcus will be told" in guest.ask("decline", link=link)["said"]
    assert guest.said == [("Marcus", "Someone opened an invitation of yours, and declined it.")]
    assert guest.accept(link)["why"] == "play.dead_link"


def test_a_refused_accept_leaves_no_guest_and_keeps_the_link(scene):
    link, guest = invitation(scene), Page(scene)
    before = [rows(scene, table) for table in ("people", "characters", "visitors", "browsers", "fights")]
    assert guest.accept(link, text="as=dragon")["status"] == 409  # refused last of all, in the open challenge
    assert [rows(scene, t) for t in ("people", "characters", "visitors", "browsers", "fights")] == before
    assert (guest.said, guest.cookie, scene.app.networks["test"].link.user("Elinor")) == ([], "", None)
    assert guest.accept(link)["fight"] == 1


def test_a_link_waits_while_its_inviter_is_busy_or_away(scene):
    link, guest = invitation(scene), Page(scene)
    scene.duel()
    assert guest.accept(link)["why"] == "invite.busy"
    scene.say("Tarl", "!yield")
    scene.depart("Marcus", connected=True)
    assert guest.accept(link)["why"] == "invite.away"
    scene.arrive("Marcus")
    assert guest.accept(link)["fight"] == 2


def test_nobody_accepts_terms_that_they_did_not_see(scene):
    link = invitation(scene)
    scene.say("Op", "!set stakes=death")
    assert Page(scene).accept(link)["why"] == "invite.off"


def test_nobody_accepts_their_own_invitation(scene):
    assert page_of(scene, "Marcus").accept(invitation(scene))["why"] == "invite.own"


def test_an_accept_whose_answer_was_lost_can_be_tried_again(scene):
    link, lost, again = invitation(scene), Page(scene), Page(scene)
    assert lost.accept(link, id="a" * 32) == again.accept(link, id="a" * 32)
    assert (again.is_signed_in, lost.is_signed_in, rows(scene, "fights")) == (True, False, 1)


def test_no_link_cookie_or_phrase_is_ever_on_disk(scene, caplog):
    caplog.set_level("DEBUG", "gorbot")
    invite, own, guest = invitation(scene), token_in(scene.msg("Tarl", "play").text), Page(scene)
    guest.accept(invite)
    onward, mine = token_in(guest.talk("!play")), re.search(r"phrase is (\S+)", guest.talk("!phrase"))[1]
    assert "shown it to nobody" in guest.talk(f"look, {mine}")
    assert "shown it to nobody" in guest.pose(f"She holds up http://127.0.0.1:8080/play#{onward}")
    guest.talk(mine)
    secrets = (invite, own, onward, guest.cookie, mine)
    assert min(map(len, secrets[:4])) == 32  # hex digits, so 128 bits
    assert holding(scene.folder, "Elinor")
    assert holding(scene.folder, *secrets) == []
    assert not any(secret in caplog.text for secret in secrets)


def test_a_link_that_is_pasted_in_the_channel_signs_nobody_in(scene):
    scene.duel()
    link = token_in(scene.msg("Marcus", "play").text)
    said = scene.say("Marcus", f"is this right? http://127.0.0.1:8080/play#{link}")
    assert "no longer works" in said.to("Marcus")[0]
    assert Page(scene).ask("sign_in", link=link)["why"] == "play.dead_link"


def test_play_signs_a_browser_in_as_that_player_once(scene):
    older, link = (token_in(scene.msg("Marcus", "play").text) for _ in range(2))
    page = Page(scene)
    assert page.ask("sign_in", link=older)["why"] == "play.dead_link"
    page.ask("sign_in", link=link)
    assert page.refresh().table["me"]["name"] == "Marcus"
    assert Page(scene).ask("sign_in", link=link)["why"] == "play.dead_link"
    assert "/play#" not in scene.say("Marcus", "!play").text


def test_play_needs_proof(scene):
    scene.beat("Marcus", "Tarl")
    phrase = re.search(r"phrase is (\S+)", scene.msg("Marcus", "phrase").text)[1]
    scene.reconnect("Marcus")
    assert "/play#" not in scene.msg("Marcus", "play").only
    scene.msg("Marcus", f"recover {phrase}")
    assert page_of(scene, "Marcus").panel["result"] == "Marcus wins"


def test_a_guest_keeps_their_character_and_comes_back_on_another_device(scene):
    guest, laptop = guest_of(scene), Page(scene)
    phrase = re.search(r"phrase is (\S+)", guest.talk("!phrase"))[1]
    assert laptop.ask("recover", text="babab-babab-babab-babab")["why"] == "play.wrong_phrase"
    laptop.ask("recover", text=f" {phrase.upper()}\n")
    assert laptop.tap("cut to head") == "[F1 R1] locked: cut to head"
    assert guest.panel["locked"] == "cut to head"


def test_a_guest_who_opens_a_second_invitation_stays_who_they_are(scene):
    guest = guest_of(scene)
    guest.tap("Yield")
    guest.accept(invitation(scene, "Tarl"), "Someone Else")
    assert guest.said.tags == ["[F2 R0] Tarl 6 | Elinor 6"]


def test_a_cookie_is_good_only_for_those_whom_it_signed_in(scene):
    guest, marcus = guest_of(scene), page_of(scene, "Marcus")
    for asked in ({"me": marcus.table["me"]["id"]}, {"cookie": "0" * 64}, {"cookie": ""}):
        assert guest.ask("send", text="!yield", **asked)["status"] == 401
    assert not scene.fight().ended


def test_play_off_signs_out_everywhere(scene):
    phone, laptop, tarl = page_of(scene, "Marcus"), page_of(scene, "Marcus"), page_of(scene, "Tarl")
    unused = token_in(scene.msg("Marcus", "play").text)
    assert "signed out" in scene.msg("Marcus", "play off").only
    assert phone.answers[-1]["status"] == 401  # its waiting request is answered at once
    assert (phone.is_signed_in, laptop.is_signed_in, tarl.is_signed_in) == (False, False, True)
    assert Page(scene).ask("sign_in", link=unused)["why"] == "play.dead_link"
    tarl.ask("sign_out")
    assert not tarl.is_signed_in


def test_open_invitations_are_limited_for_a_player_and_their_guests_together(scene):
    guest = guest_of(scene)
    guest.tap("Yield")
    links = [invitation(scene) for _ in range(commands.MAX_OPEN_INVITATIONS - 1)]
    assert "/play#" in guest.talk("!invite")
    assert "5 unused invitations" in guest.talk("!invite")
    assert "5 unused invitations" in scene.say("Marcus", "!invite").only
    scene.say("Marcus", "!invite cancel")
    assert Page(scene).ask("look", link=links[0])["why"] == "play.dead_link"
    assert "/play#" in guest.talk("!invite")


def test_cancelling_does_not_lift_the_hourly_limit(scene, monkeypatch):
    monkeypatch.setattr(commands, "INVITATIONS_PER_HOUR", 2)
    for text in ("!invite", "!invite", "!invite cancel"):
        scene.say("Marcus", text)
    assert "within the hour" in scene.say("Marcus", "!invite").only
    scene.wait("61m")
    assert invitation(scene)


@pytest.mark.parametrize(
    ("terms", "answer"), [("Tarl", 'leave out "Tarl"'), ("stakes=death", "wants an account")]
)
def test_an_invitation_that_could_not_be_accepted_is_not_made(stage, terms, answer):
    scene = stage(network={"rooms": {ARENA: {"require_accounts": "high-stakes"}}}, **PLAY)
    assert answer in scene.say("Marcus", f"!invite {terms}").only
