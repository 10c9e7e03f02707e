"""What an importer hands back."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from droidsweep.gui.actions import Reset, to_json
from droidsweep.gui.trace import EndReason, Observation, Step, Trace

UNKNOWN_PACKAGE = "unknown"


@dataclass(frozen=True)
class Recording:
    """Traces that are imported together or not at all. Their ids come from their content, so a copy has the same."""

    source: str
    package: str
    traces: tuple[Trace, ...]
    device: str
    version: str = ""
    apk_sha256: str = ""
    pictures: dict[str, Callable[[], bytes]] = field(default_factory=dict)  # each reads a PNG; by content hash


@dataclass
class Remarks:
    damaged: list[str] = field(default_factory=list)  # each names a file that was skipped, and why
    notes: list[str] = field(default_factory=list)
    ignored: int = 0  # files in folders that are of no known kind
    clean_logs: int = 0  # those with no failure

    def skip(self, name: str, reason: object) -> None:
        self.damaged.append(f"skipped {name}: {reason}")


def opening(observation: Observation, screenshot: str | None = None) -> Step:
    """The `Reset` step that opens an imported trace. It stands for all that came before the recording."""
    return Step(Reset(), None, None, observation, screenshot=screenshot)


def as_traces(step_lists: Iterable[list[Step]], *identity: object) -> tuple[Trace, ...]:
    """Makes traces, with ids from their content. `identity` tells apart recordings whose steps are the same."""
    step_lists = list(step_lists)
    digest = hashlib.blake2b(ascii(identity).encode(), digest_size=8)
    for step in (step for steps in step_lists for step in steps):
        after = step.after
        facts = step.action.kind, to_json(step.action), after.tree and after.tree.digest, after.activity, after.failures
        digest.update(ascii(facts).encode())
    return tuple(
        Trace(
            f"import-{digest.hexdigest()}-{number:05}",
            tuple(steps),
            EndReason.FAILURE if steps[-1].after.failures else EndReason.DONE,
        )
        for number, steps in enumerate(step_lists, 1)
    )
