"""Keep each finished fight's last seal and score beside it, and find those that ended lately."""

import sqlalchemy as sa
from alembic import op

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


def upgrade() -> None:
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
