"""The bot's voice on one network: the catalogue, its own nick, and each fighter's pronouns."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import chain

from gorbot.base.notes import Note
from gorbot.fights.events import AnyEvent, Standing
from gorbot.fights.moves import receipt
from gorbot.fights.state import Fight
from gorbot.journal.withholding import WITHHELD
from gorbot.wording.catalogue import Catalogue
from gorbot.wording.mentions import MARK, marked, worded
from gorbot.wording.telling import tell

PRONOUNS = {"they": "they/them/their", "he": "he/him/his", "she": "she/her/her", "it": "it/it/its"}


class Narrator:
    def __init__(self, catalogue: Catalogue, nick: Callable[[], str], site: str = "") -> None:
        self.catalogue = catalogue
        self.site = site  # its address, if the host has one
        self._nick = nick

    def say(self, said: Note, variant: int = 0, fight: Fight | None = None) -> str:
        def extra(within: Note, placeholder: str) -> str:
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
        return self.say(said, fight.number, fight) if said else ""

    def narrate(self, fight: Fight, beats: Sequence[Note]) -> tuple[str, tuple[str, ...]]:
        """Word these beats, and give the keys whose variants were used.

        Each fight goes through a key's variants in an order of its own, so none repeats until all are used.
        """
        used: list[str] = []
        sentences = []
        for beat in chain.from_iterable(map(self.catalogue.fitting, beats)):
            key = self.catalogue.resolve(beat.key)
            count = len(self.catalogue.templates[key])
            order = _shuffled(f"{fight.seed_hash} {key}", count)
            told = fight.told.get(key, 0) + used.count(key)
            sentences.append(self.say(marked(beat, fight.players), order[told % count], fight))
            if count > 1:
                used.append(key)
        pronouns = {name: player.pronouns for name, player in fight.players.items()}
        return worded(" ".join(sentences), pronouns), tuple(used)


@lru_cache(maxsize=1024)
def _shuffled(seed: str, count: int) -> Sequence[int]:
    return sorted(range(count), key=lambda i: sha256(f"{seed} {i}".encode()).digest())
