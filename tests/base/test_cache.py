import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import droidsweep
from droidsweep.base import cache
from droidsweep.base.errors import BadInput

WORKER = """
import os, sys, time
from droidsweep.base import cache
def fill(folder):
    (folder / "first").write_text(str(os.getpid()))
    print("filling", flush=True)
    time.sleep(float(sys.argv[1]))
    (folder / "second").touch()
print(sorted(path.name for path in cache.entry("kind", "key", fill).iterdir()))
"""


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DROIDSWEEP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(Path(droidsweep.__file__).parents[1]))


def worker(seconds):
    return subprocess.Popen([sys.executable, "-c", WORKER, str(seconds)], stdout=subprocess.PIPE, text=True)


def test_of_many_processes_one_fills_and_all_see_the_whole():
    said = [process.communicate()[0] for process in [worker(0.5) for _ in range(4)]]
    assert sum("filling" in text for text in said) == 1
    assert all("['first', 'second']" in text for text in said)


def test_of_many_threads_one_fills():
    fills = []
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: cache.entry("kind", "key", lambda to: (fills.append(to), time.sleep(0.1))), range(4)))
    assert len(fills) == 1


def test_a_killed_fill_leaves_neither_lock_nor_files():
    with worker(600) as process:
        process.stdout.readline()
        process.kill()
    assert not cache.has("kind", "key")
    assert list(cache.entry("kind", "key", lambda _: None).iterdir()) == []


def test_a_failed_fill_makes_no_entry():
    with pytest.raises(ZeroDivisionError):
        cache.entry("kind", "key", lambda _: 1 / 0)
    assert not cache.has("kind", "key")


def test_an_unusable_root_names_the_variable(tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(BadInput, match="set DROIDSWEEP_CACHE"):
        cache.entry("kind", "key", lambda _: None)
