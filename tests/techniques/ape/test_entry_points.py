"""Entry points, swipes on rows, and markup."""

from dataclasses import replace
from itertools import pairwise
from random import Random

from droidsweep.gui.actions import (
    AwaitAlarm,
    Fidelity,
    OpenHomeScreen,
    OpenNotifications,
    Reset,
    SendIntent,
    SetText,
    Swipe,
    Tap,
)
from droidsweep.gui.trace import Observation, Step
from droidsweep.gui.tree import Flag
from droidsweep.techniques.ape import entry_points
from droidsweep.techniques.ape.model import Model
from droidsweep.techniques.ape.policy import ApePolicy
from droidsweep.techniques.odin.model import LONGEST_INPUT
from tests.support.fake_device import FakeDevice
from tests.support.trees import button, column, field, label, lay_out, node, tree

MAIN = Observation(tree(button("Start", id="start")), "Main")
SHARE = SendIntent("activity", "org.example.notes.Share", "android.intent.action.SEND")
MULTI_LINE = 0x20001


def foreign(activity, *labels):
    buttons = [button(words, id=words) for words in labels]
    return Observation(lay_out(node("FrameLayout", *buttons, flags=Flag.FOREIGN))[0], activity)


def walk(answer, steps, first=MAIN, entries=entry_points.BUILT_IN, profile=None):
    """The actions of the policy, on an app whose every screen is `answer(action)`."""
    policy = ApePolicy(Model(), Random(0), profile or FakeDevice().profile, entry_points=entries)
    actions, seen = [], None
    while len(actions) < steps:
        if bound := seen and policy.choose(seen):
            step = Step(bound.action, bound.position, seen.tree, answer(bound.action))
        else:
            step = Step(Reset(), None, None, first)
        policy.observe(step)
        actions.append(step.action)
        seen = step.after
    return actions


def tapped(actions):
    return {action.target.label for action in actions if isinstance(action, Tap)}


def test_every_entry_point_is_tried_but_not_before_the_app_has_data():
    actions = walk(lambda _: MAIN, 300, entries=[*entry_points.BUILT_IN, SHARE])
    firsts = [actions.index(way) for way in (SHARE, OpenHomeScreen(), AwaitAlarm())]
    assert min(firsts) >= entry_points.FIRST_STEP
    assert OpenNotifications() not in actions, "the app has posted none"


def test_every_second_trace_goes_online_once_after_the_steps_that_odin_reads():
    actions = walk(lambda _: MAIN, 1200, entries=[entry_points.CONNECT])
    starts = [index for index, action in enumerate(actions) if isinstance(action, Reset)]
    traces = [actions[start:end] for start, end in pairwise(starts)][:4]
    assert [trace.count(entry_points.CONNECT) for trace in traces] == [1, 0, 1, 0]
    assert traces[0].index(entry_points.CONNECT) > LONGEST_INPUT


def test_a_entry_point_that_the_device_lacks_is_never_chosen():
    profile = FakeDevice().profile
    profile = replace(profile, supported=profile.supported - {(AwaitAlarm.kind, Fidelity.FAITHFUL)})
    actions = walk(lambda _: MAIN, 300, profile=profile)
    assert OpenHomeScreen() in actions
    assert AwaitAlarm() not in actions


def test_the_shade_is_opened_until_each_of_a_notifications_buttons_was_tapped():
    def answer(action):
        if isinstance(action, OpenNotifications):
            return foreign("Shade", "Pause", "Snooze", "Reply")
        return replace(MAIN, notices=("notification: Timer: running",)) if tapped([action]) == {"Start"} else MAIN

    actions = walk(answer, 300)
    assert tapped(actions) >= {"Pause", "Snooze", "Reply"}
    assert actions.count(OpenNotifications()) <= entry_points.MAX_RETURNS


def test_the_home_screen_is_opened_again_for_each_of_its_offers():
    home = foreign("Launcher", "Compose", "Search", "Widget")
    actions = walk(lambda action: home if isinstance(action, OpenHomeScreen) else MAIN, 100)
    assert tapped(actions) >= {"Compose", "Search", "Widget"}


def test_a_row_that_ignores_swipes_is_swiped_once_each_way():
    rows = [column(label("Milk"), id="row", flags=Flag.CLICKABLE) for _ in range(3)]
    screen = Observation(tree(button("Add"), node("androidx.recyclerview.widget.RecyclerView", *rows)), "Main")
    first_row = screen.tree[3].center[1]
    swipes = [action for action in walk(lambda _: screen, 400, screen) if isinstance(action, Swipe)]
    on_rows = [swipe for swipe in swipes if swipe.y1 == swipe.y2 == first_row and swipe.x1 > 50]
    assert [swipe.x1 > swipe.x2 for swipe in on_rows] == [True, False]


def test_a_page_is_pulled_down_once_and_again_only_if_that_opens_something():
    def is_pull(action):
        return isinstance(action, Swipe) and action.y2 > action.y1

    sheet = Observation(tree(button("Add", id="add")), "Main")
    assert sum(map(is_pull, walk(lambda _: MAIN, 200))) == 1
    assert sum(map(is_pull, walk(lambda action: sheet if is_pull(action) else MAIN, 200))) > 10


def test_only_a_field_for_prose_gets_markup():
    form = Observation(tree(field(hint="Body", input_type=MULTI_LINE), field(hint="Tag"), button("Save")), "Edit")
    typed = [action for action in walk(lambda _: form, 400, form) if isinstance(action, SetText)]
    assert {action.target.label for action in typed if "example.invalid" in action.text and "\n" in action.text} == {
        "Body"
    }
