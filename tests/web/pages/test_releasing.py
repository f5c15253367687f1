"""A person's words are public only when that person releases them."""

import json
import re

import pytest

from gorbot.store.publication import PrivateLinks
from gorbot.verify.file import verify
from tests.support.gaps import phrase_in
from tests.support.ircd import forked_gorbot, gorbot
from tests.support.releasing import listed, release
from tests.web.pages.reader import publishing

EVERYWHERE = {"/fights/F1", "/fights/F1.txt", "/fights/F1.json", "stream 1"}
HOSPITAL = "My sister is in hospital and she needs me there early."


@pytest.fixture
def cued(public):
    scene, reader = public()
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    return scene, reader


def write_round(scene, text):
    scene.say("Marcus", text)
    scene.say("Tarl", "/me gives ground.")
    scene.wait("1m")
    scene.round(Marcus="cut", Tarl="cut")


def test_talk_that_is_taken_for_a_pose_or_comes_after_the_end_is_not_public(cued):
    scene, reader = cued
    write_round(scene, HOSPITAL)
    scene.say("Tarl", "!yield")
    scene.say("Marcus", HOSPITAL)
    scene.say("Marcus", "/me has a dentist booked on the 14th")
    assert reader.finds("hospital") == reader.finds("dentist") == reader.finds("gives ground") == []
    assert "Marcus wrote here. Those words are withheld." in reader.words("/fights/F1")
    assert "<Marcus> [withheld]" in reader.source("/fights/F1.txt")
    assert listed(scene, "Marcus") == {1: HOSPITAL, 2: "* Marcus has a dentist booked on the 14th"}
    scene.msg("Marcus", "publish F1 yes except 1")
    assert (set(reader.finds("dentist")), reader.finds("hospital")) == (EVERYWHERE, [])


def test_yes_releases_only_ones_own_lines_and_only_those_that_were_listed(cued):
    scene, reader = cued
    write_round(scene, "/me swings inkone.")
    assert "list them first" in scene.msg("Marcus", "publish F1 yes").only
    assert listed(scene, "Marcus") == {1: "* Marcus swings inkone."}
    write_round(scene, "/me swings inktwo.")
    scene.restart()
    assert "no part in F1" in scene.msg("Vika", "publish F1 yes").only
    assert "no part in F1" in scene.msg("Op", "publish F1").only
    assert scene.msg("Marcus", "Publish F1, yes!").only.startswith("Lines of yours released in F1: 1. Not")
    assert set(reader.finds("inkone")) == EVERYWHERE
    assert reader.finds("inktwo") == reader.finds("gives ground") == []
    assert listed(scene, "Marcus") == {2: "* Marcus swings inktwo."}


@pytest.mark.parametrize(
    ("answer", "public_lines"),
    [
        ("F1 yes", "1234"),
        ("F1 yes except 2 4", "13"),
        ("f1 YES, except 2, 3 and 4.", "1"),
        ("F1 yes except lines 1-3", "4"),
        ("F1 yes but not #2", "134"),
        ("F1 yes except 2 5", ""),
        ("F1 yes except 3-2", ""),
        ("F1 yes except", ""),
        ("F1 yes except the last", ""),
        ("F1 yes 2", ""),
        ("F1 yes exept 2", ""),
        ("F1 yes ((except 2))", ""),
        ("F1 yes except 2.3", ""),
        ("F1 yes?", ""),
        ("F1 no", ""),
        ("yes", ""),
    ],
)
def test_an_answer_that_is_not_plain_releases_nothing(cued, answer, public_lines):
    scene, reader = cued
    for n in "1234":
        write_round(scene, f"/me swings ink{n}.")
    listed(scene, "Marcus")
    assert scene.msg("Marcus", f"publish {answer}").only
    if public_lines:
        assert "released in" not in scene.msg("Marcus", "publish F1 yes").only
    assert "".join(re.findall(r"ink(\d)", reader.words("/fights/F1"))) == public_lines


