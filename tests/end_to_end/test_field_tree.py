"""The search, the ledger's gate and the cases all see the same fields of an operation."""

import copy
import itertools
import re

import pytest

from harness import Reply
from harness.described_api import NUMBER, TEXT, DescribedApi, Table, array, record, refuse


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def add_merge_patch(api):
    notes = api.collection("/notes", "note")
    api.document["paths"]["/notes/{id}"]["get"]["responses"]["2XX"]["content"] = {
        "application/json": {"schema": record(
            "id", "name", id=NUMBER, colour={**TEXT, "enum": ["red", "green"]},
            state={**TEXT, "enum": ["open", "closed"]})}}

    @api.on("PATCH /notes/{id}", {"type": "object"}, media="application/merge-patch+json")
    def patchNote(request, id):
        if id not in notes:
            return 404
        if request.json.get("state") == "closed":
            return refuse(422, "that cannot be patched")
        return 500 if request.json.get("colour") == "green" else notes[id]


def test_a_merge_patch_gets_cases_on_the_fields_of_its_resource(api):
    add_merge_patch(api)
    run = api.fuzz("--fuzz-with", "fields", "--include", "patchNote", exit=1)

    assert "colour" in run.stdout and "green" in run.stdout
    assert any(b'"closed"' in sent.body for sent in api.server.received("PATCH /notes/*"))
    # The resource's schema does not promise that a patch may set each of its values.
    assert "rejected-valid" not in run.stdout


def test_a_saved_project_gets_those_cases_too(api):
    add_merge_patch(api)
    api.survey("--save-project", "saved")
    run = api.aat("run batch --manifest saved --fuzz patchNote --fuzz-with fields", exit=1)
    assert "green" in run.stdout


@pytest.mark.parametrize("name, schema", [
    ("noteIds", {**array({**NUMBER, "minimum": 1, "maximum": 10**12}), "minItems": 2,
                 "example": [1, 2]}),
    ("category", {**NUMBER, "example": 2})])
def test_the_search_does_not_aim_at_what_cases_would_take_for_an_id(api, name, schema):
    older = Table()
    for _ in range(5):
        older.add(uses=0)
    before = copy.deepcopy(dict(older))

    @api.on("POST /bundles", record("title", name, **{name: schema}))
    def createBundle(request):
        given = request.json[name]
        for key in given if isinstance(given, list) else [given]:
            if str(key) in older:
                older[str(key)]["uses"] += 1
        return Reply(201, {})

    api.fuzz("--fuzz-requests", "300")
    assert older == before


def test_the_gate_knows_a_reference_that_only_a_case_would_send(api):
    notes = api.collection("/notes", "note")
    api.collection("/folders", "folder", Table(itertools.count(5000).__next__))

    @api.on("PATCH /notes/{id}", record("name", folder={**NUMBER, "readOnly": True},
                                        pages={**NUMBER, "readOnly": True}))
    def patchNote(request, id):
        return notes.get(id, 404)

    api.fuzz("--fuzz-with", "fields", "--include", "patchNote")

    bodies = [sent.body for sent in api.server.received("PATCH /notes/*")]
    assert any(re.search(rb'"pages": ?\d\b', body) for body in bodies)
    assert not any(re.search(rb'"folder": ?\d\b', body) for body in bodies)
