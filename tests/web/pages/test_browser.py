"""The site in Chromium, on a phone and on a desktop."""

import re
import signal
import subprocess
from urllib.request import urlopen

import pytest

from gorbot.cli.demo_arena import Arena
from gorbot.cli.demo_site import demo_settings
from gorbot.config.library import load_library
from gorbot.config.web import WebLimits
from gorbot.store.database import open_database
from gorbot.web.export import export
from gorbot.web.serving.server import serving_in_thread
from gorbot.web.site import Site
from tests.support.ircd import ARENA, COMMAND, ENVIRONMENT, Client, ForkedBot, free_port, ngircd, until
from tests.support.scene import START
from tests.web.pages.file_server import file_server
from tests.web.pages.looking import FAULTS, complaints


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The demo's settings and library, and the address at which it is served."""
    settings = demo_settings(tmp_path_factory.mktemp("demo"), None)
    web = settings.web.model_copy(update={"limits": WebLimits(requests_per_minute=0)})
    settings, library = settings.model_copy(update={"web": web}), load_library(settings)
    with open_database(settings.data_dir) as db:
        db.exec_driver_sql("PRAGMA synchronous=OFF")
        arena = Arena(settings, library, db, START)
        arena.play_history()
        next(arena.live())
    with serving_in_thread(settings, library, lambda: START) as url:
        yield settings, library, url


def focused(tab):
    return tab.value("document.activeElement.id")


def test_every_page_fits_has_its_labels_and_asks_no_other_site(tab, demo):
    url = demo[2]
    pages = "/ /fights /fights/F1 /fights/F15 /ladder /characters /characters/1 /check /blind /nowhere"
    pages += " /tournaments /tournaments/T1 /tournaments/T2 /titles/C1"
    for path in pages.split():
        tab.open(url + path)
        assert (path, tab.value(FAULTS), complaints(tab)) == (path, [], [])
        asked = [one["request"]["url"] for one in tab.heard("Network.requestWillBeSent")]
        assert all(address.startswith((url, "data:")) for address in asked)


def test_dark_is_dark_and_the_keyboard_shows_where_it_is(tab, demo):
    tab.open(demo[2])
    colour = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    light = int(tab.value(colour))
    tab.screen(375, dark=True)
    assert int(tab.value(colour)) < 50 < 200 < light
    tab.press("Tab")
    assert tab.text(":focus") == "Skip to the page"
    assert tab.value("getComputedStyle(document.activeElement).outlineWidth") == "3px"
    tab.press("Enter")
    assert focused(tab) == "main"


def test_step_through_a_replay(tab, demo):
    tab.open(f"{demo[2]}/fights/F1")
    seen = []
    for key in ("ArrowRight", "ArrowRight", "j", "ArrowLeft"):
        tab.press(key)
        seen.append(focused(tab))
        assert 0 <= tab.value("document.activeElement.getBoundingClientRect().top") < 40
    assert seen == ["opening", "round-1", "round-2", "round-1"]
    tab.value("document.querySelector('#stepper button:last-child').click()")
    assert (tab.value("location.hash"), tab.text("#step")) == ("#round-2", "Round 2")
    for _ in range(30):
        tab.press("ArrowRight")
    assert (focused(tab), "wins" in tab.text(":focus")) == ("the-end", True)
    tab.open("about:blank")
    tab.open(f"{demo[2]}/fights/F1#round-2")
    tab.press("ArrowRight")
    assert focused(tab) == "round-3"


def test_read_a_bracket(tab, demo):
    tab.open(demo[2])
    tab.follow("[aria-labelledby=champions] a[href*=tournaments]")
    middles = """[...document.querySelector(".tree").children].map((round) => [...round.querySelectorAll(".bout")]
        .map((bout) => bout.getBoundingClientRect()).map((box) => [box.left, (box.top + box.bottom) / 2]))"""
    first, second, third = tab.value(middles)[:3]
    for feeding, fed in ((first[:2], second[0]), (first[2:], second[1]), (second, third[0])):
        assert fed[0] > feeding[0][0]
        assert fed[1] == pytest.approx((feeding[0][1] + feeding[1][1]) / 2, abs=1)
    champion, final = tab.text(".champion a"), ".tree .last .bout"
    assert tab.text(f"{final} .won a") == champion
    tab.value(f"document.querySelector('{final} .note a').focus()")
    assert tab.value("document.activeElement.getBoundingClientRect().right <= innerWidth")
    tab.follow(":focus")
    assert tab.text(".verdict") == f"{champion} wins"


def test_with_scripts_off_search_and_read(tab, demo):
    tab.send("Emulation.setScriptExecutionDisabled", value=True)
    try:
        tab.open(f"{demo[2]}/fights")
        tab.paste("[name=name]", "tarl")
        tab.follow("form button")
        assert "Tarl" in tab.text(".names")
        tab.follow(".fights li:last-child a")
        assert len(tab.text("#round-1 .pose")) > 80
        assert not tab.value("document.querySelector('#stepper').checkVisibility()")
    finally:
        tab.send("Emulation.setScriptExecutionDisabled", value=False)


