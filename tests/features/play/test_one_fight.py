"""The page and IRC in one fight, and what becomes of taps that are late, doubled or cut off."""

import pytest

from gorbot.features.play import desk
from tests.support.page import Page, guest_of, invitation, page_of
from tests.support.scene import ARENA


def test_a_tapped_move_costs_irc_no_line_and_a_typed_one_is_receipted_in_both(scene):
    page = page_of(scene, "Marcus")
    scene.duel("")
    assert (page.tap("cut to head"), page.said) == ("[F1 R1] locked: cut to head", [])
    scene.msg("Tarl", "thrust")
    scene.say("Marcus", "/me cuts high.")
    assert scene.say("Tarl", "/me thrusts.").tags == ["[F1 R1] Marcus 6 | Tarl 5"]
    assert "Marcus (pose): cuts high.\nTarl (pose): thrusts." in page.story
    assert scene.msg("Marcus", "parry") == [("Marcus", "[F1 R2] locked: parry and lunge")]
    assert page.story.endswith("[F1 R2] locked: parry and lunge")


def test_an_open_page_keeps_its_seat_when_irc_reconnects(scene):
    page = page_of(scene, "Marcus")
    scene.duel("stakes=death poses=off")
    scene.reconnect("Marcus")
    assert "no proof" in scene.msg("Marcus", "thrust").only
    assert (page.tap("cut to head"), page.said) == ("[F1 R1] locked: cut to head", [])
    assert scene.msg("Tarl", "thrust").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_the_page_catches_up_when_the_bot_is_back_in_the_channel(scene):
    guest = guest_of(scene)
    scene.msg("Marcus", "thrust")
    scene.during(lambda: scene.link.leave(ARENA))
    assert "locked: cut to head" in guest.tap("cut to head")
    scene.during(lambda: scene.link.enter(ARENA))
    assert guest.story.count("[F1 R1] Marcus 5 | Elinor 6") == 1


def test_a_waiting_page_is_told_of_a_call_at_once_and_otherwise_after_a_while(scene):
    guest = guest_of(scene)
    guest.tap("cut to head")
    scene.msg("Marcus", "thrust")
    assert "Marcus 5 | Elinor 6" in guest.lines[-1]["tagged"]
    answers = len(guest.refresh().answers)
    scene.wait("19s")
    assert len(guest.answers) == answers
    scene.wait("1s")
    assert (len(guest.answers), guest.table["lines"]) == (answers + 1, [])


def test_a_stale_tap_does_not_play_the_next_round(scene):
    guest = guest_of(scene)
    stale = guest.second_tab().button("stop thrust")
    guest.tap("cut to head")
    assert "moved on" in guest.send("button", **stale)
    scene.msg("Marcus", "cut")
    assert "moved on" in guest.send("button", **stale)
    assert (scene.fight().round, scene.fight().locked) == (2, {})


def test_a_double_tap_makes_one_move_even_if_the_first_ends_the_round(scene):
    guest = guest_of(scene)
    scene.msg("Marcus", "thrust")
    tap = guest.button("cut to head")
    scene.during(lambda: guest.post("send", **tap), lambda: guest.post("send", **tap))
    assert (scene.fight().round, scene.fight().locked) == (2, {})


def test_a_tap_on_offer_a_draw_does_not_agree_to_one_that_came_meanwhile(scene):
    guest = guest_of(scene)
    offer = guest.button("Offer a draw")
    scene.say("Marcus", "!draw")
    assert "moved on" in guest.send("button", **offer)
    assert "[F1 over] draw" in guest.tap("Agree to a draw")


def test_a_stale_yield_does_not_give_up_the_next_fight(scene):
    guest = guest_of(scene)
    give_up = guest.button("Yield")
    assert [one["asks"] for one in guest.panel["buttons"] if one["label"] == "Yield"] != [""]
    guest.tap("Yield")
    guest.tap("Fight again")
    scene.say("Marcus", "!accept")
    assert "moved on" in guest.send("button", **give_up)
    assert scene.fight(2).running


def test_a_line_that_is_sent_again_is_taken_once_even_after_a_restart(scene):
    guest = guest_of(scene, terms="")
    guest.pose("She circles.", id="same")
    guest.second_tab().pose("She circles.", id="same")
    scene.restart()
    guest.pose("She circles.", id="same")
    assert scene.everything.text.count("She circles.") == guest.story.count("She circles.") == 1


def test_nothing_is_answered_before_the_commit(scene):
    guest, marcus = guest_of(scene), page_of(scene, "Marcus")
    marcus.tap("stop thrust")
    tap, before = guest.button("cut to head"), (len(guest.answers), len(marcus.answers))
    sent = guest.post("send", **tap)
    news = Page(scene, marcus.cookie).post("news")
    assert (sent, news, (len(guest.answers), len(marcus.answers))) == ([], [], before)
    scene.settle()
    assert (sent[0]["status"], news[0]["body"]["fights"][0]["round"]) == (200, 2)


