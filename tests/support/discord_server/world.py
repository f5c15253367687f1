"""Guilds, roles, users and channels, and who may do what in them."""

import contextlib
import enum
from dataclasses import dataclass, field
from datetime import UTC, datetime

from .base import Refused, on_loop

EPOCH_MS = 1_420_070_400_000


class Perm(enum.IntFlag):
    ADMINISTRATOR = 1 << 3
    MANAGE_CHANNELS = 1 << 4
    MANAGE_GUILD = 1 << 5
    VIEW_CHANNEL = 1 << 10
    SEND_MESSAGES = 1 << 11
    MANAGE_MESSAGES = 1 << 13
    EMBED_LINKS = 1 << 14
    ATTACH_FILES = 1 << 15
    READ_MESSAGE_HISTORY = 1 << 16
    MENTION_EVERYONE = 1 << 17
    USE_APPLICATION_COMMANDS = 1 << 31
    MANAGE_THREADS = 1 << 34
    CREATE_PUBLIC_THREADS = 1 << 35
    SEND_MESSAGES_IN_THREADS = 1 << 38


EVERYTHING = (1 << 51) - 1
WITH_SENDING = int(Perm.EMBED_LINKS | Perm.ATTACH_FILES | Perm.MENTION_EVERYONE)
ORDINARY = WITH_SENDING | int(
    Perm.VIEW_CHANNEL
    | Perm.SEND_MESSAGES
    | Perm.READ_MESSAGE_HISTORY
    | Perm.USE_APPLICATION_COMMANDS
    | Perm.CREATE_PUBLIC_THREADS
    | Perm.SEND_MESSAGES_IN_THREADS
)


def time_of(snowflake):
    return datetime.fromtimestamp(((snowflake >> 22) + EPOCH_MS) / 1000, UTC).isoformat()


@dataclass(eq=False)
class Role:
    id: int
    name: str
    permissions: int
    position: int
    mentionable: bool = False

    def json(self):
        return {
            "id": str(self.id),
            "name": self.name,
            "permissions": str(int(self.permissions)),
            "position": self.position,
            "mentionable": self.mentionable,
            "color": 0,
            "hoist": False,
            "managed": False,
            "flags": 0,
        }


class User:
    def __init__(self, server, username, global_name=None, *, bot=False):
        self.server, self.id = server, server.snowflake()
        self.username, self.global_name, self.bot = username, global_name, bot
        self.mention = f"<@{self.id}>"

    @property
    def name(self):
        return self.global_name or self.username

    def __repr__(self):
        return self.name

    def json(self):
        return {
            "id": str(self.id),
            "username": self.username,
            "global_name": self.global_name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }


@dataclass
class Membership:
    nick: str | None = None
    roles: list = field(default_factory=list)


class Guild:
    def __init__(self, server, name):
        self.server, self.id, self.name = server, server.snowflake(), name
        self.owner = server.owner
        self.everyone = Role(self.id, "@everyone", ORDINARY, 0)
        self.bot_role = Role(server.snowflake(), server.bot.name, 0, 1)
        self.roles = [self.everyone, self.bot_role]
        self.members = {server.bot: Membership(roles=[self.bot_role])}

    @property
    def channels(self):
        return [each for each in self.server.channels.values() if each.guild is self and not each.parent]

    def active_threads(self):
        """The unarchived threads that the bot can view."""
        threads = [each for each in self.server.channels.values() if each.guild is self and each.parent]
        return [each for each in threads if not each.archived and each.shows(self.server.bot)]

    @on_loop
    def add_channel(self, name):
        channel = Channel(self.server, name, self)
        self.server.gateway.emit("CHANNEL_CREATE", channel.json())
        return channel

    @on_loop
    def add_role(self, name, permissions=0, *, mentionable=False):
        role = Role(self.server.snowflake(), name, permissions, len(self.roles), mentionable)
        self.roles.append(role)
        self.server.gateway.emit("GUILD_ROLE_CREATE", {"guild_id": str(self.id), "role": role.json()})
        return role

    @on_loop
    def add_member(self, who, *, nick=None, roles=(), **account):
        """Lets in a person, or a new one of that name."""
        person = self.server.add_person(who, **account) if isinstance(who, str) else who
        self.members[person] = Membership(nick, list(roles))
        return person

    @on_loop
    def set_permissions(self, role, permissions):
        with self.changing_access():
            role.permissions = permissions
            self.server.gateway.emit("GUILD_ROLE_UPDATE", {"guild_id": str(self.id), "role": role.json()})

    @on_loop
    def set_roles(self, user, roles):
        with self.changing_access():
            self.members[user].roles = list(roles)
            if user is self.server.bot:
                member = {**self.member_json(user), "guild_id": str(self.id)}
                self.server.gateway.emit("GUILD_MEMBER_UPDATE", member)

    @contextlib.contextmanager
    def changing_access(self):
        """Afterwards tells the bot of the threads that it has come to see."""
        before = self.active_threads()
        yield
        if gained := [thread for thread in self.active_threads() if thread not in before]:
            sync = {
                "guild_id": str(self.id),
                "channel_ids": sorted({str(thread.parent.id) for thread in gained}),
                "threads": [thread.json() for thread in gained],
                "members": [],
            }
            self.server.gateway.emit("THREAD_LIST_SYNC", sync)

    def permissions(self, user):
        if user not in self.members:
            return 0
        granted = int(self.everyone.permissions)
        for role in self.members[user].roles:
            granted |= int(role.permissions)
        return EVERYTHING if user is self.owner or granted & Perm.ADMINISTRATOR else granted

    def member_json(self, user, *, with_user=True):
        member = self.members[user]
        return {
            "nick": member.nick,
            "roles": [str(role.id) for role in member.roles],
            "joined_at": time_of(user.id),
            "flags": 0,
            "deaf": False,
            "mute": False,
            **({"user": user.json()} if with_user else {}),
        }

    def json(self):
        return {
            "id": str(self.id),
            "name": self.name,
            "icon": None,
            "owner_id": str(self.owner.id),
            "roles": [role.json() for role in self.roles],
            "emojis": [],
            "features": [],
            "preferred_locale": "en-US",
        }


