"""Whatever keeps the bot from speaking or hearing, nobody is charged for it and no result is lost."""

import logging
from contextlib import ExitStack
from functools import partial

import pytest

from gorbot.base.messages import Message
from gorbot.platforms.retrying import Failure
from gorbot.platforms.seam import Priority
from tests.support.network import Bounced, Network
from tests.support.wired import wired

EVERYONE = ("Marcus", "Tarl", "Op")


@pytest.fixture
def start(tmp_path, caplog):
    with ExitStack() as stack:
        yield lambda kind=Network: stack.enter_context(wired(tmp_path, kind))
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


def duel(bot):
    bot.say("Marcus", "!duel Tarl poses=off clock=1m")
    bot.say("Tarl", "!accept")
    assert bot.said("[F1 R0]")
    return bot


def assert_tarl_has_most_of_his_minute_and_no_more(bot):
    bot.wait(45)
    assert not bot.said("[F1 R1]")
    bot.wait(25)
    assert bot.said("[F1 R1]")


@pytest.mark.parametrize(
    ("hindrance", "relief"),
    [
        (":Op!op@host MODE #arena +m", ":Op!op@host MODE #arena -m"),
        (":services MODE Proctor +D", ":services MODE Proctor -D"),
        (":Op!op@host KICK #arena Proctor :out", None),
    ],
)
@pytest.mark.parametrize(
    "meanwhile", [("Marcus", "thrust", "Proctor"), ("Op", "!adjust F1 Tarl +1 a slip", "Proctor"), None]
)
def test_clocks_stand_still_even_if_the_fight_changes_meanwhile(start, hindrance, relief, meanwhile):
    bot = duel(start())
    bot.msg("Marcus", "cut")
    bot.network.feed(hindrance)
    bot.wait(100)
    if meanwhile:
        bot.say(*meanwhile)
    bot.network.feed(relief) if relief else bot.network.enter(EVERYONE)
    assert_tarl_has_most_of_his_minute_and_no_more(bot)
    assert len(bot.said("I am back")) == 1


def test_a_challenge_made_while_the_bot_is_muted_gets_its_full_time(start):
    bot = start()
    bot.network.feed(":Op!op@host MODE #arena +m")
    bot.say("Marcus", "!duel Tarl")
    bot.wait(100)
    bot.network.feed(":Op!op@host MODE #arena -m")
    fight = bot.app.open_fights.sittings[1].fight
    assert fight.time(bot.app.clock()) == 0


def test_a_refused_result_is_kept_on_disk_and_the_next_round_waits_for_it(start):
    bot = duel(start())
    bot.msg("Marcus", "cut")
    bot.network.refuses = lambda target, text: "477 Proctor #arena :Log in first" * (target == "#arena")
    bot.msg("Tarl", "thrust")
    bot.msg("Marcus", "r2 cut")
    bot.wait(100)
    assert any("[F1 R1] Marcus" in text for text in bot.outbox())
    bot.network.refuses = lambda target, text: None
    bot.network.feed(":Op!op@host MODE #arena -M")
    bot.wait(45)
    assert ("[F1 R1] Marcus" in bot.network.texts()[2], bot.said("[F1 R2]"), bot.outbox()) == (True, [], [])
    bot.wait(25)
    assert bot.said("[F1 R2]")


def test_a_filtered_result_goes_out_without_its_prose_and_without_fuss(start):
    bot = duel(start())
    bot.network.refuses = lambda target, text: "404 Proctor #arena :Banned phrase" * (" [F1 R1] M" in text)
    before = len(bot.network.texts())
    bot.msg("Marcus", "cut")
    bot.msg("Tarl", "thrust")
    bot.wait(10)
    (line,) = bot.network.texts()[before:]
    assert (line.startswith("[F1 R1] Marcus 6 | Tarl 5 | seal"), bot.outbox()) == (True, [])


