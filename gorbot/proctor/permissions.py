"""Who may rule on a fight, and who may read its log."""

from gorbot.proctor.open_fights import Bout
from gorbot.rules.notes import Refusal
from gorbot.transports.messages import User


def is_proctor(bout: Bout, user: User, person: int | None) -> bool:
    name = bout.name_of(person)
    if name and bout.parties[name].role == "fighter":
        return False
    official = bout.fight.officials.get(name or "")
    judges = official is not None and official.office == "judge" and official.serving
    return judges or name == bout.fight.opened_by or bout.network.presides(user, bout.channel)


def require_proctor(bout: Bout, user: User, person: int | None) -> None:
    if not is_proctor(bout, user, person):
        raise Refusal("proctor.fighter" if bout.name_of(person, "fighter") else "proctor.only")


def require_reader(bout: Bout, user: User, person: int | None) -> None:
    if not bout.name_of(person, "fighter", "proctor", "official") and not is_proctor(bout, user, person):
        raise Refusal("log.not_yours", fight=bout.fight.id)
