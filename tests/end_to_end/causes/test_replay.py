"""aat replay, and the curl line of a cause."""

import shlex
import subprocess

import pytest

from crashing import BLANK
from harness import Raw, Reply
from harness.described_api import TEXT, record

SECRETS = {"Authorization": "Bearer Zq81mWx04kLp", "X-Tenant-Key": "Tn4k8PqWz27v"}
FLAGS = [word for name, value in SECRETS.items() for word in ("-H", f"{name}: {value}")]
VARIABLES = {"AAT_AUTHORIZATION": SECRETS["Authorization"], "AAT_X_TENANT_KEY": "Tn4k8PqWz27v"}


@pytest.fixture
def broken(api):
    """The operations that still have the fault."""
    broken = {"renameNote", "renameList"}
    for noun in ("note", "list"):
        rows, name = api.collection(f"/{noun}s", noun), f"rename{noun.capitalize()}"

        @api.on(f"PATCH /{noun}s/{{id}}", record("name"), name=name)
        def rename(request, id, rows=rows, name=name):
            if id in rows and request.json["name"] == "" and name in broken:
                return BLANK
            return rows.get(id, 404)

    api.server.default = lambda request: api.answer(request) if all(
        request.header(name) == value for name, value in SECRETS.items()) else 401
    return broken


def test_it_fails_until_the_fault_is_gone_from_every_place(api, aat, broken):
    [cause] = api.find(*FLAGS)
    line = shlex.split(cause["replay"])[1:]

    assert line[:2] == ["replay", cause["id"]]
    assert "is still there" in aat(*line, env=VARIABLES, exit=1).stdout
    broken.remove(cause["operation"])
    assert f"on {min(broken)}" in aat("replay", cause["id"], *FLAGS, exit=1).stdout
    broken.clear()
    assert "is gone" in aat("replay", cause["id"], *FLAGS, exit=0).stdout


def test_an_imported_run_replays_elsewhere_and_names_both_secrets(api, aat, broken, tmp_path):
    [cause] = api.find(*FLAGS, "--output", "runs", "--save-project", "saved")
    aat("export latest nightly.aar --output runs", exit=0)
    subprocess.run(["rm", "-r", "runs", "saved"], cwd=aat.cwd, check=True)
    aat("import nightly.aar", exit=0)
    line = shlex.split(cause["replay"])[1:]
    sent = len(api.server.requests)

    lacking = aat(*line, exit=2).stderr

    assert all(name in lacking for name in VARIABLES) and len(api.server.requests) == sent
    aat(*line, env=VARIABLES, exit=1)
    aat("replay", cause["id"], "nightly.aar", env=VARIABLES, exit=1)


def test_a_credential_that_no_longer_works_or_a_server_that_is_away_is_not_a_fix(
        api, aat, broken, make_server):
    [cause] = api.find(*FLAGS)

    stale = aat("replay", cause["id"], env={**VARIABLES, "AAT_X_TENANT_KEY": "old"}, exit=2)
    other = make_server()
    aat("replay", cause["id"], *FLAGS, "--url", other.url, exit=2)

    assert "check the credential" in stale.stderr and other.requests


def test_save_keeps_a_project_that_outlives_the_run(api, aat, broken):
    [cause] = api.find(*FLAGS)

    saved = aat("replay", cause["id"], "--save", *FLAGS, exit=1).stdout.split("plan: aat ")[-1]
    subprocess.run(["rm", "-r", "_output"], cwd=aat.cwd, check=True)

    aat(*shlex.split(saved), env=VARIABLES, exit=1)
    broken.clear()
    aat("run batch --manifest", f"regressions/{cause['id']}", env=VARIABLES, exit=0)


