"""The mark of a waiting line that calls someone to a fight."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("outbox", sa.Column("summons", sa.Text))
