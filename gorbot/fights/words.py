"""Where an entry holds words that a person wrote. Each is sealed by itself, so that a public copy can withhold it."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from gorbot.base.notes import Note
from gorbot.journal.withholding import WITHHELD, Path, withholding
from gorbot.rules.model import Data

_GAME = ("cause", "state", "changes")


def word_paths(event: Data, word_keys: Collection[str]) -> list[Path]:
    """List the texts of a public event that are a person's words, or that quote them.

    `word_keys` are the keys under which the rules keep such words in their orders and state.
    """
    keys: tuple[str, ...] = ()
    match event["kind"]:
        case "posed" | "reacted":
            keys = ("text", "bare")
        case "accepted" if event["text"].lstrip("!") != "accept":
            keys = ("text",)
        case "luck":
            keys = ("text", "said")
        case "ruled" if event["ruling"] == "verb":
            keys = ("detail", "said")
        case "ruled" | "ended" | "reviewed" | "disputed" if event.get("reason"):
            by_a_person = event.get("by") or event.get("name")  # else the reason is the bot's own
            keys = ("reason", "said") if by_a_person else ()
        case "played" if word_keys:
            return list(_of_play(event, word_keys))
    return [[key] for key in keys if event.get(key)]


def _of_play(event: Data, word_keys: Collection[str]) -> Iterator[Path]:
    yield from (ordered := list(_within(event["cause"].get("order"), ["cause", "order"], word_keys)))
    yield from _within(event.get("state"), ["state"], word_keys)
    for place, (path, *edit) in enumerate(event.get("changes", ())):
        last_key = next((key for key in reversed(path) if isinstance(key, str)), "")
        for index, value in enumerate(edit, 1):
            yield from _within(value, ["changes", place, index], word_keys, last_key)
    if ordered and event["cause"].get("verb"):  # the bot repeats a judge's reasons
        for key in ("call", "why"):
            yield from _within(event.get(key), [key], [key], key)


def _within(value: object, path: Path, word_keys: Collection[str], key: str = "") -> Iterator[Path]:
    if isinstance(value, dict):
        for inner in sorted(value):
            yield from _within(value[inner], [*path, inner], word_keys, inner)
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from _within(member, [*path, index], word_keys, key)
    elif value and isinstance(value, str) and key in word_keys:
        yield path


def is_in_the_game(path: Path) -> bool:
    """Say whether this is a copy that the rules keep of someone's words."""
    return path[0] in _GAME


def without_words(state: Data, word_keys: Collection[str]) -> Data:
    """Copy a game's state or an order, withholding the words that the rules keep in it."""
    return withholding(state, _within(state, [], word_keys))


def unquoted(said: Note, word_keys: Collection[str]) -> Note:
    """Give the same note, withholding the words that it quotes."""
    values = dict(said.values)
    for key, value in values.items():
        if isinstance(value, Note):
            values[key] = unquoted(value, word_keys)
        elif value and key in word_keys:
            values[key] = WITHHELD
    return replace(said, values=values)
