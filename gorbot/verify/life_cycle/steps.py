"""Each change to the game has its cause in the journal, and agrees with it."""

from contextlib import suppress

from gorbot.base.notes import Refusal
from gorbot.fights import events as ev
from gorbot.fights.state import Fight, Pen, Phase
from gorbot.fights.writing.lines import without_mark
from gorbot.journal.chain import digest
from gorbot.rules.model import Mode, Order, as_journalled, canonical
from gorbot.rules.names import Names
from gorbot.verify import old_formats as old
from gorbot.verify.life_cycle import clocks, exits, orders
from gorbot.verify.life_cycle.trail import Trail, require
from gorbot.verify.life_cycle.typed_words import can_mean, is_blanked, verb_texts

MAX_ADJUSTMENT = 100

_KEYS = {
    "start": set(),
    "resolve": {"orders", "lapses", "secrets"},
    "act": {"name", "order", "verb"},
    "admit": {"name"},
    "remove": {"name", "fate"},
    "adjust": {"name", "amount"},
    "ring": set[str](),
}


def played(trail: Trail, event: ev.Played) -> None:
    fight, cause, last = trail.fight, event.cause, trail.just()
    used = {key for key, value in cause if value} - {"step", "now"}
    require(used <= _KEYS[cause.step], f"its cause has keys that `{cause.step}` does not take")
    post = _post(trail, cause)
    require(cause.now == (post.last if post else trail.time), "its fight time is not the time of its entry")
    match cause.step:
        case "start":
            require(not fight.awaited(), "not everyone had accepted")
        case "resolve":
            _resolved(trail, cause)
        case "act" if cause.verb:
            _commanded(trail, cause)
        case "act":
            _acted(trail, cause, post)
        case "admit":
            require(fight.arriving[:1] == (cause.name,), f"{cause.name} was not the next to join")
            require(fight.phase is Phase.ORDERS and not fight.halt, "nobody enters a round that is locked")
        case "remove":
            as_left = isinstance(last, ev.Left) and (last.name, last.fate) == (cause.name, cause.fate)
            require(as_left, f"{cause.name} had not left the fight in that way")
        case "adjust":
            ruling, applied = trail.ruling("adjust"), f"{cause.name} {cause.amount:+}"
            require(ruling and 0 < abs(cause.amount) <= MAX_ADJUSTMENT, "no ruling allows it")
            assert ruling is not None
            require(ruling.detail == applied, f"the ruling says {ruling.detail}, and {applied} is applied")
        case "ring":
            alarm = fight.rules.alarm(fight.game)
            require(
                alarm is not None and cause.now >= alarm and clocks.is_running(trail), "no clock had run out"
            )


def check_outcome(trail: Trail, event: ev.AnyEvent, after: Fight) -> None:
    """What no ruling may lead to."""
    before = trail.fight
    if not isinstance(event, ev.Played) or old.let_rulings_decide(before):
        return
    fates = {fate for name, fate in after.fates.items() if name not in before.fates}
    if event.cause.step == "adjust":
        fatal = "captured" in fates or (fates and before.terms.high_stakes)
        require(not fatal, "no adjustment may kill or capture")
    elif event.cause.step == "remove" and trail.ruling("eject", back=2):
        ending = after.rules.ending(after.game, after.sides)
        beaten = {before.sides[name] for name in before.fallen()} - {ending.side if ending else ""}
        wins = ending and (not beaten or before.sides[event.cause.name] in beaten)
        require(fates <= {"withdrawn"} and not wins, "no ejection may decide a fight")


def _resolved(trail: Trail, cause: ev.Cause) -> None:
    fight = trail.fight
    require(fight.phase is Phase.WRITING, "the round was not locked")
    called = trail.ruling("call") or (isinstance(trail.just(), ev.Cued) and trail.ruling("call", back=2))
    written = not (fight.halt or fight.unwritten() or fight.uncalled())
    # Whoever leaves must first take the blow that a caller, or the host of a blind fight, knows of.
    cast = fight.dice_are_cast() if old.lapsed_bad_reveals(fight) else fight.is_cast()
    briefed = (fight.briefs or cast or not trail.whole) and not old.let_known_blows_be_dodged(fight)
    require(called or written or briefed, "the round was still being written")
    exits.note_who_may_forfeit(trail)
    secret = {due.name for due in fight.dues if due.mode is Mode.SECRET}
    require(set(cause.orders) <= secret, "it has a move from someone who owed none")
    feeding = set(cause.orders) if fight.terms.blind and fight.rules.rolls_dice else set()
    true = all(digest(text) == trail.posted.get(name) for name, text in cause.secrets.items())
    require(
        true and set(cause.secrets) == feeding, "the secrets that feed its dice are not the ones revealed"
    )


