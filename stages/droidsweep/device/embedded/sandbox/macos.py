"""Confines the command with `sandbox-exec`. Untested: it has never run on a Mac."""

import os

from droidsweep.device.embedded.sandbox.plan import Plan

# `deny default` leaves out the operations that are denied by name here. One of them reads other processes.
_BASE = """(version 1)
(deny default)
(deny process-info* nvram* iokit-get-properties)
(import "system.sb")
(allow process-exec sysctl-read file-read-metadata)
(allow signal process-info* (target self))
(allow file-read* file-map-executable (subpath "/System/Library") (subpath "/Library/Fonts"))"""


def wrap(plan: Plan) -> list[str]:
    """Paths go in as parameters, so that none is ever read as part of the profile."""
    grants = [("file-read*", path) for path in plan.readable]
    grants += [("file-read* file-write*", path) for path in (plan.scratch, *plan.mounts.values())]
    rules, parameters = [_BASE], []
    for index, (rights, path) in enumerate(grants):
        rules.append(f'(allow {rights} file-map-executable (subpath (param "PATH{index}")))')
        parameters += ["-D", f"PATH{index}={os.path.realpath(path)}"]
    rules.append("(allow network*) (system-network)" if plan.open_network else "(deny network*)")
    return ["/usr/bin/sandbox-exec", *parameters, "-p", "\n".join(rules), *(plan.command or ["/usr/bin/true"])]
