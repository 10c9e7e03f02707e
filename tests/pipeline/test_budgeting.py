"""How a sweep shares its budget."""

import dataclasses
import itertools

import pytest

from tests.support.fake_app import NotesApp
from tests.support.fake_device import FakeDevice
from tests.support.sweeps import fake_sweep, query


class Covering(FakeDevice):
    """Each observation names the next of `methods` as entered."""

    def __init__(self, methods):
        super().__init__(lambda data: NotesApp(data, fixed=True))
        self.methods = methods

    def _observe(self, act):
        return dataclasses.replace(super()._observe(act), methods=(next(self.methods),))


def explored(root, methods, **options):
    """The steps that exploration got."""
    fake_sweep(root, lambda settings: Covering(methods), techniques="ape,appdoctor", **options)
    [(steps,)] = query(root, "SELECT sum(events) FROM attempts WHERE stage = 'exploration'")
    return steps


@pytest.fixture
def fixed_weight(tmp_path):
    config = tmp_path / "droidsweep.toml"
    config.write_text("[weights]\nexploration = 4\n")
    return config


def test_exploration_gets_more_while_it_reaches_new_methods(tmp_path):
    growing, flat = explored(tmp_path / "growing", itertools.count()), explored(tmp_path / "flat", itertools.repeat(0))
    assert growing > 1.2 * flat


def test_a_weight_from_the_config_does_not_follow_the_yield(tmp_path, fixed_weight):
    growing = explored(tmp_path / "growing", itertools.count(), config=fixed_weight)
    flat = explored(tmp_path / "flat", itertools.repeat(0), config=fixed_weight)
    assert growing == pytest.approx(flat, rel=0.05)
