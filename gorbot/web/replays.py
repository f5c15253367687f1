"""A fight's story as a spectator sees it, kept between requests and read on from where it stopped."""

import pickle
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import Any, NamedTuple

from cachetools import FIFOCache, LRUCache

from gorbot.fights import events as ev
from gorbot.fights.apply import apply
from gorbot.fights.draft import Step
from gorbot.fights.state import Fight
from gorbot.fights.words import without_words
from gorbot.fights.writing.lines import is_continued, without_any_mark
from gorbot.journal.chain import FIRST_LINK
from gorbot.journal.long_lists import IN_MEMORY, Reread
from gorbot.rules.model import Data, Listing, Plot, Score, as_journalled
from gorbot.transcripts import story
from gorbot.transcripts.charts import LOOKS, Chart, map_chart, score_chart
from gorbot.transcripts.gate import Gate, Releases
from gorbot.transcripts.record import may_end_at
from gorbot.transcripts.result import result_alone
from gorbot.transcripts.shipped import differences
from gorbot.transcripts.story import Row
from gorbot.transcripts.wording import log_voice
from gorbot.web.queries.fights import Listed
from gorbot.web.responses import Response
from gorbot.web.spectator import Level, Spectator, level_of, seen
from gorbot.web.wording import as_written, untagged
from gorbot.wording.telling import outcome, terms_of

KEPT = 128  # fights
KEPT_DOWNLOADS = 32_000_000  # bytes
PART_ROUNDS = 60  # a longer fight is read in parts
PART_ROWS = 800
CHARTED = 200  # rounds; of more, every second is drawn, then every fourth
LISTED = 200  # the last rows of a ruleset's own table


class Section(NamedTuple):
    place: int
    heading: str
    rows: Sequence[Row]

    @property
    def prose(self) -> list[Row]:
        """The rows as a book would set them. A pose sent in parts is one paragraph, without the marks of typing."""
        set_out, goes_on = list[Row](), False
        for row in (row for row in self.rows if row.style not in ("fact", "score")):
            if row.style == "withheld":
                if not set_out or (set_out[-1].style, set_out[-1].who) != (row.style, row.who):
                    set_out.append(row)
            elif goes_on and not row.action and (row.who, row.label) == (set_out[-1].who, set_out[-1].label):
                set_out[-1] = replace(set_out[-1], text=f"{set_out[-1].text} {without_any_mark(row.text)}")
            else:
                set_out.append(as_written(row) if row.who else row)
            goes_on = bool(row.who) and is_continued(row.text)
        return set_out

    @property
    def figures(self) -> list[Row]:
        """The facts and the last score. Each ruling and each newcomer in a round adds another score."""
        scores = [row for row in self.rows if row.score]
        passed = set(map(id, scores[:-1]))
        return [
            row
            for row in self.rows
            if row.style in ("fact", "score") and id(row) not in passed and (row.score or untagged(row))
        ]


def _landmarks(part: Sequence[Section]) -> list[str]:
    """List a part's first heading and the last of each kind, in order. From these a page finds any round's part."""
    last = {one.heading.split()[0]: one.place for one in part}.values()
    return [one.heading for one in part if one is part[0] or one.place in last]


class Fighter(NamedTuple):
    """One fighter, as a page shows them."""

    name: str
    side: str
    character: int | None
    described: str


@dataclass(frozen=True)
class Summary:
    """A fight in plain words and figures. No page is given the fight itself, which holds the waiting moves."""

    version: str  # changes when the story does
    settled: int  # the place of the first section that could still change
    withholds: bool  # any writer's words
    fighters: Sequence[Fighter]
    terms: Sequence[str]
    at_stake: str
    part_of: str
    result: str  # empty until the end
    winners: Sequence[str]
    latest: str  # the heading of the last round
    score: Sequence[Score]
    highest: dict[str, int]  # the most points that each line of the score has had
    seal: str
    charts: Sequence[Chart]
    maps: Sequence[Chart]
    listings: Sequence[Listing]
    house_rules: Sequence[str]

    @property
    def looks(self) -> dict[str, int]:
        """Each fighter's colour, as on the charts."""
        return {fighter.name: place % LOOKS for place, fighter in enumerate(self.fighters)}


