import pytest


@pytest.fixture(autouse=True)
def needs_airflow(tmp_path_factory, monkeypatch):
    """Importing Airflow writes its config, which must not land in the user's home."""
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path_factory.getbasetemp() / "airflow-home"))
    pytest.importorskip("airflow.sdk", reason="Airflow is not installed")
