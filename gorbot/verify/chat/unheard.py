"""Looking for what the file leaves out: a line that would have counted, or time that a fighter never had."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from math import inf

from gorbot.base.text import clip, span, words
from gorbot.verify import old_formats as old
from gorbot.verify.chat.claims import TYPED, Act, compact, key
from gorbot.verify.chat.findings import say
from gorbot.verify.chat.layouts import DAY, ChatLine
from gorbot.verify.chat.people import View, is_a_move
from gorbot.verify.chat.shared import FIND
from gorbot.verify.chat.tags import stem

LAG = 20  # seconds
ANSWER_WITHIN = 4  # of the bot's lines


def look_for_unheard(view: View, name: str) -> None:
    claims, result = view.claims, view.result
    said = [
        one for one in view.said[name] if one.sure and key(one.text) and not FIND.not_theirs.match(one.text)
    ]
    known = {one.twin for one in said if one.used or view.is_recorded(one)}
    lost = dict.fromkeys(one for one in said if one.twin not in known)
    # A line that was heard, and is a plain move, should have counted unless another did.
    turns = [
        act
        for act in claims.acts
        if act.name == name
        if act.sort in ("move", "order", "late") or (act.sort in ("try", "said") and _would_count(view, act))
    ]
    for before, act, after in zip([None, *turns], turns, [*turns[1:], None], strict=False):
        if act.sort == "late":
            _question_lapse(view, before, act, after, said, lost)
        elif (
            act.sort == "move" and (line := view.lines.get((act.n, name))) and not view.landmark(act.n)
        ):  # it got no receipt
            earlier = before and view.lines.get((before.n, name))
            recorded = claims.times[act.n] - claims.times[before.n] if before else 0
            if after and after.sort == "try" and after.since == act.since and after.key != act.key:
                result.find("differs_unsure", act.n, None, act.text, seen=after.text, where=act.where)
            elif earlier and _too_soon(earlier, line, recorded) is not None:
                result.find("no_move", act.n, None, act.text, where=act.where)
    counted = {*(one.text for one in said if one.used), *view.anothers.values()}
    for one in said:
        if one.text not in counted and one in lost and _is_a_lost_move(view, one):
            result.find("dropped", one.after, one, name=name)
    during = [one for one in lost if one.surrounds(one.after + 1) and 1 < one.after < view.end]
    written = "".join(act.key for act in claims.acts if act.name == name)
    left_out = [one for one in during if _is_writing(one) and key(one.text)[:20] not in written]
    if left_out and not old.kept_only_some_lines(claims.fight):
        result.notes.append(say("left_out", name=name, text=clip(left_out[0].text)))


def look_for_commands(view: View, name: str, is_mine: bool) -> None:
    """Report each command that the file should have word for word and lacks, or that decides and came to nothing."""
    claims, said = view.claims, [one for one in view.said[name] if one.sure]
    entering = [one for (n, _), one in view.lines.items() if n == 1 or n in claims.entered.values()]
    marks = {*map(_mark, entering)} - {""} or {"!"}  # the channel's prefix is whichever worked
    counted = {tuple(one.command) for one in said if one.used or one.twin in view.anothers}
    firsts = {(one.text, one.time): one for one in reversed(said)}  # a bouncer may play a line again
    acts = [act for act in claims.acts if act.name == name]
    spare = [
        a
        for a in acts
        if a.sort == "said" and not (view.is_relayed(a) or any(view.is_copy(one, a) for one in said))
    ]
    for one in (one for one in said if one.command and one.low < view.end):
        near = [act for act in acts if act.sort in TYPED and (one.fits(act.n) or act.n == one.before)]
        is_kept = any(
            view.is_copy(one, a) if a.sort == "said" else a.key in key(one.text) for a in near if a.key
        )
        is_marked = _mark(one) in marks or not (_mark(one) or one.in_private)
        copy = next((act for act in spare if act in near and one.command[0] in words(act.text)[:2]), None)
        is_lost = copy or (
            not is_kept and firsts[one.text, one.time] is one and (one.is_public or not is_mine)
        )
        is_idle = tuple(one.command) not in counted and (is_marked or (is_mine and not is_kept))
        if (is_marked and is_lost and _is_logged(view, one, acts)) or (
            is_idle and _came_to_nothing(view, one, is_mine)
        ):
            view.result.find("dropped", one.after, one, copy.text if copy else "", name=name)


def look_for_outsiders(view: View, heard: Sequence[ChatLine], bot: Collection[str]) -> None:
    """Report a ruling, or an offer to join, to which the bot said nothing at all."""
    claims, answers = view.claims, deque[ChatLine](maxlen=ANSWER_WITHIN)
    for one in reversed(heard):
        if stem(one.nick) in bot:
            answers.appendleft(one)
        elif FIND.of_an_outsider.match(one.text) and not (one.used or one.name in claims.fight.players):
            is_ours = (one.in_channel and one.surrounds(one.after + 1)) or (
                one.after == view.end and view.alone
            )
            is_answered = any(_may_answer(view, answer, one) for answer in answers if answer.file == one.file)
            if is_ours and not is_answered and not old.kept_only_some_lines(claims.fight):
                view.result.find("dropped", one.after, one, name=one.nick.lstrip("~&@%+"))


def _may_answer(view: View, answer: ChatLine, one: ChatLine) -> bool:
    """Say whether a line of the bot's names this speaker, or is no part of the fight's own story."""
    said = compact(answer.text)
    is_the_story = f"[{view.id}" in said or view.claims.tells(answer.text)
    name = compact(one.name or one.who)  # a short one may be part of any word
    return not is_the_story or (name in said and (len(name) > 4 or name in map(compact, answer.text.split())))


def _mark(one: ChatLine) -> str:
    return mark[0].strip() if (mark := FIND.prefix.match(one.text)) else ""


def _is_logged(view: View, one: ChatLine, acts: Sequence[Act]) -> bool:
    """Say whether the journal was keeping this fighter's lines in the channel when this one was typed."""
    claims, fight = view.claims, view.claims.fight
    is_out = len(fight.players) > 2 and fight.ended and one.name in fight.ended.fates
    last = max((a.n for a in acts if a.sort not in ("pose", "try")), default=0) if is_out else view.end - 1
    spans = (*claims.unlogged[""], *claims.unlogged[one.name])
    is_in = max(claims.entered.get(one.name, inf), 2) <= one.after < last and one.surrounds(one.after + 1)
    is_paused = any(start <= one.before and one.after < stop for start, stop in spans)
    is_kept = claims.whole and not old.kept_only_some_lines(fight)
    return is_kept and one.in_channel and not one.via and is_in and not is_paused


