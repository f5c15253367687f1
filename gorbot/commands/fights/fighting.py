"""A fighter's commands once the fight is on, and the commands that belong to a ruleset."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gorbot.base.notes import Refusal, note
from gorbot.base.text import words
from gorbot.commands import which_fight
from gorbot.commands.fights.challenges import check_free
from gorbot.commands.orders import via
from gorbot.commands.request import Command, Request
from gorbot.commands.stakes import require_in_sight
from gorbot.engine import permissions
from gorbot.engine.people import returning
from gorbot.engine.ruling import announce_in
from gorbot.engine.sittings import Sitting
from gorbot.fights import entering, flow, motions, moves, rulings
from gorbot.fights.dice import luck_text
from gorbot.fights.draft import Draft
from gorbot.fights.events import Motion
from gorbot.fights.writing import poses, posts
from gorbot.journal.chain import digest
from gorbot.parsing.calls import MAX_REASON, for_journal
from gorbot.rules.model import Mode
from gorbot.rules.registry import LATEST
from gorbot.rules.typed_terms import unquote

MAX_LUCK = 100  # characters


def _plain(
    decision: Callable[..., None], *preferences: Callable[[Sitting], object]
) -> Callable[[Request], None]:
    def run(request: Request) -> None:
        sitting, name = which_fight.own_fight(request, *preferences)
        request.act(sitting, partial(decision, name=name))

    return run


def done(request: Request) -> None:
    def waits_on_them(sitting: Sitting) -> bool:
        return sitting.name_of(request.person) in sitting.fight.awaited()

    sitting = which_fight.choose(
        request,
        request.engine.open_fights.of(request.person),
        "fight.not_yours",
        lambda one: one.fight.running,
        waits_on_them,
        request.is_here,
    )
    request.act(sitting, partial(poses.finish_writing, name=sitting.name_of(request.person) or ""))


def make_motion(request: Request, motion: Motion) -> None:
    """Cast a fighter's vote to draw, pause or resume, or impose that as a proctor."""

    def suits(sitting: Sitting) -> bool:
        return bool(sitting.fight.halt) == (motion == "resume") or _is_stranded(request, sitting)

    named = which_fight.named_fight(request)
    if any(named in (None, sitting) for sitting in which_fight.own_fights(request)):
        sitting, name = which_fight.own_fight(request, suits)
    else:
        sitting, name = which_fight.ruled_fight(request, suits), ""
    if motion == "resume" and _is_stranded(request, sitting):
        permissions.require_heeded(sitting, request.user, playing=True)
        request.engine.open_fights.leave_the_thread(sitting)
        request.engine.timekeeper.moved(sitting)
        announce_in(request.engine, sitting, note("stranded.moved", fight=sitting.fight.id))
        if not sitting.fight.halt:
            return
    elif motion == "resume" and _is_shut(request, sitting) and not sitting.fight.halt:
        said = sitting.stranded_note()
        raise Refusal(said.key, **said.values)
    if motion == "resume" and not (name and sitting.fight.awaits_reveals):  # which has a refusal of its own
        check_free(request, sitting)
    if name:
        permissions.require_heeded(sitting, request.user, playing=True)
        if motion == "resume" and sitting.fight.halt:
            require_in_sight(request, sitting.venue, sitting.fight.terms)
        request.act(sitting, partial(motions.vote, name=name, motion=motion))
    else:
        request.rule(sitting, motions.impose, motion=motion)


def _is_stranded(request: Request, sitting: Sitting) -> bool:
    """Say whether a fight's thread is closed to the bot while its channel, where this was said, is open.

    It can then go on there, or whoever can delete a thread could hold its clock for ever.
    """
    is_open = request.venue == sitting.channel and request.network.link.is_in(sitting.channel)
    return is_open and _is_shut(request, sitting)


def _is_shut(request: Request, sitting: Sitting) -> bool:
    return bool(sitting.thread) and not request.network.link.is_in(sitting.thread)


