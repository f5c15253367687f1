"""Where each message of a chat log stands in the fight, and whose it is."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby, pairwise
from math import inf

from gorbot.rules.text import squash
from gorbot.transcripts.chat.claims import Claims, key
from gorbot.transcripts.chat.messages import Message
from gorbot.transcripts.chat.shared import FIND
from gorbot.transcripts.chat.tags import CHALLENGE, Tagged, stem

LAG = 3  # so many landmarks may come between a player's line and the one that answers it


def place(
    claims: Claims, messages: Sequence[Message], tags: Mapping[Message, Tagged], bot: Collection[str]
) -> None:
    """Work out which entries each message can have led to. `tags` has the bot's lines about every fight."""
    fight, stretch = claims.fight.id.lower(), 0
    ours = {message: tag for message, tag in tags.items() if tag.fight == fight}
    for _, group in groupby(messages, lambda one: (one.file, one.window)):
        window, marks, seal = list(group), [(-1, 0)], ""
        for at, one in enumerate(window):
            if one.mark and not (seal and ours[one].seal == seal):  # `!score` repeats one at any time
                marks.append((at, one.mark))
                seal = "" if one.mark == 1 else ours[one].seal or seal
        marks.append((len(window) - 1, 0))
        for index, ((start, after), (stop, before)) in enumerate(pairwise(marks), 1):
            stretch += after <= 1 or 0 < before < after or (not before and after in claims.results)
            ahead, gap = [n for _, n in marks[index : index + LAG]], window[start + 1 : stop + 1]
            reach = ahead[-1] if len(ahead) == LAG and 0 < ahead[0] <= ahead[1] <= ahead[-1] else inf
            for one in gap:
                one.after, one.before, one.low, one.high, one.stretch = (
                    after,
                    before or inf,
                    after,
                    reach,
                    stretch,
                )
            if not 0 < after <= before:
                _beyond(claims, gap, {one: tags[one] for one in gap if one in tags and one not in ours})
    sealed = {one.stretch for one in ours if ours[one].seal}
    receipts = {one.stretch for one in ours if ours[one].is_receipt}
    merged, answer = len({one.file for one in messages}) == 1 and receipts <= sealed, None
    for one in reversed(messages):
        one.in_channel, one.answered = (
            one.stretch in sealed,
            bool(answer and answer.file == one.file and answer not in ours),
        )
        one.in_private = (
            merged or one.stretch in receipts or not (one.in_channel and one.surrounds(one.after + 1))
        )
        answer = one if one in ours or (stem(one.nick) in bot and not one.to) else answer


def _beyond(claims: Claims, gap: Sequence[Message], others: Mapping[Message, Tagged]) -> None:
    """Place messages that are not between two landmarks, where other fights' lines show how far this one reaches.

    Each may end the window before, begin the one after, or be in a private window that has no landmark at all.
    """
    ahead, last, goes_on, number = list(others.values())[::-1], None, True, claims.fight.number
    for one in gap:
        coming = ahead[-1] if ahead else None
        begun = not last or last.mark == "over" or (last.is_receipt and int(last.fight[1:]) < number)
        unended = (
            not coming or coming.mark == CHALLENGE or (coming.is_receipt and int(coming.fight[1:]) > number)
        )
        is_pasted = begun and unended and (not one.after or one.after in claims.results)
        ends, begins = goes_on and one.after > 0, one.before < inf
        one.low = 0 if is_pasted or (begins and not (coming and ends)) else one.after if ends else inf
        one.high = inf if is_pasted or ends else 1 if coming else one.high
        if one in others:
            last = ahead.pop()
            goes_on &= int(last.fight[1:]) < number or not (last.is_receipt or last.mark == CHALLENGE)


def name_nicks(
    claims: Claims, said: Sequence[Message], tagged: Sequence[Tagged]
) -> dict[str, tuple[str, bool]]:
    """Give each nick, squashed, its name in the fight, and say whether that is sure.

    Anyone can repeat a pose or take a nick like another's, so neither makes their commands that player's.
    """
    writers, rows = defaultdict(set), defaultdict[str, list[int]](list)
    for act in claims.acts:
        writers[act.key].update([act.name] * (act.sort in ("pose", "post", "said", "accept")))
    for tag in tagged:
        rows[tag.message.file] += [tag.message.number] * (not tag.is_receipt)
    during = (
        one for one in said if rows[one.file] and rows[one.file][0] - 9 < one.number < rows[one.file][-1]
    )
    votes = Counter((squash(one.nick), *wrote) for one in during if len(wrote := writers[key(one.text)]) == 1)
    nicks = dict.fromkeys(map(squash, {one.nick for one in said}))
    names = {squash(name): (name, True) for name in claims.names if squash(name) in nicks}
    for (nick, name), _ in votes.most_common():
        names.setdefault(nick, (name, (name, True) not in names.values()))
    for name in filter(stem, claims.names):
        names = {nick: (name, False) for nick in nicks if nick.startswith(stem(name))} | names
    for renamed in filter(None, (FIND.renamed.search(one.head[:200]) for one in said)):
        if names.get(squash(renamed[1]), ("", False))[1]:
            names[squash(renamed[2])] = names[squash(renamed[1])]
    return names
