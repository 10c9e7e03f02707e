import itertools
from dataclasses import replace

import pytest

from droidsweep.diagnose.cases import Candidate, diagnose
from droidsweep.execute import slicing
from droidsweep.flows import Outcome, load_flow, run_flow
from droidsweep.gui import actions as a
from droidsweep.gui.actions import BoundAction, Target
from droidsweep.gui.trace import EndReason, Observation, Step, Trace
from droidsweep.gui.tree import Flag
from droidsweep.techniques.appdoctor.data_loss import LossOracle, losses
from droidsweep.techniques.appdoctor.loss_groups import Inherited, Sighting, grouped
from tests.support.fake_device import act, fake_session
from tests.support.trees import button, checkbox, column, dialog, field, label, lay_out, listing, node, row, tree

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
    "written another way": lambda: lost(form("20.50"), form("20.5"), form("20.50")),
    "saved, and written another way": lambda: lost(form(""), form("20.50"), form("", label("20.5 kg"))),
    "the greeting of the first launch": lambda: lost(CONFIRMING, CONFIRMING, form("")),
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
    report = Candidate(
        loss.title, LossOracle(loss.key, loss.cause), [replace(trace, steps=trace.steps[: loss.seq + 1])]
    )

    assert len(slicing.guesses(report.traces, report.oracle)[0]) == 2 + len(disturbance)  # at no cost
    (diagnosis,) = diagnose(session, [report])

    assert (diagnosis.verdict, diagnosis.steps, diagnosis.hits) == ("verified", 2 + len(disturbance), 3)
    assert len(diagnosis.evidence.trace.steps) == diagnosis.steps + 1 + (
        loss.cause.name == "PROCESS_DEATH"
    )  # with no waits
    assert all(step.screenshot for step in diagnosis.evidence.trace.steps if step.after.tree)
    assert diagnosis.flow.endswith("- assertVisible:\n    id: body\n    text: Quokka\n")
    (tmp_path / "flow.yaml").write_text(diagnosis.flow)
    flow = load_flow(tmp_path / "flow.yaml")
    assert run_flow(fake_session(), flow).outcome is Outcome.ASSERTION_FAILED
    assert run_flow(fake_session(fixed=True), flow).outcome is Outcome.PASSED


@pytest.mark.parametrize(("losing", "verdict"), [(1, "likely-false"), (2, "likely-bug")])
def test_a_loss_that_its_flow_shows_only_now_and_then_is_listed(monkeypatch, losing, verdict):
    session = fake_session()
    session.begin()
    act(session, a.Tap, "add")
    act(session, a.SetText, "body", "Quokka")
    session.perform(BoundAction(a.Rotate("landscape")))
    session.perform(BoundAction(a.Rotate("portrait")))
    (loss,) = losses(trace := session.end(EndReason.DONE))
    runs = itertools.count(1)

    def run_that_may_not_lose(session, flow, **_):
        return run_flow(fake_session(fixed=next(runs) >= losing), flow)

    monkeypatch.setattr("droidsweep.diagnose.reproducer.run_flow", run_that_may_not_lose)
    (diagnosis,) = diagnose(session, [Candidate(loss.title, LossOracle(loss.key, loss.cause), [trace])])
    assert (diagnosis.verdict, diagnosis.hits) == (verdict, losing - 1)


def groups_of(*cases, inherited=(), **how):
    """The traces are named t0, t1 and so on."""
    sightings = [Sighting(f"t{number}", loss) for number, case in enumerate(cases) for loss in lost(*case, **how)]
    return list(grouped(sightings, inherited))


def asked(title):
    return form(""), popup(label(title), button("Cancel"), button("OK")), form("")


def test_each_lost_dialog_is_a_finding_and_minor_with_no_input_in_it():
    groups = groups_of(asked("Delete it?"), asked("Quit?"), (form(""), form("Tea"), form("")))
    assert len({group.finding for group in groups}) == 3
    assert [group.sightings[0].loss.severity for group in groups] == ["minor", "minor", "major"]


def renaming(text):
    return popup(label("Rename"), field(text, id="new"), button("Cancel"), button("OK", enabled=bool(text)))


def test_a_dialog_and_the_text_in_it_are_one_major_finding():
    empty, closed, wiped = (
        (form(""), renaming(""), form("")),
        *((renaming(""), renaming("Tea"), after) for after in (form(""), renaming(""))),
    )
    (group,) = groups_of(empty, closed, wiped)
    assert {loss.severity for _, loss in group.sightings} == {"major"}
    assert [group.finding] * 3 == [groups_of(case)[0].finding for case in (empty, closed, wiped)]


def test_a_choice_in_a_dialog_is_input():
    before, chosen = (popup(label("Days"), checkbox("Monday", checked), button("OK")) for checked in (False, True))
    assert [loss.severity for loss in lost(before, chosen, form(""))] == ["major"]


def page(name):
    return [
        tree(column(field(text, id="name", hint="Name"), *[field(id="more")] * (name == "shop"), id=name))
        for text in ("", "Tea", "")
    ]


def test_fields_with_one_id_on_two_pages_of_an_activity_are_two_findings():
    assert len({group.finding for group in groups_of(page("shop"), page("owner"))}) == 2


def test_an_inherited_id_stays_with_the_loss_that_its_replay_shows():
    (shop,) = lost(*page("shop"))
    groups = groups_of(page("owner"), page("shop"), inherited=[Inherited(shop.key, shop.title, "", "t1")])
    assert {group.sightings[0].trace: group.finding == shop.key for group in groups} == {"t0": False, "t1": True}


def test_an_inherited_finding_keeps_the_losses_that_it_names_and_hides_no_other():
    evidence = 'It was gone afterwards. Lost too, but not replayed: the dialog "Quit. Sure?" in Main. With real input.'
    old = Inherited("old", 'The dialog "Delete it?" in Main is lost on rotation, and 1 more like it', evidence, None)
    kept, new = groups_of(asked("Delete it?"), asked("Quit. Sure?"), asked("Pay?"), inherited=[old])
    assert (kept.finding, kept.title, kept.others) == ("old", old.title, ['the dialog "Quit. Sure?" in Main'])
    assert new.finding != "old" and "Pay?" in new.title


def test_a_field_that_is_newly_lost_does_not_join_the_known_finding_of_its_form():
    (known,) = groups_of((form(""), form("Tea"), form("")))
    empty = form("", checkbox("Sync"))
    old = Inherited(known.finding, known.title, "", None)
    groups = groups_of((empty, form("Tea", checkbox("Sync", True)), empty), inherited=[old])
    assert [(group.finding == known.finding, group.title[:9]) for group in groups] == [
        (True, "Text type"),
        (False, "The check"),
    ]


def test_a_loss_to_rotation_does_not_take_the_id_of_one_to_process_death():
    case = form(""), form("Tea"), form("")
    (known,) = groups_of(case, by=[a.ProcessDeath()])
    (group,) = groups_of(case, inherited=[Inherited(known.finding, known.title, "", None)])
    assert group.finding != known.finding


def test_a_form_is_one_finding_and_its_text_stands_for_it():
    empty = form("", checkbox("Sync"))
    (group,) = groups_of((empty, form("Tea", checkbox("Sync", True)), empty))
    assert group.title.startswith('Text typed into "Name"') and 'the check of "Sync"' in group.remark


def test_a_field_is_one_finding_in_every_language():
    cases = [[tree(field(text, hint=hint)) for text in ("", "Tea", "")] for hint in ("Name", "Nom")]
    assert len(groups_of(*cases)) == 1
