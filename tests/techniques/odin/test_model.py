from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from droidsweep.techniques.odin.calibration import random_walk
from droidsweep.techniques.odin.model import Word, layout_in, mine

STEPS = st.lists(st.tuples(st.sampled_from(["tap a", "tap b", "tap c"]), st.sampled_from("XYZ")), max_size=12)
WORDS = st.lists(STEPS, min_size=1, max_size=12).map(
    lambda traces: [
        Word(str(number), ["X", *(layout for _, layout in steps)], [event for event, _ in steps])
        for number, steps in enumerate(traces)
    ]
)
SEEDED = settings(max_examples=200, derandomize=True, deadline=None)


def word(name, text):
    """Such as "X a Y b X"."""
    parts = text.split()
    return Word(name, parts[::2], [f"tap {event}" for event in parts[1::2]])


@SEEDED
@given(WORDS)
def test_it_accepts_every_trace_as_far_as_it_kept_it(words):
    model = mine(words)
    for each in words:
        kept = model.kept[each.trace]
        assert [layout_in(state) for state in model.path(each)] == list(each.layouts[:kept])


@SEEDED
@given(WORDS)
def test_it_is_deterministic_and_has_no_edge_that_no_trace_took(words):
    model, targets = mine(words), {}
    for each in words:
        path = model.path(each)
        for source, event, target, layout in zip(path, each.events, path[1:], each.layouts[1:], strict=False):
            assert targets.setdefault((source, event), (target, layout)) == (target, layout)
    assert set(targets) == {(source, event) for source, edges in model.edges.items() for event in edges}


@SEEDED
@given(WORDS)
def test_it_drops_only_where_the_same_input_led_elsewhere(words):
    model = mine(words)
    for number, each in enumerate(words):
        if (kept := model.kept[each.trace]) < len(each.layouts):
            rivals = [other for other in words[:number] if other.events[:kept] == each.events[:kept]]
            assert any(other.layouts[kept] != each.layouts[kept] for other in rivals)


def test_equal_layouts_merge_unless_an_event_tells_them_apart():
    assert len(mine([word("1", "X a Y b X a Y b X")]).edges) == 2
    assert len(mine([word("1", "X a Y"), word("2", "X b X a Z")]).edges) == 4


def test_one_odd_start_does_not_decide_the_model():
    assert mine([word("1", "S a X"), word("2", "X a Y"), word("3", "X b Z")]).kept == {"1": 0, "2": 2, "3": 2}


def test_a_walk_ends_at_its_target_by_many_ways():
    model = mine([word("1", "X a Y b X c Z d X"), word("2", "X c Z e W")])
    walks = [random_walk(model, "W/0", Random(seed)) for seed in range(30)]
    assert Counter(walk[-1] for walk in walks) == {("tap e", "W/0"): 30}
    assert len(set(map(tuple, walks))) > 5
