"""A short torture with each family of rules; then its audit again, with the evidence doctored."""

import re

import pytest

from benchmarks.torture import Torture
from benchmarks.torture_audit import audit
from benchmarks.torture_players import ORDERS, Style
from benchmarks.torture_watch import DECLARED, Watch
from gorbot.config.library import load_packs
from tests.support.ircd import ForkedBot

STYLES = (
    Style("gor", poses=True),
    Style("gor", poses=False, blind=True),
    Style("battle", poses=False),
    Style("naval", poses=False),
    Style("anorak-b", poses=True),
    Style("anorak-c", poses=False),
    Style("tirikelu", poses=True),
    Style("heroic", poses=False),
)
OTHER_SIZE = {"half": "full", "full": "half"}


@pytest.fixture(scope="module")
def torture(tmp_path_factory):
    return Torture(tmp_path_factory.mktemp("torture"), seed=3, styles=STYLES).run(faults=6, bot=ForkedBot)


def test_the_players_know_every_shipped_pack():
    assert set(ORDERS) == set(load_packs())


def test_a_short_torture_loses_nothing(torture):
    counts = torture.audit()
    assert torture.faults["kills"] and torture.faults["connection cuts"] and torture.faults.total() == 6
    assert all(counts[style.label]["fights"] for style in STYLES)
    assert counts["gor"]["orders"] == counts["gor"]["poses"] == 2 * counts["gor"]["rounds"]
    assert counts["gor blind"]["commitments"] == 2 * counts["gor blind"]["rounds"]
    assert counts["naval"]["posts"] and counts["tirikelu"]["declarations"]
    assert not any(count["receipts missed"] for count in counts.values())


@pytest.mark.parametrize(
    ("shown", "instead", "complaint"),
    [
        (r"locked: .*", "locked: a feint", "lost the order"),
        (r"committed: \w+", "committed: 00", "lost the commitment"),
        (r"(R1\] .*seal )\w+", r"\g<1>" + "0" * 16, "R1: saw"),
        (r"^(?!I am back).*R1\] .*seal \w+", "", "R1: saw"),
        (r"(over\] .*seal )\w+", r"\g<1>" + "0" * 16, "another seal"),
        (r"seal \w+", "seal", "torn"),
        (r"counted 1", "counted 1 9", "but saw"),
        (r"R1\] write", "R999] write", "lost the poses"),
        (r"(half|full)(?= attack (on|at) )", lambda size: OTHER_SIZE[size[0]], "not journalled as shown"),
        (DECLARED, "", "declaration"),
    ],
)
def test_the_audit_fails_if_something_else_was_seen(torture, shown, instead, complaint):
    heard = [line._replace(text=re.sub(shown, instead, line.text)) for line in torture.watch.heard]
    with pytest.raises(AssertionError, match=complaint):
        torture.audit(Watch(heard))


def test_the_audit_fails_if_an_order_was_journalled_only_after_its_receipt(torture):
    heard = [line._replace(at=0) if "locked: " in line.text else line for line in torture.watch.heard]
    with pytest.raises(AssertionError, match="lost the order"):
        torture.audit(Watch(heard))


def test_the_audit_fails_if_a_pack_finished_no_fight(torture):
    with pytest.raises(AssertionError, match="classic finished no fight"):
        audit(torture.folder / "logs", torture.watch, torture.typed(), ["classic"])
