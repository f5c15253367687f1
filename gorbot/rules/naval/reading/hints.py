"""Private hints that name the command for what a captain has told in prose."""

import re
from collections.abc import Iterator

from gorbot.base.notes import Note, note
from gorbot.rules.naval.judging.flags import narration
from gorbot.rules.naval.reading.numbering import split_actions
from gorbot.rules.naval.reading.prose import any_of
from gorbot.rules.naval.sailing.revising import open_post
from gorbot.rules.naval.state import Sea

_HULL = r"(?:ship|vessel|galley|barge|boat|hull)"
_SINKS = (
    r"(?:is |are |has |have |begins? to |starts? to |slowly |finally )*"
    r"(?:sinks?|sinking|sunk|founders?|foundering|capsiz\w+|go(?:es|ing)? (?:down|under|to the bottom)"
    r"|(?:slips?|slides?) (?:under|beneath))(?! (?:you|your|the|a|our|to the (?:hold|deck)))"
)
_FLEES = any_of(
    r"(?:i|we)(?: \w+){0,4} (?:flee|escape|get away|break off|run for (?:it|home|the \w+)|make a run)"
    r"|flees|fleeing|(?:make|makes|making) (?:good )?(?:our|my) escape|turns? tail"
)
_SURRENDERS = any_of(r"(?:i|we) (?:surrender|yield)|(?:strike|haul down|lower) (?:my|our) colou?rs")
_BOARDS = any_of(
    r"(?:i|we|men|boarders|crew|warriors)(?: \w+){0,2} (?:boards?|(?:swarm|leap|pour|climb)s? "
    r"(?:aboard|onto your|over your|across))"
)
_DOUBT = any_of(r"if|not|never|no|nor|unless|before|lest|will|shall|t")


def _tells(pattern: re.Pattern[str], prose: str) -> bool:
    for sentence in re.split(r"[.!;]", prose):
        if (match := pattern.search(sentence)) and not _DOUBT.search(sentence[: match.end()]):
            return "?" not in sentence
    return False


def hints(sea: Sea, name: str, text: str) -> Iterator[tuple[str, Note]]:
    """Give the hints, each with its name, that a post or any other line of a captain's prose calls for."""
    waters, prose = sea.waters, narration(text)
    if sea.player(name).aboard != name or waters.ship(name).fate or waters.is_boarding(name):
        return
    if claim := next((c for c in waters.claims if name in c.waiting and name not in c.denied), None):
        yield "answer", note("naval.hint.answer", by=claim.by)
    own = re.escape(waters.ship(name).name or "my ship")
    sinks = any_of(rf"(?:(?:my|our) {_HULL}|{re.escape(name)}['’]s {_HULL}|{own}|we) {_SINKS}")
    if _tells(sinks, prose):
        yield "sunk", note("naval.hint.sunk")
    if _tells(_SURRENDERS, prose):
        yield "yield", note("naval.hint.yield")
    post = open_post(sea, name) if split_actions(text)[1] else None
    engagement = post and sea.engagement(name, post.to)
    if engagement and engagement.threatened and not engagement.joined and sea.clock:
        yield "attack", note("naval.hint.attack", name=engagement.turn)
    if not waters.claim_of(name) and not re.search(r"\[\s*(?:flee|board)", text, re.IGNORECASE):
        if _tells(_FLEES, prose):
            yield "flee", note("naval.hint.flee")
        if post and _tells(_BOARDS, prose):
            yield "board", note("naval.hint.board", name=post.to)
    missed = post and any(action.void and action.void.key == "void.range" for action in post.actions)
    if post and missed and {name, post.to} & set(waters.adrift):
        yield "range", note("naval.hint.range", name=post.to)
