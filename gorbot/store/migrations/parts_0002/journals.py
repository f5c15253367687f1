"""Tournaments, titles and scenes."""


def upgrade() -> None:
    pass
