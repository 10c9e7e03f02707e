from dataclasses import replace

import pytest

from droidsweep.appdoctor import slicing
from droidsweep.appdoctor.data_loss import LossSymptom, losses
from droidsweep.appdoctor.diagnosis import Report, diagnose
from droidsweep.appdoctor.loss_groups import Sighting, grouped
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction, Target
from droidsweep.gui.trace import EndReason, Observation, Step, Trace
from droidsweep.gui.tree import Flag
from droidsweep.replay.flow import Outcome, load_flow, run_flow
from tests.support.fake_device import act, fake_session
from tests.support.trees import button, checkbox, dialog, field, label, lay_out, listing, node, row, tree

ROUND_TRIP = (a.Rotate("landscape"), a.Rotate("portrait"))
ENTRY = a.Tap(Target("android.widget.Button", "", "", ()))


def lost(start, edited, after, by=ROUND_TRIP, entry=ENTRY):
    shown = [(a.Reset(), start), (entry, edited), *((action, after) for action in by)]
    steps = tuple(Step(action, None, None, Observation(screen, "app.Main")) for action, screen in shown)
    return list(losses(Trace("t", steps, EndReason.DONE)))


def popup(*children):
    return lay_out(dialog(*children))[0]


def form(text, *others, **fields):
    return tree(field(text, id="name", hint="Name", **fields), *others)


def tabs(chosen):
    return tree(row(*(node("Tab", label(n), flags=Flag.CLICKABLE | Flag.SELECTED * (n == chosen)) for n in "AB")))


def spinner(text):
    return tree(node("Spinner", label(text, id="text1"), id="unit", flags=Flag.CLICKABLE))


def rows(*checked):
    return tree(listing(*(row(checkbox("", n in checked, id="done"), label(n)) for n in ("Milk", "Rice"))))


ASKING = popup(label("Rename"), field("Tea", id="new"), button("Cancel"), button("OK"))
CONFIRMING = popup(label("Delete it?"), button("Cancel"), button("OK"))
LOSSES = {
    'Text typed into "Name"': (form(""), form("Tea"), form("")),
    'Text typed into "Name" in Main': (form("Old"), form("Tea"), form("Old")),
    'Text typed into "Name" in Main is': (form(""), form("Tea"), tree(label("Home"))),
    'The check of "Sync"': (tree(checkbox("Sync")), tree(checkbox("Sync", True)), tree(checkbox("Sync"))),
    'The check of "Rice"': (rows("Milk"), rows("Milk", "Rice"), rows("Milk")),
    'The selection of "B"': (tabs("A"), tabs("B"), tabs("A")),
    "The choice in #unit": (spinner("g"), spinner("kg"), spinner("g")),
    'The dialog "Rename"': (form(""), ASKING, form("")),
    'The dialog "Delete it?"': (form(""), CONFIRMING, form("")),
}


@pytest.mark.parametrize("title", LOSSES)
def test_each_kind_of_loss_is_reported_once(title):
    (loss,) = lost(*LOSSES[title])
    assert loss.title.startswith(title) and loss.title.endswith("lost on rotation")


def scrolling(*children):
    return tree(node("ScrollView", *children, flags=Flag.SCROLLABLE))


NO_LOSSES = {
    "kept": lambda: lost(form(""), form("Tea"), form("Tea", label("more"))),
    "only in landscape": lambda: lost(form(""), form("Tea"), tree(label("Wide")), by=ROUND_TRIP[:1]),
    "saved into a list": lambda: lost(form(""), form("Tea"), form("", label("Tea"))),
    "a password": lambda: lost(*(form(text, flags=Flag.PASSWORD) for text in ("", "•••", ""))),
    "reformatted": lambda: lost(form(""), form("1,5"), form("1.50")),
    "not the user's": lambda: lost(form(""), form("Tea"), form(""), entry=a.Wait(1000)),
    "out of sight": lambda: lost(scrolling(field("")), scrolling(field("Tea")), scrolling(label("Top"))),
    "a preview": lambda: lost(form(""), form("Tea"), tree(node("android.webkit.WebView"))),
    "a menu": lambda: lost(form(""), popup(listing(label("Settings"), label("About"))), form("")),
    "the search dialog": lambda: lost(form(""), popup(field("Tea", id="android:id/search_view")), form("")),
    "a question, after process death": lambda: lost(form(""), CONFIRMING, form(""), by=[a.ProcessDeath()]),
}


