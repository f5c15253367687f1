import pytest

from tests.support.scene import Scene


@pytest.fixture(scope="package")
def finished(tmp_path_factory):
    """A death match with a resend, a refused change, poses, a ruling and a dispute."""
    scene = Scene(tmp_path_factory.mktemp("finished"))
    scene.log_in("Marcus", "secret-account")
    scene.duel("stakes=death weapon=<i>axe</i>", "as=light rider")
    for text in (
        "my bank pin is 4711",
        "Cut to head!",
        "cut",
        "parry",
        "thrust, and mail me at tarl@example.net",
    ):
        scene.msg("Marcus", text)
    for number in range(3):
        if number == 2:
            scene.say("Op", "!adjust Tarl -3 the fall")
        scene.now += 61_000
        scene.round(Marcus="cut", Tarl="thrust")
        scene.say("Marcus", "/me swings <script>alert(1)</script> {{ 7 * 7 }}")
        scene.say("Tarl", f"Tarl gives ground, für das {number}. Mal.")
    scene.msg("Tarl", "dispute F1 the adjustment was unfair")
    scene.arrive("Warden", operator=True)
    scene.say("Warden", "!uphold F1 it was earned")
    yield scene
    scene.close()
