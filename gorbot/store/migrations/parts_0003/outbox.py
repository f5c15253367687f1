"""The parts of a waiting message, and the mark of one that calls someone to a fight."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("outbox", sa.Column("summons", sa.Text))
    op.add_column("outbox", sa.Column("parts", sa.Text))
