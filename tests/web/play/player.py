"""A person at the play page, who finds each control by its accessible name.

Set GORBOT_SHOTS to a folder, and each state that is inspected is also saved there as pictures.
"""

import os
import re
from functools import wraps
from itertools import count, product
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import apart, chromium
from tests.support.ircd import PATIENCE, ROOT, MissingProgram

PHONE, DESKTOP = {"width": 375, "height": 720}, {"width": 1200, "height": 800}
AXE = ROOT / ".venv" / "node_modules" / "axe-core" / "axe.min.js"
SHOTS = os.environ.get("GORBOT_SHOTS")

_VIOLATIONS = """async (only) => {
  const { violations } = await axe.run({ ...only, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""
_FIRST = ("Marcus", "Vika", "Tarl", "Elinor", "Kamchak", "Talena", "Ivar")
_LAST = ("Cabot", "Thorn", "of Ar", "Reed", "Vosk", "Hale", "Brinton", "of Cos", "Dunmore", "Quill", "Sardar")
_names = (f"{first} {last}" for last, first in product(_LAST, _FIRST))
_homes = count(1)
_spare_pages = {True: [], False: []}  # of phones and of desktops, since a new one is slow to open

expect.set_options(timeout=1000 * PATIENCE)


def in_chromium(test):
    """Run a test in Playwright's thread. No script may fail. Without axe it is played, and then counts as skipped."""

    @apart
    @wraps(test)
    def run(**given):
        test(**given)
        assert not [error for player in given["players"] for error in player.errors]
        if not AXE.exists() and any(player.inspected for player in given["players"]):
            raise MissingProgram("axe-core is not installed: npm install --prefix .venv axe-core")

    return run


def _new_page(size):
    context = chromium().new_context(viewport=size, has_touch=size is PHONE, ignore_https_errors=True)
    context.set_default_timeout(1000 * PATIENCE)
    return context.new_page()


class Players(list):
    def new(self, size=PHONE):
        """Give someone with a browser and an address of their own, since the site's limits are for each address."""
        spare = _spare_pages[size is PHONE]
        page = spare.pop() if spare else _new_page(size)
        page.context.set_extra_http_headers({"X-Forwarded-For": f"192.0.2.{next(_homes)}"})
        self.append(Player(page, next(_names)))
        return self[-1]

    def second_tab(self, player):
        self.append(Player(player.page.context.new_page(), player.name))
        self[-1].page.goto(player.page.url)
        return self[-1]

    def pair(self, room, terms):
        """Start a fight between one who invites from a desktop, and a guest on a phone."""
        inviter, guest = self.new(DESKTOP), self.new()
        inviter.walk_in(room, "Invite", terms)
        guest.accept(inviter.link())
        return inviter, guest

    @apart
    def close(self):
        for player in self:
            page = player.page
            if page is not next(iter(page.context.pages), None) or not page.url.startswith("http"):
                page.close()
                continue
            for event, listener in player.listeners.items():
                page.remove_listener(event, listener)
            page.evaluate("localStorage.clear(), sessionStorage.clear()")
            page.goto("about:blank")
            page.context.clear_cookies()
            page.emulate_media(color_scheme="light")
            _spare_pages[page.viewport_size == PHONE].append(page)


class Player:
    def __init__(self, page, name):
        self.page, self.name = page, name
        self.errors, self.requests, self.inspected = [], [], False
        self.story = page.get_by_role("log", name="The story")
        self.head = page.get_by_role("banner")
        self.listeners = {
            "pageerror": lambda error: self.errors.append(error.stack),
            "console": lambda said: "Content Security Policy" in said.text and self.errors.append(said.text),
            "request": lambda request: self.requests.append(request),
        }
        for event, listener in self.listeners.items():
            page.on(event, listener)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def box(self, name):
        return self.page.get_by_role("textbox", name=name, exact=True)

    def tap(self, name):
        """Click, even on a phone: at a test's pace, two touches on one spot would be a double tap."""
        self.button(name).click()

    def pick(self, group, option):
        self.page.get_by_role("group", name=group).get_by_role("radio", name=option, exact=True).check()

    def unfold(self, summary):
        self.page.locator("summary:visible", has_text=summary).click()

    def sees(self, words):
        self.page.get_by_text(words).locator("visible=true").first.wait_for()

    def is_told(self, words):
        """Wait until the head of the page, which says what is awaited, has these words."""
        self.head.get_by_text(words).first.wait_for()

    def times_shown(self, words):
        return self.story.inner_text().count(words)

    def walk_in(self, room, button, terms=""):
        self.page.goto(room.address)
        self.box("Your name").fill(self.name)
        if terms:
            self.unfold("Choose the terms")
            self.box("Terms").fill(terms)
        self.tap(button)

    def accept(self, link, kit=""):
        self.page.goto(link)
        self.box("Your name").fill(self.name)
        if kit:
            self.unfold("Choose what you bring")
            self.box("What you bring").fill(kit)
        self.tap("Accept")
        self.is_told("round 1")

    def link(self):
        return self.story.get_by_role("link").last.inner_text()

    @property
    def fight(self):
        return re.search(r"\bF[0-9]+", self.head.inner_text())[0]

    def move(self, name, round):
        self.is_told(f"round {round}")
        self.tap(name)

    def pose(self, text):
        self._send("Your action", "Send", text)

    def say(self, text):
        self._send("Out of character", "Say", text)

    def _send(self, box, button, text):
        self.box(box).fill(text)
        self.tap(button)
        expect(self.page.get_by_label(box)).to_have_value("")

    def spars_to_the_end(self, pose=""):
        """The bot's moves are left to chance, so a spar to first blood may take a few rounds."""
        for number in count(1):
            self.is_told(re.compile(f"round {number}|It is over"))
            if "It is over" in self.head.inner_text():
                return
            self.move("cut to head", number)
            if pose:
                self.is_told("Write your action")
                self.pose(pose)

    def ends(self, result):
        self.page.get_by_role("heading", level=2, name=result).wait_for()

    def checks_the_log(self):
        self.tap("Check the log")
        verdict = self.page.get_by_role("status").filter(has_text="only as honest as the host").inner_text()
        assert verdict.startswith("Sound"), verdict

    def inspect(self, state):
        """Require that axe finds nothing, in light and dark, and that nothing is wider than the screen."""
        page, self.inspected = self.page, True
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), state
        if SHOTS:
            page.screenshot(path=Path(SHOTS, f"{state} {page.viewport_size['width']} light.png"))
        if AXE.exists():
            if not page.evaluate("'axe' in window"):
                page.evaluate(AXE.read_text())
            assert page.evaluate(_VIOLATIONS) == [], state
            page.emulate_media(color_scheme="dark")
            assert page.evaluate(_VIOLATIONS, {"runOnly": ["color-contrast"]}) == [], state
            if SHOTS:
                page.screenshot(path=Path(SHOTS, f"{state} {page.viewport_size['width']} dark.png"))
            page.emulate_media(color_scheme="light")
