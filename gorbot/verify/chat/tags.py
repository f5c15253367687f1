"""Finding the bot's tagged lines, however they are wrapped or split, and holding them against the file."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from gorbot.base.text import squash
from gorbot.verify.chat.claims import Claims, Line, compact
from gorbot.verify.chat.findings import Comparison, Unclear, listed, round_of, say
from gorbot.verify.chat.layouts import ChatLine
from gorbot.verify.chat.shared import FIND
from gorbot.wording.telling import terms_of

NEVER_SPLIT = 200  # bytes; the bot sends a shorter line whole
LONGEST = 2000  # characters after a tag
CHALLENGE = "challenge"  # stands for a mark on the line that opens a fight


@lru_cache(maxsize=4096)
def stem(nick: str) -> str:
    return squash(nick).rstrip("0123456789")


class Tagged:
    def __init__(self, message: ChatLine, fight: str, mark: str, words: str, in_its_row: int) -> None:
        self.message, self.fight, self.mark = message, fight, mark
        self.words = words  # compact, to the next tag
        self.first = words[: max(in_its_row, 0)]  # as much as shares a row with the whole tag
        unsealed, sealed = FIND.unsealed.match(words), FIND.seal.search(words)
        self.kind = unsealed[1] or unsealed[2] if unsealed else CHALLENGE * (mark == CHALLENGE)
        self.seal = sealed[1] if sealed and not self.kind else ""
        self.is_receipt = self.kind in ("locked", "committed")


def joined(messages: Sequence[ChatLine]) -> Iterator[tuple[ChatLine, str]]:
    """Give each row, compact. One speaker's messages run on, in case a line was split."""
    for at, one in enumerate(messages):
        for row in (one.rows[0] if at and messages[at - 1].nick == one.nick else one.head, *one.rows[1:]):
            yield one, compact(row)


def stream(messages: Sequence[ChatLine]) -> str:
    return "".join(row for _, row in joined(messages))


def tagged_lines(messages: Sequence[ChatLine]) -> Iterator[Tagged]:
    """Give those of every contest, whoever said them."""
    rows = list(joined([one for one in messages if not one.relayed]))
    text, ends = "".join(row for _, row in rows), list(accumulate(len(row) for _, row in rows))
    for tag in FIND.tag.finditer(text):
        row = bisect_right(ends, tag.start())
        words = FIND.tag.split(text[tag.end() : tag.end() + LONGEST], 1)[0]
        yield Tagged(rows[row][0], tag[1] or tag[3], tag[2] or CHALLENGE, words, ends[row] - tag.end())


def find_bot(claims: Claims, tagged: Sequence[Tagged]) -> set[str]:
    """Give the stem of its nick. Others can only repeat a seal, so the bot is whoever says the true ones first."""
    first = {one.seal: stem(one.message.nick) for one in reversed(tagged) if one.seal in claims.seals}
    votes = Counter(first.values() or (stem(one.message.nick) for one in tagged))
    # False seals for these same fighters are what a lying bot would say, so they are never passed over unasked.
    false = {
        (stem(one.message.nick), one.seal)
        for one in tagged
        if one.seal not in first and names_them(claims, one)
    }
    best, rivals = max(votes.values()), Counter(nick for nick, _ in false)
    likely = {nick for nick in votes if votes[nick] == best}
    likely |= {nick for nick in rivals if rivals[nick] >= max(best, 2)}
    if len(likely - {""}) > 1 and (rivals or not first):
        raise Unclear(
            say("which_bot", nicks=listed(t.message.nick for t in tagged if stem(t.message.nick) in likely)),
            "bot",
        )
    return likely


def names_them(claims: Claims, one: Tagged) -> bool:
    said = one.words.partition("seal" + one.seal)[0]
    return bool(one.seal) and any(compact(name) in said for name in (*claims.fight.players, "void", "draw"))


def _agrees(one: Tagged, line: Line) -> bool:
    parts = [compact(part) for part in line.parts]
    whole, said = "".join(parts), one.words.partition("seal" + line.seal)[0]
    if not line.seal:
        return one.words.startswith(whole) or (
            parts[0] == "reveal:" and all(part in one.words for part in parts)
        )
    rest, letters = said, iter(said)
    for part in sorted(parts, key=len, reverse=True):  # commitments are posted as they came
        rest = rest.replace(part, "", 1)
    is_its_end = len(" | ".join(line.parts).encode()) > NEVER_SPLIT and (not rest or whole.endswith(said))
    # It may span rows, with anything between.
    spans_rows = len(one.first) < len(said) and all(letter in letters for letter in whole)
    is_whole = not rest and len(said) == len(whole)
    return line.seal == one.seal and (is_whole or is_its_end or spans_rows)


def whose_receipts(claims: Claims, tagged: Sequence[Tagged]) -> list[str]:
    """Give the fighter whom most of the receipts on Discord fit, unless they all fit several."""
    receipts = [one for one in tagged if one.is_receipt and one.message.on_discord]
    fitting = {
        name: sum(
            any(line.to == name and _agrees(one, line) for line in claims.lines.get(one.mark, ()))
            for one in receipts
        )
        for name in claims.names
    }
    most = max(fitting.values(), default=0)
    likely = [name for name in fitting if fitting[name] == most]
    return likely[:1] if receipts and (len(likely) == 1 or most < len(receipts)) else []