def test_check_a_downloaded_log_against_the_seal_on_its_page(tab, demo, tmp_path):
    tab.open(f"{demo[2]}/fights/F1")
    result = tab.text(".verdict")
    line = f"<Proctor> [F1 over] {result} | {tab.text('#the-end .seal:last-child')}"
    with urlopen(tab.value("document.querySelector('a[href$=json]').href")) as download:
        (tmp_path / "F1.json").write_bytes(download.read())
    tab.follow(".facts a[href$=check]")
    tab.choose("#log", tmp_path / "F1.json")
    unknown = line[:-16] + "0" * 16  # with the same result, it may be a later seal than the file has
    for pasted, tone, words in (
        (line, "open", r"Sound: F1, .* wins\. Only the scores were compared"),
        (unknown.replace(result, "Vika wins"), "bad", "NOT SOUND"),
        (unknown, "open", "NOT CONFIRMED"),
    ):
        tab.paste("#chat", pasted)
        tab.value("document.querySelector('#check').click()")
        heading = f"document.querySelector('#verdict .{tone} h2')?.textContent ?? ''"
        until(lambda heading=heading, words=words: re.match(words, tab.value(heading)), words)
    assert complaints(tab) == []


def test_the_files_work_from_a_plain_server_and_from_a_folder(browser, demo, tmp_path):
    export(Site(*demo, as_files=True), tmp_path / "arena")
    browser.screen(1200)
    with file_server(tmp_path) as url:
        for start in (f"{url}/arena", tmp_path / "arena" / "index.html"):
            browser.open(start)
            browser.follow(".fights a")
            browser.press("ArrowRight")
            assert (focused(browser), complaints(browser)) == ("opening", [])
            assert browser.value("getComputedStyle(document.body).display") == "flex"


@pytest.mark.parametrize("tab", [375], indirect=True)
def test_follow_a_live_duel_through_ngircd_and_catch_up_after_a_dropped_connection(tab, tmp_path):
    port, rooms = free_port(), {ARENA: {"publish": "scenes", "pose_wait": "off"}}
    with (
        ngircd() as server,
        ForkedBot(tmp_path, server.port, web={"listen": port}, rooms=rooms).start() as bot,
        Client(server.port, "Marcus") as marcus,
        Client(server.port, "Tarl") as tarl,
    ):

        def play(number):
            marcus.msg("cut")
            tarl.msg("thrust")
            order = re.search(r"write: (\w+), then (\w+)", tarl.hear(rf"R{number}\] write")).groups()
            for name in order:
                writer = marcus if name == "Marcus" else tarl
                writer.say(f"\x01ACTION strikes for time number {number}.\x01")
                writer.sync()
            tarl.hear(rf"R{number}\] Marcus")

        def start_again(listen):
            bot.stop()
            bot.config.write_text(re.sub(r'"listen" = \d+', f'"listen" = {listen}', bot.config.read_text()))
            bot.start().logs("The site is at")

        bot.logs("The site is at")
        for writer in (marcus, tarl):
            writer.msg("publish live")
            writer.hear("From now on")
        marcus.say("!duel Tarl")
        tarl.hear("accept")
        tarl.say("!accept")
        tarl.hear(r"R0\]")
        tab.open(f"http://127.0.0.1:{port}/")
        tab.follow(".cards a")
        tab.shows("Following live")
        tab.value("window.neverReloaded = true")
        play(1)
        tab.shows("Marcus strikes for time number 1.", "#round-1")
        assert tab.text("#announce").endswith("Marcus 6, Tarl 5.")

        start_again(listen=free_port())  # where the reader cannot find it
        tab.shows("The connection is lost")
        play(2)
        play(3)
        start_again(listen=port)
        tab.shows("Tarl strikes for time number 3.")
        tarl.say("!yield")
        tab.shows("Marcus wins", "#standing")
        rounds = tab.value("[...document.querySelectorAll('.round')].map((round) => round.id)")
        assert rounds == ["opening", "round-1", "round-2", "round-3", "the-end"]
        assert (tab.value("window.neverReloaded"), tab.value(FAULTS), complaints(tab)) == (True, [], [])
        assert "Following live" not in tab.text()


def test_a_live_page_goes_when_its_fight_is_unlisted(browser, public):
    scene, _ = public(web=None)
    scene.duel()
    with serving_in_thread(scene.settings, scene.app.library) as url:
        browser.open(f"{url}/fights/F1")
        browser.shows("Following live")
        scene.say("Tarl", "!unlist F1")
        browser.has_heading("Not here")
        assert browser.text("h1") == "Not here"


def test_a_private_link_shows_the_whole_log_with_its_style_and_downloads(tab, public):
    scene, _ = public("off", web={"listen": free_port()})
    scene.duel()
    scene.msg("Tarl", "cut ((a secret))")
    scene.say("Tarl", "!yield")
    with serving_in_thread(scene.settings, scene.app.library, lambda: scene.now):
        tab.open(scene.msg("Tarl", "link F1").only.split()[-1])
        assert ("a secret" in tab.text(), complaints(tab)) == (True, [])
        with urlopen(tab.value("document.querySelector('a[href$=json]').href")) as download:
            assert b"a secret" in download.read()


def test_the_demo_serves_a_live_fight_and_leaves_nothing_behind(tmp_path):
    environment = ENVIRONMENT | {"TMPDIR": str(tmp_path)}
    options = {"cwd": tmp_path, "env": environment, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "demo", "--web"], **options) as demo:
        try:
            live = next(line for line in demo.stdout if "live at" in line).split()[-1]
            with urlopen(live) as page:
                assert re.search(rb'data-events=.*id="round-1"', page.read(), re.DOTALL)
        finally:
            demo.send_signal(signal.SIGTERM)
    assert (demo.returncode, list(tmp_path.iterdir())) == (0, [])
