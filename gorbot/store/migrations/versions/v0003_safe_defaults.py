"""Add released words, waiting requests, tournament entry marks, proof of identity, removals, and the play page."""

from gorbot.store.migrations.parts_0003 import (
    entry_marks,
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
        results,
    ):
        part.upgrade()
