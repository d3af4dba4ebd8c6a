"""`aat run plan` and `aat run batch`: their flags, what they print, and checkpoints."""

import json
import re
import signal
import threading

import pytest

from harness import HANG, Reply

SECRET = "a-secret-token"


@pytest.fixture
def library(project, server):
    server.route("GET /books", {"id": 3}).route("DELETE /loans/*", 204)
    server.route("POST /loans", Reply(201, {"loanId": "L1", "due": "2027-03-18"}))
    server.route("GET /loans/*", {"state": "open"})
    project.node("findBook", "GET /books", outputs={"id": "integer"})
    project.node("openLoan", "POST /loans", body='{"book": {{book}}}',
                 inputs={"book": {"type": "integer", "default": {"from": "findBook.id"}}},
                 outputs={"loanId": "string", "due": {"type": "date", "display": "Due"}},
                 cleanup={"node": "closeLoan", "when": 'due != ""'})
    project.node("getLoan", "GET /loans/{{loanId}}", inputs={"loanId": "string"},
                 outputs={"state": "string"})
    project.node("closeLoan", "DELETE /loans/{{loanId}}", inputs={"loanId": "string"})
    project.plan("lend", ["findBook", {"id": "loan", "node": "openLoan", "retry": {"max": 1}}],
                 verification=[{"node": "getLoan"}])
    return project


def masked(text):
    text = re.sub(r"\b(\d+ms|\d+\.\ds)\b", "T", text)
    return re.sub(r"(run|batch)-\d{8}-\d{6}-[0-9a-f]{8}", r"\1-ID", text)


def test_a_plan_is_a_path_or_a_name_in_the_plan_directories(aat, library):
    library.plan("deep/find", ["findBook"])
    library.write("more/other.yml", {"execution": {"steps": [{"node": "findBook"}]}})
    library.write("lend", {"execution": {"steps": [{"node": "findBook"}]}})
    library.manifest(plans=["plans", "more"])
    for name, steps in {"lend": 1, "lend.yaml": 3, "deep/find": 1, "other": 1}.items():
        assert len(aat("run plan --json", name, exit=0).json["steps"]) == steps
    assert 'did you mean "deep/find"' in aat("run plan find", exit=2).stderr


def test_a_batch_filter_picks_whole_path_segments(aat, library):
    for name in ("deep/a", "deep/er/b", "deeper/c"):
        library.plan(name, ["findBook"])
    for argument, names in {"deep": ["deep/a", "deep/er/b"], "deep/a.yaml": ["deep/a"],
                            library.path / "plans/deep": ["a", "er/b"]}.items():
        runs = aat("run batch --json", argument, exit=0).json["runs"]
        assert [run["plan_name"] for run in runs] == names
    assert "no plans found" in aat("run batch dee", exit=2).stderr


def test_flags_stand_in_for_the_manifest(aat, library, make_server):
    (library.path / "aat-project.yaml").unlink()
    other = make_server().route("/books", {"id": 8})
    run = aat("run plan plans/lend.yaml --graph graph.yaml --templates=templates --env-config "
              f"env.yaml --output kept --override findBook={other.url}", exit=0)
    assert run.archive_path.parent.parent == library.path / "kept"
    assert (other.lines, run.step("loan")["inputs"]) == (["GET /books"], {"book": 8})


def test_retries_run_the_whole_plan_again(aat, library, server):
    server.route("GET /loans/*", 404, {"state": "open"})
    run = aat("run plan lend --retries 3 --quiet", exit=0)
    assert masked(run.stdout) == ("PASSED (3/3 steps) (2 attempts)\n"
                                  "Archive: _output/runs/run-ID/archive.json\n")
    assert server.lines[:4] == server.lines[4:]
    assert server.requests[4].received_at - server.requests[3].received_at >= 2
    assert json.loads(run.archive_path.with_name("attempt-01.json").read_text())["result"][
        "outcome"] == "failed"


