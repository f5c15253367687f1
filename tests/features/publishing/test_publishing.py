import re

import pytest
from sqlalchemy import select

from gorbot.features.publishing.service import LINK_LIFE, MAX_LINKS
from gorbot.fights import events as ev
from gorbot.store.channels import recorded_actions
from gorbot.store.publication import PrivateLinks
from gorbot.store.tables.site import published
from gorbot.transcripts import FORMATS, render
from gorbot.transcripts.document import as_json
from gorbot.verify.faults import Unsound
from gorbot.verify.file import verify
from tests.support.cups import Cup
from tests.support.forgery import DishonestHost
from tests.support.scene import ARENA

URL = "https://example.net/arena"
PUBLIC = "goes on the public site"


@pytest.fixture
def public(stage):
    def make(publish="scenes", **options):
        return stage(network={"rooms": {ARENA: {"publish": publish}}}, **{"web": {"url": URL}} | options)

    return make


@pytest.fixture
def scene(public):
    return public()


def listed(scene):
    return {row.fight: row for row in scene.app.db.execute(select(published))}


def token(scene, nick, command="link F1"):
    return re.search(rf"{URL}/private/(\w+)$", scene.msg(nick, command).to(nick)[-1])[1]


def opens(scene, token):
    return PrivateLinks(scene.app.db).fight_of(token, scene.now)


def on_disk(scene):
    return b"".join(path.read_bytes() for path in scene.settings.data_dir.iterdir())


@pytest.mark.parametrize("level", ["results", "scenes"])
def test_a_fight_is_listed_once_it_begins_and_dated_when_it_ends(public, level):
    scene = public(level)
    assert PUBLIC in scene.say("Marcus", "!duel Tarl").text
    assert not listed(scene)
    scene.say("Tarl", "!accept")
    assert tuple(listed(scene)[1]) == (1, "test", ARENA, level, None, "")
    scene.wait("1m")
    scene.say("Tarl", "!yield")
    ended_at = scene.now
    scene.wait("1m")
    scene.msg("Tarl", "dispute F1 rushed")
    assert listed(scene)[1].ended_at == ended_at


def test_spars_other_channels_and_challenges_that_come_to_nothing_are_not(scene):
    scene.say("Marcus", "!duel Tarl")
    scene.say("Tarl", "!decline")
    scene.beat("Marcus", "Tarl", channel="#docks")
    scene.say("Vika", "!spar")
    assert not listed(scene)
    for number, why in enumerate(["it never began", "#docks does not publish", "practice never is"], 1):
        assert why in scene.say("Op", f"!link F{number}").only


def test_a_challenge_that_is_unlisted_never_appears_even_after_a_restart(scene):
    scene.say("Marcus", "!duel Tarl poses=off")
    assert "once it begins" in scene.say("Tarl", "!link").only
    assert "F1 is unlisted" in scene.say("Tarl", "!unlist").only
    scene.restart()
    scene.say("Tarl", "!accept")
    scene.say("Tarl", "!yield")
    assert not listed(scene)
    assert "has been unlisted" in scene.say("Vika", "!link F1").only


@pytest.mark.parametrize("over", [False, True])
@pytest.mark.parametrize("who", ["Marcus", "Tarl", "Vika", "Kamchak", "Op"])
def test_fighters_callers_former_holders_and_proctors_can_unlist(scene, who, over):
    scene.say("Marcus", "!duel Tarl caller=Vika")
    scene.say("Vika", "!accept")
    scene.say("Tarl", "!accept")
    scene.arrive("Kamchak")
    scene.say("Op", "!seat Tarl Kamchak")
    scene.say("Tarl", "!assent")
    if over:
        scene.say("Kamchak", "!yield")
    assert "Only those who wrote in F1" in scene.say("Rask", "!unlist F1").only
    assert listed(scene)
    assert scene.say(who, "!unlist F1").only == "F1 is unlisted, and stays off the public site."
    assert not listed(scene)
    assert "is not on the public site" in scene.say(who, "!unlist F1").only


def test_the_host_can_see_which_proctor_unlisted_a_fight_and_never_which_writer(scene):
    for number, who in enumerate(("Tarl", "Op"), 1):
        scene.beat("Marcus", "Tarl")
        scene.say(who, f"!unlist F{number}")
    assert [(row.by, row.action, row.detail) for row in recorded_actions(scene.app.db, None, 9)] == [
        ("Op", "unlist", "F2")
    ]


def test_unlisting_in_private_tells_the_channel_of_a_running_fight_but_not_who_asked(scene):
    scene.duel()
    scene.msg("Marcus", "cut")
    said = scene.msg("Tarl", "unlist")
    assert said.to("Tarl") == said.channel == ["F1 is unlisted, and stays off the public site."]
    assert scene.msg("Tarl", "thrust").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


