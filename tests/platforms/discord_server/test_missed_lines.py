"""A line that the bot finds late counts as of when it was written, or not at all."""

import pytest

from tests.platforms.discord_server.outages import bot, logged


def lose(city, act, *details):
    with bot(city, "losing events"):
        return act(*details)


def find_what_was_lost(city):
    with bot(city, "without a session"):
        pass


def test_a_pose_that_was_edited_unseen_counts_from_its_edit(city):
    city.duel("stakes=honor")
    city.moves()
    with bot(city, "stopped"):
        his = city.after(city.tarl.say(city.arena, "*He cuts.*"))
        city.after(city.marcus.say(city.arena, "*He stabs.*"))
        city.after(city.tarl.edit(his, "*He dodges the stab.*"))
    city.restart()
    assert logged(city) == [("posed", "*He stabs.*"), ("posed", "*He dodges the stab.*")]
    assert city.said(holding="[F1 R1]") and "Editing" not in city.told(city.tarl)


def test_an_edit_is_logged_if_it_came_before_an_adjournment_and_not_if_after(city):
    city.duel("stakes=honor")
    city.moves()
    seen = city.after(city.tarl.say(city.arena, "*He cuts.*"))
    with bot(city, "stopped"):
        unseen = city.after(city.marcus.say(city.arena, "*He stabs.*"))
        city.after(city.tarl.edit(seen, "*He slashes.*"))
        city.after(city.warden.say(city.arena, "!adjourn"))
        city.after(city.marcus.edit(unseen, "off the record"))
    assert city.fight().halt == "adjourned"
    assert logged(city) == [("posed", "*He cuts.*"), ("talked", "*He slashes.*")]


@pytest.mark.parametrize("finding", [find_what_was_lost, lambda city: city.restart()])
def test_what_was_written_outside_a_fight_stays_out_of_it_though_its_event_was_lost(city, finding):
    lose(city, city.tarl.say, city.arena, "*off the record*")
    city.duel("stakes=honor")
    finding(city)
    city.moves()
    his = city.after(city.tarl.say(city.arena, "*He cuts.*"))
    city.after(city.warden.slash(city.arena, "adjourn"))
    lose(city, city.tarl.edit, his, "*also off the record*")
    lose(city, city.marcus.say, city.arena, "*and so is this*")
    for one in (city.tarl, city.marcus):
        city.after(one.slash(city.arena, "resume"))
    finding(city)
    assert (city.fight().halt, logged(city)) == (None, [("posed", "*He cuts.*")])


@pytest.mark.parametrize("finding", [find_what_was_lost, lambda city: city.restart()])
def test_a_lost_move_or_command_is_not_carried_out_in_a_later_round(city, finding):
    city.duel()
    city.after(city.marcus.dm("score"))
    lose(city, city.marcus.dm, "parry")
    lose(city, city.tarl.say, city.arena, "!yield")
    city.moves()
    finding(city)
    assert (city.fight().round, dict(city.fight().locked), city.fight().ended) == (2, {}, None)
    assert all("too late to count" in city.told(one) for one in (city.tarl, city.marcus))


def test_a_lost_move_still_counts_after_a_ruling_in_its_round(city):
    city.duel()
    lose(city, city.marcus.dm, "parry")
    city.after(city.warden.say(city.arena, f"!adjust {city.tarl.mention} -1 the fall"))
    find_what_was_lost(city)
    assert list(city.fight().locked) == ["Marcus"]


def test_a_lost_acceptance_does_not_accept_a_later_challenge(city):
    city.after(city.tarl.slash(city.arena, "duel", opponent=city.marcus))
    lose(city, city.marcus.say, city.arena, "!accept")
    city.press(city.marcus, "Decline")
    city.after(city.tarl.slash(city.arena, "duel", opponent=city.marcus, terms="stakes=honor"))
    find_what_was_lost(city)
    assert not city.events("accepted", 2)


def test_a_lost_pose_is_only_talk_once_its_round_is_called(city):
    city.duel("stakes=honor")
    city.moves()
    lose(city, city.tarl.say, city.arena, "*He cuts.*")
    city.after(city.tarl.say(city.arena, "*He cuts, I said.*"))
    city.after(city.marcus.say(city.arena, "*He stabs.*"), 5)
    city.moves()
    find_what_was_lost(city)
    assert logged(city)[-1] == ("talked", "*He cuts.*")
    assert set(city.fight().awaited()) == {"Tarl", "Marcus"}


