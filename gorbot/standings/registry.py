"""Every kind of journal but a fight's, by the letter of its ids."""

from typing import Any

from gorbot.standings.scenes import SCENES
from gorbot.standings.series import Series
from gorbot.standings.titles import TITLES
from gorbot.standings.tournaments import TOURNAMENTS

SERIES: dict[str, Series[Any, Any]] = {
    TOURNAMENTS.letter: TOURNAMENTS,
    TITLES.letter: TITLES,
    SCENES.letter: SCENES,
}
