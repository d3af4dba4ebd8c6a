"""Overrides and overlays: where each node's request goes, and with what."""

import pytest

from harness.problems import assert_problems

NODES = ["payFine", "payFee", "lend"]


def api_key(value, header="X-Key"):
    return {"type": "apikey", "headerName": header,
            "credentials": {"key": {"source": "literal", "value": value}}}


@pytest.fixture
def send(aat, project, server):
    """`send(flags)` calls each of NODES, and gives their requests. Every route ends at the one
    server, under a base path of its own."""
    server.route("*", {})
    for name in NODES:
        project.node(name, f"GET /api/{name}")
    project.plan("all", NODES)

    def run(flags="", **options):
        run.result = aat(f"run plan all {flags}", exit=0, **options)
        return server.requests[-len(NODES):]

    return run


def base_paths(requests):
    return [request.path.partition("/api/")[0] for request in requests]


def test_the_last_exact_match_routes_else_the_last_glob(project, server, send):
    project.environment(headers={"A": "environment"}, overrides=[
        {"match": "payFine", "baseUrl": f"{server.url}/earlier", "headers": {"B": "earlier"}},
        {"match": "payFine", "baseUrl": f"{server.url}/exact"},
        {"match": "p?y*", "baseUrl": f"{server.url}/glob"},
        {"match": "pay[F]*", "headers": {"B": "last glob"}},
        {"match": "payFee", "values": {"x": "does not route"}},
        {"match": "Lend", "baseUrl": f"{server.url}/case"},
        {"match": "len", "baseUrl": f"{server.url}/part"}])

    requests = send()

    assert base_paths(requests) == ["/exact", "", ""]
    assert [request.header("B") for request in requests] == [None, "last glob", None]
    assert {request.header("A") for request in requests} == {"environment"}
    assert send.result.step("payFine")["request"]["originalUrl"] == f"{server.url}/api/payFine"
    assert "originalUrl" not in send.result.step("payFee")["request"]


def test_entries_are_listed_environment_then_overlays_then_flags(project, server, send):
    def routes(name, *nodes):
        return [{"match": node, "baseUrl": f"{server.url}/{name}"} for node in nodes]

    project.environment(overrides=routes("environment", *NODES))
    project.write(".aat-overrides.yaml", {"overrides": routes("discovered", *NODES)})
    project.write("named.yaml", {"overrides": routes("named", "payFee", "lend")})

    assert base_paths(send(f"--overlay named.yaml --override lend={server.url}/flag")) == [
        "/discovered", "/named", "/flag"]


def test_an_entrys_own_auth_removes_the_inherited_credential(project, server, send):
    project.environment(auth=api_key("run"), headers={"Authorization": "Basic x"}, overrides=[
        {"match": "payFine", "auth": {"type": "none"}},
        {"match": "payFee", "auth": api_key("own", "X-Own")},
        {"match": "lend", "baseUrl": f"{server.url}/other"}])

    assert [[request.header(name) for name in ("X-Key", "X-Own", "Authorization")]
            for request in send()] == [[None, None, None], [None, "own", None],
                                       ["run", None, "Basic x"]]


def test_an_override_authenticates_before_the_first_step(aat, project, server, send):
    project.environment(overrides=[{"match": "lend", "auth": {"type": "bearer", "credentials": {
        "token": {"source": "env", "var": "LEND_TOKEN"}}}}])

    assert "LEND_TOKEN" in aat("run plan all", exit=2).output
    assert server.requests == []


def test_a_path_is_rewritten_as_text_with_one_slash_at_the_joint(project, send):
    project.environment(overrides=[
        {"match": "payFine", "pathRewrite": {"strip": "/api/pay", "prefix": "/v2"}},
        {"match": "payFee", "pathRewrite": {"strip": "/other", "prefix": "/v2/"}},
        {"match": "lend", "pathRewrite": {"strip": "/api"}}])

    assert [request.path for request in send()] == ["/v2/Fine", "/v2/api/payFee", "/lend"]


def test_the_flag_changes_only_the_url(aat, project, server, send):
    project.environment(overrides=[{"match": "lend", "auth": api_key("own"), "headers": {"A": "a"},
                                    "pathRewrite": {"prefix": "/v2"}}])

    lend = send(f"--override lend={server.url}/flag --override lnd={server.url}")[-1]

    assert (lend.path, lend.header("X-Key"), lend.header("A")) == ("/flag/v2/api/lend", "own", "a")
    assert '"lnd" matches no node' in send.result.stderr


