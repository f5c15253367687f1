"""Which letters are owed to whom, within what limits, and what becomes of each attempt to send one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select

from gorbot.base.addresses import MailProblem
from gorbot.base.notes import Refusal, note
from gorbot.base.text import DAY, HOUR, SECOND
from gorbot.config.settings import Mail
from gorbot.engine.delivery import Delivery
from gorbot.engine.mail.letters import Letters, mailbox
from gorbot.engine.network import Network
from gorbot.engine.sittings import Decided, Sitting
from gorbot.engine.transaction import Transaction
from gorbot.fights.writing.poses import LAST_WORDS
from gorbot.platforms.seam import Priority, User
from gorbot.store.people.attempts import Attempts
from gorbot.store.people.handles import People
from gorbot.store.tables.core import people

CODE_LIFE = HOUR
FIRST_RETRY = 5 * SECOND
LONGEST_RETRY = HOUR
GIVE_UP_AFTER = 2 * DAY
MAX_QUEUE = 5000
RECOVERY_DIGITS = 8  # and so a recovery code is told from one that confirms an address

# Codes an hour. One source cannot use up an address's share, so a stranger cannot keep its owner out.
CODES_BY_USER = 5
CODES_BY_SOURCE = 10
CODES_BY_SOURCE_TO_ADDRESS = 3
CODES_TO_ADDRESS = 6


def retry_after(attempts: int) -> int:
    return int(min(LONGEST_RETRY, FIRST_RETRY * 2 ** min(attempts, 20)))


@dataclass
class Farewell:
    """A letter that tells of an erasure. It waits in memory alone, since no file may keep its address."""

    address: str
    created_at: int
    due_at: int = 0
    attempts: int = 0


class MailQueue:
    def __init__(
        self,
        mail: Mail | None,
        db: Connection,
        transaction: Transaction,
        delivery: Delivery,
        networks: Mapping[str, Network],
        clock: Callable[[], int],
    ) -> None:
        self._mail = mail
        self.letters = Letters(db)
        self.farewells: list[Farewell] = []
        self._people = People(db)
        self._transaction = transaction
        self._delivery = delivery
        self._networks = networks
        self._clock = clock

    def require_mail(self) -> Mail:
        if self._mail is None:
            raise Refusal("mail.off")
        return self._mail

    def queue(
        self,
        person: int,
        address: str,
        fight: int | None = None,
        code: str | None = None,
        delay: int = 0,
        entry: int | None = None,
    ) -> None:
        """Queue a letter, or refuse if it would pass a limit."""
        limits = self.require_mail().limits
        recent = self.letters.recent(person, address, self._clock())
        # Anyone can ask for a code, so codes may use only half of the hour's letters and never crowd out logs.
        crowded = recent.overall >= limits.overall or (code and recent.confirmations >= limits.overall // 2)
        if not code and (recent.by_person >= limits.per_person or recent.to_address >= limits.per_address):
            raise Refusal("mail.limit")
        if crowded or self.letters.waiting() >= MAX_QUEUE:
            raise Refusal("mail.busy")
        self.letters.add(person, address, self._clock(), fight, code, delay, entry)

    def queue_code(
        self, person: int, network: Network, user: User, address: str, code: str, recovers: int | None = None
    ) -> None:
        limits, now = self.require_mail().limits, self._clock()
        source, to = network.link.source_of(user.origin), mailbox(address)
        own_limits = {
            f"code {user.origin.lower()}": min(CODES_BY_USER, limits.per_person),
            f"code {source}": CODES_BY_SOURCE,
            f"code {source} {to}": CODES_BY_SOURCE_TO_ADDRESS,
            f"code {to}": min(CODES_TO_ADDRESS, limits.per_address),
        }
        if not Attempts(self.letters.db).spend(own_limits, now):
            raise Refusal("mail.code_limit")
        self.queue(person, address, code=code)
        self.letters.expect_code(person, address, code, now + CODE_LIFE, recovers)

    def tell_of_erasure(self, addresses: Iterable[str]) -> None:
        if self._mail:
            owed = [Farewell(address, self._clock()) for address in addresses]
            self._transaction.after(lambda: self.farewells.extend(owed))

    def send_to_parties(self, sitting: Sitting, delay: int = 0) -> list[str]:
        """Mail the log to each party who has a confirmed address and is within the limits, and give their names."""
        mailed, sealed = [], sitting.fight.published
        for name, (role, person) in sitting.parties.items() if self._mail else ():
            if (
                person
                and name == sitting.name_of(person)
                and role != "nominee"
                and (person := sitting.keeper(name))
                and (address := self._people.email_of(person))
            ):
                try:
                    self.queue(
                        person, address, sitting.fight.number, delay=delay, entry=sealed.n if sealed else None
                    )
                    mailed.append(name)
                except Refusal as refusal:
                    self._tell(person, refusal.note.key, fight=sitting.fight.id)
        return mailed

    def decided(self, decided: Decided) -> None:
        fight = decided.sitting.fight
        if decided.ended:
            if fight.terms.stakes in ("death", "capture") and fight.published and fight.game is not None:
                self.send_to_parties(decided.sitting, delay=LAST_WORDS)
        elif decided.reviewed:
            self.send_to_parties(decided.sitting)

    def book_retry(self, letter: Row[Any]) -> None:
        self.letters.postpone(letter.id, self._clock() + retry_after(letter.attempts))

    def attempted(self, letter: Row[Any], problem: MailProblem | None) -> None:
        """Strike off a letter that has gone or never will, and tell its person if it failed."""
        expired = self._clock() - letter.created_at > (CODE_LIFE if letter.code else GIVE_UP_AFTER)
        if problem and not problem.permanent and not expired:
            return
        self._transaction.schedule()
        if self.letters.remove(letter.id) and problem:
            if problem.of_address:
                key = "mail.failed_code" if letter.code else "mail.failed"
            else:
                key = "mail.broken_code" if letter.code else "mail.broken"
            self._tell(letter.person, key, fight=f"F{letter.fight}", why=str(problem))

    def _tell(self, person: int, key: str, **values: str) -> None:
        name = self._people.db.scalar(select(people.c.network).where(people.c.id == person))
        if network := self._networks.get(name or ""):
            self._delivery.post(network.name, None, person, network.plain(note(key, **values)), Priority.NEWS)
