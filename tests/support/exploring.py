"""Runs a policy on the fake device."""

from random import Random

from droidsweep.base.budget import Budget, Meter
from droidsweep.execute.explore import explore
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.monkey import MonkeyPolicy
from droidsweep.techniques.ape.policy import ApePolicy
from tests.support.fake_device import ListRecorder, fake_session


def run_ape(script, events, seed=0, model=None, **options):
    """The recorder."""
    return _run(script, events, lambda profile: ApePolicy(model or Model(), Random(seed), profile), options)


def run_monkey(script, events, seed=0, **options):
    return _run(script, events, lambda profile: MonkeyPolicy(Random(seed), profile), options)


def _run(script, events, policy_for, options):
    recorder = ListRecorder()
    session = fake_session(script, recorder=recorder, meter=Meter(Budget(events, "ev")), **options)
    explore(session, policy_for(session.device.profile))
    return recorder


def crash_sites(steps):
    """The top frame, as "Class.method", of each crash."""
    frames = [failure.raw.split("\tat ")[1].partition("(")[0] for step in steps for failure in step.after.failures]
    return [".".join(frame.split(".")[-2:]) for frame in frames]


def mine(steps, model=None):
    model = model or Model()
    for step in steps:
        model.observe(step)
    return model
