"""Looking in a chat log for each thing that the file says that a person did."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from math import inf

from gorbot.base.text import squash, words
from gorbot.fights.dice import dice_text, luck_text
from gorbot.fights.writing.asides import without_asides
from gorbot.journal.withholding import WITHHELD
from gorbot.parsing.calls import for_journal
from gorbot.verify import old_formats as old
from gorbot.verify.chat.claims import TYPED, Act, Claims, compact, key
from gorbot.verify.chat.findings import Comparison, say
from gorbot.verify.chat.layouts import PAGE, ChatLine
from gorbot.verify.chat.places import MAY_BE_SPLIT
from gorbot.verify.chat.shared import FIND
from gorbot.verify.chat.tags import stem, stream

MAY_BE_CUT = 300  # bytes; a client or a server may cut a longer line where the log does not show it
MOST_PIECES = 20  # into which one line is split
NEAR = 60  # characters before the words for the dice, in which the bot says whose they are
BUTTON = "button"  # how a move came by a button or a slash command
LAST_WORDS = 240  # seconds after the end, in which an action is surely kept


class View:
    """The fight as one log shows it.

    The log shows no other contest if it is `alone`. `anothers` has the moves that got another fight's receipt, by twin.
    """

    def __init__(
        self,
        claims: Claims,
        result: Comparison,
        alone: bool,
        anothers: Mapping[object, str],
        relayed: Sequence[ChatLine],
    ) -> None:
        self.claims, self.result, self.alone, self.anothers = claims, result, alone, anothers
        self.id, self.end = claims.fight.id.lower(), min(claims.results, default=inf)
        # By name. The lines of the bot and of onlookers are under none.
        self.said: dict[str, list[ChatLine]] = defaultdict(list)
        self.lines: dict[tuple[int, str], ChatLine] = {}  # by entry and name, where an act was found
        self.pressed: list[Act] = []  # what left no line on Discord
        shown = defaultdict(list)
        for one in relayed:
            shown[squash(one.relayed)].append(key(FIND.relayed.sub("", one.text)))
        self.relayed = {writer: "".join(keys) for writer, keys in shown.items()}
        self.keys, self.visible = cache(_keys), cache(_visible)
        self.told = cache(lambda n: stream([one for one in self.said[""] if one.fits(n)]))

    def landmark(self, n: float) -> ChatLine | None:
        return next((one for one in self.said[""] if one.mark == n), None)

    def shows_the_seal_after(self, n: int) -> bool:
        return all(self.landmark(sealed) for sealed in [one for one in self.claims.shown if one >= n][:1])

    def feeds_dice(self, act: Act) -> bool:
        return act.sort in ("accept", "luck") and self.claims.fight.rules.rolls_dice

    def is_relayed(self, act: Act) -> bool:
        """Say whether these words were shown as their writer's, or may be in a part that the bot cut off."""
        shown = self.relayed.get(squash(act.name), "")
        return act.sort in ("pose", "post", "said") and (act.key in shown or FIND.cut_off.pattern in shown)

    def is_copy(self, one: ChatLine, act: Act) -> bool:
        """Say whether the file has this line word for word. A question mark unmakes a command."""
        if one.on_discord:
            return _is_shown_as(act.text, one.text) and ("?" in act.text) == ("?" in one.text)
        (kept,), seen = self.visible(act.text), self.visible(*one.rows)
        return kept in seen or (len(one.text) > MAY_BE_SPLIT and kept.startswith(seen[-1]))

    def is_recorded(self, one: ChatLine, besides: int = 0) -> bool:
        """Say whether the file has this line at about its place, or a line that it may be a piece of."""
        keys = self.keys(*one.rows)

        def may_be_a_piece(sort: str) -> bool:
            return _is_long(one.text) if sort == "try" else one.in_channel or sort in ("move", "order")

        return one.twin in self.anothers or any(
            act.key in keys or (keys[0] in act.key and may_be_a_piece(act.sort))
            for act in self.claims.acts
            if act.name == one.name and act.sort in TYPED and act.n != besides
            if one.fits(act.n) or act.n == one.before
        )


