"""Who may write, vote, rule, call, judge and dispute."""

from gorbot.fights import events as ev
from gorbot.fights.deeds import must_be_said
from gorbot.fights.rulings import MAX_DISPUTES
from gorbot.fights.state import Phase
from gorbot.fights.voices import holdouts
from gorbot.verify import old_formats as old
from gorbot.verify.life_cycle.sequence import RULINGS
from gorbot.verify.life_cycle.trail import Trail, require


def check(trail: Trail, event: ev.AnyEvent) -> None:
    fight = trail.fight
    if isinstance(event, ev.Posed | ev.Reacted) and not trail.lacks(event.text):
        typed = iter("".join(event.text.split()))
        true = all(letter in typed for letter in "".join(event.bare.split()))
        require(true, "what it would show the public is no part of what was written")
    match event:
        case ev.Posed() if event.part != "tail":
            trail.require_under_way()
            require(event.name in fight.authors, "its writer is not in the fight")
            if event.was and trail.whole:
                _check_moved_line(trail, event)
        case ev.Briefed():
            may_know = fight.phase is Phase.WRITING and event.name in fight.groups()
            require(may_know, f"{event.name} was not calling a locked round")
        case ev.Voted():
            trail.require_started()
            trail.require_standing(event.name)
            require(not fight.players[event.name].npc, "the bot's own fighters do not vote")
            apt = event.motion == "draw" or bool(fight.halt) == (event.motion == "resume")
            require(apt and (event.motion, event.name) not in fight.votes, "there was no such vote to give")
        case ev.Ruled(ruling="seat") if event.by in fight.players and event.name in fight.players:
            opposed = fight.players[event.by].side != fight.players[event.name].side
            staked = fight.terms.high_stakes or fight.part_of or fight.at_stake
            require(opposed and not staked, f"{event.by} is a fighter, and so cannot move that seat")
        case ev.Ruled():
            trail.require_neutral(event.by)
            require(
                event.ruling in RULINGS and not old.lacked_ruling(fight, event.ruling),
                "there is no such ruling",
            )
            if event.ruling in ("seat", "eject"):
                require(event.name in fight.players, f"{event.name} was not fighting")
        case ev.Affected():
            require(set(event.names) <= set(fight.players), "it names someone who did not fight")
        case ev.Nominated():
            _nominated(trail, event)
        case ev.Appointed():
            official = fight.officials[event.name]
            require(official.agreed and official.willing, f"{event.name} was not both chosen and willing")
        case ev.Dismissed():
            require(event.name in fight.officials, f"{event.name} held no office")
        case ev.Unlisted():
            require(fight.publish, "the fight was not public")
        case ev.Disputed() | ev.Reviewed() | ev.Revived():
            _afterwards(trail, event)


def check_said(trail: Trail, event: ev.AnyEvent) -> None:
    """A chat log is compared with what an entry says that the channel heard, so that must tell who did it."""
    if not (trail.lacks(event.said) or old.told_the_channel_less(trail.fight)):
        for part in must_be_said(event):
            require(part in event.said, f"what the channel was told of it leaves out {part}")


def _check_moved_line(trail: Trail, event: ev.Posed) -> None:
    """The first line that `!done` moves clears the rest from the fight's memory."""
    loose = dict(trail.fight.authors[event.name].loose)
    if event.was in loose:
        require(loose[event.was].text == event.text, f"entry {event.was} holds other words")


def _nominated(trail: Trail, event: ev.Nominated) -> None:
    fight = trail.fight
    trail.require_neutral(event.name)
    if event.office == "judge":
        trail.require_started()
        trail.require_standing(event.by)
        backers = fight.officials[event.name].backers if event.name in fight.officials else frozenset()
        agreed = not holdouts(fight, backers | {event.by})
        require(event.agreed == agreed or not trail.knows_voices(), "it miscounts who agreed")


def _afterwards(trail: Trail, event: ev.Disputed | ev.Reviewed | ev.Revived) -> None:
    fight = trail.fight
    if isinstance(event, ev.Revived):
        trail.require_neutral(event.by)
        require(fight.terms.stakes == "death" and event.name in fight.players, f"{event.name} had not died")
        return
    void = fight.is_void() and not old.allowed_one_dispute(fight)
    require(fight.counts() or void, "there was no result to dispute or review")
    if isinstance(event, ev.Disputed):
        most = 1 if old.allowed_one_dispute(fight) else 2
        has_one_left = fight.disputes.count(event.name) < most and fight.disputed < MAX_DISPUTES
        require(has_one_left, "it is a dispute too many")
        require(not event.reason or old.kept_disputes_public(fight), "its words belong in a private entry")
        return
    trail.require_neutral(event.by)
    require(fight.disputes or event.upheld == fight.is_void(), "there was no dispute to answer")
    require(event.restores == (event.upheld and fight.overturned), "it is wrong about bringing a result back")
    require(not event.upheld or fight.counts() or fight.overturned, "there was no result to bring back")
    keeps_own_void = event.by == fight.voided_by and not event.upheld
    own = fight.disputes and (event.by in fight.rulers or keeps_own_void) and not old.let_rulers_review(fight)
    require(not own, f"{event.by} had ruled in the fight, and so cannot answer its dispute")
