"""The certificate that a recorded server shows if the recording has none of its own."""

import ipaddress
from datetime import datetime
from functools import lru_cache

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding

_NAME = x509.Name.from_rfc4514_string("CN=droidsweep recording")
_VALID = datetime(2020, 1, 1), datetime(2120, 1, 1)


@lru_cache(maxsize=256)
def stand_in(host: str) -> bytes:
    """The same bytes on every run. No handshake uses its key, so it is no secret."""
    key = Ed25519PrivateKey.from_private_bytes(bytes(32))
    try:
        name: x509.GeneralName = x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        name = x509.DNSName(host.encode("ascii", "replace").decode())
    builder = x509.CertificateBuilder(_NAME, _NAME, key.public_key(), 1, *_VALID)
    builder = builder.add_extension(x509.SubjectAlternativeName([name]), critical=False)
    return builder.sign(key, None).public_bytes(Encoding.DER)


def is_certificate(der: bytes) -> bool:
    try:
        x509.load_der_x509_certificate(der)
    except (ValueError, x509.InvalidVersion):
        return False
    return True
