from contextlib import closing

import pytest

from gorbot.app import COMMANDS
from gorbot.engine import permissions
from gorbot.fights import clocks
from gorbot.rules.registry import LATEST
from gorbot.store.journals import Journals
from gorbot.transcripts.document import as_json
from gorbot.transcripts.record import Record
from tests.support.chat_logs import CLIENTS
from tests.support.check_page import CheckPage
from tests.support.monkey import Monkey
from tests.support.page_monkey import PageMonkey
from tests.support.rogue import TRICKS
from tests.support.verdicts import SOUND, UNSOUND


@pytest.fixture(scope="module")
def monkey(tmp_path_factory):
    monkey = Monkey(tmp_path_factory.mktemp("monkey"), 1)
    monkey.run(1200)
    return monkey


def test_nothing_that_users_do_breaks_the_bot(monkey):
    assert set(monkey.tried) == {command.name for command in COMMANDS.values()}
    assert {fight.rules.logic for fight in monkey.fights if fight.game} == set(LATEST)
    assert len(monkey.rogue.tried) == len(TRICKS)
    assert any(fight.grew_at for fight in monkey.fights)
    assert sum(fight.counts() for fight in monkey.fights) >= 8


def test_the_check_page_alarms_at_no_fight_of_any_pack_whole_running_or_for_spectators(monkey, tmp_path):
    scene = monkey.scene
    longest = {fight.pack: fight.number for fight in sorted(monkey.fights, key=lambda fight: fight.length)}
    assert set(longest) == set(scene.app.library.packs)
    with closing(CheckPage(tmp_path)) as page:
        for number in longest.values():
            record = Record.of(entries := monkey.entries[number])
            userhost, names = min(scene.seats[number].items(), key=lambda seat: len(seat[1]))
            chat = scene.logs_at(userhost, list(CLIENTS)[number % len(CLIENTS)], scene.seen_of(number))
            is_replayed = record.fight.rules.logic == "matrix"
            for copy in (record, record.for_spectators()):
                shown = page.check(as_json(copy), chat, me=min(names))
                assert shown.word != UNSOUND, (number, shown.verdict)
                assert ("does not know these rules" in shown.verdict) != is_replayed
            running = page.check(as_json(Record.of(entries[: len(entries) * 2 // 3])))
            assert running.word == SOUND, (number, running.verdict)


@pytest.mark.parametrize(
    ("owner", "name", "broken", "steps", "complaint"),
    [
        (clocks, "tick", lambda draft: 1 / 0, 600, "Error while timing"),
        (Journals, "finished", lambda self: [], 100, "records differ"),
        (permissions, "must_assent", lambda *_: [], 600, "the rogue"),
        (permissions, "require_reader", lambda *_: None, 600, "the rogue read a log"),
    ],
)
def test_the_monkey_notices_a_fault(tmp_path, monkeypatch, owner, name, broken, steps, complaint):
    monkeypatch.setattr(owner, name, broken)
    with pytest.raises(AssertionError, match=complaint):
        Monkey(tmp_path, 1).run(steps)


def test_nothing_that_users_of_the_play_page_do_breaks_the_bot(tmp_path):
    monkey = PageMonkey(tmp_path, 1)
    monkey.run(120)
    assert monkey.taps >= 3
