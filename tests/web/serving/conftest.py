from contextlib import ExitStack

import pytest

from gorbot.web.serving import live
from gorbot.web.serving.server import serving_in_thread
from tests.support.ircd import free_port
from tests.support.scene import ARENA
from tests.web.serving.reader import Reader


@pytest.fixture
def serve(stage, monkeypatch):
    """A scene with its site on a real port, and a reader of it."""
    monkeypatch.setattr(live, "POLL", 0.01)
    with ExitStack() as stack:

        def start(publish="scenes", **web):
            port = free_port()
            scene = stage(network={"rooms": {ARENA: {"publish": publish}}}, web={"listen": port} | web)
            stack.enter_context(serving_in_thread(scene.settings, scene.app.library, lambda: scene.now))
            return scene, stack.enter_context(Reader(port))

        yield start
