"""The messages that a decision sends. Whatever it has for the channel is packed into as few as possible."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gorbot.base.messages import Choice, Message
from gorbot.base.notes import Note, note
from gorbot.base.text import span
from gorbot.fights import events as ev
from gorbot.fights.deeds import holding, shows_its_seal
from gorbot.fights.draft import Step
from gorbot.fights.moves import afresh, receipt
from gorbot.fights.state import Fight, Phase
from gorbot.rules.model import Mode, Score
from gorbot.wording.telling import outcome, standing, terms_of
from gorbot.wording.voice import Narrator

MAX_NAMES, MAX_CHOICES = 300, 25  # in the choices of one stored message
_ASKING = (ev.Played, ev.Resumed)  # after these, a new order may be due


class Told(NamedTuple):
    to: str | None  # a name in the fight, or None for the channel
    message: Message
    urgent: bool = False  # a result, a cue or a receipt
    passing: bool = False  # an answer: not kept through a crash, and never in the way of a result
    refuses: bool = False  # it says why a move was not taken, so a later move makes it untrue


class Announcer:
    def __init__(self, voice: Narrator, nick_of: Callable[[str], str | None]) -> None:
        self._voice = voice
        self._nick_of = nick_of
        self._told: list[Told] = []
        self._prose: list[str] = []
        self._urgent = False
        self._argued = ""
        self._sealed: Fight | None = None  # as a deed leaves it, until that seal has been shown

    def decision(self, steps: Sequence[Step]) -> list[Told]:
        last = steps[-1].fight
        self._sealed = last if isinstance(steps[-1].entry.event, ev.Sealed) else None
        opening = isinstance(steps[0].entry.event, ev.Opened)
        newcomers = [] if opening else [entry for entry, _ in steps if _brings_a_writer(entry.event)]
        for entry, fight in steps:
            if not (opening and isinstance(entry.event, ev.Nominated | ev.Appointed)):
                self._event(entry.event, fight, last)
            if newcomers and entry is newcomers[-1]:
                self._tell_if_public(last)
        if last.phase is Phase.CHALLENGE and not opening and self._prose:
            self._say(note("status.line", fight=last.id, standing=standing(last)))
        told = self._done()
        if last.phase is Phase.CHALLENGE or any(isinstance(step.entry.event, _ASKING) for step in steps):
            self._offer(self._kept_small(self._choices(last), last))
        return told

    def status(self, fight: Fight, lead: Note | None = None) -> list[Told]:
        """The answer to `!score`, and the reminder when the bot comes back."""
        if lead:
            self._say(lead)
        if fight.ended and fight.published:
            return self.final(fight.id, self._voice.say(outcome(fight)), fight.published.seal, fight.score)
        self._say(note("status.line", fight=fight.id, standing=standing(fight)))
        if fight.published:
            for said in fight.rules.situation(fight.game):
                self._say(said)
            if fight.terms.blind and fight.phase is Phase.ORDERS and fight.owing(Mode.SECRET):
                self._say(note("blind.prompt", fight=fight.id, round=fight.round))
            self._prose += self._questions(fight)
            self._score(fight, fight.published.mark)
            if fight.voided and fight.phase is not Phase.WRITING:
                self._afresh(fight)
            # Whoever missed them must not reveal on trust.
            if fight.phase is Phase.REVEAL and (fight.awaits_reveals or not fight.halt):
                self._commitments(fight)
        told = self._done()
        self._offer(self._choices(fight))
        return told

    def _choices(self, fight: Fight) -> tuple[Choice, ...]:
        if fight.phase is not Phase.CHALLENGE:
            return orders_open(fight)
        officials = fight.officials
        asked = tuple(name for name in fight.awaited() if not (name in officials and officials[name].willing))
        answers = {"accept": note("choice.accept"), "decline": note("choice.decline")} if asked else {}
        return tuple(
            Choice(self._voice.say(label), f"!{word} {fight.id}", who=asked)
            for word, label in answers.items()
        )

    def _kept_small(self, choices: tuple[Choice, ...], fight: Fight) -> tuple[Choice, ...]:
        """In a great melee, offer only `!score`. Its answer has every choice, and is never stored."""
        names = sum(len(choice.who) + len(choice.targets) + len(choice.units) for choice in choices)
        if names <= MAX_NAMES and len({choice.text for choice in choices}) <= MAX_CHOICES:
            return choices
        who = tuple(dict.fromkeys(name for choice in choices for name in choice.who))
        return (Choice(self._voice.say(note("choice.more")), f"!score {fight.id}", who=who),)

    def _offer(self, choices: tuple[Choice, ...]) -> None:
        """Put the choices on the last message for the channel."""
        for index, told in reversed(list(enumerate(self._told))):
            if told.to is None:
                self._told[index] = Told(None, told.message._replace(choices=choices), told.urgent)
                return

    def _afresh(self, fight: Fight) -> None:
        self._tagged(f"[{fight.id} R{fight.round}]", [afresh(fight)])

    def _slipped(self, event: ev.Slipped, fight: Fight, last: Fight) -> None:
        self._tell(event, fight)
        if event.voids:
            self._say(
                note("event.adjourned" if last.halt else "blind.prompt", fight=fight.id, round=fight.round)
            )
            self._seal_deeds()
            self._afresh(fight)

    def _commitments(self, fight: Fight) -> None:
        if fight.posted:
            digests, seal = fight.posted
            self._say(note("blind.reveal_now", names=fight.awaited()))
            posted = [f"{name} {digest}" for name, digest in digests.items()]
            self._tagged(f"[{fight.id} R{fight.round}] reveal:", posted, seal)

    def _questions(self, fight: Fight) -> list[str]:
        """What the awaited can answer, in rules where that changes from turn to turn."""
        if not fight.rules.rolls_dice or fight.halt or fight.phase is not Phase.ORDERS:
            return []
        awaited = fight.awaited()
        asked = [
            (fight.terms.blind and due.choices) or due.prompt for due in fight.dues if due.name in awaited
        ]
        return list(dict.fromkeys(map(self._voice.say, asked)))[:2]

    def final(self, fight: str, result: str, seal: str, score: Sequence[Score]) -> list[Told]:
        """The answer to `!score` once a fight is over."""
        if any(one.points is not None for one in score):  # ships have none
            self._say(note("status.final", score=[f"{one.label} {one.shown}" for one in score]))
        self._result(fight, result, seal)
        return self._done()

    def _event(self, event: ev.AnyEvent, fight: Fight, last: Fight) -> None:
        match event:
            case ev.Locked() | ev.Committed() if event.name in fight.automatic or not event.text:
                pass  # nobody sent it, so nobody is waiting for a receipt
            case ev.Standing():
                self._told.append(Told(event.name, Message(self._voice.tell(event, fight)), passing=True))
            case ev.Locked() | ev.Committed():
                self._told.append(Told(event.name, self._receipt(event, fight), urgent=True))
            case ev.Whispered():
                refuses = bool(event.text) and not event.revealed
                self._told.append(Told(event.name, Message(event.answer), passing=True, refuses=refuses))
            case ev.Briefed():
                said = note(
                    "caller.brief" if fight.unwritten() else "caller.brief_now",
                    fight=fight.id,
                    round=fight.round,
                    facts=event.text,
                )
                self._told.append(Told(event.name, Message(self._voice.say(said)), urgent=True))
            case ev.Opened():
                self._challenge(last)
            case ev.Unblinded():
                self._commitments(fight)
            case ev.Slipped():
                self._slipped(event, fight, last)
            case ev.Halted() if fight.awaits_reveals:
                self._tell(event, fight)
                self._told += [
                    Told(name, Message(event.said)) for name in event.silent
                ]  # it waits for their return
            case ev.Voted(motion="resume") if last.halt:
                self._tell(event, fight)  # a claim could beat them, and they may not be reading the channel
                self._told += [Told(name, Message(event.said)) for name in last.stalling]
            case ev.Cued() if last.halt:
                self._say(note("blind.all_in", fight=fight.id))
            case ev.Resumed() if fight.woken and fight.phase is Phase.WRITING:
                pass  # the cue or the score shows it
            case ev.Cued() if event.writers and last.phase is Phase.WRITING:
                self._seal_deeds()
                is_first = fight.published and fight.published.mark == "R0"
                if is_first and self._voice.teach(note("cue.first").as_lesson(), fight, event.writers):
                    if fight.locked and not event.lapses:
                        self._say(note("cue.moves_in"))
                    self._say(note("cue.first"))
                self._tagged(f"[{fight.id} R{event.round}] write:", event.writers, joiner=", then ")
            case ev.Played():
                self._played(event, fight, last)
            case ev.Sealed():
                self._seal_deeds(self._urgent)  # it is no result, so it holds up no move and no clock
            case ev.Reminded():
                self._prose.append(event.text)
                if fight.halt:  # they are likely away, and a private line waits for them
                    self._told += [Told(name, Message(event.text)) for name in fight.standing()]
            case ev.Argued():
                self._argued = event.text
            case ev.Disputed(unheard=True):
                pass
            case ev.Disputed():  # the channel hears the reason, which only the site's readers are spared
                self._say(note("event.disputed", name=event.name, fight=fight.id, reason=self._argued))
                self._over(fight)
            case ev.Ended():
                self._ended(event, fight)
            case ev.Reviewed() | ev.Revived():
                self._tell(event, fight)
                self._over(fight)
            case ev.Joined():
                self._tell(event, fight)
                if event.player.name in last.arriving:
                    self._say(note("event.arriving", name=event.player.name))
            case ev.Nominated() if event.name in last.officials and last.officials[event.name].serving:
                pass
            case ev.Seen() | ev.Stood() | ev.Accepted(player=ev.Player(npc=True)):
                pass
            case _:
                self._tell(event, fight)

    def _ended(self, event: ev.Ended, fight: Fight) -> None:
        """Tell the ending. Any book-keeping follows in a message of its own, with the result."""
        self._tell(event, fight)
        if event.aside or fight.rolled:
            self._told.append(Told(None, Message(self._take_prose()), urgent=True))
            self._prose.append(event.aside)
            if fight.rolled:
                self._say(note("end.seed", seed=event.seed))
        self._over(fight)

    def _receipt(self, event: ev.Locked | ev.Committed, fight: Fight) -> Message:
        said = self._voice.say(receipt(fight, event))
        tag = f"[{fight.id} R{event.round}] {event.kind}:"
        before, _, move = said.rpartition(f"{tag} ")
        return Message(before.strip(), tag=tag, score=(move,))

    def _challenge(self, fight: Fight) -> None:
        first, second = list(fight.players.values())[:2]
        key = (
            "challenge.spar"
            if second.npc
            else "challenge.arranged"
            if fight.part_of
            else "challenge.own"
            if fight.opened_by == first.name
            else "challenge.run"
        )
        entrants = [fight.rules.describe(p.entrant()) for p in fight.players.values() if p.kit is not None]
        challenger: str | Note = first.name
        if key == "challenge.own" and len(entrants) == 1 and first.kit is not None:
            (told,) = self._voice.teach(entrants[0], fight, [second.name])
            if told is not entrants[0]:  # the opponent has just seen these figures
                challenger, entrants = note("challenge.known", entrant=told), []
        self._say(
            note(
                key,
                by=fight.opened_by,
                first=challenger,
                second=second.name,
                kind=note(f"challenge.kind.{fight.kind}", kind=fight.kind),
                fight=fight.id,
                terms=terms_of(fight),
            )
        )
        self._prose += filter(None, [fight.at_stake])
        self._tell_if_public(fight)
        if entrants:
            self._say(note("challenge.entrants", entrants=entrants))
        for player in fight.players.values():
            if player.kit is None and player.bonus:
                self._say(note("challenge.bonus", name=player.name, bonus=player.bonus))
        for name in fight.officials:
            self._say(note("challenge.caller", name=name))
        if fight.rules.rolls_dice:
            self._say(note("challenge.dice", hash=fight.seed_hash))
        if fight.phase is Phase.CHALLENGE:
            names = [self._nick_of(name) or name for name in fight.awaited()]
            answer = note("challenge.answer", names=names, time=span(fight.lapses_at))
            # A challenge to dice is long already, and it has named whom it waits for.
            if fight.rules.rolls_dice and key == "challenge.own" and names == [second.name]:
                answer = answer.as_lesson()
            self._prose += map(self._voice.say, self._voice.teach(answer, fight, names))

    def _tell_if_public(self, fight: Fight) -> None:
        if fight.publish:
            self._say(note(f"challenge.publish.{fight.publish}", fight=fight.id))

    def _played(self, event: ev.Played, fight: Fight, last: Fight) -> None:
        name = event.cause.name
        if event.cause.step == "admit" and fight.terms.poses and name not in fight.automatic:
            order = [writer for writer in fight.rules.writers(fight.game) if writer not in fight.automatic]
            if name in order:
                place = order.index(name)
                self._say(
                    note(
                        "event.writes_after" if place else "event.writes_first",
                        name=name,
                        after=order[place - 1],
                    )
                )
        prompt = event.prompt if last.dues == fight.dues or event.mark else ""  # else it is answered already
        warns = event.idle and fight.idle_rounds == fight.rules.standoff_after - 1 and not last.ended
        warning = self._voice.say(note("remind.standoff")) if warns else ""
        self._prose += filter(None, (event.call, warning, prompt))
        # A declared attack asks for its answer, with or without a prompt.
        asks = event.cause.step == "act" and fight.rules.rolls_dice and bool(last.owing(Mode.OPEN))
        self._urgent |= bool(prompt) or asks
        if event.cause.step == "start" and fight.rules.rolls_dice:
            self._dice_texts(fight)
        if event.line:
            if event.cause.verb and self._prose:
                self._seal_deeds()
            self._tagged(f"[{fight.id} {event.mark}]", event.line.split(" | "))
        elif fight.published and shows_its_seal(event):
            self._score(fight, event.mark or fight.published.mark)

    def _dice_texts(self, fight: Fight) -> None:
        """State the words that feed the dice. This is not journalled, since their writers may withhold them."""
        given = zip(fight.contributors, fight.contributions, strict=True)
        if texts := [f'{name} "{text}"' for name, text in given if text != "accept"]:
            self._prose.append(holding(self._voice.say(note("event.dice_texts", texts=texts)), texts))

    def _seal_deeds(self, urgent: bool = True) -> None:
        """End the line that tells of a deed with the score. A line has one tag, so any other comes after it."""
        fight, self._sealed = self._sealed, None
        if fight and fight.published:
            self._score(fight, fight.published.mark, urgent)

    def _score(self, fight: Fight, mark: str, urgent: bool = True) -> None:
        assert fight.published is not None
        scores = [f"{score.label} {score.shown}" for score in fight.rules.score(fight.game)]
        self._tagged(f"[{fight.id} {mark}]", scores, fight.published.seal, urgent=urgent)

    def _over(self, fight: Fight) -> None:
        assert fight.published is not None
        self._result(fight.id, self._voice.say(outcome(fight)), fight.published.seal)

    def _result(self, fight: str, result: str, seal: str) -> None:
        self._tagged(f"[{fight} over]", [result], seal)

    def _tell(self, event: ev.AnyEvent, fight: Fight) -> None:
        if said := self._voice.tell(event, fight):
            self._prose.append(said)

    def _say(self, said: Note) -> None:
        self._prose.append(self._voice.say(said))

    def _tagged(
        self, tag: str, score: Sequence[str], seal: str = "", joiner: str = " | ", urgent: bool = True
    ) -> None:
        """End a message with a tag, after all the prose so far."""
        message = Message(self._take_prose(), tag=tag, score=tuple(score), seal=seal, joiner=joiner)
        self._told.append(Told(None, message, urgent))
        self._urgent = False

    def _take_prose(self) -> str:
        prose, self._prose = self._prose, []
        return " ".join(" ".join(prose).split())

    def _done(self) -> list[Told]:
        if prose := self._take_prose():
            self._told.append(Told(None, Message(prose), self._urgent))
        return self._told


def orders_open(fight: Fight) -> tuple[Choice, ...]:
    """Give what the awaited fighters may order. They rest on the public game, and never on a locked move."""
    if fight.phase is not Phase.ORDERS or fight.halt:
        return ()
    # A button would show a blind move to the host.
    modes = (Mode.OPEN,) if fight.terms.blind else (Mode.OPEN, Mode.SECRET)
    offered: dict[Choice, list[str]] = {}
    last_turn = max(fight.turn_taken.values(), default=1)  # the fight's length would count private entries
    for name in fight.owing(*modes):
        for choice in fight.rules.offered_choices(fight.game, name):
            offered.setdefault(choice, []).append(name)
    lead = f"{fight.id} r{fight.round}"
    return tuple(
        Choice(one.label, f"{lead} {one.text}", one.targets, one.units, tuple(who), offered=last_turn)
        for one, who in offered.items()
    )


def _brings_a_writer(event: ev.AnyEvent) -> bool:
    """One who may not have seen the opening."""
    if isinstance(event, ev.Joined):
        return not event.player.npc
    return isinstance(event, ev.Nominated) or (isinstance(event, ev.Ruled) and event.ruling == "seat")
