"""The page never alarms at an honest fight."""

import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from gorbot.transcripts.document import as_json
from tests.fights.test_slain import adjourn, slay
from tests.support.brawls import brawl
from tests.support.chat_logs import CLIENTS, LoggedScene
from tests.support.untidy_poses import untidy_duel
from tests.support.verdicts import SOUND, UNCONFIRMED, Case

RELEASED = Path(__file__).parents[2] / "released" / "v1" / "written.zip"


def test_every_transcript_of_the_release(page):
    with zipfile.ZipFile(RELEASED) as archive:
        names = [name for name in archive.namelist() if name.startswith("F") and name.endswith(".json")]
        alarms = {name: page.check(archive.read(name)) for name in names}
    assert len(alarms) == 40
    assert {name: shown.verdict for name, shown in alarms.items() if shown.word != SOUND} == {}


@pytest.mark.parametrize("seed", range(6))
def test_brawls_under_all_terms_in_each_clients_log(page, tmp_path, seed):
    with closing(brawl(tmp_path, seed)) as scene:
        shown = page.check(as_json(scene.record()), scene.logs("Tarl", list(CLIENTS)[seed]))
    assert shown.word == SOUND, shown.verdict
    assert "Tarl as you" in shown.verdict
    assert "rules=own is no pack that this page knows" in shown.not_replayed


def test_dice_are_checked_once_the_seed_is_out(page, tmp_path):
    with closing(LoggedScene(tmp_path)) as scene:
        scene.duel("rules=anorak-c poses=off")
        scene.say("Marcus", "!luck Straße, GRÜN & 雷!")
        scene.round(Marcus="5/3", Tarl="5/3")
        running = page.check(as_json(scene.record()), scene.logs("Marcus"))
        scene.say("Tarl", "!yield")
        over = page.check(as_json(scene.record()), scene.logs("Marcus"))
        rolled = scene.fight().rolled
    assert running.word == UNCONFIRMED and "seed is secret" in running.not_replayed
    assert f"{rolled} rolls of the dice, against the seed" in over.details
    assert "2 dice contributions" in over.verdict and 'Into the dice: "strasse grun and 雷"' in over.story


def test_split_and_unmarked_poses_are_found_in_each_writers_log_and_read_whole(page, tmp_path):
    with closing(LoggedScene(tmp_path, pose_wait=None)) as scene:
        untidy_duel(scene)
        file, logs = as_json(scene.record()), [scene.logs(nick) for nick in ("Marcus", "Tarl")]
    for chat in logs:
        shown, told = page.check(file, chat), Case(file, chat).in_python()
        assert (shown.word, told.word) == (SOUND, SOUND), told
        assert "at the smaller man's belly" in shown.story


def test_a_forfeit_by_a_fall_in_another_fight(page, tmp_path):
    with closing(LoggedScene(tmp_path)) as scene:
        adjourn(scene)
        slay(scene, "Tarl")
        for nick in ("Marcus", "Tarl"):
            shown = page.check(as_json(scene.record()), scene.logs(nick))
            assert shown.word == SOUND, shown.verdict
