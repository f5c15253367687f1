"""The writing of a fight that a release published: its marked poses stay, and the rest waits for its writers."""

from gorbot.store.publication import Publication
from gorbot.verify.file import verify
from tests.released.community import HALL
from tests.released.conftest import only
from tests.support.releasing import listed, release
from tests.web.pages.reader import Reader

pytestmark = only("v2")


def test_marked_poses_stay_and_the_json_verifies_if_nothing_else_was_written(upgraded):
    reader = Reader(upgraded)
    assert "brings the blade down hard." in reader.words("/fights/F41")
    assert verify(reader.source("/fights/F41.json")).spectator


def test_anything_else_waits_and_until_all_is_released_the_json_is_the_result_alone(upgraded):
    sea_fight = 9  # its posts are unmarked, and its boarding has marked poses
    upgraded.during(lambda: Publication(upgraded.app.db).add(sea_fight, "test", HALL, "scenes"))
    upgraded.app.db.exec_driver_sql("UPDATE fights SET channel = ? WHERE id = ?", (HALL, sea_fight))
    upgraded.app.db.commit()
    reader = Reader(upgraded)
    assert "presses in" in reader.words("/fights/F9")
    assert [
        form for form in ("", ".txt", ".json") if "drum beats" in reader.source(f"/fights/F9{form}")
    ] == []
    assert not any("presses in" in line for line in listed(upgraded, "Marcus", 9).values())
    release(upgraded, "Marcus", number=9)
    result = reader.json("/fights/F9.json")
    assert (result["kind"], "older format" in result["why"]) == ("gorbot result", True)
    assert ("drum beats" in reader.words("/fights/F9"), "Arrows fly" in reader.words("/fights/F9")) == (
        True,
        False,
    )
    assert "needs proof" in upgraded.msg("Tarl", "publish F9").only  # an upgrade is a gap
    upgraded.say("Op", "!merge Tarl Tarl")
    release(upgraded, "Tarl", number=9)
    assert verify(reader.source("/fights/F9.json")).fight.format == 2
