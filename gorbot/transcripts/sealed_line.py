"""Whether a tagged line that ends in a seal says what the record says under that seal."""

import re

from gorbot.chat.catalogue import standard
from gorbot.chat.telling import outcome
from gorbot.fights import events as ev
from gorbot.fights.journal import Entry
from gorbot.fights.state import Fight
from gorbot.rules.text import clip

MAX_LINE = 2000  # characters
NEVER_SPLIT = 200  # bytes; a longer line may come in parts, and only the last has the seal

_CODES = re.compile(r"\x03(?:[0-9]{1,2}(?:,[0-9]{1,2})?)?|[\x00-\x08\x0e-\x1f]")
_TAGGED = re.compile(r".*\[(F[0-9]+) (\w+)\] (.*?)(?:\| ?)?seal [0-9a-f]{16}\W*", re.IGNORECASE)


class SealedLine:
    """Follows a replay. `!score` repeats a seal, so each state under it may be the one that the line shows."""

    def __init__(self, line: str, seal: str) -> None:
        self._tagged = _TAGGED.fullmatch(" ".join(_CODES.sub("", line[-MAX_LINE:]).split()))
        self._seal = seal
        self._agrees = self._tagged is None  # a bare seal says nothing more
        self._recorded = ""

    def follow(self, entry: Entry, fight: Fight) -> None:
        published, event = fight.published, entry.event
        if self._agrees or not published or not self._seal.startswith(published.seal):
            return
        if isinstance(event, ev.Unblinded) and published.n == entry.n:
            posted = [f"{name} {digest}" for name, digest in event.digests.items()]
            self._compare(fight, f"R{event.round}", posted, "reveal: ")
        if fight.ended:
            self._compare(fight, "over", [standard().say(outcome(fight))])
        elif published.n == entry.n or isinstance(event, ev.Played):
            scores = [f"{score.label} {score.shown}" for score in fight.rules.score(fight.game)]
            self._compare(fight, published.mark, scores)
            if isinstance(event, ev.Played) and event.mark:
                self._compare(fight, event.mark, [event.line] if event.line else scores)

    def _compare(self, fight: Fight, mark: str, parts: list[str], lead: str = "") -> None:
        assert self._tagged is not None
        whole = f"[{fight.id} {mark}] {lead}{' | '.join(parts)}"
        self._recorded = self._recorded or whole
        number, given_mark, body = self._tagged.groups()
        if (number.upper(), given_mark.lower()) != (fight.id, mark.lower()) or not body.startswith(lead):
            return
        body, may_be_split = body.removeprefix(lead).strip(), len(whole.encode()) > NEVER_SPLIT
        if lead:  # commitments are posted as they came, and journalled by name
            given = set(filter(None, body.split(" | ")))
            self._agrees |= given <= set(parts) if may_be_split else given == set(parts)
        else:
            said, true = (text.replace(" | ", " ").split() for text in (body, " | ".join(parts)))
            self._agrees |= said == (true[len(true) - len(said) :] if may_be_split else true)

    def problem(self) -> str | None:
        if self._agrees:
            return None
        if not self._recorded:
            return "by this record, that seal was never published"
        return f"that line is not what its seal pins. The record has: {clip(self._recorded, 400)}"
