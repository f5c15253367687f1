"""The page as a thing to use: files as people save them, its story, a phone, a keyboard, and no network."""

import hashlib
import hmac
import json
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from gorbot.cli import app
from gorbot.transcripts.document import as_json
from gorbot.verify.page import check_page
from tests.support.chat_logs import LoggedScene
from tests.support.forgery import rehash
from tests.support.verdicts import SOUND, UNCHECKED, UNSOUND

HOSTILE = "<img src=x onerror=alert(1)></script><b>für</b> " + "W" * 120


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    """Its transcript, and Tarl's chat log in one paste."""
    with closing(LoggedScene(tmp_path_factory.mktemp("duel"))) as scene:
        scene.duel("weapon=<i>axe</i>")
        scene.round(Marcus="cut", Tarl="thrust")
        scene.say("Marcus", f"/me swings {HOSTILE}")
        scene.say("Tarl", "Tarl gives ground, für now.")
        scene.say("Op", "!adjust Tarl +1 a breather")
        scene.say("Tarl", "!yield")
        return as_json(scene.record()), scene.logs("Tarl", "pasted")["pasted.txt"]


def test_the_ready_made_copy_is_current():
    ready = (Path(__file__).parents[3] / "docs" / "check.html").read_text(encoding="utf-8")
    is_current = ready == check_page()
    assert is_current, "run gorbot check-page docs/check.html"


def test_the_command_writes_it_and_spares_a_log(tmp_path):
    run = CliRunner().invoke
    assert run(app, ["check-page", str(tmp_path / "mine.html")]).exit_code == 0
    assert (tmp_path / "mine.html").read_bytes() == check_page().encode()
    for name, complaint in (("F1.json", "ends in .html"), ("none/check.html", "Cannot write")):
        refused = run(app, ["check-page", str(tmp_path / name)])
        assert (refused.exit_code, complaint in refused.output, (tmp_path / name).exists()) == (
            1,
            True,
            False,
        )


def test_the_story_is_told_as_text(page, duel):
    shown = page.check(*duel)
    assert shown.word == SOUND
    for part in ("Round 1", f"Marcus swings {HOSTILE}", "Marcus 6 | Tarl 5 | seal", "Op rules Tarl +1"):
        assert part in shown.story
    assert page.value("document.querySelectorAll('main img, main i, main b b').length") == 0


def test_the_answer_comes_first_and_the_detail_is_folded_away(page, duel):
    shown = page.check(duel[0].replace("gives ground", "cowers"))
    assert shown.headline == "NOT SOUND: Round 1: Tarl's pose at 08:00 UTC has been changed."
    assert "dispute F1" in shown.verdict and "Tarl cowers" in shown.verdict
    assert "hash" in shown.details and "hash" not in page.text("main")


def test_it_asks_whose_log_it_is_rather_than_guess(page, duel):
    transcript, chat = duel
    channel = "\n".join(line for line in chat.splitlines() if "thrust" not in line or "seal" in line)
    assert "which fighter you are" in page.check(transcript, channel).headline
    assert "Marcus's move" in page.answer("me", "Marcus").headline
    assert page.answer("me", "nobody").word == SOUND


def test_a_chat_log_past_the_limit_is_refused(page, duel):
    assert "1,000,000 lines" in page.check(duel[0], {"big.log": "a\n" * 1_000_001}).headline


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("\ufeff" + text).encode("utf-16-be"),
        lambda text: f"```json\n{text}```\n".encode("cp1252"),
    ],
)
def test_files_as_editors_and_forums_save_them(page, duel, saved):
    transcript, chat = duel
    respaced = json.dumps(json.loads(transcript), indent=1, sort_keys=True)
    assert page.check(saved(respaced), {"arena.log": saved(chat)}).word == SOUND


