"""Checking someone once more as they take a seat, since they may have waited some minutes for it."""

from gorbot.base.notes import Refusal
from gorbot.engine.core import Engine
from gorbot.engine.enrolling import Enrolment, free_name
from gorbot.engine.people.naming import require_living
from gorbot.engine.sittings import Sitting
from gorbot.fights.events import Player
from gorbot.platforms.seam import User


def require_may_sit(
    engine: Engine, sitting: Sitting, name: str, person: int | None, joining: Player | None
) -> None:
    """Refuse a person who may not take this seat now. `joining` is a newcomer, or None if the seat is taken over."""
    fight, network = sitting.fight, sitting.network
    user = network.identities.user_of(person)
    part = sitting.name_of(person)
    comes_back = not joining and part == sitting.name_of(person, "former")
    if not user or (part is not None and not comes_back):
        raise Refusal("admit.nobody", nick=user.nick if user else name, fight=fight.id)
    Enrolment(engine, network, sitting.channel, fight.rules, fight.terms).check(user)
    if joining:
        require_as_entered(engine, sitting, user, joining)


def require_as_entered(engine: Engine, sitting: Sitting, user: User, player: Player) -> None:
    """Refuse if the character that was put forward is dead, renamed, or no longer the one that they play."""
    fight, person = sitting.fight, sitting.network.identities.require(user)
    character = engine.characters.resolve(player.character or 0)
    if not engine.characters.exists(character):
        raise Refusal("admit.nobody", nick=user.nick, fight=fight.id)
    entered, playing = engine.characters.get(character), engine.characters.in_use(person)
    require_living(engine, sitting.network, user, entered)
    if entered.named and player.name not in fight.players and free_name(entered.name, sitting) != player.name:
        raise Refusal("admit.renamed", nick=user.nick, fight=fight.id, name=player.name)
    if playing and playing.id != entered.id:
        challenged = player.name in fight.players and player.kit is None
        raise Refusal(
            "accept.other_character",
            fight=fight.id,
            name=entered.name,
            nick=user.nick,
            other=playing.fighting_name(sitting.network.link.name_of(user)),
            way_out="!decline" if challenged else "!withdraw",
        )
