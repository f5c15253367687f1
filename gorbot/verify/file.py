"""Checking a JSON transcript with nothing but the file: its chain, then a replay of every step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from io import StringIO
from typing import Any

from gorbot.fights import events as ev
from gorbot.fights.apply import apply
from gorbot.fights.journal import Entry, read_entry
from gorbot.fights.state import Fight
from gorbot.fights.words import word_paths
from gorbot.journal.chain import FIRST_LINK, SALT_LENGTH
from gorbot.journal.long_lists import Reread
from gorbot.journal.scanning import Scanner
from gorbot.journal.withholding import WITHHELD, text_at
from gorbot.rules.registry import UnknownRuleset
from gorbot.transcripts.document import KIND, SPECTATOR
from gorbot.transcripts.shipped import differences
from gorbot.verify import life_cycle
from gorbot.verify import old_formats as old
from gorbot.verify.faults import Unpinned, Unreadable, Unsound
from gorbot.verify.links import Opener, Progress, check_link
from gorbot.verify.replay import contradiction

MAX_FILE = 4_000_000_000  # bytes; a duel is about 40,000


@dataclass
class Verdict:
    fight: Fight
    entries: int
    replayed: int = 0
    rolls: int = 0
    withheld: int = 0
    words_withheld: int = 0  # entries that are shown without someone's words
    pinned: int | None = None  # the last entry that the given seal covers
    seals: list[tuple[str, str]] = field(default_factory=list)
    spectator: bool = False
    pinned_fight: Fight | None = None  # as it stood at that entry
    differences: list[str] = field(default_factory=list)  # for a host's own pack: a heading, then each one


@dataclass
class _Outline:
    """What a first reading tells."""

    head: dict[str, Any]
    length: int = 0
    last: Any = None
    ended: dict[str, Any] | None = None

    @property
    def format(self) -> int:
        return int(self.head["format"])

    @property
    def spectator(self) -> bool:
        return "copy" in self.head

    @property
    def whole(self) -> bool:
        return self.ended is not None and not self.spectator


def verify(text: str, seal: str | None = None, progress: Progress = iter) -> Verdict:
    return verify_file(lambda: StringIO(text), seal, progress)


def verify_file(
    opener: Opener,
    seal: str | None = None,
    progress: Progress = iter,
    each: Callable[[Entry, Fight], None] | None = None,
) -> Verdict:
    """Read the file twice, holding one entry at a time.

    `each` is given every entry that is not withheld, and the fight after it.
    """
    outline = _outline(opener)
    verdict: Verdict | None = None
    previous, mark = FIRST_LINK, ""
    for n, item in enumerate(progress(Reread(lambda: _items(opener), outline.length, outline.last)), 1):
        try:
            entry = check_link(n, item, previous, read_entry, lambda event: event["kind"] in ev.PRIVATE_KINDS)
            if verdict is None:
                verdict = _opened(entry, outline)
                assert entry is not None
                trail = life_cycle.Trail(verdict.fight, outline.whole, entry.at)
                _check_life_cycle(trail, verdict.fight, entry, verdict.fight)
            else:
                _follow(verdict, outline, item, entry, trail)
        except Unsound as error:
            error.fight, error.mark, error.entry = verdict.fight.id if verdict else "", mark, item
            raise
        previous, mark = item["hash"], verdict.fight.published.mark if verdict.fight.published else ""
        if seal and previous.startswith(seal):
            verdict.pinned, verdict.pinned_fight = n, verdict.fight
        if entry and each:
            each(entry, verdict.fight)
    assert verdict is not None
    published = verdict.fight.published
    at_a_seal = outline.length == (published.n if published else 1)
    if previous != outline.head["head"] or not (
        at_a_seal or verdict.fight.ended
    ):  # last words follow the end
        raise Unsound(f"entry {outline.length} is the last here, but the transcript did not end there")
    if outline.format != verdict.fight.format and not outline.spectator:
        raise Unsound(f"its entries are in format {verdict.fight.format}, and the file says otherwise")
    if seal and verdict.pinned is None:
        raise Unpinned(seal)
    return verdict


def _follow(
    verdict: Verdict, outline: _Outline, item: Any, entry: Entry | None, trail: life_cycle.Trail
) -> None:
    n = item["n"]
    if entry is None:
        if outline.whole:
            raise Unsound(f"entry {n} is withheld, but a finished fight withholds nothing")
        verdict.withheld += 1
        verdict.fight = verdict.fight._replace(length=n, head=item["hash"])
    elif entry.event.private and outline.spectator:
        raise Unsound(f"entry {n} is private, but a spectator's copy withholds all that is")
    elif entry.event.private and not outline.whole:
        raise Unsound(f"entry {n} is private, but the fight has no end: later entries have been removed")
    else:
        verdict.words_withheld += _withholds_words(verdict.fight, item, outline.whole)
        _replay(verdict, entry, trail)


def _opened(entry: Entry | None, outline: _Outline) -> Verdict:
    if entry is None or not isinstance(entry.event, ev.Opened) or not 1 <= entry.event.format <= ev.FORMAT:
        raise Unsound("entry 1 does not open a fight")
    fight = _applied(None, entry)
    if outline.spectator and outline.ended:  # the ending tells the seed, so its dice can be checked too
        fight = fight._replace(seed=str(outline.ended.get("seed")))
    return Verdict(fight, outline.length, spectator=outline.spectator, differences=differences(entry.event))


def _items(opener: Opener, head: dict[str, Any] | None = None) -> Iterator[Any]:
    with opener() as file:
        scanner = Scanner(file)
        try:
            yield from scanner.entries()
        except RecursionError:
            raise Unreadable("the file is nested too deeply to be a transcript") from None
        except ValueError as error:
            raise Unreadable(
                f"the file is not a JSON transcript ({str(error)[:100]}). Use the .json attachment"
            ) from None
    if head is not None:
        head.update(scanner.head)


def _outline(opener: Opener) -> _Outline:
    outline = _Outline({})
    for item in _items(opener, outline.head):
        outline.length, outline.last = outline.length + 1, item
        event = item.get("event") if isinstance(item, dict) else None
        if isinstance(event, dict) and event.get("kind") == "ended":
            outline.ended = event
    head = outline.head
    if head.get("kind") != KIND:
        raise Unreadable("the file is JSON, but not a gorbot transcript")
    if type(head.get("format")) is not int or not 1 <= head["format"] <= ev.FORMAT:
        raise Unreadable(
            f"this gorbot reads transcript formats 1 to {ev.FORMAT}. If the file is newer, upgrade gorbot"
        )
    if set(head) - {"copy"} != {"kind", "format", "head", "entries"} or head["entries"] != []:
        raise Unsound(
            "the file must hold exactly kind, format, head and a list of entries: nothing else is sealed"
        )
    may_be_a_copy = outline.ended and not old.had_no_spectators_copy(outline)
    if outline.spectator and not (head["copy"] == SPECTATOR and may_be_a_copy):
        raise Unsound("only a finished fight has a spectator's copy, and there is no other kind of copy")
    if not outline.length:
        raise Unsound("the transcript has no entries")
    return outline


def _withholds_words(fight: Fight, item: Any, whole: bool) -> bool:
    """Check an entry's `words`, which may name only what a person wrote, and say whether any are withheld."""
    if "words" not in item:
        return False
    n, event = item["n"], item["event"]
    try:
        hidden = [path for path, seal in item["words"] if len(seal) != SALT_LENGTH]
        allowed = [] if old.sealed_no_words(fight) else word_paths(event, fight.rules.word_keys)
        fits = bool(item["words"]) and [path for path, _ in item["words"]] == allowed
        fits = fits and all(text_at(event, path) == WITHHELD for path in hidden)
    except (ValueError, LookupError, TypeError):
        fits = False
    if not fits:
        raise Unsound(f"entry {n} is malformed")
    if hidden and whole:
        raise Unsound(f"entry {n} withholds words, but a finished fight withholds nothing")
    return bool(hidden)


