from contextlib import ExitStack, closing

import pytest

from gorbot.web.serving import live
from gorbot.web.serving.server import serving_in_thread
from tests.support.browser import Tab
from tests.support.ircd import free_port
from tests.web.pages.reader import URL, Reader, publishing


@pytest.fixture
def public(stage):
    """Makes a scene whose channel publishes, and a reader of its site."""

    def make(level="scenes", network=None, **options):
        scene = stage(network=network or publishing(level), **{"web": {"url": URL}} | options)
        return scene, Reader(scene)

    return make


@pytest.fixture
def served(public, browser, monkeypatch):
    """Makes a scene whose site is served, and gives it with the site's address. The browser is a phone's."""
    monkeypatch.setattr(live, "POLL", 0.01)
    browser.screen(375, 700)
    with ExitStack() as stack:

        def make(web=None, **options):
            web = {"listen": free_port(), "limits": {"requests_per_minute": 0}, **(web or {})}
            scene, _ = public(web=web, **options)
            return scene, stack.enter_context(
                serving_in_thread(scene.settings, scene.app.library, lambda: scene.now)
            )

        yield make
        browser.open("about:blank")


@pytest.fixture(scope="session")
def browser():
    with closing(Tab()) as tab:
        yield tab


@pytest.fixture(params=[375, 1200], ids=["phone", "desktop"])
def tab(browser, request):
    browser.screen(request.param)
    yield browser
    browser.open("about:blank")
