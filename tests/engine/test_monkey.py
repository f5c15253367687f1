import pytest

from gorbot.app import COMMANDS
from gorbot.engine import permissions
from gorbot.fights import clocks
from gorbot.rules.registry import LATEST
from gorbot.store.journals import Journals
from tests.support.monkey import Monkey
from tests.support.page_monkey import PageMonkey
from tests.support.rogue import TRICKS


def test_nothing_that_users_do_breaks_the_bot(tmp_path):
    monkey = Monkey(tmp_path, 1)
    monkey.run(1200)
    assert set(monkey.tried) == {command.name for command in COMMANDS.values()}
    assert {fight.rules.logic for fight in monkey.fights if fight.game} == set(LATEST)
    assert len(monkey.rogue.tried) == len(TRICKS)
    assert any(fight.grew_at for fight in monkey.fights)
    assert sum(fight.counts() for fight in monkey.fights) >= 8


@pytest.mark.parametrize(
    ("owner", "name", "broken", "complaint"),
    [
        (clocks, "tick", lambda draft: 1 / 0, "Error while timing"),
        (Journals, "finished", lambda self: [], "records differ"),
        (permissions, "must_assent", lambda *_: [], "the rogue"),
        (permissions, "require_reader", lambda *_: None, "the rogue read a log"),
    ],
)
def test_the_monkey_notices_a_fault(tmp_path, monkeypatch, owner, name, broken, complaint):
    monkeypatch.setattr(owner, name, broken)
    with pytest.raises(AssertionError, match=complaint):
        Monkey(tmp_path, 1).run(600)


def test_nothing_that_users_of_the_play_page_do_breaks_the_bot(tmp_path):
    monkey = PageMonkey(tmp_path, 1)
    monkey.run(120)
    assert monkey.taps >= 3