def test_a_long_list_comes_in_pages_and_yes_covers_only_those_seen(cued):
    scene, reader = cued
    for n in range(1, 31):
        scene.say("Marcus", f"/me swings ink{n}.")
    write_round(scene, "/me rests.")
    assert "There are 2 pages: publish F1 2 lists the next" in scene.msg("Marcus", "publish F1").text
    scene.msg("Marcus", "publish F1 yes")
    assert re.findall(r"ink(\d+)", reader.words("/fights/F1")) == [str(n) for n in range(1, 26)]
    assert list(listed(scene, "Marcus")) == list(range(26, 32))


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("/me swings inky.", True),
        ("*swings inky*", True),
        ("*swings inky* +", True),
        ("/me swings inky. ((Tesco rang))", True),
        ("*swings inky* OOC: Tesco rang", True),
        ("Marcus swings his inky blade at the head.", False),
        ("*sighs* the inky people at Tesco rang *sighs*", False),
        ("/me swings inky. (Tesco rang)", False),
        ("/me swings inky. [Tesco rang]", False),
    ],
)
def test_live_shows_marked_poses_without_asides_and_the_rest_waits(cued, line, shown):
    scene, reader = cued
    scene.msg("Marcus", "publish live")
    scene.say("Marcus", line)
    write_round(scene, "!done")
    assert (set(reader.finds("inky")), reader.finds("Tesco")) == (EVERYWHERE if shown else set(), [])
    assert bool(listed(scene, "Marcus")) != shown
    assert verify(reader.source("/fights/F1.json")).words_withheld


def test_live_is_from_now_on_only_while_in_the_fight_and_until_off(public):
    scene, reader = public()
    scene.msg("Tarl", "publish live")
    scene.say("Tarl", "!duel Marcus")
    scene.say("Tarl", "/me waits, hush.")
    scene.say("Marcus", "!accept")
    scene.say("Marcus", "/me draws, hush.")
    scene.msg("Marcus", "publish live")
    scene.restart()
    scene.say("Marcus", "/me circles, inky.")
    scene.say("Op", "!pause")
    scene.say("Marcus", "/me takes a call, hush.")
    scene.say("Op", "!resume")
    scene.msg("Marcus", "publish off")
    scene.say("Marcus", "/me circles, hush.")
    scene.say("Tarl", "!yield")
    scene.say("Tarl", "/me kneels, hush.")
    assert (set(reader.finds("inky")), reader.finds("hush")) == (EVERYWHERE, [])


def test_a_writer_is_told_once_and_only_where_the_scenes_are_published(public):
    for level, times in (("scenes", 1), ("results", 0), ("off", 0)):
        scene, _ = public(level)
        scene.duel("")
        scene.round(Marcus="cut", Tarl="thrust")
        write_round(scene, "/me swings.")
        scene.restart()
        write_round(scene, "/me swings.")
        for nick in ("Marcus", "Tarl"):
            assert sum("publish F1" in line for line in scene.everything.to(nick)) == times


def test_a_seats_new_holder_cannot_release_what_was_written_before(cued):
    scene, reader = cued
    write_round(scene, "/me swings inkfirst.")
    scene.say("Op", "!seat Marcus Vika")
    scene.say("Marcus", "!assent")
    scene.say("Vika", "/me swings inksecond.")
    scene.say("Tarl", "!yield")
    release(scene, "Vika")
    assert (bool(reader.finds("inksecond")), reader.finds("inkfirst")) == (True, [])
    release(scene, "Marcus")
    assert reader.finds("inkfirst")


def test_nor_can_a_joiner_release_the_words_of_one_who_backed_out_under_that_name(public):
    scene, reader = public()
    scene.duel("", command="brawl")
    scene.round(Marcus="cut", Tarl="cut")
    scene.msg("Vika", "publish live")
    for line in ("!join", "/me vaults the rail, hush.", "!withdraw", "!join"):
        scene.say("Vika", line)
    write_round(scene, "/me swings.")
    assert (listed(scene, "Vika"), reader.finds("hush")) == ({}, [])


def test_a_live_page_is_sent_the_lines_that_are_released_behind_it(cued):
    scene, reader = cued
    for text in ("/me swings inky.", "/me rests.", "/me rests."):
        write_round(scene, text)
    seen = reader.site.update(1, "").id
    assert reader.site.update(1, seen) is None
    release(scene, "Marcus")
    update = json.loads(reader.site.update(1, seen).data)
    assert (update["from"], "inky" in update["sections"]) == (0, True)


