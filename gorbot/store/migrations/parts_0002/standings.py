"""Seasons, cities and captives."""


def upgrade() -> None:
    pass
