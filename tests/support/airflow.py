"""Talks to a running Airflow on loopback through its REST API."""

import contextlib
import json
import socket
import subprocess

import psutil
import requests

from tests.support.command import wait_for


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def kill(processes):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


@contextlib.contextmanager
def started(command, log, **options):
    """Ends the process and all that it started."""
    with log.open("ab") as file:
        process = subprocess.Popen(list(map(str, command)), stdout=file, stderr=file, **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            kill(family(process))
        process.wait()


class Api:
    def __init__(self, port, home):
        self._base = f"http://127.0.0.1:{port}"
        self._http = requests.Session()
        self._http.trust_env = False
        login = {"username": "admin", "password": json.loads((home / "passwords.json").read_text())["admin"]}
        token = self._http.post(f"{self._base}/auth/token", json=login, timeout=120).json()["access_token"]
        self._http.headers["Authorization"] = f"Bearer {token}"

    def trigger(self, dag, **conf):
        run = self._call("POST", f"dags/{dag}/dagRuns", json={"logical_date": None, "conf": conf})
        return f"dags/{dag}/dagRuns/{run['dag_run_id']}"

    def ending(self, run):
        """Waits for it: "success" or "failed"."""
        return wait_for(lambda: {"success", "failed"} & {self._call("GET", run)["state"]}, run, 1200, every=2).pop()

    def tasks(self, run):
        found = []
        while page := self._call("GET", f"{run}/taskInstances", params={"offset": len(found)})["task_instances"]:
            found += page
        return found

    def _call(self, method, path, **options):
        reply = self._http.request(method, f"{self._base}/api/v2/{path}", timeout=120, **options)
        assert reply.ok, reply.text
        return reply.json()
