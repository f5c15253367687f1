"""The whole check: the file by itself, then against a seal and a player's chat logs."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from gorbot.fights.events import Disputed
from gorbot.fights.journal import Entry
from gorbot.fights.state import Fight
from gorbot.transcripts.chat_check import compare
from gorbot.transcripts.chat_claims import Claims
from gorbot.transcripts.chat_findings import Comparison
from gorbot.transcripts.verify import Opener, Progress, Unsound, Verdict, read_seal, verify_file


class Disagrees(Unsound):
    """The file holds together, but is not what the player saw."""

    def __init__(self, fight: str, comparison: Comparison) -> None:
        super().__init__(f"the transcript of {fight} does not agree with the chat log")
        self.comparison = comparison


@dataclass(frozen=True)
class Checked:
    verdict: Verdict
    seal: str | None  # the one that pins the most
    chat: Comparison | None
    disputed_at: int  # the entry of the last dispute, or 0


def check(
    opener: Opener,
    line: str | None = None,
    logs: Mapping[str, str] | None = None,
    bot: Collection[str] = (),
    me: Collection[str] = (),
    progress: Progress = iter,
) -> Checked:
    """`line` is a seal, or the tagged line that ends in one."""
    seal = None if line is None else read_seal(line)
    claims, disputes = Claims(), [0]
    mentioned = {found for text in (logs or {}).values() for found in re.findall(r"[0-9a-f]{16}\b", text)}
    at_seal: dict[str, Fight] = {}

    def follow(entry: Entry, fight: Fight) -> None:
        if isinstance(entry.event, Disputed):
            disputes.append(entry.n)
        if logs is not None:
            claims.add(entry, fight)
        if entry.seal in mentioned:
            at_seal[entry.seal] = fight

    verdict = verify_file(opener, seal, progress, line, follow)
    chat = None if logs is None else compare(claims, logs, bot, me)
    if chat and chat.mismatches:
        raise Disagrees(verdict.fight.id, chat)
    if chat and chat.seal in at_seal and at_seal[chat.seal].length > (verdict.pinned or 0):
        seal, verdict.pinned_fight = chat.seal, at_seal[chat.seal]
        verdict.pinned = verdict.pinned_fight.length
    return Checked(verdict, seal, chat, disputes[-1])
