"""The journal of a tournament, a title or a scene, as JSON and as text, and the checking of one."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gorbot.base.notes import Refusal
from gorbot.journal.chain import FIRST_LINK, Linked, timestamp
from gorbot.journal.scanning import Scanner
from gorbot.journal.series import E, S, Series
from gorbot.journal.withholding import WITHHELD
from gorbot.transcripts.document import item_of, laid_out
from gorbot.verify import old_formats as old
from gorbot.verify.faults import Unpinned, Unreadable, Unsound
from gorbot.verify.links import Opener, check_link, read_seal
from gorbot.wording.catalogue import standard

FORMAT = 3  # the one that is written
FORMATS = (*old.SERIES_FORMATS, FORMAT)
MAX_ENTRIES = 200_000
_WORDS = ("text", "reason", "words")
_LEFT_TO_THE_JSON = {"kind", "conditions", "organiser", "character", "title"}


def as_json(series: Series[S, E], entries: Sequence[Linked[E]]) -> str:
    secret = series.keeps_secrets(series.restore(entries))
    head = {"kind": f"gorbot {series.noun}", "format": FORMAT, "head": entries[-1].hash}
    return "".join(
        laid_out(head, (item_of(entry, not (secret and entry.event.private)) for entry in entries))
    )


def as_text(series: Series[S, E], entries: Sequence[Linked[E]], spectator: bool = False) -> str:
    """Lay a journal out as text. A spectator's copy withholds what people wrote, which nobody has released."""
    state = series.restore(entries)
    lines = [
        f"{series.noun.capitalize()}: {series.listing(state).name}. Times are UTC. Seal {entries[-1].seal}.",
        "",
    ]
    for entry in entries:
        if not (entry.event.private and series.keeps_secrets(state)):
            hidden = {key: WITHHELD for key in _WORDS if spectator and dict(entry.event).get(key)}
            event = entry.event.model_copy(update=hidden)
            told = series.as_written(event) or _plainly(event)
            lines.append(f"{timestamp(entry.at)[:19].replace('T', ' ')}  {told}")
    return "\n".join(lines) + "\n"


def _plainly(event: Any) -> str:
    fields = event.model_dump(mode="json", exclude=_LEFT_TO_THE_JSON, exclude_defaults=True)
    if "channel_name" in fields:
        fields["channel"] = fields.pop("channel_name")
    named = {
        key: value.get("name", value) if key in ("player", "holder", "challenger") else value
        for key, value in fields.items()
    }
    return f"{event.kind}: " + ", ".join(
        f"{key} {json.dumps(value, ensure_ascii=False)}" for key, value in named.items()
    )


@dataclass(frozen=True)
class Replayed:
    series: Series[Any, Any]
    state: Any
    entries: list[Linked[Any]]  # but for any that is withheld
    length: int
    head: str
    pinned: int | None  # the last entry that the given seal covers


def kind_of(opener: Opener) -> str:
    with opener() as file:
        scanner = Scanner(file)
        try:
            for _ in scanner.entries():
                if "kind" in scanner.head:
                    break
        except (ValueError, RecursionError):
            pass
    return str(scanner.head.get("kind"))


def verify_series(series: Series[S, E], opener: Opener, line: str | None = None) -> Replayed:
    """Follow the chain, and ask of each entry whether it could have come then. `line` is a seal, or ends in one."""
    seal, length, pinned = None if line is None else read_seal(line), sum(1 for _ in _items(opener)), None
    state, entries, previous, at = None, list[Linked[E]](), FIRST_LINK, 0
    for n, item in enumerate(_items(opener), 1):
        entry = check_link(n, item, previous, series.read, series.is_private)
        if "words" in item:  # only a fight seals words by themselves
            raise Unsound(f"entry {n} is malformed")
        previous = item["hash"]
        if seal and previous.startswith(seal):
            pinned = n
        if entry:
            state, at = _replayed(series, state, entry, at), entry.at
            entries.append(entry)
    if state is None or (len(entries) < length and not series.keeps_secrets(state)):
        raise Unsound("it withholds an entry that is no longer secret")
    if seal and pinned is None:
        raise Unpinned(seal)
    if told := re.search(r"\[T[0-9]+ over\] (.*) wins \|", line or ""):
        winner = series.listing(series.restore(e for e in entries if e.n <= (pinned or 0))).winner
        if winner != told[1]:
            raise Unsound(f"your line says that {told[1]} wins, and under its seal {winner or 'nobody'} does")
    return Replayed(series, state, entries, length, previous, pinned)


def _items(opener: Opener) -> Iterator[Any]:
    with opener() as file:
        scanner, last = Scanner(file), None
        try:
            for n, last in enumerate(scanner.entries(), 1):
                if n > MAX_ENTRIES:
                    raise Unsound(f"it is over the limit of {MAX_ENTRIES:,} entries")
                yield last
        except (ValueError, RecursionError) as error:
            raise Unreadable(f"the file is not a JSON journal ({str(error)[:100]})") from None
    head = scanner.head
    if set(head) != {"kind", "format", "head", "entries"} or head["format"] not in FORMATS:
        known = " or ".join(map(str, FORMATS))
        raise Unsound(
            f"the file must hold exactly kind, format {known}, head and entries. If it is newer, upgrade gorbot"
        )
    if not isinstance(last, dict) or last.get("hash") != head["head"]:
        raise Unsound("its last entries are missing")


def _replayed(series: Series[S, E], state: S | None, entry: Linked[E], earlier: int) -> S:
    wrong = f"entry {entry.n} ({entry.event.model_dump()['kind']}) is wrong"
    if entry.at < earlier:
        raise Unsound(f"{wrong}: it is dated before the entry that it follows")
    try:
        if state is not None:
            series.check(state, entry.event, entry.at)
        return series.after(state, entry)
    except Refusal as refusal:
        raise Unsound(f"{wrong}: {standard().say(refusal.note).rstrip('.')}") from None
    except Exception:  # a forger can put anything in an entry
        raise Unsound(f"{wrong}: it makes no sense at that point") from None
