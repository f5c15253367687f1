"""Which person is behind a connection: their account if they have one, else their nick and user@host."""

from collections.abc import Callable
from functools import partial

from gorbot.proctor.transaction import Transaction
from gorbot.store.characters import Characters
from gorbot.store.people import People
from gorbot.transports.messages import Link, User

# The case rules that networks use, as what each makes of these marks.
_MARKS = "[]\\~"
_FOLDINGS = ("[]\\~", "{}|~", "{}|^")


class Identities:
    def __init__(
        self,
        link: Link,
        people: People,
        transaction: Transaction,
        is_seated: Callable[[int], bool],
        move_seats: Callable[[int, int], None],
    ) -> None:
        self._link = link
        self._people = people
        self._transaction = transaction
        self._is_seated = is_seated
        self._move_seats = move_seats
        self._known: dict[
            int, tuple[User, int | None]
        ] = {}  # by session: the user as last judged, and who it is
        self._sessions: dict[int, list[int]] = {}  # by person; the one last heard from comes last

    def find(self, user: User) -> int | None:
        """The person, if they have ever needed to be one."""
        judged, person = self._known.get(user.session, (None, None))
        if judged != user:
            person = self._by_account(user, person) if user.account else self._by_handle(user, person)
            self._bind(user, person)
        elif person is not None and self._sessions[person][-1] != user.session:
            self._set(user.session, (user, person))
        return person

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
        self._bind(user, person)
        return person

    def user_of(self, person: int | None) -> User | None:
        sessions = self._sessions.get(person) if person is not None else None
        return self._link.session(sessions[-1]) if sessions else None

    def gone(self, user: User) -> int | None:
        person = self._known.get(user.session, (None, None))[1]
        self._set(user.session, None)
        return person

    def forget(self, person: int) -> None:
        for session in list(self._sessions.get(person, ())):
            self._bind(self._known[session][0], None)

    def absorb(self, old: int, new: int) -> None:
        """Any connection that was `old` is `new`."""
        for session in list(self._sessions.get(old, ())):
            self._bind(self._known[session][0], new)

    def reconsider(self, person: int) -> None:
        """A merge is undone, so each of their connections may be someone else after all."""
        for user in [self._known[session][0] for session in self._sessions.get(person, ())]:
            owner = self._account_owner(user.account) if user.account else self._handle_owner(user)
            self._bind(user, owner or person)
        for user, known in list(self._known.values()):
            if known is None and not user.account:
                self._bind(user, self._absent_owner(user))

    def has_account(self, account: str) -> bool:
        return self._account_owner(account) is not None

    def userhosts(self, person: int) -> set[str]:
        """Where they are, and where they have been known without an account."""
        present = {self._known[session][0].userhost.lower() for session in self._sessions.get(person, ())}
        return present | self._people.userhosts(person)

    def note_folding(self, person: int | None = None) -> None:
        self._people.stamp(self._link.name, self._link.fold(_MARKS), person)

    def _as_once_folded(self, name: str) -> dict[str, str]:
        """Other spellings under which a name may be stored, by their case rules."""
        now = self._link.fold(name)
        spelt = {marks: name.lower().translate(str.maketrans(_MARKS, marks)) for marks in _FOLDINGS}
        return {marks: spelling for marks, spelling in spelt.items() if spelling != now}

    def _account_owner(self, account: str) -> int | None:
        if (owner := self._people.by_account(self._link.name, self._link.fold(account))) is not None:
            return owner
        for marks, spelling in self._as_once_folded(account).items():
            owner = self._people.by_account(self._link.name, spelling)
            # Under today's rules that spelling is another's account, so it must date from the old ones.
            if owner is not None and self._people.folding_of(owner) == marks:
                self._transaction.schedule()
                self._people.set_account(owner, self._link.fold(account))
                self.note_folding(owner)
                return owner
        return None

    def _by_account(self, user: User, earlier: int | None) -> int | None:
        account = self._link.fold(user.account or "")
        owner = self._account_owner(user.account or "")
        earlier = earlier or self._absent_owner(user)
        if earlier is None or earlier == owner:
            return owner
        if owner is None and self._people.account_of(earlier) is None:
            self._people.set_account(earlier, account)
            self.note_folding(earlier)
            Characters(self._people.db).verify_all(earlier)
            return earlier
        if self._is_seated(earlier):  # logging in mid-fight keeps the seat
            owner = owner or self._people.add(self._link.name, account)
            self.note_folding(owner)
            self._move_seats(earlier, owner)
        return owner

    def _by_handle(self, user: User, followed: int | None) -> int | None:
        if followed is None:
            return self._absent_owner(user)
        if self._people.account_of(followed) is not None:
            return followed  # logged out, or services fell over, but it is still the same connection
        if self._handle_owner(user) is None:
            self._set_handle(user, followed)
        # `Tarl_` becomes `Tarl` again once the ghost has gone, unless `Tarl_` has taken up a fight meanwhile.
        return followed if self._is_seated(followed) else self._absent_owner(user) or followed

    def _absent_owner(self, user: User) -> int | None:
        """A handle stands for its person only while they are not here under another nick."""
        owner = self._handle_owner(user)
        return None if owner in self._sessions else owner

    def _handle_owner(self, user: User) -> int | None:
        spellings = (self._link.fold(user.nick), *self._as_once_folded(user.nick).values())
        owners = (self._people.by_handle(self._link.name, nick, user.userhost.lower()) for nick in spellings)
        return next(filter(None, owners), None)

    def _set_handle(self, user: User, person: int) -> None:
        self._people.set_handle(self._link.name, self._link.fold(user.nick), user.userhost.lower(), person)

    def _bind(self, user: User, person: int | None) -> None:
        self._transaction.undo(partial(self._unbind, user.session, self._known.get(user.session)))
        self._set(user.session, (user, person))

    def _unbind(self, session: int, earlier: tuple[User, int | None] | None) -> None:
        if session in self._known:
            self._set(session, earlier)

    def _set(self, session: int, known: tuple[User, int | None] | None) -> None:
        if (earlier := self._known.pop(session, (None, None))[1]) is not None:
            self._sessions[earlier].remove(session)
            if not self._sessions[earlier]:
                del self._sessions[earlier]
        if known:
            self._known[session] = known
            if known[1] is not None:
                self._sessions.setdefault(known[1], []).append(session)
