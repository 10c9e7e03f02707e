"""What exploration finds on a deep app within a budget in events, over several seeds."""

import pytest

from tests.support.deep_app import CRASHES, DeepApp
from tests.support.exploring import crash_sites, run_ape, run_monkey

EVENTS = 600
SEEDS = range(6)


@pytest.fixture(scope="module")
def ape():
    return [run_ape(DeepApp, EVENTS, seed).steps for seed in SEEDS]


@pytest.fixture(scope="module")
def monkey():
    return [run_monkey(DeepApp, EVENTS, seed).steps for seed in SEEDS]


def test_ape_finds_every_crash_with_every_seed(ape):
    assert [set(crash_sites(steps)) for steps in ape] == [CRASHES] * len(SEEDS)


def test_the_monkey_finds_at_most_half_as_many(monkey):
    assert 0 < sum(len(set(crash_sites(steps))) for steps in monkey) <= len(CRASHES) * len(SEEDS) / 2


def test_ape_seldom_repeats_a_known_crash(ape, monkey):
    def repeats(runs):
        return sum(crash_sites(steps).count("Main.help") for steps in runs)

    assert repeats(ape) * 10 < repeats(monkey)


def test_a_long_list_of_look_alikes_gets_little_of_the_budget(ape):
    for steps in ape:
        assert sum((step.after.activity or "").endswith("Currencies") for step in steps) < EVENTS / 6
