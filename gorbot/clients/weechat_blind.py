"""A WeeChat script for gorbot's blind fights: `/blind cut` commits, and reveals when the bot has posted it.

Put it in WeeChat's python/autoload folder. It needs nothing but WeeChat, and so repeats the shipped moves.
"""

from __future__ import annotations

import json
import os
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

MAX_TEXT = 350  # bytes, so that the reveal fits in one IRC line
MAX_FIGHTS = 100
PATIENCE = 60  # seconds for which a move waits for the score

_DUEL = "(?:cut(?: to head)?|parry(?: and lunge)?|(?:stop )?thrust)"
_ACTION = "(?:strike|parry|dodge)"
_WING = "(?:(?:left|right)(?: flank)?|center|centre)"
_TACTIC = (
    "retreat|flee|(?:all-out offensive|offensive|neutral|defensive|hold ground)"
    "(?:,? (?:stand|close(?: to [1-9][0-9]{0,2})?))?(?:,? melee)?"
)
_GOR = (f"{_DUEL}(?: and flee)?", "cut, parry or thrust, perhaps with: and flee")
_SPLIT = ("[0-9]{1,3}/[0-9]{1,3}", "Attack/Defence, such as 5/3")
MOVES = {
    "gor": _GOR,
    "classic": _GOR,
    "naval": (_DUEL, "cut, parry or thrust"),
    "battle": (_WING, "left, center or right"),
    "anorak-a": (f"{_ACTION} (?:twice|(?:and )?{_ACTION})", "two of strike, parry and dodge"),
    "anorak-c": _SPLIT,
    "anorak-d": _SPLIT,
    "heroic": (_TACTIC, "all-out offensive, offensive, neutral, defensive, hold ground, retreat or flee"),
}
_UNAIMED = re.compile(r".*flee|retreat|(?:parry|dodge) (?!.*strike).*")
_COLOUR = re.compile(r"\x03(?:[0-9]{1,2}(?:,[0-9]{1,2})?)?|[\x00-\x1f]")
_TAG = re.compile(r".*\[(F[0-9]{1,9}) (over|[RP][0-9]{1,9})\] (.*)")
_SCORE = re.compile(r"(.+?) (-?[0-9][0-9+/]*(?: \(.*\))?|\w+ ship(?: .*)?)")
_POINTS = re.compile(r"(?:Your|([^.:]+): your) MOVE is your ([0-9]+) split[^.]*?(?:at least ([0-9]+))?, such")


class Problem(Exception):
    """What the player should do instead."""


@dataclass
class Fight:
    """A fight as one speaker tells it. Anyone can type a tagged line, so each speaker has their own."""

    server: str
    channel: str
    speaker: str  # nick!user@host
    id: str
    terms: dict[str, str] = field(default_factory=dict)
    round: int = 0
    labels: list[str] = field(default_factory=list)
    name: str = ""
    points: dict[str, list[int]] = field(default_factory=dict)  # to split, and the least Attack
    broken: dict[str, int] = field(default_factory=dict)  # the round in which each must retreat
    texts: dict[str, str] = field(default_factory=dict)  # this round's, by commitment
    receipt: str = ""  # "committed" or "locked"
    attempt: int = 1  # at this round, which a slip may void
    parts: list[str] = field(default_factory=list)  # of a tagged line that has not reached its seal
    lead: str = ""  # the speaker's last untagged lines, since a prompt may be cut in two
    fresh: bool = False  # nothing can have changed since the last score

    @property
    def nick(self) -> str:
        return self.speaker.partition("!")[0]

    @property
    def fighters(self) -> list[str]:
        return list(dict.fromkeys(label.partition("/")[0] for label in self.labels))

    def reach(self, number: int) -> None:
        if number > self.round:
            self.round, self.texts, self.receipt, self.attempt = number, {}, "", 1
        self.fresh = self.fresh or number == self.round


def find(typed: str, options: list[str]) -> str:
    return next((option for option in options if option.casefold() == typed.casefold()), "")


