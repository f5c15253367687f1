"""Which person is behind a connection, and whether that is proven.

An account is proof, and so is being signed in by the bot. So is staying connected, which the platform's sign-on time
shows across anything that the bot could not see. A handle, which is a nick with an origin, only matches a person: such
a connection is a claimant (see `store/people/claims.py`).
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from gorbot.engine.people.marks import Marks
from gorbot.engine.transaction import Transaction
from gorbot.platforms.seam import Link, Urgency, User
from gorbot.store.people.characters import Characters
from gorbot.store.people.claims import OWN, Claims
from gorbot.store.people.handles import People
from gorbot.store.people.sign_ons import SignOns
from gorbot.store.releases import ReleasedWords


class _Known(NamedTuple):
    user: User  # as last judged
    person: int | None = None  # whom they play as
    proven: int | None = None  # that person or a claimant to them; None until a claimant needs a row
    doubted: User | None = None  # as they arrived, until the link says whether that was a proven connection


class Identities:
    def __init__(
        self,
        link: Link,
        people: People,
        transaction: Transaction,
        is_seated: Callable[[int], bool],
        move_seats: Callable[[int, int], None],
        reload_parties: Callable[[Iterable[int]], None],
    ) -> None:
        self._link = link
        self._people = people
        self._transaction = transaction
        self._is_seated = is_seated
        self._move_seats = move_seats
        self._reload_parties = reload_parties
        self.claims = Claims(people.db)
        self.marks = Marks(self.claims, transaction)
        self._sign_ons = SignOns(people.db, link.name)
        self._known: dict[int, _Known] = {}  # by session
        self._sessions: dict[int, list[int]] = {}  # by person; the one last heard from comes last
        self._proven: dict[int, list[int]] = {}  # likewise, by whom they are proven to be

    # Who someone is

    def find(self, user: User) -> int | None:
        """Give the person behind a user, or None if the bot has never needed to store one."""
        known = self._known.get(user.session)
        if known is None or known.user != user:
            self._judge(user, known or _Known(user))
        elif known.person is not None and self._sessions[known.person][-1] != user.session:
            self._set(user.session, known)
        return self._known[user.session].person

    def require(self, user: User) -> int:
        if (person := self.find(user)) is not None:
            return person
        if user.account:  # another connection of theirs may have become one since
            person = self._account_owner(user.account)
        if person is None:
            person = self._people.add(
                self._link.name, self._link.fold(user.account) if user.account else None
            )
            if user.account:
                self.note_folding(person)
            elif self._handle_owner(user) is None:
                self._set_handle(user, person)
        self._bind(user, person, person)
        return person

    def user_of(self, person: int | None) -> User | None:
        return next(reversed(self.users_of(person)), None)

    def users_of(self, person: int | None) -> list[User]:
        return list(filter(None, map(self._link.session, self._sessions.get(person or 0, ()))))

    # What they have proved

    def proven(self, user: User) -> int | None:
        """Give the person or claimant whom this connection is known to be, and whose phrase and address are its own."""
        known = self._known.get(user.session)
        return known.proven if known else None

    def require_proven(self, user: User) -> int:
        """Do as `proven` does, but make a claimant of a connection that has proved nothing."""
        person = self.require(user)
        if (proven := self.proven(user)) is None:
            self._bind(user, person, proven := self.claims.add(self._link.name, person))
        return proven

    def require_mark(self, user: User) -> int:
        """Give the mark to put on the seats and characters that this connection takes or makes."""
        proven = self.require_proven(user)
        return OWN if proven == self._known[user.session].person else proven

    def reaches(self, user: User, person: int | None, mark: int = OWN) -> bool:
        """Say whether this connection has proved its right to something of this person's that bears this mark."""
        known = self._known.get(user.session)
        if person is None or known is None or known.person != person or known.proven is None:
            return False
        return known.proven == mark or known.proven == self.claims.keeper(person, mark)

    def is_in_doubt(self, user: User) -> bool:
        """Say whether this may be a proven connection, whose sign-on time the platform has yet to give."""
        return user.session in self._known and self._known[user.session].doubted is not None

    def proven_user(self, who: int | None) -> User | None:
        return next(reversed(self.proven_users(who)), None)

    def proven_users(self, who: int | None) -> list[User]:
        return list(filter(None, map(self._link.session, self._proven.get(who or 0, ()))))

    def prove(self, user: User, who: int) -> None:
        """Record that this connection has shown itself to be this person or claimant."""
        known, person = self._known[user.session], self.claims.person_of(who)
        if known.person == person and known.proven not in (None, who):
            who = self._join(known.proven or 0, who, person)
        self._bind(user, person, who)
        if not user.person and self._handle_owner(user) is None and self._people.account_of(person) is None:
            self._set_handle(user, person)

    def set_apart(self, claimant: int) -> None:
        """Make a claimant a person, who takes along what they hold and nothing of the person whom they claimed."""
        self._transaction.write()
        self._reload_parties(self.claims.set_apart(claimant))
        self.marks.changed()
        for session in list(self._proven.get(claimant, ())):
            self._bind(self._known[session].user, claimant, claimant)

    def require_own_person(self, user: User) -> int:
        """Give the person whom this connection is proven to be, first parting a claimant from whom they match."""
        proven = self.require_proven(user)
        if proven != self.find(user):
            self.set_apart(proven)
        return proven

    def dismiss_claimants(self, person: int) -> None:
        """End every claim to a person, since from now on only their account will do."""
        self._transaction.write()
        claimants = [
            known for s in self._sessions.get(person, ()) if (known := self._known[s]).proven != person
        ]
        kept = {known.proven for known in claimants if known.proven and self.claims.has_proof(known.proven)}
        self._reload_parties(self.claims.dismiss(person))
        self.marks.changed()
        for known in claimants:
            own = known.proven if known.proven in kept else None
            self._bind(known.user, own, own)

    def _join(self, first: int, second: int, person: int) -> int:
        elder, younger = sorted((first, second), key=lambda one: (one != person, one))
        self._transaction.write()
        ReleasedWords(self._people.db).pass_live(younger, elder)
        self.claims.join(younger, elder)
        self.marks.changed()
        for session in list(self._proven.get(younger, ())):
            self._bind(self._known[session].user, person, elder)
        return elder

    # Comings and goings

    def recall(self) -> None:
        """Know from the start everyone whom the platform can reach by their account alone."""
        owners: dict[str | None, int] = {}

        def stored() -> Iterator[tuple[str, str]]:
            for person, account, name in self._people.with_accounts(self._link.name):
                owners[account] = person
                yield account, name

        for user in self._link.recall(stored()):
            self._set(user.session, _Known(user, owners[user.account], owners[user.account]))

    def gone(self, user: User) -> int | None:
        known = self._known.get(user.session, _Known(user))
        self._set(user.session, None)
        if known.proven and known.user.signed_on and user.signed_on is None:
            # It has ended, so whoever signed on in the same second must not be taken for it.
            self._transaction.schedule()
            self._drop_sign_on(known.user)
        return known.person

    def forget(self, person: int) -> None:
        for session in list(self._sessions.get(person, ())):
            self._bind(self._known[session].user, None, None)

    def absorb(self, old: int, new: int) -> None:
        """Make each connection that was `old` into `new`, and each claimant to the one a claimant to the other."""
        self.marks.changed()
        for known in [self._known[session] for session in self._sessions.get(old, ())]:
            self._bind(known.user, new, new if known.proven == old else known.proven)
        if self._people.account_of(new):
            self.dismiss_claimants(new)

    def reconsider(self, person: int) -> None:
        """Work out afresh who each of this person's connections is, after a merge has been undone."""
        self.marks.changed()
        for user, _, proven, _ in [self._known[session] for session in self._sessions.get(person, ())]:
            if user.account:
                owner = self._account_owner(user.account) or person
                self._bind(user, owner, owner)
            elif proven not in (None, person):
                self._bind(user, self.claims.person_of(proven or 0), proven)
            else:
                owner = self._handle_owner(user) or person
                self._bind(user, owner, proven if owner == person else None)
        for known in list(self._known.values()):
            if known.person is None and not known.user.account:
                self._bind(known.user, self._absent_owner(known.user), None)

    def has_account(self, account: str) -> bool:
        return self._account_owner(account) is not None

    def origins(self, person: int) -> set[str]:
        """Give the origins that this person has now, and those at which they were known without an account."""
        present = {self._known[session].user.origin.lower() for session in self._sessions.get(person, ())}
        return present | self._people.origins(person)

    def note_folding(self, person: int | None = None) -> None:
        self._people.stamp(self._link.name, self._link.folding(), person)

    def _account_owner(self, account: str) -> int | None:
        if (owner := self._people.by_account(self._link.name, self._link.fold(account))) is not None:
            return owner
        for folding, spelling in self._link.other_foldings(account).items():
            owner = self._people.by_account(self._link.name, spelling)
            # Under today's rules that spelling is another's account, so it must date from the old ones.
            if owner is not None and self._people.folding_of(owner) == folding:
                self._transaction.schedule()
                self._people.set_account(owner, self._link.fold(account))
                self.note_folding(owner)
                return owner
        return None

    def _judge(self, user: User, known: _Known) -> None:
        """Work out who a connection is, now that it is new or something about it has changed."""
        self._transaction.undo(partial(self._unbind, user.session, self._known.get(user.session)))
        self._set(user.session, known._replace(user=user))
        if user.person:
            self._bind(user, self.claims.person_of(user.person), user.person)
            return
        if stayed := self._signed_on_before(known.doubted or user).get(user.signed_on or 0):
            self.prove(user, stayed)
        _, person, proven, _ = self._known[user.session]
        if user.account:
            owner = self._by_account(user, proven)
            self._bind(user, owner, owner)
        elif person is None:
            self._bind(user, self._absent_owner(user), None)
        else:
            renamed = self._handle(user) != self._handle(known.user) and not stayed
            found = self._after_a_change(user, person, proven) if renamed else person
            self._bind(user, found, proven if found == person else None)

    def _by_account(self, user: User, proven: int | None) -> int | None:
        """Give the person behind a user who is logged in, and bring along only what they are proven to hold."""
        account = self._link.fold(user.account or "")
        owner = self._account_owner(user.account or "")
        if proven is None or proven == owner:
            return owner
        if self.claims.person_of(proven) != proven:
            self.set_apart(proven)
        if owner is None and self._people.account_of(proven) is None:
            self.dismiss_claimants(proven)
            self._people.set_account(proven, account)
            self.note_folding(proven)
            Characters(self._people.db).verify_all(proven)
            return proven
        if self._is_seated(proven):  # logging in mid-fight keeps the seat
            owner = owner or self._people.add(self._link.name, account)
            self.note_folding(owner)
            self._move_seats(proven, owner)
            self.claims.pass_entries(proven, owner)
        return owner

    def _after_a_change(self, user: User, followed: int, proven: int | None) -> int:
        if self._people.account_of(followed) is not None:
            return followed  # logged out, or accounts are down, but it is still the same connection
        if self._handle_owner(user) is None:
            self._set_handle(user, followed)
        # `Tarl_` becomes `Tarl` again once the ghost has gone, unless `Tarl_` has a fight or a proof to lose.
        settled = self._is_seated(followed) or (proven and self.claims.has_proof(proven))
        return followed if settled else self._absent_owner(user) or followed

    def _absent_owner(self, user: User) -> int | None:
        """Give the person who has this user's handle, unless they are here already under another nick."""
        owner = self._handle_owner(user)
        return None if any(not other.person for other in self.users_of(owner)) else owner

    def _handle_owner(self, user: User) -> int | None:
        spellings = (self._link.fold(user.nick), *self._link.other_foldings(user.nick).values())
        owners = (self._people.by_handle(self._link.name, nick, user.origin.lower()) for nick in spellings)
        return next(filter(None, owners), None)

    def _set_handle(self, user: User, person: int) -> None:
        self._people.set_handle(self._link.name, *self._handle(user), person)

    def _handle(self, user: User) -> tuple[str, str]:
        return self._link.fold(user.nick), user.origin.lower()

    def _signed_on_before(self, user: User) -> dict[int, int]:
        return self._sign_ons.under(*self._handle(user))

    def _drop_sign_on(self, user: User) -> None:
        if earlier := self._signed_on_before(user).get(user.signed_on or 0):
            self._sign_ons.drop(earlier)

    def _bind(self, user: User, person: int | None, proven: int | None) -> None:
        """Hold this to be who a connection is, and keep or ask for the sign-on time that will show it again."""
        doubted = self._known.get(user.session, _Known(user)).doubted or user
        in_doubt = user.signed_on is None and bool(self._signed_on_before(doubted))
        self._transaction.undo(partial(self._unbind, user.session, self._known.get(user.session)))
        self._set(user.session, _Known(user, person, proven, doubted if in_doubt else None))
        if in_doubt:
            seated = person is not None and self._is_seated(person)
            self._link.ask_sign_on(user, Urgency.NOW if seated else Urgency.BEFORE_HEARING)
        elif user.signed_on:
            self._drop_sign_on(user)
            if proven and not user.account:
                self._sign_ons.keep(proven, *self._handle(user), user.signed_on)
        elif proven and user.signed_on is None and not user.account:
            self._link.ask_sign_on(user, Urgency.FOR_LATER)

    def _unbind(self, session: int, earlier: _Known | None) -> None:
        if session in self._known:
            self._set(session, earlier)

    def _set(self, session: int, known: _Known | None) -> None:
        if earlier := self._known.pop(session, None):
            for index, key in ((self._sessions, earlier.person), (self._proven, earlier.proven)):
                if key is not None:
                    index[key].remove(session)
                    if not index[key]:
                        del index[key]
        if known:
            self._known[session] = known
            for index, key in ((self._sessions, known.person), (self._proven, known.proven)):
                if key is not None:
                    index.setdefault(key, []).append(session)
