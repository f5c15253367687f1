"""Whether a voided result can still be brought back, with all that follows from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gorbot.proctor.open_fights import Bout
from gorbot.rules.notes import Refusal
from gorbot.standings.titles.state import Title
from gorbot.store.aftermath import Aftermath

if TYPE_CHECKING:
    from gorbot.proctor.app import App


def require_restorable(app: App, bout: Bout) -> None:
    fight = bout.fight
    for name, player in fight.players.items():
        if player.character and not app.characters.exists(app.characters.resolve(player.character)):
            raise Refusal("restore.deleted", name=name, fight=fight.id)
    if fight.terms.high_stakes or app.captives.kept.freedom_in(fight.number):
        if later := Aftermath(app.db).later_fate(fight):
            raise Refusal("restore.later", fight=fight.id, other=f"F{later}")
        for name in fight.fallen():
            if name in bout.parties and (busy := app.open_fights.fighting(bout.parties[name].person)):
                raise Refusal("restore.busy", name=name, fight=fight.id, other=busy.fight.id)
    title = app.titles.named_by(bout.network, fight.part_of)
    tournament = app.tournaments.named_by(bout.network, fight.part_of)
    if (title and not _is_still_owed(app, bout, title.state)) or (
        tournament and not tournament.state.may_count_again(fight.number)
    ):
        raise Refusal("restore.moved_on", fight=fight.id, id=fight.part_of)


def _is_still_owed(app: App, bout: Bout, title: Title) -> bool:
    """Whether the same two are to fight for the title again, and nobody has fought for it since."""
    fought = {app.characters.resolve(player.character or 0) for player in bout.fight.players.values()}
    owing = {app.characters.resolve(one.character) for one in title.contenders().values()}
    return title.may_count_again(bout.fight.id) and fought == owing
