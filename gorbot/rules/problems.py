"""Saying what is wrong with a file that a host edited: the file, the key and the fix."""

from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from gorbot.rules.text import nearest

MAX_PROBLEMS = 8


class FileProblem(Exception):
    """Its text is the whole message for the host."""


def explain(file: str, error: ValidationError, model: type[BaseModel]) -> FileProblem:
    """Values are never quoted, since a config holds passwords."""
    lines = []
    # A list whose only item is wrong is also reported as too short, which would mislead.
    problems = [problem for problem in error.errors() if problem["type"] != "too_short"] or error.errors()
    for problem in problems[:MAX_PROBLEMS]:
        path = problem["loc"]
        key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")
        if problem["type"] == "extra_forbidden":
            near = nearest(str(path[-1]), _keys(model, set()), most=1)
            fix = "no such setting" + (
                " here. Move it to its own section, or remove it" if near else ". Remove it"
            )
            if near and near[0] != path[-1]:
                fix = f"no such setting. Did you mean {near[0]}?"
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


def _keys(annotation: Any, seen: set[type]) -> list[str]:
    """Every key that the model knows, at any depth."""
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return [key for inner in get_args(annotation) for key in _keys(inner, seen)]
    if annotation in seen:
        return []
    seen.add(annotation)
    fields = annotation.model_fields
    return [*fields, *(key for field in fields.values() for key in _keys(field.annotation, seen))]
