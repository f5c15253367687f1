"""Finding in a chat log the lines that a transcript says were typed."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from functools import cached_property

from gorbot.chat.parsing import for_journal
from gorbot.fights.asides import split_asides
from gorbot.rules.text import clip, squash
from gorbot.transcripts.chat_claims import Claims, Typed
from gorbot.transcripts.chat_findings import OWN, Comparison, Mismatch
from gorbot.transcripts.chat_lines import OWNER, ChatLine
from gorbot.transcripts.chat_speakers import (
    CHALLENGE,
    Tagged,
    before_receipt,
    key,
    may_be_heard,
    which_player,
)

MAY_BE_CUT = 300  # bytes; a client or a server may cut a longer line where the log does not show it

_LUCK = re.compile(r"^(?:\S+[:,] *)?[^\w\s]* ?luck\b[:,.]?\s*(?:F\d+\s+)?(.+)", re.IGNORECASE)


class TypedLines:
    def __init__(
        self,
        claims: Claims,
        lines: Sequence[ChatLine],
        tagged: Sequence[Tagged],
        bot: Collection[str],
        days: Collection[str],
    ) -> None:
        self._claims, self._lines, self._bot = claims, lines, bot
        self._alike: dict[tuple[str, str], list[Tagged]] = {}  # a voided round may repeat a receipt
        for one in tagged:
            if one.is_receipt:
                self._alike.setdefault((one.mark, one.words), []).append(one)
        self._receipts = {said: alike[0] for said, alike in self._alike.items()}
        # In each file, the lines that are known to be of this fight, with their entries.
        self._anchors: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._start: dict[str, int] = {}
        for one in tagged:
            if one.mark == CHALLENGE and one.line.file not in self._anchors:
                self._start[one.line.file] = one.at
            if n := 1 if one.mark == CHALLENGE else claims.seals.get(one.seal):
                self._anchors[one.line.file].append((n, one.at))
        self._said = [
            at
            for at, line in enumerate(lines)
            if line.day in days and may_be_heard(line, bot) and at > self._start.get(line.file, -1)
        ]
        self._sent = {at for at in self._said if lines[at].nick == OWNER}
        self._by_key = defaultdict(list)
        for at in self._said:
            for said in _keys(lines[at].text):
                self._by_key[said].append(at)
        self._long = {
            at: key(lines[at].text) for at in self._said if len(lines[at].text.encode()) > MAY_BE_CUT
        }
        self._used: dict[str, set[int]] = defaultdict(set)  # by name, since two may say the same
        self._has_private = bool(self._receipts) or any(
            line.who in bot and line.file not in self._anchors and line.day in days for line in lines
        )

    def compare(self, result: Comparison, known: bool) -> None:
        """`known` says that `result.me` is settled, even if it is nobody."""
        unseen, unseen_dice = 0, 0
        for typed in self._claims.typed:
            mine = typed.name in result.me
            dice = typed.sort in ("accept", "luck") and self._claims.fight.rules.rolls_dice
            if not key(typed.text) or (typed.sort == "move" and not mine):
                continue
            found, instead = self._find(typed)
            if found:
                result.compared.update(["dice contribution"] * dice + [OWN] * mine)
            elif instead is not None and (mine or (dice and instead)):
                what = (
                    f"The transcript gives {typed.name} a line that is not in your log. "
                    "If it was typed in another window, give that log too."
                )
                nearest = _nearest(typed.text, instead)
                result.mismatches.append(Mismatch(what, nearest, typed.n, typed.text, typed.n))
            elif instead is not None and not known and not result.mismatches:
                raise which_player(self._claims)  # one may miss another's line, but never one's own
            else:
                unseen, unseen_dice = unseen + (mine and not dice), unseen_dice + dice
        if not self._receipts and any(typed.sort == "move" for typed in self._claims.typed):
            result.notes.append("secret moves. For those, give your private window with the bot too")
        if unseen:
            result.notes.append(f"lines of yours from where your log does not reach ({unseen})")
        if unseen_dice:
            result.notes.append(f"dice contributions that your log does not show ({unseen_dice})")

    def caution(self, result: Comparison) -> None:
        """What may be a lie, or only a line that the bot did not hear or that was typed elsewhere."""
        claims = self._claims
        everything = {said for line in self._lines for said in _keys(line.text)}
        strange = [
            one
            for one in claims.asides
            if one.name in result.me
            and key(one.text)
            and key(one.text) not in everything
            and self._around(one)
            if one.sort == "pose" or self._receipts
        ]
        if strange:
            first = f'entry {strange[0].n}, "{clip(strange[0].text, 120)}"'
            result.cautions.append(
                f"Your log lacks talk or tries that it gives you ({len(strange)}): first {first}."
            )
        recorded = Counter(
            key(one.text)
            for one in (*claims.typed, *claims.asides)
            if one.name in result.me and not one.again
        )
        seen, dropped = Counter[tuple[str, str]](), []
        for at in self._said:
            line = self._lines[at]
            anchors, said = (
                self._anchors.get(line.file),
                max(_keys(line.text), key=lambda one: one in recorded),
            )
            if (
                said
                and anchors
                and anchors[0][1] < at < anchors[-1][1]
                and any(_is_by(line, name) for name in result.me)
            ):
                seen[line.file, said] += 1
                dropped += [line] * (seen[line.file, said] > recorded[said])
        if dropped and claims.whole and claims.fight.format > 1:
            first = f'line {dropped[0].number} of {dropped[0].file}, "{clip(dropped[0].text, 120)}"'
            result.cautions.append(f"The transcript lacks lines of yours ({len(dropped)}): first {first}.")

    def _find(self, typed: Typed) -> tuple[bool, list[ChatLine] | None]:
        """Whether it is there. If not, the lines that are there instead, or None if the log may lack it honestly."""
        if typed.sort == "move":
            return self._find_move(typed)
        if typed.sort == "luck":
            return self._find_luck(typed)
        if typed.sort == "accept":
            return self._find_accept(typed)
        wanted, used = key(typed.text), self._used[typed.name]
        for at in self._by_key.get(wanted, ()):
            if (typed.again or at not in used) and self._is_in_time(typed, at):
                used.update(() if typed.again else [at])
                return True, None
        if any(wanted in text for text in self._long.values()):
            return True, None
        around = self._around(typed)
        if around is None:
            return False, None
        theirs = [line for line in around if line.text and _is_by(line, typed.name)]
        if typed.sort == "pose" or self._has_private:
            return False, theirs
        # An order may have been sent in private, unless a line that the transcript lacks stands in its place.
        lost = [line for line in theirs if self._claims.whole and self._is_lost(key(line.text))]
        return False, lost or None

    def _is_lost(self, said: str) -> bool:
        return len(self._by_key.get(said, ())) > self._recorded[said]

    @cached_property
    def _recorded(self) -> Counter[str]:
        return Counter(map(key, [*self._claims.talk, *(typed.text for typed in self._claims.typed)]))

    def _find_move(self, typed: Typed) -> tuple[bool, list[ChatLine] | None]:
        receipt = self._receipts.get(typed.receipt)
        if receipt is None:
            return self._find_unanswered(typed)
        alike = self._alike[typed.receipt]
        said = [line for one in alike for line in before_receipt(self._lines, one, self._bot)]
        sent = [
            self._lines[at]
            for at in sorted(self._sent - self._used[typed.name])
            if self._lines[at].file != receipt.line.file
        ]
        return self._is_among(typed, said, receipt), [*said, *sent] or None

    def _find_unanswered(self, typed: Typed) -> tuple[bool, list[ChatLine] | None]:
        """A receipt can be lost. But between two that were not, a move that was never typed is invented."""
        moves = (one for one in self._claims.typed if one.name == typed.name)
        answered = [(one.n, self._receipts[one.receipt]) for one in moves if one.receipt in self._receipts]
        before = next((one for n, one in reversed(answered) if n < typed.n), None)
        after = next((one for n, one in answered if n > typed.n), None)
        if before is None or after is None or before.line.file != after.line.file:
            return False, None
        said = [line for line in self._lines[before.at : after.at] if may_be_heard(line, self._bot)]
        return self._is_among(typed, said, after), [] if said or self._sent else None

    def _is_among(self, typed: Typed, said: Sequence[ChatLine], receipt: Tagged) -> bool:
        """Or else sent with /msg, which a client may log in another file. Each of those serves once."""
        wanted = key(typed.text)
        if any(key(line.text) == wanted for line in said):
            return True
        for at in self._by_key.get(wanted, ()):
            if (
                at in self._sent
                and at not in self._used[typed.name]
                and self._lines[at].file != receipt.line.file
            ):
                self._used[typed.name].add(at)
                return True
        return False

    def _find_accept(self, typed: Typed) -> tuple[bool, list[ChatLine] | None]:
        said = [self._lines[at] for at in self._said if self._is_in_time(typed, at)]
        found = [line for line in said if _is_same(typed, line.text)]
        theirs = [
            line
            for line in self._not_refused(typed.name, self._around(typed) or ())
            if "accept" in key(line.text).split()
        ]
        # Where they are seen to accept, the same words from someone else will not do.
        if any(line.nick == OWNER or _is_by(line, typed.name) for line in found) or (found and not theirs):
            return True, None
        return False, theirs or None

    def _find_luck(self, typed: Typed) -> tuple[bool, list[ChatLine] | None]:
        stirs = [
            said[1]
            for at in self._said
            if (said := _LUCK.search(self._lines[at].text)) and self._is_in_time(typed, at)
        ]
        if any(_is_same(typed, text) for text in stirs):
            return True, None
        around = self._around(typed)
        if around is None:
            return False, None
        theirs = [line for line in self._not_refused(typed.name, around) if _LUCK.search(line.text)]
        # It may have been sent in private, but the bot repeats it in the channel.
        repeated = any(line.who in self._bot and key(typed.text) in key(line.text) for line in around)
        return repeated and not theirs, theirs

    def _not_refused(self, name: str, lines: Sequence[ChatLine]) -> list[ChatLine]:
        """Their lines, less those that the bot answered by nick: they may have tried again in private."""
        theirs, answer = [], ""
        for line in reversed(lines):
            if line.who in self._bot:
                answer = line.text
            elif _is_by(line, name) and not answer.startswith(f"{line.nick}: "):
                theirs.append(line)
        return theirs

    def _is_in_time(self, typed: Typed, at: int) -> bool:
        """A line is typed before any seal that covers it."""
        return all(at < place for n, place in self._anchors.get(self._lines[at].file, ()) if n > typed.n)

    def _around(self, typed: Typed) -> Sequence[ChatLine] | None:
        """The lines between the seals on either side of it, if one file has both."""
        for anchors in self._anchors.values():
            before = [(n, -at) for n, at in anchors if n < typed.n]
            after = [(n, at) for n, at in anchors if n > typed.n]
            if before and after:
                return self._lines[-max(before)[1] : min(after)[1] + 1]
        return None


def _keys(text: str) -> list[str]:
    """As it was typed; and in the two parts that a published fight makes of a line with an aside."""
    prose, asides = split_asides(text)
    return list(dict.fromkeys(map(key, (text, prose, asides) if asides else (text,))))


def _is_by(line: ChatLine, name: str) -> bool:
    return squash(line.nick) == squash(name)


def _is_same(typed: Typed, text: str) -> bool:
    if typed.exact:
        return for_journal(text) == typed.text.removeprefix("/me ")
    return key(typed.text) in (*_keys(text)[:2], *_keys(f"me {text}")[:2])  # it may have been an action


def _nearest(text: str, lines: Sequence[ChatLine]) -> ChatLine | None:
    by_text = {line.text: line for line in lines[:200]}
    return by_text[get_close_matches(text, by_text, 1, 0)[0]] if by_text else None
