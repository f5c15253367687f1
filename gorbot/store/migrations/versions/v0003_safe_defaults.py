"""Add what writers have released."""

from gorbot.store.migrations.parts_0003 import entry_marks, proof, releases, waiting

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for part in (releases, waiting, entry_marks, proof):
        part.upgrade()
