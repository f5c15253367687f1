"""A job is all or nothing, on disk and in memory, wherever it fails."""

import sqlite3
import sys
from collections import Counter
from contextlib import closing
from inspect import CO_GENERATOR

import pytest

import gorbot
from gorbot.engine import opening
from gorbot.engine.hooks import Hooks
from gorbot.features.ratings.queries.records import Records
from gorbot.parsing.terms import agree
from gorbot.store.database import driver
from tests.support.cups import Cup

PACKAGE = gorbot.__path__[0]


class Injected(Exception):
    pass


def snapshot(scene):
    app, raw = scene.app, driver(scene.app.db)
    tables = [name for (name,) in raw.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    return {
        **{table: raw.execute(f"SELECT * FROM {table}").fetchall() for table in tables},
        "open": {n: (b.fight.head, dict(b.parties)) for n, b in app.open_fights.sittings.items()},
        "seats": [[b.fight.number for b in app.open_fights.of(person)] for person in range(9)],
        "users": [app.networks["test"].identities.user_of(person) for person in range(9)],
        "journals": [
            {n: (one.state, one.last) for n, one in kind.held.items()}
            for kind in (app.tournaments, app.titles)
        ],
        "unsent": [app.delivery.backlog(number) for number in range(9)],
    }


def failing_at(step, action):
    """Raise at the job's so-manyth call into gorbot. False if it made fewer. A loop counts for one turn."""
    calls, inside, seen = 0, False, Counter()

    def trace(frame, event, argument):
        nonlocal calls, inside
        code = frame.f_code
        if code.co_name == "guard":  # entered once as the job begins, and again as it ends
            inside = not inside
        elif code.co_name == "__annotate__":  # Python 3.14 evaluates annotations late, and hides their errors
            pass
        elif inside and code.co_filename.startswith(PACKAGE) and not code.co_flags & CO_GENERATOR:
            seen[site := (id(code), id(frame.f_back.f_code), frame.f_back.f_lasti)] += 1
            if frame.f_back.f_code.co_name != "guard" and seen[site] == 1:
                calls += 1
            if calls == step:
                raise Injected

    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(None)
    return calls >= step


def a_death_match(scene):
    scene.duel("poses=off stakes=death")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.msg("Marcus", "cut")


def a_fighter_is_back(scene):
    a_death_match(scene)
    scene.depart("Tarl")
    scene.arrive("Tarl_")


def a_finished_fight(scene):
    a_death_match(scene)
    scene.say("Tarl", "!yield")


def a_final_is_due(scene):
    scene.say("Op", "!title new Crown")
    Cup(scene, 2, "prize=Crown").ready("Ana")


def a_final(scene):
    a_final_is_due(scene)
    scene.say("Bo", "!tourney ready")


@pytest.mark.logs_errors
@pytest.mark.parametrize(
    ("before", "nick", "channel", "text", "result"),
    [
        (lambda scene: None, "Marcus", "#arena", "!duel Tarl caller=Vika", "Marcus challenges Tarl"),
        (a_death_match, "Tarl", None, "thrust", "[F1 R2] Marcus 6 | Tarl 4"),
        (a_death_match, "Tarl", "#arena", "!yield", "[F1 over] Marcus wins"),
        (a_death_match, "Op", "#arena", "!seat Tarl Vika", "keeps the seat"),
        (a_fighter_is_back, "Op", "#arena", "!seat Tarl Vika", "moves a seat"),
        (a_fighter_is_back, "Op", "#arena", "!merge Tarl Tarl_", "are joined"),
        (a_finished_fight, "Op", "#arena", "!void F1 unfair", "[F1 over] void"),
        (a_finished_fight, "Tarl", None, "forget me", "I hold no address"),
        (a_final_is_due, "Bo", "#arena", "!tourney ready", "[F1 R0]"),
        (a_final, "Bo", "#arena", "!yield", "Ana takes the title Crown"),
    ],
)
def test_an_error_at_every_fourth_step_leaves_nothing_behind(
    scene, monkeypatch, before, nick, channel, text, result
):
    monkeypatch.setattr("gorbot.engine.transaction.log.disabled", True)  # a thousand tracebacks are slow
    before(scene)
    scene.wait("1s")
    was = snapshot(scene)
    for step in range(1, 5000, 4):
        start = len(scene.everything)
        failed = failing_at(step, lambda: scene.link.hear(nick, channel, text))
        scene.settle()
        said = " ".join(line for _, line in scene.everything[start:])
        if not failed:
            break
        assert snapshot(scene) == was, step
        assert len(scene.everything) == start + 1 and "went wrong" in said, (step, said)
    assert step > 20
    assert result in said


@pytest.mark.logs_errors
def test_a_failed_job_takes_none_of_its_neighbours_with_it(scene, monkeypatch):
    a_death_match(scene)
    scene.say("Vika", "!spar poses=off")
    with monkeypatch.context() as patch:
        patch.setattr(Records, "_add", lambda *_: 1 / 0)
        said = scene.during(
            lambda: scene.link.hear("Vika", "#arena", "!char new Elinor"),  # a row, written at once
            lambda: scene.link.hear("Vika", None, "cut"),  # entries, still gathered
            lambda: scene.link.hear("Tarl", "#arena", "!yield"),
            lambda: scene.link.hear("Tarl", None, "thrust"),
        )
    assert [tag[:7] for tag in said.tags] == ["[F2 R1]", "[F1 R2]"]
    scene.restart()
    assert (scene.fight().round, scene.fight(2).round, scene.app.journals.finished()) == (3, 2, [])
    assert "Elinor" in scene.say("Vika", "!char").only


def test_forgetting_is_finished_once_the_reader_has_gone(scene):
    def traces():
        return [
            path.name
            for path in scene.settings.data_dir.glob("gorbot.db*")
            if b"tarl.example" in path.read_bytes()
        ]

    scene.say("Tarl", "!char")
    with closing(sqlite3.connect(scene.settings.data_dir / "gorbot.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM handles").fetchall()
        scene.msg("Tarl", "forget me")
        scene.wait("5s")
        assert traces()
    scene.wait("2s")
    assert traces() == []


def test_a_job_can_open_a_fight_and_a_feature_hears_it_end_and_be_overturned(scene):
    app, heard = scene.app, []
    app.add(Hooks()).decided = lambda decided: heard.append((decided.ended, decided.overturned))
    agreement = agree(app.library.packs["gor"], {"poses": "off"}, {})
    op, *fighters = map(scene.link.user, ("Op", "Marcus", "Tarl"))
    said = scene.during(
        lambda: opening.challenge(app, app.networks["test"], "#arena", "duel", agreement, op, fighters)
    )
    assert "Marcus against Tarl" in said.only
    for nick, text in (("Marcus", "!accept"), ("Tarl", "!accept"), ("Tarl", "!yield"), ("Op", "!void F1 no")):
        scene.say(nick, text)
    assert [news for news in heard if any(news)] == [(True, False), (False, True)]
