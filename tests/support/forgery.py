"""What a stranger could write from docs/transcripts.md alone: it uses nothing of gorbot's."""

import json
from hashlib import sha256

PRIVATE = ("seeded", "whispered", "locked", "committed", "briefed", "standing", "talked")


def rehash(document):
    previous = "0" * 64
    for n, entry in enumerate(document["entries"], 1):
        entry["n"] = n
        body = {key: value for key, value in entry.items() if key != "hash"}
        text = json.dumps(body, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        digest = entry.get("withheld") or sha256(text.encode()).hexdigest()
        private = "withheld" in entry or entry["event"]["kind"] in PRIVATE
        previous = entry["hash"] = sha256((previous + digest + "private" * private).encode()).hexdigest()
    document["head"] = previous
    return document
