"""A scene holds what was written while it recorded its writer, and no more, however late the bot hears of it."""

import random

import pytest

from gorbot.features.scenes.model import Wrote, as_written
from gorbot.features.scenes.service import Scenes
from tests.platforms.discord_server.outages import bot
from tests.support.discord_server import Perm

AWAY = ["losing events", "without a session", "stopped"]


def recorded(city, number=1):
    entries = city.app.feature(Scenes).journals.read(number)
    return [as_written(entry.event) for entry in entries if isinstance(entry.event, Wrote)]


def scene(city, where=None):
    where = where or city.arena
    city.after(city.marcus.say(where, "!scene start The march"))
    city.after(city.tarl.say(where, "!scene join"))
    return where


def go_on(city, where):
    city.after(city.tarl.say(where, "still off the record"), 5)
    city.after(city.marcus.say(where, "*He camps.*"), 5)


@pytest.mark.parametrize("state", AWAY)
@pytest.mark.parametrize("typed_in", ["the thread", "its channel", "private"])
def test_a_leave_that_was_missed_counts_from_when_it_was_typed(city, state, typed_in):
    alley = scene(city, city.tarl.start_thread(city.arena, "alley"))
    where = {"the thread": alley, "its channel": city.arena, "private": city.tarl.dm_channel}[typed_in]
    with bot(city, state):
        city.after(city.tarl.say(alley, "*He marches.*"))
        city.after(city.tarl.say(where, "!scene leave"))
        city.after(city.tarl.say(alley, "off the record"), 700 * (state == "stopped"))
    go_on(city, alley)
    assert recorded(city) == ["<Tarl> *He marches.*", "<Marcus> *He camps.*"]


@pytest.mark.parametrize("state", AWAY)
@pytest.mark.parametrize("stop", ["leave", "end"])
def test_an_edit_is_kept_if_it_came_before_the_recording_stopped_and_not_if_after(city, state, stop):
    city.after(city.tarl.say(city.arena, "!scene start The march"))
    city.after(city.marcus.say(city.arena, "!scene join"))
    seen = city.after(city.tarl.say(city.arena, "ten ships"))
    with bot(city, state):
        mended, spoilt = (city.after(city.tarl.say(city.arena, text)) for text in ("ten mne", "ten oars"))
        city.after(city.tarl.edit(seen, "twelve ships"))
        city.after(city.tarl.edit(mended, "ten men"))
        city.after(city.tarl.say(city.arena, f"!scene {stop}"))
        city.after(city.tarl.edit(spoilt, "off the record"))
    city.after(city.tarl.say(city.arena, "still off the record"), 5)
    city.restart()
    assert recorded(city) == ["<Tarl> ten ships", "(edited) <Tarl> twelve ships", "(edited) <Tarl> ten men"]


@pytest.mark.parametrize("state", AWAY)
def test_a_line_from_before_a_join_stays_out_though_it_is_edited_after(city, state):
    city.after(city.marcus.say(city.arena, "!scene start The march"))
    with bot(city, state):
        earlier = city.after(city.tarl.say(city.arena, "off the recrod"))
        city.after(city.tarl.say(city.arena, "!scene join"))
        city.after(city.tarl.edit(earlier, "off the record"))
    city.after(city.tarl.say(city.arena, "*He marches.*"), 5)
    assert recorded(city) == ["<Tarl> *He marches.*"]


@pytest.mark.parametrize("state", AWAY)
def test_one_who_joined_unseen_and_left_in_private_is_recorded_only_in_between(city, state):
    city.after(city.marcus.say(city.arena, "!scene start The march"))
    with bot(city, state):
        for text in ("!scene join", "*He marches.*"):
            city.after(city.tarl.say(city.arena, text))
        city.after(city.tarl.dm("scene leave"))
    go_on(city, city.arena)
    assert recorded(city) == ["<Tarl> *He marches.*", "<Marcus> *He camps.*"]


