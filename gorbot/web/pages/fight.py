"""A fight's page, its two downloads, and the updates to its live page."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple
from zlib import crc32

from gorbot.transcripts import plain
from gorbot.transcripts.document import json_pieces
from gorbot.transcripts.result import ONLY_RESULTS
from gorbot.web import wording
from gorbot.web.pages.tournament import stage_of
from gorbot.web.queries.fights import Listed
from gorbot.web.replays import Replay, Section, Summary
from gorbot.web.responses import JSON, TEXT, Response, Update, as_json
from gorbot.web.spectator import NotPublic, is_followed
from gorbot.web.visit import Visit

MAX_DOWNLOAD = 8_000_000  # characters of public entries, which is some 5,000 rounds of a duel


class Version(NamedTuple):
    """How much of a fight a reader's page has. The page sends it back to be given the rest."""

    first: int = 0  # the place of the page's first section
    settled: int = 0  # and of the first that it lacks, or that could still change
    revision: int = 0
    rest: int = 0  # a checksum of whatever else can change

    @classmethod
    def of(cls, fight: Listed, replay: Replay, first: int) -> "Version":
        rest = crc32(ascii((replay.summary.version, fight)).encode())
        return cls(first, replay.summary.settled, replay.revision, rest)

    @classmethod
    def read(cls, text: str) -> "Version":
        is_one = re.fullmatch(r"[0-9]{1,10}(-[0-9]{1,10}){3}", text)
        return cls(*map(int, text.split("-"))) if is_one else cls()

    def __str__(self) -> str:
        return "-".join(map(str, self))


def _shown(visit: Visit, fight: Listed, replay: Replay) -> dict[str, Any]:
    summary = replay.summary
    characters = [one.character for one in summary.fighters if one.character]
    of_its_kind = visit.spectator.tournaments if summary.part_of.startswith("T") else visit.spectator.titles
    series = of_its_kind.one(int(summary.part_of[1:])) if summary.part_of else None
    return {
        "fight": fight,
        "summary": summary,
        "level": replay.level,
        "pages": visit.spectator.characters.behind(characters),
        "series": series,
        "stage": stage_of(visit, series, fight.number) if series and summary.part_of[0] == "T" else "",
        "downloads": replay.size <= MAX_DOWNLOAD,
    }


def page(visit: Visit, number: int) -> Response:
    """Give one part of a fight: the first, or the latest of a fight that a reader can follow as it goes on."""
    fight, served = visit.spectator.fight(number), not visit.frame.links.as_files
    with visit.replays.of(visit.spectator, fight) as replay:
        usual = replay.parts if served and fight.ended_at is None else 1
        part = visit.number("part") or usual
        if part > replay.parts:
            raise NotPublic
        following = served and part == replay.parts and is_followed(fight.ended_at, visit.frame.now)
        return visit.frame.page(
            "fight",
            **_shown(visit, fight, replay),
            sections=replay.part(part),
            state=_state(fight, replay.summary),
            part=part,
            parts=replay.landmarks(),
            version=following and str(Version.of(fight, replay, replay.start_of(part))),
        )


def update(visit: Visit, number: int, after: str) -> Update | None:
    """Give what a page lacks, but of one part at most. A page that is further behind gets the rest in turn."""
    fight, had = visit.spectator.fight(number), Version.read(after)
    followed = is_followed(fight.ended_at, visit.frame.now)
    with visit.replays.of(visit.spectator, fight) as replay:
        version = Version.of(fight, replay, had.first)
        if had == version and followed:
            return None
        # If the revision differs, a writer has released earlier lines or taken them back.
        start = min(had.settled if had.revision == version.revision else had.first, version.settled)
        part = replay.part_holding(start)
        sections = [section for section in replay.part(part) if section.place >= start]
        shown, whole = _shown(visit, fight, replay), part == replay.parts
        if not whole:
            version = version._replace(settled=replay.start_of(part + 1), rest=0)
    data = {
        "from": start,
        "whole": whole,
        "over": whole and not followed,
        "level": shown["level"],
        "title": f"{wording.matchup(fight)} · {visit.frame.title}",
        "state": _state(fight, shown["summary"]),
        "say": _announcement(fight, shown["summary"], sections),
        **{
            piece: visit.frame.render(f"fight/{piece}.html.j2", **shown, sections=sections)
            for piece in ("sections", "heading", "standing", "exhibits", "particulars")
        },
    }
    return Update(str(version), json.dumps(data), data["over"])


def _state(fight: Listed, summary: Summary) -> str:
    """Give the result, or say that the fight is halted. While it goes on, there is nothing to say."""
    return wording.result(summary.result or fight.halt)


def _announcement(fight: Listed, summary: Summary, sections: Sequence[Section]) -> str:
    """Word an update for a screen reader: the call and the score, but not the poses, which are read at leisure."""
    calls = [
        row.text
        for one in sections
        if one.heading == summary.latest
        for row in one.rows
        if row.style == "call"
    ]
    score = ", ".join(f"{one.label} {one.shown}" for one in summary.score[:8])
    said = (summary.latest, *calls[-1:], score, _state(fight, summary))
    return " ".join(text if text[-1] in ".!?" else f"{text}." for text in said if text)


def _download(visit: Visit, number: int, suffix: str, make: Callable[[Listed, Replay], Response]) -> Response:
    fight = visit.spectator.fight(number)
    with visit.replays.of(visit.spectator, fight) as replay:
        if replay.size > MAX_DOWNLOAD:
            return Response(
                413, TEXT, b"This fight is too long to download. Its writers can ask the bot for it.\n"
            )
        response = visit.replays.download(replay, (suffix, fight.halt), lambda: make(fight, replay))
    return response._replace(filename=f"F{number}.{suffix}")


def text(visit: Visit, number: int) -> Response:
    def make(fight: Listed, replay: Replay) -> Response:
        return Response(200, TEXT, "".join(f"{line}\n" for line in _lines(fight, replay)).encode())

    return _download(visit, number, "txt", make)


def _lines(fight: Listed, replay: Replay) -> Iterator[str]:
    summary, title = replay.summary, f"F{fight.number}: {wording.matchup(fight)}"
    yield from (title, "=" * len(title), wording.described(fight), f"Terms: {' '.join(summary.terms)}")
    yield from (f"Fighter: {fighter.described or fighter.name}" for fighter in summary.fighters)
    withheld = "the private windows, the talk and whatever a writer has not released"
    withheld = withheld if replay.level == "scenes" else "all but the scores"
    yield f"A spectator's copy, which leaves out {withheld}. All times are UTC."
    for part in range(1, replay.parts + 1):
        for section in replay.part(part):
            yield from plain.section(section.heading, map(plain.line_of, section.rows))


def data(visit: Visit, number: int) -> Response:
    """Give the spectator's transcript, or at `results` the result alone."""

    def make(fight: Listed, replay: Replay) -> Response:
        if replay.level == "scenes":
            return Response(200, JSON, "".join(json_pieces(visit.spectator.record(fight))).encode())
        return as_json(replay.result(ONLY_RESULTS))

    return _download(visit, number, "json", make)
