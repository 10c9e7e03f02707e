"""The static half, from an APK to its suspects. The result is cached."""

import gc
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from droidsweep.apk import dex
from droidsweep.apk.app import App
from droidsweep.apk.bytecode import line_of
from droidsweep.apk.manifest import Manifest
from droidsweep.base import cache
from droidsweep.failures.owners import foreign_prefixes
from droidsweep.techniques.apechecker.apis import Apis
from droidsweep.techniques.apechecker.detection import MAX_CHAIN, MAX_FRAMES, Detector, Use
from droidsweep.techniques.apechecker.paths import MAX_TRACES, Paths
from droidsweep.techniques.apechecker.program import ACTIVITY, MAX_INSTRUCTIONS, Program, Site
from droidsweep.techniques.apechecker.suspect import Place, Scan, Suspect
from droidsweep.techniques.apechecker.values import MAX_STEPS, Call, Values

MAX_SUSPECTS = 1000

_MAX_WORKS = 3
_FILE = "scan.json"
_SHORT_NAME = 2  # characters


def scan(app: App, *, libraries: bool = False, additions: Mapping[str, Sequence[str]] | None = None) -> Scan:
    """Scans the app. With `libraries`, their code counts too. `additions` extend the lists of apis.toml."""
    folders = (Path(__file__).parent, Path(dex.__file__).parent)
    sources = sorted(path for folder in folders for path in folder.iterdir() if path.is_file())
    settings = json.dumps([libraries, {name: list(more) for name, more in (additions or {}).items() if more}])
    key = cache.key_of([app.sha256, settings, *foreign_prefixes(), *map(cache.file_sha256, sources)])

    def fill(folder: Path) -> None:
        gc.disable()  # it makes millions of small objects and frees none; collecting would double the time
        try:
            found = analyse(app, libraries=libraries, additions=additions or {})
        finally:
            gc.enable()
        (folder / _FILE).write_text(found.model_dump_json(), encoding="utf-8")

    return Scan.model_validate_json((cache.entry("scans", key, fill) / _FILE).read_bytes())


def analyse(app: App, *, libraries: bool, additions: Mapping[str, Sequence[str]]) -> Scan:
    program = Program(app, libraries=libraries)
    values = Values(program)
    detector = Detector(program, Apis(program.ancestry, additions), values)
    groups: defaultdict[tuple[str, str], list[Use]] = defaultdict(list)
    for use in detector.uses():
        if any(program.is_own(site.body.method.owner.name) for site in (*_start(use), *use.chain)):
            groups[str(use.chain[-1].body.method), use.rule.name].append(use)
    paths = Paths(program, values)
    found = {key: _suspect(key, groups[key], paths) for key in sorted(groups)[:MAX_SUSPECTS]}
    lasting = Manifest(app.apks[0]).rotation_proof
    suspects = tuple(
        suspect
        for key, suspect in found.items()
        if not (_is_behind_a_modal_dialog(detector, groups[key]) and _hosts(program, suspect) <= lasting)
    )
    notes = tuple(_notes(program, detector, len(groups)))
    return Scan(suspects=suspects, methods=len(program.bodies), starts=detector.starts, notes=notes)


def _is_behind_a_modal_dialog(detector: Detector, uses: list[Use]) -> bool:
    """Whether each use dismisses a modal dialog, so that only a rotation can destroy the activity."""
    return all(use.rule.name == "leaked-dialog" and detector.guards.is_modal(use.chain[-1]) for use in uses)


def _hosts(program: Program, suspect: Suspect) -> set[str]:
    """The activities that may be in front as the work starts; an empty name stands for an unknown one."""
    hosts = set()
    for way in (suspect, *suspect.others):
        for methods in [path.methods for path in way.paths] or [(way.start.method,)]:
            classes = (method.rpartition(".")[0] for method in reversed(methods))
            nearest = next((cls for cls in classes if program.is_a(cls, ACTIVITY)), "")
            hosts.update(program.instances(nearest) or [""])
    return hosts


def _suspect(key: tuple[str, str], uses: list[Use], paths: Paths) -> Suspect:
    """The suspect for one method and rule, through the work that is easiest to start."""
    uses.sort(key=lambda use: (len(use.chain), sum(len(site.body.decisions(site.at)) for site in use.chain)))
    by_work = defaultdict(list)
    for use in uses:
        by_work[use.chain[0].body, use.held].append(use)
    found = [_through_one_work(key, alike, paths) for alike in list(by_work.values())[: 2 * _MAX_WORKS]]
    first, *others = sorted(found, key=lambda each: len(each.paths[0].events) if each.paths else MAX_CHAIN)
    return first.model_copy(update={"others": tuple(others[: _MAX_WORKS - 1])})


def _through_one_work(key: tuple[str, str], uses: list[Use], paths: Paths) -> Suspect:
    by_start = {tuple(_start(use)): use for use in reversed(uses)}
    found = [path for start, use in list(by_start.items())[-MAX_TRACES:] for path in paths.to(start, use.chain)]
    distinct = {path.events: path for path in sorted(found, key=lambda path: -len(path.methods))}
    use = uses[0]
    return Suspect(
        id=cache.key_of(key)[:12],
        rule=use.rule.name,
        api=use.api,
        async_construct=use.work.construct.construct,
        start=_place(_start(use)[-1]),
        chain=tuple(_place(site) for site in use.chain if site is use.chain[-1] or not site.body.method.is_bridge),
        held=str(use.held) if use.held else None,
        delay_ms=use.work.delay_ms,
        paths=tuple(sorted(distinct.values(), key=lambda path: (len(path.events), len(path.methods)))[:MAX_TRACES]),
    )


def _start(use: Use) -> list[Site]:
    """The starting call, and the calls of any helpers that handed it the work."""
    sites = []
    call: Call | None = use.work.call
    while call:
        sites.append(call.site)
        call = call.frame.caller
    return sites


def _place(site: Site) -> Place:
    method = site.body.method
    package, _, name = method.owner.name.rpartition(".")
    file = method.owner.source_file
    file = file if file.endswith((".java", ".kt")) else f"{name.partition('$')[0]}.java"
    path = "/".join([*filter(None, package.split(".")), file])
    return Place(method=str(method), file=path, line=line_of(method, site.instruction.address))


def _notes(program: Program, detector: Detector, suspects: int) -> Iterator[str]:
    if program.left_out:
        yield (
            f"The scan reached its limit of {MAX_INSTRUCTIONS:,} instructions, and left {len(program.left_out):,} "
            f"reachable methods out, such as {min(map(str, program.left_out))}, with all that only they call."
        )
    if detector.cut_short:
        yield (
            f"{len(detector.cut_short)} pieces of work, such as {min(detector.cut_short)}, were followed only to the "
            f"limits of {MAX_FRAMES:,} calls each, a depth of {MAX_CHAIN}, and {MAX_STEPS:,} steps in all."
        )
    if suspects > MAX_SUSPECTS:
        yield f"Only the first {MAX_SUSPECTS:,} of {suspects:,} suspects are listed."
    names = [name.rpartition(".")[2].partition("$")[0] for name in program.classes]
    if sum(len(name) <= _SHORT_NAME and name != "R" for name in names) > len(names) / 3:
        yield "The build is obfuscated, so async errors through renamed libraries are missed; scan one that is not."
