"""Where an oracle must keep quiet. `test_on_the_device.py` has the bugs on a real app."""

import pytest

from droidsweep.gui import actions as a
from droidsweep.gui.trace import EndReason, Observation, Request, Step, Trace
from droidsweep.screens.text import label_key
from droidsweep.techniques.network.oracles import PATIENCE_MS, EndlessSpinner, LostInput, SentTwice
from tests.support.trees import button, field, find, label, node, tree

ROUTE, WAIT = "POST /orders", a.Wait(PATIENCE_MS)
FORM = tree(field("Tapir", id="title"), button("Send", id="send")).with_typed([label_key("Tapir")])
LIST, SPINNING = tree(label("Orders")), tree(node("ProgressBar", id="loading"))


def post(fault="", source="recorded", repeatable=False):
    body = '{"title": "Tapir"}'
    return Request("POST", "/orders", None, "fault" if fault else source, ROUTE, body, repeatable, fault)


def sent_with(fault, screen, *later, repeatable=False):
    """The form is sent and meets the fault. `later` has each further action, followed by its requests."""
    at, form = find(FORM, "send"), Observation(FORM, "Form")
    after = Observation(screen, "Form", requests=(post(fault.fault, repeatable=repeatable),))
    steps = [Step(a.Reset(), None, None, form), Step(fault, None, FORM, form)]
    steps.append(Step(a.Tap(a.Target.of(FORM, at)), at, FORM, after))
    steps += [Step(action, None, screen, Observation(screen, "Form", requests=tuple(sent))) for action, *sent in later]
    return Trace("trace", tuple(steps), EndReason.DONE)


@pytest.mark.parametrize(
    ("fault", "later", "severity"),
    [
        ("500", [WAIT], "major"),
        ("null-field", [WAIT], "minor"),
        ("500", [a.Wait(PATIENCE_MS // 2)], None),
        ("500", [WAIT, post(source="unanswered")], None),
        ("hold", [WAIT], None),
    ],
)
def test_a_spinner_is_endless_only_after_the_answer_a_long_wait_and_no_second_fault(fault, later, severity):
    broken = a.BreakRequest(ROUTE, fault)
    evidence = EndlessSpinner(broken, "loading").check(sent_with(broken, SPINNING, later))
    assert (evidence and evidence.severity) == severity


@pytest.mark.parametrize(
    ("fault", "screen", "later", "is_lost"),
    [
        ("500", LIST, [WAIT], True),
        ("500", FORM, [WAIT], False),
        ("500", LIST, [WAIT, post()], False),
        ("timeout", LIST, [WAIT], False),
    ],
)
def test_input_is_lost_only_if_neither_the_screen_nor_the_server_has_it(fault, screen, later, is_lost):
    broken = a.BreakRequest(ROUTE, fault)
    assert bool(LostInput(broken).check(sent_with(broken, screen, later))) == is_lost


@pytest.mark.parametrize(
    ("fault", "action", "repeatable", "is_twice"),
    [
        ("timeout", WAIT, False, True),
        ("timeout", WAIT, True, False),
        ("timeout", a.TapPoint(1, 1), False, False),
        ("500", WAIT, False, False),
    ],
)
def test_a_retry_is_a_second_write_only_if_the_first_arrived_and_nobody_chose_it(fault, action, repeatable, is_twice):
    broken = a.BreakRequest(ROUTE, fault)
    trace = sent_with(broken, FORM, [action, post()], repeatable=repeatable)
    assert bool(SentTwice(broken).check(trace)) == is_twice
