"""Dice that anyone can derive again once the seed is revealed."""

import hmac
from collections.abc import Sequence

from gorbot.base.text import words
from gorbot.fights.writing.asides import without_asides
from gorbot.rules.model import canonical

_RANGE = 2**64


def dice_text(typed: str) -> str:
    """Reduce a line to the words that feed the dice, so that a host cannot try invisible changes for better rolls."""
    return " ".join(words(" ".join(words(typed))))  # folding the case can uncover an accent


def acceptance_text(line: str) -> str:
    """Give the dice text of a line that accepts a challenge."""
    return dice_text(without_asides(line.removeprefix("/me ")))


def luck_text(line: str, fight_id: str) -> str:
    """Give the dice text of a `!luck` line: all that follows the command, less the fight's id."""
    after = f" {dice_text(without_asides(line))} ".partition(" luck ")[2]
    return " ".join(word for word in after.split() if word != fight_id.lower())


class SealedDice:
    """The dice of a fight, which follow from its seed and from the players' words.

    Draw `n` is HMAC-SHA-256, keyed by the seed, of the canonical JSON `[purpose, contributions, n]`.
    """

    def __init__(
        self, seed: str, contributions: Sequence[str] = (), drawn: int = 0, purpose: str = "dice"
    ) -> None:
        self._key = seed.encode()
        self._prefix = [purpose, list(contributions)]
        self._drawn = drawn
        self.rolls: list[tuple[int, int]] = []

    def roll(self, sides: int) -> int:
        message = canonical([*self._prefix, self._drawn]).encode()
        self._drawn += 1
        block = hmac.digest(self._key, message, "sha256")
        # Numbers in the last, incomplete run of `sides` would favour the low faces.
        while (number := int.from_bytes(block[:8])) >= _RANGE - _RANGE % sides:
            block = hmac.digest(self._key, block, "sha256")
        self.rolls.append((sides, number % sides + 1))
        return number % sides + 1
