import pytest

from droidsweep.gui.actions import (
    ClearState,
    Kill,
    Launch,
    LowMemory,
    OpenLink,
    PauseResume,
    ProcessDeath,
    Relaunch,
    Rotate,
    SetDarkMode,
    SetFontScale,
    SetText,
    Stop,
    StopStart,
)


def events(text):
    return text.split()


def is_landscape(user):
    root = user.seen.tree[0]
    return root.right > root.bottom


def test_the_new_activity_resumes_before_the_old_one_stops(user):
    user.tap("Stack")
    assert user.journal == events("Home.pause Stack.create Stack.start Stack.resume Home.stop")
    user.tap("Answer")
    assert user.journal == events("Stack.pause Home.start Home.resume Stack.stop Stack.destroy")


def test_a_translucent_activity_only_pauses_the_one_below(user):
    assert user.tap("Stack", "Glass").tree.floating
    assert user.journal == events("Stack.pause Glass.create Glass.start Glass.resume")


def test_results(user):
    user.tap("Stack", "Ask", "Answer")
    assert user.status == "7 yes"
    user.tap("Ask")
    user.press("back")
    assert user.status == "7 cancelled"


def test_a_result_reaches_a_caller_whose_process_died(user):
    user.tap("Stack", "Ask")
    user.do(ProcessDeath())
    user.tap("Answer")
    assert (user.status, "Stack.recreate" in user.journal) == ("7 yes", True)


@pytest.mark.parametrize(
    ("taps", "stack"),
    [
        (["Plain", "Plain"], "Plain Plain Stack Home"),
        (["Top", "Top"], "Top Stack Home"),
        (["Top", "Plain", "Top"], "Top Plain Top Stack Home"),
        (["Single", "Plain", "Top", "Single"], "Single Stack Home"),
        (["Plain", "Top", "Clear top"], "Stack Home"),
        (["Top", "Clear task"], "Plain"),
    ],
)
def test_launch_modes_and_flags_shape_the_back_stack(user, taps, stack):
    user.tap("Stack", *taps)
    unwound = []
    while user.seen.tree is not None:
        unwound.append(user.activity)
        user.press("back")
    assert (unwound, user.seen.failures) == (stack.split(), ())


def test_a_reused_activity_gets_the_new_intent_while_paused(user):
    user.tap("Stack", "Top", "Top")
    assert user.journal == events("Top.pause Top.intent Top.resume")


def test_a_link_opens_the_activity_that_declares_it(user):
    user.do(OpenLink("contract://item/7"))
    assert (user.activity, user.status) == ("Plain", "contract://item/7")


def test_home_leaves_the_app_and_the_icon_brings_its_task_back(user):
    user.tap("Stack")
    left = user.press("home")
    assert (left.tree, left.failures) == (None, ())
    user.do(Launch())
    assert user.journal[-4:] == events("Stack.pause Stack.stop Stack.start Stack.resume")


def test_rotation_recreates_an_activity_with_its_views_state(user):
    user.tap("Widgets")
    user.on("name", SetText, "kept")
    user.do(Rotate("landscape"))
    assert (is_landscape(user), user.widget("name").text) == (True, "kept")
    assert user.journal[-6:] == [f"Widgets.{event}" for event in events("pause stop destroy recreate start resume")]
    user.press("back")
    assert (is_landscape(user), "Home.recreate" in user.journal) == (True, True)


def test_an_activity_can_handle_rotation_itself(user):
    user.tap("Stack", "Flexible")
    before = user.journal
    user.do(Rotate("landscape"))
    assert (is_landscape(user), user.journal) == (True, [*before, "Flexible.configure"])


def test_a_theme_survives_a_rotation_that_its_activity_handles(user):
    user.tap("Stack", "Flexible")
    user.do(Rotate("landscape"))
    user.tap("Wrap")
    assert user.status == "themed"


def test_an_activity_can_fix_its_orientation(user):
    before = user.tap("Stack", "Upright").tree
    assert user.do(Rotate("landscape")).tree == before
    user.press("back")
    assert is_landscape(user)


def test_settings_reach_the_app(user):
    user.do(SetDarkMode(True))
    user.do(SetFontScale(130))
    user.tap("Settings")
    assert user.status.startswith("night true font 1.3 ")
    user.do(LowMemory())
    assert user.status == "trimmed"


@pytest.mark.parametrize(
    ("action", "callbacks"),
    [
        (PauseResume(), "pause resume"),
        (StopStart(), "pause stop start resume"),
        (Relaunch(), "pause stop destroy recreate start resume"),
    ],
    ids=lambda value: getattr(value, "kind", ""),
)
def test_lifecycle_stress(user, fidelity, action, callbacks):
    before = user.journal
    user.do(action, fidelity=fidelity)
    assert user.journal == before + [f"Home.{event}" for event in callbacks.split()]


def test_the_app_can_recreate_itself(user):
    user.tap("Count", "Recreate")
    assert (user.status, "Home.recreate" in user.journal) == ("static 1 saved 1 disk 1", True)


@pytest.mark.parametrize(
    ("actions", "status"),
    [
        ([Relaunch()], "static 1 saved 1 disk 1"),
        ([ProcessDeath()], "static 0 saved 1 disk 1"),
        ([Kill(), Launch()], "static 0 saved 1 disk 1"),
        ([Stop(), Launch()], "static 0 saved 0 disk 1"),
        ([ClearState(), Launch()], "static 0 saved 0 disk 0"),
    ],
)
def test_what_survives(user, actions, status):
    user.tap("Count")
    for action in actions:
        assert user.do(action).failures == ()
    assert user.status == status
