"""`aat sync` on projects that were generated, saved or written by hand, and then edited."""

import copy
import json
import shutil

import pytest
import yaml

from harness.paths import ROOT
from harness.server import Reply
from specs import INTEGER, STRING, document, operation, parameter, record

PET = record("id", id=STRING, name=STRING, colour=STRING)
KEY = parameter("petId", "path", required=True)
SPEC = document({
    "/pets": {"post": operation("addPet", answer=PET, body=record(
        "name", "size", "home", "legs", name=STRING, legs={**STRING, "example": "four"},
        size={**INTEGER, "maximum": 100, "example": 50}, home=record("street", street=STRING)))},
    "/pets/{petId}": {"get": operation("getPet", KEY, answer=PET),
                      "delete": operation("removePet", KEY)},
    "/shutdown": {"post": operation("shutDown")}})
ID = "7f3c9a1e5b2d4c68a0f1"


class Synced:
    """A project in `p`, whose spec is outside it."""

    def __init__(self, aat, server, kind):
        self.aat, self.server, self.home = aat, server, aat.cwd / "p"
        self.spec = json.loads(json.dumps(SPEC))
        server.default = lambda request: Reply(
            201 if request.method == "POST" else 200, {"id": ID, "name": "n", "colour": "c"})
        self.publish()
        if kind == "saved":
            aat("fuzz openapi.json --fuzz-with syntax --fuzz-cases 1 --save-project p --url",
                server.url)
        else:
            aat("generate --oas openapi.json --path /pets --output-graph p/graph.yaml "
                "--output-templates p/templates", exit=0)
            (self.home / "aat-project.yaml").write_text(
                "name: p\ngraph: graph.yaml\ntemplates: templates\nplans: plans\n"
                "environment: env.yaml\n")
            (self.home / "env.yaml").write_text(f"environment: t\napiBaseUrl: {server.url}\n")
            self.edit("graph.yaml", "{name: petId, type: string}",
                      "{name: petId, type: string, default: {from: addPet.id}}")
            (self.home / "plans").mkdir()
        values = {"name": "Rex", **({"home": {"default": {}}} if kind == "generated" else {})}
        (self.home / "plans/mine.yaml").write_text(json.dumps({"execution": {"steps": [
            {"node": "addPet", "values": values}, {"node": "getPet"}]}}))
        self.edit("graph.yaml", "  getPet:\n", "  # Ask Ann.\n  getPet:  # slow\n")

    def publish(self):
        (self.aat.cwd / "openapi.json").write_text(json.dumps(self.spec))

    def edit(self, name, old, new):
        text = (self.home / name).read_text()
        assert old in text, text
        (self.home / name).write_text(text.replace(old, new))

    def files(self):
        return {str(file.relative_to(self.home)): file.read_bytes()
                for file in self.home.rglob("*") if file.is_file()}

    def node(self, name):
        return yaml.safe_load((self.home / "graph.yaml").read_text())["nodes"].get(name)

    def input(self, name):
        return next(each for each in self.node("addPet")["inputs"] if each["name"] == name)

    def check(self, exit):
        before = self.files()
        run = self.aat("sync --manifest p --oas openapi.json --check", exit=exit)
        assert self.files() == before
        return run.stdout

    def sync(self, remains=False):
        """Gives what it says, once `--check` has said the same and has then found no more."""
        self.publish()
        foretold = self.check(exit=1)
        said = self.aat("sync --manifest p --oas openapi.json", exit=0).stdout
        assert {line for line in foretold.splitlines() if line.startswith("  ")} <= set(
            said.splitlines())
        assert "would change" not in self.check(exit=int(remains))
        assert "  # Ask Ann.\n  getPet:  # slow\n" in (self.home / "graph.yaml").read_text()
        return said

    def run(self):
        self.aat("validate --strict --manifest p", exit=0)
        self.server.requests.clear()
        self.aat("run plan mine --manifest p", exit=0)
        return self.server.requests

    @property
    def body(self):
        return self.spec["paths"]["/pets"]["post"]["requestBody"]["content"]["application/json"][
            "schema"]


