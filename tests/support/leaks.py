"""Looks for a secret in a store."""

import pyarrow.parquet as pq


def files_holding(root, secret):
    """Parquet files are decoded first, as compression would hide the text."""
    files = [path for path in root.rglob("*") if path.is_file() and path.suffix != ".apk"]
    assert any(path.suffix == ".parquet" for path in files)
    return [path for path in files if secret.lower().encode() in _content(path).lower()]


def _content(path):
    return repr(pq.read_table(path).to_pylist()).encode() if path.suffix == ".parquet" else path.read_bytes()
