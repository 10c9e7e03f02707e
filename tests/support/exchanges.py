"""Short ways to write HTTP in tests."""

import json

from droidsweep.http.messages import Exchange, HttpRequest, HttpResponse

HOST = "https://shop.test"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def request(line, body=b"", headers=None):
    """`line` is such as "GET /items". A body that is no bytes or text is written as JSON."""
    method, target = line.split(" ", 1)
    url = HOST + target if target.startswith("/") else target
    return HttpRequest(method, url, headers=tuple((headers or {}).items()), body=_bytes(body))


def response(body=b"", status=200, headers=None):
    return HttpResponse(status, headers=tuple((headers or {}).items()), body=_bytes(body))


def exchange(asked, answer=b"", **more):
    asked = asked if isinstance(asked, HttpRequest) else request(asked)
    return Exchange(asked, answer if isinstance(answer, HttpResponse) else response(answer), **more)


def _bytes(body):
    return body if isinstance(body, bytes) else (body if isinstance(body, str) else json.dumps(body)).encode()
