"""Translates every APK in a folder, and checks that each local and stack slot of each method has one kind.

    python -m benchmarks.translation [FOLDER]

The folder defaults to DROIDSWEEP_APKS. A translation that is cached takes no time, so set DROIDSWEEP_CACHE to an empty
folder to time them all.
"""

import os
import statistics
import sys
from pathlib import Path

from droidsweep.apk.load import load_app
from droidsweep.device.embedded.translation import translate
from tests.support.dex_programs import check_kinds


def children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def main() -> int:
    folder = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("DROIDSWEEP_APKS")
    apks = sorted(Path(folder).glob("*.apk")) if folder else []
    if not apks:
        sys.exit("optional data: name a folder of APKs, or set DROIDSWEEP_APKS")
    seconds, jars, failed = [], [], 0
    for apk in apks:
        app, before = load_app(apk), children_cpu()
        translation = translate(app)
        seconds.append(children_cpu() - before)
        jars.append(translation.jar)
        failed += len(translation.failed)
        print(f"{apk.name}: {seconds[-1]:.1f} s of CPU, {len(translation.methods)} own methods", flush=True)
        for method, reason in translation.failed.items():
            print(f"  not translated: {method}: {reason}")
    *faults, count = check_kinds(jars)
    print(*faults, sep="\n")
    print(f"{len(apks)} APKs, {count}: {failed} not translated, {len(faults)} with a slot of two kinds")
    print(f"CPU seconds for an APK: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")
    return 1 if failed or faults else 0


if __name__ == "__main__":
    sys.exit(main())
