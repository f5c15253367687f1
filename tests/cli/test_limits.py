"""Files that are far too deep, long or many get one clear line."""

import itertools
import re

import pytest

from gorbot import api
from gorbot.base.problems import FileProblem
from gorbot.config.library import load_packs
from gorbot.transcripts.document import as_json
from tests.config.test_files import MINIMAL, load
from tests.support.ircd import gorbot

TOO_MUCH = {
    "dots": ("a." * 3000 + "a = 1", "line .*limit of 16 levels"),
    "quoted dots": ("[" + "'a' . " * 900 + "a]", "line .*limit of 16 levels"),
    "lists": ("a = " + "[" * 300 + "]" * 300, "limit of 16 levels"),
    "endless lists": ("a = " + "[" * 9000, "limit of 16 levels"),
    "tables": ("a = " + "{ a.a = " * 10 + "1" + " }" * 10, "limit of 16 levels"),
    "number": ("version = 0x" + "f" * 9000, "version: keep a number to 19 digits"),
    "key": ('"' + "a." * 9000 + '" = 1', "keep a key to 200 characters"),
    "text": ('a = "' + "a" * 10_001 + '"', "a: keep a text to 10,000 characters"),
    "endless line": ("a =" + " " * 20_000 + "@", r"a: Invalid value \(at line"),
    "endless key": ("a" * 20_000 + " = @", r"Invalid value \(at line"),
}


@pytest.mark.parametrize("name", ["config.toml", "packs/house.toml", "messages.toml"])
@pytest.mark.parametrize(("text", "message"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_a_hosts_file_past_a_limit_is_refused_in_one_short_line(tmp_path, name, text, message):
    with pytest.raises(FileProblem, match=f"{name}: .*{message}") as problem:
        load(tmp_path, **{name: text})
    assert len(str(problem.value)) < len(str(tmp_path)) + 200


def test_so_is_one_with_too_many_values(tmp_path):
    with pytest.raises(FileProblem, match="limit of 100,000 values"):
        load(tmp_path, MINIMAL + "proctors = [" + "1," * 100_000 + "]")


def test_the_largest_pack_and_a_text_full_of_dots_are_within_the_limits(tmp_path):
    moves = [f"m{n}" for n in range(200)]
    row = ", ".join(f'{move} = "blocked"' for move in moves)
    pack = 'default_class = "a"\nclasses.a.power = 3\n' + "".join(
        f"outcomes.{m} = {{ {row} }}\n" for m in moves
    )
    pack += "".join(f'[[moves]]\nid = "{move}"\nname = "{move}"\n' for move in moves)
    wording = 'end.honor = "So, ' + "a. " * 15 + "." * 50 + '"'
    _, library = load(tmp_path, **{"packs/big.toml": pack, "messages.toml": wording})
    assert (len(library.packs["big"].tables["moves"]), library.catalogue.reworded()) == (200, ["end.honor"])


@pytest.mark.parametrize(("length", "places"), [(21, [""]), (4, ["a.", "b.", "c."])], ids=["chain", "tree"])
def test_extends_makes_only_so_many_copies(tmp_path, length, places):
    names = [*(f"p{n}" for n in range(length)), "gor"]
    for name, parent in itertools.pairwise(names):
        (tmp_path / f"{name}.toml").write_text("".join(f'{place}extends = "{parent}"\n' for place in places))
    with pytest.raises(FileProblem, match=r"p0\.toml: extends: .*limit of 20"):
        load_packs(tmp_path)


def test_a_folder_holds_only_so_many_packs(tmp_path):
    for n in range(501):
        (tmp_path / f"p{n}.toml").write_text('extends = "gor"')
    with pytest.raises(FileProblem, match="limit of 500 packs"):
        load_packs(tmp_path)


@pytest.fixture
def transcript(scene, tmp_path):
    scene.duel()
    (tmp_path / "F1.json").write_text(as_json(scene.record()), encoding="utf-8")
    return tmp_path / "F1.json"


@pytest.mark.parametrize(
    ("line", "times", "message"),
    [
        ("a\n", 1_000_001, "limited to 50 MB and 1,000,000 lines"),
        ("\r", 1_000_001, "limited to 50 MB and 1,000,000 lines"),
        ("\r", 200_000, "no line tagged"),
        ("\n", 100_000, "no line tagged"),
        ("<Proctor> [F1 R1] locked: cut\n", 3000, r"over 2,0\d\d lines about F1"),
    ],
)
def test_a_chat_log_of_countless_lines_gets_its_answer(transcript, tmp_path, line, times, message):
    (tmp_path / "chat.log").write_bytes(line.encode() * times)
    with pytest.raises((FileProblem, api.Unclear), match=message):
        api.verify_against_chat(transcript, tmp_path / "chat.log")


@pytest.mark.parametrize(
    ("start", "filling", "times", "message"),
    [
        ('{"entries":[', "0,", 1000, "entry 1 is too short"),
        ('{"kind":"gorbot scene","entries":[', "{},", 1000, "entry 1 is too short"),
        ('{"entries":[', "[", 200_000, "nested too deeply"),
        ('{"entries":[', "9", 5000, "number of over 1000 digits"),
        ('{"entries":["', "a", 4_500_000, "limit of 4,000,000 characters"),
        ('{"a":"' + "a" * 2_100_000 + '","b":"', "a", 2_100_000, "limit of 4,000,000 characters"),
    ],
    ids=["zeros", "a journal", "deep", "a number", "endless", "a long head"],
)
def test_json_that_can_be_no_transcript_is_refused_where_it_starts(tmp_path, start, filling, times, message):
    (tmp_path / "x.json").write_text(start + filling * times + '"}')
    ran = gorbot("verify", tmp_path / "x.json")
    assert (ran.returncode, bool(re.fullmatch(f"NOT CHECKED: .*{message}.*\n", ran.stdout))) == (1, True)


def test_a_program_cannot_give_endless_fighters_terms_or_moves():
    rules, endless = load_packs()["gor"].rules, "a" * 30_001
    with pytest.raises(ValueError, match="at most 40 fighters"):
        api.start_game(rules, {f"N{n}": {} for n in range(41)})
    with pytest.raises(ValueError, match="30,000 characters"):
        api.start_game(rules, {"A": {"as": endless}, "B": {}})
    with pytest.raises(ValueError, match="30,000 characters"):
        api.resolve_round(api.start_game(rules, {"A": {}, "B": {}}), {"A": endless, "B": "cut"})
