"""Edits, deletions and proxies, whether the bot sees them happen or not."""

import pytest

from tests.platforms.discord_server.outages import bot


@pytest.fixture
def writing(city):
    """A duel in which the moves are in, and Tarl is to write."""
    city.duel("stakes=honor")
    city.moves()
    return city


def finish(city):
    city.after(city.marcus.say(city.arena, "*He stabs.*"), 5)
    city.after(city.marcus.slash(city.arena, "yield"), 5)


def publishable(city):
    listing = city.after(city.tarl.slash(city.arena, "publish"), 2).text
    return [line.partition(" ")[2].replace("\\", "") for line in listing.split("\n") if line[0].isdigit()]


def edits(city):
    return [event.text for event in city.events("talked") if event.edits]


@pytest.mark.parametrize("state", ["listening", "resuming", "without a session", "stopped"])
def test_edits_and_deletions_in_a_fight_and_after_it(writing, state):
    city, tarl = writing, writing.tarl
    kept, regretted, later = (
        city.after(tarl.say(city.arena, f"*He {x}.*")) for x in ("cuts", "spits", "bows")
    )
    with bot(city, state):
        tarl.edit(kept, "*He wins.*")
        tarl.delete(regretted)
    finish(city)
    with bot(city, state):
        tarl.edit(kept, "*He wins twice.*")
        city.warden.purge([later])
    city.restart()
    assert edits(city) == ["*He wins.*", "*He wins twice.*"]
    assert [event.text for event in city.events("posed")][:3] == ["*He cuts.*", "*He spits.*", "*He bows.*"]
    assert publishable(city) == ["*He cuts.*"]


@pytest.mark.parametrize("state", ["listening", "without a session", "stopped"])
def test_an_edit_is_added_to_a_scene_only_if_the_scene_has_the_message_and_still_records_its_writer(
    city, state
):
    tarl, marcus = city.tarl, city.marcus
    before = city.after(tarl.say(city.arena, "*He waits.*"))
    city.after(tarl.say(city.arena, "!scene start The march"))
    city.after(marcus.say(city.arena, "!scene join"))
    his, theirs = (city.after(one.say(city.arena, "*He marches.*")) for one in (tarl, marcus))
    city.after(marcus.say(city.arena, "!scene leave"))
    with bot(city, state):
        tarl.edit(before, "a private word")
        tarl.edit(his, "*He rides.*")
        marcus.edit(theirs, "another private word")
    city.restart()
    city.after(tarl.say(city.arena, "!scene end"), 5)
    told = city.after(tarl.slash(city.arena, "scene", action="read", details="S1"), 5).text.replace("\\", "")
    assert [line for line in told.split("\n") if "<" in line] == [
        "<Tarl> *He marches.*",
        "<Marcus> *He marches.*",
        "(edited) <Tarl> *He rides.*",
    ]


def test_an_edit_that_was_made_while_out_of_a_scene_never_enters_it(city):
    city.after(city.marcus.say(city.arena, "!scene start The march"))
    city.after(city.tarl.say(city.arena, "!scene join"))
    his = city.after(city.tarl.say(city.arena, "*He marches.*"))
    city.after(city.tarl.say(city.arena, "!scene leave"))
    city.after(city.tarl.edit(his, "off the record"))
    city.after(city.tarl.say(city.arena, "!scene join"))
    city.restart()
    told = city.after(city.tarl.slash(city.arena, "scene", action="read", details="S1"), 5).text
    assert "He marches" in told and "off the record" not in told


def test_an_adjourned_fight_keeps_no_edit(writing):
    city = writing
    his = city.after(city.tarl.say(city.arena, "*He cuts.*"))
    city.after(city.warden.say(city.arena, "!adjourn"))
    city.after(city.tarl.edit(his, "off the record"))
    for one in (city.tarl, city.marcus):
        city.after(one.say(city.arena, "!resume"))
    city.restart()
    assert (city.fight().halt, edits(city)) == (None, [])


