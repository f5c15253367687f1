"""Pairs of players who type fight after fight. They send again what is unanswered, and never what is answered."""

import re
import time
from hashlib import sha256
from typing import NamedTuple

from tests.support.by_hand import offers
from tests.support.ircd import ARENA

RETRY = 0.4  # seconds after which a player who has had no answer sends again
MOVES = ("cut", "parry", "thrust")
SPLITS = ("5/3", "6/2", "4/4", "60:40", "all attack")
ORDERS = {
    "gor": MOVES,
    "classic": MOVES,
    "battle": ("left", "center", "right"),
    "naval": MOVES,  # after a boarding
    "anorak-a": ("strike twice", "strike and parry", "strike and dodge"),
    "anorak-b": (),
    "anorak-c": SPLITS,
    "anorak-d": SPLITS,
    "tirikelu": ("half attack, half parry", "half attack, half dodge", "two half attacks", "full attack"),
    "heroic": ("all-out offensive", "offensive", "neutral"),
}


class Style(NamedTuple):
    pack: str
    poses: bool
    blind: bool = False

    @property
    def label(self):
        return self.pack + " blind" * self.blind


STYLES = (
    *(Style(pack, poses) for pack in ORDERS for poses in (True, False)),
    *(Style("gor", poses, blind=True) for poses in (True, False)),
)


class Pair:
    """Duels of secret orders. The other kinds change what is typed, and keep the waiting and resending."""

    command, own_terms, accepting = "duel", "", ""

    def __init__(self, players, style, chance, watch):
        self.players = players
        self.style = style
        self.chance = chance
        self.watch = watch
        self.typed = set()  # (nick, text)
        self._situation = None
        self._chosen = {}
        self._tries = 0
        self._next_try = 0

    def board(self):
        """The fight in hand. A challenge that was sent twice may leave a second waiting behind it."""
        unfinished = [board for board in self.watch.fights[self.players[0].nick] if not board.over]
        return max(unfinished, key=lambda board: board.round, default=None)

    def act(self, may_start):
        board, now = self.board(), time.monotonic()
        situation = board and (board.number, board.round, *self.news(board))
        if situation != self._situation:
            self._situation, self._tries = situation, 0
            self._next_try = now + self.chance.uniform(0, RETRY / 2)
        if now < self._next_try:
            return
        self._next_try, self._tries = now + RETRY, self._tries + 1
        first, second = self.players
        if board is None:
            self._chosen.clear()
            self.watch.questions.pop(first.nick, None)
            for player in self.players:
                self.watch.forced.pop(player.nick, None)
            if may_start:
                terms = f"poses={'on' if self.style.poses else 'off'}" + " blind=on" * self.style.blind
                rules = f"rules={self.style.pack}" if self.command == "duel" else self.own_terms
                self.type(first, f"!{self.command} {second.nick} {terms} {rules}")
        elif board.round == 0:
            self.type(second, f"!accept {self.accepting}".strip())
        elif board.round in board.cues:
            for player in self.players:
                if player.nick in board.cues[board.round]:
                    self.type(player, f"\x01ACTION presses on in round {board.round}.\x01")
        else:
            self.play(board)
            if self._tries % 4 == 0:  # as a person would, who may have missed a question
                self.type(first, "!score", "Proctor")

    def news(self, board):
        """What calls for a fresh line when it changes."""
        return board.round in board.cues, board.round in board.reveals

    def type(self, player, text, to=ARENA):
        self.typed.add((player.nick, text.removeprefix("\x01ACTION ").removesuffix("\x01")))
        player.say(text, to)

    def order(self, player, board, text, to="Proctor"):
        self.type(player, f"F{board.number} r{board.round} {text}", to)

    def choose(self, key, options):
        """The same each time that it is sent."""
        if key not in self._chosen:
            self._chosen[key] = self.chance.choice(options)
        return self._chosen[key]

    def play(self, board):
        for player in self.players:
            if ORDERS[self.style.pack] and (board.round, player.nick) not in board.receipts:
                move = self.choose((board.round, player.nick), ORDERS[self.style.pack])
                self.order(player, board, self.watch.forced.pop(player.nick, move))


