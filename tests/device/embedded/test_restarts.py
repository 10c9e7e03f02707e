"""When warm runs are checked against cold ones, and what follows."""

import itertools

from droidsweep.device.embedded.restarts import Restarts
from droidsweep.device.port import Environment
from droidsweep.gui.trace import Observation


class Build:
    """Its runs have three steps. The last shows what `last` says, given whether the run is cold."""

    def __init__(self, last):
        self.restarts, self.last, self.starts = Restarts(), last, []

    def reset(self, env):
        self.starts.append("cold" if env.cold else "warm")
        return Observation(None, "Main")

    def run(self, times):
        for _ in range(times):
            self.restarts.reset(self.reset, Environment())
            self.restarts.perform(lambda: Observation(None, "List"))
            self.restarts.perform(lambda: Observation(None, self.last(self.starts[-1] == "cold")))


def test_checks_grow_rare():
    build = Build(lambda _: "Detail")
    build.run(200)
    assert [index for index, start in enumerate(build.starts) if start == "cold"] == [2, 17, 130]


def test_a_difference_makes_every_later_run_cold():
    build = Build(lambda is_cold: "Intro" if is_cold else "Detail")
    build.run(4)
    assert build.starts == ["warm", "warm", *["cold"] * 4]


def test_an_app_that_never_repeats_stays_warm():
    numbers = itertools.count()
    build = Build(lambda _: str(next(numbers)))
    build.run(4)
    assert build.starts == ["warm", "warm", "cold", "cold", "warm", "warm"]


def test_a_run_that_cannot_be_repeated_passes_its_check_on():
    build = Build(lambda _: "Detail")
    build.run(2)
    build.restarts.skip_run()
    build.run(2)
    assert build.starts == ["warm", "warm", "warm", "cold", "warm"]
