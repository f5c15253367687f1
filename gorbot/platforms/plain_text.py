"""Keeping what a person wrote from passing for anything else, on any platform."""

import re

CONTROLS = r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"

_LIKE_A_TAG = re.compile(r"[(\[](?=(?:[^\w(\[]|_)*[FTCS](?:[^\w(\[]|_)*\d)", re.IGNORECASE)


def without_controls(text: str) -> str:
    return re.sub(CONTROLS, "", text)


def without_tags(text: str) -> str:
    """Spoil whatever looks like one of the bot's tags, in words that the bot relays."""
    return _LIKE_A_TAG.sub("{", text)
