"""The events of a streamed answer, held against the ways in which documents describe them."""

import pytest

from harness import Reply
from specs import INTEGER, STRING, array, document, record

TICK = record("n", n=INTEGER)
SSE, LINES = "text/event-stream", "application/x-ndjson"
EVENTS = ': hello\n\nevent: ping\ndata: {}\n\nid: 1\ndata: {"n": 1}\n\ndata: %s\n\n'


def check(aat, project, server, media_type, media, body):
    project.write("openapi.yaml", document({"/ticks": {"get": {
        "operationId": "watch", "responses": {"200": {"content": {media_type: media}}}}}}, "3.2.0"))
    project.graph(oas="openapi.yaml")
    project.node("watch", "GET /ticks", oas={"operationId": "watch"})
    project.plan("p", ["watch"])
    server.default = Reply(200, body, {"Content-Type": media_type})
    return aat("run plan p", exit=0).step("watch")["oasValidation"]["response"]


@pytest.mark.parametrize("media_type, media, body, path", [
    (SSE, {"schema": TICK}, EVENTS + "data: [DONE]\n\n", "body[2].n"),
    (SSE, {"schema": array(TICK)}, EVENTS, "body[2].n"),
    (SSE, {"schema": record("data", event=STRING, id=STRING, data=TICK)}, EVENTS, "body[2].data.n"),
    (SSE, {"itemSchema": record("data", data={"enum": ['{"n": 1}', '{"n": 2}'], **STRING})},
     EVENTS, "body[2].data"),
    (LINES, {"itemSchema": TICK}, '{"n": 1}\n%s\n', "body[1].n"),
    (LINES, {"schema": TICK}, '{"n": 1}\n%s', "body[1].n"),
    ("application/stream+json", {"schema": array(TICK)}, '{"n": 1}\r\n%s\r\n', "body[1].n"),
], ids=["data", "list", "fields", "item-fields", "item", "last-line", "json-list"])
def test_each_event_must_fit(aat, project, server, media_type, media, body, path):
    assert check(aat, project, server, media_type, media, body % '{"n": 2}') == {"valid": True}
    errors = check(aat, project, server, media_type, media, body % '{"n": "two"}')["errors"]
    assert [error["path"] for error in errors] == [path]


@pytest.mark.parametrize("media, body", [
    ({"schema": STRING}, EVENTS % "1"), ({}, EVENTS % "1"), ({"schema": TICK}, 'data: {"n": ')],
    ids=["text", "no-schema", "cut-off"])
def test_what_no_schema_describes_is_not_validated(aat, project, server, media, body):
    assert check(aat, project, server, SSE, media, body)["skipped"]