def compare_tagged(
    claims: Claims, tagged: Sequence[Tagged], result: Comparison, alone: bool, borrowed: bool
) -> None:
    """Mark each of the bot's lines that agrees with the file, and report the rest.

    The log shows no other contest if it is `alone`, and shows someone taking the bot's nick if that was `borrowed`.
    """
    agreed, counted, last, mine = set[Tagged](), set[tuple[str, int]](), 0, ("", *(result.me or claims.names))
    for one in tagged:
        if true := [
            line for line in claims.lines.get(one.mark, ()) if line.to in mine and _agrees(one, line)
        ]:
            line = next((line for line in true if line.n > last), true[-1])  # a voided round repeats receipts
            one.message.mark, last = line.n, line.n if line.to else last
            agreed.add(one)
            counted.add(("receipt" if line.to else "score" if line.seal else "post", line.n))
    result.compared.update(what for what, _ in counted)
    sealed = {(one.mark, one in agreed) for one in tagged if one.seal}
    opened_twice = sum(one.mark == CHALLENGE for one in tagged) > 1
    doubled = borrowed or any({(m, True), (m, False)} <= sealed for m in ("over", "r0" * opened_twice))
    seen = {one.seal or (one.mark, one.kind) for one in agreed}
    proven = {one.message.who for one in agreed if one.seal}  # anyone may take a nick that is like the bot's
    quoted = "".join(compact(act.text) for act in claims.acts if "[" in act.text)  # the bot may repeat these
    for one in {(one.mark, one.first): one for one in tagged if one not in agreed}.values():
        if one.kind not in (CHALLENGE, "write") and f"[{one.fight}{one.mark}]{one.first[:12]}" not in quoted:
            twins = {line.seal for line in claims.lines.get(one.mark, ()) if line.seal}
            has_a_twin = (one.seal or (one.mark, one.kind)) in seen or (one.seal and twins and twins <= seen)
            is_unproven = one.message.may_be_relayed or (proven and one.message.who not in proven)
            _judge(claims, one, result, alone, doubled or bool(has_a_twin or is_unproven))


def _judge(claims: Claims, one: Tagged, result: Comparison, alone: bool, has_a_twin: bool) -> None:
    """Say what it means that one of the bot's lines is not the file's."""
    fight, message, known = claims.fight, one.message, one.seal in claims.seals
    whose = (result.me or claims.names) if one.is_receipt else [""]
    lines = [line for line in claims.lines.get(one.mark, ()) if line.to in whose]
    texts = [compact("".join(line.parts)) for line in lines]
    is_cut = len(one.first) < 8 or any(one.first in text for text in texts)
    if one.kind == "reveal":  # in any order, and in several lines
        posted = "|".join(FIND.hash.findall(" ".join(part for line in lines for part in line.parts)))
        is_cut = not FIND.hash.search(re.sub(posted or " ", " ", one.first))
    if not one.seal and (not one.kind or is_cut or (one.is_receipt and not claims.whole)):
        return
    same_result = one.mark == "over" and any(
        one.words.partition("seal")[0] in text for text in ("void", *texts)
    )
    is_current = not lines or (fight.published and one.mark == fight.published.mark.lower())
    if not known and (same_result if fight.ended else is_current):
        result.find("older", fight.length, message)
        return
    in_one_row = one.kind or f"seal{one.seal}" in one.first
    is_intact = alone and not known and any(one.seal in row for row in message.rows)
    sure = (in_one_row or is_intact) and not has_a_twin and (not known or "".join(texts).isascii())
    line = min(lines, key=lambda line: (line.seal != one.seal, not line.seal), default=None)
    tag = f"[{fight.id} {one.mark if one.mark == 'over' else one.mark.upper()}]"
    recorded = f"{tag} {' | '.join([*line.parts, *[f'seal {line.seal}'] * bool(line.seal)])}" if line else ""
    words = {"round": round_of(one.mark), "noun": "receipt" if one.is_receipt else "line"}
    seen = message.text[max(message.text.find(tag), 0) :]
    result.find(
        "line" if sure else "line_unsure",
        line.n if line else fight.length,
        message,
        recorded,
        seen=seen,
        **words,
    )


def compare_challenge(
    claims: Claims, tagged: Sequence[Tagged], said: str, result: Comparison
) -> Iterator[str]:
    """Hold the terms and the dice's hash against all that was `said`. Give the findings for what is missing."""
    fight, terms = claims.fight, [compact(term) for term in terms_of(claims.fight)]
    opens = [one for one in tagged if one.mark == CHALLENGE]
    for one in opens:
        shown = one.words[: len("".join(terms)) + 1]
        one.message.mark = shown.endswith(")") and all(term in shown for term in terms)
    row, sure = opens[0].first if opens else "", len({one.words[:20] for one in opens}) == 1
    sure = sure and not opens[0].message.may_be_relayed
    has_terms = opens[0].message.mark if opens else all(term in said for term in terms)
    checks = [("set of terms", " ".join(terms_of(fight)), has_terms, ")" in row)]
    if fight.rules.rolls_dice:
        checks.append(("seed hash", fight.seed_hash, fight.seed_hash in said, bool(FIND.hash.search(row))))
    for what, recorded, agrees, differs in checks:
        if agrees:
            result.compared[what] += 1
        elif differs:
            finding = "line" if sure else "line_unsure"
            result.find(finding, 1, opens[0].message, recorded, round=round_of(""), noun=what)
        else:
            yield what
