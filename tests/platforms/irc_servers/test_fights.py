"""Whole fights through ngIRCd and the real `gorbot run`."""

import re
import stat

from tests.support.ircd import gorbot, until
from tests.support.smtp import MailServer


def start(marcus, tarl, challenge, answer=""):
    marcus.say(challenge)
    tarl.hear("!accept")
    tarl.say(f"!accept {answer}")
    for player in (marcus, tarl):
        opening = player.hear(r"\[F1 R0\]")
    return opening


def play(number, moves):
    for player, move in moves.items():
        player.msg(move)
        player.hear(rf"\[F1 R{number}\] locked")


def result(number, *players):
    return [player.hear(rf"\[F1 R{number}\] .*seal") for player in players][-1]


def test_a_duel_survives_kill_9_in_mid_round(arena):
    bot = arena.bot()
    marcus, tarl = arena.player("Marcus"), arena.player("Tarl")
    opening = start(marcus, tarl, "!duel tarl:", "as=light")
    marcus.send(b"PRIVMSG Proctor :\x02\x0304,01\x93Cut to head!\x94\x0f")
    assert marcus.hear("locked") == "[F1 R1] locked: cut to head"

    bot.kill()
    bot.start()
    assert tarl.hear("I am back").endswith(opening[opening.index("[F1 R0]") :])
    play(1, {tarl: "thrust"})
    tarl.hear(r"\[F1 R1\] write: Marcus, then Tarl")
    marcus.say("\x01ACTION swings.\x01")
    marcus.sync()
    tarl.say("Tarl stabs.")
    assert "[F1 R1] Marcus 6 | Tarl 1 | seal" in result(1, marcus, tarl)

    tarl.ask("NICK Tarl_hurt", "NICK")
    play(2, {marcus: "2", tarl: "1"})
    for player in (marcus, tarl):
        player.hear(r"\[F1 R2\] write")
        player.say("!done")
    over = tarl.hear(r"\[F1 over\] Marcus wins")
    assert bot.verify("F1", over).startswith(
        "Sound: F1, Marcus v Tarl, Marcus wins. Only the scores were compared"
    )
    assert sum("[F1 R2] Marcus 6 | Tarl 0" in line for line in tarl.heard()) == 1

    logs = bot.folder / "logs"
    until((logs / "F1.html").exists, "the transcripts")
    assert bot.stop() == 0
    assert "“Cut to head!”" in (logs / "F1.txt").read_text()
    assert {stat.S_IMODE(path.stat().st_mode) for path in logs.rglob("*.*")} == {0o600}
    assert not re.search("cut|thrust|parry", (logs / "gorbot.log").read_text(), re.IGNORECASE)


def test_a_death_match_is_mailed_and_verifies_against_the_channels_seal(arena, tmp_path):
    with MailServer() as post:
        arena.bot(mail=post.config)
        marcus, tarl = arena.player("Marcus"), arena.player("Tarl")
        tarl.msg("email tarl@example.net")
        tarl.msg(re.search(r"confirm \d{6}", post.wait_for(1).get_content())[0])
        tarl.hear("Confirmed")
        start(marcus, tarl, "!duel Tarl stakes=death poses=off", "as=light")
        for number in (1, 2):
            play(number, {marcus: "cut", tarl: "thrust"})
            result(number, marcus, tarl)
        seal = tarl.hear(r"\[F1 over\] Marcus wins")[-16:]
        tarl.msg("log")  # the one that goes unasked waits five minutes for last words
        letter = post.wait_for(2)
    attached = {part.get_filename(): part.get_payload(decode=True) for part in letter.iter_attachments()}
    assert set(attached) == {"F1.json", "F1.html", "check.html"}
    assert "Private window: Marcus" in letter.get_body().get_content()
    (tmp_path / "attached.json").write_bytes(attached["F1.json"])
    checked = gorbot("verify", tmp_path / "attached.json", "--seal", seal)
    assert checked.returncode == 0
    assert checked.stdout.startswith("Sound: F1, Marcus v Tarl, Marcus wins. Only the seals were compared")


def test_a_brawl_with_late_joiners(arena):
    bot = arena.bot()
    everyone = marcus, tarl, kamchak, vika = [
        arena.player(nick) for nick in ("Marcus", "Tarl", "Kamchak", "Vika")
    ]
    start(marcus, tarl, "!brawl Tarl poses=off", "as=heavy")
    play(1, {marcus: "cut", tarl: "thrust"})
    result(1, *everyone)
    kamchak.say("!join Marcus")
    kamchak.hear("comes Kamchak")
    vika.say("!join Tarl as=light")
    vika.hear("comes Vika")
    play(
        2,
        {marcus: "cut at Tarl", kamchak: "cut at Tarl", tarl: "thrust at Marcus", vika: "thrust at Kamchak"},
    )
    assert "Marcus 6 | Tarl 1 | Kamchak 6 | Vika 1" in result(2, *everyone)
    play(
        3,
        {marcus: "cut at Tarl", kamchak: "cut at Vika", tarl: "thrust at Marcus", vika: "thrust at Kamchak"},
    )
    bot.verify("F1", vika.hear(r"\[F1 over\] Marcus and Kamchak win"))


def test_a_battle_of_several_units(arena):
    bot = arena.bot()
    marcus, tarl = arena.player("Marcus"), arena.player("Tarl")
    start(
        marcus,
        tarl,
        '!battle Tarl army="archers and tarn cavalry" cover=trees poses=off',
        "army=archers, infantry",
    )
    for number, left in ((1, "Tarl/archers 2 | Tarl/infantry 2"), (2, "Tarl/archers 1 | Tarl/infantry 0")):
        play(
            number,
            {marcus: "archers center at infantry; cavalry center at archers", tarl: "right at cavalry"},
        )
        assert f"Marcus/archers 2 | Marcus/tarn cavalry 7 | {left} | seal" in result(number, marcus, tarl)
    play(3, {marcus: "center", tarl: "right at archers"})
    bot.verify("F1", tarl.hear(r"\[F1 over\] Marcus wins"))


def test_a_human_called_duel(arena):
    bot = arena.bot()
    marcus, tarl, vika = (arena.player(nick) for nick in ("Marcus", "Tarl", "Vika"))
    vika.say("!duel Marcus Tarl caller=Vika")
    for player, answer in ((marcus, "!accept"), (tarl, "!accept as=light")):
        player.hear("will proctor it")
        player.say(answer)
    result(0, marcus, tarl)
    for number in (1, 2):
        play(number, {marcus: "cut", tarl: "thrust"})
        assert "Marcus (cut to head) hits Tarl (stop thrust)" in vika.hear("for your call")
        for player in (marcus, tarl):
            player.say("fights on.")
            player.sync()
        vika.say("The blade comes down on Tarl.")
        assert result(number, marcus, tarl).startswith(f"[F1 R{number}] Marcus 6 | Tarl {2 - number}")
    bot.verify("F1", vika.hear(r"\[F1 over\]"))
