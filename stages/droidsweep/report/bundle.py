"""Packs one finding, with the build that shows it, so that it replays where there is no store."""

import shlex
import shutil
import tempfile
from pathlib import Path
from typing import Any

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.device.backend import backend_of
from droidsweep.execute.scenario import upgraded_build
from droidsweep.execute.secrets import tokens_in
from droidsweep.flows import parse_flow
from droidsweep.flows.run import actions_of
from droidsweep.history.outcome import findings_of, outcome_of, record_of, views_of
from droidsweep.pipeline.copies import FOLDER, LITERAL
from droidsweep.pipeline.exchanges import recording_of, save
from droidsweep.pipeline.pack import write_pack
from droidsweep.pipeline.reading import Row
from droidsweep.pipeline.settings import RECORDING, read_stored
from droidsweep.report.page import finding_page
from droidsweep.report.replays import Replays
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep

_FLOW, _PAGE = "flow.yaml", "report.html"


def export_finding(store: Store, finding: Row, target: Path) -> str:
    """`target` becomes a ZIP file if it is named so, else a folder. Returns the command that replays it in there."""
    if target.exists():
        raise BadInput(f"{target} is already there; remove it, or give --out another name")
    sweep = _sweep_that_shows(store, finding)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".droidsweep-", dir=target.parent) as scratch:
            packed = Path(scratch, "files", target.stem)
            command = _fill(packed, sweep, finding["finding"])
            if target.suffix.lower() == ".zip":
                packed = Path(shutil.make_archive(f"{scratch}/packed", "zip", packed.parent))
            packed.rename(target)
    except OSError as error:
        raise BadInput(f"cannot export to {target}: {error}; give --out a place that can be written") from error
    return command


def export_recording(sweep: Sweep, finding: str | None, target: Path) -> int:
    """Writes the sweep's exchanges, or those that one finding needs, as HAR. Returns how many there are."""
    if target.exists():
        raise BadInput(f"{target} is already there; remove it, or give --out another name")
    if not (recording := recording_of(sweep, views_of(sweep), finding)):
        raise BadInput(f"sweep {sweep.id} recorded no HTTP; sweep with network.allow, or name a finding to pack")
    return save(recording, target)


def _copy_build(app: App, folder: Path) -> str:
    """Returns its path within the pack."""
    folder.mkdir(parents=True)
    for apk in app.apks:
        shutil.copyfile(apk, folder / apk.name)
    return folder.name if app.apks[1:] else f"{folder.name}/{app.apks[0].name}"


def _sweep_that_shows(store: Store, finding: Row) -> Sweep:
    if not finding["flow"]:
        raise BadInput(f"finding {finding['finding']} has no reproducer to export: it is {finding['verdict']}")
    if sweep := store.find_sweep(finding["last_seen"] or ""):
        return sweep
    raise BadInput(f"the build that showed {finding['finding']} is no longer stored; its flow is {finding['flow']}")


def _fill(folder: Path, sweep: Sweep, name: str) -> str:
    log, app, settings = views_of(sweep), sweep.build, read_stored(sweep.record.settings, sweep.folder)
    finding = next((row for row in findings_of(log, sweep) if row["finding"] == name and row["flow"]), None)
    if finding is None:
        raise BadInput(f"a rerun has dropped {name} from sweep {sweep.id}; `droidsweep findings` lists what is left")
    words = ["droidsweep", "replay", _FLOW, "--apk", _copy_build(app, folder / "app")]
    flow = shutil.copyfile(sweep.file(finding["flow"]), folder / _FLOW).read_text("utf-8", "replace")
    secrets = list(dict.fromkeys([*write_pack(folder, sweep), *tokens_in(flow)]))
    if (old := upgraded_build(actions_of(parse_flow(flow)))) is not None:
        words += ["--against", _copy_build(Store(sweep.store_root).old_build(sweep, old), folder / "old")]
    if backend_of(settings).has_pool:
        words += ["--device", settings.backend]
    elif settings.api:
        words += ["--api", str(settings.api)]
    if recording := recording_of(sweep, log, name):
        save(recording, folder / RECORDING)
    allowed = () if recording else settings.network.allow
    words += [word for host in allowed for word in ("--allow-host", host)]
    words += [word for name in secrets for word in ("--secret", name)]
    command = shlex.join(words)
    steps = Replays(sweep, log).steps_of(finding)
    hosts, variables = ", ".join(allowed), ", ".join(secrets)
    has_lost_setups = bool(settings.steering.setup) and not (folder / FOLDER).exists()
    paragraphs: list[Any] = [
        finding["title"],
        f"A {finding['verdict']} {finding['kind']} of {app.package} {app.version}: {record_of(finding)}.",
        "\n".join(["Open the app with no data" + (", and then:" if steps else "."), *steps]),
        f"To replay it, run this here. It exits 1 while the bug is there; try a fix with another --apk.\n  {command}",
        variables and f"First set these environment variables, which the flows type: {variables}.",
        any(name.startswith(LITERAL) for name in secrets)
        and f"A name that starts with {LITERAL} stands for a password that was written in a flow or hint.",
        hosts and f"--allow-host lets the app reach {hosts}, as the sweep did. Leave it out unless you trust that.",
        recording
        and f"{RECORDING} answers the app's HTTP, so it needs no server. Its secrets are replaced; its data is not.",
        has_lost_setups and "The sweep kept no copy of its setup flows. Add its --config to the command.",
        settings.steering.reset_command
        and not recording
        and "The sweep reset a backend before each run, which a pack cannot. Add its --config to test a fix.",
        f"{_PAGE} has a picture of each step.",
        finding["evidence"],
        finding["raw"],
    ]
    page = finding_page(finding, outcome_of(sweep, log), log, command)
    for file, text in ("README.txt", "\n\n".join(filter(None, paragraphs)).rstrip() + "\n"), (_PAGE, page):
        (folder / file).write_text(text, encoding="utf-8", errors="replace")
    return command
