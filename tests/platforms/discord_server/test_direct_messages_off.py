"""Kamchak takes no direct messages. What is private reaches him at his next press, and never the channel."""

import pytest

AND_AFTER_A_RESTART = pytest.mark.parametrize("restart", [False, True])


def next_command(city, restart):
    if restart:
        city.restart()
    assert city.kamchak.dms == []
    return city.after(city.kamchak.slash(city.arena, "score"), 2).text


@AND_AFTER_A_RESTART
def test_a_receipt(city, restart):
    city.duel(against=city.kamchak)
    city.after(city.kamchak.dm("thrust"))
    assert next_command(city, restart).count("locked: stop thrust") == 1
    assert "locked: stop thrust" not in next_command(city, restart)
    assert not city.said(holding="locked")


@AND_AFTER_A_RESTART
def test_a_callers_brief(city, restart):
    city.after(city.kamchak.say(city.arena, "Tal!"))
    city.duel(f"poses=off caller={city.kamchak.mention}")
    city.after(city.kamchak.say(city.arena, "!accept"))
    city.moves()
    assert "hits Marcus" in next_command(city, restart)
    assert not city.said(holding="hits Marcus")


@AND_AFTER_A_RESTART
def test_a_summons(city, restart):
    city.after(city.warden.say(city.arena, "!tourney new name=Cup poses=off"))
    for person in (city.tarl, city.kamchak):
        city.after(person.say(city.arena, "!tourney join"))
    city.after(city.warden.say(city.arena, "!tourney start"), 5)
    assert "tourney ready" in city.tarl.dms[-1].content
    assert [one.pinged for one in city.arena.messages if "for you alone" in one.content] == [{city.kamchak}]
    assert "tourney ready" in next_command(city, restart)


@AND_AFTER_A_RESTART
def test_a_listing(city, restart):
    city.duel("stakes=honor", against=city.kamchak)
    city.moves(against=city.kamchak)
    city.after(city.tarl.say(city.arena, "*He lunges.*"))
    city.after(city.kamchak.say(city.arena, "*He steps aside.*"), 5)
    city.after(city.tarl.say(city.arena, "!yield"), 5)
    city.restart()  # so that his last press can no longer be followed up
    city.after(city.kamchak.dm("publish"), 2)
    assert "He steps aside" in next_command(city, restart)
    assert not city.said(holding="He steps aside")


def test_an_answer_to_a_typed_command_waits_behind_a_button(city):
    city.after(city.kamchak.say(city.arena, "!log"))
    assert "That one is private" in city.press(city.kamchak, "Show me").text
    assert not city.said(holding="That one is private")
