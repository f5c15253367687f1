"""The check page as a player uses it."""

import json
from itertools import count
from typing import NamedTuple

from gorbot.verify.page import check_page
from tests.support.browser import Tab
from tests.support.verdicts import Told

_ANSWER = """(([file, logs, me, bot]) => {
  let found;
  try {
    const chats = Object.entries(logs).map(([name, text]) => ({ name, text }));
    found = verdictOn(new Replay(readTranscript(file)).run(), chats, bot, me);
  } catch (error) {
    if (!(error instanceof Unsound || error instanceof Unreadable)) throw error;
    found = answerTo(error, fightIn(file));
  }
  return [found.word, found.what, found.advice ?? "", found.sides ?? [], found.more ?? []];
})"""
_SHOWN = """new Promise((resolve) => {
  const text = (selector) => document.querySelector(selector)[selector === "#details" ? "textContent" : "innerText"];
  const look = () => document.getElementById("verdict").ariaBusy === "false"
    ? resolve(["#verdict h2", "#verdict", "#details", "#story"].map(text)) : setTimeout(look);
  look();
})"""


class Shown(NamedTuple):
    headline: str
    verdict: str
    details: str
    story: str

    @property
    def word(self):
        return self.headline.partition(":")[0]

    @property
    def not_replayed(self):
        return self.details.partition("Not replayed on this page")[2]


class CheckPage(Tab):
    def __init__(self, folder):
        super().__init__()
        self._folders = (folder / str(n) for n in count())
        self.file = folder / "check.html"
        self.file.write_bytes(check_page().encode())
        self.open(self.file)

    def saved(self, files):
        folder = next(self._folders)
        folder.mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [folder / name for name in files]

    def check(self, transcript, chat="", me=None):
        """`chat` is text to paste, or each file's text by its name. `me` is given if the page asks."""
        pasted, files = (chat, {}) if isinstance(chat, str) else ("", chat)
        self.value("for (const field of document.querySelectorAll('input, textarea')) field.value = ''")
        if files:
            self.choose("#chat-files", *self.saved(files))
        if pasted:
            self.paste("#chat", pasted)
        self.choose("#log", *self.saved({"F1.json": transcript}))
        shown = self.shown()
        asks = me and self.value("document.getElementById('me').checkVisibility()")
        return self.answer("me", me) if asks else shown

    def told(self, case):
        """What the page would say, without the form."""
        word, what, advice, sides, more = self.value(f"{_ANSWER}({json.dumps(case)})")
        return Told(word, what, advice, tuple(map(tuple, sides)), tuple(more))

    def answer(self, question, choice):
        field = f"document.getElementById({question!r})"
        assert self.value(f"{field}.checkVisibility()")
        self.value(f"{field}.value = {choice!r}; {field}.dispatchEvent(new Event('change'))")
        return self.shown()

    def shown(self):
        shown = Shown(*self.value(_SHOWN))
        assert not self.heard("Runtime.exceptionThrown")
        return shown
