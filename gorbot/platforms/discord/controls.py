"""Buttons, selects and the box for a pose. Each carries in its id all that a press needs, so it outlives a restart."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import discord

from gorbot.base.messages import Choice
from gorbot.base.text import clip

MAX_BUTTONS, MAX_OPTIONS, MAX_SELECTS = 25, 25, 5  # Discord's limits, as are the rest
MAX_ID, MAX_LABEL, MAX_POSE = 100, 80, 4000
EVERY_UNIT = "*"

_STYLES = {"!accept": discord.ButtonStyle.success, "!decline": discord.ButtonStyle.danger}


class Control(NamedTuple):
    """What a control is for, as its id holds it."""

    # "send" its text, "ask" for the rest of an order, take a "unit" or a "target", "write" in the box, take a "pose"
    does: str
    text: str = ""
    offered: int = 0
    unit: str = ""
    row: int = 0  # which only keeps the ids of several selects apart

    def __str__(self) -> str:
        return f"{self.does}|{self.offered}|{self.row}|{self.unit}|{self.text}"

    @classmethod
    def read(cls, custom_id: str) -> "Control":
        match custom_id.split("|", 4):
            case [does, offered, _, unit, text] if offered.isdecimal():
                return cls(does, text, int(offered), unit)
        return cls("")


def _view(items: Iterable[discord.ui.Item[discord.ui.View]]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    view.stop()  # so that discord.py does not keep it
    return view


def buttons(choices: Sequence[Choice], write: str = "") -> discord.ui.View:
    """Give a button for each choice, and one labelled `write` if that is given. Fighters share those that are alike."""
    asking = {one.text for one in choices if one.targets or one.units}
    labels = {
        Control("ask" if one.text in asking else "send", one.text, one.offered): one.label for one in choices
    }
    drawn = [(control, label) for control, label in labels.items() if len(str(control)) <= MAX_ID]
    if not drawn and not write:
        return discord.utils.MISSING  # type: ignore[no-any-return]
    drawn = [*drawn[: MAX_BUTTONS - 1], (Control("write"), write)] if write else drawn[:MAX_BUTTONS]
    return _view(
        discord.ui.Button(
            label=clip(label, MAX_LABEL),
            custom_id=str(control),
            style=_STYLES.get(control.text.partition(" ")[0], discord.ButtonStyle.primary),
        )
        for control, label in drawn
    )


def selects(control: Control, placeholder: str, options: Sequence[tuple[str, str]]) -> discord.ui.View:
    """Give as many selects as these labels and values need."""
    listed = [
        discord.SelectOption(label=clip(label, MAX_ID), value=value[:MAX_ID]) for label, value in options
    ]
    return _view(
        discord.ui.Select(
            custom_id=str(control._replace(row=row))[:MAX_ID],
            placeholder=clip(placeholder, MAX_LABEL),
            options=listed[first : first + MAX_OPTIONS],
        )
        for row, first in enumerate(range(0, len(listed), MAX_OPTIONS)[:MAX_SELECTS])
    )


def pose_box(label: str) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=clip(label, 45), custom_id=str(Control("pose")))
    style = discord.TextStyle.paragraph
    modal.add_item(
        discord.ui.TextInput(label=clip(label, 45), custom_id="pose", style=style, max_length=MAX_POSE)
    )
    modal.stop()
    return modal
