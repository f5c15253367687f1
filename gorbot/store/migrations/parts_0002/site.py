"""What the site reads."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "published",
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("network", "channel", "level")),
        sa.Column("ended_at", sa.Integer),
    )
    op.create_index("published_by_end", "published", ["ended_at"])
    op.create_index("published_by_channel", "published", ["network", "channel"])
    op.create_index("published_by_channel_and_end", "published", ["network", "channel", "ended_at"])
    op.create_index("fights_by_opening", "fights", ["opened_at"])
    op.create_index("parties_by_name", "parties", ["name_key", "fight"])
    op.create_index("results_by_character_and_ladder", "results", ["character", "network", "channel", "pack"])
    op.create_index("characters_by_city", "characters", ["network", "city_key"])
    op.create_table(
        "private_links",
        sa.Column("token_hash", sa.Text, primary_key=True),
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), nullable=False),
        sa.Column(
            "person", sa.Integer, sa.ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("expires_at", sa.Integer, nullable=False),
    )
