"""The time from a click in `inspect` to its picture, against the device's own time for the step and the picture.

    python -m benchmarks.inspect_latency [APP.apk WIDGET] [--taps 40]

Headless Chromium clicks the widget with those words, which must open another screen, and goes back; by default "Add
item" in the sample. The page's time runs from the mouse event to the first frame with the new picture decoded. The
device's is that of its `perform` and `screenshot` for the same tap. Exits 1 if the median ratio is over 2.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any
from unittest import mock

from droidsweep.cli.demo import sample_file
from droidsweep.device.embedded.device import EmbeddedDevice
from droidsweep.live.opening import open_apk
from droidsweep.live.saving import Folder
from droidsweep.runner.config import load_settings
from droidsweep.web.inspector import Inspector
from tests.support.browser import Browser
from tests.support.serving import idle, point_of, served

MOST_RATIO, WARM_UP = 2, 5
WATCH = """void (window.took = new Promise(done => {
    let began;
    addEventListener("click", event => began = event.timeStamp, {capture: true, once: true});
    document.getElementById("screen").addEventListener(
        "shown", () => requestAnimationFrame(() => done(performance.now() - began)), {once: true}) }))"""


def timed(method: Callable[..., Any], spent: list[float]) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        began = time.perf_counter()
        result = method(*arguments, **options)
        spent.append(1000 * (time.perf_counter() - began))
        return result

    return call


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("apk", nargs="?", type=Path, default=sample_file("sample.apk"))
    parser.add_argument("widget", nargs="?", default="Add item")
    parser.add_argument("--taps", type=int, default=40)
    options = parser.parse_args()
    spent: list[float] = []
    methods = {name: timed(getattr(EmbeddedDevice, name), spent) for name in ("perform", "screenshot")}
    pairs = []
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.multiple(EmbeddedDevice, **methods),
        closing(Inspector(Folder(Path(folder)))) as inspector,
        served(inspector.routes()) as url,
        Browser(folder) as browser,
    ):
        inspector.show(lambda: open_apk(options.apk, load_settings(workers=1)))
        browser.open(url)
        for _ in range(WARM_UP + options.taps):
            idle(browser)
            point = point_of(browser, options.widget)
            browser.evaluate(WATCH)
            spent.clear()
            browser.click_at(*point)
            pairs.append((browser.evaluate("took"), sum(spent)))
            idle(browser)
            browser.press("b")
    pages, devices = zip(*pairs[WARM_UP:], strict=True)
    ratios = sorted(page / device for page, device in pairs[WARM_UP:])
    in_page, on_device = statistics.median(pages), statistics.median(devices)
    print(f"{len(ratios)} taps: {in_page:.0f} ms in the page, {on_device:.0f} ms on the device")
    print(f"Ratio: median {statistics.median(ratios):.2f}, ninth decile {ratios[len(ratios) * 9 // 10]:.2f}")
    return int(statistics.median(ratios) > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
