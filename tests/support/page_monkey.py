"""The monkey, with the play page on: guests and signed-in players who tap, write and command at random."""

import re

from tests.support.monkey import HOSTILE, NICKS, POSES, POSTS, SITE, Monkey
from tests.support.page import PLAY, Page

GUESTS = ("Elinor", "Vella", "Sana of Thentis", "Ute", "Inge", "Lara", "Rena")


class PageMonkey(Monkey):
    site = SITE | PLAY

    def __init__(self, folder, seed):
        super().__init__(folder, seed)
        self.pages, self.taps = [], 0

    def send(self, nick, text, private=False):
        """A guest's line goes by their page, as a button's if it is private."""
        user = self.scene.app.networks["test"].link.user(nick)
        if not (user and user.person and nick not in self.nicks):
            super().send(nick, text, private)
        for page in self.pages if user and user.person and nick not in self.nicks else ():
            if page.table and page.table["me"]["id"] == user.person:
                self._send(
                    page, box="button" if private else "talk" if text[:1] == "!" else "pose", text=text
                )

    def _send(self, page, **asked):
        page.ask("send", **asked)
        assert not any(set(line) & set("\r\n\0\x01") for _, line in page.said), asked

    def play(self):
        chance = self.random.random()
        self.pages = [page for page in self.pages[-6:] if page.refresh().table]
        if chance < 0.08 or not self.pages:
            self._come_in()
        elif chance < 0.5:
            self._use(self.random.choice(self.pages))
        else:
            super().play()

    def _come_in(self):
        pick, page = self.random.choice, Page(self.scene)
        nick, terms = pick(list(self.nicks)), pick(("", "brawl", "naval", "rules=tirikelu", "stakes=death"))
        self.send(nick, *pick(((f"!invite {terms}", False), ("play", True))))
        if link := re.search(r"/play#(\w+)", self.scene.everything[-1][1]):
            for do in ("look", "sign_in", pick(("accept",) * 5 + ("decline",))):
                page.ask(do, link=link[1], name=pick(GUESTS + NICKS[:1]))
            self.pages.append(page)

    def _use(self, page):
        pick, panels = self.random.choice, page.table["fights"]
        taps = [{"text": one["text"]} for one in page.table["buttons"]]
        for panel in panels:
            moves = [{**move, "stamp": panel["stamp"]} for move in panel.get("moves", ())]
            for one in (*moves * 8, *panel["buttons"]):
                taps.append({"text": one["text"], "stamp": one["stamp"], "fight": panel["number"]})
        if taps and self.random.random() < 0.6:
            self.taps += 1
            self._send(page, **pick(taps))
        else:
            words = self.random.choices([*POSES, *POSTS, *HOSTILE], k=2)
            self._send(page, box=pick(("pose", "pose", "talk")), text=pick((" ", "\n")).join(words))

    def _hold_against_chat(self, record):
        """Do nothing, since no chat log has what was tapped."""
