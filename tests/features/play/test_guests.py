"""A guest's name, and how ignores, bans and the fair-play limits reach them."""

import re

import pytest

from tests.support.page import PLAY, Page, guest_of, invitation, page_of, token_in

TAKEN = [
    *("Tarl", "tarl", "T\u0430rl", "TarI"),  # someone who is here, and two look-alikes
    *("Rask", "Bosk of Port Kar"),  # someone who has gone, and their character
    *("Proctor", "The Proctor", "Pr\u043ector Says"),  # the bot
    *("Warden", "Keeper", "W\u0430rden"),  # proctors whom the config names, by account and by mask
]


@pytest.fixture
def peopled(stage):
    scene = stage(network={"proctors": ["warden", "Keeper!*@keep.example"]}, **PLAY)
    scene.say("Rask", "!char new Bosk of Port Kar")
    scene.depart("Rask")
    return scene


def test_a_guest_cannot_arrive_under_anothers_name_or_the_bots(peopled):
    link = invitation(peopled)
    for name in (*TAKEN, "", "[F1 over]", "Tarl | seal", "!yield", "see evil.example", "x" * 41):
        assert Page(peopled).accept(link, name)["status"] == 409, name
    assert Page(peopled).accept(link, " Élise\nd'Ar ")["fight"] == 1


def test_nor_can_they_take_one_later(peopled):
    guest = guest_of(peopled)
    guest.tap("Yield")
    for name in TAKEN:
        guest.talk(f"!char new {name}")
        guest.talk(f"!char rename {name}")
        assert guest.table["me"]["name"] == "Elinor", name


def test_a_guest_who_is_renamed_is_known_by_the_new_name(scene):
    guest = guest_of(scene)
    guest.tap("Yield")
    guest.talk("!char rename Vella")
    assert "Tarl challenges Vella" in scene.say("Tarl", "!duel Vella").text


@pytest.mark.parametrize("listed", ["*!*@*", "Eli*!*@*", "*@page/*", "page/2", "*!*@marcus.example.net"])
def test_no_mask_makes_a_page_user_a_proctor(stage, listed):
    scene = stage(network={"proctors": [listed]}, **PLAY)
    for page in (guest_of(scene), page_of(scene, "Marcus")):
        page.talk("!ignore Tarl!*@*")
        assert page.said == []


def test_a_proctors_account_counts_on_the_page(stage):
    scene = stage(network={"proctors": ["Warden"]}, **PLAY)
    scene.log_in("Vika", "warden")
    assert "has me ignore Tarl" in page_of(scene, "Vika").talk("!ignore Tarl")


def shut_out(scene, how):
    if how.startswith("!"):
        assert "has me ignore" in scene.say("Op", how).only
    else:
        scene.link.bans.append(how)


@pytest.mark.parametrize(
    "how", ["!ignore Elinor", "!ignore Elinor!*@*", "!ignore Marcus", "Elinor!*@*", "*!*@marcus.example.net"]
)
def test_a_guest_who_is_shut_out_can_play_on_but_is_not_heard(scene, how):
    guest, marcus = guest_of(scene, terms=""), page_of(scene, "Marcus")
    shut_out(scene, how)
    start = len(scene.everything)
    assert "Take it up with" in guest.talk("rude words")
    guest.tap("cut to head")
    scene.msg("Marcus", "thrust")
    scene.say("Marcus", "/me thrusts.")
    assert "Marcus 5 | Elinor 6" in guest.pose("She cuts.")
    assert "Take it up with" in guest.pose("She is rude.")
    guest.tap("Yield")
    for typed in ("!duel Tarl", "!spar", "!invite", "!char rename Vella", "!char new Vella"):
        assert "Take it up with" in guest.talk(typed), typed
    assert "[relayed]" not in str(scene.everything[start:])
    assert "rude" not in marcus.everything


@pytest.mark.parametrize("how", ["!ignore Elinor", "Elinor!*@*"])
def test_while_a_guest_is_shut_out_their_sponsor_can_bring_in_no_other(scene, how):
    spare, guest = invitation(scene), guest_of(scene)
    guest.tap("Yield")
    shut_out(scene, how)
    assert "You answer for Elinor" in scene.say("Marcus", "!invite").only
    assert Page(scene).accept(spare, "Vella")["why"] == "invite.off"
    assert "Take it up with" in guest.accept(invitation(scene, "Tarl"))["refusal"]
    assert "challenges Vika" in scene.say("Marcus", "!duel Vika").text


def test_a_guest_who_has_closed_the_page_can_be_ignored_by_name(scene):
    guest = guest_of(scene, name="Elinor Brinton")
    guest.tap("Yield")
    scene.wait("1m")
    shut_out(scene, "!ignore Elinor_Brinton")
    assert "ignore you" in guest.talk("I am back")
    scene.say("Op", "!unignore Elinor_Brinton")
    assert guest.talk("sorry") == "Elinor Brinton (talk): sorry"


def test_a_guests_guest_answers_to_the_first_sponsor(scene):
    guest, second = guest_of(scene), Page(scene)
    guest.tap("Yield")
    second.accept(token_in(guest.talk("!invite")), "Vella")
    shut_out(scene, "!ignore Marcus")
    assert "ignore you" in second.talk("hello")


