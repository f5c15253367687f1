"""Finding people in Chromium: the search, a character's page, and the ladder."""

from gorbot.store.listings import Listings
from gorbot.web.pages import search
from tests.support.cups import Cup
from tests.web.pages.looking import FAULTS, texts


def fights(tab, within=".fights"):
    return [int(note.split()[0][1:]) for note in texts(tab, f"{within} .note")]


def choose(tab, kind, label):
    links = f"[...document.querySelectorAll('nav[aria-label={kind}] a')]"
    tab.value(f"{links}.find((one) => one.textContent === {label!r}).focus()")
    tab.follow(":focus")


def test_a_search_finds_a_character_by_any_word_of_any_public_name(served, browser, monkeypatch):
    scene, url = served()
    for nick in ("Telima", "CastelMarcus", "Hushfoe", "Hushgone"):
        scene.arrive(nick)
    scene.say("Tarl", "!char new Tarl Cabot")
    scene.beat("Tarl", "Telima")
    scene.wait("2d")
    scene.beat("Telima", "CastelMarcus")
    scene.say("Tarl", "!char rename Hushname")
    scene.beat("Tarl", "Hushfoe", channel="#docks")
    scene.say("Tarl", "!char rename Bosk")
    scene.beat("Tarl", "Vika")
    scene.say("Tarl", "!char new Kuurus")
    scene.beat("Tarl", "Hushgone")
    scene.msg("Hushgone", "forget me")
    scene.say("Tarl", "!duel Vika")
    scene.say("Vika", "!accept")

    def found(asked):
        browser.open(f"{url}/fights?name={asked}")
        return fights(browser), texts(browser, ".names li")

    browser.open(f"{url}/fights")
    browser.paste("[name=name]", "tel")
    browser.paste("[name=to]", "2027-01-16")
    browser.follow("form button")
    assert (fights(browser), browser.value(FAULTS)) == ([1], [])
    assert found("tel") == ([2, 1], ["Telima"])
    assert found("marcus") == ([2], ["CastelMarcus"])
    assert found("Cabot") == found("tarl+cab") == ([4, 1], ["Bosk formerly Tarl Cabot"])
    assert found("Bosk") == ([4, 1], ["Bosk"])
    assert found("Kuurus") == ([6], [])  # nothing ties this character to its player's other
    assert found("hush") == ([], [])
    browser.open(f"{url}/characters/1")
    assert texts(browser, "h1, .lede") == ["Bosk", "Formerly Tarl Cabot."]
    assert "Kuurus" not in browser.text()
    monkeypatch.setattr(search, "NAMES", 1)
    found("t")
    assert "Type more of the name" in browser.text(".notice")


def test_a_characters_page_has_every_rival_their_present_doings_and_the_seasons_rating(served, browser):
    scene, url = served()
    scene.beat("Marcus", "Vika")
    scene.say("Op", "!season new Spring")
    for letter in "ABCDEFGHIJKLMN":
        scene.arrive(f"Foe{letter * 3}")
        scene.beat("Marcus", f"Foe{letter * 3}")
    scene.say("Vika", "!char rename Elinor")
    scene.beat("Marcus", "Tarl")
    cup = Cup(scene, 2, nicks=("Marcus", "Tarl"))
    cup.ready("Marcus", "Tarl")

    browser.open(f"{url}/ladder")
    rating = browser.text("tbody tr .figure")
    browser.follow("tbody a")
    rivals = texts(browser, "[aria-labelledby=rivals] tbody th")
    assert (len(rivals), rivals[0]) == (16, "Elinor formerly Vika")
    stats = texts(browser, ".stats div")
    assert stats[-1] == f"SPRING RATING {rating}" and not stats[-2].endswith(rating)
    listed = texts(browser, "[aria-labelledby=fights] .note")
    unrated = [Listings(scene.app.db).is_unrated(number) for number in range(16, 0, -1)]
    assert ["unrated" in note for note in listed] == unrated and set(unrated) == {True, False}
    assert (fights(browser, "[aria-labelledby=now]"), browser.value(FAULTS)) == ([17], [])
    browser.follow("[aria-labelledby=entered] a")
    assert browser.text("h1") == "Cup"


def test_a_season_has_its_own_names_and_cities_and_a_chosen_city_is_kept(served, browser):
    scene, url = served()
    for name, city in (("Marcus", "Cos"), ("Tarl", "Treve"), ("Vika", "Ar")):
        scene.say(name, f"!char new {name} city={city}")
    scene.beat("Vika", "Tarl")
    scene.say("Op", "!season new Spring")
    scene.beat("Marcus", "Tarl")
    scene.say("Op", "!season new Summer")
    scene.say("Marcus", "!char rename Rask city=Ar")
    scene.beat("Tarl", "Vika")
    scene.beat("Marcus", "Tarl", "rules=classic")

    def shown():
        return texts(browser, ".ladder tbody th"), texts(browser, ".cities tbody tr")

    browser.open(f"{url}/ladder")
    assert shown() == (["Tarl Treve", "Vika Ar"], ["Ar 1 1 0", "Treve 1 1 0"])
    choose(browser, "Season", "preseason")
    assert shown() == (["Vika Ar", "Tarl Treve"], ["Ar 1 0 0", "Treve 0 1 0"])
    choose(browser, "Season", "Spring")
    assert shown() == (["Marcus Cos", "Tarl Treve"], ["Cos 1 0 0", "Treve 0 1 0"])
    choose(browser, "City", "Cos")
    assert shown()[0] == ["Marcus Cos"]
    choose(browser, "Season", "Summer")
    assert "Nobody from that city" in browser.text()
    choose(browser, "City", "Ar")
    choose(browser, "Rules", "classic")
    assert (shown()[0], texts(browser, ".filters [aria-current]")) == (
        ["Rask Ar"],
        ["classic", "Summer", "Ar"],
    )
