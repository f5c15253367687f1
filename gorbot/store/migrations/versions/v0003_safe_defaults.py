"""Add released words, waiting requests, tournament entry marks, proof of identity, and removals."""

from gorbot.store.migrations.parts_0003 import (
    entry_marks,
    proof,
    releases,
    removals,
    summons,
    unmerged_fights,
    waiting,
)

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for part in (releases, waiting, entry_marks, proof, removals, summons, unmerged_fights):
        part.upgrade()
