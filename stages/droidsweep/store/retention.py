"""The only code that deletes from a store.

Every sweep holds a copy of its history, so an old one can go whole. Within a sweep that stays, only files that no
seal, plan or commit needs are removed.
"""

import contextlib
import os
import shutil
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import Timeout

from droidsweep.base.errors import Denied
from droidsweep.store import durable, locks
from droidsweep.store.history import history_of, in_build_order
from droidsweep.store.integrity import is_intact
from droidsweep.store.mirror import mirror_of
from droidsweep.store.records import Output
from droidsweep.store.run import Run
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep
from droidsweep.store.views import open_views

# Airflow holds no lock between its tasks, so a sweep of its own counts as running until it has been idle this long.
_IDLE_S = 2 * 24 * 3600

# The sweep that first showed a failed upgrade holds the old build, which its reproducer starts on.
_NEEDED = """
    SELECT unnest([sweep, if(open, last_seen, NULL), if(open AND technique = 'upgrade', first_seen, NULL)]) AS sweep,
        finding
    FROM (
        SELECT DISTINCT ON (finding) sweep, finding, open, technique, first_seen, last_seen
        FROM findings JOIN sweeps USING (sweep)
        WHERE is_listed(verdict) ORDER BY finding, started DESC)
    ORDER BY finding"""


@dataclass(frozen=True)
class Rule:
    """A sweep goes only if both say so."""

    keep: int  # the newest sweeps of each package and channel
    days: float  # and all that are younger than this


@dataclass
class Collected:
    sweeps: list[str] = field(default_factory=list)
    spared: dict[str, str] = field(default_factory=dict)  # sweeps that the rule would remove, and why they stay
    builds: int = 0
    leftovers: int = 0  # files of attempts that lost or died, and those that compaction replaced
    bytes: int = 0


def collect(store: Store, rule: Rule, *, dry_run: bool) -> Collected:
    done = Collected()
    if not store.sweeps():
        return done
    if not dry_run:
        store.make()  # says what to do about a store that cannot be written
    with store.steady():
        sweeps = store.sweeps()
        old = _removable(store, sweeps, rule, done)
        kept = [sweep for sweep in sweeps if sweep not in old]
        used = [app for sweep in kept for app in (sweep.app, sweep.old_app) if app]
        builds = sorted(_folders(store.root / "apks") - {apk.parent for app in used for apk in app.apks})
        done.sweeps, done.builds = [sweep.id for sweep in old], len(builds)
        for folder in [sweep.folder for sweep in old] + builds + _half_removed(store):
            done.bytes += sum(_files(folder).values())
            if not dry_run:
                _discard(store, folder)
    for sweep in kept:
        _tidy(sweep, done, dry_run=dry_run)
    if not dry_run:
        shutil.rmtree(store.root / "trash", ignore_errors=True)
    return done


def _discard(store: Store, folder: Path) -> None:
    """No reader sees half a sweep, and the next `gc` finishes an interrupted removal."""
    if store.mirror:
        store.mirror.delete(sorted(_files(folder), key=lambda path: path != folder / "sweep.json"))
    else:
        (store.root / "trash").mkdir(exist_ok=True)
        folder.rename(store.root / "trash" / durable.token())


def _half_removed(store: Store) -> list[Path]:
    """The folders of a bucket that have lost their sweep.json, and may never have had one."""
    folders = _folders(store.root / "sweeps") if store.mirror else ()
    return [folder for folder in folders if not (folder / "sweep.json").exists() and _idle_for(folder) > _IDLE_S]


def _removable(store: Store, sweeps: Sequence[Sweep], rule: Rule, done: Collected) -> list[Sweep]:
    lines: defaultdict[tuple[str, str], list[Sweep]] = defaultdict(list)
    for sweep in sweeps:
        lines[sweep.line].append(sweep)
    now = datetime.now(UTC)
    removable = []
    # A branch's sweep that is still running replays on its base's build.
    running = [sweep for sweep in sweeps if not sweep.is_finished and not _is_idle(sweep)]
    in_use = {
        baseline.id: f"sweep {sweep.id} is running, and this is its baseline"
        for sweep in running
        if (baseline := history_of(sweep).baseline)
    }
    for line in lines.values():
        due = [sweep for sweep in line[: -rule.keep] if (now - sweep.record.started) / timedelta(days=1) >= rule.days]
        needed = in_use | _needed(store, line) if due else {}
        done.spared |= {sweep.id: needed[sweep.id] for sweep in due if sweep.id in needed}
        removable += [sweep for sweep in due if sweep.id not in needed]
    return removable