def checked(fight: Fight, typed: str) -> str:
    """The move, if the rules will read it."""
    rules = fight.terms.get("rules", "")
    if rules not in MOVES:
        raise Problem(
            f"I do not know the moves of {fight.id}. Name its rules with /blind rules NAME ({', '.join(MOVES)}),"
            " or check the spelling yourself and use /blind -force MOVE."
        )
    others = [label for label in fight.labels if label.partition("/")[0] != fight.name]
    units = [label.partition("/")[2] for label in fight.labels if label.startswith(fight.name + "/")]
    if rules != "battle" or not units:
        return _aimed(fight, typed, others)
    orders = {}
    for clause in map(str.strip, typed.split(";")):
        unit = max((u for u in units if clause.lower().startswith(u.lower() + " ")), key=len, default="")
        order = _aimed(fight, clause[len(unit) :].strip(), others)
        orders[unit] = f"{unit} {order}".strip()
    if "" not in orders and len(orders) < len(units):
        raise Problem(f"Give an order to each of {', '.join(units)}, with ; between them.")
    return "; ".join(orders.values())


def _aimed(fight: Fight, typed: str, others: list[str]) -> str:
    pattern, options = MOVES[fight.terms["rules"]]
    typed = re.sub(r"( at .+)( and flee)$", r"\2\1", typed.lower())
    move, _, named = typed.partition(" at ")
    if not re.fullmatch(pattern, move):
        raise Problem(f"Nothing was sent. Give {options}. For any other wording: /blind -force MOVE")
    if fight.broken.get(fight.name) == fight.round and move not in ("retreat", "flee"):
        raise Problem("Your morale has broken, so your move must be retreat or flee.")
    if "/" in move:
        attack, defence = map(int, move.split("/"))
        total, least = fight.points.get(fight.name) or fight.points.get("") or (0, 0)
        if not total and attack + defence != 100:
            raise Problem("I have not seen how many points you have. Give shares of 100, such as 60/40.")
        if total and (attack + defence != total or attack < least):
            raise Problem(f"Split exactly {total} points, with Attack at least {least}.")
    by_unit = [label for label in others if label.lower().endswith("/" + named)]
    target = find(named, others) or (by_unit[0] if len(by_unit) == 1 else "")
    if not target and (named or (len(others) > 1 and not _UNAIMED.fullmatch(move))):
        raise Problem(f"Nothing was sent. Add at NAME, for an enemy among: {', '.join(others)}.")
    return re.sub("( and flee)?$", lambda end: f" at {target}{end[0]}", move, count=1) if target else move


