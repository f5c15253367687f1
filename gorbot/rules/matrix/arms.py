"""Sorting fighters by weapon and mount, to choose the words of the narration. It never touches the score."""

import re
from functools import lru_cache

from gorbot.base.text import words
from gorbot.rules.matrix.state import MatrixFighter

# Each is matched against a whole word, less any plural.
_KINDS = {
    "bow": r"(?:long|short|cross|horn|great|war|horse|self)?bow|arbalest|arrow",
    "blade": r"\w*(?:sword|blade|knife|knive)|dagger|dirk|gladius|quiva|scimitar|sab(?:re|er)|cutlass|rapier|"
    r"katana|falchion|claymore|machete|stiletto|sae?ax|seax|tanto|steel",
    "spear": r"\w*spear|lance|pike|trident|javelin|harpoon|pitchfork|assegai|glaive|halberd",
    "haft": r"\w*(?:axe|hammer|staff|club)|(?:battle|war|pole)?ax|hatchet|mace|maul|cudgel|stave|stick|mattock|"
    r"pick|flail|oar|tomahawk|mallet|bludgeon|morningstar",
    "hands": r"(?:bare)?(?:hand|fist|knuckle)|barehanded|unarmed|none|nothing|gauntlet|cestus|cesti|feet|elbow",
    "beast": r"claw|talon|fang|teeth|tooth|jaw|beak|tusk|horn|paw|hoof|hoove",
}
_AFTERTHOUGHT = re.compile(r" (?:and|of|with|from|in|called|named) ")
_SHIELD = re.compile(r" (?:and|with|&) (?:\w+ )?(?:shield|buckler)$|^(?:shield|buckler) (?:and|&) ", re.I)
_MADE = {"steel", "iron", "bronze", "fighting"}


@lru_cache(maxsize=1024)
def weapon_kind(weapon: str) -> str:
    """Give a weapon's kind. The last known word decides `hand axe`, and the first weapon `axe and dagger`."""
    for phrase in _AFTERTHOUGHT.split(" ".join(words(weapon))):
        parts = phrase.split()
        for word in reversed(parts):
            for kind, pattern in _KINDS.items():
                if re.fullmatch(f"(?:{pattern})(?:e?s)?", word):
                    # "steel whip" is no blade, nor "hand net" a fist, nor are "steel claws" a beast's.
                    describes = word != parts[-1] and (kind in ("hands", "beast") or word == "steel")
                    if not describes:
                        return "plain" if kind == "beast" and _MADE & set(parts) else kind
    return "plain"


def is_a_weapon(word: str) -> bool:
    """Say whether the rules know this word for a weapon. One with hyphens goes by its last part."""
    last = "".join(words(word)[-1:])
    return any(re.fullmatch(f"(?:{pattern})(?:e?s)?", last) for pattern in _KINDS.values())


def manner(fighter: MatrixFighter) -> str:
    """Give the section of arms.toml or beasts.toml that narrates this fighter."""
    if fighter.mount_points:
        return "flier" if "tarn" in words(fighter.mount) else "rider"
    return weapon_kind(fighter.weapon)


def striking_manner(fighter: MatrixFighter) -> str:
    """Give the section that narrates this fighter's blows. A bow or a fist keeps its own, even in the saddle."""
    kind = weapon_kind(fighter.weapon)
    return kind if kind in ("bow", "hands") else manner(fighter)


def bearing(fighter: MatrixFighter) -> str:
    """Give the section that narrates how this fighter dodges and runs: rider, beast or foot."""
    return {"flier": "rider", "rider": "rider", "beast": "beast"}.get(manner(fighter), "foot")


def has_shield(fighter: MatrixFighter) -> bool:
    return bool(_SHIELD.search(fighter.weapon))


def wielded(fighter: MatrixFighter) -> str:
    """Give what a fighter strikes with: the sword of `sword and shield`."""
    return _SHIELD.sub("", fighter.weapon) or fighter.weapon


def article(thing: str) -> str:
    """Give `a`, `an` or `bare`, or nothing before a plural, a number or a name."""
    first = _AFTERTHOUGHT.split(thing)[0]
    if thing in ("fists", "hands"):
        return "bare"
    if re.search(
        r"[^su]s$|teeth$|feet$|^(?:two|three|twin|his|her|their|\d)\b|['’]s\b|^[A-Z]\S*(?: [A-Z]\S*)*$", first
    ):
        return ""
    return "an" if re.match("[aeiou]", thing, re.IGNORECASE) else "a"
