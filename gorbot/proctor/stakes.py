"""Whether someone who did not fight stands to gain or lose by a fight's result."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gorbot.proctor.open_fights import Bout
from gorbot.store.aftermath import Aftermath

if TYPE_CHECKING:
    from gorbot.proctor.app import App


def has_stake(app: App, bout: Bout, person: int) -> bool:
    """Whether they hold or have challenged for its title, or hold or are held by someone whose fate it decides."""
    fight, theirs = bout.fight, app.owners.characters(person)
    if held := app.titles.named_by(bout.network, fight.part_of):
        title = held.state
        if any(one and one.character in theirs for one in (title.holder, *title.queue)):
            return True
    return fight.terms.high_stakes and Aftermath(app.db).is_bound_up_with(fight, theirs, app.clock())
