"""The one gate for people's words: it lets through to a public copy only what their writer has released.

The site's pages, downloads, live updates and static files all come through here, and so does `--spectator`.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from gorbot.base.text import squash
from gorbot.fights import events as ev
from gorbot.fights.draft import Step
from gorbot.fights.journal import Entry, read_event
from gorbot.fights.words import is_in_the_game, word_paths
from gorbot.fights.writing.asides import without_asides
from gorbot.fights.writing.lines import is_marked, without_mark
from gorbot.journal.chain import withheld_body
from gorbot.journal.withholding import Path, text_at, withholding

SEALED_SINCE = 3  # the first format whose chain can withhold words

_QUOTED = re.compile(r'["“][^"”]+["”]|\[[^\]]+\]')


class Written(NamedTuple):
    """One line of a person's words, which they release as a whole."""

    n: int  # the first entry that holds it
    writer: str
    text: str  # as it would be shown: without asides, and empty if it is nothing else
    action: bool
    has_asides: bool


class Writings:
    """A finder of whose words each entry holds. It must be given a journal's public entries in order."""

    def __init__(self) -> None:
        self._ruling: tuple[int, str, Written] | None = None  # the last one's entry, reason and words

    def of(self, step: Step) -> tuple[Written | None, list[Path]]:
        """Give the line that an entry holds or repeats, and every place in it that has people's words."""
        entry, event = step.entry, step.entry.event
        if event.private or (isinstance(event, ev.Played) and not step.fight.rules.word_keys):
            return None, []
        data = json.loads(entry.body)["event"]
        paths = word_paths(data, step.fight.rules.word_keys)
        if not paths:
            return None, []
        if self._ruling and self._ruling[0] == entry.n - 1:
            _, reason, ruled = self._ruling
            if isinstance(event, ev.Played) or (isinstance(event, ev.Ended) and event.reason == reason):
                return ruled, paths
        fight = step.fight
        is_idle = (
            isinstance(event, ev.Accepted) and not fight.rules.rolls_dice and fight.format >= SEALED_SINCE
        )
        if is_idle or isinstance(event, ev.Played):  # no page shows these, so nobody is asked about them
            return None, paths
        typed = text_at(data, paths[0])
        text = data.get("bare") or without_asides(typed)
        if text != typed and not isinstance(event, ev.Posed | ev.Reacted):
            text = ""  # only a line of writing can be shown in part
        writer = event.player.name if isinstance(event, ev.Accepted) else data.get("by") or data["name"]
        written = Written(data.get("was") or entry.n, writer, text, data.get("action", False), text != typed)
        if isinstance(event, ev.Ruled):
            self._ruling = entry.n, event.reason, written
        return written, paths


def is_marked_pose(step: Step) -> bool:
    """Say whether an entry is writing that its writer marked as such, while they were in the fight."""
    event, fight = step.entry.event, step.fight
    if not isinstance(event, ev.Posed | ev.Reacted) or fight.halt or not fight.running:
        return False
    official, author = fight.officials.get(event.name), fight.authors.get(event.name)
    takes_part = official.serving if official else event.name not in fight.arriving
    if not (author and author.out_at is None and takes_part):
        return False
    is_a_post = isinstance(event, ev.Posed) and not event.part
    return is_marked(without_asides(event.text), event.action, is_a_post)


class Releases(NamedTuple):
    """What the writers of one fight have let anyone read. By default, that is nothing."""

    has: Callable[[int], bool] = lambda n: False  # asked of a line's first entry
    on_the_site: bool = False  # its writing, which in older formats keeps its marked poses

    def allow(self, written: Written, step: Step) -> bool:
        from_before = self.on_the_site and step.fight.format < SEALED_SINCE and is_marked_pose(step)
        return bool(written.text) and (from_before or self.has(written.n))


class Gate:
    """A filter that takes a journal's entries in order, and gives each as anyone may read it."""

    def __init__(self, releases: Releases, game_words: bool = False) -> None:
        """`game_words` lets through the rules' own copies, which is safe only if nothing else is withheld."""
        self._releases, self._game_words = releases, game_words
        self._writings = Writings()
        self._held_posts = defaultdict[str, list[str]](list)  # by writer, their lines that are withheld
        self.unreleased = False  # so far, any line
        self.withheld = False  # that, or any aside
        self.breaks_chain = False  # in an entry of an older format, so that no transcript can be made

    def let_through(self, step: Step) -> Entry:
        written, paths = self._writings.of(step)
        shown = written is not None and self._shows(written, step)
        whole = written is None or (shown and not written.has_asides)
        hidden = [
            path
            for path in paths
            if not (self._game_words if is_in_the_game(path) else shown and (whole or path[0] == "bare"))
        ]
        self.unreleased |= written is not None and not shown
        self.withheld |= not whole
        if not hidden:
            return step.entry
        if step.fight.format >= SEALED_SINCE:
            body = withheld_body(step.entry.body, hidden)
            event = json.loads(body)["event"]
        else:
            self.breaks_chain |= not whole
            body, event = "", withholding(json.loads(step.entry.body)["event"], hidden)
        if written and shown and written.has_asides:
            event["bare"] = written.text
        return step.entry._replace(event=read_event(event), body=body)

    def _shows(self, written: Written, step: Step) -> bool:
        """Say whether a line may be shown. A ruling that quotes a post waits until both are released."""
        event, released = step.entry.event, self._releases.allow(written, step)
        if isinstance(event, ev.Posed | ev.Reacted):
            if isinstance(event, ev.Posed) and not (released or event.part):
                self._held_posts[written.writer].append(squash(without_mark(written.text)))
            return released
        quotes = [quote for quote in map(squash, _QUOTED.findall(written.text)) if quote]
        posts = map("".join, self._held_posts.values())
        return released and not (quotes and any(quote in post for post in posts for quote in quotes))
