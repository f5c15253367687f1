"""The one-line commands of a person trying the bot by hand, as the running server carries them out."""

import contextlib
import re
import shlex
import tempfile
from pathlib import Path

from aiohttp import web

from . import limits
from .base import Refused
from .messages import BUTTON, parts
from .slash import declarations
from .world import Perm

ACTS = """\
as NAME say CHANNEL TEXT             CHANNEL is a channel, a thread or "dm"; @Name in TEXT is a mention
as NAME reply ID TEXT                ID is a message's id, or its last digits
as NAME dm TEXT
as NAME edit ID TEXT
as NAME delete ID
as NAME see CHANNEL [COUNT]
as NAME slash CHANNEL COMMAND [OPTION=VALUE ...]
as NAME complete CHANNEL COMMAND OPTION=TYPED
as NAME press ID LABEL
as NAME select ID WHICH LABEL ...    WHICH is a placeholder, or a number from 0
as NAME submit TEXT ...              fills in the modal that is open
as NAME thread CHANNEL TITLE
as NAME dms on|off
join NAME                            adds a member
proxy ID NAME                        reposts by webhook and deletes the original
commands                             lists the slash commands
status                               shows who and what there is, logins, breaches and missed interactions
fail STATUS [TIMES] [before|after]   fails the bot's next posts, before or after they are stored
gateway drop|reconnect|invalidate|hold|release
twice on|off                         sends each event twice
lose COUNT                           drops the next events silently
take CHANNEL PERMISSION              such as send_messages or view_channel
give CHANNEL PERMISSION
remove CHANNEL
thread THREAD archive|reopen|lock|unlock"""


def _one_of(word, **meanings):
    if word not in meanings:
        raise Refused(f"Say one of: {', '.join(meanings)}.")
    return meanings[word]


