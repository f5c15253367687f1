"""Things that must stay in step: code and catalogue, commands and help, schema and migrations."""

import ast
import itertools
import re
from graphlib import TopologicalSorter

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from gorbot.app import COMMANDS
from gorbot.rules.registry import LATEST
from gorbot.store.database import SCHEMA, StoreProblem, open_database
from gorbot.store.migrations import upgrading
from gorbot.store.tables.core import metadata
from gorbot.wording.catalogue import standard
from tests.support.ircd import ROOT


def _literal_keys(node):
    if isinstance(node, ast.IfExp):
        return _literal_keys(node.body) + _literal_keys(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_message_in_the_code_is_worded_with_the_values_that_it_is_given():
    calls = [
        node
        for path in (ROOT / "gorbot").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", "")
        in ("note", "Refusal", "Chatter", "NeedsTarget", "UnclearOrder", "OutOfTurn")
        and node.args
    ]
    assert len(calls) > 200
    for call in calls:
        given = {keyword.arg for keyword in call.keywords}
        for key in _literal_keys(call.args[0]):
            for template in standard().templates[standard().resolve(key)]:
                used = {re.sub("_(their|them)$", "", name) for name in re.findall(r"\{(\w+)", template)}
                assert None in given or used <= given | {"bot", "ground"}, key


def test_each_pairing_of_moves_has_six_variants_or_more():
    beats = {"cut": "thrust", "thrust": "parry", "parry": "cut"}
    for first, second in itertools.chain(beats.items(), zip(beats, beats, strict=True)):
        assert (
            len(set(standard().templates[f"duel.{'blocked' if first == second else 'hit'}.{first}.{second}"]))
            >= 6
        )


def test_no_wording_assumes_a_gender():
    for key, variants in standard().templates.items():
        assert key == "char.bad_pronouns" or not re.search(
            r"\b(he|she|him|his|hers?|himself)\b", " ".join(variants), re.IGNORECASE
        ), key


@pytest.mark.parametrize("name", sorted({command.name for command in COMMANDS.values()}))
def test_each_command_has_one_line_of_help_and_its_example_is_understood(scene, name):
    assert len(scene.say("Marcus", f"!help {name}").only.encode()) <= 420
    command = COMMANDS[name]
    if any(name in rules.verbs and rules.verbs[name].common for rules in LATEST.values()):
        scene.duel("", command="naval")  # elsewhere it is left to other bots
    said = (scene.msg if command.where == "private" else scene.say)("Marcus", f"!{command.example}")
    assert said
    assert not re.search("Did you mean|Write it like this|no term|I don't know", said.text)


@pytest.mark.parametrize("migrated", [False, True])
def test_a_new_database_and_the_migrations_make_the_same_schema(tmp_path, monkeypatch, migrated):
    if migrated:
        monkeypatch.setattr("gorbot.store.database._create", upgrading.upgrade)
    with open_database(tmp_path) as db:
        context = MigrationContext.configure(db)
        assert (context.get_current_revision(), compare_metadata(context, metadata)) == (SCHEMA, [])
        assert [
            db.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")
        ] == ["wal", 2]


def test_a_database_from_a_newer_gorbot_is_left_alone(tmp_path):
    with open_database(tmp_path) as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        db.commit()
    with pytest.raises(StoreProblem, match="newer gorbot"), open_database(tmp_path):
        pass


def test_no_module_is_in_an_import_circle_even_for_types():
    files = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "gorbot").rglob("*.py")
    }
    imports = {
        module: {
            whole if (whole := f"{node.module}.{alias.name}") in files else node.module
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }
        for module, path in files.items()
    }
    assert set(TopologicalSorter(imports).static_order()) >= set(files)
