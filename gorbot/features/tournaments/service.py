"""Running tournaments: opening their bouts, hearing how those end, and crowning the champion."""

from collections.abc import Iterable
from contextlib import suppress

from gorbot.base.messages import Choice
from gorbot.base.notes import Note, Refusal, note
from gorbot.engine import arranging
from gorbot.engine.core import Engine
from gorbot.engine.journalled import Held, Journalled
from gorbot.engine.network import Network, Part
from gorbot.engine.sittings import Decided, Sitting
from gorbot.engine.slain import NeedsAProctor, note_forfeit, slain_in
from gorbot.features.tournaments import news as tournament_news
from gorbot.features.tournaments import standing
from gorbot.features.tournaments.model import TOURNAMENTS, flow
from gorbot.features.tournaments.model import events as ev
from gorbot.features.tournaments.model.state import Meeting, Tournament
from gorbot.features.tournaments.queries import EntryMarks
from gorbot.fights import events as fight_events
from gorbot.fights.arranged import not_lately
from gorbot.journal.series import require
from gorbot.platforms.seam import User
from gorbot.store.people.characters import Character
from gorbot.wording.news import News

MOST_WINS_NAMED = 3


def _origins(user: User) -> list[str]:
    return [origin.lower() for origin in (user.origin, user.account) if origin]


