"""The page under slips of the hand, a keyboard and odd text, and what it offers once a fight is over."""

import re

from playwright.sync_api import expect

from tests.support.ircd import gorbot
from tests.web.play.player import DESKTOP, in_chromium

CUT, PARRY = "cut to head", "parry and lunge"
HTML = '<img src=x onerror="document.title=1"><b>bold</b> &amp; </p><script>alert(1)</script>'


def reach(player, control, key="Tab"):
    """Press a key until a control has the focus, which must show."""
    control.wait_for()
    for _ in range(12):
        if control.evaluate("(control) => control.matches(':focus-visible')"):
            return
        player.page.keyboard.press(key)
    raise AssertionError(f"{key} does not lead to {control}")


@in_chromium
def test_a_duel_is_played_by_keyboard_alone(room, players):
    one, typist = players.new(), players.new(DESKTOP)
    one.walk_in(room, "Invite", "to=2")
    typist.page.goto(link := one.link())
    one.page.goto(link)  # their own, which must not keep them from the fight
    one.sees("This is your own invitation")
    keys = typist.page.keyboard
    reach(typist, typist.box("Your name"))
    keys.insert_text(typist.name)
    keys.press("Enter")
    for number, way, scheme in ((1, "Tab", "light"), (2, "Shift+Tab", "dark")):
        typist.page.emulate_media(color_scheme=scheme)
        typist.is_told(f"round {number}")
        reach(typist, typist.button(PARRY), way)
        keys.press("Enter")
        expect(typist.box("Your action")).to_be_focused()
        one.move(CUT, number)
        one.is_told("Write your action")
        one.pose("A cut.")
        keys.insert_text("A parry.")
        keys.press("Control+Enter")
    typist.ends(f"{typist.name} wins")
    expect(one.page.get_by_text("This is your own invitation")).to_have_count(0)
    reach(typist, typist.button("Check the log"), "Shift+Tab")
    keys.press("Space")
    typist.sees("Sound:")


@in_chromium
def test_a_double_tap_a_stale_tap_and_a_second_tab_do_no_harm_and_yield_asks_first(room, players):
    one, other = players.pair(room, "poses=off")
    other.tap(CUT)
    one.is_told("Choose your move")
    other.is_told("Waiting")
    one.tap(CUT)
    one.is_told("round 2")
    one.button(CUT).hover()
    for half in (one.page.mouse.down, one.page.mouse.up):  # the second of two clicks, after a quick round
        half(click_count=2)

    behind = players.second_tab(one)
    behind.is_told("round 2")
    one.box("Your action").fill("Half a thought")
    expect(behind.box("Your action")).to_have_value("Half a thought")
    held = []
    behind.page.route(
        "**/do",
        lambda route: held.append(route) if route.request.post_data_json.get("seen") else route.continue_(),
    )
    behind.page.reload()
    behind.is_told("round 2")
    one.button(PARRY).dblclick()
    other.move(CUT, 2)
    one.is_told("round 3")
    behind.tap(CUT)
    behind.sees("The fight has moved on")
    behind.is_told("round 3")
    behind.inspect("stale")
    behind.page.goto("about:blank")
    for route in held:  # or Playwright logs an error for it, in whichever test is running by then
        route.abort()
    assert re.findall(r"R(\d)\] locked: (\w+)", one.story.inner_text()) == [("1", "cut"), ("2", "parry")]

    other.tap("Yield")
    other.page.get_by_role("dialog", name="You lose").wait_for()
    other.inspect("question")
    other.tap("No, go back")
    other.move(CUT, 3)
    other.sees("R3] locked")
    other.tap("Yield")
    other.tap("Yes")
    one.ends(f"{one.name} wins")


