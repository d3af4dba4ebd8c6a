import pytest

from tracker import Tracker


@pytest.fixture
def tracker(aat, server, project):
    return Tracker(aat, server, project)
