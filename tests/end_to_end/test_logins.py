"""`type: login`: getting a session, keeping it, and getting another when it ends."""

import pytest

from harness import Reply
from harness.members_api import PASSWORDS, MembersApi, cookies_of

CSRF = {"cookie": "XSRF-TOKEN", "header": "X-XSRF-TOKEN"}


def login(user="ann", password=None, **keys):
    secret = {"source": "literal", "value": password or PASSWORDS[user]}
    return {"type": "login", "credentials": {"password": secret},
            "request": {"method": "POST", "path": "/auth/login",
                        "headers": {"Content-Type": "application/json"},
                        "body": '{"user": "%s", "password": "{{password}}"}' % user}, **keys}


def way_in(tells, user="ann", **keys):
    return login(user, **keys,
                 **({"csrf": CSRF} if tells == "cookie" else {"token": "data.accessToken"}))


def steps(*nodes):
    return [{"node": node, "id": f"s{number}"} for number, node in enumerate(nodes)]


@pytest.fixture(autouse=True)
def plan(project):
    project.node("read", "GET /notes")
    project.node("logout", "POST /logout")
    project.node("write", "POST /notes", body='{"text": "{{text}}"}', outputs={"id": "integer"},
                 inputs={"text": {"type": "string", "default": "hello"}})
    project.plan("p", steps("read", "write", "read"))


@pytest.mark.parametrize("tells", ["expires_in", "jwt", "token", "cookie"])
def test_one_login_serves_a_run_and_nothing_of_it_is_shown(aat, project, server, tells):
    api = MembersApi(server, tells)
    project.environment(auth=way_in(tells), headers={"X-Tenant": "north"}, query="v=2")
    run = aat("run plan p --json --verbose-auth", exit=0)
    assert (api.logins, api.seen) == (["ann"], ["ann"] * 3)
    assert server.requests[0].header("x-tenant") == "north" and server.requests[0].query
    shown = run.output + run.archive_path.read_text()
    assert [secret for secret in [*api.issued, "sesame"] if secret in shown] == []


@pytest.mark.parametrize("tells, skew", [("expires_in", 0), ("jwt", 0), ("jwt", 7200),
                                         ("jwt", -7200), ("cookie", 0), ("token", 0)])
def test_sessions_of_three_seconds_lose_no_request(aat, project, server, tells, skew):
    api = MembersApi(server, tells, seconds=3, skew=skew)
    project.environment(auth=way_in(tells), settings={"minRequestInterval": "200ms"})
    project.plan("p", steps(*["write"] * 18))
    aat("run plan p", exit=0)
    assert api.seen.count("ann") == 18 and 2 <= len(api.logins) < 18


@pytest.mark.parametrize("answer", [
    Reply(200, {"t": "the-token", "expiresIn": 0.000001}),
    Reply(200, {"t": "e30.eyJpYXQiOjEsImV4cCI6MS4wMDAwMDF9.c2ln"}),
], ids=["expires-in", "jwt"])
def test_a_token_near_its_end_is_replaced_without_a_401(aat, project, server, answer):
    server.default = {"id": 1}
    server.route("/auth/login", answer)
    project.environment(auth=login(token="t"))
    aat("run plan p", exit=0)
    assert server.lines[-6:][::2] == ["POST /auth/login"] * 3


@pytest.mark.parametrize("tells", ["token", "cookie"])
def test_a_401_brings_one_login_and_the_request_again(aat, project, server, tells):
    api = MembersApi(server, tells)
    project.environment(auth=way_in(tells))
    project.plan("p", steps("logout", "write", "read"))
    aat("run plan p", exit=0)
    assert (api.logins, api.seen) == (["ann"] * 2, ["ann", 401, "ann", "ann"])


def test_a_step_that_expects_a_401_gets_it(aat, project, server):
    api = MembersApi(server, "token")
    project.environment(auth=way_in("token"))
    project.plan("p", ["logout", {"node": "read", "expectFailure": {"status": [401]}}, "write"])
    aat("run plan p", exit=0)
    assert api.seen == ["ann", 401, 401, "ann"]


