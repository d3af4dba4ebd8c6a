"""A credential that the API returns is hidden, and what only looks like one is not."""

import json

import pytest

import specs
from harness import HANG, Reply
from harness.described_api import TEXT, DescribedApi, record
from leaks import HIDDEN, REPORTS, assert_no_leak

TOKEN = "Tk4vq8zw1mx6rb"
JWT = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.c2ln"


def fetch(aat, project, server, reply, schema=None, exit=0):
    """Gets `reply`, and then a page that quotes TOKEN."""
    server.route("GET /thing", reply).route("GET /log", {"line": f"issued {TOKEN} today"})
    project.node("log", "GET /log")
    if schema:
        project.write("openapi.yaml", specs.document(
            {"/thing": {"get": specs.operation("thing", answer=schema)}}))
        project.graph(oas="openapi.yaml")
    project.node("thing", "GET /thing", **({"oas": {"operationId": "thing"}} if schema else {}))
    project.plan("p", ["thing", "log"])
    return aat("run plan p", *REPORTS, exit=exit)


@pytest.mark.parametrize("reply", [
    Reply(201, {"data": [{"accessToken": TOKEN}]}),
    Reply(200, {"api_keys": [{"id": 1, "key": TOKEN}]}),
    Reply(200, {"secret": {"name": "db", "value": TOKEN}}),
    Reply(200, {"recovery_codes": [TOKEN]}),
    Reply(200, {"dsn": f"postgres://app:{TOKEN}@db/main"}),
    Reply(200, {"link": f"https://app.example/reset?token={TOKEN}&lang=en"}),
    Reply(200, f"access_token={TOKEN}&token_type=bearer"),
    Reply(200, f"<login><SessionToken>{TOKEN}</SessionToken></login>"),
    Reply(200, {}, {"X-Subject-Token": TOKEN}),
    Reply(200, {}, {"Set-Cookie": f"a={TOKEN}; Path=/; HttpOnly"}),
    Reply(201, {}, {"Location": f"/done#id_token={TOKEN}"}),
], ids=lambda reply: str(reply.headers or reply.body).replace(TOKEN, "")[:30])
def test_a_credential_is_known_by_its_name(aat, project, server, reply):
    run = fetch(aat, project, server, reply)

    assert run.step("log")["response"]["body"] == {"line": f"issued {HIDDEN} today"}
    assert_no_leak([TOKEN], project.path, run)


@pytest.mark.parametrize("mark", [{"format": "password"}, {"writeOnly": True},
                                  {"x-sensitive": True}])
def test_a_credential_is_known_by_its_schema(aat, project, server, mark):
    secret = {**TEXT, **mark, "maxLength": 3}
    row = {"oneOf": [specs.record("other"), specs.record(blob=secret, word=secret, id=TEXT)]}
    run = fetch(aat, project, server, {"rows": [{"blob": TOKEN, "word": "abc", "id": "row-12345"}]},
                specs.record(rows=specs.array(row)))

    assert run.step("thing")["response"]["body"] == {
        "rows": [{"blob": HIDDEN, "word": HIDDEN, "id": "row-12345"}]}
    assert_no_leak([TOKEN], project.path, run)


def test_a_jwt_and_a_private_key_are_known_by_their_form(aat, project, server):
    pem = "-----BEGIN EC PRIVATE KEY-----\nMHcCAQEE\n-----END EC PRIVATE KEY-----\n"
    run = fetch(aat, project, server, {"a": JWT, "b": pem})

    assert run.step("thing")["response"]["body"] == {"a": HIDDEN, "b": HIDDEN}


def test_what_is_no_credential_stays_readable(aat, project, server):
    body = {"id": TOKEN, "key": "PROJ-12345", "token_id": "t-12345678", "tokenType": "Bearer",
            "nextPageToken": "page-0002x", "pagination": {"token": "page-0003x"}, "cursor": JWT,
            "next": "https://api.example/items?token=page-0004x", "idempotencyKey": "once-12345",
            "publicKey": "ssh-ed25519 AAAA1234", "max_tokens": 4096, "password": "",
            "has_password": True, "secret": {"id": "sec-123456", "name": "database"},
            "errors": {"password": ["is too short"], "token": "required"}}
    headers = {"X-Request-Id": "req-123456", "X-Next-Token": "page-0005x",
               "Set-Cookie": f"last={TOKEN}"}
    step = fetch(aat, project, server, Reply(200, body, headers)).step("thing")

    assert step["response"]["body"] == body
    assert step["response"]["headers"]["X-Next-Token"] == "page-0005x"


def test_a_refusals_complaint_about_a_password_stays_readable(aat, project, server):
    body = {"password": "must have 8 characters", "token": "required"}
    run = fetch(aat, project, server, Reply(422, body), exit=1)

    assert run.step("thing")["response"]["body"] == body


USES = {
    "header": {"request": "GET /use", "headers": {"Authorization": "Bearer {{x}}"}},
    "cookie": {"request": "GET /use", "headers": {"Cookie": "a=1; b={{x}}"}},
    "query": {"request": "GET /use?api_key={{x}}"},
    "body": {"request": "POST /use", "body": '{"grant": {"refresh_token": "{{x}}"}}'},
}
FEEDS = {"from": {"from": "login.thing"}, "expression": "{{login.thing}}",
         "select": {"from": "login.things", "select": {"strategy": "first", "field": "v"}}}


@pytest.mark.parametrize("use, feed", [*((use, "from") for use in USES),
                                       ("header", "expression"), ("header", "select")])
