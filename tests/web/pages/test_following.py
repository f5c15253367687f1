"""A live fight in Chromium, which must always show the truth."""

from contextlib import closing, suppress

from gorbot.web import replays
from gorbot.web.serving import routes
from tests.support.browser import Tab
from tests.support.ircd import until
from tests.support.releasing import release
from tests.web.pages.looking import FAULTS, box, complaints, is_in_plain_view, texts

# Keeps each stream that a page opens, and lets a test hide the tab.
_WATCHED = """
  window.streams = [];
  EventSource = class extends EventSource { constructor(to) { super(to); streams.push(this); } };
  window.hide = (hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };"""
_OPEN = "streams.map((one) => one.readyState === EventSource.OPEN)"


def rounds(tab):
    return tab.value("[...document.querySelectorAll('.round')].map((round) => round.id)")


def arrives(tab, anchor):
    """Wait, through any loading, until the page is at this round."""

    def is_there():
        with suppress(Exception):  # between two pages
            return tab.value("location.hash") == f"#{anchor}" and anchor in rounds(tab) and tab.text("#step")

    until(is_there, anchor)
    assert 0 <= box(tab, f"#{anchor}")["top"] < 700


def test_at_the_foot_the_winner_is_in_view_and_announced_and_last_words_follow(served, browser):
    scene, url = served()
    scene.duel()
    for _ in range(5):
        scene.round(Marcus="cut", Tarl="thrust")
    browser.open(f"{url}/fights/F1")
    browser.shows("Following live", "#connection")
    browser.value("document.querySelector('#foot').scrollIntoView({block: 'end'})")
    scene.round(Marcus="cut", Tarl="thrust")
    browser.shows("Marcus wins", "#connection[role=status]")
    assert is_in_plain_view(browser, "#the-end .figures") and is_in_plain_view(browser, "#connection")
    assert browser.text("#announce").endswith("Marcus wins.")
    browser.value("scrollTo(0, 1e6)")
    assert is_in_plain_view(browser, "#connection")

    scene.wait("20s")
    scene.say("Tarl", "/me kneels in the sand.")
    browser.shows("Tarl wrote here", "#the-end")
    assert "kneels" not in browser.text()
    browser.open(f"{url}/fights/F1?again")
    release(scene, "Tarl")
    browser.shows("Tarl kneels in the sand.", "#the-end")
    assert (browser.value(FAULTS), complaints(browser)) == ([], [])


def test_a_silent_stream_is_taken_up_again_and_a_hidden_tab_lets_go(served, monkeypatch):
    scene, url = served()
    scene.duel()
    with closing(Tab()) as tab:
        tab.screen(375, 700)
        tab.hold_clock()
        tab.send("Page.enable")
        tab.send("Page.addScriptToEvaluateOnNewDocument", source=_WATCHED)
        tab.open(f"{url}/fights/F1")
        tab.shows("Following live")
        tab.value(
            "window.said = []; new MutationObserver(() => said.push(connection.textContent))"
            ".observe(connection, {childList: true})"
        )
        monkeypatch.setattr(routes, "KEEP_ALIVE", 0.02)  # for the next stream; this one stays silent
        tab.skip(46)
        assert is_in_plain_view(tab, "#connection[role=status]")
        tab.skip(2)
        until(lambda: tab.value(_OPEN) == [False, True], "a new stream")
        assert tab.value("said") == ["The connection is lost. Trying again…", "Following live"]

        for _ in range(3):  # a stream that says it is alive is kept
            tab.value("new Promise((go) => streams[1].addEventListener('alive', () => go()))")
            tab.skip(30)
        assert tab.value(_OPEN) == [False, True]

        tab.value("hide(true)")
        scene.round(Marcus="cut", Tarl="thrust")
        tab.skip(100)
        assert (tab.value(_OPEN), rounds(tab)) == ([False, False], ["opening"])
        tab.value("hide(false)")
        tab.shows("Round 1", "#standing")

        tab.value("hide(true)")
        scene.say("Tarl", "!unlist F1")
        tab.value("hide(false)")
        tab.has_heading("Not here")


def test_a_fight_that_others_join_or_that_is_adjourned_says_so(served, browser):
    scene, url = served()
    scene.duel()
    browser.open(f"{url}/fights/F1")
    browser.shows("Following live")
    scene.say("Vika", "!join Marcus")
    for nick in ("Marcus", "Tarl"):
        scene.say(nick, "!admit Vika")
    browser.shows("Marcus, Tarl and Vika", "h1")
    assert browser.value("document.title").startswith("Marcus, Tarl and Vika")
    assert browser.text(".eyebrow") == "F1 · BRAWL, SPARRING"
    assert "on Marcus’s side" in browser.text("#particulars")

    scene.say("Op", "!adjourn F1")
    browser.shows("Adjourned", "#standing")
    assert browser.text("#connection") == "Adjourned"
    for path in ("/", "/fights", "/fights/F1"):
        browser.open(url + path)
        assert (texts(browser, ".live"), "under way" in browser.text().lower()) == (["Adjourned"], False)
    for nick in ("Marcus", "Tarl", "Vika"):
        scene.say(nick, "!resume F1")
    browser.shows("Under way", "#standing")
    assert (browser.text("#connection"), complaints(browser)) == ("Following live", [])


def test_a_long_fight_is_followed_linked_to_and_stepped_through_as_a_short_one(served, browser, monkeypatch):
    monkeypatch.setattr(replays, "PART_ROUNDS", 3)
    scene, url = served()
    scene.duel("")
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Marcus", "/me opens with a feint.")
    scene.say("Tarl", "/me waits.")
    browser.open(f"{url}/fights/F1")
    browser.shows("Following live")
    for _ in range(7):
        scene.round(Marcus="cut", Tarl="cut")
        for nick in ("Marcus", "Tarl"):
            scene.say(nick, "/me circles.")
    browser.shows("Round 8", "#standing")
    release(scene, "Marcus")
    browser.shows("opens with a feint", "#round-1")
    browser.shows("Marcus circles", "#round-8")
    assert rounds(browser) == ["opening", *(f"round-{n}" for n in range(1, 9))]

    browser.open(f"{url}/fights/F1?anew")
    browser.shows("Following live")
    assert rounds(browser) == ["round-6", "round-7", "round-8"]
    browser.value("location.hash = '#round-3'")
    arrives(browser, "round-3")
    for key, anchor in (("ArrowLeft", "round-2"), ("ArrowRight", "round-3")):
        browser.press(key)
        arrives(browser, anchor)

    scene.say("Tarl", "!yield")
    for anchor in ("round-7", "the-end"):
        browser.value(f"location.href = '{url}/fights/F1#{anchor}'")
        arrives(browser, anchor)
