"""`aat generate`: what it writes, and what the project that it wrote sends."""

import email
import itertools
import json

import pytest
import yaml

from harness import to_yaml
from specs import INTEGER, STRING, array, content, document, operation, parameter, record


@pytest.fixture
def generate(aat, project):
    """Generates over the project's graph, and gives the nodes and the warnings."""
    def run(paths, **keys):
        project.write("openapi.yaml", document(paths, **keys))
        warnings = aat("generate --oas openapi.yaml --force", exit=0).stderr
        aat("validate graph --strict", exit=0)
        return yaml.safe_load((project.path / "graph.yaml").read_text())["nodes"], warnings
    return run


@pytest.fixture
def send(aat, project, server):
    """Runs a node once for each mapping of values, held strictly to the spec."""
    def run(node, *value_sets):
        server.default = 200
        project.plan("send", [{"id": f"s{index}", "node": node, "values": {
            name: {"value": value} for name, value in values.items()}}
            for index, values in enumerate(value_sets)])
        assert "warning(s)" not in aat("run plan send --oas-validate strict", exit=0).stdout
        return server.requests[-len(value_sets):]
    return run


def by_name(declarations):
    return {entry.pop("name"): entry for entry in declarations}


def test_inputs_keep_types_bounds_patterns_enums_defaults_and_examples(generate):
    body = {"allOf": [record(
        "title", "serial", "site",
        title={**STRING, "minLength": 1, "maxLength": 9, "pattern": "^\\w+$", "example": "Dune",
               "description": "What it is called"},
        serial={**STRING, "readOnly": True},
        site={**STRING, "example": "https://example.com/"},
        shelf={**STRING, "enum": ["on", "off"], "default": "on"},
    ), record(
        copies={**INTEGER, "minimum": 0, "exclusiveMinimum": True, "maximum": 9007199254740993},
        weight={"type": "number", "minimum": 0, "exclusiveMinimum": True, "maximum": 2.5},
        floor={**INTEGER, "enum": [1, 2]},
        due={**STRING, "format": "date"},
        seen={**STRING, "format": "date-time", "default": "soon"},
        tags={**array(STRING), "default": ["new"]},
        authors=array(record(name=STRING)),
        greeting={**STRING, "default": "{{env.HOME}}"},
        secret={**STRING, "pattern": "^(?=.*a).+$"},
    )]}
    put = {"summary": "Store a book", **operation(
        "putBook", parameter("id", "path", INTEGER, example=7, description="Which"), body=body)}

    nodes, warnings = generate({"/books/{id}": {"put": put}})

    node = nodes["putBook"]
    assert (node["adapter"], node["description"]) == ("putBook", "Store a book")
    assert node["oas"] == {"operationId": "putBook"}
    assert by_name(node["inputs"]) == {
        "id": {"type": "integer", "description": "Which\nExample: 7"},
        "title": {"type": "string", "default": "Dune", "constraints": {
            "minLength": 1, "maxLength": 9, "pattern": "^\\w+$",
            "description": "What it is called"}},
        "site": {"type": "string", "description": 'Example: "https://example.com/"'},
        "shelf": {"type": "enum[on, off]", "optional": True, "default": "on"},
        "copies": {"type": "integer", "optional": True,
                   "constraints": {"min": 1, "max": 9007199254740993}},
        "weight": {"type": "float", "optional": True,
                   "constraints": {"max": 2.5, "description": "Above 0"}},
        "floor": {"type": "integer", "optional": True,
                  "constraints": {"description": "One of [1,2]"}},
        "due": {"type": "date", "optional": True},
        "seen": {"type": "datetime", "optional": True},
        "tags": {"type": "string[]", "optional": True, "default": {"value": ["new"]}},
        "authors": {"type": "object[]", "optional": True},
        "greeting": {"type": "string", "optional": True},
        "secret": {"type": "string", "optional": True,
                   "constraints": {"description": 'Matches "^(?=.*a).+$"'}},
    }
    assert 'putBook: the pattern of "secret" is left out' in warnings


