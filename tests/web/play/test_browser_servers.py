"""The page beside IRC, through crashes, and behind a proxy."""

import os
import re
import signal
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.ircd import Client, ForkedBot, free_port, ngircd, shared_folder, until
from tests.web.play.player import DESKTOP, in_chromium
from tests.web.serving.nginx import nginx
from tests.web.serving.test_process import children

CUT, PARRY = "cut to head", "parry and lunge"


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the site's process through /proc")
@in_chromium
def test_a_guest_fights_someone_on_irc_through_a_reload_a_killed_bot_and_a_killed_site(players, tmp_path):
    with (
        ngircd() as server,
        ForkedBot(tmp_path, server.port, web={"listen": free_port(), "play": True}).start(wait=False) as bot,
        Client(server.port, "Bosk") as bosk,
    ):
        guest = players.new()
        bot.logs(": in #arena")
        bosk.say("!invite to=2")
        link = bosk.hear("/play#").split()[-1]
        bot.logs("The site is at")
        guest.accept(link)
        bosk.msg("cut")
        bosk.hear("locked: cut")
        guest.box("Your action").fill("A parry, long thought over.")
        guest.page.reload()
        expect(guest.box("Your action")).to_have_value("A parry, long thought over.")
        guest.button(PARRY).wait_for()

        bot.kill()
        guest.is_told("The line to the proctor is down")
        guest.tap(PARRY)
        guest.tap("Send")
        bot.start(wait=False)
        guest.inspect("offline")
        expect(guest.box("Your action")).to_have_value("")
        bosk.hear("long thought over")
        bosk.say("\x01ACTION cuts at the head.\x01")
        guest.sees("Bosk cuts at the head.")
        guest.is_told("round 2")

        os.kill(*children(bot), signal.SIGKILL)
        guest.tap(PARRY)
        bosk.msg("cut")
        guest.is_told("Write your action")
        bosk.say("\x01ACTION cuts again.\x01")
        guest.pose("The same parry.")
        guest.ends(f"{guest.name} wins")
        bot.verify("F1", bosk.hear(r"\[F1 over\]"))
        once = ("long thought over", "The same parry", "R1] locked", "R2] locked", "cuts at the head")
        assert [guest.times_shown(words) for words in once] == [1] * len(once)
        assert sum("long thought over" in line for line in bosk.heard()) == 1
        expect(guest.head.get_by_role("alert")).to_be_hidden()
        guest.checks_the_log()


@in_chromium
def test_a_duel_is_played_behind_nginx_under_a_path_and_no_log_holds_a_token(players, proxied_room):
    room, address = proxied_room, proxied_room.address
    with shared_folder() as folder, nginx(folder, room.port, urlsplit(address).port):
        one, other = players.new(DESKTOP), players.new()
        one.walk_in(room, "Invite", "to=1")
        link = one.link()
        assert link.startswith(f"{address}#")
        other.accept(link)
        other.tap(PARRY)
        one.tap(CUT)
        one.is_told("Write your action")
        one.pose("\n".join(["剣" * 3000] * 3))  # more than nginx keeps in memory by default
        other.pose("A parry.")
        one.ends(f"{other.name} wins")
        other.checks_the_log()

        cookies = [cookie for player in (one, other) for cookie in player.page.context.cookies()]
        assert [(cookie["path"], cookie["secure"]) for cookie in cookies] == [("/arena/play", True)] * 2
        until(lambda: ".json?me=" in (folder / "access.log").read_text(), "nginx to log")
        assert "temporary file" not in (folder / "error.log").read_text()
        host_token = re.search("#([0-9a-f]{32})", room.output)[1]
        kept = [
            *folder.glob("*.log"),
            *(path for path in (room.folder / "logs").rglob("*") if path.is_file()),
        ]
        assert any(path.name == "gorbot.log" for path in kept)
        written = b"".join(path.read_bytes() for path in kept)
        for token in (link[-32:], *(cookie["value"] for cookie in cookies)):
            assert token.encode() not in written and token not in room.output
        assert host_token.encode() not in written
