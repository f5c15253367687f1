"""Calls fit the fighters, agree with the score, and leave a host's wording alone."""

import itertools
import re

import pytest

from gorbot.base.notes import Note
from gorbot.rules.matrix.arms import weapon_kind
from gorbot.wording.catalogue import standard
from gorbot.wording.mentions import short_names
from gorbot.wording.voice import Narrator
from tests.support.games import MOMENT, opening, rules

MOVES = ("cut", "parry", "thrust")
KITS = (
    *({"weapon": weapon} for weapon in ("short sword", "whip", "great axe", "spear", "longbow", "fists")),
    {"as": "larl"},
    {"mount": "tharlarion"},
    {"mount": "tarn"},
)
VOICE = Narrator(standard(), lambda: "Proctor")


def call(said):
    return " ".join(said.channel).partition(" [F1")[0]


def wordings(key, **values):
    return tuple(text.format(ground="ground", **values) for text in standard().templates[key])


@pytest.mark.parametrize(
    ("kind", "weapons"),
    [
        ("blade", "blade|two quivas|Gorean longsword|sleen knife|sword and shield|horn dagger"),
        ("haft", "hand axe|battleaxe|warhammer|peasant staff|axe and dagger|claw hammer"),
        ("spear", "kaiila lance|net and trident|spear of Ar"),
        ("bow", "longbow|horn bow|steel crossbow|bow and arrows"),
        ("hands", "fists|bare hands|none|elbows"),
        ("beast", "claws|teeth and claws|talons"),
        ("plain", "whip|bola|steel whip|hand net|steel claws|rainbow|bowl|剣"),
    ],
)
def test_weapons_are_sorted_by_their_names(kind, weapons):
    assert {weapon_kind(weapon) for weapon in weapons.split("|")} == {kind}


@pytest.mark.parametrize(
    ("kit", "key", "values"),
    [
        ("weapon=longbow", "bow", {"weapon": "longbow", "arrow": "an arrow"}),
        ("weapon=crossbow mount=kaiila", "bow", {"weapon": "crossbow", "arrow": "a bolt"}),
        ("weapon=club", "haft", {"weapon": "club"}),
        ("weapon=fists", "hands", {}),
        ("as=sleen", "beast", {"weapon": "claws"}),
        ("as=tarnsman", "flier", {"weapon": "blade", "mount": "tarn"}),
        ("mount=kaiila", "rider", {"weapon": "blade", "mount": "kaiila"}),
    ],
)
def test_each_way_of_fighting_has_its_own_words(scene, kit, key, values):
    scene.duel(f"poses=off {kit}", "as=kur")
    calls = " ".join(call(scene.round(Marcus="cut", Tarl="thrust")) for _ in range(9))
    blows = wordings(f"arms.{key}.lands.cut", name="Marcus", foe="Tarl", **values)
    assert max(map(calls.count, blows)) == 1


def at_its_longest(telling):
    def longest(said):
        keys = {standard().toned(said.key, stakes) for stakes in ("spar", "honor", "death")}
        fills = {**said.values, "ground": "fallen leaves"}
        notes = [(Note(key, fills), n) for key in keys for n in range(len(standard().templates[key]))]
        return max((VOICE.say(*one) for one in notes), key=len)

    return " ".join(map(longest, telling))


@pytest.mark.parametrize("missile", ["off", "on", "both"])
def test_every_duel_call_is_worded_and_fits_one_line(missile):
    one, other = "Marcus Tullius", "Tarl of Bristol"
    tag = f" [F1234 R12] {one} 6+4 | {other} 6+4 | seal {'0' * 16}"
    for first, second, moves in itertools.product(KITS, KITS, itertools.product(MOVES, MOVES)):
        state = opening(rules(), {one: (one, first), other: (other, second)}, missile=missile)
        orders = {
            name: {"move": move, "target": target, "flee": False}
            for name, target, move in ((one, other, moves[0]), (other, one, moves[1]))
        }
        longest = []
        for beat in rules().resolve(state, orders, {}, MOMENT).beats:
            assert standard().fitting(beat) == (beat.fitted or (beat,))
            longest.append(max(map(at_its_longest, standard().tellings(beat)), key=len))
        assert len((" ".join(longest) + tag).encode()) <= 410


def test_fitted_words_use_only_the_values_that_they_are_given():
    given = {"arms": "name ground foe weapon mount arrow", "troops": "unit first second ground side"}
    keys = [key for key in standard().templates if key.partition(".")[0] in given]
    assert len(keys) > 100
    for key in keys:
        used = set(re.findall(r"\{(\w+)", " ".join(standard().templates[key])))
        assert used <= set(given[key.partition(".")[0]].split()), key
        assert ".tries." not in key or not used & {"foe", "first", "second"}, key


