"""Sorting what the bot hears into commands, moves, poses and talk."""

from functools import partial

from gorbot.chat import parsing
from gorbot.chat.parsing import Call
from gorbot.fights import moves, writing
from gorbot.fights.state import Phase
from gorbot.proctor.commands import COMMANDS, which_fight
from gorbot.proctor.commands.request import Command, Request
from gorbot.proctor.open_fights import Bout
from gorbot.proctor.presence import Presence
from gorbot.rules.model import Mode
from gorbot.rules.notes import Chatter, NeedsTarget, Refusal, note
from gorbot.rules.text import nearest
from gorbot.transports.messages import Heard, Link, Priority

MAX_BACKLOG = 100  # a fight with this many lines unsent takes no more input
TALK_COST = 5  # commands' worth; it ends an exchange with another bot within a few lines


class Dispatcher(Presence):
    """The listener that each link is given."""

    def heard(self, link: Link, message: Heard) -> None:
        app, network = self._app, self._app.networks[link.name]
        text = message.plain
        if not text:
            return
        request = Request(app, network, message.user, message.channel, "/me " * message.action + text, None)

        def apologise(key: str) -> None:
            if message.channel is None or text.startswith("!") or app.open_fights.of(request.person):
                network.tell(message.user, network.voice.say(note(key)), Priority.ANSWER)

        def not_stored() -> None:
            apologise("error.storage")
            for bout in app.open_fights.of(request.person):
                app.timekeeper.excuse(bout)

        app.transaction.undo(not_stored)  # outside the job, so that only a storage failure reaches it
        with app.transaction.guard("handling a message", partial(apologise, "error.internal")):
            request.person = network.identities.find(message.user)
            for bout in app.open_fights.of(request.person):
                app.timekeeper.catch_up(bout)
            call = parsing.read_call(text, message.channel is None, network.is_bot)
            if message.channel is None:
                assert call is not None
                self._in_private(request, call, message.action)
            else:
                self._in_channel(request, None if message.action else call, message)

    def _in_private(self, request: Request, call: Call, action: bool) -> None:
        command = None if action else self._command(request, call)
        if command and (call.marked or command.is_move):
            self._run(request, command, call)
            return
        number, numbered, text = parsing.split_round(call.body)
        request.number = number
        try:
            bout, name = which_fight.own_fight(request)
        except Refusal as refusal:
            request.number = None
            if command:
                self._run(request, command, call)
            elif request.may(TALK_COST):
                lost = isinstance(refusal, which_fight.NoSuchFight)
                request.refuse(self._misspelt(call) or (Refusal("talk.no_fight") if lost else refusal))
            return
        # A move comes before a command of the same name: `retreat` may be a tactic.
        refused = self._order(request, bout, name, text, numbered, or_command=command is not None)
        if refused and command:
            request.number = None
            self._run(request, command, call)
        elif isinstance(refused, Chatter) and request.may(TALK_COST):
            request.refuse(self._misspelt(call) or refused)
        elif refused and not isinstance(refused, Chatter) and request.may():
            answer = request.network.voice.say(refused.note)
            request.act(bout, partial(moves.whisper, name=name, typed=request.typed, answer=answer))

    def _order(
        self,
        request: Request,
        bout: Bout,
        name: str,
        text: str,
        numbered: int | None,
        or_command: bool = False,
    ) -> Refusal | None:
        fight, delivery = bout.fight, self._app.delivery
        if delivery.backlog(fight.number) >= MAX_BACKLOG:
            return Chatter("error.backlog")
        if fight.has_moved(name) and not or_command and not request.may():
            return Chatter("talk.slow_down")  # a new move is always taken, but resends have a limit
        first = fight.published is not None and fight.published.mark == "R0"
        out = first or delivery.result_is_out(fight.number)
        try:
            request.act(
                bout,
                partial(
                    moves.send_order,
                    name=name,
                    typed=request.typed,
                    text=text,
                    numbered=numbered,
                    result_out=out,
                ),
            )
        except Refusal as refusal:
            return refusal
        return None

    def _in_channel(self, request: Request, call: Call | None, message: Heard) -> None:
        text, action = message.plain, message.action
        if call and (command := self._command(request, call)):
            self._run(request, command, call)
            return
        if parsing.is_out_of_character(text):
            return
        marked = bool(call and call.marked and call.body[:1].isalnum())
        for bout in self._app.open_fights.of(request.person):
            name = bout.name_of(request.person)
            if (
                not name
                or not request.is_here(bout)
                or bout.fight.halt
                or bout.fight.phase is Phase.CHALLENGE
            ):
                continue
            if writing.is_writing(bout.fight, name) and not marked:
                typed = parsing.for_journal(text)
                request.act(
                    bout,
                    partial(
                        writing.write, name=name, text=typed, action=action, nearly_full=message.nearly_full
                    ),
                )
            elif self._channel_order(request, bout, name, call.body if call else text, marked):
                return
        if call and marked and (refusal := self._misspelt(call)) and request.may():
            request.refuse(refusal)

    def _channel_order(self, request: Request, bout: Bout, name: str, body: str, marked: bool) -> bool:
        """Take an open declaration, or warn that a secret move is no secret here. True if it was either."""
        fight, due = bout.fight, bout.fight.due(name)
        if due is None or due.mode is Mode.POST or name in fight.automatic:
            return False
        _, numbered, text = parsing.split_round(body)
        if due.mode is Mode.OPEN:
            refused = self._order(request, bout, name, text, numbered)
            if refused and (marked or not isinstance(refused, Chatter)) and request.may():
                request.refuse(refused, private=not marked)
            return marked or not refused
        try:
            fight.rules.read(fight.game, name, text, bout.names())
        except NeedsTarget:
            pass
        except Refusal:
            return False
        if request.may():
            request.refuse(Refusal("move.in_channel", fight=fight.id), private=True)
        return True

    def _command(self, request: Request, call: Call) -> Command | None:
        command = COMMANDS.get(call.word)
        if command is None:
            return None
        if not (call.marked or command.takes_words) and parsing.split_fight(call.rest)[1].strip(" .!"):
            return None
        if command.ruleset_verb:  # `strike` is a judge's word at sea, and a move on land
            bout = self._app.open_fights.fighting(request.person)
            if bout and command.name not in bout.fight.rules.verbs:
                return None
        return command

    def _misspelt(self, call: Call) -> Refusal | None:
        """Other bots share the "!", so only a near miss is answered."""
        near = nearest(call.word, COMMANDS, most=1, cutoff=0.75) if len(call.word) > 3 else []
        if not near or call.word in COMMANDS or (not call.marked and len(call.body.split()) > 2):
            return None
        return Refusal("command.near", example=COMMANDS[near[0]].example)

    def _run(self, request: Request, command: Command, call: Call) -> None:
        if not command.is_move and not request.may():
            return
        request.args = call.rest
        try:
            if command.where == "channel" and request.channel is None:
                raise Refusal(
                    "command.in_channel", command=command.name, channels=request.network.settings.channels[:4]
                )
            if command.where == "private" and request.channel is not None:
                request.refuse(Refusal("command.in_private", example=command.example), private=True)
            else:
                command.run(request)
        except Refusal as refusal:
            request.refuse(refusal)
