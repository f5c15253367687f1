"""One line from one user, and the ways to answer it and to find the fight that it means."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from gorbot.chat.parsing import for_journal, split_fight
from gorbot.fights.flow import Command as Decision
from gorbot.fights.state import Phase
from gorbot.proctor.desk import Bout
from gorbot.proctor.office import Office
from gorbot.proctor.venue import Venue
from gorbot.rules.notes import Note, Refusal, note
from gorbot.store.journals import Party
from gorbot.transports.messages import Priority, User


@dataclass(slots=True)
class Request:
    office: Office
    venue: Venue
    user: User
    channel: str | None  # None in private
    text: str  # the whole line, without formatting
    person: int | None
    args: str = ""  # the words after the command
    number: int | None = field(default=None, init=False)  # the fight id among them

    @property
    def typed(self) -> str:
        return for_journal(self.text)

    def require_person(self) -> int:
        self.person = self.venue.identities.require(self.user)
        return self.person

    def reply(self, *said: Note | str, private: bool = False, priority: Priority = Priority.CHATTER) -> None:
        """Answer in one line, where the question was asked, once everything so far is on disk."""
        text = " ".join(part if isinstance(part, str) else self.venue.voice.say(part) for part in said)
        self.office.batch.after(
            partial(self.venue.tell, self.user, text, priority, None if private else self.channel)
        )

    def refuse(self, refusal: Refusal, private: bool = False) -> None:
        named = [f"{self.user.nick}:"] if self.channel and not private else []
        in_a_fight = self.office.desk.of(self.person)
        self.reply(
            *named,
            refusal.note,
            private=private,
            priority=Priority.ANSWER if in_a_fight else Priority.CHATTER,
        )

    def may(self, cost: int = 1) -> bool:
        """Charge the user's allowance. Past it they are told once, and then not answered."""
        who, now = self.user.session, self.office.clock()
        if self.venue.allowance.spend(who, now, cost):
            return True
        if self.venue.allowance.first_warning(who, now):
            self.reply(note("talk.slow_down"), private=True)
        return False

    # Finding the fight

    def take_id(self) -> None:
        if self.number is None:
            self.number, self.args = split_fight(self.args)

    def named_fight(self) -> Bout | None:
        self.take_id()
        if self.number is None:
            return None
        if bout := self.office.desk.find(self.venue, self.number):
            return bout
        raise Refusal("fight.unknown", fight=f"F{self.number}")

    def choose(
        self, candidates: Sequence[Bout], missing: str, *preferences: Callable[[Bout], object]
    ) -> Bout:
        """The one fight that is meant. Each preference narrows the field, if any fight meets it."""
        if named := self.named_fight():
            if named.fight.ended:
                raise Refusal("fight.over", fight=named.fight.id)
            candidates = [bout for bout in candidates if bout is named]
        for preferred in preferences if len(candidates) > 1 else ():
            candidates = [bout for bout in candidates if preferred(bout)] or candidates
        if not candidates:
            raise Refusal(missing)
        if len(candidates) > 1:
            raise Refusal("fight.which", fights=[bout.fight.id for bout in candidates[:8]])
        return candidates[0]

    def fighter_name(self, bout: Bout) -> str | None:
        name = bout.name_of(self.person, "fighter")
        return name if name not in bout.fight.fates else None

    def own_fights(self) -> list[Bout]:
        return [bout for bout in self.office.desk.of(self.person) if self.fighter_name(bout)]

    def own_fight(self, *preferences: Callable[[Bout], object]) -> tuple[Bout, str]:
        usual = (lambda b: b.fight.running, lambda b: b.fight.phase is not Phase.CHALLENGE, self.is_here)
        bout = self.choose(self.own_fights(), "fight.not_yours", *preferences, *usual)
        return bout, self.fighter_name(bout) or ""

    def is_here(self, bout: Bout) -> bool:
        return bout.channel == self.channel

    def nearby_fights(self) -> list[Bout]:
        self.take_id()
        return self.office.desk.held_in(self.venue, None if self.number else self.channel)

    def any_fight(self, *preferences: Callable[[Bout], object]) -> Bout:
        """The fight named, else the user's own, else the only one here, else the user's last."""
        self.take_id()
        if (
            self.number is None
            and self.person
            and not (self.office.desk.of(self.person) or self.nearby_fights())
        ):
            self.number = self.office.journals.last_fight_of(self.person)
        if named := self.named_fight():
            return named
        own = self.office.desk.of(self.person)
        usual = (self.is_here, lambda b: b in own, self.fighter_name, lambda b: b.fight.running)
        return self.choose(
            list(dict.fromkeys(own + self.nearby_fights())), "fight.none", *preferences, *usual
        )

    def is_proctor(self, bout: Bout) -> bool:
        name = bout.name_of(self.person)
        role = bout.parties[name].role if name else None
        if role == "fighter":
            return False
        official = bout.fight.officials.get(name or "")
        judges = official is not None and official.office == "judge" and official.serving
        return judges or name == bout.fight.opened_by or self.venue.presides(self.user, bout.channel)

    def ruled_fight(self, *preferences: Callable[[Bout], object]) -> Bout:
        nearby = self.nearby_fights()
        mine = [bout for bout in nearby if self.is_proctor(bout)]
        missing = "proctor.fighter" if self.own_fights() else "proctor.only" if nearby else "fight.none"
        return self.choose(
            mine, missing, *preferences, lambda b: b.name_of(self.person), lambda b: b.fight.running
        )

    def rule(
        self,
        bout: Bout,
        ruling: Callable[..., None],
        seats: dict[str, Party] | None = None,
        **details: object,
    ) -> None:
        """Make a ruling, which is given the proctor's name as `by`. A proctor who rules becomes a party."""
        name = bout.name_of(self.require_person())
        seats = dict(seats or {})
        if name is None or bout.parties[name].role == "nominee":
            name = name or free_name(self.user.nick, bout)
            seats[name] = Party("proctor", self.person)
        self.office.desk.act(bout, partial(ruling, by=name, **details), seats)

    def act(self, bout: Bout, decision: Decision) -> None:
        self.office.desk.act(bout, decision)


def free_name(wanted: str, bout: Bout | None, taken: Sequence[str] = ()) -> str:
    """Names within a fight are unique, whatever their case."""
    used = {name.lower() for name in (*taken, *((*bout.parties, *bout.fight.players) if bout else ()))}
    candidates = (wanted, *(f"{wanted}-{n}" for n in range(2, len(used) + 3)))
    return next(name for name in candidates if name.lower() not in used)


@dataclass(frozen=True)
class Command:
    """Its help is the catalogue's `help.NAME`, followed by the example."""

    name: str
    run: Callable[[Request], None]
    example: str
    aliases: tuple[str, ...] = ()
    where: Literal["anywhere", "channel", "private"] = "anywhere"
    takes_words: bool = True  # if not, `yield to nobody` without its "!" is talk
    ruleset_verb: bool = False
