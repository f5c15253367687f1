"""Has a release write its own fixtures, into a new folder that holds its config, pack and wording.

python -m tests.released.write tests/released/vN

Never run it again on later code: the point is that they are old.
"""

import itertools
import json
import shutil
import sys
import tempfile
import tomllib
import zipfile
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter
from typer.main import get_command

from gorbot.app import COMMANDS
from gorbot.base.notes import Refusal
from gorbot.cli import app
from gorbot.config.settings import Settings
from gorbot.fights.events import AnyEvent
from gorbot.rules.names import Names
from gorbot.rules.registry import RULESETS
from gorbot.transcripts import FORMATS, render
from gorbot.wording.catalogue import standard
from tests.released import community, shapes, ways_in
from tests.released.scenes import PACKS, answers, finish, open_fight, step
from tests.support.games import opening, rules
from tests.support.scene import Scene

SEED = 3  # one with which no fight that should stay open ends in its first round


def keep_things(scene):
    scene.log_in("Marcus", "marcus-account")
    for nick in ("Marcus", "Tarl"):
        scene.say(nick, f"!char new {nick} city=Ar caste=Warriors pronouns=he")
        scene.msg(nick, f"email {nick.lower()}@example.net")
        person = scene.app.networks["test"].identities.find(scene.link.user(nick))
        scene.msg(nick, f"confirm {scene.app.mail_queue.letters.expected(person).code}")
    scene.say("Marcus", "!army 2 heavy infantry, archers")
    scene.say("Marcus", '!ship new Sea Sleen type=tarn weapons="catapult, archers"')
    scene.say("Marcus", "!sheet heroic weapon=falchion")
    scene.say("Marcus", "!char new Bosk as=heavy")
    scene.say("Marcus", "!char use Marcus")
    scene.say("Gone", "!char new Forgotten")


def blind_round(scene, number, reveal):
    fight = scene.fight(number)
    texts = {
        name: f"{fight.id} R{fight.round} {name} {move} s3cret"
        for name, move in zip(fight.players, "13", strict=True)
    }
    for name, text in texts.items():
        scene.msg(name, f"commit {sha256(text.encode()).hexdigest()}")
    for name, text in list(texts.items())[:reveal]:
        scene.msg(name, f"reveal {text}")


def finished_fights(scene):
    for pack in PACKS:
        finish(scene, open_fight(scene, pack, "Marcus", "Tarl", "stakes=honor"))
        disputed = open_fight(scene, pack, "Tarl", "Vika", "poses=off")
        finish(scene, disputed)
        scene.msg("Vika", f"dispute F{disputed} I was rushed")
    scene.say("Op", "!uphold F2 the log is clear")
    scene.say("Op", "!void F4 the wrong rules")
    number = open_fight(scene, "gor", "Marcus", "Doomed", "stakes=death blind=on poses=off")
    while not scene.fight(number).ended:
        blind_round(scene, number, reveal=2)
    scene.say("Marcus", "!brawl Tarl caller=Vika clock=5m")
    for nick, line in (
        ("Vika", "!accept"),
        ("Tarl", "!accept"),
        ("Kamchak", "!join Tarl"),
        ("Op", "!npc larl"),
    ):
        scene.say(nick, line)
    scene.round(Marcus="cut at Tarl", Tarl="thrust at Marcus", Kamchak="parry at Marcus")
    for nick in ("Marcus", "Tarl", "Kamchak", "Vika"):
        scene.say(nick, f"{nick} writes a line of the brawl.")
    scene.say("Op", "!adjust Tarl -1 the fall")
    scene.depart("Kamchak")
    scene.wait("20m")
    for nick, line in (
        ("Marcus", "!resume"),
        ("Marcus", "!draw"),
        ("Op", "!draw"),
        ("Marcus", "!duel Vika"),
        ("Vika", "!decline"),
    ):
        scene.say(nick, line)
    scene.say("Marcus", "!spar rules=tirikelu poses=off")
    scene.msg("Marcus", "always half parry")
    scene.msg("Marcus", "auto")
    finish(scene, scene.app.journals.last_number())
    scene.msg("Marcus", "log F1")


