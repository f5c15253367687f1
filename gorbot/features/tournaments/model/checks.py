"""Whether an entry may come next. The same checks refuse a player's command and catch a forged journal."""

from gorbot.base.notes import Refusal
from gorbot.features.tournaments.model import events as ev
from gorbot.features.tournaments.model import flow
from gorbot.features.tournaments.model.state import MAX_ENTRANTS, Tournament
from gorbot.journal.chain import digest
from gorbot.journal.series import require

MAX_SIGN_UPS = 1000  # those who left again too


def check(t: Tournament, event: ev.AnyEvent, at: int) -> None:
    if isinstance(event, ev.Fought | ev.Resealed | ev.Voided | ev.Chose):
        _of_a_fight(t, event)
    elif isinstance(event, ev.Returned):
        require(event.name in t.slain and not (t.ended and t.ended.how != "finished"))
        require(not t.is_built_on(t.bracket.since_leaving(event.name), at))
    elif t.ended:
        raise Refusal("tourney.over", id=t.id)
    elif isinstance(event, ev.Seeded | ev.Entered | ev.Admitted | ev.Timed | ev.CheckInOpened | ev.Started):
        _of_signing_up(t, event, at)
    else:
        _of_a_bout(t, event, at)


def require_started(t: Tournament) -> None:
    if not t.started:
        raise Refusal("tourney.not_started", id=t.id)


def require_unstarted(t: Tournament) -> None:
    if t.started:
        raise Refusal("tourney.started_already", id=t.id)


def require_two(t: Tournament) -> None:
    if len(t.entrants) < 2:
        raise Refusal("tourney.too_few", id=t.id)


def require_a_late_place(t: Tournament) -> None:
    if not t.opened.late_entry:
        raise Refusal("tourney.no_late_entry", id=t.id)
    if not t.bracket.open_bye(t.touched()):
        raise Refusal("tourney.no_bye", id=t.id)


def _of_signing_up(t: Tournament, event: ev.AnyEvent, at: int) -> None:
    match event:
        case ev.Seeded():
            require(not t.seed and not t.words and digest(event.seed) == t.opened.seed_hash)
        case ev.Entered():
            require(event.player.name not in t.entrants and event.player.kit is not None)
            if len(t.entrants) >= MAX_ENTRANTS or len(t.words) >= 2 * MAX_SIGN_UPS:
                raise Refusal("tourney.full", id=t.id, limit=MAX_ENTRANTS)
            if t.started:
                require_a_late_place(t)
        case ev.Admitted():
            require_started(t)
            require_a_late_place(t)
            require(event.by)
        case ev.Timed():
            require(event.deadline > 0 and (event.by or flow.is_time_to_start(t, at)))
            if event.starts_at != t.starts_at:
                require_unstarted(t)
        case ev.CheckInOpened():
            require(t.opened.check_in and t.check_in_ends is None and not t.started)
        case ev.Started():
            require_unstarted(t)
            require_two(t)
            if waiting := flow.unchecked(t):
                raise Refusal("tourney.unchecked", names=waiting[:8])
            require(event.by or flow.is_time_to_start(t, at))
            require(set(event.ratings) == (set(t.entrants) if t.opened.seeding == "rating" else set()))
            if not t.seed or event.seeds != flow.seeds(t, event.ratings):
                raise Refusal("tourney.false_draw")


def _of_a_bout(t: Tournament, event: ev.AnyEvent, at: int) -> None:
    match event:
        case ev.Left():
            require(event.name in t.entrants and event.name not in t.bracket.gone)
            require(event.why != "absent" or event.name in t.missed)
            require(
                event.why != "unchecked" or (flow.is_time_to_start(t, at) and event.name in flow.unchecked(t))
            )
            require(bool(event.by) == (event.why == "dropped"))
        case ev.Readied():
            require(t.meeting_of(event.name) if t.started else t.check_in_ends and event.name in t.entrants)
        case ev.Began():
            meeting = t.meetings.get(event.bout)
            require(meeting and len(meeting.ready) == 2 and not (meeting.fight or t.halted))
            require(event.fight not in t.fights)
        case ev.Awarded():
            require(event.bout in t.meetings and event.winner in t.meetings[event.bout].names)
            if number := t.meetings[event.bout].fight:
                raise Refusal("tourney.under_way", fight=f"F{number}")
        case ev.Paused():
            require_started(t)
            if event.paused == t.paused:
                raise Refusal("tourney.paused_already" if t.paused else "tourney.not_paused", id=t.id)
        case ev.Renewed():
            require(t.halted or t.resumed_at == at)
        case ev.Stood():
            require(event.time >= 0)
        case ev.Upgraded():
            require(event.scoring > t.bracket.scoring)
        case ev.Expired():  # who could not fight at a last call is the bot's word
            require(event in flow.rung(t, at, unfit=event.absent.__contains__))
        case ev.Ended(how="cancelled"):
            require(event.by and not event.winner)
        case _:
            require(event in flow.rung(t, at) or event in flow.owed(t))


def _of_a_fight(t: Tournament, event: ev.Fought | ev.Resealed | ev.Voided | ev.Chose) -> None:
    if isinstance(event, ev.Chose) and event.fight not in t.contested:
        raise Refusal("tourney.no_choice", id=t.id)
    require(event.fight in t.fights)
    played = t.fights[event.fight]
    again = isinstance(event, ev.Fought) and event.how != "void" and t.may_count_again(event.fight)
    require(again or bool(played.seal) != isinstance(event, ev.Fought))
    if isinstance(event, ev.Fought):
        require(event.seal and (event.winner in played.names if event.how == "win" else not event.winner))
    elif isinstance(event, ev.Voided):
        require(played.status in ("counts", "struck"))
