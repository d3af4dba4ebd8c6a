"""What `aat fuzz` takes from a HAR recording, a Postman collection or an Arazzo description."""

import json

import pytest

from harness import Reply, to_yaml
from harness.described_api import TEXT, DescribedApi, Table, record, refuse

TOKEN, HOST = "rec0rded-t0ken", "https://prod.shop.example"
ORDER = {"title": "Desk", "channel": "b2b-7", "terms": {"due": "NET-45"}, "password": "hunter22",
         "link": f"{HOST}/me"}
ALL = {"createOrder", "getOrder", "deleteOrder", "stampOrder", "closeOrder", "getRate"}


@pytest.fixture
def api(aat, server):
    """Its refusals teach nothing, and it has an older order with the recorded ID."""
    api = DescribedApi(aat, server, "/v1")
    api.orders = orders = Table()
    orders.add(title="Older")

    @api.on("POST /orders", record("title", channel=TEXT, terms=record(due=TEXT), password=TEXT,
                                   link=TEXT))
    def createOrder(request):
        if (request.json["channel"], request.json["terms"]["due"]) != ("b2b-7", "NET-45"):
            return refuse(400, "bad request")
        return Reply(201, orders.add(title=request.json["title"]))

    api.on("GET /orders/{id}", name="getOrder")(lambda request, id: orders.get(id, 404))
    api.on("DELETE /orders/{id}", name="deleteOrder")(
        lambda request, id: 204 if orders.pop(id, None) else 404)
    api.on("POST /orders/{id}/stamp", name="stampOrder")(
        lambda request, id: orders[id].update(stamped=True) or 204)
    api.on("POST /orders/{id}/close", name="closeOrder")(
        lambda request, id: 204 if orders[id]["stamped"] else 400)
    api.on("GET /rate", name="getRate", query={"table": TEXT})(
        lambda request: {"rate": 1} if request.query["table"] == "eu 2" else 400)
    return api


def har():
    def entry(method, url, status=200, body=None, answer=None, kind="application/json"):
        request = {"method": method, "url": url if "://" in url else f"{HOST}/api/v1{url}",
                   "headers": [{"name": "authorization", "value": f"Bearer {TOKEN}"}]}
        if body:
            request["postData"] = {"mimeType": "application/json", "text": json.dumps(body)}
        return {"request": request, "response": {
            "status": status, "content": {"mimeType": kind, "text": json.dumps(answer)}}}

    return json.dumps({"log": {"version": "1.2", "entries": [
        entry("GET", f"{HOST}/", kind="text/html"),
        entry("GET", f"{HOST}/api/v1/app.js", kind="text/javascript"),
        entry("POST", "https://tracker.example/api/v1/collect", body={"page": "home"}),
        entry("POST", "/orders", 400, {**ORDER, "channel": "wrong"}),
        entry("POST", "/orders", "201", ORDER, {"id": 1}), entry("GET", "/orders/1"),
        entry("POST", "/orders/1/stamp", 204), entry("POST", "/orders/1/close", 204),
        entry("GET", f"/rate?table=eu+2&access_token={TOKEN}"),
        entry("DELETE", "/orders/1", 204)]}})


def postman(version):
    def item(method, path, **more):
        url = "{{base}}" + path
        if version == "2.1":
            path, _, query = path.partition("?")
            url = {"raw": url, "host": ["{{base}}"], "path": path.split("/")[1:],
                   "query": [{"key": "table", "value": "no", "disabled": True},
                             {"key": "table", "value": "{{table}}"}] if query else [],
                   "variable": [{"key": "id", "value": "1"}]}
        return {"name": path, "request": {"method": method, "url": url, **more},
                "event": [{"listen": "test", "script": {"exec": ["throw 1"]}}]}

    raw = json.dumps(ORDER).replace("b2b-7", "{{channel}}").replace(
        "{", '{ // a note\n "at": {{$timestamp}},', 1)
    token = [{"key": "token", "value": TOKEN}] if version == "2.1" else {"token": TOKEN}
    return json.dumps({
        "info": {"name": "Orders", "schema": "https://schema.getpostman.com/json/collection/"
                                             f"v{version}.0/collection.json"},
        "auth": {"type": "bearer", "bearer": token},
        "variable": [{"key": "base", "value": f"{HOST}/api/v1"}, {"key": "n", "value": 7},
                     {"key": "channel", "value": "b2b-{{n}}"}, {"key": "table", "value": "eu 2"}],
        "item": [{"name": "Orders", "item": [
            item("POST", "/orders", body={"mode": "raw", "raw": raw}), item("GET", "/orders/:id"),
            item("POST", "/orders/{{orderId}}/stamp"), item("POST", "/orders/:id/close"),
            item("DELETE", "/orders/:id")]}, item("GET", "/rate?table={{table}}")]})


