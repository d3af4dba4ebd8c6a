import pytest

from lending import Desk


@pytest.fixture
def desk(aat, server, project):
    return Desk(aat, server, project)
