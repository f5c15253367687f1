"""For the site: whether a fight is halted, how a city was spelt when a season closed, and the indexes for searches."""

import sqlalchemy as sa
from alembic import op

from gorbot.store.name_words import index_name

_HALTS = """
    UPDATE published SET halt = coalesce((
        SELECT json_extract(body, '$.event.how') FROM entries WHERE fight = published.fight
        AND CASE WHEN json_valid(body) THEN json_extract(body, '$.event.kind') END IN ('halted', 'resumed')
        ORDER BY n DESC LIMIT 1), '')
    WHERE ended_at IS NULL"""
# Only the city's key was kept, so its spelling is taken from whoever has that city now, or from its results.
_CITIES = """
    UPDATE closed_ladders SET city = coalesce(
        (SELECT json_extract(c.traits, '$.city') FROM seasons s JOIN characters c USING (network)
            WHERE s.id = season AND c.city_key = closed_ladders.city_key LIMIT 1),
        (SELECT c.name FROM seasons s JOIN cities c USING (network)
            WHERE s.id = season AND c.city_key = closed_ladders.city_key LIMIT 1),
        city_key)
    WHERE city_key != ''"""


def upgrade() -> None:
    op.add_column("published", sa.Column("halt", sa.Text, nullable=False, server_default=""))
    op.add_column("closed_ladders", sa.Column("city", sa.Text, nullable=False, server_default=""))
    op.create_index("results_by_character_and_fight", "results", ["character", "fight"])
    op.execute(_HALTS)
    op.execute(_CITIES)
    op.create_table(
        "name_words",
        sa.Column("word", sa.Text, primary_key=True),
        sa.Column("name_key", sa.Text, primary_key=True),
    )
    db = op.get_bind()
    names = "SELECT name FROM parties WHERE role = 'fighter' UNION SELECT name FROM characters"
    for name in db.exec_driver_sql(names).scalars().all():
        index_name(db, name)
