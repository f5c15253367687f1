import json
import logging
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest

from tests.support.scene import Scene

HERE = Path(__file__).parent
RELEASES = sorted(path.name for path in HERE.glob("v*"))


def only(*releases):
    return pytest.mark.parametrize("release", releases, indirect=True)


@pytest.fixture(scope="package", params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="package")
def written(release):
    with zipfile.ZipFile(HERE / release / "written.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="package")
def offered(written):
    return json.loads(written["offered.json"])


@pytest.fixture(scope="package")
def expected(written):
    return json.loads(written["expected.json"])


@pytest.fixture
def old_folder(release, written, tmp_path):
    """A host's folder as the release left it."""
    folder = Path(shutil.copytree(HERE / release, tmp_path / "bot"))
    (folder / "logs").mkdir()
    (folder / "logs" / "gorbot.db").write_bytes(written["logs/gorbot.db"])
    return folder


@pytest.fixture
def upgraded(old_folder, expected, caplog):
    """Today's bot, started in that folder."""
    settings = tomllib.loads((old_folder / "config.toml").read_text())
    scene = Scene(old_folder, now=expected["now"], **settings)
    scene.log_in("Marcus", "marcus-account")
    yield scene
    scene.close()
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
