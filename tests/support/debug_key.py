"""A signing key that protects nothing. It comes from a fixed seed, so that a build gives the same bytes anywhere."""

import datetime
import random

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from droidsweep.base import cache

EXPONENT = 65537


def debug_key():
    """The files of the key (PKCS #8) and of its certificate."""
    folder = cache.entry("test-apps", "debug-key", _write)
    return folder / "key.der", folder / "certificate.der"


def _write(folder):
    key = _key(random.Random("droidsweep debug key"))
    name = x509.Name.from_rfc4514_string("CN=Android Debug,O=Android,C=US")
    valid = datetime.datetime(2020, 1, 1), datetime.datetime(2060, 1, 1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *valid).sign(key, hashes.SHA256())
    (folder / "key.der").write_bytes(key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption()))
    (folder / "certificate.der").write_bytes(certificate.public_bytes(Encoding.DER))


def _key(rng):
    p, q = _prime(rng), _prime(rng)
    d = pow(EXPONENT, -1, (p - 1) * (q - 1))
    public = rsa.RSAPublicNumbers(EXPONENT, p * q)
    return rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), public).private_key()


def _prime(rng):
    while True:
        candidate = rng.getrandbits(1024) | 3 << 1022 | 1
        if all(candidate % small for small in range(3, 1000, 2)) and pow(2, candidate - 1, candidate) == 1:
            return candidate
