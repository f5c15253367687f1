"""Taking a fighter's orders: secret, open, standing and blind."""

import re
from contextlib import suppress

from gorbot.base.notes import Chatter, Note, Refusal, note
from gorbot.fights import events as ev
from gorbot.fights import unrevealed
from gorbot.fights.draft import Draft
from gorbot.fights.entering import require_started, require_unbound, require_under_way
from gorbot.fights.state import Fight, Phase
from gorbot.fights.writing.asides import split_asides, without_asides
from gorbot.journal.chain import digest
from gorbot.rules.model import Mode, Order, Reading, as_journalled
from gorbot.rules.names import Names

_BLIND = re.compile(r"F(\d{1,9}) R(\d{1,9}) (.+)", re.IGNORECASE)
_NAME_WORDS = 8
MAX_STANDING_ORDERS = 4


def receipt(fight: Fight, sent: ev.Locked | ev.Committed | ev.Standing) -> Note:
    match sent:
        case ev.Locked():
            return note("tag.locked", fight=fight.id, round=sent.round, move=sent.label, before=sent.lacking)
        case ev.Committed():
            return note("tag.committed", fight=fight.id, round=sent.round, digest=sent.digest)
        case ev.Standing():
            return note("always.set" if sent.orders else "always.off", orders=sent.orders)


def afresh(fight: Fight) -> str:
    """Give the words after the tag of a voided round. Client scripts match them, so a host cannot change them."""
    return f"afresh: try {fight.voided + 1}"


def send_order(
    draft: Draft,
    name: str,
    typed: str,
    text: str,
    numbered: int | None,
    result_out: bool,
    edited: bool = False,
    private: bool = False,
    via: ev.Via = "",
) -> None:
    """Take a fighter's order, or refuse it.

    `typed` is the line as it came, `text` the order within it, and `numbered` the round that it names.
    """
    fight = draft.fight
    _require_no_aside(draft, name, typed, text)
    reading = _read(draft, name, text)
    require_under_way(fight)
    if numbered is not None and numbered != fight.round:
        raise Refusal(
            "move.stale" if numbered < fight.round else "move.early", typed=numbered, round=fight.round
        )
    due, held = fight.due(name), fight.own_order(name)
    assert due is not None
    if name in fight.automatic:
        raise Refusal("auto.already")
    if fight.terms.blind and due.mode is Mode.SECRET:
        raise Refusal("blind.plain_move", fight=fight.id, round=fight.round, name=name)
    if held and as_journalled(reading.order) == held.order:
        draft.whisper(name, receipt(fight, held), typed)
    elif held and not held.lacking:
        raise _final(held)
    elif fight.phase is not Phase.ORDERS:
        raise Refusal("move.too_late", round=fight.round)
    elif edited:
        raise Refusal("move.edit", round=fight.round)
    elif numbered is None and not result_out:
        raise Refusal("move.result_pending", round=fight.round)
    elif due.mode is Mode.SECRET:
        _lock(draft, name, typed, reading, via)
    else:
        draft.add(ev.Posed(name=name, text=typed, part="order", via=via))
        draft.play(ev.Cause(step="act", now=draft.time, name=name, order=reading.order))
        if due.optional and private:  # the channel hears nothing of it yet
            draft.whisper(name, note("move.ahead", move=reading.label))


def _require_no_aside(draft: Draft, name: str, typed: str, text: str) -> None:
    """Ask again for an open order that only an aside keeps from being read, since it may be a correction."""
    due = draft.fight.due(name)
    if due is None or due.mode is not Mode.OPEN or not split_asides(typed)[1]:
        return
    if not _is_readable(draft, name, text) and _is_readable(draft, name, without_asides(text)):
        raise Refusal("move.aside")


def _is_readable(draft: Draft, name: str, text: str) -> bool:
    try:
        _read(draft, name, text)
    except Refusal:
        return False
    return True


def _read(draft: Draft, name: str, text: str) -> Reading:
    fight = draft.fight
    require_started(fight)
    due, held = fight.due(name), fight.own_order(name)
    if due is None and not fight.awaited():
        raise Chatter("move.none_due")
    if due is None:
        raise Chatter(
            "move.arriving" if name in fight.arriving else "move.not_due", names=fight.awaited()[:8]
        )
    if due.mode is Mode.POST:
        raise Chatter("move.post_in_channel", channel=fight.channel)
    if name in fight.locked and not held and fight.has_moved(name) and name not in fight.automatic:
        raise Chatter("move.inherited", round=fight.round)
    try:
        return fight.rules.read(fight.game, name, text, draft.names, held.order if held else None)
    except Chatter:
        if held and not held.lacking and name not in fight.automatic:
            raise Chatter("move.waiting", move=held.label, names=fight.awaited()[:8]) from None
        raise
    except Refusal:
        if held and not held.lacking and name not in fight.automatic:
            raise _final(held) from None
        raise


def _final(held: ev.Locked) -> Refusal:
    return Refusal("move.final", round=held.round, move=held.label)


def _lock(
    draft: Draft, name: str, typed: str, reading: Reading, via: ev.Via = "", revealed: str = ""
) -> None:
    draft.add(
        ev.Locked(
            name=name,
            round=draft.fight.round,
            text=typed,
            order=as_journalled(reading.order),
            label=reading.label,
            revealed=revealed,
            lacking=draft.say(reading.lacking) if reading.lacking else "",
            via=via,
        )
    )


