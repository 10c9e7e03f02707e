"""Finds a short way to each request, and lists the runs that break it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from droidsweep.execute import slicing
from droidsweep.execute.executor import Executor
from droidsweep.execute.scenario import Move, Scenario, in_form, moves_of, other_way
from droidsweep.gui import actions as a
from droidsweep.gui.trace import Request, Step, Trace
from droidsweep.http.faults import fields_of
from droidsweep.techniques.network.oracles import PATIENCE_MS, input_in, is_submission

_WAIT = Move(a.Wait(PATIENCE_MS))
_RELEASE = Move(a.ReleaseAnswers())
_GUESSES, _LONGEST_WAY = 3, 60
_MOST_LISTS = 3


class Site(NamedTuple):
    """A kind of request, and a step of a stored trace that sent one."""

    route: str
    trace: str
    seq: int


class Experiment(NamedTuple):
    fault: a.BreakRequest
    moves: list[Move]


@dataclass(frozen=True)
class Control:
    """A run with no fault. Its last step but one sends the request, and the last one waits."""

    trace: Trace
    request: Request
    answer: bytes

    @property
    def sending(self) -> Step:
        return self.trace.steps[-2]


def sites_in(traces: Iterable[Trace]) -> list[Site]:
    """One for each route and activity, with the shortest way there. A write that holds typed text is preferred."""
    best: dict[tuple[str, str], tuple[tuple[bool, int], Site]] = {}
    for trace in traces:
        for seq, step in enumerate(trace.steps):
            for request in filter(_is_usual, () if step.after.failures else step.after.requests):
                key, rank = (request.route, step.after.activity or ""), (not input_in(step, request), seq)
                if key not in best or rank < best[key][0]:
                    best[key] = rank, Site(request.route, trace.id, seq)
    sites = sorted((site for _, site in best.values()), key=lambda site: (site.seq, site))
    # Every route has its turn before any has a second.
    return sorted(sites, key=lambda site: [other for other in sites if other.route == site.route].index(site))


def control_for(executor: Executor, route: str, trace: Trace, answer: Callable[[str], bytes]) -> Control | None:
    """`trace` ends with a step that sent the request. None if no replay sends it again."""
    profile = executor.session.device.profile
    for way in _ways(trace):
        moves = [*in_form(way, profile, a.Fidelity.FAITHFUL), _WAIT]
        run = executor.run(Scenario(moves), afresh=True)
        if len(run.steps) == len(moves) + 1 and not run.failures:
            for request in filter(_is_usual, run.steps[-2].after.requests):
                if request.route == route:
                    return Control(run, request, answer(route))
    return None


def experiments(control: Control, most_fields: int) -> Iterator[Experiment]:
    """The likeliest to find a bug come first, and those that break the server's format last."""
    *way, sending, _ = moves_of(control.trace)
    step, route = control.sending, control.request.route
    lists, fields = fields_of(control.answer)

    def run(fault: a.Fault, *then: Move, field: str = "") -> Experiment:
        action = a.BreakRequest(route, fault, field)
        return Experiment(action, [*way, Move(action), sending, *then])

    held = [move.action.orientation for move in way if isinstance(move.action, a.Rotate)]
    yield run("500", _WAIT)
    yield run("offline", _WAIT)
    yield run("hold", Move(a.PressKey("back")), _RELEASE)
    if isinstance(step.action, a.Tap) and is_submission(step, control.request):
        assert step.before is not None and step.position is not None
        yield run("hold", Move(a.TapPoint(*step.before[step.position].center)), _RELEASE)
    yield run("hold", Move(a.Rotate(other_way(held[-1] if held else "portrait"))), _RELEASE, _WAIT)
    yield run("timeout", _WAIT)
    yield from (run("empty-list", _WAIT, field=path) for path in lists[:_MOST_LISTS])
    yield from (run(fault, _WAIT) for fault in ("portal", "cut-body", "401", "429"))
    if step.after.requests[-1] is not control.request:
        yield run("swap", _WAIT)
    elif isinstance(step.action, a.WidgetAction) and control.request.repeatable:
        yield run("swap", sending, _WAIT)
    yield from (
        run(fault, _WAIT, field=path) for path in fields[:most_fields] for fault in ("null-field", "missing-field")
    )


def _is_usual(request: Request) -> bool:
    return request.source in ("live", "recorded") and 200 <= (request.status or 0) < 300 and not request.setup


def _ways(trace: Trace) -> Iterator[list[Move]]:
    if len(trace.steps) == 1:  # a fault is set after the reset, so the app must start a second time
        yield from ([Move(ending), Move(a.Launch())] for ending in (a.Stop(), a.ClearState()))
        return
    guesses = slicing.guesses([trace])
    for moves in dict.fromkeys(map(tuple, [*guesses[:_GUESSES], *guesses[-1:], moves_of(trace)])):
        if 0 < len(moves) <= _LONGEST_WAY:
            yield list(moves)
