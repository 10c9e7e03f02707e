"""What two requests must share to count as the same, whatever their timestamps, nonces and order of parameters."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from droidsweep.http.messages import HttpRequest
from droidsweep.http.redaction import PREFIX

Field = tuple[str, str]  # a parameter's name, or the path to a value in a JSON body, and that value

_READS = ("GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT", "SEARCH", "QUERY")
_LOOPBACK = ("localhost", "127.0.0.1", "10.0.2.2", "::1")  # as the machine, or an emulator on it, calls itself
_PORTS = {"http": 80, "https": 443}
_OPERATIONS = ("operationName", "method", "action", "op", "cmd")  # fields of a body that say what the server is to do
_HEADERS = ("depth", "range")  # these change the answer
_MOST_FIELDS, _DEEPEST = 500, 20

_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_TIME = re.compile(r"[12]\d{9}(\d{3}){0,3}(\.\d+)?|\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*")
_RANDOM = re.compile(rf"0\.\d{{6,}}|{_UUID}|(?=.*\d)(?=.*[a-z])[0-9a-f]{{16,}}", re.IGNORECASE)
_MAY_BE_RANDOM = re.compile(r"(?=.*\d)[\w+/=-]{6,}")
_CHANGING_NAME = re.compile(
    r"|ts|cb|rnd|rand|random|salt|cachebust(er)?|nocache|.*(nonce|timestamp)"
    r"|.*(request|trace|correlation|device|install|installation|idempotency)(id|key|uuid)"
)
_ID_NAME = re.compile(r".*(id|ids|hash|sha|slug|key|name|path|number)")
_ID = re.compile(rf"\d+|{_UUID}|(?=.*\d)[\w-]{{16,}}|{PREFIX}.*", re.IGNORECASE)
_GRAPHQL = re.compile(r"\s*(query\b|\{|fragment\b(?!.*\bmutation\b))|\s*(?P<mutation>mutation\b)", re.DOTALL)


class Reading(NamedTuple):
    """A request, taken apart."""

    place: tuple[str, str, str]  # method, origin and path
    required: frozenset[Field]  # a recorded request must have the same
    preferred: frozenset[Field]  # the more of these it has the better; those above are among them
    is_write: bool


def read(request: HttpRequest) -> Reading:
    parts = urlsplit(request.url)
    query = [(f"?{name}", value) for name, value in parse_qsl(parts.query, keep_blank_values=True)]
    body = body_fields(request)
    writes = is_write(request, body)
    is_graphql = _graphql(body) is not None
    operation = [(name, value) for name, value in body if name in _OPERATIONS or (is_graphql and name == "query")]
    chosen = query + (body if is_graphql and not writes else operation)
    segments = unquote(parts.path or "/").split("/")
    path = "/".join("*" if _TIME.fullmatch(s) or (writes and re.fullmatch(_UUID, s.lower())) else s for s in segments)
    headers = [(name, request.header(name)) for name in _HEADERS]
    headers.append(("authorization", str(bool(request.header("authorization")))))
    return Reading(
        (request.method, origin_of(request.url), path),
        frozenset(field for field in chosen if is_steady(*field)),
        frozenset(
            field
            for field in (*query, *body, *headers, ("path", path if not writes else parts.path))
            if not _changes(*field)
        ),
        writes,
    )


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    host = "localhost" if parts.hostname in _LOOPBACK else parts.hostname
    return f"{parts.scheme}://{host}:{parts.port or _PORTS.get(parts.scheme)}"


def route_of(method: str, url: str) -> str:
    """Names the requests of one kind, as in "GET /items/*". It holds no host, no query and no id."""
    return f"{method} {'/'.join('*' if _ID.fullmatch(part) else part for part in urlsplit(url).path.split('/'))}"


def is_write(request: HttpRequest, fields: list[Field] | None = None) -> bool:
    if request.method in _READS:
        return False
    found = _graphql(body_fields(request) if fields is None else fields)
    return found is None or bool(found["mutation"])


def is_repeatable(request: HttpRequest) -> bool:
    """Whether a server that gets it twice does what it does for one."""
    has_key = any("idempotency" in name.lower() for name, _ in request.headers)
    return has_key or request.method not in ("POST", "PATCH") or not is_write(request)


def is_steady(name: str, value: str) -> bool:
    return not _changes(name, value) and not _may_change(name, value)


def may_be_nonce(name: str, value: str) -> bool:
    return not _ID_NAME.fullmatch(_plain(name)) and bool(_MAY_BE_RANDOM.fullmatch(value))


def body_fields(request: HttpRequest) -> list[Field]:
    """Those of a JSON body or a form. Any other body is one field."""
    if not request.body:
        return []
    text = request.body.decode(errors="replace")
    try:
        if text.lstrip()[:1] in ("{", "["):
            return [field for field, _ in zip(_leaves(json.loads(text), "", 0), range(_MOST_FIELDS), strict=False)]
        if request.media_type == "application/x-www-form-urlencoded":
            return parse_qsl(text, keep_blank_values=True, max_num_fields=_MOST_FIELDS)
    except (ValueError, RecursionError):
        pass
    return [("body", text)]


def _leaves(value: Any, path: str, depth: int) -> Iterator[Field]:
    if isinstance(value, dict | list) and depth < _DEEPEST:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, f"{path}.{key}".removeprefix("."), depth + 1)
    else:
        yield path, str(value)


def _graphql(fields: list[Field]) -> re.Match[str] | None:
    return next((_GRAPHQL.match(value) for name, value in fields if name == "query" and "{" in value), None)


def _changes(name: str, value: str) -> bool:
    """Whether the field differs each time that the same request is made."""
    plain = _plain(name)
    return bool(_CHANGING_NAME.fullmatch(plain) or (_TIME.fullmatch(value) and not _ID_NAME.fullmatch(plain)))


def _may_change(name: str, value: str) -> bool:
    return PREFIX in value or bool(_RANDOM.fullmatch(value) and not _ID_NAME.fullmatch(_plain(name)))


def _plain(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.rpartition(".")[2].lower())