@pytest.fixture(params=["generated", "saved"])
def synced(aat, server, request):
    return Synced(aat, server, request.param)


def test_edits_and_operations_that_were_left_out_are_no_drift(aat, synced):
    synced.edit("graph.yaml", "max: 100", "max: 60")
    synced.edit("templates/addPet.yaml", '"{{legs}}"', '"six", "secretFlag": true')
    assert "agrees" in synced.check(exit=0)
    before = synced.files()
    aat("sync --manifest p --oas openapi.json", exit=0)
    assert {**synced.files(), "graph.lock": None} == {**before, "graph.lock": None}


def test_a_new_operation_gets_a_node_and_one_that_is_gone_keeps_its_own(aat, synced):
    synced.spec["paths"]["/toys"] = {"get": operation("listToys")}
    del synced.spec["paths"]["/pets/{petId}"]["get"]
    said = synced.sync(remains=True)
    assert "listToys: added the node, for GET /toys" in said
    assert "getPet: the spec no longer has its operation" in said.split("Left to you")[1]
    assert synced.node("listToys") and synced.node("getPet") and not synced.node("shutDown")


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_request_gains_and_loses_fields_around_the_users_own(synced, is_edited):
    if is_edited:
        synced.edit("templates/addPet.yaml", '"{{name}}"', '"Sir {{name}}", "secretFlag": true')
        synced.edit("templates/addPet.yaml", "path: /pets", "path: /pets?debug=1  # ours")
    synced.body["properties"].update(age={**INTEGER, "minimum": 3, "maximum": 3}, nick=STRING)
    del synced.body["properties"]["legs"]
    synced.body["required"] = ["name", "size", "home", "age"]
    synced.spec["paths"]["/pets"]["post"]["parameters"] = [
        parameter("mode", "query", {"enum": ["dry"]}, required=True), parameter("tag", "query"),
        parameter("X-Zone", "header", {"enum": ["north"]}, required=True)]

    said = synced.sync()

    assert 'removed the body field "legs"' in said and "the made-up default 3" in said
    sent = synced.run()[0]
    assert sent.query == {"mode": "dry", **({"debug": "1"} if is_edited else {})}
    assert sent.header("X-Zone") == "north"
    assert {key: sent.json[key] for key in sent.json.keys() - {"size", "home"}} == {
        "age": 3, **({"name": "Sir Rex", "secretFlag": True} if is_edited else {"name": "Rex"})}
    assert ("# ours" in (synced.home / "templates/addPet.yaml").read_text()) == is_edited
    assert synced.input("nick")["optional"]


def test_an_object_that_the_template_takes_apart_follows_too(aat, server):
    synced = Synced(aat, server, "saved")
    synced.body["properties"]["home"] = record("zip", zip={"enum": ["0150"]})
    synced.sync()
    assert synced.run()[0].json["home"] == {"zip": "0150"}


@pytest.mark.parametrize("prefix", ["", "/v1"])
def test_a_route_that_moves_or_is_renamed_keeps_its_wiring(synced, prefix):
    synced.edit("templates/getPet.yaml", "/pets/", f"{prefix}/pets/")
    paths = synced.spec["paths"]
    paths["/animals/{id}"] = {"get": operation(
        "getPet", parameter("id", "path", required=True), answer=PET)}
    del paths["/pets/{petId}"]["get"]
    paths["/pets"]["post"]["operationId"] = "createPet"

    said = synced.sync()

    assert "it is now GET /animals/{id}" in said and "is now called createPet" in said
    assert synced.run()[1].path == f"{prefix}/animals/{ID}"
    assert not synced.node("createPet")


def test_types_and_bounds_follow_unless_the_user_has_their_own(synced):
    synced.edit("graph.yaml", "max: 100", "max: 60")
    synced.body["properties"].update(size={**INTEGER, "minimum": 2, "maximum": 90, "example": 50},
                                     legs={**INTEGER, "minimum": 4, "maximum": 4})
    assert "keeps your max" in synced.sync()
    assert synced.input("size")["constraints"] == {"min": 2, "max": 60}
    assert synced.run()[0].json["legs"] == 4


