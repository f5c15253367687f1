import html
import re
from contextlib import closing
from hashlib import sha256

import pytest

from gorbot.transcripts import FORMATS, render
from tests.support.browser import Tab
from tests.support.ircd import gorbot


def rendered(scene, form):
    return render(scene.record(), form, scene.app.networks["test"].voice)


@pytest.mark.parametrize("form", FORMATS)
def test_a_transcript_holds_the_whole_fight_and_nothing_else(finished, form):
    text = html.unescape(rendered(finished, form))
    for part in (
        "death",
        "Cut to head!",
        "cannot be changed",
        "08:01:01",
        "für das 2. Mal",
        "the fall",
        "it was earned",
        "[address]",
    ):
        assert part in text
    assert all(seal in text for seal in re.findall(r"seal (\w{16})", finished.everything.text))
    assert not re.search("bank pin|example.net|secret-account|localhost", text)


@pytest.mark.parametrize("form", FORMATS)
def test_until_the_end_it_holds_only_resolved_rounds_and_no_private_window(scene, form):
    scene.duel("")
    scene.round(Marcus="::cut::", Tarl="r2 parry")
    scene.round(Tarl="thrust")
    scene.say("Marcus", "/me in the first pose")
    scene.say("Tarl", "!done")
    before = rendered(scene, form)
    scene.round(Marcus="parry", Tarl="parry")
    scene.say("Marcus", "/me in the second pose")
    assert rendered(scene, form) == before
    assert "the first pose" in before
    assert not re.search(f"::cut::|r2 parry|{scene.fight().seed}", before)


def test_the_page_is_self_contained_and_users_text_stays_text(finished):
    page = rendered(finished, "html")
    assert "&lt;script&gt;alert(1)&lt;/script&gt; {{ 7 * 7 }}" in page
    assert not re.search(r"<script|<i>|<link|src=|href=|https?://", page)
    assert page.count("<polyline") == 2


def test_the_page_fits_a_phone_and_prints(finished, tmp_path):
    (tmp_path / "F1.html").write_text(rendered(finished, "html"), encoding="utf-8")
    with closing(Tab()) as tab:
        tab.screen(340)
        tab.open(tmp_path / "F1.html")
        assert tab.value("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0
        assert tab.pdf().startswith(b"%PDF")


def test_fights_and_log_work_while_the_bot_runs(scene):
    scene.duel()
    scene.say("Tarl", "!yield")
    scene.wait("2d")
    scene.say("Vika", "!duel Tarl", "#docks")

    def listed(*filters):
        return re.findall(r"^F\d+", gorbot("fights", *filters, cwd=scene.folder).stdout, re.MULTILINE)

    assert listed("--player", "tarl") == ["F1", "F2"]
    assert (
        listed("--player", "Vika")
        == listed("--channel", "DOCKS")
        == listed("--since", "2027-01-16")
        == ["F2"]
    )
    assert listed("--date", "2027-01-15") == ["F1"]
    assert "year first" in gorbot("fights", "--date", "01/02/2027", cwd=scene.folder).stderr
    assert "Marcus wins" in gorbot("log", "f1", cwd=scene.folder).stdout
    assert "no fight F9" in gorbot("log", "F9", cwd=scene.folder).stderr


def check_blind_lines(scene, commit, reveal):
    assert commit == f"commit {sha256(reveal.removeprefix('reveal ').encode()).hexdigest()}"
    assert re.fullmatch(r"reveal F1 R1 Zoë cut [0-9a-f]{32}", reveal)
    scene.msg("Tarl", "char new Zoë")
    scene.say("Tarl", "!spar blind=on")
    scene.msg("Tarl", commit)
    assert scene.msg("Tarl", reveal).to("Tarl") == ["[F1 R1] locked: cut to head"]


def test_gorbot_commit_makes_lines_that_the_bot_takes(scene):
    lines = gorbot("commit", "f1", "r1", "Zoë", "cut").stdout.splitlines()
    check_blind_lines(scene, *lines)
    assert lines[1] not in gorbot("commit", "f1", "r1", "Zoë", "cut").stdout
