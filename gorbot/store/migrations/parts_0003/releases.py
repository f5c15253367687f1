"""Which words their writers have released to the site."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "released_words",
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), primary_key=True),
        sa.Column("n", sa.Integer, primary_key=True),
    )
