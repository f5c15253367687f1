"""Fights of a chosen size, and the bytes that they add to a transcript."""

from gorbot.transcripts.document import json_pieces


def size(scene, start, end=None):
    """Of F1's entries after so many, as its finished transcript holds them."""
    if not scene.fight().ended:
        scene.say("Op", "!void F1 measured")
    lines = list(json_pieces(scene.record()))[1:-1]
    return sum(len(line.encode()) for line in lines[start:end])


def live(scene):
    return scene.app.open_fights.sittings[1].fight


def duel_round(scene, rounds=5):
    scene.duel()
    start = live(scene).length
    for number in range(rounds):
        scene.round(Marcus=("cut", "parry", "thrust")[number % 3], Tarl="thrust")
    return size(scene, start, live(scene).length) / rounds


def crowd(scene, pack, fighters):
    """A brawl between fighters whom the bot plays, half a side. It waits for Marcus until he says `auto`."""
    scene.duel(f"rules={pack} poses=off", command="brawl")
    for side in ("Marcus", "Tarl"):
        kind = {"gor": "warrior", "classic": "warrior"}.get(pack) or live(scene).rules.tables.default_sheet
        scene.say("Op", f"!npc {fighters // 2 - 1} {kind} for {side}")
    assert len(live(scene).players) == fighters
    for label in live(scene).standing():
        if label not in live(scene).arriving:
            scene.say("Op", f"!adjust {label} +100 to last")


def play_on(scene, until):
    for nick in ("Marcus", "Tarl"):
        scene.msg(nick, "auto")
    while 1 in scene.app.open_fights.sittings and not until(live(scene)):
        scene.during(scene.app.tick)


def fighter_round(scene, pack, fighters):
    """Over rounds 2 and 3, for each fighter who began the round."""
    crowd(scene, pack, fighters)
    play_on(scene, lambda fight: fight.round > 3)
    starts = [
        step for step in scene.record().steps if getattr(step.entry.event, "mark", "") in ("R1", "R2", "R3")
    ]
    standing = sum(len(step.fight.standing()) for step in starts[:-1])
    return size(scene, starts[0].entry.n, starts[-1].entry.n) / standing


def sea_posts(scene, posts):
    """The bytes of each post, when all are alike."""
    scene.duel("ship=tarn weapons=catapult clock=off", "ship=tarn weapons=catapult", command="naval")
    lengths = [live(scene).length]
    for number in range(posts):
        scene.say(
            ("Marcus", "Tarl")[number % 2], "(1) The drum beats. [row 20] (2) Hard over! [turn port 90]"
        )
        scene.wait("2s")
        lengths.append(live(scene).length)
    assert live(scene).game.posts == posts
    return lambda post: size(scene, lengths[post - 1], lengths[post])