def set_standing_order(draft: Draft, name: str, typed: str, text: str | None) -> None:
    """Add a standing order ahead of a fighter's others. With no text, cancel them all."""
    fight = draft.fight
    require_under_way(fight)
    if name in fight.arriving:
        raise Refusal("move.arriving")
    orders: tuple[str, ...] = ()
    if text is not None:
        label = fight.rules.standing_order(fight.game, name, text, draft.names)
        if fight.terms.blind:
            raise Refusal("blind.no_standing_orders", fight=fight.id)
        orders = tuple(dict.fromkeys((label, *fight.standing_orders.get(name, ()))))[:MAX_STANDING_ORDERS]
    draft.add(ev.Standing(name=name, text=typed, orders=orders))


def whisper(draft: Draft, name: str, typed: str, answer: str) -> None:
    draft.add(ev.Whispered(name=name, text=typed, answer=answer))


def use_verb(draft: Draft, name: str, verb: str, order: Order, typed: str, args: str) -> None:
    """Play a fighter's command that belongs to the ruleset.

    `typed` is the line as it came, and `args` the words in it from which the rules read `order`.
    """
    if draft.fight.rules.verbs[verb].leaves:
        require_unbound(draft.fight, name)
    draft.add(ev.Commanded(name=name, verb=verb, text=typed, args=args))
    draft.play(ev.Cause(step="act", now=draft.time, name=name, order=order, verb=verb))
    held = draft.fight.own_order(name)
    if held and held.lacking and draft.fight.phase is Phase.ORDERS:
        # A part of an order may now be the whole of it, as when the only idle unit has retreated.
        with suppress(Refusal):
            reading = draft.fight.rules.read(draft.fight.game, name, held.label, draft.names, held.order)
            if not reading.lacking:
                _lock(draft, name, "", reading)


def _require_blind(fight: Fight, name: str) -> None:
    if not fight.awaits_reveals:
        require_under_way(fight)
    if not fight.terms.blind:
        raise Refusal("blind.not_blind", fight=fight.id)
    if name in fight.automatic:
        raise Refusal("auto.already")
    due = fight.due(name)
    if name in fight.arriving:
        raise Refusal("move.arriving")
    if due is None or due.mode is not Mode.SECRET:
        raise Refusal("blind.none_due", fight=fight.id)


def commit(draft: Draft, name: str, typed: str, commitment: str, result_out: bool, via: ev.Via = "") -> None:
    fight = draft.fight
    _require_blind(fight, name)
    if not re.fullmatch(r"[0-9a-f]{64}", commitment):
        raise Refusal("blind.bad_hash")
    sent = ev.Committed(name=name, round=fight.round, text=typed, digest=commitment, via=via)
    if name in fight.commitments:
        if fight.commitments[name].digest != commitment:
            raise Refusal("blind.final", round=fight.round)
        draft.whisper(name, receipt(fight, sent), typed)
    elif fight.phase is not Phase.ORDERS:
        raise Refusal("move.too_late", round=fight.round)
    elif fight.voided and fight.spent.get(name) == commitment:
        raise Refusal("blind.voided", round=fight.round)
    elif not result_out or fight.spent.get(name) == commitment:
        raise Refusal("blind.stale", round=fight.round)
    else:
        draft.add(sent)


def reveal(draft: Draft, name: str, typed: str, text: str, all_free: bool = True, via: ev.Via = "") -> None:
    """Take a blind reveal. `all_free` says that no fighter has entered another fight while this one was halted."""
    fight = draft.fight
    _require_blind(fight, name)
    if fight.spent.get(name) == digest(text):
        raise Refusal("blind.voided" if fight.voided else "blind.stale_reveal", round=fight.round)
    if fight.phase is Phase.ORDERS:
        raise Refusal("blind.early")
    if name not in fight.commitments or name in fight.lapses:
        raise Refusal("move.too_late", round=fight.round)
    if digest(text) != fight.commitments[name].digest:
        raise Refusal("blind.false")
    if held := fight.locked.get(name):
        draft.whisper(name, receipt(fight, held), typed)
        return
    try:
        _lock(draft, name, typed, read_reveal(fight, name, text), via, text)
    except Refusal as refusal:
        draft.add(ev.Whispered(name=name, text=typed, answer=draft.say(refusal.note), revealed=text))
        draft.add(ev.Slipped(name=name, round=fight.round, voids=name not in fight.slipped))
    if all_free:
        unrevealed.wake(draft)


def read_reveal(fight: Fight, name: str, text: str) -> Reading:
    """Read the order in `F12 R3 Tarl cut SECRET`. Nicks and newcomers play no part, so it has only one meaning."""
    wrong = Refusal("blind.wrong_form", fight=fight.id, round=fight.round, name=name)
    match = _BLIND.fullmatch(" ".join(text.split()))
    if not match or (int(match[1]), int(match[2])) != (fight.number, fight.round):
        raise wrong
    parts, commitment = match[3].split(), fight.commitments[name]
    for split in range(min(_NAME_WORDS, len(parts) - 2), 0, -1):
        if Names([name]).find(" ".join(parts[:split])):
            move = " ".join(parts[split:-1])
            try:
                reading = fight.rules.read(commitment.game, name, move, Names(commitment.players))
            except Refusal as refusal:
                raise Refusal("blind.illegal", why=refusal.note) from None
            return Reading(reading.order, reading.label)  # nothing can be added to a blind order
    raise wrong
