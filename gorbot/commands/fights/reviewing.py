"""Voiding or upholding fights, and with them the fights, tournaments and titles that a death in one forfeited."""

from collections.abc import Callable, Mapping, Sequence

from gorbot.base.notes import Refusal, note
from gorbot.commands.request import Request
from gorbot.engine import permissions
from gorbot.engine.ruling import announce_in
from gorbot.engine.sittings import Sitting
from gorbot.engine.slain import following_from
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
    for sitting in sittings:
        request.rule(sitting, decision, reason=why)
    for sitting in sittings:
        if sitting.fight.is_void() != was_void[sitting]:
            _follow(request, sitting, fights)


def _follow(request: Request, fatal: Sitting, fights: Mapping[str, Sitting | None]) -> None:
    """Rule on what a death forfeited as on the fight in which it came, and name whatever cannot follow.

    Only a proctor of the channel gives anything back, or friends could stage a death to undo a loss or a deadline.
    """
    engine, is_void, left = request.engine, fatal.fight.is_void(), []
    topic = "void" if is_void else "restore"
    why = request.network.voice.say(note(f"{topic}.follows", fight=fatal.fight.id))
    for journal, character in following_from(engine, fatal.fight):
        try:
            if (sitting := fights.get(journal)) and sitting.fight.is_void() != is_void:
                permissions.require_presiding(request.network, request.user, sitting.channel)
                permissions.require_proctor(sitting, request.user, request.person)
                request.rule(sitting, rulings.review, upheld=not is_void, reason=why)
            for feature in engine.features if is_void else ():
                feature.give_back(request.network, request.user, journal, character)
        except Refusal:
            left.append(journal)
    if left:
        announce_in(engine, fatal, note(f"{topic}.left", fight=fatal.fight.id, ids=sorted(left)))
