"""Voiding or upholding fights, and with them the fights, tournaments and titles that a death in one forfeited.

A death reaches beyond its fight, so only a proctor of the channel with no stake gives back what it cost or brings it
back. Friends could else stage a death to be rid of a loss, or keep a void one in hand against a rival.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from gorbot.base.notes import Refusal, note
from gorbot.commands.request import Request
from gorbot.engine import permissions
from gorbot.engine.ruling import announce_in, has_stake, require_no_rival
from gorbot.engine.sittings import Sitting
from gorbot.engine.slain import NeedsAProctor, following_from, give_back
from gorbot.fights import rulings
from gorbot.store.aftermath import Aftermath


def review(request: Request, sittings: Sequence[Sitting], decision: Callable[..., None], why: str) -> None:
    """Make a ruling in these fights. If it undoes a death or brings one back, what the death forfeited follows."""
    engine, was_void = request.engine, {sitting: sitting.fight.is_void() for sitting in sittings}
    # A long fight is read off the loop, and that must be asked for before anything changes.
    fights = {
        journal: engine.open_fights.find(request.network, int(journal[1:]))
        for sitting in sittings
        for journal, _ in Aftermath(engine.db).forfeits_by(sitting.fight.number)
        if journal.startswith("F")
    }
    voiding = decision is rulings.void
    for sitting in sittings:
        # To void it again gives back what someone else's void could not.
        is_done = voiding and was_void[sitting] and not sitting.fight.disputes
        if not (is_done and _to_follow(request, sitting, fights)):
            request.rule(sitting, decision, reason=why)
    for sitting in sittings:
        if sitting.fight.is_void() != was_void[sitting] or (voiding and was_void[sitting]):
            _follow(request, sitting, fights)


def require_may_bring_back(request: Request, sitting: Sitting) -> None:
    """Refuse anyone but a proctor of the channel with no stake, if to uphold this fight would kill again."""
    fight, network = sitting.fight, request.network
    for name in (name for name in fight.doomed() if fight.overturned and name not in fight.revived):
        refusal = Refusal("restore.needs_a_proctor", name=name, fight=fight.id)
        if not _may_rule(request, sitting):
            raise refusal
        if person := request.engine.owners.person(fight.players[name].character):
            require_no_rival(request.engine, network, request.user, person, refusal)


def say_what_stands(request: Request, fatal: Sitting) -> None:
    """Say that a void to which the fighters have assented gives nothing back."""
    if lost := sorted({journal for journal, _ in following_from(request.engine, fatal.fight)}):
        announce_in(request.engine, fatal, note("void.needs_a_proctor", fight=fatal.fight.id, ids=lost))


def _may_rule(request: Request, sitting: Sitting) -> bool:
    user, person = request.user, request.require_person()
    is_proctor = request.network.presides(user, sitting.channel) and permissions.is_proctor(
        sitting, user, person
    )
    return is_proctor and not has_stake(request.engine, sitting, person)


def _to_follow(
    request: Request, fatal: Sitting, fights: Mapping[str, Sitting | None]
) -> list[tuple[str, int]]:
    """List what the deaths in this fight forfeited, and that is not yet void if it is, or standing if it does."""

    def differs(journal: str) -> bool:
        other = fights.get(journal)
        return other.fight.is_void() != fatal.fight.is_void() if other else fatal.fight.is_void()

    return [lost for lost in following_from(request.engine, fatal.fight) if differs(lost[0])]


def _follow(request: Request, fatal: Sitting, fights: Mapping[str, Sitting | None]) -> None:
    """Rule on what a death forfeited as on the fight in which it came, and name whatever cannot follow."""
    is_void, left = fatal.fight.is_void(), defaultdict[str, set[str]](set)
    topic = "void" if is_void else "restore"
    why = request.network.voice.say(note(f"{topic}.follows", fight=fatal.fight.id))
    for journal, character in _to_follow(request, fatal, fights):
        try:
            if not (sitting := fights.get(journal)):
                give_back(request.engine, fatal, request.user, journal, character)
            elif not _may_rule(request, sitting):
                raise NeedsAProctor
            elif sitting.fight.is_void() != is_void:  # two who died may have forfeited one fight
                request.rule(sitting, rulings.review, upheld=not is_void, reason=why)
        except NeedsAProctor:
            left["void.needs_a_proctor" if is_void else "restore.left"].add(journal)
        except Refusal:
            left[f"{topic}.left"].add(journal)
    for key, ids in left.items():
        announce_in(request.engine, fatal, note(key, fight=fatal.fight.id, ids=sorted(ids)))
