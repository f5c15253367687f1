"""Where each secret order came from, and who was late with one."""

from gorbot.fights import events as ev
from gorbot.fights.dice import SealedDice
from gorbot.fights.flow import ready, unattended
from gorbot.fights.moves import MAX_STANDING_ORDERS
from gorbot.fights.state import Fight, Phase
from gorbot.journal.chain import digest
from gorbot.rules.model import Mode, Order, as_journalled, canonical
from gorbot.rules.names import Names
from gorbot.verify import old_formats as old
from gorbot.verify.life_cycle import blind, clocks, exits
from gorbot.verify.life_cycle.trail import Trail, require
from gorbot.verify.life_cycle.typed_words import can_mean, command_texts, is_blanked, order_texts


def automated(trail: Trail, event: ev.Automated) -> None:
    fight, name = trail.fight, event.name
    trail.require_under_way()
    trail.require_standing(name)
    require(
        fight.rules.can_play_itself and name not in fight.automatic,
        "the bot could not take that fighter over",
    )
    held = fight.locked.get(name)
    require(not (held.lacking if held else name in fight.commitments), f"{name} was in the middle of a move")


def standing(trail: Trail, event: ev.Standing) -> None:
    fight, name = trail.fight, event.name
    trail.require_under_way()
    trail.require_standing(name)
    if not event.orders:
        return
    newest = event.orders[0]
    kept = tuple(dict.fromkeys((newest, *fight.standing_orders.get(name, ()))))[:MAX_STANDING_ORDERS]

    def gives_it(text: str, names: Names) -> bool:
        return fight.rules.standing_order(fight.game, name, text, names) == newest

    typed = is_blanked(event.text) or can_mean(fight, command_texts(event.text), gives_it, newest)
    require(typed and event.orders == kept, "these are not the standing orders that were typed")


def committed(trail: Trail, event: ev.Committed) -> None:
    fight, name = trail.fight, event.name
    trail.require_under_way()
    due = fight.due(name)
    in_time = fight.terms.blind and fight.phase is Phase.ORDERS and event.round == fight.round
    require(in_time and due and due.mode is Mode.SECRET, "no such commitment was due")
    if event.text:
        true = name not in fight.automatic and event.digest in event.text.lower()
    else:
        true = name in fight.locked and digest(fight.locked[name].revealed) == event.digest
    require(true, "it is not the commitment that was sent")


def locked(trail: Trail, event: ev.Locked) -> None:
    fight, name = trail.fight, event.name
    trail.require_open_to_reveals()
    reveals = fight.terms.blind and bool(event.text)
    require(fight.phase is (Phase.REVEAL if reveals else Phase.ORDERS), "no such move was due")
    require(name not in fight.lapses, f"{name} had been ruled late")
    require(not (event.text and name in fight.automatic), f"the bot was playing for {name}")
    require(fight.terms.blind or not event.revealed, "the fight is not blind")
    held = fight.own_order(name)
    if reveals:
        require(event.revealed in event.text or is_blanked(event.text), "it is not the reveal that was sent")
        require(not event.lacking, "nothing can be added to a blind move")
    elif event.text:
        require_typed(fight, name, event.text, event.order, bool(event.lacking))
    elif held and name not in fight.automatic and _follows_a_verb(trail, name):
        kept = all(held.order.get(key) == value for key, value in event.order.items())
        require(kept, "it changes a move that was already locked")
    else:
        require_own_move(trail, name, event.order)
        require(not event.lacking, "the bot's own moves are whole")


def _follows_a_verb(trail: Trail, name: str) -> bool:
    """A part of an order may then be the whole of it, as when the only idle unit has retreated."""
    last = trail.just()
    return isinstance(last, ev.Played) and bool(last.cause.verb) and last.cause.name == name


def require_typed(fight: Fight, name: str, typed: str, order: Order, lacking: bool = False) -> None:
    held = fight.own_order(name)

    def gives_it(text: str, names: Names) -> bool:
        reading = fight.rules.read(fight.game, name, text, names, held.order if held else None)
        return (as_journalled(reading.order), bool(reading.lacking)) == (order, lacking)

    true = is_blanked(typed) or can_mean(fight, order_texts(fight, name, typed), gives_it, canonical(order))
    require(true, f"the move is not the one that {name} typed")


def require_own_move(trail: Trail, name: str, order: Order) -> None:
    """The bot's, for a fighter whom it plays or who has left standing orders."""
    fight = trail.fight
    if not (trail.whole or (fight.seed and fight.players[name].npc)):
        return  # the seed or the standing orders are withheld
    reading = fight.standing_reading(fight.game, name)
    if reading is None:
        require(name in fight.automatic, f"{name} neither sent this move nor left it to the bot")
        # An upgrade is journalled only once there is something to follow it.
        length = fight.length - (trail.upgraded_at == fight.length)
        contested = len({player.side for player in fight.players.values() if not player.npc}) > 1
        history = () if contested and not old.let_the_bot_learn(fight) else fight.history
        dice = SealedDice(fight.seed, purpose=f"choice {length}")
        reading = fight.rules.choose(fight.game, name, history, dice)
    require(
        as_journalled(reading.order) == order, "it is not the move that the seed or a standing order gives"
    )


def require_late(trail: Trail, names: list[str]) -> None:
    fight, who = trail.fight, " and ".join(names[:8])
    require(
        trail.ruling("call") or clocks.has_run_out(trail),
        f"no clock had run out on {who}, and no proctor called",
    )
    playing = fight.automatic.intersection(names) if fight.phase is Phase.ORDERS else ()
    stands_in = trail.whole and fight.phase is Phase.ORDERS and not old.had_no_stand_ins(fight)
    require(not playing and not (stands_in and unattended(fight)), "the bot itself owed a move")


def closed(trail: Trail, event: ev.Unblinded | ev.Cued) -> None:
    fight = trail.fight
    trail.require_open_to_reveals()
    reveals = fight.terms.blind and isinstance(event, ev.Cued)
    in_place = fight.phase is (Phase.REVEAL if reveals else Phase.ORDERS) and event.round == fight.round
    require(in_place and (fight.terms.blind or isinstance(event, ev.Cued)), "it is out of place")
    require(reveals or not exits.missed_too_many(trail), "someone had missed too many turns to go on")
    late = [name for name in event.lapses if name not in fight.lapses]
    lapses = {**fight.lapses, **dict.fromkeys(late, "withheld" if reveals else "late")}
    owing = set(fight.owing(Mode.SECRET))
    if isinstance(event, ev.Unblinded):
        owing = {due.name for due in fight.dues if due.mode is Mode.SECRET} - set(event.digests)
    known = trail.whole or isinstance(event, ev.Unblinded)
    true = set(late) == owing if known else all(fight.due(name) for name in late)
    require(true and event.lapses == lapses, "it is wrong about who had not moved")
    if late and blind.halts_for_reveals(trail):
        blind.require_withheld(trail, late)
    elif late:
        require_late(trail, late)
        require(not (trail.whole and clocks.nobody_moved(fight)), "nobody had moved, so nobody was late")
    elif trail.whole:
        require(reveals or ready(fight), "a turn was still to be taken")
    if isinstance(event, ev.Cued) and trail.whole:
        excused = {*lapses, *fight.automatic}
        if not old.cued_every_writer(fight):
            excused |= {*fight.written, *fight.closing_poses()}
        writers = fight.rules.writers(fight.game) if fight.terms.poses else ()
        require(list(event.writers) == [n for n in writers if n not in excused], "it cues the wrong writers")