@pytest.mark.parametrize("level", ["off", "scenes"])
def test_a_post_with_an_aside_counts_the_same_whether_or_not_the_channel_publishes(public, level):
    scene, reader = public(level)
    scene.duel("ship=tarn weapons=archers range=150", "ship=tarn", "naval")
    scene.say("Marcus", "(1) We close [row 100]. OOC: sorry. (2) Bows bend [fire archers]")
    assert "counted 1 2 |" in scene.wait("5s").tags[0]
    release(scene, "Marcus")
    assert (bool(reader.finds("We close")), reader.finds("OOC: sorry")) == (level == "scenes", [])


def test_a_sea_fight_shows_the_bots_account_of_a_ruling_and_all_its_words_once_all_are_released(public):
    scene, reader = public()
    scene.duel("ship=tarn weapons=archers range=150", "ship=tarn", "naval")
    scene.say("Marcus", "(1) We close [row 100] (2) Our inkshot shatters your mast [fire archers]")
    scene.wait("5s")
    scene.say("Op", "!strike P1 2 inkforced")
    scene.say("Tarl", "!yield")
    assert "Op strikes P1 action 2: [withheld]." in reader.words("/fights/F1")
    assert reader.finds("inkshot") == reader.finds("inkforced") == reader.finds("shatters") == []
    release(scene, "Op")
    assert "Op strikes P1 action 2: inkforced." in reader.words("/fights/F1")
    assert reader.finds("inkshot") == []
    release(scene, "Marcus")
    assert "withheld" not in reader.words("/fights/F1")
    assert verify(reader.source("/fights/F1.json")).words_withheld == 1  # the words of `!accept`


@pytest.mark.parametrize("part", ['"inkshot shatters"', "“INKSHOT shatters”"])
def test_a_ruling_that_quotes_a_post_waits_for_that_post(public, part):
    scene, reader = public()
    scene.duel("ship=tarn weapons=archers range=150", "ship=tarn", "naval")
    scene.say("Marcus", "(1) We close [row 100] (2) Our inkshot +")
    scene.say("Marcus", "shatters your mast [fire archers]")
    scene.wait("5s")
    scene.say("Op", f"!strike P1 2 {part} inkforced")
    scene.say("Tarl", "!yield")
    release(scene, "Op")
    assert reader.finds("shatters") == []
    assert verify(reader.source("/fights/F1.json")).words_withheld
    release(scene, "Marcus")
    assert "inkforced" in reader.words("/fights/F1")


@pytest.mark.parametrize("rest", [", brb phone", " brb mum calling"])
def test_talk_after_a_weapon_is_not_taken_for_its_name(public, rest):
    scene, _ = public()
    assert 'in quotes: weapon="NAME"' in scene.say("Marcus", f"!duel Tarl weapon=sword{rest}").only
    assert "(F1:" in scene.say("Marcus", '!duel Tarl weapon="long, curved sword of the Tahari"').text


@pytest.mark.parametrize("opens", ["OOC:", "//", "(("])
def test_the_rest_of_an_aside_does_not_go_out_live(cued, opens):
    scene, reader = cued
    scene.msg("Marcus", "publish live")
    scene.say("Marcus", "/me swings inky, high and hard.")
    scene.say("Marcus", f"/me lunges with the last of his strength. {opens} sorry about that and +")
    write_round(scene, "/me my real name is Inkwell")
    assert reader.finds("swings inky") and not reader.finds("Inkwell")


def test_a_strangers_live_poses_leave_the_site_when_the_owner_is_back(public):
    scene, reader = public()
    phrase = phrase_in(scene.msg("Marcus", "char new Marcus"), "Marcus")
    scene.reconnect("Marcus")
    for line in ("char new Usurper", "char use Marcus", "publish live"):
        scene.msg("Marcus", line)
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    write_round(scene, "/me grovels, inky.")
    assert reader.finds("inky")
    scene.reconnect("Marcus")
    scene.msg("Marcus", f"recover {phrase}")
    assert reader.finds("inky") == []


def test_undoing_a_merge_takes_back_what_the_wrong_person_released(cued):
    scene, reader = cued
    write_round(scene, "/me swings inky.")
    scene.say("Tarl", "!yield")
    release(scene, "Tarl")
    scene.depart("Marcus")
    scene.arrive("Lara")
    scene.say("Op", "!merge Marcus Lara")
    release(scene, "Lara")
    assert reader.finds("inky")
    token = scene.msg("Lara", "link F1").text.partition("/private/")[2].split()[0]
    assert PrivateLinks(scene.app.db).fight_of(token, scene.now) == 1
    scene.say("Op", "!unmerge Lara")
    assert PrivateLinks(scene.app.db).fight_of(token, scene.now) is None
    assert reader.finds("inky") == [] and reader.finds("gives ground")


