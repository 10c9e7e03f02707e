import pytest

from droidsweep.http.gaps import gap_in
from droidsweep.http.matching import route_of
from droidsweep.http.recording import Progress, Recording, without_repeats
from tests.support.exchanges import FORM, exchange, request, response

UUIDS = "0b9c1c1e-7f0a-4c55-9d5e-3f2f1a6b8c01", "6f1d2a90-1111-4e2b-8a77-aa55c0ffee02"


def answers(exchanges, *asked):
    recording, progress = Recording(exchanges), Progress()
    found = (recording.answer(request(each) if isinstance(each, str) else each, progress) for each in asked)
    return [answer and answer.body.decode() for answer in found]


@pytest.mark.parametrize(
    ("recorded", "asked"),
    [
        ("/a?x=1&y=2", "/a?y=2&x=1"),
        ("/a?q=two+words", "/a?q=two%20words"),
        ("/a?x=1&_=1700000000000", "/a?x=1&_=1749988800000"),
        ("/a?since=2026-01-02T03:04:05Z", "/a?since=2025-06-15T12:00:00Z"),
        ("/a?oauth_nonce=abc&x=1", "/a?x=1"),
        (f"/a?n={UUIDS[0]}", f"/a?n={UUIDS[1]}"),
        (f"/a?request_id={UUIDS[0]}", f"/a?request_id={UUIDS[1]}"),
        ("/a?r=0.123456789", "/a?r=0.987654321"),
        ("/changes/1700000000", "/changes/1749988800"),
        ("http://localhost:8080/a", "http://10.0.2.2:8080/a"),
        ("https://SHOP.test:443/a", "/a"),
    ],
)
def test_a_request_matches_despite_what_changes_each_time(recorded, asked):
    assert answers([exchange(f"GET {recorded}", "yes")], f"GET {asked}") == ["yes"]


@pytest.mark.parametrize(
    "asked",
    [
        "GET /items?page=2",
        "GET /items",
        "GET /items/7",
        f"GET /item?id={UUIDS[1]}",
        "POST /items?page=1",
        "GET https://other.test/items?page=1",
        "GET http://shop.test/items?page=1",
    ],
)
def test_another_request_gets_no_answer(asked):
    recorded = [exchange(f"GET {target}", "yes") for target in ("/items?page=1", "/items/3", f"/item?id={UUIDS[0]}")]
    assert answers(recorded, asked) == [None]


def test_a_parameter_that_changed_while_the_answer_did_not_is_a_nonce():
    salted = [exchange(f"GET /ping?s={salt}", "pong") for salt in ("c19b2d", "77ab01")]
    searches = [exchange(f"GET /find?q={word}", word) for word in ("model3x", "model4x")]
    assert answers(salted + searches, "GET /ping?s=9f9f9f", "GET /find?q=model5x") == ["pong", None]


def test_a_field_that_the_recording_hides_may_have_any_value_there_and_nowhere_else():
    recorded = [exchange("GET /a?u=redacted-u&id=1", "one"), exchange("GET /b?u=ada", "two")]
    assert answers(recorded, "GET /a?u=ada&id=1", "GET /a?u=ada&id=2", "GET /b?u=bo") == ["one", None, None]


def test_a_list_changes_after_the_write_and_not_before():
    add = request("POST /items", {"name": "Tea"})
    recorded = [exchange("GET /items", "none"), exchange(add, "added"), exchange("GET /items", "Tea")]
    other = request("POST /items", {"name": "Quokka"})
    asked = "GET /items", "GET /items", other, "GET /items", "GET /items"
    assert answers(recorded, *asked) == ["none", "none", "added", "Tea", "Tea"]


def test_a_write_goes_to_the_recorded_one_that_is_most_like_it():
    def add(name, at):
        return request("POST /items", f"name={name}&ts={at}", FORM)

    recorded = [
        exchange(add("Tea", 1)),
        exchange("GET /items", "1"),
        exchange(add("Rice", 2)),
        exchange("GET /items", "2"),
    ]
    assert answers(recorded, add("Rice", 1), "GET /items")[1] == "2"


def test_a_write_to_another_host_does_not_move_the_list():
    recorded = [exchange("GET /items", "none"), exchange("POST /items"), exchange("POST https://stats.test/event")]
    recorded.append(exchange("GET /items", "Tea"))
    assert answers(recorded, "POST https://stats.test/event", "GET /items")[1] == "none"


def test_a_poll_gets_its_answers_in_turn_and_then_the_last():
    recorded = [exchange("GET /job", state) for state in ("queued", "running", "done")]
    assert answers(recorded, *["GET /job"] * 4) == ["queued", "running", "done", "done"]


def test_graphql_is_matched_by_its_query_and_variables():
    def graphql(query, **variables):
        return request("POST /graphql", {"query": query, "variables": variables})

    item, add = "query { item(id: $id) }", "mutation { add }"
    recorded = [exchange(graphql(item, id=1), "old"), exchange(graphql(add, name="Tea"), "added")]
    recorded.append(exchange(graphql(item, id=1), "new"))
    asked = graphql(item, id=1), graphql(item, id=1), graphql(item, id=2), graphql(add, name="x"), graphql(item, id=1)
    assert answers(recorded, *asked) == ["old", "old", None, "added", "new"]


def test_a_challenge_is_only_for_a_request_with_no_credentials_and_a_304_for_none():
    signed = request("GET /dav", headers={"Authorization": "Basic redacted-authorization"})
    recorded = [
        exchange("GET /dav", response("who?", 401)),
        exchange(signed, response(status=304)),
        exchange(signed, "files"),
    ]
    assert answers(recorded, signed, "GET /dav") == ["files", "who?"]


def test_leaving_out_repeats_changes_no_answer():
    run = [exchange("GET /logo", "logo"), exchange("GET /items", "none"), exchange("GET /items", "none")]
    run += [exchange("POST /items"), exchange("GET /logo", "logo"), exchange("GET /items", "Tea")]
    shorter, asked = list(without_repeats(run)), ("GET /items", "GET /items", "POST /items", "GET /logo", "GET /items")
    assert len(shorter) == 4 and answers(shorter, *asked) == answers(run, *asked)


def test_a_route_has_no_ids_and_no_query():
    assert route_of("PUT", f"https://shop.test/v2/users/17/notes/{UUIDS[0]}?x=1") == "PUT /v2/users/*/notes/*"


def test_the_gap_names_the_most_frequent_or_the_hosts():
    missed = {("GET", f"https://shop.test/items/{n}"): 2 for n in (1, 2)} | {("GET", "https://shop.test/me"): 3}
    gap = gap_in(missed, 3, list)
    assert "7 of 10 requests" in gap.message and "GET shop.test/items/* (4), GET shop.test/me (3)" in gap.message
    assert not gap.is_total and gap_in({}, 3, list) is None
    gap = gap_in(missed, 0, lambda: ["https://staging.test:443"])
    assert (
        gap.is_total and "other hosts: it has https://staging.test:443, and the app asked https://shop" in gap.message
    )
