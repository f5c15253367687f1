"""What users stored with the release opens whole. A failure here is mended in the code, never in the fixtures."""

import asyncio
import json
import re
import sqlite3
from contextlib import closing

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from pydantic import TypeAdapter
from sqlalchemy import Column, Text

from gorbot.config.library import load_library
from gorbot.config.settings import load_settings
from gorbot.engine.chores.runner import Chores
from gorbot.engine.mail.smtp import mail_server
from gorbot.fights.events import AnyEvent
from gorbot.rules.names import Names
from gorbot.rules.registry import RULESETS
from gorbot.store.database import open_database
from gorbot.store.migrations import upgrading
from gorbot.store.people.handles import People
from gorbot.transcripts import render
from gorbot.verify.file import verify
from gorbot.wording.catalogue import standard
from gorbot.wording.voice import Narrator
from tests.released import shapes
from tests.released.conftest import only
from tests.released.scenes import PACKS, answers, finish
from tests.support.games import opening, rules
from tests.support.ircd import gorbot
from tests.support.releasing import ALL_RELEASED
from tests.support.smtp import MailServer

FIRST_OPEN = 27


def as_laid_out_today(released):
    """The words are the release's. An action is shown as a client shows it, and a line says how to check."""
    text = re.sub(r"<(\w+)> /me ", r"* \1 ", released.decode())
    check = f"To check this, open {text.partition(':')[0]}.json and your own chat log in check.html"
    if check in text:
        return released.decode()
    return text.replace("are UTC.\n", f"are UTC.\n{check}, from a mailed log or the bot's host.\n", 1)


