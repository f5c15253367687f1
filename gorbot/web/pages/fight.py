"""A fight's page, its two downloads, and the updates to its live page."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gorbot.transcripts import plain
from gorbot.transcripts.document import json_pieces
from gorbot.transcripts.result import ONLY_RESULTS
from gorbot.web import wording
from gorbot.web.queries.fights import Listed
from gorbot.web.replays import Replay, Section, Summary
from gorbot.web.responses import JSON, TEXT, Response, Update, as_json
from gorbot.web.spectator import NotPublic
from gorbot.web.visit import Visit

MAX_DOWNLOAD = 8_000_000  # characters of public entries, which is some 5,000 rounds of a duel


def _shown(fight: Listed, replay: Replay) -> dict[str, Any]:
    return {"fight": fight, "summary": replay.summary, "level": replay.level}


def page(visit: Visit, number: int) -> Response:
    fight = visit.spectator.fight(number)
    with visit.replays.of(visit.spectator, fight) as replay:
        part = visit.number("part") or 1
        if part > replay.parts:
            raise NotPublic
        shown = _shown(fight, replay)
        shown.update(sections=replay.part(part), part=part, parts=replay.parts)
        downloads = replay.size <= MAX_DOWNLOAD
    pages = visit.spectator.characters.behind(
        [one.character for one in shown["summary"].fighters if one.character]
    )
    part_of = shown["summary"].part_of
    of_its_kind = visit.spectator.tournaments if part_of.startswith("T") else visit.spectator.titles
    series = of_its_kind.one(int(part_of[1:])) if part_of else None
    return visit.frame.page("fight", **shown, series=series, pages=pages, downloads=downloads)


def update(visit: Visit, number: int, after: str) -> Update | None:
    fight = visit.spectator.fight(number)
    with visit.replays.of(visit.spectator, fight) as replay:
        summary = replay.summary
        if after == summary.version and not summary.result:
            return None
        # A version begins with the place of the first section that could still change.
        known = re.fullmatch(r"([0-9]{1,9})-[0-9]{1,9}-([0-9]{1,9})", after)
        start = min(int(known[1]), int(summary.version.partition("-")[0])) if known else 0
        if known and int(known[2]) != replay.revision:  # a writer has released earlier lines
            start = replay.start_of(replay.part_holding(start))
        part = replay.part_holding(start)
        sections = [section for section in replay.part(part) if section.place >= start]
        shown, goes_on = _shown(fight, replay), part < replay.parts
    data = {
        "from": start,
        "say": _announcement(summary, sections),
        "over": bool(summary.result),
        "next": visit.frame.links.to(f"/fights/F{number}", part=part + 1) if goes_on else "",
        **{
            piece: visit.frame.render(f"fight/{piece}.html.j2", **shown, sections=sections)
            for piece in ("sections", "standing", "exhibits")
        },
    }
    return Update(summary.version, json.dumps(data), bool(summary.result))


def _announcement(summary: Summary, sections: Sequence[Section]) -> str:
    """Word an update for a screen reader: the call and the score, but not the poses, which are read at leisure."""
    calls = [
        row.text
        for one in sections
        if one.heading == summary.latest
        for row in one.rows
        if row.style == "call"
    ]
    score = ", ".join(f"{one.label} {one.shown}" for one in summary.score[:8])
    said = (summary.latest, *calls[-1:], score, wording.result(summary.result))
    return " ".join(text if text[-1] in ".!?" else f"{text}." for text in said if text)


def _download(visit: Visit, number: int, suffix: str, make: Callable[[Listed, Replay], Response]) -> Response:
    fight = visit.spectator.fight(number)
    with visit.replays.of(visit.spectator, fight) as replay:
        if replay.size > MAX_DOWNLOAD:
            return Response(
                413, TEXT, b"This fight is too long to download. Its writers can ask the bot for it.\n"
            )
        response = visit.replays.download(replay, suffix, lambda: make(fight, replay))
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
