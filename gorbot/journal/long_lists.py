"""Lists that do not stay in memory, since a fight may be of any length."""

import pickle
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any, TypeVar

T = TypeVar("T")

IN_MEMORY = 200_000  # bytes of one list, before it goes to a nameless, private file


class Reread(Sequence[T]):
    """A list that is worked out afresh each time it is gone through. Only its last member is kept."""

    def __init__(self, items: Callable[[], Iterator[T]], length: int, last: T) -> None:
        self._items, self._length, self._last = items, length, last

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        return self._items()

    def __getitem__(self, index: Any) -> Any:
        return self._last if index == -1 else _member(self, index)


class Spooled(Sequence[T]):
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._length = 0

    def extend(self, items: Iterable[T]) -> None:
        self._file.seek(0, 2)
        for item in items:
            pickle.dump(item, self._file)
            self._length += 1

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        place = 0
        for _ in range(self._length):
            self._file.seek(place)
            item = pickle.load(self._file)
            place = self._file.tell()
            yield item

    def __getitem__(self, index: Any) -> Any:
        return _member(self, index)


def _member(items: Sequence[T], index: int | slice) -> T | list[T]:
    if isinstance(index, slice):
        return list(items)[index]
    return next(islice(items, range(len(items))[index], None))
