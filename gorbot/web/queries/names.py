"""The names that a reader may look for: those in public fights, and those of characters with a page.

Nothing here ties two characters to one player.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from gorbot.base.text import name_key
from gorbot.web.queries.characters import PROFILE, Profile, is_shown, profile_of
from gorbot.web.queries.fights import PublicFights, among, is_public

TRACED = 20  # the latest fights under a name, which tell whose name it was

_FOUGHT = f"p.role = 'fighter' AND {is_public('p.fight')}"
# Seat `p` is that of result `r`. After a merge one person may hold two seats, and then neither is told apart.
_IS_THEIR_SEAT = """r.fight = p.fight AND (SELECT person FROM characters WHERE id = r.character) = p.person
    AND (SELECT count(*) FROM parties twin WHERE twin.fight = p.fight AND +twin.person = p.person) = 1"""
_MATCHES = "w.word BETWEEN :key AND :key || char(1114111)"
_IN_FIGHTS = f"""
    SELECT DISTINCT w.name_key FROM name_words w WHERE {_MATCHES}
    AND EXISTS (SELECT 1 FROM parties p WHERE p.name_key = w.name_key AND {_FOUGHT}) ORDER BY w.word LIMIT :most"""
_OF_CHARACTERS = f"""
    SELECT DISTINCT {PROFILE} FROM name_words w CROSS JOIN characters c ON c.name_key = w.name_key
    WHERE {_MATCHES} AND c.network IN {among("networks")} AND {is_shown()} ORDER BY w.word LIMIT :most"""
_UNDER_NAME = f"""
    SELECT DISTINCT fight FROM parties p WHERE name_key = :key AND fight >= :first AND fight < :before AND {_FOUGHT}
    ORDER BY fight DESC LIMIT :most"""
_BEARERS = f"""
    SELECT r.character, p.name FROM (
        SELECT * FROM parties p WHERE name_key = :key AND {_FOUGHT} ORDER BY fight DESC LIMIT {TRACED}) p
    CROSS JOIN results r ON {_IS_THEIR_SEAT}"""
_BY_CHARACTER = f"""
    SELECT DISTINCT fight FROM results r WHERE character = :id AND fight >= :first AND fight < :before
    AND {is_public("r.fight")} ORDER BY fight DESC LIMIT :most"""
_BORNE = f"""
    SELECT r.character, p.name FROM results r CROSS JOIN parties p INDEXED BY parties_by_person ON {_IS_THEIR_SEAT}
    WHERE r.fight IN {among("fights")} AND {_FOUGHT} ORDER BY r.fight DESC"""


def former(character: Profile, borne: Sequence[str]) -> list[str]:
    """Keep those of these names that are not the character's own today, each once."""
    others = {name_key(name): name for name in borne}
    return [name for key, name in others.items() if key != name_key(character.name)]


@dataclass(frozen=True)
class PublicNames:
    fights: PublicFights

    def matching(self, typed: str, most: int) -> tuple[list[str], list[Profile]]:
        """Find the names with a word that begins so: the keys of those in fights, and the characters who have one."""
        values = {
            "key": name_key(typed),
            "most": most,
            "networks": [one.network for one in self.fights.channels],
        }
        characters = [profile_of(*row) for row in self.fights.rows(_OF_CHARACTERS, **values)]
        return self.fights.column(_IN_FIGHTS, **values), characters

    def bearers(self, keys: Sequence[str]) -> dict[int, list[str]]:
        """Give each character who has fought in public under any of these names, with those names."""
        return _grouped([row for key in keys for row in self.fights.rows(_BEARERS, key=key)])

    def borne_in(self, fights: list[int]) -> dict[int, list[str]]:
        """Give the names under which each character had a result in these fights, the latest first."""
        return _grouped(self.fights.rows(_BORNE, fights=fights))

    def fights_of(
        self, keys: Sequence[str], characters: Sequence[int], numbers: range, most: int
    ) -> set[int]:
        """Find the newest fights under each of these names, and of each of these characters under any name."""
        values = {"first": numbers.start, "before": numbers.stop, "most": most}
        return {
            *(one for key in keys for one in self.fights.column(_UNDER_NAME, key=key, **values)),
            *(one for id in characters for one in self.fights.column(_BY_CHARACTER, id=id, **values)),
        }


def _grouped(rows: Sequence[tuple[int, str]]) -> dict[int, list[str]]:
    names = defaultdict[int, list[str]](list)
    for character, name in rows:
        names[character].append(name)
    return dict(names)
