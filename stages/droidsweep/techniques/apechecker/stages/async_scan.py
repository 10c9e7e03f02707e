"""APEChecker's static half, as a stage. It needs no device, and comes before exploration so that the budget knows."""

from typing import Annotated

from pydantic import AfterValidator

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.pipeline.settings import Params
from droidsweep.pipeline.stage import Job, Stage, one_unit
from droidsweep.store.schema import ASYNC_SITES
from droidsweep.techniques.apechecker import scan as scanning
from droidsweep.techniques.apechecker.apis import checked_entry
from droidsweep.techniques.apechecker.rules import RULES
from droidsweep.techniques.apechecker.suspect import Scan

Entries = tuple[Annotated[str, AfterValidator(checked_entry)], ...]


class ScanParams(Params):
    libraries: bool = False  # True reads well-known libraries too

    # Each adds to the list of its name in apechecker/apis.toml.
    gui_update: Entries = ()
    no_looper: Entries = ()
    dead_window: Entries = ()
    leaked_dialog: Entries = ()
    lost_state: Entries = ()
    detached_fragment: Entries = ()
    thread_checks: Entries = ()
    state_checks: Entries = ()
    cancellations: Entries = ()
    executors: Entries = ()
    posts: Entries = ()


def scan(app: App, params: ScanParams) -> Scan:
    additions = {name.replace("_", "-"): entries for name, entries in params if name != "libraries"}
    return scanning.scan(app, libraries=params.libraries, additions=additions)


def work(job: Job[ScanParams]) -> None:
    try:
        found = scan(job.app, job.params)
    except BadInput as error:  # the other techniques may still run the app
        job.note(f"the code was not scanned for async errors: {error}")
        return
    for note in found.notes:
        job.note(note)
    for suspect in found.suspects:
        job.writer.add(
            ASYNC_SITES,
            suspect=suspect.id,
            rule=suspect.rule,
            pattern=RULES[suspect.rule].pattern,
            api=suspect.api,
            method=suspect.use.method,
            file=suspect.use.file,
            line=suspect.use.line,
            chain=list(map(str, (suspect.start, *suspect.chain))),
            detail=suspect.model_dump_json(),
        )


STAGE = Stage("async-scan", (), (ASYNC_SITES,), ScanParams, one_unit, work, techniques=("apechecker",))