@pytest.mark.threads
@pytest.mark.parametrize("tells", ["token", "cookie"])
def test_lanes_share_each_login(aat, project, server, tells):
    api = MembersApi(server, tells)
    project.environment(auth=way_in(tells))
    serve = server.default

    def end_the_first_session(request):
        if len(api.seen) >= 8:
            api.sessions.pop(api.issued[0], None)
        return serve(request)

    server.default = end_the_first_session
    for name in "abcde":
        project.plan(name, steps(*["write"] * 5))
    aat("run batch --parallel 6", exit=0)
    assert api.logins == ["ann"] * 2 and api.seen.count("ann") == 28


def test_an_operation_that_always_refuses_does_not_cost_a_login_each_time(aat, project, server):
    api = MembersApi(server, "token")
    server.route("/admin", 401)
    project.environment(auth=way_in("token"))
    project.node("admin", "GET /admin")
    for name in "abcdefgh":
        project.plan(name, ["read", "admin"])
    aat("run batch", exit=1)
    assert 2 <= len(api.logins) < 8


@pytest.mark.parametrize("tells", ["token", "cookie"])
def test_each_user_has_a_session_and_a_stranger_none(aat, project, server, tells):
    api = MembersApi(server, tells)
    project.environment(auth=way_in(tells), otherAuth=way_in(tells, "bob"))
    project.node("edit", "PUT /notes/{{id}}", inputs={"id": {
        "type": "integer", "default": {"from": "write.id"}}})
    project.plan("p", ["write", "edit"])
    cases = "auth.none,auth.wrong,auth.other-user"
    run = aat(f"run plan p --fuzz edit --fuzz-with auth --fuzz-case {cases} --json")
    statuses = {step["fuzz"]["id"]: step["status"] for step in run.json["steps"] if "fuzz" in step}
    assert statuses == {"auth.none": 401, "auth.wrong": 401, "auth.other-user": 200}
    assert api.logins == ["ann", "bob"] and "bob" in api.seen
    bare = [request for request in server.received("PUT /notes/1")
            if not request.header("cookie") and not request.header("authorization")]
    assert bare and not bare[0].header("x-xsrf-token")


def test_an_override_logs_in_at_its_own_host(aat, project, server, make_server):
    other = make_server()
    api, other_api = MembersApi(server, "token"), MembersApi(other, "cookie")
    project.environment(auth=way_in("token"), overrides=[
        {"match": "write", "baseUrl": other.url, "auth": way_in("cookie", "bob")}])
    aat("run plan p", exit=0)
    assert (api.seen, other_api.seen) == (["ann"] * 2, ["bob"])


def test_a_rerouted_node_keeps_the_session_and_a_login_may_name_its_host(aat, project, server,
                                                                         make_server):
    gate, other = make_server(), make_server()
    api = MembersApi(gate, "token")
    server.default = other.default = gate.default
    project.environment(auth=way_in("token", baseUrl=gate.url), headers={"X-Tenant": "north"})
    aat(f"run plan p --override write={other.url}", exit=0)
    assert api.logins == ["ann"] and other.lines == ["POST /notes"]
    assert gate.requests[0].header("x-tenant") is None


def test_a_plan_may_log_in_by_itself(aat, project, server):
    api = MembersApi(server, "cookie")
    project.plan("p", ["write"], auth=way_in("cookie", "bob"))
    archive = aat("run plan p", exit=0).archive_path.read_text()
    assert api.seen == ["bob"] and "XSRF-TOKEN" in archive and PASSWORDS["bob"] not in archive


@pytest.mark.parametrize("key", ["auth", "otherAuth"])
def test_a_wrong_password_stops_before_any_step_and_is_tried_once(aat, project, server, key):
    api = MembersApi(server, "token")
    project.environment(**{"auth": way_in("token", "bob"),
                           key: way_in("token", password="not-the-password")})
    project.plan("q", ["write"])
    run = aat("run batch --fuzz write --fuzz-with auth", exit=2)
    assert f"login failed: POST {server.url}/auth/login: it was refused (status 401" in run.output
    assert "Bad credentials" in run.output and "not-the-password" not in run.output
    assert api.logins.count("ann") == 1 and api.seen == []


