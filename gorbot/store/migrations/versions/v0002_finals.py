"""Add final scores, prizes, unrated results, recovery and merging, and what proctors set in a channel."""

import sqlalchemy as sa
from alembic import op

from gorbot.store.migrations.parts_0002 import journals, site, standings

revision = "0002"
down_revision = "0001"

# In format 1, every `played` entry holds the score. A damaged entry must not stop the upgrade.
_FILL = """
INSERT INTO finals (fight, seal, score)
SELECT id,
    coalesce((SELECT substr(hash, 1, 16) FROM entries WHERE fight = fights.id ORDER BY n DESC LIMIT 1), ''),
    coalesce(
        (
            SELECT json_extract(body, '$.event.score') FROM entries
            WHERE fight = fights.id
                AND CASE WHEN json_valid(body) THEN json_extract(body, '$.event.kind') END = 'played'
            ORDER BY n DESC LIMIT 1
        ),
        '[]'
    )
FROM fights WHERE ended_at IS NOT NULL
"""

_FILL_DISPUTES = """
INSERT INTO disputes (fight, name, reason)
WITH said AS (
    SELECT fight, n, json_extract(body, '$.event') AS event FROM entries
    WHERE (instr(body, '"kind":"disputed"') OR instr(body, '"kind":"reviewed"')) AND json_valid(body)
)
SELECT fight, coalesce(json_extract(event, '$.name'), ''), coalesce(json_extract(event, '$.reason'), '')
FROM said AS one
WHERE NOT EXISTS (
    SELECT 1 FROM said
    WHERE fight = one.fight AND n >= one.n AND json_extract(event, '$.kind') = 'reviewed'
)
ORDER BY fight, n
"""


def upgrade() -> None:
    _fights()
    _records()
    _people()
    _channels()
    for part in (standings, journals, site):
        part.upgrade()


def _keys(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, primary_key=True) for name in names]


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _records() -> None:
    op.add_column("results", sa.Column("rated", sa.Boolean, nullable=False, server_default="1"))
    op.add_column("results", sa.Column("fought_as", sa.Integer))
    op.add_column("results", sa.Column("rated_as", sa.Integer))
    op.create_index("results_by_ladder", "results", ["network", "channel", "pack"])
    op.create_table("stale_ladders", *_keys("network", "channel", "pack"))


def _people() -> None:
    op.add_column("people", sa.Column("phrase", sa.Text))
    op.add_column("people", sa.Column("folding", sa.Text))
    op.create_index("ix_people_phrase", "people", ["phrase"])
    op.add_column("confirmations", sa.Column("recovers", sa.Integer))
    op.create_table(
        "attempts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("key", sa.Text, nullable=False, index=True),
        sa.Column("at", sa.Integer, nullable=False),
    )
    op.create_table(
        "aliases",
        sa.Column(
            "character", sa.Integer, sa.ForeignKey("characters.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column(
            "same_as",
            sa.Integer,
            sa.ForeignKey("characters.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("one_rating", sa.Boolean, nullable=False),
    )
    op.create_table(
        "merges",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "person", sa.Integer, sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("moved", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )


def _channels() -> None:
    op.create_table(
        "disputes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), nullable=False, index=True),
        *_texts("name", "reason"),
    )
    op.execute(_FILL_DISPUTES.replace(":", r"\:"))
    op.create_table(
        "ignores", *_keys("network", "channel", "target"), *_texts("label"), sa.Column("until", sa.Integer)
    )
    op.create_table("room_settings", *_keys("network", "channel", "key"), *_texts("value"))
    op.create_table(
        "actions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.Integer, nullable=False),
        *_texts("network", "channel", "by", "action", "detail"),
    )


def _fights() -> None:
    op.create_table(
        "finals",
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), primary_key=True),
        sa.Column("seal", sa.Text, nullable=False),
        sa.Column("score", sa.JSON, nullable=False),
    )
    op.execute(_FILL)
    op.create_table(
        "prizes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), nullable=False, index=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("loser", sa.Integer, sa.ForeignKey("characters.id", ondelete="SET NULL")),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("winner", sa.Integer, sa.ForeignKey("characters.id", ondelete="SET NULL")),
        sa.Column("kept_as", sa.Text, nullable=False),
        sa.Column("data", sa.JSON, nullable=False),
    )
    op.create_index("fights_by_end", "fights", ["ended_at"])