def test_retries_leave_alone_a_run_that_could_not_start(aat, library, server):
    library.environment(auth={
        "type": "oauth2", "tokenUrl": server.url + "/token", "grantType": "client_credentials",
        "credentials": {name: {"source": "literal", "value": SECRET}
                        for name in ("clientId", "clientSecret")}})
    document = aat("run plan lend --retries 3 --json", exit=2).json
    assert (document["outcome"], document["steps"]) == ("error", None)
    assert server.lines == ["POST /token"]


@pytest.fixture
def specified(library):
    def answers(required):
        content = {"application/json": {"schema": {"type": "object", "required": [required]}}}
        return {"default": {"description": "d", "content": content}}

    parameters = [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}]
    info = {"title": "t", "version": "1"}
    library.write("spec.yaml", {"openapi": "3.0.3", "info": info, "paths": {
        "/notes": {"post": {"operationId": "note", "responses": answers("ok")}},
        "/notes/{id}": {"parameters": parameters,
                        "get": {"operationId": "poll", "responses": answers("ok")},
                        "delete": {"operationId": "drop", "responses": answers("ok")}}}})
    library.graph(oas="spec.yaml")
    library.node("note", "POST /notes", outputs={"id": "string"}, oas={"operationId": "note"},
                 cleanup="drop")
    library.node("drop", "DELETE /notes/{{id}}", inputs={"id": "string"},
                 oas={"operationId": "drop"}, cleanup="findBook")
    library.node("poll", "GET /notes/1", outputs={"done": "boolean"}, oas={"operationId": "poll"})
    library.plan("note", ["note"])
    return library


def test_a_spec_violation_warns_or_fails_as_the_mode_says(aat, specified, server):
    server.route("/notes*", {"id": "1"})
    warned = aat("run plan note", exit=0).stdout
    assert re.search(r"\] note +200  \S+  OAS: 1 warning\(s\)\n", warned)
    assert "\nOAS: 2 warning(s)\n" in warned
    assert "OAS" not in aat("run plan note --oas-validate off", exit=0).stdout
    specified.environment(settings={"oasValidation": "strict"})
    document = aat("run plan note --json", exit=1).json
    assert [(step["name"], step["passed"]) for step in document["steps"] + document["cleanup"]] == [
        ("note", False), ("drop", False), ("findBook", True)]


def test_strict_mode_spares_a_negative_step_but_no_request_of_a_repeat(aat, specified, server):
    server.route("POST /notes", Reply(400, {}))
    server.route("GET /notes/1", {"done": False}, {"done": True, "ok": 1})
    specified.plan("p", [{"node": "note", "expectFailure": {"status": [400]}},
                         {"node": "poll", "repeat": {"until": "done", "interval": "0"},
                          "assertions": [{"type": "schema"}]}])
    run = aat("run plan p --oas-validate strict --json", exit=1)
    assert [step["passed"] for step in run.json["steps"]] == [True, False]
    assert run.step("poll")["validation"]["results"][0] == {
        "type": "schema", "passed": True, "message": "the response fits its schema"}


def test_a_spec_that_does_not_load_stops_only_a_strict_run(aat, specified, server):
    specified.write("spec.yaml", "openapi: [")
    assert "spec.yaml" in aat("run plan lend", exit=0).stderr
    sent = len(server.requests)
    aat("run plan lend --oas-validate strict", exit=2)
    assert len(server.requests) == sent


def test_a_batch_seed_fixes_the_order_and_each_runs_seed(aat, library):
    for name in "abcdefg":
        library.plan(name, ["findBook"])

    def seeds(flags):
        return [(run["planName"], run["seed"]) for run in aat(f"run batch {flags}").archive["runs"]]

    shuffled = seeds("--shuffle --seed 5")
    assert shuffled == seeds("--shuffle --seed 5 --parallel 3") != sorted(shuffled)
    assert seeds("c --seed 5")[0] in shuffled and seeds("c --seed 6")[0] not in shuffled
    assert len({seed for _, seed in shuffled}) == 8


@pytest.mark.parametrize("sent, answer", [(signal.SIGINT, HANG),
                                          (signal.SIGTERM, Reply(429, {}, {"Retry-After": "60"}))])
