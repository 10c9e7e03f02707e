"""The time of approximate against faithful replay of the same traces, on the embedded device.

    python benchmarks/fidelity.py APP.apk... [--events N]

AppDoctor's random method records the traces. Each is then replayed in both forms, in alternating order. Only steps
that ran in both replays are compared, and resets are left out.
"""

import argparse
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from droidsweep.apk.load import load_app
from droidsweep.base.budget import Budget, Meter
from droidsweep.execute.executor import play
from droidsweep.execute.scenario import Scenario, in_form, moves_of
from droidsweep.execute.session import Session, Unrecorded
from droidsweep.gui.actions import Fidelity
from droidsweep.gui.trace import Trace
from droidsweep.pipeline.stage import environment
from droidsweep.runner import devices
from droidsweep.runner.config import load_settings
from droidsweep.techniques.appdoctor.methods import at_random
from droidsweep.techniques.appdoctor.repertoire import TWO_FORMS, Repertoire


@dataclass
class Kept(Unrecorded):
    traces: list[Trace] = field(default_factory=list)

    def trace(self, trace: Trace) -> None:
        self.traces.append(trace)


def measure(apk: Path, events: int, totals: Counter[tuple[str, str]]) -> None:
    """Adds each kind's steps, and its microseconds in each form."""
    app, kept = load_app(apk), Kept()
    settings = devices.prepare(load_settings(workers=1), app)
    with devices.DeviceSlot() as slot:
        device = slot.get(settings)
        session, rng = Session(device, app, environment(settings), kept, Meter(Budget(events, "ev"))), Random(0)
        at_random(session, Repertoire(session, rng), rng)
        for index, trace in enumerate(list(kept.traces)):
            forms = sorted(Fidelity, reverse=index % 2 == 0)
            replays = [play(session, Scenario(in_form(moves_of(trace), device.profile, form))) for form in forms]
            for pair in zip(*(replay.steps[1:] for replay in replays), strict=False):
                kinds = ("whole traces", *([pair[0].action.kind] if isinstance(pair[0].action, TWO_FORMS) else []))
                for kind in kinds:
                    totals[kind, "steps"] += 1
                    for form, step in zip(forms, pair, strict=True):
                        totals[kind, form] += round(step.duration_ms * 1000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("apks", nargs="+", type=Path)
    parser.add_argument("--events", type=int, default=600)
    options = parser.parse_args()
    totals: Counter[tuple[str, str]] = Counter()
    for apk in options.apks:
        measure(apk, options.events, totals)
    print(f"{'':14}{'steps':>7}{'approximate ms':>16}{'faithful ms':>13}{'ratio':>7}")
    for kind in (*(cls.kind for cls in TWO_FORMS), "whole traces"):
        if steps := totals[kind, "steps"]:
            fast, real = (totals[kind, form] / steps / 1000 for form in (Fidelity.APPROXIMATE, Fidelity.FAITHFUL))
            print(f"{kind:14}{steps:7}{fast:16.1f}{real:13.1f}{real / fast:7.2f}")


if __name__ == "__main__":
    main()
