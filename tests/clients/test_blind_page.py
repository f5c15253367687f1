"""The blind page in Chromium: whatever it can make, the bot reads."""

import json
import re
from contextlib import closing
from hashlib import sha256
from importlib.resources import files

import pytest
from typer.testing import CliRunner

from gorbot.base.notes import Refusal
from gorbot.cli import app
from gorbot.fights.moves import read_reveal
from gorbot.fights.state import Commitment
from gorbot.wording.catalogue import standard
from tests.fights.test_blind_dice import commit, commitment, grapple, post
from tests.support.browser import Tab
from tests.support.ircd import gorbot
from tests.support.scene import Scene

USER = """<script>
function set(id, value) {
  field(id)[typeof value === "boolean" ? "checked" : "value"] = value;
  field(id).dispatchEvent(new Event("input", {bubbles: true}));
}
const buttons = () => [...field("moves").children];
const press = text => buttons().find(button => button.textContent === text).click();
const lines = () => [field("commit").value, field("reveal").value];
// Every button, under every setting of the boxes and lists that are showing.
function everything(ids) {
  if (!ids.length) return buttons().map(button => button.textContent).flatMap(text => {
    press(text);
    const made = field("lines").hidden ? [] : [[text, ...lines()]];
    field("undo").click();
    return made;
  });
  const control = field(ids[0]);
  if (!control || control.closest("[hidden]")) return everything(ids.slice(1));
  const options = [...control.options ?? []].filter(option => option.text !== "Choose" || control.length === 1);
  const values = control.options ? options.map(option => option.value) : [false, true];
  return values.flatMap(value => (set(ids[0], value), everything(ids.slice(1))));
}
const outcome = (() => { STEPS })();
</script>"""


@pytest.fixture
def use(browser, page, tmp_path):
    """Runs steps as the page loads over plain HTTP. Its storage lasts from one call to the next."""

    def run(steps, before=""):
        plain_http = f"<script>delete Crypto.prototype.subtle; {before}</script><script>"
        html = (tmp_path / "blind.html").read_text(encoding="utf-8").replace("<script>", plain_http)
        (tmp_path / "used.html").write_text(html + USER.replace("STEPS", steps), encoding="utf-8")
        browser.open(tmp_path / "used.html")
        return browser.value("outcome")

    return run


def filled(score, name="marcus", **fields):
    values = {"score": score, "name": name, "fight": None, "rules": "gor", **fields}
    return "".join(
        f"set({json.dumps(key)}, {json.dumps(value)});" for key, value in values.items() if value is not None
    )


def boarding(scene):
    scene.duel("ship=tarn range=20 blind=on", "ship=tarn", "naval")
    scene.say("Vika", "!aboard Tarl")
    grapple(scene, "Marcus", "Tarl")
    post(scene, "Marcus", "Tarl: (1) [board]")


def brawl(terms):
    return lambda scene: (scene.duel(f"blind=on {terms}", command="brawl"), scene.say("Vika", "!join"))


def battle(scene):
    scene.duel('blind=on army="infantry, infantry"', 'army="archers, tarn cavalry"', "battle")


FIGHTS = [  # how it starts, what is set on the page, and how many different orders it must offer
    (lambda scene: scene.duel("blind=on count=up"), {"rules": "gor"}, 6),
    (brawl("rules=classic mount=tarn"), {"rules": "gor"}, 12),
    (boarding, {"rules": "naval", "round": "1"}, 6),
    (lambda scene: scene.duel("blind=on", command="battle"), {"rules": "battle"}, 3),
    (battle, {"rules": "battle"}, 48),
    (brawl("rules=anorak-a"), {"rules": "anorak-a"}, 9),
    (brawl('rules=anorak-c sheet="skill=29"'), {"rules": "split", "points": "29"}, 60),
    (brawl("rules=anorak-d strength=attack"), {"rules": "split", "points": "8", "least": "3"}, 12),
    (brawl('rules=heroic sheet="2 ogres"'), {"rules": "heroic"}, 104),
]
CONTROLS = ["target", "flee", "wing0", "aim0", "wing1", "aim1", "broken", "apart", "missile", "feet", "arm"]


def test_every_move_that_the_page_can_make_is_legal(use, tmp_path):
    fights, steps = [], "const made = [];"
    for n, (start, fields, _) in enumerate(FIGHTS):
        (tmp_path / str(n)).mkdir()
        scene = Scene(tmp_path / str(n))
        start(scene)
        steps += filled(scene.say("Tarl", "!score").channel[-1], **fields)
        steps += f"made.push(everything({CONTROLS}));"
        fights.append(scene.fight())
        scene.close()
    for fight, made, (_, fields, count) in zip(
        fights, use(steps + "return made", "delete window.localStorage"), FIGHTS, strict=True
    ):
        fight.commitments["Marcus"] = Commitment("", fight.game, tuple(fight.players))
        orders = set()
        for button, first, second in made:
            text = second.removeprefix("reveal ")
            try:
                reading = read_reveal(fight, "Marcus", text)
            except Refusal as refusal:
                pytest.fail(f"{text}: {standard().say(refusal.note)}")
            assert first == commitment(text)
            assert button.removeprefix("all ") in reading.label.replace(
                "strike and strike", "strike twice"
            ) or (button in ("each unit as above", "parry twice", "dodge twice"))
            orders.add(json.dumps(reading.order))
        assert len(orders) == count, fields


