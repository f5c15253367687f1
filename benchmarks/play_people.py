"""People on the play page: pairs that speak its protocol over HTTP, and a pair in Chromium."""

import asyncio
import random
import re
import secrets
import time
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import aiohttp
import orjson

ROUND = 10  # seconds from the start of one round to the start of the next
MOVE_WITHIN = 4
POSE_AFTER = (2, 3)  # the cue, or the pose before
PATIENCE = 60
HEAD_START = 12  # rounds, at most
POSE = "She circles to the left with the point held low, watching the shoulder and never the blade. " * 3

_LINK = re.compile(r"/play#([0-9a-f]{32})")
_TAG = re.compile(r"\[F(\d+) R(\d+)\] (locked|write)?")

# Notes each tap, and each tagged line once the frame that holds it has been drawn.
_STOPWATCH = r"""
window.times = {};
addEventListener("click", (event) => (times.tap = Date.now() - (performance.now() - event.timeStamp)), true);
new MutationObserver((changes) => {
  const added = changes.flatMap(({ addedNodes }) => [...addedNodes]).map(({ textContent }) => textContent).join(" ");
  for (const [, round, kind = "call"] of added.matchAll(/\[F\d+ R(\d+)\] (locked|write)?/g)) {
    requestAnimationFrame(() => setTimeout(() => (times[`${round} ${kind}`] ??= Date.now())));
  }
}).observe(document, { childList: true, subtree: true });
"""


@dataclass
class Tally:
    """What was seen in one stretch. Times are in seconds."""

    receipts: list = field(default_factory=list)
    calls: list = field(default_factory=list)
    receipts_on_screen: list = field(default_factory=list)
    calls_on_screen: list = field(default_factory=list)
    requests: Counter = field(default_factory=Counter)
    retries: int = 0
    ended: int = 0


@dataclass
class Arena:
    url: str
    room: str
    tally: Tally = field(default_factory=Tally)


def name_of(number):
    """Give a name that looks like no other number's."""
    syllables = ("ba", "de", "fi", "go", "ku", "ma", "ne", "pi", "so", "tu")
    return "".join(syllables[int(digit)] for digit in f"{number:04}").title()


class Person:
    """One page, as `gorbot/web/play/bot.js` drives it, with connections and an address of its own."""

    def __init__(self, arena, number):
        self.name, self.fight, self.link = name_of(number), {}, ""
        self.arrivals = {}  # by fight, round and kind
        self._arena, self._me, self._news = arena, 0, asyncio.Event()
        self._session = aiohttp.ClientSession(
            headers={
                "Origin": arena.url,
                "Content-Type": "application/json",
                "X-Forwarded-For": f"10.1.{number // 250}.{number % 250}",
            },
            cookie_jar=aiohttp.CookieJar(unsafe=True),  # or it takes none from a bare address
        )

    async def close(self):
        await self._session.close()

    async def _ask(self, **asked):
        body, pause = orjson.dumps({"me": self._me, **asked}), 0.25
        while pause < PATIENCE:
            self._arena.tally.requests[asked["do"]] += 1
            try:
                async with self._session.post(f"{self._arena.url}/play/do", data=body) as response:
                    answer = await response.read()
            except aiohttp.ClientConnectionError:
                pass
            else:
                if response.status != 429 and response.status <= 500:
                    assert response.status == 200, f"{asked} gave {response.status}: {answer}"
                    return orjson.loads(answer)
            self._arena.tally.retries += 1
            await asyncio.sleep(pause)
            pause *= 2
        raise TimeoutError(f"{asked} was never answered")

    async def enter(self, **way):
        self._me = (await self._ask(**way, name=self.name, id=secrets.token_hex(16)))["me"]

    async def follow(self):
        place = {"after": {}, "passing": 0, "seen": ""}
        while True:
            news = await self._ask(do="news", **place)
            now, place["seen"] = time.monotonic(), news["seen"]
            for line in news["lines"]:
                if "passing" in line:
                    place["passing"] = line["passing"]
                else:
                    place["after"][str(line["fight"])] = line["id"]
                if link := _LINK.search(line.get("prose", "")):
                    self.link = link[1]
                if tag := _TAG.match(line.get("tagged", "")):
                    self.arrivals.setdefault((int(tag[1]), int(tag[2]), tag[3] or "call"), now)
            self.fight = next(iter(news["fights"]), {})
            self._news.set()

    async def sees(self, find):
        async with asyncio.timeout(PATIENCE):
            while not (found := find()):
                self._news.clear()
                await self._news.wait()
        return found

    async def send(self, box, text, stamp=""):
        """Send a line, and give the time at which it left."""
        sent, fight = time.monotonic(), self.fight.get("number", 0)
        line = {"box": box, "text": text, "fight": fight, "stamp": stamp, "room": self._arena.room}
        await self._ask(do="send", id=secrets.token_hex(16), **line)
        return sent

    async def press(self, command):
        """Press the button whose command starts so, once it is there."""
        button = await self.sees(
            lambda: next((b for b in self.fight.get("buttons", ()) if b["text"].startswith(command)), None)
        )
        await self.send("button", button["text"], button["stamp"])