def is_a_move(claims: Claims, text: str) -> bool:
    """Say whether a line has only the words that moves have in this fight."""
    said, names = words(text), words(" ".join(claims.fight.players))
    known = all(word in claims.move_words or word in names or FIND.in_any_move.match(word) for word in said)
    is_blind = said[:1] in (["commit"], ["reveal"])
    return text[:1] != "!" and (is_blind or (known and bool(set(said) - {*names, "at"})))


def compare_acts(view: View, mine: Collection[str]) -> None:
    """Demand every act of those who are `mine`, and whatever the channel must have seen."""
    acts, reached = view.claims.acts, dict[tuple[str, int], int]()
    typed = [act for act in acts if act.key and act.sort in (*TYPED[:-2], "command", "ruling")]
    missing = [
        act for act in typed if (act.sort != "move" or act.name in mine) and not _take(view, act, reached)
    ]
    if unseen := sum(not _judge(view, act, act.name in mine) and act.sort == "pose" for act in missing):
        view.result.notes.append(say("unseen", count=unseen))
    if deeds := dict.fromkeys(act.where for act in view.pressed if act.sort != "move"):
        view.result.notes.append(say("pressed", acts="; ".join(deeds)))
    if count := sum(act.sort == "move" for act in view.pressed):
        view.result.notes.append(say("no_receipts", count=count))
    for act in (act for act in acts if act.sort == "stated"):
        # The channel may hear its own prefix in place of "!".
        said = next((part for part in act.text.split("!") if act.name in part), act.text)
        if compact(said) not in view.told(act.n) or not view.shows_the_seal_after(act.n):
            view.result.find("unstated", act.n, None, act.text, where=act.where)


def _take(view: View, act: Act, reached: dict[tuple[str, int], int]) -> bool:
    """Find an act's line. A person's lines reach the bot in order, and `reached` has the row of their last."""
    said, is_a_pose = view.said[act.name], act.sort == "pose"
    if act.n == 1 and (1, act.name) in view.lines:  # it was an invitation
        return True
    for at in reversed(range(len(said))) if act.n == 1 else range(len(said)):
        one = said[at]
        in_order = one.number >= reached.get((act.name, one.stretch), 0) or one.before < one.after < act.n
        in_turn = in_order and (not one.used or _is_long(one.text)) and (one.sure or act.sort == "post")
        in_turn &= act.event.get("via", one.via) == one.via
        pieces = said[at : at + MOST_PIECES] if one.fits(act.n) and (is_a_pose or in_turn) else []
        if pieces := pieces[: _count_pieces(view, act, pieces)]:
            for piece in pieces:
                piece.used = True
            view.lines[act.n, act.name] = one
            reached |= {} if is_a_pose or act.n == 1 else {(act.name, one.stretch): one.number}
            view.result.compared.update(["line of yours"] * (act.name in view.result.me))
            view.result.compared.update(["dice contribution"] * view.feeds_dice(act))
            return True
    return False


def _count_pieces(view: View, act: Act, said: Sequence[ChatLine]) -> int:
    """Count the messages from the first of these on that make up the act's line, if they do."""
    for count in range(1, len(said) + 1):
        rows = [row for one in said[:count] for row in one.rows]
        if act.sort in ("command", "ruling"):
            is_it = _is_the_command(view, act, said[0].command)
            return is_it and (act.sort == "command" or _is_the_ruling(view, act, said[0]))
        if act.sort in ("accept", "luck"):
            found, goes_on = _reads_as(view, act, said[0], rows), count < 3 and bool(said[0].command)
        else:
            keys, text = view.keys(*rows), " ".join(rows)
            is_cut = _is_long(text) and (_is_long(act.text) or keys[0].endswith(act.key))
            found = act.key in keys or (is_cut and 0 <= keys[0].find(act.key) < len(key(said[0].text)))
            if found and act.sort == "post":  # its brackets are its orders
                near = [one.text for one in view.claims.acts if one.sort == "post" and abs(one.n - act.n) < 4]
                seen = _orders(text)
                found = _orders(act.text) in seen and seen in _orders(
                    " ".join(near if is_cut else [act.text])
                )
            goes_on = any(act.key.startswith(one[:-20] if count > 1 else one) for one in keys[:2])
            goes_on |= _is_long(act.text) and count < 4
        if found or not goes_on:
            return count * found
    return 0


