"""HttpURLConnection, answered from a recording."""

from contextlib import closing

import pytest

from droidsweep.device.embedded.device import API_LEVELS, EmbeddedDevice
from droidsweep.device.port import Environment
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.flows import Outcome, parse_flow, run_flow
from droidsweep.gui import actions as a
from droidsweep.http.recording import Recording
from tests.support.exchanges import exchange, response
from tests.support.probe import echo_server
from tests.support.system_phone import Phone

pytestmark = pytest.mark.device

TEA = "https://shop.test/tea"


@pytest.fixture(scope="module")
def booted():
    moved = response(status=302, headers={"Location": "/tea"})
    answers = [exchange("GET /tea", "Green"), exchange("GET /old", moved), exchange("GET http://shop.test/", "Plain")]
    with closing(EmbeddedDevice(API_LEVELS[-1], recording=Recording(answers))) as device:
        yield Phone(device, 0)


def statuses(phone):
    return [(request.status, request.source) for request in phone.seen.requests]


def test_http_https_and_a_redirect_are_answered(phone):
    assert phone.run("Phone.get", url="http://shop.test/") == ["Plain"]
    assert phone.run("Phone.get", url="https://shop.test/old") == ["Green"]
    assert statuses(phone) == [(302, "recorded"), (200, "recorded")]


def test_what_the_recording_lacks_fails_as_if_offline_and_opens_no_socket(phone):
    assert phone.run("Phone.get", url="https://shop.test/rice") == ["UnknownHostException"]
    assert statuses(phone) == [(None, "unanswered")]
    with echo_server() as server:
        assert phone.run("Phone.get", url=f"http://127.0.0.1:{server.server_address[1]}/") == ["ConnectException"]
        assert server.connections == 0


@pytest.mark.parametrize(("route", "outcome"), [("GET /tea", Outcome.PASSED), ("GET /rice", Outcome.DIVERGED)])
def test_a_flow_whose_fault_never_struck_is_no_pass(booted, route, outcome):
    flow = parse_flow(f"""appId: test.system
---
- droidsweep: {{do: break-request, request: {route}, fault: 500}}
- droidsweep: {{do: send-intent, to: activity, component: test.system.Main, extras: [do=Phone.get, "url={TEA}"]}}
""")
    assert run_flow(Session(booted.device, booted.app, Environment(), Unrecorded()), flow).outcome is outcome


def test_a_held_answer_waits_for_its_release(phone):
    phone.perform(a.BreakRequest("GET /tea", "hold"))
    assert phone.run("Phone.get", url=TEA) + phone.perform(a.Wait(60_000)) == []
    assert phone.perform(a.ReleaseAnswers()) == ["Green"]
