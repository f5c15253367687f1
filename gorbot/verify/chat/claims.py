"""What a transcript claims was said: by the bot, and by each player."""

import json
import re
from collections import defaultdict
from math import inf
from typing import Any, NamedTuple

from gorbot.base.text import squash, words
from gorbot.fights.deeds import shows_its_seal
from gorbot.fights.journal import Entry
from gorbot.fights.moves import afresh
from gorbot.fights.state import Fight
from gorbot.journal.chain import timestamp
from gorbot.journal.withholding import WITHHELD
from gorbot.parsing.calls import for_journal
from gorbot.verify import old_formats as old
from gorbot.verify.chat.findings import round_of, say, where
from gorbot.verify.chat.shared import ACTS, FIND
from gorbot.wording.catalogue import standard
from gorbot.wording.telling import outcome

TYPED = ("pose", "post", "order", "move", "accept", "luck", "said", "try")


def key(text: str) -> str:
    """Give what is left of a person's line whichever client, encoding or journal it has been through."""
    return squash(for_journal(text.removeprefix("/me ")))


def compact(text: str) -> str:
    """Give what is left of a line however it is wrapped, spaced or decorated."""
    return re.sub('["“”]+', '"', FIND.loose.sub("", text.lower()))


class Line(NamedTuple):
    """One of the bot's tagged lines."""

    n: int
    parts: list[str]
    seal: str = ""
    to: str = ""  # whose receipt it is


class Act(NamedTuple):
    """Something that the file says of a person. acts.toml has the sorts."""

    n: int
    name: str
    sort: str
    text: str  # for a command, the words that it may begin with
    key: str
    where: str
    since: int  # the entry of the last score
    format: int  # the fight's at the time
    event: dict[str, Any]  # a few of its keys, whom it is `about`, and the `publish` of the time


