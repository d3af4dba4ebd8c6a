"""Readings of an OpenAPI document that must raise no false alarm, and flaws that must be seen."""

import pytest

from harness import Reply
from specs import INTEGER, STRING, array, content, document, operation, parameter, record

MOMENT = {"type": "string", "format": "date-time"}


def link(project, answer=None, limit=INTEGER, responses=None, spec=None):
    """One node, `call`, and one plan, `p`, for GET /things?limit=5."""
    call = operation("call", parameter("limit", "query", limit), answer=answer)
    call["responses"] = responses or call["responses"]
    project.write("openapi.yaml", spec or document({"/things": {"get": call}}))
    project.graph(oas="openapi.yaml")
    project.node("call", "GET /things?limit={{limit}}", oas={"operationId": "call"},
                 inputs={"limit": {"type": "integer", "default": 5}})
    project.plan("p", ["call"])


def violations(run, side="response"):
    return [f"{error['path']}: {error['message']}"
            for error in run.step("call")["oasValidation"][side].get("errors", [])]


@pytest.mark.parametrize("produces, found", [
    ([], []), ("text/csv", []), (None, ["header.Content-Type: must be application/json"])])
def test_an_empty_produces_clears_the_documents(aat, project, server, produces, found):
    call = {"operationId": "call", "produces": produces,
            "responses": {"200": {"description": "", "schema": STRING}}}
    link(project, spec=document({"/things": {"get": call}}, "2.0", produces=["application/json"]))
    server.default = Reply(200, b"a,b", {"Content-Type": "text/csv"})
    assert violations(aat("run plan p", exit=0)) == found


@pytest.mark.parametrize("label, body, found", [
    ("application/json;version=2", b'{"b": 1}', []),
    ('Application/JSON; charset=utf-8; Version="2"', b'{"b": 1}', []),
    ("application/json; version=1; charset=utf-8", b'{"a": 1}', []),
    ("application/json;charset=utf-8;version=2", b'{"a": 1}', ["body.b: is required"]),
    ("application/json", b'{"b": 1}', []),
    ("application/json; version=3", b'{"b": 1}', []),
    ("application/json", b"{}", ["body.a: is required"])])
def test_a_media_types_parameters_choose_the_schema(aat, project, server, label, body, found):
    link(project, responses={"200": {"content": {
        "application/json; version=1": {"schema": record("a")},
        "application/json; version=2": {"schema": record("b")}}}})
    server.default = Reply(200, body, {"Content-Type": label})
    assert violations(aat("run plan p", exit=0)) == found


def patch(project, media_type, body):
    schema = record("name", name=STRING, home=record(city=STRING), tags=array(record(k=STRING)))
    project.write("openapi.yaml", document(
        {"/me": {"patch": operation("call", body=schema, media_type=media_type)}}))
    project.graph(oas="openapi.yaml")
    project.node("call", "PATCH /me", headers={"Content-Type": media_type}, body=body,
                 oas={"operationId": "call"})
    project.plan("p", ["call"])


@pytest.mark.parametrize("media_type, wrong", [
    ("application/merge-patch+json", ["body.tags[0].k"]),
    ("application/json", ["body.name", "body.home.city", "body.tags[0].k"])])
def test_null_removes_a_member_only_in_a_merge_patch(aat, project, server, media_type, wrong):
    patch(project, media_type, '{"name": null, "home": {"city": null}, "tags": [{"k": null}]}')
    server.default = 200
    assert violations(aat("run plan p", exit=0), "request") == [
        f"{path}: must be a string, not null" for path in wrong]


def test_a_merge_patch_that_accepts_null_has_no_finding(aat, project, server):
    patch(project, "application/merge-patch+json", '{"name": "a", "home": {"city": "b"}}')
    server.default = 200
    steps = aat("run plan p --fuzz call --json", exit=0).json["steps"]
    nulls = [step["fuzz"] for step in steps if step.get("fuzz", {}).get("id", "").endswith(".null")]
    assert len(nulls) >= 2 and not any(case.get("finding") for case in nulls)


def test_a_missing_required_header_is_a_finding_and_fails_no_step(aat, project, server):
    link(project, responses={"200": {"headers": {
        "X-Total": {"required": True, "schema": INTEGER}, "X-Hint": {"schema": STRING},
        "Content-Type": {"required": True, "schema": STRING}}}})
    server.route("/*", lambda request: Reply(
        200, b"", {} if request.query.get("limit") == "0" else {"x-total": "3"}))
    run = aat("run plan p --fuzz call --json", exit=1)
    assert [step["fuzz"]["id"] for step in run.json["steps"]
            if step.get("fuzz", {}).get("finding") == "schema-violation"] == ["limit.zero"]

    project.plan("p", [{"node": "call", "values": {"limit": 0}}])
    assert violations(aat("run plan p --oas-validate strict", exit=0)) == [
        "header.X-Total: is required"]


