"""The blind page in Chromium: whatever it can make, the bot reads."""

import html
import json
import re
from hashlib import sha256
from importlib.resources import files

import pytest

from gorbot.chat.catalogue import standard
from gorbot.fights.moves import read_reveal
from gorbot.fights.state import Commitment
from gorbot.rules.notes import Refusal
from tests.scenes.test_blind_dice import commit, commitment, grapple, post
from tests.support.browser import chromium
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
document.title = JSON.stringify((() => { STEPS })());
</script>"""


def use(folder, steps, before=""):
    page = (files("gorbot.cli") / "commit.html").read_text(encoding="utf-8")
    plain_http = f"<script>delete Crypto.prototype.subtle; {before}</script><script>"
    page = page.replace("<script>", plain_http) + USER.replace("STEPS", steps)
    (folder / "blind.html").write_text(page, encoding="utf-8")
    title = re.search("<title>(.*)</title>", chromium(folder / "blind.html", "--dump-dom"))[1]
    return json.loads(html.unescape(title))


def filled(score, name="marcus", **fields):
    values = {"score": score, "name": name, **fields}
    return "".join(f"set({json.dumps(key)}, {json.dumps(value)});" for key, value in values.items())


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


def test_every_move_that_the_page_can_make_is_legal(tmp_path):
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
        fights, use(tmp_path, steps + "return made", "delete window.localStorage"), FIGHTS, strict=True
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


def test_it_keeps_the_secret_across_a_reload_and_the_bot_takes_both_lines(scene, tmp_path):
    scene.msg("Marcus", "char new Zoë")
    score = scene.duel("blind=on poses=off").channel[-1]
    first, second = use(tmp_path, filled(score, "zoë") + 'press("cut to head"); return lines()')
    again = 'field("undo").click(); press("stop thrust"); field("undo").click(); press("cut to head");'
    steps = (
        f'const shown = lines(); {again} const back = lines(); field("next").click(); press("stop thrust");'
    )
    shown, back, following = use(tmp_path, steps + "return [shown, back, lines()]")
    assert shown == back == [first, second]
    assert following[1].startswith("reveal F1 R2 Zoë stop thrust ")
    scene.msg("Marcus", first)
    commit(scene, Tarl="cut")
    assert scene.msg("Marcus", second).to("Marcus") == ["[F1 R1] locked: cut to head"]


@pytest.mark.parametrize(
    "storage", ["localStorage.setItem('gorbot blind', '{')", "delete window.localStorage"]
)
def test_slips_make_no_lines_and_a_hosts_own_move_is_marked(tmp_path, storage):
    score = "<b>x</b> [F3 R1] Marcus 5 | <img src=x> 6 | Vika 2 | seal 41c07be2aa90d315"
    tries = [filled("", fight="F3", round="2"), filled("hello"), filled(score, "Marcsu"), filled(score)]
    steps = "const seen = [];" + "".join(
        f'{one} press("cut to head"); seen.push(lines()[0] || field("problem").textContent);' for one in tries
    )
    steps += 'set("rules", "own"); set("move", "fire"); press("Commit to this text, unchecked");'
    steps += 'return [seen, lines()[1], document.images.length, field("forgetful").hidden]'
    seen, reveal, images, remembers = use(tmp_path, steps, storage)
    assert [text.split()[:2] for text in seen] == [
        *(["Paste", "the"], ["That", "is"], ["Your", "name"], ["Choose", "the"])
    ]
    assert reveal.startswith("reveal F3 R2 Marcus fire ")
    assert (images, remembers) == (0, "setItem" in storage)


def test_after_a_voided_round_the_same_move_has_a_new_secret_that_the_bot_takes(tmp_path, scene):
    score = scene.duel("poses=off blind=on").channel[-1]
    steps = filled(score) + 'press("cut to head"); const first = lines(); field("afresh").click();'
    first, second = use(tmp_path, steps + 'press("cut to head"); return [first, lines()]')
    scene.msg("Marcus", first[0])
    scene.msg("Tarl", f"reveal {commit(scene, Tarl='cutt it')['Tarl']}")
    scene.msg("Marcus", second[0])
    commit(scene, secret="t", Tarl="cut")
    assert scene.msg("Marcus", second[1]).only == "[F1 R1] locked: cut to head"


def test_its_hash_is_sha256_at_every_length(tmp_path):
    steps = "return Array.from({length: 351}, (_, n) => sha256(new Uint8Array(n).fill(200)))"
    assert use(tmp_path, steps) == [sha256(bytes([200] * n)).hexdigest() for n in range(351)]


def test_gorbot_commit_writes_the_page(tmp_path):
    assert "Wrote" in gorbot("commit", "--page", tmp_path / "blind.html").stdout
    assert "Make a blind move" in (tmp_path / "blind.html").read_text(encoding="utf-8")