def test_a_leave_in_the_channel_undoes_a_join_that_was_lost_in_the_thread(city):
    alley = city.tarl.start_thread(city.arena, "alley")
    city.after(city.marcus.say(alley, "!scene start The march"))
    with bot(city, "losing events"):
        city.tarl.say(alley, "!scene join")
    city.after(city.tarl.say(city.arena, "!scene leave"))
    go_on(city, alley)
    assert recorded(city) == ["<Marcus> *He camps.*"]


@pytest.mark.parametrize("typed_in", ["its channel", "private"])
def test_a_lost_leave_is_found_though_a_resumed_session_brings_the_next_lines(city, typed_in):
    alley = scene(city, city.tarl.start_thread(city.arena, "alley"))
    with bot(city, "losing events"):
        city.tarl.say(city.arena if typed_in == "its channel" else city.tarl.dm_channel, "!scene leave")
    with bot(city, "resuming"):
        go_on(city, alley)
    assert recorded(city) == ["<Marcus> *He camps.*"]


def test_a_leave_that_was_edited_unseen_counts_from_when_it_was_first_written(city):
    scene(city)
    with bot(city, "stopped"):
        leave = city.after(city.tarl.say(city.arena, "*He goes.*\n!scene leav"))
        city.after(city.tarl.say(city.arena, "off the record"))
        city.after(city.tarl.edit(leave, "a word in private\n!scene leave"))
    go_on(city, city.arena)
    assert recorded(city) == ["<Marcus> *He camps.*"]


@pytest.mark.parametrize("where", ["arena", "tavern"])
def test_a_slash_command_takes_its_turn_after_a_line_whose_event_was_lost(city, where):
    scene(city)
    with bot(city, "losing events"):
        city.tarl.say(city.arena, "*He marches.*")
    place = city.arena if where == "arena" else city.tarl.dm_channel
    assert "S1" in city.after(city.tarl.slash(place, "scene", action="leave")).text
    with bot(city, "losing events"):
        city.tarl.say(city.arena, "off the record")
    city.after(city.tarl.slash(place, "scene", action="join", details="S1"))
    city.after(city.tarl.say(city.arena, "*He rides.*"))
    city.restart()
    assert recorded(city) == ["<Tarl> *He marches.*", "<Tarl> *He rides.*"]


def test_a_line_from_before_a_scene_stays_out_though_its_event_was_lost(city):
    with bot(city, "losing events"):
        city.tarl.say(city.arena, "off the record")
    city.after(city.tarl.slash(city.arena, "scene", action="start", details="The march"))
    city.after(city.tarl.say(city.arena, "*He marches.*"))
    assert recorded(city) == ["<Tarl> *He marches.*"]


def test_a_pose_from_the_box_does_not_overtake_a_lost_leave(city):
    scene(city)
    with bot(city, "losing events"):
        city.tarl.say(city.arena, "!scene leave")
    box = city.after(city.tarl.slash(city.arena, "pose"))
    city.after(city.tarl.submit(box.modal, "off the record"), 5)
    assert city.said(holding="off the record") and recorded(city) == []


def test_a_slash_command_that_must_wait_for_the_history_is_answered_in_time_and_is_no_receipt(city):
    scene(city)
    city.stop()
    city.tarl.say(city.arena, "*He marches.*")
    city.server.fail(429, method="GET", path=f"{city.arena.id}/messages", retry_after=20)
    city.start()
    answer = city.after(city.tarl.slash(city.arena, "scene", action="leave"), 2)
    assert "still reading" in answer.text and "S1" not in answer.text
    city.after(city.tarl.say(city.arena, "off the record"), 30)
    assert "records no more" in city.told(city.tarl)
    assert recorded(city) == ["<Tarl> *He marches.*"]


@pytest.mark.parametrize("status", [429, 503])
def test_no_line_is_recorded_or_lost_while_the_history_cannot_be_read(city, status):
    scene(city)
    with bot(city, "losing events"):
        city.tarl.say(city.arena, "!scene leave")
    city.server.fail(status, 2, method="GET", path=f"{city.arena.id}/messages", retry_after=8)
    go_on(city, city.arena)
    city.wait(30)
    assert recorded(city) == ["<Marcus> *He camps.*"]


