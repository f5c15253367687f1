"""The people whom the bot has met, with their names and what they may do.

The bot asks for no list of members, and Discord tells it of no change to one. So it learns of people from what they
send, and asks again before it trusts a rank that is not fresh.
"""

import asyncio
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import product
from math import inf
from time import monotonic

import discord

from gorbot.platforms.discord.wire import FAILURES, Wire
from gorbot.platforms.seam import UNTOLD, User

MAX_KNOWN = 20_000  # people; one more puts out whoever has been quiet for longest
MAX_NAME = 32
MAX_MET = 4  # strangers whom one command mentions
STALE_AFTER = 5  # seconds
REFRESH_EVERY = 15  # for someone on the play page
NAMELESS = "Player"


def fold(name: str) -> str:
    return name.casefold().replace(" ", "_")


def plain_name(shown: str) -> str:
    """Give a display name in plain letters, without its emoji and ornaments, or anything that is like an id."""
    text = unicodedata.normalize("NFKC", shown)
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c in "'’-" else " " for c in text)
    words = re.sub(r"[\ufe00-\ufe0f\u115f\u1160]|\d{17,}", "", kept).split()
    name = " ".join(words).strip("'’- ")[:MAX_NAME].strip()
    return name if any(map(str.isalnum, name)) else ""


@dataclass(slots=True)
class _Known:
    user: User
    name: str
    username: str = ""  # empty for someone who is only recalled from the database
    asked_at: float = -inf
    # By guild, their membership or None if they have none, and when that was learnt.
    memberships: dict[int, tuple[discord.Member | None, float]] = field(default_factory=dict)


