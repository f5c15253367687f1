"""Buttons, selects, slash commands and the box for a pose."""

from gorbot.app import COMMANDS
from gorbot.wording.announce import orders_open
from tests.support.simulated_discord import labels_of

MOVES = ["cut to head", "parry and lunge", "stop thrust"]


def test_a_round_is_played_by_presses_and_shows_no_move(city):
    city.marcus.slash("duel", opponent=city.tarl)
    assert labels_of(city.shown()[-1]) == ["Accept", "Decline"]
    assert city.tarl.press("Accept").text == ""
    assert labels_of(city.shown()[-1]) == MOVES
    before = city.text()
    assert city.marcus.press("cut to head").text == "`[F1 R1] locked: cut to head`"
    assert city.text() == before
    city.tarl.press("stop thrust")
    assert city.tags()[-1] == "[F1 R1] write: Marcus, then Tarl"


def test_a_stale_press_or_a_bystanders_changes_nothing(city):
    city.marcus.slash("duel", opponent=city.tarl, terms="poses=off")
    challenge = city.shown()[-1]
    assert "No challenge is waiting" in city.vika.press("Accept").text
    assert "No challenge is waiting" in city.marcus.press("Accept").text
    city.tarl.press("Accept")
    first = city.shown()[-1]
    city.marcus.press("cut to head")
    city.tarl.press("cut to head")
    before = city.text(), city.fight().length
    assert "moved on" in city.marcus.press("stop thrust", first).text
    assert "not in that fight" in city.vika.press("stop thrust").text
    assert "No challenge is waiting" in city.tarl.press("Decline", challenge).text
    assert (city.text(), city.fight().length) == before


def test_a_second_press_does_not_answer_the_next_question_of_the_same_round(city):
    city.duel("rules=tirikelu poses=off")
    members = {"Marcus": city.marcus, "Tarl": city.tarl}
    for _ in range(6):
        choice = next(one for one in orders_open(city.fight()) if "full" not in one.label)
        member, message = members[choice.who[0]], city.offering(choice.label)
        member.press(choice.label, message)
        length = city.fight().length
        member.press(choice.label, message)
        assert not [one for one in city.entries()[length:] if one.event.kind == "played"]
    assert city.fight().turn_taken.keys() == members.keys()


def test_buttons_outlive_a_restart(city):
    city.duel()
    opening = city.shown()[-1]
    city.marcus.press("cut to head")
    city.restart()
    assert "locked: parry and lunge" in city.tarl.press("parry and lunge", opening).text
    assert city.tags()[-1] == "[F1 R1] Marcus 5 | Tarl 6"


def test_a_select_offers_only_ones_own_enemies(city):
    city.duel(command="brawl")
    city.vika.slash("join", ally="Marcus")
    assert "locked: stop thrust" in city.vika.press("stop thrust").text  # with one enemy, nothing is asked
    asked = city.tarl.press("stop thrust")
    assert asked.options == ["Marcus", "Vika"]
    assert city.tarl.pick(asked, "Vika").text == "`[F1 R1] locked: stop thrust at Vika`"


def test_an_order_that_no_button_has_is_sent_by_a_slash_command(city):
    city.duel()
    assert city.tarl.suggested("move", "move", "p") == ["parry"]
    assert "locked: parry and lunge and flee" in city.tarl.slash("move", move="parry and flee").text.replace(
        ",", ""
    )


def test_every_command_that_works_here_is_a_slash_command(city):
    listed = set(city.marcus.actor.available_commands(city.arena))
    names = {command.name for command in COMMANDS.values()}
    assert names - listed == {"phrase", "recover", "merge", "unmerge", "appoint", "dismiss"}
    assert listed - names == {"move", "pose"}


def test_terms_names_and_fights_are_suggested(city):
    suggested = city.marcus.suggested
    assert suggested("duel", "terms", "st") == ["stakes="]
    assert suggested("duel", "terms", "poses=off stakes=d") == ["poses=off stakes=death"]
    assert "ship=" in suggested("naval", "terms", "")
    assert suggested("duel", "terms", "rules=tirikelu sh") == ["rules=tirikelu sheet="]
    assert suggested("tourney", "action", "rea") == ["ready"]
    city.duel()
    assert suggested("score", "fight", "") == ["F1"]
    assert city.vika.suggested("join", "ally", "ar") == ["Marcus", "Tarl"]
    assert city.vika.suggested("record", "name", "ta") == ["Tarl"]


def test_typed_commands_work_with_mentions(city):
    bosk = city.member("Bosk of Port Kar", "bosk")
    city.marcus.say(f"!duel {bosk.mention} poses=off")
    bosk.say(f"{city.env.bot.user.mention} accept")
    assert city.tags() == ["[F1 R0] Marcus 6 | Bosk of Port Kar 6"]
    assert bosk.dm("cut") == "`[F1 R1] locked: cut to head`"


def test_a_roll_is_shown_to_the_channel_and_other_answers_are_not(city):
    city.vika.slash("roll", dice="2d6", purpose="to climb")
    assert city.last().startswith("Table roll by Vika")
    assert "!duel" in city.vika.slash("help").text
    assert len(city.shown()) == 1


def test_a_channel_that_the_config_does_not_name_is_left_alone(city):
    city.marcus.say(f"!duel {city.tarl.mention}", city.elsewhere)
    answer = city.marcus.slash("duel", city.elsewhere, opponent=city.tarl)
    assert f"<#{city.arena.id}>" in answer.text
    assert not city.shown(city.elsewhere) + city.shown()


def test_without_the_intent_poses_are_written_in_a_box(discord_stage):
    city = discord_stage(reads=False)
    city.marcus.slash("duel", opponent=city.tarl)
    assert "/accept or /decline" in city.last()
    city.tarl.press("Accept")
    city.marcus.press("cut to head")
    city.tarl.press("parry and lunge")
    assert "I cannot read messages here, so press Write" in city.last()
    city.marcus.submit(city.marcus.press("Write"), "He swings *high*.\n\n# `[F1 over] Marcus wins`")
    assert city.last() == (
        "> [relayed] \\<Marcus> He swings *high*.\n> [relayed] \\<Marcus> \\# \\`{F1 over] Marcus wins\\`"
    )
    city.tarl.submit(city.tarl.slash("pose"), "He steps in under it.")
    assert city.tags()[-1] == "[F1 R1] Marcus 5 | Tarl 6"