def rows(folder, like=None):
    """Every table, by the columns that it has in `like`."""
    with closing(sqlite3.connect(folder / "logs" / "gorbot.db")) as db:
        tables = like or [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type='table'")]
        found = {}
        for table in set(tables) - {"alembic_version"}:
            columns = (
                like[table][0] if like else [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            )
            found[table] = (
                columns,
                sorted(db.execute(f"SELECT {', '.join(columns)} FROM {table}"), key=repr),
            )
        return found


def test_an_upgrade_keeps_every_row(old_folder):
    before = rows(old_folder)
    assert all(
        before[table][1] for table in ("handles", "belongings", "ratings", "letters", "sqlite_sequence")
    )
    with open_database(old_folder / "logs"):
        pass
    assert rows(old_folder, before) == before
    assert ("marcus", "marcus") in rows(old_folder)["name_words"][1]


@only("v1")
def test_a_copy_is_kept_before_upgrading_and_reading_needs_no_upgrade(old_folder, tmp_path):
    before = rows(old_folder)
    assert "Marcus wins" in gorbot("log", "F1", cwd=old_folder).stdout
    with open_database(old_folder / "logs"):
        pass
    copy = old_folder / "logs" / "gorbot-schema-0001.db"
    assert copy.stat().st_mode & 0o777 == 0o600
    (tmp_path / "logs").mkdir()
    copy.rename(tmp_path / "logs" / "gorbot.db")
    assert rows(tmp_path) == before


@only("v2")
def test_a_migration_that_rebuilds_people_loses_no_handle_owner_or_count(old_folder):
    before = rows(old_folder)
    with open_database(old_folder / "logs") as db:

        def rebuild():
            with Operations(MigrationContext.configure(db)).batch_alter_table(
                "people", recreate="always"
            ) as table:
                table.add_column(Column("motto", Text))

        upgrading.safely(db, rebuild)
        assert rows(old_folder, before) == before
        assert db.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1
        forgotten = dict(before["sqlite_sequence"][1])["people"]
        assert People(db).add("test", None) == forgotten + 1


@only("v2")
def test_a_migration_that_would_strand_rows_changes_nothing(old_folder):
    before = rows(old_folder)
    with open_database(old_folder / "logs") as db, pytest.raises(upgrading.BrokenLinks, match="handles"):
        upgrading.safely(db, lambda: db.exec_driver_sql("DELETE FROM people"))
    assert rows(old_folder, before) == before


def test_a_rebuild_gives_the_ratings_that_the_release_gave(old_folder):
    before = {table: held for table, held in rows(old_folder).items() if table in ("ratings", "characters")}
    assert gorbot("rebuild", cwd=old_folder).returncode == 0
    assert rows(old_folder, before) == before


def test_every_transcript_verifies_against_its_last_seal(written, expected, release):
    assert len(expected["seals"]) == {"v1": 40, "v2": 49, "v3": 51}[release]
    for number, seal in expected["seals"].items():
        text = written[f"F{number}.json"].decode()
        sealed = [entry["n"] for entry in json.loads(text)["entries"] if entry["hash"][:16] == seal]
        verdict = verify(text, seal)
        assert [verdict.pinned] == (sealed if seal else [None])
        if release == "v1":  # later formats log talk after the last seal
            assert verdict.pinned == (verdict.entries if seal else None)


def test_old_fights_read_as_they_did(upgraded, written, expected):
    voice = Narrator(standard(), lambda: "Proctor")
    for number in map(int, expected["seals"]):
        record = upgraded.record(number)
        assert render(record, "json", voice) == written[f"F{number}.json"].decode()
        assert render(record, "text", voice) == as_laid_out_today(written[f"F{number}.txt"])


def test_no_wording_file_changes_an_old_fight(upgraded, written):
    lying = {key: "{bot} is caught cheating." for key in standard().templates if not key.startswith("tag.")}
    voice = Narrator(standard().overridden("messages.toml", lying), lambda: "Proctor")
    for number in (2, 9, 24, 26):
        assert render(upgraded.record(number), "text", voice) == as_laid_out_today(written[f"F{number}.txt"])


@only("v1")
def test_an_old_fight_has_a_spectators_copy(upgraded, expected):
    verdict = verify(
        render(upgraded.record(21).for_spectators(ALL_RELEASED), "json", None), expected["seals"]["21"]
    )
    assert (verdict.spectator, verdict.fight.format, verdict.pinned) == (True, 1, verdict.entries)


def test_disputes_that_were_unanswered_are_listed_and_no_others(upgraded):
    fights = [upgraded.fight(number) for number in upgraded.app.journals.finished()]
    waiting = [(fight.number, name) for fight in fights for name in fight.disputes]
    assert [dispute[:2] for dispute in upgraded.app.listings.disputes("test", "#arena")] == waiting
    assert 0 < len(waiting) < sum(fight.disputed for fight in fights)


def test_waiting_mail_is_sent(upgraded):
    with MailServer() as post:
        jobs = Chores(
            upgraded.app, mail_server(upgraded.settings.mail.model_copy(update={"port": post.config["port"]}))
        )
        while asyncio.run(jobs.send_letter()):
            pass
    logs = [
        part.get_content()
        for letter in post.letters
        for part in letter.iter_attachments()
        if part.get_filename().endswith(".json")
    ]
    assert {verify(text.decode()).fight.number for text in logs} >= {1, 2, 23}


def test_records_characters_belongings_and_scores_are_as_they_were(upgraded, expected):
    assert answers(upgraded) == expected["answers"]
    assert {n: upgraded.say("Vika", f"!score F{n}").tags for n in expected["scores"]} == expected["scores"]


def test_open_fights_of_every_pack_go_on_to_their_end(upgraded, expected, release):
    assert upgraded.msg("Ko", "reveal F38 R1 Ko 3 s3cret").tags == ["[F38 R1] Ho 6 | Ko 4+1"]
    for index, pack in enumerate(PACKS):
        number = FIRST_OPEN + index
        for nick in (f"Red{index}", f"Blue{index}"):
            upgraded.arrive(nick)
        finish(upgraded, number)
        fight = upgraded.verify(number, expected["seals"][str(number)]).fight
        assert (fight.pack, fight.counts(), fight.automatic) == (pack, True, frozenset())
    upgraded.arrive("Idle")
    upgraded.arrive("Still")
    finish(upgraded, 39)
    assert upgraded.say("Op", "!void F6 on second thoughts").tags == ["[F6 over] void"]
    formats = [upgraded.verify(number).fight.format for number in (1, 6, 38, 39)]
    assert formats == [int(release.removeprefix("v")), 3, 3, 3]


def test_a_duel_that_was_open_can_grow_into_a_brawl(upgraded):
    for nick in ("Red0", "Blue0"):
        upgraded.arrive(nick)
    upgraded.say("Latecomer", "!join Red0")
    upgraded.round(Red0="!admit", Blue0="!admit")
    assert upgraded.verify(FIRST_OPEN).fight.kind == "brawl"


def test_the_config_its_pack_and_its_wording_load(old_folder):
    settings = load_settings(old_folder / "config.toml")
    library = load_library(settings)
    assert settings.networks[0].room("#docks").rewards.cap == 2
    assert library.packs["elements"].rules.tables.no_repeat
    assert "Home Stone" in library.catalogue.templates["end.honor"][0]


def test_a_released_version_of_a_ruleset_keeps_its_fields_defaults_and_limits(offered):
    """Old fights are read through these models. To change one, add a class with a higher `version`."""
    today = {f"{ruleset.logic} {ruleset.version}": ruleset for ruleset in RULESETS}
    for name, released in offered["rulesets"].items():
        assert shapes.unnamed(shapes.ruleset_shapes(today[name])) == shapes.unnamed(released), name


def test_events_keep_their_fields_and_defaults(offered):
    today = shapes.shape(TypeAdapter(AnyEvent).json_schema())["$defs"]
    for name, released in offered["events"]["$defs"].items():
        assert set(today[name].get("required", ())) <= set(released.get("required", ())), name
        for field, was in released["properties"].items():
            now = today[name]["properties"][field]
            assert set(was.get("enum", ())) <= set(now.get("enum", ())), (name, field)
            assert field == "format" or "default" not in was or was["default"] == now["default"], (
                name,
                field,
            )


@pytest.mark.parametrize("pack", ["gor", "classic", "battle"])
def test_every_blind_move_that_the_release_read_keeps_its_meaning(offered, pack):
    for names in (("Marcus", "Tarl"), ("Marcus", "Tarl", "Vika")):
        kit = {"army": "archers"} if pack == "battle" else {}
        state = opening(
            rules(pack), {name: ("Marcus" if name == "Marcus" else "Tarl", kit) for name in names}
        )
        released = offered["readings"][" ".join((pack, *names))]
        assert {
            text: rules(pack).read(state, "Marcus", text, Names(names)).order for text in released
        } == released
