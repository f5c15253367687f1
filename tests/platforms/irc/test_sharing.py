"""The line budget is shared among people: the real bot at the default pace, on a clock that the test moves."""

import logging

import pytest

from gorbot.base.messages import Message
from gorbot.engine import opening
from tests.platforms.irc.hogging import TRICKS, endless_duel, paced, spar, worst_waits


@pytest.fixture
def bot(tmp_path, caplog):
    with paced(tmp_path) as bot:
        yield bot
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


def take_every_line(bot):
    bot.script("Hog !duel Dare0 Dare1 poses=off", "Dare0 !accept", "Dare1 !accept")
    bot.keep_saying("Hog !adjust Dare0 -1 slip", "Hog !adjust Dare0 +1 mended", every=1)
    bot.wait(20)


def fight(bot, number):
    return bot.app.open_fights.sittings[number].fight


@pytest.mark.parametrize("trick", list(TRICKS)[::2])  # benchmarks/budget.py tries them all
def test_whatever_one_user_does_others_are_answered(bot, trick):
    challenge, help_ = worst_waits(bot, TRICKS[trick])
    assert challenge <= 10
    assert help_ <= 20


@pytest.mark.parametrize("trick", ["duel for ever", "duel, with challenges", "rulings", "settings, flat out"])
def test_a_challenge_of_two_lines_is_in_time_too(bot, trick):
    bot.script("Dare0 > char", "Ask0 > char", "Ask1 > char")  # a newcomer's WHOIS would add a line
    bot.wait(20)
    TRICKS[trick](bot)
    bot.wait(21)
    bot.network.link.width = lambda target: 250
    terms = "rules=tirikelu stakes=honor clock=10m caller=Ask1"
    assert bot.time_to_hear("Dare0", f"!duel Ask0 {terms}", "!decline within") <= 10
    assert not any("!decline within" in text for text in bot.said("Dare0 challenges"))


@pytest.mark.parametrize("trick", ["spar flat out", "spar on auto, tirikelu", "duel a second nick, on auto"])
def test_practice_leaves_a_duel_the_whole_burst_but_a_line(bot, trick):
    bot.script("Marcus !duel Tarl poses=off", "Tarl !accept")
    TRICKS[trick](bot)
    bot.wait(30)
    bot.stop()
    bot.say("Marcus", "> cut")
    assert bot.time_to_hear("Tarl", "> thrust", "[F1 R1] Marcus") <= 0.1


def test_many_fights_of_one_user_get_one_turn_between_them(bot):
    TRICKS["disputes"](bot)
    bot.keep_saying("Hog !dispute F{any} unfair", every=0.9)
    bot.script("Marcus !duel Tarl poses=off", "Tarl !accept")
    bot.wait(20)
    bot.say("Marcus", "> cut")
    assert bot.time_to_hear("Tarl", "> thrust", "[F7 R1] Marcus") <= 10


def test_help_is_not_merged_into_a_spammers_backlog(bot):
    endless_duel(bot)
    bot.script(*(f"Hog !help x{n}" for n in range(8)), "Hog !help flee")
    assert bot.time_to_hear("Marcus", "!help flee", "parry and flee") <= 20


def test_a_starved_spar_holds_up_nothing_else_of_its_player_but_another_spar(bot):
    take_every_line(bot)
    bot.script("Marcus !spar", "Marcus !yield")
    assert bot.time_to_hear("Marcus", "> help flee", "parry and flee") <= 20
    assert bot.time_to_hear("Marcus", "!spar", "still announcing") <= 20
    assert bot.time_to_hear("Marcus", "!duel Tarl", "Marcus challenges") <= 10
    assert not bot.said("for practice")


def test_one_users_backlog_shuts_nobody_else_out(bot, monkeypatch):
    monkeypatch.setattr(opening, "MAX_BACKLOG", 5)
    take_every_line(bot)
    assert bot.time_to_hear("Marcus", "!duel Tarl", "Marcus challenges") <= 10


@pytest.mark.parametrize("waiting", ["the result", "the reminder"])
def test_nobody_is_late_in_a_spar_while_its_lines_wait(bot, waiting):
    bot.script("Marcus !spar poses=off clock=2m")
    take_every_line(bot)
    if waiting == "the result":
        bot.say("Marcus", "> cut")
    round_, pings = fight(bot, 1).round, len(bot.network.sent) - len(bot.network.passed)
    bot.wait(200)
    assert len(bot.network.sent) - len(bot.network.passed) - pings <= 5 + 1  # a few probes, and a WHOIS
    bot.stop()
    bot.time_until(lambda: not bot.app.delivery.backlog(1), 300)
    bot.wait(30)
    assert (fight(bot, 1).round, fight(bot, 1).halt) == (round_, None)
    bot.wait(120)
    assert fight(bot, 1).misses.get("Marcus")


def test_a_fight_between_bots_takes_turns_with_a_spar(bot):
    spar(bot, every=0.3)
    bot.wait(5)
    bot.script("Marcus !duel Tarl poses=off", "Tarl !accept", "Marcus > auto", "Tarl > auto")
    assert bot.time_until(lambda: bot.said("[F2 over]"), 200) < 200


def test_a_fight_between_bots_is_not_held_by_a_line_for_another_channel(bot):
    bot.app.delivery.post("test", None, "#docks", Message("The bot is not there."), 1)
    bot.script("Marcus !spar poses=off", "Marcus > auto")
    assert bot.time_until(lambda: bot.said("[F1 over]"), 100) < 100


@pytest.mark.parametrize("ended", [False, True])
def test_a_spars_lines_are_still_spare_after_a_restart(bot, ended):
    bot.script("Marcus !spar poses=off")
    take_every_line(bot)
    bot.script("Marcus > cut", *["Marcus !yield"] * ended)
    bot.wait(400 * ended)
    again = bot.restarted()
    again.time_until(lambda: not again.network.link.backlog(), 600)
    ours = ["F1" in text for _, text in again.network.passed]
    assert any(ours)
    assert ours == sorted(ours)
