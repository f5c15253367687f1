from itertools import pairwise

import pytest


def moments(city, count, seconds, each=lambda: None):
    """Give the gaps between the times at which `count` grew, in whole seconds."""
    times, seen = [], count()
    for _ in range(seconds):
        city.wait()
        if count() > seen:
            times, seen = [*times, round(city.loop.time())], count()
            each()
    return [later - earlier for earlier, later in pairwise(times)]


@pytest.mark.logs_errors
def test_a_bad_token_gives_up_with_one_line(stage_with, caplog):
    city = stage_with(token="another")
    assert city.connection.result().fatal
    (line,) = caplog.messages
    assert "Discord does not take the token. Reset it" in line
    assert (len(city.server.requests), city.server.identifies) == (1, 0)


def test_failed_logins_back_off(stage_with, caplog):
    city = stage_with(start=False)
    fault = city.server.fail(503, 6, method="GET", path="/users/@me")
    city.start(wait=0)
    gaps = moments(city, lambda: -fault.times, 130)
    assert gaps[-1] >= 15 and gaps[-1] > gaps[1]
    assert caplog.text.count("Discord answered with status 503. Trying again in") == 6
    assert city.server.connected


def test_lost_sessions_back_off_and_the_bot_comes_back(city):
    city.server.invalidate_session()
    gaps = moments(city, lambda: city.server.identifies, 260, city.server.invalidate_session)
    assert gaps == pytest.approx([5, 8, 16, 32, 64, 128], abs=1)
    city.wait(270)
    city.after(city.tarl.say(city.arena, "!roll 2d6"))
    assert city.said(holding="2d6")


def test_without_the_intent_the_bot_says_so_once_and_connects(stage_with, caplog):
    city = stage_with(message_content=False)
    for socket in list(city.server.gateway.sockets):
        city.loop.create_task(socket.ws.close(code=4004))
    city.wait(15)
    assert city.server.identifies == 2
    assert caplog.text.count("switch on Message Content Intent") == 1
    assert ["Message Content Intent" in one.content for one in city.server.owner.dms] == [True]
    city.duel()
    assert city.said(holding="[F1 R0]")
