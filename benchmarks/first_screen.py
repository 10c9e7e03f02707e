"""The command line, which also writes to the file in its first argument the time of day of the app's first screen."""

import sys
import time
from pathlib import Path

from droidsweep.cli import main
from droidsweep.gui.trace import Step
from droidsweep.runner.progress import StepCounter

if __name__ == "__main__":
    stamp, count = Path(sys.argv.pop(1)), StepCounter.__call__

    def stamped(counter: StepCounter, step: Step) -> None:
        if not stamp.exists():
            stamp.write_text(str(time.time()))
        count(counter, step)

    StepCounter.__call__ = stamped  # type: ignore[method-assign,assignment]
    main()
