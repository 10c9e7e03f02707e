import pytest

from tests.support.bucket_faults import FAULTS, survive
from tests.support.s3 import serving


@pytest.mark.slow
def test_no_committed_row_is_lost_or_doubled_when_workers_and_the_server_are_killed(tmp_path):
    with serving(tmp_path / "server") as server:
        counts = survive(server, tmp_path, points=6, seed=1)
    assert {fault.split()[0] for fault in FAULTS if counts[fault]} == {"worker", "server"}