def _came_to_nothing(view: View, one: ChatLine, is_mine: bool) -> bool:
    """Say whether the bot neither did nor refused what this command asks."""
    verb, told = one.command[0], view.told(one.low + 1)
    if is_mine and verb == "luck" and re.search(rf'"{"".join(one.command[1:])}"(?!\((?!{view.id}\))f)', told):
        return one.after < view.end
    is_shut_out = one.name not in view.claims.names and compact(one.name) not in told
    found, at_sea = FIND.deciding.match(verb), view.claims.fight.kind == "naval"
    decides = found and (is_mine or not found.lastindex) and (at_sea or not found[2]) and "?" not in one.text
    is_ours = (one.in_channel and one.surrounds(one.after + 1)) or view.alone
    return bool(decides or (is_shut_out and FIND.joining.match(verb))) and is_ours and not one.answered


def _is_plain(view: View, text: str) -> bool:
    """Say whether a line is a move in so many words, with any target that it needs."""
    said = words(text)
    is_aimed = view.claims.fight.kind == "duel" or "at" in said
    return is_a_move(view.claims, text) and is_aimed and said[0] in view.claims.move_words


def _would_count(view: View, act: Act) -> bool:
    is_a_slip = act.event["revealed"]
    return (_is_plain(view, act.text) and not is_a_slip) or (act.event["action"] and len(words(act.text)) > 3)


def _is_writing(one: ChatLine) -> bool:
    is_prose = one.text[0] != "!" and len(words(one.text)) > 3
    return one.action or (one.in_channel and not one.answered and is_prose)


