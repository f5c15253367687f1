"""The removals that a database has had, and the numbers that a restore has lost."""

import json
import secrets
from collections.abc import Iterator

import sqlalchemy as sa
from alembic import op

_UNLISTED = """
    SELECT fight FROM entries JOIN fights ON fights.id = fight
    WHERE n = 1 AND ended_at IS NOT NULL AND (body LIKE '%"publish":"scenes"%' OR body LIKE '%"publish":"results"%')
    EXCEPT SELECT fight FROM published
"""


def upgrade() -> None:
    removals = op.create_table(
        "removals",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("token", sa.Text, nullable=False, unique=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("subject", sa.Integer, nullable=False),
        sa.Column("erasing", sa.Boolean, nullable=False, server_default="0"),
    )
    op.create_table(
        "lost_numbers",
        sa.Column("letter", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
    )
    op.create_table("unsettled_networks", sa.Column("network", sa.Text, primary_key=True))
    for token, kind, subject in list(unrecorded(op.get_bind())):
        op.execute(removals.insert().values(token=token, kind=kind, subject=subject))


def unrecorded(db: sa.Connection) -> Iterator[tuple[str, str, int]]:
    """Work out who was forgotten and what was unlisted in an older database, from the gaps that they left."""
    kept = set(db.exec_driver_sql("SELECT id FROM people").scalars())
    if sa.inspect(db).has_table("merges"):
        merged = db.exec_driver_sql("SELECT moved FROM merges").scalars()
        kept.update(json.loads(moved)["person"]["id"] for moved in merged)
        for fight in db.exec_driver_sql(_UNLISTED).scalars().all():
            yield secrets.token_hex(8), "unlist", fight
    last = db.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = 'people'").scalar() or 0
    for person in sorted(set(range(1, last + 1)) - kept):
        yield secrets.token_hex(8), "forget", person