@pytest.mark.parametrize("first_after", ["a line", "an edit", "a join"])
def test_two_hours_of_silence_end_a_scene_though_the_bot_was_down(city, first_after):
    his = city.after(city.tarl.say(scene(city), "*He marches.*"))
    with bot(city, "stopped"):
        city.wait(7000)
        city.after(city.tarl.say(city.arena, "*He rides.*"), 7300)
        if first_after == "an edit":
            city.after(city.tarl.edit(his, "off the record"))
        elif first_after == "a join":
            city.after(city.elinor.say(city.arena, "!scene join"))
        city.tarl.say(city.arena, "off the record")
    assert recorded(city) == ["<Tarl> *He marches.*", "<Tarl> *He rides.*"]
    assert city.said(holding="Nobody has written")


@pytest.mark.parametrize("seed", range(4))
def test_a_scene_holds_the_last_wording_of_all_that_it_should_and_nothing_else(city, seed):
    """Tarl comes and goes, writes and edits at random, while the bot is now there and now not."""
    dice, alley = random.Random(seed), scene(city, city.tarl.start_thread(city.arena, "alley"))
    stay, written, allowed, due, count = 1, [], set(), {}, iter(range(1000))
    for _ in range(6):
        with bot(city, state := dice.choice(["listening", "resuming", "shut out", *AWAY])):
            for act in dice.choices(["write", "edit", "turn"], [4, 3, 2], k=6):
                text = f"line {next(count)}"
                if act == "turn":
                    anywhere = dice.choice([alley, city.arena, city.tarl.dm_channel])
                    where = anywhere if stay % 2 or state != "shut out" else alley
                    city.tarl.say(where, "!scene leave" if stay % 2 else "!scene join")
                    stay += 1
                elif act == "write" or not written:
                    written.append((city.tarl.say(alley, text), stay))
                else:
                    written.append(written.pop(dice.randrange(len(written))))
                    city.tarl.edit(written[-1][0], text)
                if act != "turn" and stay % 2 and written[-1][1] == stay:
                    allowed.add(text)
                    due[written[-1][0]] = text
                city.wait(1)
        if dice.random() < 0.5:
            city.after(city.marcus.say(alley, "!scene"))
    city.after(city.tarl.say(alley, "!scene"), 120)  # it waits longer each time to log in again
    held = [line.partition("> ")[2] for line in recorded(city)]
    assert {text for message, text in due.items() if message.content == text} <= set(held) <= allowed
    assert held == sorted(set(held), key=lambda text: int(text.split()[1]))


@pytest.mark.parametrize("permission", [Perm.SEND_MESSAGES, Perm.VIEW_CHANNEL])
@pytest.mark.parametrize(("stop", "later"), [("leave", ["<Tarl> *He camps.*"]), ("end", [])])
def test_a_stop_that_comes_while_the_bot_is_shut_out_keeps_what_came_before_it(city, permission, stop, later):
    scene(city)
    city.after(city.server.take(city.arena, permission))
    city.after(city.marcus.say(city.arena, "*He marches.*"))
    city.after(city.marcus.dm(f"scene {stop}"))
    assert "S1 records" in city.marcus.dms[-1].content
    city.after(city.marcus.say(city.arena, "off the record"))
    city.after(city.tarl.say(city.arena, "*He camps.*"))
    city.restart()
    city.after(city.server.give(city.arena, permission), 5)
    assert recorded(city) == ["<Marcus> *He marches.*", *later]
    assert bool(city.said(holding="Marcus ends the scene")) == (stop == "end")


def test_an_end_that_waits_for_the_history_is_carried_out_though_nobody_writes_again(city):
    scene(city)
    city.after(city.server.take(city.arena, Perm.VIEW_CHANNEL))
    city.after(city.warden.dm("scene end"))
    city.after(city.server.give(city.arena, Perm.VIEW_CHANNEL), 5)
    assert city.said(holding="Warden ends the scene")


