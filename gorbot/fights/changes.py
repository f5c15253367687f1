"""The difference between two states of a game, so that a journal grows with what happened.

A change is `[path, value]` to set, `[path]` to remove a key, or `[path, start, count, items]` to put `items` in
place of `count` members of a list. A path is a list of keys and indexes. Changes are made in order.
JSON Patch would do, at twice the size, and its library rewrites a whole list when one member leaves the front.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, TypeAlias

from gorbot.rules.model import Data, canonical

Change: TypeAlias = list[Any]
Path: TypeAlias = list[str | int]


def changes_between(old: Data, new: Data) -> list[Change]:
    return list(_differences(old, new, []))


def _differences(old: Any, new: Any, path: Path) -> Iterator[Change]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from ([[*path, key]] for key in old if key not in new)
        for key, value in new.items():
            if key not in old:
                yield [[*path, key], value]
            elif old[key] != value:
                yield from _differences(old[key], value, [*path, key])
    elif isinstance(old, list) and isinstance(new, list):
        edits = list(_list_differences(old, new, path))
        yield from min(edits, [[path, new]], key=lambda changes: len(canonical(changes)))
    else:
        yield [path, new]


def _list_differences(old: list[Any], new: list[Any], path: Path) -> Iterator[Change]:
    if len(old) == len(new) <= 2:  # as in every duel, and too short to be worth matching up
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, [*path, index])
        return
    matcher = SequenceMatcher(None, list(map(canonical, old)), list(map(canonical, new)), autojunk=False)
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        if tag == "equal":
            continue
        paired = min(old_end - old_start, end - start)
        for offset in range(paired):
            yield from _differences(old[old_start + offset], new[start + offset], [*path, start + offset])
        if old_end - old_start != end - start:
            yield [path, start + paired, old_end - old_start - paired, new[start + paired : end]]


def changed(state: Data, changes: Sequence[Change]) -> Data:
    """Give the state after these changes. The old state is left as it was, and shares what did not change."""
    for path, *edit in changes:
        state = _edited(state, path, edit)
    return state


def _edited(value: Any, path: Path, edit: list[Any]) -> Any:
    if not path:
        if len(edit) == 1:
            return edit[0]
        start, count, items = edit
        return [*value[:start], *items, *value[start + count :]]
    key, *rest = path
    copy = value.copy()
    if rest or len(edit) > 1:
        copy[key] = _edited(value[key], rest, edit)
    elif edit:
        copy[key] = edit[0]
    else:
        del copy[key]
    return copy
