"""A restore keeps what it replaces, undoes no removal, and leads to no number being used twice."""

import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from gorbot.parsing import phrases
from gorbot.store.database import StoreProblem, open_database, read_database
from gorbot.store.publication import Publication
from gorbot.store.releases import ReleasedWords
from tests.support.hosting import ADDRESS, PUBLIC, command, do_chores, give_address, holding, person
from tests.support.releasing import release
from tests.support.scene import Scene
from tests.web.pages.reader import Reader

NEXT_DAY = 1_800_090_000_000


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    """b.db was made with F1 and F2 over and F3 open. F1 and F3 were then unlisted, and Tarl was forgotten."""
    folder = tmp_path_factory.mktemp("lived")
    (folder / "config.toml").write_text(
        '[backups]\nfolder = "safe"\n[[networks]]\nname = "test"\nhost = "localhost"\nchannels = ["#arena"]\n'
        'rooms."#arena".publish = "scenes"\n'
    )
    with closing(Scene(folder, network=PUBLIC, backups={"folder": "safe"})) as scene:
        scene.beat("Marcus", "Vika")
        scene.beat("Tarl", "Vika")
        give_address(scene)
        scene.say("Marcus", "!duel Vika poses=off")
        scene.say("Vika", "!accept")
        do_chores(scene)
        command(folder, "backup", "b.db")
        scene.say("Vika", "!yield")
        scene.say("Marcus", "!unlist F1 F3")
        scene.msg("Tarl", "forget me")
        scene.beat("Rask", "Vika")
        scene.say("Op", "!title new First Sword")
        scene.say("Op", "!tourney new Cup")
        scene.say("Rask", "!scene start The march")
        do_chores(scene)
        assert Publication(scene.app.db).level_of(4)
    return folder


@pytest.fixture
def folder(lived, tmp_path):
    return shutil.copytree(lived, tmp_path / "a bot")


def public(db):
    return [number for number in range(1, 9) if Publication(db).level_of(number)]


def by_hand(folder):
    (folder / "logs").rename(folder / "old")
    (folder / "logs").mkdir()
    shutil.copy(folder / "b.db", folder / "logs" / "gorbot.db")


def lose_all_but_the_backups(folder):
    for name in ("logs", ".logs-removals"):
        shutil.rmtree(folder / name)


@pytest.mark.parametrize(
    "mishap",
    [
        lambda folder: None,
        lambda folder: (folder / "logs" / "gorbot.db").write_bytes(b"ruined"),
        lambda folder: (folder / "logs" / "gorbot.db").unlink(),
        lose_all_but_the_backups,
        by_hand,
    ],
)
def test_removals_stand_and_no_number_is_used_twice(folder, stage, mishap):
    with read_database(folder / "logs") as db:
        counts = dict(db.exec_driver_sql("SELECT name, seq FROM sqlite_sequence").all())
    mishap(folder)
    if mishap is by_hand:
        shutil.rmtree(folder / "safe")
    else:
        command(folder, "restore", "b.db")
        with read_database(folder / "logs") as db:
            assert public(db) == []  # before any bot has run
    scene = stage(folder, network=PUBLIC, backups={"folder": "safe"}, now=NEXT_DAY)
    scene.wait("1s")
    assert (public(scene.app.db), scene.fight(3).publish, scene.fight(3).ended) == ([], "", None)
    assert holding(folder / "logs", ADDRESS, "tarl.example") == []
    assert "F5" in scene.say("Ko", "!spar").text
    scene.say("Op", "!title new Second Sword")
    scene.say("Op", "!tourney new Shield")
    scene.say("Ho", "!scene start The march")
    assert (*scene.app.titles.held, *scene.app.tournaments.held, *scene.app.scenes.held) == (2, 2, 2)
    assert person(scene, "Ko") == counts["people"] + 1
    assert scene.fight(5).players["Ko"].character == counts["characters"] + 1


