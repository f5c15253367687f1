"""All wording, by key. A template is plain text with `{placeholders}`; what fills them is never expanded."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from gorbot.base.notes import Note, Value
from gorbot.base.problems import FileProblem
from gorbot.base.text import suggest

MAX_TEMPLATE = 600  # characters
MAX_VARIANTS = 200

_PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
_FORGED_TAG = re.compile(r"\[(?=[FTS]\d+ )", re.IGNORECASE)
_PLACE = re.compile(r"place\.\w+\.[a-z]{1,20}")
_PRONOUN = re.compile(r"_(?:their|them)$")


class Catalogue:
    def __init__(
        self, templates: Mapping[str, tuple[str, ...]], reworded: frozenset[str] = frozenset()
    ) -> None:
        self.templates = templates
        self._reworded = reworded  # the keys that the host has set

    def reworded(self) -> list[str]:
        return sorted(self._reworded)

    def resolve(self, key: str) -> str:
        """Give the key itself, or else the nearest `any` above it: `duel.hit.fire.ice` finds `duel.hit.any`."""
        if key in self.templates:
            return key
        for fallback in _fallbacks(key):
            if fallback in self.templates:
                return fallback
        raise KeyError(key)

    def toned(self, key: str, stakes: str) -> str:
        """Give the key that words this one at these stakes, unless that would silence the host's own words."""
        plain = self.resolve(key)
        toned = f"stakes.{stakes}.{plain}"
        is_theirs = plain in self._reworded and toned not in self._reworded
        return toned if toned in self.templates and not is_theirs else plain

    @cached_property
    def places(self) -> list[str]:
        """List what `place=` may name. A host adds one by wording any part of it."""
        parts = (key.split(".") for key in self.templates if key.startswith("place."))
        return [name for name in dict.fromkeys(part[2] for part in parts if len(part) == 3) if name != "any"]

    def tellings(self, beat: Note) -> list[Sequence[Note]]:
        """List the ways to tell a beat. Where the host has words for it, those are the only way."""
        fitting = self.fitting(beat)
        if any(self.resolve(said.key) in self._reworded for said in (*_dropped(beat), *fitting)):
            return [fitting]
        return [fitting, *((other,) for other in beat.others if other.key in self.templates)]

    def fitting(self, beat: Note) -> Sequence[Note]:
        """Choose what to tell for a beat: its fitted notes, unless that would silence the host's own words."""
        keys = [fitted.key for fitted in beat.fitted]
        if not keys or not all(key in self.templates for key in keys):  # a pack's own moves have none
            return (beat,)
        silences = any(self.resolve(said.key) in self._reworded for said in _dropped(beat))
        if silences and not self._reworded.intersection(keys):
            return (beat,)
        return tuple(said for fitted in beat.fitted for said in self.fitting(fitted))

    def say(self, said: Note, variant: int = 0, extra: Callable[[Note, str], str] = lambda *_: "") -> str:
        """Put a note into words. `extra` fills the placeholders for which it has no value."""
        variants, values = self.templates[self.resolve(said.key)], said.values
        text, blanks = _parsed(variants[variant % len(variants)])
        for name, joiner, after in blanks:
            text += (self._word(values[name], joiner, extra) if name in values else extra(said, name)) + after
        return text

    def _word(self, value: Value, joiner: str | None, extra: Callable[[Note, str], str]) -> str:
        if isinstance(value, Note):
            return self.say(value, extra=extra)
        if isinstance(value, str | int):
            return _FORGED_TAG.sub("(", str(value))  # nobody may have the bot speak a tagged line
        items = [self._word(item, None, extra) for item in value]
        if joiner not in (None, "or"):
            return str(joiner).join(items)
        last = f" {self.templates['word.or' if joiner else 'word.and'][0]} "
        return last.join(filter(None, (", ".join(items[:-1]), *items[-1:])))

    def overridden(self, file: str, data: Mapping[str, Any]) -> "Catalogue":
        """Give this catalogue with a host's wording laid over it, or raise FileProblem."""
        changes = {}
        for key, value in _flatten(data):
            known = [k for k in (key, *_fallbacks(key)) if k in self.templates]
            if not known:
                raise FileProblem(f"{file}: {key}: no such message. Try: {suggest(key, self.templates)}.")
            if key.startswith("tag."):
                raise FileProblem(f"{file}: {key}: client scripts rely on tagged lines. Remove this key.")
            if key.startswith("place.") and not _PLACE.fullmatch(key):
                raise FileProblem(f"{file}: {key}: name a place in one word of up to 20 small letters.")
            allowed = {"bot", "ground"} | {
                _PRONOUN.sub("", m[1])
                for k in known
                for text in self.templates[k]
                for m in _PLACEHOLDER.finditer(text)
            }
            changes[key] = _checked(f"{file}: {key}", value, allowed)
        return Catalogue({**self.templates, **changes}, self._reworded.union(changes))


def _dropped(beat: Note) -> list[Note]:
    """List what goes unheard if a beat's fitted notes are told: itself, and the notes in it that they leave out."""
    kept = [value for fitted in beat.fitted for value in fitted.values.values()]
    return [beat, *(v for v in beat.values.values() if beat.fitted and isinstance(v, Note) and v not in kept)]


def plain_part(template: str) -> str:
    """Give a template without its placeholders."""
    return _PLACEHOLDER.sub("", template)


@cache
def _parsed(template: str) -> tuple[str, list[tuple[str, str | None, str]]]:
    """Split a template into its opening text, and each placeholder's name, joiner and following text."""
    parts = _PLACEHOLDER.split(template)
    return parts[0], list(zip(parts[1::3], parts[2::3], parts[3::3], strict=True))


def _checked(where: str, value: object, allowed: set[str]) -> tuple[str, ...]:
    variants: list[Any] = value if isinstance(value, list) else [value]
    if not 0 < len(variants) <= MAX_VARIANTS or not all(isinstance(v, str) and v.strip() for v in variants):
        raise FileProblem(f"{where}: write text in quotes, or a list of 1 to {MAX_VARIANTS} such texts.")
    for text in variants:
        if len(text) > MAX_TEMPLATE:
            raise FileProblem(f"{where}: keep each text to {MAX_TEMPLATE} characters.")
        for name in re.findall(r"\{([^{}:]*)", text):
            if _PRONOUN.sub("", name) not in allowed:
                names = ", ".join(f"{{{name}}}" for name in sorted(allowed))
                raise FileProblem(f"{where}: {{{name}}} means nothing here. Use: {names}.")
    return tuple(re.sub(r"[\r\n\t]+", " ", text) for text in variants)


def _fallbacks(key: str) -> Iterator[str]:
    while key := key.rpartition(".")[0]:
        yield f"{key}.any"


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def standard() -> Catalogue:
    """Load the wording that ships, from wording/messages/ and the folder of each ruleset, feature and platform."""
    package = files("gorbot")
    parts = (
        part
        for whole in ("rules", "features", "platforms")
        for part in (package / whole).iterdir()
        if part.is_dir()
    )
    folders = [package / "wording" / "messages", *parts]
    templates: dict[str, tuple[str, ...]] = {}
    for source in (file for folder in folders for file in folder.iterdir() if file.name.endswith(".toml")):
        for key, value in _flatten(tomllib.loads(source.read_text(encoding="utf-8"))):
            assert key not in templates, f"{key} is worded twice"
            templates[key] = tuple(value) if isinstance(value, list) else (value,)
    return Catalogue(templates)
