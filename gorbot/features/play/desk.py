"""Answering the play page. The site's process passes each request here, and no answer leaves before the commit.

A page always has a request for news waiting. It is answered as soon as there is any, or else after a while.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, TypeAlias

import orjson
from pydantic import ValidationError

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import SECOND
from gorbot.commands.request import Command
from gorbot.engine.core import Engine, Feature
from gorbot.engine.rate_limit import RateLimit
from gorbot.features.play import panels
from gorbot.features.play.asking import Asked
from gorbot.features.play.entering import Entering
from gorbot.features.play.queries import TOKEN_BYTES, Browser, last_fought
from gorbot.features.play.sending import Sending
from gorbot.features.play.service import Play, Visit
from gorbot.features.play.story import AT_ONCE, as_read
from gorbot.journal.chain import digest
from gorbot.store.channel_names import with_names
from gorbot.store.journals import DamagedFight
from gorbot.store.people.claims import Claims, SeatClaim
from gorbot.wording.voice import Narrator

WAIT_FOR = 20 * SECOND
REQUESTS_PER_MINUTE = 900  # for one person, in all their browsers
UNASKED_LINES_PER_MINUTE = 30  # of talk, and of poses that no fight waits for
MAX_PANELS = 12
MAX_WAITING = 12  # requests for news, from one person; one more turns the oldest away
MIN_ID = 32  # characters in the id of a request that signs in, since it can fetch the cookie again

# An answer has an HTTP `status` and a `body`. It may set the `cookie`, and says if its asker is `known`.
Answer: TypeAlias = dict[str, Any]
Reply: TypeAlias = Callable[[Answer], None]


@dataclass(slots=True, eq=False)
class _Waiting:
    asked: Asked
    reply: Reply
    until: int


class Desk(Feature):
    def __init__(self, engine: Engine, play: Play, commands: Mapping[str, Command]) -> None:
        super().__init__(engine)
        self._play = play
        self._commands = commands
        self._voice = Narrator(engine.library.catalogue, lambda: engine.settings.networks[0].nick)
        self._requests = RateLimit(REQUESTS_PER_MINUTE)
        self._unasked_lines = RateLimit(UNASKED_LINES_PER_MINUTE)
        self._waiting: dict[int, list[_Waiting]] = {}  # by person or claimant
        self._stirred: set[int] = set()
        self._up_to_date: dict[int, str] = {}  # the mark of the last answer, while nothing has happened since
        self._answers = count()
        self._is_due = False
        play.stir = self._stir

    def take(self, request: Mapping[str, object], reply: Reply) -> None:
        transaction = self.engine.transaction
        try:
            asked = Asked.model_validate(request)
        except ValidationError:
            reply(self._refusal(400, note("play.unreadable")))
            return

        def answer(given: Answer) -> None:
            transaction.after(partial(reply, given))

        transaction.undo(partial(reply, self._refusal(503, note("error.storage"))))
        with transaction.guard(
            "answering the play page",
            failed=lambda: answer(self._refusal(500, note("error.internal"))),
            refused=lambda refusal: answer(self._refusal(409, refusal.note)),
        ):
            if given := self._answer(asked, reply):
                answer(given)

    def _refusal(self, status: int, said: Note) -> Answer:
        text = self._voice.say(said)
        for network in self.engine.networks.values():
            text = with_names(text, network.rooms.names)
        return {"status": status, "body": {"refusal": text, "why": said.key}}

    def _browser(self, asked: Asked) -> tuple[Browser | None, list[Browser]]:
        """Find whom a request is from, and all whom its browser is signed in as."""
        every = self._play.browsers.signed_in(asked.cookie, self.engine.clock()) if asked.cookie else []
        return next((one for one in reversed(every) if asked.me in (0, one.who)), None), every

    def _answer(self, asked: Asked, reply: Reply) -> Answer | None:
        play, now, (browser, _) = self._play, self.engine.clock(), self._browser(asked)
        if browser and not self._requests.spend(browser.who, now):
            return self._refusal(429, note("play.too_fast"))
        visit = play.visit(browser.who) if browser else None
        if asked.do not in ("news", "send", "read_log", "sign_out"):
            return self._at_the_door(Entering(play, self._commands, asked, visit))
        if not (browser and visit):
            return self._refusal(401, note("play.signed_out"))
        body: dict[str, Any] = {}
        if asked.do == "news":
            play.browsers.keep_fresh(browser, now)
            self.engine.transaction.after(
                partial(self._hold, visit.who, _Waiting(asked, reply, now + WAIT_FOR))
            )
            return None
        if asked.do == "sign_out":
            play.sign_out(visit.who, browser.by_link)
        elif asked.do == "read_log":
            if not self._may_read(visit, asked.fight):
                raise Refusal("log.not_yours", fight=f"F{asked.fight}")
        elif asked.id not in browser.sent:
            play.browsers.note_sent(browser, asked.id or self.engine.entropy(4))
            body["taken"] = Sending(play, self._commands, asked, visit, browser, self._unasked_lines).send()
            self._stir([visit.who])
        return {"status": 200, "body": body, "known": True}

    def _at_the_door(self, entering: Entering) -> Answer:
        asked, browsers, now = entering.asked, self._play.browsers, self.engine.clock()
        if asked.do == "look":
            name = self._own_name(entering.visit) if entering.visit else ""
            return {"status": 200, "body": {**entering.look(), "name": name}}
        if asked.do == "decline":
            return {"status": 200, "body": {"said": self._voice.say(entering.decline())}}
        cookie = self.engine.entropy(2 * TOKEN_BYTES)
        attempt = asked.id if len(asked.id) >= MIN_ID else cookie
        if (who := browsers.sign_in_again(attempt, cookie, now)) is None:
            ways = (entering.sign_in, entering.recover, entering.walk_in, entering.accept)
            how = entering.way()  # before its link is used up
            who = next(way for way in ways if way.__name__ == asked.do)()
            browsers.sign_in(asked.cookie, cookie, who, attempt, now, how)
        visit = self._play.visit(who)
        browsers.set_present(who, True)
        begun = self.engine.open_fights.of(visit.visitor.person) if visit and asked.do == "accept" else []
        fight = max((sitting.fight.number for sitting in begun), default=0)
        return {"status": 200, "body": {"me": who, "fight": fight}, "cookie": cookie}

    def _may_read(self, visit: Visit, number: int, but: tuple[str, ...] = ("nominee",)) -> bool:
        """Say whether this visitor is proven to have had a part in a fight, other than these."""
        identities, person = visit.network.identities, visit.visitor.person
        seats = identities.claims.seats(number)
        return any(
            party.person == person
            and party.role not in but
            and identities.reaches(visit.user, person, seats.get(name, SeatClaim()).holder)
            for name, party in self.engine.journals.parties(number).items()
        )

    # News

    def _hold(self, who: int, request: _Waiting) -> None:
        waiting = self._waiting.setdefault(who, [])
        waiting.append(request)
        if len(waiting) > MAX_WAITING:
            waiting.pop(0).reply(self._refusal(429, note("play.too_fast")))
        if self._up_to_date.get(who) != request.asked.seen:
            self._stir([who])

    def tick(self) -> None:
        now = self.engine.clock()
        self._stir(who for who, waiting in self._waiting.items() if waiting[0].until <= now)

    def _stir(self, readers: Iterable[int]) -> None:
        """Look at these readers' waiting requests once the present job is committed."""
        for who in readers:
            self._up_to_date.pop(who, None)
            if who in self._waiting:
                self._stirred.add(who)
        if self._stirred and not self._is_due:
            self._is_due = True
            self.engine.transaction.undo(partial(setattr, self, "_is_due", False))
            self.engine.transaction.after(self._give_news)

    def _give_news(self) -> None:
        """Answer the pages that have news. It waits for any uncommitted job, which could yet be taken back."""
        self._is_due = False
        if not self.engine.transaction.is_settled:
            self._stir(())
            return
        while self._stirred:
            who = self._stirred.pop()
            if unanswered := [one for one in self._waiting.pop(who, ()) if not self._is_answered(who, one)]:
                self._waiting[who] = unanswered

    def _is_answered(self, who: int, waiting: _Waiting) -> bool:
        asked, now = waiting.asked, self.engine.clock()
        (browser, every), visit = self._browser(asked), self._play.visits.get(who)
        if not (browser and visit and browser.who == who):
            is_erased = who in self._play.forgotten
            waiting.reply(self._refusal(401, note("forget.done" if is_erased else "play.signed_out")))
            return True
        table = self._table(visit, every)
        lines = self._lines(visit, browser, asked, [panel["number"] for panel in table["fights"]])
        seen = digest(orjson.dumps(table).decode())[:16]
        if not lines and asked.seen.startswith(seen) and now < waiting.until:
            return False
        seen += f" {next(self._answers)}"  # or a second tab that shows the same panels would miss these lines
        if len(lines) < AT_ONCE:
            self._up_to_date[who] = seen
        waiting.reply(
            {"status": 200, "body": {**table, "lines": lines, "seen": seen, "now": now}, "known": True}
        )
        return True

    def _table(self, visit: Visit, signed_in: list[Browser]) -> dict[str, Any]:
        engine, network, person = self.engine, visit.network, visit.visitor.person
        own = sorted(
            engine.open_fights.of(person), key=lambda one: (not one.fight.running, -one.fight.number)
        )
        fights = [panels.of_an_open_fight(engine, visit, sitting) for sitting in own[:MAX_PANELS]]
        if not (own and own[0].fight.running) and (last := last_fought(engine.db, person)):
            with suppress(DamagedFight):  # whoever asks for that fight is told
                fights += filter(None, [panels.of_a_finished_fight(engine, visit, last)])
        choices = (choice for feature in engine.features for choice in feature.choices(network, person))
        others = [one.who for one in signed_in if one.who != visit.who]
        return {
            "me": {
                "id": visit.who,
                "key": f"{engine.removal_record.lineage:x}-{visit.who}",  # under which the browser keeps things
                "name": self._own_name(visit),
                "kept": network.identities.claims.has_proof(visit.who),
                "in_chat": bool(visit.visitor.nick),
                "rank": visit.visitor.rank,
                "rooms": [
                    {"key": key, "name": network.rooms.name_of(key)}
                    for key in panels.rooms_of(visit)
                    if not network.link.is_banned(visit.user, key)
                ],
            },
            "others": [
                {"id": who, "name": self._name(Claims(engine.db).person_of(who), "")} for who in others
            ],
            "bot": network.link.nick,
            "site": engine.settings.site,
            "fights": fights,
            "buttons": [{"label": choice.label, "text": choice.text} for choice in choices],
        }

    def _own_name(self, visit: Visit) -> str:
        return self._name(visit.visitor.person, visit.network.link.name_of(visit.user))

    def _name(self, person: int, nick: str) -> str:
        character = self.engine.characters.in_use(person)
        return character.fighting_name(nick or character.name) if character else nick

    def _lines(self, visit: Visit, browser: Browser, asked: Asked, shown: list[int]) -> list[dict[str, Any]]:
        """Give the lines that a page lacks. It also gets the last lines of a fight that it was following."""
        story, lines = self._play.story, []
        seated = {sitting.fight.number for sitting in self.engine.open_fights.of(visit.visitor.person)}
        for number in dict.fromkeys((0, *shown, *asked.after)):
            new = story.stored(number, visit.who, asked.after.get(number, 0))
            if new and (number in (0, *seated) or self._may_read(visit, number, but=("former",))):
                lines += new
        lines += story.passing(visit.who, browser.tag, asked.passing)
        return [as_read(line, visit.network.rooms.names) for line in lines]
