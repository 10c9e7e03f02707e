"""The objects below one prefix of an S3 bucket. Where the server is, and who asks, comes from AWS's usual settings."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import boto3
from botocore import exceptions
from botocore.config import Config

from droidsweep.base.errors import BadInput, Denied, Incomplete

CONNECTIONS = 16
_ATTEMPTS = 9  # their pauses add up to about 45 seconds, which outlasts a server's restart
_PROBE = "probe.lock"
_REFUSED = ("PreconditionFailed", "ConditionalRequestConflict")
_CREDENTIALS = "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"


class Listed(NamedTuple):
    size: int
    modified: float
    etag: str


class Content(NamedTuple):
    body: bytes
    etag: str
    age_s: float  # by the server's clock


class Bucket:
    def __init__(self, url: str) -> None:
        self.url = url
        self._name, _, prefix = url.removeprefix("s3://").partition("/")
        self._prefix = prefix and f"{prefix}/"
        self._is_probed = False
        try:
            self._client = _client(frozenset(item for item in os.environ.items() if item[0].startswith("AWS_")))
        except (exceptions.BotoCoreError, ValueError) as error:
            raise BadInput(f"cannot open {url}: {error}; check the AWS_* variables") from None
        self.server = urlsplit(self._client.meta.endpoint_url).netloc.rpartition("@")[2]

    def list(self, folder: str) -> dict[str, Listed]:
        """Every object below the folder, at any depth."""
        with self._explained():
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._name, Prefix=self._prefix + (folder and f"{folder}/")
            )
            return {
                item["Key"].removeprefix(self._prefix): Listed(
                    item["Size"], item["LastModified"].timestamp(), item["ETag"].strip('"')
                )
                for page in pages
                for item in page.get("Contents", ())
                if not item["Key"].endswith("/")  # a console's mark for a folder
            }

    def read(self, key: str) -> Content | None:
        with self._explained("NoSuchKey"):
            reply = self._client.get_object(Bucket=self._name, Key=self._prefix + key)
            now = parsedate_to_datetime(reply["ResponseMetadata"]["HTTPHeaders"]["date"])
            return Content(reply["Body"].read(), reply["ETag"], (now - reply["LastModified"]).total_seconds())
        return None

    def download(self, key: str, path: Path) -> bool:
        """False if there is no such object."""
        with self._explained("NoSuchKey"):
            body = self._client.get_object(Bucket=self._name, Key=self._prefix + key)["Body"]
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                shutil.copyfileobj(body, file)
            return True
        return False

    def upload(self, key: str, path: Path) -> None:
        self.probe()
        with self._explained(), path.open("rb") as file:
            self._client.put_object(Bucket=self._name, Key=self._prefix + key, Body=file)

    def put_if(self, key: str, body: bytes, etag: str | None) -> str | None:
        """Writes only if the object has that ETag; with None, only if there is none. Returns the new ETag if it did."""
        self.probe()
        return self._put_if(key, body, etag)

    def delete(self, key: str) -> None:
        with self._explained():
            self._client.delete_object(Bucket=self._name, Key=self._prefix + key)

    def _put_if(self, key: str, body: bytes, etag: str | None) -> str | None:
        condition = {"IfMatch": etag} if etag else {"IfNoneMatch": "*"}
        with self._explained(*_REFUSED, "NoSuchKey"):
            return str(
                self._client.put_object(Bucket=self._name, Key=self._prefix + key, Body=body, **condition)["ETag"]
            )
        return None

    def probe(self) -> None:
        """Comes before a process's first write. A server that does not know a condition may simply ignore it."""
        if not self._is_probed:
            overwrites = self._put_if(_PROBE, b"", None) and self._put_if(_PROBE, b"", None)
            if overwrites or self._put_if(_PROBE, b"", f'"{"0" * 32}"'):
                raise self._no_conditional_put()
            self._is_probed = True

    def _no_conditional_put(self) -> BadInput:
        return BadInput(
            f"the server {self.server} has no conditional put (If-None-Match and If-Match), so workers could "
            f"overwrite each other in {self.url}; upgrade the server, or give --store a folder"
        )

    @contextlib.contextmanager
    def _explained(self, *harmless: str) -> Iterator[None]:
        """Ends the block quietly at a harmless error code. The server's own words may quote a key, and are left out."""
        try:
            yield
        except exceptions.ClientError as error:
            code, status = error.response["Error"].get("Code"), error.response["ResponseMetadata"]["HTTPStatusCode"]
            if code in harmless:
                return
            if code == "NoSuchBucket":
                raise BadInput(f"{self.server} has no bucket {self._name}; create it, or check --store") from None
            if status == 501:
                raise self._no_conditional_put() from None
            if status in (401, 403) or "Token" in str(code):
                raise Denied(f"{self.server} refused access to {self.url} ({code}); check {_CREDENTIALS}") from None
            if status < 500:
                remedy = "check AWS_ENDPOINT_URL and AWS_DEFAULT_REGION"
                raise BadInput(f"{self.server} answered {code} for {self.url}; {remedy}") from None
            raise Incomplete(f"{self.server} keeps failing with {code}; what was committed is kept") from None
        except (exceptions.NoCredentialsError, exceptions.PartialCredentialsError):
            raise BadInput(f"there are no credentials for {self.url}; set {_CREDENTIALS}") from None
        except exceptions.BotoCoreError as error:
            raise Incomplete(
                f"cannot reach {self.url} at {self.server} ({type(error).__name__}); check the server and "
                "AWS_ENDPOINT_URL; what was committed is kept"
            ) from None


@lru_cache(maxsize=4)
def _client(variables: frozenset[tuple[str, str]]) -> Any:
    """One for each set of AWS_* variables, since making it takes long."""
    given = dict(variables)
    retries = {"mode": "standard"} | ({} if "AWS_MAX_ATTEMPTS" in given else {"total_max_attempts": _ATTEMPTS})
    config = Config(retries=retries, connect_timeout=10, max_pool_connections=CONNECTIONS)
    return boto3.Session().client("s3", region_name=given.get("AWS_REGION") or None, config=config)
