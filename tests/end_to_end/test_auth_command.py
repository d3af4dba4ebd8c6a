"""--auth-command, whose output is the credential."""

import pytest

COUNTING = "echo run >> runs; echo command-token-$(wc -l < runs)"


@pytest.fixture(autouse=True)
def plan(project, server):
    server.default = lambda request: {"echo": list(request.headers.values())}
    project.node("get", "GET /api")
    project.plan("p", [{"node": "get", "id": name} for name in ("one", "two", "three")])
    project.environment(auth={"type": "bearer",
                              "credentials": {"token": {"source": "env", "var": "UNSET"}}})


def test_it_replaces_the_environment_s_and_runs_again_on_a_401(aat, server):
    server.route("/api", server.default, 401, server.default)
    run = aat("run plan p --json --auth-command", COUNTING, exit=0)
    assert [request.header("authorization") for request in server.requests] == [
        f"Bearer command-token-{number}" for number in (1, 1, 2, 2)]
    assert "command-token-" not in run.output + run.archive_path.read_text()


def test_it_may_print_header_lines(aat, server):
    lines = r"printf 'X-Pass: the-secret-pass\r\n\nCookie: sid=the-session-1; a=b\n'; sleep 5 &"
    run = aat("run plan p --json --auth-command", lines, exit=0)
    request = server.requests[-1]
    assert [request.header(name) for name in ("x-pass", "cookie", "authorization")] == [
        "the-secret-pass", "sid=the-session-1; a=b", None]
    shown = run.output + run.archive_path.read_text()
    assert "the-secret-pass" not in shown and "the-session-1" not in shown


@pytest.mark.parametrize("command, cause", [
    ("echo first >&2; echo not signed in >&2; exit 3", "status 3, saying: not signed in"),
    ("true", "it printed nothing"),
    ("echo your token is hush-hush", "line 1 is not `Name: value`"),
    ("head -c 3000000 /dev/zero", "more than 1 MB"),
])
def test_a_failure_stops_the_run_with_its_cause(aat, server, command, cause):
    output = aat("run plan p --auth-command", command, exit=2).output
    assert "--auth-command failed" in output and cause in output and "hush" not in output
    assert server.requests == []


def test_no_file_can_name_a_command(aat, project):
    project.environment(auth={"type": "command", "command": "touch ran"})
    aat("run plan p", exit=2)
    assert not (project.path / "ran").exists()
