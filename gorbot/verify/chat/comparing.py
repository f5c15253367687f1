"""The comparison from end to end: read the logs, find the bot and the player, and hold each against the file."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from gorbot.base.text import squash
from gorbot.verify.chat import tags
from gorbot.verify.chat.claims import Claims
from gorbot.verify.chat.discord import is_from_discord, may_be_typed, read_discord
from gorbot.verify.chat.findings import Comparison, Unclear, listed, say
from gorbot.verify.chat.layouts import DAY, OWNER, PAGE, ChatLine, read_chat, split_record
from gorbot.verify.chat.people import View, compare_acts, is_a_move
from gorbot.verify.chat.places import mark_relayed, name_nicks, place, read_command
from gorbot.verify.chat.shared import FIND
from gorbot.verify.chat.tags import Tagged, stem
from gorbot.verify.chat.terms import compare_terms, take_invitation
from gorbot.verify.chat.unheard import look_for_commands, look_for_outsiders, look_for_unheard

NOBODY = "nobody"  # what an onlooker gives as their name
MAX_TAGGED, MAX_SAID, MORE_EACH = 2000, 20_000, 10  # lines about the fight, and so many more for each entry


def compare(
    claims: Claims, logs: Mapping[str, str], bot: Collection[str] = (), me: Collection[str] = ()
) -> Comparison:
    """Compare each file's text, given by its name. Raise Unclear rather than guess, or compare nothing."""
    result, fight = Comparison(claims.fight.id), claims.fight
    copied = {file for file, text in logs.items() if is_from_discord(claims, text)}
    result.on_discord = bool(copied)
    result.may_be_typed = any(may_be_typed(claims, text) for text in logs.values())
    messages, everyones = _read(claims, logs, copied)
    ours = [one for one in everyones if one.fight == fight.id.lower()]
    _require_at_most(claims, len(ours), MAX_TAGGED)
    bare = {
        seal.lower()
        for one in messages
        if not one.relayed
        for seal in FIND.bare_seal.findall(f"{one.head} {one.text}")
    }
    seals = {*(one.seal for one in ours), *bare}.intersection(claims.seals)
    result.seal = max(seals, key=claims.seals.__getitem__, default=None)
    result.compared.update(["seal"] * len(seals))
    if not (ours or seals or (bare and len(messages) <= 3 and not everyones)):
        raise Unclear(say("no_lines", fight=fight.id))
    if not ours:
        if not seals:
            result.find("unknown_seal", fight.length)
        return result
    stems = {"", *(map(stem, bot) if bot else tags.find_bot(claims, ours))}
    if not (tagged := [one for one in ours if stem(one.message.nick) in stems]):
        raise Unclear(say("silent_bot", nicks=listed(bot), fight=fight.id), "bot")
    if (
        not seals
        and any(one.seal for one in tagged)
        and not any(tags.names_them(claims, one) for one in tagged)
    ):
        raise Unclear(say("another_fight", fight=fight.id))
    result.bot = list(dict.fromkeys(one.message.nick.lstrip("~&@%+") for one in tagged))
    if others := [one.message.nick for one in ours if stem(one.message.nick) not in stems]:
        result.notes.append(say("others", fight=fight.id, nicks=listed(others)))
    heard = [one for one in messages if stem(one.to) in stems]  # a /msg to another may hold a password
    _compare(claims, heard, everyones, stems, me, result)
    result.mismatches.sort(key=lambda finding: finding.entry)
    result.doubts.sort(key=lambda finding: not finding.seen)
    return result


def _read(
    claims: Claims, logs: Mapping[str, str], copied: Collection[str]
) -> tuple[list[ChatLine], list[Tagged]]:
    """Give the messages and the tagged lines, less those of other days, when the number was another fight's."""
    first, last = claims.fight.opened_at // 1000, claims.fight.last_at // 1000
    over = f"[{claims.fight.id} over]"
    for file in (file for file, text in logs.items() if file not in copied and FIND.transcript.search(text)):
        raise Unclear(say("a_transcript", file=file))
    messages = list[ChatLine]()
    for file, whole in logs.items():
        record, text = split_record(file, whole)
        messages += record
        messages += read_discord(claims, file, text) if file in copied else read_chat(file, text, first)
    mark_relayed(claims, messages)
    tagged = list(tags.tagged_lines(messages))

    def is_near(one: ChatLine) -> bool:  # a later dispute shows that the file is out of date
        time = one.time or 0
        return time < 2 * DAY or (first - 2 * DAY < time and (time < last + 2 * DAY or over in one.text))

    if any(one.seal in claims.seals and not is_near(one.message) for one in tagged):  # its dates are not true
        return messages, tagged
    return list(filter(is_near, messages)), [one for one in tagged if is_near(one.message)]


def _require_at_most(claims: Claims, count: int, most: int) -> None:
    if count > (most := most + MORE_EACH * claims.fight.length):
        raise Unclear(say("too_many", most=f"{most:,}", fight=claims.fight.id))


