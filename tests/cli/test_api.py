import doctest

import pytest

from gorbot import api
from gorbot.base.notes import note
from gorbot.rules.model import Due, Frozen, Mode, Reading, Score, Tables, Turn
from gorbot.transcripts.document import as_json
from tests.support.ircd import ROOT


def test_the_manuals_example_is_true_and_it_lists_every_name():
    page = ROOT / "docs" / "api.md"
    assert doctest.testfile(str(page), module_relative=False) == (0, 5)
    assert [name for name in api.__all__ if f"`{name}" not in page.read_text()] == []


def test_a_game_of_turns_plays_to_its_end_and_the_seed_fixes_its_dice():
    def play(seed):
        game = api.start_game(api.load_packs()["tirikelu"].rules, {"Marcus": {}, "Tarl": {}}, seed=seed)
        while not game.result:
            game = api.resolve_round(
                game, dict.fromkeys(game.awaited, "none" if game.state.attack else "attack full")
            )
        return game.result, game.score, game.facts

    assert play("one") == play("one") != play("two")


def test_a_bad_move_is_explained():
    game = api.start_game(api.load_packs()["gor"].rules, {"Marcus": {}, "Tarl": {}})
    with pytest.raises(api.Refusal) as refused:
        api.resolve_round(game, {"Marcus": "thrsut", "Tarl": "cut"})
    assert "stop thrust" in api.explain(refused.value)


def test_a_transcript_is_verified_even_when_too_long_to_hold(scene, tmp_path, monkeypatch):
    monkeypatch.setattr("gorbot.config.files.MAX_HELD", 10)
    monkeypatch.setattr("gorbot.journal.scanning._CHUNK", 7)
    scene.duel()
    over = scene.say("Tarl", "!yield").channel[-1]
    (tmp_path / "F1.json").write_text(as_json(scene.record()), encoding="utf-16")
    assert api.verify_transcript(tmp_path / "F1.json", over).pinned == len(scene.entries())


class Left(Frozen):
    names: tuple[str, ...]
    out: tuple[str, ...] = ()


class Highest(api.Ruleset):
    """The lowest number is out."""

    logic, tables_type, state_type = "highest", Tables, Left

    def enlist(self, terms, declared):
        return {}

    def start(self, setup, moment):
        return Turn(Left(names=[entrant.name for entrant in setup.entrants]), mark="R0")

    def awaited(self, state):
        return [Due(name, Mode.SECRET, self.moves()) for name in state.names if name not in state.out]

    def read(self, state, name, text, names, held=None):
        return Reading({"number": int(text)}, text)

    def resolve(self, state, orders, lapses, moment):
        return self.remove(state, min(orders, key=lambda name: orders[name]["number"]), "down", moment)

    def remove(self, state, name, fate, moment):
        return Turn(Left(names=state.names, out=(*state.out, name)))

    def round(self, state):
        return len(state.out) + 1

    def score(self, state):
        return [Score(label=name, shown=str(int(name not in state.out))) for name in state.names]

    def fates(self, state):
        return dict.fromkeys(state.out, "down")

    def moves(self):
        return note("rules.unsupported")


def test_a_new_ruleset_needs_ten_methods():
    rules = Highest(Tables(logic="highest"))
    game = api.resolve_round(api.start_game(rules, {"Marcus": {}, "Tarl": {}}), {"Marcus": "2", "Tarl": "7"})
    assert (game.result, rules.can_play_itself, len(api.Ruleset.__abstractmethods__)) == (
        ("win", "Tarl"),
        False,
        10,
    )
