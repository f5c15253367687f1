"""Where each message of a chat log stands in the fight, and whose it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby, pairwise
from math import inf

from gorbot.base.text import words
from gorbot.fights.writing.asides import without_asides
from gorbot.verify.chat.claims import Claims, key
from gorbot.verify.chat.layouts import ChatLine
from gorbot.verify.chat.shared import FIND
from gorbot.verify.chat.tags import CHALLENGE, Tagged, stem

MAY_BE_SPLIT = 90  # characters; a longer line may go on in the next
LAG = 3  # so many landmarks may come between a player's line and the one that answers it


def mark_relayed(claims: Claims, messages: Sequence[ChatLine]) -> None:
    """Mark the words that the bot only repeats. Where a client has split them, the file shows how they go on."""
    written, last, so_far = defaultdict[str, str](str), None, ""
    for act in claims.acts:
        written[act.name] += act.key * (act.sort in ("pose", "post", "said"))
    for one in messages:
        if lead := FIND.relayed.match(one.text):
            one.relayed, so_far = lead[1], key(one.text[lead.end() :])
        elif last and (last.relayed or last.may_be_relayed) and last.nick == one.nick and not one.via:
            more, whole = key(one.text), written[last.relayed]
            if more and last.relayed and so_far + FIND.cut_off.sub("", more) in whole:
                one.relayed, so_far = last.relayed, so_far + more
            else:
                one.may_be_relayed = len(last.text) > MAY_BE_SPLIT and (
                    last.may_be_relayed or so_far not in whole
                )
        last = one


def place(
    claims: Claims, messages: Sequence[ChatLine], tags: Mapping[ChatLine, Tagged], bot: Collection[str]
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
                one.after, one.before, one.stretch = after, before or inf, stretch
                one.low, one.high = after, reach
            if not 0 < after <= before:
                _beyond(claims, gap, {one: tags[one] for one in gap if one in tags and one not in ours})
            for one in gap if not after or before == 1 else ():
                # An invitation waits through other fights, and a page shows a joiner the whole fight afterwards.
                if (found := FIND.entering.match(one.text)) and (found[1] or (one.via and one.low < 1)):
                    one.low, one.high = 0, max(one.high, 1) if found[1] else inf
    sealed = {one.stretch for one in ours if ours[one].seal}
    receipts = {one.stretch for one in ours if ours[one].is_receipt}
    merged, answer = len({one.file for one in messages}) == 1 and receipts <= sealed, None
    opened = {one.stretch for one in messages if one.after == 1}
    for one in reversed(messages):
        one.in_channel, one.by_bot = one.stretch in sealed, stem(one.nick) in bot and not one.to
        one.in_private = (
            merged or one.stretch in receipts or not (one.in_channel and one.surrounds(one.after + 1))
        ) or bool(one.via)
        one.in_private &= not (one.on_discord and one.in_channel) or bool(one.via)
        one.is_public = one.stretch in opened and not one.in_private
        if answer and answer.file == one.file and answer not in ours:
            is_private = one.in_private and not (one.in_channel and one.text[0] == "!" and not one.via)
            is_named = answer.text.lower().partition(": ")[0].strip("[]") == one.who
            one.answered = is_private or one.on_discord or answer in tags or is_named
            one.is_public |= is_named and one.in_channel and not one.via
        if one in ours or (one.by_bot and not claims.tells(one.text)):
            answer = one
        elif answer not in ours and FIND.afterwards.match(one.text):
            answer = None


def _beyond(claims: Claims, gap: Sequence[ChatLine], others: Mapping[ChatLine, Tagged]) -> None:
    """Place messages that are not between two landmarks, where other fights' lines show how far this one reaches.

    Each may end the window before, begin the one after, or be in a private window that has no landmark at all.
    """
    ahead, last, goes_on, number = list(others.values())[::-1], None, True, claims.fight.number
    opening = sum(tag.mark == CHALLENGE for tag in ahead)
    for one in gap:
        coming = ahead[-1] if ahead else None
        begun = not last or last.mark == "over" or (last.is_receipt and int(last.fight[1:]) < number)
        unended = (
            not coming or coming.mark == CHALLENGE or (coming.is_receipt and int(coming.fight[1:]) > number)
        )
        is_pasted = begun and unended and (not one.after or one.after in claims.results)
        ends, begins = goes_on and one.after > 0, one.before < inf
        one.low = min(
            0 if begins and not (coming and ends) else inf,
            1 if is_pasted else inf,
            one.after if ends else inf,
        )
        one.high = inf if is_pasted or ends else one.high if not coming else 1
        one.low = max(one.low, opening > 0)  # a challenge there was for another fight
        if one in others:
            last = ahead.pop()
            opening -= last.mark == CHALLENGE
            goes_on &= int(last.fight[1:]) < number or not (last.is_receipt or last.mark == CHALLENGE)


def name_nicks(
    claims: Claims, said: Sequence[ChatLine], tagged: Sequence[Tagged]
) -> dict[str, tuple[str, bool]]:
    """Give each nick its name in the fight, and say whether that is sure.

    Anyone can repeat a pose or take a nick like another's, so neither makes their commands that player's.
    """
    writers, rows = defaultdict(set), defaultdict[str, list[int]](list)
    for act in claims.acts:
        writers[act.key].update([act.name] * (act.sort in ("pose", "post", "said", "accept")))
    for tag in tagged:
        rows[tag.message.file] += [tag.message.number] * (not tag.is_receipt)
    during = (one for one in said if (its := rows[one.file]) and its[0] - 9 < one.number < its[-1])
    # An export shows no display names, and anyone's `!accept` is like anyone else's.
    during = (one for one in during if not (one.on_discord and FIND.prefix.match(one.text)))
    votes = Counter((one.who, *wrote) for one in during if len(wrote := writers[key(one.text)]) == 1)
    nicks, names = dict.fromkeys(one.who for one in said), dict[str, tuple[str, bool]]()
    exact = [
        (nick, name)
        for name in claims.names | claims.proctors
        if (nick := name.lower().strip("[]").replace(" ", "_")) in nicks
    ]
    alike = [
        (nick, name) for name in claims.names for nick in nicks if stem(nick).startswith(stem(name) or "?")
    ]
    for nick, name in (*exact, *(vote for vote, _ in votes.most_common()), *alike):
        names.setdefault(nick, (name, (name, True) not in names.values()))
    for one in said:
        if (renamed := FIND.renamed.match(one.rows[0])) and names.get(one.who, ("", False))[1]:
            names[renamed[1].lower().strip("[]")] = names[one.who]
    return names


def read_command(one: ChatLine, fight: str, bot: Collection[str]) -> list[str]:
    """Give a line's words from the command on, or none if the bot would not take it for one of this fight."""
    text = without_asides(one.rows[0])
    to = FIND.addressed.match(text)
    addressed = bool(to and stem(to[1]) and stem(to[1]) in bot)
    text = to[2] if addressed else text
    unmarked = FIND.prefix.sub("", text)
    said = [word for word in words(unmarked) if word not in ("please", "pls", "plz", fight)]
    said = said[:1] if len(said) == 2 and said[1] in bot else said
    if one.action or not said or re.fullmatch("f[0-9]+", "".join(said[1:2])):
        return []
    is_plain = text[:1].isalnum() and "?" not in text and not (said[1:] and FIND.no_words.match(said[0]))
    return said if unmarked != text or (is_plain and (addressed or one.in_private)) else []
