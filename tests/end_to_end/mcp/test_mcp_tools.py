"""What the tools send, write and keep to themselves."""

import re
import textwrap

from harness import Reply, to_yaml
from harness.assistant import fenced

PLAN = "execution:\n  steps:\n    - node: join\n    - id: borrow\n      node: lend\n"


def run_id(text):
    return re.search(r"run-\d{8}-\d{6}-\w{8}", text)[0]


def literal(value):
    return {"source": "literal", "value": value}


def test_generated_cases_pasted_into_a_plan_send_what_the_flag_sends(aat, connect, library, server):
    assistant = connect()

    text = assistant.call("generate_fuzz_cases", plan="loan", step="lend")

    assert server.connections == 0
    count = len(fenced(text, "yaml")["fuzz"]["pinned"])
    assert text.startswith(f"## {count} fuzz cases for step borrow (lend)\n\n| Case | Mode | Sends")
    aat("run plan loan --fuzz lend", exit=1)
    by_flag = [request.raw for request in server.requests]
    assert len(by_flag) > count > 25
    block = text.partition("```yaml\n")[2].rpartition("```")[0]
    assistant.call("save_plan", name="pasted", yaml=PLAN + textwrap.indent(block, " " * 6))
    assistant.call("execute_plan", name="pasted")
    assert [request.raw for request in server.requests[len(by_flag):]] == by_flag


def test_the_arguments_choose_cases_as_the_flags_do(aat, connect, library):
    library.plan("blocked", ["join", {"node": "lend", "fuzz": {"skip": ["days"], "cases": 1}}])
    assistant = connect()

    def cases(**arguments):
        return fenced(assistant.call("generate_fuzz_cases", **arguments), "yaml")["fuzz"]["pinned"]

    assert cases(plan="loan.yaml", step="borrow", mode="negative,edge", inputs="days, note",
                 count=4, seed=9) == aat(
        "run plan loan --fuzz borrow --fuzz-mode negative,edge --fuzz-input days,note "
        "--fuzz-cases 4 --seed 9 --fuzz-list --json", exit=0).json[0]["cases"]
    assert cases(plan="blocked", step="lend") == cases(plan="loan", step="lend")
    assert "No fuzz cases" in assistant.call("generate_fuzz_cases", plan="loan", step="join")
    for wrong in ("plan", "step", "mode", "inputs"):
        assert "unheard" in assistant.refusal(
            "generate_fuzz_cases", **{"plan": "loan", "step": "lend", wrong: "unheard"})


def test_a_finding_is_run_listed_inspected_and_explained(connect, library):
    library.plan("fuzzed", ["join", {"node": "lend", "fuzz": {"inputs": ["days"]}}])
    assistant = connect()
    good = run_id(assistant.call("execute_plan", name="loan"))

    text = assistant.call("execute_plan", name="fuzzed")

    assert text.startswith("## Execution: failed\n")
    assert "| server-error | yes | days.below-min | `days=0` | `500` | 1 |" in text
    assert re.search(r"### Cleanup.*\| leave \| 204 \|", text, re.DOTALL)
    bad = run_id(text)
    assert re.findall(r"run-\S+", assistant.call("list_archives")) == [bad, good]
    assert re.findall(r"run-\S+", assistant.call("list_recent_failures")) == [bad]
    assert '{"days": 0,' in assistant.call("inspect_archive", run_id=bad, step="days.below-min")
    assert re.search(r'"days": 0.*curl.*Things to try.*server-error in `lend`',
                     assistant.call("analyze_failure", run_id=bad), re.DOTALL)
    assert "| borrow | 201 | (did not run) |" in assistant.call(
        "diff_archives", run_id_1=good, run_id_2=bad)


def test_a_run_takes_the_servers_environment_and_seed_but_no_overlay(connect, library, server):
    library.write("env.yaml", {"environments": {"dev": {"apiBaseUrl": server.url,
                                                        "headers": {"X-Desk": "${desk}"}}}})
    library.write(".aat-overrides.yaml", {"headers": {"X-Desk": "overlay"}})
    library.node("join", "POST /members", outputs={"id": "string"},
                 transform='print("noise") return outputs')
    library.plan("loan", ["join", {"node": "lend", "values": {"days": {"pool": [1, 2, 3]}}}])
    assistant = connect("--env dev --var desk=north")

    assert "Seed: 77\n" in assistant.call("execute_plan", name="loan", seed=77)

    assert server.requests[0].header("X-Desk") == "north"