def _is_the_command(view: View, act: Act, said: Sequence[str]) -> bool:
    """Say whether these words give the command, about the same person."""
    about = act.event["about"]
    nicks = [stem(nick) for nick in (about, *(one.nick for one in view.said[about]))] if about else []
    names_them = len(nicks) < 2 or any(nick.startswith(stem("".join(said[1:])) or "?") for nick in nicks)
    names_them |= list(said) == ["admit"]  # it needs no name when only one has asked
    return bool(said) and (act.text == "any" or said[0] in act.text.split()) and names_them


def _is_the_ruling(view: View, act: Act, one: ChatLine) -> bool:
    """Say whether a proctor's line has the details that the file gives to their ruling."""
    detail, rest = act.event["detail"], one.command[1:]
    if act.text == "any":  # a ruleset's own, which is journalled as it was typed
        typed, kept = "".join(one.command), "".join(word for word in words(detail) if word != view.id)
        return detail == WITHHELD or (bool(typed) and (typed.startswith(kept) or kept.startswith(typed)))
    if act.text not in ("adjust", "eject"):
        return True
    named = [name for name in view.claims.fight.players if f"{detail} ".startswith(f"{name} ")]
    nicks = [squash(other.nick) for name in named for other in view.said[name]]
    names_them = any(
        known.startswith(word) for word in rest[:2] for known in (*words(detail)[:-1], squash(detail), *nicks)
    )
    amounts = [f"{'-' if minus else '+'}{number}" for minus, number in FIND.amount.findall(one.rows[0])[:2]]
    return names_them and (act.text == "eject" or not amounts or detail.endswith(tuple(amounts)))


def _reads_as(view: View, act: Act, one: ChatLine, rows: Sequence[str]) -> bool:
    """Say whether a line gives these words to the dice. It has one reading, down to its spaces."""
    text = for_journal(" ".join(rows))
    said = dice_text(
        old.line_for_the_dice(act, text, one.action, act.event["publish"]) or without_asides(text)
    )
    if act.sort == "luck":
        said = luck_text(text, view.id) if "luck" in one.command[:1] else ""
    elif " decline " in f" {said} " or " accept" not in f" {said}":
        return False
    if len(rows) > 1 or not view.feeds_dice(act):
        strays = [key("".join(one.rows[count:])) for count in range(1, len(one.rows))]  # no part of it
        return any(said.replace(" ", "") == act.key + stray for stray in ("", *strays))
    if old.fed_dice_as_typed(act) and not text.endswith(act.text.removeprefix("/me ")):
        return False
    return said == dice_text(act.text)


