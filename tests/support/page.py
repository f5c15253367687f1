"""Someone at the play page, with no browser and no site: their requests go straight to the bot's desk."""

import json
import re
from itertools import count

from tests.support.scene import ARENA, Said

PLAY = {"web": {"play": True}}

_ids = count(1)


def token_in(text):
    return re.search(r"/play#(\w+)", text)[1]


class Page:
    """One tab. It keeps what the real page keeps: a cookie, the latest panels, and the lines so far."""

    def __init__(self, scene, cookie="", client="192.0.2.1"):
        self.scene, self.cookie, self.client = scene, cookie, client
        self.answers = []  # every one that it was ever sent
        self.table, self.lines = {}, []
        self.said = Said()  # on IRC, because of its last request
        self._place = {"after": {}, "passing": 0, "seen": ""}
        self._listens_to = None

    def second_tab(self):
        return Page(self.scene, self.cookie, self.client).refresh()

    # Requests

    def post(self, do, **asked):
        """Hand a request over, and give the list that its answer will arrive in. Nothing is committed yet."""
        answers = []

        def reply(answer):
            answer = json.loads(json.dumps(answer))
            self.cookie = answer.get("cookie", self.cookie)
            self.answers.append(answer)
            answers.append(answer)
            if do == "news":
                self._show(answer)

        usual = {"do": do, "cookie": self.cookie, "client": self.client, "id": f"{next(_ids):032x}"}
        self.scene.app.desk.take(usual | asked, reply)
        return answers

    def ask(self, do, **asked):
        """Give the answer's body, with its status."""
        posted = []
        self.said = self.scene.during(lambda: posted.append(self.post(do, **asked)))
        (answer,) = posted[0]
        return {**answer["body"], "status": answer["status"]}

    def refresh(self):
        """Ask for news until there is no more, and leave a request waiting, as an open page does."""
        while self._listens_to is not self.scene.app:
            self._listens_to = self.scene.app
            self.scene.during(lambda: self.post("news", **self._place))
            if self.answers and self.answers[-1]["status"] != 200 and not self._listens_to:
                break
        return self

    def _show(self, answer):
        self._listens_to = None
        self.table = answer["body"] if answer["status"] == 200 else {}
        for line in self.table.get("lines", ()):
            self.lines.append(line)
            if "passing" in line:
                self._place["passing"] = line["passing"]
            else:
                self._place["after"][line["fight"]] = line["id"]
        self._place["seen"] = self.table.get("seen", "")

    def stay(self, seconds):
        """Keep the page open for so long."""
        for _ in range(0, seconds, 20):
            self.refresh().scene.wait("20s")

    # What its user does

    def accept(self, link, name="Elinor", **asked):
        return self.ask("accept", link=link, name=name, **asked)

    def send(self, box, text, **asked):
        """Give the refusal, or else what the page then shows."""
        fights = self.refresh().table.get("fights", ())
        before, usual = len(self.lines), {"fight": fights[0]["number"]} if fights else {}
        answer = self.ask("send", box=box, text=text, **usual | asked)
        return answer.get("refusal") or "\n".join(map(_shown, self.refresh().lines[before:]))

    def pose(self, text, **asked):
        return self.send("pose", text, **asked)

    def talk(self, text, **asked):
        return self.send("talk", text, **asked)

    def button(self, label):
        """Give what a tap on this button sends, which may be kept until it is stale."""
        for panel in self.refresh().table["fights"]:
            moves = [{**move, "stamp": panel["stamp"]} for move in panel.get("moves", ())]
            for one in (*moves, *panel["buttons"]):
                if one["label"] == label:
                    return {"text": one["text"], "stamp": one["stamp"], "fight": panel["number"]}
        others = [*self.table["buttons"], *(b for line in self.lines[::-1] for b in line.get("buttons", ()))]
        found = [{"text": one["text"]} for one in others if one["label"] == label]
        assert found, f"no button {label!r} among {self.labels}"
        return found[0]

    def tap(self, label):
        return self.send("button", **self.button(label))

    # What its user sees

    @property
    def panel(self):
        return self.refresh().table["fights"][0]

    @property
    def labels(self):
        panels = self.refresh().table["fights"]
        own = [one for panel in panels for one in (*panel.get("moves", ()), *panel["buttons"])]
        return [one["label"] for one in (*own, *self.table["buttons"])]

    @property
    def story(self):
        return "\n".join(map(_shown, self.refresh().lines))

    @property
    def everything(self):
        """All that ever came over the wire."""
        return json.dumps(self.refresh().answers, ensure_ascii=False)

    @property
    def is_signed_in(self):
        return bool(self.second_tab().table)


def _shown(line):
    if "name" in line:
        return f"{line['name']} ({line['kind']}): {line['text']}"
    return f"{line['prose']} {line['tagged']}".strip()


def invitation(scene, nick="Marcus", terms="poses=off", channel=ARENA):
    return token_in(scene.say(nick, f"!invite {terms}", channel).text)


def guest_of(scene, nick="Marcus", terms="poses=off", name="Elinor"):
    """A guest who has accepted this player's invitation."""
    page = Page(scene)
    answer = page.accept(invitation(scene, nick, terms), name)
    assert answer["status"] == 200, answer
    return page.refresh()


def page_of(scene, nick):
    """The page of a player on IRC."""
    page = Page(scene)
    assert page.ask("sign_in", link=token_in(scene.msg(nick, "play").text))["status"] == 200
    return page.refresh()


def walk_in(scene, name, client="192.0.2.1"):
    """Someone who came through the open door of a room that has no IRC."""
    page = Page(scene, client=client)
    answer = page.ask("walk_in", room="yard", name=name)
    assert answer["status"] == 200, answer
    return page.refresh()