def test_a_crash_before_the_commit_gives_no_receipt_and_the_tap_can_be_sent_again(scene):
    guest = guest_of(scene)
    tap = guest.button("cut to head")
    sent = guest.post("send", id="same", **tap)
    scene.close()
    scene.restart()
    assert (sent, scene.fight().locked, "locked:" in guest.story) == ([], {}, False)
    assert guest.send("button", id="same", **tap) == "[F1 R1] locked: cut to head"


@pytest.mark.logs_errors
def test_after_a_failed_commit_each_request_has_one_answer_and_no_call_was_shown(scene, monkeypatch):
    guest = guest_of(scene)
    scene.msg("Marcus", "thrust")
    tap, tab = guest.button("cut to head"), Page(scene, guest.cookie)
    with monkeypatch.context() as patch:
        patch.setattr("gorbot.engine.transaction.commit", lambda db: open("/nonexistent/disk"))  # noqa: SIM115
        sent, news = guest.post("send", id="same", **tap), tab.post("news")
        scene.settle()
    scene.wait("21s")
    assert [answer["status"] for answer in (*sent, *news)] == [503, 503]
    assert "Marcus 5" not in guest.everything + scene.everything.text
    assert "Marcus 5 | Elinor 6" in guest.send("button", id="same", **tap)


def test_a_restart_loses_no_move_line_link_or_seat(scene):
    guest, link = guest_of(scene, terms="stakes=death poses=off"), invitation(scene, "Tarl")
    guest.tap("cut to head")
    scene.restart(away=600_000)
    assert scene.app.open_fights.sittings[1].is_present("Elinor")
    assert scene.msg("Marcus", "thrust").tags == ["[F1 R1] Marcus 5 | Elinor 6"]
    assert guest.second_tab().story.count("locked: cut to head") == guest.story.count("Marcus 5") == 1
    assert Page(scene).accept(link, "Vella")["fight"] == 2


@pytest.mark.parametrize("stakes", ["spar", "death"])
def test_a_phone_that_locks_keeps_its_seat_and_catches_up(scene, stakes):
    guest = guest_of(scene, terms=f"stakes={stakes} poses=off")
    guest.tap("cut to head")
    scene.wait("5m")
    assert scene.app.networks["test"].link.user("Elinor") is None
    scene.msg("Marcus", "thrust")
    assert "Marcus 5 | Elinor 6" in guest.story
    assert guest.tap("stop thrust") == "[F1 R2] locked: stop thrust"


def test_a_guest_who_stays_away_from_a_death_match_can_lose_it_by_a_claim(scene):
    marcus, guest = page_of(scene, "Marcus"), guest_of(scene, terms="stakes=death poses=off")
    guest.tap("cut to head")
    scene.msg("Marcus", "cut")
    scene.msg("Marcus", "cut")
    scene.wait("26h")
    assert "[F1 over] Marcus wins" in marcus.tap("Claim the win")
    assert guest.panel["result"].startswith("Marcus wins")


def test_a_stranger_on_irc_does_not_get_an_absent_guests_seat(scene):
    guest = guest_of(scene)
    guest.tap("cut to head")
    scene.wait("1m")
    scene.say("Elinor", "!yield")
    assert "cut to head" not in scene.msg("Elinor", "thrust").text
    assert (scene.fight().ended, guest.panel["locked"]) == (None, "cut to head")


@pytest.mark.parametrize(
    ("box", "text", "refusal"),
    [
        ("pose", "word " * 2001, "limit is 10,000"),
        ("pose", "She cuts.\n" * 41, "40 paragraphs"),
        ("talk", "a" * 1001, "limit is 1,000"),
        ("talk", " \n\x03\u200b", "nothing to send"),
    ],
    ids=["pose", "paragraphs", "talk", "blank"],
)
def test_sizes_have_limits(scene, box, text, refusal):
    guest = guest_of(scene, terms="")
    length = scene.fight().length
    assert refusal in guest.send(box, text)
    assert (scene.fight().length, guest.said) == (length, [])


@pytest.mark.parametrize(
    "asked", [{"do": "drop"}, {"fight": 2**70}, {"text": 5}, {"text": "\ud800"}, {"odd": 1}]
)
def test_a_request_that_makes_no_sense_is_refused(scene, asked):
    assert guest_of(scene).ask(**{"do": "send", "text": "hi", "box": "talk"} | asked)["status"] == 400


def test_requests_have_a_rate_limit(scene):
    guest = guest_of(scene)
    scene.app.desk._requests = desk.RateLimit(5)
    assert 429 in [guest.ask("look")["status"] for _ in range(9)]
    scene.wait("1m")
    assert guest.ask("look")["status"] == 200


def test_only_so_many_requests_of_one_person_wait_for_news(scene):
    guest = guest_of(scene)
    place = {"seen": guest.table["seen"], "after": {1: guest.lines[-1]["id"]}}
    waiting = [Page(scene, guest.cookie).post("news", **place) for _ in range(40)]
    scene.settle()
    assert waiting.count([]) == 12
    assert (waiting[0][0]["status"], waiting[-1]) == (429, [])