def test_a_patch_sends_no_default_that_would_overwrite_a_field(generate):
    nodes, _ = generate({"/a": {"patch": operation(
        "change", body=record(shelf={**STRING, "default": "new"}))}})
    assert by_name(nodes["change"]["inputs"]) == {
        "shelf": {"type": "string", "optional": True, "description": 'Default: "new"'}}


def test_outputs_are_extracted_from_objects_and_lists(aat, generate, project, server):
    book = record("id", id=INTEGER, pin={**STRING, "writeOnly": True}, note=STRING,
                  **{"@odata.count": INTEGER})
    nodes, _ = generate({"/book": {"get": operation("getBook", answer=book)},
                         "/books": {"get": operation("listBooks", answer=array(book)),
                                    "post": operation("getaway", answer=array(STRING))}})
    assert by_name(nodes["getBook"]["outputs"]) == {
        "id": {"type": "integer"}, "note": {"type": "string", "optional": True},
        "odata_count": {"type": "integer", "optional": True}}
    assert nodes["getaway"]["outputs"] == [{"name": "items", "type": "string[]"}]
    assert by_name(nodes["listBooks"]["outputs"]) == {"books": {
        "type": "object[]", "elementFields": [
            {"name": "id", "type": "integer"}, {"name": "note", "type": "string"},
            {"name": "odata_count", "type": "integer", "path": "\\@odata\\.count"}]}}

    server.route("/book", {"id": 1, "@odata.count": 2}).route("/books", [{"id": 3}])
    project.plan("read", ["getBook", "listBooks"])
    run = aat("run plan read", exit=0)
    assert run.step("getBook")["outputs"] == {"id": 1, "odata_count": 2}
    assert run.step("listBooks")["outputs"] == {"books": [{"id": 3}]}


def test_any_subset_of_optional_inputs_gives_a_well_formed_request(generate, send):
    names = "abcdefg"
    generate({"/a": {"post": operation(
        "post", *(parameter(name, place) for place in ("query", "cookie") for name in names),
        body=record(**dict.fromkeys(names, STRING)))}})
    subsets = [subset for size in (0, 1, 2, 7) for subset in itertools.combinations(names, size)]

    requests = send("post", *({name + suffix: "x" for name in subset
                               for suffix in ("", "_cookie", "_body")} for subset in subsets))

    for subset, request in zip(subsets, requests):
        pairs = [f"{name}=x" for name in subset]
        assert request.target == "/a" + ("?" if subset else "") + "&".join(pairs)
        assert request.header("Cookie") == ("; ".join(pairs) or None)
        assert request.json == dict.fromkeys(subset, "x")


def test_a_template_grows_gently_with_its_optional_inputs(generate, project):
    generate({"/a": {"get": operation("get", *(parameter(f"p{n}", "query") for n in range(600)))}})
    assert (project.path / "templates/get.yaml").stat().st_size < 100_000


def test_parameters_are_sent_in_their_style(generate, send):
    _, warnings = generate({"/a b/{id}/{at}?acl": {"get": operation(
        "get", parameter("id", "path", array(INTEGER)), parameter("at", "path", style="matrix"),
        parameter("last", "query"), parameter("$top", "query", INTEGER, required=True),
        parameter("each", "query", array(STRING)),
        parameter("joined", "query", array(STRING), explode=False),
        parameter("piped", "query", array(STRING), style="pipeDelimited"),
        parameter("filter", "query", record(state=STRING), style="deepObject"),
        parameter("paging", "query", record(size=INTEGER)),
        parameter("X-Ids", "header", array(INTEGER)), parameter("X-Unset", "header", array(STRING)),
        parameter("No Name", "header"))}})

    [request] = send("get", {
        "id": [1, 2], "at": "x", "last": "a&b", "top": 3, "each": ["p", "q"], "joined": ["p", "q"],
        "piped": "p|q", "filter_state": "new", "size": 5, "X-Ids": [1, 2]})

    assert request.target == ("/a%20b/1,2/;at=x?acl&%24top=3&last=a%26b&each=p&each=q&joined=p,q"
                              "&piped=p%7Cq&filter[state]=new&size=5")
    assert (request.header("X-Ids"), request.header("X-Unset")) == ("1,2", None)
    for part in ("style matrix", "style pipeDelimited", "style deepObject", '"No Name" is left'):
        assert part in warnings


