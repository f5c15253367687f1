"""Saying what is wrong with a file that a host edited: the file, the key and the fix."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias, get_args, get_origin

from pydantic import BaseModel, ValidationError

from gorbot.base.text import nearest, squash

MAX_PROBLEMS = 8

Synonyms: TypeAlias = Mapping[str, Sequence[str]]  # a key, and what else people call it


class FileProblem(Exception):
    """A fault in a file. Its text is the whole message for the host."""


def explain(
    file: str, error: ValidationError, model: type[BaseModel], also_called: Synonyms | None = None
) -> FileProblem:
    """Word a validation error as one line for each problem. No value is quoted, since a config holds passwords."""
    lines = []
    # A list whose only item is wrong is also reported as too short, which would mislead.
    problems = [problem for problem in error.errors() if problem["type"] != "too_short"] or error.errors()
    unknown = [problem["loc"] for problem in problems if problem["type"] == "extra_forbidden"][:MAX_PROBLEMS]
    meant = {path: _meant(str(path[-1]), _keys_at(model, path[:-1]), also_called or {}) for path in unknown}
    # A key that is only misnamed is one slip, and not a missing key as well.
    misnamed = {(*path[:-1], key) for path, key in meant.items()}
    problems = [p for p in problems if p["type"] != "missing" or p["loc"] not in misnamed]
    for problem in problems[:MAX_PROBLEMS]:
        path = problem["loc"]
        key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
        key = key.removesuffix(".[key]")  # pydantic's mark for a table's name
        if problem["type"] == "extra_forbidden":
            fix = _unknown(str(path[-1]), meant[path], model, also_called or {})
        elif problem["type"] == "missing":
            fix = "this is required. Add it"
        elif problem["type"] in ("tuple_type", "list_type"):
            fix = f'write a list, such as {path[-1]} = ["one", "two"], or use [[{path[-1]}]] for a section'
        elif problem["type"] == "string_type":
            fix = "write it as text, in double quotes"
        else:
            fix = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        lines.append(": ".join(part for part in (file, key, fix if fix.endswith("?") else fix + ".") if part))
    return FileProblem("\n".join(lines))


def _meant(typed: str, keys: Sequence[str], also_called: Synonyms, cutoff: float = 0.7) -> str | None:
    synonyms = [key for key in keys if squash(typed) in map(squash, also_called.get(key, ()))]
    return next(iter(synonyms or nearest(typed, keys, 1, cutoff)), None)


def _unknown(typed: str, meant: str | None, model: type[BaseModel], also_called: Synonyms) -> str:
    if meant:
        return f"no such setting. Did you mean {meant}?"
    homes = list(_homes(model, (), set()))
    key = _meant(typed, [key for key, _ in homes], also_called, cutoff=0.85)
    if key is None:
        return "no such setting. Remove it"
    places = [f"under [{'.'.join(at)}]" if at else "above the first section" for k, at in homes if k == key]
    return f"no such setting here. Put {key} {' or '.join(places[:3])}, or remove it"


def _models(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for inner in get_args(annotation) for model in _models(inner)]


def _keys_at(model: type[BaseModel], path: Sequence[int | str]) -> list[str]:
    """List the keys of one section. Parts of the path that are no field are list places, or names in a table."""
    for part in path:
        field = model.model_fields.get(str(part))
        model = next(iter(_models(field.annotation)), model) if field else model
    return list(model.model_fields)


def _homes(
    model: type[BaseModel], section: tuple[str, ...], seen: set[type]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Give every key at any depth, with its section."""
    seen.add(model)
    yield from ((key, section) for key in model.model_fields)
    for key, field in model.model_fields.items():
        named = ("NAME",) if get_origin(field.annotation) is dict else ()
        for inner in _models(field.annotation):
            if inner not in seen:
                yield from _homes(inner, (*section, key, *named), seen)