def test_a_later_use_hides_the_login_before_it_is_printed_or_journalled(aat, project, server, use,
                                                                        feed):
    server.route("POST /login", Reply(201, {"thing": TOKEN, "user": "user-12345",
                                            "things": [{"v": TOKEN, "id": "row-12345"}]}))
    server.route("/use", HANG)
    project.node("login", "POST /login", outputs={
        "thing": {"type": "string", "display": "Thing"}, "user": "string", "things": "object[]"})
    project.node("use", **USES[use], inputs={"x": "string"})
    project.plan("p", ["login", {"node": "use", "values": {"x": FEEDS[feed]}}])

    running = aat.start("run plan p")
    server.wait_for("/use")
    running.process.kill()
    printed, _ = running.process.communicate()

    journal = next(project.path.rglob("journal.jsonl")).read_text()
    assert TOKEN.encode() in server.requests[1].raw
    assert TOKEN not in journal + printed.decode()
    assert "user-12345" in journal and "row-12345" in journal


def test_a_step_before_the_one_that_yields_a_credential_is_hidden_in_the_archive(aat, project,
                                                                                 server):
    server.default = {"thing": TOKEN}
    project.node("peek", "GET /peek")
    project.node("login", "POST /login", outputs={"thing": {"type": "string", "secret": True}})
    project.plan("p", ["peek", "login"])

    assert_no_leak([TOKEN], project.path, aat("run plan p", *REPORTS, exit=0))


def test_a_secret_output_is_hidden_however_short(aat, project, server):
    server.default = {"word": "tulip", "pin": 4711, "id": 12}
    project.node("issue", "POST /issue", outputs={
        "word": {"type": "string", "secret": True, "display": "Word"}, "id": "integer",
        "pin": {"type": "integer", "secret": True, "display": "PIN"}})
    project.plan("p", ["issue"])

    run = aat("run plan p --dump-state out/state.json", *REPORTS, exit=0)

    step = run.step("issue")
    assert step["outputs"] == step["response"]["body"] == {"word": HIDDEN, "pin": HIDDEN, "id": 12}
    assert_no_leak(["tulip", ": 4711"], project.path, run)
    state = aat("run plan p --dump-state - --dump-state-secrets", exit=0).json
    assert state["values"]["issue.word"] == "tulip"


def test_ids_pages_and_idempotency_keys_stay_readable_when_they_are_sent_on(aat, project, server):
    outputs = {"id": "tok-123456", "next": "page-00002", "once": "once-12345"}
    outputs["flag"] = "true"
    server.default = Reply(200, outputs, {"Access-Control-Allow-Credentials": "true"})
    project.node("list", "GET /tokens", outputs=dict.fromkeys(outputs, "string"))
    project.node("use", "GET /tokens/{{secret}}?token={{page}}",
                 headers={"Idempotency-Key": "{{once}}"},
                 inputs={name: {"type": "string", "default": {"from": f"list.{output}"}}
                         for name, output in zip(("secret", "page", "once"), outputs)})
    project.plan("p", ["list", "use"])

    assert HIDDEN not in json.dumps(aat("run plan p", exit=0).archive)


@pytest.mark.parametrize("status, exit", [(201, 0), (302, 2), (400, 2)])
def test_a_token_endpoints_answer_is_never_shown(aat, project, server, status, exit):
    server.route("POST /token",
                 Reply(status, {"access_token": TOKEN, "refresh_token": TOKEN[::-1]}))
    server.route("GET /me", lambda request: {"saw": request.header("Authorization")})
    literal = {"source": "literal", "value": "client-1"}
    project.environment(auth={
        "type": "oauth2", "tokenUrl": f"{server.url}/token", "grantType": "client_credentials",
        "credentials": {"clientId": literal, "clientSecret": literal}})
    project.node("me", "GET /me")
    project.plan("p", ["me"])

    run = aat("run plan p --verbose-auth", *REPORTS, exit=exit)

    assert_no_leak([TOKEN, TOKEN[::-1]], project.path, run)


def test_fuzzing_hides_the_keys_that_it_is_issued_and_not_its_own_values(aat, server):
    api, issued = DescribedApi(aat, server), []

    @api.on("POST /hooks", record("secret"), record(seal={**TEXT, "format": "password"}))
    def createHook(request):
        issued.extend(f"{len(issued):05}{kind}x7Kq2vw" for kind in "ab")
        status = 500 if "'" in str(request.json["secret"]) else 201
        body = {"id": len(issued), "secret": request.json["secret"], "apiKey": issued[-1]}
        return Reply(status, {**body, "seal": issued[-2]} if status == 201 else body)

    run = api.fuzz("--fuzz-with", "fields", "--include", "createHook", "--keep", "all", *REPORTS,
                   exit=1)

    assert_no_leak(issued, aat.cwd, run)
    shown = [json.dumps([step["request"], step.get("fuzz")]) for step in run.archive["steps"]]
    assert any("' OR " in text for text in shown) and not any(HIDDEN in text for text in shown)
    assert "AAT_SECRET" not in run.stdout


def test_a_flood_of_tokens_is_hidden_and_does_not_push_out_the_login(aat, project, server):
    server.route("POST /login", {"thing": TOKEN})
    pages = iter(range(3))
    server.route("GET /keys", lambda request: (lambda page: [
        {"token": f"flood-{page}-{number:06}"} for number in range(50000)])(next(pages)))
    server.route("GET /log", {"line": f"{TOKEN} flood-2-000001"})
    project.node("login", "POST /login", outputs={"thing": {"type": "string", "secret": True}})
    project.node("keys", "GET /keys")
    project.node("log", "GET /log")
    listings = [{"id": f"keys{page}", "node": "keys"} for page in range(3)]
    project.plan("p", ["login", *listings, "log"])

    assert_no_leak([TOKEN, "flood-"], project.path, aat("run plan p", exit=0))
