"""What a network or a server can do to an answer."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from droidsweep.http.messages import HttpResponse

_DEEPEST = 8
_PORTAL = b"<!DOCTYPE html><html><head><title>Wi-Fi</title></head><body><p>Sign in to this network<br></body></html>"


def _error(status: int, text: str, *headers: tuple[str, str]) -> HttpResponse:
    """In plain text, as the proxy in front of a server writes it."""
    return HttpResponse(status, headers=(("Content-Type", "text/plain"), *headers), body=text.encode())


# With these faults the request never reaches the server.
SUBSTITUTES = {
    "401": _error(401, "Unauthorized"),
    "429": _error(429, "Too Many Requests", ("Retry-After", "30")),
    "500": _error(500, "Internal Server Error"),
    "portal": HttpResponse(200, headers=(("Content-Type", "text/html"),), body=_PORTAL),
}


def altered(response: HttpResponse, fault: str, field: str) -> HttpResponse | None:
    """The answer with the list at `field` emptied, or that field null or missing. None if it has no such field."""
    if (root := _parsed(response.body)) is None:
        return None
    is_changed = False
    for path, holder, key in list(_places(root)):
        if path == field and (fault != "empty-list" or isinstance(holder[key], list)):
            is_changed = True
            if fault == "missing-field" and isinstance(holder, dict):
                del holder[key]
            else:
                holder[key] = [] if fault == "empty-list" else None
    return replace(response, body=json.dumps(root[0]).encode()) if is_changed else None


def fields_of(body: bytes) -> tuple[list[str], list[str]]:
    """The paths of a JSON body's lists that have items, and of its fields that have a value, the outermost first.

    A path is names joined by dots, and passes through lists: `items.title` is the title of each item.
    """
    places = sorted(_places(_parsed(body) or [None]), key=lambda place: place[0].count("."))
    lists = [path for path, holder, key in places if isinstance(holder[key], list) and holder[key]]
    fields = [path for path, holder, key in places if path and holder[key] is not None]
    return list(dict.fromkeys(lists)), list(dict.fromkeys(fields))


def _parsed(body: bytes) -> list[Any] | None:
    """In a list of one, so that the whole of it can be replaced too."""
    try:
        return [json.loads(body)]
    except (ValueError, RecursionError):
        return None


def _places(root: list[Any]) -> Iterator[tuple[str, Any, Any]]:
    """The path of each value, with what holds it and its key there."""

    def below(value: Any, path: str, depth: int) -> Iterator[tuple[str, Any, Any]]:
        if isinstance(value, list) and depth < _DEEPEST:
            for item in value:
                yield from below(item, path, depth + 1)
        elif isinstance(value, dict) and depth < _DEEPEST:
            for name, inner in value.items():
                yield (inner_path := f"{path}.{name}" if path else name), value, name
                yield from below(inner, inner_path, depth + 1)

    yield "", root, 0
    yield from below(root[0], "", 0)