def _judge(view: View, act: Act, is_mine: bool) -> bool:
    """Report a missing act, unless it decides nothing or is another's to confirm. Say if it was dealt with."""
    if view.result.on_discord and _left_no_line(view, act, is_mine):
        return act.sort != "pose" or view.is_relayed(act)
    if act.sort == "ruling":
        theirs = (one for one in view.said[act.name] if not one.used and one.fits(act.n))
        line = next((one for one in theirs if FIND.of_an_outsider.match(one.text)), None)
        if line:
            line.used = True
        view.result.find(
            "reworded" if line else "no_ruling",
            act.n,
            line,
            act.event["said"],
            where=act.where,
            name=act.name,
        )
        return True
    if view.is_relayed(act) and not is_mine:
        return True
    is_stated, vias = view.feeds_dice(act) and _is_stated(view, act), view.claims.came_by(act)
    if is_stated and not is_mine:
        view.result.compared["dice contribution"] += 1
        return True
    near = [one for one in view.said[act.name] if one.sure and not one.used and one.fits(act.n)]
    near = [one for one in near if vias <= {one.via} and (one.via or not view.is_relayed(act))]
    instead = [one for one in near if _stands_in(view, act, one)]
    sure = [one for one in instead if _contradicts(view, act, one, is_stated)]
    sure += [one for one in near if _was_cut_short(view, act, one)]
    if line := next(iter(sure + instead), None):
        line.used, finding = True, "differs" if sure else "differs_unsure"
    elif is_mine and not (act.sort == "pose" and act.n > view.end):
        finding = "no_tap" if vias == {PAGE} else "no_move" if act.sort == "move" else "no_act"
    elif act.sort == "post" or (view.feeds_dice(act) and act.key != "accept"):
        finding = "unstated"
    else:
        return False
    view.result.find(finding, act.n, line, act.text * (act.sort != "command"), where=act.where)
    return True


def _left_no_line(view: View, act: Act, is_mine: bool) -> bool:
    """Excuse an act that may have come by a button or a slash command, or in a message that has since changed."""
    via, near = act.event.get("via"), [one for one in view.said[act.name] if not one.used and one.fits(act.n)]
    if via == BUTTON and (receipt := view.landmark(act.n)):
        if not key(receipt.text).endswith(key(act.event["label"])):
            view.result.find("differs_unsure", act.n, receipt, act.event["label"], where=act.where)
        return True
    if act.sort == "ruling":
        differs = any(FIND.of_an_outsider.match(one.text) and not one.answered for one in near)
    else:
        differs = via != BUTTON and any(
            one.sure
            and _stands_in(view, act, one)
            and not (act.sort in ("pose", "post") and _is_shown_as(act.text, one.text))
            for one in near
        )
    is_untold = view.feeds_dice(act) and act.key != "accept" and not _is_stated(view, act)
    if differs or is_untold or via == "" or (is_mine and PAGE in view.claims.came_by(act)):
        return False
    for one in view.said[""] if act.sort in ("command", "ruling") else ():  # a name may have changed since
        is_it = act.text == "any" or "".join(words(one.text)[:1]) in act.text.split()
        if is_it and FIND.of_an_outsider.match(one.text) and not one.used and one.fits(act.n):
            one.used = True
            break
    if act.sort in ("ruling", "post") or (is_mine and act.sort != "pose"):
        view.pressed += [act] * (not view.is_relayed(act))
    return True


def _is_shown_as(recorded: str, seen: str) -> bool:
    """Say whether Discord may show a line so. A proxy takes its tags off, and a mention has today's name."""
    is_alike = key(seen) in key(recorded) or ("@" in seen and words(seen)[:1] == words(recorded)[:1])
    return is_alike and _orders(seen) == _orders(recorded)


def _is_stated(view: View, act: Act) -> bool:
    """Say whether the bot told the channel these words for the dice, and whose they are, as often as they count."""
    *befores, _ = view.told(act.n).split(f'"{compact(act.text)}"')
    same = [one for one in view.claims.acts if (one.name, one.sort, one.key) == (act.name, act.sort, act.key)]
    # The opening line repeats it.
    twice = act.sort == "luck" and not act.since and not old.told_the_channel_less(act)
    told = sum(compact(act.name) in before[-NEAR:] for before in befores)
    return told >= (len(same) * 2 if twice else 1) and view.shows_the_seal_after(act.n)


