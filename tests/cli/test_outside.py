"""What the bot needs of SQLite and of its libraries."""

import re
import sqlite3

import pytest
from typer.testing import CliRunner

from gorbot.base.problems import FileProblem
from gorbot.cli import app
from gorbot.cli.checkup import check_all
from gorbot.config.settings import settings_from_url
from gorbot.store.database import open_database
from tests.support.ircd import ROOT, free_port

# As SQL, and as SQLAlchemy spells them.
NEWER_THAN_3_26 = re.compile(
    r"\bFILTER ?\(|NULLS (?:FIRST|LAST)|\bRETURNING\b|\b(?i:iif|unixepoch)\(|DROP COLUMN|->>|VACUUM INTO|MATERIALIZED"
    r"|(?:RIGHT|FULL)(?: OUTER)? JOIN|IS (?:NOT )?DISTINCT FROM|\bsqlite_schema\b|sqlite_strict|\bComputed\("
    r"|\)\.filter\(|nulls_(?:first|last)\(|\.returning\(|\bop\.drop_column\("
)


def test_no_query_or_migration_needs_a_newer_sqlite_than_3_26():
    sources = {
        path.name: path.read_text(encoding="utf-8") for path in (ROOT / "gorbot" / "store").rglob("*.py")
    }
    assert [(name, found) for name, text in sources.items() for found in NEWER_THAN_3_26.findall(text)] == []


def test_an_older_sqlite_is_named_by_check_and_at_the_start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.22.0")
    said = r"needs SQLite 3\.26 or later.* has 3\.22\.0\."
    checked = dict(check_all(settings_from_url(f"irc://127.0.0.1:{free_port()}/#arena")))
    assert re.search(said, checked["database"] or "")
    with pytest.raises(FileProblem, match=said), open_database(tmp_path):
        pass


@pytest.mark.parametrize("command", ["", *(command.callback.__name__ for command in app.registered_commands)])
def test_help_works_and_shows_no_value_for_a_flag(command):
    ran = CliRunner().invoke(app, [*command.replace("_", "-").split(), "--help"])
    assert (ran.exit_code, "--help" in ran.stdout, "bool" in ran.stdout.lower()) == (0, True, False)
