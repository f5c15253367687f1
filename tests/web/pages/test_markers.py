"""Seeded fights with a marker in every kind of line. The public sees exactly those that were released."""

import random
import re

import pytest

from gorbot.store.releases import ReleasedWords
from gorbot.transcripts import FORMATS, render
from gorbot.transcripts.gate import Releases
from gorbot.verify.file import verify
from gorbot.web.export import export
from tests.released.scenes import PACKS, current, step
from tests.support.releasing import listed
from tests.web.pages.reader import Reader

WRITERS = ("Marcus", "Tarl", "Vika", "Op")
MARKER = re.compile(r"zq[a-z]{6}")
# Only `ink` may ever be shown, and only in a line that its writer releases.
LINES = (
    "/me swings {ink} hard.",
    "*ducks under {ink}*",
    "*ducks* {ink} *rolls*",
    "{name} lunges, and his blade finds {ink} in the sand.",
    "My sister is in {ink} and she needs me there early.",
    '"For {ink}!" she cries.',
    "/me swings {ink} ((text {hush} later)) hard.",
    "/me spits {ink}. OOC: {hush}",
    "/me swings {ink} +",
    "and {ink} falls.",
    "(({hush}))",
    "lol {ink}?",
    "!score {hush}",
    "!done",
)
WHISPERS = ("cut {hush}", "is {hush} a move?", "luck {ink}", "always half parry {hush}")
POSTS = (
    "{ink} [{ink}] (1) The drum beats {ink} [row 10] (2) Our {ink} shatters your {ink} mast",
    "/me calls {ink} (1) We wait {ink} (({hush}))",
    "(1) We fire the catapult and sink your {ink} ship",
    "(3) And {ink} besides",
)
RULINGS = (
    "!adjust Tarl +1 {ink} (({hush}))",
    "!strike 1 {ink}",
    '!strike 1 "We" {ink}',
    "!restore 1 {ink}",
    "!verdict Tarl's crew hurt: {ink}",
)
ENDINGS = (("Tarl", "!yield"), ("Op", "!void {ink}"), ("Op", "!eject Tarl {ink}"))


class Story:
    def __init__(self, scene, reader, seed):
        self.scene, self.reader, self.random = scene, reader, random.Random(seed)
        self.released, self.live = set(), set()

    def send(self, nick, line, private=False):
        ink, hush = ("zq" + "".join(self.random.choices("bcdfghjklm", k=6)) for _ in range(2))
        fight = current(self.scene, 1)
        self.scene.say(nick, line.format(ink=ink, hush=hush, name=nick), None if private else "#arena")
        if nick in self.live and fight and re.fullmatch(r"/me .*|\*[^*]*\*", line):
            self.released.add(ink)

    def release_some(self, nick):
        lines = listed(self.scene, nick)
        kept = [n for n in lines if self.random.random() < 0.5]
        self.scene.msg(nick, "publish F1 yes" + " except " * bool(kept) + " ".join(map(str, kept)))
        self.released.update(*(MARKER.findall(text) for n, text in lines.items() if n not in kept))

    def play(self, pack):
        command, own, answer, *_ = PACKS[pack]
        pick = self.random.choice
        self.live = {pick(WRITERS[:3])}
        self.scene.msg(*self.live, "publish live")
        self.send("Marcus", f"!{command} Tarl rules={pack} {own} caller=Vika (({{hush}}))")
        self.send("Vika", "!accept")
        self.send("Tarl", f"!accept {{ink}} {answer} (({{hush}}))")
        self.send("Marcus", "!luck {ink} (({hush}))")
        for turn in range(14):
            if not current(self.scene, 1):
                break
            self.send(pick(WRITERS[:3]), pick(LINES))
            self.send(pick(WRITERS[:2]), pick(WHISPERS), private=True)
            for name in current(self.scene, 1).awaited()[:1] if current(self.scene, 1) else ():
                self.send(name, pick(POSTS if pack == "naval" else LINES))
                self.scene.wait("5s")
            if pack != "naval" and current(self.scene, 1) and current(self.scene, 1).awaited():
                step(self.scene, 1)
            if turn % 3 == 0:
                self.send("Op", pick(RULINGS[1:] if pack == "naval" else RULINGS[:1]))
            if turn == 7:
                self.release_some(pick(WRITERS))
                self.check()
        self.send(*pick(ENDINGS))
        for line in LINES:
            self.send(pick(WRITERS[:3]), line)
        self.send("Tarl", "dispute F1 {hush}", private=True)
        self.scene.arrive("Judge", operator=True)
        self.send("Judge", "!uphold F1 {ink}")

    def check(self, *also):
        """Returns the markers that anyone can read."""
        lines, on_the_site = ReleasedWords(self.scene.app.db).in_any_schema(1)
        copy = self.scene.record().for_spectators(Releases(lines.__contains__, on_the_site))
        voice = self.scene.app.networks["test"].voice
        public = [*self.reader.everything().values(), *(render(copy, form, voice) for form in FORMATS), *also]
        shown = set(MARKER.findall("\n".join(public)))
        assert shown <= self.released
        assert verify(self.reader.source("/fights/F1.json"), copy.fight.published.seal).pinned
        return shown


@pytest.mark.parametrize(
    ("seed", "pack"),
    list(enumerate(["gor", "battle", "anorak-a", "tirikelu", "heroic", "naval"])),
)
def test_no_response_or_export_holds_a_word_that_was_not_released(public, tmp_path, seed, pack):
    scene, reader = public()
    story = Story(scene, reader, seed)
    story.play(pack)
    story.check()
    for nick in WRITERS:
        story.release_some(nick)
    export(Reader(scene, as_files=True).site, tmp_path / "site")
    files = [path.read_text(encoding="utf-8") for path in (tmp_path / "site").rglob("*") if path.is_file()]
    shown = story.check(*files)
    logged = set(MARKER.findall("".join(entry.body for entry in scene.entries())))
    assert len(shown) > 3 and len(logged - shown) > 10
    assert shown == set(MARKER.findall("".join(files)))
