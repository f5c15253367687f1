"""What a link needs to know to share its sending among fights: whose each is, and whether it is only practice."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial

from gorbot.engine.delivery import Delivery
from gorbot.engine.network import Network, lane_of
from gorbot.engine.sittings import Decided, Sitting
from gorbot.engine.transaction import Transaction
from gorbot.fights.events import Opened, Player
from gorbot.fights.flow import ready
from gorbot.fights.state import Fight, Phase
from gorbot.platforms.seam import Share
from gorbot.store.journals import DamagedFight, Journals, Party


def is_practice(players: Iterable[Player]) -> bool:
    return sum(not player.npc for player in players) < 2


def is_spare(fight: Fight) -> bool:
    """Say whether a fight is a spar, or goes on with nobody typing. Its messages can wait for all others."""
    if is_practice(fight.players.values()):
        return True
    if fight.game is None or fight.halt:
        return False
    fighters = fight.players if fight.ended else fight.standing()
    by_bots = all(fight.players[name].npc or name in fight.automatic for name in fighters)
    return by_bots or (fight.phase is Phase.ORDERS and ready(fight))


def share_of(sitting: Sitting) -> Share:
    """Give who pays for a fight's messages. Being challenged costs nothing, or anyone could run up another's load."""
    fight = sitting.fight
    unwilling = {name for name, player in fight.players.items() if player.kit is None} - {fight.opened_by}
    willing = [party for name, party in sitting.parties.items() if name not in unwilling]
    return Share(_payers(sitting.network, willing), is_spare(fight))


def _payers(network: Network, parties: Iterable[Party]) -> tuple[str, ...]:
    people = [party.person for party in parties if party.role not in ("nominee", "former")]
    users = [user for person in people for user in network.identities.users_of(person)]
    hosts = [user.sponsor.person for user in users if user.invited and user.sponsor]
    users += [user for host in hosts for user in network.identities.users_of(host)]
    return tuple(dict.fromkeys(map(lane_of, users)))


class Shares:
    def __init__(
        self,
        sittings: Mapping[int, Sitting],
        journals: Journals,
        delivery: Delivery,
        transaction: Transaction,
    ) -> None:
        self._open = sittings
        self._journals = journals
        self._delivery = delivery
        self._transaction = transaction
        self._ended: dict[int, Sitting] = {}  # until their messages are handed over
        self._openings: dict[int, tuple[Sitting, int]] = {}  # with the last message of the announcement

    def decided(self, decided: Decided) -> None:
        """Note a fight's opening and ending. It is called after all else that posts the fight's messages."""
        sitting, number = decided.sitting, decided.sitting.fight.number
        if isinstance(decided.steps[0].entry.event, Opened):
            self._transaction.undo(partial(self._openings.pop, number, None))
            self._openings[number] = sitting, self._delivery.last_posted
        if sitting.fight.ended:
            drop = partial(self._ended.pop, number, None)
            self._transaction.undo(drop)
            self._transaction.after(drop)
            self._ended[number] = sitting

    def of(self, network: Network, number: int) -> Callable[[], Share]:
        """Give a way to ask for a fight's share later, since the fight may change hands while a message waits."""
        if sitting := self._open.get(number) or self._ended.get(number):
            return partial(share_of, sitting)
        parties: list[Party] = []  # it is over, and not worth a replay
        with suppress(DamagedFight):
            parties = list(self._journals.parties(number).values())
        alone = sum(party.role == "fighter" for party in parties) == 1
        return lambda: Share(_payers(network, parties), alone)

    def unannounced(self, person: int | None) -> list[Fight]:
        """List the fights that this person has opened, and that the channel has yet to hear of."""
        self._openings = {
            number: (sitting, last)
            for number, (sitting, last) in self._openings.items()
            if self._delivery.is_waiting(number, last)
        }
        sittings = (sitting for sitting, _ in self._openings.values())
        return [sitting.fight for sitting in sittings if sitting.name_of(person) == sitting.fight.opened_by]