def open_fights(scene):
    for index, pack in enumerate(PACKS):
        number = open_fight(scene, pack, f"Red{index}", f"Blue{index}")
        for _ in range(5):
            step(scene, number)
        assert not scene.fight(number).ended, pack
    blind_round(scene, open_fight(scene, "gor", "Ho", "Ko", "blind=on poses=off"), reveal=1)
    open_fight(scene, "gor", "Idle", "Still")
    scene.say("Op", f"!adjourn F{scene.app.journals.last_number()}")
    scene.say("Asker", "!char")
    scene.arrive("Asked")
    scene.say("Asker", "!duel Asked")
    scene.say("Last", "!char")
    scene.msg("Last", "forget me")  # the highest number of a person, never to be used again


def readings():
    """A blind move is checked by reading it again, so whatever this release could read must keep its meaning."""
    read = {}
    leads, tails = (
        ("", "I ", "my move is ", "flee and "),
        ("", "!", " please", " and flee", " at Tarl", " Vika", " @tarl"),
    )
    for pack, kits, subjects in (
        ("gor", {}, [""]),
        ("classic", {}, [""]),
        ("battle", {"army": "archers"}, ["", "archers ", "all: "]),
    ):
        ruleset = rules(pack)
        spellings = [
            s
            for n, m in enumerate(ruleset.tables.moves, 1)
            for s in (str(n), m.id, m.name, *m.also, *m.codes)
        ]
        for names in (("Marcus", "Tarl"), ("Marcus", "Tarl", "Vika")):
            state = opening(
                ruleset, {name: ("Marcus" if name == "Marcus" else "Tarl", kits) for name in names}
            )
            for parts in itertools.product(leads, subjects, spellings, tails):
                try:
                    order = ruleset.read(state, "Marcus", "".join(parts), Names(names)).order
                except Refusal:
                    continue
                read.setdefault(f"{pack} {' '.join(names)}", {})["".join(parts)] = order
    return read


def offered():
    return {
        "commands": sorted(COMMANDS),
        "flags": {
            name: sorted(flag for parameter in command.params for flag in parameter.opts)
            for name, command in get_command(app).commands.items()
        },
        "messages": {key: list(variants) for key, variants in standard().templates.items()},
        "config": shapes.shape(Settings.model_json_schema()),
        "events": shapes.shape(TypeAdapter(AnyEvent).json_schema()),
        "rulesets": {f"{r.logic} {r.version}": shapes.ruleset_shapes(r) for r in RULESETS},
        "readings": readings(),
    }


def main(target):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(target, Path(scratch) / "bot"))
        scene = Scene(folder, seed=SEED, **tomllib.loads((folder / "config.toml").read_text()))
        keep_things(scene)
        finished_fights(scene)
        open_fights(scene)
        community.play(scene)
        held = ways_in.play(scene)
        scene.wait("1s")
        numbers = range(1, scene.app.journals.last_number() + 1)
        voice = scene.app.networks["test"].voice
        standard_voice = type(voice)(standard(), lambda: "Proctor")
        expected = {
            "answers": answers(scene),
            "community": community.answers(scene),
            "public": community.public(scene),
            "now": scene.now,
            "ways in": held,
            "scores": {n: scene.say("Vika", f"!score F{n}").tags for n in numbers},
            "seals": {n: (scene.fight(n).published or [None] * 2)[1] for n in numbers},
        }
        with zipfile.ZipFile(target / "written.zip", "w", zipfile.ZIP_LZMA) as written:
            for number, form in itertools.product(numbers, ("json", "text")):
                written.writestr(
                    f"F{number}.{FORMATS[form]}", render(scene.record(number), form, standard_voice)
                )
            for name in community.JOURNALS:
                written.writestr(f"{name}.json", scene.journal(name))
            scene.close()
            written.write(folder / "logs" / "gorbot.db", "logs/gorbot.db")
            (on_discord := Path(scratch) / "discord").mkdir()
            expected["discord"] = ways_in.play_on_discord(on_discord)
            written.write(on_discord / "logs" / "gorbot.db", "discord/gorbot.db")
            written.writestr("expected.json", json.dumps(expected, indent=1))
            written.writestr("offered.json", json.dumps(offered(), indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
