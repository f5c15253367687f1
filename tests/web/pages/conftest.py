from contextlib import closing

import pytest

from tests.support.browser import Tab
from tests.web.pages.reader import URL, Reader, publishing


@pytest.fixture
def public(stage):
    """Makes a scene whose channel publishes, and a reader of its site."""

    def make(level="scenes", network=None, **options):
        scene = stage(network=network or publishing(level), **{"web": {"url": URL}} | options)
        return scene, Reader(scene)

    return make


@pytest.fixture(scope="session")
def browser():
    with closing(Tab()) as tab:
        yield tab


@pytest.fixture(params=[375, 1200], ids=["phone", "desktop"])
def tab(browser, request):
    browser.screen(request.param)
    yield browser
    browser.open("about:blank")