def _compare(
    claims: Claims,
    heard: Sequence[ChatLine],
    everyones: Sequence[Tagged],
    bot: Collection[str],
    me: Collection[str],
    result: Comparison,
) -> None:
    fight, bots = claims.fight, [one for one in everyones if stem(one.message.nick) in bot]
    relayed = dict.fromkeys(one for one in heard if one.relayed and (one.via or stem(one.nick) in bot))
    heard = [one for one in heard if one not in relayed]
    tagged = [one for one in bots if one.fight == fight.id.lower()]
    by_message = {one.message: one for one in (*bots, *tagged) if one.fight[0] == "f"}
    people = [one for one in heard if one.to or not (one in by_message or stem(one.nick) in bot)]
    names = _who(claims, heard, people, tagged, me, result)
    alone = all(one.fight == fight.id.lower() for one in everyones)
    borrowed = any((new := FIND.renamed.match(one.rows[0])) and stem(new[1]) in bot for one in people)
    missing = list(tags.compare_challenge(claims, tagged, tags.stream(heard), result))
    tags.compare_tagged(claims, tagged, result, alone, borrowed)
    place(claims, heard, by_message, bot)
    theirs = [one for one in people if one.low < one.high and one.who in names]
    tapped = any(PAGE in claims.vias[name] for name in result.me or (one.relayed for one in relayed))
    result.only_scores = not (theirs or tapped or any(one.is_receipt for one in tagged))
    if result.only_scores:
        return
    _require_at_most(
        claims, len(theirs) + sum(one.low < one.high and stem(one.nick) in bot for one in heard), MAX_SAID
    )
    receipts = {one.message for one in bots if one.is_receipt and one.fight != fight.id.lower()}
    view = View(
        claims,
        result,
        alone,
        {one.twin: one.text for one, then in pairwise(heard) if then in receipts},
        list(relayed),
    )
    for one in theirs:
        (one.name, one.sure), one.command = names[one.who], read_command(one, fight.id.lower(), bot)
    for one in (one for one in heard if one.mark or one.low < one.high):
        view.said[one.name].append(one)
    result.nicks = [one.nick for one in theirs if one.name in result.me and one.sure and not one.to]
    mine = result.me or [
        name for name in claims.names if name in fight.players and not (me or result.on_discord)
    ]
    opens = {one.message for one in bots if one.mark == tags.CHALLENGE and one.fight != view.id}
    take_invitation(view, heard, opens, mine)
    compare_acts(view, mine)
    compare_terms(view)
    for name in mine if claims.whole else ():
        look_for_unheard(view, name)
    for name in dict.fromkeys([*mine, *fight.players]):
        if claims.whole or name not in mine:
            look_for_commands(view, name, name in mine)
    look_for_outsiders(view, heard, bot)
    if not result.me and (
        unplaced := [one for one in result.doubts if one.key in ("no_move", "no_act", "no_tap")]
    ):
        result.doubts = [one for one in result.doubts if one not in unplaced]
        result.find("whose", 0)
    if mine and not claims.whole:
        result.find("copy", 0)
    last = claims.results.get(max(claims.marks, default=0))
    if claims.results.get(claims.seals.get(result.seal or "", 0)) != last:
        result.find("no_result", fight.length, None, last or "")
    for what in missing if not result.me or set(result.me) & set(list(fight.players)[:2]) else ():
        result.find("no_challenge", 1, what=what)


def _who(
    claims: Claims,
    heard: Sequence[ChatLine],
    people: Sequence[ChatLine],
    tagged: Sequence[Tagged],
    me: Collection[str],
    result: Comparison,
) -> dict[str, tuple[str, bool]]:
    """Settle whose log it is by who talks to the bot in private. A host could swap the receipts."""
    names, receipts = name_nicks(claims, people, tagged), {one.message for one in tagged if one.is_receipt}
    public = {one.message.file for one in tagged if not one.is_receipt and one.mark != "over"}
    private = {one.file for one in heard if one.nick.lstrip("~&@%+") in result.bot} - public
    moving = {one for one, then in pairwise(heard) if then in receipts and is_a_move(claims, one.text)}
    moving = {one for one in moving if not one.on_discord}  # there a receipt comes amid anyone's lines
    votes = Counter(
        one.who for one in people if not one.to and (one in moving or one.file in private or one.via)
    )
    top = max(votes, key=lambda nick: (nick in names, votes[nick]), default="")
    name = names[top][0] if top in names and names[top][0] in claims.names else None
    own = [nick for nick in votes if stem(nick).startswith(stem(top)) or names.get(nick, [""])[0] == name]
    own += votes if any(one.via for one in people) else ()  # a name on the page need not be like the nick
    result.me += [] if me else [name] if name else tags.whose_receipts(claims, tagged)
    # Whoever asked to join is not in the file, if each who is in it has a nick already.
    asked = [one.nick for one in people if FIND.joining.match("".join(read_command(one, "", ())[:1]))]
    strangers = [
        nick.lstrip("~&@%+") for nick in asked if {*claims.names} <= {one for one, _ in names.values()}
    ]
    for given in (given for given in me if given.lower() != NOBODY):
        exact = [name for same in (str.lower, squash) for name in claims.names if same(name) == same(given)]
        name = exact[0] if exact else names.get(given.lower(), [""])[0]
        if not (name := name or given * (given.lower() in map(str.lower, strangers))):
            raise Unclear(say("which_player", names=listed(claims.names)), "me")
        names[given.lower()] = (name, True)
        result.me += [name] * (name not in result.me)
    for nick in (*own, OWNER) if result.me else ():
        names[nick] = names[nick] if names.get(nick, ("", False))[1] else (result.me[0], True)
    return names
