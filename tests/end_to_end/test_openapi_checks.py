"""Runs and `aat validate`, held against an OpenAPI document."""

import gzip

import pytest

from harness import Reply
from specs import INTEGER, STRING, array, content, document, operation, parameter, record

LOAN = record("id", id=INTEGER, books=array(record(isbn=STRING)), extra={"type": "object"})
SPEC = document({"/desks/{desk}/loans": {"post": operation(
    "lend", parameter("desk", "path"), parameter("notify", "query", required=True),
    parameter("limit", "query", INTEGER), answer=LOAN,
    body=record("days", days={**INTEGER, "maximum": 28}, reader=record(card=STRING)))}})


def lend(project, path="/desks/1/loans?notify=no", body='{"days": 7}', **keys):
    project.write("openapi.yaml", SPEC)
    project.graph(oas="openapi.yaml")
    project.node("lend", f"POST {path}", body=body, **{"oas": {"operationId": "lend"}, **keys})
    project.plan("lend", ["lend"])


def test_a_violation_warns_fails_or_goes_unchecked_by_mode(aat, project, server):
    lend(project, body='{"days": 29}')
    server.default = {"id": 1, "books": [{"isbn": 5}]}

    auto = aat("run plan lend", exit=0)
    assert "OAS: 2 warning(s)" in auto.stdout
    assert auto.step("lend")["oasValidation"] == {
        "operationId": "lend",
        "request": {"valid": False,
                    "errors": [{"path": "body.days", "message": "must be at most 28"}]},
        "response": {"valid": False, "errors": [
            {"path": "body.books[0].isbn", "message": "must be a string, not a number"}]}}
    assert "body.days: must be at most 28" in aat("run plan lend --oas-validate strict",
                                                  exit=1).stdout
    assert "oasValidation" not in aat("run plan lend --oas-validate off", exit=0).step("lend")


def test_the_schema_assertion_judges_the_response_unless_it_was_not_validated(aat, project, server):
    lend(project)
    project.plan("lend", [{"node": "lend", "assertions": {"mechanical": [{"type": "schema"}]}}])
    zipped = Reply(200, gzip.compress(b'{"id": 1}'),
                   {"Content-Type": "application/json", "Content-Encoding": "gzip"})
    server.route("/*", zipped, {})

    aat("run plan lend --oas-validate strict", exit=0)
    assert "body.id: is required" in aat("run plan lend", exit=1).stdout
    aat("run plan lend --oas-validate off", exit=0)


def test_a_spec_that_does_not_load_stops_only_a_strict_run(aat, project, server):
    lend(project)
    project.write("openapi.yaml", "openapi: [")
    server.default = 200

    assert "openapi.yaml" in aat("run plan lend --oas-validate strict", exit=2).stderr
    assert server.lines == []
    assert "openapi.yaml" in aat("run plan lend", exit=0).stderr
    assert "OAS validation: FAILED" in " ".join(aat("validate", exit=1).stdout.split())


def test_a_shop_response_that_breaks_the_spec_fails_the_batch_with_its_path(sandbox):
    spec = sandbox.project / "openapi.yaml"
    spec.write_text(spec.read_text().replace("inStock: {type: boolean}", "inStock: {type: string}"))
    broken = sandbox.aat("run batch smoke --oas-validate strict", exit=1)
    assert "body.products[0].inStock: must be a string, not a boolean" in broken.stdout


def test_an_input_counts_as_the_field_that_the_template_puts_it_in(aat, project):
    lend(project, path="/desks/{{where}}/loans?notify=no&limit={{most}}",
         headers={"Content-Type": "application/json", "X-Trace": "{{trace}}"},
         body='{"days": {{period}}, "reader": {"card": "{{who}}"}}',
         inputs=dict.fromkeys(["where", "most", "trace", "period", "who"], "string"),
         outputs=dict.fromkeys(["first", "count", "free", "tag", "made"], "string"),
         extract={"first": "books.0.isbn", "count": "books.#", "free": "extra.anything",
                  "tag": {"header": "ETag"}},
         transform="outputs.made = 1 return outputs")
    assert "OAS validation: OK" in " ".join(aat("validate graph --strict", exit=0).stdout.split())


@pytest.mark.parametrize("keys, warnings", [
    ({"path": "/desks/1/loans?notify=no&limt={{limit}}", "inputs": {"limit": "integer"}},
     ['the input "limit", sent as "limt", is not a parameter', 'did you mean "limit"?']),
    ({"body": '{"days": 7, "colour": "{{colour}}"}', "inputs": {"colour": "string", "x": "string"}},
     ['the input "colour" is not a parameter', 'the input "x" is not a parameter']),
    ({"path": "/desks/1/loans{{?limit}}?notify=no{{/limit}}", "body": "{}",
      "inputs": {"limit": {"type": "integer", "optional": True}}},
     ['requires the query parameter "notify"', 'requires the body property "days"']),
    ({"outputs": {"title": "string"}, "extract": {"title": "books.0.title"}},
     ['the output "title" is read from "books.0.title", which is not in the response']),
])
def test_validate_warns_where_a_node_and_its_operation_disagree(aat, project, keys, warnings):
    lend(project, **keys)
    report = aat("validate graph", exit=0).stdout
    assert "OAS validation: WARN" in " ".join(report.split())
    assert [warning for warning in warnings if warning not in report] == []


def test_strict_validation_passes_what_the_document_does_not_plainly_rule_out(aat, project):
    lend(project, path="/desks/1/loans?notify=no&days={{days}}", body="{}",
         inputs={"days": "integer"}, outputs={"fine": "string"}, extract={"fine": "extra.fine"})
    project.node("list", "GET /loans", oas={"operationId": "list"}, outputs={"all": "loan[]"})
    extra = {**record(due={**STRING, "pattern": "("}), "additionalProperties": True}
    project.write("openapi.yaml", document({"/loans": {
        "get": operation("list", answer=array(LOAN)),
        "post": operation("lend", body=record(days=INTEGER), answer=record(extra=extra))}}))

    report = aat("validate graph --strict", exit=0).stdout

    for note in ('"days" in another part', 'is read from "all"', "the pattern is skipped"):
        assert note in report


def test_validate_fails_on_an_unknown_operation(aat, project):
    lend(project, oas={"operationId": "lent"})
    assert 'did you mean "lend"?' in aat("validate", exit=1).stdout


@pytest.mark.parametrize("status, media_type, verdict", [
    (404, "text/plain; charset=utf-8", "skipped"), (414, "text/html", "skipped"),
    (400, "text/html", "skipped"), (422, "text/plain", "errors"),
    (404, "application/xml", "errors")])
def test_the_web_servers_own_refusal_is_not_held_against_the_operation(
        aat, project, server, status, media_type, verdict):
    lend(project)
    described = operation("lend", parameter("desk", "path"))
    described["responses"]["default"] = content(record("code"))
    project.write("openapi.yaml", document({"/desks/{desk}/loans": {"post": described}}))
    server.default = Reply(status, "No", headers={"Content-Type": media_type})

    assert verdict in aat("run plan lend", exit=1).step("lend")["oasValidation"]["response"]