def test_last_words_end_after_five_minutes_though_the_bot_was_down(city):
    city.duel("stakes=honor")
    with bot(city, "stopped"):
        city.after(city.tarl.say(city.arena, "!yield"), 280)
        city.after(city.tarl.say(city.arena, "*He bows.*"), 40)
        city.tarl.say(city.arena, "*He goes to the tavern.*")
    assert [text for kind, text in logged(city) if kind == "reacted"] == ["*He bows.*"]


def test_a_restart_finds_what_was_lost_behind_a_later_message_and_hears_nothing_twice(city):
    city.duel("stakes=honor")
    city.after(city.marcus.dm("score"))
    lose(city, city.marcus.dm, "thrust")
    city.after(city.marcus.dm("score"))
    city.after(city.tarl.dm("cut"))
    city.after(city.elinor.say(city.arena, "!roll 2d6"))
    city.restart()
    lose(city, city.tarl.say, city.arena, "*He cuts.*")
    city.after(city.marcus.say(city.arena, "*He stabs.*"))
    city.restart()
    assert logged(city) == [("posed", "*He stabs.*"), ("posed", "*He cuts.*")]
    assert len(city.said(holding="2d6")) == city.told(city.tarl).count("locked") == 1


def test_a_lost_command_is_found_within_minutes_though_nothing_is_open(city):
    lose(city, city.elinor.say, city.arena, "!roll 2d6")
    city.after(city.tarl.say(city.arena, "*He waits.*"), 370)
    city.restart()
    assert len(city.said(holding="2d6")) == 1
    assert not city.app.history.heard(city.link, str(city.arena.id))


def test_a_fight_in_an_old_thread_does_not_bring_up_what_was_said_there_while_the_bot_was_down(city):
    alley = city.tarl.start_thread(city.arena, "alley")
    city.after(city.tarl.say(alley, "*He waits.*"))
    with bot(city, "stopped"):
        city.elinor.say(alley, "!roll 2d6")
    city.duel("stakes=honor", alley)
    city.restart()
    assert not city.said(alley, "2d6")


def test_a_first_direct_message_is_found_behind_a_second_before_its_writer_is_late(city):
    city.duel("poses=off clock=1m")
    city.press(city.tarl, "cut to head")
    lose(city, city.marcus.dm, "thrust")
    city.after(city.marcus.dm("score"), 70)
    assert "locked: stop thrust" in city.told(city.marcus) and city.fight().misses["Marcus"] == 0


def test_an_edit_hides_no_command_in_a_message_that_the_bot_has_yet_to_see(city):
    city.after(city.tarl.say(city.arena, f"!duel {city.marcus.mention}"))
    with bot(city, "stopped"):
        first, second = (city.after(city.tarl.say(city.arena, text)) for text in ("Well?", "I wait."))
        city.after(city.tarl.edit(first, "!withdraw"))
        city.after(city.tarl.edit(second, f"!duel {city.marcus.mention} stakes=honor as=kur"))
        city.marcus.say(city.arena, "!accept")
    assert city.events("accepted") and not city.fight().ended and not city.entries(2)
    assert "Editing a message does not" in city.told(city.tarl)


def test_nobody_is_bound_to_high_stakes_that_the_bot_had_not_announced(city):
    with bot(city, "stopped"):
        city.after(city.tarl.say(city.arena, f"!duel {city.marcus.mention} stakes=capture"))
        city.marcus.say(city.arena, "!accept")
    assert not city.events("accepted") and city.said(holding="I had not announced")
    with bot(city, "stopped"):
        city.marcus.say(city.arena, "!accept")
    assert city.events("accepted")


@pytest.mark.parametrize("challenged_unseen", [False, True])
def test_first_direct_messages_are_found_for_a_fight_that_began_while_the_bot_was_down(
    city, challenged_unseen
):
    if challenged_unseen:
        city.stop()
    city.after(city.tarl.say(city.arena, f"!duel {city.marcus.mention} stakes=honor"))
    with bot(city, "stopped"):
        city.after(city.marcus.say(city.arena, "!accept"))
        city.after((city.tarl.dm("cut"), city.marcus.dm("thrust")))
        city.after((city.tarl.say(city.arena, "*He cuts.*"), city.marcus.say(city.arena, "*He stabs.*")))
    assert city.said(holding="[F1 R1] Tarl 6 | Marcus 5")
