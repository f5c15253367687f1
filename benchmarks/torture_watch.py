"""What the players saw on IRC. They act on nothing else, and the audit holds the journals to it."""

import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.support.ircd import ARENA

REJOINED = "(the bot joins)"
NICK = r"\b[AB]\d+\b"
DECLARED = re.compile(rf"(?:half|full) attack (?:on|at) {NICK}")
NOTED = "Noted for your turn: "
_FROM_THE_BOT = re.compile(r":Proctor\S* (?:JOIN |PRIVMSG (\S+) :(.*))")
_TAGGED = re.compile(r"\[F(\d+) ([RP](\d+)|over)\] (.*)")
_TORN = re.compile(r"\[F\d+(?: \w+\])?$|\[F\d+ (?:R\d+|over)\] (?![a-z]+: )(?!.*seal \w{16}$)")
_CHALLENGE = re.compile(rf"({NICK})(?:, [^,]+,)? challenges {NICK} to a [\w ]+ \(F(\d+):")
_STATUS = re.compile(r"I am back|F\d+ (?:waits for|is being played)")
_QUESTION = re.compile(rf"({NICK})(?: has a half left over)?: ((?:full|half) [^?.]*)\?")
_FORCED = re.compile(rf'({NICK}): your only order now is "(.*?)"')


class Heard(NamedTuple):
    at: int  # milliseconds since 1970, as in a journal
    to: str
    text: str


@dataclass
class Board:
    """One fight."""

    number: int
    round: int = 0  # the one being played; 0 until the challenge is accepted
    score: str = ""
    posts: int = 0
    next_captain: str = ""
    results: dict = field(default_factory=dict)  # mark: {text: when it was first seen}
    reminders: set = field(default_factory=set)  # the seals in status lines
    receipts: dict = field(default_factory=dict)  # (round, nick): {label: when it was first seen}
    commitments: dict = field(default_factory=dict)  # (round, nick): digests
    reveals: dict = field(default_factory=dict)  # round: the posted commitments
    cues: dict = field(default_factory=dict)  # round: writers

    @property
    def over(self):
        return "over" in self.results


def challenger_of(nick):
    """Each pair keeps its own nicks, which is how a line with no tag is traced to its fight."""
    return "A" + nick[1:]


class Watch:
    def __init__(self, heard=()):
        self.heard = []
        self.boards = {}
        self.fights = defaultdict(list)  # challenger: boards
        self.questions = {}  # challenger: (who is asked, what, when)
        self.forced = {}  # nick: the only order left to them
        for line in heard:
            self.hear(line)

    def read(self, client, channel):
        """All hear the same channel, so one player's copy of it is enough."""
        while client.read(0):
            pass
        for line in client.lines:
            if (said := _FROM_THE_BOT.match(line)) and (channel or said[1] == client.nick):
                self.hear(Heard(time.time_ns() // 10**6, said[1] or ARENA, said[2] if said[1] else REJOINED))
        client.lines.clear()

    def hear(self, line):
        self.heard.append(line)
        assert not _TORN.search(line.text), f"a result was torn from its tag or seal: {line.text}"
        if challenge := _CHALLENGE.match(line.text):
            board = self._board(challenge[2])
            if not any(board is known for known in self.fights[challenge[1]]):
                self.fights[challenge[1]].append(board)
        if tagged := _TAGGED.search(line.text):
            self._tagged(line, self._board(tagged[1]), tagged[2], int(tagged[3] or 0), tagged[4])
        for nick, options in _QUESTION.findall(line.text):
            self.questions[challenger_of(nick)] = (nick, options, len(self.heard))
        self.forced.update(_FORCED.findall(line.text))

    def _board(self, number):
        return self.boards.setdefault(int(number), Board(int(number)))

    def _tagged(self, line, board, mark, number, rest):
        kind, _, detail = rest.partition(": ")
        if kind == "locked":
            board.receipts.setdefault((number, line.to), {}).setdefault(detail, line.at)
        elif kind == "committed":
            board.commitments.setdefault((number, line.to), set()).add(detail)
        elif kind == "reveal":
            board.reveals.setdefault(number, set()).update(detail.split(" | "))
        elif kind == "write":
            board.cues.setdefault(number, set()).update(detail.split(", then "))
        elif not is_news(line):
            board.reminders.add(rest[-16:])
        else:
            board.results.setdefault(mark, {}).setdefault(rest, line.at)
            if mark[0] == "R" and number >= board.round:
                board.round, board.score = number + 1, rest
            elif mark[0] == "P" and number > board.posts:
                board.posts, board.next_captain = number, rest.rpartition("next ")[2]


def is_news(line):
    """A status line repeats the last score, and must not stand in for a result that was lost."""
    return line.to == ARENA and not _STATUS.match(line.text)
