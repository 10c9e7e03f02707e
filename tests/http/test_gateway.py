import gzip
import json

import pytest

from droidsweep.gui.actions import BreakRequest
from droidsweep.http.faults import fields_of
from droidsweep.http.gateway import Gateway, Turn
from droidsweep.http.recording import Recording
from tests.support.exchanges import exchange

ORIGIN = "https://shop.test:443"
GET = b"GET /items HTTP/1.1\r\nHost: shop.test\r\n\r\n"
ITEMS = {"items": [{"name": "Tea", "tags": ["hot"]}, {"name": "Rice", "tags": []}], "next": None}


def replaying(*faults):
    gateway = Gateway(
        Recording([exchange("GET /items", ITEMS), exchange("POST /items"), exchange("GET /items", "new")])
    )
    for fault in faults:
        gateway.break_request(BreakRequest("GET /items", *fault.split()))
    return gateway


def body_of(turn):
    return turn.give.partition(b"\r\n\r\n")[2]


def seen(gateway):
    return [(request.status, request.source) for request in gateway.take_requests()]


def test_a_request_that_the_recording_lacks_fails_as_if_offline():
    gateway = replaying()
    assert gateway.sent(1, ORIGIN, GET.replace(b"/items", "/é b".encode())) == Turn("offline")
    (request,) = gateway.take_requests()
    assert (request.url, request.status, request.source) == ("https://shop.test/%C3%A9%20b", None, "unanswered")


def test_a_reset_goes_back_to_the_start_or_to_where_the_data_was_saved():
    gateway = replaying()
    gateway.sent(1, ORIGIN, GET.replace(b"GET", b"POST"))
    gateway.save()
    for to_saved in False, True:
        gateway.reset(to_saved=to_saved)
        assert (body_of(gateway.sent(2, ORIGIN, GET)) == b"new") == to_saved


@pytest.mark.parametrize(
    ("fault", "then", "arrives", "status"),
    [
        ("offline", "offline", "soon", None),
        ("timeout", "reset", "never", None),
        ("429", "close", "soon", 429),
        ("portal", "close", "soon", 200),
        ("cut-body", "reset", "soon", 200),
        ("hold", "close", "on-release", 200),
    ],
)
def test_a_fault_strikes_once(fault, then, arrives, status):
    gateway = replaying(fault)
    broken, usual = gateway.sent(1, ORIGIN, GET), gateway.sent(2, ORIGIN, GET)
    assert (broken.then, broken.arrives) == (then, arrives) and json.loads(body_of(usual)) == ITEMS
    assert (broken.give == usual.give) == (fault == "hold")
    assert seen(gateway) == [(status, "fault"), (200, "recorded")]


def test_a_swapped_answer_follows_the_next_one():
    gateway = replaying("swap")
    turns = [gateway.sent(number, ORIGIN, GET) for number in range(3)]
    assert [(turn.arrives, turn.releases) for turn in turns] == [("on-release", False), ("soon", True), ("soon", False)]


@pytest.mark.parametrize(
    ("fault", "items"),
    [
        ("empty-list items", []),
        ("null-field items.name", [{"name": None, "tags": ["hot"]}, {"name": None, "tags": []}]),
        ("missing-field items.tags", [{"name": "Tea"}, {"name": "Rice"}]),
        ("null-field absent", ITEMS["items"]),
    ],
)
def test_a_field_is_changed_in_every_item(fault, items):
    gateway = replaying(fault)
    assert json.loads(body_of(gateway.sent(1, ORIGIN, GET))) == {"items": items, "next": None}
    assert seen(gateway) == [(200, "recorded" if "absent" in fault else "fault")]


def test_the_fields_of_an_answer_are_listed_from_the_outside_in():
    assert fields_of(json.dumps(ITEMS).encode()) == (["items", "items.tags"], ["items", "items.name", "items.tags"])
    assert fields_of(b'[{"a": 1}]') == ([""], ["a"]) and fields_of(b"<a/>") == ([], [])


def test_a_live_answer_is_kept_whole_and_plain_while_the_app_gets_the_real_token():
    gateway, packed = Gateway(), gzip.compress(b'{"token": "real-token-123"}')
    head = b"POST /login HTTP/1.1\r\nHost: shop.test\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n"
    assert gateway.sent(1, ORIGIN, head).then == "more"
    assert gateway.sent(1, ORIGIN, b"{}") == Turn("listen", forward=head + b"{}")
    start = (
        b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n"
    )
    assert gateway.received(1, start + b"%x\r\n" % len(packed)) == Turn("listen")
    assert body_of(gateway.received(1, packed + b"\r\n0\r\n\r\n")) == b'{"token": "real-token-123"}'
    (kept,) = gateway.take_exchanges()
    assert (kept.request.body, kept.response.body) == (b"{}", b'{"token": "redacted-token"}')
    assert seen(gateway) == [(200, "live")]


def test_a_fault_in_front_of_the_server_sends_it_nothing():
    gateway = Gateway()
    gateway.break_request(BreakRequest("GET /items", "500"))
    assert gateway.sent(1, ORIGIN, GET).forward == b"" and gateway.take_exchanges() == []


@pytest.mark.parametrize(
    ("answer", "kept"),
    [(b"HTTP/1.0 200 OK\r\nContent-Type: audio/mpeg\r\n\r\nID3", 1), (b"ICY 200 OK\r\n\r\nID3", 0)],
)
def test_an_endless_stream_and_what_is_no_http_pass_through(answer, kept):
    gateway = Gateway()
    gateway.sent(1, ORIGIN, GET)
    assert gateway.received(1, answer) == Turn("raw", answer) and len(gateway.take_exchanges()) == kept


def test_a_server_that_hangs_up_resets_the_connection():
    gateway = Gateway()
    gateway.sent(1, ORIGIN, GET)
    assert gateway.received(1, b"") == Turn("reset") and seen(gateway) == [(None, "live")]


def test_a_websocket_passes_through_to_a_real_server():
    upgrade = GET.replace(b"\r\n\r\n", b"\r\nUpgrade: websocket\r\n\r\n")
    assert Gateway().sent(1, ORIGIN, upgrade) == Turn("raw", forward=upgrade)


@pytest.mark.parametrize("origin", ["https://a]b:443", "https://a℀b:443", "https://:443", "https://a#b:c:443"])
def test_a_name_that_is_no_host_is_offline(origin):
    gateway = replaying()
    assert gateway.recording.certificates(origin) and gateway.sent(1, origin, GET) == Turn("offline")