SESSION = ("Set-Cookie", "sid=anonymous-visitor")


@pytest.mark.parametrize("keys, answer, cause", [
    ({}, Reply(302, headers=[SESSION, ("Location", "/auth/login?next=/")]), "refused (status 302"),
    ({}, Reply(200, '<input type="password">', [SESSION]), "refused (status 200"),
    ({}, Reply(200, {"success": False}, [SESSION]), "refused (status 200"),
    ({}, Reply(200, {"token": "a-good-token-1"}), "sets no cookie"),
    ({"token": "jwt"}, Reply(200, {"token": "a-good-token-1"}), 'no token at "jwt"'),
    ({"token": "t"}, Reply(200, {"t": "a\r\nX: 1"}), "control character"),
    ({"csrf": CSRF}, Reply(204, headers=[SESSION, ("Set-Cookie", "csrftoken=1")]),
     '"XSRF-TOKEN" was not set, only [sid, csrftoken]'),
])
def test_an_answer_without_a_session_is_named(aat, project, server, keys, answer, cause):
    server.route("/auth/login", answer)
    project.environment(auth=login(**keys))
    output = aat("run plan p", exit=2).output
    assert cause in output and "a-good-token-1" not in output
    assert server.lines == ["POST /auth/login"]


@pytest.mark.parametrize("keys, answer, name, value", [
    ({"token": {"header": "Authorization"}}, Reply(200, headers={"Authorization": "Bearer abc"}),
     "authorization", "Bearer abc"),
    ({"token": "$"}, Reply(200, "abc\n"), "authorization", "Bearer abc"),
    ({"token": "key", "valuePrefix": "Token "}, {"key": "abc"}, "authorization", "Token abc"),
    ({"token": "key", "headerName": "X-Pass"}, {"key": "abc"}, "x-pass", "abc"),
    ({}, Reply(303, headers=[SESSION, ("Location", "/home")]), "cookie", "sid=anonymous-visitor"),
    ({"csrf": {"token": "t", "header": "X-C"}}, Reply(200, {"t": "c"}, [SESSION]), "x-c", "c"),
])
def test_a_session_comes_and_goes_in_many_places(aat, project, server, keys, answer, name, value):
    server.default = {"id": 1}
    server.route("/auth/login", answer)
    project.environment(auth=login(**keys))
    aat("run plan p", exit=0)
    assert [request.header(name) for request in server.requests[1:]] == [value] * 3


@pytest.mark.parametrize("path, lines", [
    (None, ["POST /auth/login"] * 2), ("/csrf", ["GET /csrf", "POST /auth/login", "GET /csrf"])])
def test_the_login_itself_may_need_the_csrf_token(aat, project, server, path, lines):
    hand_out = [("Set-Cookie", "XSRF-TOKEN=first")]
    server.default = {"id": 1}
    server.route("/csrf", Reply(204, headers=hand_out))
    server.route("/auth/login", lambda request: (
        Reply(204, headers=[SESSION]) if request.header("x-xsrf-token") == "first"
        else Reply(403, headers=hand_out)))
    project.environment(auth=login(csrf={**CSRF, "path": path}))
    aat("run plan p", exit=0)
    assert server.lines[:-3] == lines and server.requests[-1].header("x-xsrf-token") == "first"


