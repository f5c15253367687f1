"""What the bot says, in parts. It stays in parts until a platform lays it out."""

from typing import NamedTuple


class Choice(NamedTuple):
    """Something that a player may do next. A button for it sends, in private, a line that they could have typed."""

    label: str
    text: str  # a ruleset gives `cut`, and a message carries `F12 r4 cut`
    targets: tuple[str, ...] = ()  # if there are any, the player must pick one
    units: tuple[str, ...] = ()  # the player may pick one, or else it orders all that have no order yet
    who: tuple[str, ...] = ()  # the people that it is for, by their names in the fight
    beats: tuple[str, ...] = ()  # the labels of the moves that it beats
    extras: tuple[str, ...] = ()  # the player may add one at the end, such as `and flee`
    offered: int = 0  # for an order, the entry of the last turn before it, by which a stale press is known

    def line(self, target: str = "", unit: str = "") -> str:
        """Give what a press sends, as in `F12 r4 archers left at Tarl/infantry`."""
        parts = self.text.split(" ", 2)
        return " ".join(filter(None, (*parts[:2], unit, *parts[2:], target and f"at {target}")))


class Message(NamedTuple):
    prose: str = ""
    items: tuple[str, ...] = ()  # a list that follows the prose, whose items are best kept whole
    tag: str = ""  # such as `[F12 R1]`, or `[F12 R1] write:`
    score: tuple[str, ...] = ()  # what the tag heads: the score, a result, a move, or who writes
    seal: str = ""
    joiner: str = " | "  # between the parts of the score
    choices: tuple[Choice, ...] = ()
    speaker: str = ""  # if the prose is not the bot's own, the player for whom it is relayed
    serial: str = ""  # never shown; it keeps a message from being merged with another of the same words
    files: tuple[tuple[str, bytes], ...] = ()  # with their names; only an answer in private has any

    def __str__(self) -> str:
        """Give it as one line of text, which is how a log quotes it."""
        parts = self.joiner.join([*self.score, f"seal {self.seal}"] if self.seal else self.score)
        return " ".join(filter(None, (self.prose, *self.items, self.tag, parts)))