@pytest.mark.parametrize(
    ("edit", "headline", "complaint"),
    [
        (lambda text: "", UNCHECKED, "ends in .json"),
        (lambda text: text[:-40], UNCHECKED, "cut short"),
        (lambda text: "[1]", UNCHECKED, "not a fight's log"),
        (lambda text: "[" * 9999, UNCHECKED, "nested too deeply"),
        (lambda text: text + " " * 20_000_000, UNCHECKED, "limit of 20 MB"),
        (lambda text: text.replace('"format": 3', '"format": 4'), UNCHECKED, "newer copy"),
        (lambda text: text.replace("gives ground", "cowers"), UNSOUND, "has been changed"),
        (lambda text: text.replace('{"n":3,', '{"n":4,"n":3,'), UNCHECKED, 'repeats the key "n"'),
        (lambda text: text.replace('{"n":3,', '{"n":3.0,'), UNCHECKED, "a fraction"),
        (lambda text: text.replace('{"n":3,', '{"n":3,"__proto__":{},'), UNSOUND, "entry 3 is malformed"),
        (lambda text: text.replace('"head"', '"winner": "Tarl", "head"'), UNSOUND, "nothing else is sealed"),
    ],
)
def test_a_wrong_or_edited_file_gets_one_plain_reason(page, duel, edit, headline, complaint):
    shown = page.check(edit(duel[0]))
    assert (shown.word, shown.story) == (headline, "") and complaint in shown.verdict


def test_keys_sort_by_code_point_and_large_numbers_are_exact(page, duel):
    document = json.loads(duel[0])
    opened = document["entries"][0]["event"]
    opened["pack"] = "own"
    opened["tables"]["mounts"] |= dict.fromkeys(["\ufffd", "🐎", "10", "9", "__proto__", 'a"\\\x7f\u2028'], 1)
    opened["players"][0]["character"] = 2**53 + 1
    assert page.check(json.dumps(rehash(document))).word == SOUND


def test_its_own_hashes_are_the_standard_ones(page):
    texts = ["é" * (size // 2) + "x" * (size % 2) for size in range(140)]
    found = page.value(f"{json.dumps(texts)}.map((t) => [digest(t), hex(hmac(utf8(t), utf8('m' + t)))])")
    assert found == [
        [hashlib.sha256(raw).hexdigest(), hmac.digest(raw, b"m" + raw, "sha256").hex()]
        for raw in map(str.encode, texts)
    ]


def test_it_works_as_on_plain_http_and_can_load_nothing(page, duel):
    page.send("Page.enable")
    early = page.send("Page.addScriptToEvaluateOnNewDocument", source="delete Crypto.prototype.subtle")
    page.open(page.file)
    page.send("Page.removeScriptToEvaluateOnNewDocument", **early)
    assert page.value("'subtle' in crypto") is False
    assert page.check(*duel).word == SOUND
    assert [sent["request"]["url"] for sent in page.heard("Network.requestWillBeSent")] == [
        page.file.as_uri()
    ]
    assert page.value("fetch('data:,x').then(() => 'fetched', () => 'refused')") == "refused"


def test_both_files_may_be_dropped_at_once(page, duel):
    page.open(page.file)
    page.drop(*page.saved({"arena.log": duel[1], "F1.json": duel[0]}))
    assert page.shown().word == SOUND


def test_by_keyboard_and_screen_reader_on_a_phone(page, duel):
    page.open(page.file)
    page.send("Emulation.setDeviceMetricsOverride", width=375, height=700, deviceScaleFactor=1, mobile=True)
    page.choose("#log", *page.saved({"F1.json": duel[0]}))
    visited = []
    for _ in range(4):
        page.press("Tab")
        visited.append(page.value("document.activeElement.id"))
        if visited[-1] == "chat":
            page.send("Input.insertText", text=duel[1].replace("Tarl 5 |", "Tarl 4 |"))
    page.press("Enter")
    assert visited == ["log", "chat", "chat-files", "check"]
    assert page.shown().word == UNSOUND
    assert page.value("document.activeElement.role") == "status"
    assert page.value("document.documentElement.scrollWidth") == 375
    nodes = page.send("Accessibility.getFullAXTree")["nodes"]
    controls = [node for node in nodes if node.get("role", {}).get("value") in ("button", "textbox")]
    assert len(controls) >= 4 and all(node["name"]["value"] for node in controls)
    page.send("Emulation.clearDeviceMetricsOverride")
