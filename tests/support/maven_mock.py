"""A Maven repository on loopback. It also answers as a proxy would, for any host."""

import datetime
import ipaddress
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self)
        body = server.files.get(urlsplit(self.path).path.lstrip("/"))
        fault = server.faults.pop(0) if server.faults else None
        if any(self.headers.get(name) != value for name, value in server.demands.items()):
            self.send_error(401)
        elif isinstance(fault, int) or (body is None and not server.moved_to):
            self.send_error(fault or 404)
        elif server.moved_to:
            self.send_response(302)
            self.send_header("Location", server.moved_to + self.path)
            self.end_headers()
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@contextmanager
def repository(files, certificate=None):
    """`demands` are headers that a request must have; `faults` (a status, or "cut") spoil one answer each."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.files, server.requests, server.faults, server.demands, server.moved_to = dict(files), [], [], {}, None
        server.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def self_signed(path):
    """Writes a key and a certificate for 127.0.0.1 into one file."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=mock")
    valid = datetime.datetime(2020, 1, 1), datetime.datetime(2090, 1, 1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, *valid).add_extension(address, False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + unsigned.sign(key, hashes.SHA256()).public_bytes(pem))
    return path
