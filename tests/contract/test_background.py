import pytest

from droidsweep.device.port import AsyncGate, Environment, MethodCoverage, Snapshots
from droidsweep.gui.actions import Relaunch, Wait

TASK = "com.example.contract.Work$Task"


def offered(device, protocol):
    if not isinstance(device, protocol):
        pytest.skip(f"{device.profile} has no {protocol.__name__}")
    return device


@pytest.mark.parametrize("name", ["Task", "Join"])
def test_a_step_waits_for_quick_work(user, name):
    user.tap("Work", name)
    assert user.status == "done"


@pytest.mark.parametrize("name", ["Post", "Sleep", "Schedule", "Looper", "Timer"])
def test_delayed_work_comes_when_its_time_has_passed(user, name):
    user.tap("Work", name)
    assert user.status == ""
    user.do(Wait(3000))
    assert user.status == "done"


def test_the_gate_holds_work_across_a_lifecycle_event(user):
    gate = offered(user.device, AsyncGate)
    gate.hold(f"{TASK}.doInBackground")
    user.tap("Work", "Task")
    user.do(Relaunch())
    assert "Work.result" not in user.journal
    user.seen = gate.release(f"{TASK}.doInBackground")
    assert user.journal[-4:] == ["Work.recreate", "Work.start", "Work.resume", "Work.result"]


def test_the_gate_never_holds_the_main_thread(user):
    offered(user.device, AsyncGate).hold(f"{TASK}.onPostExecute")
    user.tap("Work", "Task")
    assert user.status == "done"


def test_a_reset_opens_the_gate(user):
    offered(user.device, AsyncGate).hold(f"{TASK}.doInBackground")
    user.tap("Work", "Task")
    user.seen = user.device.reset(user.app, Environment())
    user.tap("Work", "Task")
    assert user.journal == ["Work.result"]


def test_a_thread_that_the_framework_keeps_for_a_process_works_in_the_next_one(user):
    for _ in range(2):
        user.seen = user.device.reset(user.app, Environment())
        assert "done" in [widget.text for widget in user.tap("Work", "Query").tree]


def test_a_method_is_reported_when_it_is_first_entered(user):
    names = offered(user.device, MethodCoverage).method_names(user.app)
    user.tap("Work")
    assert any(names[index].startswith(f"{TASK}.doInBackground(") for index in user.tap("Task").methods)
    assert user.tap("Task").methods == ()


def test_saved_data_comes_back(user):
    snapshots = offered(user.device, Snapshots)
    user.tap("Count")
    snapshots.save_data()
    user.seen = user.device.reset(user.app, Environment())
    user.tap("Count", "Count")
    user.seen = snapshots.reset_to_saved(user.app, Environment())
    assert user.status == "static 0 saved 0 disk 1"