def test_each_kind_of_body_is_sent(generate, send):
    card, bank = record("by", by={"enum": ["card"]}, number=STRING), record(
        "by", by={"enum": ["bank"]}, iban=STRING)
    fields = record("n", n=INTEGER, tags=array(STRING), scan={**STRING, "format": "binary"})
    nodes, warnings = generate({f"/{name}": {"post": operation(name, body=body, media_type=kind)}
                                for name, body, kind in [
        ("odd", record("{{a}}", **{"{{a}}": STRING, 'b"': array(record())}), "text/x+json"),
        ("list", array(INTEGER), "*/*"),
        ("either", {"oneOf": [card, bank]}, "application/json"),
        ("form", fields, "application/x-www-form-urlencoded"),
        ("parts", fields, "multipart/form-data"),
        ("xml", fields, "application/xml")]})

    [odd] = send("odd", {"a": 'say "hi"', "b": [{"c": 1}]})
    assert odd.json == {"{{a}}": 'say "hi"', 'b"': [{"c": 1}]}
    assert odd.header("Content-Type") == "text/x+json"
    [whole] = send("list", {"body": [1, 2]})
    assert (whole.json, whole.header("Content-Type")) == ([1, 2], "application/json")
    assert by_name(nodes["either"]["inputs"])["by"] == {"type": "string"}
    assert send("either", {"by": "bank", "iban": "X"})[0].json == {"by": "bank", "iban": "X"}
    assert send("form", {"n": 1, "tags": ["a", "b"]})[0].text == "n=1&tags=a&tags=b"
    assert send("xml", {"body": "<a/>"})[0].text == "<a/>"
    [parts] = send("parts", {"n": 1, "scan": "ink"})
    message = email.message_from_string(
        f"Content-Type: {parts.header('Content-Type')}\n\n{parts.text}")
    assert [(part.get_filename(), part.get_payload()) for part in message.get_payload()] == [
        (None, "1"), ("scan", "ink")]
    assert [line.split(": ")[2] for line in warnings.splitlines()] == ["either", "parts", "xml"]


def test_a_swagger_operation_without_an_id_is_linked_by_its_route(generate, send):
    nodes, _ = generate({"/users/{id}": {"put": {"responses": {"200": {}}, "parameters": [
        {"name": "id", "in": "path", **INTEGER},
        {"name": "roles", "in": "query", **array(STRING)},
        {"name": "user", "in": "body", "schema": record("id", id=INTEGER)}]}}}, version="2.0")

    assert nodes["putUsersById"]["oas"] == {"method": "PUT", "path": "/users/{id}"}
    [request] = send("putUsersById", {"id": 1, "roles": ["a", "b"], "id_body": 2})
    assert (request.line, request.json) == ("PUT /users/1?roles=a,b", {"id": 2})


def test_files_are_followed_and_a_broken_operation_is_left_out(generate, project):
    project.write("parts/things.yaml", {
        "get": operation("good", answer={"$ref": "../schemas/thing.json#/Thing"}),
        "put": operation("bad", {"$ref": "absent.yaml"})})
    project.write("schemas/thing.json", json.dumps(
        {"Thing": record("id", id=INTEGER, parent={"$ref": "#/Thing"})}))

    nodes, warnings = generate({"/things": {"$ref": "parts/things.yaml"}}, version="3.1.0")

    assert list(by_name(nodes.pop("good")["outputs"])) == ["id", "parent"]
    assert not nodes
    assert "things.yaml:" in warnings and 'operation "bad" is disabled' in warnings


