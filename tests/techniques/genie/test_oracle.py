import pytest

from droidsweep.diagnose.comparisons import shortened, verified
from droidsweep.execute.executor import Executor
from droidsweep.execute.oracle import SetAside
from droidsweep.execute.scenario import Move
from droidsweep.gui.actions import Relaunch
from droidsweep.gui.diff import reference_edits
from droidsweep.screens.reader import Reader
from droidsweep.techniques.contrast.moves import follow
from droidsweep.techniques.contrast.run import Run
from droidsweep.techniques.contrast.trials import Trials
from droidsweep.techniques.genie.comparison import GenieComparison
from droidsweep.techniques.genie.effects import Effects
from droidsweep.techniques.genie.oracle import Insertion, Mutant, judge
from tests.support.shelf_app import BUGS, ShelfApp, run_of, shelf, told

CANCELLED = ["long Apples", "Cancel"]
DELETION = ["long Beans", "OK"]
ADDITION = ["Add", "type Quokka", "Save"]


def mutant_of(session, before, inserted, after):
    seed, run = run_of(session, *before, *after), run_of(session, *before, *inserted, *after)
    return Mutant(seed, run, len(before), len(inserted))


def said(mutant, effects=None):
    return [(v.rule, mutant.contrast(v).title) for v in judge(mutant, effects or Effects())[:1]]


@pytest.mark.parametrize("effects", [Effects(), Effects(reference_edits)])
def test_the_wrong_item_is_deleted(effects):
    found = said(mutant_of(shelf("choice"), [], CANCELLED, DELETION), effects)
    assert found == [("missing", "Tap “OK” in MainActivity: “Beans” is shown, and should not be")]


def test_a_tick_is_lost_to_another_item():
    mutant = mutant_of(shelf("ticks"), ["Cocoa"], ADDITION, [])
    assert mutant.kind is Insertion.ITEM
    assert said(mutant) == [("undone", "Tap “Save” in EditActivity: “Cocoa” is unchecked instead of checked")]


@pytest.mark.parametrize("inserted", [CANCELLED, ADDITION, ["Apples"], ["long Apples", "OK"]])
def test_an_insertion_may_add_effects(inserted):
    mutant = mutant_of(shelf(), ["Cocoa"], inserted, DELETION)
    assert mutant.has_returned
    assert said(mutant) == []


def test_a_setting_may_change_anything():
    mutant = mutant_of(shelf(), ["Cocoa"], ["Settings", "Plain list", "back"], ["Beans"])
    assert (mutant.kind, said(mutant)) == (Insertion.SETTING, [])


def test_an_insertion_that_ends_elsewhere_is_dropped():
    mutant = mutant_of(shelf(), ["Cocoa"], ["Add"], [])
    assert (mutant.has_returned, said(mutant)) == (False, [])


def test_a_form_that_was_left_and_opened_again_is_rightly_empty():
    assert not mutant_of(shelf(), ["Add", "type Quokka"], ["Cancel", "Add"], []).has_returned


def test_a_rebuilt_screen_must_stay_on_its_page(monkeypatch):
    def relaunched():
        session = shelf()
        seed = run_of(session, "Settings")
        return Mutant(seed, Run(follow(session, [*seed.moves, Move(Relaunch())], Reader()), Reader()), 1, 1)

    assert said(relaunched()) == []
    monkeypatch.setattr(ShelfApp, "recreate", ShelfApp.back)
    assert "it shows MainActivity instead of SettingsActivity" in said(relaunched())[0][1]


def test_it_cannot_see_a_bug_that_only_adds_something():
    mutant = mutant_of(shelf(*BUGS), [], ["Add", "Save", "Cancel"], ["Add"])
    assert "Enter a name" in [fact.text for fact in mutant.run.last.counts]
    assert said(mutant) == []


def test_a_report_is_shortened_on_both_sides_and_its_flows_tell_them_apart():
    session = shelf("choice")
    mutant = mutant_of(session, ["Cocoa", *ADDITION], ["Add", "back", *CANCELLED], ["Add", "Cancel", *DELETION])
    found = shortened(
        GenieComparison(mutant.contrast(judge(mutant, Effects())[0]), Trials(Executor(session), Reader()))
    )
    assert (told(found.scenario.moves), found.causes) == (["Apples", "Cancel", "Beans", "OK"], (1, 2))
    assert "assertNotVisible" in verified(Executor(session), found, 2).flow
    with pytest.raises(SetAside, match="does not always fail"):
        verified(Executor(shelf()), found, 2)
