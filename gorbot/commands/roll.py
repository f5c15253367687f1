"""`!roll`: dice that belong to no fight. Their answer is chatter, so it waits behind every fight's lines."""

from gorbot.base.messages import Message
from gorbot.base.notes import Refusal, note
from gorbot.commands.relaying import MAX_WAITING
from gorbot.commands.request import Command, Request
from gorbot.engine.permissions import is_heeded
from gorbot.fights.dice import SealedDice
from gorbot.parsing.calls import Call, for_journal
from gorbot.parsing.rolls import Term, begins_with_dice, read_roll
from gorbot.platforms.seam import Priority
from gorbot.rules.model import Dice

SEED_BYTES = 16


def roll(request: Request) -> None:
    terms, purpose = read_roll(for_journal(request.args))
    dice = SealedDice(seed := request.engine.entropy(SEED_BYTES))
    thrown = [_throw(term, dice) for term in terms]
    said = note(
        "roll.result",
        name=request.network.link.name_of(request.user),
        dice="".join(map(str, terms)).removeprefix("+"),
        total=sum(value for value, _ in thrown),
        faces=[faces for _, faces in thrown if faces],
        purpose=note("roll.purpose", words=purpose) if purpose else "",
    )
    message = Message(request.network.voice.say(said), serial=seed)  # two rolls may come out alike
    engine, sitting = request.engine, request.engine.open_fights.fighting(request.person)
    request.unseen &= bool(request.user.person)  # one from a menu is meant for the channel
    # A roll on the play page would be seen by nobody else, so it is told to the roller's fight.
    if sitting and request.unseen and is_heeded(request.network, request.user, sitting.channel):
        if engine.delivery.backlog(sitting.fight.number) >= MAX_WAITING:
            raise Refusal("play.too_fast")
        engine.delivery.post(
            request.network.name, sitting.fight.number, sitting.venue, message, Priority.NEWS
        )
    else:
        request.show(message)


def _throw(term: Term, dice: Dice) -> tuple[int, str]:
    """Give what a term adds to the total, and its faces."""
    if not term.dice:
        return term.sign * term.size, ""
    faces = [dice.roll(term.size) for _ in range(term.dice)]
    return term.sign * sum(sorted(faces, reverse=not term.lowest)[: term.kept]), " ".join(map(str, faces))


def _is_meant(request: Request, call: Call) -> bool:
    """Say whether the word is this command. With no "!" and no dice, `roll aside and cut` is a fighter's move."""
    return request.network.room(request.channel).roll and (call.marked or begins_with_dice(call.rest))


COMMANDS = (
    Command(
        "roll",
        roll,
        "roll 2d6+1 to climb the wall",
        takes="dice [purpose]",
        only_tells=True,
        is_apart=True,
        is_meant=_is_meant,
    ),
)
