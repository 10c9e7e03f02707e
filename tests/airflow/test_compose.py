"""What can be checked of docker/ with no Docker engine."""

import re

import yaml

from droidsweep.airflow.nightly import load_nightly
from tests.support.command import ROOT

TEXT = (ROOT / "docker" / "compose.yaml").read_text()
SERVICES = yaml.safe_load(TEXT)["services"]


def test_no_secret_has_a_default():
    uses = re.findall(r"\$\{(\w*(?:PASSWORD|SECRET))(.{2})", TEXT)
    assert {name for name, _ in uses} == {
        "POSTGRES_PASSWORD",
        "REDIS_PASSWORD",
        "AIRFLOW_SECRET",
        "ADMIN_PASSWORD",
        "S3_SECRET",
    }
    assert {form for _, form in uses} == {":?"}


def test_only_loopback_ports_are_published():
    assert [port for service in SERVICES.values() for port in service.get("ports", [])] == [
        "127.0.0.1:8333:8333",
        "127.0.0.1:8080:8080",
    ]


def test_only_the_services_that_use_the_bucket_have_its_key():
    holders = {name for name, service in SERVICES.items() if "AWS_SECRET_ACCESS_KEY" in service.get("environment", {})}
    assert holders == {"s3", "setup", "worker", "emulator-worker"}


def test_the_image_copies_what_exists():
    copies = re.findall(r"^COPY (.+) \S+$", (ROOT / "docker" / "Dockerfile").read_text(), re.MULTILINE)
    sources = " ".join(copies).split()
    allowed = (ROOT / "docker" / "Dockerfile.dockerignore").read_text().split()
    assert sources
    assert [name for name in sources if not (ROOT / name).exists() or f"!{name}" not in allowed] == []


def test_a_worker_serves_the_example_s_queue():
    [host] = load_nightly(ROOT / "docker" / "nightly" / "nightly.toml").host
    command = SERVICES["worker"]["command"]
    assert command[command.index("--queues") + 1] == host.queue
