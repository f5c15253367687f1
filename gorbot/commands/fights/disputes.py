"""The commands that dispute a fight's result, and list the disputes."""

import re
from contextlib import suppress
from functools import partial

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip
from gorbot.commands.fights.logs import their_fight
from gorbot.commands.request import Command, Request
from gorbot.engine import permissions
from gorbot.engine.background import NotReady
from gorbot.engine.core import Engine
from gorbot.engine.network import Network
from gorbot.engine.ruling import has_stake
from gorbot.engine.sittings import Sitting
from gorbot.fights import rulings
from gorbot.parsing.calls import reason
from gorbot.platforms.seam import Priority, User
from gorbot.store.journals import DamagedFight
from gorbot.store.listings import Dispute

MAX_PROCTORS_TOLD = 5
MAX_LISTED = 5
MAX_CHECKED = 10


def dispute(request: Request) -> None:
    engine, network = request.engine, request.network
    if re.match(r"[TCS][0-9]+\b", request.args, re.IGNORECASE):  # else it would dispute their last fight
        raise Refusal("command.usage", example="dispute F12 REASON")
    sitting = their_fight(request)
    name = sitting.name_of(request.person)
    if name is None:
        raise Refusal("log.not_yours", fight=sitting.fight.id)
    why = reason(request.args, f"dispute {sitting.fight.id} REASON")
    heard = permissions.is_heeded(network, request.user, sitting.channel)
    made = network.identities.claims.made_by(
        sitting.fight.number, network.identities.require_proven(request.user)
    )
    shared = request.is_proven(sitting) and not all(made.values())
    request.act(sitting, partial(rulings.dispute, name=name, reason=why, unheard=not heard, shared=shared))
    if not heard:
        request.reply(note("dispute.unheard", fight=sitting.fight.id, channel=sitting.channel), private=True)
        return
    mailed = engine.mail_queue.send_to_parties(sitting)
    own = [party.person for party in sitting.parties.values() if party.role == "proctor"]
    present = [
        u
        for u in network.link.users()
        if not network.is_bot(u.nick) and network.link.is_member(u, sitting.channel)
    ]
    presiding = [
        network.identities.require(user) for user in present if network.presides(user, sitting.channel)
    ]
    proctors = [p for p in dict.fromkeys(own + presiding) if p and _is_impartial(engine, sitting, p)]
    links = engine.settings.gives_links
    key = "dispute.notice_link" if links and engine.settings.mail is None else "dispute.notice"
    notice = network.plain(note(key, name=name, fight=sitting.fight.id, reason=why))
    for person in proctors[:MAX_PROCTORS_TOLD]:
        engine.delivery.post(network.name, sitting.fight.number, person, notice, Priority.NEWS)
    logs = (
        note("dispute.mailed", names=mailed[:8])
        if mailed
        else note("dispute.not_mailed_link" if links else "dispute.not_mailed", fight=sitting.fight.id)
    )
    if not mailed and network.link.room_for_files(request.user):
        logs = note("dispute.as_a_file", fight=sitting.fight.id)
    request.reply(
        note("dispute.taken" if proctors else "dispute.no_proctor", fight=sitting.fight.id),
        logs,
        private=True,
        priority=Priority.ANSWER,
    )


def _is_impartial(engine: Engine, sitting: Sitting, person: int) -> bool:
    """Say whether a proctor may be asked to answer a dispute: they neither fought nor ruled, and have no stake."""
    took_part = (
        sitting.name_of(person, "fighter", "former") or sitting.name_of(person) in sitting.fight.rulers
    )
    return not (took_part or has_stake(engine, sitting, person))


def disputes_for(engine: Engine, network: Network, channel: str, proctor: User) -> Note | None:
    """Ask a proctor who has come to answer the disputes that wait. A fight that is slow to read is listed unchecked."""

    def is_theirs(dispute: Dispute) -> bool:
        with suppress(NotReady, DamagedFight):
            if sitting := engine.open_fights.find(network, dispute.fight):
                return _is_impartial(engine, sitting, network.identities.require(proctor))
        return True

    waiting = engine.listings.disputes(network.name, channel)
    return _listed(channel, [*filter(is_theirs, waiting[:MAX_CHECKED]), *waiting[MAX_CHECKED:]], True)


def _listed(channel: str, waiting: list[Dispute], with_reasons: bool) -> Note | None:
    listed = [
        note(
            "dispute.one" if one.reason and with_reasons else "dispute.one_unheard",
            fight=f"F{one.fight}",
            name=one.name,
            reason=clip(one.reason),
        )
        for one in waiting[:MAX_LISTED]
    ]
    more = note("fights.more", count=len(waiting) - MAX_LISTED) if len(waiting) > MAX_LISTED else ""
    return note("dispute.list", channel=channel, disputes=listed, more=more) if waiting else None


def disputes(request: Request) -> None:
    """List the fights whose disputes wait for a ruling. Anyone may ask, but only proctors are told the reasons."""
    network = request.network
    channels = [request.channel] if request.channel else network.settings.channels
    found = (
        _listed(c, request.engine.listings.disputes(network.name, c), network.presides(request.user, c))
        for c in channels
    )
    for said in list(filter(None, found))[:MAX_LISTED] or [note("dispute.list_empty")]:
        request.reply(said)


COMMANDS = (
    Command("disputes", disputes, "disputes", only_tells=True),
    Command("dispute", dispute, "dispute F12 REASON", takes="[fight] reason", is_confided=True),
)
