"""Leaves out the code that constants rule out. R8 merges many lambdas into one class that switches on a number."""

import operator

from droidsweep.apk.bytecode import CALLS, Op
from droidsweep.techniques.apechecker.values import Call, Frame, Values

_COMPARE = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge, ">": operator.gt,
            "<=": operator.le}  # fmt: skip


def live_calls(values: Values, frame: Frame) -> list[Call]:
    live = frame.body.live(lambda at: _taken(values, Call(frame, at)))
    return [Call(frame, at) for at in sorted(live) if frame.body.instructions[at].op in CALLS]


def _taken(values: Values, branch: Call) -> list[int]:
    instruction, ways = branch.instruction, branch.frame.body.jumps(branch.at)
    left = values.constants(branch, 0)
    right = values.constants(branch, 1) if left and len(instruction.sources) > 1 else {0}
    if not left or not right or any(isinstance(value, str) for value in left | right):
        return ways
    if instruction.op is Op.SWITCH:
        cases = dict(zip(instruction.operand, ways, strict=False))
        return [cases.get(value, ways[-1]) for value in left]
    return [ways[0 if _COMPARE[instruction.operand](a, b) else -1] for a in left for b in right]
