"""One network as the engine sees it: its link, its settings, its people and the bot's voice there."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, TypeAlias

from cachetools import LRUCache

from gorbot.base.messages import Message
from gorbot.base.notes import Note, Refusal
from gorbot.base.text import SECOND, channel_key, clip, nearest
from gorbot.config.settings import Network as NetworkSettings
from gorbot.config.settings import Room
from gorbot.engine.overheard import Overheard
from gorbot.engine.people.identities import Identities
from gorbot.engine.rate_limit import MAX_TRACKED, RateLimit
from gorbot.engine.rooms import Rooms
from gorbot.platforms.seam import Link, Outgoing, Priority, User
from gorbot.wording.voice import Narrator


def lane_of(user: User) -> str:
    """Name a user's share of what is sent. All the guests of one sponsor have one share between them."""
    return f"user {(user.sponsor if user.invited and user.sponsor else user).session}"


Part: TypeAlias = Literal["", "organiser", "entrant"]  # in a tournament


@dataclass(frozen=True)
class Network:
    link: Link
    settings: NetworkSettings
    voice: Narrator
    identities: Identities
    rate_limit: RateLimit
    rooms: Rooms
    part_in: Callable[[str, User], Part]  # by a fight's `part_of`
    overheard: Overheard = field(default_factory=Overheard)
    # By nick or channel and topic, until when a newcomer's question is not answered there again
    answers_given: LRUCache[tuple[str, str], int] = field(default_factory=lambda: LRUCache(MAX_TRACKED))

    @property
    def name(self) -> str:
        return self.settings.name

    def last_heard(self, now: int) -> int:
        return now - round(self.link.silence() * SECOND)

    def is_bot(self, nick: str) -> bool:
        return self.link.is_own_name(nick)

    def spelling(self, channel: str) -> str:
        """Give a channel's name as today's config spells it."""
        return next(
            (name for name in self.settings.channels if channel_key(name) == channel_key(channel)), channel
        )

    def prefixes(self) -> set[str]:
        return {self.room(channel).prefix for channel in self.settings.channels}

    def room(self, channel: str | None) -> Room:
        """Give a channel's settings as they now stand."""
        return self.rooms.room(channel or "")

    def worded(self, said: Note | Message, channel: str | None) -> Message:
        """Give a message with its commands as they are typed in this channel, or else in all of them."""
        message = Message(self.voice.say(said)) if isinstance(said, Note) else said
        prefix, *others = {self.room(channel).prefix} if channel else self.prefixes()
        spell = partial(self.link.spell, prefix="!" if others else prefix)
        items, score = tuple(map(spell, message.items)), tuple(map(spell, message.score))
        return message._replace(prose=spell(message.prose), items=items, score=score)

    def plain(self, *said: Note) -> Message:
        """Give a message just as it is worded, for when it quotes a player or names no command."""
        return Message(" ".join(map(self.voice.say, said)))

    def member(self, nick: str, channel: str) -> User:
        """Give the user of this nick in the channel, or refuse and suggest the nearest nicks."""
        nick = nick.strip(" :,.!?@+\"'“”")
        user = self.link.user(nick)
        if user and self.link.is_member(user, channel) and not self.is_bot(nick):
            return user
        present = [
            u for u in self.link.users() if self.link.is_member(u, channel) and not self.is_bot(u.nick)
        ]
        namesakes = [u.nick for u in present if self.link.fold(self.link.name_of(u)) == self.link.fold(nick)]
        near = namesakes[:5] or nearest(nick, (u.nick for u in present))
        raise Refusal("nick.near" if near else "nick.absent", nick=clip(nick), channel=channel, options=near)

    def is_named(self, user: User) -> bool:
        """Say whether the config names this user as a proctor. On the page, where names are free, no mask will do."""
        if user.person:
            return self.link.fold(user.account or "") in map(self.link.fold, self.settings.proctors)
        return any(self.link.matches(listed, user) for listed in self.settings.proctors)

    def presides(self, user: User, channel: str) -> bool:
        """Say whether this user is an operator of the channel, or a proctor whom the config names."""
        return self.is_named(user) or self.link.is_operator(user, channel)

    def tell(
        self,
        user: User,
        said: Message,
        priority: Priority = Priority.CHATTER,
        venue: str | None = None,
        wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        """Send a message that need not outlive a crash, in private unless a venue is given."""

        def as_they_now_are() -> list[User]:
            current = self.link.session(user.session)
            return [current] if current else []

        self.link.send(Outgoing(venue or as_they_now_are, said, priority, lane_of(user), wanted=wanted))
