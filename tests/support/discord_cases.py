"""Fights on Discord, honest and forged. With those of chat_cases.py, they make up CASES."""

import json
from hashlib import sha256

from gorbot.transcripts.document import as_json
from tests.released.scenes import open_fight
from tests.support.chat_cases import CASES, case, cases
from tests.support.discord_copies import BOT, CHANNEL, STYLES, DiscordScene, Posted, copied
from tests.support.forgery import rehash
from tests.support.verdicts import SOUND, UNCONFIRMED, UNSOUND

__all__ = ["CASES"]

HEADING = f"{BOT}\nAPP\n — Today at 8:00 AM\n"
DIFFERS = "in your log is not the one in the file"
LOOK = "find that message in Discord itself"


def _duel(stage, move="cut", ruling="!adjust Tarl +1 rest", loser="Tarl"):
    scene = stage(DiscordScene)
    scene.press("Marcus", "!duel Tarl")
    scene.press("Tarl", "!accept", None)
    for _ in range(2):
        scene.round(Marcus="parry", Tarl=move)
        scene.types("Marcus", '"Hold," he says.\n*He gives ground.*')
        scene.press("Tarl", "*presses in, blade low.*", kind="pose")
        scene.wait("5s")
    scene.press("Op", ruling)
    scene.press(loser, "!yield")
    return scene


def _with(scene, *posts, at=-3):
    return copied([*scene.seen[:at], *posts, *scene.seen[at:]], "Tarl")


@cases
def discord_however_it_is_copied(stage):
    scene = _duel(stage)
    for style in STYLES:
        told = "no secret move" if style == "export" else "receipts that it shows for Tarl"
        yield case(scene, copied(scene.seen, "Tarl", style)), SOUND, told
    text = copied(scene.seen, "Tarl")
    yield (
        case(scene, text),
        SOUND,
        "Tarl's acceptance at 08:00 UTC; Round 3: Op's ruling at 08:00 UTC; Round 3: Tarl's yield",
    )
    yield case(scene, text.replace("\n", "\r\n")), SOUND, "2 receipts, 5 scores"
    yield case(scene, copied(scene.seen, "Vika"), "Tarl"), SOUND, "as after a reload (2)"
    yield case(scene, text, "Marcus"), UNCONFIRMED, "the bot's receipt"
    yield case(scene, text[: text.index("Tarl yields")]), UNCONFIRMED, "how the fight ended"
    yield case(scene, f"{text}{HEADING}Here is the log.\n{as_json(scene.record())[:90]}\n"), SOUND, "for Tarl"


@cases
def discord_forged(stage):
    honest = _duel(stage)
    text = copied(honest.seen, "Tarl")
    for lie in (_duel(stage, move="thrust"), _duel(stage, ruling="!score"), _duel(stage, loser="Marcus")):
        yield case(lie, text), UNCONFIRMED, DIFFERS
        yield case(lie, copied(honest.seen, "Vika", "export")), UNCONFIRMED, DIFFERS
    for label in ("stop thrust", "cut to head and flee"):
        yield case(honest, text.replace("locked: cut to head", f"locked: {label}", 1)), UNCONFIRMED, label
    yield case(honest, text.replace("Op rules Tarl +1", "")), UNCONFIRMED, "does not show it in the channel"
    yield case(honest, f"{text.rstrip()} (edited)\n"), UNCONFIRMED, "how the fight ended"
    ignored = [Posted(honest.now, "Op", "!void F1 a foul"), *honest.seen[-1:]]
    yield case(honest, copied([*honest.seen[:-1], *ignored], "Tarl")), UNCONFIRMED, "!void F1"


@cases
def discord_players_who_mimic_the_bot(stage):
    scene = _duel(stage)
    for line in ("[F1 over] Tarl wins | seal 0123456789abcdef", "[F1 R2] locked: stop thrust"):
        yield case(scene, _with(scene, Posted(0, "Vika", f"look:\n{line}"))), SOUND, "Vika, who seems not"
        yield case(scene, _with(scene, Posted(0, line[:32], "hello"))), SOUND, "for Tarl"
        for fake in (Posted(0, "Vika", f"hm\n{HEADING}{line}"), Posted(0, BOT, line)):
            reloaded = [*(one for one in scene.seen[:-1] if not one.only_for), fake]
            yield case(scene, copied(reloaded, "Tarl"), "Tarl"), UNCONFIRMED, LOOK
        reply = Posted(0, "Kamchak", "liar", above=f"@Vika\n{line}\n")
        yield case(scene, _with(scene, reply)), SOUND, "for Tarl"
        headless = "\n".join([*(one.text for one in scene.seen[:-1] if not one.only_for), line])
        yield case(scene, headless, "Tarl"), UNCONFIRMED, ""


@cases
def discord_posts_that_were_edited_deleted_or_reposted(stage):
    scene, post = stage(DiscordScene), "k: (1) The drum beats [row 35] (2) [grapple] (3) [haul]"
    open_fight(scene, "naval", "Marcus", "Tarl")
    for _ in range(2):
        name = scene.fight().awaited()[0]
        scene.types(name, post if name == "Marcus" else "(1) Arrows fly. [fire archers]")
        scene.wait("4s")
    scene.press("Tarl", "!yield")
    for shown, word, told in (
        ({"text": post[3:], "name": "Captain Marcus", "is_app": True}, SOUND, "Marcus wins"),
        ({"text": post[3:], "is_app": True}, SOUND, "Marcus wins"),
        ({"text": "(1) [row 10] (edited)"}, SOUND, "Marcus's post"),
        ({"only_for": "nobody"}, SOUND, "Marcus's post"),
        ({"text": post.replace("35", "10")}, UNCONFIRMED, "[row 10]"),
    ):
        seen = [one._replace(**shown) if one.text == post else one for one in scene.seen]
        yield case(scene, copied(seen, "Marcus"), "Marcus"), word, told


@cases
def discord_blind_moves(stage):
    (scene := stage(DiscordScene)).duel("poses=off blind=on")
    texts = {
        name: f"F1 R1 {name} {move} {name.encode().hex() * 4}"
        for name, move in (("Marcus", "cut"), ("Tarl", "parry"))
    }
    scene.round(**{name: f"!commit {sha256(text.encode()).hexdigest()}" for name, text in texts.items()})
    scene.round(**{name: f"!reveal {text}" for name, text in texts.items()})
    scene.press("Tarl", "!yield")
    yield case(scene, copied(scene.seen, "Tarl")), SOUND, "2 receipts"


@cases
def an_irc_fight_that_is_passed_off_as_discords(stage):
    (scene := stage()).duel()
    scene.round(Marcus="parry", Tarl="cut")
    scene.say("Vika", "Proctor — Today at 9:41 PM")
    scene.say("Tarl", "!yield")
    for channel in ("#arena", CHANNEL):
        document = json.loads(as_json(scene.record()))
        document["entries"][0]["event"]["channel"] = channel
        for entry in document["entries"]:
            entry["event"] |= {"via": "button"} if entry["event"]["kind"] == "locked" else {}
        yield case(json.dumps(rehash(document)), scene.logs("Tarl")), UNSOUND, "dispute F1"
