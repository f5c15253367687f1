"""What may be shown of a journal. Every form of transcript starts here, so this alone decides it."""

from collections.abc import Iterable
from dataclasses import dataclass

from gorbot.fights.apply import apply
from gorbot.fights.draft import Step
from gorbot.fights.events import AnyEvent
from gorbot.fights.journal import Entry
from gorbot.fights.state import Fight


@dataclass(frozen=True)
class Record:
    steps: list[Step]

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Record":
        """A running fight is cut at its last published seal, so nothing here depends on a waiting move."""
        steps: list[Step] = []
        for entry in entries:
            steps.append(Step(entry, apply(steps[-1].fight if steps else None, entry)))
        published = steps[-1].fight.published
        return cls(steps[: published.n if published else 1])

    @property
    def fight(self) -> Fight:
        return self.steps[-1].fight

    def shows(self, event: AnyEvent) -> bool:
        return self.fight.ended is not None or not event.private

    def visible(self) -> list[Step]:
        return [step for step in self.steps if self.shows(step.entry.event)]
