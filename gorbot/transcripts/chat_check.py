"""Holding a transcript against what one player saw."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from itertools import pairwise

from gorbot.rules.text import clip
from gorbot.transcripts.chat_claims import Claims, is_shown
from gorbot.transcripts.chat_findings import Comparison, Mismatch
from gorbot.transcripts.chat_lines import ChatLine, read_chat
from gorbot.transcripts.chat_own import TypedLines
from gorbot.transcripts.chat_speakers import (
    CHALLENGE,
    NOBODY,
    Tagged,
    Unclear,
    find_bot,
    find_player,
    key,
    name_of,
    of_this_fight,
    tagged_lines,
    unmasked,
    which_player,
)

MAY_GO_ON = 250  # bytes; what follows a shorter line of the bot's is no part of it
MAX_TAGGED, TAGGED_EACH = 2000, 10  # lines about the fight; and so many more for each of its entries

_A_TRANSCRIPT = re.compile(
    r'^All times are UTC\.\s*$|^[^\w\n]*kind\W+gorbot transcript"|\A<!doctype html>', re.M | re.I
)
_HASH = re.compile(r"\b[0-9a-f]{64}\b")
_STIRS = re.compile(r'([^:"]+) stirs the dice with "(.*)"\.(.*)')


def compare(
    claims: Claims, logs: Mapping[str, str], bot: Collection[str] = (), me: Collection[str] = ()
) -> Comparison:
    """`logs` has each file's text by its name. Raises Unclear rather than guess, or compare nothing."""
    fight = claims.fight.id
    for file, text in logs.items():
        if _A_TRANSCRIPT.search(text):
            raise Unclear(
                f"{file} is a transcript, so it came from the host. Give what your own client saved"
            )
    lines = [line for file, text in logs.items() for line in read_chat(file, text)]
    lines = list(unmasked(claims, lines))
    everyones = tagged_lines(claims, lines)
    if not everyones:
        raise Unclear(f"the chat log has no line tagged [{fight} ...]. Give the log of that channel and day")
    if len(everyones) > (most := MAX_TAGGED + TAGGED_EACH * claims.fight.length):
        raise Unclear(
            f"the chat log has over {most:,} lines tagged [{fight} ...], far more than that fight had. "
            "Give only the day of the fight"
        )
    nicks = {nick.lower().lstrip("~&@%+") for nick in bot} or find_bot(claims, lines, everyones)
    bots = [one for one in everyones if one.line.who in nicks]
    if not bots:
        raise Unclear(f"{clip(', '.join(bot))} says nothing of {fight} in the chat log. Check --bot")
    tagged, days = of_this_fight(claims, bots)
    result = Comparison(bot=list(dict.fromkeys(one.line.nick for one in tagged)))
    for nick in me:
        if name := name_of(claims, lines, nick):
            result.me.append(name)
        elif nick.lower() != NOBODY:
            raise which_player(claims)
    if not me and (name := find_player(claims, lines, tagged, nicks)):
        result.me.append(name)
    known = bool(me or result.me)
    _compare_tagged(claims, tagged, result)
    _compare_challenge(claims, lines, tagged, result)
    _compare_luck(claims, lines, tagged, nicks, result)
    typed = TypedLines(claims, lines, tagged, nicks, days)
    typed.compare(result, known)
    typed.caution(result)
    if not result.compared and not result.mismatches:
        raise Unclear(
            f"nothing in the chat log can be compared with this {fight}, which opened on another day or "
            "withholds those lines. Give the log of the channel, from the day of the fight"
        )
    result.mismatches.sort(key=lambda mismatch: mismatch.near)
    if len(tagged) < len(bots):
        result.notes.append(f"lines that seem to be of another {fight} ({len(bots) - len(tagged)})")
    if others := list(dict.fromkeys(one.line.nick for one in everyones if one.line.who not in nicks)):
        result.notes.append(
            f"lines about {fight} from {clip(', '.join(others))}, who seems not to be the bot"
        )
    return result


def _compare_tagged(claims: Claims, tagged: Sequence[Tagged], result: Comparison) -> None:
    seen: set[tuple[str, str]] = set()
    counted: set[tuple[str, str]] = set()
    reached, withheld = 0, 0
    for one in tagged:
        if one.mark == CHALLENGE or (one.mark, one.words) in seen:
            continue
        seen.add((one.mark, one.words))
        claimed = claims.tagged.get(one.mark, {})
        if one.is_receipt:
            claimed = {
                words: n
                for name in result.me
                for words, n in claims.receipts.get((name, one.mark), {}).items()
                if words.split()[0] == one.words.split()[0]
            }
            if not (claims.whole or claimed):
                withheld += 1
                continue
            if not result.me:
                raise which_player(claims, may_have_watched=False)
        if any(words == one.words if one.is_receipt else is_shown(one.words, words) for words in claimed):
            counted.update(_counts(one))
            if claims.seals.get(one.seal, 0) > reached:
                reached, result.seal = claims.seals[one.seal], one.seal
        else:
            result.mismatches.append(_mismatch(claims, one, claimed, reached))
    result.compared.update(what for what, _ in counted)
    if withheld:
        result.notes.append(f"receipts for moves that this copy withholds ({withheld})")


