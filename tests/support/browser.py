"""Headless Chromium, on local files and loopback only."""

import json
import os
import select
import subprocess
from base64 import b64decode
from itertools import count

from tests.support.ircd import program, until

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run"
    " --disable-background-networking --disable-component-update --disable-sync"
)
_KEYS = {"Tab": (9, ""), "Enter": (13, "\r"), "ArrowLeft": (37, ""), "ArrowRight": (39, ""), "j": (74, "j")}


def _command(profile):
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    return [program("chromium"), *_FLAGS.split(), *sandbox, f"--user-data-dir={profile}"]


def chromium(page, *flags):
    """Open a file, and give what Chromium prints."""
    command = [*_command(page.parent / "profile"), *flags, page.as_uri()]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout


class Tab:
    """One page in a running Chromium, driven as a user would, through its DevTools pipe."""

    def __init__(self, profile):
        # Chromium takes commands on descriptor 3, and answers on 4.
        wired = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        self._process = subprocess.Popen(
            [*wired, *_command(profile), "--remote-debugging-pipe"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self._received, self._session, self._ids = b"", {}, count(1)
        self.events = []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Network"):
            self.send(f"{domain}.enable")

    def _next(self):
        while b"\0" not in self._received:
            assert select.select([self._process.stdout], [], [], 120)[0], "Chromium does not answer"
            more = self._process.stdout.read(1 << 20)
            assert more, "Chromium has gone"
            self._received += more
        message, _, self._received = self._received.partition(b"\0")
        message = json.loads(message)
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, method, **params):
        message = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        while (answer := self._next()).get("id") != message["id"]:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def open(self, page):
        self.events.clear()
        self.send("Page.navigate", url=page if isinstance(page, str) else page.as_uri())
        self.loads()

    def loads(self):
        while not self.heard("Page.loadEventFired"):
            self._next()

    def heard(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def value(self, script):
        answer = self.send("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def choose(self, selector, *files):
        found = self.send("Runtime.evaluate", expression=f"document.querySelector({selector!r})")["result"]
        self.send("DOM.setFileInputFiles", objectId=found["objectId"], files=list(map(str, files)))

    def paste(self, selector, text):
        """In place of what is there."""
        self.value(f"document.querySelector({selector!r}).select()")
        self.send("Input.insertText", text=text)

    def drop(self, *files):
        data = {"items": [], "files": list(map(str, files)), "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            self.send("Input.dispatchDragEvent", type=step, x=30, y=30, data=data)

    def press(self, key):
        code, text = _KEYS[key]
        for step in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=step, key=key, windowsVirtualKeyCode=code, text=text)

    def text(self, selector="body"):
        return self.value(f"document.querySelector({selector!r})?.innerText ?? ''")

    def shows(self, words, selector="body"):
        until(lambda: words in self.text(selector), f"the page to show {words!r}")

    def follow(self, selector):
        """Click a link or a form's button, and wait for the next page."""
        self.events.clear()
        self.value(f"document.querySelector({selector!r}).click()")
        self.loads()

    def screen(self, width, height=800, dark=False):
        self.send(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.send("Emulation.setScrollbarsHidden", hidden=True)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.send("Emulation.setEmulatedMedia", features=[scheme])

    def screenshot(self, file, height=None):
        """Of the whole page, or of so much of its top."""
        size = self.send("Page.getLayoutMetrics")["cssContentSize"]
        clip = size | {"scale": 1, "height": min(height or size["height"], size["height"])}
        file.write_bytes(
            b64decode(self.send("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)["data"])
        )

    def close(self):
        self._process.stdin.close()  # at which Chromium leaves
        try:
            self._process.wait(20)
        finally:
            self._process.kill()
            self._process.stdout.close()
