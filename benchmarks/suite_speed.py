"""How much a suite of 20 flows takes beyond the device time of its steps, on the sample app.

    python benchmarks/suite_speed.py

Each flow has hooks, a subflow, a script file, random text, copied text, a retry and a screenshot.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from droidsweep.cli.demo import sample_file

HEADER = "appId: com.example.pantry\n"
FLOW = """onFlowStart: [launchApp]
onFlowComplete: [takeScreenshot: '${MAESTRO_FILENAME}']
---
- runScript: parts/name.js
- runFlow: parts/add.yaml
- retry: {commands: [assertVisible: '${output.name}']}
- tapOn: Shopping list
- copyTextFrom: Lemons
- assertTrue: ${maestro.copiedText.length > 0}
- back
"""
ADD = """---
- tapOn: Add item
- tapOn: {id: name}
- inputText: ${output.name}
- tapOn: {id: quantity}
- eraseText
- inputRandomNumber: {length: 2}
- tapOn: Save
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "parts").mkdir()
        (folder / "parts/add.yaml").write_text(HEADER + ADD)
        (folder / "parts/name.js").write_text("output.name = `Apples ${Math.floor(Math.random() * 1000)}`")
        for number in range(20):
            (folder / f"flow-{number:02}.yaml").write_text(HEADER + FLOW)
        words = ["replay", folder, "--apk", sample_file("sample-fixed.apk"), "--out", folder / "out", "--json"]
        began = time.monotonic()
        done = subprocess.run([sys.executable, "-m", "droidsweep", *words], capture_output=True, text=True)
        whole = time.monotonic() - began
    if done.returncode:
        sys.exit(done.stderr + done.stdout)
    rows = json.loads(done.stdout)["replays"]
    median = statistics.median(row["seconds"] / row["device_seconds"] for row in rows)
    print(f"A flow takes a median of {median:.2f} times the device time of its steps")
    print(f"The whole command: {whole:.1f} s, for {sum(row['device_seconds'] for row in rows):.1f} s of steps")


if __name__ == "__main__":
    main()