def test_values_merge_globs_then_exact_matches_and_go_as_written(aat, project, server):
    server.route("*", {"id": 1})
    project.node("undo", "DELETE /{{id}}", inputs={"id": "integer"})
    project.node("lend", "GET /", cleanup="undo", outputs={"id": "integer"},
                 inputs={name: {"type": "integer", "default": 0} for name in "abcd"})
    project.plan("lend", ["lend"])
    project.environment(overrides=[
        {"match": "lend", "values": {"a": "{{uuid}}"}},
        {"match": "*", "values": {"a": 1, "b": 1, "c": "01", "id": 99}},
        {"match": "l*", "values": {"b": 2}},
        {"match": "undo", "pathRewrite": {"prefix": "/routed"}}])

    step = aat("run plan lend", exit=0).step("lend")

    assert {name: step["inputs"][name] for name in "abcd"} == {
        "a": "{{uuid}}", "b": 2, "c": "01", "d": 0}
    assert step["resolutions"][0]["source"] == "override_value"
    assert server.lines[-1] == "DELETE /routed/1"


def test_the_expected_failure_is_the_steps_else_the_last_exact_else_the_last_glob(
        aat, project, server, send):
    def expects(match, status):
        return {"match": match, "expectFailure": {"status": [status], "description": "d"}}

    for name, status in zip(NODES, (402, 503, 404)):
        server.route(f"/api/{name}", status)
    project.environment(overrides=[expects("payFine", 400), expects("payFine", 402),
                                   {"match": "payFine", "values": {}}, expects("*", 400),
                                   expects("pay*", "5xx")])
    project.plan("all", ["payFine", "payFee", {"node": "lend", "expectFailure": {"status": [404]}}])

    assert len(send()) == 3


def test_an_override_is_checked_in_an_environment_and_in_an_overlay(aat, project, send):
    overrides = [{"baseUrl": "http://127.0.0.1:1"},
                 {"match": "a", "baseUrl": "grpc://127.0.0.1:1", "pathRewrite": {"strip": "/a"}},
                 {"match": "a", "expectFailure": {"status": [302, "OK", "NOT_FOUND"]}},
                 {"match": "a", "expectFailure": {"status": []}},
                 {"match": "a", "auth": {"type": "bearer"}}]
    project.environment(overrides=overrides)
    project.write("named.yaml", {"overrides": overrides})

    assert_problems(aat("run plan all --overlay named.yaml", exit=2), *(
        f"{file}.yaml.*{text}" for file in ("env", "named") for text in (
            '"match"', "gRPC baseUrl", '"302"', '"OK"', "one status", "credentials.token")))


def test_overrides_may_route_everything(aat, project, server, send):
    project.write("env.yaml", {"environments": {
        "all": {"overrides": [{"match": "*", "baseUrl": server.url}]},
        "some": {"overrides": [{"match": "pay*", "baseUrl": server.url}]}}})

    assert len(send("--env all")) == 3
    assert '"lend" has no base URL' in aat("run plan all --env some", exit=2).output


def test_the_nearest_overlay_is_discovered_and_a_named_one_is_stronger(project, send):
    def overlay(name, *headers):
        project.write(name, {"headers": dict.fromkeys(headers, name)})

    overlay(".aat-overrides.yaml", "Far")
    overlay("a/aat-overrides.yaml", "Undotted")
    overlay("a/.aat-overrides.yaml", "Near", "Both")
    overlay("a/b/named.yaml", "Both")

    request = send("--overlay named.yaml", cwd=project.path / "a/b")[0]

    assert [request.header(name) for name in ("Far", "Undotted", "Near", "Both")] == [
        None, None, "a/.aat-overrides.yaml", "a/b/named.yaml"]


def test_an_overlays_headers_are_above_everything_and_have_no_variables(project, send):
    project.node("lend", "GET /api/lend", headers={"A": "template", "B": "template"})
    project.environment(auth=api_key("run"), overrides=[
        {"match": "lend", "headers": {"A": "override", "B": "override"}}])
    project.write("named.yaml", {"headers": {"A": "${overlay}", "X-Key": "overlay"}})

    lend = send("--overlay named.yaml")[-1]

    assert [lend.header(name) for name in ("A", "B", "X-Key")] == [
        "${overlay}", "override", "overlay"]
