"""The play page's visitors, links, browsers and lines."""

import sqlalchemy as sa
from alembic import op


def _person() -> sa.ForeignKey:
    return sa.ForeignKey("people.id", ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "visitors",
        sa.Column("person", sa.Integer, _person(), primary_key=True),
        sa.Column("network", sa.Text, nullable=False),
        sa.Column("nick", sa.Text, nullable=False),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("channels", sa.JSON, nullable=False),
        sa.Column("sponsor", sa.Integer, index=True),
        sa.Column("rank", sa.Text, nullable=False),
        sa.Column("through", sa.JSON, nullable=False),
        sa.Column("disowned", sa.Boolean, nullable=False),
    )
    op.create_table(
        "page_links",
        sa.Column("token_hash", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("network", sa.Text, nullable=False),
        sa.Column("person", sa.Integer, _person(), index=True),
        sa.Column("sponsor", sa.Integer),
        sa.Column("expires_at", sa.Integer, nullable=False),
        sa.Column("offer", sa.JSON, nullable=False),
        sa.Column("through", sa.JSON, nullable=False),
    )
    op.create_table(
        "browsers",
        sa.Column("token_hash", sa.Text, primary_key=True),
        sa.Column("person", sa.Integer, _person(), primary_key=True, index=True),
        sa.Column("signed_in_at", sa.Integer, nullable=False),
        sa.Column("expires_at", sa.Integer, nullable=False),
        sa.Column("attempt_hash", sa.Text, nullable=False, index=True),
        sa.Column("sent", sa.JSON, nullable=False),
        sa.Column("present", sa.Boolean, nullable=False),
        sa.Column("tag", sa.Text, nullable=False),
        sa.Column("by_link", sa.Boolean, nullable=False),
    )
    op.create_table(
        "page_lines",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id")),
        sa.Column("person", sa.Integer, _person()),
        sa.Column("at", sa.Integer, nullable=False),
        sa.Column("line", sa.Text, nullable=False),
        sa.Column("entry", sa.Integer),
        sa.Column("browser", sa.Text),
        sa.Index("page_lines_by_fight", "fight", "id"),
        sa.Index("page_lines_by_person", "person", "fight", "id"),
        sqlite_autoincrement=True,
    )
