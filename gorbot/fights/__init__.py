"""One life cycle for every ruleset. It does no I/O: the time, the salts and the wording are handed in.

Theory of operation
-------------------

A fight is its journal: a list of sealed entries, each holding one event (`events`). A `Fight` (`state`) is only what
those entries add up to. Two functions connect them.

* `apply.apply(fight, entry)` gives the next state. It decides nothing and never asks the rules for an outcome, so an
  old journal loads just as it was played, whatever has changed since.
* `flow.decide(fight, command, surroundings)` gives the entries that come next. A command is a function that adds events
  to a `Draft`, or raises a `Refusal`, which leaves nothing behind. Commands are grouped by subject: `entering`,
  `moves`, `writing`, `motions`, `officials` and `rulings`.

After the command, `decide` takes every step that needs no more input, and so the fight goes through its phases:

    CHALLENGE --> ORDERS --> (REVEAL) --> WRITING --> OVER
                    ^                        |
                    +------ next round ------+

ORDERS waits for each secret move, REVEAL for the reveals of a blind fight, and WRITING for the poses. Then the round is
resolved. Rules with open orders or posts act on each one as it comes, within ORDERS.

The rules are asked only through `draft.run`, with a `Cause` that is journalled beside its outcome. A verifier puts the
same cause to the same rules, and must get the same outcome.

Time is one more command. `clocks.alarm` works out from the state when a fight next needs attention, and `clocks.tick`
does what is due. Deadlines are in fight time, which stands still while the fight is halted or the bot is away.

Moves are private entries. They are chained like any other, so the seal that is shown with each score covers them, and
salted, so that it gives none away.
"""
