"""What projects that were written for AAT rely on."""

import re

import pytest

from harness import Reply
from specs import STRING, document, operation, record


def two_satisfiers(project):
    project.node("a", "GET /a", satisfies=["login"])
    project.node("b", "GET /b", satisfies=["login"])
    project.node("c", "GET /c", requires=["login"])


def negative_priority(project):
    project.node("a", "GET /a")
    project.write("addon.yaml", {"execution": {"steps": [{"node": "a"}]}})
    project.graph(workflows=[{"name": "extra", "kind": "addon", "template": "addon.yaml",
                              "after": "a", "priority": -1}])


def default_from_a_step(project):
    project.node("a", "GET /a", outputs={"id": "string"})
    project.node("b", "GET /b/{{id}}",
                 inputs={"id": {"type": "string", "default": {"from": "first.id"}}})
    project.plan("p", [{"id": "first", "node": "a"}, "b"])


def extracts(answer, path):
    def write(project):
        project.write("openapi.yaml", document({"/a": {"get": operation("a", answer=answer)}}))
        project.graph(oas="openapi.yaml")
        project.node("a", "GET /a", oas={"operationId": "a"}, outputs={"x": "string"},
                     extract={"x": path})
    return write


@pytest.mark.parametrize("write, note", [
    (two_satisfiers, "none is preferred"), (negative_priority, "the priority is negative"),
    (default_from_a_step, "names no node"),
    (extracts({"allOf": [record(id=STRING)]}, "gone"), "not in the response"),
    (extracts(record(data={"allOf": [record(id=STRING)]}), "data.gone"), "not in the response"),
    (extracts({"oneOf": [record(a=STRING), record(b=STRING)]}, "gone"), "not in the response")])
def test_what_aat_passes_is_a_note_under_strict(aat, project, write, note):
    write(project)
    assert re.search(f"note: .*{note}", aat("validate --strict", exit=0).stdout)


def test_a_path_that_plain_properties_lack_still_fails_strict(aat, project):
    extracts(record(id=STRING), "gone")(project)
    aat("validate --strict", exit=1)


@pytest.mark.parametrize("key, category", [("busy", "BUSY  "), (" busy ", "\tBusy\n")])
def test_an_errors_category_is_trimmed(aat, project, server, key, category):
    project.graph(errorStatus={"status": 500, "categories": {key: 409}}, errorDetection=[
        {"path": "error", "rule": "exists", "details": {"category": "error"}}])
    project.node("a", "GET /a")
    project.plan("p", ["a"])
    server.default = {"error": category}
    assert aat("run plan p --json", exit=1).json["steps"][0]["body_error"]["status"] == 409


@pytest.mark.parametrize("kind, default, text", [
    ("integer", 1, "not-a-number"), ("boolean", True, "not-a-boolean")])
def test_wrong_type_has_quotes_only_in_the_bare_slot(aat, project, server, kind, default, text):
    project.node("a", "POST /a/{{n}}?n={{n}}", inputs={"n": {"type": kind, "default": default}},
                 headers={"Content-Type": "application/json", "X-N": "{{n}}"},
                 body='{"bare": {{n}}, "quoted": "{{n}}"}')
    project.plan("p", ["a"])
    project.plan("pinned", [{"node": "a", "fuzz": {"pinned": [
        {"id": "n.wrong-type", "mode": "negative", "input": "n", "value": f'"{text}"'}]}}])
    server.default = 200
    for line in ("run plan p --fuzz a --fuzz-input n --fuzz-case n.wrong-type", "run plan pinned"):
        server.requests.clear()
        aat(line, exit=0)
        sent = server.requests[-1]
        assert (sent.line, sent.header("X-N")) == (f"POST /a/{text}?n={text}", text)
        assert sent.json == {"bare": text, "quoted": text}


def test_setup_copies_are_not_counted_as_steps(sandbox):
    line = "run plan smoke --fuzz addItem"
    assert "PASSED (14/14 steps" in sandbox.aat(line, exit=0).stdout
    assert "PASSED (14/14 steps)" in sandbox.aat(f"{line} --quiet", exit=0).stdout
    run = sandbox.aat(f"{line} --json", exit=0)
    assert (run.json["summary"]["total_steps"], run.json["summary"]["passed_steps"]) == (14, 14)
    assert sum("fuzz_setup" not in step for step in run.json["steps"]) == 14
    batch = sandbox.aat("run batch smoke --fuzz addItem --json", exit=0)
    assert batch.json["runs"][0]["step_count"] == 14


def pair(project, path, **inputs):
    project.node("make", "POST /carts", outputs={"id": {"type": "string", "optional": True}},
                 extract={"id": {"path": "id", "optional": True}}, cleanup="drop")
    project.node("drop", f"DELETE {path}", inputs={
        name: {"type": "string", **keys} for name, keys in inputs.items()})
    project.plan("p", ["make"])


@pytest.mark.parametrize("why, path, sent", [
    ({"default": "done"}, "?why={{why}}", "?why=done"),
    ({"default": "done", "optional": True}, "?why={{why}}", "?why=done"),
    ({"default": "{{env.WHY}}"}, "/{{why}}", "/asked"),
    ({"default": {"pool": ["one"]}}, "/{{why}}", "/one"),
    ({"default": "done", "optional": True}, "{{?why}}?why={{why}}{{/why}}", "")])
def test_a_cleanup_takes_a_default_that_its_request_needs(aat, project, server, why, path, sent):
    pair(project, "/carts/{{id}}" + path, id={}, why=why)
    server.default = {"id": "7"}
    aat("validate --strict", exit=0)
    aat("run plan p", exit=0, env={"WHY": "asked"})
    assert server.lines == ["POST /carts", f"DELETE /carts/7{sent}"]


def test_a_default_never_stands_in_for_the_id_of_what_was_made(aat, project, server):
    pair(project, "/carts/{{id}}", id={"default": "1"})
    server.default = Reply(201, {})
    assert "what make made" in aat("run plan p", exit=0).output
    assert server.lines == ["POST /carts"]


@pytest.mark.parametrize("cart", [{}, {"default": {"from": "make.id"}}])
def test_validate_warns_of_a_cleanup_that_can_never_be_sent(aat, project, cart):
    pair(project, "/carts/{{cart}}", cart=cart)
    assert 'its cleanup "drop" needs the input "cart"' in aat("validate --strict", exit=1).stdout


def test_a_transform_keeps_an_ids_digits_and_one_order_of_keys(aat, project, server):
    project.node("a", "GET /a", outputs={"ref": "string"}, extract={}, transform="""
        local seen, ref = {}, "r-" .. json_path("id")
        for _, tag in ipairs(json_path("tags")) do seen[tag] = true end
        for tag in pairs(seen) do ref = ref .. "-" .. tag end
        return {ref = ref}""")
    project.node("b", "GET /b/{{ref}}", inputs={"ref": "string"})
    project.plan("p", ["a", {"node": "b", "values": {"ref": {"from": "a.ref"}}}])
    server.default = {"id": 170000000000012, "tags": list("zqamkc")}
    aat("run plan p", exit=0)
    assert server.lines[-1] == "GET /b/r-170000000000012-a-c-k-m-q-z"
