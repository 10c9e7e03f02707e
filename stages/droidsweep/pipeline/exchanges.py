"""The recordings of sweeps: the exchanges that a live one keeps as rows, and the copy of a HAR that answers another."""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC
from pathlib import Path

from droidsweep.base.errors import BadInput
from droidsweep.http.har import read_har, write_har
from droidsweep.http.matching import route_of
from droidsweep.http.messages import Exchange, HttpRequest, HttpResponse
from droidsweep.http.recording import without_repeats
from droidsweep.http.redaction import Redactor
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.settings import RECORDING, Settings
from droidsweep.pipeline.steering import SteeringFiles
from droidsweep.store.log import Log
from droidsweep.store.sweep import Sweep


def imported(settings: Settings, typed: Mapping[str, str] = {}) -> list[Exchange]:
    """The exchanges of the user's HAR, without the secrets of any worker, those in `typed`, or any that it shows."""
    assert settings.har is not None
    exchanges, done = read_har(Path(settings.har)), []
    for worker in range(1, settings.shards + 1):
        secrets, redactor = SteeringFiles(settings, worker).secrets, Redactor()
        redactor.typed = {**secrets.values, **typed}
        redactor.doubtful = set(secrets.literals.values())
        if redactor.typed not in done:
            done.append(redactor.typed)
            exchanges = redactor.exchanges(exchanges)
    return exchanges


def recording_of(sweep: Sweep, log: Log, finding: str | None = None) -> list[Exchange]:
    """The HAR that answered the sweep, or else what it recorded.

    For a finding, the requests of its own trace get the answers that they got then. Other requests, such as those of
    a login that ran once, get the rest.
    """
    if (sweep.folder / RECORDING).exists():
        return read_har(sweep.folder / RECORDING)
    bodies = {row["body"]: row["content"] for row in log.stream("FROM bodies")}
    rows = log.stream("FROM exchanges ORDER BY min(started) OVER (PARTITION BY trace), trace, place")
    exchanges = [_exchange(row, bodies) for row in rows]
    traces = log.column("SELECT trace FROM findings WHERE finding = ?", finding) if finding else []
    own = [exchange for exchange in exchanges if exchange.page in traces]
    routes = set(map(_route, own))
    return [*without_repeats(exchange for exchange in exchanges if _route(exchange) not in routes), *own]


def save(exchanges: Iterable[Exchange], path: Path) -> int:
    """Writes a HAR. Returns how many entries it has."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8") as file:
            return write_har(exchanges, file)
    except OSError as error:
        raise BadInput(
            f"cannot write the recording {path}: {error.strerror}; name a place that can be written"
        ) from None


def _route(exchange: Exchange) -> str:
    return route_of(exchange.request.method, exchange.request.url)


def _exchange(row: Row, bodies: Mapping[str, bytes]) -> Exchange:
    sent, got = (tuple(map(tuple, json.loads(row[name]))) for name in ("request_headers", "response_headers"))
    return Exchange(
        HttpRequest(row["method"], row["url"], headers=sent, body=bodies[row["request_body"]]),
        HttpResponse(row["status"], headers=got, body=bodies[row["response_body"]]),
        row["trace"],
        tuple(bodies[digest] for digest in row["certificates"]),
        row["started"].replace(tzinfo=UTC),
    )
