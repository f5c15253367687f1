"""Whether the bot is in one channel, and when to try again to get in."""

from dataclasses import dataclass, field
from enum import Enum

from gorbot.platforms.irc.bans import Bans
from gorbot.platforms.irc.wire import Received

FIRST_RETRY = 5.0  # seconds
LONGEST_RETRY = 300.0
MAX_HELD = 200


class Presence(Enum):
    OUT = "out"
    SYNCING = "syncing"  # joined, and waiting to learn who is there
    IN = "in"
    MUTED = "muted"  # there, but unable to speak or to hear


@dataclass
class ChannelState:
    name: str
    key: str | None
    bans: Bans
    presence: Presence = Presence.OUT
    retry_at: float = 0
    delay: float = FIRST_RETRY
    entered_at: float = 0
    problem: str = ""  # why the server last turned the bot away
    held: list[Received] = field(default_factory=list)  # said while syncing
    questions: list[str] = field(default_factory=list)  # for the server, once this channel has its turn
    replaying: bool = False
    moderated: bool = False
    ranks: set[str] = field(default_factory=set)  # the bot's own
    listed: set[str] = field(default_factory=set)  # the nicks so far in an answer to WHO
    hides: bool = False  # someone has spoken who was not listed

    def is_silenced(self) -> bool:
        return self.moderated and not self.ranks

    def tried(self, now: float) -> None:
        self.retry_at, self.delay = now + self.delay, min(LONGEST_RETRY, self.delay * 2)

    def lost(self, presence: Presence, now: float) -> None:
        """Note that the bot cannot take part, and set the next try: soon, unless this keeps happening."""
        if now - self.entered_at > LONGEST_RETRY:
            self.delay = FIRST_RETRY
        self.presence, self.retry_at, self.held = presence, now + self.delay / 5, []
        if presence is Presence.OUT:
            self.questions = []
