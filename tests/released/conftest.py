import json
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest

RELEASE = Path(__file__).parent / "v1"


@pytest.fixture(scope="package")
def written():
    with zipfile.ZipFile(RELEASE / "written.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="package")
def offered(written):
    return json.loads(written["offered.json"])


@pytest.fixture(scope="package")
def expected(written):
    return json.loads(written["expected.json"])


@pytest.fixture
def old_folder(written, tmp_path):
    """A host's folder as the release left it."""
    folder = Path(shutil.copytree(RELEASE, tmp_path / "bot"))
    (folder / "logs").mkdir()
    (folder / "logs" / "gorbot.db").write_bytes(written["logs/gorbot.db"])
    return folder


@pytest.fixture
def upgraded(old_folder, expected, stage):
    """Today's bot, started in that folder."""
    settings = tomllib.loads((old_folder / "config.toml").read_text())
    scene = stage(old_folder, now=expected["now"], **settings)
    scene.log_in("Marcus", "marcus-account")
    return scene
