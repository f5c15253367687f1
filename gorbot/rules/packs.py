"""Turning the TOML of rule packs into rulesets."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from pydantic import ValidationError

from gorbot.base.problems import FileProblem, explain
from gorbot.base.text import clip, suggest
from gorbot.rules.model import Data, as_journalled
from gorbot.rules.registry import LATEST, RULESETS, recorded
from gorbot.rules.ruleset import AnyRuleset

MAX_EXTENDS = 20  # in one pack and all that it builds on; each makes a copy


@dataclass(frozen=True)
class Pack:
    name: str
    tables: Data
    version: int

    @cached_property
    def rules(self) -> AnyRuleset:
        return recorded(self.version, self.tables)


def build_pack(name: str, file: str, sources: Mapping[str, Data]) -> Pack:
    """Check the pack called `name`. `sources` holds every pack's TOML, for `extends`."""
    data = _extended(sources[name], sources, file, (name,), count(1))
    logic = data["logic"] = str(data.get("logic", "matrix")).strip().lower()
    if logic not in LATEST:
        raise FileProblem(f"{file}: logic: {logic!r} is unknown. Use one of: {', '.join(LATEST)}.")
    ruleset = _version(file, logic, data.pop("version", None))
    newer = set(LATEST[logic].tables_type.model_fields) - set(ruleset.tables_type.model_fields)
    data = {key: value for key, value in data.items() if key not in newer or key in sources[name]}
    try:
        tables = ruleset.tables_type.model_validate(data)
    except ValidationError as error:
        problem = explain(file, error, ruleset.tables_type)
        if {"extends", "logic"} & set(sources[name]):
            raise problem from None
        raise FileProblem(f'{problem} To build on another pack, begin with extends = "NAME".') from None
    return Pack(name, as_journalled(tables), ruleset.version)


def _version(file: str, logic: str, asked: object) -> type[AnyRuleset]:
    """Give the ruleset of the version that a pack asks for, or else the latest."""
    versions = {str(ruleset.version): ruleset for ruleset in RULESETS if ruleset.logic == logic}
    if asked is not None and str(asked) not in versions:
        raise FileProblem(
            f"{file}: version: use one of {', '.join(versions)}, or leave it out for the latest."
        )
    return LATEST[logic] if asked is None else versions[str(asked)]


def _extended(
    table: Data, sources: Mapping[str, Data], file: str, chain: tuple[str, ...], copies: Iterator[int]
) -> Data:
    """Fill in `extends`: a table with `extends = "gor"`, at any depth, starts as a copy of that pack."""
    own = {
        key: _extended(value, sources, file, chain, copies) if isinstance(value, dict) else value
        for key, value in table.items()
        if key != "extends"
    }
    if "extends" not in table:
        return own
    parent = str(table["extends"]).strip().lower()
    if parent not in sources:
        raise FileProblem(
            f"{file}: extends: there is no pack {clip(parent)!r}. Try: {suggest(parent, sources)}."
        )
    if parent in chain:
        raise FileProblem(f"{file}: extends: {parent!r} leads back to this pack. Extend another.")
    if next(copies) > MAX_EXTENDS:
        raise FileProblem(
            f"{file}: extends: with the packs that it builds on, it is over the limit of {MAX_EXTENDS} of these. "
            "Extend a pack that ships."
        )
    return _merged(_extended(sources[parent], sources, file, (*chain, parent), copies), own)


def _merged(base: Data, changes: Data) -> Data:
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both_tables else value
    return merged
