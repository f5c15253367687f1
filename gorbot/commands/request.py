"""A `Request` is one line from one user, with the ways to answer it. A `Command` declares what a line can run."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from gorbot.base.messages import Message
from gorbot.base.notes import Chatter, Note, Refusal, note
from gorbot.engine import answers, permissions
from gorbot.engine.core import Engine, F
from gorbot.engine.enrolling import Enrolment, free_name
from gorbot.engine.network import Network
from gorbot.engine.people import returning
from gorbot.engine.ruling import announce, make_ruling
from gorbot.engine.sittings import Sitting
from gorbot.fights import moves, rulings
from gorbot.fights.draft import Draft
from gorbot.fights.flow import Command as Decision
from gorbot.parsing.calls import Call, for_journal, split_fight
from gorbot.platforms.menu import Parameter
from gorbot.platforms.seam import Priority, User
from gorbot.store.journals import Party
from gorbot.store.people.characters import Character
from gorbot.store.people.claims import OWN

# What someone hears who is back from a new address.
_NO_FIGHT = {"talk.no_fight", "fight.not_yours", "accept.nothing"}
_NOT_KNOWN = {*_NO_FIGHT, "log.no_fights", "log.not_yours", "char.taken", "char.not_yours"}


@dataclass(slots=True)
class Request:
    engine: Engine
    commands: Mapping[str, "Command"]  # by name and by alias
    network: Network
    user: User
    channel: str | None  # None in private
    text: str  # the whole line, without formatting
    person: int | None
    args: str = ""  # the words after the command
    thread: str = field(default="", kw_only=True)  # of the channel
    number: int | None = field(default=None, init=False)  # the fight id among them
    marked: bool = field(default=True, init=False)  # the command came with its "!"
    command: str = field(default="", init=False)
    ignored: bool = field(default=False, init=False)  # in this channel, so nothing is said there for them
    unseen: bool = field(default=False, init=False)  # by the channel, so the answer is not said there
    offered: int = field(default=0, init=False)  # as `Choice.offered`, if a button sent it
    at: int = field(default=0, init=False)  # as `Heard.at`
    missed_at: int = field(default=0, init=False)  # when it was first sent, if the bot did not hear it then
    acts: bool = field(default=True, init=False)  # it may change the fight that it means

    @property
    def venue(self) -> str | None:
        return self.channel and (self.thread or self.channel)

    @property
    def typed(self) -> str:
        return for_journal(self.text)

    def feature(self, kind: type[F]) -> F:
        return self.engine.feature(kind)

    def declared(self) -> list["Command"]:
        """List each command once."""
        return [command for word, command in self.commands.items() if word == command.name]

    def require_person(self) -> int:
        self.person = self.network.identities.require(self.user)
        return self.person

    def is_proven(self, sitting: Sitting) -> bool:
        """Say whether this connection is proven to be whoever took its person's seat in this fight."""
        theirs = (name for name, party in sitting.parties.items() if party.person == self.person)
        return any(sitting.is_proven(name, self.user) for name in theirs)

    def require_proof(self, of: Sitting | Character | None = None) -> int:
        """Refuse a connection that only matches its person, and return the row whose phrase and address are its own.

        For a fight or a character, it must be proven to be whoever took the seat or made the character. For a
        claimant's own details, a phrase that they got after the gap will do.
        """
        identities, person = self.network.identities, self.require_person()
        proven, other = identities.proven(self.user), None
        if of is None:
            enough = proven == person or (proven is not None and identities.claims.has_proof(proven))
            other = note("proof.lost_phrase" if self.claims_a_proof() else "proof.afresh")
        elif isinstance(of, Character):
            enough = identities.reaches(self.user, person, identities.claims.holder(of.id))
        elif of.name_of(person):
            enough = self.is_proven(of)
        else:  # an organiser
            enough = identities.reaches(self.user, person)
        if not enough or proven is None:
            raise Refusal(
                "proof.needed", other=other or "", ways=returning.ways_to_prove(self.engine, self.user)
            )
        return proven

    def claims_a_proof(self) -> bool:
        """Say whether someone already has a phrase or an address as the person whom this connection matches."""
        claims, person = self.network.identities.claims, self.require_person()
        return any(map(claims.has_proof, (person, *claims.claimants(person))))

    def require_proof_to_change(self, character: Character) -> None:
        """Keep a mere match from lasting changes to a character, unless its owner has no proof to give."""
        if self.claims_a_proof():
            self.require_proof(character)

    def require_proof_or_rank(self, sitting: Sitting) -> None:
        """Require proof, except from an operator who did not fight, whose rank does not rest on who they are."""
        fought = sitting.name_of(self.person, "fighter", "former")
        if fought or not self.network.presides(self.user, sitting.channel):
            self.require_proof(sitting)

    def may_act(self, sitting: Sitting) -> bool:
        """Say whether this connection may play its person's part in this fight without first proving who it is."""
        return returning.may_act(sitting, self.user, self.person)

    def require_may_act(self, sitting: Sitting) -> None:
        if not self.may_act(sitting):
            if sitting.fight.ended:
                self.require_proof(sitting)
            said = returning.kept_out_of(self.engine, sitting, self.user)
            raise Refusal(said.key, **said.values)

    @property
    def attempt(self) -> Hashable:
        """The key of this user's tries at this command, so that a new try drops an unsent refusal of the last."""
        return self.network.name, self.user.session, self.command

    def reply(
        self,
        *said: Note | str,
        private: bool = False,
        priority: Priority = Priority.CHATTER,
        rests_on: Sequence[Hashable] = (),
    ) -> None:
        """Answer with these sentences, as one message."""
        text = " ".join(part if isinstance(part, str) else self.network.voice.say(part) for part in said)
        self.show(Message(text), private, priority, rests_on)

    def show(
        self,
        message: Message,
        private: bool = False,
        priority: Priority = Priority.CHATTER,
        rests_on: Sequence[Hashable] = (),
    ) -> None:
        """Answer where the question was asked, once everything so far is on disk.

        The answer is dropped if something that it `rests_on` changes while it waits.
        """
        own = self.engine.open_fights.of(self.person)
        text = self.network.worded(message, self.channel or (own[0].channel if own else None))
        self.engine.transaction.after(
            partial(
                self.network.tell,
                self.user,
                text,
                priority,
                None if private or self.ignored or self.unseen else self.venue,
                self.engine.open_fights.answers.while_true(*rests_on),
            )
        )

    def acknowledge(self, *said: Note | str) -> None:
        """Answer in private, so that many answers do not flood the channel."""
        self.reply(*said, private=True, priority=Priority.ANSWER)

    def refuse(self, refusal: Refusal, private: bool = False) -> None:
        named = [f"{self.user.nick}:"] if self.channel and not (private or self.unseen) else []
        in_a_fight = self.engine.open_fights.of(self.person)
        lost = refusal.note.key in _NOT_KNOWN and returning.way_back(
            self.engine, self.network, self.user, asked=True
        )
        self.reply(
            *named,
            *([refusal.note] if not lost or refusal.note.key not in _NO_FIGHT else []),
            *([lost] if lost else []),
            private=private,
            priority=Priority.ANSWER if in_a_fight else Priority.CHATTER,
            rests_on=[self.attempt, *answers.behind(refusal.note, self.person, in_a_fight)],
        )

    def may(self, cost: int = 1, warn: Callable[[Note], None] | None = None) -> bool:
        """Charge the user's rate limit. Past it they are told once, by `warn` if it is given, and then not answered."""
        who, now = self.user.session, self.engine.clock()
        if self.network.rate_limit.spend(who, now, cost):
            return True
        if self.network.rate_limit.first_warning(who, now):
            (warn or partial(self.reply, private=True))(note("talk.slow_down"))
        return False

    def take_id(self) -> None:
        if self.number is None:
            self.number, self.args = split_fight(self.args, self._is_only_a_name)

    def _is_only_a_name(self, word: str) -> bool:
        """Say whether a word such as `F2` is a fighter's name, and not the id of an open fight."""
        sittings = self.engine.open_fights.held_in(self.network, self.channel)
        return all(sitting.fight.id != word.upper() for sitting in sittings) and any(
            sitting.is_called(word) for sitting in sittings
        )

    def fighter_name(self, sitting: Sitting) -> str | None:
        name = sitting.name_of(self.person, "fighter")
        return name if name not in sitting.fight.fates else None

    def enrolment(self, sitting: Sitting) -> Enrolment:
        return Enrolment(self.engine, self.network, sitting.channel, sitting.fight.rules, sitting.fight.terms)

    def may_watch(self, number: int) -> bool:
        """Say whether this user may be told how a fight stands. A guest is told only of their own."""
        parties = self.engine.journals.parties(number).values() if self.user.invited else None
        return parties is None or any(party.person == self.person for party in parties)

    def is_here(self, sitting: Sitting) -> bool:
        return sitting.venue == self.venue

    def is_proctor(self, sitting: Sitting) -> bool:
        return permissions.is_proctor(sitting, self.user, self.person)

    def rule(
        self,
        sitting: Sitting,
        ruling: Callable[..., None],
        seats: Mapping[str, Party | None] | None = None,
        **details: object,
    ) -> None:
        """Make a ruling, which is given the proctor's name as `by`. A proctor who rules becomes a party."""
        permissions.require_heeded(sitting, self.user)
        self.require_proof_or_rank(sitting)
        name, seats = self.as_ruler(sitting, seats)
        make_ruling(
            self.engine, sitting, self.user, name, partial(ruling, by=name, **details), seats, self.typed
        )

    def as_ruler(
        self, sitting: Sitting, seats: Mapping[str, Party | None] | None = None
    ) -> tuple[str, Mapping[str, Party | None]]:
        """Give this proctor's name in a fight, and the seats with their own added if they have none."""
        name, seats = sitting.name_of(self.require_person()), seats or {}
        if name and sitting.parties[name].role != "nominee":
            return name, seats
        name = name or free_name(self.network.link.name_of(self.user), sitting, list(seats))
        return name, {**seats, name: Party("proctor", self.person)}

    def announce(self, channel: str, said: Note) -> None:
        """Tell a channel something that must not be lost."""
        announce(self.engine, self.network, channel, said)

    def about(self, character: Character) -> list[Note]:
        """Give what the features say of a character, such as their titles and captives."""
        return [said for feature in self.engine.features for said in feature.about(self.network, character)]

    def act(self, sitting: Sitting, decision: Decision) -> None:
        self.require_may_act(sitting)
        identities, name = self.network.identities, sitting.name_of(self.person)
        writer = name and identities.require_proven(self.user)  # an answer is for this connection alone
        steps = self.engine.open_fights.act(sitting, decision)
        if name and writer and (writer != self.person or sitting.claim_on(name).holder != OWN):
            identities.claims.mark_entries(sitting.fight.number, (step.entry.n for step in steps), writer)

    def whisper(self, sitting: Sitting, name: str, answer: Note) -> None:
        """Answer a try that changed nothing, and put both in the fighter's private window."""
        said = self.network.voice.say(answer)
        self.act(sitting, partial(moves.whisper, name=name, typed=self.typed, answer=said))

    def send_secret(self, sitting: Sitting, name: str, decision: Decision) -> None:
        """Send a move or a standing order. Those that another connection sent stay secret, as after `!seat`."""
        identities, fight = self.network.identities, sitting.fight
        self.require_may_act(sitting)
        claim, mark = sitting.claim_on(name), identities.require_mark(self.user)
        waiting = claim.sender != mark and (fight.own_order(name) or fight.standing_orders.get(name))

        def afresh(draft: Draft) -> None:
            rulings.seat(draft, free_name(self.network.link.nick, sitting), name, self.user.nick)
            try:
                decision(draft)
            except Chatter as chatter:
                if chatter.note.key == "move.inherited":
                    raise Chatter("proof.move_kept", round=fight.round) from None
                raise

        self.act(sitting, afresh if waiting else decision)
        identities.marks.mark_seat(fight.number, name, claim._replace(sender=mark))


