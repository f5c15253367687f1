import pytest

from tests.support.simulated_discord import DiscordScene


@pytest.fixture
def discord_stage(stage):
    return lambda **options: stage(kind=DiscordScene, **options)


@pytest.fixture
def city(discord_stage):
    return discord_stage()