def test_a_sponsor_is_followed_to_a_new_nick(scene):
    guest = guest_of(scene)
    scene.rename("Marcus", "Rask")
    shut_out(scene, "Rask!*@*")
    assert "Take it up with" in guest.talk("hello")


def test_the_page_is_no_way_round_a_players_own_ban(scene):
    marcus = page_of(scene, "Marcus")
    shut_out(scene, "*!*@marcus.example.net")
    scene.depart("Marcus")
    assert "banned" in marcus.talk("!duel Tarl")
    scene.say("Op", "!tourney new Cup")
    assert "Cup" not in marcus.everything


def lose(scene, guest, winner):
    """The guest fights one round, and yields."""
    guest.tap("cut to head")
    scene.msg(winner, "parry")
    return guest.tap("Yield")


def test_beating_ones_own_guest_is_not_rated_but_anothers_is(scene):
    guest = guest_of(scene)
    assert "Not rated: a guest" in lose(scene, guest, "Marcus")
    guest.talk("!duel Tarl poses=off")
    scene.say("Tarl", "!accept")
    assert "Not rated" not in lose(scene, guest, "Tarl")
    assert "Tarl" in scene.say("Tarl", "!ladder").only


def test_two_guests_of_one_player_are_not_rated_against_each_other(scene):
    first, second = guest_of(scene), Page(scene)
    first.tap("Yield")
    second.accept(token_in(first.talk("!invite poses=off")), "Vella")
    first.tap("cut to head")
    second.tap("stop thrust")
    assert "Not rated: a guest" in second.tap("Yield")


def test_a_spare_nick_is_no_way_to_farm_guests(scene):
    scene.arrive("Spare", "marcus@marcus.example.net")
    guest = guest_of(scene, "Spare")
    guest.tap("Yield")
    guest.talk("!duel Marcus poses=off")
    scene.say("Marcus", "!accept")
    assert "Not rated: a guest" in lose(scene, guest, "Marcus")


def test_a_guest_whose_sponsor_is_forgotten_needs_another(scene):
    guest = guest_of(scene)
    guest.tap("Yield")
    scene.msg("Marcus", "forget me")
    assert "Nobody answers for you" in guest.talk("!invite")
    assert "Nobody answers for you" in guest.talk("!duel Marcus")
    guest.accept(invitation(scene, "Tarl"))
    assert "Not rated: a guest" in lose(scene, guest, "Tarl")
    assert "/play#" in guest.talk("!invite")


def test_a_guest_cannot_take_a_nick_that_is_here_by_adding_a_mark(scene):
    assert Page(scene).accept(invitation(scene), "Vika_")["why"] == "char.taken"


def test_being_forgotten_does_not_lift_what_a_sponsor_answers_for(scene):
    guest = guest_of(scene)
    guest.tap("Yield")
    scene.say("Op", "!ignore Elinor")
    guest.talk("!forget me")
    assert not guest.is_signed_in
    assert "You answer for Elinor" in scene.say("Marcus", "!invite").text


def test_the_guests_of_one_player_are_one_opponent_for_the_weeks_wins(scene):
    endings = []
    for name in ("Elinor", "Vella", "Sana", "Thura"):
        guest = guest_of(scene, name=name)
        guest.tap("Yield")
        guest.talk("!duel Tarl poses=off")
        scene.say("Tarl", "!accept")
        endings.append(lose(scene, guest, "Tarl"))
    assert ["Not rated" in ending for ending in endings] == [False, False, False, True]


def test_a_link_does_not_show_the_next_browser_a_phrase(scene):
    guest, other = guest_of(scene), Page(scene)
    assert "phrase is" in guest.talk("!phrase")
    other.ask("sign_in", link=token_in(guest.talk("!play")))
    assert "[F1 R0]" in other.story
    assert "phrase is" not in other.story


def test_a_player_who_reconnects_is_told_of_their_open_page(scene):
    page_of(scene, "Marcus")
    scene.duel()
    assert "also on the play page" in scene.reconnect("Marcus").text


def test_a_ban_reaches_the_guests_of_someone_who_changed_nick_and_was_kicked(scene):
    guest = guest_of(scene)
    scene.rename("Marcus", "Rask")
    shut_out(scene, "Rask!*@*")
    scene.depart("Rask")
    assert "Take it up with" in guest.talk("hello")


def test_a_proctor_needs_assent_to_rule_for_their_own_guest(scene):
    guest = guest_of(scene, "Op")
    scene.say("Op", "!withdraw")
    guest.talk("!duel Tarl poses=off")
    scene.say("Tarl", "!accept")
    assert "Op has something at stake" in scene.say("Op", "!adjust Tarl -5 because").only
    assert [one.points for one in scene.fight(2).score] == [6, 6]


def test_a_proctor_who_invited_both_sides_has_no_stake(scene):
    first = guest_of(scene, "Op")
    scene.say("Op", "!withdraw")
    second = guest_of(scene, "Op", name="Vella")
    scene.say("Op", "!withdraw")
    first.talk("!duel Vella poses=off")
    second.talk("!accept")
    assert "Vella 5" in scene.say("Op", "!adjust Vella -1 the fall").text


