"""Every kind of event that a fight's journal can hold. docs/transcripts.md specifies them for other programs.

No event holds an address, a host or an account, so a whole journal can be handed over.
"""

from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from pydantic import Field

from gorbot.fights.values import Cause as Cause
from gorbot.fights.values import Player as Player
from gorbot.fights.values import Terms as Terms
from gorbot.rules.model import Data, Fate, Frozen, Kind, Lapse, Order, Score

FORMAT = 3  # the one that is written; every earlier one is read

Motion: TypeAlias = Literal["draw", "pause", "resume"]
Office: TypeAlias = Literal["caller", "judge"]
Via: TypeAlias = Literal["", "page", "button"]  # how a move came, if not as a line typed in the chat
How: TypeAlias = Literal["win", "escape", "draw", "void", "withdrawn", "declined", "lapsed"]


class Event(Frozen):
    private: ClassVar[bool] = False  # withheld from transcripts until the fight ends
    worded: ClassVar[bool] = True  # whether the catalogue may have a sentence for it
    said: str = ""  # that sentence, as it was when it happened


class Opened(Event):
    worded = False
    kind: Literal["opened"] = "opened"
    format: int = FORMAT
    fight: int
    channel: str
    contest: Kind
    pack: str
    version: int
    tables: Data
    terms: Terms
    seed_hash: str
    by: str  # a fighter, or the proctor who runs it
    players: tuple[Player, ...]
    part_of: str = ""  # the tournament or title for which both have agreed to it beforehand
    at_stake: str = ""  # as the channel was told
    publish: Literal["", "results", "scenes"] = ""
    channel_name: str = ""  # what people then called it, if `channel` is a number


class Upgraded(Event):
    """A fight that was opened in an earlier format goes on in this one."""

    worded = False
    kind: Literal["upgraded"] = "upgraded"
    format: int


class Seeded(Event):
    private = True
    worded = False
    kind: Literal["seeded"] = "seeded"
    seed: str


class Accepted(Event):
    kind: Literal["accepted"] = "accepted"
    player: Player
    text: str  # the line, as `dice_text` gives it; as typed in format 1


class Mustered(Event):
    kind: Literal["mustered"] = "mustered"
    name: str
    time: int


class Lucked(Event):
    kind: Literal["luck"] = "luck"
    name: str
    text: str


class Joined(Event):
    kind: Literal["joined"] = "joined"
    player: Player
    admitted_by: tuple[str, ...] = ()  # one for each side, or a proctor


class Left(Event):
    kind: Literal["left"] = "left"
    name: str
    fate: Fate
    slain: bool = False  # in another fight, while this one was adjourned


class Automated(Event):
    kind: Literal["auto"] = "auto"
    name: str


class Standing(Event):
    """A fighter's standing orders as they now are, the newest first."""

    private = True
    kind: Literal["standing"] = "standing"
    name: str
    text: str
    orders: tuple[str, ...]


class Commanded(Event):
    """A fighter's command to the rules, as the parser saw it. Its `Played` comes next."""

    private = True
    worded = False
    kind: Literal["commanded"] = "commanded"
    name: str
    verb: str
    text: str
    args: str  # the part of it that the rules read


class Whispered(Event):
    """A private line that changed nothing, and the bot's answer."""

    private = True
    worded = False
    kind: Literal["whispered"] = "whispered"
    name: str
    text: str
    answer: str
    hint: str = ""  # the name of an answer that is given once in a fight
    revealed: str = ""  # the exact text of a blind reveal that holds no legal move; `Slipped` follows


class Committed(Event):
    private = True
    worded = False
    kind: Literal["committed"] = "committed"
    name: str
    round: int
    text: str
    digest: str
    via: Via = ""


class Unblinded(Event):
    """All commitments are in, and reveals may begin."""

    worded = False
    kind: Literal["commitments"] = "commitments"
    round: int
    digests: dict[str, str]
    lapses: dict[str, Lapse] = {}


