"""The people in the guilds. Whatever Discord's own client would not let them do raises Refused."""

from .base import Refused, on_loop
from .interactions import AUTOCOMPLETE, COMMAND, COMPONENT, SUBMISSION, Interaction
from .messages import BUTTON, LABEL, SELECT, Message
from .slash import command_data
from .world import Channel, Perm, User

LONGEST_MESSAGE = 4000  # a subscriber's limit, which is twice a bot's


class Person(User):
    def __init__(self, server, username, global_name, dms_on):
        super().__init__(server, username, global_name)
        self.dms_on = dms_on
        self.dm_channel = Channel(server, f"dm-{username}", owner=self)

    @on_loop
    def sees(self, channel):
        """The public messages there and this person's ephemeral ones, oldest first."""
        if channel.deleted or not channel.shows(self):
            return []
        return [message for message in channel.messages if message.ephemeral_to in (None, self)]

    @property
    def dms(self):
        """What the bot has sent to this person directly."""
        return [message for message in self.sees(self.dm_channel) if message.author is not self]

    @on_loop
    def say(self, channel, text, *, reply_to=None):
        channel.require_writing(self)
        return Message(channel, self, _body(text), reply_to=reply_to)

    def dm(self, text):
        return self.say(self.dm_channel, text)

    @on_loop
    def edit(self, message, text):
        self._require_seen(message)
        if message.author is not self:
            raise Refused(code=50005)
        message.channel.require_writing(self, editing=True)
        message.edit(_body(text))

    @on_loop
    def delete(self, message):
        self._require_seen(message)
        message.channel.require(self, 0 if message.author is self else Perm.MANAGE_MESSAGES)
        message.delete()

    @on_loop
    def purge(self, messages):
        """Deletes several messages of one channel with a single event."""
        channel = messages[0].channel
        channel.require(self, Perm.MANAGE_MESSAGES)
        event = {"ids": [str(message.id) for message in messages], **messages[0].place()}
        for message in list(messages):
            message.delete(announce=False)
        self.server.gateway.emit("MESSAGE_DELETE_BULK", event, channel)

    @on_loop
    def start_thread(self, channel, name):
        if channel.parent or not channel.guild:
            raise Refused(f"{channel} cannot hold a thread.")
        channel.require(self, Perm.CREATE_PUBLIC_THREADS)
        thread = Channel(self.server, name, channel.guild, parent=channel, owner=self)
        self.server.gateway.emit("THREAD_CREATE", {**thread.json(), "newly_created": True}, thread)
        return thread

    @on_loop
    def slash(self, channel, name, /, **options):
        self._require_commands(channel)
        return Interaction(self, channel, COMMAND, command_data(self, channel, name, options))

    @on_loop
    def autocomplete(self, channel, name, /, **options):
        """The last option given is the one being typed."""
        self._require_commands(channel)
        if not options:
            raise Refused("Name the option that is being typed.")
        return Interaction(
            self, channel, AUTOCOMPLETE, command_data(self, channel, name, options, [*options][-1])
        )

    @on_loop
    def press(self, message, label, *, stale=None):
        """`stale` is an earlier `message.components`, for a person whose screen has not caught up with an edit."""
        rows = message.components if stale is None else stale
        buttons = [each for row in rows for each in row["components"] if each["type"] == BUTTON]
        button = next(
            (each for each in buttons if each.get("label") == label and each.get("custom_id")), None
        )
        if not button:
            raise Refused(f"{message} has no button {label!r}. It has: {message.buttons}.")
        return self._use(message, button)

    @on_loop
    def select(self, message, which, *labels):
        """Picks options of the select that has this placeholder, or this index from 0."""
        selects = message.controls(SELECT)
        select = next(
            (each for index, each in enumerate(selects) if which in (index, each.get("placeholder"))), None
        )
        if not select:
            raise Refused(f"{message} has no select {which!r}. It has: {[*message.selects]}.")
        values = {option["label"]: option["value"] for option in select["options"]}
        least, most = select.get("min_values", 1), select.get("max_values", 1)
        if not (set(labels) <= values.keys() and least <= len(labels) <= most):
            raise Refused(f"Pick {least} to {most} of: {[*values]}.")
        return self._use(message, select, values=[values[label] for label in labels])

    @on_loop
    def submit(self, modal, *texts):
        """Fills a modal's inputs in order. Those left over keep what they held."""
        opened = modal.interaction
        if opened.person is not self or len(texts) > len(modal.components):
            raise Refused(f"{self} has no such modal open, with {len(texts)} inputs.")
        filled = [_filled(holder, texts[index : index + 1]) for index, holder in enumerate(modal.components)]
        data = {"custom_id": modal.custom_id, "components": filled}
        return Interaction(self, opened.channel, SUBMISSION, data, opened.source)

    def _use(self, message, control, **more):
        self._require_seen(message)
        if control.get("disabled"):
            raise Refused("That is disabled.")
        data = {
            "component_type": control["type"],
            "id": control["id"],
            "custom_id": control["custom_id"],
            **more,
        }
        return Interaction(self, message.channel, COMPONENT, data, message)

    def _require_seen(self, message):
        message.channel.require(self)
        if message.deleted or message.ephemeral_to not in (None, self):
            raise Refused(code=10008)

    def _require_commands(self, channel):
        channel.require_writing(self, Perm.USE_APPLICATION_COMMANDS)
        if channel.archived:
            raise Refused(code=50083)


def _body(text):
    if not 0 < len(text.strip()) <= LONGEST_MESSAGE:
        raise Refused(f"A message holds 1 to {LONGEST_MESSAGE} characters.")
    return {"content": text}


def _filled(holder, given):
    field = holder["component"] if holder["type"] == LABEL else holder["components"][0]
    value = given[0] if given else field.get("value") or ""
    least, most = field.get("min_length") or 1, field.get("max_length") or 4000
    if (value or field.get("required", True)) and not least <= len(value) <= most:
        raise Refused(f"That input takes {least} to {most} characters.")
    answer = {"type": field["type"], "id": field["id"], "custom_id": field["custom_id"], "value": value}
    inside = {"component": answer} if holder["type"] == LABEL else {"components": [answer]}
    return {"type": holder["type"], "id": holder["id"], **inside}
