import copy
import json
import re
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gorbot.rules.model import canonical
from gorbot.transcripts.document import as_json
from gorbot.verify.faults import Unsound
from gorbot.verify.file import MAX_FILE, verify
from tests.support.forgery import rehash
from tests.support.ircd import gorbot


@pytest.fixture(scope="module")
def text(finished):
    return as_json(finished.record())


@pytest.fixture(scope="module")
def seals(finished):
    return list(dict.fromkeys(re.findall(r"seal (\w{16})", finished.everything.text)))


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def withhold(entry):
    sealed = {"n": entry["n"]} | {
        key: entry.pop(key) for key in ("at", "salt", "event", "words") if key in entry
    }
    body = json.dumps(sealed, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    entry["withheld"] = sha256(body.encode()).hexdigest()


def tamper(data, document):
    """Make one edit, removal, insertion or reordering."""
    entries = document["entries"]
    index = data.draw(st.integers(0, len(entries) - 1))
    match data.draw(
        st.sampled_from(("edit", "edit", "remove", "truncate", "insert", "swap", "withhold", "add key"))
    ):
        case "edit":
            path, value = data.draw(
                st.sampled_from([leaf for leaf in leaves(entries[index]) if leaf[0][0] not in ("n", "hash")])
            )
            holder = entries[index]
            for key in path[:-1]:
                holder = holder[key]
            holder[path[-1]] = (
                not value if isinstance(value, bool) else value + 1 if isinstance(value, int) else f"{value}x"
            )
        case "remove":
            del entries[index]
        case "truncate":
            del entries[index:]
        case "insert":
            entries.insert(index, copy.deepcopy(data.draw(st.sampled_from(entries))))
        case "swap":
            entries[index - 1], entries[index] = entries[index], entries[index - 1]
        case "withhold":
            withhold(entries[index])
        case "add key":
            data.draw(st.sampled_from((document, entries[index], entries[index]["event"])))["winner"] = "Tarl"
    return document


def test_the_documented_hashing_gives_the_same_chain(text):
    assert rehash(json.loads(text)) == json.loads(text)


@given(
    st.dictionaries(st.text(), st.text() | st.lists(st.integers(-(2**53), 2**53) | st.none() | st.booleans()))
)
def test_the_canonical_form_is_the_documented_one_for_any_text(value):
    assert canonical(value) == json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def test_every_seal_that_the_channel_saw_verifies_and_pins_what_came_before(text, seals):
    pinned = [verify(text, seal).pinned for seal in seals]
    assert len(seals) == 8  # the opening, three rounds, an adjustment, the end, the dispute and its ruling
    assert pinned == sorted(set(pinned))
    assert pinned[-1] == len(json.loads(text)["entries"])


@settings(max_examples=120)
@given(st.data())
def test_any_change_fails(text, data):
    with pytest.raises(Unsound):
        verify(json.dumps(tamper(data, json.loads(text))))


@settings(max_examples=120)
@given(st.data())
def test_a_forgery_with_its_hashes_recomputed_fails_against_the_published_seal(text, seals, data):
    with pytest.raises(Unsound):
        verify(json.dumps(rehash(tamper(data, json.loads(text)))), seals[-1])


@pytest.mark.parametrize(
    ("kind", "change", "complaint"),
    [
        ("locked", lambda e: e["order"].update(move="parry"), "not the one on its receipt"),
        ("played", lambda e: e["state"]["fighters"][1].update(points=9), "another outcome"),
        ("played", lambda e: e["score"][0].update(shown="9"), "another outcome"),
        ("ended", lambda e: e["score"][0].update(shown="9"), "another result"),
        ("ended", lambda e: e.update(winners=["Tarl"]), "another result"),
        ("seeded", lambda e: e.update(seed="0" * 64), "seed does not match"),
    ],
)
def test_replay_names_the_first_wrong_entry_even_when_the_chain_holds(text, kind, change, complaint):
    document = json.loads(text)
    entry = next(entry for entry in document["entries"] if entry["event"]["kind"] == kind)
    change(entry["event"])
    with pytest.raises(Unsound, match=rf"entry {entry['n']} .*{complaint}"):
        verify(json.dumps(rehash(document)))


@pytest.mark.parametrize(
    "junk",
    [
        "",
        "not json",
        "[]",
        "null",
        "[" * 200_000,
        '{"a":' * 200_000,
        "9" * 100_000,
        '{"kind": "gorbot transcript", "format": 3}',
        '{"kind": "gorbot transcript", "format": 1, "head": "", "entries": [7]}',
        '{"kind": "gorbot transcript", "format": 1, "head": "", "entries": '
        '[{"n": 1, "at": 1, "salt": "\\ud800", "event": 1, "hash": 1}]}',
    ],
    ids=range(10),
)
def test_a_malformed_file_is_refused(junk):
    with pytest.raises(Unsound):
        verify(junk)


def test_a_key_given_twice_is_refused(text):
    with pytest.raises(Unsound, match="twice"):
        verify(text.replace('"how":"win"', '"how":"draw","how":"win"'))


def test_the_command_takes_a_resaved_file_and_says_what_is_unpinned(text, seals, tmp_path):
    resaved = json.dumps(json.loads(text), indent=3, sort_keys=True).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "F1.json").write_bytes(resaved.encode(encoding))
        result = gorbot("verify", "F1.json", "--seal", seals[1].upper(), "--details", cwd=tmp_path)
        assert result.returncode == 0
        assert re.search(r"(?s)as far as round 1\..*pins entries 1 to \d+", result.stdout)
    assert [path.name for path in tmp_path.iterdir()] == ["F1.json"]


def test_the_command_exits_1_with_a_clear_first_line(text, tmp_path):
    (tmp_path / "good.json").write_text(text, encoding="utf-8")
    (tmp_path / "edited.json").write_text(text.replace("gives ground", "stands firm", 1), encoding="utf-8")
    with (tmp_path / "huge.json").open("wb") as huge:
        huge.truncate(MAX_FILE + 1)
    for arguments, complaint in (
        (["edited.json"], "has been changed"),
        (["good.json", "--seal", "0123456789abcdef"], "NOT CONFIRMED: That seal is not in this file"),
        (["good.json", "--seal", "0"], "a seal is 16"),
        (["huge.json"], "over the limit"),
        (["missing.json"], "No such file"),
    ):
        result = gorbot("verify", *arguments, cwd=tmp_path)
        line, *_ = (result.stdout + result.stderr).splitlines()
        assert (result.returncode, complaint in line) == (1, True), line


def test_in_a_running_fight_only_private_entries_can_be_withheld(scene):
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Marcus", "/me takes an awkward step.")
    scene.say("Tarl", "!done")
    document = json.loads(as_json(scene.record()))
    assert (rehash(copy.deepcopy(document)), verify(json.dumps(document)).withheld) == (document, 6)
    withhold(next(entry for entry in document["entries"] if "awkward" in json.dumps(entry)))
    with pytest.raises(Unsound, match="has been changed"):
        verify(json.dumps(document))
