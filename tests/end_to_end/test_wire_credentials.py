"""The header that each kind of auth sends, and the life of an OAuth2 token."""

import base64
import itertools

import pytest

from harness import Reply


def literal(value):
    return {"source": "literal", "value": value}


@pytest.fixture(autouse=True)
def plan(project, server):
    server.route("/api", 200)
    project.node("get", "GET /api")
    project.plan("p", [{"node": "get", "id": name} for name in ("one", "two", "three")])


def use_oauth2(project, server, reply=None, **keys):
    """Grants access-token-1, access-token-2 and so on."""
    numbers = itertools.count(1)
    server.route("POST /token", lambda request: {
        "access_token": f"access-token-{next(numbers)}", **(reply or {})})
    project.environment(auth={"type": "oauth2", "tokenUrl": f"{server.url}/token", "credentials": {
        "clientId": literal("desk"), "clientSecret": literal("client secret&more"),
        "username": literal("ann"), "password": literal("opensesame")}, **keys})


def tokens_sent(server):
    return [int(request.header("authorization").removeprefix("Bearer access-token-"))
            for request in server.received("/api")]


@pytest.mark.parametrize("auth, name, value", [
    ({"type": "bearer", "credentials": {"token": {"source": "env", "var": "SECRET"}}},
     "authorization", "Bearer from-the-shell"),
    ({"type": "apikey", "headerName": "X-Key", "valuePrefix": "Key=",
      "credentials": {"key": literal("abc")}}, "x-key", "Key=abc"),
    ({"type": "apikey", "cookieName": "key", "credentials": {"key": literal("abc")}},
     "cookie", "key=abc"),
    ({"type": "basic", "credentials": {"username": literal("ann"), "password": literal("é:1")}},
     "authorization", "Basic " + base64.b64encode("ann:é:1".encode()).decode()),
])
def test_a_static_credential_is_one_header(aat, project, server, auth, name, value):
    project.environment(auth=auth)
    aat("run plan p", env={"SECRET": "from-the-shell"}, exit=0)
    assert {request.header(name) for request in server.requests} == {value}


@pytest.mark.parametrize("base, path, target", [
    ("", "/api", "/api?key=a%26b%20c"), ("", "/api?key=old&q=1", "/api?q=1&key=a%26b%20c"),
    ("?v=2", "/api", "/api?v=2&key=a%26b%20c")])
def test_a_key_may_go_in_the_query_and_is_not_shown(aat, project, server, base, path, target):
    project.node("get", f"GET {path}")
    project.environment(apiBaseUrl=server.url + base, auth={
        "type": "apikey", "queryName": "key", "credentials": {"key": literal("a&b c")}})
    run = aat("run plan p", exit=0)
    assert server.requests[0].target == target
    assert "a%26b" not in run.output + run.archive_path.read_text()


def test_a_short_basic_password_is_hidden_where_the_header_is_echoed(aat, project, server):
    server.route("/api", lambda request: {"seen": "got " + request.header("authorization")})
    project.environment(auth={"type": "basic", "credentials": {"username": literal("ann"),
                                                               "password": literal("pw")}})
    assert "YW5uOnB3" not in aat("run plan p", exit=0).archive_path.read_text()


def test_an_unset_variable_stops_the_run_and_an_empty_one_does_not(aat, project, server):
    project.environment(auth={"type": "bearer",
                              "credentials": {"token": {"source": "env", "var": "SECRET"}}})
    assert "SECRET" in aat("run plan p", exit=2).stderr
    assert server.requests == []
    aat("run plan p", env={"SECRET": ""}, exit=0)


def test_the_token_request_has_five_fields_and_none_of_the_environment(aat, project, server):
    use_oauth2(project, server, grantType="client_credentials",
               extraParams={"scope": "a b", "username": "bob"})
    project.environment(headers={"X-Tenant": "north"})
    aat("run plan p", exit=0)
    request, = server.received("POST /token")
    assert request.form == {"grant_type": "client_credentials", "username": "bob", "scope": "a b",
                            "password": "opensesame", "client_id": "desk",
                            "client_secret": "client secret&more"}
    assert request.header("content-type") == "application/x-www-form-urlencoded"
    assert request.header("x-tenant") is None and request.header("authorization") is None
    assert tokens_sent(server) == [1, 1, 1]


@pytest.mark.parametrize("reply, cause", [
    (Reply(401, {"error": "invalid_client", "got": "client secret&more"}), "invalid_client"),
    (Reply(403, {"access_token": "client secret too"}), "status 403"),
    (Reply(200, {"error": "bad_verification_code"}), "bad_verification_code"),
    (Reply(200, "<html>"), "not JSON"),
    (Reply(200, {"access_token": ""}), "no access_token"),
    (Reply(200, {"access_token": "a\r\nX: 1"}), "control character"),
])
def test_a_failed_token_request_stops_the_run_with_its_cause(aat, project, server, reply, cause):
    use_oauth2(project, server)
    server.route("/token", reply)
    run = aat("run plan p", exit=2)
    assert cause in run.output and "client secret" not in run.output
    assert server.received("/api") == []