class Blind(Pair):
    def play(self, board):
        for player in self.players:
            key = (board.round, player.nick)
            text = f"F{board.number} R{board.round} {player.nick} {self.choose(key, MOVES)} secret"
            if board.round in board.reveals:
                if key not in board.receipts:
                    self.type(player, f"reveal {text}", "Proctor")
            elif key not in board.commitments:
                self.type(player, f"commit {sha256(text.encode()).hexdigest()}", "Proctor")


class Battle(Pair):
    """One line to a unit, so that a fault can fall between the parts of an order."""

    command, own_terms, accepting = "battle", "army=infantry, archers", "army=infantry, archers"

    def news(self, board):
        parts = (len(board.receipts.get((board.round, player.nick), ())) for player in self.players)
        return *super().news(board), *parts

    def play(self, board):
        units = [re.findall(rf"\b{player.nick}/(\w+) [1-9]", board.score) for player in self.players]
        for player, own, enemies in zip(self.players, units, units[::-1], strict=True):
            locked = "; ".join(board.receipts.get((board.round, player.nick), ())).split("; ")
            idle = [unit for unit in own if not any(part.startswith(unit) for part in locked)]
            done = len(own) == 1 and any(locked)  # a lone unit's receipt does not name it
            if idle and enemies and not done:
                options = [f"{idle[0]} {way} at {enemy}" for way in ORDERS["battle"] for enemy in enemies]
                self.order(player, board, self.choose((board.round, player.nick, idle[0]), options))


class Declaring(Pair):
    """Tirikelu: answers to the bot's questions, whole plans, and plans sent ahead of one's turn."""

    def news(self, board):
        return *super().news(board), self.watch.questions.get(self.players[0].nick)

    def play(self, board):
        if not (question := self.watch.questions.get(self.players[0].nick)):
            return
        asked, other = sorted(self.players, key=lambda player: player.nick != question[0])
        options = offers("tirikelu", question[1])
        options += [option for option in options if "attack" in option] * 2  # so that fights end
        if "full attack" in options:
            options += ORDERS["tirikelu"]
            if self._tries == 1 and self.chance.random() < 0.4:
                self.order(other, board, self.chance.choice(ORDERS["tirikelu"]))
        self.order(asked, board, self.choose(question, options), self.chance.choice((ARENA, "Proctor")))


class Sea(Pair):
    """Posts in turn, and then a draw, a yield, or a boarding that is fought out."""

    command, own_terms, accepting = "naval", "weapons=archers range=20", "weapons=archers"
    _BOARDING = ("[grapple] (3) [haul]", "We stand to arms.", "[board]")
    _SHOOTING = ("[fire archers]", "[reload archers]", "We hold our course.")

    def news(self, board):
        return *super().news(board), board.posts

    def play(self, board):
        if board.next_captain == "none":
            super().play(board)
            return
        first, second = self.players
        ending, length = self.choose("ending", ("board", "draw", "yield")), self.choose("posts", (4, 6, 8))
        if board.posts < length + 9 * (ending == "board"):  # a fault may spoil the first tries at boarding
            captain = second if board.next_captain == second.nick else first
            if board.posts >= length:
                deed = self._BOARDING[(board.posts - length) % 3]
            else:
                deed = self.choose(("post", board.posts), self._SHOOTING)
            opening = f"(1) The drum beats for post {board.posts + 1} of fight {board.number}."
            split = self.choose(("split", board.posts), (True, False))
            for line in (f"{opening} +", f"(2) {deed}") if split else (f"{opening} (2) {deed}",):
                self.type(captain, line)
            self.type(captain, "!done")
        else:
            for player in self.players if ending == "draw" else (second,):
                self.type(player, f"!{ending} F{board.number}")


def pair_for(players, style, chance, watch):
    kind = Blind if style.blind else {"battle": Battle, "naval": Sea, "tirikelu": Declaring}.get(style.pack)
    return (kind or Pair)(players, style, chance, watch)