def luck(request: Request) -> None:
    sitting, name = which_fight.own_fight(request, lambda one: not one.fight.rolled)
    permissions.require_heeded(sitting, request.user)
    text = luck_text(request.typed, sitting.fight.id)
    if not (text or request.args) or len(request.args) > MAX_LUCK:
        raise Refusal("luck.usage", limit=MAX_LUCK)
    request.act(sitting, partial(entering.add_luck, name=name, text=text))


def always(request: Request) -> None:
    sitting, name = which_fight.own_fight(request)
    if not words(request.args):
        raise Refusal("command.usage", example="always half parry")
    text = None if words(request.args) in (["off"], ["none"], ["ask"], ["cancel"]) else request.args
    if request.channel and any(due.mode is Mode.SECRET for due in sitting.fight.dues) and text:
        request.refuse(Refusal("move.in_channel", fight=sitting.fight.id), private=True)
    else:
        request.send_secret(
            sitting, name, partial(moves.set_standing_order, name=name, typed=request.typed, text=text)
        )


def _blind(request: Request, sitting: Sitting, name: str, decide: Callable[[Draft, str], None]) -> None:
    """Take a commitment or a reveal. If it is refused, the refusal goes into the fighter's private window too."""
    keep = partial(request.whisper, sitting, name)
    if sitting.fight.has_moved(name) and not request.may(warn=keep):
        return
    try:
        request.act(sitting, lambda draft: decide(draft, name))
    except Refusal as refusal:
        if request.may(warn=keep):
            keep(refusal.note)


def commit(request: Request) -> None:
    request.take_id()
    commitment = unquote(request.args).rstrip(" *-").lower()  # sha256sum prints "HEX  -"

    def decide(draft: Draft, name: str) -> None:
        entering.require_started(draft.fight)
        out = draft.fight.round == 1 or request.engine.delivery.result_is_out(draft.fight.number)
        moves.commit(draft, name, request.typed, commitment, out, via(request))

    _blind(request, *which_fight.own_fight(request), decide)


def reveal(request: Request) -> None:
    text, request.args = request.args, ""  # its "F12" is part of what was hashed
    named = unquote(text).partition(" ")[0].upper()
    sitting, name = which_fight.own_fight(
        request,
        lambda one: one.fight.id == named and one.fight.awaits_reveals,
        lambda one: one.fight.terms.blind,
    )

    held = sitting.fight.commitments.get(name)
    exact = text if held and digest(text) == held.digest else unquote(text)

    def decide(draft: Draft, name: str) -> None:
        moves.reveal(draft, name, request.typed, exact, _are_all_free(request, sitting), via(request))

    if request.may_act(sitting) or not (
        held and digest(exact) == held.digest and name in sitting.fight.awaited()
    ):
        _blind(request, sitting, name, decide)
    else:  # only whoever made the commitment knows this text, so it needs no other proof
        request.engine.open_fights.act(sitting, partial(decide, name=name))
        request.acknowledge(
            note("proof.revealed"), returning.kept_out_of(request.engine, sitting, request.user)
        )


def _are_all_free(request: Request, sitting: Sitting) -> bool:
    try:
        check_free(request, sitting)
    except Refusal:
        return False
    return True


def is_in_play(request: Request, verb: str) -> bool:
    """Say whether a ruleset's word is a command for this user. `strike` is a command at sea, and a move on land."""
    if sitting := request.engine.open_fights.fighting(request.person):
        return verb in sitting.fight.rules.verbs
    if not _VERBS[verb].common:
        return True
    near = request.engine.open_fights.held_at(request.network, request.venue)
    ruled = filter(request.is_proctor, near) if _VERBS[verb].who == "either" else ()
    return any(verb in sitting.fight.rules.verbs for sitting in (*which_fight.own_fights(request), *ruled))


def is_another_bots(request: Request, command: str) -> bool:
    if command == "roll":
        return not request.network.room(request.channel).roll
    return command in _VERBS and _VERBS[command].common and not is_in_play(request, command)


