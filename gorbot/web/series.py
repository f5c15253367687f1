"""The states of tournaments and titles, kept between requests and read on from where they stopped."""

from threading import Lock
from typing import Any

from cachetools import LRUCache

from gorbot.journal.series import E, S, Series
from gorbot.store.series import SeriesJournals
from gorbot.web.queries.series import ListedSeries
from gorbot.web.spectator import Spectator

KEPT = 200


class States:
    def __init__(self) -> None:
        self._kept = LRUCache[tuple[str, int], tuple[int, Any]](KEPT)
        self._lock = Lock()

    def of(self, spectator: Spectator, series: Series[S, E], listing: ListedSeries) -> S:
        key, journals = (series.letter, listing.number), SeriesJournals(spectator.fights.db, series)
        with self._lock:
            kept = self._kept.get(key)
        state: S
        if kept is None or kept[0] > listing.length:
            entries = journals.read(listing.number)[: listing.length]
            state = series.restore(entries)
        else:
            length, state = kept
            for entry in (
                journals.some(listing.number, length, listing.length - length)
                if length < listing.length
                else ()
            ):
                state = series.after(state, entry)
        with self._lock:
            self._kept[key] = listing.length, state
        return state