@pytest.mark.parametrize("answer", [
    record(at=MOMENT),
    record(at={"anyOf": [{"type": "string", "maxLength": 3}, MOMENT]}),
    record(at=STRING, n={"type": "integer", "format": "int32"})])
def test_strict_only_warns_of_formats_and_parameters(aat, project, server, answer):
    link(project, answer=answer, limit={**INTEGER, "maximum": 4})
    project.plan("p", [{"node": "call", "assertions": {"mechanical": [{"type": "schema"}]}}])
    server.default = {"at": "2030-01-01T00:00:00", "n": 2**40}
    run = aat("run plan p --oas-validate strict", exit=0)
    assert "OAS: 2 warning(s)" in run.stdout
    assert violations(run, "request") == ["query.limit: must be at most 4"]


def test_strict_names_the_violation_that_fails_the_step(aat, project, server):
    link(project, answer=record(at=MOMENT, n=INTEGER), limit={**INTEGER, "maximum": 4})
    server.default = {"at": "noon", "n": "1"}
    assert aat("run plan p --oas-validate strict --json", exit=1).json["error"].endswith(
        "response body.n: must be an integer, not a string")


@pytest.mark.parametrize("keywords, value, message", [
    ({"minimum": "1"}, 0, "must be at least 1"),
    ({"maximum": "2.5", "exclusiveMaximum": "true"}, 2.5, "must be less than 2.5"),
    ({"multipleOf": "2"}, 3, "must be a multiple of 2"),
    ({"maxLength": "1"}, "ab", "must have at most 1 character"),
    ({"minItems": 1.0}, [], "must have at least 1 element"),
    ({"uniqueItems": "true"}, [1, 1], "must not repeat an element"),
    ({"required": "a"}, {}, "is required"),
    ({"additionalProperties": "false"}, {"a": 1}, "is not allowed"),
    ({"allOf": STRING}, 1, "must be a string")])
def test_a_keyword_of_the_wrong_type_is_read_if_its_meaning_is_plain(
        aat, project, server, keywords, value, message):
    link(project, answer=record(x=keywords))
    server.default = {"x": value}
    run = aat("run plan p", exit=0)
    assert message in violations(run)[0] and run.stderr == ""


@pytest.mark.parametrize("keyword, value", [
    ("minimum", "few"), ("maxLength", -1), ("multipleOf", 0), ("enum", "a"), ("required", True),
    ("pattern", 5), ("type", "int"), ("properties", ["a"]), ("items", "string"), ("nullable", 1)])
def test_any_other_is_warned_of_with_its_place(aat, project, server, keyword, value):
    link(project, answer=record(x={keyword: value}))
    server.default = {"x": 1}
    warning = aat("run plan p --oas-validate strict", exit=0).stderr
    assert f'"{keyword}" must be' in warning and "openapi.yaml:" in warning
    assert f'"{keyword}" must be' in aat("validate --strict", exit=0).stdout


def test_a_slip_that_a_document_repeats_is_counted(aat, project, server):
    link(project, answer=record(**{f"x{i}": {"minimum": "few"} for i in range(30)}))
    server.default = {}
    lines = aat("run plan p", exit=0).stderr.splitlines()
    assert len(lines) == 11 and lines[-1].endswith("the spec has 20 more flaws")


def test_a_quoted_flag_on_a_parameter_is_read(aat, project, server):
    call = {"operationId": "call", "responses": {"200": content(record())}, "parameters": [
        {"name": "page", "in": "query", "type": "integer", "required": "true"}]}
    link(project, spec=document({"/things": {"get": call}}, "2.0"))
    server.default = {}
    run = aat("run plan p", exit=0)
    assert violations(run, "request") == ["query.page: is required"] and run.stderr == ""


def test_a_format_flaw_that_the_happy_path_shares_fails_no_case(aat, project, server):
    link(project, answer=array(record(at=MOMENT, due=MOMENT)))
    good, bad = "2030-01-01T00:00:00Z", "2030-01-01T00:00:00"
    server.route("/*", [{"at": bad, "due": good}], [{"at": good}, {"at": bad}])
    assert "schema-violation" not in aat("run plan p --fuzz call", exit=0).stdout


def test_aat_fuzz_warns_of_a_keyword_that_it_cannot_read(aat, project, server):
    link(project, limit={**INTEGER, "minimum": "few"})
    server.default = {}
    run = aat(f"fuzz openapi.yaml --url {server.url} --fuzz-requests 20")
    assert '"minimum" must be a number, so it is ignored' in run.stderr