def test_the_hosts_copy_for_anyone_goes_through_the_same_gate(stage):
    scene = stage(network=publishing("off"))
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    write_round(scene, "/me swings inky. ((text me later))")
    scene.say("Marcus", "!scene start The march")
    scene.say("Marcus", "The column leaves at dawn.")
    scene.say("Tarl", "!yield")
    scene.say("Op", "!tourney new Cup")
    scene.say("Tarl", "!tourney join inkthunder")

    def printed(*what):
        return gorbot("log", *what, "--spectator", cwd=scene.folder).stdout

    assert not re.search("inky|text me", printed("F1"))
    assert ("The march" in printed("S1"), "column" in printed("S1")) == (True, False)
    assert ("Tarl" in printed("T1"), "inkthunder" in printed("T1")) == (True, False)
    assert printed("S1", "--format", "json") == ""
    release(scene, "Marcus")
    for form in ("text", "html", "json"):
        copy = printed("F1", "--format", form)
        assert ("swings inky." in copy, "text me" in copy, "gives ground" in copy) == (True, False, False)
    scene.say("Marcus", "!unlist F1")
    assert "inky" not in printed("F1")


def test_after_a_gap_publishing_needs_proof_and_stopping_it_needs_none(cued):
    scene, reader = cued
    phrase = re.search(r"phrase is (\S+)", scene.msg("Marcus", "phrase").only)[1]
    scene.msg("Marcus", "publish live")
    write_round(scene, "Marcus swings his hushed blade at the head.")
    listed(scene, "Marcus")
    scene.reconnect("Marcus")
    for line in ("publish F1", "publish F1 yes", "publish live"):
        assert "needs proof" in scene.msg("Marcus", line).only
    write_round(scene, "/me swings, hush.")
    assert "none of your words" in scene.msg("Marcus", "publish off").only
    scene.msg("Marcus", phrase)
    write_round(scene, "/me swings, hush.")
    assert reader.finds("hush") == []
    assert len(listed(scene, "Marcus")) == 3
    release(scene, "Marcus")
    assert reader.words("/fights/F1").count("hush") == 3


def test_a_restore_brings_back_neither_live_publishing_nor_the_words_of_an_unlisted_fight(cued, stage):
    scene, _ = cued
    scene.msg("Marcus", "publish live")
    write_round(scene, "/me swings, hush.")
    scene.say("Tarl", "!yield")
    assert forked_gorbot("backup", "b.db", cwd=scene.folder).returncode == 0
    scene.msg("Marcus", "publish off")
    scene.say("Marcus", "!unlist F1")
    scene.close()
    assert gorbot("restore", "b.db", cwd=scene.folder).returncode == 0
    assert "hush" not in gorbot("log", "F1", "--spectator", cwd=scene.folder).stdout
    restored = stage(scene.folder, network=publishing(), now=scene.now)
    scene.app = restored.app
    restored.say("Op", "!merge Marcus Marcus")
    restored.duel("")
    restored.say("Marcus", "/me circles, hush.")
    restored.say("Tarl", "!yield")
    assert listed(restored, "Marcus", 2) == {1: "* Marcus circles, hush."}


@pytest.mark.parametrize("by", ["phrase", "proctor"])
def test_publish_live_outlasts_a_recovery_and_is_said_to_end_with_a_merge(cued, by):
    scene, reader = cued
    phrase = phrase_in(scene.msg("Marcus", "phrase"), "Marcus")
    scene.msg("Marcus", "publish live")
    scene.depart("Marcus")
    scene.arrive("Marcus_")
    said = (
        scene.msg("Marcus_", f"recover {phrase}")
        if by == "phrase"
        else scene.say("Op", "!merge Marcus Marcus_")
    )
    scene.say("Marcus_", "/me swings inkone.")
    scene.say("Tarl", "/me gives ground.")
    scene.wait("1m")
    assert bool(reader.finds("inkone")) == ("send it again" not in said.text) == (by == "phrase")
    scene.say("Op", "!unmerge Marcus_")
    live = scene.app.db.exec_driver_sql("SELECT person FROM live_writers").scalars().all()
    assert live == [scene.app.journals.parties(1)["Marcus"].person] * (by == "phrase")
