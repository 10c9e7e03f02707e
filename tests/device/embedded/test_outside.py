"""What an app shows outside its own windows: notifications, shortcuts and widgets. And waiting for its alarms."""

import pytest

from droidsweep.gui import actions as a
from droidsweep.gui.tree import Flag

pytestmark = pytest.mark.device

ICON = ["Add widget Rows", "Start afresh"]


def buttons(phone):
    return [widget.text for widget in phone.seen.tree if widget.has(Flag.CLICKABLE)]


def test_with_nothing_to_show_or_to_wait_for_the_app_stays_in_front(phone):
    before = phone.seen.tree
    for action in a.OpenNotifications(), a.AwaitAlarm():
        assert (phone.perform(action), phone.seen.tree) == ([], before)


@pytest.mark.parametrize(
    ("button", "said", "stays"),
    [
        ("Title: made", ["declared opened"], False),
        ("Snooze", ["declared snoozed"], True),
        ("Dismiss Title: made", ["declared dismissed"], False),
    ],
)
def test_a_notification_outlives_the_process_and_can_be_tapped(phone, button, said, stays):
    phone.run("Outside.remind")
    phone.perform(a.ProcessDeath())
    phone.perform(a.OpenNotifications())
    assert phone.tap(button) == said
    assert phone.seen.activity == "test.system.Main"
    phone.perform(a.OpenNotifications())
    assert phone.seen.tree.foreign == stays


def test_a_day_passes_until_the_alarm(phone):
    phone.run("Outside.tomorrow")
    assert phone.perform(a.AwaitAlarm()) == ["declared tomorrow"]
    assert phone.seen.tree is None


def test_shortcuts_start_the_app_and_published_ones_go_at_a_reset(phone):
    assert phone.run("Outside.publish") == ["1 false"]
    phone.perform(a.OpenHomeScreen())
    assert buttons(phone) == [*ICON, "Battery"]
    assert phone.tap("Battery") == ["100"]
    phone.reset().perform(a.OpenHomeScreen())
    assert buttons(phone) == ICON
    phone.tap("Start afresh")
    assert phone.seen.activity == "test.system.Main"


def test_a_widget_is_placed_tapped_and_removed(phone):
    phone.perform(a.OpenHomeScreen())
    assert sorted(phone.tap("Add widget Rows")) == [".Outside$Provider", "ENABLED", "UPDATE"]
    assert buttons(phone) == ["Start afresh", "Refresh", "Row 0", "Row 1", "Remove widget Rows"]
    assert phone.tap("Row 1") == ["declared row 1"]
    phone.perform(a.Kill())
    phone.perform(a.OpenHomeScreen())
    assert phone.tap("Refresh") == ["declared refresh"]
    phone.perform(a.OpenHomeScreen())
    assert phone.tap("Remove widget Rows") == ["DELETED", "DISABLED"]


def test_a_widget_whose_setup_is_cancelled_is_removed(phone):
    phone.run("Outside.refuse")
    phone.perform(a.OpenHomeScreen())
    assert phone.tap("Add widget Rows")[-2:] == ["DELETED", "DISABLED"]
    assert buttons(phone) == ICON
