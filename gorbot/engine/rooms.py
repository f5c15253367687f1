"""Each channel of one network as it now stands: its name, its settings, and who is ignored."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from pydantic import ValidationError
from sqlalchemy import Connection

from gorbot.base.notes import Refusal
from gorbot.base.text import switch
from gorbot.config.library import Library, check_defaults
from gorbot.config.settings import Network as NetworkSettings
from gorbot.config.settings import Room
from gorbot.engine.transaction import Transaction
from gorbot.platforms.seam import Link, User
from gorbot.store.channel_names import ChannelNames
from gorbot.store.channels import Ignore, StoredChannel

PERIODS = ("title_answer", "title_fight", "captivity")
HABITS = ("prefix", "pose_wait", "rated", *PERIODS, "captives_challenge", "roll")
REWARDS = ("wins_per_point", "cap")
OWN_KEYS = (*HABITS, "rewards", *REWARDS)  # any other key is a default for a term

log = logging.getLogger(__name__)


def overlaid(room: Room, changes: Mapping[str, str], library: Library) -> Room:
    """Give the config's room with a proctor's settings over it, checked as the config is."""
    data: dict[str, Any] = {key: changes[key] for key in HABITS if key in changes}
    figures = {key: changes[key] for key in REWARDS if key in changes}
    if "rewards" in changes or figures:
        usual = room.rewards.model_dump() if room.rewards else {}
        data["rewards"] = usual | figures if switch("rewards", changes.get("rewards", "on")) else None
    data["defaults"] = room.defaults | {key: value for key, value in changes.items() if key not in OWN_KEYS}
    try:
        checked = Room.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        fix = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise Refusal("set.bad", term=str(problem["loc"][-1]), fix=fix) from None
    check_defaults(library, checked.defaults)
    return room.model_copy(update={key: getattr(checked, key) for key in data})


class Rooms:
    def __init__(
        self,
        link: Link,
        settings: NetworkSettings,
        library: Library,
        db: Connection,
        transaction: Transaction,
        clock: Callable[[], int],
    ) -> None:
        self._link = link
        self._settings = settings
        self._library = library
        self._transaction = transaction
        self._clock = clock
        self.stored = {name: StoredChannel(db, settings.name, name) for name in settings.channels}
        self._rooms = {name: settings.room(name) for name in settings.channels}
        for name in settings.channels:
            if changes := self.changes(name):
                self._rooms[name] = overlaid(settings.room(name), changes, library)
        self._ignored = {name: channel.ignores() for name, channel in self.stored.items()}
        self._stored_names = ChannelNames(db)
        self.names = self._stored_names.every()  # of the channels that the config gives by number

    def name_of(self, channel: str) -> str:
        """Give what people call a channel."""
        return self.names.get(channel, channel)

    def set_name(self, channel: str, name: str) -> None:
        if self.names.get(channel) != name:
            self._transaction.undo(partial(setattr, self, "names", self.names))
            self._stored_names.set(self._settings.name, channel, name)
            self.names = {**self.names, channel: name}

    def room(self, channel: str) -> Room:
        return self._rooms.get(channel) or self._settings.room(channel)

    def changes(self, channel: str) -> dict[str, str]:
        """Give a proctor's settings that still work: the host may have removed a pack that one names."""
        changes = self.stored[channel].settings()
        for key, value in list(changes.items()):
            try:
                overlaid(self._settings.room(channel), {key: value}, self._library)
            except Refusal:
                log.warning("%s: !set %s=%s no longer works, so the config's stands.", channel, key, value)
                del changes[key]
        return changes

    def change(self, channel: str, changes: Mapping[str, str]) -> None:
        room = overlaid(self._settings.room(channel), changes, self._library)
        self._transaction.undo(partial(self._rooms.__setitem__, channel, self._rooms[channel]))
        self.stored[channel].set_settings(changes)
        self._rooms[channel] = room

    def ignored(self, channel: str) -> list[Ignore]:
        return [
            one for one in self._ignored.get(channel, ()) if one.until is None or one.until > self._clock()
        ]

    def is_unanswered_for(self, user: User) -> bool:
        """Say whether this is a guest whose sponsor has been forgotten, where nobody may come uninvited."""
        return user.invited and user.sponsor is None and self._settings.platform != "web"

    def ignores(self, user: User, channel: str) -> bool:
        """Say whether this user is ignored here, or whoever answers for them is, or nobody does."""
        if self.is_unanswered_for(user):
            return True
        users = (user, user.sponsor) if user.sponsor else (user,)
        return any(self._link.matches(one.target, who) for one in self.ignored(channel) for who in users)

    def set_ignored(self, channel: str, ignored: Sequence[Ignore]) -> None:
        self._transaction.undo(partial(self._ignored.__setitem__, channel, self._ignored[channel]))
        self.stored[channel].set_ignores(ignored)
        self._ignored[channel] = list(ignored)

    def record(self, channel: str, by: User, action: str, detail: str) -> None:
        self.stored[channel].record(self._clock(), self._link.credit(by), action, detail)
