"""The stored letters that wait, the confirmation codes, and the count of recent letters."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, case, func, select

from gorbot.base.text import HOUR
from gorbot.store.tables.core import confirmations, letters, postmarks


class Recent(NamedTuple):
    """Letters in the last hour. Codes count for nobody's share, since anyone can have them sent."""

    by_person: int
    to_address: int
    overall: int
    confirmations: int


def mailbox(address: str) -> str:
    """Give a hash of the inbox behind an address, so that `Tarl+1@` and `t.arl@` share one limit."""
    local, _, domain = address.lower().partition("@")
    return sha256(f"{local.partition('+')[0].replace('.', '')}@{domain}".encode()).hexdigest()


@dataclass(frozen=True)
class Letters:
    db: Connection

    def recent(self, person: int, address: str, now: int) -> Recent:
        marks = postmarks.c
        counts = select(
            func.count(case(((marks.person == person) & ~marks.confirmation, 1))),
            func.count(case(((marks.address_hash == mailbox(address)) & ~marks.confirmation, 1))),
            func.count(),
            func.count(case((marks.confirmation, 1))),
        )
        return Recent(*self.db.execute(counts.where(marks.at > now - HOUR)).one())

    def add(
        self,
        person: int,
        address: str,
        now: int,
        fight: int | None = None,
        code: str | None = None,
        delay: int = 0,
        entry: int | None = None,
    ) -> None:
        row = {"person": person, "address": address, "fight": fight, "code": code, "entry": entry}
        self.db.execute(letters.insert(), row | {"attempts": 0, "created_at": now, "due_at": now + delay})
        self.db.execute(postmarks.delete().where(postmarks.c.at <= now - HOUR))
        mark = {
            "person": person,
            "address_hash": mailbox(address),
            "confirmation": code is not None,
            "at": now,
        }
        self.db.execute(postmarks.insert(), mark)

    def next_due(self, now: int) -> Row[Any] | None:
        return self.db.execute(
            select(letters).where(letters.c.due_at <= now).order_by(letters.c.due_at).limit(1)
        ).first()

    def waiting(self) -> int:
        return self.db.scalar(select(func.count()).select_from(letters)) or 0

    def postpone(self, letter: int, until: int) -> None:
        self.db.execute(
            letters.update()
            .where(letters.c.id == letter)
            .values(due_at=until, attempts=letters.c.attempts + 1)
        )

    def remove(self, letter: int) -> bool:
        return self.db.execute(letters.delete().where(letters.c.id == letter)).rowcount > 0

    def expect_code(
        self, person: int, address: str, code: str, expires_at: int, recovers: int | None = None
    ) -> None:
        row = {"person": person, "address": address, "code": code, "expires_at": expires_at, "tries": 0}
        self.db.execute(confirmations.insert().prefix_with("OR REPLACE"), row | {"recovers": recovers})

    def expected(self, person: int) -> Row[Any] | None:
        return self.db.execute(select(confirmations).where(confirmations.c.person == person)).first()

    def count_try(self, person: int) -> None:
        self.db.execute(
            confirmations.update()
            .where(confirmations.c.person == person)
            .values(tries=confirmations.c.tries + 1)
        )

    def drop_code(self, person: int) -> None:
        self.db.execute(confirmations.delete().where(confirmations.c.person == person))
