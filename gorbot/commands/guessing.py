"""Guessing what someone meant by a line that is no command. A guess is a command to run, or one helpful line."""

from dataclasses import replace

from gorbot.base.notes import Note, note
from gorbot.base.text import clip, squash, words
from gorbot.commands import newcomers
from gorbot.commands.fights.fighting import is_another_bots
from gorbot.commands.help import explain, topic_within
from gorbot.commands.request import Request
from gorbot.engine.sittings import Sitting
from gorbot.fights.state import Phase
from gorbot.parsing import intents
from gorbot.parsing.calls import Call

# What a newcomer might type, and the answer. Other bots use some of these, so those need a fight.
_ANYWHERE = {"flee": "flee", "quit": "quit", "dual": "duel", "rematch": "duel"}
_IN_A_FIGHT = {
    **dict.fromkeys(("run", "escape"), "flee"),
    **dict.fromkeys(("leave", "exit", "end", "forfeit", "concede", "resign", "giveup", "submit"), "quit"),
    **dict.fromkeys(("move", "pose", "post", "go", "next", "ready", "start", "yes", "no", "ok"), "turn"),
}
# A question that holds one of these is answered by running it, which changes nothing.
_TELLING = {
    "score": "score",
    "winning": "score",
    "turn": "score",
    "hp": "score",
    "points": "score",
    "rules": "rules",
}
_READY = {"ready", "imready", "iamready", "rdy", "checkin", "here", "imhere"}
_MOVING = {"attack", "move", "hit", "defend", "swing", "beats"}


def challenge_for(request: Request) -> Sitting | None:
    """Find the latest challenge that awaits this fighter's or caller's answer, here or, in private, anywhere."""
    waiting = [
        sitting
        for sitting in request.engine.open_fights.of(request.person)
        if sitting.fight.phase is Phase.CHALLENGE
        and sitting.name_of(request.person) in sitting.fight.awaited()
        and (request.channel is None or request.is_here(sitting))
    ]
    return waiting[-1] if waiting else None


def answer_in_words(request: Request, text: str) -> Call | Note | None:
    """Read plain words as `ready`, or as an answer to a challenge. With stakes, only the command accepts."""
    to_the_bot = request.channel is None or text != request.text.removeprefix("/me ")
    if squash(text) in _READY and not request.engine.open_fights.of(request.person):
        due = [command.name for command in request.declared() if command.awaits(request)]
        if len(due) > 1:
            return note("arranged.ready_for_which")
        if due:  # said to the room, it may be meant for someone else
            return (
                Call(due[0], "ready", True, text)
                if to_the_bot
                else note("arranged.ready_how", command=due[0])
            )
    sitting = challenge_for(request)
    answer = sitting and intents.answer_to_a_challenge(text, [*sitting.fight.players, *sitting.nicks()])
    if not sitting or not answer:
        return None
    if answer == "decline" or (answer == "accept" and sitting.fight.terms.stakes == "spar"):
        return Call(answer, "", marked=True, body=answer)
    return note("guess.accept", fight=sitting.fight.id, stakes=sitting.fight.terms.stakes)


def near_command(request: Request, call: Call) -> Note | None:
    """Suggest what was meant by a word that was not run as a command. Give None if it may be another bot's."""
    if not call.marked and len(call.body.split()) > 2:
        return None
    known = [word for word, command in request.commands.items() if not is_another_bots(request, command.name)]
    if call.word in known:
        return _about(request, call.word) if "?" in call.body or call.loose else None
    own = request.engine.open_fights.of(request.person)
    if hint := _hint(request, call.word):
        return hint
    guess = _ANYWHERE.get(call.word) or (_IN_A_FIGHT.get(call.word) if own else None)
    if guess == "turn" and (sitting := challenge_for(request)):
        return note("guess.accept", fight=sitting.fight.id, stakes=sitting.fight.terms.stakes)
    if guess in ("flee", "quit", "turn"):
        return _flight(request) if guess == "flee" else note(f"guess.{guess}")
    glued = next((kind for kind in ("duel", "brawl") if _is_glued(request, call.word, kind)), None)
    meant = guess or glued or intents.slip_of(call.word, known)
    if not meant:
        return None
    words_after = call.body[len(glued) :] if glued else call.rest
    return note(
        "command.near",
        example=clip(f"{meant} {words_after}", 120) if words_after else request.commands[meant].example,
    )


def _hint(request: Request, word: str) -> Note | None:
    if request.engine.open_fights.fighting(request.person):
        return None
    return next(filter(None, (command.hints(request, word) for command in request.declared())), None)


def _about(request: Request, topic: str) -> Note:
    """Give the help on a topic. A command's help is introduced, or "Give up at once" would read as an order."""
    said = explain(request, topic, request.commands)
    return note("guess.about", command=topic, help=said) if topic in request.commands else said


def _is_glued(request: Request, word: str, command: str) -> bool:
    """Say whether a word is a command and a nick with no space between, as in `!duelTarl`."""
    return word.startswith(command) and request.network.link.user(word.removeprefix(command)) is not None


def _flight(request: Request) -> Note:
    sitting = request.engine.open_fights.fighting(request.person)
    return note(f"guess.flee.{sitting.fight.rules.logic}" if sitting else "guess.flee.any")


def asked_for(request: Request, call: Call) -> Call | Note | None:
    """Find the command or the help that answers a sentence, if it names any."""
    if plain := newcomers.answer_to(request, call.body):
        return plain
    said = words(call.body)
    if hint := next(filter(None, (_hint(request, word) for word in said)), None):
        return hint
    how = said[:1] == ["how"] and said[1:2] not in (["many"], ["much"])
    if not how and (word := next((_TELLING[word] for word in said if word in _TELLING), None)):
        return replace(call, word=word, rest="", marked=True)
    if _MOVING.intersection(said) and "did" not in said:
        return replace(call, word="moves", rest="", marked=True)
    topic = topic_within(request, call.body, request.commands)
    if topic and (how or "did" not in said):
        return _about(request, topic)
    return near_command(request, call)
