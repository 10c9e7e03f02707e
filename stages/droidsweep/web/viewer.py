"""The pages that show a store. Each request reads it anew, and most read a single sweep."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount

from droidsweep.base.errors import BadInput
from droidsweep.history import outcome as o
from droidsweep.history.lookup import look_up
from droidsweep.history.outcome import Outcome
from droidsweep.history.query import ask
from droidsweep.live.opening import open_finding
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.settings import Settings, settings_of
from droidsweep.report import reach, words
from droidsweep.report.page import across_nights, entry_of
from droidsweep.report.replays import Replays
from droidsweep.report.screens import screen_graph
from droidsweep.report.sides import sides_of
from droidsweep.report.stack import blocks_of
from droidsweep.report.story import stories_of
from droidsweep.store.catalogue import catalogue
from droidsweep.store.log import Log
from droidsweep.store.records import Decision
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep
from droidsweep.web.inspector import Inspector
from droidsweep.web.server import page, route
from droidsweep.web.timeline import moments_of

_LONGEST_ID = 100
_FINDING = "/sweeps/{sweep}/findings/{finding}"


class Viewer:
    """`given` is what the flags and the config grant to the live app."""

    def __init__(self, open_store: Callable[[], Store], given: Settings, inspector: Inspector) -> None:
        self._store = open_store
        self._given = given
        self._inspector = inspector

    def routes(self) -> list[BaseRoute]:
        return [
            route("/", self._newest),
            route("/sweeps", self._sweeps),
            route("/findings/{finding}", self._look_up),
            route("/sweeps/{sweep}", self._findings),
            route("/sweeps/{sweep}/trends", self._trends),
            route("/sweeps/{sweep}/screens", self._screens),
            route("/sweeps/{sweep}/sql", self._sql),
            route(_FINDING, self._finding),
            route(f"{_FINDING}/triage", self._triage, "POST"),
            route(f"{_FINDING}/open", self._open, "POST"),
            Mount("/live", routes=self._inspector.routes()),
        ]

    def _newest(self) -> Response:
        sweeps = self._store().sweeps()
        if not sweeps:
            return page("sweeps.html.j2", lines={}, store=self._store())
        others = {sweep.line: sweep for sweep in sweeps if sweep.line != sweeps[-1].line}
        return self._list(sweeps[-1], None, list(others.values()))

    def _sweeps(self) -> Response:
        store, lines = self._store(), dict[tuple[str, str], list[Sweep]]()
        for sweep in reversed(store.sweeps()):
            lines.setdefault(sweep.line, []).append(sweep)
        return page("sweeps.html.j2", lines=lines, store=store)

    def _look_up(self, finding: str) -> Response:
        row = look_up(self._store(), finding)
        return _to(_FINDING.format(sweep=quote(row["sweep"]), finding=quote(row["finding"])))

    def _findings(self, sweep: str, triaged: str | None = None) -> Response:
        return self._list(self._sweep(sweep), triaged, [])

    def _list(self, sweep: Sweep, triaged: str | None, others: list[Sweep]) -> Response:
        log, outcome = _read(sweep)
        return _page(
            "findings.html.j2",
            sweep,
            outcome=outcome,
            headline=words.headline(outcome),
            origin=words.origin_of(outcome),
            current=[row for row in outcome.shown if not o.is_past(row)],
            groups=_groups(outcome),
            stories=stories_of(outcome.findings, Replays(sweep, log)),
            start_failure=blocks_of(outcome.start_failure or "", sweep.app.package),
            decided=self._decided(sweep, triaged),
            others=others,
        )

    def _finding(self, sweep: str, finding: str, triaged: str | None = None) -> Response:
        log, outcome = _read(shown := self._sweep(sweep))
        row, replays = _row(outcome, finding), Replays(shown, log)
        entry = entry_of(row, replays, log, outcome, words.replay_command(row, outcome), with_strip=True, full=True)
        order = [each["finding"] for group in _groups(outcome).values() for each in group]
        at = order.index(finding)
        return _page(
            "timeline.html.j2",
            shown,
            entry=entry,
            story=stories_of([row], replays)[finding],
            moments=moments_of(entry.sides) if entry.sides else [],
            place=(at + 1, len(order)),
            neighbours=(order[at - 1] if at else None, next(iter(order[at + 1 :]), None)),
            decided=self._decided(shown, triaged),
        )

    def _triage(
        self,
        sweep: str,
        finding: str,
        decision: str,
        note: Annotated[str, Field(max_length=10_000)] = "",
        from_list: bool = False,
    ) -> Response:
        _, outcome = _read(shown := self._sweep(sweep))
        row = _row(outcome, finding)
        if decision not in (choices := o.decisions_for(row)):
            raise BadInput(f"{decision!r} is no decision for a {row['kind']} finding; choose from {', '.join(choices)}")
        made = Decision(
            sweep=shown.id,
            package=shown.app.package,
            finding=finding,
            decision=decision,
            note=note.strip() or None,
            decided=datetime.now(UTC),
        )
        self._store().decide(made)
        home, name = f"/sweeps/{quote(sweep)}", quote(finding)
        if not from_list:
            return _to(f"{home}/findings/{name}?triaged={name}")
        group = next(group for group in _groups(outcome).values() if row in group)
        following = [*group[group.index(row) + 1 :], *group[: group.index(row)][::-1], row][0]
        return _to(f"{home}?triaged={name}#f-{quote(following['finding'])}")

    def _decided(self, sweep: Sweep, finding: str | None) -> dict[str, Decision | None] | None:
        """The finding's last decision, and the one that undoing it brings back."""
        wanted = (sweep.app.package, finding)
        made = [each for each in self._store().decisions() if (each.package, each.finding) == wanted] if finding else []
        return {"now": made[-1], "before": next(iter(made[-2:-1]), None)} if made else None

    def _open(self, sweep: str, finding: str, seq: Annotated[int, Field(ge=0)], usual: bool = False) -> Response:
        log, outcome = _read(shown := self._sweep(sweep))
        row, replays = _row(outcome, finding), Replays(shown, log)
        if (trace := replays.trace_of(row)) is None:
            raise BadInput(f"the store no longer has the steps of {finding}")
        if usual and (right := sides_of(replays.log_of(row), trace, full=True).right):
            trace = right.trace
        back = _FINDING.format(sweep=quote(sweep), finding=quote(finding))
        self._inspector.show(lambda: open_finding(self._store(), row, trace, seq, self._given), back)
        return _to("/live/")

    def _trends(self, sweep: str) -> Response:
        log, outcome = _read(shown := self._sweep(sweep))
        return _page(
            "trends.html.j2",
            shown,
            outcome=outcome,
            curves=reach.growth(log, outcome),
            stories=stories_of(outcome.listed, Replays(shown, log)),
            **across_nights(outcome),
        )

    def _screens(self, sweep: str) -> Response:
        log, outcome = _read(shown := self._sweep(sweep))
        return _page(
            "screens.html.j2",
            shown,
            outcome=outcome,
            graph=screen_graph(log, [finding for finding in outcome.shown if finding["open"]]),
            missed_classes=reach.missed_classes(log, shown.app.package),
            missed_activities=across_nights(outcome)["missed_activities"],
        )

    def _sql(self, sweep: str, query: str = "") -> Response:
        shown, answer, error = self._sweep(sweep), None, ""
        try:
            answer = ask(self._store(), query) if query.strip() else None
        except BadInput as refusal:
            error = str(refusal)
        return _page("sql.html.j2", shown, query=query, answer=answer, error=error, views=catalogue(self._store()))

    def _sweep(self, name: str) -> Sweep:
        if name.isprintable() and len(name) < _LONGEST_ID and (sweep := self._store().find_sweep(name)):
            return sweep
        raise HTTPException(404, f"the store has no sweep {name}; `droidsweep gc` may have removed it")


