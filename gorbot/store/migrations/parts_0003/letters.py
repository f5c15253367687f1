"""The entry of a fight that a letter tells of."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("letters", sa.Column("entry", sa.Integer))
