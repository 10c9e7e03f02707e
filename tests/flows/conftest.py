import pytest

from droidsweep.flows import load_flow, run_flow
from tests.support.fake_device import APP, fake_session


@pytest.fixture
def load(tmp_path):
    """Loads these commands, the first of which stands on line 3."""

    def load(commands, variables=None, header=""):
        path = tmp_path / "flow.yaml"
        path.write_text(f"appId: {APP.package}\n{header}---\n{commands}\n", encoding="utf-8")
        return load_flow(path, variables)

    return load


@pytest.fixture
def run(load):
    return lambda commands, variables=None, **options: run_flow(fake_session(**options), load(commands, variables))