def test_the_site_is_not_written_from_a_backup_that_was_put_in_place_by_hand(folder):
    by_hand(folder)
    command(folder, "site", "www")
    assert not list((folder / "www").rglob("F[0-9]*"))


def test_the_record_names_nobody_and_a_torn_line_spoils_no_other(folder, stage):
    records = list(folder.rglob("removals-*.txt"))
    assert len(records) == 3
    for record in records:
        assert not {"tarl", "marcus", "vika", "example"} & set(record.read_text().lower().split())
        record.write_bytes(record.read_bytes().replace(b"\n", b"\r\n") + b"\0\xff\nforget 1 0a")
    with closing(Scene(folder, network=PUBLIC, now=NEXT_DAY)) as scene:
        assert "F4 is unlisted" in scene.say("Op", "!unlist F4").text
        assert person(scene, "Marcus") == 1
    by_hand(folder)
    scene = stage(folder, network=PUBLIC, now=NEXT_DAY)
    assert (public(scene.app.db), scene.app.db.exec_driver_sql("SELECT min(id) FROM people").scalar()) == (
        [],
        1,
    )
    assert scene.app.db.exec_driver_sql("SELECT 1 FROM removals WHERE kind = 'unlist' AND subject = 4").all()


def test_it_keeps_the_database_its_log_and_the_transcripts_that_the_backup_lacks(folder):
    logs = folder / "logs"
    before = {"gorbot.db": b"ruined", "gorbot.db-wal": b"the newest moves"}
    before |= {path.name: path.read_bytes() for path in logs.glob("F[34].*")}
    for name in ("gorbot.db", "gorbot.db-wal"):
        (logs / name).write_bytes(before[name])
    said = command(folder, "restore", "b.db")
    (kept,) = logs.glob("replaced-*")
    assert kept.name in said
    assert {path.name: path.read_bytes() for path in kept.iterdir() if "-shm" not in path.name} == before
    assert sorted(path.name for path in logs.glob("F*.json")) == ["F1.json", "F2.json"]


def test_what_was_set_aside_can_be_restored_in_its_turn(folder):
    command(folder, "restore", "b.db")
    assert "Rask" not in command(folder, "fights")
    command(folder, "restore", next(folder.glob("logs/replaced-*/gorbot.db")))
    assert "Rask" in command(folder, "fights")
    assert len(list(folder.glob("logs/replaced-*"))) == 2


