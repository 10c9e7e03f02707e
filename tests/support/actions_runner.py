"""Runs action.yml's steps as GitHub's runner does. Folders stand in for its cache and artifacts."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import yaml

from tests.support.command import ENVIRONMENT, ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
_COMMAND = f'#!/bin/sh\nPYTHONPATH="$PYTHONPATH:{ROOT}" exec {sys.executable} -m tests.support.fake_command "$@"\n'


def run_action(workspace, cache, inputs):
    temp = Path(tempfile.mkdtemp(dir=workspace.parent))
    (installed := temp / "droidsweep" / "bin" / "droidsweep").parent.mkdir(parents=True)
    installed.write_text(_COMMAND)
    installed.chmod(0o755)
    (temp / "output").touch()
    (temp / "summary").touch()
    variables = ENVIRONMENT | {
        "RUNNER_TEMP": str(temp),
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_WORKSPACE": str(workspace),
        "GITHUB_OUTPUT": str(temp / "output"),
        "GITHUB_STEP_SUMMARY": str(temp / "summary"),
        "GITHUB_SHA": subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=workspace, text=True).strip(),
        "GITHUB_SERVER_URL": "https://github.example",
        "GITHUB_REPOSITORY": "team/notes",
        "GITHUB_RUN_ID": temp.name,
        "GITHUB_RUN_ATTEMPT": "1",
    }
    given = {name: about.get("default") for name, about in ACTION["inputs"].items()} | inputs
    context = {f"inputs.{name}": value for name, value in given.items()}
    job = SimpleNamespace(status=0, log="", artifact=set(), outputs={})

    def expanded(text):
        return re.sub(r"\$\{\{ (\S+) }}", lambda found: context[found[1]], text)

    for step in ACTION["runs"]["steps"]:
        condition = re.fullmatch(r"\$\{\{ !cancelled\(\) && (\S+) != '' }}", step["if"]) if "if" in step else None
        if not (context.get(condition[1]) if condition else job.status == 0):
            continue
        match step.get("uses", "").partition("@")[0]:
            case "actions/cache/restore":
                store = workspace / step["with"]["path"].split()[0]
                shutil.rmtree(store, ignore_errors=True)  # each job has a new machine
                if cache.exists():
                    shutil.copytree(cache, store)
            case "actions/cache/save":
                shutil.rmtree(cache, ignore_errors=True)
                shutil.copytree(workspace / step["with"]["path"].split()[0], cache)
            case "actions/upload-artifact":
                job.artifact = {path.name for path in Path(expanded(step["with"]["path"])).iterdir()}
            case _:
                env = variables | {name: expanded(value) for name, value in step.get("env", {}).items()}
                shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
                done = subprocess.run(shell, cwd=workspace, env=env, capture_output=True, text=True)
                job.status, job.log = done.returncode, job.log + done.stdout + done.stderr
                job.outputs = dict(line.split("=", 1) for line in (temp / "output").read_text().splitlines())
                context |= {f"steps.{step.get('id')}.outputs.{name}": value for name, value in job.outputs.items()}
    job.summary = (temp / "summary").read_text()
    return job
