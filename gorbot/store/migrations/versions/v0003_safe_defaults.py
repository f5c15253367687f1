"""Add what writers have released."""

from gorbot.store.migrations.parts_0003 import releases, removals

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for part in (releases, removals):
        part.upgrade()
