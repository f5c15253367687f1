"""The system clock may be set, and the machine may sleep. Nobody pays for either."""

import re
import sys

import pytest

from gorbot.app import LEDGERS
from gorbot.base.text import DAY, HOUR, SECOND
from gorbot.engine.chores.steady_clock import DRIFT, SteadyClock
from gorbot.store.database import read_database
from gorbot.store.journals import Journals
from gorbot.store.ledgers import rebuild
from tests.support import ircd
from tests.support.scene import START, Said


class Machine:
    """Drives a scene as the service drives the bot, from two clocks that are in the test's hands."""

    def __init__(self, scene):
        self.scene, self.system, self.uptime = scene, START, 0
        self._boot()

    def _boot(self):
        self.clock = SteadyClock(
            self.scene.app.journals, lambda: self.system / 1000, lambda: self.uptime / 1000
        )
        self.scene.now = self.clock()

    def restart(self, step):
        self.system, self.uptime = self.system + step, 0
        self._boot()
        self.scene.close()
        self.scene.restart()

    def run(self, seconds):
        said = Said()
        for _ in range(seconds):
            self.system, self.uptime = self.system + SECOND, self.uptime + SECOND
            before = self.scene.now = self.clock()
            self.clock.follow(self.scene.app)
            self.scene.now = self.clock()
            assert self.scene.now >= before
            said += self.scene.during(self.scene.app.tick)
        return said


@pytest.fixture
def machine(scene):
    """Tarl has 30 seconds left."""
    machine = Machine(scene)
    scene.duel("poses=off clock=1m")
    scene.msg("Marcus", "cut")
    machine.run(30)
    return machine


def assert_tarl_has_his_time(machine):
    assert not machine.run(28).tags[1:]  # the first may say where the fight stands
    assert machine.scene.fight().published.mark == "R0"
    assert machine.run(9).tags[-1].startswith("[F1 R1]")
    times = [entry.at for entry in machine.scene.entries()]
    assert times == sorted(times)


@pytest.mark.parametrize("step", [HOUR, -HOUR, 400 * DAY, -400 * DAY, 3 * SECOND])
def test_a_step_while_the_bot_runs_charges_nobody(machine, step):
    machine.system += step
    assert_tarl_has_his_time(machine)


def test_nor_does_a_step_forward_and_back(machine):
    machine.system += HOUR
    machine.run(1)
    machine.system -= HOUR
    assert_tarl_has_his_time(machine)


@pytest.mark.parametrize("step", [HOUR, -HOUR, -400 * DAY])
def test_nor_one_across_a_restart(machine, step):
    machine.restart(step)
    assert_tarl_has_his_time(machine)


@pytest.mark.parametrize("uptime_runs_on", [False, True])
def test_after_a_sleep_the_fight_goes_on_and_the_journal_has_the_true_time(machine, uptime_runs_on):
    machine.system += 8 * HOUR
    machine.uptime += 8 * HOUR * uptime_runs_on
    assert_tarl_has_his_time(machine)
    assert abs(machine.scene.now - machine.system) <= DRIFT


def test_a_clock_that_is_ahead_comes_back_to_the_system_clock(scene, caplog):
    machine = Machine(scene)
    machine.system -= 20 * SECOND
    machine.run(2100)
    assert abs(scene.now - machine.system) < 20
    assert len(re.findall("20s behind", caplog.text)) == 1


def test_a_date_that_was_far_wrong_is_left_behind_once_no_fight_is_open(machine):
    machine.system += 400 * DAY
    machine.run(1)
    machine.scene.say("Tarl", "!yield")
    machine.restart(-400 * DAY)
    assert machine.scene.now == machine.system


_WITH_A_CLOCK_TO_SET = """
import os, time
true = time.time
time.time = lambda: true() + 3600 * os.path.exists("an hour on")
time.time_ns = lambda: int(time.time() * 1e9)
from gorbot.cli import main
main()
"""


def test_the_running_bot_uses_the_steady_clock(tmp_path, monkeypatch):
    monkeypatch.setattr(ircd, "COMMAND", [sys.executable, "-c", _WITH_A_CLOCK_TO_SET])
    with ircd.ngircd() as server, ircd.Bot(tmp_path, server.port) as bot:
        bot.start()
        with ircd.Client(server.port, "Marcus") as marcus, ircd.Client(server.port, "Tarl") as tarl:
            marcus.say("!duel Tarl poses=off clock=10m")
            tarl.hear("accept")
            tarl.say("!accept")
            marcus.hear("F1 R0")
            marcus.msg("cut")
            marcus.hear("locked")
            (tmp_path / "an hour on").touch()
            bot.logs("No fight is charged")
            (tmp_path / "an hour on").unlink()
            bot.logs("runs 1% slow")
            tarl.msg("cut")
            assert "Marcus 6 | Tarl 6" in marcus.hear(r"F1 R1\] Marcus")
    with read_database(tmp_path / "logs") as db:
        times = [entry.at for entry in Journals(db).read(1)]
    assert times == sorted(times)


def test_a_rebuild_keeps_the_order_of_fights_that_ended_as_the_clock_went_back(scene):
    for winner, loser in (("Marcus", "Tarl"), ("Tarl", "Vika"), ("Vika", "Marcus")):
        scene.say(winner, f"!duel {loser} poses=off")
        scene.say(loser, "!accept")
        scene.round(**{winner: "cut", loser: "thrust"})
        scene.say(loser, "!yield")
        scene.restart(away=-HOUR)
    ladder = scene.say("Op", "!ladder").only
    rebuild(scene.app.db, LEDGERS)
    assert (scene.app.journals.finished(), scene.say("Op", "!ladder").only) == ([1, 2, 3], ladder)