class Blind:
    """All of the script but WeeChat itself. `send` takes a server, a nick or channel, and the text."""

    def __init__(
        self, path: Path, send: Callable[[str, str, str], None], show: Callable[[str], None]
    ) -> None:
        self.path, self.send, self.show = path, send, show
        self.fights: list[Fight] = []
        self.bots: dict[str, str] = {}  # the trusted speaker, by "server channel"
        self.waiting: tuple[Fight, str, str, float] | None = None
        try:
            kept = json.loads(path.read_text(encoding="utf-8"))
            self.fights = [Fight(**{**fight, "fresh": False, "parts": []}) for fight in kept["fights"]]
            self.bots = dict(kept["bots"])
        except FileNotFoundError:
            pass
        except (OSError, ValueError, KeyError, TypeError):
            path.replace(path.with_suffix(".damaged"))
            show(
                f"{path} is damaged. It is now {path.stem}.damaged: look there for a text to reveal by hand."
            )

    def save(self) -> None:
        draft = self.path.with_suffix(".new")
        try:
            draft.unlink(missing_ok=True)
            with open(
                draft, "x", encoding="utf-8", opener=lambda name, how: os.open(name, how, 0o600)
            ) as file:
                json.dump({"bots": self.bots, "fights": [asdict(fight) for fight in self.fights]}, file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path)
        except OSError as error:
            raise Problem(
                f"Cannot write {self.path}: {error.strerror}. Nothing is committed until I can."
            ) from None

    def trusts(self, fight: Fight) -> bool:
        return self.bots.get(f"{fight.server} {fight.channel}") == fight.speaker

    def ask_score(self, fight: Fight) -> None:
        self.send(fight.server, fight.channel, f"{fight.nick}: score {fight.id}")

    def joined(self, server: str, channel: str) -> None:
        """Lines were missed, and the commitments or a voided round may be among them."""
        for fight in self.fights:
            if (fight.server, fight.channel) == (server, channel.lower()):
                fight.fresh = False
                if fight.texts and self.trusts(fight):
                    self.ask_score(fight)

    def hear(self, server: str, channel: str, speaker: str, line: str) -> None:
        """`channel` is empty for a private message."""
        line, channel = _COLOUR.sub("", line).strip(), channel.lower()
        if line.startswith("[relayed] "):  # a player's words, which the bot only repeats
            return
        tag, terms = _TAG.fullmatch(line), re.search(r"\((F[0-9]{1,9}): (rules=[^)]*)", line)
        told = {f.id: f for f in self.fights if (f.server, f.speaker) == (server, speaker)}
        if not channel:
            receipt = tag and re.match("(committed|locked): ", tag[3])
            if tag and receipt and (fight := told.get(tag[1])) and tag[2] == f"R{fight.round}":
                fight.receipt = receipt[1]
            return
        for named in {found[1] for found in (tag, terms) if found} - set(told):
            told[named] = Fight(server, channel, speaker, named)
            self.fights.append(told[named])
            if len(self.fights) > MAX_FIGHTS:
                self.fights.remove(min(self.fights[:-1], key=lambda f: (bool(f.texts), self.trusts(f))))
        if terms:
            told[terms[1]].terms = dict(re.findall(r"(\w+)=(\S+)", terms[2]))
        for fight in told.values():
            if fight.channel == channel and re.search(rf"\b{fight.id}\b", line):
                self._follow(fight, line, tag if tag and tag[1] == fight.id else None)
            fight.lead = "" if tag else f"{fight.lead} {line}"[-1000:]

    def _follow(self, fight: Fight, line: str, tag: re.Match[str] | None) -> None:
        self.fights.sort(key=lambda other: other is fight)
        if tag is None:
            fight.fresh = False  # someone may have come or gone
        elif tag[2] == "over":
            self.fights.remove(fight)
        elif tag[3].startswith("reveal: "):
            self._posted(fight, tag[2], tag[3][len("reveal: ") :].split(" | "))
        elif attempt := re.fullmatch("afresh: try ([0-9]{1,9})", tag[3]):
            self._voided(fight, tag[2], int(attempt[1]))
        elif not tag[3].startswith("write: "):
            self._scored(fight, tag[2], tag[3].split(" | "))
        number, _, prompt = f"{fight.lead} {line}".rpartition(f'"{fight.id} R')[2].partition(" YOURNAME")
        if tag and " | seal " in tag[3] and re.fullmatch("[0-9]{1,9}", number):
            fight.reach(int(number))  # at sea, the tag may give a post and not a round
            for name, total, least in _POINTS.findall(prompt):
                fight.points[name.strip()] = [int(total), int(least or 0)]
            for name in re.findall(r"([^.:]+): your only MOVE", prompt):
                fight.broken[name.strip()] = int(number)
        if self.trusts(fight) or "blind" in fight.terms:
            self.save()
        if self.waiting and self.waiting[0] is fight and fight.fresh:
            (_, nick, move, since), self.waiting = self.waiting, None
            if time.monotonic() - since > PATIENCE:
                raise Problem("The score came too late, so nothing was sent. Give your move again.")
            self._commit(fight, nick, move)

    def _voided(self, fight: Fight, mark: str, attempt: int) -> None:
        """Drop the old secret, which the host may have seen. The score repeats this line, so count the tries."""
        if mark == f"R{fight.round}" and attempt > fight.attempt:
            if fight.texts:
                self.show(f"{fight.id} {mark} is void. Give your move again: /blind MOVE")
            fight.attempt, fight.texts, fight.receipt = attempt, {}, ""

    def _scored(self, fight: Fight, mark: str, parts: list[str]) -> None:
        if not parts[-1].startswith("seal "):
            fight.fresh = False
            fight.parts = [*fight.parts, *parts][-200:] if mark[0] == "R" else []
            return
        scores = [score for part in (*fight.parts, *parts[:-1]) if (score := _SCORE.fullmatch(part))]
        fight.parts = []
        if mark[0] == "P" or int(mark[1:]) + 1 >= fight.round:
            counts_down = "stakes" in fight.terms and fight.terms.get("count") != "up"  # so that 0 is out
            fight.labels = [score[1] for score in scores if score[2] != "0" or not counts_down]
        # A repeated score may come without the prompt, so it will do only as the answer to one asked for.
        if mark[0] == "R" and (int(mark[1:]) >= fight.round or self.waiting):
            fight.reach(int(mark[1:]) + 1)

    def _posted(self, fight: Fight, mark: str, parts: list[str]) -> None:
        """Only the last part has the seal, and until then a commitment could still be added."""
        fight.parts = [*fight.parts, *parts][-200:]
        if not parts[-1].startswith("seal "):
            return
        posted, fight.parts = fight.parts, []
        for commitment, text in fight.texts.items():
            mine = f"{fight.name} {commitment}" in posted and mark == f"R{fight.round}"
            if mine and self.trusts(fight) and fight.receipt != "locked":
                self.send(fight.server, fight.nick, f"reveal {text}")
        for own in self.fights:
            if own.speaker != fight.speaker and any(f"{own.name} {c}" in posted for c in own.texts):
                self.show(f"{fight.speaker} posted your commitment, but is not the bot, so I did not reveal.")

    def command(self, server: str, channel: str, nick: str, typed: str) -> None:
        """`channel` is empty outside a channel's window."""
        named, typed = re.findall(r"(?i)^(?:(F[0-9]{1,9})(?: |$))?(.*)", " ".join(typed.split()))[0]
        word, _, rest = typed.partition(" ")
        seen = [f for f in self.fights if f.server == server and channel.lower() in ("", f.channel)]
        if word == "bot":
            self._trust([fight for fight in seen if fight.nick.lower() == rest.lower()], seen)
            return
        fight = self._meant([f for f in seen if named.upper() in ("", f.id)], nick)
        if word == "name":
            if not find(rest, fight.fighters):
                raise Problem(
                    f"Give one of: {', '.join(fight.fighters)}. If you are new to it, say !score first."
                )
            fight.name = find(rest, fight.fighters)
        elif word == "rules":
            if rest.lower() not in MOVES:
                raise Problem(f"Give one of: {', '.join(MOVES)}.")
            fight.terms.update(rules=rest.lower(), blind="on")
        elif typed and fight.fresh:
            self._commit(fight, nick, typed)
            return
        else:
            self.waiting = (fight, nick, typed, time.monotonic()) if typed else None
            self.ask_score(fight)
        self.save()
        self.show(f"{fight.id} R{fight.round}, by {fight.nick}: {fight.receipt or 'no move is in yet'}.")

    def _trust(self, spoken: list[Fight], seen: list[Fight]) -> None:
        if not spoken:
            raise Problem("I have seen no tagged line from that nick here. Say !score, and try again.")
        new = spoken[-1]  # the nick's latest holder
        spoken = [fight for fight in spoken if fight.speaker == new.speaker]
        for fight in [f for f in seen if self.trusts(f) and f not in spoken and f.channel == new.channel]:
            self.fights = [f for f in self.fights if f not in spoken or f.id != fight.id]
            fight.speaker, fight.fresh = new.speaker, False  # the same bot, under a new nick or host
        self.bots[f"{new.server} {new.channel}"] = new.speaker
        self.save()
        self.show(f"The bot in {new.channel} is {new.speaker}.")
        self.joined(new.server, new.channel)

    def _meant(self, seen: list[Fight], nick: str) -> Fight:
        fights = [f for f in seen if self.trusts(f) or f"{f.server} {f.channel}" not in self.bots]
        if len(speakers := {fight.speaker for fight in fights}) > 1 or (seen and not fights):
            listed = ", ".join(sorted(speakers or {fight.speaker for fight in seen}))
            raise Problem(f"Which is the bot: {listed}? Say /blind bot NICK, then your move again.")
        fights = [fight for fight in fights if "blind" in fight.terms or not fight.terms]
        fights = [fight for fight in fights if fight.name or find(nick, fight.fighters)] or fights
        if not fights:
            raise Problem("I have seen no blind fight here. Say !score in its channel, and try again there.")
        if len(fights) > 1:
            raise Problem(f"Which fight: {', '.join(f.id for f in fights)}? Put it first: /blind F12 MOVE")
        return fights[0]

    def _commit(self, fight: Fight, nick: str, typed: str) -> None:
        fight.name = fight.name or find(nick, fight.fighters)
        if not fight.name:
            raise Problem(
                f"Which are you: {', '.join(fight.fighters)}? Say /blind name NAME, then your move."
            )
        if fight.receipt:
            raise Problem(f"Your move for {fight.id} R{fight.round} is in, and cannot be changed.")
        forced = typed.startswith("-force ")
        move = typed[len("-force ") :] if forced else checked(fight, typed)
        text = f"{fight.id} R{fight.round} {fight.name} {move} {secrets.token_hex(16)}"
        if len(text.encode()) > MAX_TEXT:
            raise Problem(
                f"That is too long to reveal in one line of {MAX_TEXT} bytes. Order units together."
            )
        commitment = sha256(text.encode()).hexdigest()
        fight.texts[commitment] = text  # an earlier one stays, in case it was only its receipt that was lost
        self.bots[f"{fight.server} {fight.channel}"] = fight.speaker
        self.save()
        self.send(fight.server, fight.nick, f"commit {commitment}")
        self.show(f"{fight.id} R{fight.round}: sent {fight.nick} a commitment to {move}. I will reveal it.")


