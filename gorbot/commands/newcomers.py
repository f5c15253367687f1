"""Answering a plain question about how to play, which a newcomer asks of the room and not of the bot."""

from gorbot.base.notes import Note, note
from gorbot.base.text import DAY, MINUTE
from gorbot.commands.request import Request
from gorbot.parsing.calls import Call
from gorbot.parsing.intents import plain_question

AGAIN_TO_ONE = DAY  # before the same nick is given the same answer
AGAIN_ALOUD = 10 * MINUTE  # before a channel hears it again; meanwhile it goes in private


def answer_to(request: Request, text: str, may_be_vague: bool = True) -> Call | Note | None:
    """Find the answer to a plain question. A vague one from someone in a fight is about that fight."""
    topic = plain_question(text, may_be_vague and not request.engine.open_fights.of(request.person))
    if topic == "moves":
        return Call("moves", "", True, text)
    return note("help.start") if topic else None


def answer_in_channel(request: Request, text: str) -> Call | Note | None:
    """Find the answer to a newcomer's question, unless they have had it. In mid-conversation it must be a clear one."""
    network, channel, now = request.network, request.channel or "", request.engine.clock()
    answer = answer_to(request, text, not network.overheard.has_spoken(channel, request.user.nick))
    if not answer or request.ignored or _has_played(request):
        return None
    given, topic = network.answers_given, answer.word if isinstance(answer, Call) else answer.key
    asker = network.link.fold(request.user.nick)
    if now < given.get((asker, topic), 0):
        return None
    given[asker, topic] = now + AGAIN_TO_ONE
    request.unseen = now < given.get((channel, topic), 0)
    if not request.unseen:
        given[channel, topic] = now + AGAIN_ALOUD
    return answer


def _has_played(request: Request) -> bool:
    if request.person is None:
        return False
    still_open = [sitting.fight.number for sitting in request.engine.open_fights.of(request.person)]
    return request.engine.journals.last_fight_of(request.person, still_open) not in (None, *still_open)
