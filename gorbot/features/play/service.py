"""Who is on the play page just now, and keeping the story that they read."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, cast

from gorbot.base.messages import Message
from gorbot.base.notes import Note, note
from gorbot.base.text import HOUR, SECOND, name_key, span
from gorbot.engine.core import Engine, Feature
from gorbot.engine.network import Network
from gorbot.engine.sittings import Decided
from gorbot.features.play import story
from gorbot.features.play.queries import TOKEN_BYTES, Browsers, Links, PageLink, last_fought
from gorbot.parsing.calls import for_journal
from gorbot.platforms.seam import UNTOLD, Door, Heard, Listener, Priority, User
from gorbot.store.journals import Party
from gorbot.store.outbox import Pending
from gorbot.store.people.claims import Claims
from gorbot.store.people.visitors import Visitor, Visitors

GONE_AFTER = 45 * SECOND  # without a request; an open page makes one at least every 20 seconds
HOST_LINK_LIFE = HOUR

_TOKEN = re.compile(r"/play#([0-9a-f]{32})")
_ADDRESS = re.compile(r"@?([^:,]{1,40})[:,]")


@dataclass(slots=True)
class Visit:
    """Someone's stay on the page, in however many browsers."""

    network: Network
    visitor: Visitor
    user: User
    seen_at: int

    @property
    def who(self) -> int:
        """The person or claimant whom they are proven to be."""
        return -self.user.session


class Sent(NamedTuple):
    """Where a line from the page came from."""

    visit: Visit
    browser: str  # its tag
    id: str