def test_it_keeps_the_secret_across_a_reload_and_the_bot_takes_both_lines(scene, use):
    scene.msg("Marcus", "char new Zoë")
    score = scene.duel("blind=on poses=off").channel[-1]
    first, second = use(filled(score, "zoë") + 'press("cut to head"); return lines()')
    again = 'field("undo").click(); press("stop thrust"); field("undo").click(); press("cut to head");'
    steps = (
        f'const shown = lines(); {again} const back = lines(); field("next").click(); press("stop thrust");'
    )
    shown, back, following = use(steps + "return [shown, back, lines()]")
    assert shown == back == [first, second]
    assert following[1].startswith("reveal F1 R2 Zoë stop thrust ")
    scene.msg("Marcus", first)
    commit(scene, Tarl="cut")
    assert scene.msg("Marcus", second).to("Marcus") == ["[F1 R1] locked: cut to head"]


@pytest.mark.parametrize(
    "storage", ["localStorage.setItem('gorbot blind', '{')", "delete window.localStorage"]
)
def test_slips_make_no_lines_and_a_hosts_own_move_is_marked(use, storage):
    score = "<b>x</b> [F3 R1] Marcus 5 | <img src=x> 6 | Vika 2 | seal 41c07be2aa90d315"
    tries = [filled("", fight="F3", round="2"), filled("hello"), filled(score, "Marcsu"), filled(score)]
    steps = "const seen = [];" + "".join(
        f'{one} press("cut to head"); seen.push(lines()[0] || field("problem").textContent);' for one in tries
    )
    steps += 'set("rules", "own"); set("move", "fire"); press("Commit to this text, unchecked");'
    steps += 'return [seen, lines()[1], document.images.length, field("forgetful").hidden]'
    seen, reveal, images, remembers = use(steps, storage)
    assert [text.split()[:2] for text in seen] == [
        *(["Paste", "the"], ["That", "is"], ["Your", "name"], ["Choose", "the"])
    ]
    assert reveal.startswith("reveal F3 R2 Marcus fire ")
    assert (images, remembers) == (0, "setItem" in storage)


def test_after_a_voided_round_the_same_move_has_a_new_secret_that_the_bot_takes(use, scene):
    score = scene.duel("poses=off blind=on").channel[-1]
    steps = filled(score) + 'press("cut to head"); const first = lines(); field("afresh").click();'
    first, second = use(steps + 'press("cut to head"); return [first, lines()]')
    scene.msg("Marcus", first[0])
    scene.msg("Tarl", f"reveal {commit(scene, Tarl='cutt it')['Tarl']}")
    scene.msg("Marcus", second[0])
    commit(scene, secret="t", Tarl="cut")
    assert scene.msg("Marcus", second[1]).only == "[F1 R1] locked: cut to head"


SEAL = "seal 41c07be2aa90d315"
READ = """const seen = [], offered = () => buttons().map(button => button.textContent);
const earlier = () => [...field("earlier").querySelectorAll("textarea")].map(box => box.value);"""


@pytest.fixture(scope="module")
def browser():
    with closing(Tab()) as tab:
        yield tab


@pytest.fixture
def page(browser, tmp_path):
    """Runs steps in the page, freshly loaded. Its storage starts empty, and lasts from one call to the next."""
    file = tmp_path / "blind.html"
    file.write_bytes((files("gorbot.clients") / "commit.html").read_bytes())
    browser.open(file)
    browser.value("localStorage.clear()")

    def run(steps):
        browser.open(file)
        browser.value(USER.removeprefix("<script>").partition("const outcome")[0] + READ)
        return browser.value(f"(() => {{ {steps} }})()")

    return run


