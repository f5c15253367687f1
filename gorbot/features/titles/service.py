"""Running titles: calling each challenger in turn, opening the fight, and hearing how it ends."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Literal, TypeAlias

from gorbot.base.messages import Choice
from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, squash, suggest, words
from gorbot.engine import arranging
from gorbot.engine.enrolling import free_name
from gorbot.engine.journalled import Held, Journalled, narrowed
from gorbot.engine.network import Network
from gorbot.engine.sittings import Decided, Sitting
from gorbot.engine.slain import NeedsAProctor, note_forfeit, slain_in
from gorbot.features.titles import news as title_news
from gorbot.features.titles.model import TITLES, flow
from gorbot.features.titles.model import events as ev
from gorbot.features.titles.model.state import Title
from gorbot.fights import events as fight_events
from gorbot.fights.arranged import not_lately
from gorbot.fights.events import Player
from gorbot.journal.series import Change
from gorbot.parsing.times import day_of
from gorbot.platforms.seam import User
from gorbot.rules.typed_terms import unquote
from gorbot.store.people.characters import Character
from gorbot.wording.news import News, conditions_of

TitleChange: TypeAlias = Change[Title, ev.AnyEvent]

MOST_NAMED = 4


def _key(name: str) -> str:
    return squash(re.sub(r"(?i)^(?:for\s+)?(?:the\s+)?", "", unquote(name)))


def _in_contention(title: Title) -> set[int]:
    return {one.character for one in (title.holder, *title.queue) if one}


class Titles(Journalled[Title, ev.AnyEvent]):
    series = TITLES
    keeps_closed = True  # a retired title stays on its holders' records

    def offered(self, network: Network, channel: str | None) -> list[Held[Title]]:
        return [held for held in self.held_in(network, channel) if held.state.retired_at is None]

    def matching(
        self, network: Network, channel: str | None, typed: str, exactly: bool = False
    ) -> list[Held[Title]]:
        offered, key = self.offered(network, channel), _key(typed)
        same = [held for held in offered if _key(held.state.name) == key]
        if same or exactly:
            return same
        return [held for held in offered if not key or key in words(held.state.name)]

    def called(
        self, network: Network, channel: str | None, typed: str, *preferences: Callable[[Held[Title]], object]
    ) -> Held[Title]:
        """Find the one title that these words mean, or refuse."""
        found = narrowed(self.matching(network, channel, typed), *preferences)
        if len(found) == 1:
            return found[0]
        names = [held.state.name for held in found or self.offered(network, channel)]
        key = "title.which" if found else "title.unknown" if names else "title.none"
        raise Refusal(key, typed=clip(typed), options=suggest(typed, names))

    def prize_called(self, network: Network, channel: str | None, typed: str) -> tuple[int, str]:
        held = self.called(network, channel, typed)
        return held.number, held.state.name

    def prize_has_moved_on(self, network: Network, number: int, tournament: str) -> bool:
        held = self.find(network, number)
        return held is not None and held.state.has_moved_on(tournament)

    def role(self, title: Title, person: int | None) -> ev.Role | None:
        """Say whether this person is the holder or the challenger in the present challenge, if either."""
        theirs = self.engine.owners.characters(person) if title.challenge else set()
        return next((role for role, one in title.contenders().items() if one.character in theirs), None)

    def choices(self, network: Network, person: int) -> list[Choice]:
        return [
            Choice(network.voice.say(note("choice.ready", name=title.name)), f"!title ready {title.name}")
            for title in (held.state for held in self.offered(network, None))
            if title.challenge and not title.challenge.fight and self.role(title, person)
        ]

    def summons(self, held: Held[Title], person: int) -> Iterable[News]:
        role = self.role(held.state, person)
        return title_news.summons(held.state, role, self.engine.clock()) if role else ()

    def give_prize(
        self, network: Network, number: int, tournament: str, to: Player | None, fight: int | None
    ) -> None:
        """Take back what this tournament gave before, and award the title to its champion if it has one."""
        if held := self.find(network, number):
            events: list[ev.AnyEvent] = (
                [ev.Struck(source=tournament)] if held.state.rests_on(tournament) else []
            )
            if to and to.character and held.state.retired_at is None:
                holder = ev.Contender(name=to.name, character=to.character)
                events.append(ev.Awarded(holder=holder, tournament=tournament))
            self.add(held, *events, fight=fight)

    def open_fight(self, held: Held[Title]) -> None:
        """Open the fight for the title, or refuse if the two cannot both begin now."""
        title, conditions, players = held.state, held.state.opened.conditions, list[Player]()
        enrolling = arranging.enrolment(self.engine, held.network, held.channel, conditions)
        for one in title.contenders().values():
            user = arranging.require_fit(enrolling, one.character, one.name)
            character = self.engine.characters.get(one.character)
            name = free_name(
                character.fighting_name(held.network.link.name_of(user)),
                None,
                [player.name for player in players],
            )
            players.append(
                arranging.equipped(enrolling, conditions, enrolling.seat(user, character, name, name), {})
            )
        at_stake = note("title.at_stake", title=title.name, holder=players[1].name)
        arranging.open_arranged(enrolling, conditions, players, title.id, at_stake)

    def open_fights(self, held: Held[Title]) -> None:
        challenge = held.state.challenge
        if (
            challenge
            and not challenge.fight
            and not not_lately(challenge.willing, held.state.contenders(), self.engine.clock())
        ):
            with suppress(Refusal):
                self.open_fight(held)

    def decided(self, decided: Decided) -> None:
        fight, network = decided.sitting.fight, decided.sitting.network
        if held := self.named_by(network, fight.part_of):
            self.add(held, *self._heard(held.state, decided), fight=fight.number)
        if decided.slew:
            for held in self.offered(network, None):
                self.add(held, fight=fight.number)  # settling takes the dead out

    def _heard(self, title: Title, decided: Decided) -> Iterator[ev.AnyEvent]:
        fight = decided.sitting.fight
        opened = isinstance(decided.steps[0].entry.event, fight_events.Opened)
        if opened:
            yield ev.Began(fight=fight.number)
        counts = opened or (title.challenge is not None and title.challenge.fight == fight.number)
        if ((counts and decided.ended) or decided.restored) and fight.ended and fight.published:
            taken = fight.opened_by in fight.ended.winners  # the challenger attacks first
            how: Literal["defended", "taken", "void"] = (
                "void" if not fight.counts() else "taken" if taken else "defended"
            )
            yield ev.Fought(fight=fight.number, how=how, seal=fight.published.seal)
        if decided.overturned and title.rests_on(fight.id):
            yield ev.Struck(source=fight.id)

    def alarm(self, state: Title) -> int | None:
        upcoming = flow.upcoming(state)
        return upcoming[0] if upcoming else None

    def ring(self, held: Held[Title], change: TitleChange) -> None:
        conditions = change.state.opened.conditions
        enrolling = arranging.enrolment(self.engine, held.network, held.channel, conditions)
        pair = change.state.contenders()
        unfit = [role for role, one in pair.items() if not arranging.is_fit(enrolling, one.character)]
        if upcoming := flow.upcoming(change.state, unfit):
            change.add(upcoming[1])

    def stand_still(self, held: Held[Title], time: int) -> None:
        self.add(held, ev.Stood(time=time))

    def settle(self, held: Held[Title], change: TitleChange) -> None:
        title = change.state
        if title.retired_at is not None or (title.challenge and title.challenge.fight):
            return
        if title.holder and (why := self._unable(title.holder)):
            change.add(ev.Vacated(why=why))
            if why == "dead":
                note_forfeit(self.engine, title.id, title.holder.character)
        holder = change.state.holder and self.engine.owners.person(change.state.holder.character)
        for one in title.queue:
            if why_not := self._unable(one) or (
                "holds" if self.engine.owners.person(one.character) == holder else None
            ):
                change.add(ev.Unqueued(challenger=one, why=why_not))
        if flow.is_due(change.state):
            room = held.network.room(held.channel)
            at_hand = any(event == ev.Queued(challenger=change.state.queue[0]) for event, _ in change.steps)
            change.add(ev.Due(answer=room.title_answer, fight=room.title_fight, at_hand=at_hand))

    def give_back(self, network: Network, by: User | None, journal: str, character: int) -> None:
        if held := self.named_by(network, journal):
            if by and not network.presides(by, held.channel):
                raise NeedsAProctor
            self.add(held, ev.Reinstated(character=character))

    def _unable(self, one: ev.Contender) -> Literal["forgotten", "dead"] | None:
        if self.engine.owners.person(one.character) is None:
            return "forgotten"
        return "dead" if slain_in(self.engine, one.character) else None

    def news(self, before: Title, change: TitleChange) -> Iterable[News]:
        for event, after in change.steps:
            if isinstance(event, ev.Opened):
                terms = conditions_of(event.conditions)
                yield News(note("title.news.opened", by=event.by, title=event.name, terms=terms))
            yield from title_news.news(event, before, after, change.now)
            before = after

    def about(self, network: Network, character: Character) -> list[Note]:
        ids, said = self.engine.characters.with_aliases(character.id), []
        for title in (held.state for held in self.held_in(network)):
            if reigns := [reign for reign in title.reigns if reign.holder.character in ids]:
                said.append(
                    note(
                        "title.record.holds" if reigns[-1] is title.reign else "title.record.held",
                        title=title.name,
                        since=day_of(reigns[-1].since),
                        reigns=len(reigns),
                        defences=sum(len(reign.defences) for reign in reigns),
                    )
                )
        return sorted(said, key=lambda one: one.key, reverse=True)[:MOST_NAMED]

    def has_stake(self, sitting: Sitting, person: int) -> bool:
        """Say whether they hold the title that is fought for, or have challenged for it."""
        held = self.named_by(sitting.network, sitting.fight.part_of)
        return bool(held and self.engine.owners.characters(person) & _in_contention(held.state))

    def contends(self, network: Network, journal: str, person: int) -> bool:
        """Count those who were in the queue at the death too, or one could leave it in order to rule."""
        held, theirs = self.named_by(network, journal), self.engine.owners.characters(person)
        return bool(held and theirs & (_in_contention(held.state) | held.state.heirs))

    def check_restore(self, sitting: Sitting) -> None:
        """Refuse unless the same two are to fight for the title again, and nobody has fought for it since."""
        fight, resolve = sitting.fight, self.engine.characters.resolve
        if held := self.named_by(sitting.network, fight.part_of):
            fought = {resolve(player.character or 0) for player in fight.players.values()}
            owing = {resolve(one.character) for one in held.state.contenders().values()}
            if not (held.state.may_count_again(fight.id) and fought == owing):
                raise Refusal("restore.moved_on", fight=fight.id, id=fight.part_of)

    def check_merge(self, old: int, new: int) -> None:
        for title in (held.state for held in self.held.values()):
            if self.role(title, old) and self.role(title, new):
                raise Refusal("title.merge_both", title=title.name)

    def check_deletion(self, character: Character) -> None:
        ids = set(self.engine.characters.with_aliases(character.id))
        for title in (held.state for held in self.held.values()):
            if any(one.character in ids for one in (*title.queue, *(reign.holder for reign in title.reigns))):
                raise Refusal("arranged.still_needed", name=character.name, what=title.name)

    def forget(self, person: int) -> None:
        theirs = self.engine.owners.characters(person)
        for held in list(self.held.values()):
            title = held.state
            events: list[ev.AnyEvent] = [
                ev.Unqueued(challenger=one, why="forgotten") for one in title.queue if one.character in theirs
            ]
            if title.holder and title.holder.character in theirs:
                events.append(ev.Vacated(why="forgotten"))
            if events:
                self.add(held, *events)