def _needed(store: Store, line: list[Sweep]) -> dict[str, str]:
    """The sweeps that the next one, or an open finding, still needs, each with the reason."""
    for sweep in line:
        if not _is_idle(sweep):
            return dict.fromkeys((s.id for s in line), f"sweep {sweep.id} is running, and reads its history")
    log = open_views(store, line)
    if log.damage:
        return dict.fromkeys((s.id for s in line), f"history cannot be read in full: {log.damage[0]}")
    needed = {row["sweep"]: f"finding {row['finding']} refers to it" for row in log.rows(_NEEDED)}
    for sweep in [sweep for sweep in line if sweep.status == "complete"][-1:]:
        needed.setdefault(sweep.id, "it is the last that was complete")
    for sweep in [sweep for sweep in in_build_order(line) if sweep.is_finished and not sweep.is_import][-1:]:
        needed.setdefault(sweep.id, "it is the baseline of the next build")
        if previous := history_of(sweep).previous:
            needed.setdefault(previous.id, "it is the baseline if the newest build is swept again")
    return needed


def _is_idle(sweep: Sweep) -> bool:
    with _held(sweep) as is_idle:
        return is_idle


@contextlib.contextmanager
def _held(sweep: Sweep) -> Iterator[bool]:
    """Whether nothing is working on the sweep. If so, no resume or rerun on this host can begin meanwhile."""
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(locks.held(sweep.folder / "driver.lock", timeout=0))
        except Timeout:
            yield False
            return
        except (OSError, Denied):  # a store that cannot be written has no driver, and a dry run can still read it
            pass
        newest = {run.record.stage: run for run in sweep.runs()}
        is_sealed = sweep.is_finished and all(run.seal for run in newest.values())
        has_died = not sweep.is_finished and (sweep.folder / "driver").exists()
        yield is_sealed or has_died or _idle_for(sweep.folder) > _IDLE_S


def _idle_for(folder: Path) -> float:
    if mirror := mirror_of(folder):
        times = (item.modified for path, item in mirror.list(folder).items() if path.suffix != ".lock")
        return time.time() - max(times, default=0)
    paths = [folder / "sweep.json", *folder.glob("*/*")]
    return time.time() - max(path.stat().st_mtime for path in paths if not path.name.startswith("."))


def _tidy(sweep: Sweep, done: Collected, *, dry_run: bool) -> None:
    # Sealed runs never change, so they are read before the lock is taken, and a resume is not kept waiting.
    files = _files(sweep.folder)
    paths = [path for run in sweep.runs() if run.seal for path in _leftovers(run, files)]
    with _held(sweep) as is_idle:
        if not is_idle:
            return
        # In a bucket, a worker that has lost its lease may still commit what it wrote for a run that is not sealed.
        unsealed = [run for run in sweep.runs() if not run.seal and not run.is_in_bucket]
        paths += [path for run in unsealed for path in _leftovers(run, files)]
        done.leftovers += len(paths)
        done.bytes += sum(files[path] for path in paths)
        for path in () if dry_run else paths:
            durable.remove(path)
            with contextlib.suppress(OSError):  # until its last file is gone
                path.parent.rmdir()


def _leftovers(run: Run, files: Iterable[Path]) -> list[Path]:
    folders = (f"{run.folder / 'work'}{os.sep}", str(run.folder / "sealed."))
    present = {path for path in files if str(path).startswith(folders)}
    if seal := run.seal:
        # The units' own files stand in for a compacted one that is damaged, so they go only if it is sound.
        spare = present - _named(run, [seal])
        return sorted(spare) if spare and all(is_intact(run.folder, file) for file in seal.files) else []
    return sorted(present - _named(run, [*run.waves(), *run.commits().values()]))


def _named(run: Run, outputs: Sequence[Output]) -> set[Path]:
    names = [name for output in outputs for name in (*(f.path for f in output.files), *output.attachments.values())]
    return {run.folder / name for name in names}


def _folders(parent: Path) -> set[Path]:
    if mirror := mirror_of(parent):
        return {parent / path.relative_to(parent).parts[0] for path in mirror.list(parent)}
    return set(parent.glob("*"))


def _files(folder: Path) -> dict[Path, int]:
    """Each with its size."""
    if mirror := mirror_of(folder):
        return {path: item.size for path, item in mirror.list(folder).items()}
    sizes = {}
    for path in filter(Path.is_file, folder.rglob("*")):
        with contextlib.suppress(FileNotFoundError):  # a running sweep's draft
            sizes[path] = path.stat().st_size
    return sizes