def test_a_result_that_passes_in_no_form_stops_no_clock_for_good(start):
    bot = duel(start())
    bot.network.refuses = lambda target, text: "404 Proctor #arena :Banned phrase" * ("R1] M" in text)
    bot.msg("Marcus", "cut")
    bot.msg("Tarl", "thrust")
    bot.msg("Marcus", "r2 cut")
    bot.wait(75)
    assert (len(bot.said("[F1 R2]")), bot.outbox()) == (1, [])


def test_nobody_is_late_while_a_bouncer_has_silently_lost_the_network(start):
    bot = duel(start(Bounced))
    bot.msg("Marcus", "cut")
    bot.network.online = False
    with pytest.raises(Failure):
        bot.wait(100)
    bot.network.link.disconnected()
    bot.network.online = True
    bot.network.log_on(EVERYONE)
    assert_tarl_has_most_of_his_minute_and_no_more(bot)


def test_whoever_took_a_fighters_nick_out_of_sight_does_not_get_the_seat(start):
    bot = duel(start())
    bot.network.feed(
        ":Proctor!bot@host JOIN #arena",
        ":irc 352 Proctor #arena other elsewhere irc Tarl H :0 x",
        ":irc 315 Proctor #arena :end",
        ":Tarl!other@elsewhere PRIVMSG Proctor :cut",
    )
    bot.wait(1)
    assert "If you are Tarl of F1" in bot.network.texts("Tarl")[-1]


def test_a_move_heard_while_muted_is_timed_as_if_the_mute_had_just_begun(start):
    bot = duel(start())
    bot.network.feed(":Op!op@host MODE #arena +m")
    bot.wait(100)
    bot.msg("Marcus", "cut")
    fight = bot.app.open_fights.sittings[1].fight
    assert fight.time(fight.last_at) < 2000


def test_a_result_that_was_refused_is_not_taken_to_have_been_seen(start):
    bot = duel(start())
    bot.network.refuses = lambda target, text: "477 Proctor #arena :Log in first" * (target == "#arena")
    for nick, move in (("Marcus", "cut"), ("Tarl", "thrust"), ("Marcus", "parry")):
        bot.msg(nick, move)
    assert "still on its way" in bot.network.texts("Marcus")[-1]


def test_a_line_that_the_channel_will_never_take_reaches_the_fighters_in_private(start):
    bot = start()
    bot.network.refuses = lambda target, text: (
        "404 Proctor #arena :Filtered" * (target == "#arena" and "Bloody" in text)
    )
    bot.msg("Tarl", "char new Bloody Rask")
    bot.say("Marcus", "!duel Tarl")
    bot.wait(120)
    bot.say("Tarl", "!accept")
    bot.wait(120)
    assert any("[F1 R0] Marcus 6 | Bloody Rask 6" in text for text in bot.network.texts("Marcus"))


def paced_duel(start):
    bot = start(partial(Network, burst=8, lines_per_second=0.5))
    bot.wait(20)
    return duel(bot)


def waits_behind_old_lines(bot, count):
    person = bot.app.open_fights.sittings[1].parties["Marcus"].person
    for number in range(count):
        bot.app.delivery.post("test", 1, person, Message(f"an old receipt {number}"), Priority.PLAY)
    bot.app.transaction.commit()


def test_no_clock_runs_until_the_bot_has_said_that_it_is_back(start):
    bot = paced_duel(start)
    bot.msg("Marcus", "cut")
    bot.network.feed(":Op!op@host KICK #arena Proctor :out")
    bot.wait(20)
    waits_behind_old_lines(bot, 50)
    bot.network.enter(EVERYONE)
    while not bot.said("I am back"):
        bot.wait(1)
    assert_tarl_has_most_of_his_minute_and_no_more(bot)


def test_the_time_that_a_warning_gives_starts_when_it_is_said(start):
    bot = paced_duel(start)
    bot.msg("Marcus", "cut")
    bot.wait(30)
    waits_behind_old_lines(bot, 30)
    while not bot.said("left in F1"):
        bot.wait(1)
    bot.wait(15)
    assert bot.app.open_fights.sittings[1].fight.round == 1
    bot.wait(15)
    assert bot.said("[F1 R1]")
