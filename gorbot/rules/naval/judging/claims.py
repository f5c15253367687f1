"""Claims of a capture, a boarding, a sinking or an escape: making them, answering them, and silence."""

from collections.abc import Sequence

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import MINUTE, SECOND, span
from gorbot.rules.model import Order, as_journalled
from gorbot.rules.naval.judging.review import claimed
from gorbot.rules.naval.reading.posts import Roster
from gorbot.rules.naval.sailing import engagements, logbook
from gorbot.rules.naval.state import FATES, Claim, Deed, Sea, Silence, narrowed
from gorbot.rules.naval.tables import NavalTables

WITHOUT_CLOCK = 30 * MINUTE  # to answer a claim


def read_claim(tables: NavalTables, sea: Sea, verb: str, name: str, named: str) -> Order:
    """Read `!flee`, `!board NAME`, `!sunk NAME`, or `!sunk` of one's own ship."""
    waters = sea.waters
    if waters.is_boarding(name):
        raise Refusal("naval.claim.in_boarding")
    if verb == "flee":
        return _order(sea, name, "escaped", name, "")
    if verb == "sunk" and named in ("", name):
        # A ship that is being taken cannot be scuttled on its captain's word alone.
        takers = [c.by for c in waters.claims if c.ship == name and c.outcome in ("captured", "boarded")]
        return _order(sea, name, "sunk", name, takers[0]) if takers else {"do": "sink"}
    enemies = engagements.open_to(sea, name)
    if not named and len(enemies) == 1:
        named = enemies[0]
    if named not in enemies:
        raise Refusal(
            "naval.claim.whose" if enemies else "naval.post.suspended", verb=verb, names=enemies[:8]
        )
    if verb == "board" and not tables.ships[waters.ship(name).type].warship:
        raise Refusal("naval.claim.no_boarders", type=waters.ship(name).type)
    if not engagements.last_post(sea, name, named):
        raise Refusal("naval.claim.no_post", name=named)
    repels = tables.ships[waters.ship(named).type].warship
    return _order(sea, name, "sunk" if verb == "sunk" else "boarded" if repels else "captured", named, named)


def _order(sea: Sea, name: str, outcome: str, ship: str, to: str) -> Order:
    for post in reversed(sea.log):
        if post.by == name and post.number:
            break
        if post.by == name and post.lead[0].verb == "claim":
            raise Refusal("naval.claim.once")
    deed = Deed(verb="claim", what=outcome, at=ship, amount=sea.posts)
    return {"do": "claim", "deed": as_journalled(deed), "to": to}


def read_answer(sea: Sea, verb: str, name: str, text: str, roster: Roster) -> Order:
    """Read `!concede` or `!deny`. An empty `name` means the judge, who may dismiss any claim."""
    claims = [claim for claim in sea.waters.claims if not name or name in claim.waiting]
    if not claims:
        raise Refusal("naval.claim.none" if name else "naval.claim.none_open")
    # Words that name no captain are a remark, as in `!deny you never hit me`.
    named = roster.find(text) or next(filter(None, map(roster.find, text.split()[:1])), "")
    meant = [claim for claim in claims if named in ("", claim.by)]
    if len(meant) != 1:
        raise Refusal("naval.claim.which", verb=verb, names=[claim.by for claim in claims[:8]])
    if verb == "deny" and name in meant[0].denied:
        raise Refusal("naval.claim.denied_already")
    return {"do": verb if name else "dismiss", "claimant": meant[0].by}


def answer(tables: NavalTables, sea: Sea, name: str, how: str, claimant: str) -> tuple[Sea, Note]:
    claim = sea.waters.claim_of(claimant)
    assert claim is not None
    by, to = (claimant, "") if how == "dismiss" else (name, claimant)
    after = narrowed(logbook.record(tables, sea, by, Deed(verb=how), to))
    return after, note(f"naval.claim.{how}", name=name, by=claimant, claimed=claimed(claim, by))


def granted(tables: NavalTables, sea: Sea, claims: Sequence[Claim]) -> Sea:
    """Carry out these claims. Each goes into the log as a fact, which no later `!strike` undoes."""
    for claim in claims:
        if not sea.goes_on or not sea.waters.claim_of(claim.by):
            continue  # the one before it left nothing to claim
        sea = narrowed(logbook.record(tables, sea, claim.by, Deed(verb="dismiss")))
        deed = Deed(verb="out", what=FATES[claim.outcome]) if claim.outcome in FATES else Deed(verb="boarded")
        sea = narrowed(logbook.record(tables, sea, claim.ship, deed, claim.by))
        if claim.outcome == "captured":
            sea = sea.but(captors=sea.captors | {claim.ship: claim.by})
    return sea


def standing(claim: Claim) -> Note:
    key = "naval.claim.disputed" if claim.denied else "naval.claim.open"
    return note(key, by=claim.by, claimed=claimed(claim, claim.by), names=(claim.denied or claim.waiting)[:8])


def _limit(sea: Sea) -> int:
    """Give the time allowed to answer a claim. With a clock, it is as long as a post may take before it is void."""
    return sea.clock * 3 // 2 if sea.clock else WITHOUT_CLOCK


def timed(before: Sea, sea: Sea, now: int) -> tuple[Sea, list[Note]]:
    """Start a wait for each claim that has no answer, and stop the others."""
    running, silences, said = {s.claim: s for s in before.silences}, [], []
    for claim in sea.waters.claims:
        if claim.denied:
            continue
        silences.append(running.get(claim.key) or Silence(claim=claim.key, since=now))
        if claim.key not in running and sea.goes_on:
            names, time = claim.waiting[:8], span(_limit(sea))
            said.append(
                note(
                    "naval.claim.made", by=claim.by, claimed=claimed(claim, claim.by), names=names, time=time
                )
            )
    return sea.but(silences=tuple(silences)), said


def _bells(sea: Sea, silence: Silence) -> tuple[int, int]:
    limit = _limit(sea)
    return silence.since + limit - min(MINUTE, limit // 9), silence.since + (limit // SECOND + 1) * SECOND


def alarms(sea: Sea) -> list[int]:
    return [_bells(sea, silence)[silence.warned] for silence in sea.silences]


def ring(tables: NavalTables, sea: Sea, now: int) -> tuple[Sea, list[Note]]:
    claims, said, silences, due = {claim.key: claim for claim in sea.waters.claims}, [], [], []
    for silence in sea.silences:
        claim, (warning, end) = claims[silence.claim], _bells(sea, silence)
        if now >= end:
            due.append(claim)
            said.append(note("naval.claim.by_silence", by=claim.by, names=claim.waiting[:8]))
        elif now >= warning and not silence.warned:
            left = span(max(SECOND, round(silence.since + _limit(sea) - now, -3)))
            said.append(note("naval.claim.warning", by=claim.by, names=claim.waiting[:8], left=left))
        silences.append(silence.but(warned=now >= warning))
    return granted(tables, sea.but(silences=tuple(silences)), due), said
