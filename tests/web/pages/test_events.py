"""Brackets and titles in Chromium."""

from tests.support.cups import Cup
from tests.web.pages.looking import FAULTS, box, texts


def test_a_running_double_elimination_says_who_meets_whom_by_when_and_who_left_or_yielded(served, browser):
    scene, url = served()
    cup = Cup(scene, 5, "format=double deadline=2d")
    first, second, third, fourth, fifth = cup.seeds
    cup.ready(fourth, fifth)
    scene.round(**{fourth: "thrust", fifth: "cut"})
    scene.say(fifth, "!yield")
    browser.open(f"{url}/tournaments/T1")
    assert texts(browser, "#bout-1 .side") == [f"{fourth} (won) 5", f"{fifth} yielded"]
    assert texts(browser, "#bout-2 p") == [first, fourth, "Bout 2 Due by 17 Jan, 08:00"]
    assert texts(browser, "#bout-4 .side") == [fifth, f"Loser of {second} v {third}"]
    assert texts(browser, ".tree .last .side")[:2] == ["Winner of bout 6", "Winner of bout 7"]
    assert ("To be decided" in browser.text(), browser.value(FAULTS)) == (False, [])
    link = box(browser, "#bout-1 .note a")
    assert min(link["width"], link["height"]) >= 44

    scene.say(third, "!tourney leave")
    browser.open(f"{url}/tournaments/T1")
    assert texts(browser, "#bout-3 .side") == [f"{second} (won)", f"{third} left"]
    assert [one for one in texts(browser, ".entrants li") if "left" in one] == [f"{third} left"]


def test_a_wide_bracket_has_a_cue_and_each_open_tournament_says_how_to_enter_it(served, browser):
    scene, url = served()
    Cup(scene, 33, "format=double", nicks=[f"{a}{b}{a}{b}" for a in "BDFGHK" for b in "aeiouy"])
    scene.say("Op", "!tourney new name=Pair")
    scene.say("Op", "!tourney new name=Late start=2h checkin=30m")
    browser.screen(1280)
    browser.open(f"{url}/tournaments/T1")
    assert texts(browser, ".cue") == [f"Scroll sideways for all {n} rounds →" for n in (7, 10)]
    assert box(browser, ".cue")["width"] > 900 and box(browser, ".cue")["right"] < 1280

    browser.open(f"{url}/tournaments/T3")
    join, check_in = texts(browser, ".notice code")
    assert "Check-in opens 30m before the start" in browser.text(".notice")
    assert "Late" in scene.say("Vika", join).text
    scene.wait("100m")
    assert "checked in" in scene.say("Vika", check_in).text
    for nick in ("Marcus", "Tarl"):
        scene.say(nick, "!tourney join T2")
    scene.say("Op", "!tourney start T2")
    browser.open(f"{url}/tournaments/T2")
    assert box(browser, ".cue")["width"] == 0


def test_a_final_says_that_it_is_one_and_a_title_says_where_it_was_won_and_who_is_next(served, browser):
    scene, url = served()
    scene.say("Op", "!title new Belt poses=off")
    cup = Cup(scene, 2, "prize=Belt")
    cup.play_out()
    browser.open(f"{url}/fights/F1")
    assert browser.text(".lede").endswith("Final of Cup.")
    for nick in (cup.seeds[1], "Hushnick"):
        scene.say(nick, "!title challenge Belt")
    browser.open(f"{url}/titles/C1")
    assert browser.text(".entries .note").endswith("Won in Cup.")
    assert texts(browser, ".leaders li") == [f"{cup.seeds[1]} next", "Someone with no published result"]
    assert browser.value(FAULTS) == []