class Roster:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._known: dict[int, _Known] = {}  # by id; the one last seen comes last
        self._namesakes = defaultdict[str, set[int]](set)
        self._by_nick: dict[str, int] = {}

    # Who is known

    def get(self, number: int) -> User | None:
        return self._known[number].user if number in self._known else None

    def called(self, nick: str) -> User | None:
        return self.get(self._by_nick.get(fold(nick.removeprefix("@")), 0))

    def users(self) -> list[User]:
        return [known.user for known in self._known.values()]

    def name_of(self, user: User) -> str:
        known = self._known.get(int(user.account or 0))
        return known.name if known else user.nick

    def recall(self, people: Iterable[tuple[str, str]]) -> list[User]:
        for account, name in list(people)[-MAX_KNOWN:]:
            self._add(int(account), plain_name(name) or NAMELESS)
        for key in self._namesakes:
            self._give_nicks(key)
        return self.users()

    def see(self, who: discord.User | discord.Member) -> User:
        """Note what an event says of someone, and tell the bot if that is news."""
        member = who if isinstance(who, discord.Member) and who.guild in self._wire.guilds() else None
        known, name = self._known.get(who.id), self._name_for(who, member)
        if known and not member and any(one for one, _ in known.memberships.values()):
            name = known.name  # their name on the server stands
        is_news, keys = not known or (known.name, known.username) != (name, who.name), {fold(name)}
        if known:
            keys.add(fold(known.name))
            self._namesakes[fold(known.name)].discard(who.id)
        known = self._add(who.id, name)
        known.username = who.name
        if member:
            earlier = known.memberships.get(member.guild.id, (None, 0))[0]
            is_news |= earlier is None or earlier._roles != member._roles
            known.memberships[member.guild.id] = member, monotonic()
        if is_news:
            for number in {who.id}.union(*map(self._give_nicks, keys)):
                self._wire.listener.user_seen(self._wire.link, self._known[number].user)
        if len(self._known) > MAX_KNOWN:
            self._drop(next(iter(self._known)))
        return known.user

    def _name_for(self, who: discord.User | discord.Member, member: discord.Member | None) -> str:
        names = map(plain_name, (member.nick or "" if member else "", who.global_name or "", who.name))
        return next((name for name in names if name and not self._wire.link.is_own_name(name)), NAMELESS)

    def _add(self, number: int, name: str) -> _Known:
        # The origin goes where an id may not: into records that outlive `forget me`.
        origin = sha256(f"{self._wire.server.name} {number}".encode()).hexdigest()[:16]
        known = self._known.pop(number, None) or _Known(User(number, "", origin, str(number), UNTOLD), name)
        known.name, self._known[number] = name, known
        self._namesakes[fold(name)].add(number)
        return known

    def _drop(self, number: int) -> None:
        known = self._known.pop(number)
        self._namesakes[fold(known.name)].discard(number)
        self._by_nick.pop(fold(known.user.nick), None)
        self._wire.listener.user_gone(self._wire.link, known.user)

    def _give_nicks(self, key: str) -> set[int]:
        """Give nicks to all who have one name, and say whose have changed. A shared name is nobody's nick."""
        namesakes, changed = [self._known[number] for number in self._namesakes[key]], set()
        rivals = [known for known in namesakes if known.username] or namesakes
        for known in namesakes:
            nick = known.name.replace(" ", "_")
            if len(rivals) > 1 or rivals[0] is not known:
                nick += "~" + (known.username.replace(".", "-") or known.user.origin[:6])
            if nick != known.user.nick:
                if self._by_nick.get(fold(known.user.nick)) == known.user.session:
                    del self._by_nick[fold(known.user.nick)]
                known.user = replace(known.user, nick=nick)
                self._by_nick[fold(nick)] = known.user.session
                changed.add(known.user.session)
        return changed

    # What they may do

    async def admit(self, who: discord.User | discord.Member, within: float = 10) -> User:
        """See someone who is about to be heard. Whatever Discord does not confirm in time gives them no rank."""
        user = self.see(who)
        memberships, came_with_one = self._known[who.id].memberships, isinstance(who, discord.Member)
        for guild in self._wire.guilds():
            is_stale = guild.id not in memberships or monotonic() - memberships[guild.id][1] > STALE_AFTER
            if is_stale and not (
                came_with_one and guild.id in memberships and memberships[guild.id][0] is None
            ):
                memberships.pop(guild.id, None)
                with suppress(*FAILURES):
                    await asyncio.wait_for(self.look_up(guild, who.id), within)
        return self.get(who.id) or user

    async def meet(self, numbers: Iterable[int], within: float) -> None:
        """Ask about the first few of these who are not yet known."""
        strangers = [number for number in dict.fromkeys(numbers) if number not in self._known][:MAX_MET]
        with suppress(*FAILURES):
            async with asyncio.timeout(within):
                for guild, number in product(self._wire.guilds(), strangers):
                    await self.look_up(guild, number)

    def refresh(self, account: str | None) -> None:
        """Start to ask about someone who acts from outside Discord, and so brings no word of their roles."""

        async def ask(number: int) -> None:
            for guild in self._wire.guilds():
                with suppress(*FAILURES):
                    await self.look_up(guild, number)

        known = self._known.get(int(account or 0))
        if known and self._wire.is_up and monotonic() - known.asked_at > REFRESH_EVERY:
            known.asked_at = monotonic()
            self._wire.spawn(ask(known.user.session))

    async def look_up(self, guild: discord.Guild, number: int) -> None:
        await self._wire.pace()
        try:
            if not (member := await guild.fetch_member(number)).bot:
                self.see(member)
        except discord.NotFound:
            if known := self._known.get(number):
                known.memberships[guild.id] = None, monotonic()

    def _member(self, user: User, guild: discord.Guild) -> discord.Member | None:
        known = self._known.get(user.session)
        return known.memberships.get(guild.id, (None, 0))[0] if known else None

    def is_member(self, user: User, channel: str) -> bool:
        """Say whether they may write in this channel or its threads. Until Discord has said, they may."""
        known, found = self._known.get(user.session), self._wire.channel(channel)
        if known is None or found is None or found.guild.id not in known.memberships:
            return known is not None and channel in self._wire.server.channels
        member = self._member(user, found.guild)
        may = found.permissions_for(member) if member else discord.Permissions.none()
        return may.view_channel and (may.send_messages or may.send_messages_in_threads)

    def is_barred(self, account: str | None, channel: str) -> bool:
        user = self.get(int(account or 0))
        return user is not None and not self.is_member(user, channel)

    def may_write(self, account: str | None, channel: str, in_a_thread: bool) -> bool:
        user, found = self.get(int(account or 0)), self._wire.channel(channel)
        member = self._member(user, found.guild) if user and found else None
        may = found.permissions_for(member) if found and member else discord.Permissions.all()
        return may.send_messages_in_threads if in_a_thread else may.send_messages

    def moderates(self, user: User, channel: str) -> bool:
        found = self._wire.channel(channel)
        member = self._member(user, found.guild) if found else None
        return bool(found and member and found.permissions_for(member).manage_messages)

    def has_role(self, user: User, role: str) -> bool:
        """Say whether they have the role with this name or id."""
        return any(
            member.get_role(one.id)
            for guild in self._wire.guilds()
            if (member := self._member(user, guild))
            for one in guild.roles
            if role.casefold() in (one.name.casefold(), str(one.id))
        )
