from random import Random

import pytest

from droidsweep.diagnose.comparisons import shortened
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import SetAside
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.claims import Claim, Contrast
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.odin.behaviours import Behaviour, Rule, fingerprint, outcome_of
from droidsweep.techniques.odin.clustering import THRESHOLD, cluster, majority_of, scores
from droidsweep.techniques.odin.comparison import OdinComparison
from droidsweep.techniques.odin.deviants import Deviation, deviants_of, grouped
from droidsweep.techniques.odin.model import Model
from droidsweep.techniques.odin.samples import Group, Samples
from tests.support.shelf_app import run_of, shelf, told

GROUP = Group("Main", "main", None, "tap Add")
REFUSED = ["Add", "Save", "Cancel"]


def last(run):
    return Behaviour(outcome_of(run, len(run) - 1), run.trace.id, len(run) - 1, 0)


def deviant_of(usual, odd, group=GROUP):
    [deviant] = deviants_of(group, cluster([last(usual)] * 19 + [last(odd)]))
    return deviant


@pytest.mark.parametrize(
    ("sizes", "anomalies"),
    [
        ([190, 5, 5], [5, 5]),
        ([50, 50, 50, 49, 1], [1]),
        ([100, 60, 36, 4], [4]),
        ([16, 4], [4]),
        ([15, 5], []),
        ([20], []),
        ([1] * 20, []),
    ],
)
def test_anomalies_by_cluster_size(sizes, anomalies):
    assert [size for size, score in zip(sizes, scores(sizes), strict=True) if score >= THRESHOLD] == anomalies


def test_the_majority_is_the_fewest_clusters_that_hold_three_quarters():
    assert majority_of([4, 60, 100, 36]) == [2, 1]
    assert scores([100, 60, 36, 4])[-1] == pytest.approx(3.8)


def test_an_event_does_the_same_to_any_row():
    prints = {fingerprint(last(run_of(shelf(), f"long {n}", "OK")).outcome, frozenset()) for n in ("Apples", "Cocoa")}
    assert len(prints) == 1


def test_rules_are_applied_until_one_cluster_is_left():
    ticks = [last(run_of(shelf(), "Apples")), last(run_of(shelf(), "Apples", "Apples"))]
    found = cluster(ticks * 10)
    assert (found.clusters, found.deviant) == (1, [])
    assert Rule.STATE in found.rules


def test_a_history_counts_once():
    samples = Samples(Model(), Random(0))
    for steps in ["Add"], ["Add"], ["Beans", "Add"]:
        samples.add(run_of(shelf(), *steps))
    assert [len(found) for group, found in samples if "Add" in group.event] == [2]


def test_a_refusal_that_the_empty_field_explains_ranks_last():
    session = shelf("complaint")
    refusal = deviant_of(run_of(session, "Add", "type Quokka", "Save"), run_of(session, "Add", "Save"))
    bug = deviant_of(run_of(session, "Add"), run_of(session, *REFUSED, "Add"))
    elsewhere = deviant_of(run_of(session, "Add"), run_of(session, *REFUSED, "Add"), GROUP._replace(place="other"))
    assert refusal.deviation is Deviation.EXPLAINED
    assert grouped([refusal, bug, elsewhere]) == [[bug, elsewhere], [refusal]]


def test_a_deviant_input_is_shortened_to_the_steps_that_matter():
    session = shelf("complaint")
    odd = run_of(session, "Beans", "long Cocoa", "OK", *REFUSED, "Settings", "back", "Add")
    mark = deviant_of(run_of(session, "Add"), odd).mark
    found = shortened(OdinComparison(odd, mark, Trials(Executor(session), Reader()), is_wrong_place=False)).contrast
    assert (told(found.deviant.moves), found.causes, len(found.usual)) == ([*REFUSED, "Add"], (0, 1, 2), 1)
    assert found.title == "Tap “Add” in MainActivity: “Enter a name” is shown, and should not be"


def test_leaving_the_app_is_put_into_words():
    session = shelf()
    contrast = Contrast(run_of(session, "Add", "back"), run_of(session, "back"), (), Claim(None))
    assert contrast.title == "Press Back in MainActivity: it shows the home screen instead of MainActivity"


def test_an_outcome_that_an_earlier_change_explains_is_no_report():
    session = shelf()
    odd = run_of(session, "Settings", "Plain list", "back", "Settings")
    mark = deviant_of(run_of(session, "Settings"), odd).mark
    with pytest.raises(SetAside, match="explain"):
        shortened(OdinComparison(odd, mark, Trials(Executor(session), Reader()), is_wrong_place=False))
