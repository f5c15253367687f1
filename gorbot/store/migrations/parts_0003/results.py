"""The outcome of a duel that grew into a brawl."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("results", sa.Column("duel", sa.Text))
