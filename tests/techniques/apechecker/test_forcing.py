from contextlib import closing

import pytest

from droidsweep.apk.load import load_app
from droidsweep.base.budget import Budget, Meter
from droidsweep.device.adb.pool import Pool
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.device.port import Environment
from droidsweep.execute.executor import play
from droidsweep.execute.scenario import Move, Scenario, moves_of
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.gui.actions import Tap, Target
from droidsweep.techniques.apechecker.forcing import force
from droidsweep.techniques.apechecker.scan import scan
from tests.rig.fixtures import TIMING, running_rig
from tests.support.apk_builder import app_or_skip

pytestmark = pytest.mark.device


@pytest.fixture(scope="module")
def app():
    return load_app(app_or_skip("async"))


@pytest.fixture(scope="module")
def suspects(app):
    return {suspect.use.method.rpartition(".")[2]: suspect for suspect in scan(app).suspects}


@pytest.fixture(scope="module")
def embedded():
    with closing(EmbeddedDevice(35)) as device:
        yield device


@pytest.fixture
def session(embedded, app):
    return Session(embedded, app, Environment(), Unrecorded())


def check(session, suspect, stored=()):
    return force(session, [suspect], lambda _: stored)[0]


def kinds(trace):
    return [step.action.kind for step in trace.steps[1:]]


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("badAfterRotation", "hold tap rotate release"),
        ("badOffTheMainThread", "hold tap rotate release"),
        ("badAfterBack", "hold tap press-key release"),
        ("badAfterADelay", "hold tap press-key"),
        ("badAfterTheWord", "set-text tap"),
        ("badWithoutACard", "set-storage tap"),
    ],
)
def test_a_suspect_is_made_to_happen(session, suspects, name, steps):
    found = check(session, suspects[name])
    assert found.result == "confirmed", found.reason
    assert kinds(found.trace)[: len(steps.split())] == steps.split()


@pytest.mark.parametrize(
    ("name", "events", "steps"),
    [
        ("badAfterSelecting", ["select"], "tap tap"),
        ("badAfterRefreshing", ["refresh"], "swipe"),
        ("badAfterPicking", ["tap", "result"], "tap tap"),
    ],
)
def test_handlers_that_no_single_tap_runs_are_reached(embedded, name, events, steps):
    app = load_app(app_or_skip("handlers"))
    [suspect] = (suspect for suspect in scan(app).suspects if suspect.use.method.endswith(name))
    assert [event.gesture for event in suspect.paths[0].events] == events
    found = check(Session(embedded, app, Environment(), Unrecorded()), suspect)
    assert (found.result, kinds(found.trace)) == ("confirmed", steps.split())


def test_work_that_does_no_harm_at_first_is_tried_with_other_inputs(session, suspects):
    found = check(session, suspects["badInAnotherFormat"])
    assert found.result == "confirmed", found.reason
    assert found.attempts > 1


def test_without_the_hold_the_same_events_do_no_harm(session, suspects):
    steps = check(session, suspects["badAfterRotation"]).trace.steps
    moves = [Move.of(step) for step in steps[1:] if step.action.kind not in ("hold", "release")]
    assert play(session, Scenario(moves)).failures == ()


def test_an_unconfirmed_suspect_has_its_reason(session, suspects):
    never_shown, no_way = (check(session, suspects[name]) for name in ("badButNeverShown", "badInTimer"))
    assert (never_shown.result, never_shown.reason) == ("not-shown", "the work ran, and nothing was thrown")
    assert (no_way.result, no_way.attempts) == ("not-tried", 0)
    assert "no path from the launcher" in no_way.reason


def test_a_stored_trace_stands_in_for_a_missing_path(session, suspects):
    stored = [Move(Tap(Target("android.widget.Button", "", "Search", ())))]
    assert check(session, suspects["badAfterRotation"].model_copy(update={"paths": ()}), [stored]).result == "confirmed"


def test_it_stops_at_its_budget(session, suspects):
    session.meter = Meter(Budget(1, "ev"))
    first, second = force(session, [suspects["badAfterTheWord"], suspects["badAfterBack"]], lambda _: ())
    assert (first.result, second.result, second.attempts) == ("confirmed", "not-tried", 0)


def test_over_adb_a_signed_copy_holds_the_work_and_is_removed_again(embedded, app, suspects, tmp_path):
    with running_rig(tmp_path) as rig:
        phone = rig.add(embedded)
        with closing(Pool(TIMING).lease()) as device:
            session = Session(device, app, Environment(), Unrecorded())
            found = check(session, suspects["badAfterRotation"])
            assert found.result == "confirmed", found.reason
            assert phone.installed[app.package][0].sha256 != app.sha256
            moves = moves_of(found.trace)
            assert (
                play(
                    session, Scenario([move for move in moves if move.action.kind not in ("hold", "release")])
                ).failures
                == ()
            )
            assert phone.installed[app.package][0].sha256 == app.sha256
            assert play(session, Scenario(moves)).failures
        assert app.package not in phone.installed
        assert not [path for path in phone.files if "droidsweep-hold" in path]
