"""The page never alarms at an honest fight."""

import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from gorbot.transcripts.document import as_json
from gorbot.transcripts.record import Record
from tests.support.brawls import brawl
from tests.support.chat_logs import CLIENTS, LoggedScene, pasted_with_an_impostor
from tests.support.check_page import MATCHES, REPLAYED, UNCOMPARED
from tests.support.cups import Cup
from tests.support.monkey import Monkey
from tests.support.slips import slips_and_halts

RELEASED = Path(__file__).parents[1] / "released" / "v1" / "written.zip"


def test_every_transcript_of_the_release(page):
    with zipfile.ZipFile(RELEASED) as archive:
        names = [name for name in archive.namelist() if name.startswith("F") and name.endswith(".json")]
        alarms = {name: page.check(archive.read(name)) for name in names}
    assert len(alarms) == 40
    assert {name: shown.verdict for name, shown in alarms.items() if shown.headline != UNCOMPARED} == {}


@pytest.mark.parametrize("seed", range(6))
def test_brawls_under_all_terms_in_each_clients_log(page, tmp_path, seed):
    with closing(brawl(tmp_path, seed)) as scene:
        shown = page.check(as_json(scene.record()), scene.logs("Tarl", list(CLIENTS)[seed]))
    assert shown.headline == REPLAYED, shown.verdict
    assert "and you to be Tarl" in shown.details
    assert "rules=own is no pack that this page knows" in shown.not_replayed


@pytest.mark.parametrize(("rules", "move"), [("gor", "cut"), ("anorak-c", "5/3")])
def test_a_voided_round_a_halt_and_a_result_brought_back(page, tmp_path, rules, move):
    with closing(LoggedScene(tmp_path)) as scene:
        slips_and_halts(scene, rules, move)
        for nick in ("Tarl", "Marcus"):
            shown = page.check(as_json(scene.record()), scene.logs(nick, next(iter(CLIENTS))))
            assert shown.headline in (MATCHES, REPLAYED), shown.verdict
        assert page.check(as_json(scene.record().for_spectators())).headline == UNCOMPARED


def test_a_tournaments_bout_which_nobody_accepts(page, tmp_path):
    with closing(LoggedScene(tmp_path)) as scene:
        Cup(scene, 2, nicks=["Marcus", "Tarl"]).beat("Marcus", "Tarl")
        shown = page.check(as_json(scene.record()), scene.logs("Tarl", next(iter(CLIENTS))))
    assert shown.headline == REPLAYED, shown.verdict


class _Collector(Monkey):
    def audit(self):
        scene = self.scene
        self.packs = set(scene.app.library.packs)
        self.longest = {}
        for number in sorted(scene.app.journals.finished(), key=lambda n: len(scene.entries(n))):
            self.longest[scene.fight(number).pack] = (scene.entries(number), number)


def test_the_monkeys_fights_of_every_pack_whole_running_and_for_spectators(page, tmp_path):
    monkey = _Collector(tmp_path, 1)
    monkey.run(600)
    assert set(monkey.longest) == monkey.packs
    scene = monkey.scene
    for entries, number in monkey.longest.values():
        record = Record.of(entries)
        userhost, names = min(scene.seats[number].items(), key=lambda seat: len(seat[1]))
        chat = scene.logs_at(userhost, list(CLIENTS)[number % len(CLIENTS)], scene.seen_of(number))
        expected = REPLAYED if record.fight.rules.logic == "matrix" else MATCHES
        for copy in (record, record.for_spectators()):
            shown = page.check(as_json(copy), chat, me=min(names))
            assert shown.headline == expected, (number, shown.verdict)
            assert ("the scores and the result" in shown.not_replayed) == (expected == MATCHES)
        running = page.check(as_json(Record.of(entries[: len(entries) * 2 // 3])))
        assert running.headline == UNCOMPARED, (number, running.verdict)


def test_dice_are_checked_once_the_seed_is_out(page, tmp_path):
    with closing(LoggedScene(tmp_path)) as scene:
        scene.duel("rules=anorak-c poses=off")
        scene.say("Marcus", "!luck Straße, GRÜN & 雷!")
        scene.round(Marcus="5/3", Tarl="5/3")
        running = page.check(as_json(scene.record()), scene.logs("Marcus"))
        scene.say("Tarl", "!yield")
        over = page.check(as_json(scene.record()), scene.logs("Marcus"))
        rolled = scene.fight().rolled
    assert "still running" in running.verdict and "seed is secret" in running.not_replayed
    assert f"{rolled} rolls of the dice, against the seed" in over.details
    assert "2 dice contributions" in over.details and 'Into the dice: "strasse grun and 雷"' in over.story


def test_repeats_other_fights_and_quoters_are_no_alarm(page, tmp_path):
    with closing(LoggedScene(tmp_path)) as scene:
        scene.duel()
        scene.beat("Vika", "Kamchak")
        scene.round(Marcus="cut", Tarl="thrust")
        scene.say("Vika", "lol [F1 R1] Marcus 0 | Tarl 9 | seal 0123456789abcdef")
        scene.restart()
        scene.say("Tarl", "!yield")
        shown = page.check(as_json(scene.record()), scene.logs("Tarl", "pasted")["pasted.txt"])
    assert shown.headline == REPLAYED and "F1: Marcus wins." in shown.verdict
    assert "3 seals, 1 receipt" in shown.details and "from Vika, taken not to be the bot" in shown.details


def test_luck_for_another_fight_while_this_one_is_adjourned(page, tmp_path):
    with closing(LoggedScene(tmp_path)) as scene:
        scene.duel("rules=anorak-c")
        scene.say("Op", "!adjourn F1")
        scene.say("Tarl", "!duel Vika rules=anorak-c")
        scene.say("Vika", "!accept")
        assert "stirs" in scene.say("Tarl", "!luck thunder").text
        scene.say("Op", "!void F1 left")
        assert page.check(as_json(scene.record()), scene.logs("Marcus")).headline == MATCHES


def test_both_declare_the_same_in_private(page, tmp_path):
    with closing(LoggedScene(tmp_path)) as scene:
        scene.duel("rules=tirikelu poses=off")
        scene.round(Marcus="ready", Tarl="ready")
        for _ in range(6):
            scene.msg(scene.fight().awaited()[0], "pass")
        scene.say("Tarl", "!yield")
        for name in ("Marcus", "Tarl"):
            assert page.check(as_json(scene.record()), scene.logs(name), me=name).headline == MATCHES


def test_a_try_that_was_refused_in_the_channel_is_made_again_in_private(page, tmp_path):
    with closing(LoggedScene(tmp_path)) as scene:
        scene.say("Marcus", "!duel Tarl rules=anorak-c")
        scene.say("Tarl", "!accept stakes=death")
        scene.msg("Tarl", "accept")
        scene.say("Tarl", "!luck " + "long " * 90)
        scene.say("Tarl", "good luck to you")
        scene.msg("Tarl", "luck short")
        scene.say("Tarl", "!yield")
        assert page.check(as_json(scene.record()), scene.logs("Marcus"), me="Marcus").headline == MATCHES


def test_a_borrowed_nick_and_pasted_windows_raise_no_alarm(page, tmp_path):
    with closing(LoggedScene(tmp_path)) as scene:
        scene.beat("Marcus", "Tarl")
        assert page.check(as_json(scene.record()), pasted_with_an_impostor(scene)).headline == REPLAYED
