"""Holding what a transcript says that people did against what they are seen to type."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from math import inf

from gorbot.chat.parsing import for_journal
from gorbot.fights.asides import without_asides
from gorbot.fights.dice import dice_text, luck_text
from gorbot.rules.text import span, words
from gorbot.transcripts.chat.claims import TYPED, Act, Claims, key
from gorbot.transcripts.chat.findings import Comparison, say
from gorbot.transcripts.chat.messages import DAY, Message
from gorbot.transcripts.chat.shared import FIND
from gorbot.transcripts.chat.tags import compact, joined, stem

MAY_BE_CUT = 300  # bytes; a client or a server may cut a longer line where the log does not show it
MOST_PIECES = 20  # into which one line is split
NEAR = 60  # characters before the words for the dice, in which the bot says whose they are
LAG, LAST_WORDS = 20, 240  # seconds


def is_a_move(claims: Claims, text: str) -> bool:
    """Say whether a line has only the words that moves have in this fight."""
    said, names = words(text), words(" ".join(claims.fight.players))
    known = all(word in claims.move_words or word in names or FIND.in_any_move.match(word) for word in said)
    return said[:1] in (["commit"], ["reveal"]) or (
        known and text[:1] != "!" and bool(set(said) - {*names, "at"})
    )


class People:
    """`said` has each name's messages, and `sure` those from a nick that is surely theirs. `told` has all the rest."""

    def __init__(
        self,
        claims: Claims,
        result: Comparison,
        said: Mapping[str, list[Message]],
        sure: Collection[Message],
        told: Sequence[Message],
        bot: Collection[str],
    ) -> None:
        self._claims, self._result, self._said, self._sure, self._others, self._bot = (
            claims,
            result,
            said,
            sure,
            told,
            bot,
        )
        self._id, self._end = claims.fight.id.lower(), min(claims.results, default=inf)
        self._used: set[Message] = set()
        self._reached: dict[tuple[str, int], int] = {}  # by name and stretch, the row of their last act
        self._keys, self._command, self._told = cache(_keys), cache(self._read_command), cache(self._tell)

    def compare(self, mine: Collection[str], alone: bool, anothers: Collection[Message]) -> None:
        """Demand every act of those who are `mine`.

        The log shows no other contest if it is `alone`. `anothers` has the moves that got another fight's receipt.
        """
        claims, result = self._claims, self._result
        self._anothers = {one.twin: one.text for one in anothers}
        typed = [
            act
            for act in claims.acts
            if act.sort in (*TYPED[:-2], "command") and (act.key or act.sort != "pose")
        ]
        missing = [act for act in typed if (act.sort != "move" or act.name in mine) and not self._take(act)]
        if unseen := sum(
            not self._judge(act, act.name in mine, alone) and act.sort == "pose" for act in missing
        ):
            result.notes.append(say("unseen", count=unseen))
        for act in claims.acts:
            if act.sort == "stated" and compact(act.text.partition("!")[0]) not in self._told(act.n):
                result.find("unstated", act.n, None, act.text, where=act.where)
        for name in mine if claims.whole else ():
            self._look_for_unheard(name)

    def _take(self, act: Act) -> bool:
        """Find an act's line. One person's lines reach the bot in the order in which they were typed."""
        said, is_a_pose = self._said.get(act.name, []), act.sort == "pose"
        for at in reversed(range(len(said))) if act.n == 1 else range(len(said)):
            one = said[at]
            in_order = (
                one.number >= self._reached.get((act.name, one.stretch), 0) or one.before < one.after < act.n
            )
            in_turn = (
                in_order
                and (one not in self._used or _is_long(one.text))
                and (one in self._sure or act.sort == "post")
            )
            if (
                one.fits(act.n)
                and (is_a_pose or in_turn)
                and (count := self._pieces(act, said[at : at + MOST_PIECES]))
            ):
                self._used.update(said[at : at + count])
                self._reached |= {} if is_a_pose or act.n == 1 else {(act.name, one.stretch): one.number}
                counts = ["line of yours"] * (act.name in self._result.me) + [
                    "dice contribution"
                ] * self._feeds_dice(act)
                self._result.compared.update(counts)
                return True
        return False

    def _feeds_dice(self, act: Act) -> bool:
        return act.sort in ("accept", "luck") and self._claims.fight.rules.rolls_dice

    def _pieces(self, act: Act, said: Sequence[Message]) -> int:
        """Count the messages from the first of these on that make up the act's line, if they do."""
        if act.sort == "command":
            return "".join(self._command(said[0])[:1]) in act.text.split()
        for count in range(1, len(said) + 1):
            rows = [row for one in said[:count] for row in one.rows]
            if act.sort in ("accept", "luck"):
                found = self._reads_as(act, said[0], rows)
                goes_on = count < 3 and bool(self._command(said[0]))
            else:
                keys = self._keys(*rows)
                is_cut = _is_long(" ".join(rows)) and (_is_long(act.text) or keys[0].endswith(act.key))
                found = act.key in keys or (
                    is_cut and 0 <= keys[0].find(act.key) < len(self._keys(*said[0].rows)[0])
                )
                goes_on = any(act.key.startswith(one[: -20 * (count > 1) or None]) for one in keys[:2])
                goes_on |= _is_long(act.text) and count < 4
            if found or not goes_on:
                return count * found
        return 0

    def _reads_as(self, act: Act, one: Message, rows: Sequence[str]) -> bool:
        """Say whether a line gives these words to the dice. It has one reading, down to its spaces."""
        text, old = for_journal(" ".join(rows)), act.event["format"]
        is_bare = old > 2 or (old == 2 and act.event["publish"] == "scenes")
        said = dice_text("me " * (one.action and old < 3) + (without_asides(text) if is_bare else text))
        if act.sort == "luck":
            said = luck_text(text, self._id) if self._command(one)[:1] == ["luck"] else ""
        elif " decline " in f" {said} " or " accept" not in f" {said}":
            return False
        if len(rows) > 1 or not self._feeds_dice(act):
            strays = [key("".join(one.rows[count:])) for count in range(1, len(one.rows))]  # no part of it
            return any(said.replace(" ", "") == act.key + stray for stray in ("", *strays))
        return said == dice_text(act.text) and (old > 1 or text.endswith(act.text.removeprefix("/me ")))

    def _read_command(self, one: Message) -> list[str]:
        """Give a line's words from the command on, or none if the bot would not take it for one of this fight."""
        text = without_asides(one.rows[0])
        to = FIND.addressed.match(text)
        addressed = bool(to and stem(to[1]) in self._bot and stem(to[1]))
        text = to[2] if addressed else text
        unmarked = FIND.prefix.sub("", text)
        said = [word for word in words(unmarked) if word not in ("please", "pls", "plz", self._id)]
        said = said[:1] if len(said) == 2 and said[1] in self._bot else said
        if one.action or not said or re.fullmatch("f[0-9]+", "".join(said[1:2])):
            return []
        is_plain = text[:1].isalnum() and "?" not in text and not (said[1:] and FIND.no_words.match(said[0]))
        return said if unmarked != text or (is_plain and (addressed or one.in_private)) else []

    def _tell(self, n: int) -> str:
        """Give what the bot said at about this entry, compact."""
        return "".join(row for _, row in joined([one for one in self._others if one.fits(n)]))

    def _judge(self, act: Act, is_mine: bool, alone: bool) -> bool:
        """Report a missing act, unless it decides nothing or is another's to confirm. Say if it was dealt with."""
        before, quoted, _ = (
            self._told(act.n).partition(f'"{compact(act.text)}"') if self._feeds_dice(act) else ("",) * 3
        )
        is_stated = bool(quoted) and compact(act.name) in before[-NEAR:]
        if is_stated and not is_mine:
            self._result.compared["dice contribution"] += 1
            return True
        near = [
            one
            for one in self._said.get(act.name, ())
            if one in self._sure and one not in self._used and one.fits(act.n)
        ]
        instead = [one for one in near if self._stands_in(act, one)]
        sure = [one for one in instead if self._contradicts(act, one, alone, is_stated)]
        if line := next(iter(sure + instead), None):
            self._used.add(line)
            finding = "differs" if sure else "differs_unsure"
        elif is_mine and not (act.sort == "pose" and act.n > self._end):
            finding = "no_move" if act.sort == "move" else "no_act"
        elif self._feeds_dice(act) and act.key != "accept":
            finding = "unstated"
        else:
            return False
        self._result.find(finding, act.n, line, act.text * (act.sort != "command"), where=act.where)
        return True

    def _stands_in(self, act: Act, one: Message) -> bool:
        """Say whether the log has this line where the file has the act, and the file has it nowhere."""
        if act.sort == "command" or FIND.not_theirs.match(one.text):
            return False
        if act.sort in ("accept", "luck"):
            verbs = ("luck",) if act.sort == "luck" else ("decline", "refuse", "accept")
            return one.surrounds(act.n) and "".join(self._command(one)[:1]) in verbs
        if act.sort in ("move", "order"):
            is_like = is_a_move(self._claims, one.text) or (
                act.sort == "order" and _is_like(act.text, one.text)
            )
            is_like &= not one.action and (one.in_private or act.sort == "order")
        else:
            is_like = one.action or _is_like(act.text, one.text) or (act.sort == "post" and "[" in one.text)
            is_like &= one.surrounds(act.n) or 0 < one.after == self._end < act.n
        return is_like and not self._is_recorded(act.name, one)

    def _contradicts(self, act: Act, one: Message, alone: bool, is_stated: bool) -> bool:
        """Say whether no honest mishap could have put this line in the act's place."""
        claims, seen, since = self._claims, self._keys(*one.rows)[0], one.after * (one.after < act.n)
        deaf = any(
            a.sort == "deaf" and since < a.n <= act.n + 1 and a.name in ("", act.name) for a in claims.acts
        )
        if deaf or len(one.rows) > 1 or (not act.text.isascii() and FIND.garbled.search(one.text)):
            return False
        if act.sort in ("accept", "luck"):
            if self._command(one)[0] in ("decline", "refuse"):  # but it may have been for another fight
                return not one.answered and not re.search(rf"[(\[](?!{self._id}\D)f\d", self._told(act.n))
            is_a_piece = seen in act.key and len(one.text) > 30
            return self._feeds_dice(act) and (is_stated or not one.answered) and not is_a_piece
        misplaced = any(act.key in self._keys(*o.rows) for o in self._said[act.name] if o not in self._used)
        if not claims.whole or misplaced or act.key in seen or seen in act.key or "((" in one.text:
            return False
        if act.sort in ("move", "order"):
            is_placed = 0 < one.after < act.n <= one.before or (alone and not since)
            is_kept = act.event["format"] > 1 or not one.in_channel  # format 1 kept no talk
            return (
                is_placed
                and is_kept
                and not (one.answered or set(words(one.text)) <= set(words(act.event["label"])))
            )
        end = next((other.time for other in self._others if other.mark == self._end), None)
        is_soon = one.surrounds(act.n) or (end is not None and 0 <= (one.time or -1) - end < LAST_WORDS)
        return act.event["format"] > 1 and ((one.action and is_soon) or _is_like(act.text, one.text))

    def _is_recorded(self, name: str, one: Message) -> bool:
        """Say whether the file has this line at about its place, or a line that it may be a piece of."""
        keys = self._keys(*one.rows)
        return one.twin in self._anothers or any(
            act.key in keys
            or (keys[0] in act.key and (one.in_channel or act.sort in ("move", "try", "order")))
            for act in self._claims.acts
            if act.name == name and act.sort in TYPED and (one.fits(act.n) or act.n == one.before)
        )

    def _look_for_unheard(self, name: str) -> None:
        """Show any line of this player's that would have counted, and any clock that cut their time short."""
        claims, result = self._claims, self._result
        said = [
            one
            for one in self._said.get(name, ())
            if one in self._sure and not FIND.not_theirs.match(one.text)
        ]
        known = {one.twin for one in said if one in self._used or self._is_recorded(name, one)}
        lost = [one for one in said if one.twin not in known and key(one.text)]
        theirs = [act for act in claims.acts if act.name == name]
        for late in (act for act in theirs if act.sort == "late"):
            waiting = [
                one for one in lost if one.low < late.n and late.since < one.high and self._would_count(one)
            ]
            refused = [
                act.text for act in theirs if late.since < act.n < late.n and self._is_refused_unseen(act)
            ]
            tried = [
                act.key
                for act in theirs
                if act.sort == "try" and act.n > late.n and is_a_move(claims, act.text)
            ]
            too_late = [one for one in said if one not in self._used and key(one.text) in tried[:1]][-1:]
            waiting += self._time(late, too_late)
            if waiting or refused:
                line, seen = next(iter(waiting), None), "" if waiting else refused[0]
                result.find("late", late.n, line, late.text, seen=seen, round=late.where, name=name)
        used = {*(one.text for one in said if one in self._used), *self._anothers.values()}
        for one in (one for one in said if one.text not in used and 0 < one.after < self._end):
            command, is_an_order = self._command(one), one.in_private and is_a_move(claims, one.text)
            is_a_post = claims.fight.kind == "naval" and one.in_channel and "[" in one.text and not command
            is_lost = one in lost and (is_an_order or is_a_post) and claims.fight.format > 1
            if (
                command[:1] == ["luck"]
                and claims.fight.rules.rolls_dice
                and one.after < (claims.first_roll or inf)
            ):
                taken = re.search(
                    rf'"{"".join(command[1:])}"(?!\((?!{self._id}\))f)', self._told(one.after + 1)
                )
                is_lost, one.answered = bool(taken) or one.in_channel, one.answered and not taken
            if is_lost and not one.answered:
                result.find("dropped", one.after, one, name=name)

    def _would_count(self, one: Message) -> bool:
        is_writing = one.action or (one.in_channel and not one.answered and len(words(one.text)) > 3)
        return (
            is_writing
            or self._command(one)[:1] in (["done"], ["resume"])
            or is_a_move(self._claims, one.text)
        )

    def _is_refused_unseen(self, act: Act) -> bool:
        """Say whether the file passes off an action as talk, or has a move refused with an answer that never came."""
        if act.sort == "try" and is_a_move(self._claims, act.text):
            return compact(act.event["answer"])[:30] not in self._told(act.n)
        return act.sort == "said" and bool(act.event["action"])

    def _time(self, late: Act, tries: Sequence[Message]) -> list[Message]:
        """Hold a wait against the log's own clock. Give those of the `tries` that came in time by it."""
        times = self._claims.times
        marks = [one for one in self._others if one.mark in self._claims.marks and one.time is not None]
        if not (
            start := max(
                (one for one in marks if one.mark <= late.since), key=lambda one: one.mark, default=None
            )
        ):
            return []
        for stop in [one for one in marks if one.stretch == start.stretch and one.mark >= late.n][:1]:
            if (seen := _too_soon(start, stop, recorded := times[stop.mark] - times[start.mark])) is not None:
                file, log = (say("interval", time=span(max(time, 1) * 1000)) for time in (recorded, seen))
                self._result.find("fast", late.n, stop, file, seen=log, round=late.where, name=late.name)
        return [one for one in tries if _too_soon(start, one, times[late.n] - times[start.mark]) is not None]


def _too_soon(first: Message, second: Message, recorded: int) -> int | None:
    """Give the seconds between two messages, if that is less than was recorded by more than lag can explain."""
    if first.time is None or second.time is None:
        return None
    seen, to_the_minute = second.time - first.time, first.time % 60 == second.time % 60 == 0
    if min(first.time, second.time) < 2 * DAY:  # it has no dates, and may not tell morning from evening
        seen = recorded + (seen - recorded + DAY // 4) % (DAY // 2) - DAY // 4
    return seen if 0 <= seen < recorded - recorded // 10 - LAG - 60 * to_the_minute else None


def _keys(*rows: str) -> list[str]:
    """Give a message whole and without asides, and then less its last rows, which may be no part of it."""
    texts = [" ".join(rows[:count]) for count in range(len(rows), 0, -1)]
    return [key(one) for text in texts for one in (text, without_asides(text))]


def _is_long(text: str) -> bool:
    return len(text.encode()) > MAY_BE_CUT


def _is_like(recorded: str, seen: str) -> bool:
    """Say whether two lines share at least half of the words of each."""
    first, second = set(words(recorded)), set(words(seen))
    return 2 * len(first & second) >= max(len(first), len(second), 1)
