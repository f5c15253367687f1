"""Poses as people write them on Discord, and fights in threads."""

import pytest

from tests.web.pages.reader import Reader


def written(city, number=1):
    events = (entry.event for entry in city.entries(number))
    return [(one.kind, one.name, one.text) for one in events if one.kind in ("posed", "talked", "reacted")]


def lock(city, where=None):
    city.marcus.press("cut to head", where=where)
    city.tarl.press("parry and lunge", where=where)


def test_a_message_of_several_paragraphs_is_one_pose_without_its_asides(city):
    city.duel("")
    lock(city)
    city.marcus.say("*swings*")
    city.tarl.say("*parries*")
    lock(city)
    city.marcus.say('"Yield."\n\n((brb))\n\n_He brings the blade down._\nOk')
    assert written(city)[-4:] == [
        ("posed", "Marcus", '"Yield."'),
        ("talked", "Marcus", "((brb))"),
        ("posed", "Marcus", "*He brings the blade down.*"),
        ("posed", "Marcus", "Ok"),
    ]
    assert list(city.fight().awaited()) == ["Tarl"]


def test_a_command_and_a_pose_may_share_a_message(city):
    city.marcus.say(f"*He draws.*\n!duel {city.tarl.mention}\nstakes=honor")
    city.tarl.say("!accept\n*He rises from the bench.*")
    assert city.fight().terms.stakes == "honor"
    assert written(city)[-1] == ("reacted", "Tarl", "*He rises from the bench.*")


def test_a_fight_in_a_thread_stays_there_under_its_channels_settings(discord_stage):
    city = discord_stage(room={"defaults": {"stakes": "honor"}})
    alley = city.thread()
    city.duel("", alley)
    city.restart()
    lock(city, alley)
    city.marcus.say("*orders a drink in the hall*")
    city.marcus.say("*swings*", alley)
    city.tarl.say("*parries*", alley)
    city.marcus.say("!yield", alley)
    assert city.tags(alley)[-2:] == ["[F1 R1] Marcus 5 | Tarl 6", "[F1 over] Tarl wins"]
    assert "drink" not in str(written(city))
    assert city.fight().terms.stakes == "honor"
    assert not city.shown()
    assert "Tarl" in city.vika.slash("ladder").text


def test_a_bare_command_means_the_fight_of_the_thread_where_it_is_said(city):
    alley, bosk = city.thread(), city.member("Bosk")
    city.duel(where=alley)
    city.vika.slash("duel", opponent=bosk)
    assert "F1" in city.op.slash("score", alley).text
    assert "F2" in city.op.slash("score").text


def test_a_pose_that_is_sent_outside_the_fights_thread_is_said_not_to_count(city):
    alley = city.thread()
    city.duel("", alley)
    lock(city, alley)
    assert "does not count in F1" in city.marcus.submit(city.marcus.slash("pose"), "He swings.").text
    assert not [one for one in written(city) if one[0] == "posed"]


def test_a_scene_in_a_thread_records_nothing_from_outside_it(city):
    alley = city.thread()
    city.marcus.slash("scene", alley, action="start", details="The march")
    city.marcus.say("*marches*\n*and marches*", alley)
    city.marcus.say("a private word elsewhere", city.thread("other"))
    city.marcus.say("a word in the hall")
    city.marcus.slash("scene", alley, action="end")
    assert "*marches* *and marches*" in city.journal("S1")
    assert "word" not in city.journal("S1")
    assert not city.shown()


@pytest.mark.parametrize("proxied", [False, True])
def test_a_live_pose_that_is_deleted_stays_off_the_site_unless_a_proxy_did_it(discord_stage, proxied):
    city = discord_stage(room={"publish": "scenes"}, web={})
    city.marcus.slash("publish", answer="live")
    city.duel("")
    lock(city)
    pose = city.marcus.say("*swings, and gives a real name*")
    city.run(city.marcus.actor.delete(pose))
    if proxied:
        city.run(city.guild.create_webhook(city.arena).send(pose.content))
    city.tarl.say("*parries*")
    assert city.tags()[-1] == "[F1 R1] Marcus 5 | Tarl 6"
    assert (b"a real name" in Reader(city).get("/fights/F1").body) == proxied


def test_a_live_pose_that_is_edited_before_it_is_shown_stays_off_the_site(discord_stage):
    city = discord_stage(room={"publish": "scenes"}, web={})
    city.marcus.slash("publish", answer="live")
    city.duel("")
    lock(city)
    city.run(city.marcus.actor.edit(city.marcus.say("*swings, and gives a real name*"), "*swings*"))
    city.tarl.say("*parries*")
    assert b"a real name" not in Reader(city).get("/fights/F1").body
    assert "a real name" in city.marcus.slash("publish").text
