"""Keeping who holds whom in step with the fights and the clock, and telling those concerned."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations
from typing import TYPE_CHECKING

from gorbot.chat.announce import wrap
from gorbot.fights.events import Opened, Player, Terms
from gorbot.proctor.bouts import Decided
from gorbot.proctor.feature import Feature
from gorbot.proctor.network import Network
from gorbot.rules.notes import Note, Refusal, note
from gorbot.rules.text import HOUR, MINUTE, span
from gorbot.standings.captivity import Freedom
from gorbot.store.captures import Capture, Captures, Change
from gorbot.store.characters import Character
from gorbot.transports.messages import Priority

if TYPE_CHECKING:
    from gorbot.proctor.app import App

MAX_NAMED = 5


class Captives(Feature):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.kept = Captures(app.db)
        self._look_at = 0  # when to look for a capture that has lapsed
        self._lapses_at: int | None = None  # the next, as last seen

    def described(self, key: str, capture: Capture, **values: str | int | Note) -> Note:
        """A message that may name the captive, the captor, the fight and the time left."""
        name, captor = (self.app.characters.get(one).name for one in (capture.captive, capture.captor))
        left = max(0, capture.lapses_at - self.app.clock())
        rounded = -(-left // MINUTE) * MINUTE if left > HOUR else left
        known = {"name": name, "captor": captor, "fight": f"F{capture.fight}", "left": span(rounded)}
        return Note(key, {**known, **values})

    def channel_of(self, capture: Capture) -> str:
        """As today's config spells it."""
        return self.app.networks[capture.network].spelling(capture.channel)

    def tell(self, capture: Capture, character: int, said: Note, fight: int | None = None) -> None:
        """In private. It waits for a player who is away."""
        network = self.app.networks[capture.network]
        if person := self.app.characters.get(character).person:
            text = network.worded(network.voice.say(said), self.channel_of(capture))
            self.app.delivery.post(network.name, fight, person, text, Priority.NEWS)

    def about(self, network: Network, character: Character) -> list[Note]:
        now = self.app.clock()
        own, held = self.kept.of(character.id, now), self.kept.held_by(character.id, now)
        said = [self.described("captive.held", own)] if own else []
        if held:
            names = [self.described("captive.since", one) for one in held[:MAX_NAMED]]
            more = note("fights.more", count=len(held) - MAX_NAMED) if held[MAX_NAMED:] else ""
            said.append(note("captive.holds", names=names, more=more))
        return said

    def check_challenger(
        self, network: Network, channel: str, character: Character, opponent: Character | None = None
    ) -> None:
        if network.room(channel).captives_challenge:
            return
        capture = self.kept.of(character.id, self.app.clock())
        if capture and not (opponent and opponent.id == capture.captor):
            raise Refusal("captive.no_challenge", held=self.described("captive.is_held", capture))

    def at_stake(self, network: Network, channel: str, terms: Terms, players: Sequence[Player]) -> list[Note]:
        freedom = self._freedom_among(players)
        return [note("captive.at_stake", name=freedom.captive, captor=freedom.captor)] if freedom else []

    def _freedom_among(self, players: Sequence[Player]) -> Freedom | None:
        """A bout that nobody has to accept is for no one's freedom, since the captor never agreed to that."""
        if all(player.kit is not None for player in players):
            return None
        for one, other in permutations(players, 2):
            capture = self.kept.of(one.character or 0, self.app.clock())
            if capture and capture.captor == other.character:
                return Freedom(one.name, other.name)
        return None

    def decided(self, decided: Decided) -> None:
        bout, fight, first = decided.bout, decided.bout.fight, decided.steps[0].entry.event
        if isinstance(first, Opened) and first.at_stake and (freedom := self._freedom_among(first.players)):
            self.kept.stake(fight.number, freedom)
        if (
            decided.ended
            and fight.counts()
            and (fight.terms.high_stakes or self.kept.freedom_in(fight.number))
        ):
            self.kept.set_terms(fight.number, bout.network.room(bout.channel).captivity)
        elif not (decided.overturned or decided.restored):
            return
        if changes := self.kept.enter(fight):
            self.kept.drop_dead_offers()
            self._look_at = 0
            self._announce(decided, changes)

    def _announce(self, decided: Decided, changes: Sequence[Change]) -> None:
        """The result has said who is taken, so the channel hears only of who is free, or is held again."""
        bout, number, now = decided.bout, decided.bout.fight.number, self.app.clock()
        freed, said = list[str](), list[Note]()
        for before, after in changes:
            if after and after.lapses_at > now:
                self.tell(after, after.captive, self.described("captive.taken", after), number)
                said += [self.described("captive.again", after)] if decided.reviewed else []
            elif before and not (captive := self.app.characters.get(before.captive)).died_in:
                freed.append(captive.name)
                user = bout.network.identities.user_of(captive.person)
                if not (user and bout.network.link.is_member(user, bout.channel)):
                    self.tell(before, captive.id, self.described("captive.freed_by", before, by=f"F{number}"))
        if freed:
            more = note("fights.more", count=len(freed) - MAX_NAMED) if freed[MAX_NAMED:] else ""
            said.append(note("captive.freed", names=freed[:MAX_NAMED], more=more))
        network = bout.network
        for line in wrap(list(map(network.voice.say, said)), " ", network.link.width(bout.channel)):
            self.app.delivery.post(network.name, number, bout.channel, line, Priority.NEWS)

    def forget(self, person: int) -> None:
        for character in self.app.characters.of(person):
            for before, _ in self.kept.forget(character.id, self.app.clock()):
                if before and before.captor == character.id:
                    self.tell(before, before.captive, self.described("captive.ended", before))

    def start(self, network: Network) -> None:
        self._look_at = 0

    def next_alarm(self) -> int | None:
        return None if self._lapses_at is None else max(self._lapses_at, self._look_at)

    def tick(self) -> None:
        now = self.app.clock()
        if now < self._look_at:
            return
        self._look_at = now + MINUTE  # by when a merge may have changed which is next
        with self.app.transaction.guard("letting a capture lapse"):
            capture = self.kept.next_to_lapse(self.app.networks)
            self._lapses_at = capture.lapses_at if capture else None
            if capture and capture.lapses_at <= now:
                self.app.transaction.schedule()
                self.kept.release(capture, "lapsed", now)
                self.tell(capture, capture.captive, self.described("captive.lapsed", capture))
            if capture:
                self._look_at = min(self._look_at, capture.lapses_at)