class Claims:
    """Gathered an entry at a time, as a transcript is verified."""

    fight: Fight

    def __init__(self) -> None:
        self.seals: dict[str, int] = {}  # each that was published, with its entry
        self.marks: dict[int, str] = {}  # by such an entry
        self.shown: list[int] = []  # those whose seal the channel must have been shown
        self.announced: set[str] = set()  # how each of the bot's own sentences begins, as a key
        self.results: dict[int, str] = {}  # likewise, once it is over
        self.times: dict[int, int] = {}  # by entry, in seconds, less what was charged to nobody
        self.lines: dict[str, list[Line]] = defaultdict(list)  # by mark, in small letters
        self.acts: list[Act] = []
        self.names: dict[str, None] = {}  # the people who fought or wrote, in order
        self.proctors: dict[str, None] = {}  # those who opened it or ruled
        self.entrants: dict[str, dict[str, Any]] = {}  # by name, even one who left before arriving
        self.entered: dict[str, int] = {}  # by fighter, the entry that has what they brought
        # Spans of entries, by name or for all.
        self.unlogged: dict[str, list[list[float]]] = defaultdict(list)
        self.vias: dict[str, set[str]] = defaultdict(set)  # by name, the platforms that their moves came by
        self.things: dict[str, str] = {}  # that a fighter may bring, by each spelling, all compact
        self.move_words: set[str] = set()
        self.whole = False  # whether the private entries are there
        self.first_roll = self.disputed = self._stood = 0
        self._last: tuple[str, int] = ("", 0)  # the mark and the entry of the last score
        self._previous: dict[str, Any] = {}

    def add(self, entry: Entry, fight: Fight) -> None:
        """Take in an entry. `fight` is as it stood just after."""
        self.fight, n, event = fight, entry.n, json.loads(entry.body)["event"]
        kind, get = event["kind"], event.get
        self.whole |= entry.event.private
        self.names |= dict.fromkeys(name for name, player in fight.players.items() if not player.npc)
        self._stood += event["time"] if kind == "stood" and event["why"] != "extended" else 0
        self.times[n] = (entry.at - self._stood) // 1000
        self.first_roll = self.first_roll or n * bool(get("rolls"))
        told = (get("said"), get("aside"), get("call"), get("prompt"), kind == "reminded" and get("text"))
        self.announced.update(key(text)[:20] for text in told if text)
        self.disputed = n if kind == "disputed" else self.disputed
        self._add_entrants(n, event)
        moves = get("tables", {}).get("moves", ()) if fight.rules.logic == "matrix" else ()
        spelt = [word for move in moves for word in (move["id"], move["name"], *move.get("also", ()))]
        typed = get("text", "") if kind == "locked" or get("part") == "order" else ""
        self.move_words.update(words(" ".join([*spelt, typed, get("label", ""), get("prompt", "")])))
        self._add_lines(entry, event)
        self._add_acts(entry, event)
        if get("mark") or kind == "ended":
            self._last = get("mark", "over"), n
        self._previous = {"kind": kind, "ruling": get("ruling")}

    def came_by(self, act: Act) -> set[str]:
        """Give the platforms that an act may have come by. Only a move says, so the rest go by its maker's moves."""
        return {act.event["via"]} if "via" in act.event else self.vias[act.name]

    def tells(self, text: str) -> bool:
        """Say whether a line of the bot's begins as one of the fight's own sentences does."""
        start = key(text)[:20]
        return any(start[:length] in self.announced for length in range(1, 21))

    def _add_entrants(self, n: int, event: dict[str, Any]) -> None:
        kind, get = event["kind"], event.get
        for player in filter(None, get("players", [get("player")])):
            self.entrants[player["name"]] = player
            self.entered |= {player["name"]: n} if player.get("kit") else {}
        for table in ("classes", "mounts", "sheets", "units", "ships"):
            for name, thing in sorted(get("tables", {}).get(table, {}).items()):
                also = thing.get("also", ()) if isinstance(thing, dict) else ()
                spelt = dict.fromkeys(map(compact, also), compact(name))
                self.things = spelt | self.things | {compact(name): compact(name)}
        if get("how") == "adjourned" or (kind == "seen" and not get("present")) or kind == "upgraded":
            self.unlogged[get("name", "")].append([0, n] if kind == "upgraded" else [n, inf])
        elif kind in ("resumed", "seen"):
            for span in self.unlogged[get("name", "")]:
                span[1] = min(span[1], n)

    def _add_lines(self, entry: Entry, event: dict[str, Any]) -> None:
        fight, published, n, kind, get = self.fight, self.fight.published, entry.n, event["kind"], event.get
        lines, mark = self.lines[f"r{get('round')}"], get("mark", "").lower()
        if kind in ("locked", "committed"):
            lines.append(Line(n, [f"{kind}: {get('label') or get('digest')}"], to=event["name"]))
        elif kind == "commitments":
            posted = [f"{name} {digest}" for name, digest in sorted(get("digests", {}).items())]
            lines.append(
                Line(n, ["reveal:", *posted], "" if old.sealed_no_commitments(fight) else entry.seal)
            )
        elif get("voids"):
            lines.append(Line(n, [afresh(fight)]))
        elif get("line"):
            self.lines[mark].append(Line(n, event["line"].split(" | ")))
        if published and published.n == n:
            self.seals[published.seal], self.marks[n] = n, published.mark
            if (kind != "played" or shows_its_seal(entry.event)) and not old.told_the_channel_less(fight):
                self.shown.append(n)
            self.results |= {n: standard().say(outcome(fight))} if fight.ended else {}
        if published and (published.n == n or kind == "played"):  # a later step may repeat a seal
            parts = (
                [f"{one.label} {one.shown}" for one in fight.rules.score(fight.game)] if fight.game else []
            )
            for shown in {published.mark.lower(), mark} - {""}:
                self.lines[shown].append(
                    Line(published.n, [self.results[n]] if fight.ended else parts, published.seal)
                )

    def _add_acts(self, entry: Entry, event: dict[str, Any]) -> None:
        fight, (mark, since), sorts = self.fight, self._last, set[str]()
        known = {**event, "previous": self._previous, "contest": fight.kind, "players": list(fight.players)}
        kept = {
            one: event.get(one) or "" for one in ("kind", "label", "action", "revealed", "said", "detail")
        }
        kept |= {"publish": fight.publish}
        if event["kind"] in ("locked", "committed") or event.get("part") == "order":
            kept["via"] = event.get("via", "")
            self.vias[event["name"]].update([kept["via"]] * bool(event["text"]))

        def value(path: str) -> Any:
            first, _, second = path.partition(".")
            return known.get(first, {}).get(second) if second else known.get(first)

        def holding(test: dict[str, Any]) -> list[bool]:
            return [
                bool(value(path)) if any_of is True else value(path) in any_of
                for path, any_of in test.items()
            ]

        for rule in ACTS.get(event["kind"], ()):
            sort, who = rule["sort"], value(rule.get("who", "name")) or ([] if "who" in rule else "")
            if (
                not all(holding(rule.get("if", {})))
                or any(holding(rule.get("unless", {})))
                or sorts & {*TYPED}
            ):
                continue
            sorts.add(sort)
            for name in [who] if isinstance(who, str) else who:
                text = value(rule["verb"]) if "verb" in rule else _text(rule, known, name)
                named = where(mark, name, rule.get("noun", event["kind"]), timestamp(entry.at))
                is_a_proctor = sort == "ruling" or (event["kind"] == "opened" and name not in fight.players)
                self.proctors |= {name: None} if is_a_proctor else {}
                is_a_fighter = name in self.names and name in fight.players
                is_a_person = is_a_proctor or is_a_fighter or sort not in ("command", "accept")
                if is_a_person and (text or sort == "deaf"):
                    named = round_of(mark, 1) if sort == "late" else named
                    details = kept | {"about": value(rule.get("about", ""))}
                    act = Act(entry.n, name, sort, text, key(text), named, since, fight.format, details)
                    self.acts.append(act)
                    self.names |= {name: None} if sort in TYPED else {}


def _text(rule: dict[str, Any], event: dict[str, Any], name: str) -> str:
    """Give the words to look for. Where the bot's sentence is not in the file, a deed is known by its doer's name."""
    said, text = event.get("said", ""), event.get("text", "")
    if rule["sort"] == "stated":
        return str(said if name in said and event.get("ruling") != "verb" else name)
    if rule["sort"] == "late":
        return str(said or say("late", name=name))
    return str(rule.get("verbs") or (event.get("bare", "") if text == WITHHELD else text))
