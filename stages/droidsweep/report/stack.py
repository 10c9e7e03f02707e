"""A stack trace for reading: the app's frames stand out, and long runs of other code are folded."""

import itertools
from dataclasses import dataclass
from typing import Literal

from droidsweep.failures.owners import Owner, owner_of
from droidsweep.failures.stack import ends_frames, parse_frame

_MOST_LINES, _LONGEST_LINE = 400, 1000
_UNFOLDED = 3  # frames that stay in sight at the top of each run of other code

Kind = Literal["message", "app", "other", "folded"]


@dataclass(frozen=True)
class Block:
    kind: Kind
    lines: list[str]


def blocks_of(raw: str, package: str) -> list[Block]:
    lines = [line.strip()[:_LONGEST_LINE] for line in raw.splitlines() if line.strip()]
    if len(lines) > _MOST_LINES:  # the root cause comes last, so the middle goes
        half = _MOST_LINES // 2
        lines = [*lines[:half], f"({len(lines) - _MOST_LINES:,} lines are left out)", *lines[-half:]]
    owners = [owner_of(frame.cls, package) if (frame := parse_frame(line)) else None for line in lines]
    # As in a signature, unknown code counts as the app's only where the app's own package is not on the stack.
    own = (Owner.APP, Owner.VENDOR) if Owner.APP in owners else (Owner.VENDOR, Owner.OTHER)
    kinds: list[Kind] = [
        "app" if owner in own else "other" if owner or ends_frames(line) else "message"
        for line, owner in zip(lines, owners, strict=True)
    ]
    blocks = []
    for kind, group in itertools.groupby(zip(kinds, lines, strict=True), lambda pair: pair[0]):
        run = [line for _, line in group]
        if kind == "other" and len(run) > _UNFOLDED + 1:
            blocks += [Block(kind, run[:_UNFOLDED]), Block("folded", run[_UNFOLDED:])]
        else:
            blocks.append(Block(kind, run))
    return blocks
