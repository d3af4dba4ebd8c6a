import pytest

from harness.described_api import DescribedApi


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)