class Tournaments(Journalled[Tournament, ev.AnyEvent]):
    series = TOURNAMENTS

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._marks = EntryMarks(engine.db)

    def part_in(self, network: Network, journal: str, user: User) -> Part:
        """Say what this user is to the tournament with this id. Whoever has entered is an entrant for good."""
        if (held := self.named_by(network, journal)) is None:
            return ""
        t, person = held.state, network.identities.find(user)
        alike = self._marked(t, user)
        if self.entrant(t, person) or any(self.engine.owners.person(one) is None for one in alike):
            return "entrant"
        return "organiser" if t.opened.organiser in self.engine.owners.characters(person) else ""

    def contends(self, network: Network, journal: str, person: int) -> bool:
        held = self.named_by(network, journal)
        return bool(held and self.entrant(held.state, person))

    def note_origin(self, held: Held[Tournament], name: str, user: User) -> None:
        """Remember where an entrant speaks from, so that neither a new nick nor `forget me` gives a second life."""
        self._marks.add(held.number, held.state.entrants[name].character or 0, _origins(user))

    def shares_an_origin(self, held: Held[Tournament], user: User) -> bool:
        """Say whether any entrant has had this user's account or user@host."""
        people = (self.engine.owners.person(player.character) for player in held.state.entrants.values())
        known = (held.network.identities.origins(person) for person in people if person)
        return bool(self._marked(held.state, user)) or any(user.origin.lower() in one for one in known)

    def _marked(self, t: Tournament, user: User) -> set[int]:
        entered = {player.character for player in t.entrants.values()}
        return {one for one in self._marks.bearers(t.opened.number, _origins(user)) if one in entered}

    def entrant(self, t: Tournament, person: int | None) -> str | None:
        """Give the name under which this person has entered. After a merge, one that is still in comes first."""
        theirs = self.engine.owners.characters(person)
        names = [name for name, player in t.entrants.items() if player.character in theirs]
        return max(names, key=t.is_in, default=None)

    def is_awaited(self, t: Tournament, person: int | None) -> bool:
        """Say whether this person owes a check-in, or has a bout due."""
        name = self.entrant(t, person) or ""
        if not t.started:
            return bool(name and t.check_in_ends and name not in t.checked_in)
        return (meeting := t.meeting_of(name)) is not None and not meeting.fight

    def choices(self, network: Network, person: int) -> list[Choice]:
        return [
            Choice(network.voice.say(note("choice.ready", name=t.name)), f"!tourney ready {t.id}")
            for t in (held.state for held in self.held_in(network))
            if self.is_awaited(t, person)
        ]

    def begin(self, held: Held[Tournament], change: flow.TournamentChange, by: str) -> None:
        t, pack = change.state, change.state.opened.conditions.pack

        def rating(character: int) -> int:
            given = (one.rating(held.network, held.channel, pack, character) for one in self.engine.features)
            return round(next(filter(None, given), 0))

        flow.start(change, by, {name: rating(player.character or 0) for name, player in t.entrants.items()})

    def open_bout(self, held: Held[Tournament], meeting: Meeting) -> None:
        """Open a bout's next fight, or refuse if the two cannot both begin now. They take turns to attack first."""
        t, conditions = held.state, held.state.opened.conditions
        names = meeting.names[::-1] if len(t.counted(meeting.bout)) % 2 else meeting.names
        prize = note("tourney.for_prize", title=t.opened.prize) if t.opened.prize else ""
        arranging.open_arranged(
            arranging.enrolment(self.engine, held.network, held.channel, conditions),
            conditions,
            [t.entrants[name] for name in names],
            t.id,
            note(
                "tourney.at_stake",
                bout=standing.bout_name(t, meeting.bout),
                tally=standing.tally(t, meeting),
                prize=prize,
            ),
        )

    def open_fights(self, held: Held[Tournament]) -> None:
        for key in () if held.state.halted else list(held.state.meetings):
            meeting = held.state.meetings.get(key)
            if (
                meeting
                and not meeting.fight
                and not not_lately(meeting.ready, meeting.names, self.engine.clock())
            ):
                with suppress(Refusal):
                    self.open_bout(held, meeting)

    def decided(self, decided: Decided) -> None:
        self._hear_of_a_bout(decided)
        for held in self.held_in(decided.sitting.network) if decided.slew else ():
            self.add(held, fight=decided.sitting.fight.number)  # settling takes the slain out

    def _hear_of_a_bout(self, decided: Decided) -> None:
        fight, network = decided.sitting.fight, decided.sitting.network
        opened = isinstance(decided.steps[0].entry.event, fight_events.Opened)
        resealed = fight.ended and fight.published != decided.before.published
        if not (opened or resealed) or not (held := self.named_by(network, fight.part_of)):
            return
        events: list[ev.AnyEvent] = []
        if opened and (meeting := held.state.meeting_of(fight.opened_by)):
            events.append(ev.Began(bout=meeting.bout, fight=fight.number))
        if fight.ended and fight.published:
            events.append(self._ending(held, decided, fight.published.seal))
        self.add(held, *events, fight=fight.number)
        for name in set(fight.disputes) - set(decided.before.disputes):
            said = note("tourney.disputed", name=name, fight=fight.id, id=fight.part_of)
            organiser = held.state.opened.organiser
            user = arranging.user_behind(self.engine, network, held.channel, organiser)
            told = user and network.presides(user, held.channel)
            if not (told or decided.sitting.name_of(self.engine.owners.person(organiser))):
                self.announce(held, [News(said, organiser)])

    def _ending(self, held: Held[Tournament], decided: Decided, seal: str) -> ev.AnyEvent:
        fight = decided.sitting.fight
        assert fight.ended is not None
        if decided.overturned:
            return ev.Voided(fight=fight.number, seal=seal, prize_fought_over=self._prize_has_moved_on(held))
        if not (decided.ended or decided.restored):
            return ev.Resealed(fight=fight.number, seal=seal)
        if not fight.counts():
            return ev.Fought(fight=fight.number, how="void", seal=seal)
        winner = next((name for name in fight.ended.winners if not fight.players[name].npc), "")
        return ev.Fought(fight=fight.number, how="win" if winner else "draw", winner=winner, seal=seal)

    def alarm(self, state: Tournament) -> int | None:
        return flow.alarm(state)

    def ring(self, held: Held[Tournament], change: flow.TournamentChange) -> None:
        if flow.is_time_to_start(change.state, change.now):
            self.begin(held, change, by="")
        else:
            t = change.state
            enrolling = arranging.enrolment(self.engine, held.network, held.channel, t.conditions)
            flow.ring(change, lambda name: not arranging.is_fit(enrolling, t.entrants[name].character))

    def stand_still(self, held: Held[Tournament], time: int) -> None:
        self.add(held, ev.Stood(time=time))

    def settle(self, held: Held[Tournament], change: flow.TournamentChange) -> None:
        t = change.state
        if held.state.ended and not t.ended:  # nobody was taken out of it while it was over
            for name, player in t.entrants.items():
                if name not in t.bracket.gone and self.engine.owners.person(player.character) is None:
                    change.add(ev.Left(name=name, why="forgotten"))
        self._take_out_the_slain(held.state, change)
        if t.halted != held.state.halted and change.state.due:
            change.add(ev.Renewed())
        flow.settle(change)

    def _take_out_the_slain(self, before: Tournament, change: flow.TournamentChange) -> None:
        """Look at everyone after a death or at a warning, and otherwise only at those who are newly free to win."""
        t, everyone = change.state, all(isinstance(event, ev.Warned) for event, _ in change.steps)
        seen = () if everyone else before.free_to_win()
        for name in t.free_to_win():
            if name not in seen and slain_in(self.engine, t.entrants[name].character):
                change.add(ev.Left(name=name, why="dead"))
                if t.started:  # before the start, they need only enter again
                    note_forfeit(self.engine, t.id, t.entrants[name].character)

    def give_back(self, network: Network, by: User | None, journal: str, character: int) -> None:
        if held := self.named_by(network, journal):
            t = held.state
            if by and (
                not network.presides(by, held.channel) or self.part_in(network, journal, by) == "entrant"
            ):
                raise NeedsAProctor
            require(self.engine.owners.person(character) and not self._prize_has_moved_on(held))
            self.add(held, *(ev.Returned(name=n) for n in t.slain if t.entrants[n].character == character))

    def _prize_has_moved_on(self, held: Held[Tournament]) -> bool:
        t = held.state
        return any(one.prize_has_moved_on(held.network, t.opened.title, t.id) for one in self.engine.features)

    def news(self, before: Tournament, change: flow.TournamentChange) -> Iterable[News]:
        return tournament_news.news(before, change.steps, change.now)

    def summons(self, held: Held[Tournament], person: int) -> Iterable[News]:
        return tournament_news.summons(
            held.state, self.entrant(held.state, person) or "", self.engine.clock()
        )

    def changed(self, held: Held[Tournament], before: Tournament, fight: int | None) -> None:
        t = held.state
        if t.ended and not before.ended:
            self._marks.clear(held.number)
        if t.opened.title and t.ended is not before.ended:
            champion = t.entrants.get(t.ended.winner) if t.ended else None
            for feature in self.engine.features:
                feature.give_prize(held.network, t.opened.title, t.id, champion, fight)

    def about(self, network: Network, character: Character) -> list[Note]:
        won = self.journals.won_by(self.engine.characters.with_aliases(character.id))
        names = [f"{row.name} (T{row.number})" for row in won[:MOST_WINS_NAMED]]
        return [note("tourney.record", count=len(won), names=names)] if won else []

    def is_rival(self, network: Network, user: User, proctor: int, person: int) -> bool:
        """Refuse a proctor who would say who plays for an entrant of a tournament that they have entered too."""
        for t in (held.state for held in self.held_in(network)):
            if t.is_in(self.entrant(t, person) or "") and self.part_in(network, t.id, user) == "entrant":
                raise Refusal("tourney.entrant", id=t.id)
        return False

    def way_to_join(self, network: Network, channel: str | None) -> Note | None:
        unstarted = (held.state for held in self.held_in(network, channel) if not held.state.started)
        return next((note("tourney.to_join", id=t.id) for t in unstarted), None)

    def check_restore(self, sitting: Sitting) -> None:
        fight, held = sitting.fight, self.named_by(sitting.network, sitting.fight.part_of)
        if held and not held.state.may_count_again(fight.number):
            raise Refusal("restore.moved_on", fight=fight.id, id=fight.part_of)

    def check_merge(self, old: int, new: int) -> None:
        for t in (held.state for held in self.held.values()):
            if all(t.is_in(self.entrant(t, person) or "") for person in (old, new)):
                raise Refusal("tourney.merge_both", id=t.id)

    def check_deletion(self, character: Character) -> None:
        ids = set(self.engine.characters.with_aliases(character.id))
        for t in (held.state for held in self.held.values()):
            if ids & {t.opened.organiser, *(player.character for player in t.entrants.values())}:
                raise Refusal("arranged.still_needed", name=character.name, what=t.id)

    def forget(self, person: int) -> None:
        theirs = self.engine.owners.characters(person)
        for held in list(self.held.values()):
            for name, player in held.state.entrants.items():
                if (
                    player.character in theirs
                    and name not in held.state.bracket.gone
                    and not held.state.ended
                ):
                    self.add(held, ev.Left(name=name, why="forgotten"))
