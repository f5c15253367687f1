import asyncio
import json
from types import SimpleNamespace

import pytest

from gorbot.web.replays import Replays
from gorbot.web.responses import Update
from gorbot.web.serving import connections, live, routes
from gorbot.web.site import Site
from tests.support.ircd import until

EVENTS = "/fights/F1/events"
OVER = {"event": "over", "data": "over"}


def seal(said):
    return said.channel[-1][-16:]


@pytest.fixture
def duel(serve):
    scene, site = serve()
    scene.duel()
    return scene, site


def test_a_spectator_is_sent_each_round_then_the_end(duel):
    scene, site = duel
    stream = site.follow(EVENTS)
    assert stream.headers["Content-Type"].startswith("text/event-stream")
    assert "Marcus" in stream.next()["data"]
    for _ in range(2):
        said = scene.round(Marcus="cut", Tarl="cut")
        assert seal(said) in stream.next()["data"]
    said = scene.say("Tarl", "!yield")
    assert seal(said) in stream.next()["data"]
    scene.wait("10m")
    assert json.loads(stream.next()["data"])["over"]
    assert (stream.next(), stream.next()) == (OVER, None)


def test_after_a_drop_it_catches_up_from_the_header_or_else_the_address(duel):
    scene, site = duel
    first = site.follow(EVENTS)
    had = first.next()["id"]
    first.close()
    missed = [seal(scene.round(Marcus="cut", Tarl="cut")) for _ in range(3)]
    caught = site.follow(f"{EVENTS}?after={had}").next()
    assert all(one in caught["data"] for one in missed)
    again = site.follow(f"{EVENTS}?after={had}", Last_Event_ID=caught["id"])
    said = scene.round(Marcus="cut", Tarl="cut")
    assert seal(said) in (data := again.next()["data"]) and missed[0] not in data


def test_one_that_has_it_all_is_told_that_it_is_over(duel):
    scene, site = duel
    scene.say("Tarl", "!yield")
    had = site.follow(EVENTS).next()["id"]
    scene.wait("10m")
    stream = site.follow(f"{EVENTS}?after={had}")
    assert (stream.next()["id"], stream.next()) == (had, OVER)


def test_it_ends_when_the_fight_is_unlisted(duel):
    scene, site = duel
    stream = site.follow(EVENTS)
    stream.next()
    scene.say("Tarl", "!unlist")
    scene.round(Marcus="cut", Tarl="cut")
    assert (stream.next(), stream.next()) == (OVER, None)
    assert site.follow(EVENTS).status == 404


def test_a_waiting_move_sends_nothing_and_a_quiet_stream_is_kept_alive(serve, monkeypatch):
    monkeypatch.setattr(routes, "KEEP_ALIVE", 0.05)
    monkeypatch.setattr(connections, "PATIENCE", 0.1)
    scene, site = serve()
    scene.duel()
    stream = site.follow(EVENTS)
    stream.next()
    scene.msg("Marcus", "cut")
    assert [stream.next() for _ in range(8)] == [{"event": "alive", "data": ""}] * 8


def test_all_of_a_fights_spectators_share_one_look_at_it(duel, monkeypatch):
    scene, site = duel
    streams = [site.follow(EVENTS, X_Forwarded_For=f"192.0.2.{n}") for n in range(30)]
    assert len({stream.next()["id"] for stream in streams}) == 1
    looks, update = [], Site.update
    monkeypatch.setattr(Site, "update", lambda *asked: looks.append(asked) or update(*asked))
    said = scene.round(Marcus="cut", Tarl="cut")
    assert all(seal(said) in stream.next()["data"] for stream in streams)
    assert len(looks) <= 4  # at most one before, one for each move, and one after


def test_streams_are_limited_for_each_client_and_overall_and_a_closed_one_frees_its_place(serve):
    scene, site = serve(limits={"streams": 3, "streams_per_client": 2, "requests_per_minute": 0})
    scene.duel()
    streams = [site.follow(EVENTS, X_Forwarded_For=f"192.0.2.{n}") for n in (1, 1, 1, 2, 3)]
    assert [stream.status for stream in streams] == [200, 200, 429, 200, 503]
    assert site.get("/fights/F1", X_Forwarded_For="192.0.2.1").status == 200
    streams[0].close()
    until(lambda: site.follow(EVENTS, X_Forwarded_For="192.0.2.1").status == 200, "a free place")


@pytest.mark.logs_errors
def test_a_fault_ends_the_stream_without_saying_that_the_fight_is_over(duel, monkeypatch):
    update = Site.update
    monkeypatch.setattr(
        Site, "update", lambda self, fight, after: 1 / 0 if after else update(self, fight, after)
    )
    stream = duel[1].follow(EVENTS)
    assert stream.next()["id"] and stream.next() is None


def test_a_plan_sent_ahead_is_not_streamed_or_shown_until_its_round_is_out(serve):
    scene, site = serve()
    scene.duel("rules=tirikelu poses=off")
    while not (ahead := [due.name for due in scene.fight().dues if due.optional]):
        scene.msg(scene.fight().awaited()[0], "ready")
    scene.msg(ahead[0], "half attack, half dodge")
    scene.say("Op", "!adjust Tarl -1 a stumble")
    shown = [site.get(f"/fights/F1{suffix}").text for suffix in (".json", ".txt", "")]
    assert [("half dodge" in text) for text in (*shown, site.follow(EVENTS).next()["data"])] == [False] * 4


def test_a_crowd_is_woken_a_few_at_a_time_so_that_a_tap_gets_in_between():
    news, running = Update("1", "news", False), {1: SimpleNamespace(ended_at=None)}
    pages = SimpleNamespace(update=lambda *_: news, progress=lambda _: running)  # which does all the reading
    fights = live.Live(pages, None, None, lambda: 0)
    sent, in_each_turn = [], []

    async def spectate():
        with fights.next_update(1, "") as answer:
            await asyncio.wait([answer])
            sent.append(answer.result())

    async def count():
        async with asyncio.timeout(30), asyncio.TaskGroup() as group:
            watching = group.create_task(fights.watch())
            for _ in range(200):
                group.create_task(spectate())
            while (before := len(sent)) < 200:
                await asyncio.sleep(0)
                in_each_turn.append(len(sent) - before)
            watching.cancel()

    asyncio.run(count())
    assert (sent, max(in_each_turn)) == ([news] * 200, 4)


def test_a_fight_that_ends_while_the_site_reads_it_is_shown_as_it_was_and_then_whole(duel, monkeypatch):
    scene, _ = duel
    site, said, replay_of = Site(scene.settings, scene.app.library, "", lambda: scene.now), [], Replays.of

    def after_a_yield(*asked):
        said[:] = said or [scene.say("Tarl", "!yield")]
        return replay_of(*asked)

    monkeypatch.setattr(Replays, "of", after_a_yield)
    before = site.update(1, "")
    assert seal(said[0]) not in before.data
    after = site.update(1, before.id)
    assert seal(said[0]) in after.data and site.update(1, after.id) is None
