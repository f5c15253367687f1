"""A whole tournament through ngIRCd and the real `gorbot run`."""

import re

from tests.support.cups import NICKS
from tests.support.ircd import gorbot, until


def test_eight_play_a_double_elimination_with_a_no_show_a_dispute_and_a_crash_to_a_titled_champion(arena):
    op = arena.player("Op")
    bot = arena.bot()
    players = {nick: arena.player(nick) for nick in NICKS}
    op.say("!title new First Sword")
    op.say("!tourney new format=double name=Spring Games as=light poses=off prize=First Sword")
    op.hear(r"\[T1 open\] Spring Games: double elimination")
    for player in players.values():
        player.say("!tourney join")
        player.hear("You are in Spring Games")
    op.say("!tourney start")
    op.hear(r"\[T1 start\] 8 entrants")

    def due():
        op.sync()
        op.say("!bracket")
        line = op.hear(r"Spring Games \(T1.*(is ready|is over)")
        return [sorted(pair) for pair in re.findall(r"(\w+)\*? v (\w+)", line)]

    def fight(winner, loser, midway=lambda: None):
        for nick in (winner, loser):
            players[nick].say("!tourney ready")
        number = re.search(r"\[(F\d+) R0\] \w+ 2 \| \w+ 2", op.hear(rf"meets ({winner}|{loser}) .*R0\]"))[1]
        for round in (1, 2):
            players[winner].msg("cut")
            players[winner].hear(rf"\[{number} R{round}\] locked")
            if round == 2:
                midway()
            players[loser].msg("thrust")
            for player in (op, players[winner], players[loser]):
                player.hear(rf"\[{number} R{round}\] .*seal")
        op.hear(rf"\[{number} over\] {winner} wins")
        return number

    def crash():
        bot.kill()
        bot.start()
        op.hear("I am back")

    *others, (came, absent) = due()
    winner, loser = others[0]
    disputed = fight(loser, winner)
    players[winner].msg(f"dispute {disputed} my client sent the wrong move")
    op.hear("disputes")
    op.say(f"!void {disputed} both agree")
    op.hear("must fight again")
    fight(winner, loser, midway=crash)
    for pair in others[1:]:
        fight(*pair)
    while ready := [pair for pair in due() if absent not in pair]:
        fight(*ready[0])

    players[came].say("!tourney ready")
    players[came].hear("down as ready")
    op.say("!tourney set deadline=6s")
    players[absent].hear("or forfeit")
    op.hear(f"{came} wins by a walkover, as {absent} did not come")
    op.say("!tourney set deadline=1h")
    op.say(f"!tourney drop {absent} never came")
    op.hear("Walkovers")
    while pairs := due():
        fight(*pairs[0])

    champion = min(set(NICKS) - {absent})
    over = next(line for line in op.heard() if f"[T1 over] {champion} wins" in line)
    op.say("!titles")
    op.hear(rf"First Sword: {champion} since .* \(the prize of T1")
    journal = bot.folder / "logs" / "T1.json"
    until(journal.exists, "the tournament's journal")
    checked = gorbot("verify", journal, "--seal", over)
    assert (checked.returncode, "pins all" in checked.stdout) == (0, True)
    assert "agree with it: 13 of its 13 fights" in checked.stdout