def test_an_output_goes_with_its_field_unless_a_node_needs_it(aat, server):
    synced = Synced(aat, server, "generated")
    synced.spec["paths"]["/pets"]["post"]["responses"]["200"]["content"]["application/json"][
        "schema"] = record("uuid", uuid=STRING, name=STRING)
    assert '"id", which getPet needs' in synced.sync(remains=True)
    assert [each["name"] for each in synced.node("addPet")["outputs"]] == ["id", "name", "uuid"]
    synced.edit("templates/addPet.yaml", " id: id", " id: uuid")
    synced.check(exit=0)


def test_no_id_is_made_up_and_the_plans_that_need_one_are_named(synced):
    synced.body["properties"]["ownerId"] = INTEGER
    synced.body["required"].append("ownerId")
    assert "mine.yaml: " in synced.sync().split("Left to you")[1]
    assert "default" not in synced.input("ownerId")


def test_what_cannot_be_edited_is_drift_until_the_user_has_done_it(synced):
    path = synced.home / "templates/addPet.yaml"
    template = yaml.safe_load(path.read_text())
    theirs = copy.deepcopy(template)
    theirs["request"]["body"] = "{{home}}" if "{{home}}" in path.read_text() else "{{name}}"
    path.write_text(json.dumps(theirs))
    synced.body["properties"]["age"] = INTEGER
    synced.body["required"].append("age")
    assert '"age" is required: add it' in synced.sync(remains=True)
    template["request"]["body"] = template["request"]["body"].replace("{\n", '{"age": 1,\n', 1)
    path.write_text(json.dumps(template))
    synced.check(exit=0)


@pytest.mark.parametrize("name, text, reason", [
    ("openapi.json", "[1", "openapi.json"),
    ("openapi.json", json.dumps(document({"/x": {"get": operation("x")}})), "has none of"),
    ("p/graph.lock", "<<<<<<< HEAD", "graph.lock:1"),
    ("p/templates/getPet.yaml", "a: [", "getPet.yaml")])
def test_bad_input_changes_nothing(aat, synced, name, text, reason):
    (aat.cwd / name).write_text(text)
    before = synced.files()
    assert reason in aat("sync --manifest p --oas openapi.json", exit=2).stderr
    assert synced.files() == before


def test_a_project_written_by_hand_agrees_with_its_spec_and_then_follows_it(aat):
    shop = aat.cwd / "shop"
    shutil.copytree(ROOT / "examples/shop", shop)
    aat("sync --manifest shop --check --no-new-nodes", exit=0)
    spec = yaml.safe_load((shop / "openapi.yaml").read_text())
    spec["paths"]["/baskets"] = spec["paths"].pop("/carts")
    (shop / "openapi.yaml").write_text(json.dumps(spec))
    assert "it is now POST /baskets" in aat("sync --manifest shop --no-new-nodes", exit=0).stdout
    aat("validate --strict --manifest shop", exit=0)


@pytest.mark.parametrize("name, text, old, new, part", [
    ("API.GraphQL", "type Note { id: ID! } type Query { note(id: ID!): Note }",
     "(id: ID!): Note", "(id: ID!, lang: String!): Note  notes: [Note]", "$lang: String!"),
    ("API.PROTO", 'syntax = "proto3"; message M { string id = 1; }\n'
     "service S { rpc note(M) returns (M); }", "}\nservice S {",
     "string lang = 2; }\nservice S { rpc notes(M) returns (M);", '"lang"')])
def test_graphql_and_grpc_projects_follow_their_schemas(aat, name, text, old, new, part):
    (aat.cwd / name).write_text(text)
    aat("generate --oas", name, exit=0)
    aat("sync --check --oas", name, exit=0)
    (aat.cwd / name).write_text(text.replace(old, new))
    said = aat("sync --oas", name, exit=0).stdout
    assert "notes: added the node" in said and "note: added the input lang" in said
    assert part in (aat.cwd / "templates/note.yaml").read_text()
    aat("sync --check --oas", name, exit=0)
