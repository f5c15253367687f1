"""The tournaments and titles that the site may list."""

from dataclasses import dataclass
from typing import NamedTuple

from gorbot.store.removals import OFF_SITE
from gorbot.web.queries.fights import PublicChannel, PublicFights, among, is_public_channel


class ListedSeries(NamedTuple):
    number: int
    channel: PublicChannel
    length: int
    name: str
    winner: str  # or a title's holder; empty too if they have been forgotten
    character: int | None
    starts_at: int | None
    ended_at: int | None


# A tournament must have said at its opening that it is public. A title has no opening, and belongs to its channel.
_PUBLIC = f"""
    SELECT number, s.network, channel, length, s.name, CASE WHEN c.id THEN winner ELSE '' END, c.id, starts_at, ended_at
    FROM series s {{index}} LEFT JOIN characters c ON c.id = s.character AND c.person IS NOT NULL
    WHERE letter = :letter AND (letter = 'C' OR publish != '') AND {is_public_channel("s")}
    AND number > (SELECT coalesce(max(subject), 0) FROM removals WHERE kind = '{OFF_SITE}' || :letter)"""
_ONE = _PUBLIC.format(index="") + " AND number = :number"
_LATEST = f"""{_PUBLIC.format(index="INDEXED BY series_by_channel")}
    AND s.network = :network AND channel = :channel AND open = :open AND number < :before
    ORDER BY number DESC LIMIT :most"""
_WON = f"""{_PUBLIC.format(index="INDEXED BY ix_series_character")}
    AND s.character IN {among("characters")} ORDER BY number DESC LIMIT :most"""
_NO_LIMIT = 10**10


@dataclass(frozen=True)
class PublicSeries:
    fights: PublicFights
    letter: str

    def _listings(self, query: str, **values: object) -> list[ListedSeries]:
        rows = self.fights.rows(query, letter=self.letter, **values)
        return [ListedSeries(row[0], self.fights.channel(*row[1:3]), *row[3:]) for row in rows]

    def one(self, number: int) -> ListedSeries | None:
        return next(iter(self._listings(_ONE, number=number)), None)

    def latest(self, open: bool, most: int, before: int | None = None) -> list[ListedSeries]:
        values = {"open": open, "most": most, "before": before or _NO_LIMIT}
        found = (
            listing
            for channel in self.fights.channels
            for listing in self._listings(_LATEST, network=channel.network, channel=channel.key, **values)
        )
        return sorted(found, reverse=True)[:most]

    def won_by(self, characters: list[int], most: int) -> list[ListedSeries]:
        return self._listings(_WON, characters=characters, most=most)
