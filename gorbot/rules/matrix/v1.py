"""Version 1 of duels and brawls, kept for old fights and for packs that ask for it."""

from gorbot.rules.matrix.base import BaseMatrix


class MatrixV1(BaseMatrix):
    """Version 1: it has no `role=` or `to=`, and a name that looks like a word of a move is read as one."""

    version = 1
