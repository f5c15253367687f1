"""Hold the journals to what the players typed and saw."""

import re
from collections import Counter, defaultdict
from itertools import accumulate, pairwise

from benchmarks.torture_watch import DECLARED, NICK, NOTED, REJOINED, challenger_of, is_news
from gorbot.fights import events as ev
from gorbot.rules.model import as_journalled
from gorbot.rules.names import Names
from gorbot.store.database import read_database
from gorbot.store.journals import Journals
from gorbot.transcripts.document import as_json
from gorbot.transcripts.record import Record
from gorbot.verify.file import verify

# What was shown, lost and then typed again looks the same in a journal, but for its time.
SKEW = 100  # milliseconds allowed between the bot's clock and the players'; a restart takes longer
_ROUND_RESULT = re.compile(r"(\[F\d+ R\d+\]) .*seal \w+$")


def audit(data_dir, watch, typed, labels):
    """Counts for each of `labels`, which are packs. An AssertionError names the first thing amiss."""
    for log in data_dir.glob("gorbot.log*"):
        _, error, rest = log.read_text().partition("ERROR")
        assert not error, f"an ERROR was logged:{rest[:3000]}"
    counts = defaultdict(Counter)
    told, noted = defaultdict(list), defaultdict(list)
    with read_database(data_dir) as db:
        journals = Journals(db)
        assert not journals.unfinished("test"), f"stuck: fights {journals.unfinished('test')}"
        assert set(journals.finished()) == set(watch.boards), "the fights seen are not the fights journalled"
        for number in sorted(journals.finished()):
            record, board = Record.of(journals.read(number)), watch.boards[number]
            steps, fight = list(record.steps), record.fight
            count = counts[fight.pack + " blind" * fight.terms.blind]
            _check_play(steps, typed)
            count.update(_check_results(steps, board))
            count.update(_check_orders(steps, board))
            count.update(_check_commitments(steps, board))
            count.update(_check_poses(steps, board))
            (over,) = board.results["over"]
            assert verify(as_json(record), over[-16:]).pinned == fight.published.n, (
                f"{fight.id} is not pinned"
            )
            count["fights"] += 1
            if fight.pack == "tirikelu":
                count.update(_gather_declarations(steps, told[fight.opened_by], noted))
    for challenger, journalled in told.items():
        _check_declarations(challenger, journalled, watch.heard)
    if plans := _check_plans(noted, watch.heard):
        counts["tirikelu"]["orders"] += plans
    for label in labels:
        assert counts[label]["fights"], f"{label} finished no fight"
    return {label: +counts[label] for label in labels}


def _of(steps, kind):
    return [(entry, entry.event) for entry, _ in steps if isinstance(entry.event, kind)]


def _check_play(steps, typed):
    """A clock would hide a stuck fight by ending it, so all must have been typed."""
    fight = steps[-1].fight
    assert fight.ended.how in ("win", "draw", "escape"), f"{fight.id} was stuck until it {fight.ended.how}"
    for entry, _ in steps:
        event = entry.event
        by_clock = (
            isinstance(event, ev.Halted | ev.Automated)
            or (isinstance(event, ev.Finished) and event.skipped)
            or (isinstance(event, ev.Played) and (event.cause.lapses or event.cause.step == "ring"))
        )
        assert not by_clock, f"{fight.id} was stuck until a clock ran out, at entry {entry.n}"
        if isinstance(event, ev.Locked | ev.Committed | ev.Posed):
            assert (event.name, event.text) in typed, f"{fight.id}: {event.name} never typed {event.text!r}"


def _check_results(steps, board):
    """Each round and post once, in the journal and in the channel alike."""
    name, counts, marks = f"F{board.number}", Counter(), set()
    for entry, event in _of(steps, ev.Played):
        if not event.mark:
            assert event.cause.step != "resolve", f"{name}: a round has no mark, at entry {entry.n}"
            continue
        assert event.mark not in marks, f"{name} {event.mark} was resolved twice"
        marks.add(event.mark)
        seen = board.results.get(event.mark, {})
        if event.line:  # a post's line has no seal of its own; the fight's last one covers it
            assert list(seen) == [event.line], f"{name} {event.mark} is {event.line!r}, but saw {seen}"
            _check_post(name, steps[: entry.n], event)
            counts["posts"] += 1
        else:
            assert [line[-16:] for line in seen] == [entry.seal], f"{name} {event.mark}: saw {seen}"
            counts["rounds"] += event.cause.step == "resolve"
        assert entry.at <= min(seen.values()) + SKEW, (
            f"{name} {event.mark} was shown before it was journalled"
        )
    assert set(board.results) == marks | {"over"}, f"{name} lost {set(board.results) - marks - {'over'}}"
    last = steps[-1].fight.published.seal
    assert [line[-16:] for line in board.results["over"]] == [last], f"{name} ended under another seal"
    assert board.reminders <= {entry.seal for entry, _ in steps}, (
        f"{name} was shown with a seal that it lacks"
    )
    return counts