class Replay:
    """One fight's story as far as its last seal, in parts. Each full part is put away in a temporary file."""

    def __init__(self, level: Level, revision: int) -> None:
        self.level = level
        self.revision = revision  # stands for the lines released later; if that changes, it is read afresh
        self._gate = Gate(Releases(lambda n: self._is_released(n), on_the_site=True))
        self._is_released: Callable[[int], bool]  # asks the database of the request in hand
        self.name = object()  # stands for it where it must not be kept alive
        self.lock = Lock()
        self.size = 0  # of the journal as far as its last seal, in characters
        self._newest: Fight | None = None
        self._sealed: Fight | None = None
        self._unsealed: list[Step] = []
        self._seen = 0
        self._house_rules: list[str] = []
        self._sections = story.Sections(self._keep, lambda talk: None)
        self._file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._full: list[tuple[int, int]] = []  # where each full part is in the file, and the place after it
        self._landmarks: list[list[str]] = []  # of each full part
        self._filling: list[Section] = []
        self._closed = 0
        self._scores: list[tuple[str, Sequence[Score]]] = []
        self._last_score: tuple[str, Sequence[Score]] | None = None
        self._rounds, self._stride = 0, 1
        self._highest: dict[str, int] = {}
        self._played = 0
        self._last_game: tuple[str, Any] | None = None
        self.summary: Summary

    def read_on(self, spectator: Spectator, number: int) -> None:
        n, head = (self._newest.length, self._newest.head) if self._newest else (0, FIRST_LINK)
        before, self._is_released = self._seen, partial(spectator.is_released, number)
        for entry in spectator.fights.entries_after(number, n, head):
            fight = self._newest = apply(self._newest, entry)
            if not entry.event.private:
                self._unsealed.append(Step(entry, fight))
            if entry.n == 1 or may_end_at(Step(entry, fight)):
                for step in self._unsealed:
                    self._tell(step, spectator)
                self._sealed, self._unsealed = fight, []
        if self._seen > before or not n:
            self.summary = self._summary(spectator)

    def _tell(self, step: Step, spectator: Spectator) -> None:
        self.size += len(step.entry.body)
        event, then = seen(self._gate.let_through(step).event, self.level), step.fight
        if event is None:
            return
        self._seen += 1
        entry = step.entry._replace(event=event, body="")
        if isinstance(event, ev.Posed | ev.Reacted):
            self._sections.write(entry, event, then)
        elif isinstance(event, ev.Opened):
            self._house_rules = differences(event)
        elif not isinstance(event, ev.Cued):
            rows = story.public_rows(entry, then, log_voice(spectator.voice, then))
            if isinstance(event, ev.Played):  # its asides are the dice, which belong with the figures
                rows = [replace(row, style="fact") if row.style == "aside" else row for row in rows]
            self._sections.rows += rows
        if isinstance(event, ev.Played):
            self._played, self._last_game = self._played + 1, story.dated(entry, event, then)
            for score in event.score:
                self._highest[score.label] = max(self._highest.get(score.label, 1), score.points or 0)
            if event.mark:
                self._sections.close(story.heading_of(event.mark))
                self._chart(event.mark, event.score)

    def _chart(self, mark: str, score: Sequence[Score]) -> None:
        self._last_score = mark, score
        if self._rounds % self._stride == 0:
            self._scores.append(self._last_score)
        self._rounds += 1
        if len(self._scores) > CHARTED:
            self._scores, self._stride = self._scores[::2], self._stride * 2

    def _keep(self, closed: Iterable[tuple[str, list[Row]]]) -> None:
        for heading, rows in closed:
            self._filling.append(Section(self._closed, heading, rows))
            self._closed += 1
        if len(self._filling) >= PART_ROUNDS or sum(len(one.rows) for one in self._filling) >= PART_ROWS:
            self._full.append((self._file.seek(0, 2), self._closed))
            self._landmarks.append(_landmarks(self._filling))
            pickle.dump(self._filling, self._file)
            self._filling = []

    @property
    def parts(self) -> int:
        return len(self._full) + 1

    def part(self, number: int) -> list[Section]:
        """Give the sections of one part, counting from 1."""
        if number < self.parts:
            self._file.seek(self._full[number - 1][0])
            return list(pickle.load(self._file))
        assert self._sealed
        still_open = self._sections.still_open("The end" if self._sealed.ended else "Since the last round")
        return self._filling + [Section(place, *one) for place, one in enumerate(still_open, self._closed)]

    def landmarks(self) -> list[list[str]]:
        return [*self._landmarks, _landmarks(self.part(self.parts))]

    def start_of(self, part: int) -> int:
        return self._full[part - 2][1] if part > 1 else 0

    def result(self, why: str) -> Data:
        assert self._sealed
        return result_alone(self._sealed, why)

    def part_holding(self, place: int) -> int:
        return 1 + sum(end <= place for _, end in self._full)

    def _summary(self, spectator: Spectator) -> Summary:
        fight = self._sealed
        assert fight
        voice, scenes = log_voice(spectator.voice, fight), self.level == "scenes"
        plots, listings = list[Plot](), list[Listing]()
        if scenes and self._last_game:
            shown = partial(self._as_shown, fight)
            games = Reread(
                lambda: map(shown, self._games(spectator, fight)), self._played, shown(self._last_game)
            )
            plots, listings = story.exhibits(fight, games, voice)
        names = list(fight.players)
        scores = self._scores
        if self._last_score and scores[-1] is not self._last_score:
            scores = [*scores, self._last_score]
        chart = score_chart(scores, names) if len(scores) > 1 else None
        return Summary(
            version=f"{self._seen}-{self.revision}",
            settled=self._closed,
            withholds=scenes and self._gate.unreleased,
            fighters=[
                Fighter(
                    name,
                    player.side,
                    player.character,
                    voice.say(fight.rules.describe(player.entrant()))
                    if scenes and player.kit is not None
                    else "",
                )
                for name, player in fight.players.items()
            ],
            terms=terms_of(fight) if scenes else terms_of(fight)[:2],
            at_stake=fight.at_stake if scenes and not fight.part_of else "",  # a bout's tells of other fights
            part_of=fight.part_of,
            result=voice.say(outcome(fight)) if fight.ended else "",
            winners=fight.ended.winners if fight.ended and fight.counts() else (),
            latest=story.heading_of(self._last_score[0]) if self._last_score else "",
            score=fight.score,
            highest=dict(self._highest),
            seal=fight.published.seal if fight.published else "",
            charts=[chart] if chart else [],
            maps=[map_chart(plot, names) for plot in plots],
            listings=[replace(one, rows=one.rows[-LISTED:]) for one in listings],
            house_rules=self._house_rules,
        )

    def _as_shown(self, fight: Fight, dated: tuple[str, Any]) -> tuple[str, Any]:
        """Withhold the rules' own copies of people's words, unless all of those words are released."""
        rules, (time, game) = fight.rules, dated
        if not (self._gate.withheld and rules.word_keys):
            return dated
        return time, rules.state_type.model_validate(without_words(as_journalled(game), rules.word_keys))

    def _games(self, spectator: Spectator, sealed: Fight) -> Iterator[tuple[str, Any]]:
        """Yield the game after each step, by reading the journal again. Only a ruleset that draws a map needs it."""
        fight = None
        for entry in spectator.fights.entries_after(sealed.number, 0, FIRST_LINK):
            if entry.n > sealed.length:
                return
            fight = apply(fight, entry)
            if isinstance(entry.event, ev.Played):
                yield story.dated(entry, entry.event, fight)


