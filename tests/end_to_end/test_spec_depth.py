"""Faults that `aat fuzz` finds only by putting operations together."""

import pytest

from harness import Reply
from harness.described_api import NUMBER, DescribedApi, record


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def causes(run):
    return [(cause["operation"], cause["finding"]) for cause in run.json["causes"]
            if cause["fails"]]


def test_a_stored_value_is_followed_into_a_read_that_computes_with_it(api):
    halls = api.collection("/halls", "hall")

    @api.on("PUT /halls/{id}", record("seats", seats={**NUMBER, "minimum": 0, "example": 5}))
    def resizeHall(request, id):
        halls[id]["seats"] = request.json["seats"]
        return halls[id]

    @api.on("GET /halls/{id}/occupancy")
    def getOccupancy(request, id):
        return Reply(500, "division by zero") if halls[id].get("seats") == 0 else {}

    run = api.fuzz("--json", "--fuzz-with", "follow", exit=1)

    assert causes(run) == [("resizeHall", "later-error")]
