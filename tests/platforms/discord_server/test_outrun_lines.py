"""A press or a direct message can stop a fight's log before the bot has read what was written ahead of it."""

import pytest

from tests.platforms.discord_server.outages import bot, logged
from tests.support.discord_server import Perm
from tests.support.page import PLAY, Page, token_in

STOPS = {
    "adjourn": lambda city: city.warden.dm("adjourn F1"),
    "yield": lambda city: city.tarl.dm("yield"),
    "void": lambda city: city.warden.dm("void F1 the hall is shut"),
}


@pytest.mark.parametrize(
    ("stop", "permission", "in_a_thread", "restarts"),
    [
        ("adjourn", Perm.SEND_MESSAGES, False, False),
        ("adjourn", Perm.VIEW_CHANNEL, True, True),
        ("yield", Perm.SEND_MESSAGES, False, False),
        ("yield", Perm.VIEW_CHANNEL, False, True),
        ("adjourn void", Perm.VIEW_CHANNEL, True, True),
    ],
)
def test_a_stop_while_the_bot_is_shut_out_keeps_what_came_before_it(
    city, stop, permission, in_a_thread, restarts
):
    where = city.tarl.start_thread(city.arena, "alley") if in_a_thread else city.arena
    city.duel("stakes=honor", where)
    city.moves(where)
    city.after(city.server.take(city.arena, permission))
    city.after(city.tarl.say(where, "*He cuts.*\n\nIt is a wild blow."))
    city.after(city.elinor.say(where, "*She only watches.*"))
    for each in stop.split():
        city.after(STOPS[each](city))
    city.after(city.marcus.say(where, "off the record"), 700)
    if restarts:
        city.restart()
    city.after(city.server.give(city.arena, permission), 5)
    city.restart()
    assert logged(city) == [("talked", "*He cuts.* It is a wild blow.")]
    assert not city.app.open_fights.unread


def test_a_lost_line_is_kept_though_its_writer_has_yielded_since(city):
    city.duel("stakes=honor")
    city.restart()
    with bot(city, "losing events"):
        city.tarl.say(city.arena, "Enough, you have me.")
    city.after(city.tarl.slash(city.arena, "yield"), 400)
    assert logged(city) == [("talked", "Enough, you have me.")]


def test_lines_on_both_sides_of_an_adjournment_are_kept_and_none_from_within_it(stage_with):
    city = stage_with(**PLAY)
    guest = Page(city)
    city.after(city.tarl.slash(city.arena, "invite"))
    guest.accept(token_in(city.told(city.tarl)), "Ute")
    guest.talk("!duel Tarl stakes=honor")
    city.wait(2)
    city.press(city.tarl, "Accept")
    with bot(city, "losing events"):
        city.tarl.say(city.arena, "before")
    city.after(city.warden.slash(city.arena, "adjourn"))
    city.after(city.tarl.slash(city.arena, "resume"))
    with bot(city, "losing events"):
        city.tarl.say(city.arena, "off the record")
    guest.talk("!resume")
    city.wait(1)
    with bot(city, "stopped"):
        city.tarl.say(city.arena, "after")
    assert [text for _, text in logged(city) if "!" not in text] == ["before", "after"]


def test_a_fight_is_not_kept_waiting_for_a_thread_that_is_then_deleted(city):
    alley = city.tarl.start_thread(city.arena, "alley")
    city.duel("stakes=honor", alley)
    city.after(city.server.take(city.arena, Perm.READ_MESSAGE_HISTORY))
    city.after(city.tarl.dm("yield"))
    assert city.app.open_fights.unread
    city.after(alley.delete(), 400)
    city.restart()
    assert str(alley.id) not in city.app.history.bookmarks(city.link)


@pytest.mark.parametrize("closed", ["archived", "locked", "read-only"])
def test_a_closed_thread_is_read_before_its_fight_moves_to_the_channel(city, closed):
    alley = city.tarl.start_thread(city.arena, "alley")
    city.duel("stakes=honor", alley)
    city.moves(alley)
    if closed == "read-only":
        city.after(city.server.take(city.arena, Perm.SEND_MESSAGES_IN_THREADS))
        city.after(city.tarl.say(alley, "*He cuts.*"))
    else:
        with bot(city, "stopped"):
            city.tarl.say(alley, "*He cuts.*")
            alley.set_thread(archived=True, locked=closed == "locked")
    city.after(city.marcus.slash(city.arena, "resume"), 5)
    assert logged(city) == [("posed", "*He cuts.*")]


@pytest.mark.parametrize("where", ["the channel", "private"])
def test_a_lost_ruling_is_not_made_after_a_later_one(city, where):
    city.duel()
    city.after(city.warden.dm("fights"))
    with bot(city, "losing events"):
        city.warden.say(city.arena if where == "the channel" else city.warden.dm_channel, "!adjourn F1")
    city.after(city.warden.slash(city.arena, "adjourn"))
    for one in (city.tarl, city.marcus):
        city.after(one.slash(city.arena, "resume"))
    city.wait(250)
    assert city.fight().halt is None and "too late to count" in city.told(city.warden)
