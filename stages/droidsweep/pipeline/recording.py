"""Turns traces into rows."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import astuple

from droidsweep.failures.signature import signature_of
from droidsweep.gui.actions import to_json
from droidsweep.gui.log import TRACE_CHARACTERS, newest, size
from droidsweep.gui.trace import Step, Trace
from droidsweep.gui.tree import Tree
from droidsweep.http.messages import Exchange
from droidsweep.store.schema import (
    BODIES,
    EXCHANGES,
    FAILURES,
    LOGS,
    OLD_REQUESTS,
    OLD_STEPS,
    OLD_TRACES,
    REQUESTS,
    SCREENSHOTS,
    SETUPS,
    STEPS,
    TRACES,
    WIDGETS,
)
from droidsweep.store.writer import Writer


class LogRecorder:
    def __init__(
        self, writer: Writer, package: str, stage: str, run: str, unit: str, on_step: Callable[[Step], None]
    ) -> None:
        self.stepped = on_step
        self.on_failure: Callable[[Trace], None] = lambda _: None
        self.device: str | None = None
        self._serial: str | None = None
        self._writer = writer
        self._package = package
        self._stage = stage
        self._run = run
        self._unit = unit
        self.actions = Counter[str]()  # by kind, in the traces so far
        self._traces = 0
        self._written: set[str] = set()  # trees, pictures, bodies and setups

    def ran_on(self, device: str, serial: str = "") -> None:
        """Names the device of the traces that follow."""
        self.device, self._serial = device, serial or None

    def new_trace_id(self) -> str:
        """Within a run, ids sort in the order in which a model must see the traces."""
        self._traces += 1
        return f"{self._run}-{self._unit}-{self._traces:05}"

    def screenshot(self, digest: str, png: bytes) -> None:
        if self._is_new(digest):
            self._writer.add(SCREENSHOTS, screenshot=digest, png=png)

    def exchanges(self, trace: str, exchanges: Sequence[Exchange]) -> None:
        for place, exchange in enumerate(exchanges):
            request, response = exchange.request, exchange.response
            self._writer.add(
                EXCHANGES,
                trace=trace,
                place=place,
                started=exchange.started,
                method=request.method,
                url=request.url,
                request_headers=json.dumps(request.headers),
                request_body=self._body(request.body),
                status=response.status,
                response_headers=json.dumps(response.headers),
                response_body=self._body(response.body),
                certificates=list(map(self._body, exchange.certificates)),
            )

    def set_up(self, when: str) -> None:
        if self._is_new(f"setup {when}"):
            self._writer.add(SETUPS, screen=when)

    def trace(self, trace: Trace) -> None:
        self._writer.add(
            OLD_TRACES if trace.is_old else TRACES,
            trace=trace.id,
            stage=self._stage,
            device=self.device,
            serial=self._serial,
            unit=self._unit,
            end_reason=str(trace.end_reason),
            steps=len(trace.steps),
        )
        for seq, step in enumerate(trace.steps):
            self._step(trace.id, seq, step, is_old=trace.is_old)
        if not trace.is_old:
            self._writer.extend(LOGS, _log_rows(trace))
        if trace.failures and not trace.is_old:
            self.on_failure(trace)

    def _step(self, trace: str, seq: int, step: Step, *, is_old: bool) -> None:
        after = step.after
        self.actions[step.action.kind] += 1
        self._writer.add(
            OLD_STEPS if is_old else STEPS,
            trace=trace,
            seq=seq,
            action=step.action.kind,
            arguments=to_json(step.action),
            fidelity=str(step.fidelity),
            position=step.position,
            activity=after.activity,
            tree_before=self._tree(step.before),
            tree_after=self._tree(after.tree),
            settled=after.settled,
            duration_ms=step.duration_ms,
            methods=after.methods,
            notices=after.notices,
            screenshot=step.screenshot,
            time=step.time,
        )
        requests = ((trace, seq, place, *astuple(request)) for place, request in enumerate(after.requests))
        self._writer.extend(OLD_REQUESTS if is_old else REQUESTS, requests)
        if is_old:
            return
        for failure in after.failures:
            signature = signature_of(failure, self._package)
            self._writer.add(
                FAILURES,
                trace=trace,
                seq=seq,
                kind=failure.kind,
                raw=failure.raw,
                shrunk=failure.shrunk,
                signature=signature.key,
                exception=signature.exception,
                top_app_frame=signature.top_app_frame,
            )

    def _tree(self, tree: Tree | None) -> str | None:
        if tree is None:
            return None
        if self._is_new(tree.digest):
            self._writer.extend(WIDGETS, widget_rows(tree))
        return tree.digest

    def _body(self, content: bytes) -> str:
        if self._is_new(digest := hashlib.blake2b(content, digest_size=12).hexdigest()):
            self._writer.add(BODIES, body=digest, content=content)
        return digest

    def _is_new(self, digest: str) -> bool:
        known = digest in self._written
        self._written.add(digest)
        return not known


def _log_rows(trace: Trace) -> list[tuple[object, ...]]:
    """A row for each line of the trace's last entries."""
    rows: list[tuple[object, ...]] = []
    room = TRACE_CHARACTERS
    for seq, step in reversed(list(enumerate(trace.steps))):
        entries = newest(step.after.log, room)
        room -= sum(map(size, step.after.log))
        lines = [(level, tag, line) for level, tag, message in entries for line in message.splitlines()]
        rows[:0] = [(trace.id, seq, number, *line) for number, line in enumerate(lines)]
    return rows


def widget_rows(tree: Tree) -> list[tuple[object, ...]]:
    return [
        (tree.digest, position, *widget, *map(tree.names.get, (widget.text, widget.description, widget.hint)))
        for position, widget in enumerate(tree)
    ]
