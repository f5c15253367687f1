"""At the default pace an answer waits behind results. It is never sent once it has become untrue."""

from functools import partial

import pytest

from tests.support.network import Network
from tests.support.wired import wired


@pytest.fixture
def bot(tmp_path):
    """A duel whose lines have used up the budget, and in which Tarl has just had an answer."""
    with wired(tmp_path, partial(Network, burst=4, lines_per_second=0.5)) as bot:
        bot.wait(30)
        bot.say("Marcus", "!duel Tarl poses=off")
        bot.say("Tarl", "!accept")
        bot.msg("Tarl", "!why")
        bot.wait(2)
        bot.msg("Marcus", "cut")
        yield bot


def test_an_error_does_not_follow_the_same_command_done_right(bot):
    bot.say("Tarl", "!yield")
    bot.say("Tarl", "!dispute")
    bot.say("Tarl", "!dispute I sent parry")
    bot.wait(60)
    assert bot.said('Tarl disputes the result: "I sent parry"')
    assert not [line for line in bot.said("Tarl: ") if "!dispute" in line]


def test_a_refusal_does_not_outlive_the_stage_that_it_speaks_of(bot):
    bot.say("Tarl", "!dispute F1 lag")
    bot.say("Marcus", "!yield")
    bot.wait(60)
    assert bot.said("[F1 over]") and not bot.said("still running")


def test_an_old_score_does_not_follow_a_new_one(bot):
    bot.say("Tarl", "!score")
    bot.msg("Tarl", "thrust")
    bot.wait(60)
    assert "[F1 R1]" in bot.said("| seal")[-1]


def test_a_refused_move_is_not_answered_after_the_receipt_for_the_next(bot):
    bot.msg("Tarl", "r7 cut")
    bot.msg("Tarl", "cut")
    bot.wait(60)
    private = [text for to, text in bot.network.passed if to == "Tarl"]
    assert private[-1] == "[F1 R1] locked: cut to head"


def test_a_refusal_that_is_still_true_is_sent_though_a_round_passes(bot):
    bot.say("Tarl", "!dispute F1 lag")
    bot.msg("Tarl", "thrust")
    bot.wait(60)
    assert bot.said("still running")
