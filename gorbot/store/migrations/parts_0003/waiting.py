"""Rulings that wait for assent, and requests to join."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "waiting",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), primary_key=True),
        sa.Column("person", sa.Integer, sa.ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("until", sa.Integer, nullable=False),
        sa.Column("data", sa.JSON, nullable=False),
    )
