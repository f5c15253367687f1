"""Who in a chat log is the bot, which of its lines are about this fight, and whose log it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from gorbot.chat.parsing import for_journal
from gorbot.fights.dice import dice_text
from gorbot.rules.text import clip, squash
from gorbot.transcripts.chat_claims import Claims, seal_in
from gorbot.transcripts.chat_lines import NAMELESS, OWNER, ChatLine

NOBODY = "nobody"  # what an onlooker gives as their name
CHALLENGE = "challenge"  # stands for a mark on the line that opens a fight
BEFORE_RECEIPT = 2000  # lines, in which the move that it answers is looked for

RECEIPT = re.compile(r"\[F\d+ R\d+\] (?=locked: |committed: )")


class Unclear(Exception):
    """The chat log cannot be compared as it is. Its text says what to give."""


@dataclass(frozen=True, slots=True)
class Tagged:
    at: int  # its place among all the lines
    line: ChatLine
    mark: str
    words: str

    @property
    def seal(self) -> str:
        return seal_in(self.words)

    @property
    def is_receipt(self) -> bool:
        return self.words.startswith(("locked: ", "committed: "))


def key(text: str) -> str:
    """What is left of a line whichever client, encoding or journal it has been through."""
    return dice_text(for_journal(text.removeprefix("/me ")))


def tagged_lines(claims: Claims, lines: Sequence[ChatLine]) -> list[Tagged]:
    """Whoever said them."""
    fight, found = claims.fight.id, []
    tag, challenge = re.compile(rf"\[{fight} (\w+)\] (.+)"), re.compile(rf'[^:"]*\({fight}: (rules=.*)')
    for at, line in enumerate(lines):
        if fight not in line.text or line.nick == OWNER:
            continue
        text = " ".join(line.text.split())
        if opens := challenge.match(text):
            found.append(Tagged(at, line, CHALLENGE, opens[1].partition(f" [{fight} ")[0]))
        if (said := tag.search(text)) and not said[2].startswith("write:"):
            found.append(Tagged(at, line, said[1], said[2]))
    return found


def unmasked(claims: Claims, lines: Sequence[ChatLine]) -> Iterator[ChatLine]:
    """Whoever takes the bot's nick while it is away keeps their own name here, until the bot shows a new seal."""
    first = {one.seal: one for one in reversed(tagged_lines(claims, lines)) if one.seal in claims.seals}
    proofs, bot = {one.at for one in first.values()}, {_stem(one.line.nick) for one in first.values()}
    borrowed: dict[tuple[str, str], str] = {}  # by file and nick
    free: set[tuple[str, str]] = set()  # or anyone could write an action that reads like a change of nick
    for at, line in enumerate(lines):
        held, taken = (line.file, line.who), (line.file, line.becomes.lower())
        if at in proofs:
            borrowed.pop(held, None)
        nick = borrowed.get(held, line.nick)
        free.discard(held)
        if line.becomes or line.quits:
            borrowed.pop(held, None)
            free.add(held)
        if taken in free and _stem(line.becomes) in bot and _stem(nick) not in bot:
            borrowed[taken] = nick
        yield line if nick == line.nick else replace(line, nick=nick)


def find_bot(claims: Claims, lines: Sequence[ChatLine], tagged: Sequence[Tagged]) -> set[str]:
    """Its nicks. Others can only repeat a seal, so the bot is whoever says the true ones first."""
    first: dict[str, str] = {}
    for one in tagged:
        if one.seal in claims.seals:
            first.setdefault(one.seal, one.line.who)
    votes = Counter(first.values()) or Counter({one.line.who: 1 for one in tagged})
    best = max(votes.values())
    leaders = [who for who in votes if votes[who] == best]
    # A false seal for these same fighters is what a lying bot would say, so that is never passed over unasked.
    fighters = list(claims.names)[:2]
    false = {
        (one.line.who, one.seal)
        for one in tagged
        if one.seal and one.seal not in claims.seals and all(name in one.words for name in fighters)
    }
    rivals = [who for who, count in Counter(who for who, _ in false).items() if count >= max(best, 2)]
    if len({_stem(who) for who in leaders + rivals}) > 1:
        nicks = _listed({one.line.nick: None for one in tagged if one.line.who in leaders + rivals})
        raise Unclear(f"I cannot tell which of {nicks} is the bot. Give its nick with --bot")
    bot = {who for who in [*votes, *rivals] if _stem(who) == _stem(leaders[0])}
    for line in lines:  # only forwards, since anyone can write an action that reads like a change of nick
        if line.becomes and line.who in bot:
            bot.add(line.becomes.lower())
    return bot


def _stem(nick: str) -> str:
    return squash(nick).rstrip("0123456789")


