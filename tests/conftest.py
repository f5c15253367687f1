import gc
import logging
import os
import random
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import create_engine
from sqlalchemy.util import LRUCache

from tests.support.browser import quit_chromium
from tests.support.ircd import MissingProgram
from tests.support.scene import Scene

settings.register_profile(
    "seeded",
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    gc.set_threshold(20_000)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since the tests on real servers mostly wait."""
    return min(os.cpu_count() or 1, 8) + 1


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Each worker reads the files in an order of its own, so that it finds most of them compiled by another."""
    report = yield
    if isinstance(collector, pytest.Directory) and _is_worker(collector.config):
        random.Random(collector.config.workerinput["workerid"]).shuffle(report.result)
    return report


def _is_worker(config):
    return hasattr(config, "workerinput")


def pytest_collection_modifyitems(config, items):
    """The tests that wait on servers go first, so that the others fill the cores meanwhile."""
    if _is_worker(config):  # all must list them alike, in whatever order they were collected
        items.sort(key=lambda item: (item.path, item.function.__code__.co_firstlineno, item.nodeid))
    items.sort(key=lambda item: item.path.parent.name != "irc_servers")


def pytest_collection_finish():
    gc.freeze()  # as the bot does: what is loaded by now stays, so the collector need not keep walking it


@pytest.fixture(scope="session", autouse=True)
def _compile_each_statement_once():
    """Each scene has an engine of its own, and compiling its SQL afresh would be a quarter of its cost."""
    first = create_engine("sqlite://")
    first.connect().close()
    compiled = LRUCache(5000)

    def sharing(*args, **options):
        engine = create_engine(*args, **options, execution_options={"compiled_cache": compiled})
        engine.dialect = first.dialect  # it is part of the cache's key
        return engine

    with patch("gorbot.store.database.create_engine", sharing):
        yield


def pytest_sessionfinish():
    quit_chromium()


@pytest.fixture(scope="session")
def _scene_folders(tmp_path_factory):
    """`mktemp` lists every earlier folder to number the next, and there are thousands."""
    return tmp_path_factory.mktemp("scenes")


@pytest.fixture
def stage(_scene_folders, caplog, request):
    """Makes scenes. Afterwards every fight in them must verify, and the bot must have logged no error."""
    scenes = []

    def make(folder=None, kind=Scene, **options):
        scenes.append(kind(folder or Path(mkdtemp(dir=_scene_folders)), **options))
        return scenes[-1]

    yield make
    for scene in scenes:
        try:
            for number in scene.app.db.exec_driver_sql("SELECT id FROM fights").scalars().all():
                scene.verify(number)
            scene.verify_journals()
        finally:
            scene.close()
    if not request.node.get_closest_marker("logs_errors"):
        assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.fixture
def scene(stage):
    return stage()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    return (yield from _skip_if_missing())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    return (yield from _skip_if_missing())


def _skip_if_missing():
    """On a user's machine a missing server or browser is a skip. In CI it is a failure."""
    try:
        return (yield)
    except MissingProgram as missing:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(missing))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A death match with a resend, a refused change, poses, a ruling and a dispute."""
    scene = Scene(tmp_path_factory.mktemp("finished"))
    scene.log_in("Marcus", "secret-account")
    scene.duel("stakes=death weapon=<i>axe</i>", "as=light rider")
    for text in (
        "my bank pin is 4711",
        "Cut to head!",
        "cut",
        "parry",
        "thrust, and mail me at tarl@example.net",
    ):
        scene.msg("Marcus", text)
    for number in range(3):
        if number == 2:
            scene.say("Op", "!adjust Tarl -3 the fall")
        scene.now += 61_000
        scene.round(Marcus="cut", Tarl="thrust")
        scene.say("Marcus", "/me swings <script>alert(1)</script> {{ 7 * 7 }}")
        scene.say("Tarl", f"Tarl gives ground, für das {number}. Mal.")
    scene.msg("Tarl", "dispute F1 the adjustment was unfair")
    scene.arrive("Warden", operator=True)
    scene.say("Warden", "!uphold F1 it was earned")
    yield scene
    scene.close()
