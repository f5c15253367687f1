"""What a spectator sees. Every page, download, feed and stream gets its facts from here, and from nowhere else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection

from gorbot.base.text import channel_key
from gorbot.config.settings import Network, Settings
from gorbot.fights import events as ev
from gorbot.fights.writing.poses import LAST_WORDS
from gorbot.store.journals import Journals
from gorbot.store.releases import ReleasedWords
from gorbot.transcripts.gate import Releases
from gorbot.transcripts.record import Record
from gorbot.web.queries.characters import PublicCharacters
from gorbot.web.queries.fights import Listed, PublicChannel, PublicFights
from gorbot.web.queries.ladders import PublicLadders
from gorbot.web.queries.names import PublicNames
from gorbot.web.queries.series import PublicSeries
from gorbot.wording.voice import Narrator

Level: TypeAlias = Literal["results", "scenes"]

UNNAMED = "the channel"  # until the bot has connected, and learnt its name
AFTERWARDS = 2 * LAST_WORDS  # time for last words, and then for their writers to release them


class Named(NamedTuple):
    name: str | None  # None once their player has been forgotten
    page: int | None


def seen(event: ev.AnyEvent, level: Level) -> ev.AnyEvent | None:
    """Give as much of an event as a spectator may read, once a published seal covers it and the gate has passed it."""
    match event:
        case _ if event.private:
            return None
        case ev.Disputed():
            return None
        case _ if level == "scenes":
            return event
        # From here on, only figures: whatever is not named is left out.
        case ev.Played():
            cause = ev.Cause(step=event.cause.step, now=event.cause.now)
            return ev.Played(cause=cause, mark=event.mark, score=event.score, rescored=event.rescored)
        case ev.Ended():
            return ev.Ended(how=event.how, seed="", said="The fight is over.")
        case ev.Reviewed(restores=True):
            return ev.Reviewed(by="", upheld=True, reason="", said="A proctor has brought the result back.")
        case ev.Reviewed(upheld=False):
            return ev.Reviewed(by="", upheld=False, reason="", said="A proctor has made the result void.")
    return None


def publishing(settings: Settings, names: Mapping[str, str]) -> list[PublicChannel]:
    """List the channels that publish. `names` has those of the channels that the config gives by number."""
    found = [
        (network.name, channel_key(channel), level, _name_of(network, channel, names))
        for network in settings.networks
        for channel in network.channels
        if (level := network.room(channel).publish) != "off"
    ]
    several = len({network for network, *_ in found}) > 1
    return [
        PublicChannel(network, key, level, name, f"{name} on {network}" if several else name)
        for network, key, level, name in found
    ]


def _name_of(network: Network, channel: str, names: Mapping[str, str]) -> str:
    return names.get(channel, UNNAMED) if network.traits.numbers_channels else channel


def level_of(fight: Listed) -> Level:
    """Give the lesser of the level that the fight opened with and the level that its channel has today."""
    return "scenes" if fight.level == fight.channel.level == "scenes" else "results"


def is_followed(ended_at: int | None, now: int) -> bool:
    """Say whether a fight's page keeps itself up to date, as it does until a little after the end."""
    return ended_at is None or now < ended_at + AFTERWARDS


@dataclass(frozen=True)
class Spectator:
    """One request's view of the database."""

    fights: PublicFights
    characters: PublicCharacters
    names: PublicNames
    ladders: PublicLadders
    tournaments: PublicSeries
    titles: PublicSeries
    voice: Narrator

    @classmethod
    def of(cls, db: Connection, channels: list[PublicChannel], voice: Narrator) -> "Spectator":
        fights = PublicFights(db, channels)
        tournaments, titles = PublicSeries(fights, "T"), PublicSeries(fights, "C")
        return cls(
            fights,
            PublicCharacters(fights),
            PublicNames(fights),
            PublicLadders(fights),
            tournaments,
            titles,
            voice,
        )

    def fight(self, number: int) -> Listed:
        """Give a public fight. Raise NotPublic alike for a hidden one and for one that never was."""
        for fight in self.fights.listed([number]):
            return fight
        raise NotPublic

    def named(self, journalled: Sequence[tuple[str, int | None]]) -> list[Named]:
        """Give what a bracket or a title may call each of these, from their name and character at the time."""
        numbers = [character for _, character in journalled if character]
        known, pages = self.characters.with_players(numbers), self.characters.behind(numbers)
        return [
            Named(name, pages[one].id if one in pages else None) if one in known else Named(None, None)
            for name, one in journalled
        ]

    def is_released(self, number: int, n: int) -> bool:
        return ReleasedWords(self.fights.db).has(number, n)

    def record(self, fight: Listed) -> Record:
        """Give the spectator's copy. It holds the bot's narration, so only `scenes` has one."""
        if level_of(fight) != "scenes":
            raise NotPublic
        releases = Releases(partial(self.is_released, fight.number), on_the_site=True)
        return Record.read(lambda: Journals(self.fights.db).read(fight.number)).for_spectators(releases)


class NotPublic(LookupError):
    """There is no such thing, as far as a spectator can tell."""
