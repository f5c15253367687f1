"""Laying a message out for Discord. All its words are escaped, so only the bot's own marks have any effect."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gorbot.base.messages import Choice, Message
from gorbot.base.text import wrap
from gorbot.platforms.discord.server import Server
from gorbot.platforms.plain_text import without_controls, without_tags

MAX_CONTENT = 2000  # characters, as UTF-16 counts them
MAX_RELAYED = 6  # messages for one pose, which is room for the longest that the play page takes
_ROOM = 1800  # for one line, which leaves enough for what goes before it

_MARKS = r"[\\*_~`<]|\|(?=\|)|(?<=\|)\||(?<=\])\(|(?<=\w):(?=//)|^[>#+-]|(?<=^\d)\.|(?<=^\d\d)\.|(?<=discord)\.(?=gg)"
_EMPHASIS = ("*", "_")
_SENTENCE_END = re.compile(r"(?:(?<=[.!?…])|(?<=[.!?…][\"”*]))\s+")
_TO_SEND = re.compile(r"(\b[Ss]end (?:me )?|: |, or )([a-z]+)(?= F\d| live| off| me\b| \S+@|$)")
_AN_OBJECT = r"(?=(?:one|two|an?|your) )"


class Part(NamedTuple):
    """One message, as Discord counts them."""

    content: str
    choices: tuple[Choice, ...] = ()
    files: tuple[tuple[str, bytes], ...] = ()


def size(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


class Layout:
    def __init__(self, server: Server) -> None:
        site = rf"{re.escape(server.site)}[\w/#.-]*" if server.site else "(?!)"
        self._special = re.compile(
            rf"(?P<site>{site})|(?<![\w#])(?P<venue>\d{{17,20}})\b|(?P<all>@(?=everyone|here))|{_MARKS}"
        )
        self._in_private = re.compile(
            rf"/msg {re.escape(server.nick)} (?:(?P<object>{_AN_OBJECT})|(?P<word>\w+))"
        )
        self.commands: set[str] = set()  # the slash commands

    def escaped(self, text: str, leaving: Sequence[str] = ()) -> str:
        def spelt(found: re.Match[str]) -> str:
            if found["site"] or found[0] in leaving:
                return found[0]
            return f"<#{found[0]}>" if found["venue"] else "@\u200b" if found["all"] else f"\\{found[0]}"

        return self._special.sub(spelt, text)

    def parts(self, message: Message, footer: str = "") -> list[Part]:
        """Give a message as few parts as will hold it. The last has the buttons, the files and the footer."""
        lines = [
            *(self._relayed(message) if message.speaker else self._own(message)),
            *filter(None, [footer]),
        ]
        contents: list[str] = []
        for line in lines:
            if contents and size(contents[-1]) + 1 + size(line) <= MAX_CONTENT:
                contents[-1] += f"\n{line}"
            else:
                contents.append(line)
        contents = contents[: MAX_RELAYED if message.speaker else None]
        return [
            *map(Part, contents[:-1]),
            *(Part(last, message.choices, message.files) for last in contents[-1:]),
        ]

    def _own(self, message: Message) -> Iterator[str]:
        prose = self._in_private.sub(self._without_msg, " ".join((message.prose, *message.items)))
        prose = prose.replace("channel operator", "moderator")
        yield from self._lines(_TO_SEND.sub(self._with_its_slash, prose))
        if message.tag:  # as code, which no user's words can open or close
            score = [piece for part in message.score for piece in wrap(part.split(" "), " ", _ROOM - 100)]
            pieces = wrap(
                [*score, *([f"seal {message.seal}"] if message.seal else [])], message.joiner, _ROOM
            )
            for piece in pieces or [""]:
                yield "`" + " ".join(f"{message.tag} {piece}".replace("`", "'").split()) + "`"

    def _without_msg(self, found: re.Match[str]) -> str:
        """Reword `/msg BOT ...` for a platform where a button or a slash command is the private way."""
        if word := found["word"]:
            return f"/{word}" if word in self.commands else f"/move {word}"
        opens = found.string[: found.start()].rstrip()[-1:] in ("", ".", "!", "?")
        return f"{'Use' if opens else 'use'} a button or /move to send "

    def _with_its_slash(self, found: re.Match[str]) -> str:
        """Mark a command that is worded for a private window, since the answer may be shown in a channel."""
        return f"{found[1]}/{found[2]}" if found[2] in self.commands else found[0]

    def _relayed(self, message: Message) -> Iterator[str]:
        """Give a player's words as a quotation, with their name on every paragraph. Their emphasis is kept."""
        lead = f"> [relayed] {self.escaped(f'<{message.speaker}>')} "
        for paragraph in message.prose.split("\n"):
            yield from (lead + line for line in self._lines(without_tags(paragraph), _EMPHASIS))

    def _lines(self, text: str, leaving: Sequence[str] = ()) -> Iterator[str]:
        """Escape a text, and split it where it must be: after a sentence, or else between words."""
        line, used = list[str](), 0
        for piece in self._pieces(" ".join(without_controls(text).split())):
            if line and used + self._size(piece) > _ROOM:
                yield self.escaped(" ".join(line), leaving)
                line, used = [], 0
            line.append(piece)
            used += self._size(piece) + 1
        if line:
            yield self.escaped(" ".join(line), leaving)

    def _pieces(self, text: str) -> Iterator[str]:
        for sentence in filter(None, _SENTENCE_END.split(text)):
            fits = self._size(sentence) <= _ROOM
            yield from [sentence] if fits else re.findall(rf"\S{{1,{_ROOM // 2}}}", sentence)

    def _size(self, text: str) -> int:
        return size(self.escaped(text))
