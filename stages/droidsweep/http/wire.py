"""Reads and writes HTTP/1.1."""

import re
from http import HTTPStatus
from urllib.parse import quote

import h11

from droidsweep.http.messages import (
    MAX_BODY_BYTES,
    Headers,
    HttpRequest,
    HttpResponse,
    content_headers,
    decoded,
    is_url,
)

CONTINUE = b"HTTP/1.1 100 Continue\r\n\r\n"

_MAX_HEAD_BYTES = 1 << 20
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
_STREAMS = ("text/event-stream", "multipart/x-mixed-replace", "audio/", "video/", "application/ogg")
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


class Unreadable(Exception):
    """The bytes are no HTTP/1, or they end too soon."""


def read_request(origin: str, data: bytes) -> HttpRequest | None:
    """None if the app still waits for a 100 Continue before it sends the body."""
    line, newline, rest = data.partition(b"\r\n")
    method, _, target = line.rpartition(b" ")[0].partition(b" ")
    target = quote(target, safe=bytes(range(0x21, 0x7F))).encode()  # as Android does, and the JDK does not
    reader = _Reader(h11.Connection(h11.SERVER, _MAX_HEAD_BYTES))
    reader.feed(b"%b %b HTTP/1.%b%b%b" % (method, target, line[-1:], newline, rest))
    if reader.connection.they_are_waiting_for_100_continue:
        return None
    if not reader.is_whole:
        raise Unreadable
    url = target.decode()
    if "://" not in url.partition("?")[0][:8]:
        url = f"{origin.removesuffix(_DEFAULT_PORTS[origin.partition(':')[0]])}/{url.removeprefix('/')}"
    if not is_url(url):  # a sweep types anything into a field for a server's name
        raise Unreadable
    return HttpRequest(method.decode(), url, headers=content_headers(reader.headers), body=reader.content())


class ResponseReader:
    """Takes a server's bytes as they come. No bytes mean that it has closed the connection."""

    def __init__(self, request: HttpRequest) -> None:
        connection = h11.Connection(h11.CLIENT, _MAX_HEAD_BYTES)
        connection.send(h11.Request(method=request.method, target="/", headers=[("Host", "host")]))
        connection.send(h11.EndOfMessage())
        self.received = bytearray()
        self._reader = _Reader(connection)

    def feed(self, data: bytes) -> None:
        self.received += data
        self._reader.feed(data)

    @property
    def is_whole(self) -> bool:
        return self._reader.is_whole

    @property
    def is_stream(self) -> bool:
        """Whether its end cannot be waited for."""
        head = HttpResponse(self._reader.status, headers=self._reader.headers)
        is_endless = head.media_type.startswith(_STREAMS) and not head.header("content-length")
        return is_endless or len(self.received) > MAX_BODY_BYTES

    def response(self) -> HttpResponse:
        """With as much of its body as has come."""
        return HttpResponse(
            self._reader.status, headers=content_headers(self._reader.headers), body=self._reader.content()
        )


def write_response(response: HttpResponse, method: str) -> bytes:
    """It asks the app to close the connection, so that no pool carries state from one request to the next."""
    has_body = response.status not in (204, 304) and method != "HEAD"
    length = [("Content-Length", str(len(response.body)))] * has_body
    lines = [f"HTTP/1.1 {response.status} {phrase_of(response.status)}"]
    for name, value in (*response.headers, *length, ("Connection", "close")):
        # A HAR may join the values of one header with line feeds.
        lines += [f"{name}: {part}" for part in re.split(r"[\r\n]+", value) if _TOKEN.fullmatch(name)]
    return "\r\n".join([*lines, "", ""]).encode(errors="replace") + response.body * has_body


def phrase_of(status: int) -> str:
    return _PHRASES.get(status, "Unknown")


class _Reader:
    def __init__(self, connection: h11.Connection) -> None:
        self.connection = connection
        self.status = 0
        self.headers: Headers = ()
        self.is_whole = False
        self._body = bytearray()

    def feed(self, data: bytes) -> None:
        self.connection.receive_data(data)
        try:
            while not self.is_whole and (event := self.connection.next_event()) is not h11.NEED_DATA:
                self._take(event)
        except h11.ProtocolError:
            raise Unreadable from None

    def content(self) -> bytes:
        encoding = next((value for name, value in self.headers if name.lower() == "content-encoding"), "")
        return decoded(bytes(self._body), encoding) or b""

    def _take(self, event: object) -> None:
        if isinstance(event, h11.Request | h11.Response):
            self.status = getattr(event, "status_code", 0)
            self.headers = tuple((k.decode(), v.decode(errors="replace")) for k, v in event.headers.raw_items())
        elif isinstance(event, h11.Data):
            self._body += event.data
        elif isinstance(event, h11.EndOfMessage):
            self.is_whole = True
        elif not isinstance(event, h11.InformationalResponse):
            raise Unreadable
