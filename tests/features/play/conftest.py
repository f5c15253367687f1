import pytest

from tests.support.page import PLAY


@pytest.fixture
def scene(stage):
    return stage(**PLAY)


@pytest.fixture
def yard(stage):
    """A room that has no IRC."""
    return stage(network={"platform": "web"}, **PLAY)
