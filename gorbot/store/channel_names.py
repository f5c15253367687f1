"""What people call the channels that are stored by number."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, select

from gorbot.base.text import channel_key
from gorbot.store.database import has_table
from gorbot.store.tables.history import channel_names


def with_names(text: str, names: Mapping[str, str]) -> str:
    """Give a text with each channel's number replaced by its name."""
    return re.sub(r"\b[0-9]+\b", lambda found: names.get(found[0]) or found[0], text) if names else text


@dataclass(frozen=True)
class ChannelNames:
    db: Connection

    def set(self, network: str, channel: str, name: str) -> None:
        row = {"network": network, "channel": channel, "name": name}
        self.db.execute(channel_names.insert().prefix_with("OR REPLACE"), row)

    def every(self) -> dict[str, str]:
        """Give the names by number. No two channels share a number, whatever their networks."""
        if not has_table(self.db, channel_names.name):  # the bot has not yet upgraded it
            return {}
        return {row.channel: row.name for row in self.db.execute(select(channel_names))}

    def keys_for(self, typed: str) -> list[str]:
        """List the stored keys that a channel may mean, as it was typed with or without its #."""
        keys = [channel_key(typed), "#" + channel_key(typed)]
        return keys + [key for key, name in self.every().items() if channel_key(name) in keys]
