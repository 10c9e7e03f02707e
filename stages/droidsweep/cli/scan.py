"""`droidsweep scan`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from droidsweep.base.errors import BadInput
from droidsweep.cli import options as o
from droidsweep.cli.output import count, print_json, say

if TYPE_CHECKING:
    from droidsweep.techniques.apechecker.suspect import Scan


def scan(
    apk: Annotated[Path, Argument(metavar="APP.apk", help="An APK, a set of splits or an app bundle.")],
    sarif: Annotated[Path | None, Option(metavar="FILE", help="Also write the suspects there, as SARIF.")] = None,
    sources: Annotated[
        Path | None, Option(metavar="DIR", help="The checkout, so that the SARIF names files as it does.")
    ] = None,
    libraries: Annotated[bool, Option("--libraries", help="Read the code of well-known libraries too.")] = False,
    config: o.ConfigFile = None,
    store: Annotated[Path | None, Option(hidden=True)] = None,  # every command takes it
    as_json: o.AsJson = False,
) -> int:
    """List the places where async work may crash an app. Needs no device.

    A suspect is no finding, so it exits 0. `droidsweep sweep` tries to make each one happen.
    """
    from droidsweep.apk.load import load_app
    from droidsweep.runner.config import load_settings, stage_params
    from droidsweep.techniques.apechecker.sarif import to_sarif
    from droidsweep.techniques.apechecker.stages import async_scan

    if sources and not sources.is_dir():
        raise BadInput(f"--sources {sources} is no folder; name the root of the app's checkout")
    table = load_settings(config).stages.get(async_scan.STAGE.name, {})
    params = stage_params(async_scan.STAGE, table, ["libraries=true"] if libraries else [])
    app = load_app(apk)
    if sarif and sarif.resolve() in (*app.apks, apk.resolve(), config and config.resolve()):
        raise BadInput(f"--sarif {sarif} would overwrite an input; name another file")
    found = async_scan.scan(app, params)
    if sarif:
        try:
            sarif.write_text(json.dumps(to_sarif(found, sources), indent=2) + "\n", encoding="utf-8")
        except OSError as error:
            raise BadInput(f"cannot write {sarif}: {error.strerror}; name a file in a folder that exists") from error
    if as_json:
        print_json({"package": app.package, "version": app.version} | found.model_dump(mode="json"))
    else:
        say(f"{app.label} {app.version} ({app.package})")
        _print(found)
    return 0


def _print(found: "Scan") -> None:
    from droidsweep.techniques.apechecker.rules import RULES

    work = f"{count(found.starts, 'start')} of async work in {count(found.methods, 'reachable method')}"
    say(f"{count(len(found.suspects), 'suspect')}, from {work}.")
    for suspect in found.suspects:
        rule = RULES[suspect.rule]
        say(f"\n{suspect.id}  {rule.name} (pattern {rule.pattern}): {rule.summary}")
        say(f"    {suspect.api}")
        for place in reversed(suspect.chain):
            say(f"      at {place}")
        say(f"      {suspect.async_construct} started at {suspect.start}")
        if suspect.paths:
            say(f"    Reach: {', '.join(['launch', *map(str, suspect.paths[0].events)])}")
        say(f"    Remedy: {rule.remedy}")
    for note in found.notes:
        say(f"\nNote: {note}")
