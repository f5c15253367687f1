"""What `gorbot verify` answers."""

from collections.abc import Iterator

from gorbot.chat.catalogue import standard
from gorbot.chat.telling import outcome
from gorbot.fights.state import Fight
from gorbot.fights.words import WITHHELD
from gorbot.transcripts.chat_findings import Comparison
from gorbot.transcripts.checking import Checked
from gorbot.transcripts.verify import Verdict


def sound(checked: Checked) -> Iterator[str]:
    verdict, chat, fight = checked.verdict, checked.chat, checked.verdict.fight
    yield _headline(verdict, checked.disputed_at)
    if fight.ended and not (verdict.pinned_fight and verdict.pinned_fight.ended):
        yield f"The file's own word for the result is: {_result(fight)}."
    yield from _replayed(verdict)
    yield from verdict.differences
    if chat:
        yield from compared(chat)
    yield from _pins(verdict, checked.seal, chat is not None)


def _result(fight: Fight) -> str:
    return standard().say(outcome(fight))


def _headline(verdict: Verdict, disputed_at: int) -> str:
    fight, pinned = verdict.fight, verdict.pinned_fight
    start = f"Sound: {fight.id}, {' v '.join((pinned or fight).players)}"
    if not fight.ended:
        return f"{start}, not finished."
    if pinned is None:
        return f"{start}, but no seal pins its result."
    if not pinned.ended:
        reach = f", as far as {pinned.published.mark}" if pinned.published else ""
        return f"{start}{reach}. That seal pins no result."
    if fight.overturned and not pinned.overturned:
        return f"{start}, {_result(pinned)}. But later entries, which that seal does not pin, void it."
    if pinned.overturned and not fight.overturned:
        return f"{start}, {_result(pinned)}. But later entries, which that seal does not pin, bring the result back."
    if disputed_at > pinned.length:
        return f"{start}, {_result(pinned)}. But later entries, which that seal does not pin, dispute it."
    return f"{start}, {_result(pinned)}."


def _replayed(verdict: Verdict) -> Iterator[str]:
    yield (
        f"The chain of {verdict.entries} entries holds, "
        f"and all {verdict.replayed} steps replay by the recorded rules."
    )
    if verdict.spectator:
        yield f"This is a spectator's copy: {verdict.withheld} private entries are withheld, so it does not"
        yield "show that the moves resolved are the ones that were sent."
    elif verdict.withheld:
        yield f"{verdict.withheld} private entries are withheld until the fight ends."
    if verdict.words_withheld:
        yield f"Words that their writers have not released are left out of {verdict.words_withheld} entries."
        yield "The chain covers them, but what follows from them, such as a post at sea, is taken as written."
    if verdict.rolls and verdict.words_withheld and WITHHELD in verdict.fight.contributions:
        yield "Its dice cannot be checked, since words that feed them are left out."
    elif verdict.rolls and verdict.fight.ended:
        yield f"All {verdict.rolls} dice follow from the seed."
    elif verdict.rolls:
        yield "Its dice cannot be checked until it ends."


def compared(chat: Comparison) -> Iterator[str]:
    whose = f" of {' and '.join(chat.me)}" if chat.me else ""
    yield f"In the chat log{whose}, with {' and '.join(chat.bot)} as the bot, these agree: {chat.tally()}."
    yield from (f"Look at this: {caution}" for caution in chat.cautions)
    yield from (f"Not compared: {note}." for note in chat.notes)


def _pins(verdict: Verdict, seal: str | None, has_chat: bool) -> Iterator[str]:
    total, published = verdict.entries, verdict.fight.published
    if verdict.pinned is None:
        last = f" The last seal here is {published.seal}." if published else ""
        advice = (
            "your log of the channel too" if has_chat else "--chat with your own chat log, or --seal from it"
        )
        yield f"No entry is pinned: anyone can make a sound file. Give {advice}.{last}"
    elif verdict.pinned == total:
        yield f"Seal {seal} pins all {total} entries."
    elif published and verdict.pinned == published.n:
        yield f"Seal {seal} pins all {verdict.pinned} entries of the fight itself."
        yield f"The {total - verdict.pinned} after them are last words and talk, and are unpinned."
    else:
        yield (
            f"Seal {seal} pins entries 1 to {verdict.pinned}. "
            f"Entries {verdict.pinned + 1} to {total} are unpinned: use a later seal for those."
        )
