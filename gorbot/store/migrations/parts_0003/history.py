"""Threads, the names of channels, bookmarks, and the messages and moments behind entries."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "threads",
        sa.Column("journal", sa.Text, primary_key=True),
        sa.Column("thread", sa.Text, nullable=False),
    )
    op.create_table(
        "channel_names",
        sa.Column("network", sa.Text, primary_key=True),
        sa.Column("channel", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
    )
    op.create_table(
        "bookmarks",
        sa.Column("network", sa.Text, primary_key=True),
        sa.Column("venue", sa.Text, primary_key=True),
        sa.Column("message", sa.Integer, nullable=False),
        sa.Column("person", sa.Integer, sa.ForeignKey("people.id", ondelete="CASCADE"), index=True),
    )
    op.create_table(
        "heard_messages",
        sa.Column("network", sa.Text, primary_key=True),
        sa.Column("venue", sa.Text, primary_key=True),
        sa.Column("message", sa.Integer, primary_key=True),
        sa.Column("person", sa.Integer, sa.ForeignKey("people.id", ondelete="CASCADE"), index=True),
    )
    op.create_table(
        "moments",
        sa.Column("journal", sa.Text, primary_key=True),
        sa.Column("first", sa.Integer, primary_key=True),
        sa.Column("last", sa.Integer, nullable=False),
        sa.Column("at", sa.Integer, nullable=False),
    )
    op.create_table(
        "unread_fights", sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), primary_key=True)
    )
    op.create_table(
        "scene_stops",
        sa.Column("person", sa.Integer, sa.ForeignKey("people.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("scene", sa.Integer, primary_key=True, index=True),
        sa.Column("at", sa.Integer, primary_key=True),
        sa.Column("ended_by", sa.Text, nullable=False),
    )
    op.create_table(
        "scene_messages",
        sa.Column("message", sa.Integer, primary_key=True),
        sa.Column("scene", sa.Integer, nullable=False, index=True),
        sa.Column(
            "person", sa.Integer, sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("entry", sa.Integer, nullable=False),
        sa.Column("edited_at", sa.Integer, nullable=False),
    )
    op.create_table(
        "logged_messages",
        sa.Column("message", sa.Integer, primary_key=True),
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), primary_key=True, index=True),
        sa.Column(
            "person", sa.Integer, sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("first", sa.Integer, nullable=False),
        sa.Column("last", sa.Integer, nullable=False),
        sa.Column("edited_at", sa.Integer, nullable=False),
        sa.Column("deleted", sa.Boolean, nullable=False),
    )
