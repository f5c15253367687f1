"""Tournaments, titles and scenes."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "series",
        sa.Column("letter", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        *(
            sa.Column(name, sa.Text, nullable=False)
            for name in ("network", "channel", "name", "winner", "publish")
        ),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("unfiled", "open")),
        sa.Column("length", sa.Integer, nullable=False),
        sa.Column("character", sa.Integer, index=True),
        *(sa.Column(name, sa.Integer) for name in ("starts_at", "ended_at")),
    )
    op.create_index("series_by_channel", "series", ["letter", "network", "channel", "open", "number"])
    op.create_index("series_unfiled", "series", ["unfiled"])
    op.create_table(
        "series_entries",
        sa.Column("letter", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Integer, primary_key=True) for name in ("number", "n")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("body", "hash")),
    )
