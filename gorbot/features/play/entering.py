"""The ways onto the page: by an invitation, by a link of one's own, by a phrase, or through an open door."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import words
from gorbot.commands.fights import challenges
from gorbot.commands.people.characters import check_name
from gorbot.commands.request import Command, Request
from gorbot.engine import opening
from gorbot.engine.network import Network
from gorbot.engine.people.naming import require_free, require_name_only
from gorbot.features.play import invitations
from gorbot.features.play.asking import Asked, one_line
from gorbot.features.play.invitations import Offer
from gorbot.features.play.queries import PageLink, Way
from gorbot.features.play.service import Play, Visit
from gorbot.journal.chain import digest
from gorbot.parsing import phrases
from gorbot.parsing.terms import Agreement
from gorbot.platforms.seam import Priority, User
from gorbot.store.people.attempts import Attempts
from gorbot.store.people.visitors import Visitor

NEWCOMERS_PER_HOUR = 1000  # from all addresses together


@dataclass(frozen=True)
class Entering:
    """One request from someone who may not be signed in. Each way in gives the person or claimant whom they now are."""

    play: Play
    commands: Mapping[str, Command]
    asked: Asked
    visit: Visit | None  # if the browser is signed in

    def look(self) -> dict[str, Any]:
        """Describe a link, or the open door if there is no link. It uses nothing up."""
        if not self.asked.link:
            return {"kind": "door", "rooms": list(self._open_rooms())}
        link, network = self._link()
        known = self.visit is not None and self.visit.network is network
        if link.kind != "invite":
            character = self.play.engine.characters.in_use(
                network.identities.claims.person_of(link.person or 0)
            )
            is_another = bool(link.kind == "play" and self.visit and self.visit.who != link.person)
            return {
                "kind": link.kind,
                "known": known,
                "becomes": character.name if character and is_another else "",
            }
        if sponsor := network.identities.user_of(link.sponsor):
            network.link.refresh(sponsor)  # while the guest reads
        offer, packs = Offer(**link.offer), self.play.engine.library.packs
        terms = dict(term.split("=", 1) for term in offer.terms)
        rules = packs[terms["rules"]].rules if terms["rules"] in packs else None
        kind = note(f"challenge.kind.{offer.kind}", kind=offer.kind)
        facts = [note(f"invite.stakes.{terms['stakes']}"), note(f"about.{rules.logic if rules else 'any'}")]
        facts += [note("invite.clock", time=terms["clock"])] if "clock" in terms else []
        facts += [note(f"invite.publish.{offer.publish}")] if offer.publish != "off" else []
        if network.settings.platform != "web":
            channel = network.rooms.name_of(offer.channel)
            facts.append(note("invite.relayed", platform=network.settings.traits.name, channel=channel))
        return {
            "kind": "invite",
            "known": known,
            "own": bool(self.visit and self.visit.who == link.person),
            "title": network.voice.say(note("invite.title", name=offer.by, kind=kind)),
            "entrant": offer.entrant,
            "facts": list(map(network.voice.say, facts)),
            "terms": offer.terms,
            "kit": rules.kit_terms if rules else (),
        }

    def _link(self, *kinds: str) -> tuple[PageLink, Network]:
        link = self.play.links.get(self.asked.link, self.play.engine.clock())
        network = self.play.engine.networks.get(link.network) if link else None
        if not (link and network) or (kinds and link.kind not in kinds):
            raise Refusal("play.dead_link")
        return link, network

    def _open_rooms(self) -> dict[str, tuple[Network, str]]:
        networks = [one for one in self.play.engine.networks.values() if one.settings.platform == "web"]
        return {
            f"{channel} ({network.name})" if len(networks) > 1 else channel: (network, channel)
            for network in networks
            for channel in network.settings.channels
        }

    def way(self) -> Way:
        if self.asked.do == "sign_in" and self._link()[0].kind == "play":
            return "link"
        return "phrase" if self.asked.do == "recover" else "door"

    def sign_in(self) -> int:
        link, network = self._link("play", "host")
        self.play.links.use_up(self.asked.link)
        if link.person:
            self.play.story.drop_passing(
                link.person
            )  # a phrase that one browser was shown is not for the next
            return link.person
        visit = self._known_on(network) or self._walk_in(network)
        self.play.change(visit.visitor._replace(rank="host", channels=list(network.settings.channels)))
        network.rooms.record(network.settings.channels[0], visit.user, "host", "by the host's link")
        self.play.engine.delivery.post(
            network.name, None, visit.who, network.plain(note("appoint.welcome")), Priority.NEWS
        )
        return visit.who

    def recover(self) -> int:
        """Sign in by a recovery phrase. Tries are not counted, since nobody can guess 64 bits."""
        engine, typed = self.play.engine, one_line(self.asked.text)
        hashed = phrases.hashed(next(iter(phrases.within(typed)), typed))
        who = next(filter(None, (engine.people.by_phrase(name, hashed) for name in engine.networks)), None)
        if who is None:
            raise Refusal("play.wrong_phrase")
        if not self.play.visit(who):
            raise Refusal("play.never_here")
        return who

    def walk_in(self) -> int:
        rooms = self._open_rooms()
        if self.asked.room not in rooms:
            raise Refusal("play.no_door")
        return self._walk_in(rooms[self.asked.room][0]).who

    def _walk_in(self, network: Network) -> Visit:
        """Let in a newcomer whom nobody answers for. Their origin is a hash of their address."""
        engine, web = self.play.engine, self.play.engine.settings.web
        assert web is not None
        limits = {
            f"newcomer {self.asked.client}": web.limits.newcomers_per_hour,
            "newcomers": NEWCOMERS_PER_HOUR,
        }
        if not Attempts(engine.db).spend(limits, engine.clock()):
            raise Refusal("play.too_many_newcomers")
        return self._newcomer(network, self._origin(network), list(network.settings.channels))

    def _origin(self, network: Network) -> str:
        return f"page/{digest(f'{network.name} {self.asked.client}')[:16]}"

    def _known_on(self, network: Network) -> Visit | None:
        return self.visit if self.visit and self.visit.network is network else None

    def _newcomer(
        self, network: Network, origin: str, channels: list[str], link: PageLink | None = None
    ) -> Visit:
        engine, name = self.play.engine, _checked_name(one_line(self.asked.name))
        person = engine.people.add(network.name, None)
        visitor = Visitor(person, network.name, "", origin, channels)
        self.play.visitors.put(visitor := _as_guest(visitor, link) if link else visitor)
        user = self.play.user_for(visitor, person)
        require_name_only(network, "name", name)
        require_free(engine, network, user, person, name)
        engine.characters.use(person, engine.characters.add(network.name, person, name, True, False).id)
        visit = self.play.visit(person)
        assert visit is not None
        origins = (origin, self._origin(network))  # an invitation is no way round an ignored address
        if all(any(invitations.ignored_at(network, c, one) for one in origins) for c in channels):
            raise Refusal("ignore.you", channel=channels[0])
        return visit

    def accept(self) -> int:
        engine, (link, network) = self.play.engine, self._link("invite")
        offer, guest = Offer(**link.offer), self._known_on(network)
        if guest and guest.visitor.person == network.identities.claims.person_of(link.person or 0):
            raise Refusal("invite.own")
        inviter, agreement = self._still_offered(link, network, offer)
        if guest is None:
            guest = self._newcomer(network, invitations.origin_of(link.sponsor or 0), [offer.channel], link)
        else:
            guest = self._taken_in(guest, offer.channel, link)
        self.play.links.use_up(self.asked.link)
        sitting = opening.challenge(
            engine,
            network,
            offer.channel,
            offer.kind,
            agreement,
            inviter,
            [inviter, guest.user],
            offer.thread,
        )
        typed = f"{sitting.fight.id} {one_line(self.asked.text)}".strip()
        person = network.identities.find(guest.user)
        challenges.accept(
            Request(engine, self.commands, network, guest.user, None, f"!accept {typed}", person, args=typed)
        )
        return guest.who

    def _taken_in(self, guest: Visit, channel: str, link: PageLink) -> Visit:
        """Let someone who is known into this channel. If nobody answers for them now, they have a new sponsor."""
        visitor = guest.visitor._replace(channels=list(dict.fromkeys([*guest.visitor.channels, channel])))
        if guest.user.invited and guest.user.sponsor is None:
            visitor = _as_guest(visitor, link)
        self.play.change(visitor)
        return self.play.visits[guest.who]

    def _still_offered(self, link: PageLink, network: Network, offer: Offer) -> tuple[User, Agreement]:
        """Find whoever made an invitation, and check that they can still fight on the terms that the guest saw."""
        engine, identities, who = self.play.engine, network.identities, link.person or 0
        inviter = identities.proven_user(who) or identities.user_of(identities.claims.person_of(who))
        away = inviter is None or not network.link.is_member(inviter, offer.channel)
        # On a phone, one leaves the page in order to send the link. The fight can wait, unless time would cost them.
        if away and self.play.browsers.has_one(who) and (visit := self.play.visit(who)):
            inviter = visit.user
        if inviter is None or not network.link.is_member(inviter, offer.channel):
            raise Refusal("invite.away", name=offer.by)
        if offer.thread and not network.link.is_in(offer.thread):
            raise Refusal("invite.closed", name=offer.by)
        if engine.open_fights.fighting(identities.find(inviter)):
            raise Refusal("invite.busy", name=offer.by)
        try:
            invitations.require_good_standing(self.play, network, offer.channel, link.sponsor or 0)
            now, agreement = invitations.draw_up(
                engine, network, offer.channel, inviter, offer.kind, offer.typed, offer.thread
            )
        except Refusal:  # the reason is the inviter's own business
            raise Refusal("invite.off", name=offer.by) from None
        if now != offer.model_copy(update={"by": now.by, "entrant": offer.entrant.replace(offer.by, now.by)}):
            raise Refusal("invite.off", name=offer.by)
        if away and (agreement.terms.clock or agreement.terms.high_stakes):
            raise Refusal("invite.away", name=offer.by)
        return inviter, agreement

    def decline(self) -> Note:
        link, network = self._link("invite")
        self.play.links.use_up(self.asked.link)
        told = network.plain(note("invite.declined"))
        self.play.engine.delivery.post(network.name, None, link.person or 0, told, Priority.NEWS)
        return note("invite.you_declined", name=Offer(**link.offer).by)


def _as_guest(visitor: Visitor, link: PageLink) -> Visitor:
    return visitor._replace(sponsor=link.sponsor, through=link.through, disowned=False)


def _checked_name(typed: str) -> str:
    try:
        return check_name(typed)
    except Refusal as refusal:
        raise Refusal("play.bad_name" if words(typed) else "play.no_name", **refusal.note.values) from None
