"""Sea fights through ngIRCd and the real `gorbot run`."""

from gorbot.verify.file import verify
from tests.support.ircd import until


def transcript(bot, form):
    path = bot.folder / "logs" / f"F1.{form}"
    until(path.exists, "the transcripts")
    return path.read_text()


def test_two_against_one_with_a_boarding(arena):
    judge = arena.player("Leader")  # first in, and so the channel's operator
    bot = arena.bot()
    marcus, tarl, vika = (arena.player(nick) for nick in ("Marcus", "Tarl", "Vika"))

    def post(player, *lines):
        for line in lines:
            player.say(line)
        player.say("!done")  # else the bot waits for another line
        return judge.hear(r"\[F1 P\d+\] \w+: counted").partition("[F1 ")[2]

    marcus.say('!naval Tarl ship=tarn weapons="catapult, onager" range=420 stakes=capture')
    judge.hear("!accept")
    tarl.say("!accept ship=serpent weapons=archers as=light")
    judge.hear(r"\[F1 R0\] Marcus tarn ship \| Tarl serpent ship")
    vika.say("!join Marcus ship=round weapons=catapult")
    judge.hear("asks to join")
    judge.say("!admit Vika")
    judge.hear("comes Vika")

    assert post(marcus, "(1) The drum beats [row 400] +", "(2) [grapple]", "(3) [haul]") == (
        "P1] Marcus: counted 1 2 3 | next Tarl"
    )
    assert post(vika, "1. [row 200] 2. A 25 lb stone flies [fire catapult]") == (
        "P2] Vika: counted 1 | void 2 (catapult: 220 yards, reaches 50) | next Tarl"
    )
    assert post(tarl, "\x01ACTION Marcus: 1) [fire archers]\x01") == "P3] Tarl: counted 1 | next Marcus"

    bot.kill()
    bot.start()
    judge.hear("I am back")
    assert post(marcus, "(1) [accept] (2) Over the rail! [board]") == "P4] Marcus: counted 1 2 | next none"
    for number in (1, 2):
        marcus.msg(f"r{number} parry")
        tarl.msg(f"r{number} thrust")
        judge.hear(rf"\[F1 R{number}\] write")
        for player, pose in ((marcus, "Marcus lunges."), (tarl, "Tarl thrusts.")):
            player.say(pose)
            player.say("!done")
        judge.hear(rf"\[F1 R{number}\] Marcus {6 - number} \| Tarl 2")
    for number in (3, 4):
        marcus.msg(f"r{number} cut")
        tarl.msg(f"r{number} thrust")
        judge.hear(rf"\[F1 R{number}\] write")
        judge.say("!call")
        judge.hear(rf"\[F1 R{number}\] Marcus 4 \| Tarl {4 - number}")

    over = judge.hear(r"\[F1 over\] Marcus and Vika win")
    assert verify(transcript(bot, "json"), over[-16:]).fight.counts()
    assert "catapult: 220 yards, reaches 50" in transcript(bot, "html")


def test_a_fight_with_no_brackets_ends_in_a_capture(arena):
    judge = arena.player("Leader")
    bot = arena.bot()
    marcus, tarl = arena.player("Marcus"), arena.player("Tarl")

    tarl.say("!ship new Dorna type=round weapons=catapult")
    judge.hear("keeps Dorna")
    marcus.say("!naval Tarl weapons=catapult chart=off clock=5s stakes=capture")  # a post waits half a second
    judge.hear("!accept")
    tarl.say("!accept")
    judge.hear(r"say !attack .* \[F1 R0\]")

    marcus.say("(1) We close to 40 yards. (2) The catapult hurls a stone at your mast.")
    marcus.expect("PRIVMSG Marcus :That post reads like an attack")
    marcus.say("(3) The crew reloads.")
    marcus.say("!attack")
    judge.hear(r"\[F1 P1\] Marcus: counted 1 2 3")
    tarl.say("1. Your stone carries away my yard. 2. We back oars.")
    judge.hear(r"\[F1 P2\]")
    marcus.say("(1) Grapnels fly, your rail splintering. (2) We haul. (3) My men swarm aboard.")
    marcus.say("!board")
    judge.hear("Marcus claims that Tarl's ship is captured")
    judge.msg("log F1 here P3")
    judge.expect("Grapnels fly.*a force post")
    tarl.say("!concede")

    over = judge.hear(r"\[F1 over\] Marcus wins")
    judge.hear("Marcus now keeps Dorna")
    assert verify(transcript(bot, "json"), over[-16:]).fight.counts()
