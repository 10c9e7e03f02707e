"""Two workers that share only an S3 server do a sweep, while they and the server are killed at seeded writes."""

import itertools
import multiprocessing
import os
import signal
import threading
from collections import Counter
from multiprocessing.connection import wait
from random import Random

import pytest
from botocore.exceptions import ConnectionClosedError
from botocore.httpsession import URLLib3Session

from droidsweep.base.errors import Incomplete
from droidsweep.runner import steps
from droidsweep.runner.devices import DeviceSlot
from droidsweep.runner.registry import STAGES
from droidsweep.store import locks
from droidsweep.store.run import Run
from droidsweep.store.schema import TABLES
from droidsweep.store.store import Store
from droidsweep.store.sweep import Sweep
from droidsweep.store.views import open_views
from tests.support.s3 import BUCKET
from tests.support.sweeps import fake_sweep, new_sweep, opener, query

FAULTS = (
    "worker killed before a write",
    "worker killed after a write",
    "server killed during a write",
    "server killed before its answer",
)
FLAGS = {"techniques": "ape", "budget": "200ev", "workers": 2}
RESULTS = (
    "SELECT stage, unit, seq, action, arguments, tree_after FROM steps JOIN traces USING (trace)"
    " ORDER BY stage, trace, seq",
    "SELECT finding, verdict, steps FROM findings ORDER BY ALL",
    "SELECT status FROM sweeps",
)
_MOST_WRITES = 30  # between two faults of a worker; a unit takes about ten

_CONTEXT = multiprocessing.get_context("forkserver")  # a new worker need not import everything again


def survive(server, folder, points, seed):
    """Sweeps until that many faults have struck, and checks each sweep. Returns the counts."""
    _CONTEXT.set_forkserver_preload([__name__, "droidsweep.store.bucket"])
    fake_sweep(folder / "undisturbed", **FLAGS)
    expected, counts = [query(folder / "undisturbed", sql) for sql in RESULTS], Counter()
    assert all(expected)
    while sum(counts[fault] for fault in FAULTS) < points:
        counts["sweeps"] += 1
        url, hosts = f"s3://{BUCKET}/faults-{seed}-{counts['sweeps']}", folder / str(counts["sweeps"])
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DROIDSWEEP_CACHE", str(hosts / "starter"))
            sweep = new_sweep(url, builds=folder, **FLAGS)
            acknowledged = _supervise(server, sweep, hosts, f"{seed}/{counts['sweeps']}", counts, points)
            patch.setenv("DROIDSWEEP_CACHE", str(hosts / "reader"))
            counts["commits"] += len(acknowledged)
            counts["rows"] += _checked_rows(Store(url), acknowledged)
            assert [query(url, sql) for sql in RESULTS] == expected
    return counts


def _checked_rows(store, acknowledged):
    """Each commit that a worker was told had won is in the seal, and each table has just the rows that count."""
    runs, log = store.sweep().runs(), open_views(store)
    stored = {(run.id, unit): commit for run in runs for unit, commit in run.commits().items()}
    assert acknowledged and all(stored.get(unit) == commit for unit, commit in acknowledged)
    rows = Counter()
    for run in runs:
        for file in run.unsealed_files(run.commits().values()):
            rows[file.table] += file.rows
    rows = {table: count for table, count in rows.items() if not TABLES[table].key and table != "snapshots"}
    assert {table: log.column(f"SELECT count(*) FROM raw.{table}")[0] for table in rows} == rows
    assert log.connection and not log.damage
    return sum(rows.values())


def _supervise(server, sweep, hosts, seed, counts, points):
    """Replaces each worker that dies, every other time on a new host."""
    workers, acknowledged = {}, []

    def start(slot, life):
        ours, theirs = _CONTEXT.Pipe()
        variables = server.variables | {"DROIDSWEEP_CACHE": str(hosts / f"{slot}-{life // 2}")}
        ticket = sweep.store_name, sweep.id, sweep.granted
        process = _CONTEXT.Process(target=_work, args=(ticket, variables, f"{seed}/{slot}/{life}", theirs))
        process.start()
        theirs.close()
        workers[ours] = process, slot, life

    try:
        for slot in range(2):
            start(slot, 0)
        while workers:
            ready = wait(list(workers), timeout=300)
            assert ready, "the workers are stuck"
            for pipe in ready:
                try:
                    message = pipe.recv()
                except EOFError:
                    process, slot, life = workers.pop(pipe)
                    process.join()
                    assert process.exitcode in (0, Incomplete.exit_status, -signal.SIGKILL)
                    if process.exitcode:
                        start(slot, life + 1)
                    continue
                if message not in FAULTS:
                    acknowledged.append(message)
                    continue
                strikes = sum(counts[fault] for fault in FAULTS) < points
                counts[message] += strikes
                pipe.send(strikes)
                if strikes and message.startswith("server"):
                    server.kill()
                    server.start()
    finally:
        for process, _, _ in workers.values():
            process.kill()
    return acknowledged


def _work(ticket, variables, seed, pipe):
    """What Airflow's tasks do, one after another."""
    url, sweep_id, granted = ticket
    os.environ.update(variables)
    locks.LEASE_S = 2  # so short that a living worker's lease may run out too
    _inject(Random(seed), pipe)
    try:
        for name in Store(url).sweep(sweep_id).record.stages:
            sweep = Sweep(Store(url).sweep(sweep_id).folder, granted)
            run = steps.open_run(sweep, STAGES[name])
            for wave in range(STAGES[name].waves):
                if steps.plan(sweep, run, wave):
                    with DeviceSlot(opener()) as slot:
                        steps.work(sweep, run, wave, slot)
            steps.seal(run)
    except Incomplete as error:  # as when the server dies in the middle of a download
        raise SystemExit(error.exit_status if "cannot reach" in str(error) else str(error)) from None


def _inject(rng, pipe):
    send, commit = URLLib3Session.send, Run.commit
    faults = itertools.chain.from_iterable(
        [None] * rng.randrange(_MOST_WRITES) + [rng.choice(FAULTS)] for _ in itertools.count()
    )

    def strikes(fault):
        pipe.send(fault)
        return pipe.recv()

    def faulty_send(self, request):
        is_write = request.method != "GET" and threading.current_thread() is threading.main_thread()
        fault = next(faults) if is_write else None
        if fault == FAULTS[0] and strikes(fault):
            os.kill(os.getpid(), signal.SIGKILL)
        if fault == FAULTS[2]:
            strikes(fault)
        answer = send(self, request)
        if fault == FAULTS[1] and strikes(fault):
            os.kill(os.getpid(), signal.SIGKILL)
        if fault == FAULTS[3] and strikes(fault):
            raise ConnectionClosedError(endpoint_url=request.url)
        return answer

    def telling_commit(self, made):
        if won := commit(self, made):
            pipe.send(((self.id, made.attempt.unit), made))
        return won

    URLLib3Session.send, Run.commit = faulty_send, telling_commit