def _is_a_turn(view: View, one: ChatLine) -> bool:
    """Say whether a line could have kept its writer from being ruled late."""
    end = (over := view.landmark(view.end)) and over.time
    is_an_order = "".join(one.command[:1]) in ("done", "resume") or is_a_move(view.claims, one.text)
    # Windows may keep different zones, so an order counts as too late only if the bot refused it.
    if 0 < (one.time or 0) - (end or inf) < DAY // 4 and (one.answered or not is_an_order):
        return False
    return is_an_order or _is_writing(one) or (one.in_private and not (one.in_channel or one.answered))


def _is_a_lost_move(view: View, one: ChatLine) -> bool:
    """Say whether a line that the file lacks is a move or a post that should have counted."""
    fight = view.claims.fight
    is_an_order = one.in_private and is_a_move(view.claims, one.text)
    is_a_post = fight.kind == "naval" and one.in_channel and "[" in one.text and not one.command
    # A plain move is kept even if it is refused.
    is_kept = one.before < inf and _is_plain(view, one.text) and not old.kept_only_some_lines(fight)
    has_begun = one.after > 0 or (one.before < inf and not (one.answered or one.in_channel))
    counts = (is_an_order or is_a_post) and has_begun and one.after < view.end and not old.kept_no_talk(fight)
    return counts and one.low < view.end and (not one.answered or is_kept)


def _question_lapse(
    view: View,
    before: Act | None,
    late: Act,
    after: Act | None,
    said: Sequence[ChatLine],
    lost: Iterable[ChatLine],
) -> None:
    """Show a line that came in time: one that the file lacks, or has as refused `before`, or puts `after`."""
    is_writing = late.event["kind"] == "finished"
    lines = [one for one in lost if one.low < late.n and late.since < one.high and _is_a_turn(view, one)]
    lines += _in_time(view, late, None if is_writing else after, said)
    refused = before and before.sort in ("try", "said") and before.since == late.since
    seen = (
        before.text if before and refused and not lines and (before.event["action"] or not is_writing) else ""
    )
    if lines or seen:
        line = next(iter(lines), None)
        view.result.find("late", late.n, line, late.text, seen=seen, round=late.where, name=late.name)


def _in_time(view: View, late: Act, after: Act | None, said: Sequence[ChatLine]) -> list[ChatLine]:
    """Hold a wait against the log's own clock. Give the line that the file puts `after` it, if it came in time."""
    claims, times = view.claims, view.claims.times
    marks = [one for one in view.said[""] if one.mark in claims.marks]
    start = max((one for one in marks if one.mark <= late.since), key=lambda one: one.mark, default=None)
    if not start or any(start.mark < n <= late.since for n in claims.shown):
        view.result.find("no_clock", late.n, round=late.where, name=late.name)
        return []
    for stop in [one for one in marks if one.stretch == start.stretch and one.mark >= late.n][:1]:
        if (seen := _too_soon(start, stop, recorded := times[stop.mark] - times[start.mark])) is not None:
            file, log = (say("interval", time=span(max(time, 1) * 1000)) for time in (recorded, seen))
            view.result.find("fast", late.n, stop, file, seen=log, round=late.where, name=late.name)
    same = [one for one in said if after and key(one.text) == after.key and one.fits(after.n)]
    if after and after.sort == "move":
        receipt = view.landmark(after.n)
        waits = [
            (receipt.time or 0) - (one.time or 0) for one in same if receipt and one.file == receipt.file
        ]
        return same[:1] * (not receipt or 60 + LAG < min(map(abs, waits), default=0) < DAY // 4)
    tries = [one for one in same if not one.used][-1:]
    return [one for one in tries if _too_soon(start, one, times[late.n] - times[start.mark]) is not None]


def _too_soon(first: ChatLine, second: ChatLine, recorded: int) -> int | None:
    """Give the seconds between two messages, if that is less than was recorded by more than lag can explain."""
    if first.time is None or second.time is None:
        return None
    seen, to_the_minute = second.time - first.time, first.time % 60 == second.time % 60 == 0
    if min(first.time, second.time) < 2 * DAY:  # it has no dates, and may not tell morning from evening
        seen = recorded + (seen - recorded + DAY // 4) % (DAY // 2) - DAY // 4
    return seen if 0 <= seen < recorded - recorded // 10 - LAG - 60 * to_the_minute else None