@pytest.mark.parametrize("typed", ["", "f2", "2", "#F2", "this fight please", f"{URL}/fights/F2#R1", "F2."])
def test_the_ways_to_name_the_fight(scene, typed):
    scene.beat("Marcus", "Tarl")
    scene.beat("Marcus", "Tarl")
    scene.say("Tarl", f"!unlist {typed}")
    assert list(listed(scene)) == [1]


def test_several_go_together_or_not_at_all_and_nothing_is_guessed(scene):
    scene.beat("Marcus", "Tarl")
    scene.beat("Vika", "Tarl")
    assert "wrote in F2" in scene.say("Marcus", "!unlist F1, F2").only
    assert "F9" in scene.say("Tarl", "!unlist F1 F9").only
    assert "unlist F12" in scene.say("Tarl", "!unlist the one with Marcus").only
    assert "Name the fight" in scene.say("Op", "!unlist").only
    scene.msg("Tarl", "unlist?")
    assert len(listed(scene)) == 2
    scene.say("Tarl", "!unlist F1 and F2")
    assert not listed(scene)


def test_being_ignored_takes_nobodys_say_away(scene):
    scene.duel()
    scene.say("Op", "!ignore Tarl")
    scene.say("Tarl", "!unlist")
    scene.say("Tarl", "!yield")
    scene.beat("Marcus", "Vika")
    scene.say("Op", "!ignore Vika")
    assert "F2 is unlisted" in scene.msg("Vika", "unlist F2").only
    assert not listed(scene)


def test_forget_me_unlists_all_that_they_wrote_in_and_ends_their_links(scene):
    scene.beat("Marcus", "Tarl")
    scene.beat("Marcus", "Vika")
    scene.duel()
    scene.say("Op", "!seat Tarl Vika")
    scene.say("Tarl", "!assent")
    theirs, others = token(scene, "Tarl"), token(scene, "Marcus")
    assert "F3 is unlisted" in scene.msg("Tarl", "forget me").channel[0]
    assert list(listed(scene)) == [2]
    assert (opens(scene, theirs), opens(scene, others)) == (None, 1)


@pytest.mark.parametrize(
    ("nick", "line"),
    [("Vika", "!join"), ("Op", "!caller Vika"), ("Op", "!caller me"), ("Op", "!seat Tarl Vika")],
)
@pytest.mark.parametrize("unlisted", [False, True])
def test_whoever_comes_late_is_told_that_it_is_public(scene, nick, line, unlisted):
    scene.duel("", command="brawl")
    if unlisted:
        scene.say("Marcus", "!unlist")
    scene.depart("Tarl")
    said = scene.say(nick, line)
    assert "F1" in said.channel[0]
    assert said.text.count(f"{PUBLIC}, unless a writer says !unlist F1") == (not unlisted)


def test_a_link_in_the_channel_is_only_ever_the_public_one(scene):
    assert scene.say("Vika", "!link").only == f"The site is at {URL}/"
    scene.duel()
    for nick in ("Marcus", "Vika"):
        assert scene.say(nick, "!link").only == f"F1 is at {URL}/fights/F1"
    assert scene.msg("Vika", "link F1").only == f"F1 is at {URL}/fights/F1"
    scene.say("Tarl", "!unlist")
    assert "/msg Proctor link F1" in scene.say("Marcus", "!link").only
    assert "Only the fighters and proctors" in scene.msg("Vika", "link F1").only
    assert "/private/" not in scene.everything.text


def test_a_tournament_has_a_link_and_its_bouts_are_listed_though_nobody_accepts(public, scene):
    assert "no tournament T1" in scene.say("Vika", "!link T1").only
    Cup(scene, 2).play_out()
    scene.say("Op", "!title new Crown")
    assert scene.say("Vika", "!link c1").only == f"C1 is at {URL}/titles/C1"
    assert scene.say("Vika", "!link t1").only == f"T1 is at {URL}/tournaments/T1"
    assert listed(scene)[1].ended_at
    quiet = public("off")
    Cup(quiet, 2)
    assert "T1 is not public" in quiet.say("Vika", "!link T1").only


def test_a_change_of_setting_is_given_as_the_reason(stage, public):
    before = stage()
    before.beat("Marcus", "Tarl")
    assert "no site" in before.say("Tarl", "!link").only
    before.close()
    during = public(folder=before.folder)
    during.beat("Marcus", "Tarl")
    assert "opened while #arena did not publish" in during.say("Tarl", "!link F1").only
    during.close()
    after = public("off", folder=before.folder)
    assert "#arena does not publish" in after.say("Tarl", "!link F2").only
    after.say("Tarl", "!unlist F2")  # so that it stays off, should the channel publish again
    assert not listed(after)
    before.app = during.app = after.app


