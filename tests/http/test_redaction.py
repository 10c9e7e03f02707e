import base64
import json
from urllib.parse import quote

import pytest

from droidsweep.http.redaction import Redactor
from tests.support.exchanges import FORM, exchange, request, response

SECRET = "s3cr3tV4lue9QxZ1"


def redacted(*exchanges, **typed):
    redactor = Redactor()
    redactor.typed = typed
    return redactor.exchanges(exchanges)


def b64(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


@pytest.mark.parametrize(
    "holder",
    [
        exchange(request("GET /", headers={"Authorization": f"Bearer {SECRET}"})),
        exchange(request("GET /", headers={"authorization": SECRET})),
        exchange(request("GET /", headers={"Authorization": f"Basic {b64('me:' + SECRET)}"})),
        exchange(request("GET /", headers={"Cookie": f"lang=en; anything={SECRET}"})),
        exchange(request("GET /", headers={"X-Api-Key": SECRET})),
        exchange(request("GET /", headers={"Referer": f"https://shop.test/?access_token={SECRET}"})),
        exchange(f"GET /?a=1&api_key={SECRET}"),
        exchange(f"GET /rest/ping?u=me&t={SECRET}"),
        exchange(request("POST /", f"user%5Bpassword%5D={SECRET}&x=1", FORM)),
        exchange(request("POST /", {"user": {"newPassword": SECRET}})),
        exchange(request("POST /", f'--b\r\nContent-Disposition: form-data; name="pass"\r\n\r\n{SECRET}\r\n--b--')),
        exchange("GET /", response(headers={"Set-Cookie": f"id={SECRET}; Path=/"})),
        exchange("GET /", response(status=302, headers={"Location": f"app://done#access_token={SECRET}"})),
        exchange("GET /", {"data": {"refreshToken": SECRET}}),
        exchange("GET /", {"inner": json.dumps({"client_secret": SECRET})}),
        exchange("GET /", {"picture": f"https://cdn.test/1.png?X-Amz-Signature={SECRET}&w=9"}),
        exchange("GET /", f"<login><sessionId>{SECRET}</sessionId></login>"),
        exchange("GET /", f'<user apiKey="{SECRET}"/>'),
        exchange("GET /", f'<input name="csrf_token" type="hidden" value="{SECRET}">'),
    ],
)
def test_a_secret_is_found_by_its_place_and_then_replaced_everywhere(holder):
    echo = exchange(f"GET /files/{SECRET}/1", f"Hello, {SECRET}.")
    before, found = once = redacted(echo, holder)
    assert SECRET not in repr(once) and b64("me:" + SECRET) not in repr(found)
    assert before.response.body.startswith(b"Hello, redacted-") and before.request.url.endswith("/1")
    assert redacted(*once) == once


def test_what_is_no_secret_stays_byte_for_byte():
    body = {"token_type": "Bearer", "nextPageToken": SECRET, "session": "Keynote", "key": SECRET, "password": None}
    plain = exchange("GET /items?p=2&t=1700000000000&code=DE&key=name", json.dumps(body, indent=3))
    picture = exchange("GET /1.png", b"\x89PNG\x00\xff token=abc")
    assert redacted(plain, picture) == [plain, picture]


def test_the_token_that_a_login_gives_is_the_one_that_later_requests_send():
    token = "ab/cd+ef1234567890=="
    login, later = redacted(
        exchange("POST /login", json.dumps({"grant": token}).replace("/", "\\/")),
        exchange(request(f"GET /me?g={quote(token, safe='')}", headers={"Authorization": f"Token {token}"})),
    )
    stand_in = json.loads(login.response.body)["grant"]
    assert "1234567890" not in repr((login, later))
    assert later.request.url.endswith(f"?g={stand_in}") and later.request.header("authorization") == f"Token {stand_in}"


def test_several_tokens_of_one_name_stay_apart():
    (listed,) = redacted(exchange("GET /", [{"token": f"{SECRET}{n}"} for n in (1, 2, 1)]))
    assert [item["token"] for item in json.loads(listed.response.body)] == [
        "redacted-token",
        "redacted-token-2",
        "redacted-token",
    ]


def test_a_jwt_keeps_its_claims_and_loses_its_signature():
    parts = b64('{"alg":"HS256"}'), b64(json.dumps({"sub": "17", "secret": SECRET})), "c2lnbmF0dXJlLW9mLWl0"
    (found,) = once = redacted(exchange("GET /", {"jot": ".".join(parts)}))
    _, claims, signature = json.loads(found.response.body)["jot"].split(".")
    assert json.loads(base64.urlsafe_b64decode(claims + "==")) == {
        "redacted": True,
        "sub": "17",
        "secret": "redacted-secret",
    }
    assert signature == "redacted-jwt" and not any(part in repr(found) for part in parts) and redacted(*once) == once


def test_a_typed_secret_is_replaced_in_every_form_and_comes_back_in_a_replay():
    name, redactor = 'Zoë "Z" & co', Redactor()
    redactor.typed = {"USER": name}
    answer = response(f"{name} {quote(name, safe='')} {json.dumps(name)} {name.encode().hex()}")
    (found,) = redactor.exchanges([exchange(f"GET /dav/{quote(name, safe='')}/", answer)])
    assert found.request.url.endswith("/dav/redacted-url-USER/") and b"Zo" not in found.response.body
    assert redactor.reveal(found.response) == answer


def test_a_short_password_is_replaced_by_its_name_or_as_a_whole_word():
    (found,) = redacted(
        exchange(request("POST /", {"pin": 1234, "password": "abc", "u": "demo", "v": "demos"})), USER="demo"
    )
    assert json.loads(found.request.body) == {
        "pin": 0,
        "password": "redacted-password",
        "u": "redacted-USER",
        "v": "demos",
    }


def test_a_binary_body_keeps_its_length():
    body = b"\x0a\x10" + SECRET.encode() + b"\x00\x01"
    found, _ = redacted(exchange("POST /login", body), exchange(request("GET /", headers={"Authorization": SECRET})))
    assert len(found.response.body) == len(body) and SECRET.encode() not in found.response.body


def test_a_password_in_front_of_the_host_goes():
    (found,) = redacted(exchange(f"GET https://me:{SECRET}@shop.test/a"))
    assert found.request.url == "https://shop.test/a"
