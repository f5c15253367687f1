"""Which fights are on the site."""

from gorbot.proctor.feature import Feature


class Publishing(Feature):
    pass
