"""Reads the user's Maven settings, and says from which addresses Maven would fetch.

Follows https://maven.apache.org/settings.html and Maven's guide to mirror settings.
"""

import fnmatch
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from droidsweep.base.errors import BadInput
from droidsweep.base.text import read_text

CENTRAL = ("central", "https://repo.maven.apache.org/maven2")
GOOGLE = ("google", "https://dl.google.com/dl/android/maven2")
MAX_BYTES = 1 << 20


@dataclass(frozen=True, slots=True)
class Repository:
    id: str
    url: str  # holds no credentials, so it may be shown
    login: tuple[str, str] | None = field(default=None, repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    proxy: str | None = field(default=None, repr=False)

    @property
    def encrypted(self) -> bool:
        """Whether the password was made with `mvn --encrypt-password`, which only Maven can undo."""
        return self.login is not None and re.search(r"(?<!\\)\{[A-Za-z0-9+/=]{40,}\}", self.login[1]) is not None


@dataclass(frozen=True, slots=True)
class Settings:
    local_repository: Path
    offline: bool
    repositories: tuple[Repository, ...]  # in the order to try them, with mirrors applied


def load_settings() -> Settings:
    """The user's file, then the global one of their Maven, if they have one. The first has the last word."""
    files = [_parse(path) for path in _files()]
    local = _first(files, "localRepository") or "~/.m2/repository"
    addresses = [_mirrored(files, *declared) for declared in (*_profile_repositories(files), CENTRAL, GOOGLE)]
    by_id: dict[str, str] = {}
    for name, url in filter(None, addresses):
        by_id.setdefault(name, url)
    return Settings(
        local_repository=Path(local).expanduser(),
        offline=_first(files, "offline").lower() == "true",
        repositories=tuple(_repository(files, name, url) for name, url in by_id.items()),
    )


def mirrors(rule: str, name: str, url: str) -> bool:
    """Whether a `mirrorOf` rule covers a repository. Its name, or `!name`, decides; wildcards can be overruled."""
    parts = urlsplit(url)
    external = parts.scheme != "file" and parts.hostname not in ("localhost", "127.0.0.1")
    wildcards = {"*": True, "external:*": external, "external:http:*": external and parts.scheme == "http"}
    covered = False
    for term in map(str.strip, rule.split(",")):
        if term in (name, f"!{name}"):
            return term == name
        covered = covered or wildcards.get(term, False)
    return covered


def _files() -> Iterator[Path]:
    if named := os.environ.get("DROIDSWEEP_MAVEN_SETTINGS"):
        yield Path(named).expanduser()
    elif (user := Path.home() / ".m2" / "settings.xml").is_file():
        yield user
    program = shutil.which("mvn")
    home = os.environ.get("MAVEN_HOME") or (program and Path(program).resolve().parent.parent)
    if home and (shared := Path(home, "conf", "settings.xml")).is_file():
        yield shared


def _parse(path: Path) -> Element:
    text = read_text(path, what="Maven settings file", max_bytes=MAX_BYTES).strip()
    try:
        # The text is decoded already, and the declared encoding is often not the one that it was saved in.
        settings: Element = ElementTree.fromstring(re.sub(r"\A<\?xml.*?\?>", "", text) or "<settings/>")
    except ParseError as error:
        raise BadInput(f"the Maven settings file {path} is not XML ({error}); correct it") from None
    except DefusedXmlException:
        raise BadInput(f"the Maven settings file {path} declares XML entities; write their values in place") from None
    for element in settings.iter():
        element.tag = element.tag.rpartition("}")[2]
    if settings.tag != "settings":
        raise BadInput(f"the Maven settings file {path} does not start with <settings>; name the right file")
    return settings


def _text(element: Element, path: str) -> str:
    return re.sub(r"\$\{([^{}]+)\}", _property, element.findtext(path, "").strip())


def _property(match: re.Match[str]) -> str:
    if match[1] == "user.home":
        return str(Path.home())
    return os.environ.get(match[1][4:], match[0]) if match[1].startswith("env.") else match[0]


def _first(files: list[Element], path: str) -> str:
    return next(filter(None, (_text(settings, path) for settings in files)), "")


def _all(files: list[Element], path: str) -> list[Element]:
    return [element for settings in files for element in settings.findall(path)]


def _profile_repositories(files: list[Element]) -> Iterator[tuple[str, str]]:
    named = {_text(element, ".") for element in _all(files, "activeProfiles/activeProfile")}
    profiles = _all(files, "profiles/profile")
    active = [profile for profile in profiles if _text(profile, "id") in named or _property_activates(profile)]
    by_default = [profile for profile in profiles if _text(profile, "activation/activeByDefault").lower() == "true"]
    for profile in reversed(active or by_default):  # a later profile overrides an earlier one
        for repository in profile.findall("repositories/repository"):
            if _text(repository, "releases/enabled").lower() != "false":
                yield _text(repository, "id"), _text(repository, "url")


def _property_activates(profile: Element) -> bool:
    name, wanted = _text(profile, "activation/property/name"), _text(profile, "activation/property/value")
    if not name:
        return False
    variable = name.removeprefix("!")
    actual = os.environ.get(variable[4:]) if variable.startswith("env.") else None
    if wanted:
        return (actual == wanted.removeprefix("!")) != wanted.startswith("!")
    return bool(actual) != name.startswith("!")


def _mirrored(files: list[Element], name: str, url: str) -> tuple[str, str] | None:
    """The id and address that stand in for a repository, or None if it is blocked."""
    _check(name, url)
    declared = _all(files, "mirrors/mirror")
    exact = [mirror for mirror in declared if _text(mirror, "mirrorOf") == name]
    for mirror in exact or [mirror for mirror in declared if mirrors(_text(mirror, "mirrorOf"), name, url)]:
        if _text(mirror, "blocked").lower() == "true":
            return None
        name, url = _text(mirror, "id"), _text(mirror, "url")
        _check(name, url)
        break
    return name, url


def _check(name: str, url: str) -> None:
    try:
        _ = urlsplit(url).port
    except ValueError:
        raise BadInput(f"the URL of {name!r} in your Maven settings is not valid; correct it") from None


def _repository(files: list[Element], name: str, url: str) -> Repository:
    parts = urlsplit(url)
    login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    headers: list[tuple[str, str]] = []
    for server in [server for server in _all(files, "servers/server") if _text(server, "id") == name][:1]:
        if user := _text(server, "username"):
            login = (user, _text(server, "password"))
        properties = server.findall("configuration/httpHeaders/property")
        headers = [(_text(header, "name"), _text(header, "value")) for header in properties]
    public = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="").geturl().rstrip("/")
    return Repository(name, public, login, tuple(headers), _proxy(files, parts.scheme, parts.hostname or ""))


def _proxy(files: list[Element], scheme: str, host: str) -> str | None:
    """As in Maven, a proxy for `http` also serves `https` when that has none of its own."""
    usable = [
        proxy
        for proxy in _all(files, "proxies/proxy")
        if _text(proxy, "active").lower() != "false"
        and not any(fnmatch.fnmatch(host, rule.strip().lower()) for rule in _text(proxy, "nonProxyHosts").split("|"))
    ]
    for protocol in (scheme, "http"):
        for proxy in usable:
            if (_text(proxy, "protocol").lower() or "http") == protocol:
                user, password = (quote(_text(proxy, part), safe="") for part in ("username", "password"))
                login = f"{user}:{password}@" if user else ""
                return f"http://{login}{_text(proxy, 'host')}:{_text(proxy, 'port') or 8080}"
    return None
