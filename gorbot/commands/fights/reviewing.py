"""Voiding or upholding fights, and with them the fights, tournaments and titles that a death in one forfeited.

A death reaches beyond its fight, so only a proctor of the channel with no stake gives back what it cost or brings it
back. Friends could else stage a death to be rid of a loss, or keep a void one in hand against a rival.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from gorbot.base.notes import Refusal, note
from gorbot.commands.request import Request
from gorbot.engine import permissions
from gorbot.engine.ruling import announce_in, has_stake, require_no_rival
from gorbot.engine.sittings import Sitting
from gorbot.engine.slain import NeedsAProctor, give_back, owed_back
from gorbot.fights import rulings
from gorbot.store.aftermath import Aftermath


def review(request: Request, sittings: Sequence[Sitting], decision: Callable[..., None], why: str) -> None:
    """Make a ruling in these fights. If it undoes a death or brings one back, what the death forfeited follows."""
    before = {sitting: sitting.fight for sitting in sittings}
    # A long fight is read off the loop, which must be asked for before anything changes.
    for sitting in sittings:
        for journal, _ in Aftermath(request.engine.db).forfeits_by(sitting.fight.number):
            _fight(request, journal)
    # To void it again gives back what someone else's void could not.
    again = [
        sitting
        for sitting, fight in before.items()
        if decision is rulings.void and fight.is_void() and not fight.disputes and _owed(request, sitting)
    ]
    for sitting in (one for one in sittings if one not in again):
        request.rule(sitting, decision, reason=why)
    for sitting, fight in before.items():
        is_undone = sitting in again or (sitting.fight.is_void() and not fight.is_void())
        if is_undone and _may_rule(request, sitting):
            _undo_forfeits(request, sitting)
        elif fight.is_void() and not sitting.fight.is_void():
            _bring_back_forfeits(request, sitting)
        elif sitting.fight.is_void():
            # They may give nothing back, or have only closed a dispute, perhaps for the other side.
            say_what_stands(request, sitting)


def require_may_bring_back(request: Request, sitting: Sitting) -> None:
    """Refuse anyone but a proctor of the channel with no stake, if to uphold this fight would kill again."""
    fight, network = sitting.fight, request.network
    for name in fight.unrevived() if fight.overturned else ():
        refusal = Refusal("restore.needs_a_proctor", name=name, fight=fight.id)
        if not _may_rule(request, sitting):
            raise refusal
        if person := request.engine.owners.person(fight.players[name].character):
            require_no_rival(request.engine, network, request.user, person, refusal)


def say_what_stands(request: Request, fatal: Sitting) -> None:
    """Say how to give back what a void death forfeited, after a ruling that has not."""
    _say(request, fatal, "void.needs_a_proctor", (journal for journal, _ in _owed(request, fatal)))


def _fight(request: Request, journal: str) -> Sitting | None:
    is_a_fight = journal.startswith("F")
    return request.engine.open_fights.find(request.network, int(journal[1:])) if is_a_fight else None


def _may_rule(request: Request, sitting: Sitting) -> bool:
    user, person = request.user, request.require_person()
    presides = request.network.presides(user, sitting.channel)
    return (
        presides
        and permissions.is_proctor(sitting, user, person)
        and not has_stake(request.engine, sitting, person)
    )


def _owed(request: Request, fatal: Sitting) -> list[tuple[str, int]]:
    """List what is owed back, leaving out a fight that has been voided for a reason of its own."""
    lost = ((one, _fight(request, one[0])) for one in owed_back(request.engine, fatal.fight.number))
    return [one for one, sitting in lost if not (sitting and sitting.fight.is_void())]


def _undo_forfeits(request: Request, fatal: Sitting) -> None:
    left = defaultdict[str, list[str]](list)
    for journal, character in _owed(request, fatal):
        try:
            if sitting := _fight(request, journal):
                _rule_alike(request, fatal, sitting, character)
            else:
                give_back(request.engine, fatal, request.user, journal, character)
        except NeedsAProctor:
            left["void.needs_a_proctor"].append(journal)
        except Refusal:
            left["void.left"].append(journal)
    for key, journals in left.items():
        _say(request, fatal, key, journals)


def _bring_back_forfeits(request: Request, fatal: Sitting) -> None:
    """Uphold the fights that were voided with a death. Tournaments and titles put out the dead by themselves."""
    left = []
    for journal, character in Aftermath(request.engine.db).forfeits_by(fatal.fight.number, undone=True):
        try:
            if sitting := _fight(request, journal):
                _rule_alike(request, fatal, sitting, character)
        except (NeedsAProctor, Refusal):
            left.append(journal)
    _say(request, fatal, "restore.left", left)


def _rule_alike(request: Request, fatal: Sitting, forfeited: Sitting, character: int) -> None:
    is_void = fatal.fight.is_void()
    if not _may_rule(request, forfeited):
        raise NeedsAProctor
    if forfeited.fight.is_void() != is_void:
        why = note("void.follows" if is_void else "restore.follows", fight=fatal.fight.id)
        request.rule(forfeited, rulings.review, upheld=not is_void, reason=request.network.voice.say(why))
    Aftermath(request.engine.db).set_forfeit(fatal.fight.number, forfeited.fight.id, character, is_void)


def _say(request: Request, fatal: Sitting, key: str, journals: Iterable[str]) -> None:
    """Announce something of these journals, if there are any. People know a title by its name, and not by its id."""
    kept = {one.journals.series.letter: one.journals for one in request.engine.features if one.journals}

    def called(journal: str) -> str:
        row = kept[journal[0]].row(int(journal[1:])) if journal[0] in kept else None
        return f"{row.name} ({journal})" if row else journal

    if ids := [called(journal) for journal in sorted(set(journals))]:
        announce_in(request.engine, fatal, note(key, fight=fatal.fight.id, ids=ids))
