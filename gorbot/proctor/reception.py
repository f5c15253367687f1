"""Sorting what the bot hears into commands, moves, poses and talk."""

from contextlib import suppress
from functools import partial

from gorbot.chat import parsing
from gorbot.chat.parsing import Call
from gorbot.fights import moves, writing
from gorbot.fights.state import Phase
from gorbot.proctor.commands import COMMANDS
from gorbot.proctor.desk import Bout
from gorbot.proctor.office import Office
from gorbot.proctor.request import Command, Request
from gorbot.rules.model import Mode
from gorbot.rules.notes import Chatter, Refusal, note
from gorbot.rules.text import nearest
from gorbot.transports.messages import Heard, Link, Outgoing, Priority, User

MAX_BACKLOG = 100  # a fight with this many lines unsent takes no more input
TALK_COST = 5  # commands' worth; it ends an exchange with another bot within a few lines


class Reception:
    def __init__(self, office: Office) -> None:
        self._office = office
        self._told_blocked: dict[int, tuple[int, int]] = {}  # session -> the fight and round

    def heard(self, link: Link, message: Heard) -> None:
        office, venue = self._office, self._office.venues[link.name]
        text = parsing.clean(message.text)
        if not text:
            return
        request = Request(office, venue, message.user, message.channel, "/me " * message.action + text, None)

        def apologise(key: str) -> None:
            if message.channel is None or text.startswith("!") or office.desk.of(request.person):
                venue.tell(message.user, venue.voice.say(note(key)), Priority.ANSWER)

        def not_stored() -> None:
            apologise("error.storage")
            for bout in office.desk.of(request.person):
                office.timekeeper.excuse(bout)

        with office.batch.guard("handling a message", partial(apologise, "error.internal")):
            office.batch.undo(not_stored)
            request.person = venue.identities.find(message.user)
            for bout in office.desk.of(request.person):
                office.timekeeper.catch_up(bout)
            call = parsing.read_call(text, message.channel is None, venue.is_bot)
            if message.channel is None:
                assert call is not None
                self._in_private(request, call, message.action)
            else:
                self._in_channel(request, None if message.action else call, text, message.action)

    def _in_private(self, request: Request, call: Call, action: bool) -> None:
        command = None if action else self._command(request, call)
        if command and (call.marked or command.name in ("commit", "reveal")):
            self._run(request, command, call)
            return
        number, numbered, text = parsing.split_round(call.body)
        request.number = number
        try:
            bout, name = request.own_fight()
        except Refusal as refusal:
            request.number = None
            if command:
                self._run(request, command, call)
            elif request.may(TALK_COST):
                lost = refusal.note.key == "fight.not_yours"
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
            answer = request.venue.voice.say(refused.note)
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
        fight, courier = bout.fight, self._office.courier
        if courier.backlog(fight.number) >= MAX_BACKLOG:
            return Chatter("error.backlog")
        if fight.has_moved(name) and not or_command and not request.may():
            return Chatter("talk.slow_down")  # a new move is always taken, but resends have a limit
        first = fight.published is not None and fight.published.mark == "R0"
        out = first or courier.result_is_out(fight.number)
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

    def _in_channel(self, request: Request, call: Call | None, text: str, action: bool) -> None:
        if call and (command := self._command(request, call)):
            self._run(request, command, call)
            return
        if parsing.is_out_of_character(text):
            return
        marked = bool(call and call.marked and call.body[:1].isalnum())
        for bout in self._office.desk.of(request.person):
            name = bout.name_of(request.person)
            if (
                not name
                or not request.is_here(bout)
                or bout.fight.halt
                or bout.fight.phase is Phase.CHALLENGE
            ):
                continue
            if writing.is_writing(bout.fight, name) and not marked:
                full = len(text.encode()) >= parsing.NEARLY_FULL
                typed = parsing.for_journal(text)
                request.act(
                    bout, partial(writing.write, name=name, text=typed, action=action, nearly_full=full)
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
        except Refusal as refusal:
            if refusal.note.key != "move.needs_target":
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
            bout = self._office.desk.fighting(request.person)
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
        if command.name not in ("commit", "reveal") and not request.may():
            return
        request.args = call.rest
        try:
            if command.where == "channel" and request.channel is None:
                raise Refusal(
                    "command.in_channel", command=command.name, channels=request.venue.settings.channels[:4]
                )
            if command.where == "private" and request.channel is not None:
                request.refuse(Refusal("command.in_private", example=command.example), private=True)
            else:
                command.run(request)
        except Refusal as refusal:
            request.refuse(refusal)

    def user_seen(self, link: Link, user: User) -> None:
        with self._office.batch.guard("following a user"):
            person = self._office.venues[link.name].identities.find(user)
            if person is not None:
                self._office.batch.after(partial(self._office.courier.welcome, person))
                self._office.timekeeper.notice(person)

    def user_gone(self, link: Link, user: User) -> None:
        self._told_blocked.pop(user.session, None)
        with self._office.batch.guard("following a user"):
            self._office.timekeeper.notice(self._office.venues[link.name].identities.gone(user))

    def entered(self, link: Link, channel: str) -> None:
        self._office.timekeeper.entered(self._office.venues[link.name], channel)

    def left(self, link: Link, channel: str) -> None:
        self._office.timekeeper.left(self._office.venues[link.name], channel)

    def blocked(self, link: Link, user: User, by_user: bool) -> None:
        """Say in the channel that a move arrived, without naming it, since its receipt could not."""
        venue = self._office.venues[link.name]
        with self._office.batch.guard("reporting a blocked line"), suppress(Refusal):
            request = Request(self._office, venue, user, None, "", venue.identities.find(user))
            bout, name = request.own_fight()
            fight = bout.fight
            state = (fight.number, fight.published.n if fight.published else 0)
            if self._told_blocked.get(user.session) != state:
                self._told_blocked[user.session] = state
                arrived = (
                    note("blocked.arrived", round=bout.fight.round - (name not in fight.locked))
                    if name in fight.acted
                    else ""
                )
                said = note(
                    "blocked.by_user" if by_user else "blocked.by_server", nick=user.nick, arrived=arrived
                )
                link.send(
                    Outgoing(bout.channel, venue.voice.say(said), Priority.NEWS, f"fight {fight.number}")
                )