def test_it_refuses_a_bad_backup_or_a_running_bot_and_changes_nothing(folder):
    good = (folder / "b.db").read_bytes()
    (folder / "short.db").write_bytes(good[:-1])
    (folder / "empty.db").touch()
    (folder / "changed.db").write_bytes(good.replace(b'"kind":"seeded"', b'"kind":"seedeD"'))
    with closing(sqlite3.connect(folder / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    for name, why in {
        "short.db": "cut short",
        "empty.db": "cut short",
        "changed.db": "does not match its hash",
        "config.toml": "not a database",
        "other.db": "not gorbot's database",
        "none.db": "There is no file",
        "logs/gorbot.db": "the live database",
    }.items():
        assert why in command(folder, "restore", name, code=1)
    with open_database(folder / "logs"):
        assert "Stop it, and then restore" in command(folder, "restore", "b.db", code=1)
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    "dies_at", ["gorbot.db", "gorbot.db-wal", "F4.json", "replaced-unfinished", "the last"]
)
def test_a_restore_that_is_killed_loses_nothing_and_a_second_finishes_it(folder, monkeypatch, dies_at):
    logs = folder / "logs"
    (logs / "gorbot.db").write_bytes(b"ruined")
    (logs / "gorbot.db-wal").write_bytes(b"the newest moves")

    def dying(move):
        def moved(path, target):
            if path == Path("logs", dies_at) or (dies_at == "the last" and target == Path("logs/gorbot.db")):
                patch.setattr(shutil, "rmtree", lambda *_, **__: None)  # the dead clear nothing up
                raise Killed
            return move(path, target)

        return moved

    with monkeypatch.context() as patch, pytest.raises(Killed):
        for name in ("replace", "rename"):
            patch.setattr(Path, name, dying(getattr(Path, name)))
        command(folder, "restore", "b.db")
    assert dies_at == "gorbot.db" or "gorbot restore safe/gorbot-" in command(folder, "fights", code=1)
    command(folder, "restore", "b.db")
    (kept,) = logs.glob("replaced-*")
    assert {"gorbot.db", "gorbot.db-wal", "F4.json"} <= {path.name for path in kept.iterdir()}
    assert "F3" in command(folder, "fights")
    assert not list(logs.glob("*.partial"))


def test_with_no_config_a_database_one_byte_short_has_a_backup_from_its_first_day(tmp_path):
    with closing(Scene(tmp_path)) as scene:
        do_chores(scene)
        scene.beat("Marcus", "Tarl")
        do_chores(scene)
    database = tmp_path / "logs" / "gorbot.db"
    database.write_bytes(database.read_bytes()[:-1])
    (tmp_path / "logs" / "backups" / "gorbot-2027-01-16.db").write_bytes(database.read_bytes()[:-5000])
    advice = command(tmp_path, "run", "irc://127.0.0.1:1/#arena", code=1).partition("run: gorbot ")[2]
    assert advice == "restore logs/backups/gorbot-2027-01-15.db\n"
    command(tmp_path, *shlex.split(advice))
    assert "Marcus wins" in command(tmp_path, "fights")


def test_the_advice_names_the_config_and_can_be_pasted(folder):
    (folder / "logs" / "gorbot.db").unlink()
    said = command(folder.parent, "fights", "--config", "a bot/config.toml", code=1)
    command(folder.parent, *shlex.split(said.partition("run: gorbot ")[2]))
    assert "Marcus wins" in command(folder, "fights")


def test_a_lost_database_is_not_begun_afresh_though_it_has_no_transcripts(tmp_path):
    with closing(Scene(tmp_path)) as scene:
        scene.say("Tarl", "!char")
    (tmp_path / "logs" / "gorbot.db").unlink()
    with pytest.raises(StoreProblem, match="empty or missing"), open_database(tmp_path / "logs"):
        pass


def restored(scene, stage, **settings):
    scene.close()
    command(scene.folder, "restore", "b.db")
    return stage(scene.folder, now=scene.now, **settings)


def test_a_forgotten_person_leaves_the_fight_title_and_tournament_that_the_backup_has_them_in(
    tmp_path, stage
):
    scene = Scene(tmp_path, network=PUBLIC)
    scene.say("Tarl", "!char")
    scene.say("Op", "!title new First Sword")
    scene.say("Op", "!title award First Sword Tarl")
    scene.say("Op", "!tourney new Cup")
    scene.say("Tarl", "!tourney join")
    scene.duel("poses=off stakes=death")
    assert scene.app.titles.held[1].state.holder and scene.app.tournaments.held[1].state.entrants
    command(tmp_path, "backup", "b.db")
    scene.say("Op", "!void F1 a muddle")
    scene.msg("Tarl", "forget me")
    scene = restored(scene, stage, network=PUBLIC)
    assert (scene.fight().ended.how, public(scene.app.db)) == ("void", [])
    assert not (scene.app.titles.held[1].state.holder or scene.app.tournaments.held[1].state.entrants)


def test_a_challenge_that_was_unlisted_later_is_not_published_when_it_is_accepted(tmp_path, stage):
    scene = Scene(tmp_path, network=PUBLIC)
    scene.say("Marcus", "!duel Tarl")
    command(tmp_path, "backup", "b.db")
    scene.say("Marcus", "!unlist F1")
    scene = restored(scene, stage, network=PUBLIC)
    scene.say("Tarl", "!accept")
    assert (scene.fight().running, public(scene.app.db)) == (True, [])


@pytest.mark.parametrize("backed_up", ["before", "after"])
def test_a_replaced_phrase_or_address_stays_gone_and_a_later_one_is_kept(tmp_path, stage, backed_up):
    scene = Scene(tmp_path)
    give_address(scene)
    scene.msg("Tarl", "phrase")
    command(tmp_path, "backup", "b.db")
    scene.msg("Tarl", "phrase")
    give_address(scene, address="new@koroba.example")
    query = "SELECT email, phrase FROM people"
    newer = scene.app.db.exec_driver_sql(query).all()
    if backed_up == "after":
        command(tmp_path, "backup", "b.db")
    scene = restored(scene, stage)
    assert scene.app.db.exec_driver_sql(query).all() == (newer if backed_up == "after" else [(None, None)])


def merged(scene):
    scene.depart("Tarl")
    scene.arrive("Tarl_", "tarl@phone.example")
    scene.say("Op", "!merge Tarl Tarl_")


def test_someone_who_was_two_people_in_the_backup_is_forgotten_as_both(tmp_path, stage):
    scene = Scene(tmp_path)
    scene.beat("Marcus", "Tarl")
    give_address(scene)
    command(tmp_path, "backup", "b.db")
    merged(scene)
    scene.msg("Tarl_", "forget me")
    restored(scene, stage).wait("1s")
    assert holding(tmp_path, ADDRESS, "tarl.example") == ["b.db"]


def test_a_phrase_that_was_shown_after_a_recovery_is_no_good_in_a_backup_from_before_it(tmp_path, stage):
    scene = Scene(tmp_path)
    scene.beat("Marcus", "Tarl")
    (phrase,) = phrases.within(scene.msg("Tarl", "phrase").only)
    command(tmp_path, "backup", "b.db")
    scene.depart("Tarl")
    scene.msg("Rask", f"recover {phrase}")
    scene.say("Rask", f"oops {phrase}")
    assert restored(scene, stage).app.people.by_phrase("test", phrases.hashed(phrase)) is None


def test_a_merge_that_was_undone_is_undone_again(tmp_path, stage):
    scene = Scene(tmp_path)
    scene.beat("Marcus", "Tarl")
    tarl = person(scene, "Tarl")
    merged(scene)
    scene.beat("Marcus", "Tarl_")
    command(tmp_path, "backup", "b.db")
    scene.say("Op", "!unmerge Tarl_")
    scene = restored(scene, stage)
    scene.wait("1s")
    assert (scene.app.journals.parties(1)["Tarl"].person, scene.fight(2).is_void()) == (tarl, True)


def test_words_that_an_unmerge_took_back_stay_withheld(tmp_path, stage):
    scene = Scene(tmp_path)
    scene.duel("")
    scene.say("Tarl", "/me draws steel and waits.")
    scene.say("Marcus", "!yield")
    merged(scene)
    release(scene, "Tarl_")
    assert ReleasedWords(scene.app.db).states(1)
    command(tmp_path, "backup", "b.db")
    scene.say("Op", "!unmerge Tarl_")
    assert ReleasedWords(restored(scene, stage).app.db).states(1) == {}


def test_the_removals_of_another_database_touch_nobody(folder, tmp_path, stage):
    (tmp_path / "other").mkdir()
    with closing(Scene(tmp_path / "other", seed=2, network=PUBLIC)) as other:
        other.beat("Marcus", "Vika")
        other.beat("Tarl", "Vika")
        command(other.folder, "backup", folder / "other.db")
    command(folder, "restore", "other.db", "--republish")
    scene = stage(folder, network=PUBLIC)
    assert (public(scene.app.db), bool(scene.app.journals.parties(2)["Tarl"].person)) == ([1, 2], True)


@pytest.mark.logs_errors
def test_a_removal_that_cannot_be_recorded_is_not_said_to_be_done(stage):
    scene = stage(network=PUBLIC)
    scene.beat("Marcus", "Tarl")
    records = list(scene.folder.rglob("removals-*.txt"))
    for record in records:
        record.unlink()
        record.mkdir()
    assert "unlisted" not in scene.say("Tarl", "!unlist F1").text
    assert public(scene.app.db) == [1]
    records[0].rmdir()
    assert "unlisted" in scene.say("Tarl", "!unlist F1").text
    assert {"unlist", "F", "people"} <= set(records[0].read_text().split())


@pytest.mark.logs_errors
def test_a_removal_whose_commit_failed_is_not_made_at_the_next_start(stage, monkeypatch):
    def full(db):
        raise sqlite3.OperationalError("database or disk is full")

    scene = stage(network=PUBLIC)
    scene.beat("Marcus", "Tarl")
    with monkeypatch.context() as patch:
        patch.setattr("gorbot.engine.transaction.commit", full)
        scene.msg("Tarl", "forget me")
    scene.restart()
    assert public(scene.app.db) == [1]


def lose_the_record(folder):
    (record,) = (folder / "logs").rename(folder / "lost").glob("removals-*.txt")
    for lost in ("safe", ".logs-removals"):
        shutil.rmtree(folder / lost, ignore_errors=True)
    return record


def public_after(folder, *restore):
    said = command(folder, "restore", *restore)
    with read_database(folder / "logs") as db:
        return public(db), "b.db --republish" in said


def test_with_no_record_nothing_is_public_after_any_restore_until_the_host_says_so(folder):
    lose_the_record(folder)
    assert public_after(folder, "b.db") == ([], True)
    assert "Marcus wins" in command(folder, "fights")
    assert public_after(folder, "b.db") == ([], True)
    assert public_after(folder, "b.db", "--republish") == ([1, 2, 3], False)
    assert public_after(folder, "b.db") == ([1, 2, 3], False)


@pytest.mark.parametrize("put_in", ["logs", "."])
def test_a_copy_of_the_record_may_be_stale_so_it_does_not_keep_the_site(folder, put_in):
    with closing(Scene(folder, network=PUBLIC, backups={"folder": "safe"}, now=NEXT_DAY)) as scene:
        command(folder, "backup", "b.db")
        (record,) = folder.glob("logs/removals-*.txt")
        stale = record.read_bytes()
        scene.say("Op", "!unlist F4")
    lose_the_record(folder)
    (folder / put_in).mkdir(exist_ok=True)
    (folder / put_in / record.name).write_bytes(stale)
    assert "a copy of it may lack" in command(folder, "restore", "b.db")
    assert public_after(folder, "b.db") == ([], True)


@pytest.mark.parametrize("lost", [["logs/gorbot.db", "safe"], ["logs", "safe"], ["logs", ".logs-removals"]])
def test_the_bots_own_record_keeps_the_site(folder, lost):
    command(folder, "backup", "b.db")
    for n, name in enumerate(lost):
        (folder / name).rename(folder / f"lost{n}")
    assert public_after(folder, "b.db") == ([4], False)


def test_republishing_applies_a_record_that_has_turned_up(folder):
    with closing(Scene(folder, network=PUBLIC, backups={"folder": "safe"}, now=NEXT_DAY)) as scene:
        scene.beat("Marcus", "Vika")
        command(folder, "backup", "b.db")
        scene.say("Op", "!unlist F4")
    record = lose_the_record(folder)
    assert public_after(folder, "b.db") == ([], True)
    shutil.copy(record, folder / "logs")
    assert public_after(folder, "b.db", "--republish") == ([5], False)


def test_with_no_record_only_what_begins_after_the_restore_reaches_the_site(tmp_path, stage):
    scene = Scene(tmp_path, network=PUBLIC)
    give_address(scene)
    scene.app.mail_queue.letters.add(person(scene, "Tarl"), ADDRESS, scene.now, 1, None, NEXT_DAY)
    scene.msg("Tarl", "publish live")
    scene.duel("")
    scene.say("Tarl", "/me draws steel and waits.")
    scene.say("Marcus", "!yield")
    release(scene, "Tarl")
    scene.say("Op", "!title new First Sword")
    scene.say("Op", "!tourney new Cup")
    scene.say("Marcus", "!duel Tarl")
    tables = ("published", "released_words", "live_writers", "letters")
    assert not [one for one in tables if not scene.app.db.exec_driver_sql(f"SELECT 1 FROM {one}").all()]
    command(tmp_path, "backup", "b.db")
    scene.close()
    lose_the_record(tmp_path)
    assert public_after(tmp_path, "b.db") == ([], True)
    scene = Scene(tmp_path, now=scene.now, network=PUBLIC)
    assert not any(scene.app.db.exec_driver_sql(f"SELECT 1 FROM {table}").all() for table in tables)
    scene.say("Tarl", "!accept")
    scene.beat("Rask", "Vika")
    scene.say("Op", "!title new Second Sword")
    assert (scene.fight(2).running, public(scene.app.db)) == (True, [3])
    pages = ("/tournaments/T1", "/titles/C1", "/titles/C2")
    assert [Reader(scene).get(page).status for page in pages] == [404, 404, 200]
    command(tmp_path, "backup", "b.db")
    assert public(restored(scene, stage, network=PUBLIC).app.db) == [3]


def test_a_host_with_no_site_is_told_nothing_of_one(tmp_path):
    with closing(Scene(tmp_path)) as scene:
        scene.beat("Marcus", "Tarl")
        scene.say("Op", "!title new First Sword")
        command(tmp_path, "backup", "b.db")
    lose_the_record(tmp_path)
    assert public_after(tmp_path, "b.db") == ([], False)


def test_a_deleted_character_stays_deleted_though_the_backup_has_it_in_a_challenge(tmp_path, stage):
    scene = Scene(tmp_path)
    scene.say("Marcus", "!char new Bosk")
    scene.say("Marcus", "!duel Tarl poses=off")
    command(tmp_path, "backup", "b.db")
    scene.say("Tarl", "!decline")
    assert "Bosk" in scene.say("Marcus", "!char delete Bosk").only
    scene = restored(scene, stage)
    scene.say("Tarl", "!accept")
    scene.say("Tarl", "!yield")
    assert scene.fight().ended
    assert "Bosk" not in scene.say("Marcus", "!char list").only


@pytest.mark.parametrize("deleted_again", [False, True])
def test_a_character_that_an_unmerge_brought_back_outlasts_a_restore(tmp_path, stage, deleted_again):
    scene = Scene(tmp_path)
    scene.say("Tarl", "!char new Bosk")
    command(tmp_path, "backup", "b.db")
    scene.depart("Tarl")
    scene.arrive("Rask")
    scene.say("Op", "!merge Tarl Rask")
    assert "deleted" in scene.say("Rask", "!char delete Bosk").only
    assert "now back: Bosk" in scene.say("Op", "!unmerge Rask").text
    if deleted_again:
        scene.arrive("Tarl")
        scene.say("Op", "!merge Tarl Tarl")
        assert "deleted" in scene.say("Tarl", "!char delete Bosk").only
    (bosk,) = restored(scene, stage).app.characters.called("test", "Bosk")
    assert (bosk.person is None) == deleted_again


@pytest.mark.parametrize("name", ["gorbot.db", "gorbot.db-wal"])
def test_no_receipt_is_given_for_a_move_in_a_database_that_was_deleted(scene, name, caplog):
    scene.duel()
    (scene.app.settings.data_dir / name).unlink()
    assert "locked" not in scene.msg("Tarl", "cut").text
    assert "deleted, moved or replaced" in caplog.text
    caplog.clear()
