"""The process between droidsweep and the command. It sets the sandbox up, and kills the command if droidsweep dies.

It has one thread and needs only the standard library. It ends after the command does, with the same status.
"""

import contextlib
import json
import os
import resource
import signal
import socket
import sys
from typing import NoReturn

from droidsweep.device.embedded.sandbox import landlock, linux, macos, namespaces, seccomp
from droidsweep.device.embedded.sandbox.plan import READY, Plan

WATCH_SECONDS = 0.2


def main(descriptor: int) -> NoReturn:
    channel = socket.socket(fileno=descriptor)
    channel.set_inheritable(False)
    with channel.makefile("rb") as reader:
        plan = Plan(**json.loads(reader.readline()))
    signal.pthread_sigmask(signal.SIG_SETMASK, [signal.SIGTERM])  # until there is a child to pass it on to
    try:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if plan.kind == "namespaces":
            namespaces.unshare()
        if not (child := os.fork()):
            _confine(plan, channel)
            _become_command(plan, channel)
    except OSError as error:
        reason = f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else str(error.strerror or error)
        channel.sendall(reason.encode(errors="replace"))
        os._exit(127)
    channel.close()
    _end_like(_supervise(child, plan.parent))


def _confine(plan: Plan, channel: socket.socket) -> None:
    os.chdir(plan.scratch)
    if sys.platform != "linux":
        return
    if plan.kind == "namespaces":
        namespaces.build_root(plan)
        for listener in namespaces.build_network(plan.listeners):
            with listener:
                socket.send_fds(channel, [b"L"], [listener.fileno()])
    linux.drop_privileges()
    linux.die_with_parent()
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    limit = plan.memory_bytes if ceiling == resource.RLIM_INFINITY else min(plan.memory_bytes, ceiling)
    resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))  # counts what is writable, not what a JVM only reserves
    if plan.kind == "namespaces":
        seccomp.install_for_namespaces()
    elif plan.kind == "landlock":
        landlock.write_hosts(plan)
        landlock.restrict(plan)
        socket.send_fds(channel, [b"N"], [seccomp.install_for_landlock()])


def _become_command(plan: Plan, channel: socket.socket) -> NoReturn:
    command = macos.wrap(plan) if plan.kind == "sandbox-exec" else plan.command
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    channel.sendall(READY)
    if not command:
        os._exit(0)
    os.execvpe(command[0], command, plan.env)


def _supervise(child: int, parent: int) -> int:
    """Waits for the child, and kills it on SIGTERM or once the parent is gone.

    The parent is watched by its id: PR_SET_PDEATHSIG would fire as soon as the thread that spawned us ended.
    """

    def check(number: int, _frame: object) -> None:
        if number == signal.SIGTERM or os.getppid() != parent:
            with contextlib.suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)

    for number in signal.SIGTERM, signal.SIGALRM:
        signal.signal(number, check)
    signal.setitimer(signal.ITIMER_REAL, WATCH_SECONDS, WATCH_SECONDS)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _end_like(status: int) -> NoReturn:
    if status < 0:
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    os._exit(status)
