"""A scene that is played as on Discord, and the text that a player gets by copying its window."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from gorbot.platforms.discord.layout import Layout
from gorbot.platforms.discord.server import Server
from gorbot.platforms.seam import Heard
from tests.support.scene import Scene

CHANNEL, BOT, API = "1588133908870856706", "Arena Bot", "http://127.0.0.1:9"
SHOWN = {"Tarl": "⚔️ Tarl ⚔️", "Op": "Op 🛡"}
_HOVER = "\n:thumbsup:\nClick to react\nAdd Reaction\nForward\nMore"

# A person's heading, the bot's, what comes before a grouped message, and what comes after any.
STYLES = {
    "plain": ("{name} — Today at {clock}\n", "{name}\nAPP\n — Today at {clock}\n", "", ""),
    "times": ("\n{name} — {clock}\n", "\n{name}\nBOT\n — Yesterday at {clock}\n", "[{clock}]\n", ""),
    "icons": (
        "{name}\n\nRole icon, Warriors — {at:%d/%m/%Y %H:%M}\n",
        "{name}\nAPP\n — {at:%d/%m/%Y %H:%M}\n",
        "[{at:%H:%M}] ",
        "",
    ),
    "everything": (
        "\n{name} [GOR], Server Tag: GORGOR — {clock}{at:%A, %B %d, %Y} at {clock}\n",
        "\n{name}\nAPP\n — {clock}{at:%A, %B %d, %Y} at {clock}\n",
        "[{clock}]{at:%A, %B %d, %Y} at {clock}\n",
        _HOVER,
    ),
    "compact": ("[{clock}] {name} [GOR], : ", "[{clock}]\nAPP\n {name}: ", None, ""),
    "marked": ("{name} — {clock}\n", "{name} APP — {clock}\n", "[{clock}]\n", ""),
    "export": ("[{at:%m/%d/%Y} {clock}] {user}\n", "[{at:%m/%d/%Y} {clock}] {name}#4821\n", None, "\n\n"),
}


class Posted(NamedTuple):
    at: int
    name: str
    text: str
    only_for: str = ""
    buttons: tuple = ()
    above: str = ""  # a reply's preview, or who used which command
    is_app: bool = False


class DiscordScene(Scene):
    """What is sent in private comes by a button, and a command by its slash every other time."""

    def __init__(self, folder, seed=1):
        self.seen, self._commands, self._layout = [], seed, Layout(Server("test", "", API))
        network = {"platform": "discord", "token": "none", "api": API, "channels": [CHANNEL]}
        super().__init__(folder, seed, network | {"rooms": {CHANNEL: {"pose_wait": "off"}}})

    def settle(self):
        self.link._show = self._post
        super().settle()

    def _post(self, target, message):
        for part in self._layout.parts(message, "-# Waiting for @Tarl and @Marcus." * bool(message.choices)):
            buttons = tuple(dict.fromkeys(choice.label for choice in part.choices))
            self.seen.append(
                Posted(self.now, BOT, part.content, target * (target != CHANNEL), buttons, "", True)
            )

    def window(self, nick):
        return nick

    def say(self, nick, text, channel=CHANNEL):
        self._commands += text[:1] == "!"
        if channel is None or (text[:1] == "!" and self._commands % 2):
            return self.press(nick, text, channel and CHANNEL)
        return self.types(nick, re.sub("^/me (.*)", r"*\1*", text))

    def press(self, nick, text, channel=CHANNEL, kind="command"):
        count = len(self.seen)
        self._hear(nick, text, channel, kind)
        if channel and kind == "command" and not any(one.only_for == nick for one in self.seen[count:]):
            used = f"{nick}\n used \n/{text[1:].split()[0]}\n"
            self.seen.insert(count, Posted(self.now, BOT, f"-# Heard: {text}", nick, (), used, True))
        return []

    def types(self, nick, text, **shown):
        self.seen.append(Posted(self.now, nick, text)._replace(**shown))
        return self._hear(nick, text, CHANNEL, "typed")

    def _hear(self, nick, text, channel, kind):
        if nick not in self._present:
            self.arrive(nick)
        heard = Heard(self.link.user(nick), channel, text, kind=kind, id=len(self.seen) * (kind == "typed"))
        return self.during(lambda: self.dispatcher.heard(self.link, heard))


def copied(seen, me, style="plain"):
    person, bot, grouped, after = STYLES[style]
    is_export, last = style == "export", None
    text = (
        f"{'=' * 62}\nGuild: Ar\nChannel: arena\n{'=' * 62}\n\n" if is_export else "January 15, 2027\nNEW\n"
    )
    for one in (one for one in seen if one.only_for in ("", me * (not is_export))):
        at, said = datetime.fromtimestamp(one.at / 1000, UTC), one.text
        if style not in ("marked", "export"):
            said = re.sub(r"(?m)^-# |^> |\\(.)|[*`]", lambda mark: mark[1] or "", said)
        is_grouped = grouped is not None and last == (one.name, "") and not (one.only_for or one.above)
        heading = (grouped if is_grouped else bot if one.is_app else person).format(
            name=SHOWN.get(one.name, one.name),
            user=f"x_{one.name[::-1].lower()}",
            at=at,
            clock=f"{at:%-I:%M\u202f%p}",
        )
        extras = [*one.buttons, *["Only you can see this • Dismiss message"] * bool(one.only_for)]
        text += heading + said if is_export else "\n".join([one.above + heading + said, *extras])
        text, last = f"{text}{after}\n", (one.name, one.only_for)
    return text