class Replays:
    """The replays of the fights last asked for. The caller must have found the fight public in this very request."""

    def __init__(self) -> None:
        self._kept = LRUCache[tuple[int, int, Level], Replay](KEPT)
        # A small one counts as its share of the bytes, so that there are never more than KEPT.
        self._downloads = FIFOCache[tuple[object, ...], Response](
            KEPT_DOWNLOADS, lambda one: max(len(one.body), KEPT_DOWNLOADS // KEPT)
        )
        self._lock = Lock()

    def download(self, replay: Replay, form: Hashable, make: Callable[[], Response]) -> Response:
        """Give a download, made only once for each state of the story, since making it reads the whole fight."""
        key = (replay.name, replay.summary.version, form)
        with self._lock:
            response = self._downloads.get(key)
        if response is None:
            response = make()
            with self._lock, suppress(ValueError):  # too large to keep
                self._downloads[key] = response
        return response

    @contextmanager
    def of(self, spectator: Spectator, fight: Listed) -> Iterator[Replay]:
        key = (fight.number, fight.opened_at, level_of(fight))
        revision = spectator.fights.revision(fight.number)
        with self._lock:
            replay = self._kept.get(key)
            if replay is None or replay.revision != revision:
                replay = self._kept[key] = Replay(level_of(fight), revision)
        with replay.lock:
            try:
                replay.read_on(spectator, fight.number)
            except BaseException:  # it may be half read
                with self._lock:
                    self._kept.pop(key, None)
                raise
            yield replay
