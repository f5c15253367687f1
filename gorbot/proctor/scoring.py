"""Keeping the records in step with the fights: what is rated, what is entered, and what is worked out again."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

from sqlalchemy import Connection

from gorbot.fights import events as ev
from gorbot.fights.state import Fight
from gorbot.proctor.open_fights import Bout, Decided
from gorbot.proctor.transaction import Transaction
from gorbot.standings import fairness
from gorbot.store.characters import Characters
from gorbot.store.journals import channel_key
from gorbot.store.ladders import Ladder, Ladders
from gorbot.store.listings import Dispute, Listings
from gorbot.store.records import Records
from gorbot.store.seasons import Seasons
from gorbot.store.standing_tables import season_ratings


class Scoring:
    def __init__(self, db: Connection, transaction: Transaction, clock: Callable[[], int]) -> None:
        self._records = Records(db)
        self._ladders = Ladders(db)
        self._season_ladders = Ladders(db, season_ratings)
        self._seasons = Seasons(db)
        self._characters = Characters(db)
        self._listings = Listings(db)
        self._transaction = transaction
        self._clock = clock
        self._rerating: Iterator[None] | None = self._ladders.rerate()  # the last run may have left some

    def unrated(self, bout: Bout, fight: Fight) -> Mapping[str, str]:
        """`fight` has just ended."""
        now, network = self._clock(), bout.network
        ladder = Ladder(network.name, channel_key(fight.channel), fight.pack)

        @cache
        def character(name: str) -> int:
            return self._characters.resolve(fight.players[name].character or 0)

        @cache
        def characters(name: str) -> list[int]:
            person = bout.parties[name].person
            return [character(name), *(one.id for one in (self._characters.of(person) if person else ()))]

        @cache
        def marks(name: str) -> set[object]:
            person = bout.parties[name].person
            return {person, *network.identities.userhosts(person)} if person else set()

        def is_new(name: str) -> bool:
            first = self._records.first_rated_at(character(name))
            return first is None or now - first < fairness.NEW_FOR

        def points(name: str) -> float:
            """The higher, or a poor all-time figure would be leave to climb a season on spare nicks."""
            return max(one.points(ladder, character(name)) for one in (self._ladders, self._season_ladders))

        known = fairness.Background(
            one_person=lambda first, second: bool(marks(first) & marks(second)),
            recent_wins=lambda first, second: self._records.wins_over(
                characters(first), characters(second), now - fairness.WINS_WITHIN
            ),
            is_new=cache(is_new),
            points=points,
            rated=network.room(bout.channel).rated,
        )
        return fairness.unrated(fight, known)

    def decided(self, decided: Decided) -> None:
        fight, events = decided.bout.fight, [step.entry.event for step in decided.steps]
        if not fight.ended or all(map(ev.is_passing, events)):
            return
        if decided.ended and fight.counts():
            self._seasons.file(decided.bout.network.name, fight.channel, fight.number)
        if decided.restored:
            self._records.restore(decided.bout.network.name, fight)
        else:
            self._records.enter(decided.bout.network.name, fight, rerate=False)
        if decided.overturned or decided.restored:
            self.rerate()
        words = "".join(event.text for event in events if isinstance(event, ev.Argued))
        for event in events:
            if isinstance(event, ev.Disputed):
                self._listings.add_dispute(Dispute(fight.number, event.name, "" if event.unheard else words))
            elif isinstance(event, ev.Reviewed):
                self._listings.answer_disputes(fight.number)

    def rerate(self) -> None:
        """Start on the stale ladders. A short one is done before the next line is heard."""
        self._restart()
        self._transaction.after(self.tick)

    def _restart(self) -> None:
        self._rerating = self._ladders.rerate()

    def tick(self) -> None:
        if self._rerating is not None:
            self._transaction.undo(self._restart)
            if next(self._rerating, True):
                self._rerating = None
