"""A real S3 server, MinIO, on loopback."""

import contextlib
import os
import secrets
import shutil
import subprocess

import boto3
import pytest
import requests

from tests.support.airflow import free_port
from tests.support.command import wait_for

BUCKET = "sweeps"


class Server:
    def __init__(self, folder):
        self.endpoint = f"http://127.0.0.1:{free_port()}"
        self.key, self.secret = f"key{secrets.token_hex(8)}", secrets.token_hex(16)
        self._folder = folder
        self._process = None

    @property
    def variables(self):
        """With these, a client asks this server and no other host."""
        return {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ACCESS_KEY_ID": self.key,
            "AWS_SECRET_ACCESS_KEY": self.secret,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "no_proxy": "127.0.0.1",
        }

    def use(self, patch):
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in self.variables.items():
            patch.setenv(name, value)

    def start(self):
        settings = {"ROOT_USER": self.key, "ROOT_PASSWORD": self.secret, "UPDATE": "off", "BROWSER": "off"}
        variables = {f"MINIO_{name}": value for name, value in settings.items()}
        command = ["minio", "server", self._folder / "data", "--address", self.endpoint.removeprefix("http://")]
        with (self._folder / "minio.log").open("ab") as log:
            variables |= {"HOME": str(self._folder), "PATH": os.environ["PATH"]}
            self._process = subprocess.Popen(command, env=variables, stdout=log, stderr=log)
        wait_for(self._is_ready, "MinIO", every=0.05)

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def _is_ready(self):
        assert self._process.poll() is None, (self._folder / "minio.log").read_text()
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"{self.endpoint}/minio/health/cluster", timeout=60).ok


@contextlib.contextmanager
def serving(folder):
    """Meanwhile the environment names the server, which has one empty bucket."""
    if not shutil.which("minio"):
        pytest.skip("MinIO is not installed")
    folder.mkdir(exist_ok=True)
    server = Server(folder)
    with pytest.MonkeyPatch.context() as patch:
        server.use(patch)
        try:
            server.start()
            server.client = boto3.Session().client("s3")
            server.client.create_bucket(Bucket=BUCKET)
            yield server
        finally:
            server.kill()


def objects(server, url):
    """The keys of a store, without its prefix."""
    prefix = url.removeprefix(f"s3://{BUCKET}/") + "/"
    pages = server.client.get_paginator("list_objects_v2").paginate(Bucket=BUCKET, Prefix=prefix)
    return {item["Key"].removeprefix(prefix) for page in pages for item in page.get("Contents", ())}
