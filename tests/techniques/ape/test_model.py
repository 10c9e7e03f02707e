import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from droidsweep.gui.actions import Launch, Reset, SelectItem, Target
from droidsweep.gui.trace import Failure, Observation, Step
from droidsweep.gui.tree import Flag
from droidsweep.screens.inputs import Inputs
from droidsweep.screens.options import all_options, bind
from droidsweep.techniques.ape.model import SAMPLES_PER_EDGE, Model
from droidsweep.techniques.ape.naming import DecisionTree
from droidsweep.techniques.ape.screen import screen_of
from tests.support.deep_app import DeepApp
from tests.support.exploring import crash_sites, mine, run_ape
from tests.support.trees import button, field, label, listing, row, tree

seeds = st.integers(0, 10_000)
quick = settings(derandomize=True, max_examples=12, deadline=None)


def random_screen(rng):
    words = rng.choices("ABCDEFG", k=rng.randint(1, 6))
    rows = [row(label(word), button("x", id="remove"), flags=Flag.CLICKABLE) for word in words]
    extra = rng.choice([[], [], [field(rng.choice(["", "typed"]))]])
    return tree(button(rng.choice(["Play", "Pause"]), id="play"), listing(*rows), *extra)


def chaos(seed, count=250):
    """Steps of an app with no logic at all, which keeps the model refining and coarsening."""
    rng, steps, before = Random(seed), [], None
    for _ in range(count):
        after = Observation(random_screen(rng), rng.choice(["One", "One", "Two"]))
        if before is None:
            steps.append(Step(rng.choice([Reset(), Launch()]), None, None, after))
        else:
            bound = bind(rng.choice(all_options(before)), before, Inputs(rng))
            if rng.random() < 0.05:
                after = Observation(None, None, failures=(Failure("crash", "boom"),))
            steps.append(Step(bound.action, bound.position, before, after))
        before = after.tree
    return steps


def trees_of(steps):
    return {step.after.tree.digest: step.after.tree for step in steps if step.after.tree}


def test_chaos_reaches_every_kind_of_change():
    assert {refinement.kind for refinement in mine(chaos(0, 600)).refinements} == {"action", "state", "coarsening"}


@quick
@given(seeds, st.lists(st.integers(0, 250), max_size=3))
def test_snapshots_on_the_way_change_nothing(seed, cuts):
    steps, model = chaos(seed), Model()
    for index, step in enumerate(steps):
        if index in cuts:
            model = Model.restore(model.snapshot(), trees_of(steps).__getitem__)
        model.observe(step)
    whole = mine(steps)
    assert model.snapshot() == whole.snapshot()
    assert (model.states(), model.transitions()) == (whole.states(), whole.transitions())


@quick
@given(seeds)
def test_rebuilding_keeps_the_model_whole(seed):
    steps = chaos(seed)
    model, trees = mine(steps), trees_of(steps)
    ids = {state.id for state in model.states()}
    assert sum(transition.count for transition in model.transitions()) == sum(s.before is not None for s in steps)
    assert {end for t in model.transitions() for end in (t.source, t.target)} - {None} <= ids
    for state in model.states():
        assert {model.state_of(screen_of(state.activity, trees[digest])).id for digest in state.trees} == {state.id}


@quick
@given(seeds)
def test_a_widget_has_one_reducer_and_a_new_branch_only_splits(seed):
    rng, naming = Random(seed), DecisionTree()
    nodes = [node for _ in range(4) for node in screen_of("A", random_screen(rng)).content.nodes.values()]
    for _ in range(6):
        node = rng.choice(nodes)
        branches = [rule for rule in naming.refinements(node) if rule.selectors != naming.decide(node).selectors]
        if not branches:
            continue
        refined = naming.with_rule(rule := rng.choice(branches))
        assert refined.decide(node) == rule
        assert len({(refined.name(n), refined.decide(n).reducer) for n in nodes}) == len(set(map(refined.name, nodes)))
        naming = refined


def test_mining_the_traces_gives_the_model_that_explored():
    model = Model()
    recorder = run_ape(DeepApp, 600, model=model)
    assert model.refinements
    assert mine(step for trace in recorder.traces for step in trace.steps).snapshot() == model.snapshot()


def test_hash_seeds_change_neither_the_walk_nor_the_model():
    program = (
        "from tests.techniques.ape.test_model import *; model = Model(); run_ape(DeepApp, 300, model=model);"
        "print(model.snapshot(), mine(chaos(1)).snapshot())"
    )
    root = Path(__file__).parents[3]
    paths = os.pathsep.join([str(root), str(root / "stages")])
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": paths}
        )
        for seed in "12"
    }
    assert len(outputs) == 1


def test_restoring_loads_no_tree_until_one_is_needed():
    steps, asked = chaos(3), Counter()

    def tree_of(digest):
        asked[digest] += 1
        return trees_of(steps)[digest]

    model = Model.restore(mine(steps).snapshot(), tree_of)
    assert not asked
    assert len(model.states()) == asked.total()


def test_a_screen_that_never_repeats_does_not_grow_the_model():
    def clock(second):
        return tree(label(f"{second} s"), button(f"Lap {second}", id="lap"))

    model = Model()
    model.observe(Step(Reset(), None, None, Observation(clock(0), "Clock")))
    for second in range(500):
        bound = bind(all_options(clock(second))[0], clock(second), Inputs(Random(0)))
        model.observe(Step(bound.action, bound.position, clock(second), Observation(clock(second + 1), "Clock")))
    (state,) = model.states()
    assert len(state.trees) == SAMPLES_PER_EDGE + 1
    assert [transition.count for transition in model.transitions()] == [500]
    assert sum(len(text) for _, text in model.snapshot()) < 1500


def test_tabs_are_different_pages_but_selected_rows_are_not():
    def page(container, selected):
        buttons = (button(name, flags=Flag.SELECTED if name == selected else 0) for name in "AB")
        return screen_of("Main", tree(container(*buttons))).page

    assert page(row, "A") != page(row, "B")
    assert page(listing, "A") == page(listing, "B")


def test_an_empty_search_box_leaves_a_form_valid():
    assert screen_of("Main", tree(field(hint="Search notes"))).has_valid_fields
    assert not screen_of("Main", tree(field(hint="Title"))).has_valid_fields


def test_steps_that_ape_would_never_take_are_modelled_too():
    screen = tree(label("Inert"))
    shown = Observation(screen, "Main")
    model = mine([Step(Reset(), None, None, shown), Step(SelectItem(Target.of(screen, 1), 3), 1, screen, shown)])
    assert [transition.action for transition in model.transitions()] == ["select-item"]


def test_a_carried_model_keeps_its_latest_pages(monkeypatch):
    steps = chaos(5)
    model = mine(steps[:150])
    limit = len(model.states()) - 1
    monkeypatch.setattr("droidsweep.techniques.ape.model.MAX_CARRIED_STATES", limit)
    model.carry_over(Random(0), new_build=False)
    assert 0 < len(model.states()) <= limit
    restored = Model.restore(model.snapshot(), trees_of(steps).__getitem__)
    assert mine(steps[150:], model).snapshot() == mine(steps[150:], restored).snapshot()


def test_on_a_new_build_known_crashes_are_tried_again():
    model = Model()
    run_ape(DeepApp, 600, model=model)
    model.carry_over(Random(0), new_build=True)
    assert set(crash_sites(run_ape(DeepApp, 600, model=model).steps)) >= {"Main.help", "Vault.open", "Accounts.share"}
