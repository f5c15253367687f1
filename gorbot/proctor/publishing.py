"""Which fights are on the site, and who holds a private link."""

from gorbot.fights import entering
from gorbot.fights import events as ev
from gorbot.fights.state import Fight
from gorbot.proctor.bouts import Bout, Decided
from gorbot.proctor.feature import Feature
from gorbot.proctor.ruling import announce
from gorbot.rules.notes import note
from gorbot.rules.text import DAY
from gorbot.store.publication import TOKEN_BYTES, PrivateLinks, Publication
from gorbot.store.removals import Removals

LINK_LIFE = DAY
MAX_LINKS = 10  # for one person; one more ends their oldest


class Publishing(Feature):
    @property
    def gives_links(self) -> bool:
        """Private ones, which static files cannot serve."""
        return bool(self.app.settings.web and self.app.settings.web.listen)

    def decided(self, decided: Decided) -> None:
        before, fight = decided.before, decided.steps[-1].fight
        if not before.publish:
            return
        store, bout = Publication(self.app.db), decided.bout
        if not fight.publish:
            store.remove(fight.number)
            Removals(self.app.db).add("unlist", fight.number)  # a challenge has no row to remove
        elif fight.game is not None:
            if before.game is None:
                store.add(fight.number, bout.network.name, fight.channel, fight.publish)
            if decided.ended:
                store.end(fight.number, fight.last_at)
            if _strands_a_writer(decided, fight) and store.remove(fight.number):
                announce(self.app, bout.network, bout.channel, note("unlist.left", fight=fight.id))

    def unlist(self, number: int) -> bool:
        """False if it was neither public nor about to be. An open fight journals it, and so tells its channel."""
        bout = self.app.open_fights.bouts.get(number)
        if bout and bout.fight.publish:
            self.app.open_fights.act(bout, entering.unlist)
            return True
        return Publication(self.app.db).remove(number)

    def forget(self, person: int) -> None:
        """Their links go with their row."""
        for bout in list(self.app.open_fights.bouts.values()):
            if bout.name_of(person):  # as the former holder of a seat
                self.unlist(bout.fight.number)
        Publication(self.app.db).remove_all_of(person)

    def private_link(self, bout: Bout, person: int) -> str:
        assert self.app.settings.web
        links, token, now = PrivateLinks(self.app.db), self.app.entropy(TOKEN_BYTES), self.app.clock()
        links.prune(person, MAX_LINKS - 1, now)
        links.add(token, bout.fight.number, person, now + LINK_LIFE)
        return f"{self.app.settings.web.url}/private/{token}"


def _strands_a_writer(decided: Decided, fight: Fight) -> bool:
    """A joiner or a nominee who backs out is no party afterwards, so could neither unlist it nor be forgotten."""
    leaving = (
        e.name for e in (s.entry.event for s in decided.steps) if isinstance(e, ev.Left | ev.Dismissed)
    )
    authors = (fight.authors.get(name) for name in leaving if name not in decided.bout.parties)
    return any(author and (author.last_posed or author.last_reacted) for author in authors)
