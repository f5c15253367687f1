"""A title: who has held it, and who is waiting to fight for it."""

from gorbot.standings.series import Series
from gorbot.standings.titles.apply import apply, first
from gorbot.standings.titles.events import AnyEvent
from gorbot.standings.titles.flow import check
from gorbot.standings.titles.state import Title

TITLES = Series[Title, AnyEvent]("C", "title", AnyEvent, first, check, apply, Title.listing)