class Slipped(Event):
    """A reveal matched its commitment, and held no legal move."""

    kind: Literal["slipped"] = "slipped"
    name: str
    round: int
    voids: bool = False  # the round is committed afresh; otherwise this fighter has no order in it


class Locked(Event):
    private = True
    worded = False
    kind: Literal["locked"] = "locked"
    name: str
    round: int
    text: str
    order: Order
    label: str
    revealed: str = ""  # in a blind fight, the exact text that was hashed
    lacking: str = ""  # what is still owed, when the order is only a part
    via: Via = ""


class Cued(Event):
    """The round is locked."""

    worded = False
    kind: Literal["cued"] = "cued"
    round: int
    writers: tuple[str, ...]
    lapses: dict[str, Lapse] = {}


class Briefed(Event):
    private = True
    worded = False
    kind: Literal["briefed"] = "briefed"
    name: str
    text: str


class Posed(Event):
    worded = False
    kind: Literal["posed"] = "posed"
    name: str
    text: str
    action: bool = False  # typed as /me
    more: bool = False  # marked as continuing
    linger: int = 0  # milliseconds to wait for an unmarked next part
    # A "tail" came after the call; an "order" was declared openly. A post at sea, and all of format 1, has none.
    part: Literal["", "pose", "call", "tail", "order"] = ""
    was: int = 0  # the entry that held this line before `!done` made it count
    bare: str = ""  # the text without its asides, if it has any
    via: Via = ""  # of an order
    joins: bool = False  # it is the rest of its writer's last line, which a client split


class Reacted(Event):
    """Writing in character that is no pose."""

    worded = False
    kind: Literal["reacted"] = "reacted"
    name: str
    text: str
    action: bool = False
    last_words: bool = False  # its writer is out, or the fight is over
    bare: str = ""  # the text without its asides, if it has any
    joins: bool = False


class Talked(Event):
    private = True
    worded = False
    kind: Literal["talked"] = "talked"
    name: str
    text: str
    action: bool = False
    held: bool = False  # it came in its writer's turn, and `!done` would make it count
    unmarked: bool = False  # it reads as a pose, but lacks the mark that its writer has put on others
    joins: bool = False
    edits: int = 0  # if this is a message as its writer has since changed it, the first entry that it made


class Finished(Event):
    kind: Literal["finished"] = "finished"
    name: str
    skipped: bool = False


class Played(Event):
    worded = False
    kind: Literal["played"] = "played"
    cause: Cause
    state: Data = {}  # the whole game: at the start, and always in format 1
    changes: tuple[list[Any], ...] = ()  # otherwise, as in changes.py
    rolls: tuple[tuple[int, int], ...] = ()  # (sides, face)
    mark: str = ""
    score: tuple[Score, ...] = ()  # where the channel is shown it, and always in format 1
    call: str = ""
    unquoted: str = ""  # the call without a judge's words, if it may quote any
    phrases: tuple[str, ...] = ()  # the variants used, so that the channel does not soon hear them again
    line: str = ""
    why: tuple[str, ...] = ()
    prompt: str = ""
    idle: bool = False  # nobody attacked in this round
    rescored: bool = False  # the score changes, though the step has no mark


class Sealed(Event):
    """A newer seal for the same round, so that the channel hears of a deed under one."""

    worded = False
    kind: Literal["sealed"] = "sealed"


class Claimed(Event):
    kind: Literal["claimed"] = "claimed"
    name: str


class Voted(Event):
    kind: Literal["voted"] = "voted"
    name: str
    motion: Motion


class Halted(Event):
    kind: Literal["halted"] = "halted"
    how: Literal["paused", "adjourned"]
    silent: tuple[str, ...] = ()  # whose silence stopped it, if another was waiting


class Resumed(Event):
    kind: Literal["resumed"] = "resumed"


class Reminded(Event):
    worded = False
    kind: Literal["reminded"] = "reminded"
    text: str


