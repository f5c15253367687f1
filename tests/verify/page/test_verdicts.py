"""The three answers, from Python and from the page, over one set of cases."""

import random
from functools import cache

import pytest

from tests.support.discord_cases import CASES
from tests.support.discord_copies import STYLES, DiscordScene, copied
from tests.support.honest_fights import CONTESTS, honest_fight
from tests.support.manglings import mangled
from tests.support.verdicts import SOUND, UNSOUND, Case


@cache
def answered(name):
    """Each case, with what Python tells of it."""
    return [(case, word, words, case.in_python()) for case, word, words in CASES[name]()]


@pytest.mark.parametrize("name", CASES)
def test_each_case_has_its_answer(name):
    for number, (_, word, words, told) in enumerate(answered(name)):
        assert (told.word, words in told.text) == (word, True), (number, told)


@pytest.mark.parametrize("name", CASES)
def test_the_page_says_just_the_same(page, name):
    for case, _, _, told in answered(name):
        assert page.told(case) == told


def honest_cases(contest, logs):
    """Each with whether its log is whole."""
    fight = honest_fight(contest, CONTESTS.index(contest))
    for seed in range(logs):
        chance, me, whole = random.Random(f"{contest} {seed}"), ("Marcus", "Tarl")[seed % 2], seed % 4 < 2
        yield Case(fight.file, mangled(fight.seen, fight.userhosts[me], chance, whole), (me,)), whole


@pytest.mark.parametrize("contest", CONTESTS)
def test_no_honest_log_is_accused_however_mangled_and_a_whole_one_is_sound(contest):
    for number, (case, whole) in enumerate(honest_cases(contest, 16)):
        told = case.in_python()
        assert told.word == SOUND if whole else told.word != UNSOUND, (number, told)


@pytest.mark.parametrize("contest", CONTESTS)
def test_an_honest_copy_of_discords_window_is_sound_in_both(page, contest):
    number = CONTESTS.index(contest)
    fight = honest_fight(contest, number, DiscordScene)
    for style in (list(STYLES) * 3)[number : number + 2]:
        case = Case(fight.file, {"copied.txt": copied(fight.seen, "Tarl", style)})
        told = case.in_python()
        assert told.word == SOUND, (style, told)
        assert page.told(case) == told


@pytest.mark.parametrize("contest", CONTESTS)
def test_the_page_agrees_on_mangled_logs(page, contest):
    for case, _ in honest_cases(contest, 4):
        assert page.told(case) == case.in_python()