def test_a_plans_cause_replays_from_another_folder_and_is_saved_among_its_plans(
        aat, project, server, tmp_path_factory):
    server.default = lambda request: 500 if request.query.get("q") == "" else 200
    project.node("find", "GET /find?q={{q}}", inputs={"q": {"type": "string", "default": "a"}})
    project.plan("p", ["find"])
    run = aat("run plan p --fuzz find --fuzz-with syntax --json", exit=1)
    [cause] = [cause for cause in run.json["causes"] if cause["fails"]]

    aat("replay", cause["id"], aat.cwd / run.json["archive_path"], "--save",
        cwd=tmp_path_factory.mktemp("elsewhere"), exit=1)

    [saved] = project.path.glob("plans/regressions/*.yaml")
    aat("run plan", saved, exit=1)


def test_a_fault_of_the_plain_request_replays_too(api, aat):
    answers = [BLANK]
    api.collection("/notes", "note")
    api.on("GET /report", query={"q": TEXT}, name="report")(lambda request: answers[-1])
    [cause] = api.find()

    aat("replay", cause["id"], exit=1)
    answers.append(Reply(200, {}))
    aat("replay", cause["id"], exit=0)


@pytest.mark.parametrize("words, message", [
    ("0123456789ab", "no cause 0123456789ab"), ("../x", "not the ID of a cause"),
    ("0123456789ab nowhere", "no run")])
def test_what_is_not_there_is_an_error(aat, words, message):
    assert message in aat(f"replay {words}", exit=2).stderr


def test_the_curl_line_holds_only_what_the_fault_needs(aat, project, server):
    server.default = lambda request: BLANK if (
        isinstance(request.json, dict) and request.json.get("name") == ""
        and "kind" in request.json) else 200
    project.write("openapi.yaml", {
        "openapi": "3.0.3", "info": {"title": "T", "version": "1"}, "paths": {"/pets": {"post": {
            "operationId": "add", "responses": {"default": {"description": ""}},
            "requestBody": {"content": {"application/json": {"schema": record(
                "name", "age", kind=TEXT, colour=TEXT)}}}}}}})
    project.graph(oas="openapi.yaml")
    project.node("add", "POST /pets?verbose=1", oas={"operationId": "add"},
                 body='{"name": "{{name}}", "age": "2", "kind": "cat", "colour": "red"}',
                 inputs={"name": {"type": "string", "default": "Tom"}})
    project.plan("p", ["add"])
    [cause] = aat("run plan p --fuzz add --fuzz-with fields --fuzz-case name.empty --json",
                  exit=1).json["causes"]

    subprocess.run(["sh", "-c", cause["curl"]], check=True, capture_output=True, timeout=60)

    assert (server.requests[-1].line, server.requests[-1].json) == (
        "POST /pets", {"name": "", "age": "2", "kind": "cat"})
    assert "Accept" not in cause["curl"] and " -A " not in cause["curl"]


def test_a_search_that_crashes_on_what_another_flow_made_replays_beside_that_flow(api, aat):
    notes = api.collection("/notes", "note")
    api.on("GET /search", query={"q": TEXT}, name="search")(
        lambda request: BLANK if notes and request.query["q"] == "" else [])
    [cause] = api.find()

    aat("replay", cause["id"], exit=1)

    assert not notes


def test_an_answer_that_never_ends_is_sampled_as_in_the_run(api, aat):
    broken = {"watchPods"}

    @api.on("GET /pods", query={"label": TEXT})
    def watchPods(request):
        if request.line.endswith("label=") and broken:
            return BLANK
        return Raw(b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
                   b"Transfer-Encoding: chunked\r\n\r\n3\r\n{}\n\r\n", close=False)

    [cause] = api.find()

    assert "server-error" in aat("replay", cause["id"], "--timeout", "5s", exit=1).stdout
    broken.clear()
    assert "is gone" in aat("replay", cause["id"], "--timeout", "5s", exit=0).stdout


def test_a_redirect_to_another_origin_is_not_followed_as_in_the_run(api, aat, broken, make_server):
    [cause] = api.find(*FLAGS)
    elsewhere = make_server()
    api.server.default = Reply(307, headers={"Location": elsewhere.url})

    aat("replay", cause["id"], *FLAGS, exit=2)

    assert elsewhere.requests == []