class Desk:
    """A method named `as_…` is a person's command, and one named `do_…` is the host's."""

    def __init__(self, server):
        self.server, self.modals = server, {}
        self.downloads = tempfile.TemporaryDirectory(prefix="discord-files-")

    async def handle(self, request):
        if request.content_type != "application/json":  # which a web page cannot send unasked
            return web.Response(status=415)
        try:
            return web.Response(text=await self.run(await request.json()))
        except Refused as refused:
            return web.Response(status=400, text=f"Refused: {refused}")

    async def run(self, words):
        person = self.server.person(words[1]) if words[0] == "as" and len(words) > 2 else None
        verb, *rest = words[2:] if person else words
        act = getattr(self, f"{'as' if person else 'do'}_{verb}", None)
        if not act:
            raise Refused(f"There is no command {verb}. Try --help.")
        before = self._view(person)
        try:
            result = act(person, *rest) if person else act(*rest)
        except (TypeError, ValueError):
            raise Refused(f"{shlex.join(words)} does not fit the command. Try --help.") from None
        if isinstance(result, str) or not person:
            return result if isinstance(result, str) else "Done."
        return await self._outcome(person, result, before)

    async def _outcome(self, person, interaction, before):
        """Waits for the bot to answer and fall quiet, and shows what is new to the person."""
        lines = []
        with contextlib.suppress(TimeoutError):
            if interaction:
                await self.server.until(lambda: interaction.shown_at or interaction.missed, 5)
            for _ in range(20):
                count = len(self.server.requests)
                await self.server.until(lambda count=count: len(self.server.requests) > count, 0.4)
        if interaction and interaction.missed:
            lines.append("The bot did not answer in time.")
        if interaction and interaction.choices is not None:
            lines += [f"{name} = {value}" for name, value in interaction.choices.items()] or ["No choices."]
        if interaction and (modal := interaction.modal):
            self.modals[person] = modal
            labels = [part["label"] for part in parts(modal.components) if part.get("label")]
            lines.append(f"A modal opens: {modal.title} ({', '.join(labels)}). Answer it with submit.")
        lines += [text for key, text in self._view(person).items() if before.get(key) != text]
        return "\n".join(lines) or "Done."

    def _view(self, person):
        channels = list(self.server.channels.values()) if person else []
        return {each.id: self._show(each) for channel in channels for each in person.sees(channel)[-50:]}

    def _show(self, message):
        names = {
            str(each.id): each.name for each in [*self.server.users.values(), *self.server.guilds[0].roles]
        }
        text = re.sub(r"<@[!&]?(\d+)>", lambda found: "@" + names.get(found[1], found[1]), message.content)
        notes = {
            "only you see this": message.ephemeral_to,
            "thinking": message.loading,
            "edited": message.edited,
            "webhook": message.webhook_id and not message.interaction,
            f"pings {', '.join(sorted(user.name for user in message.pinged))}": message.pinged,
        }
        marks = "".join(f" ({note})" for note, true in notes.items() if true)
        lines = [f"{message.id} {message.channel} {message.author}{marks}: {text}"]
        lines += [f"embed: {embed}" for embed in message.embeds]
        if buttons := message.controls(BUTTON):
            states = [
                (each.get("label"), "disabled" if each.get("disabled") else each.get("url"))
                for each in buttons
            ]
            lines.append(" ".join(f"[{label}]" + (f"({state})" if state else "") for label, state in states))
        lines += [f"select {which!r}: {' | '.join(labels)}" for which, labels in message.selects.items()]
        for file in message.attachments:
            path = Path(self.downloads.name, f"{file.id}-{Path(file.name).name}")
            if not path.exists():
                path.write_bytes(file.data)
            lines.append(f"file {file.name}, saved as {path}")
        return "\n".join(lines).replace("\n", "\n    ")

    def _channel(self, person, name):
        return person.dm_channel if name == "dm" else self.server.channel(name)

    def _message(self, digits):
        found = [each for each in self.server.messages.values() if str(each.id).endswith(digits)]
        if len(found) != 1:
            raise Refused(f"{len(found)} messages have an id that ends in {digits}.")
        return found[0]

    def _typed(self, text):
        mentions = {user.name.casefold(): user.mention for user in self.server.users.values()}
        return re.sub(r"(?<![\w<])@(\w+)", lambda found: mentions.get(found[1].casefold(), found[0]), text)

    def _command(self, words):
        server, name = self.server, " ".join(word for word in words if "=" not in word)
        kinds = {
            option["name"]: option["type"] for option in declarations(server, name)[-1].get("options") or []
        }
        readers = {
            limits.INTEGER: int,
            limits.NUMBER: float,
            limits.BOOLEAN: lambda word: _one_of(word.lower(), true=True, false=False),
            limits.USER: lambda word: (
                server.bot if word.lstrip("@") == server.bot.name else server.person(word)
            ),
            limits.CHANNEL: server.channel,
            limits.ROLE: server.role,
        }
        pairs = [word.split("=", 1) for word in words if "=" in word]
        return name, {key: readers.get(kinds.get(key), self._typed)(value) for key, value in pairs}

    def as_say(self, person, channel, text):
        person.say(self._channel(person, channel), self._typed(text))

    def as_reply(self, person, digits, text):
        message = self._message(digits)
        person.say(message.channel, self._typed(text), reply_to=message)

    def as_dm(self, person, text):
        self.as_say(person, "dm", text)

    def as_edit(self, person, digits, text):
        person.edit(self._message(digits), self._typed(text))

    def as_delete(self, person, digits):
        person.delete(self._message(digits))

    def as_see(self, person, channel, count=20):
        return (
            "\n".join(map(self._show, person.sees(self._channel(person, channel))[-int(count) :]))
            or "Nothing."
        )

    def as_slash(self, person, channel, *words):
        name, options = self._command(words)
        return person.slash(self._channel(person, channel), name, **options)

    def as_complete(self, person, channel, *words):
        name, options = self._command(words)
        return person.autocomplete(self._channel(person, channel), name, **options)

    def as_press(self, person, digits, label):
        return person.press(self._message(digits), label)

    def as_select(self, person, digits, which, *labels):
        return person.select(self._message(digits), int(which) if which.isdecimal() else which, *labels)

    def as_submit(self, person, *texts):
        if person not in self.modals:
            raise Refused(f"{person} has no modal open.")
        interaction = person.submit(self.modals[person], *texts)
        del self.modals[person]
        return interaction

    def as_thread(self, person, channel, title):
        return f"Started the thread {title}, {person.start_thread(self.server.channel(channel), title).id}."

    def as_dms(self, person, switch):
        person.dms_on = _one_of(switch, on=True, off=False)

    def do_join(self, name):
        self.server.guilds[0].add_member(name)

    def do_proxy(self, digits, name):
        return self._show(self.server.proxy(self._message(digits), name))

    def do_commands(self):
        def lines(prefix, declared):
            name, options = prefix + declared["name"], declared.get("options") or []
            if options and options[0]["type"] in (limits.SUBCOMMAND, limits.GROUP):
                return [line for option in options for line in lines(name + " ", option)]
            shown = [each["name"] if each.get("required") else f"[{each['name']}]" for each in options]
            return [f"{' '.join([name, *shown])}: {declared['description']}"]

        return (
            "\n".join(line for each in self.server.commands.values() for line in lines("/", each))
            or "None yet."
        )

    def do_status(self):
        server, guild = self.server, self.server.guilds[0]
        lines = [f"token: {server.token}", f"api: {server.api}"]
        lines += [f"{channel}: {channel.id}" for channel in server.channels.values() if channel.guild]
        for user, member in guild.members.items():
            if not user.bot:
                notes = [role.name for role in member.roles] + (
                    [] if user.dms_on else ["direct messages off"]
                )
                lines.append(f"{user}: {', '.join([str(user.id), *notes])}")
        records = ("connected", "identifies", "resumes", "rate_limited", "missed", "breaches")
        return "\n".join(lines + [f"{name}: {getattr(server, name)}" for name in records])

    def do_fail(self, status, *rest):
        times = [int(word) for word in rest if word not in ("before", "after")]
        self.server.fail(int(status), *times, after="after" in rest, retry_after=1)

    def do_gateway(self, what):
        server = self.server
        faults = {
            "drop": server.drop_socket,
            "reconnect": server.ask_reconnect,
            "invalidate": server.invalidate_session,
        }
        _one_of(what, **faults, hold=server.hold_gateway, release=server.release_gateway)()

    def do_twice(self, switch):
        self.server.duplicate_events = _one_of(switch, on=True, off=False)

    def do_lose(self, count):
        self.server.drop_events(int(count))

    def do_take(self, channel, permission):
        self.server.take(self.server.channel(channel), _one_of(permission.upper(), **Perm.__members__))

    def do_give(self, channel, permission):
        self.server.give(self.server.channel(channel), _one_of(permission.upper(), **Perm.__members__))

    def do_remove(self, channel):
        self.server.channel(channel).delete()

    def do_thread(self, thread, what):
        archiving = {"archive": {"archived": True}, "reopen": {"archived": False}}
        state = _one_of(what, **archiving, lock={"locked": True}, unlock={"locked": False})
        self.server.channel(thread).set_thread(**state)
