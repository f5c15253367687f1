"""gorbot for programs. docs/api.md describes it. Any name that is not here is internal, and may change."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gorbot.base.messages import Choice
from gorbot.base.notes import Refusal
from gorbot.base.problems import FileProblem
from gorbot.config.chat_files import read_chats
from gorbot.config.files import text_opener
from gorbot.config.library import load_packs
from gorbot.fights.dice import SealedDice
from gorbot.fights.odds.matchups import setup
from gorbot.rules.model import MAX_FIGHTERS, Declaration, Mode, Moment, Turn, as_journalled
from gorbot.rules.names import Names
from gorbot.rules.ruleset import AnyRuleset, Ruleset
from gorbot.rules.typed_terms import check_known
from gorbot.verify.chat.findings import Comparison, Unclear
from gorbot.verify.checking import Disagrees, Unconfirmed, check
from gorbot.verify.faults import Unsound
from gorbot.verify.file import MAX_FILE, Verdict, verify_file
from gorbot.verify.links import read_seal
from gorbot.wording.catalogue import standard
from gorbot.wording.voice import Narrator

__all__ = [
    "Choice",
    "Comparison",
    "Disagrees",
    "FileProblem",
    "Game",
    "Refusal",
    "Ruleset",
    "Unclear",
    "Unconfirmed",
    "Unsound",
    "Verdict",
    "explain",
    "load_packs",
    "resolve_round",
    "start_game",
    "verify_against_chat",
    "verify_transcript",
]

_MAX_TEXT = 30_000  # characters; a post in chat has at most 60 lines of about 500


@dataclass(frozen=True)
class Game:
    """A fight with no chat and no journal. It never changes: each round gives a new one."""

    rules: AnyRuleset
    state: Any
    fighters: tuple[str, ...]
    seed: str
    rolled: int = 0
    facts: tuple[str, ...] = ()  # what happened last, in plain words

    @property
    def score(self) -> dict[str, str]:
        return {score.label: score.shown for score in self.rules.score(self.state)}

    @property
    def awaited(self) -> list[str]:
        return [] if self.result else [due.name for due in self.rules.awaited(self.state) if not due.optional]

    @property
    def result(self) -> tuple[str, str] | None:
        """How it ended, and who won or holds the field."""
        ending = self.rules.ending(self.state, {name: name for name in self.fighters})
        return (ending.how, ending.side) if ending else None


def start_game(
    rules: AnyRuleset,
    fighters: Mapping[str, Mapping[str, str]],
    terms: Mapping[str, str] | None = None,
    seed: str = "",
) -> Game:
    """`fighters` maps each name to its own terms, the attacker first. The same seed gives the same dice."""
    if len(fighters) > MAX_FIGHTERS:
        raise ValueError(f"Give at most {MAX_FIGHTERS} fighters.")
    for texts in (fighters, (terms or {}).values(), *(typed.values() for typed in fighters.values())):
        _check_lengths(texts)
    check_known(terms or {}, rules.terms)
    for typed in fighters.values():
        check_known(typed, rules.kit_terms)
    dice = SealedDice(seed)
    declared = [Declaration(name, typed) for name, typed in fighters.items()]
    turn = rules.start(setup(rules, declared, terms or {}), Moment(dice, 0))
    return _after(Game(rules, None, tuple(fighters), seed), turn, dice)


def resolve_round(game: Game, moves: Mapping[str, str]) -> Game:
    """Play what each awaited fighter typed. Where fighters take turns, that is one turn."""
    if game.result or set(moves) != set(game.awaited):
        raise ValueError("The game is over." if game.result else f"Give a move for each of {game.awaited}.")
    _check_lengths(moves.values())
    rules, state, dice = game.rules, game.state, SealedDice(game.seed, drawn=game.rolled)
    orders = {}
    for name, text in moves.items():
        reading = rules.read(state, name, text, Names(game.fighters))
        if reading.lacking:
            raise Refusal(reading.lacking.key, **reading.lacking.values)
        orders[name] = as_journalled(reading.order)
    taking_turns = [due.name for due in rules.awaited(state) if due.mode is not Mode.SECRET]
    if taking_turns:
        return _after(game, rules.act(state, taking_turns[0], orders[taking_turns[0]], Moment(dice, 0)), dice)
    return _after(game, rules.resolve(state, orders, {}, Moment(dice, 0)), dice)


def _check_lengths(texts: Iterable[str]) -> None:
    if any(len(str(text)) > _MAX_TEXT for text in texts):
        raise ValueError(f"Keep each name, term and move to {_MAX_TEXT:,} characters.")


def _after(game: Game, turn: Turn[Any], dice: SealedDice) -> Game:
    facts = tuple(map(_VOICE.say, turn.why))
    return Game(game.rules, turn.state, game.fighters, game.seed, game.rolled + len(dice.rolls), facts)


def explain(refusal: Refusal) -> str:
    """What the bot would answer."""
    return _VOICE.say(refusal.note)


def verify_transcript(path: str | Path, seal: str | None = None) -> Verdict:
    """Raises Unsound, with the reason as its text, or FileProblem if the file cannot be read."""
    opener = text_opener(Path(path), MAX_FILE)
    if seal and "[" in seal and (chat := check(opener, seal).chat).mismatches:
        raise Disagrees(chat)
    return verify_file(opener, None if seal is None else read_seal(seal))


def verify_against_chat(
    path: str | Path, chat_logs: Iterable[str | Path], bot: Collection[str] = (), me: Collection[str] = ()
) -> tuple[Verdict, Comparison]:
    """Raises as `verify_transcript` does; or Disagrees, a kind of Unsound; or Unclear, or its kind Unconfirmed."""
    logs = read_chats([chat_logs] if isinstance(chat_logs, str | Path) else chat_logs)
    bot, me = ([given] if isinstance(given, str) else given for given in (bot, me))
    checked = check(text_opener(Path(path), MAX_FILE), None, logs, bot, me)
    checked.require_sound()
    return checked.verdict, checked.chat


_VOICE = Narrator(standard(), lambda: "the proctor")
