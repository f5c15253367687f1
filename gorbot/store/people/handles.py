"""Who is who: accounts, nick-and-host handles, and confirmed addresses. All of it can be erased."""

from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, func, select

from gorbot.base.text import name_key
from gorbot.store.tables.core import characters, fights, handles, outbox, parties, people, scalar

_BY_ACCOUNT = select(people.c.id).where(
    people.c.network == bindparam("network"), people.c.account == bindparam("account")
)
_BY_HANDLE = select(handles.c.person).where(
    *(handles.c[key] == bindparam(key) for key in ("network", "nick", "userhost"))
)
_ACCOUNT = select(people.c.account).filter_by(id=bindparam("person"))
_ORIGINS = select(handles.c.userhost).filter_by(person=bindparam("person"))
_KNOWN_AS = [
    query.limit(20)
    for query in (
        select(parties.c.person)
        .join(fights)
        .where(fights.c.network == bindparam("network"), fights.c.ended_at.is_(None))
        .where(parties.c.name_key == bindparam("key"), parties.c.role == "fighter"),
        select(characters.c.person)
        .filter_by(network=bindparam("network"), name_key=bindparam("key"))
        .order_by(characters.c.id),
        select(people.c.id).filter_by(network=bindparam("network"), account=bindparam("nick")),
        select(handles.c.person).filter_by(network=bindparam("network"), nick=bindparam("nick")),
    )
]


@dataclass(frozen=True)
class People:
    db: Connection

    def by_account(self, network: str, account: str) -> int | None:
        return scalar(self.db, int, _BY_ACCOUNT, {"network": network, "account": account})

    def with_accounts(self, network: str) -> list[tuple[int, str, str]]:
        """List each person's number, account and character's name, the newest person last."""
        query = select(people.c.id, people.c.account, characters.c.name).outerjoin(
            characters, characters.c.id == people.c.character
        )
        here = (people.c.network == network, people.c.account.is_not(None))
        rows = self.db.execute(query.where(*here).order_by(people.c.id))
        return [(row.id, row.account, row.name or "") for row in rows]

    def by_handle(self, network: str, nick: str, userhost: str) -> int | None:
        return scalar(self.db, int, _BY_HANDLE, {"network": network, "nick": nick, "userhost": userhost})

    def add(self, network: str, account: str | None) -> int:
        return int(self.db.execute(people.insert(), {"network": network, "account": account}).lastrowid)

    def account_of(self, person: int) -> str | None:
        return scalar(self.db, str, _ACCOUNT, {"person": person})

    def set_account(self, person: int, account: str) -> None:
        """Give a person an account, and drop their handles and phrase, since only the account now proves them."""
        self.db.execute(people.update().where(people.c.id == person).values(account=account, phrase=None))
        self.db.execute(handles.delete().where(handles.c.person == person))

    def folding_of(self, person: int) -> str | None:
        return scalar(self.db, str, select(people.c.folding).where(people.c.id == person))

    def stamp(self, network: str, folding: str, person: int | None = None) -> None:
        """Note the case rules of one person's account, or else of all that have none noted."""
        which = (
            people.c.id == person if person else people.c.folding.is_(None) & people.c.account.is_not(None)
        )
        self.db.execute(people.update().where(people.c.network == network, which).values(folding=folding))

    def origins(self, person: int) -> set[str]:
        return set(self.db.scalars(_ORIGINS, {"person": person}))

    def by_phrase(self, network: str, hashed: str) -> int | None:
        query = select(people.c.id).where(people.c.network == network, people.c.phrase == hashed)
        return scalar(self.db, int, query)

    def has_phrase(self, person: int) -> bool:
        return self.db.scalar(select(people.c.phrase).filter_by(id=person)) is not None

    def set_phrase(self, person: int, hashed: str | None) -> None:
        self.db.execute(people.update().where(people.c.id == person).values(phrase=hashed))

    def by_email(self, network: str, address: str) -> list[int]:
        same = func.lower(people.c.email) == address.lower()
        return list(self.db.scalars(select(people.c.id).where(people.c.network == network, same)))

    def known_as(self, network: str, nick: str, name: str) -> list[int]:
        """List those who have gone by this folded nick or this name. Fighters in open fights come first."""
        values = {"network": network, "nick": nick, "key": name_key(name)}
        found = (person for query in _KNOWN_AS for person in self.db.scalars(query, values).all())
        return [person for person in dict.fromkeys(found) if person is not None]

    def set_handle(self, network: str, nick: str, userhost: str, person: int) -> None:
        row = {"network": network, "nick": nick, "userhost": userhost, "person": person}
        self.db.execute(handles.insert().prefix_with("OR REPLACE"), row)

    def email_of(self, person: int) -> str | None:
        return scalar(self.db, str, select(people.c.email).where(people.c.id == person))

    def set_email(self, person: int, address: str) -> None:
        self.db.execute(people.update().where(people.c.id == person).values(email=address))

    def forget(self, person: int) -> None:
        """Delete a person, with their handles, codes and letters. Their seats and characters lose their owner."""
        self.db.execute(outbox.delete().where(outbox.c.person == person))
        self.db.execute(people.delete().where(people.c.id == person))
