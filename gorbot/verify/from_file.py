"""A record made from a JSON transcript, where there is no database."""

from collections.abc import Iterator

from gorbot.fights.apply import apply
from gorbot.fights.draft import Step
from gorbot.fights.journal import read_entry
from gorbot.journal.long_lists import Reread
from gorbot.journal.scanning import Scanner
from gorbot.rules.model import Data, canonical
from gorbot.transcripts.document import item_of, laid_out
from gorbot.transcripts.record import Record
from gorbot.verify.file import Verdict
from gorbot.verify.links import Opener


def record_of(opener: Opener, verdict: Verdict) -> Record:
    """For a file that has been verified. What it withholds is not among the steps."""
    length = verdict.entries - verdict.withheld
    last = next(step for n, step in enumerate(_steps(opener), 1) if n == length)
    steps = Reread(lambda: _steps(opener), length, Step(last.entry, verdict.fight))
    return Record(steps, spectator=verdict.spectator, withholds_words=bool(verdict.words_withheld))


def _steps(opener: Opener) -> Iterator[Step]:
    fight = None
    with opener() as file:
        for item in Scanner(file).entries():
            if fight and "withheld" in item:
                fight = fight._replace(length=item["n"], head=item["hash"])
                continue
            body = canonical({key: value for key, value in item.items() if key != "hash"})
            entry = read_entry(body, item["hash"])
            fight = apply(fight, entry)
            yield Step(entry, fight)


def json_as_it_is(opener: Opener, record: Record) -> Iterator[str]:
    """A file that withholds entries cannot be made again from its record alone, so it supplies those."""
    with opener() as file:
        scanner = Scanner(file)
        for _ in scanner.entries():
            pass
    head: Data = {key: scanner.head[key] for key in ("kind", "format", "copy", "head") if key in scanner.head}
    shown = map(item_of, record.entries())
    with opener() as file:
        items = (stored if "withheld" in stored else next(shown) for stored in Scanner(file).entries())
        yield from laid_out(head, items)
