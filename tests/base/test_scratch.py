import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from droidsweep.base.scratch import ScratchFolder
from tests.support.command import ENVIRONMENT

HOLDER = """from droidsweep.base.scratch import ScratchFolder
with ScratchFolder() as name:
    print(name, flush=True)
    input()"""


@pytest.fixture(autouse=True)
def temporary_root(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def test_a_folder_stays_while_its_process_lives_and_goes_after_a_kill(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLDER], env=ENVIRONMENT | {"TMPDIR": str(tmp_path)}, **pipes) as run:
        folder = Path(run.stdout.readline().strip())
        (folder / "card" / "pictures").mkdir(parents=True)
        (folder / "card").chmod(0)
        ScratchFolder().cleanup()
        assert list(tmp_path.iterdir()) == [folder]
        run.kill()
    ScratchFolder().cleanup()
    assert list(tmp_path.iterdir()) == []


def test_the_same_process_keeps_its_other_folders_and_the_user_keeps_theirs(tmp_path):
    (tmp_path / "droidsweep-data").mkdir()
    with ScratchFolder() as first, ScratchFolder() as second:
        assert set(tmp_path.iterdir()) == {tmp_path / "droidsweep-data", Path(first), Path(second)}
