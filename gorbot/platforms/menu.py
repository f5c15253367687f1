"""The part of the seam for a platform that lists the commands, completes what is typed, and draws buttons."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from gorbot.base.messages import Choice
from gorbot.platforms.seam import Heard, Link, User


class Parameter(NamedTuple):
    name: str
    is_a_user: bool
    required: bool


class Listed(NamedTuple):
    """A command, as a menu shows it."""

    name: str
    about: str
    example: str
    parameters: Sequence[Parameter]  # in the order in which they are typed
    is_private: bool = False


class Menu(Protocol):
    def commands(self) -> list[Listed]:
        """List the commands, with the verbs of single rulesets last."""

    def suggestions(self, link: Link, begun: Heard, command: str, parameter: str) -> list[str]:
        """Give the ways to finish what someone has begun to type for this parameter."""

    def choices(self, link: Link, user: User) -> Sequence[Choice]:
        """Give the orders that this user could now send."""
