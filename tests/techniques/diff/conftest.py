import pytest

from tests.support.shop_app import Shops


@pytest.fixture
def shops(tmp_path, monkeypatch):
    return Shops(tmp_path, monkeypatch)
