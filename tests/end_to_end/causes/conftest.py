import pytest

from crashing import CrashingApi


@pytest.fixture
def api(aat, server):
    api = CrashingApi(aat, server)
    yield api
    api.flush()
