import logging

import pytest

from tests.support.discord_stage import DiscordStage


@pytest.fixture
def stage_with(tmp_path, caplog, request):
    """Afterwards no limit of Discord's may be broken, no press missed, no error logged, and every fight must verify."""
    made = []
    yield lambda **options: made.append(DiscordStage(tmp_path, **options)) or made[-1]
    for one in made:
        try:
            one.wait(one.server.deadline)
            assert (one.server.breaches, one.server.missed) == ([], [])
            one.verify()
        finally:
            one.close()
    if not request.node.get_closest_marker("logs_errors"):
        assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.fixture
def city(stage_with):
    return stage_with()
