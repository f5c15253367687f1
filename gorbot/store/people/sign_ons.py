"""The times at which proven users signed on, which show that a user is the same one after the bot was away."""

from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from gorbot.store.tables.proof import sign_ons

_UNDER = select(sign_ons.c.signed_on, sign_ons.c.person).where(
    *(sign_ons.c[key] == bindparam(key) for key in ("network", "nick", "userhost"))
)


@dataclass(frozen=True)
class SignOns:
    db: Connection
    network: str

    def under(self, nick: str, userhost: str) -> dict[int, int]:
        """Give the people who were proven under this nick and address, by the time at which each had signed on."""
        rows = self.db.execute(_UNDER, {"network": self.network, "nick": nick, "userhost": userhost})
        return {row.signed_on: row.person for row in rows}

    def keep(self, person: int, nick: str, userhost: str, signed_on: int) -> None:
        row = {"person": person, "network": self.network, "nick": nick, "userhost": userhost}
        self.db.execute(sign_ons.insert().prefix_with("OR REPLACE"), row | {"signed_on": signed_on})

    def drop(self, person: int) -> None:
        self.db.execute(sign_ons.delete().where(sign_ons.c.person == person))
