"""What each entry of a journal says, in words. The channel and the transcripts both draw on this."""

from gorbot.base.notes import Note, note
from gorbot.base.text import SECOND, span
from gorbot.fights import events as ev
from gorbot.fights.drama import ending
from gorbot.fights.state import Fight
from gorbot.fights.voices import holdouts, voters


def terms_of(fight: Fight) -> list[str]:
    return listed_terms(fight.pack, fight.terms, fight.opened_as)


def listed_terms(pack: str, terms: ev.Terms, kind: str = "duel") -> list[str]:
    listed = {"rules": pack, "stakes": terms.stakes}
    listed |= {"clock": span(terms.clock)} if terms.clock else {}
    listed |= {} if terms.poses else {"poses": "off"}
    listed |= {"blind": "on"} if terms.blind else {}
    listed |= {"join": terms.join} if terms.join != "open" and kind != "duel" else {}
    listed |= {"place": terms.place} if terms.place else {}
    return [f"{term}={value}" for term, value in (listed | terms.own).items()]


def outcome(fight: Fight) -> Note:
    """Give the result that follows `[F12 over]`."""
    ended = fight.ended
    assert ended is not None
    if fight.overturned:
        return note("tag.void")
    if ended.how == "escape":
        fates = sorted(ended.fates.items())  # as the journal keeps them, so that a replay gives the same line
        fled = [name for name, fate in fates if fate == "fled" and name not in ended.winners]
        return note("tag.escape" if len(fled) == 1 else "tag.escape_many", names=fled)
    if ended.how == "win":
        return note("tag.win" if len(ended.winners) == 1 else "tag.win_many", names=ended.winners)
    return note(f"tag.{ended.how}")


def standing(fight: Fight) -> Note:
    """Say where a fight stands, in a few words."""
    if fight.ended:
        return outcome(fight)
    if fight.awaits_reveals:
        return note("status.unrevealed", names=fight.awaited())
    if fight.halt:
        return note("status.halted", how=fight.halt)
    names = fight.awaited()
    return note(f"status.{fight.phase.value}", names=names) if names else note("status.playing")


def tell(event: ev.AnyEvent, fight: Fight) -> Note | None:
    """Give the sentence for an event that is no move, pose or call. `fight` is as it stood just after."""
    match event:
        case ev.Accepted():
            return _acceptance(event.player, fight)
        case ev.Joined():
            player = event.player
            key = "event.joined_alone" if player.side == player.name else "event.joined"
            said = note(key, fight=fight.id, entrant=fight.rules.describe(player.entrant()), side=player.side)
            return note("event.grown", joined=said) if fight.grew_at == fight.length else said
        case ev.Mustered():
            return note("event.mustered", name=event.name, fight=fight.id, time=span(event.time))
        case ev.Lucked():
            return note("event.luck", name=event.name, text=event.text, fight=fight.id)
        case ev.Left():
            return note(
                f"event.left.{'slain' if event.slain else event.fate}", name=event.name, fight=fight.id
            )
        case ev.Automated():
            return note("event.auto", name=event.name, fight=fight.id)
        case ev.Claimed():
            return note("event.claimed", name=event.name, fight=fight.id)
        case ev.Finished(skipped=True):
            return note("event.skipped", name=event.name)
        case ev.Voted():
            waiting = holdouts(fight, voters(fight, event.motion))
            key = f"event.vote.{event.motion}" if waiting else "event.vote.agreed"
            return note(key, name=event.name, fight=fight.id, names=waiting[:8])
        case ev.Affected(assented=True):
            return note("event.assented", names=event.names[:8])
        case ev.Slipped():
            return note(
                "blind.slip_voids" if event.voids else "blind.slip", name=event.name, round=event.round
            )
        case ev.Halted() if fight.awaits_reveals:
            return note("blind.halted", fight=fight.id, names=event.silent)
        case ev.Halted():
            key = f"event.{event.how}_by" if event.silent else f"event.{event.how}"
            return note(key, fight=fight.id, names=event.silent)
        case ev.Resumed():
            return note("event.resumed", fight=fight.id, standing=standing(fight))
        case ev.Seen():
            return note("event.back" if event.present else "event.away", name=event.name)
        case ev.Stood(why="away") if event.time >= SECOND or fight.format < 3:
            return note("event.bot_away", time=span(event.time))
        case ev.Ruled(ruling="verb") if fight.format > 2:  # the rules say what came of it
            return note("event.gives_ruling", by=event.by, fight=fight.id)
        case ev.Ruled():
            reason = note("event.reason", reason=event.reason) if event.reason else ""
            return note(
                f"event.ruled.{event.ruling}",
                by=event.by,
                fight=fight.id,
                ruling=event.ruling,
                detail=event.detail,
                reason=reason,
            )
        case ev.Nominated() | ev.Appointed() | ev.Dismissed():
            return _of_official(event, fight)
        case ev.Ended():
            return ending(event, fight)
        case ev.Unlisted():
            return note("unlist.done", fight=fight.id)
        case ev.Argued():
            return note("event.argued", name=event.name, reason=event.text)
        case ev.Disputed():
            key = "event.disputed" if event.reason else "event.disputed_quietly"
            return note(key, name=event.name, fight=fight.id, reason=event.reason)
        case ev.Reviewed(restores=True):
            return note("event.restored", by=event.by, reason=event.reason)
        case ev.Reviewed():
            key = "event.upheld" if event.upheld else "event.overturned"
            return note(key, by=event.by, fight=fight.id, reason=event.reason)
        case ev.Revived():
            return note("event.revived", by=event.by, name=event.name)
    return None


def _acceptance(player: ev.Player, fight: Fight) -> Note:
    """Say who accepts. A ready sheet that the challenge has just shown is only named, since its figures are long."""
    entrant, first = fight.rules.describe(player.entrant()), fight.players.get(fight.opened_by)
    said = note("event.accepted", entrant=entrant)
    if entrant.instead and first and (first.kit, first.bonus) == (player.kit, player.bonus):
        return said.retold(note("sheet.matched", entrant=entrant.instead, first=first.name))
    return said


def _of_official(event: ev.Nominated | ev.Appointed | ev.Dismissed, fight: Fight) -> Note:
    if isinstance(event, ev.Dismissed):
        return note(f"event.dismissed.{event.office}.{event.why}", name=event.name, fight=fight.id)
    official = fight.officials[event.name]
    group = note("event.group", names=official.group) if official.group else ""
    if isinstance(event, ev.Appointed):
        return note(f"event.appointed.{official.office}", name=event.name, fight=fight.id, group=group)
    waiting = [] if event.agreed else holdouts(fight, official.backers)
    key = f"event.nominated.{event.office}" + ("_unagreed" if waiting else "")
    return note(key, name=event.name, by=event.by, fight=fight.id, group=group, names=waiting[:8])
