"""A decision in the making: the entries so far, and the fight as they leave it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from gorbot.base.notes import Note, note
from gorbot.fights import drama
from gorbot.fights import events as ev
from gorbot.fights.apply import apply
from gorbot.fights.changes import changes_between
from gorbot.fights.deeds import holding, holds, lapses_in, must_be_said
from gorbot.fights.dice import SealedDice
from gorbot.fights.journal import Entry, write_entry
from gorbot.fights.state import Fight, Phase
from gorbot.fights.words import unquoted, without_words
from gorbot.fights.writing.asides import without_asides
from gorbot.journal.chain import FIRST_LINK, Linked
from gorbot.rules.model import Dice, Due, Mode, Moment, Score, Setup, Turn, as_journalled
from gorbot.rules.names import Names

_OF_A_LAPSE = (".late", "withheld.falls")  # how the key ends, where the rules tell of one
_TAG_AND_SEAL = 35  # bytes


class Voice(Protocol):
    """Whatever words a decision. Its words are journalled, so editing the catalogue never changes an old fight."""

    def say(self, said: Note) -> str: ...

    def teach(self, said: Note, fight: Fight, names: Iterable[str]) -> Sequence[Note]:
        """Give the note itself, or what stands for it if it is a lesson that all of these have lately had."""

    def narrate(
        self, fight: Fight, beats: Sequence[Note], remarks: Sequence[Note] = (), beside: int = 0
    ) -> tuple[str, tuple[str, ...]]:
        """Give the narration of these beats, with a remark if one fits, and the phrases that it used."""


class Surroundings(NamedTuple):
    """All that a decision takes from the world."""

    now: int
    salt: Callable[[], str]
    voice: Voice
    nicks: Callable[[], Mapping[str, str]] = dict  # current nick -> fighter
    fold: Callable[[str], str] = str.lower
    tell: Callable[[ev.AnyEvent, Fight], str] = lambda event, after: ""
    unrated: Callable[[Fight], Mapping[str, str]] = lambda ended: {}  # needs to know people, and other fights


class Step(NamedTuple):
    entry: Entry
    fight: Fight  # after the entry


class CountedDice(Dice, Protocol):
    rolls: list[tuple[int, int]]


def run(
    fight: Fight, cause: ev.Cause, dice: CountedDice | None = None
) -> tuple[Turn[Any], list[tuple[int, int]]]:
    """Put a cause to the rules. Play, a caller's preview and verification all come through here."""
    secrets = [cause.secrets[name] for name in sorted(cause.secrets)]
    dice = dice or SealedDice(fight.seed, (*fight.contributions, *secrets), fight.rolled)
    rules, game, moment = fight.rules, fight.game, Moment(dice, cause.now)
    match cause.step:
        case "start":
            entrants = [player.entrant() for player in fight.players.values()]
            terms = fight.terms
            turn = rules.start(Setup(fight.kind, terms.stakes, terms.clock, terms.own, entrants), moment)
        case "resolve":
            turn = rules.resolve(game, cause.orders, cause.lapses, moment)
        case "act":
            turn = rules.act(game, cause.name, cause.order, moment)
        case "admit":
            turn = rules.admit(game, fight.players[cause.name].entrant(), moment)
        case "remove":
            turn = rules.remove(game, cause.name, cause.fate or "withdrawn", moment)
        case "adjust":
            turn = rules.adjust(game, cause.name, cause.amount, moment)
        case "ring":
            turn = rules.ring(game, moment)
    return turn, dice.rolls


def shows_score(cause: ev.Cause, mark: str) -> bool:
    return bool(mark) or cause.step == "adjust"


def is_rescored(fight: Fight, cause: ev.Cause, turn: Turn[Any]) -> bool:
    """Say whether a step with no mark needs a seal, so that no score is ever shown under an older one."""
    if turn.mark or fight.game is None:
        return False
    score = fight.rules.score
    return cause.step == "adjust" or list(score(turn.state)) != list(score(fight.game))


def _is_prompted(fight: Fight, cause: ev.Cause, turn: Turn[Any], due: Due) -> bool:
    if due.name in fight.automatic or fight.standing_reading(turn.state, due.name):
        return False
    if cause.step == "admit":
        return due.name == cause.name
    return due.announce and bool(turn.mark or due not in fight.dues)