class Seen(Event):
    kind: Literal["seen"] = "seen"
    name: str
    present: bool


class Clocked(Event):
    worded = False
    kind: Literal["clock"] = "clock"
    running: bool


class Stood(Event):
    """Time that is charged to nobody."""

    kind: Literal["stood"] = "stood"
    time: int
    why: Literal["away", "queue", "extended", "post"]


class Ruled(Event):
    kind: Literal["ruled"] = "ruled"
    by: str
    ruling: str
    detail: str = ""
    reason: str = ""
    name: str = ""  # the fighter who is ejected, or whose seat changed hands


class Affected(Event):
    """The next ruling goes against these fighters, and is not one that its proctor may simply make."""

    kind: Literal["affected"] = "affected"
    names: tuple[str, ...]
    assented: bool = False


class Nominated(Event):
    kind: Literal["nominated"] = "nominated"
    name: str
    office: Office
    by: str
    group: tuple[str, ...] = ()
    agreed: bool = False  # the fighters' consent is not needed, or is now complete


class Consented(Event):
    kind: Literal["consented"] = "consented"
    name: str


class Appointed(Event):
    kind: Literal["appointed"] = "appointed"
    name: str


class Dismissed(Event):
    kind: Literal["dismissed"] = "dismissed"
    name: str
    office: Office
    why: Literal["declined", "vanished", "replaced", "resigned"]


class Ended(Event):
    kind: Literal["ended"] = "ended"
    how: How
    winners: tuple[str, ...] = ()
    fates: dict[str, Fate] = {}
    by: str = ""
    reason: str = ""
    seed: str
    score: tuple[Score, ...] = ()
    unrated: dict[str, str] = {}  # whose rating it leaves alone, and why
    aside: str = ""  # that, in words
    phrases: tuple[str, ...] = ()


class Unlisted(Event):
    """A fight that was opened as a public one no longer is. It does not say at whose wish."""

    kind: Literal["unlisted"] = "unlisted"


class Argued(Event):
    """The words of the dispute that comes next."""

    private = True
    kind: Literal["argued"] = "argued"
    name: str
    text: str


class Disputed(Event):
    kind: Literal["disputed"] = "disputed"
    name: str
    reason: str = ""  # only in format 1
    unheard: bool = False  # its writer was ignored or not in the channel, so the bot does not repeat it


class Reviewed(Event):
    kind: Literal["reviewed"] = "reviewed"
    by: str
    upheld: bool
    reason: str
    restores: bool = False  # it upholds a result that had been voided


class Revived(Event):
    kind: Literal["revived"] = "revived"
    by: str
    name: str


_Entering: TypeAlias = Opened | Upgraded | Seeded | Accepted | Mustered | Lucked | Joined | Left | Unlisted
_Moving: TypeAlias = (
    Automated | Standing | Commanded | Whispered | Committed | Unblinded | Slipped | Locked | Cued | Played
)
_Writing: TypeAlias = Briefed | Posed | Reacted | Talked | Finished
_Timing: TypeAlias = Sealed | Claimed | Voted | Halted | Resumed | Reminded | Seen | Clocked | Stood
_Ruling: TypeAlias = Ruled | Affected | Nominated | Consented | Appointed | Dismissed
_Ending: TypeAlias = Ended | Argued | Disputed | Reviewed | Revived
AnyEvent: TypeAlias = Annotated[
    _Entering | _Moving | _Writing | _Timing | _Ruling | _Ending, Field(discriminator="kind")
]

PRIVATE_KINDS = frozenset(
    event.model_fields["kind"].default for event in Event.__subclasses__() if event.private
)


def is_passing(event: AnyEvent) -> bool:
    """Say whether it only adds to the log, and so may come at any time, even after the end."""
    if isinstance(event, Whispered):
        return bool(event.hint)
    return isinstance(event, Reacted | Talked | Upgraded) or (
        isinstance(event, Posed) and event.part == "tail"
    )
