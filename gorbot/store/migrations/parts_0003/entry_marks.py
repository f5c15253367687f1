"""The marks by which an open tournament knows its entrants again."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "entry_marks",
        sa.Column("tournament", sa.Integer, primary_key=True),
        sa.Column("mark", sa.Text, primary_key=True),
        sa.Column("character", sa.Integer, primary_key=True),
    )