def test_a_document_reads_the_same_however_it_was_saved(aat, project):
    text = to_yaml(document({"/a": {"get": {"summary": "Café", **operation("get")}}}))
    graphs = set()
    for saved in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig"),
                  json.dumps(yaml.safe_load(text), indent="\t").encode("utf-16")):
        project.write("spec", saved)
        graphs.add(aat("generate --oas spec --output-graph -", exit=0).stdout)
    assert len(graphs) == 1 and "description: Café" in graphs.pop()


def test_a_url_is_fetched_only_when_allowed(aat, project, server):
    server.route("/thing.json", record("id", id=INTEGER))
    project.write("openapi.yaml", document({"/a": {"get": {"responses": {
        "200": content({"$ref": f"{server.url}/thing.json"})}}}}))
    command = "generate --oas openapi.yaml --output-graph -"

    assert "--allow-remote-refs" in aat(command, exit=2).stderr
    assert server.lines == []
    assert "name: id" in aat(command, "--allow-remote-refs", exit=0).stdout
    assert server.lines == ["GET /thing.json"]


PETS = document({path: {"get": operation(name)} for path, name in [
    ("/pets/{id}", "getPet"), ("/pets", "listPets"), ("/petshops", "listShops"), ("/a", "../up")]})


def test_nothing_is_replaced_without_force(aat, tmp_path):
    (tmp_path / "pets.json").write_text(json.dumps(PETS))
    command = "generate --oas pets.json --output-graph api/graph.yaml --output-templates api/t"
    assert aat(command, exit=0).stdout == "Generated 4 nodes, 4 templates written to api/t\n"
    graph = yaml.safe_load((tmp_path / "api/graph.yaml").read_text())
    assert (graph["version"], graph["oas"]) == ("1.0.0", "../pets.json")
    assert list(graph["nodes"]) == ["getPet", "listPets", "listShops", "up"]
    assert sorted(file.stem for file in (tmp_path / "api/t").iterdir()) == list(graph["nodes"])

    (tmp_path / "api/graph.yaml").unlink()
    assert "already exist" in aat(command, exit=2).stderr
    assert not (tmp_path / "api/graph.yaml").exists()
    aat(command, "--force", exit=0)


def test_operations_are_chosen_by_id_or_by_whole_path_segments(aat, tmp_path):
    (tmp_path / "pets.json").write_text(json.dumps(PETS))
    command = "generate --oas pets.json --output-graph -"

    chosen = aat(command, "--path", "/pets", "--operation", "../up", exit=0)
    assert list(yaml.safe_load(chosen.stdout)["nodes"]) == ["getPet", "listPets", "up"]
    assert not (tmp_path / "templates").exists()

    refused = aat(command, "--path", "/pet", "--operation", "getPets", exit=2)
    assert 'no operation is under the path "/pet"' in refused.stderr
    assert 'did you mean "getPet"?' in refused.stderr


def test_ids_that_differ_only_in_case_are_refused(aat, project):
    project.write("openapi.yaml",
                  document({"/a": {"get": operation("ab"), "put": operation("aB")}}))
    assert "differ only in case" in aat("generate --oas openapi.yaml --force", exit=2).stderr


def test_every_public_document_generates_a_project_that_validates(aat, shared_data, tmp_path):
    folder = shared_data / "openapi"
    specs = [*folder.glob("*.json"), *folder.glob("*.yaml"), *folder.glob("*/spec/swagger.yaml")]
    assert specs
    for spec in specs:
        out = tmp_path / spec.name
        out.mkdir()
        aat("generate --oas", spec, cwd=out, exit=0)
        aat("validate graph --graph graph.yaml --templates templates --strict", cwd=out, exit=0)