def _post(trail: Trail, cause: ev.Cause) -> Pen | None:
    """The post that this step judges. It counts from when its last line came."""
    last, due = trail.just(), trail.fight.due(cause.name)
    if cause.step != "act" or cause.verb or (due and due.mode is Mode.OPEN):
        return None
    closed = isinstance(last, ev.Finished) and last.name == cause.name
    pen = trail.public[-1][1].pens.get(cause.name) if closed else None
    return pen if pen and not pen.pose else None


def _acted(trail: Trail, cause: ev.Cause, post: Pen | None) -> None:
    fight, name, last = trail.fight, cause.name, trail.just()
    trail.require_under_way()
    if post and cause.order is not None:
        if not trail.lacks(canonical(cause.order), *(line.text for line in post.lines)):
            _require_posted(fight, name, post, cause.order)
        return
    due = fight.due(name)
    require(due and due.mode is Mode.OPEN and fight.phase is Phase.ORDERS, f"it was not {name}'s turn")
    require(not exits.missed_too_many(trail), "someone had missed too many turns to go on")
    declared = isinstance(last, ev.Posed) and (last.part == "order" or old.marked_no_orders(fight))
    if cause.order is None:
        require(fight.owing(Mode.OPEN)[:1] == [name] and not declared, f"{name} had not missed a turn")
        orders.require_late(trail, [name])
    elif isinstance(last, ev.Posed) and declared:
        require(last.name == name and name not in fight.automatic, f"{name} did not declare it")
        if not trail.lacks(last.text):
            orders.require_typed(fight, name, last.text, cause.order)
    else:
        orders.require_own_move(trail, name, cause.order)


def _require_posted(fight: Fight, name: str, post: Pen, order: Order) -> None:
    lines = old.lines_of(fight, post) or [without_mark(line.text) for line in post.lines]

    def gives_it(text: str, names: Names) -> bool:
        return as_journalled(fight.rules.read(fight.game, name, text, names).order) == order

    true = can_mean(fight, ["\n".join(lines)], gives_it, canonical(order))
    true = true or can_mean(fight, old.shorter_posts(fight, lines), gives_it, "")
    require(true or old.may_have_misread(fight), f"it is not the post that {name} wrote")


def _commanded(trail: Trail, cause: ev.Cause) -> None:
    """A command that belongs to the ruleset."""
    fight, order, ruling = trail.fight, cause.order or {}, trail.ruling("verb")
    verbs = fight.rules.verbs
    who = verbs[cause.verb].who if cause.verb in verbs else ""
    require(who in ("either", "proctor" if ruling else "fighter"), f"{cause.name} had no such command")
    if ruling is None:
        trail.require_under_way()
        trail.require_standing(cause.name)
        deed = order.get("do", cause.verb)
        another = deed in ("post", "add", "dismiss") or (deed != cause.verb and deed in verbs)
        require(not another and not order.get("ruled"), f"it is not what !{cause.verb} does")
        if trail.whole and not old.kept_only_some_lines(fight):
            _require_commanded(trail, cause)
        return
    if trail.lacks(ruling.detail, canonical(order)):
        require(ruling.by == cause.name, "it is not what was ruled")
        return
    verb, _, typed = ruling.detail.partition(" ")

    def gives_it(text: str, names: Names) -> bool:
        # A proctor is nameless to the rules until their first ruling has made them a party.
        given = (fight.rules.command(fight.game, verb, by, text, names, cause.now) for by in ("", ruling.by))
        return any(isinstance(one, dict) and as_journalled(one) == order for one in given)

    as_ruled = (ruling.by, verb) == (cause.name, cause.verb)
    require(as_ruled and can_mean(fight, [typed], gives_it, canonical(order)), "it is not what was ruled")


def _require_commanded(trail: Trail, cause: ev.Cause) -> None:
    fight, given = trail.fight, trail.commanded
    require(given, f"it does not say what {cause.name} typed")
    assert given is not None

    def gives_it(text: str, names: Names) -> bool:
        order = fight.rules.command(fight.game, cause.verb, cause.name, text, names, cause.now)
        return isinstance(order, dict) and as_journalled(order) == cause.order

    texts, names = verb_texts(given.text, cause.verb), Names(fight.players)
    true = is_blanked(given.text) or given.args in texts
    whole = [text for text, bot in texts.items() if not bot]
    if true and whole and (bot := texts.get(given.args)):
        # If the line reads as it stands, its last word is not the bot's name, unless the bot is fighting.
        is_the_bot = (name := names.find(bot)) and fight.players[name].npc
        with suppress(Refusal):
            true = bool(is_the_bot) or gives_it(whole[-1], names)
    true = true and can_mean(fight, [given.args], gives_it, canonical(cause.order))
    require(true, f"it is not the command that {cause.name} typed")
