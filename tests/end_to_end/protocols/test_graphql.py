"""What `aat fuzz` sends to a GraphQL server."""

import pytest

from harness.notes_api import FEW_CASES, NotesApi


@pytest.fixture
def api(aat, make_node_server):
    return NotesApi(aat, make_node_server, "graphql")


def test_cases_vary_the_variables_of_one_document_for_each_field(api):
    api.fuzz("--include", "folders,createNote", exit=0)

    records = [entry for entry in api.server.records if "__schema" not in entry["query"]]
    assert len({entry["query"] for entry in records}) == len(api.calls)
    assert {entry["query"] for entry in records if entry["call"] == "folders"} == {
        "query aat_folders($notes_limit: Int = 5) "
        "{ result: folders { id name notes(limit: $notes_limit) { id title stars } } }"}
    assert {"notes_limit": -1} in [entry["variables"] for entry in records]


def test_a_mistake_in_an_sdl_file_is_shown_at_its_place(aat, api):
    (aat.cwd / "api.graphql").write_text("type Query {\n  note(id: ID!): Nite\n}\n")

    run = api.fuzz(*FEW_CASES, source="api.graphql", exit=2)

    assert 'api.graphql:2:18: the type "Nite" of note is not defined' in run.json["error"]
    assert api.server.records == []


def test_a_failing_request_is_not_shortened_by_its_document(aat, make_node_server):
    api = NotesApi(aat, make_node_server, "graphql", faults=True)

    api.fuzz("--include", "createNote", exit=1)

    assert all(entry["query"] for entry in api.server.records)