class Pair:
    """Two people who duel at a human pace."""

    def __init__(self, arena, number):
        self._arena, self._chance = arena, random.Random(number)

    async def play(self):
        begins = time.monotonic() + self._chance.uniform(0, ROUND)
        while True:
            await asyncio.sleep(begins - time.monotonic())
            await asyncio.gather(*(self._after((0, MOVE_WITHIN), self._move, side) for side in self.sides))
            await self._after(POSE_AFTER, self._pose, self.sides[0])
            await self._called(await self._after(POSE_AFTER, self._pose, self.sides[1]))
            begins += ROUND

    async def _after(self, seconds, act, side):
        await asyncio.sleep(self._chance.uniform(*seconds))
        return await act(side)


class HttpPair(Pair):
    """They move at random, and fight again when it ends. If `endless`, both make the same move."""

    def __init__(self, arena, number, endless=False):
        super().__init__(arena, number)
        self.sides = Person(arena, 2 * number), Person(arena, 2 * number + 1)
        self._endless = endless

    async def meet(self, start):
        """Have one walk in and invite the other. `start` runs a task for as long as they play."""
        host, guest = self.sides
        await host.enter(do="walk_in", room=self._arena.room)
        start(host.follow())
        await host.send("button", "!invite")
        await guest.enter(do="accept", link=await host.sees(lambda: host.link))
        start(guest.follow())
        await guest.sees(lambda: guest.fight)

    async def get_under_way(self):
        """Play some rounds with no pauses. Were all duels to start together, none would end in the first stretch."""
        for _ in range(self._chance.randint(0, HEAD_START)):
            await asyncio.gather(*map(self._move, self.sides))
            await self._pose(self.sides[0])
            await self._called(await self._pose(self.sides[1]))

    async def _move(self, side):
        fight = await side.sees(lambda: side.fight.get("moves") and side.fight)
        self._at = number, round_ = fight["number"], fight["round"]
        move = fight["moves"][0] if self._endless else self._chance.choice(fight["moves"])
        sent = await side.send("button", f"F{number} r{round_} {move['text']}", fight["stamp"])
        came = await side.sees(lambda: side.arrivals.get((number, round_, "locked")))
        self._arena.tally.receipts.append(came - sent)

    async def _pose(self, side):
        await side.sees(lambda: side.fight["awaits"] == "pose")
        return await side.send("pose", POSE)

    async def _called(self, sent):
        came = [await side.sees(lambda s=side: s.arrivals.get((*self._at, "call"))) for side in self.sides]
        self._arena.tally.calls.append(max(came) - sent)
        if self.sides[0].fight.get("over"):
            self._arena.tally.ended += 1
            await self.sides[0].press("!duel")
            await self.sides[1].press("!accept")


class ChromiumPair(Pair):
    """The real page at a phone's size, timed from a tap to the frame that shows the line."""

    def __init__(self, arena, browser):
        super().__init__(arena, -1)
        self._browser, self._round = browser, 1

    async def _open(self, number):
        context = await self._browser.new_context(
            viewport={"width": 390, "height": 760}, extra_http_headers={"X-Forwarded-For": f"10.2.0.{number}"}
        )
        context.set_default_timeout(PATIENCE * 1000)
        await context.add_init_script(_STOPWATCH)
        return await context.new_page()

    async def meet(self):
        """Give the bytes of each answer that the guest loads, up to the moves, and the other sites asked."""
        self.sides = host, guest = await self._open(1), await self._open(2)
        await host.goto(f"{self._arena.url}/play")
        await host.get_by_label("Your name").fill("Marcus Vale")
        await _button(host, "Invite").click()
        link = await host.get_by_text(re.compile(r"^http\S+/play#\w+$")).last.inner_text()
        asked, answered = [], []
        guest.on("request", lambda request: asked.append(request.url))
        guest.on("requestfinished", lambda request: answered.append(request))
        await guest.goto(link)
        await guest.get_by_label("Your name").fill("Vika Thorn")
        await _button(guest, "Accept").click()
        await _button(guest, "cut to head").wait_for()
        loaded = Counter()
        for request in list(answered):
            sizes = await request.sizes()
            loaded[urlsplit(request.url).path] += sizes["responseHeadersSize"] + sizes["responseBodySize"]
        return loaded, [url for url in asked if not url.startswith(f"{self._arena.url}/")]

    async def _time_of(self, side, what):
        return await (await side.wait_for_function("what => times[what]", arg=what, polling=200)).json_value()

    async def _move(self, side):
        await _button(side, "cut to head").click()
        shown = await self._time_of(side, f"{self._round} locked")
        self._arena.tally.receipts_on_screen.append((shown - await self._time_of(side, "tap")) / 1000)

    async def _pose(self, side):
        await self._time_of(side, f"{self._round} write")
        await side.get_by_label("Your action").fill(POSE)
        await _button(side, "Send").click()
        return await self._time_of(side, "tap")

    async def _called(self, sent):
        shown = [await self._time_of(side, f"{self._round} call") for side in self.sides]
        self._arena.tally.calls_on_screen.append((max(shown) - sent) / 1000)
        self._round += 1


def _button(page, name):
    return page.get_by_role("button", name=name, exact=True)
