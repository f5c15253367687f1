"""Asking the server when users signed on, one at a time, and holding back the lines that depend on the answer."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import inf

from gorbot.base.token_bucket import TokenBucket
from gorbot.platforms.irc.roster import Roster
from gorbot.platforms.irc.sender import Sender
from gorbot.platforms.irc.wire import Received
from gorbot.platforms.seam import UNTOLD, Heard, Urgency, User

ANSWER_WITHIN = 20  # seconds
ASK_ANYWAY = 20  # even if the bot has not been idle
RETRY_AFTER = 2
ONE_LINE_IN = 3  # while other lines wait
NEWCOMERS_AT_ONCE = 4  # who are asked about out of turn, while questions keep within that share
HOLD_NEWCOMER = 5  # seconds for which lines wait for a time that is only wanted for later
MAX_HELD = 50  # lines from one user


@dataclass
class _Question:
    urgency: Urgency
    since: float
    held: list[Heard] = field(default_factory=list)
    give_up_at: float = inf
    held_since: float = inf

    @property
    def rank(self) -> int:
        """The question's place in the queue, in which a user whose lines are waiting comes first."""
        return Urgency.NOW + 1 if self.held else self.urgency


def _time_in(line: Received) -> int:
    """Give the sign-on time in a 317, or UNTOLD, since some servers give only the idle time."""
    told = len(line.params) > 4 and line.param(3).isdecimal() and len(line.param(3)) <= 12
    return int(line.param(3)) if told else UNTOLD


class SignOns:
    def __init__(
        self,
        roster: Roster,
        sender: Sender,
        lines_per_second: float,
        clock: Callable[[], float],
        heard: Callable[[Heard], None],
    ) -> None:
        self._roster = roster
        self._sender = sender
        self._spacing = ONE_LINE_IN / lines_per_second if lines_per_second else 0
        self._allowance = TokenBucket(NEWCOMERS_AT_ONCE, lines_per_second / ONE_LINE_IN)
        self._clock = clock
        self._heard = heard
        self._questions: dict[int, _Question] = {}  # by session
        self._asking: tuple[int, str] | None = None  # the session, and the nick that was given
        self._answer = UNTOLD  # so far
        self._last_asked = self._not_before = -inf

    def want(self, user: User, urgency: Urgency) -> None:
        question = self._questions.setdefault(user.session, _Question(urgency, self._clock()))
        question.urgency = max(question.urgency, urgency)
        if urgency is not Urgency.BEFORE_HEARING or not self._spacing:  # else other lines go first
            self._ask_next()

    def doubt(self, user: User) -> None:
        """Ask again about a user who is outside the channels, where a nick can change hands unseen."""
        if user.signed_on and self._roster.is_stranger(user):
            self.want(user, Urgency.BEFORE_HEARING)

    def pass_on(self, line: Heard) -> None:
        question = self._questions.get(line.user.session)
        if question is None:
            self._heard(line)
        else:
            question.held_since = min(question.held_since, self._clock())
            if len(question.held) < MAX_HELD:
                question.held.append(line)
            self._let_through(question)
            self._ask_next()

    def is_holding(self, user: User) -> bool:
        return user.session in self._questions and bool(self._questions[user.session].held)

    def _let_through(self, question: _Question) -> None:
        """Pass on a newcomer's lines after a short wait, since they are held only in case of a crash."""
        if question.urgency is Urgency.FOR_LATER and self._clock() >= question.held_since + HOLD_NEWCOMER:
            held, question.held = question.held, []
            for line in held:
                if user := self._roster.by_session.get(line.user.session):
                    self._heard(replace(line, user=user))

    def reset(self) -> None:
        self._questions, self._asking = {}, None

    def tick(self) -> None:
        if self._asking and self._clock() >= self._questions[self._asking[0]].give_up_at:
            self._settle(self._asking[0], UNTOLD)
        for question in list(self._questions.values()):
            self._let_through(question)
        self._ask_next()

    def _ask_next(self) -> None:
        now = self._clock()
        if self._asking or not self._questions or now < self._not_before:
            return
        busy = self._sender.backlog()
        newcomers = (one for one in self._questions.items() if one[1].urgency is Urgency.FOR_LATER)
        ahead = next(newcomers, None) if self._allowance.has_room(now) else None
        if busy and not ahead and now < self._last_asked + self._spacing:
            return
        session, question = ahead or max(self._questions.items(), key=lambda one: one[1].rank)
        idle = not self._spacing or (self._sender.is_idle() and not busy)
        overdue = now >= max(question.since, self._last_asked) + ASK_ANYWAY
        if (user := self._roster.by_session.get(session)) is None:
            del self._questions[session]
        elif ahead or question.rank >= Urgency.NOW or idle or overdue:
            self._asking, self._answer = (session, user.nick), UNTOLD
            question.give_up_at = min(question.give_up_at, now + ANSWER_WITHIN)
            line = f"WHOIS {user.nick} {user.nick}"  # only their own server knows
            if not ahead:  # a stream of newcomers must not take the others' turns
                self._last_asked = now
            if ahead or busy:
                self._allowance.spend(now)
            self._sender.command(line)

    def observe(self, line: Received) -> bool:
        """Take in a line if it is part of the answer, and say whether it was."""
        late = self._roster.user(line.param(1)) if line.command == "317" else None
        if late and late.signed_on == UNTOLD:
            self._roster.change(late, replace(late, signed_on=_time_in(line)))
        if self._asking is None:
            return False
        (session, nick), code = self._asking, line.command
        if code == "263" and line.param(1).upper() == "WHOIS":
            self._ask_again(session)
            return True
        if code not in ("317", "318", "401", "402") or not self._roster.dialect.named(nick)(line.param(1)):
            return False
        holder = self._roster.user(nick)
        if holder is None or holder.session != session:
            self._ask_again(session)
        elif code == "317":
            self._answer = _time_in(line)
        elif code != "401":
            self._settle(session, self._answer)
        return code != "401"  # which may as well be about a private line

    def _ask_again(self, session: int) -> None:
        self._asking, self._not_before = None, self._clock() + RETRY_AFTER
        if self._not_before >= self._questions[session].give_up_at:
            self._settle(session, UNTOLD)

    def _settle(self, session: int, signed_on: int) -> None:
        held, self._asking = self._questions.pop(session).held, None
        if user := self._roster.by_session.get(session):
            if user.signed_on and user.signed_on != signed_on:
                user = self._roster.renew(user, signed_on)
            elif user.signed_on is None:
                self._roster.change(user, user := replace(user, signed_on=signed_on))
            for line in held:
                self._heard(replace(line, user=user))
        self._ask_next()
