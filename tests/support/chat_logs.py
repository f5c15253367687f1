"""Each player's own chat log of a scene, as clients would save it or as it would be pasted."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import NamedTuple

from gorbot.platforms.irc.lines import clean
from tests.support.scene import ARENA, Said, Scene

BOT = "Proctor"

# The heading of a day, a message, an action and a change of nick.
CLIENTS = {
    "weechat": (
        "",
        "{at:%Y-%m-%d %H:%M:%S}\t{mode}{nick}\t{text}",
        "{at:%Y-%m-%d %H:%M:%S}\t *\t{mode}{nick} {text}",
        "{at:%Y-%m-%d %H:%M:%S}\t--\t{nick} is now known as {text}",
    ),
    "irssi": (
        "--- Day changed {at:%a %b %d %Y}",
        "{at:%H:%M} <{mode:1}{nick}> {text}",
        "{at:%H:%M}  * {nick} {text}",
        "{at:%H:%M} -!- {nick} is now known as {text}",
    ),
    "hexchat": (
        "**** BEGIN LOGGING AT {at:%a %b %d %H:%M:%S %Y}\n",
        "{at:%b %d %H:%M:%S} <{nick}>\t{text}",
        "{at:%b %d %H:%M:%S} *\t{nick} {text}",
        "{at:%b %d %H:%M:%S} *\t{nick} is now known as {text}",
    ),
    "mirc": (
        "Session Time: {at:%a %b %d %H:%M:%S %Y}",
        "\x0301[{at:%H:%M}] <{mode}{nick}> {text}\x0f",
        "\x0306[{at:%H:%M}] * {mode}{nick} {text}",
        "\x0303[{at:%H:%M}] * {nick} is now known as {text}",
    ),
    "lounge": (
        "",
        "[{at:%Y-%m-%dT%H:%M:%S}.000Z] <{mode}{nick}> {text}",
        "[{at:%Y-%m-%dT%H:%M:%S}.000Z] * {mode}{nick} {text}",
        "[{at:%Y-%m-%dT%H:%M:%S}.000Z] *** {nick} changed nick to {text}",
    ),
    "textual": (
        "",
        "[{at:%Y-%m-%dT%H:%M:%S}+0000] <{nick}> {text}",
        "[{at:%Y-%m-%dT%H:%M:%S}+0000] • {nick}: {text}",
        "[{at:%Y-%m-%dT%H:%M:%S}+0000] {nick} is now known as {text}",
    ),
    "columns": (
        "",
        "{at:%H:%M:%S} {nick:>12} │ {text}",
        "{at:%H:%M:%S}            * │ {nick} {text}",
        "{at:%H:%M:%S}           -- │ {nick} is now known as {text}",
    ),
    "twelve hours": (
        "",
        "({at:%d/%m/%Y %I:%M:%S %p}) {nick}: {text}",
        "({at:%d/%m/%Y %I:%M:%S %p}) *** {nick} {text}",
        "({at:%d/%m/%Y %I:%M:%S %p}) {nick} is now known as {text}",
    ),
    "headed": (
        "",
        "{nick} — Today at {at:%H:%M}\n{text}",
        "{nick} — Today at {at:%H:%M}\n_{text}_",
        "{at:%H:%M} {nick} is now known as {text}",
    ),
    "time last": (
        "",
        "<{nick}> {text}  [{at:%H:%M}]",
        "* {nick} {text}  [{at:%H:%M}]",
        "* {nick} is now known as {text}  [{at:%H:%M}]",
    ),
    "colons": ("", "{nick}: {text}", "* {nick} {text}", "* {nick} is now known as {text}"),
    "pasted": ("", "<{nick}> {text}", "* {nick} {text}", "* {nick} is now known as {text}"),
}


class Seen(NamedTuple):
    at: int
    window: str  # a channel, or the user@host of whoever is talking with the bot
    nick: str
    text: str
    renamed: bool = False


def saved(seen, client):
    heading, message, action, rename = CLIENTS[client]
    lines, day = [], None
    for line in seen:
        at = datetime.fromtimestamp(line.at / 1000, UTC)
        if heading and at.date() != day:
            lines.append(heading.format(at=at))
        day = at.date()
        form = rename if line.renamed else action if line.text.startswith("/me ") else message
        mode = "@" if line.nick == BOT and line.window.startswith("#") else ""
        lines.append(form.format(at=at, mode=mode, nick=line.nick, text=line.text.removeprefix("/me ")))
    return "".join(line + ("\r\n" if client == "mirc" else "\n") for line in lines)


class _Overheard(Said):
    def __init__(self, scene):
        self._scene = scene

    def append(self, line):
        super().append(line)
        self._scene.note(line[0], BOT, line[1])


class LoggedScene(Scene):
    """A scene in which everyone keeps a log."""

    def _start(self):
        if not hasattr(self, "seen"):
            self.seen, self.everything = [], _Overheard(self)
            self.seats = defaultdict(lambda: defaultdict(set))  # by fight and user@host: their names in it
            self.on_two_devices = set()  # fights and names, for which no one log is whole
        super()._start()

    def window(self, target):
        return target if target.startswith("#") else self._present[target][0]

    def note(self, target, nick, text):
        self.seen.append(Seen(self.now, self.window(target), nick, text))

    def say(self, nick, text, channel=ARENA):
        if nick not in self._present:
            self.arrive(nick)
        self.note(channel or nick, nick, clean(text))
        said = super().say(nick, text, channel)
        for number, bout in self.app.open_fights.sittings.items():
            for name in bout.parties:
                if name in bout.fight.players and (holder := bout.nick_of(name)) in self._present:
                    self.seats[number][self.window(holder)].add(name)
                    if len(bout.network.identities._sessions[bout.parties[name].person]) > 1:
                        self.on_two_devices.add((number, name))
        return said

    def seen_of(self, number):
        """From a little before the first mention of a fight to a little after the last."""
        places = [
            at
            for at, line in enumerate(self.seen)
            if line.nick == BOT and (f"F{number} " in line.text or f"F{number}:" in line.text)
        ]
        return self.seen[max(places[0] - 20, 0) : places[-1] + 20]

    def rename(self, nick, new_nick):
        self.seen.append(Seen(self.now, ARENA, nick, new_nick, renamed=True))
        return super().rename(nick, new_nick)

    def logs(self, nick, client="weechat", seen=None):
        """Each file's text by its name. A paste has both windows in one."""
        return self.logs_at(self.window(nick), client, seen)

    def logs_at(self, userhost, client, seen=None):
        seen = self.seen if seen is None else seen
        if client == "pasted":
            return {"pasted.txt": saved([line for line in seen if line.window in (ARENA, userhost)], client)}
        windows = {"arena.log": ARENA, "proctor.log": userhost}
        return {
            file: saved([line for line in seen if line.window == window], client)
            for file, window in windows.items()
        }
