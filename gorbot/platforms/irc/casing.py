"""IRC's three ways to fold the case of a name. A network may change from one to another."""

from collections.abc import Callable

# The case rules that networks use, as what each makes of these characters.
_BRACKETS = "[]\\~"
_FOLDINGS = ("[]\\~", "{}|~", "{}|^")


def folding(fold: Callable[[str], str]) -> str:
    return fold(_BRACKETS)


def other_foldings(name: str, fold: Callable[[str], str]) -> dict[str, str]:
    spelt = {one: name.lower().translate(str.maketrans(_BRACKETS, one)) for one in _FOLDINGS}
    return {one: spelling for one, spelling in spelt.items() if spelling != fold(name)}
