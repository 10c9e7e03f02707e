"""Tells what each file is, mostly by its content, and reads it."""

import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from droidsweep.base.errors import BadInput
from droidsweep.base.scratch import ScratchFolder
from droidsweep.failures.logcat import ANY_OPENING, parse_logcat
from droidsweep.failures.logline import split_line
from droidsweep.failures.stack import parse_frame
from droidsweep.gui.hierarchy import Unreadable, front_window, is_dump, parse_dump
from droidsweep.gui.trace import Observation
from droidsweep.importers.droidbot import RunReader, run_folder
from droidsweep.importers.files import File, Walker, as_text
from droidsweep.importers.recording import UNKNOWN_PACKAGE, Recording, Remarks, as_traces, opening
from droidsweep.importers.studio import as_logcat, is_studio_log

MAX_DUMP_BYTES = 16 << 20
MAX_LOG_BYTES = 256 << 20

_HEAD_BYTES = 1 << 18
_LOG_SUFFIXES = ("", ".txt", ".log", ".logcat", ".out", ".trace")
_CLOCK = re.compile(r"\b\d\d:\d\d:\d\d\.\d{3}\b")
_OTHER_XML = re.compile(r"<(?!hierarchy|node\b|android\.)[A-Za-z][\w.:-]*[\s/>]")


@contextlib.contextmanager
def read_paths(paths: Sequence[Path], remarks: Remarks) -> Iterator[list[Recording]]:
    """Reads all recordings under the paths. Their pictures can be read until the context ends."""
    for path in paths:
        if not path.exists():
            raise BadInput(f"there is no file or folder {path}; check the path")
    with ScratchFolder() as scratch:
        walker = Walker(Path(scratch), remarks)
        runs: defaultdict[str, dict[Path, File]] = defaultdict(dict)
        loose: list[Recording] = []
        for file in (file for path in paths for file in walker.walk(path, str(path))):
            if (run := run_folder(file)) is not None:
                runs[run][file.path] = file
                continue
            try:
                loose += _read_file(file, remarks)
            except Unreadable as error:
                remarks.skip(file.name, error)
        whole = (RunReader(name, files.values(), remarks).read() for name, files in runs.items())
        yield [*filter(None, whole), *loose]


def _read_file(file: File, remarks: Remarks) -> list[Recording]:
    head, suffix = _head(file), file.path.suffix.lower()
    lines = _plain(head).split("\n")
    has_prefixes = is_studio_log(head) or any(split_line(line)[0] for line in lines[:2000])
    # An .xml file with no element at all is a dump that failed, and no file of some other kind.
    is_xml = suffix in (".xml", ".uix")
    if (is_dump(head) and (is_xml or not has_prefixes)) or (is_xml and not _OTHER_XML.search(head)):
        return [_dump(file)]
    if has_prefixes or file.named or suffix in _LOG_SUFFIXES:
        text = file.text(MAX_LOG_BYTES, "replace")  # logcat cuts long entries, even inside a character
        log = _plain(as_logcat(text) if is_studio_log(head) else text)
        if failures := _failures(file, log):
            return failures
        if any(map(parse_frame, lines)):
            remarks.notes.append(f"{file.name}: it has stack traces, but no line says that a process died or hung")
        if not has_prefixes and _CLOCK.search(head) and (found := ANY_OPENING.search(log)):
            raise Unreadable(f"it has {found[0]!r} in a form that cannot be read; save the log as plain text")
        if has_prefixes or _CLOCK.search(head) or any(map(parse_frame, lines)):
            remarks.clean_logs += 1
            return []
    if file.named:
        raise Unreadable("it is no hierarchy dump, logcat file, archive or part of a DroidBot run")
    remarks.ignored += 1
    return []


def _head(file: File) -> str:
    try:
        with file.path.open("rb") as stream:
            return as_text(stream.read(_HEAD_BYTES), "replace")
    except OSError as error:
        raise Unreadable(error.strerror) from error


def _plain(log: str) -> str:
    """The log without the colours of `logcat -v color`, no-break spaces, and stray bytes at a cut or a join."""
    log = re.sub(r"\x1b\[[\d;]*m|(?m:^)[\ufeff\ufffd]+", "", log.replace("\0", ""))
    return log.replace("\xa0", " ").rstrip("\ufffd")


def _dump(file: File) -> Recording:
    if not (windows := parse_dump(file.text(MAX_DUMP_BYTES))):
        raise Unreadable("it shows no window; dump the screen again")
    window = front_window(windows)
    traces = as_traces([[opening(Observation(window.tree(), None))]], window.package)
    return Recording(file.name, window.package or UNKNOWN_PACKAGE, traces, "hierarchy dump")


def _failures(file: File, log: str) -> list[Recording]:
    """One recording for each failure, so that a longer copy of a log adds only its new ones."""
    recordings = []
    repeats: Counter[object] = Counter()
    for logged in parse_logcat(log):
        repeats[logged] += 1
        steps = [opening(Observation(None, None, failures=(logged.failure,)))]
        traces = as_traces([steps], logged.process, logged.pid, repeats[logged])
        recordings.append(Recording(file.name, logged.package or UNKNOWN_PACKAGE, traces, "logcat"))
    return recordings
