"""Who may do what. docs/proctors.md has this as a table."""

from collections.abc import Sequence
from enum import IntEnum

from gorbot.base.notes import Refusal
from gorbot.engine.network import Network
from gorbot.engine.sittings import Sitting
from gorbot.fights import events as ev
from gorbot.fights.draft import Step
from gorbot.fights.harm import harmed
from gorbot.platforms.seam import User


class Authority(IntEnum):
    """How far someone may rule on one fight."""

    NONE = 0
    OPENER = 1  # only opened it for others, or organises its tournament, which anyone can do
    PROCTOR = 2  # a channel operator, someone whom the config names, or a judge whom every side chose


def authority(sitting: Sitting, user: User, person: int | None) -> Authority:
    part = sitting.network.part_in(sitting.fight.part_of, user)
    if sitting.name_of(person, "fighter", "former") or part == "entrant":
        return Authority.NONE
    name = sitting.name_of(person)
    official = sitting.fight.officials.get(name or "")
    judges = official is not None and official.office == "judge" and official.serving
    if judges or sitting.network.presides(user, sitting.channel):
        return Authority.PROCTOR
    return Authority.OPENER if part == "organiser" or name == sitting.fight.opened_by else Authority.NONE


def is_proctor(sitting: Sitting, user: User, person: int | None) -> bool:
    """Say whether this user has a proctor's commands in a fight, though a ruling of theirs may need assent."""
    return authority(sitting, user, person) > Authority.NONE


def require_no_entrant(sitting: Sitting, user: User, person: int | None) -> None:
    """Refuse someone who has entered a tournament, and so cannot rule in another of its bouts."""
    fought = sitting.name_of(person, "fighter", "former")
    if not fought and sitting.network.part_in(sitting.fight.part_of, user) == "entrant":
        raise Refusal("tourney.entrant", id=sitting.fight.part_of)


def require_proctor(sitting: Sitting, user: User, person: int | None) -> None:
    if not is_proctor(sitting, user, person):
        require_no_entrant(sitting, user, person)
        raise Refusal("proctor.fighter" if sitting.name_of(person, "fighter", "former") else "proctor.only")


def must_assent(sitting: Sitting, ruler: Authority, ruling: Sequence[Step]) -> list[str]:
    """List the fighters who must assent before this ruling is made."""
    if ruler < Authority.PROCTOR:
        return harmed(sitting.fight, ruling)
    events = (step.entry.event for step in ruling)
    return [
        e.name
        for e in events
        if isinstance(e, ev.Ruled) and e.ruling == "seat" and sitting.is_present(e.name)
    ]


def require_reader(sitting: Sitting, user: User, person: int | None) -> None:
    took_part = sitting.name_of(person, "fighter", "former", "proctor", "official")
    if not took_part and not is_proctor(sitting, user, person):
        raise Refusal("log.not_yours", fight=sitting.fight.id)


def require_presiding(network: Network, user: User, channel: str) -> None:
    """Refuse anyone who does not preside here. It guards what reaches beyond a fight: settings, ignores, merges."""
    if not network.presides(user, channel):
        raise Refusal("proctor.of_channel", channel=channel)


def require_merger(network: Network, user: User, home: str, of_an_account: bool) -> None:
    """Refuse unless this user presides in `home`, where the player to be merged has fought most.

    An account is proof that no mere operator can overrule, so merging one takes a proctor whom the config names.
    """
    if not network.presides(user, home):
        raise Refusal("merge.elsewhere", channel=home)
    if of_an_account and not network.is_named(user):
        raise Refusal("merge.account")


def is_heeded(network: Network, user: User, channel: str) -> bool:
    """Say whether the bot will say anything in this channel on this user's behalf."""
    if network.link.is_member(user, channel) and not network.rooms.ignores(user, channel):
        return True
    return network.presides(user, channel)


def require_heeded(sitting: Sitting, user: User, playing: bool = False) -> None:
    require_heeded_in(sitting.network, sitting.channel, user, playing)


def require_heeded_in(network: Network, channel: str, user: User, playing: bool = False) -> None:
    """Refuse a user who is ignored or outside the channel. One who is ignored may still go on `playing` a fight."""
    present = network.link.is_member(user, channel) or _is_banned_on_the_page(network, user, channel)
    if not (playing and present) and not is_heeded(network, user, channel):
        raise unheeded(network, user, channel)


def _is_banned_on_the_page(network: Network, user: User, channel: str) -> bool:
    return bool(user.person) and network.link.is_banned(user, channel)


def unheeded(network: Network, user: User, channel: str) -> Refusal:
    """Give the refusal that tells a user why they are not heeded in this channel."""
    if network.rooms.is_unanswered_for(user):
        return Refusal("ignore.no_sponsor", channel=channel)
    if _is_banned_on_the_page(network, user, channel):
        return Refusal("ignore.banned", channel=channel)
    if not network.link.is_member(user, channel):
        return Refusal("ignore.outside", channel=channel)
    return Refusal(
        "ignore.you" if network.rooms.ignores(user, channel) else "ignore.only_there", channel=channel
    )


def require_may_name(network: Network, user: User, on_a_ladder: bool) -> None:
    """Refuse a new name from a user who is ignored, or who is `on_a_ladder` and in none of the channels.

    Others make the bot say a character's name, so choosing one is a way to speak.
    """
    channels = network.settings.channels
    ignoring = [
        c for c in channels if network.rooms.ignores(user, c) or _is_banned_on_the_page(network, user, c)
    ]
    if ignoring:
        if not network.presides(user, ignoring[0]):
            key = "ignore.banned" if _is_banned_on_the_page(network, user, ignoring[0]) else "ignore.you"
            raise Refusal(key, channel=ignoring[0])
    elif on_a_ladder and not any(network.link.is_member(user, channel) for channel in channels):
        raise Refusal("ignore.outside", channel=channels[0])
