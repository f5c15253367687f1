"""What the site and the play page must know of each platform, since they speak of a network without its link."""

from typing import NamedTuple


class Platform(NamedTuple):
    name: str  # as people write it
    has_menus: bool = False  # people play by slash commands and buttons
    numbers_channels: bool = False  # the config gives each by number, and the link learns its name
    door: str = "Open the web chat"  # the label of the link in `webchat`


PLATFORMS = {
    "irc": Platform("IRC"),
    "web": Platform("the play page"),
    "discord": Platform("Discord", has_menus=True, numbers_channels=True, door="Join the Discord server"),
}
