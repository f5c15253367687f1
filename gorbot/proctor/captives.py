"""Who holds whom."""

from gorbot.proctor.feature import Feature


class Captives(Feature):
    pass
