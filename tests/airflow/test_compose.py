"""What can be checked of docker/ with no Docker engine."""

import re

import yaml

from droidsweep.airflow.nightly import load_nightly
from tests.support.command import ROOT

TEXT = (ROOT / "docker" / "compose.yaml").read_text()
SERVICES = yaml.safe_load(TEXT)["services"]


def test_no_secret_has_a_default():
    uses = re.findall(r"\$\{(\w*(?:PASSWORD|SECRET))(.{2})", TEXT)
    assert {name for name, _ in uses} == {"POSTGRES_PASSWORD", "REDIS_PASSWORD", "AIRFLOW_SECRET", "ADMIN_PASSWORD"}
    assert {form for _, form in uses} == {":?"}


def test_only_a_loopback_port_is_published():
    assert [port for service in SERVICES.values() for port in service.get("ports", [])] == ["127.0.0.1:8080:8080"]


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
