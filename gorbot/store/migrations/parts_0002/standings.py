"""Seasons, cities and captives."""

from typing import Any

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    _seasons()
    _cities()
    _captives()


def _keys(kind: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, primary_key=True) for name in names]


def _required(kind: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _fight() -> sa.Column[int]:
    return sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), primary_key=True)


def _seasons() -> None:
    op.create_table(
        "seasons",
        *_keys(sa.Integer, "id"),
        *_required(sa.Text, "network", "channel", "name", "name_key"),
        sa.Column("started_at", sa.Integer),
        sa.Column("ended_at", sa.Integer),
    )
    op.create_index("seasons_by_name", "seasons", ["network", "channel", "name_key"], unique=True)
    op.create_table(
        "season_fights",
        *_keys(sa.Integer, "id"),
        sa.Column("fight", sa.Integer, sa.ForeignKey("fights.id"), nullable=False, index=True),
        sa.Column("season", sa.Integer, sa.ForeignKey("seasons.id"), nullable=False, index=True),
    )
    op.create_table(
        "closed_ladders",
        sa.Column("season", sa.Integer, sa.ForeignKey("seasons.id"), primary_key=True),
        *_keys(sa.Text, "pack"),
        *_keys(sa.Integer, "place"),
        *_required(sa.Integer, "character"),
        *_required(sa.Text, "name"),
        *_required(sa.Boolean, "verified"),
        sa.Column("died_in", sa.Integer),
        *_required(sa.Text, "city_key", "caste_key"),
        *_required(sa.Float, "rating"),
        *_required(sa.Integer, "fights"),
    )
    op.create_table(
        "season_ratings",
        *_keys(sa.Text, "network", "channel", "pack"),
        *_keys(sa.Integer, "character"),
        *_required(sa.Float, "mu", "sigma", "rating"),
        *_required(sa.Integer, "fights"),
    )
    op.create_index(
        "season_ratings_ladder", "season_ratings", ["network", "channel", "pack", "rating", "character"]
    )


def _cities() -> None:
    op.create_table("city_fighters", *_keys(sa.Integer, "fight", "character"), *_required(sa.Text, "city"))
    op.create_table(
        "city_results",
        *_keys(sa.Integer, "fight"),
        *_keys(sa.Text, "city_key"),
        *_required(sa.Text, "network", "channel", "name", "outcome"),
    )
    op.create_index("city_results_by_city", "city_results", ["network", "channel", "city_key", "fight"])
    op.create_table(
        "cities",
        *_keys(sa.Text, "network", "channel", "city_key"),
        *_required(sa.Text, "name"),
        *_required(sa.Integer, "wins", "losses", "draws"),
    )


def _captives() -> None:
    op.create_table("capture_terms", _fight(), *_required(sa.Integer, "lasts"))
    op.create_table("freedom_fights", _fight(), *_required(sa.Text, "captive", "captor"))
    op.create_table(
        "releases",
        _fight(),
        *_keys(sa.Integer, "character"),
        *_required(sa.Text, "how"),
        *_required(sa.Integer, "at"),
    )
    op.create_table(
        "ransoms",
        _fight(),
        *_keys(sa.Integer, "character"),
        *_required(sa.Integer, "number"),
        *_required(sa.Boolean, "by_captor"),
        *_required(sa.Text, "terms"),
    )
    op.create_table(
        "capture_facts",
        *_keys(sa.Integer, "id"),
        sa.Column("fight", sa.Integer, nullable=False, index=True),
        *_required(sa.Text, "kind"),
        *_required(sa.Integer, "character"),
        sa.Column("captor", sa.Integer),
        *_required(sa.Integer, "at", "lapses_at"),
    )
    op.create_index("capture_facts_by_character", "capture_facts", ["character", "kind"])
    op.create_index("capture_facts_by_captor", "capture_facts", ["captor", "lapses_at"])
    op.create_table(
        "captives",
        *_keys(sa.Integer, "captive"),
        *_required(sa.Integer, "fought_as"),
        sa.Column("captor", sa.Integer, nullable=False, index=True),
        *_required(sa.Integer, "fight"),
        *_required(sa.Text, "network", "channel"),
        *_required(sa.Integer, "since"),
        sa.Column("lapses_at", sa.Integer, nullable=False, index=True),
    )
    op.create_index("captives_by_channel", "captives", ["network", "channel", "fight"])
