"""Requests and responses as values. A body is never compressed or chunked here."""

import io
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import urlsplit

import urllib3

Headers = tuple[tuple[str, str], ...]

MAX_BODY_BYTES = 32 << 20
# These describe one transfer, and not what was transferred.
_OF_TRANSFER = {"connection", "content-encoding", "content-length", "expect", "keep-alive", "transfer-encoding"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    headers: Headers = ()
    body: bytes = b""

    def header(self, name: str) -> str:
        """The value of the first header with that name, which is given in lower case; empty if there is none."""
        return next((value for key, value in self.headers if key.lower() == name), "")

    @property
    def media_type(self) -> str:
        return self.header("content-type").partition(";")[0].strip().lower()


@dataclass(frozen=True, slots=True)
class HttpRequest(Message):
    method: str
    url: str


@dataclass(frozen=True, slots=True)
class HttpResponse(Message):
    status: int


@dataclass(frozen=True, slots=True)
class Exchange:
    request: HttpRequest
    response: HttpResponse
    page: str = ""  # exchanges of one page followed each other; in our recordings a page is a trace
    certificates: tuple[bytes, ...] = ()  # the server's, in DER, its own first
    started: datetime = field(default_factory=lambda: datetime.now(UTC), compare=False)


def is_url(text: str) -> bool:
    """Whether it has a host and a port that can be read."""
    try:
        parts = urlsplit(text)
        return bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def content_headers(headers: Headers) -> Headers:
    """Without those of one transfer, and without the pseudo-headers of HTTP/2."""
    return tuple((name, value) for name, value in headers if name.lower() not in _OF_TRANSFER and name[:1] != ":")


def decoded(body: bytes, encoding: str) -> bytes | None:
    """The body without its Content-Encoding, cut just past the limit of size. None if it is not so encoded."""
    if not encoding or not body:
        return body
    response = urllib3.HTTPResponse(io.BytesIO(body), {"content-encoding": encoding}, preload_content=False)
    try:
        return response.read(MAX_BODY_BYTES + 1, decode_content=True) or None
    except urllib3.exceptions.DecodeError:
        return None