def test_a_sample_is_the_newest_success_else_a_failure_else_the_outputs(
        aat, connect, library, server):
    def sample(**arguments):
        return assistant.call("get_sample_response", node="lend", **arguments)

    assistant = connect()
    assert "| due | string | `due` |" in sample()
    server.route("POST /members/*/loans", Reply(409, {"why": "owing"}),
                 {"due": "old"}, {"due": "new", "books": [{"isbn": "1"}]}, Reply(409, {}))
    first = run_id(assistant.call("execute_plan", name="loan"))
    assert "FAILED" in sample() and fenced(sample(), "json") == {"why": "owing"}
    assert "wrong state" in assistant.call("analyze_failure", run_id=first)
    assistant.call("execute_plan", name="loan")
    batch = aat("run batch", exit=0).archive_path.name
    assistant.call("execute_plan", name="loan")

    assert fenced(sample(), "json")["due"] == "new"
    assert fenced(sample(run_id=f"{batch}/loan", path="books.0.isbn"), "json") == "1"
    assert "books.#.isbn" in sample(shape=True)
    assert "FAILED" in sample(run_id="latest")
    assert "is a batch" in assistant.refusal("get_sample_response", node="lend", run_id=batch)


def test_only_a_valid_plan_is_saved_and_it_replaces_its_namesake(connect, library):
    library.manifest(plans=["plans", "more"], workflows="workflows")
    library.write("more/old.yml", PLAN)
    library.write("workflows/part.yaml", PLAN)
    assistant = connect()

    assert re.search(r'plan:5:13: .*"lnd"', assistant.refusal(
        "save_plan", name="new", yaml=PLAN.replace("lend", "lnd")))
    assert not (library.path / "plans/new.yaml").exists()
    assistant.call("save_plan", name="old", yaml=f"# changed\n{PLAN}")
    assert (library.path / "more/old.yml").read_text() == f"# changed\n{PLAN}"
    assert "# changed" in assistant.call("load_plan", name="old")
    assert PLAN in assistant.call("load_plan", name="part")


