"""Sweeps real apps with no network, against a real server, and from the recording, and prints the methods reached.

    python -m benchmarks.servers RESULTS [APP...] [--budget 600ev]

The servers must be on the PATH: `pip install supysonic waitress wsgidav cheroot`, in an environment of their own. They
listen on loopback, and are stopped before the offline sweep. DROIDSWEEP_APKS names the folder of the APKs. The stores
and recordings stay in RESULTS, and a later run takes a finished sweep from there.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import droidsweep

STEERING = Path(__file__).with_name("servers")
USER, PASSWORD = "tester", "Quince-jam-4711"
_SILENCE = (b"\xff\xfb\x90\x00" + bytes(413)) * 80  # two seconds of MP3


def song(title: str, artist: str = "", album: str = "", track: int = 1) -> bytes:
    names = b"".join(name.encode().ljust(30, b"\0") for name in (title, artist, album))
    return _SILENCE + b"TAG" + names + b"2020" + bytes(29) + bytes([track, 17])


def put(path: Path, content: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def subsonic(folder: Path, port: int) -> list[str]:
    for artist, album in ("Ada", "Engines"), ("Ada", "Notes"), ("Bo", "Rivers"):
        for track in 1, 2, 3:
            put(folder / "music" / artist / album / f"{track}.mp3", song(f"{album} {track}", artist, album, track))
    put(folder / "supysonic.conf", f"[base]\ndatabase_uri = sqlite:///{folder}/db\n[webapp]\ncache_dir = {folder}/c\n")
    for words in f"user add {USER} -p {PASSWORD}", f"folder add Music {folder}/music", "folder scan --foreground":
        subprocess.run(["supysonic-cli", *words.split()], cwd=folder, check=True, capture_output=True)
    return ["supysonic-server", "--server", "waitress", "--host", "127.0.0.1", "--port", str(port)]


def webdav(folder: Path, port: int) -> list[str]:
    """Beside the user's files it has three fixed ones that a Nextcloud client asks for, and two radio stations."""
    for name in "Readme.txt", "Plan.txt", "Documents/Letter.txt", "Documents/Old/Draft.txt":
        put(folder / "files" / name, f"This is {name}\n")
    put(folder / "files/Song.mp3", song("Song"))
    put(folder / "open/status.php", json.dumps({"installed": True, "version": "9.0.2.2", "versionstring": "9.0.2"}))
    for name, data in ("user", {"id": USER, "display-name": "Tester", "email": ""}), ("capabilities", {}):
        answer = {"ocs": {"meta": {"status": "ok", "statuscode": 100, "message": ""}, "data": data}}
        put(folder / "open/ocs/v1.php/cloud" / name, json.dumps(answer))
    for name in "jazz", "folk":
        put(folder / f"open/{name}.mp3", song(name))
        put(folder / f"open/{name}.m3u", f"#EXTM3U\n#EXTINF:-1,{name}\nhttp://127.0.0.1:{port}/{name}.mp3\n")
    shares = {"/": {"root": f"{folder}/open", "readonly": True}, "/remote.php/webdav": f"{folder}/files"}
    config = {
        "provider_mapping": shares,
        "simple_dc": {"user_mapping": {"/": True, "/remote.php/webdav": {USER: {"password": PASSWORD}}}},
        "http_authenticator": {"accept_basic": True, "accept_digest": False, "default_to_digest": False},
    }
    put(folder / "wsgidav.json", json.dumps(config))
    return ["wsgidav", "--config", "wsgidav.json", "--host", "127.0.0.1", "--port", str(port)]


class Subject(NamedTuple):
    apk: str
    server: Callable[[Path, int], list[str]]  # fills a folder, and returns the command that serves it
    port: int  # as the app's setup flow types it


APPS = {
    "ultrasonic": Subject("org.moire.ultrasonic-2.5.0-868d3a.apk", subsonic, 18040),
    "nextcloud": Subject("com.nextcloud.android.beta-20160613-b2c2cc.apk", webdav, 18041),
    "transistor": Subject("org.y20k.transistor-3.2.2-fa4ed2.apk", webdav, 18042),
}


@contextmanager
def serving(app: Subject) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        command = app.server(Path(folder), app.port)
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
            try:
                while not is_listening(app.port):
                    if server.poll() is not None:
                        raise SystemExit(f"{command[0]} ended with status {server.returncode}")
                    time.sleep(0.2)
                yield
            finally:
                server.terminate()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def run(*words: object) -> None:
    command = [sys.executable, "-m", "droidsweep", *map(str, words)]
    subprocess.run(command, env=os.environ | {"SERVER_PASSWORD": PASSWORD}, stdout=sys.stderr)


def reached(store: Path) -> set[str]:
    rows = droidsweep.connect(store).sql("SELECT name FROM reach WHERE unit = 'method' AND reached").fetchall()
    return {name for (name,) in rows}


def measure(name: str, results: Path, budget: str) -> str:
    app, config = APPS[name], ("--config", STEERING / f"{name}.toml")
    sweep = "sweep", Path(os.environ["DROIDSWEEP_APKS"], app.apk), "--techniques", "ape", "--workers", 1
    none, live, offline, har = (results / f"{name}-{part}" for part in ("none", "live", "offline", "recording.har"))
    if not none.exists():
        run(*sweep, "--budget", budget, "--store", none)
    if not live.exists():
        with serving(app):
            run(*sweep, "--budget", budget, "--store", live, *config, "--allow-host", f"127.0.0.1:{app.port}")
        run("export", "--store", live, "--out", har)
    if not offline.exists():
        run(*sweep, "--budget", budget, "--store", offline, *config, "--har", har)
    without, online, replayed = map(reached, (none, live, offline))
    gain, share = len(replayed) / len(without), len(replayed & online) / len(online)
    return (
        f"{name}: {len(without)} methods with no network, {len(online)} live, {len(replayed)} offline; offline is "
        f"{gain:.2f} times no network, and has {share:.1%} of live's"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("apps", nargs="*", metavar="APP", help=", ".join(APPS))
    parser.add_argument("--budget", default="600ev")
    options = parser.parse_args()
    for name in options.apps or APPS:
        print(measure(name, options.results, options.budget), flush=True)


if __name__ == "__main__":
    main()
