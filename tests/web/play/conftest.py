import pytest

from tests.web.play.player import Players
from tests.web.play.room import playing


@pytest.fixture(scope="session")
def room(tmp_path_factory):
    """One `gorbot play` for all the tests. It must log no error."""
    with playing(tmp_path_factory.mktemp("room")) as room:
        yield room
        assert "ERROR" not in room.output and "Traceback" not in room.output, room.output


@pytest.fixture
def players():
    made = Players()
    yield made
    made.close()
