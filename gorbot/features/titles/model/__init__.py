"""A title: who has held it, and who is waiting to fight for it."""

from gorbot.features.titles.model.apply import apply, first
from gorbot.features.titles.model.events import AnyEvent
from gorbot.features.titles.model.flow import check
from gorbot.features.titles.model.state import Title
from gorbot.journal.series import Series

TITLES = Series[Title, AnyEvent]("C", "title", AnyEvent, first, check, apply, Title.listing)
