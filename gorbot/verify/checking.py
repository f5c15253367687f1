"""The whole check: the file by itself, then against a seal and a player's chat logs."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from gorbot.fights.journal import Entry
from gorbot.fights.state import Fight
from gorbot.verify.chat.claims import Claims
from gorbot.verify.chat.comparing import compare
from gorbot.verify.chat.findings import Comparison, Unclear, listed, round_of, say, where
from gorbot.verify.chat.shared import WORDS
from gorbot.verify.chat.terms import as_played
from gorbot.verify.faults import Unsound
from gorbot.verify.file import Verdict, verify_file
from gorbot.verify.links import Opener, Progress, read_seal


class Disagrees(Unsound):
    """The file holds together, but a line that the player saw contradicts it."""

    def __init__(self, comparison: Comparison) -> None:
        super().__init__(comparison.mismatches[0].what)
        self.comparison = comparison


class Unconfirmed(Unclear):
    """Nothing contradicts the file, but something that decides the result is on one side only."""

    def __init__(self, comparison: Comparison) -> None:
        super().__init__(comparison.doubts[0].what)
        self.comparison = comparison


@dataclass(frozen=True)
class Answer:
    """What a writer is told."""

    word: Literal["Sound", "NOT SOUND", "NOT CONFIRMED"]
    what: str
    advice: str
    sides: list[tuple[str, str]]
    more: list[str]


@dataclass(frozen=True)
class Checked:
    verdict: Verdict
    chat: Comparison  # empty, if there was nothing to compare
    answer: Answer

    def require_sound(self) -> None:
        if self.chat.mismatches:
            raise Disagrees(self.chat)
        if self.chat.doubts:
            raise Unconfirmed(self.chat)


def check(
    opener: Opener,
    line: str | None = None,
    logs: Mapping[str, str] | None = None,
    bot: Collection[str] = (),
    me: Collection[str] = (),
    progress: Progress = iter,
) -> Checked:
    """Check a file. `line` is a seal, or the tagged line that ends in one. Raise Unsound if the file is faulty."""
    if line is not None:
        read_seal(line)
        logs = {**(logs or {}), "--seal": line}
    claims, sealed = Claims(), list[Fight]()

    def follow(entry: Entry, fight: Fight) -> None:
        claims.fight = fight
        if logs is not None:
            claims.add(entry, fight)
        if fight.published and fight.published.n == entry.n:
            sealed[:] = [fight]

    verdict = verify_file(opener, None, progress, follow)
    chat = Comparison(verdict.fight.id) if logs is None else compare(claims, logs, bot, me)
    if chat.seal:
        is_last = claims.seals[chat.seal] == sealed[0].length
        verdict.pinned = claims.seals[chat.seal]
        verdict.pinned_fight = sealed[0] if is_last else verify_file(opener, chat.seal).pinned_fight
    return Checked(verdict, chat, _answer(claims, chat))


def _answer(claims: Claims, chat: Comparison) -> Answer:
    whose = say("taken_for", nicks=listed(chat.nicks)) if chat.nicks else ""
    more = [say("compared", bot=listed(chat.bot), me=whose, tally=chat.tally())] * bool(
        chat.bot and chat.compared
    )
    if findings := chat.mismatches or chat.doubts:
        first, (_, *others) = findings[0], dict.fromkeys(one.what for one in findings)
        more = [say("also", what=what) for what in others[:3]] + more + chat.notes
        word: Literal["NOT SOUND", "NOT CONFIRMED"] = "NOT SOUND" if chat.mismatches else "NOT CONFIRMED"
        return Answer(word, first.what, first.advice, first.sides, more)
    reached, results, words = claims.seals.get(chat.seal or "", 0), claims.results, WORDS["sound"]
    result, last = results.get(reached), results.get(max(results, default=0))
    later = (
        "disputed" * (claims.disputed > reached)
        if result == last
        else "voided"
        if last == "void"
        else "restored"
    )
    mine = "pressed" if chat.on_discord else "whole"
    key = "scores" if chat.only_scores else mine if chat.me else "watched"
    what, advice = words["alone" if not reached else key if result else "early"]
    values = {
        "title": f"{claims.fight.id}, {' v '.join(claims.fight.players)}",
        "result": result,
        "later": words.get(later, ""),
        "round": round_of(claims.marks.get(reached, "")).lower(),
        "what": "scores" if chat.compared["score"] else "seals",
        "me": listed(chat.me),
    }
    more = [as_played(claims.fight), *more, *chat.notes]
    return Answer("Sound", what.format(**values), advice.format(**values), [], more)


def answer_to(error: Unsound) -> Answer:
    """Say what is wrong with a file, naming any entry by its round, writer and time."""
    result, entry = Comparison(error.fight), error.entry
    event = entry.get("event") if isinstance(entry, dict) else None
    if isinstance(event, dict):
        name = next((one for one in (event.get("name"), event.get("by")) if isinstance(one, str)), "")
        named = where(error.mark, name, str(event.get("kind")), str(entry.get("at")))
        problem, text = str(error).partition(": ")[2], event.get("text") or event.get("reason") or ""
        key = "changed" if problem == "it has been changed" else "wrong"
        result.find(key, 0, None, str(text)[:2000], where=named, problem=problem or "it makes no sense there")
    else:
        result.find("broken", 0, problem=str(error))
    found = result.mismatches[0]
    return Answer("NOT SOUND", found.what, found.advice, found.sides[1:], [])