def test_an_interrupt_cancels_the_step_and_cleans_up(aat, library, server, sent, answer):
    server.route("GET /loans/*", answer)
    running = aat.start("run plan lend")
    server.wait_for("GET /loans/*")
    running.process.send_signal(sent)
    run = running.finish(exit=130, timeout=25)
    assert "aat: interrupted, writing partial results...\n" in run.stderr
    assert "\nABORTED (" in run.stdout and run.archive["result"]["outcome"] == "aborted"
    assert server.lines[-1] == "DELETE /loans/L1"


def test_a_second_interrupt_stops_the_cleanup_and_names_what_is_left(aat, library, server):
    server.route("/loans/*", HANG)
    running = aat.start("run plan lend")
    for request in ("GET /loans/*", "DELETE /loans/*"):
        server.wait_for(request)
        running.process.send_signal(signal.SIGINT)
    assert "what loan made: closeLoan" in running.finish(exit=130, timeout=25).output


def test_an_interrupted_batch_records_the_plans_that_it_had_not_started(aat, library, server):
    library.plan("z", ["findBook"])
    server.route("GET /loans/*", HANG)
    running = aat.start("run batch")
    server.wait_for("GET /loans/*")
    running.process.send_signal(signal.SIGINT)
    runs = running.finish(exit=130).archive["runs"]
    assert [(run["outcome"], bool(run["runId"])) for run in runs] == [
        ("aborted", True), ("aborted", False)]


def test_the_output_of_a_passing_run(aat, library, server):
    server.route("POST /loans", 503, Reply(201, {"loanId": "L1", "due": "2027-03-18"}))
    assert masked(aat("run plan lend", exit=0).stdout).endswith("""\
aat: executing plan (3 steps)...

  [1/3] findBook             200  T
  [2/3] loan (openLoan)      201  T  retried 1x: transient
        Due: 2027-03-18
  [3/3] verify_getLoan       200  T

  cleanup:
    closeLoan              204  T

PASSED (3/3 steps, T)
Archive: _output/runs/run-ID/archive.json
""")


def test_marks_labels_and_skipped_cleanups(aat, library, server):
    server.route("POST /loans", *(Reply(201, {"loanId": loan, "due": due})
                                  for loan, due in [("L1", "soon"), ("L2", "")]))
    issue = {"until": "2999-01-01", "reason": "slow"}
    library.plan("p", [
        {"id": "a_rather_long_step_identifier", "node": "findBook", "knownIssue": issue},
        {"id": "loan", "node": "openLoan"}, {"id": "second", "node": "openLoan"},
        {"id": "close", "node": "closeLoan", "values": {"loanId": "L1"}},
        {"node": "getLoan", "values": {"loanId": "L2"}, "knownIssue": issue,
         "repeat": {"until": 'state == "x"', "interval": "0", "max": 2}},
        *({"id": f"s{i}", "node": "findBook"} for i in range(5))])
    output = masked(aat("run plan p", exit=0).stdout)
    for line in [
        "  [ 1/10] a_rather_long_step_~ 200  T  known issue passing again\n",
        "  [ 5/10] getLoan              200  T  2 requests, stopped: max  ASSERTIONS FAILED  "
        "known issue until 2999-01-01\n          repeat: ",
        'skipped: when due != "" is false (for second)\n',
        "skipped: released by close (for loan)\n",
        "PASSED (10/10 steps, T)  1 known issue\n",
    ]:
        assert line in output


def test_the_output_of_a_failure_and_of_an_error(aat, library, server):
    server.route("POST /loans", 409)
    assert '\nFAILED: step "loan" (openLoan) returned status 409\n' in aat(
        "run plan lend", exit=1).stdout
    assert aat("run plan lend --quiet", exit=1).stdout.startswith(
        'FAILED: step "loan" (openLoan) returned status 409\nArchive: ')
    server.route("GET /books", {})
    output = aat("run plan lend", exit=2).stdout
    assert "  [1/3] findBook             ERROR: " in output
    assert '\nERROR: step "findBook": ' in output