def _applied(fight: Fight | None, entry: Entry) -> Fight:
    try:
        return apply(fight, entry)
    except UnknownRuleset as error:
        raise Unreadable(f"entry {entry.n}: {error}. If the file is newer, upgrade gorbot") from None
    except Exception:  # a forger can put anything in an entry
        raise Unsound(f"entry {entry.n} makes no sense at that point in the fight") from None


def _check_life_cycle(trail: life_cycle.Trail, before: Fight, entry: Entry, after: Fight) -> None:
    try:
        life_cycle.check(trail, before, entry, after)
    except Exception as error:
        problem = error if isinstance(error, life_cycle.Wrong) else "it makes no sense at that point"
        raise Unsound(f"entry {entry.n} ({entry.event.kind}) is wrong: {problem}") from error


def _replay(verdict: Verdict, entry: Entry, trail: life_cycle.Trail) -> None:
    try:
        problem = contradiction(verdict.fight, entry.event, trail.whole)
    except Exception:  # the rules refuse it, or cannot even read it
        problem = "the rules do not allow it"
    if problem:
        raise Unsound(f"entry {entry.n} ({entry.event.kind}) is wrong: {problem}")
    fight = _applied(verdict.fight, entry)
    _check_life_cycle(trail, verdict.fight, entry, fight)
    verdict.fight = fight
    if isinstance(entry.event, ev.Played):
        verdict.replayed += 1
        verdict.rolls += len(entry.event.rolls)
    if fight.published and fight.published.n == entry.n:
        verdict.seals.append((fight.published.mark, entry.seal))