@pytest.mark.parametrize("has_fought", [False, True])
def test_nobody_fights_under_a_guests_name_by_taking_it_for_a_nick(scene, has_fought):
    guest = guest_of(scene)
    guest.tap("Yield")
    if has_fought:
        scene.beat("Vika", "Tarl")
    scene.rename("Vika", "Elinor")
    assert "Elinor-2 challenges Tarl" in scene.say("Elinor", "!duel Tarl").text
    assert "recover" not in guest.talk("!withdraw")


def test_an_action_in_the_talk_box_is_talk(scene):
    assert guest_of(scene).talk("/me waves") == "Elinor (talk): /me waves"


def test_a_roll_on_the_page_is_seen_by_the_others_in_the_fight(scene):
    guest, marcus = guest_of(scene), page_of(scene, "Marcus")
    told = guest.talk("!roll 2d6 to climb")
    assert "Table roll by Elinor" in told and told in marcus.refresh().story
    assert told in guest.said.channel


@pytest.mark.parametrize("has_a_guest", [False, True])
def test_a_proctors_second_nick_needs_assent_as_the_first_would(scene, has_a_guest):
    if has_a_guest:
        guest = guest_of(scene, "Op")
        scene.say("Op", "!withdraw")
        guest.talk("!duel Tarl poses=off")
    else:
        scene.say("Op", "!duel Tarl poses=off")
    scene.say("Tarl", "!accept")
    scene.arrive("Op2", "op@op.example.net", operator=True)
    assert "Op2 has something at stake" in scene.say("Op2", "!adjust Tarl -1 mine").only


@pytest.mark.parametrize("how", ["Rask!*@*", "!ignore Rask!*@*", "!ignore Rask"])
def test_whatever_hits_an_inviter_who_is_back_under_a_new_nick_reaches_their_guests(scene, how):
    guest, marcus = guest_of(scene), page_of(scene, "Marcus")
    scene.depart("Marcus")
    scene.arrive("Rask", "marcus@marcus.example.net")
    scene.log_in("Rask", "rask")  # so that an ignore is of the account, and not of the address
    assert guest.talk("hello") == "Elinor (talk): hello"
    shut_out(scene, how)
    scene.depart("Rask")
    scene.arrive("Bosk", "marcus@marcus.example.net")
    assert all("Take it up with" in page.talk("hello") for page in (guest, marcus))
    assert marcus.table["me"]["name"] == "Marcus"


def test_a_ban_on_another_nick_spares_the_guests_of_an_inviter_who_is_here(scene):
    guest = guest_of(scene)
    scene.arrive("Rask", "marcus@marcus.example.net")
    shut_out(scene, "Rask!*@*")
    assert guest.talk("hello") == "Elinor (talk): hello"


def test_a_proctor_with_a_stake_is_not_asked_to_answer_a_dispute(scene):
    guest = guest_of(scene, "Op")
    scene.say("Op", "!withdraw")
    guest.talk("!duel Tarl poses=off")
    scene.say("Tarl", "!accept")
    lose(scene, guest, "Tarl")
    guest.talk("!dispute F2 the sun was low")
    assert guest.said.to("Op") == []
    assert "so ask one to look at it" in guest.story
    for nick, origin, is_asked in (("Op2", "op@op.example.net", False), ("Warden", "w@w.example.net", True)):
        said = scene.during(lambda n=nick, o=origin: scene.arrive(n, o, operator=True))
        assert ("Unanswered" in said.text) == is_asked


def test_a_bare_command_on_the_page_means_the_fight_that_it_shows(stage):
    scene = stage(network={"rooms": {"#arena": {"publish": "scenes"}}}, **PLAY)
    marcus, guest = page_of(scene, "Marcus"), guest_of(scene)
    lose(scene, guest, "Marcus")
    guest.talk("!duel Tarl poses=off")
    scene.say("Tarl", "!accept")
    assert marcus.talk("!link").startswith("F1 is at")
    assert "F1" in marcus.talk("!score")


def test_a_new_nick_invites_nobody_while_a_guest_from_the_same_address_is_shut_out(scene):
    guest_of(scene).tap("Yield")
    shut_out(scene, "!ignore Elinor")
    scene.depart("Marcus")
    scene.arrive("Rask", "marcus@marcus.example.net")
    assert "You answer for Elinor" in scene.say("Rask", "!invite").text
    assert "/play#" in scene.say("Tarl", "!invite").text


def test_a_banned_inviter_frees_no_guest_from_outside_the_channel(scene):
    guest, phrase = guest_of(scene), re.search(r"phrase is (\S+)", scene.msg("Marcus", "phrase").text)[1]
    shut_out(scene, "*!*@marcus.example.net")
    scene.depart("Marcus")
    scene.link.outside.add("Rask")
    scene.arrive("Rask", "rask@elsewhere.example.net")
    assert "Marcus" in scene.msg("Rask", f"recover {phrase}").text
    assert "Take it up with" in guest.talk("hello")
