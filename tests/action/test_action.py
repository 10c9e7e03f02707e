import json
import os
import shutil
import subprocess

import pytest
import yaml

from droidsweep.store.store import Store
from tests.support.actions_runner import ACTION, run_action
from tests.support.command import ROOT
from tests.support.nights import standings

OLD, ADDED = "Main.save", "Main.sync"
BASE = "it's$main"
BUILD = "cp buttons.json 'my app.apk'"
INPUTS = {
    "apk": "my app.apk",
    "baseline-build": f"{BUILD}; echo built the baseline",
    "budget": "20ev",
    "baseline-budget": "1ev",  # too little to find a bug
    "config": "app.toml",
    "channel": BASE,
    "base": BASE,
}


class Repository:
    def __init__(self, folder):
        self.folder, self.cache = folder / "workspace", folder / "cache"
        self.folder.mkdir()
        (self.folder / "app.toml").write_text('techniques = "ape"\nworkers = 1\n')
        self.git("init", "-q")

    def git(self, *words, **variables):
        who = "-c", "user.name=test", "-c", "user.email=test@example.org"
        variables |= {"PATH": os.environ["PATH"]}
        subprocess.run(["git", *who, *words], cwd=self.folder, env=variables, check=True)

    def commit(self, day, buttons, *, on_base):
        (self.folder / "buttons.json").write_text(json.dumps(buttons))
        subprocess.run(BUILD, shell=True, cwd=self.folder, check=True)
        self.git("add", "buttons.json")
        self.git("commit", "-qm", "Change", GIT_COMMITTER_DATE=f"2025-01-{day:02}T12:00:00Z")
        if on_base:
            self.git("update-ref", f"refs/remotes/origin/{BASE}", "HEAD")

    def job(self, **inputs):
        return run_action(self.folder, self.cache, INPUTS | inputs)


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path)
    repository.commit(1, {"Save": OLD, "Sync": None}, on_base=True)
    return repository


@pytest.mark.slow
def test_with_no_cache_a_pull_request_fails_for_its_own_bug_alone_and_so_does_a_retry(repository):
    repository.commit(2, {"Save": OLD, "Sync": ADDED}, on_base=False)
    for is_retry in False, True:
        job = repository.job(channel="pr-7", **{"baseline-budget": "20ev"})
        assert (job.status, job.outputs.get("status")) == (1, "1"), job.log
        assert standings(Store(repository.cache).sweep()) == {OLD: "known", ADDED: "new"}
        assert ADDED in job.summary and job.artifact == {"index.html", "junit.xml", "summary.md"}
        assert ("built the baseline" in job.log) != is_retry
    assert BASE not in {sweep.record.channel for sweep in Store(repository.cache).sweeps()}


@pytest.mark.slow
def test_with_no_cache_the_base_passes_with_its_old_bug(repository):
    repository.commit(3, {"Save": OLD, "Help": None}, on_base=True)
    job = repository.job()
    assert (job.status, standings(Store(repository.cache).sweep())) == (0, {OLD: "known"}), job.log


@pytest.mark.slow
def test_it_refuses_to_go_without_a_way_to_a_baseline(repository):
    job = repository.job(**{"baseline-build": ""})
    assert job.status == 2 and "::error" in job.log and "give baseline-build, or a store" in job.log
    assert "shares no history with origin/absent" in repository.job(channel="pr-7", base="absent").log
    (repository.folder / ".git" / "shallow").write_text("")
    assert "fetch-depth: 0" in repository.job().log


@pytest.mark.slow
def test_actionlint_and_shellcheck_find_nothing(repository):
    """actionlint reads only an action's inputs, so its steps are also put into a workflow."""
    if not (shutil.which("actionlint") and shutil.which("shellcheck")):
        pytest.skip("actionlint or shellcheck is not installed")
    (workflows := repository.folder / ".github" / "workflows").mkdir(parents=True)
    (checkout := repository.folder / "tools" / "droidsweep").mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", checkout)
    shutil.copy(ROOT / "docs" / "github-actions.yml", workflows)
    defaults = {name: about.get("default", "") for name, about in ACTION["inputs"].items()}
    outputs = {name: about["value"] for name, about in ACTION["outputs"].items()}
    steps = {
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in defaults}}},
        "jobs": {"all": {"runs-on": "ubuntu-latest", "env": defaults, "outputs": outputs, **ACTION["runs"]}},
    }
    del steps["jobs"]["all"]["using"]
    (workflows / "steps.yml").write_text(yaml.safe_dump(steps))
    for command in ["actionlint"], ["shellcheck", ROOT / "action" / "sweep.sh"]:
        done = subprocess.run(command, cwd=repository.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
