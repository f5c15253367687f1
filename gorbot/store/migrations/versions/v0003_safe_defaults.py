"""Add released words, waiting requests, entry marks, proof of identity, removals, the play page and threads."""

from gorbot.store.migrations.parts_0003 import (
    entry_marks,
    forfeits,
    history,
    letters,
    outbox,
    play,
    proof,
    releases,
    removals,
    results,
    site,
    unmerged_fights,
    waiting,
)

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for part in (
        releases,
        waiting,
        entry_marks,
        proof,
        removals,
        outbox,
        letters,
        unmerged_fights,
        play,
        site,
        history,
        results,
        forfeits,
    ):
        part.upgrade()
