"""Runs one short trace after each of many resets of the embedded device, and compares late with early.

python -m benchmarks.many_resets APP.apk [--resets N]
"""

import argparse
import statistics
import time
from contextlib import closing
from pathlib import Path

import psutil

from benchmarks.warm_and_cold import seeded_run
from droidsweep.apk.load import load_app
from droidsweep.device.embedded.device import EmbeddedDevice, default_api


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apk", type=Path)
    parser.add_argument("--resets", type=int, default=1000)
    given = parser.parse_args()
    app, seconds, memory, jvms = load_app(given.apk), [], [], set()
    with closing(EmbeddedDevice(default_api(app))) as device:
        for _ in range(given.resets):
            began = time.perf_counter()
            seeded_run(device, app, seed=1, steps=3)
            seconds.append(time.perf_counter() - began)
            children = psutil.Process().children(recursive=True)
            memory.append(sum(child.memory_info().rss for child in children))
            jvms.add(children[-1].pid)
    tenth = given.resets // 10
    early, late = slice(tenth // 2, tenth), slice(-tenth // 2, None)
    for name, values in ("time", seconds), ("memory", memory):
        ratio = statistics.median(values[late]) / statistics.median(values[early])
        print(f"{name} after {given.resets} resets: {ratio:.2f} times that after {tenth}")
    print(f"peak {max(memory) / 1e6:.0f} MB, in {len(jvms)} JVM(s)")


if __name__ == "__main__":
    main()