def _stands_in(view: View, act: Act, one: ChatLine) -> bool:
    """Say whether the log has this line where the file has the act, and the file has it nowhere."""
    if act.sort == "command" or FIND.not_theirs.match(one.text):
        return False
    if act.sort in ("accept", "luck"):
        verbs = ("luck",) if act.sort == "luck" else ("decline", "refuse", "accept")
        was_refused = act.sort == "accept" and one.answered and one.is_public
        return one.surrounds(act.n) and "".join(one.command[:1]) in verbs and not was_refused
    if act.sort in ("move", "order"):
        is_like = is_a_move(view.claims, one.text) or (act.sort == "order" and _is_like(act.text, one.text))
        is_like |= one.text.lower().startswith(act.text.lower() + " ")
        is_like &= not one.action and (one.in_private or act.sort == "order")
    else:
        is_like = one.action or _is_like(act.text, one.text) or (act.sort == "post" and "[" in one.text)
        is_like &= one.surrounds(act.n) or 0 < one.after == view.end < act.n
    return is_like and not view.is_recorded(one, act.n * (act.sort in ("post", "pose")))


def _was_cut_short(view: View, act: Act, one: ChatLine) -> bool:
    """Say whether both a move and its receipt go on, in the same words, past what the file has of them."""
    more, receipt = key(one.text).removeprefix(act.key), act.sort == "move" and view.landmark(act.n)
    return bool(receipt and more and key(receipt.rows[0]).endswith(key(act.event["label"]) + more))


def _contradicts(view: View, act: Act, one: ChatLine, is_stated: bool) -> bool:
    """Say whether no honest mishap could have put this line in the act's place."""
    claims, seen, since = view.claims, key(one.text), one.after * (one.after < act.n)
    deaf = any(
        a.sort == "deaf" and since < a.n <= act.n + 1 and a.name in ("", act.name) for a in claims.acts
    )
    if deaf or len(one.rows) > 1 or (not act.text.isascii() and FIND.garbled.search(one.text)):
        return False
    if act.sort in ("accept", "luck"):
        if one.command[0] in ("decline", "refuse"):  # but it may have been for another fight
            return not one.answered and not re.search(rf"[(\[](?!{view.id}\D)f\d", view.told(act.n))
        if act.sort == "accept" and (not view.alone or FIND.may_be_refused.search(f"{one.text} {act.text}")):
            return False  # the log may lack both the refusal and the next try
        return (is_stated or not one.answered) and not (seen in act.key and len(one.text) > 30)
    misplaced = any(act.key in view.keys(*other.rows) for other in view.said[act.name] if not other.used)
    if not claims.whole or misplaced or act.key in seen or seen in act.key or "((" in one.text:
        return False
    if act.sort in ("move", "order"):
        is_placed = 0 < one.after < act.n <= one.before or (view.alone and not since)
        is_the_same = set(words(one.text)) <= set(words(act.event["label"]))
        is_kept = not (one.in_channel and old.kept_no_talk(act))
        return is_placed and is_kept and not (one.answered or is_the_same)
    end = (over := view.landmark(view.end)) and over.time
    is_soon = one.surrounds(act.n) or 0 <= (one.time or -1) - (end or inf) < LAST_WORDS
    return ((one.action and is_soon) or _is_like(act.text, one.text)) and not old.kept_no_talk(act)


def _keys(*rows: str) -> list[str]:
    """Give a message whole and without asides, and then less its last rows, which may be no part of it."""
    texts = [" ".join(rows[:count]) for count in range(len(rows), 0, -1)]
    return [key(one) for text in texts for one in (text, without_asides(text))]


def _visible(*rows: str) -> list[str]:
    """Give a message as far as each of its rows, less all that wrapping or an encoding may change."""
    return [FIND.invisible.sub("", for_journal(" ".join(rows[: at + 1]))) for at in range(len(rows))]


def _orders(text: str) -> str:
    return "".join(f"[{key(order)}]" for order in FIND.order.findall(text))


def _is_long(text: str) -> bool:
    return len(text.encode()) > MAY_BE_CUT


def _is_like(recorded: str, seen: str) -> bool:
    """Say whether two lines share at least half of the words of each."""
    first, second = set(words(recorded)), set(words(seen))
    return 2 * len(first & second) >= max(len(first), len(second), 1)