@dataclass(frozen=True)
class Command:
    """A chat command, as it declares itself. Its help is the catalogue's `help.NAME`, followed by the example."""

    name: str
    run: Callable[[Request], None]
    example: str
    aliases: tuple[str, ...] = ()
    where: Literal["anywhere", "channel", "private"] = "anywhere"
    # Its parameters in order, as in `@opponent [terms]`: `@` marks a user, and brackets an option.
    takes: str = ""
    actions: Collection[str] = ()  # what its parameter `action` may be
    in_menus: bool = True  # not if it is for people who have no account, or for a room of the page's own
    # Who can get anything done with it. Only an operator is checked for here, since the rest depend on the fight.
    who: Literal["anyone", "party", "proctor", "operator"] = "anyone"
    ruleset_verb: bool = False
    is_move: bool = False  # taken before any order, and limited as moves are
    is_apart: bool = False  # from every fight, so its line is never read as a move
    steers_recording: bool = False  # so it keeps its place among the lines that it lets in or keeps out
    is_confided: bool = False  # its words are never public, so they keep their asides
    only_tells: bool = False  # so it is safe to run on a question, or on a guess
    in_play: bool = False  # needed to play a fight out, so it works for a fighter who is ignored
    answers_a_summons: bool = False  # so it works for them when a tournament or a title awaits them
    needs_proof: bool = False  # refused unless `Request.require_proof()` passes
    any_match_may: bool = False  # it names a fight, but needs no proof whatever the stakes
    is_meant: Callable[[Request, Call], bool] = lambda request, call: True  # else its word is only a word
    # What a feature's command can add to the bot's guesses: whether this user owes it their `ready`, whether it
    # took a bare accept or decline, and a hint at a word that is no command.
    awaits: Callable[[Request], bool] = lambda request: False
    answers: Callable[[Request, bool], bool] = lambda request, accepting: False
    hints: Callable[[Request, str], Note | None] = lambda request, word: None

    @property
    def parameters(self) -> list[Parameter]:
        """List what follows its name, for a platform that offers a field for each."""
        return [Parameter(one.strip("[@]"), "@" in one, "[" not in one) for one in self.takes.split()]

    @property
    def takes_words(self) -> bool:
        """Say whether more than a fight may follow it. If not, `yield to nobody` without its "!" is talk."""
        return self.takes not in ("", "[fight]")
