"""The parameters of a request that a step has kept, in a form that is the same on every run."""

import re
from urllib.parse import parse_qsl, urlsplit

from droidsweep.gui.trace import Request
from droidsweep.http.matching import Field, body_fields, is_steady
from droidsweep.http.messages import HttpRequest

_FORM = re.compile(r"[\w.%\[\]-]+=[^\s&]*(&[^\s&]*)*")
_LONGEST_VALUE = 200


def parameters_of(request: Request, *, in_body: bool = True) -> set[Field]:
    """Those of its query, and of a JSON body or a form. A timestamp, nonce or secret has the value `*`."""
    fields = parse_qsl(urlsplit(request.url).query, keep_blank_values=True)
    if in_body and not has_unread_body(request):
        fields += _in_body(request)
    return {(name, value[:_LONGEST_VALUE] if is_steady(name, value) else "*") for name, value in fields}


def has_unread_body(request: Request) -> bool:
    """It is neither a form nor JSON, or it is JSON of which the step has only the start."""
    return _in_body(request) == [("body", request.body)]


def _in_body(request: Request) -> list[Field]:
    headers = (("Content-Type", "application/x-www-form-urlencoded"),) if _FORM.fullmatch(request.body) else ()
    return body_fields(HttpRequest(request.method, request.url, headers=headers, body=request.body.encode()))