def _check_post(name, steps, event):
    by, counted = re.match(rf"({NICK}): counted([\d ]*)", event.line).groups()
    written = " ".join(posed.text for _, posed in _of(steps, ev.Posed) if posed.name == by)
    actions = {action["number"]: action["text"] for action in event.cause.order["post"]["actions"]}
    for number in map(int, counted.split()):
        kept = by == event.cause.name and number in actions and actions[number] in written
        assert kept, f"{name} {event.mark} lost action {number}"


def _check_orders(steps, board):
    """Each receipt names an order that was locked, and that its round was then resolved with."""
    name, locked, resolved = f"F{board.number}", defaultdict(dict), {}
    for (_, before), (entry, _) in pairwise(steps):
        event = entry.event
        if isinstance(event, ev.Locked):
            locked[event.round, event.name][event.label] = entry
            if not event.lacking:
                meant = before.rules.read(before.game, event.name, event.label, Names(before.players))
                assert as_journalled(meant.order) == event.order, f"{name}: {event.label!r} is not its order"
        elif isinstance(event, ev.Played) and event.cause.step == "resolve":
            resolved |= {(before.round, nick): order for nick, order in event.cause.orders.items()}
    for key, labels in board.receipts.items():
        for label, at in labels.items():
            entry = locked[key].get(label)
            assert entry and entry.at <= at + SKEW, f"{name} lost the order {label!r} of {key}"
            whole = list(locked[key].values())[-1].event  # a battle's order grows a unit at a time
            played = set(label.split("; ")) <= set(whole.label.split("; ")) and whole.order == resolved.get(
                key
            )
            assert played, f"{name} did not play the order {label!r} of {key}"
    receipts = sum(map(len, board.receipts.values()))
    return {"orders": receipts, "receipts missed": sum(map(len, locked.values())) - receipts}


def _check_commitments(steps, board):
    kept = {(event.round, event.name): {event.digest} for _, event in _of(steps, ev.Committed)}
    for key, digests in board.commitments.items():
        assert digests == kept.get(key), f"F{board.number} lost the commitment of {key}"
    posted = {
        event.round: {f"{nick} {digest}" for nick, digest in event.digests.items()} | {f"seal {entry.seal}"}
        for entry, event in _of(steps, ev.Unblinded)
    }
    assert posted == board.reveals, f"F{board.number} posted other commitments than it kept"
    return {"commitments": len(board.commitments)}


def _check_poses(steps, board):
    """Nobody who was cued was passed over."""
    posed = {
        (before.round, entry.event.name)
        for (_, before), (entry, _) in pairwise(steps)
        if isinstance(entry.event, ev.Posed) and entry.event.part == "pose"
    }
    cued = {(number, nick) for number, writers in board.cues.items() for nick in writers}
    assert cued <= posed, f"F{board.number} lost the poses of {cued - posed}"
    return {"poses": len(cued)}


def _gather_declarations(steps, told, noted):
    """Add to `told` what the channel should have heard, and to `noted` the receipts for plans sent ahead."""
    declarations = 0
    for (before, _), (entry, fight) in pairwise(steps):
        event = entry.event
        if isinstance(event, ev.Played):
            said = DECLARED.findall(event.call) if event.cause.step == "act" else []
            declarations += len(said)
            told += [(text, entry.at) for text in said + [f"[{fight.id} {event.mark}]"] * bool(event.mark)]
        elif isinstance(event, ev.Whispered) and event.answer.startswith(NOTED):
            played = isinstance(before.event, ev.Played) and before.event.cause.name == event.name
            assert played, f"{fight.id} noted a plan that it did not take, at entry {entry.n}"
            noted[event.name].append((event.answer, entry.at))
    return {"declarations": declarations}


def _check_declarations(challenger, told, heard):
    """They have no tag and often read alike, so follow their order. Only on rejoining may the bot go back."""
    places, furthest = {0}, 0
    fight_of = [*accumulate(text.endswith(" R0]") for text, _ in told), 0]
    for line in filter(is_news, heard):
        if line.text == REJOINED:
            places = range(furthest + 1)
        elif (nick := re.search(NICK, line.text)) and challenger_of(nick[0]) == challenger:
            for text in DECLARED.findall(line.text) + _ROUND_RESULT.findall(line.text):
                fits = {
                    n for n in places if n < len(told) and told[n][0] == text and told[n][1] <= line.at + SKEW
                }
                assert fits, f"a declaration is not journalled as shown, at {text!r} in {line}"
                # Fights take turns, so what is repeated of one may come between the lines of the next.
                fights = {fight_of[n] for n in fits}
                places = {n + 1 for n in fits} | {n for n in places if fights != {fight_of[n]}}
                furthest = max(furthest, max(fits) + 1)
    assert furthest == len(told), f"the declaration {told[furthest][0]!r} never reached the channel"


def _check_plans(noted, heard):
    rest = defaultdict(tuple, {nick: iter(answers) for nick, answers in noted.items()})
    last, count = {}, 0
    for line in heard:
        if line.text.startswith(NOTED) and last.get(line.to) != line.text:  # else it may be a repeat
            last[line.to], count = line.text, count + 1
            kept = any(text == line.text and at <= line.at + SKEW for text, at in rest[line.to])
            assert kept, f"a plan was lost: {line}"
    return count
