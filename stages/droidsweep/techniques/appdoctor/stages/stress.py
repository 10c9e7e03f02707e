"""AppDoctor's exploration: lifecycle events and changes of the environment, on the screens that are known."""

import sys
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import model_validator

from droidsweep.base.console import stderr
from droidsweep.base.errors import BadInput
from droidsweep.execute.scenario import Move
from droidsweep.flows import Outcome, run_flow
from droidsweep.gui.actions import Action, Rotate, arguments
from droidsweep.gui.trace import Observation
from droidsweep.pipeline.reading import read_some
from droidsweep.pipeline.settings import AnyCase, FilePath, Params
from droidsweep.pipeline.stage import Job, Planning, Stage, Task
from droidsweep.pipeline.starting import every_start_failed, require_a_start
from droidsweep.store.schema import FACTS
from droidsweep.techniques.appdoctor import methods
from droidsweep.techniques.appdoctor.repertoire import LIFECYCLE, Repertoire
from droidsweep.techniques.appdoctor.tour import Tour

Method = Literal["tour", "random", "breadth-first", "depth-first", "scripted", "interactive"]

_MOST_KNOWN_STEPS = 100_000


class Stress(Params):
    method: Annotated[Method, AnyCase] = "tour"
    scripts: tuple[FilePath, ...] = ()  # flows

    @model_validator(mode="after")
    def _has_scripts_if_scripted(self) -> Self:
        if bool(self.scripts) != (self.method == "scripted"):
            raise ValueError('`scripts` and method = "scripted" go together; set both or neither')
        return self


def plan(planning: Planning[Stress]) -> list[Task]:
    method = planning.params.method
    if every_start_failed(planning.log):
        return []
    if method == "interactive":
        if planning.settings.shards > 1:
            raise BadInput("the interactive method needs the terminal to itself; add --workers 1")
        return [{}]
    if method == "scripted":
        return [{"script": script} for script in planning.params.scripts]
    if method.endswith("-first"):  # one search, which more devices would only repeat
        return [{"budget": planning.per_unit(1)}]
    tasks = planning.fill()
    return [{"part": (index, len(tasks)), **task} for index, task in enumerate(tasks)]


def work(job: Job[Stress]) -> None:
    if job.params.method == "scripted":
        _run_script(job)
        return
    repertoire = Repertoire(job.session, job.rng)
    for note in repertoire.notes():
        job.note(note)
    match job.params.method:
        case "tour":
            _tour(job, repertoire)
        case "random":
            methods.at_random(job.session, repertoire, job.rng)
        case "interactive":
            methods.interactively(job.session, repertoire, _ask)
        case order:
            if not methods.systematically(job.session, repertoire, depth_first=order == "depth-first"):
                job.note(f"the budget ran out before the {order} search had tried every action on every screen")
    job.count(
        "lifecycle events", sum(job.recorder.actions[action.kind] for action in (Rotate("landscape"), *LIFECYCLE))
    )
    require_a_start(job)


def _tour(job: Job[Stress], repertoire: Repertoire) -> None:
    tour = Tour(job.session, repertoire, job.rng, job.task["part"])
    tour.run(read_some(job.log, _MOST_KNOWN_STEPS, latest=False))
    known, stressed = ({screen.family for screen in tour.own_screens if screen.visits >= least} for least in (0, 1))
    if job.is_first and stressed != known:  # one part stands for all
        share = 1 - len(stressed) / len(known)
        job.note(f"about {share:.0%} of the distinct screens were not stressed; a larger --budget reaches more")


def _run_script(job: Job[Stress]) -> None:
    """A crash goes to diagnosis. A script that fails in any other way must not pass unnoticed."""
    result = run_flow(job.session, job.flow(job.task["script"]))
    if result.outcome not in (Outcome.PASSED, Outcome.CRASHED):
        job.incomplete = job.session.guard.secrets.hide(f"the script did not pass: {result}")


def _ask(observation: Observation, moves: Sequence[Move]) -> Move | None:
    stderr.print(f"\n{observation.activity}")
    for number, move in enumerate(moves, 1):
        stderr.print(f"{number:4}  {move}{_details(move.action)}")
    while True:
        stderr.print("Type a number, or q to finish:")
        answer = sys.stdin.readline().strip().lower() or "q"
        if answer == "q":
            return None
        if answer.isdecimal() and 1 <= int(answer[:9]) <= len(moves):
            return moves[int(answer[:9]) - 1]


def _details(action: Action) -> str:
    values = [ascii(value)[:60] for name, value in arguments(action).items() if name != "target" and value != ()]
    return f": {', '.join(values)}" if values else ""


STAGE = Stage(
    "stress",
    reads=("exploration",),
    writes=FACTS,
    params=Stress,
    plan=plan,
    work=work,
    needs_device=True,
    weight=2,
    techniques=("appdoctor",),
)