class Channel:
    """A guild's text channel, a public thread if it has a parent, or direct messages if it has no guild."""

    def __init__(self, server, name, guild=None, *, parent=None, owner=None):
        self.server, self.id, self.name = server, server.snowflake(), name
        self.guild, self.parent, self.owner = guild, parent, owner
        self.overwrites = {}
        self.messages = []
        self.last_id = None
        self.archived = self.locked = False
        server.channels[self.id] = self

    def __repr__(self):
        return f"#{self.name}"

    @property
    def deleted(self):
        return self.id not in self.server.channels

    def permissions(self, user):
        """Works through the overwrites in Discord's order: everyone's, the roles' together, the member's."""
        if not self.guild:
            return ORDINARY if user in (self.owner, self.server.bot) else 0
        granted = self.guild.permissions(user)
        if granted == EVERYTHING or user not in self.guild.members:
            return granted
        overwrites = (self.parent or self).overwrites
        for layer in ([self.guild.everyone], self.guild.members[user].roles, [user]):
            pairs = [overwrites[target] for target in layer if target in overwrites]
            for _, deny in pairs:
                granted &= ~deny
            for allow, _ in pairs:
                granted |= allow
        if not granted & Perm.VIEW_CHANNEL:
            return 0
        return granted if granted & self.sending else granted & ~WITH_SENDING

    @property
    def sending(self):
        return Perm.SEND_MESSAGES_IN_THREADS if self.parent else Perm.SEND_MESSAGES

    def shows(self, user):
        return bool(self.permissions(user) & Perm.VIEW_CHANNEL)

    def require(self, user, needed=0):
        if self.deleted:
            raise Refused(code=10003)
        if not self.shows(user):
            raise Refused(code=50001)
        if self.permissions(user) & needed != needed:
            raise Refused(code=50013)

    def require_writing(self, user, needed=0, *, editing=False):
        """Refuses what the user may not write here. A new message may reopen a thread, and an edit may not."""
        self.require(user, needed if editing else needed | self.sending)
        shut_out = self.locked and not self.permissions(user) & Perm.MANAGE_THREADS
        if self.archived and (editing or shut_out):
            raise Refused(code=50083)
        if shut_out:
            raise Refused(code=160005)

    @on_loop
    def overwrite(self, target, *, allow=0, deny=0):
        """Replaces the overwrite of a role or a user."""
        if self.parent or not self.guild:
            raise Refused("Only a guild's channel has overwrites. A thread follows its parent's.")
        with self.guild.changing_access():
            self.overwrites[target] = (int(allow), int(deny))
            self.server.gateway.emit("CHANNEL_UPDATE", self.json())

    @on_loop
    def set_thread(self, *, archived=None, locked=None):
        if not self.parent:
            raise Refused(f"{self} is not a thread.")
        self.archived = self.archived if archived is None else archived
        self.locked = self.locked if locked is None else locked
        self.server.gateway.emit("THREAD_UPDATE", self.json(), self)

    @on_loop
    def delete(self):
        """A channel takes its threads with it, and no event is sent for them."""
        for each in list(self.server.channels.values()):
            if self in (each, each.parent):
                del self.server.channels[each.id]
        if self.parent:
            brief = {key: self.json()[key] for key in ("id", "guild_id", "parent_id", "type")}
            self.server.gateway.emit("THREAD_DELETE", brief, self)
        else:
            self.server.gateway.emit("CHANNEL_DELETE", self.json())

    def json(self):
        common = {"id": str(self.id), "last_message_id": self.last_id and str(self.last_id), "flags": 0}
        if not self.guild:
            return {**common, "type": 1, "recipients": [self.owner.json()]}
        common |= {"guild_id": str(self.guild.id), "name": self.name, "rate_limit_per_user": 0}
        if self.parent:
            return {
                **common,
                "type": 11,
                "parent_id": str(self.parent.id),
                "owner_id": str(self.owner.id),
                "message_count": len(self.messages),
                "member_count": 1,
                "thread_metadata": {
                    "archived": self.archived,
                    "locked": self.locked,
                    "auto_archive_duration": 1440,
                    "archive_timestamp": time_of(self.id),
                },
            }
        overwrites = [
            {
                "id": str(target.id),
                "type": int(isinstance(target, User)),
                "allow": str(allow),
                "deny": str(deny),
            }
            for target, (allow, deny) in self.overwrites.items()
        ]
        return {**common, "type": 0, "parent_id": None, "position": 0, "permission_overwrites": overwrites}
