"""The last look at someone who takes a seat, since they may have waited some minutes for it."""

from gorbot.base.notes import Refusal
from gorbot.engine.core import Engine
from gorbot.engine.enrolling import Enrolment, free_name
from gorbot.engine.open_fights import Bout
from gorbot.engine.people.naming import require_living
from gorbot.fights.events import Player
from gorbot.platforms.seam import User


def require_may_sit(
    engine: Engine, bout: Bout, name: str, person: int | None, joining: Player | None
) -> None:
    """`joining` is a newcomer. Without it, the person takes over a seat that is there already."""
    fight, network = bout.fight, bout.network
    user = network.identities.user_of(person)
    has_a_part = bout.name_of(person) not in ((None,) if joining else (None, bout.name_of(person, "former")))
    if not user or has_a_part:
        raise Refusal("admit.nobody", nick=user.nick if user else name, fight=fight.id)
    Enrolment(engine, network, bout.channel, fight.rules, fight.terms).check(user)
    if joining:
        require_as_entered(engine, bout, user, joining)


def require_as_entered(engine: Engine, bout: Bout, user: User, player: Player) -> None:
    """Refuse if the character that was put forward is dead, renamed, or no longer the one that they play."""
    fight, person = bout.fight, bout.network.identities.require(user)
    character = engine.characters.resolve(player.character or 0)
    if not engine.characters.exists(character):
        raise Refusal("admit.nobody", nick=user.nick, fight=fight.id)
    entered, playing = engine.characters.get(character), engine.characters.in_use(person)
    require_living(engine, bout.network, user, entered)
    if entered.named and player.name not in fight.players and free_name(entered.name, bout) != player.name:
        raise Refusal("admit.renamed", nick=user.nick, fight=fight.id, name=player.name)
    if playing and playing.id != entered.id:
        challenged = player.name in fight.players and player.kit is None
        raise Refusal(
            "accept.other_character",
            fight=fight.id,
            name=entered.name,
            nick=user.nick,
            other=playing.fighting_name(user.nick),
            way_out="!decline" if challenged else "!withdraw",
        )
