"""The little that the checks remember, beyond the fight itself."""

from dataclasses import dataclass, field

from gorbot.fights import events as ev
from gorbot.fights.clocks import LAPSE_WARNING
from gorbot.fights.journal import Entry
from gorbot.fights.state import Fight, Phase
from gorbot.fights.voices import holdouts, voters
from gorbot.journal.withholding import WITHHELD
from gorbot.verify import old_formats as old


class Wrong(Exception):
    """Its text says what the bot would not have done."""


def require(true: object, otherwise: str) -> None:
    if not true:
        raise Wrong(otherwise)


def refuse(problem: str | None) -> None:
    if problem:
        raise Wrong(problem)


@dataclass
class Trail:
    """A copy that is not `whole` lacks the private entries, so its `fight` knows of no waiting move."""

    fight: Fight
    whole: bool
    at: int  # of the entry being checked
    # The last two public entries, each with the fight before it.
    public: list[tuple[Entry, Fight]] = field(default_factory=list)
    arguing: str | None = None  # whose dispute must come next
    slipping: str | None = None  # whose slip must come next
    commanded: ev.Commanded | None = None  # the command that must be played next
    claimed_at: int | None = None
    revealed_at: int | None = None  # when a halt for reveals last came to an end
    upgraded_at: int = 0  # that entry's number
    posted: dict[str, str] = field(default_factory=dict)  # the last commitments that the channel saw
    # Those who go out together are judged by the fight as it stood before the first of them went.
    forfeiting: set[str] = field(default_factory=set)
    _old: old.Writing = field(default_factory=old.Writing)

    def reach(self, fight: Fight, entry: Entry) -> None:
        if entry.at != self.at:
            self.forfeiting = set()
        self.fight, self.at = self._old.as_released(fight), entry.at

    def note(self, entry: Entry, new_wait: bool) -> None:
        event = entry.event
        self.arguing = event.name if isinstance(event, ev.Argued) else None
        self.slipping = event.name if isinstance(event, ev.Whispered) and event.revealed else None
        self.commanded = event if isinstance(event, ev.Commanded) else None
        if isinstance(event, ev.Claimed):
            self.claimed_at = entry.at
        if self.fight.awaits_reveals and (isinstance(event, ev.Cued) or getattr(event, "voids", False)):
            self.revealed_at = entry.at
        self._old.note(self.fight, event, entry.at, new_wait)
        if isinstance(event, ev.Upgraded):
            self.upgraded_at = entry.n
        elif not event.private:
            self.public = [*self.public[-1:], (entry, self.fight)]
        if isinstance(event, ev.Unblinded):
            self.posted = event.digests
        elif isinstance(event, ev.Resumed):
            self.forfeiting, self.revealed_at, self.claimed_at = set(), None, None

    @property
    def time(self) -> int:
        return self.fight.time(self.at)

    def just(self, back: int = 1) -> ev.AnyEvent | None:
        """A public event before this one, if it can be of the same decision: those share their time."""
        entry = self.public[-back][0] if len(self.public) >= back else None
        return entry.event if entry and entry.at == self.at else None

    def ruling(self, kind: str, back: int = 1) -> ev.Ruled | None:
        event = self.just(back)
        return event if isinstance(event, ev.Ruled) and event.ruling == kind else None

    def is_carried(self, motion: ev.Motion) -> bool:
        agreeing = voters(self.fight, motion)
        return bool(self.ruling(motion) or (agreeing and not holdouts(self.fight, agreeing)))

    def is_left_too_long(self) -> bool:
        warned = self.fight.lapse_warned_at
        return warned is not None and self.at >= warned + LAPSE_WARNING

    def knows_voices(self) -> bool:
        """Say whether this copy shows who has a say. An uninvited joiner gains one by a move, which may be withheld."""
        return self.whole or self.fight.uninvited <= self.fight.fought

    def lacks(self, *texts: str) -> bool:
        """Say whether this is a public copy that withholds words from any of these."""
        return not self.whole and any(WITHHELD in text for text in texts)

    def require_started(self) -> None:
        require(self.fight.phase is not Phase.CHALLENGE, "the fight had not started")

    def require_under_way(self) -> None:
        self.require_started()
        require(not self.fight.halt, f"the fight was {self.fight.halt}")

    def require_open_to_reveals(self) -> None:
        if not self.fight.awaits_reveals:
            self.require_under_way()

    def require_standing(self, name: str) -> None:
        require(name in self.fight.players and name not in self.fight.fates, f"{name} was not fighting")

    def require_neutral(self, name: str) -> None:
        require(name, "it does not say who ruled")
        require(name not in self.fight.players, f"{name} is a fighter, and so cannot rule or officiate")
