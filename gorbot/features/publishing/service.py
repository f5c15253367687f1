"""Which fights are on the site, whose words go there as they come, and who holds a private link."""

from collections.abc import Iterable

from gorbot.base.messages import Message
from gorbot.base.notes import note
from gorbot.base.text import DAY
from gorbot.engine.core import Engine, Feature
from gorbot.engine.network import Network
from gorbot.engine.sittings import Decided, Sitting
from gorbot.fights import entering
from gorbot.platforms.seam import Priority
from gorbot.store.publication import TOKEN_BYTES, PrivateLinks, Publication
from gorbot.store.releases import ReleasedWords
from gorbot.store.removals import Removals
from gorbot.transcripts.gate import Writings, is_marked_pose

LINK_LIFE = DAY
MAX_LINKS = 10  # for one person; one more ends their oldest


class Publishing(Feature):
    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._listings: dict[int, int] = {}  # by person, the last line of a listing that may be unsent

    def decided(self, decided: Decided) -> None:
        before, fight = decided.before, decided.steps[-1].fight
        if not before.publish:
            return
        store = Publication(self.engine.db)
        if not fight.publish:
            store.remove(fight.number)
            Removals(self.engine.db).add("unlist", fight.number)  # a challenge has no row to remove
        elif fight.game is not None:
            if before.game is None:
                store.add(fight.number, decided.sitting.network.name, fight.channel, fight.publish)
            if fight.halt != before.halt:
                store.set_halt(fight.number, fight.halt or "")
            if decided.ended:
                store.end(fight.number, fight.last_at)
            if fight.publish == decided.sitting.network.room(decided.sitting.channel).publish == "scenes":
                self._follow_words(decided)

    def _follow_words(self, decided: Decided) -> None:
        """Release the marked poses of those who asked for that, and tell any other writer once how to release."""
        sitting, number = decided.sitting, decided.before.number
        store, writings = ReleasedWords(self.engine.db), Writings()
        for step in decided.steps:
            written = writings.of(step)[0]
            if not (
                written and written.text and written.n == step.entry.n and written.writer in sitting.parties
            ):
                continue
            if not (who := sitting.hearer(written.writer)):
                continue
            live, author = store.is_live(who), decided.before.authors.get(written.writer)
            if live and is_marked_pose(step) and author and not author.is_in_an_aside(step.entry.at):
                store.put(number, [written.n], "live", who)
            elif Publication(self.engine.db).level_of(number) and store.tell_once(number, written.writer):
                said = note("publish.hint_live" if live else "publish.hint", fight=sitting.fight.id)
                text = sitting.network.plain(said)
                self.engine.delivery.post(sitting.network.name, None, who, text, Priority.NEWS)

    def send_listing(self, network: Network, person: int, lines: Iterable[Message]) -> None:
        """Send a writer their lines by way of the outbox, which drops none, since they release all on trust."""
        delivery = self.engine.delivery
        for line in lines:
            delivery.post(network.name, None, person, line, Priority.NEWS)
        self._listings = {one: last for one, last in self._listings.items() if self.is_listing(one)}
        self._listings[person] = delivery.last_posted

    def is_listing(self, person: int) -> bool:
        return self.engine.delivery.is_waiting(None, self._listings.get(person, 0))

    def unlist(self, number: int) -> bool:
        """Take a fight off the site, and say whether it was public or about to be. An open fight tells its channel."""
        sitting = self.engine.open_fights.sittings.get(number)
        if sitting and sitting.fight.publish:
            self.engine.open_fights.act(sitting, entering.unlist)
            return True
        if removed := Publication(self.engine.db).remove(number):
            Removals(self.engine.db).add("unlist", number)
        return removed

    def disowned(self, fight: int) -> None:
        self.unlist(fight)

    def merging(self, network: Network, old: int, new: int) -> None:
        """Say that `publish live` ends here, since a proctor's word does not carry it over."""
        words = ReleasedWords(self.engine.db)
        if words.is_live(old) and not words.is_live(new):
            text = network.plain(note("publish.live_ended"))
            self.engine.delivery.post(network.name, None, new, text, Priority.NEWS)

    def forget(self, person: int) -> None:
        """Take this person's fights off the site. Their private links are deleted with their row."""
        for sitting in list(self.engine.open_fights.sittings.values()):
            if sitting.name_of(person):  # as the former holder of a seat
                self.unlist(sitting.fight.number)
        Publication(self.engine.db).remove_all_of(person)

    def private_link(self, sitting: Sitting, person: int) -> str:
        assert self.engine.settings.web
        links, now = PrivateLinks(self.engine.db), self.engine.clock()
        token = self.engine.entropy(TOKEN_BYTES)
        links.prune(person, MAX_LINKS - 1, now)
        links.add(token, sitting.fight.number, person, now + LINK_LIFE)
        return f"{self.engine.settings.web.url}/private/{token}"
