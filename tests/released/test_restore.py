"""A release's database restores, and `forget me` reaches the copy that its upgrade leaves."""

import shutil
import sqlite3
from contextlib import closing

from gorbot.store.database import read_database
from gorbot.store.journals import Journals
from tests.released.conftest import only
from tests.support.hosting import command, holding, person

pytestmark = only("v1", "v2")  # those that need an upgrade, and kept no record of removals

NUMBERED = "SELECT id FROM people ORDER BY id"


def test_forget_me_reaches_the_copy_from_before_the_upgrade_and_outlasts_a_restore(upgraded, written):
    folder, tarl = upgraded.folder, person(upgraded, "Tarl")
    (copy,) = folder.glob("logs/gorbot-schema-*.db")
    assert copy.name in holding(folder / "logs", "tarl.example")
    for bout in upgraded.app.open_fights.of(tarl):
        upgraded.say("Op", f"!void {bout.fight.id} to make way")
    upgraded.say("Op", "!merge Tarl Tarl")  # an upgrade is a gap
    assert "Done" in upgraded.msg("Tarl", "forget me").to("Tarl")[-1]
    assert holding(folder / "logs", "tarl.example") == []
    upgraded.close()
    (folder / "b.db").write_bytes(written["logs/gorbot.db"])
    command(folder, "restore", "b.db")
    assert holding(folder / "logs", "tarl.example") == []
    assert "Marcus wins" in command(folder, "log", "F1")


def test_what_was_removed_under_the_release_stays_removed(old_folder, release):
    live = old_folder / "logs" / "gorbot.db"
    shutil.copy(live, old_folder / "b.db")
    with closing(sqlite3.connect(live)) as db, db:
        db.execute("PRAGMA foreign_keys=ON")
        db.execute("DELETE FROM people WHERE id = 2")
        ended = "FROM published WHERE ended_at IS NOT NULL"
        assert release == "v1" or db.execute(f"DELETE {ended}").rowcount
        people = db.execute(NUMBERED).fetchall()
    command(old_folder, "restore", "b.db")
    with read_database(old_folder / "logs") as db:
        assert db.exec_driver_sql(NUMBERED).all() == people
        assert not db.exec_driver_sql(f"SELECT fight {ended}").all()
        assert list(Journals(db).read(1))