def test_a_full_name_comes_once_and_then_a_short_one_or_the_pronoun(scene):
    scene.say("Marcus", "!char new Kamchak of the Tuchuks pronouns=he")
    scene.say("Tarl", "!char new Lady Verna pronouns=she")
    scene.duel("poses=off as=kur", "as=kur")
    calls = [call(scene.round(Marcus="thrust", Tarl="cut")) for _ in range(9)]
    assert all(told.count("Tuchuks") == 1 and told.count("Lady") <= 1 for told in calls)
    assert re.search(r"Kamchak(?! of)", " ".join(calls))
    assert re.search(r"\. (He|His) ", " ".join(calls))


def test_a_short_name_can_mean_only_one_fighter():
    names = (
        "Tarl Cabot",
        "Tarl of Bristol",
        "Salt and Iron",
        "Old Fang",
        "The Black Sleen",
        "Ivar Forkbeard",
    )
    assert short_names(names) == {"Tarl Cabot": "Cabot", "Old Fang": "Fang", "Ivar Forkbeard": "Ivar"}


@pytest.mark.parametrize(
    ("wording", "heard"),
    [
        ('duel.hit.cut.thrust = "Ours, {first_weapon}."', "Ours, longbow."),
        ('duel.hit.cut.thrust = "Ours."\narms.bow.lands.cut = "Our archer."', "Our archer."),
    ],
)
def test_a_hosts_wording_is_heard_for_every_fighter(stage, tmp_path, wording, heard):
    (tmp_path / "messages.toml").write_text(wording)
    scene = stage(tmp_path)
    scene.duel("poses=off weapon=longbow", "as=larl")
    assert heard in call(scene.round(Marcus="cut", Tarl="thrust"))


@pytest.mark.parametrize(("command", "move"), [("brawl", "cut"), ("battle", "left")])
def test_nobody_is_called_unhurt_in_a_round_that_costs_points(scene, command, move):
    scene.duel("poses=off clock=1m", command=command)
    scene.say("Vika", "!join Tarl")
    scene.round(Marcus=f"{move} at Tarl", Tarl=move)
    told = call(scene.wait("61s"))
    assert "Vika" in told
    assert not any(quiet in told for quiet in wordings(f"{command}.no_hits"))
    assert not re.search(r"\(\D*\d", told)
    assert re.search(r"\(\D*\d", " ".join(scene.fight().why))


def test_a_blow_that_falls_on_a_mount_is_told_so(scene):
    scene.duel("poses=off", "mount=kaiila", command="brawl")
    scene.say("Vika", "!join Tarl")
    told = call(scene.round(Marcus="cut at Tarl", Tarl="thrust", Vika="cut"))
    assert "Tarl's kaiila" in told or scene.entries()[-1].event.phrases[0].startswith("clash.hit")


def test_a_brawl_says_who_left_and_who_stands_with_whom(scene):
    scene.duel("poses=off", command="brawl")
    for nick, side in (("Vika", "Tarl"), ("Ivar", "Marcus"), ("Ho", "Marcus")):
        scene.say(nick, f"!join {side}")
    told = call(
        scene.round(
            Marcus="cut at Tarl", Tarl="cut at Ho", Vika="cut at Ho", Ivar="cut and flee", Ho="1 Tarl"
        )
    )
    assert any(fled in told for fled in wordings("brawl.fled", name="Ivar"))
    assert told.endswith("Marcus and Ho against Tarl and Vika.")
    assert re.fullmatch(
        r"Vika yields\. .* Marcus and Ho against Tarl\. \[F1 R1\].*", scene.say("Vika", "!yield").only
    )
    fight = scene.fight()
    said = " ".join(map(VOICE.say, fight.rules.situation(fight.game)))
    assert said == "Vika has yielded. Ivar has fled. It is Marcus and Ho against Tarl."


def test_units_are_named_in_words_and_fight_in_their_own_way(scene):
    scene.duel("poses=off army=2 heavy infantry", "army=tarns", command="battle")
    told = call(scene.round(Marcus="center", Tarl="left at second infantry"))
    assert "#" not in told
    own = {"first": "Tarl's tarn cavalry", "second": "Marcus's second heavy infantry"}
    assert any(blow in told for blow in wordings("troops.tarns.lands.left", **own))
    assert "for the first heavy infantry." in scene.say("Marcus", "!retreat infantry 1").only


@pytest.mark.parametrize(
    ("terms", "remarked"), [("cover=city walls", False), ("sally=on", False), ("", True)]
)
def test_siege_engines_are_remarked_on_only_away_from_walls(scene, terms, remarked):
    assert ("open field" in scene.say("Marcus", f"!battle Tarl {terms} army=catapults").text) == remarked


@pytest.mark.parametrize(
    "wording", ["", 'heroic.figures = { one = "{injury} hurt", many = "{injury} hurt" }']
)
def test_heroic_wounds_are_prose_unless_the_host_words_their_figures(stage, tmp_path, wording):
    (tmp_path / "messages.toml").write_text(wording)
    scene = stage(tmp_path)
    scene.duel("poses=off rules=heroic distance=1")
    scene.round(Marcus="auto", Tarl="auto")
    scene.wait("1m")
    assert min(score.points for score in scene.fight().score) < scene.fight().game.fighters[0].sheet.hp
    assert bool(re.search(r"\d (injury|hurt)", scene.everything.text)) == bool(wording)
