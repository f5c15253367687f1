"""The bot's voice on one network: the catalogue, its own nick, and what each channel has lately heard."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from zlib import crc32

from gorbot.base.notes import Note
from gorbot.base.text import channel_key
from gorbot.fights.events import AnyEvent, Standing
from gorbot.fights.moves import receipt
from gorbot.fights.state import Fight
from gorbot.journal.withholding import WITHHELD
from gorbot.wording.catalogue import Catalogue
from gorbot.wording.lately import Lately, Lessons, Phrase
from gorbot.wording.mentions import MARK, marked, worded
from gorbot.wording.telling import tell

PRONOUNS = {"they": "they/them/their", "he": "he/him/his", "she": "she/her/her", "it": "it/it/its"}
LINE = 410  # bytes that are read at a glance, and that every platform sends as one piece


class Narrator:
    def __init__(
        self,
        catalogue: Catalogue,
        nick: Callable[[], str],
        site: str = "",
        recall: Callable[[str], Iterable[str]] = lambda channel: (),
    ) -> None:
        self.catalogue = catalogue
        self.site = site  # its address, if the host has one
        self._nick = nick
        self._recall = recall  # gives the phrases that a channel heard before the bot started
        self._lately: dict[str, Lately] = {}
        self._lessons = Lessons()

    def say(self, said: Note, variant: int = 0, fight: Fight | None = None) -> str:
        def extra(within: Note, placeholder: str) -> str:
            if placeholder == "ground":
                return self.catalogue.say(Note(f"place.ground.{fight.terms.place if fight else 'any'}"))
            owner, _, case = placeholder.rpartition("_")
            if case not in ("their", "them"):
                return self._nick() if placeholder == "bot" else ""
            player = fight.players.get(str(within.values.get(owner)).strip(MARK)) if fight else None
            pronouns = player.pronouns if player else "they"
            return PRONOUNS.get(pronouns, pronouns).split("/")[2 if case == "their" else 1]

        return " ".join(self.catalogue.say(said, variant, extra).split())

    def with_wording(self, catalogue: Catalogue) -> "Narrator":
        return Narrator(catalogue, self._nick, self.site)

    def tell(self, event: AnyEvent, fight: Fight) -> str:
        """Give the event's sentence, if it has one. `fight` is as it stood just after."""
        if event.said not in ("", WITHHELD):
            return event.said
        said = receipt(fight, event) if isinstance(event, Standing) else tell(event, fight)
        if said is None:
            return ""
        # A fight of an older format reads as it did.
        fitting = self.catalogue.fitting(said) if fight.format > 2 else [said]
        return " ".join(self.say(one, fight.number, fight) for one in fitting)

    def teach(self, said: Note, fight: Fight, names: Iterable[str]) -> Sequence[Note]:
        """Give the note itself, or what stands for it if it is a lesson that all of these have lately had."""
        if said.instead is None or fight.terms.blind:  # in a blind fight, scripts read what is said
            return (said,)
        channel, topic = channel_key(fight.channel), said.topic or self.say(said)
        known = [self._lessons.give(channel, name, topic, fight.number, fight.last_at) for name in names]
        return said.instead if known and all(known) else (said,)

    def narrate(
        self, fight: Fight, beats: Sequence[Note], remarks: Sequence[Note] = (), beside: int = 0
    ) -> tuple[str, tuple[str, ...]]:
        """Word these beats as the channel has least lately heard them, and give the phrases that were used.

        The first remark that is fresh and costs no further line is added. `beside` bytes share the line.
        """
        channel = channel_key(fight.channel)
        if (lately := self._lately.get(channel)) is None:
            lately = self._lately[channel] = Lately(self._recall(channel))
        pronouns = {name: player.pronouns for name, player in fight.players.items()}
        sentences: list[str] = []
        used: list[str] = []

        def word(telling: Sequence[tuple[Note, Phrase]]) -> list[str]:
            return [self.say(marked(said, fight.players), phrase.variant, fight) for said, phrase in telling]

        def take(telling: Sequence[tuple[Note, Phrase]]) -> None:
            sentences.extend(word(telling))
            for _, phrase in telling:
                if len(self.catalogue.templates[phrase.key]) > 1:
                    lately.hear(phrase)
                    used.append(str(phrase))

        def lines(*more: str) -> int:
            return (len(worded(" ".join((*sentences, *more)), pronouns).encode()) + beside) // LINE

        for beat in beats:
            take(self._freshest(beat, fight, lately))
        for remark in remarks:
            telling = self._freshest(remark, fight, lately)
            if all(lately.is_fresh(phrase) for _, phrase in telling) and lines(*word(telling)) == lines():
                take(telling)
                break
        return worded(" ".join(sentences), pronouns), tuple(used)

    def _freshest(self, beat: Note, fight: Fight, lately: Lately) -> list[tuple[Note, Phrase]]:
        """Choose how to tell a beat, and a variant of each sentence. The fight's seed breaks ties."""
        lot = crc32(f"{fight.seed_hash} {fight.length} {beat.key} {beat.about}".encode())
        # A boarding is in earnest whatever hangs on the sea fight.
        stakes = "" if fight.kind == "naval" else fight.terms.stakes
        tellings = []
        for notes in self.catalogue.tellings(beat):
            telling: list[tuple[Note, Phrase]] = []
            for said in notes:
                key = self.catalogue.toned(said.key, stakes)
                taken = [phrase.variant for _, phrase in telling if phrase.key == key]
                phrase = lately.freshest(key, len(self.catalogue.templates[key]), lot >> 8, taken)
                telling.append((replace(said, key=key), phrase))
            tellings.append(telling)
        start = lot % len(tellings)
        return min(
            tellings[start:] + tellings[:start],
            key=lambda telling: max(lately.when(phrase) for _, phrase in telling),
        )
