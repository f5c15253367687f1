"""How `gorbot verify` lays out its answer."""

from collections.abc import Iterator

from gorbot.journal.withholding import WITHHELD
from gorbot.verify.checking import Answer, Checked
from gorbot.verify.file import Verdict


def plainly(answer: Answer) -> Iterator[str]:
    """Give the answer, then what to do, then any two lines that differ."""
    yield f"{answer.word}: {answer.what}"
    yield answer.advice
    width = max((len(side) for side, _ in answer.sides), default=0) + 1
    yield from (f"    {side + ':':<{width}}  {text}" for side, text in answer.sides)
    yield from answer.more


def left_out(verdict: Verdict) -> Iterator[str]:
    """Say where this copy, or its rules, are not the usual ones."""
    if verdict.spectator:
        yield "This is a spectator's copy, so it does not show that the moves played are the ones that were sent."
    if verdict.words_withheld:
        yield "Words that their writers have not released are left out, and what follows from them is taken as written."
    if verdict.rolls and WITHHELD in verdict.fight.contributions:
        yield "Its dice cannot be checked, since words that feed them are left out."
    elif verdict.rolls and not verdict.fight.ended:
        yield "Its dice cannot be checked until it ends."
    yield from verdict.differences


def in_detail(checked: Checked) -> Iterator[str]:
    verdict, chat, published = checked.verdict, checked.chat, checked.verdict.fight.published
    yield f"The chain of {verdict.entries} entries holds, of which {verdict.withheld} are withheld."
    yield f"All {verdict.replayed} steps replay by the recorded rules, with {verdict.rolls} dice."
    if chat.seal:
        yield f"Seal {chat.seal} pins entries 1 to {verdict.pinned}."
    if published and published.seal != chat.seal:
        yield f"The last seal here is {published.seal}."
    for finding in (*chat.mismatches, *chat.doubts):
        yield f"Near entry {finding.entry}: {finding.what}"
        yield from (f"    {side}: {text}" for side, text in finding.sides)
