"""A copy of uiautomator2's server that takes calls only at a secret path.

The server listens on every interface of the device, asks for no password, and runs shell commands for any caller.
"""

import functools
import hashlib
import io
import secrets
import struct
import zipfile
import zlib
from importlib import resources


@functools.cache
def private_server() -> tuple[bytes, str]:
    """The jar, and the path of its JSON-RPC service. Each process makes its own."""
    # A dex file's strings are sorted and have offsets, so each new path keeps the old one's length and first letters.
    calls, pictures = "/j" + secrets.token_urlsafe(6), "/sc" + secrets.token_hex(5)
    published = resources.files("uiautomator2") / "assets" / "u2.jar"
    made = io.BytesIO()
    with published.open("rb") as file, zipfile.ZipFile(file) as old, zipfile.ZipFile(made, "w") as new:
        for entry in old.infolist():
            data = old.read(entry)
            if entry.filename.endswith(".dex"):
                body = data[32:].replace(b"/jsonrpc/0", calls.encode()).replace(b"/screenshot/0", pictures.encode())
                signed = hashlib.sha1(body, usedforsecurity=False).digest() + body
                data = data[:8] + struct.pack("<I", zlib.adler32(signed)) + signed
            new.writestr(entry, data, compresslevel=1)
    return made.getvalue(), calls
