"""Seeded honest fights of every contest, with all that may decide one, and with other fights around them."""

import random
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gorbot.transcripts.document import as_json
from gorbot.verify.chat.claims import Claims
from tests.released.scenes import PACKS, current, step
from tests.support.chat_logs import LoggedScene

CONTESTS = [*(pack for pack in PACKS if pack != "elements"), "brawl"]
_LINES = (
    "/me circles left ((brb, kettle)) and waits.",
    '"Yield to me," Señor Дракон says, जय माता दी.',
    "lol ok",
    "/me " + " and then ".join(f"turns the blade for the {n}th time in the dust" for n in range(4, 12)),
)
_ENDINGS = (
    [("Tarl", "!yield")],
    [("Marcus", ">yield")],
    [("Tarl", "Proctor: surrender"), ("Tarl", "/me sinks to one knee.")],
    [("Marcus", "!draw"), ("Tarl", ">draw")],
    [("Op", "!void {id} enough")],
    [
        ("Tarl", "!auto"),
        ("Marcus", "!yield"),
        ("Marcus", ">dispute unfair"),
        ("Warden", "!uphold {id} it stands"),
    ],
)


class Honest(NamedTuple):
    file: str
    claims: Claims
    seen: list
    userhosts: dict


def _say(scene, nick, text):
    scene.now += 2000
    scene.msg(nick, text[1:]) if text[0] == ">" else scene.say(nick, text)


@cache
def honest_fight(contest, seed, kind=LoggedScene):
    chance = random.Random(f"{contest} {seed}")
    with TemporaryDirectory() as folder, closing(kind(Path(folder), seed)) as scene:
        scene.arrive("Warden", operator=True)
        scene.arrive("Rask")
        scene.beat("Tarl", "Marcus")
        command, own, answer, *_ = PACKS["gor" if contest == "brawl" else contest]
        terms = "" if contest == "naval" else chance.choice(["", "poses=off", "clock=2m"])
        rules = "brawl Tarl" if contest == "brawl" else f"{command} Tarl rules={contest}"
        _say(scene, "Marcus", f"!{rules} {own} {terms}")
        if seed % 2:
            _say(scene, "Tarl", "!accept sheet=a mistake")
        _say(
            scene,
            "Tarl",
            chance.choice([f"!accept gladly, friend {answer} ((one sec))", f">accept {answer}"]),
        )
        if current(scene, 2).rules.rolls_dice:
            _say(
                scene,
                chance.choice(["Marcus", "Tarl"]),
                chance.choice(["!luck जय माता दी", ">luck F2 Straße!"]),
            )
        if contest == "brawl":
            _say(scene, "Vika", "!join Marcus")
        for turn in range(chance.randint(4, 14)):
            if not current(scene, 2):
                break
            step(scene, 2)
            if turn == 2:
                scene.beat("Kamchak", "Rask")
            event = chance.random()
            if event < 0.25 and contest != "naval":
                _say(scene, chance.choice(["Marcus", "Tarl"]), chance.choice(_LINES))
            elif event < 0.35:
                scene.wait("130s")
            elif event < 0.5:
                _say(
                    scene,
                    *chance.choice(
                        [
                            ("Op", "!adjust Tarl +1 rest"),
                            ("Vika", "!score"),
                            ("Tarl", ">help"),
                            ("Marcus", "!score"),
                            ("Tarl", "!yield?"),
                        ]
                    ),
                )
            elif event < 0.55:
                scene.restart(away=30_000)
        for nick, text in (*chance.choice(_ENDINGS), ("Op", "!void {id} enough")):
            if current(scene, 2) or "void" not in text:
                _say(scene, nick, text.format(id="F2"))
        scene.wait("6m")
        scene.beat("Marcus", "Tarl")
        claims, record = Claims(), scene.record(2)
        for one in record.steps:
            claims.add(*one)
        return Honest(
            as_json(record), claims, scene.seen, {nick: scene.window(nick) for nick in ("Marcus", "Tarl")}
        )
