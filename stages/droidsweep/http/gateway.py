"""Stands between the app and its servers. The embedded device asks it what each connection is to do next.

It opens no socket. With a recording it answers from that; without one it has the device forward the request, and
keeps the exchange. Either way it may put a fault in the answer's place.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from droidsweep.gui.actions import BreakRequest
from droidsweep.gui.trace import Request, Source
from droidsweep.http import faults, matching, wire
from droidsweep.http.messages import MAX_BODY_BYTES, Exchange, HttpRequest, HttpResponse
from droidsweep.http.recording import Progress, Recording
from droidsweep.http.redaction import Redactor

_LONGEST_URL, _LONGEST_BODY = 2000, 4000  # characters of a request that its step keeps


class Turn(NamedTuple):
    """What the device does next on a connection.

    After `give`, the app reads the end of the stream (close), an error (offline, reset) or the server's own bytes
    (raw). Or the device comes back with the next bytes of the app (more) or of the server (listen).
    """

    then: Literal["close", "offline", "reset", "raw", "more", "listen"]
    give: bytes = b""  # to the app
    forward: bytes = b""  # to the server
    arrives: Literal["soon", "on-release", "never"] = "soon"
    releases: bool = False  # the answers that are held follow this one


@dataclass
class _Call:
    request: HttpRequest
    shown: HttpRequest  # without its secrets
    fault: BreakRequest | None
    certificates: tuple[bytes, ...]
    reader: wire.ResponseReader = field(init=False)

    def __post_init__(self) -> None:
        self.reader = wire.ResponseReader(self.request)


class Gateway:
    def __init__(self, recording: Recording | None = None) -> None:
        self.recording = recording
        self.redactor = Redactor()
        self._progress = self._saved = Progress()
        self._faults: list[BreakRequest] = []
        self._is_swapping = False
        self._heads: dict[int, bytes] = {}  # by connection, of the requests that wait for a 100 Continue
        self._calls: dict[int, _Call] = {}  # by connection, those that wait for their server
        self._requests: list[Request] = []
        self._exchanges: list[Exchange] = []
        self._answers: dict[str, bytes] = {}  # by route, the body of this run's last answer
        self._bodies: dict[bytes, bytes] = {}  # so that equal ones are in memory once

    def reset(self, *, to_saved: bool) -> None:
        self._progress = copy.deepcopy(self._saved) if to_saved else Progress()
        self._faults, self._is_swapping, self._heads, self._calls, self._requests = [], False, {}, {}, []
        self._answers = {}
        if self.recording:  # or what one run sent would change how the next is matched
            self.redactor.forget()

    def save(self) -> None:
        """Lets later runs go on from this place in the recording, as they do from the app's saved data."""
        self._saved = copy.deepcopy(self._progress)

    def break_request(self, fault: BreakRequest) -> None:
        self._faults.append(fault)

    def last_answer(self, route: str) -> bytes:
        """Its body; empty if this run has had none."""
        return self._answers.get(route, b"")

    def take_requests(self) -> tuple[Request, ...]:
        """Those since the last call."""
        requests, self._requests = self._requests, []
        return tuple(requests)

    def take_exchanges(self) -> list[Exchange]:
        """Those with a real server since the last call, without their secrets."""
        exchanges, self._exchanges, self._bodies = self._exchanges, [], {}
        return self.redactor.exchanges(exchanges)

    def sent(self, connection: int, origin: str, data: bytes, certificates: Sequence[bytes] = ()) -> Turn:
        """The app has written `data`, and now reads."""
        head = self._heads.pop(connection, b"")
        try:
            if (request := wire.read_request(origin, head + data)) is None:
                self._heads[connection] = data
                return Turn("more", wire.CONTINUE) if not head else Turn("reset")
        except wire.Unreadable:
            return Turn("offline") if self.recording else Turn("raw", forward=head + data)
        shown = self.redactor.request(request)
        call = _Call(request, shown, self._fault_for(shown), tuple(certificates))
        if call.fault and (call.fault.fault == "offline" or call.fault.fault in faults.SUBSTITUTES):
            return self._deliver(call, faults.SUBSTITUTES.get(call.fault.fault), "fault")
        if self.recording:
            answer = self.recording.answer(shown, self._progress)
            return self._answer(call, answer and self.redactor.reveal(answer), "recorded" if answer else "unanswered")
        if request.header("upgrade"):
            self._note(call, None, "live")
            return Turn("raw", forward=data)
        self._calls[connection] = call
        return Turn("listen", forward=head + data)

    def received(self, connection: int, data: bytes) -> Turn:
        """The server has written `data`, or with none has closed the connection."""
        if (call := self._calls.pop(connection, None)) is None:
            return Turn("reset")
        try:
            call.reader.feed(data)
        except wire.Unreadable:
            self._note(call, None, "live")
            return Turn("raw" if call.reader.received else "reset", bytes(call.reader.received))
        if not call.reader.is_whole and not call.reader.is_stream:
            self._calls[connection] = call
            return Turn("listen")
        response = call.reader.response()
        if len(response.body) > MAX_BODY_BYTES or len(call.reader.received) > MAX_BODY_BYTES:
            self._note(call, response, "live")
            return Turn("raw", bytes(call.reader.received))
        self._keep(call, response)
        if call.reader.is_whole:
            return self._answer(call, response, "live")
        self._note(call, response, "live")
        return Turn("raw", bytes(call.reader.received))

    def _keep(self, call: _Call, response: HttpResponse) -> None:
        self.redactor.learn(response)
        kept = replace(response, body=self._bodies.setdefault(response.body, response.body))
        request = call.request if len(call.request.body) <= MAX_BODY_BYTES else replace(call.request, body=b"")
        self._exchanges.append(Exchange(request, kept, certificates=call.certificates))

    def _fault_for(self, request: HttpRequest) -> BreakRequest | None:
        """Each fault strikes once."""
        route = matching.route_of(request.method, request.url)
        if fault := next((fault for fault in self._faults if fault.request == route), None):
            self._faults.remove(fault)
        return fault

    def _answer(self, call: _Call, response: HttpResponse | None, source: Source) -> Turn:
        """Applies a fault that needs the real answer, if it can."""
        if call.fault and response:
            if call.fault.fault in ("timeout", "cut-body", "hold", "swap"):
                return self._deliver(call, response, "fault")
            if altered := faults.altered(response, call.fault.fault, call.fault.field):
                return self._deliver(call, altered, "fault")
        return self._deliver(call, response, source)

    def _deliver(self, call: _Call, response: HttpResponse | None, source: Source) -> Turn:
        fault = call.fault.fault if call.fault and source == "fault" else ""
        self._note(call, None if fault == "timeout" else response, source)
        releases, self._is_swapping = self._is_swapping, fault == "swap"
        if response is None:
            return Turn("offline", releases=releases)
        data = wire.write_response(response, call.request.method)
        if fault == "cut-body":
            return Turn("reset", data[: len(data) - (len(response.body) + 1) // 2], releases=releases)
        if fault == "timeout":
            return Turn("reset", arrives="never", releases=releases)
        return Turn("close", data, arrives="on-release" if fault in ("hold", "swap") else "soon", releases=releases)

    def _note(self, call: _Call, response: HttpResponse | None, source: Source) -> None:
        shown, route = call.shown, matching.route_of(call.shown.method, call.shown.url)
        if response:
            self._answers[route] = response.body
        self._requests.append(
            Request(
                shown.method,
                shown.url[:_LONGEST_URL],
                response.status if response else None,
                source,
                route=route,
                body=shown.body[:_LONGEST_BODY].decode(errors="replace"),
                repeatable=matching.is_repeatable(shown),
                fault=call.fault.fault if call.fault and source == "fault" else "",
            )
        )
