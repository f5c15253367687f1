"""Dropping an answer that has become untrue while it waited for its turn to be sent.

Results go ahead of help and errors, so at a slow pace an answer can be overtaken. Each answer names the things
that it depends on, and is not sent once one of them has changed.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from weakref import WeakValueDictionary

from gorbot.base.notes import Note
from gorbot.engine.sittings import Decided, Sitting
from gorbot.engine.transaction import Transaction
from gorbot.fights import events as ev
from gorbot.fights.state import Fight


@dataclass
class _Fact:
    holds: bool = True


def stage_of(fight: str) -> Hashable:
    """Give the topic of whether a fight has begun, halted or ended, who is in it, and how its result stands."""
    return "stage", fight


def round_of(fight: str) -> Hashable:
    """Give the topic of a fight's score, and of whom it waits for."""
    return "round", fight


def fights_of(person: int | None) -> Hashable:
    """Give the topic of the stages of all the fights that this person has a part in."""
    return "fights", person


def move_of(fight: str, name: str) -> Hashable:
    """Give the topic of this fighter's move, which changes when another is taken."""
    return "move", fight, name


def behind(refusal: Note, person: int | None, own: Sequence[Sitting]) -> Iterator[Hashable]:
    """Give the topics that a refusal depends on, going by what it names. `own` are the refused person's open fights."""
    if person is not None:
        yield fights_of(person)
    if isinstance(fight := refusal.values.get("fight"), str):
        yield stage_of(fight)
    for sitting in own if refusal.key.startswith(("move.", "done.")) else ():
        yield move_of(sitting.fight.id, sitting.name_of(person) or "")
        if "names" in refusal.values:  # those for whom the round waits
            yield round_of(sitting.fight.id)


def _stage(fight: Fight) -> object:
    return fight.game is None, fight.halt, fight.ended, fight.disputes, fight.overturned, [*fight.standing()]


class Answers:
    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._facts = WeakValueDictionary[Hashable, _Fact]()  # each lives only while an answer waits on it

    def while_true(self, *topics: Hashable) -> Callable[[], bool]:
        """Give a way to ask whether none of these has changed since now."""
        facts = [self._facts.setdefault(topic, _Fact()) for topic in topics]
        return lambda: all(fact.holds for fact in facts)

    def changed(self, *topics: Hashable) -> None:
        for topic in topics:
            if fact := self._facts.pop(topic, None):
                self._transaction.after(partial(setattr, fact, "holds", False))

    def decided(self, decided: Decided) -> None:
        if not self._facts:
            return
        before, fight = decided.before, decided.sitting.fight
        opened = isinstance(decided.steps[0].entry.event, ev.Opened)
        if opened or _stage(before) != _stage(fight):
            people = (fights_of(party.person) for party in decided.sitting.parties.values())
            self.changed(stage_of(fight.id), round_of(fight.id), *people)
        elif (before.published, before.phase) != (fight.published, fight.phase):
            self.changed(round_of(fight.id))
        for entry, _ in decided.steps:
            if isinstance(event := entry.event, ev.Locked | ev.Committed | ev.Standing):
                self.changed(move_of(fight.id, event.name))
            elif isinstance(event, ev.Played) and event.cause.step == "act" and event.cause.order:
                self.changed(move_of(fight.id, event.cause.name))