def test_no_tool_reads_or_writes_outside_the_project(aat, connect, library, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    for name in ("private.yaml", "lend.md"):
        (outside / name).write_text(f"intent: {{goal: PRIVATE}}\n{PLAN}")
    run = aat("run plan loan --output", outside, exit=0).archive_path.parent
    before = sorted(outside.rglob("*"))
    library.manifest(docs="docs")
    library.write("docs/join.md", "Notes on joining")
    (library.path / "runs").mkdir()
    for link, target in {"plans/folder": outside, "plans/file.yaml": outside / "private.yaml",
                         "docs/lend.md": outside / "lend.md", "README.md": outside / "lend.md",
                         f"runs/{run.name}": run}.items():
        (library.path / link).symlink_to(target)
    assistant = connect()

    for name in (f"{outside}/private", f"../../{outside.name}/private", "a/../../env",
                 "folder/private", "file"):
        assistant.refusal("load_plan", name=name)
        assistant.refusal("execute_plan", name=name)
        assistant.refusal("generate_fuzz_cases", plan=name, step="lend")
        assistant.refusal("save_plan", name=name, yaml=PLAN)
    assistant.refusal("save_plan", name="folder/new/plan", yaml=PLAN)
    for name in (str(run), f"../../{outside.name}/{run.name}", run.name, "latest"):
        assistant.refusal("inspect_archive", run_id=name)
    assistant.call("list_saved_plans")
    assistant.call("get_node_documentation", node="lend")
    assistant.read("aat://readme")

    assert "Notes on joining" in assistant.call("get_node_documentation", node="join")
    assert "PRIVATE" not in str(assistant.transcript)
    assert sorted(outside.rglob("*")) == before
    assert "PRIVATE" in (outside / "private.yaml").read_text()


def test_the_projects_other_files_are_no_plans_even_beside_them(connect, library):
    library.manifest(plans=".")
    assistant = connect()

    assert "is not a plan" in assistant.refusal("load_plan", name="env")
    assert "is not a plan" in assistant.refusal("save_plan", name="graph", yaml=PLAN)


def test_no_tool_returns_a_secret(connect, library, server):
    server.route("POST /token", {"access_token": "SECRET-token"})
    server.route("POST /members", lambda request: Reply(
        201, {"id": "m1", "echo": request.header("Authorization")}))
    library.environment(auth={
        "type": "oauth2", "tokenUrl": f"{server.url}/token", "grantType": "client_credentials",
        "credentials": {"clientId": literal("id"),
                        "clientSecret": {"source": "env", "var": "KEY"}}})
    library.write("README.md", "Log in with SECRET-variable.")
    library.node("leave", "DELETE /members/{{id}}", headers={"X-API-Key": "SECRET-template"},
                 inputs={"id": {"type": "string", "default": "SECRET-variable"}})
    own_auth = {"type": "bearer", "credentials": {"token": literal("SECRET-plan")}}
    library.plan("own", ["join"], auth=own_auth)
    assistant = connect(env={"KEY": "SECRET-variable"})

    for plan in ("loan", "own"):
        assistant.call("execute_plan", name=plan)
        for tool in ("inspect_archive", "analyze_failure"):
            assistant.call(tool, run_id="latest")
        assert "[REDACTED]" in assistant.call("get_sample_response", node="join")
    loaded = fenced(assistant.call("load_plan", name="own"), "yaml")
    for uri in ("readme", "metadata", "node/leave", "template/leave"):
        assistant.read(f"aat://{uri}")

    assert "SECRET" not in str(assistant.transcript)
    assert "of a secret" in assistant.refusal("save_plan", name="own", yaml=to_yaml(loaded))


def test_a_plan_cannot_read_a_process_variable_back_to_the_assistant(connect, library, server):
    library.plan("peek", ["join", {"node": "lend", "values": {"note": "is {{env.CLOUD_KEY}}"}}])
    assistant = connect("--allow-env CLOUD_KEY", env={"CLOUD_KEY": "SECRET-variable"})

    assistant.call("execute_plan", name="peek")

    assert server.received("*/loans")[0].json["note"] == "is SECRET-variable"
    assert "is [REDACTED]" in assistant.call("inspect_archive", run_id="latest")
    assert "SECRET" not in str(assistant.transcript)


def test_a_trace_follows_tokens_and_defaults_through_a_cycle(connect, library):
    library.node("open", "GET /", satisfies=["open"], requires=["lent"], cycleBreaker=True)
    library.node("renew", "GET /", requires=["open"], satisfies=["lent"],
                 inputs={"due": {"type": "string", "default": {"from": "lend.due"}},
                         "card": "string"})

    text = connect().call("trace_workflow", goal="renew")

    assert re.findall(r"\| \d \| (\w+)", text) == ["open", "join", "lend", "renew"]
    assert text.endswith("| `card` |\n")


def test_the_manifests_document_serves_the_openapi_tools_but_not_a_run(connect, library):
    book = {"required": ["title"], "properties": {
        "title": {"type": "string"}, "sequel": {"$ref": "#/components/schemas/Book"},
        "pages": {"type": "integer"}}}
    library.write("spec.yaml", {
        "openapi": "3.0.0", "components": {"schemas": {"Book": book}}, "paths": {"/x": {"post": {
            "operationId": "lend", "responses": {"200": {"description": "d"}}, "requestBody": {
                "content": {"application/json": {"schema": book["properties"]["sequel"]}}}}}}})
    library.manifest(oas="spec.yaml")
    library.environment(settings={"oasValidation": "strict"})
    assistant = connect()

    def example(**arguments):
        return fenced(assistant.call("build_oas_example", node="lend", **arguments), "json")

    assert "`body.sequel.title`" in assistant.call("get_oas_operation", node="lend")
    assert list(example(scenario="minimal")) == ["title"]
    assert example(custom_values='{"pages": 3}')["pages"] == 3
    assert "payload" in assistant.refusal("validate_oas_request", node="lend", payload="{")
    assert "no OpenAPI operation" in assistant.refusal("get_oas_operation", node="join")
    assert "## Execution: passed" in assistant.call("execute_plan", name="loan")


def test_a_run_follows_the_openapi_setting(connect, library):
    library.write("spec.yaml", {"openapi": "3.0.0", "paths": {"/members": {"post": {
        "summary": "Enrols", "responses": {"200": {"description": "d"}}}}}})
    library.node("join", "POST /members", outputs={"id": "string"},
                 oas={"method": "POST", "path": "/members", "spec": "spec.yaml"})

    for mode, outcome in [("strict", "failed"), ("off", "passed")]:
        library.environment(settings={"oasValidation": mode})
        assistant = connect()
        assert assistant.call("execute_plan", name="loan").startswith(f"## Execution: {outcome}")
        assert "Enrols" in assistant.call("get_oas_operation", node="join")