def test_the_output_and_exit_code_of_a_batch(aat, library):
    library.plan("failing", [{"node": "findBook", "expectFailure": {"status": [404]}}])
    output = masked(aat("run batch", exit=1).stdout)
    for line in ["  ── lend (3 steps) [plan 2/2] ──\n    [1/3] findBook ",
                 "  ── lend: PASSED (3 steps, T) [plan 2/2] ──\n",
                 "  ── failing: FAILED (T) [plan 1/2] ──\n"]:
        assert line in output
    assert output.endswith("Batch: 1/2 PASSED, 1 FAILED (T)\nArchive: _output/runs/batch-ID\n")
    library.plan("wrong", ["nothing"])
    lines = masked(aat("run batch --quiet", exit=2).stdout).splitlines()
    assert [line.split(": ")[:2] for line in lines[:4]] == [
        ["failing", "FAILED"], ["lend", "PASSED"], ["wrong", "ERROR"],
        ["Batch", "1/3 PASSED, 1 FAILED, 1 ERROR"]]


@pytest.mark.threads
def test_parallel_plans_run_at_once(aat, library, server):
    together = threading.Barrier(3, timeout=30)
    server.route("GET /books", lambda _: {"id": together.wait()})
    for name in "abc":
        library.plan(f"three/{name}", ["findBook"])
    output = masked(aat("run batch three --parallel 3", exit=0).stdout)
    assert re.findall(r"\[(\d)/3\]  three/\w +PASSED \(1 steps?, T\)", output) == ["1", "2", "3"]


def test_a_checkpoint_skips_the_rest_and_all_cleanup(aat, library, server):
    for name in ("verify_getLoan", "openLoan", "closeLoan"):
        assert "not a main step" in aat("run plan lend --stop-after", name, exit=2).stderr
    assert server.lines == []
    assert '\nSTOPPED at "loan" (' in aat("run plan lend --stop-after loan", exit=0).stdout
    assert server.lines == ["GET /books", "POST /loans"]
    library.plan("p", ["findBook", {"node": "openLoan", "assertions": [
        {"type": "status", "expect": 200}]}])
    assert aat("run plan p --stop-after openLoan --json", exit=1).json["cleanup"]


@pytest.fixture
def authenticated(library):
    library.environment(auth={"type": "bearer",
                              "credentials": {"token": {"source": "literal", "value": SECRET}}})
    return library


def test_the_state_is_dumped_to_a_private_file(aat, authenticated, server, make_server):
    other = make_server().route("/loans", {"loanId": "L9", "due": "x"})
    aat(f"run plan lend --stop-after loan --dump-state s.json --override openLoan={other.url}",
        exit=0)
    file = authenticated.path / "s.json"
    assert file.stat().st_mode & 0o777 == 0o600
    state = json.loads(file.read_text())
    steps = state.pop("steps")
    assert state == {"version": "1", "redacted": True, "outcome": "stopped", "stoppedAt": "loan",
                     "baseUrl": server.url, "auth": {"headers": {"Authorization": "[REDACTED]"}},
                     "values": {"findBook.id": 3, "loan.loanId": "L9", "loan.due": "x"}}
    assert steps[1] == {
        "stepId": "loan", "node": "openLoan", "baseUrl": other.url, "inputs": {"book": 3},
        "headers": {"Authorization": "[REDACTED]", "Content-Type": "application/json"},
        "outputs": {"loanId": "L9", "due": "x"}}
    assert "warning" in aat("run plan lend --dump-state s.json/below", exit=0).stderr


def test_the_state_on_stdout(aat, authenticated):
    run = aat("run plan lend --dump-state - --dump-state-secrets", exit=0)
    assert run.json["auth"]["headers"]["Authorization"] == f"Bearer {SECRET}"
    assert not run.json["redacted"] and "PASSED" in run.stderr and "warning" in run.stderr
    assert aat("run plan lend --dump-state - --json", exit=0).json["state"]["outcome"] == "passed"
    assert "needs --dump-state" in aat("run plan lend --dump-state-secrets", exit=2).stderr
