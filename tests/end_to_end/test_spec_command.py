"""What `aat fuzz` tells its user, and the project that it saves."""

import json
import shlex
import signal

import pytest

from harness import HANG, Reply, free_port
from harness.described_api import NUMBER, DescribedApi, record, refuse

TOKEN, OTHER = "Bearer s3cret-t0ken-value", "Bearer somebody-else"


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def require_token(api):
    api.document["components"]["securitySchemes"] = {
        "key": {"type": "apiKey", "in": "header", "name": "X-Key"},
        "bearer": {"type": "http", "scheme": "bearer"}}
    api.document["security"] = [{"key": []}, {"bearer": []}]
    api.server.default = lambda request: (
        api.answer(request) if request.header("Authorization") in (TOKEN, OTHER)
        else refuse(401, "who?"))


def test_a_deep_fault_is_narrowed_and_its_replay_line_fails_until_it_is_fixed(api, aat):
    require_token(api)
    carts, limit = api.collection("/carts", "cart"), [1000]

    @api.on("POST /carts/{id}/items", record("quantity", quantity=NUMBER), tags=["items"])
    def addItem(request, id):
        if id not in carts or type(request.json["quantity"]) is not int:
            return 400
        return 500 if request.json["quantity"] > limit[0] else 201

    run = api.fuzz("-H", f"Authorization: {TOKEN}", "--include", "items", "--fuzz-with", "fields",
                   exit=1)

    lines = run.stdout.splitlines()
    assert "use a test server" in lines[1] and "reached 1 of 1 operation" in run.stdout
    assert "fails from 1001" in run.stdout and lines[-1].startswith("Next: ") and len(lines) < 40
    assert carts == {}
    assert not any(b"s3cret" in path.read_bytes() for path in aat.cwd.rglob("*") if path.is_file())
    replay = shlex.split(run.stdout.split("replay: ")[1].splitlines()[0])[1:]
    aat(replay, env={"AAT_AUTHORIZATION": TOKEN}, exit=1)
    limit[0] = 10 ** 30
    aat(replay, env={"AAT_AUTHORIZATION": TOKEN}, exit=0)


def test_an_operation_that_always_crashes_is_unreached_and_a_cause(api):
    api.collection("/notes", "note")
    api.on("POST /exports", record("name"), name="createExport")(lambda _: 500)

    survey = api.survey(exit=1)

    assert survey.unreached == {"createExport": "500"}
    assert [(cause["operation"], cause["finding"]) for cause in survey.run.json["causes"]
            if cause["fails"]] == [("createExport", "server-error")]


@pytest.mark.parametrize("flags, message", [
    ((), "wants a credential, and none was given"),
    (("-H", "Authorization: Bearer wrong"), "refuses the credential")])
def test_a_missing_or_wrong_credential_is_named_within_a_few_requests(api, flags, message):
    require_token(api)
    for noun in ("ant", "bee", "cat", "dog", "eel", "fox"):
        api.collection(f"/{noun}s", noun)

    run = api.fuzz(*flags, exit=2)

    assert message in run.stderr and "X-Key: KEY" in run.stderr
    assert len(api.server.requests) <= 4


def test_reaching_nothing_is_an_error_that_gives_the_cause(api, aat):
    api.document["servers"] = [{"url": "https://api.example/v2"}]
    api.on("GET /things", name="listThings")(lambda _: 404)

    assert 'the spec\'s ends in "/v2"' in api.fuzz(exit=2).stderr
    away = aat("fuzz openapi.json --json --url", f"http://127.0.0.1:{free_port()}", exit=2)
    assert away.json["outcome"] == "error" and "connect" in away.json["error"]


def test_bad_flags_are_refused_before_anything_is_sent(api, aat):
    api.collection("/notes", "note")
    (aat.cwd / "mine").mkdir()
    (aat.cwd / "mine/graph.yaml").write_text("edited")

    for flags, message in [(("--include", "createNot"), 'did you mean "createNote"?'),
                           (("--exclude", "deleteNot"), "matches no operation"),
                           (("--exclude", "* /*"), "no operation to fuzz"),
                           (("-H", "no colon"), "'Name: value'"),
                           (("--rate", "0"), "--rate"),
                           (("--url", "ftp://host.invalid"), "not an http"),
                           (("--save-project", "mine"), "is not empty")]:
        assert message in api.fuzz(*flags, exit=2).stderr
    assert "--url is required" in aat("fuzz openapi.json", exit=2).stderr
    assert api.server.requests == []


def test_a_spec_on_another_server_is_fetched_without_the_credential(api, aat, make_server):
    api.collection("/notes", "note")
    docs = make_server().route("GET /spec", Reply(200, json.dumps(api.document)))

    aat("fuzz --fuzz-requests 40 -H", f"Authorization: {TOKEN}", "-H", "X-Tenant: blue",
        f"{docs.url}/spec", "--url", api.server.url, "--save-project", "saved", "--rate", "5000",
        exit=0)

    assert [request.header("Authorization") for request in docs.requests] == [None]
    assert len(api.server.requests) >= 30
    assert {request.header("X-Tenant") for request in api.server.requests} == {"blue"}
    assert "200us" in (aat.cwd / "saved/env.yaml").read_text()


def test_the_second_user_is_tried_on_the_first_ones_resources(api):
    require_token(api)
    api.collection("/notes", "note")

    run = api.fuzz("--json", "--fuzz-with", "auth", "-H", f"Authorization: {TOKEN}",
                   "--other-header", f"Authorization: {OTHER}")

    assert ("getNote", "other-user") in [(cause["operation"], cause["finding"])
                                         for cause in run.json["causes"]]


def test_an_interrupt_while_flows_are_sought_still_removes_what_was_made(api, aat):
    notes = api.collection("/notes", "note")
    api.on("GET /notes/{id}/slow", name="slow")(lambda _, id: HANG)
    (aat.cwd / "openapi.json").write_text(json.dumps(api.document))

    running = aat.start("fuzz openapi.json --url", api.server.url)
    api.server.wait_for("/notes/*/slow")
    assert notes
    running.process.send_signal(signal.SIGINT)
    running.finish(exit=130)

    assert notes == {}


@pytest.mark.threads
def test_lanes_share_the_guard_and_the_count_of_leftovers(api):
    notes = api.collection("/notes", "note")
    api.on("POST /audits", record("name"), name="createAudit")(lambda _: Reply(201, {"id": 1}))

    run = api.fuzz("--json", "--fuzz-jobs", "3", "--fuzz-requests", "200", exit=0)

    assert notes == {} and len(run.json["leftovers"]) == 1


def test_the_shop_is_saved_as_a_project_that_validates_and_passes(aat, make_sandbox):
    shop = make_sandbox("--no-auth")

    run = aat("fuzz --json --fuzz-requests 1000 --save-project saved",
              shop.project / "openapi.yaml", "--url", f"{shop.api_url}/us/v1", exit=0)

    reached = {entry["operation"] for entry in run.json["operations"]["reached"]}
    assert {"addItem", "applyCoupon", "checkoutCart", "cancelOrder", "deleteOrder"} <= reached
    aat("validate --strict --manifest saved", exit=0)
    aat("run batch --manifest saved", exit=0)
