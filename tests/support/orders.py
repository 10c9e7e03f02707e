"""The app in tests/apps/orders, on OkHttp with a pinned key, and its server on loopback."""

import base64
import contextlib
import datetime
import gzip
import hashlib
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from droidsweep.base import cache
from droidsweep.device.embedded import maven, maven_settings
from droidsweep.device.embedded.pins import Artifact
from tests.support.apk_builder import app_or_skip, relinked
from tests.support.debug_key import debug_key

PASSWORD, TOKEN = "Correct&Horse-77", "tk9Qv41ZxLm07RpaW2"
LOGIN = """appId: org.example.orders
---
- tapOn: Server
- inputText: "localhost:{port}"
- tapOn: Password
- inputText: ${{ORDERS_PASSWORD}}
- tapOn: Sign in
"""
SETUP = '[steering]\nsetup = [{ flow = "login.yaml", when = "Sign in" }]\n'

_OKHTTP = {
    "com.squareup.okhttp3:okhttp:4.12.0": (789531, "b1050081b14bb7a3a7e55a4d3ef01b5dcfabc453b4573a4fc019767191d5f4e0"),
    "com.squareup.okio:okio-jvm:3.6.0": (359580, "67543f0736fc422ae927ed0e504b98bc5e269fda0d3500579337cb713da28412"),
    "org.jetbrains.kotlin:kotlin-stdlib:1.9.10": (
        1708006,
        "55e989c512b80907799f854309f3bc7782c5b3d13932442d0379d5c472711504",
    ),
}
# It starts after the embedded device's own date, as the certificate of nearly every real server does.
_VALID = datetime.datetime(2025, 7, 1), datetime.datetime(2060, 1, 1)


def orders_apk(*, fixed=False):
    key, certificate = _identity()
    pin = hashlib.sha256(key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
    trust = f"""package org.example.orders;
        final class Trust {{
            static final String AUTHORITY = {json.dumps(certificate.public_bytes(Encoding.PEM).decode())};
            static final String PIN = "sha256/{base64.b64encode(pin).decode()}";
        }}"""
    apk = app_or_skip(
        "orders",
        generated={"Trust.java": trust},
        aapt_options=("--version-name", "planted"),
        libraries=[_fetched(Artifact(name, *pin)) for name, pin in _OKHTTP.items()],
    )
    return relinked(apk, Path(__file__).parents[1] / "apps" / "orders", ("--version-name", "fixed")) if fixed else apk


@contextlib.contextmanager
def serving(folder, host="localhost"):
    """Writes login.yaml for it. `host` is the name in its certificate."""
    key, certificate = _identity(host)
    pem = folder / "server.pem"
    pem.write_bytes(
        key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + certificate.public_bytes(Encoding.PEM)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Orders) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        server.handle_error = lambda *_: None  # the app drops connections
        server.port, server.requests, server.orders = server.server_address[1], [], ["Tea", "Rice"]
        (folder / "login.yaml").write_text(LOGIN.format(port=server.port))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Orders(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.requests.append(route := f"{self.command} {self.path.partition('?')[0]}")
        status, answer = self._answer(route, body)
        data = gzip.compress(json.dumps(answer).encode())
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.wfile.write(b"%x\r\n%b\r\n0\r\n\r\n" % (len(data), data))

    do_POST = do_GET

    def _answer(self, route, body):
        orders = [{"id": number, "title": title} for number, title in enumerate(self.server.orders, 1)]
        if route == "POST /login":  # neither field has a name that gives its secret away
            return (200, {"grant": TOKEN}) if body["word"] == PASSWORD else (403, {})
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}
        if route == "POST /orders":
            self.server.orders.append(body["title"][:40])
            return 201, {"id": len(orders) + 1}
        return (200, {"orders": orders}) if route == "GET /orders" else (200, orders[int(route.rpartition("/")[2]) - 1])

    def log_message(self, *_):
        pass


def _identity(host="localhost"):
    key = serialization.load_der_private_key(debug_key()[0].read_bytes(), None)
    name = x509.Name.from_rfc4514_string(f"CN={host}")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *_VALID)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
    return key, builder.sign(key, hashes.SHA256())


def _fetched(artifact):
    def fill(folder):
        maven.fetch(artifact, folder / artifact.file_name, maven_settings.load_settings(), lambda _: None)

    return cache.entry("jars", artifact.sha256[:20], fill) / artifact.file_name
