"""Kills two workers and their S3 server at seeded points, and checks that no committed row is lost or doubled.

From the repository's root, with `minio` on the PATH: python -m benchmarks.bucket_faults [--points N] [--seed N]
"""

import argparse
import tempfile
from pathlib import Path

from tests.support.bucket_faults import survive
from tests.support.s3 import serving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder, "server")) as server:
        counts = survive(server, Path(folder), options.points, options.seed)
    for name, count in sorted(counts.items()):
        print(f"{count:8,}  {name}")
    print("No committed row was lost or doubled, and each sweep has the steps and findings of an undisturbed one.")


if __name__ == "__main__":
    main()