@pytest.mark.parametrize(("spoil", "times"), [("shut out", 2), ("deleted", 1), ("archived", 1)])
def test_a_scene_can_be_sealed_where_the_bot_may_never_come_back(city, spoil, times):
    alley = scene(city, city.tarl.start_thread(city.arena, "alley"))
    {
        "shut out": lambda: city.server.take(city.arena, Perm.VIEW_CHANNEL),
        "deleted": alley.delete,
        "archived": lambda: alley.set_thread(archived=True),
    }[spoil]()
    for _ in range(times):
        assert city.after(city.app.feature(Scenes).held)
        city.after(city.marcus.dm("scene end"))
    assert not city.app.feature(Scenes).held


@pytest.mark.parametrize("way_in", ["join", "start Another"])
def test_a_leave_that_was_refused_still_counts_against_a_join_that_is_found_later(city, way_in):
    if way_in == "join":
        city.after(city.marcus.say(city.arena, "!scene start The march"))
    city.after(city.server.take(city.arena, Perm.SEND_MESSAGES))
    for text in (f"!scene {way_in}", "*He marches.*"):
        city.after(city.tarl.say(city.arena, text))
    for _ in range(2):
        city.after(city.tarl.slash(city.arena, "scene", action="leave"))
        city.after(city.tarl.say(city.arena, "off the record"))
    city.restart()
    city.after(city.server.give(city.arena, Perm.SEND_MESSAGES), 5)
    city.after(city.tarl.say(city.arena, "still off the record"))
    assert recorded(city) == ["<Tarl> *He marches.*"]
    assert "records no more" in city.told(city.tarl)


def test_nothing_hurries_on_a_leave_that_waits_for_the_lines_before_it(city):
    scene(city)
    city.after(city.server.take(city.arena, Perm.VIEW_CHANNEL))
    city.after(city.tarl.say(city.arena, "*He marches.*"))
    city.after(city.tarl.dm("scene leave"))
    city.after(city.elinor.say(city.arena, "off the record"))
    for one in (city.elinor, city.tarl):
        city.after(one.dm("scene join S1"))
        assert "I have not done that" in one.dms[-1].content
    city.after(city.elinor.say(city.arena, "!scene join"))
    city.after(city.elinor.say(city.arena, "*She follows.*"))
    city.after(city.server.give(city.arena, Perm.VIEW_CHANNEL), 5)
    assert recorded(city) == ["<Tarl> *He marches.*", "<Elinor> *She follows.*"]


@pytest.mark.parametrize("state", AWAY)
def test_a_join_in_private_is_found_for_whoever_has_then_written_in_the_scene(city, state):
    scene(city)
    city.after(city.elinor.dm("char new Elinor"))
    city.restart()
    with bot(city, state):
        city.after(city.elinor.say(city.arena, "off the record"))
        city.after(city.elinor.dm("scene join S1"))
        city.after(city.elinor.say(city.arena, "*She follows.*"))
        city.after(city.tarl.dm("scene leave"))
        city.after(city.tarl.say(city.arena, "also off the record"))
        city.after(city.tarl.dm("scene join S1"))
        city.after(city.tarl.say(city.arena, "*He is back.*"))
    city.after(city.marcus.say(city.arena, "*He camps.*"), 5)
    assert recorded(city) == ["<Elinor> *She follows.*", "<Tarl> *He is back.*", "<Marcus> *He camps.*"]


def test_looking_for_a_join_in_private_carries_out_nothing_a_second_time(city):
    scene(city)
    with bot(city, "losing events"):
        city.elinor.say(city.arena, "!roll 2d6")
    city.after(city.elinor.dm("char new Vella"))
    told = len(city.elinor.dms)
    city.restart()
    assert city.said(holding="2d6") and len(city.elinor.dms) == told


def test_a_scene_is_read_to_its_end_though_its_thread_was_archived_while_the_bot_was_down(city):
    alley = scene(city, city.tarl.start_thread(city.arena, "alley"))
    with bot(city, "stopped"):
        for text in ("*He marches.*", "!scene end"):
            city.after(city.marcus.say(alley, text))
        alley.set_thread(archived=True)
    assert recorded(city) == ["<Marcus> *He marches.*"] and city.said(alley, "Marcus ends the scene")