def _blind_prompts(fight: Fight, turn: Turn[Any], asked: Sequence[Due]) -> list[Note]:
    dues = fight.rules.awaited(turn.state)
    prompts = [due.prompt for due in asked if due.mode is not Mode.SECRET]
    earlier = {due.name for due in fight.dues if due.mode is Mode.SECRET}.union(fight.automatic)
    # Nobody is prompted when a boarding begins, but they must hear that it is blind.
    if any(due.mode is Mode.SECRET and (due in asked or due.name not in earlier) for due in dues):
        prompts.append(note("blind.prompt", fight=fight.id, round=fight.rules.round(turn.state)))
        prompts += [due.choices for due in asked if due.choices]
        first = any(due.mode is Mode.SECRET and due.name not in earlier for due in dues)
        if first and fight.needs_every_reveal:
            prompts.append(note("blind.cost" if fight.rules.rolls_dice else "blind.cost_no_dice"))
    return prompts


class Draft:
    def __init__(self, fight: Fight, around: Surroundings, steps: Sequence[Step] = ()) -> None:
        self.fight = fight
        self.around = around
        self.steps = list(steps)

    @classmethod
    def opening(cls, opened: ev.Opened, around: Surroundings) -> "Draft":
        entry = write_entry(1, around.now, opened, around.salt(), FIRST_LINK)
        fight = apply(None, entry)
        return cls(fight, around, [Step(entry, fight)])

    @property
    def time(self) -> int:
        return self.fight.time(self.around.now)

    @property
    def names(self) -> Names:
        return Names(self.fight.players, self.around.nicks, self.around.fold)

    def say(self, said: Note) -> str:
        return self.around.voice.say(said)

    def add(self, event: ev.AnyEvent) -> None:
        if self.fight.format < ev.FORMAT:
            self._append(ev.Upgraded(format=ev.FORMAT))
        if isinstance(event, ev.Posed | ev.Reacted) and (bare := without_asides(event.text)) != event.text:
            event = event.model_copy(update={"bare": bare})
        if isinstance(event, ev.Ended):
            event = self._closed(event)
        elif event.worded:
            said = holding(self.around.tell(event, self._after(event)), must_be_said(event))
            event = event.model_copy(update={"said": said})
        self._append(event)

    def _closed(self, event: ev.Ended) -> ev.Ended:
        """Give an ending its narration, and apart from that its book-keeping."""
        after = self._after(event)
        said, phrases = self.around.voice.narrate(after, drama.closing(event, after))
        event = event.model_copy(update={"unrated": dict(self.around.unrated(after)), "phrases": phrases})
        aside = " ".join(map(self.say, drama.book_keeping(event, after)))
        return event.model_copy(update={"said": holding(said, must_be_said(event)), "aside": aside})

    def whisper(self, name: str, said: Note, typed: str = "", hint: str = "") -> None:
        self.add(ev.Whispered(name=name, text=typed, answer=self.say(said), hint=hint))

    def _after(self, event: ev.AnyEvent) -> Fight:
        return apply(self.fight, Linked(self.fight.length + 1, self.around.now, event, "", ""))

    def _append(self, event: ev.AnyEvent) -> None:
        fight, around = self.fight, self.around
        entry = write_entry(
            fight.length + 1, around.now, event, around.salt(), fight.head, fight.rules.word_keys
        )
        self.fight = apply(self.fight, entry)
        self.steps.append(Step(entry, self.fight))

    def play(self, cause: ev.Cause) -> None:
        fight, rules = self.fight, self.fight.rules
        if cause.order:
            cause = cause.model_copy(update={"order": as_journalled(cause.order)})
        turn, rolls = run(fight, cause)
        quiet = rules.ending(turn.state, fight.sides) or (
            cause.step != "resolve" and fight.phase is Phase.WRITING
        )
        prompt, cues = ("", ()) if quiet else self._prompt(cause, turn)
        score = rules.score(turn.state) if shows_score(cause, turn.mark) else ()
        call, phrases = self._call(cause, turn, score, prompt)
        state, first = as_journalled(turn.state), fight.game is None
        self.add(
            ev.Played(
                cause=cause,
                state=state if first else {},
                changes=() if first else tuple(changes_between(fight.stored, state)),
                rolls=tuple(rolls),
                mark=turn.mark,
                idle=turn.idle,
                rescored=is_rescored(fight, cause, turn),
                score=tuple(score),
                call=call,
                unquoted=self._unquoted(cause, turn.beats),
                phrases=(*phrases, *cues),
                line=self.say(turn.line) if turn.line else "",
                why=tuple(map(self.say, turn.why)),
                prompt=prompt,
            )
        )
        if turn.mark and not quiet:
            self._tell_of_unfit_orders()
        if turn.aside and cause.name not in fight.automatic:
            self.add(ev.Whispered(name=cause.name, text="", answer=" ".join(map(self.say, turn.aside))))

    def _prompt(self, cause: ev.Cause, turn: Turn[Any]) -> tuple[str, tuple[str, ...]]:
        """Ask for what falls due, and give the phrases used. Those who know how to answer get a cue, or nothing."""
        fight, voice = self.fight, self.around.voice
        asked = [due for due in fight.rules.awaited(turn.state) if _is_prompted(fight, cause, turn, due)]
        if fight.terms.blind:
            prompts, cues = _blind_prompts(fight, turn, asked), []
        else:
            told = [(due, said) for due in asked for said in voice.teach(due.prompt, fight, [due.name])]
            prompts = [said for due, said in told if said is due.prompt]
            cues = [said for due, said in told if said is not due.prompt]
        cue, phrases = voice.narrate(fight, cues)
        return " ".join(filter(None, (*dict.fromkeys(map(self.say, prompts)), cue))), phrases

    def _call(
        self, cause: ev.Cause, turn: Turn[Any], score: Sequence[Score], prompt: str
    ) -> tuple[str, tuple[str, ...]]:
        """Narrate a step. It names whoever gave a command or was late, whatever the wording and whoever calls."""
        fight, beats, remarks = self.fight, self._uncalled(cause, turn.beats), list[Note]()
        if cause.step == "start":
            beats = [*drama.opening(fight), *beats]
        elif beats and turn.mark and not fight.groups() and fight.rules.fates(turn.state) == fight.fates:
            remarks = [*turn.remarks, *drama.remarks(fight, score)]
        tagged = "".join(f"{one.label} {one.shown} | " for one in score)
        beside = len(f"{prompt} {tagged}".encode()) + _TAG_AND_SEAL
        call, phrases = self.around.voice.narrate(fight, beats, remarks, beside)
        if call and cause.verb and cause.name in self.fight.players:
            call = holding(call, [cause.name])
        of_lapses = " ".join(self.say(beat) for beat in beats if beat.key.endswith(_OF_A_LAPSE))
        untold: dict[str, list[str]] = {}
        for name, lapse in lapses_in(cause).items():
            if not (holds(of_lapses, name) and holds(call, name)):
                untold.setdefault(lapse, []).append(name)
        lapses = [
            holding(self.say(note(f"event.lapse.{how}", names=who)), who) for how, who in untold.items()
        ]
        return " ".join(filter(None, (*lapses, call))), phrases

    def _unquoted(self, cause: ev.Cause, beats: Sequence[Note]) -> str:
        """Word a ruling again without the judge's own words, for a public copy that withholds them."""
        keys = self.fight.rules.word_keys
        if not (cause.verb and cause.order and without_words(cause.order, keys) != cause.order):
            return ""
        return self.around.voice.narrate(self.fight, [unquoted(beat, keys) for beat in beats])[0]

    def _tell_of_unfit_orders(self) -> None:
        """Whisper to each fighter whose standing orders do not fit, when the channel is not prompted for a move."""
        fight = self.fight
        for due in fight.dues:
            relies = fight.standing_orders.get(due.name) and due.name not in fight.automatic
            if relies and not (due.announce or due.optional or fight.standing_reading(fight.game, due.name)):
                self.whisper(due.name, note("always.unfit", prompt=due.prompt))

    def _uncalled(self, cause: ev.Cause, beats: Sequence[Note]) -> Sequence[Note]:
        """Leave out the beats that a human caller has already narrated."""
        fight = self.fight
        called = {
            name for caller, group in fight.groups().items() if caller in fight.written for name in group
        }
        if cause.step != "resolve" or not called:
            return beats
        everyone = [name for name in fight.standing() if name not in fight.arriving]
        return [beat for beat in beats if not called.issuperset(beat.about or everyone)]
