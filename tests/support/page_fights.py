"""Fights with someone on the play page, and the record that the page's own script makes of them."""

import json
import re
from importlib.resources import files
from itertools import count

from tests.support.chat_logs import LoggedScene

# What record.js needs of the rest of the page.
_AROUND = """
  let table, record;
  const inTab = new Map(), kept = (_, otherwise) => record ?? otherwise, keep = (_, value) => (record = value);
  const keyOf = (line) => `${line.id} ${line.passing}`;
"""
_REPLAY = """
  for (const [step, given] of steps) {
    if (step === "news") recordShown((table = given).lines);
    else if (step === "accepted") inTab.set(step, given);
    else recordSent(given);
  }
  return recordAsText();
"""


class PageScene(LoggedScene):
    def __init__(self, folder, **options):
        self.browsers, self.ids = [], map("{:032x}".format, count(1))
        super().__init__(folder, web={"play": True}, **options)

    def link_in(self, said):
        return re.findall(r"/play#(\w+)", said)[-1]

    def signed_in(self, nick):
        return Browser(self, do="sign_in", link=self.link_in(self.msg(nick, "play").text))

    def invited(self, nick, terms="", name="Tarl Cabot", kit=""):
        return self.guest(self.link_in(self.say(nick, f"!invite {terms}").text), name, kit)

    def guest(self, link, name="Tarl Cabot", kit=""):
        return Browser(self, do="accept", link=link, name=name, text=kit)

    def say(self, *line, **where):
        said = super().say(*line, **where)
        self.show_news()
        return said

    def show_news(self):
        for browser in self.browsers:
            browser.follow()


class Browser:
    """Does what the page does, and notes each step that its record is made from."""

    def __init__(self, scene, **way_in):
        self.scene, self.cookie, self.steps, self.place = scene, "", [], {"after": {}, "passing": 0}
        answer = self.ask(id=(sent := next(scene.ids)), **way_in)
        self.cookie = answer["cookie"]
        if fight := answer["body"]["fight"]:
            text = f"!accept F{fight} {way_in['text']}".strip()
            self.steps.append(("accepted", {"id": sent, "fight": fight, "text": text}))
        scene.browsers.append(self)
        scene.show_news()

    def ask(self, **asked):
        answers = []
        self.scene.during(lambda: self.scene.app.desk.take({"cookie": self.cookie, **asked}, answers.append))
        assert answers[0]["status"] == 200, answers
        return answers[0]

    def follow(self):
        self.table = news = self.ask(do="news", **self.place)["body"]
        news["lines"].sort(key=lambda line: (line["id"], line.get("passing", 0)))
        for line in news["lines"]:
            if "passing" in line:
                self.place["passing"], self.answer = line["passing"], line.get("prose", "")
            else:
                self.place["after"][line["fight"]] = line["id"]
        self.steps.append(("news", news))

    @property
    def fight(self):
        return next(iter(self.table["fights"]), {"number": 0})

    def send(self, text, box="button", arrives=True):
        line = {"id": next(self.scene.ids), "box": box, "text": text, "fight": self.fight["number"]}
        self.steps.append(("sent", line))
        self.scene.now += 2000
        if arrives:
            self.ask(do="send", **line)
            self.scene.show_news()

    def tap(self, order):
        self.send(f"F{self.fight['number']} r{self.fight['round']} {order}")

    def pose(self, text):
        self.send(text, "pose")

    def talk(self, text):
        self.send(text, "talk")

    def record(self, run):
        """Give the record, by its file's name. `run` gives the value of a script."""
        script = (files("gorbot.web") / "play" / "record.js").read_text(encoding="utf-8")
        return {
            "my-record.txt": run(f"((steps) => {{ {_AROUND} {script} {_REPLAY} }})({json.dumps(self.steps)})")
        }
