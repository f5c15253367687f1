"""A real server's bans reach the play page."""

import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from tests.support.ircd import ARENA, free_port, listening, until
from tests.support.page import token_in


def test_a_ban_keeps_out_a_guest_whether_it_was_set_before_the_bot_came_or_after(arena):
    op, port = arena.player("Op"), free_port()
    op.ask(f"MODE {ARENA} +b Elinor!*@*", "MODE")
    arena.bot(web={"play": True, "listen": f"127.0.0.1:{port}"})
    site = f"http://127.0.0.1:{port}"
    until(lambda: listening(port), "the site to start")

    def accept(name):
        asked = json.dumps({"do": "accept", "link": link, "name": name}).encode()
        request = Request(f"{site}/play/do", asked, {"Origin": site, "Content-Type": "application/json"})
        try:
            with build_opener(ProxyHandler({})).open(request) as answer:
                return json.load(answer)
        except HTTPError as refusal:
            with refusal:
                return json.load(refusal)

    op.say("!invite")
    link = token_in(op.hear("/play#"))
    assert accept("Elinor")["why"] == "ignore.banned"
    op.send(f"MODE {ARENA} -b+b Elinor!*@* Vella!*@*")
    op.say("!fights")
    op.hear("No fight")
    assert accept("Vella")["why"] == "ignore.banned"
    assert accept("Elinor")["fight"] == 1
