import pytest

from droidsweep.gui.actions import Reset, TypeText, Wait
from droidsweep.gui.trace import Observation, Step
from droidsweep.screens.annotate import Annotator
from droidsweep.screens.text import is_typed
from droidsweep.techniques.ape.model import Model
from tests.support.trees import button, tree


def steps_of(*pairs, annotate=None):
    """Each pair is an action and the label that is shown after it."""
    annotate, steps = annotate or Annotator(), []
    for action, text in pairs:
        before = steps[-1].after.tree if steps else None
        steps.append(annotate(Step(action, None, before, Observation(tree(button(text)), "Main"))))
    return steps


def ends_in_typed(*pairs, annotate=None):
    return is_typed(steps_of((Reset(), "Start"), *pairs, annotate=annotate)[-1].after.tree, pairs[-1][1])


@pytest.mark.parametrize(
    ("typed", "shown", "expected"),
    [
        ("Quince jam", "Delete QUINCE JAM (2)?", True),
        ("牛乳", "牛乳を削除しますか？", True),
        ("Okapi", "Okapiを削除しますか？", True),
        ("Quokka" * 400, "Quokka" * 9 + "…", True),
        ("https://example.invalid/tapir.mp3", "tapir", True),
        ("Tea", "Steam", False),
        ("a", "Add a note", False),
        ("12", "12 notes", False),
        ("Okapi", "Quokka", False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_label_is_ours_if_it_repeats_what_the_trace_typed(typed, shown, expected):
    assert ends_in_typed((TypeText(typed), shown)) == expected


def test_the_apps_own_words_stay_its_own():
    assert not ends_in_typed((Wait(1), "Quokka facts"), (TypeText("Quokka"), "Quokka facts"))
    assert not ends_in_typed((TypeText("Quokka"), "Quokka facts"), annotate=Annotator({"quokka facts": "title"}))


def test_a_reset_forgets_what_was_typed():
    assert not ends_in_typed((TypeText("Quince"), "Quince"), (Reset(), "Quince"))


def test_the_digest_stays_and_a_snapshot_keeps_what_was_typed():
    steps, model, plain = steps_of((Reset(), "Start"), (TypeText("Quince"), "Quince")), Model(), tree(button("Quince"))
    for step in steps:
        model.observe(step)
    assert steps[-1].after.tree.digest == plain.digest
    [state] = Model.restore(model.snapshot(), {plain.digest: plain}.__getitem__).by_id.values()
    assert [subject.member for subject in state.latest.taps.values()] == ["*"]
