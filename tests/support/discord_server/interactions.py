"""An interaction, from a person's act to the last of the bot's follow-ups."""

import secrets
import time

from . import limits
from .base import Refused
from .messages import EPHEMERAL, LOADING, Message, numbered

COMMAND, COMPONENT, AUTOCOMPLETE, SUBMISSION = 2, 3, 4, 5
REPLY, DEFER_REPLY, DEFER_UPDATE, UPDATE, CHOICES, MODAL = 4, 5, 6, 7, 8, 9


class Modal:
    def __init__(self, interaction, body):
        self.interaction, self.title, self.custom_id = interaction, body["title"], body["custom_id"]
        self.components = numbered(body["components"])


class Interaction:
    """Its times are those of `time.monotonic`. `shown_at` is when the person first had more than a deferral."""

    def __init__(self, person, channel, kind, data, source=None):
        self.server = server = person.server
        self.id, self.token = server.snowflake(), secrets.token_urlsafe(24)
        self.person, self.channel, self.kind, self.data, self.source = person, channel, kind, data, source
        self.made_at, self.answered_at, self.shown_at = time.monotonic(), None, None
        self.answer = self.original = self.modal = self.choices = None
        self.messages = []
        server.interactions[self.token] = self
        self._deadline = server.loop.call_later(server.deadline, self._miss)
        server.gateway.emit("INTERACTION_CREATE", self.json())

    def __repr__(self):
        return f"<{self.person}'s {self.data.get('name') or self.data['custom_id']}: {self.answer} {self.messages}>"

    @property
    def text(self):
        return "\n".join(message.content for message in self.messages if message.content)

    @property
    def missed(self):
        return self in self.server.missed

    def _miss(self):
        self.server.missed.append(self)
        self.server.changed()

    def respond(self, body, files):
        """Takes the first answer, and gives what `with_response` asks for."""
        if self.answer:
            raise Refused(code=40060)
        if self.missed:
            raise Refused(code=10062)
        answer, data = body.get("type"), body.get("data") or {}
        limits.hold(
            answer in self._answers(), f"type {answer} does not answer an interaction of type {self.kind}"
        )
        if answer == REPLY:
            self.original = self._post(data, files)
        elif answer == DEFER_REPLY:
            self.original = self._store({"flags": (data.get("flags") or 0) & EPHEMERAL | LOADING})
        elif answer == DEFER_UPDATE:
            self.original = self.source
        elif answer == UPDATE:
            self.original = self.edit(self.source, data, files)
        elif answer == CHOICES:
            limits.choices(data)
            self.choices = {choice["name"]: choice["value"] for choice in data.get("choices") or []}
        else:
            limits.modal(data)
            self.modal = Modal(self, data)
        self._deadline.cancel()
        self.answer, self.answered_at = answer, time.monotonic()
        if answer not in (DEFER_REPLY, DEFER_UPDATE):
            self.shown_at = self.answered_at
        return self._receipt()

    def _answers(self):
        if self.kind == AUTOCOMPLETE:
            return [CHOICES]
        updates = [DEFER_UPDATE, UPDATE] if self.source else []
        return [REPLY, DEFER_REPLY, *updates, *([] if self.kind == SUBMISSION else [MODAL])]

    def _receipt(self):
        about, resource = {"id": str(self.id), "type": self.kind}, {"type": self.answer}
        if self.original:
            about["response_message_id"] = str(self.original.id)
            about["response_message_loading"] = self.original.loading
            about["response_message_ephemeral"] = bool(self.original.ephemeral_to)
        if self.answer in (REPLY, UPDATE):
            resource["message"] = self.original.json()
        return {"interaction": about, "resource": resource}

    def require_token(self):
        if not self.answer:
            raise Refused(code=10015)
        if time.monotonic() - self.made_at > self.server.token_life:
            raise Refused(code=50027)

    def follow_up(self, body, files):
        """The first follow-up after a deferred reply fills that reply in, and cannot change who sees it."""
        if self.original and self.original.loading and not self.original.deleted:
            return self.edit(self.original, body, files)
        return self._post(body, files)

    def find(self, name):
        message = (
            self.original
            if name == "@original"
            else next((m for m in self.messages if str(m.id) == name), None)
        )
        if not message or message.deleted:
            raise Refused(code=10008)
        return message

    def edit(self, message, body, files):
        limits.message(body, files, editing=message, file_size=self.server.file_size)
        if message.deleted or self.channel.deleted:
            raise Refused(code=10008)
        if self.channel.archived and not message.ephemeral_to:
            raise Refused(code=50083)
        message.edit(body, files)
        self.shown_at = self.shown_at or time.monotonic()
        return message

    def _post(self, body, files):
        limits.message(body, files, file_size=self.server.file_size)
        message = self._store(body, files)
        self.shown_at = self.shown_at or time.monotonic()
        return message

    def _store(self, body, files=()):
        if self.channel.deleted:
            raise Refused(code=10003)
        bot = self.server.bot
        self.messages.append(Message(self.channel, bot, body, files, interaction=self, webhook_id=bot.id))
        return self.messages[-1]

    def _owners(self):
        return {"0": str(self.channel.guild.id) if self.channel.guild else "0"}

    def marks(self):
        """The fields that tell a message sent for this interaction from an ordinary one."""
        return {
            "type": 20 if self.kind == COMMAND else 0,
            "application_id": str(self.server.bot.id),
            "interaction_metadata": {
                "id": str(self.id),
                "type": self.kind,
                "user": self.person.json(),
                "authorizing_integration_owners": self._owners(),
            },
        }

    def json(self):
        channel, guild = self.channel, self.channel.guild
        data = {
            "id": str(self.id),
            "application_id": str(self.server.bot.id),
            "type": self.kind,
            "token": self.token,
            "version": 1,
            "data": self.data,
            "channel": channel.json(),
            "channel_id": str(channel.id),
            "app_permissions": str(channel.permissions(self.server.bot)),
            "attachment_size_limit": self.server.file_size,
            "authorizing_integration_owners": self._owners(),
            "context": 0 if guild else 1,
            "entitlements": [],
            "locale": "en-US",
        }
        if self.source:
            data["message"] = self.source.json()
        if not guild:
            return {**data, "user": self.person.json()}
        return {
            **data,
            "guild_id": str(guild.id),
            "guild": {"id": str(guild.id), "locale": "en-US", "features": []},
            "guild_locale": "en-US",
            "member": {
                **guild.member_json(self.person),
                "permissions": str(channel.permissions(self.person)),
            },
        }
