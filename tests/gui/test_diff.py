from hypothesis import given, settings
from hypothesis import strategies as st

from droidsweep.gui.diff import Edit, Labelled, edits, reference_edits


@st.composite
def forests(draw):
    """Few labels, so that subtrees repeat and the shortcuts have something to skip."""
    labels = draw(st.lists(st.sampled_from("abc"), max_size=14))
    parents, path = [], []
    for position in range(len(labels)):
        del path[draw(st.integers(0, len(path))) :]
        parents.append(path[-1] if path else -1)
        path.append(position)
    return labels, parents


def is_a_script(script, old, new):
    """What it leaves alone has the same labels, in the same order."""
    kept_old = [label for i, label in enumerate(old.labels) if i not in {edit.old for edit in script}]
    return kept_old == [label for j, label in enumerate(new.labels) if j not in {edit.new for edit in script}]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(forests(), forests())
def test_the_fast_distance_is_apteds(one, other):
    old, new = Labelled(*one), Labelled(*other)
    script = edits(old, new)
    assert len(script) == len(reference_edits(old, new))
    assert is_a_script(script, old, new)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(forests(), st.data())
def test_it_is_apteds_on_trees_that_are_nearly_the_same(one, data):
    labels, parents = one
    changed = [data.draw(st.sampled_from([label] * 6 + ["a", "z"])) for label in labels]
    kept = data.draw(st.integers(max(0, len(labels) - 3), len(labels)))
    old, new = Labelled(labels, parents), Labelled(changed[:kept], parents[:kept])
    assert len(edits(old, new)) == len(reference_edits(old, new))


def test_it_names_the_row_that_went():
    old, new = Labelled("rabc", [-1, 0, 0, 0]), Labelled("rac", [-1, 0, 0])
    assert edits(old, new) == reference_edits(old, new) == [Edit(2, None)]
