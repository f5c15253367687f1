"""The brawl between two warships' players, fought by the matrix rules, and what it decides."""

from collections.abc import Mapping

from gorbot.base.notes import Chatter, Note, Refusal, note
from gorbot.rules.matrix.base import BaseMatrix
from gorbot.rules.matrix.reading import without_flight
from gorbot.rules.model import Entrant, Lapse, Moment, Order, Reading, Setup, Turn
from gorbot.rules.names import Names
from gorbot.rules.naval.reading.numbering import split_actions
from gorbot.rules.naval.sailing import logbook
from gorbot.rules.naval.state import BaseSea, Brawl, Deed
from gorbot.rules.naval.tables import NavalTables
from gorbot.rules.shielding import aims_shielded


def brawl_of(sea: BaseSea, name: str) -> Brawl | None:
    return next((b for b in sea.brawls if any(f.name == name for f in b.melee.standing())), None)


def with_brawl(sea: BaseSea, changed: Brawl) -> BaseSea:
    return sea.but(brawls=tuple(changed if brawl.ships == changed.ships else brawl for brawl in sea.brawls))


def read_move(
    matrix: BaseMatrix, brawl: Brawl, name: str, text: str, names: Names, held: Order | None
) -> Reading:
    try:
        with aims_shielded(text, names) as (move, shielded):
            if without_flight(move)[1]:
                raise Refusal("naval.boarding.no_flight")
            return matrix.read(brawl.melee, name, move, shielded, held)
    except Chatter:
        if split_actions(text)[1]:
            raise Refusal("naval.post.suspended") from None
        raise


def play_round(
    matrix: BaseMatrix, sea: BaseSea, orders: Mapping[str, Order], lapses: Mapping[str, Lapse], moment: Moment
) -> Turn[BaseSea]:
    beats, why = list[Note](), list[Note]()
    for brawl in sea.brawls:
        names = [fighter.name for fighter in brawl.melee.standing()]
        late = {name: lapses[name] for name in names if name in lapses}
        if late or any(name in orders for name in names):  # else it began after this round was locked
            turn = matrix.resolve(brawl.melee, orders, late, moment)
            sea = with_brawl(sea, brawl.but(melee=turn.state))
            beats += turn.beats
            why += turn.why
    return Turn(sea.but(rounds=sea.rounds + 1), beats, why, f"R{sea.rounds + 1}")


def settle(
    tables: NavalTables, matrix: BaseMatrix, sea: BaseSea, moment: Moment
) -> tuple[BaseSea, list[Note]]:
    """Bring the brawls into line with the waters: end those that are decided, and begin those that are due."""
    said = []
    for brawl in sea.brawls:
        holding = {fighter.side for fighter in brawl.melee.standing()}
        if brawl.ships not in sea.waters.boardings:
            said.append(note("naval.boarding.off", names=brawl.ships))
        elif len(holding) < 2:
            sea = sea.but(tally=(*sea.tally, *matrix.score(brawl.melee)))
            sea, result = _decide(tables, sea, brawl, holding)
            said.append(result)
    running = {brawl.ships: brawl for brawl in sea.brawls}
    for ships in sea.waters.boardings:
        if ships not in running:
            entrants = [
                Entrant(name=player.name, side=captain, kit=player.kit)
                for captain in ships
                for player in sea.players
                if player.aboard == captain and not player.fate
            ]
            terms = {"count": "up"} if sea.count_up else {}
            melee = matrix.start(Setup("brawl", "spar", None, terms, entrants), moment).state
            running[ships] = Brawl(ships=ships, melee=melee)
            fighters = [f"{score.label} {score.shown}" for score in matrix.score(melee)]
            said.append(note("naval.boarding.begins", boarder=ships[0], name=ships[1], fighters=fighters))
            said.append(matrix.awaited(melee)[0].prompt)
    return sea.but(brawls=tuple(running[ships] for ships in sea.waters.boardings)), said


def _decide(tables: NavalTables, sea: BaseSea, brawl: Brawl, holding: set[str]) -> tuple[BaseSea, Note]:
    if not holding:
        parted = logbook.record(tables, sea, brawl.ships[0], Deed(verb="part"))
        return parted, note("naval.boarding.drawn", names=brawl.ships)
    winner, loser = sorted(brawl.ships, key=lambda captain: captain not in holding)
    taken = logbook.record(tables, sea, loser, Deed(verb="out", what="captured"))
    return taken, note("naval.boarding.won", winner=winner, name=loser)