def _listed(names: Iterable[str]) -> str:
    return ", ".join(clip(name) for name in list(names)[:8])


def of_this_fight(claims: Claims, tagged: Sequence[Tagged]) -> tuple[list[Tagged], set[str]]:
    """The bot's lines without those of another fight that had the same number; and the days of this one."""
    runs = _runs(claims, tagged)
    true = [run for run in runs if any(one.seal in claims.seals for one in run)]
    other = [run for run in runs if true and run not in true and any(one.seal for one in run)]
    days = claims.days() - {one.line.day for run in other for one in run}
    days |= {"", *(one.line.day for run in true for one in run if one.seal in claims.seals)}
    return [one for run in runs if run not in other for one in run if one.line.day in days], days


def _runs(claims: Claims, tagged: Sequence[Tagged]) -> list[list[Tagged]]:
    """The lines, cut wherever a fight starts afresh."""
    runs: list[list[Tagged]] = []
    seals: set[str] = set()
    mark, true = "", False  # of the last score in this run; whether any of its seals is the file's
    for one in tagged:
        last = runs[-1][-1].line if runs else None
        starts = one.mark == CHALLENGE or (one.mark == "R0" and mark != "R0" and one.seal not in seals)
        starts = bool(mark) and (starts or (mark == "over" != one.mark and not one.is_receipt))
        # Or a host could start "another fight" in the middle of this one, and lie in that.
        running = true and mark != "over" and last is not None and last.day == one.line.day
        if last is None or last.file != one.line.file or (starts and not running):
            runs.append([])
            seals, mark, true = set(), "", False
        runs[-1].append(one)
        if one.seal:
            seals.add(one.seal)
            true |= one.seal in claims.seals
            mark = mark if one.words.startswith("reveal:") else one.mark
    return runs


def find_player(
    claims: Claims, lines: Sequence[ChatLine], tagged: Sequence[Tagged], bot: Collection[str]
) -> str | None:
    """By the nick that talks to the bot in private. Never by the receipts, since a host could swap those."""
    public = {one.line.file for one in tagged if not one.is_receipt and one.mark != "over"}
    private = {line.file for line in lines if line.who in bot} - public
    moves = {key(typed.text) for typed in claims.typed if typed.sort == "move"}
    said = [line for one in tagged if one.is_receipt for line in before_receipt(lines, one, bot)]
    nicks = {line.nick for line in said if line.file in private or key(line.text) in moves}
    if not said:  # some rulesets have no receipts
        nicks = {line.nick for line in lines if line.file in private and line.who not in bot}
        nicks = nicks if len({_stem(nick) for nick in nicks} - {""}) == 1 else set()
    names = {name for nick in nicks - {OWNER, NAMELESS} if (name := name_of(claims, lines, nick))}
    return names.pop() if len(names) == 1 else None


def before_receipt(lines: Sequence[ChatLine], receipt: Tagged, bot: Collection[str]) -> list[ChatLine]:
    """What people said since the receipt of an earlier round, the newest first."""
    said = []
    own = RECEIPT.search(receipt.line.text)
    for at in reversed(range(max(0, receipt.at - BEFORE_RECEIPT), receipt.at)):
        line = lines[at]
        earlier = RECEIPT.search(line.text) if line.who in bot else None
        if line.file != receipt.line.file or (earlier and own and earlier[0] != own[0]):
            break
        if may_be_heard(line, bot):
            said.append(line)
    return said


def may_be_heard(line: ChatLine, bot: Collection[str]) -> bool:
    """Whether a person said it where the bot could hear. A /msg to anyone else may hold a password."""
    return bool(line.text) and line.who not in (*bot, NAMELESS) and line.to.lower() in (*bot, "")


def name_of(claims: Claims, lines: Sequence[ChatLine], nick: str) -> str | None:
    """The name in the fight: the nick itself, or else that of the one person whose channel lines it said."""
    for same in (str.lower, squash):
        if found := [name for name in claims.names if same(name) == same(nick)]:
            return found[0]
    writers = defaultdict(set)
    for typed in claims.typed:
        if typed.sort in ("pose", "accept"):
            writers[key(typed.text)].add(typed.name)
    written = (writers.get(key(line.text), ()) for line in lines if line.who == nick.lower())
    names = {name for those in written if len(those) == 1 for name in those}
    return names.pop() if len(names) == 1 else None


def which_player(claims: Claims, may_have_watched: bool = True) -> Unclear:
    onlooker = f"; or --me {NOBODY} if you only watched" * may_have_watched
    return Unclear(
        f"I cannot tell whose chat log this is. Give --me with one of {_listed(claims.names)}{onlooker}"
    )
