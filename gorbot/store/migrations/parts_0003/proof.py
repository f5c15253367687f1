"""Claimants, what they hold, and the sign-on times of proven connections."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    with op.batch_alter_table("people", table_kwargs={"sqlite_autoincrement": True}) as people:
        people.add_column(sa.Column("claims", sa.Integer))
        people.create_foreign_key("people_claims", "people", ["claims"], ["id"], ondelete="CASCADE")
    op.create_index("ix_people_claims", "people", ["claims"])
    op.create_table(
        "sign_ons",
        sa.Column("person", sa.Integer, sa.ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("network", sa.Text, nullable=False),
        sa.Column("nick", sa.Text, nullable=False),
        sa.Column("userhost", sa.Text, nullable=False),
        sa.Column("signed_on", sa.Integer, nullable=False),
    )
    op.create_index("sign_ons_by_nick", "sign_ons", ["network", "nick"])
    op.create_table(
        "seat_claims",
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("holder", sa.Integer, nullable=False, index=True),
        sa.Column("sender", sa.Integer, nullable=False),
    )
    op.create_table(
        "character_claims",
        sa.Column(
            "character", sa.Integer, sa.ForeignKey("characters.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("holder", sa.Integer, nullable=False, index=True),
    )
    op.create_table(
        "entry_writers",
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), primary_key=True),
        sa.Column("n", sa.Integer, primary_key=True),
        sa.Column("writer", sa.Integer, nullable=False, index=True),
    )
