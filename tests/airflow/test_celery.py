"""Two Celery workers, with Redis, PostgreSQL and S3 servers that the test starts."""

import contextlib
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from droidsweep.airflow import standalone
from droidsweep.airflow.nightly import load_nightly
from droidsweep.cli.demo import sample_file
from tests.support.airflow import Api, family, free_port, kill, started
from tests.support.command import ENVIRONMENT, wait_for
from tests.support.s3 import BUCKET, objects, serving
from tests.support.sweeps import query

pytestmark = pytest.mark.device

STORE = f"s3://{BUCKET}/nightly"
CLAIMS = "doomed/s3-mirrors/*/store/sweeps/*/exploration.1/claims/*"
NIGHTLY = f"""
store = "{STORE}"
schedule = "0 0 29 2 *"
app = [{{name = "sample", apk = '{sample_file("sample.apk")}', config = "app.toml"}}]
"""


@pytest.fixture
def postgres(tmp_path):
    if not (programs := sorted(Path("/usr/lib/postgresql").glob("*/bin"))):
        pytest.skip("PostgreSQL is not installed")
    port, password = free_port(), secrets.token_hex()
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder, "user": "nobody" if os.geteuid() == 0 else None}  # it refuses to run as root
        Path(folder, "password").write_text(password)
        if options["user"]:
            shutil.chown(folder, "nobody")
        create = [programs[-1] / "initdb", "-D", "db", "-U", "test", "-A", "scram-sha-256", "--pwfile", "password"]
        subprocess.run([*create, "-E", "UTF8", "--no-sync"], check=True, capture_output=True, **options)
        serve = [programs[-1] / "postgres", "-D", "db", "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"]
        with started(serve, tmp_path / "postgres.log", **options):
            wait_for(lambda: "ready to accept" in (tmp_path / "postgres.log").read_text(), "PostgreSQL")
            yield f"postgresql+psycopg2://test:{password}@127.0.0.1:{port}/postgres"


@pytest.fixture
def redis(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    port = free_port()
    with started(["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""], tmp_path / "redis.log"):
        yield f"redis://127.0.0.1:{port}/0"


@pytest.fixture
def s3(tmp_path):
    with serving(tmp_path / "s3") as server:
        yield server


def runs_a_jvm(worker):
    with contextlib.suppress(psutil.NoSuchProcess):
        return any(process.name() == "java" for process in family(worker))


def test_a_night_in_a_bucket_is_whole_after_a_worker_and_the_server_are_killed(
    tmp_path, postgres, redis, s3, monkeypatch
):
    pytest.importorskip("airflow.providers.celery", reason="Airflow's Celery provider is not installed")
    home, port = tmp_path / "home", free_port()
    variables = {
        "PYTHONPATH": ENVIRONMENT["PYTHONPATH"],
        "DROIDSWEEP_MIRRORS": str(tmp_path / "reader"),
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__CORE__EXECUTOR": "CeleryExecutor",
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": postgres,
        "AIRFLOW__CELERY__BROKER_URL": redis,
        "AIRFLOW__CELERY__RESULT_BACKEND": f"db+{postgres}",
        "AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": "30",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "app.toml").write_text('budget = "120ev"\ntechniques = "ape"\n')
    (tmp_path / "nightly.toml").write_text(NIGHTLY)
    nightly = load_nightly(tmp_path / "nightly.toml")
    standalone.write_home(home, port, tmp_path / "nightly.toml", nightly)
    standalone.initialise(nightly, home)

    def worker(name):
        flags = ["--skip-serve-logs", "--concurrency", 1, "--celery-hostname", name, "--pid", home / f"{name}.pid"]
        command = [sys.executable, "-m", "airflow", "celery", "worker", *flags]
        return started(command, tmp_path / f"{name}.log", env=os.environ | {"DROIDSWEEP_MIRRORS": str(tmp_path / name)})

    with standalone.running(home, port), worker("doomed") as doomed, worker("survivor"):
        api = Api(port, home)
        run = api.trigger("droidsweep_nightly")
        wait_for(lambda: any(tmp_path.glob(CLAIMS)) and runs_a_jvm(doomed), "a shard", 900)
        kill(family(doomed))
        s3.kill()
        s3.start()
        assert api.ending(run) == "success"
        assert any(task["try_number"] > 1 for task in api.tasks(run) if ".work_" in task["task_id"])

    assert any(key.endswith("/report/index.html") for key in objects(s3, STORE))
    assert query(STORE, "SELECT status FROM sweeps") == [("complete",)]
    assert query(STORE, "SELECT count(DISTINCT unit) FROM traces WHERE stage = 'exploration'") == [(6,)]
    assert query(STORE, "SELECT trace, seq FROM steps GROUP BY ALL HAVING count(*) > 1") == []