def _read(sweep: Sweep) -> tuple[Log, Outcome]:
    log = o.views_of(sweep)
    return log, o.outcome_of(sweep, log)


def _row(outcome: Outcome, finding: str) -> Row:
    for row in outcome.findings:
        if row["finding"] == finding:
            return row
    raise HTTPException(404, f"sweep {outcome.sweep.id} has no finding {finding}")


def _groups(outcome: Outcome) -> dict[str, list[Row]]:
    """Every finding, under the heading that it is listed with."""
    headings = {"new": "New", "regressed": "New", "known": "Known", "not-checked": "Not checked", "fixed": "Fixed"}
    others = ("To try on a phone", "Silenced by triage", "Fixed earlier", "Set aside as no bug of the app")
    groups: dict[str, list[Row]] = {heading: [] for heading in (*headings.values(), *others)}
    shown, limits = outcome.shown, outcome.device_limits
    for row in outcome.findings:
        if row in shown:
            heading = others[2] if o.is_past(row) else headings[row["novelty"]]
        else:
            heading = others[0] if row in limits else others[1] if o.is_quiet(row) else others[3]
        groups[heading].append(row)
    return {heading: rows for heading, rows in groups.items() if rows}


def _page(template: str, sweep: Sweep, **values: Any) -> Response:
    home = f"/sweeps/{quote(sweep.id)}"
    return page(template, sweep=sweep, home=home, settings=settings_of(sweep), decisions=o.decisions_for, **values)


def _to(address: str) -> Response:
    return RedirectResponse(address, 303)
