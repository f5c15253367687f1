"""Two forgers: a stranger who edits a sealed file, and a host who lies before sealing."""

import json
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import reduce
from hashlib import sha256
from operator import getitem
from unittest.mock import patch

from gorbot.fights.draft import Draft

PRIVATE = (
    "seeded",
    "whispered",
    "locked",
    "committed",
    "briefed",
    "standing",
    "commanded",
    "talked",
    "argued",
)


def rehash(document):
    """Written from docs/transcripts.md alone: it uses nothing of gorbot's."""
    previous = "0" * 64
    for n, entry in enumerate(document["entries"], 1):
        entry["n"] = n
        body = deepcopy({key: value for key, value in entry.items() if key != "hash"})
        for pair in body.get("words", ()):
            (*way, last), salt = pair
            with suppress(LookupError):  # a forger may have changed the path
                holder = reduce(getitem, way, body["event"])
                if len(salt) == 32:
                    pair[1], holder[last] = sha256((salt + holder[last]).encode()).hexdigest(), "[withheld]"
        text = json.dumps(body, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        digest = entry.get("withheld") or sha256(text.encode()).hexdigest()
        private = "withheld" in entry or entry["event"]["kind"] in PRIVATE
        previous = entry["hash"] = sha256((previous + digest + "private" * private).encode()).hexdigest()
    document["head"] = previous
    return document


class DishonestHost:
    """Tampers with a scene's bot. What it makes up is played, announced and sealed like anything else."""

    def __init__(self, scene, number=1):
        self.scene, self._number = scene, number

    def does(self, decision):
        """Make a decision that nobody asked for. It is given the draft."""
        fights = self.scene.app.open_fights

        def act():
            with self.scene.app.transaction.guard("lying"):
                fights.act(fights.find(self.scene.app.networks["test"], self._number), decision)

        return self.scene.during(act)

    def writes(self, *events):
        return self.does(lambda draft: [draft.add(event) for event in events])

    @contextmanager
    def altering(self, kind, **changes):
        """Meanwhile, change the first event of this kind, or the first cause of this step.

        A value may be a function of the true one.
        """
        add, play, told = Draft.add, Draft.play, []

        def altered(true, its_kind):
            if its_kind != kind or told:
                return true
            told.append(true)
            update = {k: v(getattr(true, k)) if callable(v) else v for k, v in changes.items()}
            return true.model_copy(update=update)

        with (
            patch.object(Draft, "add", lambda draft, event: add(draft, altered(event, event.kind))),
            patch.object(Draft, "play", lambda draft, cause: play(draft, altered(cause, cause.step))),
        ):
            yield
        assert told, f"there was no {kind} to alter"

    def close(self):
        """End the fight honestly, if it is not over, so that its whole journal can be had."""
        if not self.scene.fight(self._number).ended:
            self.scene.arrive("Warden", operator=True)
            self.scene.say("Warden", f"!void F{self._number} closing time")
