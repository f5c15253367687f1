"""Finding out whether a channel that has refused a line refuses that text, or the bot."""

from dataclasses import dataclass, field
from enum import Enum, auto

from gorbot.platforms.irc.in_flight import Sent
from gorbot.platforms.irc.pacer import Piece
from gorbot.platforms.irc.refusals import Rejection

FIRST_PAUSE = 1.0  # seconds
LONGEST_PAUSE = 60.0
# Said only where the line itself will not pass. There are two, in case a filter dislikes one of them as well.
STAND_INS = ("(The channel refused a line of mine.)", "...")


class Form(Enum):
    WHOLE = auto()
    FALLBACK = auto()
    STAND_IN = auto()
    LAST = auto()  # the stand-in passed, perhaps only because a mute ran out at that moment


def fallback(piece: Piece) -> str | None:
    """Give a line from its tag on, if prose comes before that. The earlier pieces of a long message have no tag."""
    tag = piece.message.said.tag
    return piece.text[at:] if tag and (at := piece.text.rfind(tag)) > 0 else None


@dataclass
class Gag:
    """The lines that one channel has refused. The first is tried in ever plainer forms, and the rest wait."""

    reason: str
    try_at: float
    held: list[Piece] = field(default_factory=list)
    trial: Sent | None = None
    form: Form = Form.WHOLE
    rounds: int = 0
    stale: bool = False  # the channel has changed since the trial was sent

    def text(self) -> str:
        piece = self.held[0]
        if self.form is Form.STAND_IN:
            return STAND_INS[self.rounds % len(STAND_INS)]
        return piece.text if self.form is Form.WHOLE else fallback(piece) or piece.text

    def passed(self) -> bool:
        """Note that the channel took the trial, and say whether that was the line itself and not a stand-in."""
        self.trial = None
        if self.form is not Form.STAND_IN:
            return True
        self.form, self.stale = Form.WHOLE if self.stale else Form.LAST, False
        return False

    def failed(self, rejection: Rejection, now: float) -> bool:
        """Note that the channel refused the trial, and say whether the line will never pass."""
        self.trial, self.reason = None, rejection.reason
        if self.stale:
            self.form, self.stale = Form.WHOLE, False
        elif self.form is Form.STAND_IN or not rejection.may_be_the_text:
            self.rounds += 1
            self.form, self.try_at = Form.WHOLE, now + min(LONGEST_PAUSE, 5 * self.rounds)
        elif self.form is Form.LAST:
            return True
        else:
            self.form = Form.FALLBACK if self.form is Form.WHOLE and fallback(self.held[0]) else Form.STAND_IN
        return False

    def start_again(self, now: float) -> None:
        """Try the whole line again, since the channel has changed and what it refused before proves nothing."""
        self.try_at, self.stale = now, self.trial is not None
        if not self.stale:
            self.form = Form.WHOLE
