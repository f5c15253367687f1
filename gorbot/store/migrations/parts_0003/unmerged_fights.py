"""The fights that an undone merge has left to be voided."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "unmerged_fights",
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), primary_key=True),
        sa.Column("characters", sa.JSON, nullable=False),
        sa.Column("proctor", sa.Text, nullable=False),
    )
