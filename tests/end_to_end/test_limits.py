"""Past each limit of docs/limits.md comes a quick refusal that names it, within a cap on memory.

The limits on responses' sizes are in test_hostile_servers.py.
"""

import json

import pytest

from harness import Reply

MEGABYTE = 1024 * 1024


@pytest.fixture
def refusal(aat, project, server):
    """Runs a command that must be refused, and gives what it said."""
    server.default = {"a": 1}
    project.node("get", "GET /")
    project.plan("p", ["get"])
    return lambda line="run plan p": aat(line, memory_mb=400, timeout=30, exit=2).output


def sparse_file(path, size):
    with path.open("wb") as file:
        file.truncate(size)


@pytest.mark.parametrize("name", ["aat-project.yaml", "graph.yaml", "env.yaml", "plans/p.yaml",
                                  "templates/get.yaml"])
def test_a_project_file_may_have_16_mb(refusal, project, name):
    sparse_file(project.path / name, 16 * MEGABYTE + 1)
    output = refusal()
    assert name in output and "16 MB" in output


def test_a_file_without_an_end_meets_the_same_limit(refusal):
    assert "16 MB" in refusal("run plan p --graph /dev/zero")


def test_a_project_file_just_below_the_limit_loads(aat, refusal, project):
    padding = b"#" + b"x" * 1022 + b"\n"
    project.write("plans/p.yaml", padding * (16 * 1024 - 1) + b"execution: {steps: [node: get]}")
    aat("run plan p", memory_mb=400, exit=0)


def test_an_openapi_document_may_have_128_mb(refusal, project):
    sparse_file(project.path / "spec.json", 128 * MEGABYTE + 1)
    assert "128 MB" in refusal("generate --oas spec.json --output-graph -")


def test_yaml_may_nest_512_deep(refusal, project):
    project.write("plans/p.yaml", "execution: " + "[" * 200_000)
    assert "512" in refusal()


def test_json_may_nest_512_deep(refusal, project):
    project.write("spec.json", '{"a":' * 200_000)
    assert "512" in refusal("generate --oas spec.json --output-graph -")


def test_a_predicate_may_nest_512_deep(refusal, project):
    expression = "(" * 100_000 + "a == 1" + ")" * 100_000
    project.plan("p", [{"node": "get", "assertions": [{"type": "predicate", "expr": expression}]}])
    output = refusal()
    assert "512" in output and len(output) < 10_000


def test_template_blocks_may_nest_512_deep(refusal, project):
    project.node("get", "POST /", body="{{?a}}" * 50_000 + "{{/a}}" * 50_000,
                 inputs={"a": {"type": "string", "default": "x"}})
    assert "512" in refusal()


def test_a_chain_of_references_may_be_512_long(aat, project):
    schemas = {f"S{i}": {"$ref": f"#/components/schemas/S{i + 1}"} for i in range(20_000)}
    body = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/S0"}}}}
    project.write("spec.json", json.dumps({
        "openapi": "3.0.3", "info": {"title": "t", "version": "1"},
        "paths": {"/": {"post": {"operationId": "a", "requestBody": body,
                                 "responses": {"200": {"description": "ok"}}}}},
        "components": {"schemas": {**schemas, "S20000": {"type": "object"}}}}))
    assert "512" in aat("generate --oas spec.json --output-graph -", memory_mb=400).stderr


def test_aliases_may_add_a_million_nodes(refusal, project):
    levels = [f"l{i}: &l{i} [{', '.join([f'*l{i - 1}'] * 9)}]" for i in range(1, 30)]
    project.write("plans/p.yaml", "\n".join(["l0: &l0 [x]", *levels]))
    assert "1000000" in refusal().replace(",", "")


def test_a_file_that_is_wrong_throughout_shows_100_of_its_lines(refusal, project):
    project.write("plans/p.yaml", "".join(f"key{i}: 1\n" for i in range(5000)))
    output = refusal()
    assert output.count("unknown key") == 5000 and output.count("^\n") == 100


def test_a_template_may_expand_to_64_mb(refusal, project, server):
    project.node("get", "POST /", body="{{#a}}" * 3 + "x" * 1000 + "{{/a}}" * 3,
                 inputs={"a": {"type": "integer[]", "default": {"value": list(range(1000))}}})
    assert "64 MB" in refusal() and server.requests == []


def test_a_pattern_past_its_steps_leaves_the_value_not_validated(aat, refusal, project, server):
    server.default = Reply(200, json.dumps("a" * 99 + "!"), {"Content-Type": "application/json"})
    schema = {"type": "string", "pattern": "^(a|aa)+$"}
    project.write("spec.json", json.dumps({"openapi": "3.0.3", "paths": {"/": {"get": {
        "operationId": "get",
        "responses": {"200": {"content": {"application/json": {"schema": schema}}}}}}}}))
    project.node("get", "GET /", oas={"operationId": "get", "spec": "spec.json"})
    run = aat("run plan p --oas-validate strict", memory_mb=400, timeout=30, exit=0)
    assert "step limit" in json.dumps(run.step("get")["oasValidation"])


def test_a_reply_nested_too_deep_is_an_error_only_for_a_step_that_reads_it(aat, refusal, project,
                                                                           server):
    server.default = Reply(200, "[" * 513 + "]" * 513, {"Content-Type": "application/json"})
    aat("run plan p", exit=0)
    project.node("get", "GET /", outputs={"count": "integer"}, extract={"count": "#"})
    assert "512" in refusal()
    server.default.body = "[" * 512 + "]" * 512
    aat("run plan p", exit=0)


def test_a_transform_may_use_64_mb(refusal, project):
    project.node("get", "GET /", transform="local s = 'x' while true do s = s .. s end")
    assert "64 MB" in refusal()


def test_an_archive_keeps_1_mb_of_an_expected_case_and_all_of_the_others(aat, project, server):
    text = "x" * (MEGABYTE + 100)
    server.route("/", Reply(200, text), Reply(200, text), Reply(500, text))
    project.node("get", "GET /?n={{n}}",
                 inputs={"n": {"type": "integer", "default": 5, "constraints": {"min": 1}}})
    project.plan("p", ["get"])
    run = aat("run plan p --fuzz get --fuzz-case n.at-min,n.below-min", exit=1)
    step, expected, finding = (record["response"] for record in run.archive["steps"])
    assert step["body"] == finding["body"] == text
    assert len(expected["body"]) == MEGABYTE and set(expected) > set(step)


def test_a_request_head_may_have_1_mb(refusal, project, server):
    project.node("get", "GET /", headers={"X-Long": "x" * MEGABYTE})
    assert "limit of 1 MB" in refusal()
    assert server.requests == []