def arazzo():
    of_order = [{"name": "id", "in": "path", "value": "$steps.make.outputs.id"}]
    return to_yaml({
        "arazzo": "1.0.1", "info": {"title": "Orders", "version": "1"},
        "sourceDescriptions": [{"name": "shop", "url": f"{HOST}/openapi.json"}],
        "components": {"parameters": {"table": {"name": "table", "in": "query", "value": "eu 2"}}},
        "workflows": [{"workflowId": "close", "inputs": {"properties": {
            "channel": {"type": "string", "default": "b2b-7"}}}, "steps": [
            {"stepId": "make", "operationId": "$sourceDescriptions.shop.createOrder",
             "requestBody": {"payload": {**ORDER, "channel": "$inputs.channel", "terms": {}},
                             "replacements": [{"target": "/terms/due", "value": "NET-45"}]}},
            {"stepId": "stamp", "operationId": "stampOrder", "parameters": of_order},
            {"stepId": "close", "operationId": "closeOrder", "parameters": of_order},
            {"stepId": "rate", "operationPath": "{$sourceDescriptions.shop.url}#/paths/~1rate/get",
             "parameters": [{"reference": "$components.parameters.table"}]}]}]})


FILES = {"har": har(), "postman-2.0": postman("2.0"), "postman-2.1": postman("2.1"),
         "arazzo": arazzo()}


def assert_nothing_private_was_taken(api):
    written = [path.read_bytes() for path in (api.aat.cwd / "_output").rglob("*") if path.is_file()]
    for text in [request.raw for request in api.server.requests] + written:
        assert not any(word in text for word in (TOKEN.encode(), b"hunter22", b"prod.shop"))
    assert api.orders == {"1": {"title": "Older", "id": 1}}


def test_the_api_is_out_of_reach_without_help(api):
    assert api.survey().reached <= {"getOrder"}


@pytest.mark.parametrize("kind", FILES)
def test_a_recording_gives_bodies_and_values_but_no_host_or_credential(api, kind):
    (api.aat.cwd / "known").write_text(FILES[kind])

    assert api.survey("--learn-from", "known", exit=0).reached == ALL

    assert_nothing_private_was_taken(api)


@pytest.mark.parametrize("kind", ["har", "postman-2.0", "postman-2.1"])
def test_a_recording_stands_in_for_the_spec(api, aat, kind):
    (aat.cwd / "known").write_text(FILES[kind].replace("/api/v1", "/v1"))

    run = aat("fuzz known --json --fuzz-requests 300 --save-project saved --url",
              api.server.url + "/v1", exit=0)

    assert sorted((entry["method"], entry["path"].split("}")[-1])
                  for entry in run.json["operations"]["reached"]) == [
        ("DELETE", ""), ("GET", ""), ("GET", "/rate"), ("POST", "/close"), ("POST", "/orders"),
        ("POST", "/stamp")]
    assert not api.server.received("*collect") and not api.server.received("*app.js")
    assert_nothing_private_was_taken(api)
    aat("run batch --manifest saved", exit=0)


def test_a_recording_gives_the_order_of_calls_that_no_path_shows(aat, server):
    api = DescribedApi(aat, server)
    shifts = api.collection("/shifts", "shift")
    api.on("GET /till", name="getTill")(lambda request: {} if shifts else 400)
    (aat.cwd / "known").write_text(to_yaml({"arazzo": "1.0.0", "workflows": [{"steps": [
        {"operationId": "createShift"}, {"operationId": "getTill"}]}]}))

    api.reaches_all("--learn-from", "known")


@pytest.mark.parametrize("text, message", [
    ("a,b\n1,2\n", "is not a HAR recording, a Postman collection or an Arazzo description"),
    ("", "is not a HAR recording"), ('{"openapi": "3.0.0"}', "it is an OpenAPI document"),
    ('{"requests": []}', "export it again as 2.1"), ("arazzo: 2.0.0", "only version 1"),
    ('{"log": {"entries": [7, {"request": []}]}}', "holds no call to an API that succeeded"),
    ('{"item": [{"request": "http://a.example/pets"}]}', "none of its calls is of an operation"),
    (har()[:-40], "known:1:")])
def test_a_file_of_another_kind_stops_the_run(api, text, message):
    (api.aat.cwd / "known").write_text(text)

    run = api.fuzz("--learn-from", "known", exit=2)

    assert message in run.stderr and TOKEN not in run.output and not api.server.requests
