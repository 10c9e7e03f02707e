"""A JVM that tries things on request, and a server for it to try."""

import socketserver
import threading
from contextlib import contextmanager
from pathlib import Path

from droidsweep.device.embedded.jdk import compile_java, find_jdk

SOURCES = Path(__file__).parents[1] / "device" / "embedded" / "sandbox" / "probe"


def probe_jar():
    return compile_java(SOURCES, [])


def probe_command(jar):
    small = ["-Xmx32m", "-XX:MaxDirectMemorySize=2g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]
    return [find_jdk().java, *small, "-cp", jar, "Probe"]


class Probe:
    def __init__(self, requests, answers):
        self._requests, self._answers = requests, answers

    def ask(self, *words):
        self._requests.write("\t".join(map(str, words)).encode() + b"\n")
        self._requests.flush()
        return self._answers.readline().decode().strip()

    def can(self, *words):
        verdict = self.ask(*words).partition(" ")[0]
        assert verdict in ("ok", "failed"), "the probe is gone"
        return verdict == "ok"


class _Echo(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.connections += 1
        self.wfile.write(self.rfile.read())


@contextmanager
def echo_server(address=("127.0.0.1", 0)):
    kind = socketserver.UnixStreamServer if isinstance(address, str) else socketserver.TCPServer
    with type("Server", (socketserver.ThreadingMixIn, kind), {"daemon_threads": True})(address, _Echo) as server:
        server.connections = 0
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