def _counts(one: Tagged) -> list[tuple[str, str]]:
    """What a true line shows, each with what tells it from the rest of its kind."""
    if one.is_receipt:
        return [("receipt", one.mark + one.words)]
    counts = [("commitment", one.mark + digest) for digest in _HASH.findall(one.words)]
    if one.seal and not counts and one.mark != "over":
        counts.append(("score", one.words))
    if ": counted " in one.words:
        counts.append(("post", one.mark + one.words))
    return counts + [("seal", one.seal)] * bool(one.seal)


def _mismatch(claims: Claims, one: Tagged, claimed: Mapping[str, int], reached: int) -> Mismatch:
    if (
        not one.is_receipt
        and reached == max(claims.seals.values(), default=0)
        and one.seal not in claims.seals
    ):
        what = "Your log goes on after the transcript's last seal. Ask for the transcript again."
        return Mismatch(what, one.line, None, near=reached + 1)
    same_seal = [words for words in claimed if one.seal and words.endswith(one.seal)]
    nearest = get_close_matches(one.words, same_seal or list(claimed)[:200], 1, 0)
    if not nearest:
        what = f"The bot gave a {'receipt' if one.is_receipt else 'line'} that the transcript lacks."
        return Mismatch(what, one.line, None, near=reached or claims.fight.length)
    n, sort = claimed[nearest[0]], "receipt" if one.is_receipt else "line"
    recorded = f"[{claims.fight.id} {one.mark}] {nearest[0]}"
    return Mismatch(f"The bot's {sort} is not the one in the transcript.", one.line, n, recorded, n)


def _compare_challenge(
    claims: Claims, lines: Sequence[ChatLine], tagged: Sequence[Tagged], result: Comparison
) -> None:
    """Only the first counts: after that, the bot may be repeating someone's words."""
    opens = next((one for one in tagged if one.mark == CHALLENGE), None)
    if opens is None or any(
        one.seal and one.line.file == opens.line.file for one in tagged[: tagged.index(opens)]
    ):
        return
    said, last = opens.words, opens.line
    for line in lines[opens.at + 1 : opens.at + 20]:
        if line.who == last.who and len(last.text.encode()) > MAY_GO_ON and "(F" not in line.text:
            said, last = f"{said} {line.text.partition('[F')[0]}", line
    terms, fight = claims.terms, claims.fight
    announced = said[: len(terms) + 1]  # a ruleset's own terms may come in any order
    if announced.endswith(")") and sorted(announced[:-1].split()) == sorted(terms.split()):
        result.compared["set of terms"] += 1
    else:
        what = "The terms in the challenge are not those in the transcript."
        result.mismatches.append(Mismatch(what, opens.line, 1, f"({fight.id}: {terms})", 1))
    hashes = _HASH.findall(said) if fight.rules.rolls_dice else []
    if hashes[:1] == [fight.seed_hash]:
        result.compared["seed hash"] += 1
    elif hashes:
        what = "The dice were sealed under another hash than the transcript's."
        result.mismatches.append(Mismatch(what, opens.line, 1, fight.seed_hash, 1))
    elif fight.rules.rolls_dice:
        result.notes.append("the hash of the dice's seed, which your log does not show")


def _compare_luck(
    claims: Claims,
    lines: Sequence[ChatLine],
    tagged: Sequence[Tagged],
    bot: Collection[str],
    result: Comparison,
) -> None:
    """Luck that the bot took must be in the transcript. Its line may name no fight, so go by its place too."""
    early = [one for one in tagged if one.mark == CHALLENGE or one.seal in claims.seals]
    for one, following in pairwise(early) if not claims.withholds_luck else ():
        n = claims.seals.get(one.seal, 1)
        if one.mark == "over" or 0 < claims.first_roll <= n or one.line.file != following.line.file:
            continue
        if 0 < claims.adjourned_at < claims.seals.get(following.seal, 1):
            continue
        for line in lines[one.at : following.at]:
            stirs = _STIRS.match(line.text) if line.who in bot and claims.fight.rules.rolls_dice else None
            if (
                not stirs
                or stirs[1] not in claims.names
                or re.search(rf"\b(?!{claims.fight.id}\b)F\d+\b", stirs[3])
            ):
                continue
            theirs = [typed for typed in claims.typed if (typed.sort, typed.name) == ("luck", stirs[1])]
            if all(key(typed.text) != key(stirs[2]) for typed in theirs):
                what = f"The bot took luck from {stirs[1]} that the transcript lacks."
                result.mismatches.append(Mismatch(what, line, None, near=n))