@pytest.mark.parametrize("case", NO_LOSSES)
def test_what_is_no_loss(case):
    assert NO_LOSSES[case]() == []


def test_a_key_names_the_widget_and_not_the_data_or_the_cause():
    first = lost(form(""), form("Tea"), form(""))
    second = lost(form(""), form("Rice"), form(""), by=[a.ProcessDeath()])
    assert first[0].key == second[0].key
    assert lost(rows(), rows("Milk"), rows())[0].key == lost(rows(), rows("Rice"), rows())[0].key


@pytest.mark.parametrize("disturbance", [ROUND_TRIP, [a.Relaunch()], [a.ProcessDeath()]])
def test_the_reproducer_ends_in_an_assertion_that_only_the_bug_fails(tmp_path, disturbance):
    session = fake_session()
    session.begin()
    act(session, a.Tap, "add")
    act(session, a.SetText, "title", "Kept")
    act(session, a.SetText, "body", "Narwhal tusk " * 200)
    for action in disturbance:
        session.perform(BoundAction(action))
    trace = session.end(EndReason.DONE)
    (loss,) = losses(trace)
    report = Report(loss.title, LossSymptom(loss.key, loss.cause), [replace(trace, steps=trace.steps[: loss.seq + 1])])

    assert len(slicing.guesses(report.traces, report.symptom)[0]) == 2 + len(disturbance)  # at no cost
    (diagnosis,) = diagnose(session, [report])

    assert (diagnosis.verdict, diagnosis.steps, diagnosis.hits) == ("verified", 2 + len(disturbance), 3)
    assert len(diagnosis.trace.steps) == diagnosis.steps + 1 + (loss.cause.name == "PROCESS_DEATH")  # with no waits
    assert all(step.screenshot for step in diagnosis.trace.steps if step.after.tree)
    assert diagnosis.flow.endswith("- assertVisible:\n    id: body\n    text: Quokka\n")
    (tmp_path / "flow.yaml").write_text(diagnosis.flow)
    flow = load_flow(tmp_path / "flow.yaml")
    assert run_flow(fake_session(), flow).outcome is Outcome.ASSERTION_FAILED
    assert run_flow(fake_session(fixed=True), flow).outcome is Outcome.PASSED


def groups_of(*cases, known=()):
    sightings = [Sighting(f"t{number}", loss) for number, case in enumerate(cases) for loss in lost(*case)]
    return list(grouped(sightings, known))


def asked(title):
    return form(""), popup(label(title), button("Cancel"), button("OK")), form("")


def test_dialogs_with_nothing_entered_are_one_finding_apart_from_typed_text():
    dialogs, text = groups_of(asked("Delete it?"), asked("Quit?"), asked("Sure?"), (form(""), form("Tea"), form("")))
    assert dialogs.title.endswith("lost on rotation, and 2 more like it")
    assert all(word in dialogs.title + dialogs.remark for word in ("Delete it?", "Quit?", "Sure?"))
    assert (text.title, text.remark) == ('Text typed into "Name" in Main is lost on rotation', "")


def test_a_form_is_one_finding_and_its_text_stands_for_it():
    empty = form("", checkbox("Sync"))
    (group,) = groups_of((empty, form("Tea", checkbox("Sync", True)), empty))
    assert group.title.startswith('Text typed into "Name"') and 'the check of "Sync"' in group.remark


def test_a_field_is_one_finding_in_every_language():
    cases = [[tree(field(text, hint=hint)) for text in ("", "Tea", "")] for hint in ("Name", "Nom")]
    assert len(groups_of(*cases)) == 1


@pytest.mark.parametrize("title", ["Quit?", "Sure?"])
def test_the_member_that_history_knows_stands_for_its_group(title):
    key = lost(*asked(title))[0].key
    (group,) = groups_of(asked("Quit?"), asked("Sure?"), known={key})
    assert group.sightings[0].loss.key == key
