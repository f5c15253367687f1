"""Keeping who holds whom in step with the fights and the clock, and telling those concerned."""

from collections.abc import Sequence
from itertools import permutations

from gorbot.base.messages import Message
from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import HOUR, MINUTE, span
from gorbot.engine.core import Engine, Feature
from gorbot.engine.network import Network
from gorbot.engine.sittings import Decided
from gorbot.features.captives.model import Freedom
from gorbot.features.captives.queries import Capture, CaptureChange, Captures
from gorbot.fights.events import Opened, Player, Terms
from gorbot.fights.state import Fight
from gorbot.platforms.seam import Priority, User
from gorbot.store.people.characters import Character

MAX_NAMED = 5


class Captives(Feature):
    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.kept = Captures(engine.db)
        self._look_at = 0  # when to look for a capture that has lapsed
        self._lapses_at: int | None = None  # the next, as last seen

    def described(self, key: str, capture: Capture, **values: str | int | Note) -> Note:
        """Make a note whose wording may name the captive, the captor, the fight and the time left."""
        name, captor = (self.engine.characters.get(one).name for one in (capture.captive, capture.captor))
        left = max(0, capture.lapses_at - self.engine.clock())
        rounded = -(-left // MINUTE) * MINUTE if left > HOUR else left
        known = {"name": name, "captor": captor, "fight": f"F{capture.fight}", "left": span(rounded)}
        return Note(key, {**known, **values})

    def channel_of(self, capture: Capture) -> str:
        """Give the channel of a capture, as today's config spells it."""
        return self.engine.networks[capture.network].spelling(capture.channel)

    def tell(self, capture: Capture, character: int, said: Note, fight: int | None = None) -> None:
        """Tell a character's player something in private. The message waits for a player who is away."""
        network = self.engine.networks[capture.network]
        if person := self.engine.characters.get(character).person:
            text = network.worded(said, self.channel_of(capture))
            self.engine.delivery.post(network.name, fight, person, text, Priority.NEWS)

    def about(self, network: Network, character: Character) -> list[Note]:
        now = self.engine.clock()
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
        capture = self.kept.of(character.id, self.engine.clock())
        if capture and not (opponent and opponent.id == capture.captor):
            raise Refusal("captive.no_challenge", held=self.described("captive.is_held", capture))

    def is_rival(self, network: Network, user: User, proctor: int, person: int) -> bool:
        """Say whether a character of either person holds a character of the other."""
        both, now = [self.engine.owners.characters(one) for one in (person, proctor)], self.engine.clock()
        return any(
            (capture := self.kept.of(character, now)) and capture.captor in holding
            for held, holding in (both, both[::-1])
            for character in held
        )

    def decides_fates(self, fight: Fight) -> bool:
        return bool(self.kept.freedom_in(fight.number))

    def at_stake(self, network: Network, channel: str, terms: Terms, players: Sequence[Player]) -> list[Note]:
        freedom = self._freedom_among(players)
        return [note("captive.at_stake", name=freedom.captive, captor=freedom.captor)] if freedom else []

    def _freedom_among(self, players: Sequence[Player]) -> Freedom | None:
        """Find a captive and their captor among these, unless nobody has to accept: the captor must agree to it."""
        if all(player.kit is not None for player in players):
            return None
        for one, other in permutations(players, 2):
            capture = self.kept.of(one.character or 0, self.engine.clock())
            if capture and capture.captor == other.character:
                return Freedom(one.name, other.name)
        return None

    def decided(self, decided: Decided) -> None:
        sitting, fight, first = decided.sitting, decided.sitting.fight, decided.steps[0].entry.event
        if isinstance(first, Opened) and first.at_stake and (freedom := self._freedom_among(first.players)):
            self.kept.stake(fight.number, freedom)
        if (
            decided.ended
            and fight.counts()
            and (fight.terms.high_stakes or self.kept.freedom_in(fight.number))
        ):
            self.kept.set_terms(fight.number, sitting.network.room(sitting.channel).captivity)
        elif not (decided.overturned or decided.restored):
            return
        if changes := self.kept.enter(sitting.network.name, fight):
            self.kept.drop_dead_offers()
            self._look_at = 0
            self._announce(decided, changes)

    def _announce(self, decided: Decided, changes: Sequence[CaptureChange]) -> None:
        """Tell each captive, and tell the channel who is free or held again. The result has said who is taken."""
        sitting, number, now = decided.sitting, decided.sitting.fight.number, self.engine.clock()
        freed, said = list[str](), list[Note]()
        for before, after in changes:
            if after and after.lapses_at > now:
                self.tell(after, after.captive, self.described("captive.taken", after), number)
                said += [self.described("captive.again", after)] if decided.reviewed else []
            elif before and not (captive := self.engine.characters.get(before.captive)).died_in:
                freed.append(captive.name)
                user = sitting.network.identities.user_of(captive.person)
                if not (user and sitting.network.link.is_member(user, sitting.channel)):
                    self.tell(before, captive.id, self.described("captive.freed_by", before, by=f"F{number}"))
        if freed:
            more = note("fights.more", count=len(freed) - MAX_NAMED) if freed[MAX_NAMED:] else ""
            said.append(note("captive.freed", names=freed[:MAX_NAMED], more=more))
        network = sitting.network
        if said:
            message = Message(items=tuple(map(network.voice.say, said)))
            self.engine.delivery.post(network.name, number, sitting.venue, message, Priority.NEWS)

    def forget(self, person: int) -> None:
        for character in self.engine.characters.of(person):
            for before, _ in self.kept.forget(character.id, self.engine.clock()):
                if before and before.captor == character.id:
                    self.tell(before, before.captive, self.described("captive.ended", before))

    def start(self, network: Network) -> None:
        self._look_at = 0

    def next_alarm(self) -> int | None:
        return None if self._lapses_at is None else max(self._lapses_at, self._look_at)

    def tick(self) -> None:
        now = self.engine.clock()
        if now < self._look_at:
            return
        self._look_at = now + MINUTE  # by when a merge may have changed which is next
        with self.engine.transaction.guard("letting a capture lapse"):
            capture = self.kept.next_to_lapse(self.engine.networks)
            self._lapses_at = capture.lapses_at if capture else None
            if capture and capture.lapses_at <= now:
                self.engine.transaction.schedule()
                self.kept.release(capture, "lapsed", now)
                self.tell(capture, capture.captive, self.described("captive.lapsed", capture))
            if capture:
                self._look_at = min(self._look_at, capture.lapses_at)