def _show(text: str) -> None:
    weechat.prnt(weechat.current_buffer(), f"blind\t{text}")


def _send(server: str, target: str, text: str) -> None:
    weechat.command(weechat.buffer_search("irc", f"server.{server}"), f"/msg {target} {text}")


def _attempt(action: Callable[..., None], *arguments: str) -> Any:
    try:
        action(*arguments)
    except Problem as problem:
        _show(str(problem))
    return weechat.WEECHAT_RC_OK


def on_command(_: str, buffer: str, typed: str) -> Any:
    server, kind, channel = (
        weechat.buffer_get_string(buffer, f"localvar_{key}") for key in ("server", "type", "channel")
    )
    nick = weechat.info_get("irc_nick", server)
    return _attempt(blind.command, server, channel if kind == "channel" else "", nick, typed)


def on_line(_: str, signal: str, line: str | bytes) -> Any:
    server = signal.partition(",")[0]
    text = line.decode(errors="replace") if isinstance(line, bytes) else line
    if parsed := re.fullmatch(r"(?:@\S+ )?:(\S+) (PRIVMSG|JOIN) :?(\S+)(?: :?(.*))?", text):
        speaker, verb, target, said = parsed.groups("")
        own = weechat.info_get("irc_nick", server).lower()
        if speaker.partition("!")[0].lower() == own:
            if verb == "JOIN":
                return _attempt(blind.joined, server, target)
        elif verb == "PRIVMSG":
            return _attempt(blind.hear, server, "" if target.lower() == own else target, speaker, said)
    return weechat.WEECHAT_RC_OK


HELP = """MOVE: commit to this move, such as cut, thrust at Tarl, or 5/3
-force MOVE: the same, without checking the spelling
bot NICK, name NAME, rules NAME: answer what the script could not work out
With nothing: ask for the score, and reveal if that is due"""

if __name__ == "__main__":
    import weechat  # type: ignore[import-not-found]

    weechat.register("blind", "gorbot", "1", "", "Blind moves for gorbot", "", "")
    home = weechat.info_get("weechat_data_dir", "") or weechat.info_get("weechat_dir", "")
    blind = Blind(Path(home) / "blind.json", _send, _show)
    weechat.hook_command("blind", "make a blind move", "[F12] MOVE", HELP, "bot|name|rules", "on_command", "")
    for heard in ("privmsg", "join"):
        weechat.hook_signal(f"*,irc_in2_{heard}", "on_line", "")
