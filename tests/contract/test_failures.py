import pytest

from droidsweep.gui.actions import Launch, Wait


def provoke(user, name):
    failures = user.tap("Faults", name).failures or user.do(Wait(1000)).failures
    assert user.seen.tree is None
    [failure] = failures
    return failure


@pytest.mark.parametrize("name", ["Throw", "Throw behind", "Swallow"])
def test_a_crash_is_a_value_with_a_phones_stack_trace(user, name):
    failure = provoke(user, name)
    assert failure.kind == "crash"
    assert "java.lang.IllegalStateException: planted\n\tat com.example.contract.Faults.fail(" in failure.raw
    assert not any(word in failure.raw.lower() for word in ("robo", "shadow", "droidsweep"))


def test_the_app_starts_again_after_a_crash_with_its_files(user):
    user.tap("Count")
    provoke(user, "Throw")
    assert user.do(Launch()).failures == ()
    assert user.status.startswith("static 0")
    assert user.status.endswith("disk 1")


@pytest.mark.parametrize(
    ("name", "exception"),
    [("Wrong thread", "CalledFromWrongThreadException"), ("Dead window", "WindowManager$BadTokenException")],
)
def test_what_a_phone_punishes(user, name, exception):
    assert exception in provoke(user, name).raw


def test_an_undeclared_activity_is_not_found(user):
    [failure] = user.tap("Stack", "Undeclared").failures
    assert "android.content.ActivityNotFoundException" in failure.raw


def test_a_blocked_main_thread_is_an_anr(user):
    failure = provoke(user, "Block")
    assert (failure.kind, failure.raw.splitlines()[0]) == ("anr", "ANR in com.example.contract")


def test_an_exit_is_no_failure(user):
    left = user.tap("Faults", "Exit")
    assert (left.tree, left.failures) == (None, ())
    user.do(Launch())
    assert user.seen.tree is not None


def test_a_redraw_from_another_thread_is_harmless_under_hardware_acceleration(user):
    user.tap("Faults", "Redraw behind")
    assert user.status == "redrawn"
