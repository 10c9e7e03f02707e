"""Sets up and runs a one-machine Airflow. Unlike `airflow standalone`, it listens on loopback only."""

import configparser
import contextlib
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from droidsweep.airflow.nightly import Nightly, pool_name
from droidsweep.base.errors import BadInput, Incomplete

PASSWORD_FILE = "passwords.json"
_STARTUP_S = 300
_SHUTDOWN_S = 20
_DAG_FILE = """from droidsweep.airflow.dags import build_dags
from droidsweep.airflow.nightly import load_nightly

globals().update(build_dags(load_nightly({config!r}, {store!r})))
"""


def write_home(home: Path, port: int, config: Path | None, nightly: Nightly) -> None:
    """With everything in the home's own files, the `airflow` command needs only AIRFLOW_HOME."""
    (home / "dags").mkdir(parents=True, exist_ok=True)
    home.chmod(0o700)  # it holds the password and the signing keys
    named = config and str(config.absolute())
    dag_file = _DAG_FILE.format(config=named, store=str(nightly.store))
    (home / "dags" / "droidsweep_dags.py").write_text(dag_file, encoding="utf-8")
    if not (home / PASSWORD_FILE).exists():  # or Airflow would make one up, and log it
        (home / PASSWORD_FILE).write_text(json.dumps({"admin": secrets.token_urlsafe(16)}), encoding="utf-8")

    settings = configparser.ConfigParser(interpolation=None)
    settings.read_dict(
        {
            "core": {"load_examples": "False", "simple_auth_manager_passwords_file": str(home / PASSWORD_FILE)},
            "scheduler": {"scheduler_idle_sleep_time": "0.2"},
            "api": {"secret_key": secrets.token_urlsafe(32)},
            "api_auth": {"jwt_secret": secrets.token_urlsafe(64)},
            "dag_processor": {"parsing_processes": "1", "min_file_process_interval": "120"},
        }
    )
    settings.read(home / "airflow.cfg", encoding="utf-8")  # the user's edits and the keys stay
    settings.read_dict(
        {
            "core": {"parallelism": str(sum(host.slots for host in nightly.host) + 2)},
            "api": {"host": "127.0.0.1", "port": str(port), "base_url": f"http://127.0.0.1:{port}"},
        }
    )
    with (home / "airflow.cfg").open("w", encoding="utf-8") as file:
        settings.write(file)


def initialise(nightly: Nightly, home: Path | None) -> None:
    """Makes the database and the pools. With no home, it is the Airflow that the environment names."""
    pools = {
        pool_name(kind): {"slots": nightly.slots(kind), "description": f"{kind} devices"} for kind in nightly.kinds
    }
    with tempfile.TemporaryDirectory() as folder:
        (listing := Path(folder, "pools.json")).write_text(json.dumps(pools), encoding="utf-8")
        for words in ["db", "migrate"], ["pools", "import", str(listing)], ["dags", "reserialize"]:
            done = subprocess.run(_command(words), env=_environment(home), capture_output=True, text=True)
            if done.returncode:
                last_line = (done.stderr or done.stdout).strip().rpartition("\n")[2]
                raise Incomplete(f"`airflow {' '.join(words[:2])}` failed: {last_line}")


def require_free(port: int) -> None:
    if _is_listening(port):
        raise BadInput(f"port {port} is in use; choose another with --port")


@contextlib.contextmanager
def running(home: Path, port: int) -> Iterator["Services"]:
    services = Services(home)
    try:
        services.start("api-server")
        deadline = time.monotonic() + _STARTUP_S
        while not _is_listening(port):  # tasks report through it, so it comes first
            services.check()
            if time.monotonic() > deadline:
                raise Incomplete(f"Airflow's api-server did not start; see {home / 'api-server.log'}")
            time.sleep(0.5)
        services.start("scheduler", "--skip-serve-logs")  # the log server would listen on every interface
        services.start("dag-processor")
        yield services
    finally:
        services.stop()


class Services:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, *flags: str) -> None:
        with (self._home / f"{name}.log").open("ab") as log:
            self._processes[name] = subprocess.Popen(
                _command([name, *flags]),
                env=_environment(self._home),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def check(self) -> None:
        for name, process in self._processes.items():
            if process.poll() is not None:
                raise Incomplete(f"Airflow's {name} ended; see {self._home / f'{name}.log'}")

    def stop(self) -> None:
        for process in reversed(self._processes.values()):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(_SHUTDOWN_S)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _command(words: list[str]) -> list[str]:
    return [sys.executable, "-m", "airflow", *words]


def _environment(home: Path | None) -> dict[str, str]:
    return {**os.environ, **({"AIRFLOW_HOME": str(home)} if home else {})}


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
