"""A tournament's journal, and the lies that `gorbot verify` catches in one."""

import asyncio
import json
from functools import partial
from io import StringIO

import pytest
from typer.testing import CliRunner

from gorbot.cli import app
from gorbot.engine.chores.runner import Chores
from gorbot.features.tournaments.model import TOURNAMENTS
from gorbot.journal.chain import FIRST_LINK, digest, link
from gorbot.rules.model import canonical
from gorbot.store.backups.damage import check_folder
from gorbot.store.database import StoreProblem
from gorbot.verify.faults import Unsound
from gorbot.verify.series import verify_series
from tests.support.cups import Cup


@pytest.fixture
def cup(scene):
    """A semi-final that is fought, one that is a walkover, and the final."""
    cup = Cup(scene, 4, "seed=draw")
    cup.beat(*cup.due[0])
    cup.ready(cup.due[0][0])
    scene.wait("30m")
    cup.over = cup.play_out().channel[-1]
    return cup


def resealed(document):
    previous = FIRST_LINK
    for n, entry in enumerate(document["entries"], 1):
        body = canonical({"n": n, "at": entry["at"], "salt": entry["salt"], "event": entry["event"]})
        previous = link(previous, digest(body), entry["event"]["kind"] == "seeded")
        entry |= {"n": n, "hash": previous}
    return json.dumps(document | {"head": previous})


def first(entries, kind):
    return next(entry for entry in entries if entry["event"]["kind"] == kind)


def early(entries):
    first(entries, "expired")["at"] = first(entries, "warned")["at"]


def against_the_ready(entries):
    expired = first(entries, "expired")["event"]
    due = next(
        e["event"] for e in entries if e["event"]["kind"] == "due" and e["event"]["bout"] == expired["bout"]
    )
    expired["absent"] = due["names"][:1]


LIES = {
    "seeded": lambda entries: first(entries, "seeded")["event"].update(seed="0" * 64),
    "started.*sealed draw": lambda entries: first(entries, "started")["event"]["seeds"].reverse(),
    "due": lambda entries: first(entries, "due")["event"].update(names=["Ana", "Ana"]),
    "began": lambda entries: entries.remove(first(entries, "ready")),
    "fought": lambda entries: first(entries, "fought")["event"].update(winner="Vika"),
    "expired": lambda entries: entries.remove(first(entries, "warned")),
    "expired.": early,
    "expired..": against_the_ready,
    "ended": lambda entries: first(entries, "ended")["event"].update(winner="Vika"),
}


@pytest.mark.parametrize("caught", LIES)
def test_a_lie_is_caught_even_when_the_journal_is_sealed_again(cup, caught):
    document = json.loads(cup.scene.journal("T1"))
    verify_series(TOURNAMENTS, partial(StringIO, resealed(document)), cup.over)
    LIES[caught](document["entries"])
    with pytest.raises(Unsound, match=rf"entry \d+ \({caught}"):
        verify_series(TOURNAMENTS, partial(StringIO, resealed(document)))


def test_an_edit_a_cut_and_a_false_line_are_caught(cup):
    text = cup.scene.journal("T1")
    document = json.loads(text)
    for forged, line, caught in (
        (text.replace('"name":"Cup"', '"name":"Mug"'), None, "does not match its hash"),
        (json.dumps(document | {"entries": document["entries"][:-1]}), None, "last entries are missing"),
        (resealed(document | {"entries": document["entries"][:-1]}), cup.over, "no entry has the seal"),
        (text, f"[T1 over] Vika wins | seal {cup.over[-16:]}", "says that Vika wins"),
    ):
        with pytest.raises(Unsound, match=caught):
            verify_series(TOURNAMENTS, partial(StringIO, forged), line)


def test_the_seed_is_withheld_until_the_draw(scene):
    cup = Cup(scene, 2, start=False)
    assert cup.state.seed not in scene.journal("T1")
    scene.verify_journals()
    scene.say("Op", "!tourney start")
    assert cup.state.seed in scene.journal("T1")


