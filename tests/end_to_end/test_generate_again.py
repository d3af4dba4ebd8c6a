"""`aat generate --force` in a project that its user has edited."""

import pytest
import yaml

from specs import INTEGER, STRING, document, operation, record

GRAPH = """\
# Ours, and not to be lost.
version: 2.1.0
oas: openapi.yaml
nodes:
    login:   # no operation has this
        adapter: login
        satisfies: [session]

    # The one that matters.
    addPet:
        adapter: add
        requires: [session]
        oas: {operationId: addPet}
        inputs:
          - name: name
            type: string
            default: Rex   # the vet knows him
        outputs:
          - {name: petId, type: integer}
errorStatus: {status: 500}  # last
"""
TEMPLATE = """\
adapter: add
request:
  method: POST
  path: /pets
  headers:
    content-type: application/json
    X-Tenant: north  # needed on staging
  body: '{"name": "{{name}}"}'
response:
  extract: {petId: id}
  transform: return outputs
"""
SPEC = document({"/pets": {
    "get": operation("listPets"),
    "post": operation("addPet", answer=record(id=INTEGER), body=record(
        "name", "age", name=STRING, age={**INTEGER, "example": 3}))}})


@pytest.fixture
def files(project):
    """Writes the edited project, and gives a function that reads all its files."""
    project.node("login", "POST /login")
    project.write("graph.yaml", GRAPH)
    project.write("templates/mine.yaml", TEMPLATE)
    project.write("openapi.yaml", SPEC)
    return lambda: {str(file.relative_to(project.path)): file.read_text()
                    for file in project.path.rglob("*.yaml*")}


def test_a_new_operation_only_adds_lines(aat, files):
    before = files()
    aat("generate --oas openapi.yaml --operation listPets --force", exit=0)
    after = files()

    head, tail = GRAPH.split("errorStatus")
    graph = after.pop("graph.yaml")
    assert graph.startswith(head + "    listPets:\n") and "errorStatus" + tail in graph
    assert after.pop("templates/listPets.yaml") and before.pop("graph.yaml")
    assert after == before
    aat("validate", exit=0)


@pytest.mark.parametrize("choice", ["--operation addPet", "--path /pets", ""])
def test_a_node_gains_what_the_spec_has_and_keeps_its_edits(aat, project, server, files, choice):
    run = aat(f"generate --oas openapi.yaml {choice} --force", exit=0)

    after = files()
    assert set(GRAPH.splitlines()) <= set(after["graph.yaml"].splitlines())
    assert "north  # needed on staging" in after["templates/mine.yaml"]
    assert "transform: return outputs" in after["templates/mine.yaml"]
    assert after["templates/mine.yaml.bak"] == TEMPLATE and "mine.yaml.bak" in run.stdout
    assert "templates/addPet.yaml" not in after and "graph.yaml.bak" not in after

    server.default = {"id": 7}
    project.plan("p", ["addPet"])
    assert aat("run plan p", exit=0).step("addPet")["outputs"] == {"id": 7, "petId": 7}
    sent = server.requests[0]
    assert (sent.json, sent.header("X-Tenant")) == ({"name": "Rex", "age": 3}, "north")


def test_a_second_time_changes_nothing_and_no_copy_is_overwritten(aat, project, files):
    project.write("templates/mine.yaml.bak", "older")
    aat("generate --oas openapi.yaml --force", exit=0)
    once = files()
    assert (once["templates/mine.yaml.bak"], once["templates/mine.yaml.bak2"]) == (
        "older", TEMPLATE)
    aat("generate --oas openapi.yaml --force", exit=0)
    assert files() == once


def test_an_operation_of_another_document_names_it(aat, project, files):
    project.write("admin.yaml", document({"/audit": {"get": operation("audit")}}))
    aat("generate --oas admin.yaml --force", exit=0)
    graph = yaml.safe_load(files()["graph.yaml"])
    assert graph["oas"] == "openapi.yaml"
    assert graph["nodes"]["audit"]["oas"] == {"operationId": "audit", "spec": "admin.yaml"}
    aat("validate", exit=0)


@pytest.mark.parametrize("name, text, reason", [
    ("graph.yaml", GRAPH + "  : [", "graph.yaml:"),
    ("templates/listPets.yaml", "adapter: other", "in the way")])
def test_nothing_is_written_if_a_file_cannot_be_merged(aat, project, files, name, text, reason):
    project.write(name, text)
    before = files()
    assert reason in aat("generate --oas openapi.yaml --force", exit=2).stderr
    assert files() == before


@pytest.mark.parametrize("name, ours, merged", [
    ("age", {"type": "string", "optional": True}, {"type": "integer"}),
    ("age", {"type": "money"}, {"type": "money"}),
    ("nick", {"type": "enum[a, b]"}, {"type": "enum[a, b]"}),
    ("kind", {"type": "enum[cat]", "optional": True},
     {"type": "enum[cat, dog]", "optional": True})])
def test_an_input_keeps_what_is_stricter_than_the_spec(aat, project, name, ours, merged):
    project.write("openapi.yaml", document({"/pets": {"post": operation("addPet", body=record(
        "age", age=INTEGER, nick=STRING, kind={**STRING, "enum": ["cat", "dog"]}))}}))
    project.node("addPet", "POST /pets", inputs={name: ours})
    aat("generate --oas openapi.yaml --force", exit=0)
    node = yaml.safe_load((project.path / "graph.yaml").read_text())["nodes"]["addPet"]
    assert node["inputs"][0] == {"name": name, **merged}