def test_the_rules_are_read_from_the_paste_or_asked_for(scene, page):
    scene.duel("rules=anorak-a blind=on")
    opening, score = " ".join(scene.everything.channel), scene.say("Tarl", "!score").channel[-1]
    assert page(filled(score, rules=None) + 'return [offered(), field("problem").textContent]') == [
        [],
        "Which rules does F1 play? Choose them above.",
    ]
    assert page(filled(opening, rules=None) + "return offered()")[0] == "strike twice"
    overruled = 'set("rules", "gor"); press("cut to head"); return [lines()[0], field("problem").textContent]'
    assert page(overruled) == ["", "What you pasted says that F1 plays anorak-a. Choose those rules."]
    apart = filled(scene.msg("Tarl", "rules").only, rules=None) + filled(score, rules=None)
    assert page(apart + "return offered()")[0] == "strike twice"
    assert page(filled(score.replace("F1", "F2"), rules=None) + "return offered()") == []
    assert page(filled("(F2: rules=arena blind=on)", rules=None) + 'return typed("rules")') == "own"


def test_a_reveal_stays_until_it_is_done_with(page):
    first, second = (f"[F1 R{n}] Marcus 6 | Tarl 6 | {SEAL}" for n in (0, 1))
    reveal = page(
        filled(first) + 'press("cut to head"); seen.push(lines()[1]); field("next").click(); return seen[0]'
    )
    assert page('press("stop thrust"); return earlier()') == [reveal]
    dismiss = 'field("earlier").querySelector("button:last-child").click(); return earlier()'
    assert page(dismiss) == page("return earlier()") == []
    assert len(page('field("next").click(); return earlier()')) == 1
    assert page(filled(second.replace("R1", "R2")) + "return earlier()") == []


def test_a_score_that_is_said_again_in_mid_round_changes_nothing(page):
    score = f"[F1 R2] Marcus 6 | Tarl 6 | {SEAL}"
    again = f"[F1 R2] Marcus 6 | Tarl 6 | Vika 1 | {SEAL} <Proctor> {score} [F1 R3] reveal: Tarl 12 | {SEAL}"
    steps = filled(score) + 'set("flee", true);' + filled(again) + 'press("cut to head"); seen.push(lines());'
    before, after = page(steps + filled(score) + "return [...seen, lines()]")
    assert before == after
    assert re.fullmatch(r"reveal F1 R3 Marcus cut to head and flee \w{32}", before[1])


def test_on_a_phone_each_line_is_copied_by_a_button_and_said_to_be_private(page, browser):
    browser.screen(360)
    made = page(filled(f"[F1 R0] Marcus 6 | Tarl 6 | {SEAL}") + 'press("cut to head"); return lines()')
    for name, line in zip(("commit", "reveal"), made, strict=True):
        assert "in private" in browser.value(f"field('{name}').parentNode.innerText")
        browser.send("Runtime.evaluate", expression=f"field('copy-{name}').click()", userGesture=True)
        browser.value("document.body.appendChild(document.createElement('input')).focus()")
        browser.send("Input.dispatchKeyEvent", type="keyDown", commands=["paste"])
        assert browser.value("document.activeElement.value") == line
    assert browser.value("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize(
    ("words", "packs"),
    [
        (["Tarl", "strike", "twcie"], None),
        (["Tarl", "strke", "parry"], None),
        (["Tarl", "archers lfet; infantry right"], None),
        (["Tarl", "Cabot", "cut"], None),
        (["Tarl Cabot", "Cut"], "gor, classic, naval"),
        (["Tarl", "strike", "twice"], "anorak-a"),
        (["Tarl", "parry at Vika and flee"], "gor, classic"),
        (["Tarl", "archers left at Vika/archers; infantry #2 right flank"], "battle"),
        (["Tarl", "60%/40%"], "anorak-c, anorak-d"),
    ],
)
def test_gorbot_commit_questions_a_move_that_it_does_not_know(words, packs):
    ran, forced = (
        CliRunner().invoke(app, ["commit", "F1", "R1", *words, *flag]) for flag in ([], ["--force"])
    )
    assert f"reveal F1 R1 {' '.join(words)} " in forced.stdout
    assert (bool(ran.exit_code), bool(ran.stdout)) == (not packs, bool(packs))
    assert (f"a move in {packs}." if packs else "spelt right?") in ran.stderr


def test_its_hash_is_sha256_at_every_length(use):
    steps = "return Array.from({length: 351}, (_, n) => sha256(new Uint8Array(n).fill(200)))"
    assert use(steps) == [sha256(bytes([200] * n)).hexdigest() for n in range(351)]


def test_gorbot_commit_writes_the_page(tmp_path):
    assert "Wrote" in gorbot("commit", "--page", tmp_path / "blind.html").stdout
    assert "Make a blind move" in (tmp_path / "blind.html").read_text(encoding="utf-8")


def test_relayed_words_in_a_paste_are_passed_over(scene, page):
    scene.duel("blind=on")
    score, relayed = (
        scene.say("Tarl", "!score").channel[-1],
        "[relayed] <Guest> F1 plays rules=battle | Vika 5",
    )
    pasted = filled(f"{relayed} {score} {relayed}", rules=None)
    assert page(pasted + "return [labels(), pastedRules()]") == [["Marcus", "Tarl"], None]
