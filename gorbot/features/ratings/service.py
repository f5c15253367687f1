"""Keeping the records in step with the fights: what is rated, what is entered, and what is worked out again."""

from collections.abc import Iterator, Mapping
from functools import cache

from gorbot.base.text import channel_key
from gorbot.engine.core import Engine, Feature
from gorbot.engine.network import Network
from gorbot.engine.sittings import Decided, Sitting
from gorbot.features.ratings.model import fairness
from gorbot.features.ratings.queries.ladders import Ladder, Ladders
from gorbot.features.ratings.queries.records import Records
from gorbot.features.ratings.queries.seasons import Seasons
from gorbot.fights import events as ev
from gorbot.fights.state import Fight
from gorbot.store.people.visitors import Visitors
from gorbot.store.tables.standings import season_ratings


class Ratings(Feature):
    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        db = engine.db
        self.records = Records(db)
        self._ladders = Ladders(db)
        self._season_ladders = Ladders(db, season_ratings)
        self._seasons = Seasons(db)
        self._rerating: Iterator[None] | None = self._ladders.rerate()  # the last run may have left some

    def unrated(self, sitting: Sitting, fight: Fight) -> Mapping[str, str]:
        now, network, visitors = self.engine.clock(), sitting.network, Visitors(self.engine.db)
        ladder = Ladder(network.name, channel_key(fight.channel), fight.pack)

        @cache
        def character(name: str) -> int:
            return self.engine.characters.resolve(fight.players[name].character or 0)

        @cache
        def characters(name: str) -> list[int]:
            person = sitting.parties[name].person
            return [
                character(name),
                *(one.id for one in (self.engine.characters.of(person) if person else ())),
                *visitors.characters_of_kin(person or 0),
            ]

        @cache
        def marks_of(person: int | None) -> set[object]:
            if person is None:
                return set()
            visitor = visitors.get(person)
            return {person, *network.identities.origins(person), *([visitor.origin] if visitor else [])}

        def marks(name: str) -> set[object]:
            return marks_of(sitting.parties[name].person)

        @cache
        def sponsor(name: str) -> int | None:
            visitor = visitors.get(sitting.parties[name].person or 0)
            return visitor.sponsor if visitor else None

        def are_kin(first: str, second: str) -> bool:
            """Say whether an invitation joins two fighters, even one that was sent under a spare nick."""
            one, other = (marks_of(sponsor(name)) or marks(name) for name in (first, second))
            return bool((sponsor(first) or sponsor(second)) and one & other)

        def is_new(name: str) -> bool:
            first = self.records.first_rated_at(character(name))
            return first is None or now - first < fairness.NEW_FOR

        def points(name: str) -> float:
            """Give the higher of two ratings, or a poor all-time one would allow climbing a season on spare nicks."""
            return max(one.points(ladder, character(name)) for one in (self._ladders, self._season_ladders))

        known = fairness.Known(
            one_person=lambda first, second: bool(marks(first) & marks(second)),
            recent_wins=lambda first, second: self.records.wins_over(
                characters(first), characters(second), now - fairness.WINS_WITHIN
            ),
            is_new=cache(is_new),
            points=points,
            rated=network.room(sitting.channel).rated,
            invited=are_kin,
        )
        return fairness.unrated(fight, known)

    def rating(self, network: Network, channel: str, pack: str, character: int) -> float:
        ladder = Ladder(network.name, channel_key(channel), pack)
        return self._ladders.points(ladder, self.engine.characters.resolve(character))

    def decided(self, decided: Decided) -> None:
        fight, events = decided.sitting.fight, [step.entry.event for step in decided.steps]
        if not fight.ended or all(map(ev.is_passing, events)):
            return
        if decided.ended and fight.counts():
            self._seasons.file(decided.sitting.network.name, fight.channel, fight.number)
        if decided.restored:
            self.records.restore(decided.sitting.network.name, fight)
        else:
            self.records.enter(decided.sitting.network.name, fight, rerate=False)
        if decided.overturned or decided.restored:
            self.regrouped()

    def regrouped(self) -> None:
        """Start on the stale ladders. A short one is done before the next line is heard."""
        self._restart()
        self.engine.transaction.after(self.rate_a_slice)

    def _restart(self) -> None:
        self._rerating = self._ladders.rerate()

    def tick(self) -> None:
        with self.engine.transaction.guard("rating a ladder"):
            self.rate_a_slice()

    def rate_a_slice(self) -> None:
        if self._rerating is not None:
            self.engine.transaction.undo(self._restart)
            if next(self._rerating, True):
                self._rerating = None
