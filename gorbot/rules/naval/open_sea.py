"""What version 2 adds to a sea fight's state: all that is still open to an answer."""

from typing import Literal, TypeAlias

from gorbot.rules.naval.state import Compact, Engagement, Sea, Waters

Outcome: TypeAlias = Literal["captured", "boarded", "sunk", "escaped"]


class Claim(Compact):
    """A captain has one at a time."""

    by: str
    outcome: Outcome
    ship: str  # the captain whose ship it befalls
    after: int  # the post that it came with, or followed
    waiting: tuple[str, ...]  # who has yet to concede
    denied: tuple[str, ...] = ()  # those of them who have answered otherwise

    @property
    def key(self) -> str:
        return f"{self.after} {self.outcome} {self.by} {self.ship}"


class OpenWaters(Waters):
    charted: bool = True
    claims: tuple[Claim, ...] = ()
    adrift: dict[str, int] = {}  # the first post in which each captain moved in prose alone

    def claim_of(self, captain: str) -> Claim | None:
        return next((claim for claim in self.claims if claim.by == captain), None)


class Silence(Compact):
    """The wait for an answer to a claim."""

    claim: str  # its key
    since: int
    warned: bool = False


class Unanswered(Compact):
    """A post that its captain may still add to, or take back."""

    by: str
    to: str
    post: int = 0  # none between taking one back and making the next
    before: Engagement | None = None
    retaken: bool = False


class Offer(Compact):
    by: str
    to: str
    yards: int


class OpenSea(Sea):
    base: OpenWaters
    waters: OpenWaters
    silences: tuple[Silence, ...] = ()
    unanswered: tuple[Unanswered, ...] = ()
    taken_back: int = 0  # the last post that was
    offers: tuple[Offer, ...] = ()  # of a range
    for_keeps: bool = False  # a capture outlasts the fight
    staked: dict[str, str] = {}  # by captain, the kept ship that a capture would cost
    captors: dict[str, str] = {}  # by captive captain


def opened(sea: Sea) -> OpenSea:
    """The shared steps copy a state, and so hand back the kind that they were given."""
    assert isinstance(sea, OpenSea)
    return sea


def is_charted(waters: Waters) -> bool:
    return not isinstance(waters, OpenWaters) or waters.charted
