"""Slow work that a command needs, such as replaying a long fight. The command is run again once it is done."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias, TypeVar

from cachetools import FIFOCache

from gorbot.base.notes import Refusal
from gorbot.engine.transaction import Action, Transaction

T = TypeVar("T")

# Runs the work away from the event loop. Then, back on it, passes on a function that returns or raises as it did.
Runner: TypeAlias = Callable[[Callable[[], Any], Callable[[Callable[[], Any]], None]], None]

MAX_WAITING_EACH = 3
MAX_WAITING = 100
MAX_KEPT = 4  # results
LONG = 3000  # entries in a journal


def at_once(work: Callable[[], Any], done: Callable[[Callable[[], Any]], None]) -> None:
    """Run the work on the spot. It is the `Runner` for a program with no event loop to protect."""
    done(work)


class NotReady(Exception):
    """A command's request for slow work, which must be raised before the command changes anything.

    `work` may touch nothing that the loop does, and `keep` takes its result.
    """

    def __init__(
        self, key: Hashable, work: Callable[[], T], keep: Callable[[T], object], entries: int
    ) -> None:
        self.key = key
        self.long = entries > LONG
        self.work: Callable[[], Any] = work
        self.keep: Callable[[Any], object] = keep


@dataclass
class _Task:
    need: NotReady
    waiting: list[tuple[Hashable, Action, Callable[[Exception], object]]] = field(default_factory=list)


class Background:
    """The slow work that waits. Askers take turns, and long fights queue apart so that no short one waits for them."""

    def __init__(self, transaction: Transaction, run: Runner) -> None:
        self._transaction = transaction
        self._run = run
        self._tasks: dict[Hashable, _Task] = {}
        self._served = Counter[Hashable]()  # since the queue was last empty
        self._busy: set[bool] = set()  # the queues at work
        self._kept = FIFOCache[Hashable, Any](MAX_KEPT)

    def result(self, key: Hashable, work: Callable[[], T], entries: int) -> T:
        """Give the result of this work if it has been done, or else raise NotReady."""
        if key not in self._kept:
            raise NotReady(key, work, partial(self._kept.__setitem__, key), entries)
        kept: T = self._kept[key]
        return kept

    def wait_for(
        self, need: NotReady, who: Hashable, again: Action, failed: Callable[[Exception], object]
    ) -> None:
        waiting = [asker for task in self._tasks.values() for asker, _, _ in task.waiting]
        if waiting.count(who) >= MAX_WAITING_EACH or len(waiting) >= MAX_WAITING:
            raise Refusal("error.reading")

        def queue() -> None:  # after the commit, since the work reads what is on disk
            self._tasks.setdefault(need.key, _Task(need)).waiting.append((who, again, failed))
            self._start()

        self._transaction.after(queue)

    def _start(self) -> None:
        if not self._tasks:
            self._served.clear()
        while ready := [task for task in self._tasks.values() if task.need.long not in self._busy]:
            task = min(ready, key=lambda task: self._served[task.waiting[0][0]])
            self._served[task.waiting[0][0]] += 1
            self._busy.add(task.need.long)
            self._run(task.need.work, partial(self._finish, task))

    def _finish(self, task: _Task, outcome: Callable[[], Any]) -> None:
        del self._tasks[task.need.key]
        problem = None
        try:
            task.need.keep(outcome())
        except Exception as error:
            problem = error
        for _, again, failed in task.waiting:
            with self._transaction.guard("finishing a command"):
                again() if problem is None else failed(problem)
        self._busy.discard(task.need.long)
        self._start()