@pytest.mark.parametrize("method, statuses", [("client_secret_basic", [401, 200]),
                                              ("client_secret_post", [200])])
def test_a_real_provider_takes_the_client_in_either_place(aat, project, server, make_node_server,
                                                          method, statuses):
    secret = "client secret&more:%"
    provider = make_node_server("oauth2", "oidc-provider", secret=secret, method=method)
    project.environment(auth={
        "type": "oauth2", "tokenUrl": f"http://{provider.host}/token",
        "grantType": "client_credentials",
        "credentials": {"clientId": literal("desk"), "clientSecret": literal(secret)}})
    aat("run plan p", exit=0)
    assert [record["status"] for record in provider.records] == statuses
    assert [request.header("authorization") for request in server.requests] == [
        "Bearer " + provider.records[-1]["token"]] * 3


def test_the_place_that_a_server_takes_the_client_in_is_remembered(aat, project, server):
    use_oauth2(project, server)
    raw = "Basic " + base64.b64encode(b"desk:client secret&more").decode()
    server.route("/token", lambda request: (
        {"access_token": "access-token-1"} if request.header("authorization") == raw else 401))
    server.route("/api", 200, 401, 200)
    aat("run plan p", exit=0)
    requests = server.received("/token")
    assert [request.header("authorization") == raw for request in requests] == [
        False, False, True, True]
    assert requests[-1].form == {"grant_type": "password", "username": "ann",
                                 "password": "opensesame"}


def test_a_wrong_password_is_sent_only_once(aat, project, server):
    use_oauth2(project, server)
    server.route("/token", Reply(400, {"error": "invalid_grant"}))
    assert "invalid_grant" in aat("run plan p", exit=2).output
    assert len(server.requests) == 1


def test_a_redirect_does_not_carry_the_secrets_to_another_origin(aat, project, server, make_server):
    other = make_server()
    use_oauth2(project, server)
    server.route("/token", Reply(307, headers={"Location": other.url}))
    assert "status 307" in aat("run plan p", exit=2).output
    assert other.requests == []


@pytest.mark.parametrize("expires_in, renewed", [
    (3600, False), (0, False), (30, False), (0.000001, True), ("0.000001", True)])
def test_a_token_is_renewed_only_near_its_end(aat, project, server, expires_in, renewed):
    use_oauth2(project, server, {"expires_in": expires_in})
    aat("run plan p", exit=0)
    assert len(set(tokens_sent(server))) == (3 if renewed else 1)


def test_a_401_for_a_token_that_has_worked_renews_it_and_resends_once(aat, project, server):
    use_oauth2(project, server)
    server.route("/api", 200, 401, 200, 401)
    run = aat("run plan p", exit=1)
    assert tokens_sent(server) == [1, 1, 2, 2, 3]
    assert run.step("two")["response"]["status"] == 200
    assert run.step("three")["response"]["status"] == 401


def test_a_401_for_a_token_that_never_worked_stands(aat, project, server):
    use_oauth2(project, server)
    server.route("/api", 401)
    aat("run plan p", exit=1)
    assert tokens_sent(server) == [1]


def test_a_token_that_dies_during_fuzzing_is_not_counted_as_a_refusal(aat, project, server):
    use_oauth2(project, server)
    uses = {}

    def two_uses_a_token(request):
        token = request.header("authorization")
        uses[token] = uses.get(token, 0) + 1
        return 200 if uses[token] <= 2 else 401

    server.route("/api", two_uses_a_token)
    project.node("get", "GET /api?q={{q}}", inputs={"q": {"type": "string", "default": "a"}})
    project.plan("p", ["get"])
    run = aat("run plan p --fuzz get --json", exit=0)
    assert len(uses) > 3 and {step["status"] for step in run.json["steps"]} == {200}


@pytest.mark.threads
def test_parallel_runs_share_one_token_request(aat, project, server):
    use_oauth2(project, server)
    server.route("/token", Reply(200, {"access_token": "access-token-1"}, delay=0.1))
    for name in "abcd":
        project.plan(name, ["get"])
    aat("run batch --parallel 5", exit=0)
    assert len(server.received("/token")) == 1 and tokens_sent(server) == [1] * 7


def test_verbose_auth_shows_at_most_half_of_a_secret_and_8_characters(aat, project, server):
    use_oauth2(project, server, {"expires_in": 600})
    lines = aat("run plan p --verbose-auth", exit=0).stderr.splitlines()
    assert lines == [
        f"[auth] POST {server.url}/token", "[auth]   grant_type = password",
        "[auth]   username = ann", "[auth]   password = opens...", "[auth]   client_id = desk",
        "[auth]   client_secret = client s...",
        "[auth] status 200, access_token = access-..., expires in 600s"]


def test_every_token_obtained_is_redacted(aat, project, server):
    use_oauth2(project, server, {"expires_in": 1})
    server.route("/api", lambda request: {"seen": request.header("authorization")})
    run = aat("run plan p --json", exit=0)
    assert "access-token-" not in run.output + run.archive_path.read_text()
    assert run.step("three")["response"]["body"] == {"seen": "Bearer [REDACTED]"}
