"""What a newcomer finds in Chromium: the way in, a copy's date, and logs that can be read anywhere."""

import pytest

from gorbot.base.problems import FileProblem
from gorbot.config.settings import check_settings
from gorbot.transcripts import render
from gorbot.web.export import export
from gorbot.web.serving.server import serving_in_thread
from gorbot.web.serving.supervisor import without_secrets
from gorbot.web.site import Site
from tests.support.ircd import free_port
from tests.web.pages.looking import FAULTS, box, texts
from tests.web.pages.reader import URL, Reader, publishing

WEBCHAT = "https://web.example.net/?nick=guest#arena"
HOME = {"name": "home", "host": "irc.example.net", "channels": ["#arena", "#hush"], **publishing()}


def settings_of(scene, *networks, **web):
    return check_settings("test", {"networks": networks, "web": web}, scene.folder)


def test_the_home_page_gives_the_address_a_way_in_and_how_to_play(scene, browser):
    hidden = {
        "name": "hushnet",
        "host": "irc.hush.example.net",
        "channels": ["#hush"],
        "webchat": f"{WEBCHAT}hush",
    }
    settings = settings_of(
        scene, HOME | {"webchat": WEBCHAT, "nick": "Judge"}, hidden, listen=free_port(), play=True
    )
    browser.screen(375)
    with serving_in_thread(without_secrets(settings), scene.app.library) as url:
        browser.open(url)
    assert "Join #arena on IRC at irc.example.net, port 6697, with TLS." in texts(browser, ".welcome p")
    links = browser.value("[...document.querySelectorAll('.welcome a')].map((one) => [one.text, one.href])")
    assert dict(links) == {
        "#arena": "ircs://irc.example.net:6697/#arena",
        "Play in your browser": f"{url}/play",
        "Open the web chat": WEBCHAT,
    }
    assert texts(browser, ".steps code") == ["!duel NICK", "!spar", "/msg Judge cut", "/me", "!help"]
    assert box(browser, ".steps")["top"] < 800
    assert ("hush" in browser.value("document.body.innerHTML"), browser.value(FAULTS)) == (False, [])


@pytest.mark.parametrize(
    ("network", "words"),
    [
        (HOME | {"tls": False}, "irc.example.net , port 6667, without TLS."),
        (HOME | {"password": "x"}, "Join #arena on home."),
        (HOME | {"host": "localhost"}, "Join #arena on home."),
        (HOME | {"host": "192.168.1.4"}, "Join #arena on home."),
        (
            {"name": "yard", "platform": "web", "channels": ["yard"]},
            "Play in your browser How to play Give your",
        ),
    ],
)
def test_the_way_in_is_the_networks_own_and_names_no_bouncer_or_private_server(scene, network, words):
    settings = settings_of(scene, network, url=URL, play=True)
    for given in (settings, without_secrets(settings)):
        scene.settings = given
        assert words in Reader(scene).words("/")


@pytest.mark.parametrize(
    "typed", ["web.example.net", "javascript:alert(1)", "https://a b", f"{WEBCHAT}{'x' * 200}"]
)
def test_a_webchat_that_is_no_web_address_is_refused(scene, typed):
    with pytest.raises(FileProblem, match=r"webchat: write"):
        settings_of(scene, HOME | {"webchat": typed})


def test_each_page_of_a_copy_says_when_it_was_written(public, browser, tmp_path):
    scene, _ = public()
    scene.beat("Marcus", "Tarl")
    site = Site(scene.settings, scene.app.library, URL, lambda: scene.now, as_files=True)
    export(site, tmp_path)
    scene.wait("1d")
    assert export(site, tmp_path).written == 0
    scene.beat("Marcus", "Vika")
    export(site, tmp_path)
    undated = {path.parent.name for path in tmp_path.rglob("*.html") if "written on" not in path.read_text()}
    assert undated == {"check", "blind"}  # which are tools, and show no fight
    for page, day in (("index.html", 16), ("fights/F1/index.html", 15)):
        browser.open(tmp_path / page)
        assert f"written on {day} January 2027, 08:00 UTC" in browser.text("footer")


def test_logs_are_dark_in_the_dark_and_a_sea_fights_posts_fill_a_phone(served, browser, tmp_path):
    scene, url = served()
    scene.duel("ship=tarn weapons=catapult", "ship=tarn weapons=catapult", "naval")
    scene.say("Marcus", "(1) The drum beats, and the long oars bite into the green water. [row 20]")
    scene.wait("2s")
    scene.say("Tarl", "!yield")
    browser.screen(375, dark=True)
    browser.open(f"{url}/fights/F1")
    widths = browser.value("[...document.querySelectorAll('.listing td')].map((one) => one.offsetWidth)")
    assert (min(filter(None, widths)) > 330, browser.value(FAULTS)) == (True, [])

    (tmp_path / "F1.html").write_text(
        render(scene.record(), "html", scene.app.networks["test"].voice), "utf-8"
    )
    reds = """[getComputedStyle(document.body).backgroundColor,
      ...[...document.querySelectorAll("body *:not(a, svg *)")].map((one) => getComputedStyle(one).color),
    ].map((colour) => Number(colour.match(/\\d+/)))"""
    for page in (scene.msg("Tarl", "link F1").text.split()[-1], tmp_path / "F1.html"):
        browser.open(page)
        paper, *inks = browser.value(reds)
        assert paper < 50 < 150 < min(inks)
