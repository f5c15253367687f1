"""Headless Chromium, on local files and loopback only."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache, wraps

from playwright.sync_api import sync_playwright

from tests.support.ircd import program, until

_HEARD = ("Log.entryAdded", "Network.requestWillBeSent", "Runtime.exceptionThrown")
_thread, _running = ThreadPoolExecutor(1), ExitStack()


def apart(step):
    """Run a step in Playwright's own thread. It leaves an event loop running, which would break asyncio.run."""
    return wraps(step)(lambda *given, **named: _thread.submit(step, *given, **named).result())


@cache
def chromium():
    path = shutil.which("chromium-headless-shell") or program("chromium")  # the first is a third cheaper
    playwright = _running.enter_context(sync_playwright())
    return _running.enter_context(
        playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
    )


quit_chromium = apart(_running.close)


class Tab:
    """One page with storage of its own, driven as a user would."""

    @apart
    def __init__(self):
        self._page = chromium().new_page()
        self._page.set_default_timeout(120_000)
        self._devtools = self._page.context.new_cdp_session(self._page)
        self._events = []
        for name in _HEARD:
            self._devtools.on(name, lambda event, name=name: self._events.append((name, event)))
            self._devtools.send(name.partition(".")[0] + ".enable")

    @apart
    def send(self, method, **params):
        """Give a DevTools command, for what Playwright has no word for."""
        return self._devtools.send(method, params)

    def heard(self, method):
        """List the DevTools events of one kind since the page was opened."""
        assert method in _HEARD
        return [event for name, event in self._events if name == method]

    @apart
    def open(self, page):
        self._events.clear()
        self._page.goto(page if isinstance(page, str) else page.as_uri())

    def value(self, script):
        answer = self.send("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def choose(self, selector, *files):
        """Choose files through DevTools, since Playwright's own way takes three times as long."""
        found = self.send("Runtime.evaluate", expression=f"document.querySelector({selector!r})")["result"]
        self.send("DOM.setFileInputFiles", objectId=found["objectId"], files=list(map(str, files)))

    @apart
    def paste(self, selector, text):
        self._page.fill(selector, text)

    def drop(self, *files):
        data = {"items": [], "files": list(map(str, files)), "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            self.send("Input.dispatchDragEvent", type=step, x=30, y=30, data=data)

    @apart
    def press(self, key):
        self._page.keyboard.press(key)

    def text(self, selector="body"):
        return self.value(f"document.querySelector({selector!r})?.innerText ?? ''")

    def shows(self, words, selector="body"):
        until(lambda: words in self.text(selector), f"the page to show {words!r}")

    @apart
    def follow(self, selector):
        """Click a link or a form's button, and wait for the next page."""
        self._events.clear()
        with self._page.expect_event("load"):
            self._page.dispatch_event(selector, "click")

    @apart
    def has_heading(self, words):
        """Wait for it, through any reloading."""
        self._page.get_by_role("heading", level=1, name=words, exact=True).wait_for()

    @apart
    def screen(self, width, height=800, dark=False):
        self._page.set_viewport_size({"width": width, "height": height})
        self._page.emulate_media(color_scheme="dark" if dark else "light")

    @apart
    def hold_clock(self):
        """From the next page on, let `skip` move this tab's clock."""
        self._page.clock.install()

    @apart
    def skip(self, seconds):
        self._page.clock.fast_forward(seconds * 1000)

    @apart
    def pdf(self):
        return self._page.pdf()

    @apart
    def close(self):
        self._page.close()
