"""A sea fight through ngIRCd and the real `gorbot run`."""

from tests.support.ircd import until


def test_two_against_one_with_a_boarding(arena):
    judge = arena.player("Leader")  # first in, and so the channel's operator
    bot = arena.bot()
    marcus, tarl, vika = (arena.player(nick) for nick in ("Marcus", "Tarl", "Vika"))

    def post(player, *lines):
        for line in lines:
            player.say(line)
        return judge.hear(r"\[F1 P\d+\] \w+: counted").partition("[F1 ")[2]

    marcus.say('!naval Tarl ship=tarn weapons="catapult, onager" range=420 stakes=capture')
    judge.hear("!accept")
    tarl.say("!accept ship=serpent weapons=archers as=light")
    judge.hear(r"\[F1 R0\] Marcus tarn ship \| Tarl serpent ship")
    vika.say("!join Marcus ship=round weapons=catapult")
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
        marcus.say("Marcus lunges.")
        tarl.say("Tarl thrusts.")
        judge.hear(rf"\[F1 R{number}\] Marcus {6 - number} \| Tarl 2")
    for number in (3, 4):
        marcus.msg(f"r{number} cut")
        tarl.msg(f"r{number} thrust")
        judge.hear(rf"\[F1 R{number}\] write")
        judge.say("!call")
        judge.hear(rf"\[F1 R{number}\] Marcus 4 \| Tarl {4 - number}")

    over = judge.hear(r"\[F1 over\] Marcus and Vika win")
    assert "pins all" in bot.verify("F1", over)
    page = bot.folder / "logs" / "F1.html"
    until(page.exists, "the transcripts")
    assert "catapult: 220 yards, reaches 50" in page.read_text()
