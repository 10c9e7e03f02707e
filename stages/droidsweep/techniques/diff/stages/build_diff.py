"""Compares the methods and resources of the two builds."""

from typing import Any

from droidsweep.pipeline.settings import Params, mapping_of, old_mapping_of
from droidsweep.pipeline.stage import Context, Job, Stage, one_unit
from droidsweep.store.schema import CODE_CHANGES
from droidsweep.techniques.diff.changed_code import ChangedCode
from droidsweep.techniques.diff.changes import Builds
from droidsweep.techniques.diff.code import Code, CodeChange, changed_libraries, changed_methods, changed_resources


def work(job: Job[Params]) -> None:
    builds = builds_of(job)
    old, new = Code(builds.old, old_mapping_of(job.sweep)), Code(builds.new, mapping_of(job.sweep))
    job.writer.extend(CODE_CHANGES, changed_methods(old, new))
    job.writer.extend(CODE_CHANGES, [*changed_libraries(old, new), *changed_resources(builds.old, builds.new)])


def builds_of(context: Context[Any]) -> Builds:
    old = context.sweep.old_build
    assert old is not None, "a sweep has these stages only with an old build"
    return Builds(old, context.sweep.build)


def code_changes(context: Context[Any]) -> list[CodeChange]:
    rows = context.log.rows(f"SELECT {', '.join(CodeChange._fields)} FROM raw.code_changes ORDER BY unit, name")
    return [CodeChange(**row) for row in rows]


def changed_code(context: Context[Any], method_names: list[str] | None = None) -> ChangedCode:
    stored = "SELECT DISTINCT ON (method) name FROM methods ORDER BY method"
    return ChangedCode(code_changes(context), context.log.column(stored) if method_names is None else method_names)


STAGE = Stage(
    "build-diff",
    reads=(),
    writes=(CODE_CHANGES,),
    params=Params,
    plan=one_unit,
    work=work,
    techniques=("diff", "upgrade"),
    needs_old_build=True,
)
