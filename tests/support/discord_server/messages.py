"""A stored message: what it holds, whom it pings, and the events that tell the bot of it."""

import re
from typing import NamedTuple

from .world import Perm, time_of

EPHEMERAL, LOADING = 1 << 6, 1 << 7
ACTION_ROW, BUTTON, SELECT, TEXT_INPUT, LABEL = 1, 2, 3, 4, 18


class Attachment(NamedTuple):
    name: str
    data: bytes
    id: int


def parts(components):
    """Every component, however deep, with each container before its contents."""
    for component in components:
        yield component
        yield from parts(
            [component["component"]] if "component" in component else component.get("components", [])
        )


def numbered(components):
    """Gives an id to each component that came without one, as Discord does."""
    every = list(parts(components))
    taken = {part.get("id") for part in every}
    free = (number for number in range(1, 2 * len(every) + 1) if number not in taken)
    for part in every:
        part["id"] = part.get("id") or next(free)
    return components


class Message:
    def __init__(self, channel, author, body, files=(), *, reply_to=None, interaction=None, webhook_id=None):
        """Stores a message whose body has been checked, and announces it."""
        self.server = server = channel.server
        self.id, self.channel, self.author = server.snowflake(), channel, author
        self.reply_to, self.interaction, self.webhook_id = reply_to, interaction, webhook_id
        self.content, self.components, self.embeds, self.attachments = "", [], [], []
        self.flags, self.nonce = body.get("flags") or 0, body.get("nonce")
        self.ephemeral_to = interaction.person if interaction and self.flags & EPHEMERAL else None
        self.edited, self.deleted = None, False
        self.pinged, self.mentions, self.mention_roles, self.mention_everyone = set(), [], [], False
        self._take(body, files)
        if not self.ephemeral_to:
            channel.last_id = self.id
            if channel.archived:
                channel.set_thread(archived=False)
        channel.messages.append(self)
        server.messages[self.id] = self
        self._announce("MESSAGE_CREATE")

    def __repr__(self):
        return f"<{self.author}{' (ephemeral)' if self.ephemeral_to else ''}: {self.content!r}>"

    @property
    def loading(self):
        return bool(self.flags & LOADING)

    @property
    def buttons(self):
        """The labels of the buttons that are not disabled."""
        return [each.get("label") for each in self.controls(BUTTON) if not each.get("disabled")]

    @property
    def selects(self):
        """The labels of each select's options, by its placeholder."""
        return {
            each.get("placeholder", index): [option["label"] for option in each["options"]]
            for index, each in enumerate(self.controls(SELECT))
        }

    def controls(self, kind):
        return [part for part in parts(self.components) if part["type"] == kind]

    def edit(self, body, files=()):
        self.edited = None if self.loading else time_of(self.server.snowflake())
        self.flags &= ~LOADING
        self._take(body, files)
        self._announce("MESSAGE_UPDATE")

    def delete(self, *, announce=True):
        self.deleted = True
        self.channel.messages.remove(self)
        del self.server.messages[self.id]
        if announce:
            self._emit("MESSAGE_DELETE", {"id": str(self.id), **self.place()})

    def place(self):
        guild = None if self.ephemeral_to else self.channel.guild
        return {"channel_id": str(self.channel.id), **({"guild_id": str(guild.id)} if guild else {})}

    def _take(self, body, files):
        for key in ("components", "embeds"):
            if key in body:
                setattr(self, key, body[key] or [])
        numbered(self.components)
        if "attachments" in body:
            kept = {str(each["id"]) for each in body["attachments"] or []}
            self.attachments = [each for each in self.attachments if str(each.id) in kept]
        self.attachments += [Attachment(name, data, self.server.snowflake()) for name, data in files]
        if "content" in body:
            self.content = (body["content"] or "").strip()
            self._ping(body.get("allowed_mentions"))

    def _ping(self, allowed):
        """Finds the mentions that count. An edit's are added to `pinged`, since they light the message up too."""
        if allowed is None:
            kinds = ["users"] if self.interaction or self.webhook_id else ["users", "roles", "everyone"]
            allowed = {"parse": kinds, "replied_user": True}
        channel, parsed = self.channel, allowed.get("parse") or []

        def named(kind, pattern):
            listed = {int(each) for each in allowed.get(kind) or []}
            found = dict.fromkeys(map(int, re.findall(pattern, self.content)))
            return [each for each in found if kind in parsed or each in listed]

        self.mentions = [
            self.server.users[each] for each in named("users", r"<@!?(\d+)>") if each in self.server.users
        ]
        if self.reply_to and allowed.get("replied_user") and self.reply_to.author not in self.mentions:
            self.mentions.append(self.reply_to.author)
        reached = set(self.mentions)
        if channel.guild:
            loud = bool(channel.permissions(self.author) & Perm.MENTION_EVERYONE)
            roles = named("roles", r"<@&(\d+)>")
            self.mention_roles = [r for r in channel.guild.roles if r.id in roles and (loud or r.mentionable)]
            self.mention_everyone = (
                loud and "everyone" in parsed and bool(re.search("@everyone|@here", self.content))
            )
            if self.mention_everyone or self.mention_roles:
                for user, member in channel.guild.members.items():
                    if self.mention_everyone or set(member.roles) & set(self.mention_roles):
                        reached.add(user)
        reached.discard(self.author)
        self.pinged |= {user for user in reached if channel.shows(user) and self.ephemeral_to in (None, user)}

    def _announce(self, kind):
        self._emit(kind, lambda readable: self.json(readable, live=True))

    def _emit(self, kind, data):
        """An ephemeral message comes to the bot as a direct one does, with no guild."""
        direct = "guild_id" not in self.place()
        own = self.author is self.server.bot
        self.server.gateway.emit(kind, data, None if direct else self.channel, direct=direct, own=own)

    def json(self, readable=True, *, live=False, nested=False):
        """The message as the bot gets it. Only a live event, unlike history, names the guild and the member."""
        bot, guild = self.server.bot, self.channel.guild
        shown = readable or not guild or bot is self.author or bot in self.mentions
        data = {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "type": 0,
            "author": self.author.json(),
            "content": self.content if shown else "",
            "components": self.components if shown else [],
            "embeds": self.embeds if shown else [],
            "attachments": [self._attachment_json(each) for each in self.attachments if shown],
            "timestamp": time_of(self.id),
            "edited_timestamp": self.edited,
            "mentions": [user.json() for user in self.mentions],
            "mention_roles": [str(role.id) for role in self.mention_roles],
            "mention_everyone": self.mention_everyone,
            "flags": self.flags,
            "pinned": False,
            "tts": False,
        }
        if self.webhook_id:
            data["webhook_id"] = str(self.webhook_id)
        if self.interaction:
            data |= self.interaction.marks()
        if self.reply_to:
            data |= {
                "type": 19,
                "message_reference": {"type": 0, "message_id": str(self.reply_to.id), **self.place()},
            }
            if not nested:
                gone = self.reply_to.deleted
                data["referenced_message"] = None if gone else self.reply_to.json(readable, nested=True)
        if live:
            data |= self.place()
            if self.nonce is not None:
                data["nonce"] = self.nonce
            if "guild_id" in data:
                for user, holder in [(self.author, data), *zip(self.mentions, data["mentions"], strict=True)]:
                    if user in guild.members:
                        holder["member"] = guild.member_json(user, with_user=False)
        return data

    def _attachment_json(self, file):
        url = f"{self.server.origin}/attachments/{file.id}"
        return {
            "id": str(file.id),
            "filename": file.name,
            "size": len(file.data),
            "url": url,
            "proxy_url": url,
        }