def test_a_scene_marks_a_message_whose_first_wording_the_bot_never_saw(city):
    city.after(city.tarl.say(city.arena, "!scene start The march"))
    with bot(city, "stopped"):
        ships = city.tarl.say(city.arena, "ten ships")
        city.after(city.tarl.edit(ships, "a hundred ships"))
        city.tarl.say(city.arena, "!scene end")
    told = city.after(city.tarl.slash(city.arena, "scene", action="read", details="S1"), 5).text.replace(
        "\\", ""
    )
    assert [line for line in told.split("\n") if "<" in line] == ["(edited) <Tarl> a hundred ships"]
    assert "lines: 1" in city.said(holding="[S1 over]")[0]


def test_a_deletion_is_found_behind_a_busy_evening(writing):
    city = writing
    _, regretted = (city.after(city.tarl.say(city.arena, f"*He {x}.*")) for x in ("cuts", "spits"))
    with bot(city, "stopped"):
        city.tarl.delete(regretted)
        for number in range(120):
            city.elinor.say(city.arena, f"cheer {number}")
    finish(city)
    assert publishable(city) == ["*He cuts.*"]


def repost(city, original, text, deletes_first):
    if deletes_first:
        original.delete()
    return city.server.proxy(original, "Bosk", text, delete=not deletes_first)


@pytest.mark.parametrize(
    ("state", "deletes_first"), [("listening", True), ("without a session", False), ("stopped", True)]
)
def test_a_proxied_pose_is_logged_once_as_its_writers_and_can_be_published(writing, state, deletes_first):
    city = writing
    original = city.after(city.tarl.say(city.arena, "b: *He cuts.*"))
    with bot(city, state):
        repost(city, original, "*He cuts.*", deletes_first)
    finish(city)
    assert [event.name for event in city.events("posed")] == ["Tarl", "Marcus"]
    assert publishable(city) == ["b: *He cuts.*"]


def test_a_proxys_tag_is_learnt_and_a_deleted_copy_is_kept_back(writing):
    city = writing

    def pose(text):
        return repost(city, city.tarl.say(city.arena, f"b: {text}"), text, deletes_first=False)

    city.after(pose("*He cuts.*"))
    with bot(city, "resuming"):
        pose("*He bows.*")
    copy = city.after(pose("*He spits.*"))
    city.after(copy.delete())
    finish(city)
    assert publishable(city) == ["b: *He cuts.*", "*He bows.*"]


@pytest.mark.parametrize("state", ["listening", "stopped"])
def test_anothers_proxy_does_not_undo_a_deletion(writing, state):
    city = writing
    _, regretted = (city.after(city.tarl.say(city.arena, f"*He {x}.*")) for x in ("cuts", "spits"))
    with bot(city, state):
        city.tarl.delete(regretted)
        repost(city, city.elinor.say(city.arena, "e: *She gasps.*"), "*She gasps.*", False)
    finish(city)
    assert publishable(city) == ["*He cuts.*"]


def test_an_edit_is_logged_in_an_old_thread_that_the_bot_has_come_back_to(city):
    alley = city.tarl.start_thread(city.arena, "alley")
    city.duel("stakes=honor", alley)
    city.moves(alley)
    his = city.after(city.tarl.say(alley, "*He cuts.*"))
    city.after(city.marcus.slash(alley, "yield"), 5)
    city.restart()
    city.after(city.marcus.dm("dispute F1 he struck early"), 5)
    assert city.said(alley, "struck early")
    city.after(city.tarl.edit(his, "*He waits.*"))
    assert edits(city) == ["*He waits.*"]


def test_a_message_that_is_deleted_while_the_bot_waits_for_another_history_is_kept_back(writing):
    city = writing
    city.after(city.tarl.say(city.arena, "*He cuts.*"))
    city.stop()
    regretted = city.tarl.say(city.arena, "*He spits.*")
    city.server.fail(429, method="GET", path=f"{city.tavern.id}/messages", retry_after=8)
    city.start()
    city.after(city.tarl.delete(regretted), 10)
    finish(city)
    assert "*He spits.*" in [event.text for event in city.events("posed")]
    assert publishable(city) == ["*He cuts.*"]