def test_a_private_link_is_never_on_disk_and_expires(public):
    scene = public("off")
    scene.beat("Marcus", "Tarl")
    given = token(scene, "Tarl", "link")
    assert len(given) == 32 and given.encode() not in on_disk(scene)
    scene.restart(LINK_LIFE - 1)
    assert opens(scene, given) == 1
    scene.wait(1)
    assert opens(scene, given) is None


def test_a_person_holds_only_so_many(scene):
    scene.duel()
    others = token(scene, "Marcus")
    given = [token(scene, "Tarl") for _ in range(MAX_LINKS + 1)]
    assert [opens(scene, one) for one in (others, *given)] == [1, None, *[1] * MAX_LINKS]


def test_a_judge_at_sea_gets_one_mid_fight_once_they_serve(scene):
    scene.duel("", command="naval")
    for captain in ("Marcus", "Tarl"):
        scene.say(captain, "!judge Vika")
    assert "/private/" not in scene.msg("Vika", "link F1").text
    scene.say("Vika", "!accept")
    assert opens(scene, token(scene, "Vika", "link")) == opens(scene, token(scene, "Op")) == 1


def test_a_link_that_is_typed_into_a_fight_is_not_kept(scene):
    scene.duel()
    given = token(scene, "Tarl")
    scene.say("Marcus", f"look: {URL}/private/{given}")
    assert scene.entries()[-1].event.text == f"look: {URL}/private/[address]"
    assert given.encode() not in on_disk(scene)


def test_static_files_have_public_links_and_no_private_ones(public):
    scene = public(web={"url": URL, "listen": "off"})
    scene.beat("Marcus", "Tarl")
    assert scene.msg("Tarl", "link").only == f"F1 is at {URL}/fights/F1"
    scene.msg("Tarl", "unlist")
    assert "gives no private links" in scene.msg("Tarl", "link").only
    assert "link F1" not in scene.msg("Tarl", "log").only


def test_with_no_mail_log_and_dispute_point_to_the_site(scene):
    scene.beat("Marcus", "Tarl")
    assert "link F1" in scene.msg("Tarl", "log").only
    said = scene.msg("Tarl", "dispute F1 I was rushed")
    assert "link F1" in said.to("Tarl")[0] and "link F1" in said.to("Op")[0]


def test_a_disputes_words_reach_the_channel_proctors_and_whole_logs_but_no_spectator(scene):
    scene.beat("Marcus", "Tarl")
    said = scene.msg("Tarl", "dispute F1 I was rushed").channel
    assert said[0].startswith('Tarl disputes the result: "I was rushed"')
    assert "I was rushed" in scene.say("Op", "!disputes").only
    assert "I was rushed" in scene.msg("Op", "log F1 here").text
    scene.say("Op", "!uphold F1 it stands")
    voice, whole = scene.app.networks["test"].voice, scene.record()
    for form in FORMATS:
        assert "I was rushed" in render(whole, form, voice)
        copy = render(whole.for_spectators(), form, voice)
        assert "rushed" not in copy and "Tarl disputes the result" in copy
    assert verify(as_json(whole.for_spectators()), said[-1][-16:]).fight.disputed == 1


LIES = {
    "must come together": [ev.Disputed(name="Tarl")],
    "come together": [ev.Argued(name="Marcus", text="no"), ev.Disputed(name="Tarl")],
    "belong in a private entry": [ev.Argued(name="Tarl", text="no"), ev.Disputed(name="Tarl", reason="no")],
    "out of place": [ev.Unlisted()],
}


@pytest.mark.parametrize("complaint", LIES)
def test_verify_knows_where_these_entries_belong(scene, complaint):
    scene.beat("Marcus", "Tarl")
    honest = scene.record()
    DishonestHost(scene).writes(*LIES[complaint])
    with pytest.raises(Unsound, match=complaint):
        scene.verify()
    scene.record = lambda number: honest


def test_a_plan_sent_ahead_is_in_no_log_until_its_round_is_out(scene):
    scene.duel("rules=tirikelu poses=off")
    while not (ahead := [due.name for due in scene.fight().dues if due.optional]):
        scene.msg(scene.fight().awaited()[0], "ready")
    before = as_json(scene.record())
    assert "Noted for your turn" in scene.msg(ahead[0], "half attack, half dodge").text
    assert "seal" in scene.say("Op", "!adjust Tarl -1 a stumble").text
    assert as_json(scene.record()) == before
    scene.msg(scene.fight().awaited()[0], "half attack, half parry")
    assert "half attack, half dodge" in as_json(scene.record())