class Play(Feature):
    def __init__(self, engine: Engine, listener: Listener) -> None:
        super().__init__(engine)
        self._listener = listener
        self.visitors, self.links, self.browsers = Visitors(engine.db), Links(engine.db), Browsers(engine.db)
        self.story = story.Story(engine.db, engine.clock)
        self.visits: dict[int, Visit] = {}
        self.stir: Callable[[Iterable[int]], None] = lambda readers: None  # told whose pages may have news
        self._hearing: Sent | None = None  # the line that is being handled
        self._answering: Sent | None = None  # the one whose answers are being given, after its commit
        self.forgotten: list[int] = []  # the visitors who were last erased, whose pages may yet ask why
        self._is_on = engine.settings.plays
        self._next_sweep = self._next_pruning = 0

    def make_link(self, link: PageLink) -> str:
        """Store a link and give its address. The token follows a `#`, which a browser sends to no server."""
        token = self.engine.entropy(TOKEN_BYTES)
        self.links.add(token, link)
        return f"{self.engine.settings.site}/play#{token}"

    def make_host_link(self, network: str) -> Note:
        self.engine.transaction.schedule()
        self.links.drop(kind="host", network=network)
        url = self.make_link(PageLink("host", network, None, None, self.engine.clock() + HOST_LINK_LIFE, {}))
        return note("appoint.link", network=network, time=span(HOST_LINK_LIFE), url=url)

    def venues(self, network: Network) -> dict[str, str]:
        """Keep the link in each thread that has an unused invitation."""
        offers = self.links.offers(network.name, self.engine.clock()) if self._is_on else ()
        return {offer["thread"]: offer["channel"] for offer in offers if offer.get("thread")}

    # Coming and going

    def visit(self, who: int) -> Visit | None:
        """Count this person or claimant as on the page. Give None if they have no place there."""
        visit = self.visits.get(who) or self._let_in(who)
        if visit:
            visit.seen_at = self.engine.clock()
            self._follow_channels(visit)
            if sponsor := visit.user.sponsor:  # who may have proved who they are since they were seen
                self._follow_player(visit.network, sponsor.person)
                visit.network.link.refresh(sponsor)
        return self.visits.get(who)

    def _follow_channels(self, visit: Visit) -> None:
        """Let someone use on the page each channel that they are in on the network."""
        network, visitor = visit.network, visit.visitor
        for user in network.identities.proven_users(visit.who) if visitor.nick else ():
            new = [
                c
                for c in network.settings.channels
                if c not in visitor.channels and network.link.is_member(user, c)
            ]
            if new:
                self.change(visitor._replace(channels=[*visitor.channels, *new]))

    def seen(self, network: Network, user: User) -> None:
        """Keep up with a player at once, since they may be banned and gone by the next visit."""
        if self._is_on and not user.person:
            _door(network).remember(user)
            self._follow_player(network, network.identities.proven(user))

    def _follow_player(self, network: Network, who: int | None) -> None:
        """Store the nick and origin that a visitor now has on the network, by which bans and ignores know them.

        Only a connection in a channel counts, since no operator can see or ban another.
        """
        identities, channels = network.identities, network.settings.channels
        now = [
            (user.nick, user.origin)
            for user in identities.proven_users(who)
            if not user.person and any(network.link.is_member(user, channel) for channel in channels)
        ]
        visitor = self.visitors.get(identities.claims.person_of(who)) if who and now else None
        if visitor and visitor.nick and (visitor.nick, visitor.origin) not in now:
            self.change(visitor._replace(nick=now[-1][0], origin=now[-1][1]))

    def change(self, visitor: Visitor) -> None:
        """Store a visitor, and bring their user and those of their guests up to date."""
        self.engine.transaction.schedule()
        self.visitors.put(visitor)
        for who, visit in list(self.visits.items()):
            if visitor.person in (visit.visitor.person, visit.visitor.sponsor):
                self._let_in(who)

    def regrouped(self) -> None:
        for who in list(self.visits):
            if not self._let_in(who):
                self.let_out(who)

    def forget(self, person: int) -> None:
        self.forgotten = [who for who, visit in self.visits.items() if visit.visitor.person == person]
        self.engine.transaction.after(partial(self.story.drop_passing, person))
        self.engine.transaction.after(self.regrouped)

    def _let_in(self, who: int) -> Visit | None:
        visitor = self.visitors.get(Claims(self.engine.db).person_of(who))
        network = self.engine.networks.get(visitor.network) if visitor else None
        if not (visitor and network):
            return None
        earlier = self.visits.get(who)
        visit = Visit(
            network, visitor, self.user_for(visitor, who), earlier.seen_at if earlier else self.engine.clock()
        )
        self._put(who, visit)
        if not earlier or earlier.user != visit.user:
            self.browsers.set_present(who, True)
            self._listener.user_seen(network.link, visit.user)
        return visit

    def let_out(self, who: int) -> None:
        if visit := self.visits.get(who):
            self._put(who, None)
            self.browsers.set_present(who, False)
            self._listener.user_gone(visit.network.link, visit.user)

    def sign_out(self, who: int, by_link: bool) -> None:
        """Sign a person or claimant out of every browser, and end the links that would sign them in.

        A browser that came `by_link` may be a thief's, and cannot shut out someone who has only the page.
        """
        visitor = self.visitors.get(Claims(self.engine.db).person_of(who))
        self.browsers.sign_out(who, only_by_link=by_link and visitor is not None and not visitor.nick)
        self.links.drop(kind="play", person=who)
        self.engine.transaction.after(partial(self.story.drop_passing, who))
        self.let_out(who)

    def _put(self, who: int, visit: Visit | None) -> None:
        self.engine.transaction.undo(partial(self._set, who, self.visits.get(who)))
        self._set(who, visit)

    def _set(self, who: int, visit: Visit | None) -> None:
        if earlier := self.visits.pop(who, None):
            _door(earlier.network).let_out(earlier.user)
        if visit:
            self.visits[who] = visit
            _door(visit.network).let_in(visit.user, visit.visitor.channels, bool(visit.visitor.rank))
        self.stir([who])

    def user_for(self, visitor: Visitor, who: int) -> User:
        """Give the user as whom a visitor is on the page. Its session is negative, so it is no network's."""
        own = self._as_stored(visitor)
        if visitor.nick:
            return replace(own, session=-who, origin=f"page/{who}", person=who, sponsor=own)
        sponsor = self.visitors.get(visitor.sponsor) if visitor.sponsor and not visitor.disowned else None
        answering = self._as_stored(sponsor) if sponsor else None
        return replace(
            own,
            session=-who,
            person=who,
            sponsor=answering,
            invited=bool(visitor.sponsor and not visitor.rank),
        )

    def _as_stored(self, visitor: Visitor) -> User:
        character = None if visitor.nick else self.engine.characters.in_use(visitor.person)
        nick = character.name.replace(" ", "_") if character else visitor.nick or "Guest"
        account = self.engine.people.account_of(visitor.person)
        return User(-visitor.person, nick, visitor.origin, account, UNTOLD, visitor.person)

    def start(self, network: Network) -> None:
        """Count those who were on the page as still there, so that a restart makes nobody absent from a fight."""
        with self.engine.transaction.guard("opening the play page"):
            for who in self.browsers.present() if self._is_on else ():
                self.visit(who)

    def tick(self) -> None:
        now = self.engine.clock()
        if now >= self._next_sweep:
            self._next_sweep = now + SECOND
            for who in [who for who, visit in self.visits.items() if now - visit.seen_at >= GONE_AFTER]:
                with self.engine.transaction.guard("following a user"):
                    self.let_out(who)
        if now >= self._next_pruning:
            self._next_pruning = now + HOUR
            with self.engine.transaction.guard("clearing the play page"):
                self.engine.transaction.schedule()
                self.story.prune()
                self.links.prune(now)
                self.browsers.prune(now)

    # The story

    def hear(self, line: Heard, sent: Sent) -> None:
        """Hand the bot a line from a page. Its answers, which may hold a phrase, are for that browser alone."""
        after, self._hearing = self.engine.transaction.after, sent
        after(partial(setattr, self, "_answering", sent))
        try:
            self._listener.heard(sent.visit.network.link, line)
        finally:
            self._hearing = None
            after(partial(setattr, self, "_answering", None))

    def journalled(self, decided: Decided) -> None:
        number, browser = decided.sitting.fight.number, self._hearing.browser if self._hearing else None
        for step in decided.steps if self._is_on else ():
            if line := story.of_a_writer(step.entry.event):
                self.story.add(number, None, self._marked_as_sent(line), step.entry.n, browser)

    def _marked_as_sent(self, line: story.Line) -> story.Line:
        return {**line, "sent": self._hearing.id} if self._hearing else line

    def decided(self, decided: Decided) -> None:
        if self.visits:
            self.stir(self._readers(decided.sitting.network, decided.sitting.parties.values()))

    def posted(self, message: Pending, about: int | None) -> None:
        if not self._is_on or message.said.speaker:
            return
        network, fight = self.engine.networks[message.network], about or message.fight
        line, sitting = (
            story.of_the_bot(message.said, message.channel is None),
            self.engine.open_fights.sittings.get(fight or 0),
        )
        if (
            message.person
        ):  # only a receipt or a brief belongs to its fight: a notice may be for someone outside it
            self.story.add(fight if message.priority == Priority.PLAY else None, message.person, line)
            self.stir([message.person])
            return
        if fight:
            points = (
                {one.label: one.points for one in sitting.fight.score}
                if sitting and message.said.seal
                else {}
            )
            self.story.add(fight, None, {**line, "points": points})
            self.stir(self._readers(network, sitting.parties.values() if sitting else ()))
        if not about:
            told = self._readers(network, self.engine.journals.parties(fight).values()) if fight else []
            self._pass_on_news(network, message.channel or "", line, told)

    def _pass_on_news(self, network: Network, channel: str, line: story.Line, told: list[int]) -> None:
        """Pass on a channel's own news, which is not for guests unless they caused it."""
        here = [
            v
            for v in self.visits.values()
            if v.network is network and network.link.is_member(v.user, channel)
        ]
        sender = self._hearing.visit.who if self._hearing else None
        readers = [visit.who for visit in here if not visit.user.invited or visit.who == sender]
        readers = [who for who in readers if who not in told]
        self.stir(visit.who for visit in here)
        self.engine.transaction.after(partial(self._pass, readers, line))

    def heard(self, network: Network, person: int | None, line: Heard) -> None:
        for token in self.secret_links(line.text) if self._is_on else ():
            self.links.use_up(token)
            told = network.plain(note("play.link_shown"))
            self.engine.transaction.after(partial(network.tell, line.user, told, Priority.ANSWER))
        if self.visits and person and line.kind != "pose" and not self._is_logged(person):
            self._pass_on_talk(network, person, line)

    def secret_links(self, text: str) -> list[str]:
        """List the tokens in a text that would sign someone in."""
        links = ((token, self.links.get(token, self.engine.clock())) for token in _TOKEN.findall(text))
        return [token for token, link in links if link and link.kind != "invite"]

    def _is_logged(self, person: int) -> bool:
        seats = self.engine.open_fights.logging(person)
        return any(sitting.fight.authors[name].out_at is None for sitting, name in seats)

    def _pass_on_talk(self, network: Network, person: int, line: Heard) -> None:
        """Pass on talk that no journal keeps, as after a fight. From the channel, it must be addressed by name."""
        addressed = _ADDRESS.match(line.text)
        if line.kind != "talk" and not addressed:
            return
        own = [sitting.fight.number for sitting in self.engine.open_fights.of(person)]
        number = own[-1] if own else last_fought(self.engine.db, person)
        parties = self.engine.journals.parties(number) if number else {}
        name = next((name for name, party in parties.items() if party.person == person), None)
        if name is None or (line.kind != "talk" and parties[name].role in ("nominee", "former")):
            return
        to = name_key(addressed[1]) if addressed and line.kind != "talk" else None
        meant = [
            party for one, party in parties.items() if to in (None, name_key(one), name_key(one.split()[0]))
        ]
        said = self._marked_as_sent({"kind": "talk", "name": name, "text": for_journal(line.text)})
        self.engine.transaction.after(partial(self._pass, self._readers(network, meant), said))

    def tell(self, user: User, message: Message) -> None:
        who, asked = -user.session, self._answering
        browser = asked.browser if asked and asked.visit.who == who else ""
        self._pass([who], story.of_the_bot(message, private=True), browser)

    def _pass(self, readers: list[int], line: story.Line, browser: str = "") -> None:
        self.story.add_passing(readers, line, browser)
        self.stir(readers)

    def _readers(self, network: Network, parties: Iterable[Party]) -> list[int]:
        users = (
            user
            for party in parties
            if party.role != "former"
            for user in network.identities.users_of(party.person)
        )
        return [user.person for user in users if user.person]


def _door(network: Network) -> Door:
    return cast(Door, network.link)  # as each is while the page is on