def file_all(scene):
    async def run():
        jobs = Chores(scene.app, None)
        while await jobs.file_fight():
            pass

    asyncio.run(run())


def test_it_is_filed_pins_each_bouts_last_seal_and_is_verified_with_the_bouts_beside_it(cup):
    scene, logs = cup.scene, cup.scene.settings.data_dir
    scene.msg(cup.seeds[3], "dispute F1 unfair")
    last = scene.say("Op", "!uphold F1 it stands").channel[0][-16:]
    assert cup.state.fights[1].seal == last
    file_all(scene)
    checked = CliRunner().invoke(app, ["verify", str(logs / "T1.json"), "--seal", cup.over])
    assert (checked.exit_code, "agree with it: 2 of its 2 fights" in checked.output) == (0, True)
    (logs / "F2.json").replace(logs / "F1.json")
    checked = CliRunner().invoke(app, ["verify", str(logs / "T1.json")])
    assert (checked.exit_code, "F1.json, beside it, is not the fight" in checked.output) == (1, True)


def test_the_host_can_print_it_and_rebuild_its_listing(cup, monkeypatch):
    scene, winner = cup.scene, cup.state.ended.winner
    scene.app.db.exec_driver_sql("UPDATE series SET character = NULL, open = 1")
    scene.app.db.commit()
    scene.close()
    monkeypatch.chdir(scene.folder)
    assert f'ended: how "finished", winner "{winner}"' in CliRunner().invoke(app, ["log", "t1"]).output
    assert "no tournament T2" in CliRunner().invoke(app, ["log", "T2"]).output
    assert CliRunner().invoke(app, ["rebuild"]).exit_code == 0
    scene.restart()
    assert "Tournaments won: 1" in scene.say("Vika", f"!record {winner}").only


@pytest.mark.logs_errors
def test_a_damaged_journal_is_named_and_stops_no_fight(scene):
    Cup(scene, 2).ready("Ana", "Bo")
    lost = scene.app.db.exec_driver_sql("SELECT * FROM series_entries ORDER BY n DESC").first()
    scene.app.db.exec_driver_sql("DELETE FROM series_entries WHERE n = ?", (lost.n,))
    scene.app.db.commit()
    with pytest.raises(StoreProblem, match=f"T1: its entries from {lost.n} on are missing"):
        check_folder(scene.settings.data_dir)
    scene.restart()
    assert scene.say("Ana", "!yield").tags == ["[F1 over] Bo wins"]
    scene.app.db.exec_driver_sql("INSERT INTO series_entries VALUES (?, ?, ?, ?, ?)", tuple(lost))


def test_a_crash_before_or_after_any_commit_loses_nothing_that_was_acknowledged(scene, monkeypatch):
    usual = scene.say

    def crashing(nick, text, channel="#arena"):
        before = scene.app.tournaments.journals.read(1)
        scene.link.hear(nick, channel, text)  # and the commit never comes
        scene.close()
        assert "T1" not in scene.restart().text
        assert scene.app.tournaments.journals.read(1) == before
        said = usual(nick, text, channel)
        scene.close()  # with the lines still in the outbox
        scene.restart()
        scene.wait(0)
        return said

    for nick in ("Ana", "Bo", "Cy"):
        scene.arrive(nick)
    monkeypatch.setattr(scene, "say", crashing)
    cup = Cup(scene, 3)
    assert f"[T1 over] {cup.seeds[0]} wins" in cup.play_out().text
    assert scene.app.journals.last_number() == 2


@pytest.mark.parametrize("form", ["json", "html"])
def test_a_tournaments_file_is_not_written_as_text_under_another_name(scene, tmp_path, form):
    Cup(scene, 2)
    (file := tmp_path / "T1.json").write_text(scene.journal("T1"), encoding="utf-8")
    result = CliRunner().invoke(app, ["log", str(file), "--format", form])
    assert (result.exit_code, "only as text" in result.output) == (1, True)
