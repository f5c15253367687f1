"""What the bot says, in parts. It stays in parts until a platform lays it out."""

from typing import NamedTuple


class Choice(NamedTuple):
    """Something that a player may do next. A button for it sends the same text that they could have typed."""

    label: str
    text: str


class Message(NamedTuple):
    prose: str = ""
    items: tuple[str, ...] = ()  # a list that follows the prose, whose items are best kept whole
    tag: str = ""  # such as `[F12 R1]`, or `[F12 R1] write:`
    score: tuple[str, ...] = ()  # what the tag heads: the score, a result, a move, or who writes
    seal: str = ""
    joiner: str = " | "  # between the parts of the score
    choices: tuple[Choice, ...] = ()

    def __str__(self) -> str:
        """Give it as one line of text, which is how a log quotes it."""
        parts = self.joiner.join([*self.score, f"seal {self.seal}"] if self.seal else self.score)
        return " ".join(filter(None, (self.prose, *self.items, self.tag, parts)))
