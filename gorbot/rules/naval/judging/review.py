"""All that a judge reads afterwards, gathered from a fight's states: the chart, the posts and the claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gorbot.base.notes import Note, note
from gorbot.base.text import SECOND
from gorbot.rules.model import Listing, Plot, Track
from gorbot.rules.naval.sailing import compass
from gorbot.rules.naval.state import Action, BaseSea, Claim, Post, Sea, is_charted


@dataclass
class _Seen:
    """A post as the review shows it: its words from when they were posted, and its standing from the last state."""

    post: Post
    time: str
    opening: str
    facts: list[Note]
    waited: int | None  # seconds since the post that it answers
    texts: list[str] = field(default_factory=list)
    added: dict[int, str] = field(default_factory=dict)  # when, by action
    placed: list[tuple[str, compass.Point]] = field(default_factory=list)  # by `!range`, after it
    taken_back: bool = False


class Review:
    def __init__(self) -> None:
        self._last: BaseSea | None = None
        self._posts: dict[int, _Seen] = {}
        self._starts: dict[str, list[compass.Point]] = {}
        self._events: list[list[str | Note]] = []

    def see(self, time: str, sea: BaseSea) -> None:
        before, self._last = self._last or sea, sea
        for ship in sea.waters.ships:
            self._starts.setdefault(ship.captain, [ship.at])
        for post in sea.log:
            if post.number:
                seen = self._posts.get(post.number) or _first_sight(time, before, sea, post)
                self._posts[post.number], seen.post = seen, post
                for action in post.actions[len(seen.texts) :]:
                    seen.texts.append(action.text)
                    seen.added |= {action.number: time} if time != seen.time else {}
        if not (isinstance(before, Sea) and isinstance(sea, Sea)):
            return  # a fight of version 1 reads as it always did
        if sea.taken_back:
            self._posts[sea.taken_back].taken_back = True
        if said := [*self._ranged(before, sea), *_claims(before, sea), *_fates(before, sea)]:
            self._events.append([time, _joined(said)])

    def _ranged(self, before: BaseSea, sea: BaseSea) -> Iterator[Note]:
        entry = sea.log[-1] if sea.log else None
        if not entry or entry.number or entry.lead[0].verb != "range" or entry in before.log[-1:]:
            return
        if len(sea.log) >= len(before.log):  # else taking a post back has uncovered it
            if self._posts:
                self._posts[max(self._posts)].placed.append((entry.by, entry.track[0]))
            else:
                self._starts[entry.by] += entry.track
            yield note("naval.listing.range_set", name=entry.by, other=entry.to, yards=entry.lead[0].amount)

    def exhibits(self) -> list[Plot | Listing]:
        if self._last is None:
            return []
        tracks, shots = {name: list(points) for name, points in self._starts.items()}, list[Track]()
        for number, seen in self._posts.items():
            post = seen.post
            if not seen.taken_back:
                tracks[post.by] += post.track
                shots += [Track(f"P{number} {post.by}: {s.weapon}", (s.start, s.end)) for s in post.shots]
            for name, point in seen.placed:
                tracks[name].append(point)
        plot = Plot("Chart", "yards", [Track(*track) for track in tracks.items()], shots, self._last.mirrored)
        columns = ("Post and time (UTC)", "Text", "Result", "Flags (advice only)")
        return [
            *[plot] * is_charted(self._last.waters),
            Listing("Posts", columns, [row for seen in self._posts.values() for row in _rows(seen)]),
            *[Listing("Claims and outcomes", ("Time (UTC)", "Event"), self._events)] * bool(self._events),
        ]


def _first_sight(time: str, before: BaseSea, sea: BaseSea, post: Post) -> _Seen:
    if not isinstance(sea, Sea):
        return _Seen(post, time, post.opening, [], None)
    facts, pair = [], (post.by, post.to)
    if sea.waters.charted:
        adrift = set(pair) & set(sea.waters.adrift)
        yards = compass.distance(*(sea.waters.ship(name).at for name in pair))
        facts.append(note("naval.listing.range_adrift" if adrift else "naval.listing.range", yards=yards))
    was, now = before.engagement(*pair), sea.engagement(*pair)
    answers = any(entry.number and (entry.to, entry.by) == pair for entry in before.log)
    waited = max(0, now.posted_at - was.posted_at) // SECOND if was and now and answers else None
    return _Seen(post, time, post.opening, facts, waited)


def claimed(claim: Claim, speaker: str = "") -> Note:
    """Word what is claimed. If the ship's own captain is the `speaker`, it does not name them again."""
    return note(f"naval.claim.{'own' if speaker == claim.ship else 'what'}.{claim.outcome}", name=claim.ship)


def _claims(before: Sea, sea: Sea) -> Iterator[Note]:
    for claim in sea.waters.claims:
        was = before.waters.claim_of(claim.by)
        if not was or was.key != claim.key:
            yield note("naval.listing.claim", by=claim.by, claimed=claimed(claim, claim.by))
        elif denied := [name for name in claim.denied if name not in was.denied]:
            yield note("naval.listing.denied", by=claim.by, names=denied)
    for claim in before.waters.claims:
        if not (sea.waters.claim_of(claim.by) or sea.waters.ship(claim.ship).fate):
            yield note("naval.listing.dropped", by=claim.by)


def _fates(before: Sea, sea: Sea) -> Iterator[Note]:
    for boarder, name in sea.waters.boardings:
        if (boarder, name) not in before.waters.boardings:
            yield note("naval.listing.boarded", name=name, by=boarder)
    for old, ship in zip(before.waters.ships, sea.waters.ships, strict=False):
        if ship.fate != old.fate:
            yield note(f"naval.listing.fate.{ship.fate or 'back'}", name=ship.captain, fate=ship.fate or "")
            if ship.captain in sea.captors:
                yield note("naval.listing.taken_by", by=sea.captors[ship.captain])


def _rows(seen: _Seen) -> list[list[str | Note]]:
    post, facts = seen.post, list(seen.facts)
    if (seconds := seen.waited if post.seconds is None else post.seconds) is not None:
        how = "free" if post.seconds is None else post.lateness or "whole"
        facts.insert(0, note(f"naval.listing.timed.{how}", time=f"{seconds // 60}:{seconds % 60:02}"))
    facts += [note("naval.listing.attack")] if post.attacks else []
    facts += [note("naval.post.renumbered", typed=list(map(str, post.typed)))] if post.typed else []
    facts += [note("naval.listing.taken_back")] if seen.taken_back else []
    heading: list[str | Note] = [
        note("naval.listing.post", post=post.number, name=post.by, to=post.to, time=seen.time),
        seen.opening,
        _joined(facts),
        _joined([flag.note() for flag in post.flags]),
    ]
    return [heading] + [
        ["", f"({a.number}) {text}", _result(a, seen), _joined([flag.note() for flag in a.flags])]
        for text, a in zip(seen.texts, post.actions, strict=True)
    ]


def _result(action: Action, seen: _Seen) -> Note:
    if seen.taken_back:
        return note("naval.listing.taken_back")
    added = seen.added.get(action.number, "")
    said: list[str | Note] = [
        note("naval.listing.void", why=action.void.note()) if action.void else note("naval.listing.counted"),
        note("naval.listing.added", time=added[11:]) if added else "",
        *(note("naval.listing.part", part=part) for part in action.parts),
        note("naval.listing.restored") if action.ruling == "restored" else "",
        note("naval.listing.reason", reason=action.reason) if action.reason else "",
    ]
    return _joined(said)


def _joined(parts: Sequence[str | Note]) -> Note:
    return note("naval.listing.joined", parts=[part for part in parts if part])
