"""The page's links and signed-in browsers. Only hashes are kept, so a copy of the database signs nobody in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import orjson
from sqlalchemy import ColumnElement, Connection, bindparam, func, literal_column, select

from gorbot.base.text import DAY, MINUTE
from gorbot.journal.chain import digest
from gorbot.store.database import driver
from gorbot.store.removals import Removals
from gorbot.store.tables.core import fights, finals, parties, scalar
from gorbot.store.tables.play import browsers, page_links

TOKEN_BYTES = 16
BROWSER_LIFE = 180 * DAY  # since it was last used
RETRY_WITHIN = 10 * MINUTE
MAX_BROWSERS = 10  # for one person, and people for one browser; one more signs out the oldest
MAX_SENT = 30

Way: TypeAlias = Literal["link", "phrase", "door"]  # onto the page; the link is that of `play`

# Ready-made: these run for every request.
_SIGNED_IN = (
    "SELECT person, expires_at, tag, by_link, sent FROM browsers WHERE token_hash = ? AND expires_at > ?"
    " ORDER BY signed_in_at, rowid"
)
_SENT = "UPDATE browsers SET sent = ? WHERE token_hash = ? AND person = ?"
_LAST_FOUGHT = (
    select(parties.c.fight)
    .join(finals, finals.c.fight == parties.c.fight)
    .join(fights, fights.c.id == parties.c.fight)
    .where(parties.c.role.not_in(("nominee", "former")), literal_column("finals.score") != "[]")
    .where(parties.c.person == bindparam("person"))
    .order_by(fights.c.ended_at.desc(), fights.c.id.desc())
    .limit(1)
)


class PageLink(NamedTuple):
    kind: Literal["invite", "play", "host"]
    network: str
    person: int | None  # or a claimant
    sponsor: int | None
    expires_at: int
    offer: dict[str, Any]
    through: Sequence[int] = ()


@dataclass(frozen=True)
class Links:
    db: Connection

    def add(self, token: str, link: PageLink) -> None:
        self.db.execute(page_links.insert(), {"token_hash": digest(token), **link._asdict()})

    def get(self, token: str, now: int) -> PageLink | None:
        query = select(*(page_links.c[name] for name in PageLink._fields)).filter_by(token_hash=digest(token))
        row = self.db.execute(query.where(page_links.c.expires_at > now)).first()
        return PageLink(*row) if row else None

    def use_up(self, token: str) -> None:
        self.drop(token_hash=digest(token))

    def drop(self, **which: object) -> int:
        return self.db.execute(page_links.delete().filter_by(**which)).rowcount

    def open_invitations(self, sponsor: int, now: int) -> int:
        theirs = (page_links.c.sponsor == sponsor, page_links.c.expires_at > now)
        return self.db.scalar(select(func.count()).where(*theirs)) or 0

    def offers(self, network: str, now: int) -> Sequence[dict[str, Any]]:
        query = select(page_links.c.offer).filter_by(kind="invite", network=network)
        return self.db.scalars(query.where(page_links.c.expires_at > now)).all()

    def prune(self, now: int) -> None:
        self.db.execute(page_links.delete().where(page_links.c.expires_at <= now))


class Browser(NamedTuple):
    """One browser, signed in as one person or claimant."""

    token_hash: str
    who: int
    expires_at: int
    tag: str
    by_link: bool
    sent: list[str]


@dataclass(frozen=True)
class Browsers:
    db: Connection

    def signed_in(self, token: str, now: int) -> list[Browser]:
        """List whom this cookie's browser is signed in as, the latest last."""
        rows = driver(self.db).execute(_SIGNED_IN, (hashed := digest(token), now))
        return [Browser._make((hashed, *row, orjson.loads(sent))) for *row, sent in rows]

    def sign_in(self, old: str, new: str, who: int, attempt: str, now: int, way: Way) -> None:
        """Sign a browser in. Its cookie changes, so that nobody gains by having planted the old one.

        If it was this person already, only a phrase changes how far it is trusted.
        """
        self._rename(digest(old), new)
        known = next((one for one in self.signed_in(new, 0) if one.who == who), None)
        row = {
            "token_hash": digest(new),
            "person": who,
            "attempt_hash": digest(attempt),
            "tag": known.tag if known else digest(f"tag {new}")[:16],
            "by_link": known.by_link if known and way != "phrase" else way == "link",
        }
        life = {"signed_in_at": now, "expires_at": now + BROWSER_LIFE, "sent": [], "present": False}
        self.db.execute(browsers.insert().prefix_with("OR REPLACE"), row | life)
        # Those that came by a link are counted apart, so that a thief's cannot crowd out the others.
        self._keep_newest((browsers.c.person == who) & (browsers.c.by_link == row["by_link"]))
        self._keep_newest(browsers.c.token_hash == digest(new))

    def sign_in_again(self, attempt: str, new: str, now: int) -> int | None:
        """Give a new cookie to a browser that never got its answer, and say whom it had signed in as."""
        lately = select(browsers).where(browsers.c.signed_in_at > now - RETRY_WITHIN)
        row = self.db.execute(lately.filter_by(attempt_hash=digest(attempt))).first()
        if row:
            self._rename(row.token_hash, new)
        return int(row.person) if row else None

    def _rename(self, token_hash: str, new: str) -> None:
        self.db.execute(browsers.update().filter_by(token_hash=token_hash).values(token_hash=digest(new)))

    def _keep_newest(self, theirs: ColumnElement[bool]) -> None:
        rowid: ColumnElement[int] = literal_column("rowid")
        newest = (
            select(rowid)
            .where(theirs)
            .order_by(browsers.c.expires_at.desc(), rowid.desc())
            .limit(MAX_BROWSERS)
        )
        self.db.execute(browsers.delete().where(theirs, rowid.not_in(newest.correlate(None))))

    def keep_fresh(self, browser: Browser, now: int) -> None:
        if browser.expires_at < now + BROWSER_LIFE - DAY:
            own = browsers.update().filter_by(token_hash=browser.token_hash, person=browser.who)
            self.db.execute(own.values(expires_at=now + BROWSER_LIFE))

    def note_sent(self, browser: Browser, line: str) -> None:
        sent = orjson.dumps([*browser.sent, line][-MAX_SENT:]).decode()
        driver(self.db).execute(_SENT, (sent, browser.token_hash, browser.who))

    def sign_out(self, who: int, only_by_link: bool) -> None:
        theirs = browsers.delete().filter_by(person=who)
        self.db.execute(theirs.filter_by(by_link=True) if only_by_link else theirs)
        Removals(self.db).add("sign_out", who)

    def has_one(self, who: int) -> bool:
        return self.db.scalar(select(browsers.c.person).filter_by(person=who).limit(1)) is not None

    def set_present(self, who: int, present: bool) -> None:
        self.db.execute(browsers.update().filter_by(person=who, present=not present).values(present=present))

    def present(self) -> list[int]:
        return list(self.db.scalars(select(browsers.c.person).filter_by(present=True).distinct()))

    def prune(self, now: int) -> None:
        self.db.execute(browsers.delete().where(browsers.c.expires_at <= now))


def last_fought(db: Connection, person: int) -> int | None:
    """Give a person's latest fight that began and is over."""
    return scalar(db, int, _LAST_FOUGHT, {"person": person})


def channel_of(db: Connection, fight: int) -> str:
    return db.scalar(select(fights.c.channel).filter_by(id=fight)) or ""


def ended_at(db: Connection, fight: int) -> int:
    return db.scalar(select(fights.c.ended_at).filter_by(id=fight)) or 0
