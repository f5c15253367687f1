"""Taking a pose or talk that the channel has not seen, and saying it there under its writer's name."""

from collections.abc import Sequence
from functools import partial

from gorbot.base.messages import Message
from gorbot.base.notes import note
from gorbot.base.text import clip
from gorbot.commands.request import Request
from gorbot.engine.sittings import Sitting
from gorbot.fights.state import Phase
from gorbot.fights.writing import poses
from gorbot.fights.writing.lines import Sort
from gorbot.fights.writing.posts import may_post
from gorbot.parsing.calls import for_journal
from gorbot.platforms.seam import Heard, Priority

MAX_WAITING = 3  # of a fight's messages; past that, only a pose that it waits for is relayed
MAX_TALK = 330  # characters that are relayed, so that it is one line


def is_turn_to_write(sitting: Sitting, name: str) -> bool:
    """Say whether a fight waits for this party's pose or call. It takes only one, so it needs no other limit."""
    fight = sitting.fight
    return fight.phase is Phase.WRITING and not fight.halt and name in fight.awaited()


def write_whole(request: Request, seats: Sequence[tuple[Sitting, str]], message: Heard) -> None:
    """Log a whole pose or a line of talk in each of these fights, and relay it once."""
    paragraphs = [for_journal(text) for text in message.text.split("\n")]
    for feature in request.engine.features:
        feature.heard(request.network, request.person, message)
    if request.network.settings.platform != "web":
        _relay(request, seats, message, "\n".join(paragraphs))
    if message.kind == "pose" and not seats and (own := request.engine.open_fights.fighting(request.person)):
        request.reply(note("relay.elsewhere", fight=own.fight.id, channel=own.venue), private=True)
    for sitting, name in seats:
        if message.kind == "pose":
            decision = partial(poses.write_whole, paragraphs=paragraphs, action=message.action)
        else:
            decision = partial(
                poses.write, text=paragraphs[0], action=False, may_be_split=False, sort=Sort.ASIDE
            )
        before = sitting.fight
        request.act(sitting, partial(decision, name=name))
        was_due = message.kind == "pose" and may_post(before, name) and name in before.awaited()
        if was_due and sitting.fight.stored == before.stored:
            request.reply(note("relay.no_post"))


def _room_for(sitting: Sitting, name: str) -> int:
    """Give more room to what may be a sea post. Not all the room, since a line that is none leaves it still due."""
    return MAX_WAITING * (2 if poses.is_writing(sitting.fight, name) and sitting.fight.due(name) else 1)


def _relay(request: Request, seats: Sequence[tuple[Sitting, str]], message: Heard, text: str) -> None:
    """Say a pose ahead of the call that follows it. Talk is chatter, which waits for play and may be dropped."""
    network, delivery = request.network, request.engine.delivery
    sitting, name = seats[0] if seats else (None, network.link.name_of(request.user))
    if request.ignored:
        request.reply(note("relay.shut_out", channel=request.channel or ""))
    elif sitting is None or message.kind == "talk":
        said = Message(f"(( {clip(text, MAX_TALK)} ))" if message.kind == "talk" else text, speaker=name)
        request.engine.transaction.after(
            partial(network.tell, request.user, said, Priority.CHATTER, request.venue)
        )
    elif is_turn_to_write(sitting, name) or delivery.backlog(sitting.fight.number) < _room_for(sitting, name):
        said = Message(f"* {name} {text}" if message.action else text, speaker=name)
        delivery.post(network.name, sitting.fight.number, sitting.venue, said, Priority.NEWS)
    else:
        request.reply(note("relay.crowded", channel=sitting.channel))