def _resolve_briefed(draft: Draft) -> None:
    flow.resolve_briefed(draft)


def use_verb(request: Request, verb: str) -> None:
    who = _VERBS[verb].who

    def has_it(sitting: Sitting) -> bool:
        return verb in sitting.fight.rules.verbs

    if who == "either":
        named = which_fight.named_fight(request)
        fights = any(has_it(one) and named in (None, one) for one in which_fight.own_fights(request))
        who = "fighter" if fights else "proctor"
    if who == "fighter":
        sitting, _ = which_fight.own_fight(request, has_it)
    else:
        sitting = (
            which_fight.ruled_fight(request, has_it)
            if who == "proctor"
            else which_fight.any_fight(request, has_it)
        )
    fight, name = sitting.fight, sitting.name_of(request.person) or ""
    if not has_it(sitting):
        raise Refusal("rules.unsupported")
    if fight.game is None or name in fight.arriving:
        entering.require_started(fight)
        raise Refusal("move.arriving")
    if who == "proctor" and len(request.args) > MAX_REASON + 100:
        raise Refusal("terms.too_long", term=verb, limit=MAX_REASON + 100)
    if _VERBS[verb].after_posts and fight.pens and not fight.halt:
        request.act(sitting, posts.close_arrived)
        if (fight := sitting.fight).ended:
            return
    if who == "fighter":
        permissions.require_heeded(sitting, request.user, playing=True)
    if fight.rules.verbs[verb].leaves and fight.briefs and not fight.halt:
        request.act(sitting, _resolve_briefed)
        if (fight := sitting.fight).ended or name in fight.fates:
            return
    private, args = fight.rules.verbs[verb].private, for_journal(request.args)
    try:
        result = fight.rules.command(
            fight.game, verb, name, args, sitting.names(), fight.time(request.engine.clock())
        )
    except Refusal as refusal:
        request.refuse(refusal, private)
        return
    if not isinstance(result, dict):
        request.reply(*result, private=private)
    elif who == "proctor":
        entering.require_started(fight)
        request.rule(sitting, rulings.use_verb, verb=verb, text=args, order=result)
    else:
        entering.require_under_way(fight)
        posts.require_unanswered(fight, result, fight.pens)
        request.act(
            sitting,
            partial(moves.use_verb, name=name, verb=verb, order=result, typed=request.typed, args=args),
        )


_VERBS = {name: verb for ruleset in LATEST.values() for name, verb in ruleset.verbs.items()}

_COMMANDS = (
    Command("done", done, "done", takes="[fight]", who="party"),
    Command("yield", _plain(entering.give_up), "yield", ("surrender",), takes="[fight]", who="party"),
    Command("draw", partial(make_motion, motion="draw"), "draw", takes="[fight]"),
    Command("pause", partial(make_motion, motion="pause"), "pause", takes="[fight]"),
    Command("resume", partial(make_motion, motion="resume"), "resume", takes="[fight]"),
    Command("claim", _plain(motions.claim, lambda one: one.fight.halt), "claim", takes="[fight]"),
    Command("auto", _plain(entering.automate), "auto", takes="[fight]", who="party"),
    Command("luck", luck, "luck thunder", takes="[fight] words"),
    Command("always", always, "always half parry", takes="[fight] [orders]", who="party", is_confided=True),
    Command("commit", commit, "commit HEX", takes="digest", who="party", where="private", is_move=True),
    Command(
        "reveal",
        reveal,
        "reveal F12 R3 Tarl cut SECRET",
        takes="line",
        who="party",
        where="private",
        is_move=True,
        any_match_may=True,
    ),
    *(
        Command(
            name,
            partial(use_verb, verb=name),
            verb.example,
            takes="[fight] [words]",
            ruleset_verb=True,
            only_tells=verb.who == "anyone",
        )
        for name, verb in _VERBS.items()
    ),
)

COMMANDS = tuple(replace(command, in_play=command.name != "luck") for command in _COMMANDS)
