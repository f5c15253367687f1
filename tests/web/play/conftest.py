import pytest

from tests.support.ircd import free_port
from tests.web.play.player import Players
from tests.web.play.room import playing


@pytest.fixture(scope="session")
def room(tmp_path_factory):
    """One `gorbot play` for all the tests. It must log no error."""
    with playing(tmp_path_factory.mktemp("room")) as room:
        yield room
        assert "ERROR" not in room.output and "Traceback" not in room.output, room.output


@pytest.fixture(scope="session")
def proxied_room(tmp_path_factory):
    """One that expects a proxy in front of it, with HTTPS and a path."""
    url = f"https://127.0.0.1:{free_port()}/arena"
    with playing(tmp_path_factory.mktemp("proxied"), "--url", f"{url}/") as room:
        yield room._replace(address=f"{url}/play")


@pytest.fixture
def players():
    made = Players()
    yield made
    made.close()
