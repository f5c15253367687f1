"""The slain: the dead, and those who have fallen in a fight to the death that others are still fighting."""

from functools import partial

from gorbot.base.notes import Refusal
from gorbot.engine.core import Engine, Feature
from gorbot.engine.network import Network
from gorbot.engine.sittings import Decided, Sitting
from gorbot.fights.flow import put_out
from gorbot.platforms.seam import User
from gorbot.store.aftermath import Aftermath
from gorbot.store.people.characters import Character


class NeedsAProctor(Exception):
    """What a death forfeited can be given back only by a proctor of its channel who has no stake in it."""


def _fallen_in(engine: Engine, character: Character) -> int:
    """Give the number of the open fight to the death in which this character has fallen, if there is one."""
    for fight in (sitting.fight for sitting in engine.open_fights.of(character.person)):
        if character.id in (
            engine.characters.resolve(fight.players[name].character or 0) for name in fight.doomed()
        ):
            return fight.number
    return 0


def slain_in(engine: Engine, character: int | None) -> int:
    """Give the number of the fight in which this character is slain, or 0 if they live."""
    if not (character and engine.characters.exists(engine.characters.resolve(character))):
        return 0
    found = engine.characters.get(character)
    return found.died_in or _fallen_in(engine, found)


def note_forfeit(engine: Engine, journal: str, character: int | None) -> None:
    """Remember that a death has cost this character the fight, tournament or title with this id."""
    Aftermath(engine.db).set_forfeit(slain_in(engine, character), journal, character or 0)


def owed_back(engine: Engine, fight: int) -> list[tuple[str, int]]:
    """List what a void fight's deaths have cost those who now live, and that has not been given back."""
    lost = Aftermath(engine.db).forfeits_by(fight, undone=False)
    return [(journal, character) for journal, character in lost if not slain_in(engine, character)]


def give_back(engine: Engine, fatal: Sitting, by: User | None, journal: str, character: int) -> None:
    """Return a tournament place or a title that a void death had cost, or refuse."""
    for feature in engine.features:
        feature.give_back(fatal.network, by, journal, character)
    Aftermath(engine.db).set_forfeit(fatal.fight.number, journal, character, undone=True)


def require_unslain(engine: Engine, character: Character) -> None:
    if character.died_in:
        raise Refusal("char.dead", name=character.name, fight=f"F{character.died_in}")
    if fight := _fallen_in(engine, character):
        raise Refusal("char.fallen", name=character.name, fight=f"F{fight}")


def require_no_death_pending(engine: Engine, person: int | None, besides: Sitting | None = None) -> None:
    """Refuse someone who owes a reveal in a fight to the death, since a claim could kill them in the next."""
    for sitting in engine.open_fights.of(person):
        fight, name = sitting.fight, sitting.name_of(person, "fighter")
        owes = fight.awaits_reveals and name in fight.awaited()
        if name and owes and sitting is not besides and fight.terms.stakes == "death":
            raise Refusal("blind.owed", name=name, fight=fight.id)


class Forfeits(Feature):
    """The feature that puts the slain out of the fights that they had left adjourned.

    It is added last, so that every other hears of the fall before it hears of the forfeit.
    """

    def start(self, network: Network) -> None:
        for sitting in self.engine.open_fights.held_in(network, None):
            with self.engine.transaction.guard(f"looking for the slain in {sitting.fight.id}"):
                self._put_out(sitting)

    def decided(self, decided: Decided) -> None:
        self._put_out(decided.sitting)
        if decided.slew:
            fight, known = decided.sitting.fight, self.engine.characters.with_aliases
            slain = {one for name in fight.doomed() for one in known(fight.players[name].character or 0)}
            for sitting in self.engine.open_fights.held_in(decided.sitting.network, None):
                if any(player.character in slain for player in sitting.fight.players.values()):
                    self._put_out(sitting)

    def _put_out(self, sitting: Sitting) -> None:
        """Leave alone a fight that waits for a reveal, since nobody may dodge a round that is already fixed."""
        fight = sitting.fight
        if fight.halt != "adjourned" or fight.awaits_reveals:
            return
        if names := [
            name for name in fight.standing() if slain_in(self.engine, fight.players[name].character)
        ]:
            self.engine.open_fights.act(sitting, partial(put_out, names=names, fate="forfeited", slain=True))
            for name in names if sitting.fight.ended else ():  # else the rest fight on, and that stands
                note_forfeit(self.engine, fight.id, fight.players[name].character)
