"""The real `gorbot run`, serving Discord, IRC and the page at once."""

import json
import secrets
from contextlib import ExitStack
from http.cookiejar import CookieJar
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from gorbot.store.database import read_database
from gorbot.store.outbox import Outbox
from tests.support.discord_server import BlockingServer
from tests.support.hosting import holding
from tests.support.ircd import ARENA, PATIENCE, UNPACED, Bot, Client, free_port, ngircd, toml, until
from tests.support.scene import give_database


class Visitor:
    def __init__(self, port, name):
        self.site, self.me = f"http://127.0.0.1:{port}", 0
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self.me = self.ask(do="walk_in", room="yard", name=name)["me"]

    def ask(self, **asked):
        body = json.dumps({"me": self.me, "id": secrets.token_hex(16), **asked}).encode()
        headers = {"Origin": self.site, "Content-Type": "application/json"}
        with self.opener.open(Request(f"{self.site}/play/do", body, headers), timeout=PATIENCE) as answer:
            return json.load(answer)

    def send(self, text):
        assert not self.ask(do="send", box="button", text=text, room="yard").get("refusal")


def test_a_duel_goes_through_every_fault_beside_fights_on_irc_and_the_page(tmp_path):
    with ExitStack() as stack:
        server = stack.enter_context(BlockingServer(route_limits={}, duplicate_events=True))
        irc, port = stack.enter_context(ngircd()), free_port()
        server.furnish()
        arena, tarl, marcus = server.channel("arena"), server.person("Tarl"), server.person("Marcus")
        on_discord = {
            "platform": "discord",
            "token": server.token,
            "api": server.api,
            "channels": [str(arena.id)],
        }
        on_irc = {"host": "127.0.0.1", "port": irc.port, "tls": False, "channels": [ARENA], "flood": UNPACED}
        networks = [
            {"name": "city", **on_discord, "rooms": {str(arena.id): {"pose_wait": "off"}}},
            {"name": "irc", **on_irc},
            {"name": "page", "platform": "web", "channels": ["yard"]},
        ]
        bot, data = stack.enter_context(Bot(tmp_path, irc.port)), tmp_path / "logs"
        bot.config.write_text(f"networks = {toml(networks)}\nweb = {toml({'listen': port, 'play': True})}\n")
        give_database(data)

        def posted(words):
            found = (one for one in arena.messages if words in one.content and one.author is server.bot)
            return [one for one in found if not one.ephemeral_to]

        def sees(words):
            return server.until(lambda: posted(words), PATIENCE)[0]

        def move(person, offer, label):
            assert f"locked: {label}" in server.answered(person.press(offer, label)).text

        bot.start().logs("connected to Discord")
        tarl.slash(arena, "duel", opponent=marcus, terms="stakes=honor")
        marcus.press(sees("challenges"), "Accept")
        opening = sees("[F1 R0]")
        move(tarl, opening, "cut to head")
        fault = server.fail(429, containing="write:")
        move(marcus, opening, "stop thrust")
        sees("[F1 R1] write")
        tarl.say(arena, "*He cuts.*")
        marcus.say(arena, "*He stabs.*")
        second = sees("[F1 R1] Tarl 6 | Marcus 5")
        move(tarl, second, "cut to head")

        with read_database(data) as db:  # a crash within a tick of sending may repeat a private message
            until(lambda: db.rollback() or not Outbox(db).all(), "the outbox to empty")
        first_output = bot.output.read_text()
        bot.kill()
        marcus.dm("thrust")
        tarl.say(arena, "*He cuts again.*")
        marcus.say(arena, "*He stabs again.*")
        faults = [fault, server.fail(502, containing="[F1 R2] Tarl", after=True)]
        bot.start()
        third = sees("[F1 R2] Tarl 6 | Marcus 4")
        assert "moved on" in server.answered(marcus.press(second, "cut to head")).text

        server.drop_socket()
        server.until(lambda: server.resumes and server.connected, PATIENCE)
        faults.append(server.fail(503, containing="[F1 R3] write"))
        move(tarl, third, "cut to head")
        move(marcus, third, "stop thrust")
        sees("[F1 R3] write")
        server.invalidate_session()
        tarl.say(arena, "*He cuts a third time.*")
        marcus.say(arena, "*He falls back.*")

        ana, bo = (stack.enter_context(Client(irc.port, nick)) for nick in ("Ana", "Bo"))
        ana.say("!duel Bo poses=off")
        bo.hear("!accept")
        bo.say("!accept")
        bo.hear(r"\[F2 R0\]")
        bo.say("!yield")
        over_on_irc = ana.hear(r"\[F2 over\] Ana wins")
        bot.logs("The site is at")
        cy, dag = Visitor(port, "Cy"), Visitor(port, "Dag")
        cy.send("!duel Dag poses=off")
        dag.send("!accept")
        dag.send("!yield")

        sees("[F1 R3] Tarl 6 | Marcus 3")
        marcus.slash(arena, "yield")
        over = sees("[F1 over] Tarl wins").content.rstrip("`")
        until(lambda: all((data / f"F{number}.html").exists() for number in (1, 2, 3)), "the transcripts")
        assert bot.stop() == 0

    assert (server.breaches, server.missed, server.identifies) == ([], [], 3)
    assert [fault.times for fault in faults] == [0, 0, 0]
    lines = [one.content for one in arena.messages if one.author is server.bot and not one.ephemeral_to]
    assert len(lines) == len(set(lines))
    assert ["locked: stop thrust" in one.content for one in marcus.dms] == [True]
    log = (data / "F1.txt").read_text()
    assert [log.count(pose) for pose in ("cuts.", "stabs again", "a third time", "falls back")] == [1] * 4
    page_log = (data / "F3.txt").read_text()
    over_on_the_page = next(line for line in page_log.split("\n") if "[F3 over] Cy wins" in line)
    for fight, seal in (("F1", over), ("F2", over_on_irc), ("F3", over_on_the_page)):
        assert bot.verify(fight, seal.rpartition(" ")[2]).startswith("Sound")
    output = first_output + bot.output.read_text()
    assert "ERROR" not in output and server.token not in output
    assert holding(data, server.token) == []
    ids = str(tarl.id), str(marcus.id)
    assert [name for name in holding(data, *ids) if ".db" not in name] == []