@in_chromium
def test_typed_html_stays_text_and_the_ending_leads_on(room, players, tmp_path):
    one, guest = players.new(DESKTOP), players.new()
    one.walk_in(room, "Invite", "to=1")
    guest.page.goto(one.link())
    guest.box("Your name").fill("<b>Bosk</b>")
    guest.tap("Accept")
    guest.sees("Give a name that starts with a letter")
    guest.box("Your name").fill(guest.name)
    guest.tap("Accept")
    guest.tap(PARRY)
    guest.say(f"talk {HTML}")
    one.tap(CUT)
    one.is_told("Write your action")
    one.pose("A cut.")
    guest.pose(f"First {HTML}\nSecond, for nobody else.")
    one.ends(f"{guest.name} wins")
    one.inspect("ending")
    fight = one.fight

    guest.tap("Release my writing")
    guest.button("Release all that are listed").wait_for()
    guest.inspect("releasing")
    guest.tap("Release line 1")
    guest.sees(f"Lines of yours released in {fight}: 1.")
    guest.button("Release line 1 (sent)").wait_for()
    guest.tap("Dispute")
    guest.box("What was wrong?").fill("<i>the sun</i> was low")
    guest.inspect("dispute")
    guest.tap("Ask for a ruling")
    one.sees("<i>the sun</i> was low")
    assert (one.times_shown(HTML), guest.times_shown(HTML)) == (2, 3)
    assert not any(player.story.locator("img, b, i, script").count() for player in (one, guest))

    guest.checks_the_log()
    for control, name in (("Save the log", "log.json"), ("Save my record", "record.txt")):
        with guest.page.expect_download() as saving:
            guest.page.get_by_text(control, exact=True).tap()
        saving.value.save_as(tmp_path / name)
    checked = gorbot("verify", tmp_path / "log.json", "--chat", tmp_path / "record.txt")
    assert checked.returncode == 0, checked.stdout + checked.stderr
    guest.page.get_by_role("link", name="Read the log").tap()
    guest.page.wait_for_url(f"**/play/{fight}*")
    guest.sees(f"First {HTML}")
    guest.page.go_back()

    guest.tap("Fight again")
    one.is_told("Do you accept?")
    one.inspect("challenged")
    one.tap("Accept")
    guest.is_told("round 1")
    assert guest.fight != fight


@in_chromium
def test_a_guest_keeps_their_character_comes_back_elsewhere_and_signs_out_everywhere(room, players):
    guest, elsewhere = players.new(), players.new(DESKTOP)
    guest.walk_in(room, "Spar", "to=1 poses=off")
    guest.spars_to_the_end()
    guest.tap("Keep my character")
    guest.sees("I have played here before")
    guest.inspect("phrase")
    elsewhere.page.goto(room.address)
    elsewhere.unfold("I have played here before")
    elsewhere.box("Recovery phrase").fill(guest.story.get_by_role("strong").inner_text())
    elsewhere.tap("Come back")
    elsewhere.ends(f"{guest.fight}: ")
    elsewhere.unfold(f"You are {guest.name}")
    elsewhere.button("Sign out everywhere").scroll_into_view_if_needed()
    elsewhere.inspect("account")
    elsewhere.tap("Sign out everywhere")
    elsewhere.tap("Yes")
    for player in (guest, elsewhere):
        player.box("Your name").wait_for()
    assert guest.name not in elsewhere.page.evaluate("JSON.stringify(localStorage)")


@in_chromium
def test_an_invitation_can_be_declined_and_the_hosts_link_makes_a_proctor(room, players):
    host, guest = players.new(), players.new()
    host.page.goto(re.search(r"http\S+#\w+", room.output)[0])
    host.box("Your name").fill(host.name)
    host.inspect("host")
    host.tap("Be the host")
    host.sees(f"You are {host.name}, the host")
    host.tap("Invite")
    link = host.link()
    host.sees("Under gorbot run, set url in [web]")
    guest.page.goto(link)
    guest.tap("Decline")
    guest.sees(f"{host.name} will be told")
    guest.inspect("declined")
    host.sees("declined it")
    guest.page.goto(link)
    guest.sees("This link has been used")
    guest.inspect("dead link")
