"""Fetches pinned files from Maven repositories, without Maven."""

import hashlib
import ssl
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import requests
import truststore
from requests.adapters import HTTPAdapter
from requests.auth import HTTPBasicAuth

from droidsweep.base.errors import BadInput
from droidsweep.device.embedded.maven_settings import Repository, Settings
from droidsweep.device.embedded.pins import Artifact

TIMEOUT = (10, 60)  # seconds to connect, and between two reads
PAUSES = (0, 0.5, 2)  # seconds before each try of one repository
_CHUNK = 1 << 18


@dataclass
class _Miss(Exception):
    """One source did not give the file. The reason is our own words: a library's could quote a password."""

    reason: str
    passing: bool = False


def fetch(artifact: Artifact, target: Path, settings: Settings, progress: Callable[[int], object]) -> None:
    """Writes the file to `target`, from the first source that has the pinned bytes. `progress` counts bytes."""
    misses = []
    try:
        return _save(_read(settings.local_repository / artifact.path), artifact, target, progress)
    except _Miss as miss:
        misses.append(f"{settings.local_repository}: {miss.reason}")
    for repository in settings.repositories:
        if settings.offline and not repository.url.startswith("file:"):
            continue
        try:
            return _fetch_from(repository, artifact, target, progress)
        except _Miss as miss:
            misses.append(f"{repository.url}: {miss.reason}")
    target.unlink(missing_ok=True)
    remedy = (
        "your Maven settings say <offline>, so turn that off for one run"
        if settings.offline
        else "check the network, or name a mirror or proxy in ~/.m2/settings.xml"
    )
    raise BadInput(f"cannot fetch {artifact.coordinates} ({'; '.join(misses)}); {remedy}")


def _fetch_from(repository: Repository, artifact: Artifact, target: Path, progress: Callable[[int], object]) -> None:
    if repository.url.startswith("file:"):
        folder = Path(url2pathname(urlsplit(repository.url).path))
        return _save(_read(folder / artifact.path), artifact, target, progress)
    for pause in PAUSES:
        time.sleep(pause)
        try:
            return _save(_download(repository, artifact), artifact, target, progress)
        except _Miss as miss:
            if not miss.passing or pause == PAUSES[-1]:
                raise
    return None


def _save(chunks: Iterator[bytes], artifact: Artifact, target: Path, progress: Callable[[int], object]) -> None:
    digest, size = hashlib.sha256(), 0
    with target.open("wb") as file:
        for chunk in chunks:
            size += len(chunk)
            if size > artifact.size:
                raise _Miss("its file is larger than the pinned one")
            digest.update(chunk)
            file.write(chunk)
            progress(size)
    if digest.hexdigest() != artifact.sha256:
        raise _Miss("its file does not have the pinned checksum")


def _read(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                yield chunk
    except FileNotFoundError:
        raise _Miss("not there") from None
    except OSError as error:
        raise _Miss(error.strerror or "unreadable") from None


def _download(repository: Repository, artifact: Artifact) -> Iterator[bytes]:
    try:
        with (
            _Session(repository) as session,
            session.get(
                f"{repository.url}/{artifact.path}",
                auth=HTTPBasicAuth(*map(str.encode, repository.login)) if repository.login else None,
                headers=dict(repository.headers),
                proxies=dict.fromkeys(("http", "https"), repository.proxy) if repository.proxy else {},
                stream=True,
                timeout=TIMEOUT,
            ) as response,
        ):
            _check(response.status_code, repository)
            yield from response.iter_content(_CHUNK)
    except requests.exceptions.SSLError:
        raise _Miss("its certificate is not trusted; add the issuer to the system's store or SSL_CERT_FILE") from None
    except requests.exceptions.ProxyError:
        raise _Miss("the proxy refused or cannot be reached") from None
    except requests.ConnectTimeout:
        raise _Miss("no answer") from None
    except (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError):
        raise _Miss("the connection failed", passing=True) from None
    except (OSError, ValueError) as error:
        raise _Miss(f"the request failed with {type(error).__name__}") from None


def _check(status: int, repository: Repository) -> None:
    if status in (401, 403):
        hint = (
            "encrypted passwords are not read, so write ${env.NAME}"
            if repository.encrypted
            else f"check the <server> with id {repository.id!r}"
        )
        raise _Miss(f"HTTP {status}, {hint}")
    if status != 200:
        raise _Miss("not there" if status == 404 else f"HTTP {status}", passing=status == 429 or status >= 500)


class _Session(requests.Session):
    def __init__(self, repository: Repository) -> None:
        super().__init__()
        self._secret_headers = [name for name, _ in repository.headers]
        self.mount("https://", _SystemTrust())

    def rebuild_auth(self, prepared_request: requests.PreparedRequest, response: requests.Response) -> None:
        """A redirect to another host gets no token, just as it gets no password."""
        super().rebuild_auth(prepared_request, response)  # type: ignore[no-untyped-call]
        if self.should_strip_auth(response.request.url, prepared_request.url):  # type: ignore[no-untyped-call]
            for name in self._secret_headers:
                prepared_request.headers.pop(name, None)


class _SystemTrust(HTTPAdapter):
    """Trusts the system's certificates, where a company's own are, besides those that requests brings."""

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        host, pool = super().build_connection_pool_key_attributes(request, verify, cert)
        return host, {**pool, "ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}
