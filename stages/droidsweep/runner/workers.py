"""Runs a wave's shards on this machine: one in this process, several in worker processes that keep their devices."""

import atexit
import contextlib
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

from droidsweep.device.backend import backend_of
from droidsweep.device.port import DeviceLost
from droidsweep.pipeline.settings import settings_of
from droidsweep.runner import steps
from droidsweep.runner.devices import DeviceSlot, Opener
from droidsweep.runner.progress import StepCounter, Tally, Watcher
from droidsweep.store.run import Run
from droidsweep.store.sweep import Sweep

_SPAWN = multiprocessing.get_context("spawn")  # a fork would copy DuckDB's threads and locks
LONG_S = 600  # from then on, analysis reads so much that a process of its own is worth the start


class Workers:
    def __init__(self, count: int, opener: Opener, watcher: Watcher) -> None:
        self._count = count
        self._opener = opener
        self._watcher = watcher
        self._slot = DeviceSlot(opener)
        self._pool: _Pool | None = None
        self._began = time.monotonic()

    def work(self, sweep: Sweep, run: Run, wave: int, *, on_device: bool) -> None:
        """Returns when every shard has ended. A lost device or a dead worker leaves its unit undone."""
        if not on_device and time.monotonic() - self._began >= LONG_S:
            self._analyse_in_new_process(sweep, run, wave)
            return
        if self._count == 1 or not on_device:
            _shard(sweep, run, wave, self._slot, self._watcher.add)
            return
        self._pool = self._pool or _Pool(self._count, self._opener, self._watcher)
        try:
            self._pool.work(sweep, run, wave)
        except BrokenProcessPool:
            self._close_pool(abandon=True)

    def _analyse_in_new_process(self, sweep: Sweep, run: Run, wave: int) -> None:
        """Runs a wave in a process of its own, since Python gives memory back only when a process ends."""
        if not backend_of(settings_of(sweep)).has_pool:
            self._slot.close()  # the idle JVM makes room
        pool = _Pool(1, self._opener, self._watcher)
        try:
            with contextlib.suppress(BrokenProcessPool):
                pool.work(sweep, run, wave)
        finally:
            pool.close(abandon=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._slot.close()
        self._close_pool(abandon=error is not None)

    def _close_pool(self, *, abandon: bool) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.close(abandon=abandon)


def _shard(sweep: Sweep, run: Run, wave: int, slot: DeviceSlot, send: Callable[[Tally], None]) -> None:
    counter = StepCounter(sweep.app.package, send)
    with contextlib.suppress(DeviceLost):  # its attempts are on record, and another shard may yet do the unit
        steps.work(sweep, run, wave, slot, counter)
    counter.flush()


class _Pool:
    def __init__(self, count: int, opener: Opener, watcher: Watcher) -> None:
        self._count = count
        self._watcher = watcher
        self._tallies: multiprocessing.SimpleQueue[Tally] = _SPAWN.SimpleQueue()
        # Workers end when this pipe closes, which it also does when this process is killed.
        theirs, self._parent_pipe = _SPAWN.Pipe(duplex=False)
        self._numbers: multiprocessing.SimpleQueue[int] = _SPAWN.SimpleQueue()
        for number in range(1, count + 1):
            self._numbers.put(number)
        arguments = (opener, self._numbers.get, self._tallies.put, theirs)
        self._executor = ProcessPoolExecutor(count, _SPAWN, _start_worker, arguments)

    def work(self, sweep: Sweep, run: Run, wave: int) -> None:
        shards = [
            self._executor.submit(_work, sweep.folder, sweep.granted, run.folder, wave) for _ in range(self._count)
        ]
        running = True
        while running:
            running = bool(wait(shards, timeout=0.1).not_done)
            while not self._tallies.empty():
                self._watcher.add(self._tallies.get())
        for shard in shards:
            shard.result()

    def close(self, *, abandon: bool) -> None:
        if abandon:
            self._parent_pipe.close()
        self._executor.shutdown()
        self._parent_pipe.close()


_worker: tuple[DeviceSlot, Callable[[Tally], None]]


def _start_worker(
    opener: Opener, number: Callable[[], int], send: Callable[[Tally], None], parent_pipe: Connection
) -> None:
    global _worker
    slot = DeviceSlot(opener, number())
    _worker = slot, send
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    atexit.register(slot.close)
    threading.Thread(target=_exit_with_parent, args=(parent_pipe, slot), daemon=True).start()


def _exit_with_parent(parent_pipe: Connection, slot: DeviceSlot) -> None:
    with contextlib.suppress(EOFError):
        parent_pipe.recv()
    try:
        slot.retire()
    finally:
        os._exit(1)


def _work(sweep: Path, granted: dict[str, Any] | None, run: Path, wave: int) -> None:
    _shard(Sweep(sweep, granted), Run(run), wave, *_worker)
