"""Writes recordings to files."""

import json
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from droidsweep.base.errors import BadInput
from droidsweep.live.app import LiveApp
from droidsweep.live.recording import Kind
from droidsweep.store import durable

_NAME = re.compile(r"\w[\w .-]{0,99}(/\w[\w .-]{0,99}){0,4}")


@dataclass(frozen=True)
class Saved:
    paths: list[Path]
    variables: list[str]  # to set in the environment before it runs
    command: str | None  # that uses it


class Folder:
    """It replaces only files that it wrote itself, and that nobody has edited since."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise BadInput(f"{path} is a file; give --out a folder")
        self.path = path
        self._written: dict[Path, bytes] = {}

    def save(self, live: LiveApp, kind: Kind, name: str) -> Saved:
        """A login comes with a config that runs it."""
        stem = re.sub(r"(?i)\.ya?ml$", "", name.strip())
        if not _NAME.fullmatch(stem):
            raise BadInput("give a file name such as login or rules/add-note: letters, digits, dots and hyphens")
        recording, flow, config = live.recording, self.path / f"{stem}.yaml", self.path / f"{stem}.toml"
        files = {flow: recording.text(kind)}
        apk = os.path.commonpath(live.app.apks) if live.app.apks else "APP.apk"  # a folder, for splits
        hosts = [word for host in live.settings.network.allow for word in ("--allow-host", host)]
        if kind == "login":
            files[config] = _config(flow.name, recording.login_screen(), live.settings.network.allow)
            words = ["sweep", apk, "--config", str(config)]
        elif kind == "rule":
            words = ["sweep", apk, "--rules", str(flow), *hosts]
        else:
            words = [] if recording.first_of(kind) else ["replay", str(flow), "--apk", apk, *hosts]
        self._write(files)
        return Saved(list(files), recording.variables(kind), shlex.join(["droidsweep", *words]) if words else None)

    def _write(self, files: dict[Path, str]) -> None:
        try:
            for path in files:
                if path.exists() and path.read_bytes() != self._written.get(path):
                    raise BadInput(f"{path} is already there, and stays as it is; choose another name")
            for path, text in files.items():
                durable.write(path, text)
                self._written[path] = path.read_bytes()
        except OSError as error:
            raise BadInput(f"cannot save in {self.path}: {error.strerror}; the recording is kept") from error


def _config(flow: str, when: str, hosts: tuple[str, ...]) -> str:
    def toml(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    network = f"network.allow = {toml(hosts)}\n\n" if hosts else ""
    return f"{network}[[steering.setup]]\nflow = {toml(flow)}\nwhen = {toml(when)}\n"
