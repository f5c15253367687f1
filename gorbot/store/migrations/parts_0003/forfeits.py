"""What each death has cost its victim elsewhere."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "forfeits",
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), primary_key=True),
        sa.Column("journal", sa.Text, primary_key=True),
        sa.Column("character", sa.Integer, primary_key=True),
        sa.Column("undone", sa.Boolean, nullable=False),
    )