def test_cookies_follow_what_the_api_sets(aat, project, server):
    def setting(*cookies):
        return Reply(200, {"id": 1}, [("Set-Cookie", cookie) for cookie in cookies])

    server.route("/auth/login", setting("sid=1", "XSRF-TOKEN=a", "refresh=r; Path=/auth", "tip=t"))
    server.route("/notes", setting("sid=2", "XSRF-TOKEN=b", "cart=c"),
                 setting("tip=t; Expires=Thu, 01 Jan 1970 00:00:00 GMT"), 200)
    project.environment(auth=login(csrf=CSRF), headers={"Cookie": "lang=en; sid=stale"})
    aat("run plan p", exit=0)
    assert [cookies_of(request) for request in server.requests[1:]] == [
        {"sid": "1", "XSRF-TOKEN": "a", "tip": "t", "lang": "en"},
        {"sid": "2", "XSRF-TOKEN": "b", "tip": "t", "cart": "c", "lang": "en"},
        {"sid": "2", "XSRF-TOKEN": "b", "cart": "c", "lang": "en"}]
    assert [request.header("x-xsrf-token") for request in server.requests[1:]] == ["a", "b", "b"]


@pytest.mark.parametrize("keys, cause", [
    ({"request": None}, "login auth needs request"),
    ({"credentials": {}}, '{{password}} names no entry of "credentials"'),
    ({"csrf": {"cookie": "c"}}, '"header"'),
    ({"csrf": {"header": "X-C"}}, "either cookie or token"),
    ({"headerName": "X-Pass"}, "goes only with a token"),
    ({"type": "command"}, "command"),
    ({"type": "none"}, "request goes only with login auth"),
])
def test_a_block_that_cannot_work_is_refused(aat, project, server, keys, cause):
    project.environment(auth={**login(), **keys})
    run = aat("run plan p", exit=2)
    assert cause in run.stderr and "env.yaml:" in run.stderr and server.requests == []


def run_through_proxy(aat, project, server, home, other, exit=0):
    """`server` is the proxy, and answers for every host. Only `write` goes to `other`."""
    project.environment(apiBaseUrl=f"http://{home}", auth=login(),
                        overrides=[{"match": "write", "baseUrl": f"http://{other}"}])
    return aat("run plan p", env={"http_proxy": server.url}, exit=exit)


@pytest.mark.parametrize("home, attributes, other, goes", [
    ("api.shop.test", "", "API.shop.test:81", True),
    ("api.shop.test", "", "pay.shop.test", False),
    ("shop.test", "", "pay.shop.test", False),
    ("api.shop.test", "; Domain=.Shop.test", "pay.shop.test", True),
    ("api.shop.test", "; Domain=shop.test", "workshop.test", False),
    ("localhost", "; Secure", "localhost:81", True),
    ("127.0.0.1", "; Secure", "127.0.0.2", False),
])
def test_a_cookie_goes_only_to_its_own_hosts(aat, project, server, home, attributes, other, goes):
    server.default = lambda request: Reply(200, {"id": 1}, {
        "Set-Cookie": f"sid=of-ann{attributes}"} if "/auth/login" in request.line else {})
    run_through_proxy(aat, project, server, home, other)
    assert [request.header("cookie") for request in server.requests[1:]] == [
        "sid=of-ann", "sid=of-ann" if goes else None, "sid=of-ann"]


@pytest.mark.parametrize("home, attribute", [
    ("api.shop.test", "Secure"), ("127.shop.test", "Secure"), ("api.shop.test", "Domain=test"),
    ("api.shop.test", "Domain=pay.shop.test"), ("127.0.0.1", "Domain=0.0.1")])
def test_a_login_whose_cookie_cannot_go_back_fails(aat, project, server, home, attribute):
    server.default = Reply(200, {"id": 1}, {"Set-Cookie": f"sid=of-ann; {attribute}"})
    run = run_through_proxy(aat, project, server, home, "pay.shop.test", exit=2)
    assert "Domain or Secure" in run.output and len(server.requests) == 1


@pytest.mark.parametrize("attributes", ["", "; Domain=shop.test"])
def test_another_host_cannot_replace_the_session(aat, project, server, attributes):
    answers = iter([{"Set-Cookie": "sid=of-ann"}, {}, {"Set-Cookie": f"sid=other{attributes}"}, {}])
    server.default = lambda _: Reply(200, {"id": 1}, next(answers))
    run_through_proxy(aat, project, server, "shop.test", "pay.test")
    assert server.requests[-1].header("cookie") == "sid=of-ann"
