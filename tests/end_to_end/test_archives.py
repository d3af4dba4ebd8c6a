"""What a run leaves on disk and prints with --json."""

import base64
import json
import re
import signal

import pytest

from harness import HANG, Reply
from harness.library import build_library

RUN_ID = r"run-\d{8}-\d{6}-[0-9a-f]{8}"
TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)"


@pytest.fixture(autouse=True)
def library(project, server):
    build_library(project, server)


def summary_of(run):
    return json.loads(run.archive_path.with_name("summary.json").read_bytes())


def names_in(directory):
    return sorted(path.name for path in directory.iterdir())


def add_spec(project):
    """findBooks promises a `total` that is a string, which the server breaks."""
    schema = {"type": "object", "properties": {"total": {"type": "string"}}}
    reply = {"200": {"description": "ok", "content": {"application/json": {"schema": schema}}}}
    project.write("openapi.yaml", {
        "openapi": "3.0.3", "info": {"title": "t", "version": "1"},
        "paths": {"/books": {"get": {"operationId": "findBooks", "responses": reply}}}})
    project.graph(oas="openapi.yaml")
    project.node("findBooks", "GET /books", outputs={"bookId": "integer"},
                 extract={"bookId": "books.0.id"}, oas={"operationId": "findBooks"})


def test_the_directory_is_the_flag_then_the_manifest_then_the_default(aat, project):
    assert aat("run plan lend").archive_path.parents[1] == project.path / "_output/runs"
    project.manifest(archives="kept")
    assert aat("run plan lend").archive_path.parents[1] == project.path / "kept"
    assert aat("run plan lend --output here").archive_path.parents[1] == project.path / "here"


def test_an_id_holds_the_local_time_and_a_finished_run_has_two_files(aat):
    run = aat("run plan lend", env={"TZ": "XXX-05:45"}, exit=0)

    directory, metadata = run.archive_path.parent, run.archive["metadata"]
    assert re.fullmatch(RUN_ID, directory.name) and metadata["runId"] == directory.name
    assert names_in(directory) == ["archive.json", "summary.json"]
    utc = int(metadata["timestamp"][11:13]) * 60 + int(metadata["timestamp"][14:16])
    local = int(directory.name[13:15]) * 60 + int(directory.name[15:17])
    assert (local - utc) % (24 * 60) in (344, 345)


def test_files_and_json_are_indented_by_two_spaces(aat):
    run = aat("run plan lend --fuzz loan --json", exit=1)

    for text in (run.stdout, run.archive_path.read_text(),
                 run.archive_path.with_name("summary.json").read_text()):
        assert text == json.dumps(json.loads(text), indent=2, ensure_ascii=False) + "\n"


def test_only_a_run_that_reaches_the_engine_writes_an_archive(aat, project, server):
    project.plan("broken", ["noSuchNode"])
    run = aat("run plan broken --json", exit=2)

    assert not (project.path / "_output").exists()
    assert "noSuchNode" in run.json.pop("error")
    assert run.json == {"outcome": "error", "steps": None, "summary": {
        "total_steps": 0, "passed_steps": 0, "failed_steps": 0, "duration_ms": 0}}
    server.route("GET /books", 409)
    assert aat("run plan lend", exit=1).archive["result"]["outcome"] == "failed"
    server.route("GET /books", {})
    assert aat("run plan lend", exit=2).archive["result"]["outcome"] == "error"


def test_an_archive_that_cannot_be_written_is_only_a_warning(aat, project):
    project.write("taken", b"")
    run = aat("run plan lend --output taken/runs --json", exit=0)

    assert "warning: archive not written" in run.stderr and "taken" in run.stderr
    assert "archive_path" not in run.json


def test_the_archive_holds_the_plan_the_steps_in_order_and_the_result(aat, server):
    run = aat("run plan lend --seed 5", exit=0)

    archive, loan = run.archive, run.step("loan")
    assert list(archive) == ["metadata", "steps", "cleanup", "result"]
    metadata = archive["metadata"]
    assert re.fullmatch(TIME, metadata["timestamp"]) and re.fullmatch(TIME, loan.pop("startTime"))
    assert {key: metadata[key] for key in ("version", "environment", "graphVersion", "seed")} == {
        "version": "1.0.0", "environment": "test", "graphVersion": "1.0.0", "seed": 5}
    assert metadata["toolVersion"] and not {"attempt", "layers", "oasValidation"} & set(metadata)
    assert "values" not in metadata["plan"]["execution"]["steps"][1]
    assert metadata["instantiatedPlan"]["execution"]["steps"][1]["values"]["days"] == {
        "default": 14}
    assert [step["stepId"] for step in archive["steps"]] == ["findBooks", "loan", "verify_getLoan"]
    assert archive["cleanup"][0]["cleanupFor"] == "loan"
    assert archive["result"]["outcome"] == "passed" and "error" not in archive["result"]

    assert isinstance(loan["durationMs"], int)
    assert loan["inputs"] == {"bookId": 7, "days": 14}
    assert (loan["request"]["method"], loan["request"]["url"]) == ("POST", f"{server.url}/loans")
    assert loan["request"]["body"] == {"book": 7, "days": 14}
    assert loan["response"]["body"] == loan["outputs"] == {"loanId": "L1", "due": "2027-03-18"}
    assert loan["displayOutputs"] == [{"label": "Due", "name": "due", "value": "2027-03-18"}]
    assert loan["validation"]["passed"] and loan["validation"]["results"][0]["type"] == "status"
    assert {entry["inputName"]: entry["source"] for entry in loan["resolutions"]}["days"] == (
        "graph_default")


def test_headers_are_joined_and_a_body_is_json_text_or_absent(aat, project, server):
    server.route("GET /text", Reply(200, "plain words", [("X-Tag", "a"), ("X-Tag", "b")]))
    server.route("GET /exact", Reply(200, '{"n": 99999999999999999999, "price": 19.90}'))
    server.route("GET /bytes", Reply(200, b"\xff\x00\xfe"))
    server.route("GET /empty", 204)
    for name in ("text", "exact", "bytes", "empty"):
        project.node(name, f"GET /{name}")
    project.plan("bodies", ["text", "exact", "bytes", "empty"])
    run = aat("run plan bodies", exit=0)

    assert run.step("text")["response"]["headers"]["X-Tag"] == "a, b"
    assert run.step("text")["response"]["body"] == "plain words"
    assert run.step("exact")["response"]["body"]["n"] == 99999999999999999999
    assert '"price": 19.90' in run.archive_path.read_text()
    binary = run.step("bytes")["response"]
    assert binary["body"] == "\ufffd\x00\ufffd"
    assert base64.b64decode(binary["bodyBase64"]) == b"\xff\x00\xfe"
    assert "body" not in run.step("empty")["response"]


def test_only_the_body_of_a_case_that_was_as_expected_is_cut(aat, server):
    long = "x" * (1024 * 1024 + 10)
    server.route("POST /loans", lambda request: Reply(
        {14: 201, 28: 500}.get(request.json["days"], 400),
        {"loanId": "L1", "due": "", "padding": long}))
    run = aat("run plan lend --fuzz loan --fuzz-case days.at-max,days.above-max", exit=1)

    for kept in ("loan", "loan__fuzz_days_at_max"):
        assert run.step(kept)["response"]["body"]["padding"] == long
    cut = run.step("loan__fuzz_days_above_max")["response"]
    assert cut["bodyCut"] and len(cut["body"]) == 1024 * 1024 < cut["bodyBytes"]


def test_a_case_has_a_fuzz_record_in_the_archive_the_summary_and_the_json(aat):
    run = aat("run plan lend --fuzz loan --json "
              "--fuzz-case days.at-min,days.at-max,days.below-min,body.extra-property", exit=1)

    records = [step["fuzz"] for step in run.archive["steps"] if "fuzz" in step]
    assert records[0] == {"id": "days.at-min", "target": "loan", "mode": "positive",
                          "strategy": "at-min", "input": "days", "value": 1}
    assert (records[1]["finding"], records[1]["fails"]) == ("server-error", True)
    assert records[2]["finding"] == "accepted-invalid" and "fails" not in records[2]
    assert (records[3]["input"], records[3]["value"]) == ("", None)
    assert records[3]["patch"] == [
        {"where": "body", "path": "aatFuzzExtra", "op": "set", "value": "x"}]
    counts = {"cases": 4, "findings": {"accepted-invalid": 1, "ok": 2, "server-error": 1},
              "failing": 1}
    assert summary_of(run)["fuzz"] == run.json["fuzz"] == counts
    assert summary_of(run)["fuzzCases"] == records
    failing = [step for step in run.json["steps"] if not step["passed"]]
    assert [(step["name"], step["error"]) for step in failing] == [
        ("loan__fuzz_days_at_max", "server-error")]
    planned = run.archive["metadata"]["instantiatedPlan"]["execution"]["steps"]
    assert "loan__fuzz_days_at_max" in [step.get("id") for step in planned]


def test_a_stale_answer_is_kept_in_each_documents_own_spelling(aat, project, server):
    project.graph(errorDetection=[
        {"path": "expired", "rule": "exists", "status": 400, "stale": True}])
    server.route("POST /renew", {}, 400, {"expired": True}, 400)
    project.node("renew", "POST /renew", body='{"loan": "{{loanId}}", "days": {{days}}}', inputs={
        "loanId": {"type": "string", "default": {"from": "openLoan.loanId"}},
        "days": {"type": "integer", "default": 7}})
    project.plan("renew", ["findBooks", "openLoan", "renew"])
    run = aat("run plan renew --fuzz renew --fuzz-case days.fraction,days.overflow --json", exit=0)

    archived, printed = run.archive["steps"][-1]["fuzz"], run.json["steps"][-1]["fuzz"]
    assert archived["setup"] == printed["setup"] == "rebuilt"
    assert archived["stale"]["bodyError"]["rulePath"] == "expired"
    assert printed["stale"]["body_error"]["rule_path"] == "expired"


def test_counts_cover_setup_copies_and_not_cleanup(aat, project, server):
    server.route("POST /renew", Reply(200, {}))
    project.node("renew", "POST /renew", body='{"loan": "{{loanId}}", "again": {{again}}}', inputs={
        "loanId": {"type": "string", "default": {"from": "openLoan.loanId"}},
        "again": {"type": "boolean", "default": True}})
    project.plan("renew", ["findBooks", "openLoan", "renew"])
    run = aat("run plan renew --fuzz renew --fuzz-case again.true,again.false --json", exit=0)

    names = [step["name"] for step in run.json["steps"]]
    assert names[3:] == ["openLoan__renew__fuzz_again_true", "renew__fuzz_again_true",
                         "openLoan__renew__fuzz_again_false", "renew__fuzz_again_false"]
    assert run.step(names[3])["fuzzSetup"] == names[4] and "fuzz" not in run.json["steps"][3]
    assert len(run.json["cleanup"]) == 3
    assert [step["stepId"] for step in run.archive["cleanup"]] == [
        "closeLoan", "closeLoan_2", "closeLoan_3"]
    assert (summary_of(run)["stepCount"], summary_of(run)["copyCount"]) == (7, 2)
    assert run.json["summary"]["total_steps"] == 5
    assert summary_of(run)["fuzz"]["setup"] == {"fresh": 2}


@pytest.mark.parametrize("keys, title", [
    ({"metadata": {"prompt": "P"}, "intent": {"description": "D", "goal": "findBooks"}}, "P"),
    ({"intent": {"description": "D", "goal": "findBooks"}}, "D"),
    ({"intent": {"goal": "findBooks"}}, "findBooks"),
    ({}, None),
])
def test_the_plan_name_is_the_prompt_the_description_or_the_goal(aat, project, keys, title):
    project.plan("titled", ["findBooks"], **keys)
    assert summary_of(aat("run plan titled", exit=0)).get("planName") == title


@pytest.mark.parametrize("reply, step, error", [
    (409, {}, "status 409"),
    ({"state": "late"}, {"assertions": [{"type": "fieldExists", "path": "fine"}]}, None),
    ({"state": "open"}, {"expectFailure": {"status": [404]}}, "200"),
    ({"state": "open", "error": "no"}, {}, "error"),
    ({}, {}, "state"),
])
def test_each_way_in_which_a_step_fails_is_counted(aat, project, server, reply, step, error):
    project.graph(errorDetection=[{"path": "error", "rule": "exists"}])
    server.route("GET /loans/*", reply)
    project.plan("read", ["findBooks", {"node": "getLoan", "values": {"loanId": "L1"}, **step}])
    run = aat("run plan read --json")

    summary, failed = summary_of(run), run.json["steps"][1]
    assert (summary["stepCount"], summary["passedCount"], summary["failedCount"]) == (2, 1, 1)
    assert not failed["passed"] and run.json["summary"]["failed_steps"] == 1
    if error:
        assert error in failed["error"]
    else:
        assert failed["assertions_failed"] == 1
        assert failed["failed_assertions"][0].startswith("fieldExists: ")


def test_spec_violations_are_counted_over_iterations(aat, project, server):
    add_spec(project)
    pages = [{"books": [{"id": number}], "total": 1} for number in (1, 2, 7)]
    server.route("GET /books", *pages)
    project.plan("poll", [{"node": "findBooks",
                           "repeat": {"until": "bookId == 7", "interval": "1ms"}}])
    run = aat("run plan poll --json", exit=0)

    assert run.archive["metadata"]["oasValidation"] == "auto"
    assert summary_of(run)["issues"] == run.json["summary"]["issues"] == {"oas": 3}
    oas = summary_of(run)["oas"]
    assert (oas["mode"], oas["validatedResponses"], oas["violations"]) == ("auto", 3, 3)
    assert summary_of(aat("run plan poll --oas-validate off", exit=0))["oas"] == {
        "mode": "off", "validatedRequests": 0, "validatedResponses": 0, "violations": 0}


def test_the_json_document_of_a_run(aat):
    run = aat("run plan lend --json", exit=0)

    assert list(run.json) == ["outcome", "steps", "cleanup", "summary", "archive_path"]
    step = run.json["steps"][1]
    assert isinstance(step.pop("duration_ms"), int)
    assert step == {
        "name": "loan", "node": "openLoan", "status": 201, "passed": True, "retries": 0,
        "assertions_passed": 1, "assertions_failed": 0,
        "display_outputs": [{"label": "Due", "name": "due", "value": "2027-03-18"}]}
    assert run.json["cleanup"][0]["cleanup_for"] == "loan"
    assert run.json["archive_path"].endswith("/archive.json")


def test_the_seed_is_in_the_json_only_if_it_decided_something(aat):
    assert "seed" not in aat("run plan lend --seed 9 --json").json
    assert aat("run plan lend --seed 9 --fuzz loan --fuzz-cases 1 --json").json["seed"] == 9


def test_the_state_in_the_json_keeps_its_own_keys(aat):
    run = aat("run plan lend --stop-after loan --dump-state - --json", exit=0)

    assert run.json["stopped_at"] == run.json["state"]["stoppedAt"] == "loan"
    assert run.json["state"]["values"]["loan.loanId"] == "L1"


def test_earlier_attempts_are_kept_beside_the_last(aat, server):
    server.route("GET /loans/*", 409, {"state": "open"})
    run = aat("run plan lend --retries 2 --json", exit=0)

    directory = run.archive_path.parent
    assert names_in(directory) == ["archive.json", "attempt-01.json", "summary.json"]
    first = json.loads((directory / "attempt-01.json").read_bytes())
    assert (first["metadata"]["attempt"], first["result"]["outcome"]) == (1, "failed")
    assert (summary_of(run)["attempt"], summary_of(run)["totalAttempts"]) == (2, 3)
    assert (run.json["attempts"], run.json["retried"]) == (2, True)
    assert aat("run show latest --json").json["other_attempts"] == ["attempt-01.json"]
    assert "FAILED" in aat("run show", directory / "attempt-01.json", exit=0).stdout


def test_a_batch_lists_its_runs_as_scheduled_and_then_the_skipped(aat, project, server):
    project.layer("short", {"openLoan.days": 3})
    project.plan("a/slow", ["findBooks"])
    project.plan("fails", [{"node": "getLoan", "values": {"loanId": "gone"}}])
    server.route("GET /loans/gone", 404)
    run = aat("run batch --layer-group short --parallel 3 --seed 4 --json", exit=1)

    metadata, runs = run.archive["metadata"], run.archive["runs"]
    assert re.fullmatch(RUN_ID.replace("run", "batch"), metadata["batchId"])
    assert (metadata["source"], metadata["layerGroups"], metadata["seed"]) == (
        "all", [["short"]], 4)
    assert [(entry["planName"], entry["permutation"], entry["outcome"]) for entry in runs] == [
        ("a/slow", "(base)", "passed"), ("fails", "(base)", "failed"),
        ("lend", "(base)", "passed"), ("lend", "short", "passed"),
        ("a/slow", "short", "skipped"), ("fails", "short", "skipped")]
    assert (runs[4]["runId"], runs[4]["skipped"], runs[4]["duplicateOf"]) == (
        "", True, "a/slow [(base)]")
    assert names_in(run.archive_path) == ["batch.json", *sorted(r["runId"] for r in runs[:4])]
    result = run.archive["result"]
    del result["totalDurationMs"], run.json["summary"]["duration_ms"]
    assert result == {"outcome": "failed", "totalRuns": 6, "passedRuns": 3, "failedRuns": 1,
                      "errorRuns": 0, "skippedRuns": 2}
    assert run.json["summary"] == {"total_plans": 6, "passed_plans": 3, "failed_plans": 1,
                                   "error_plans": 0, "skipped_plans": 2}
    assert run.json["batch_id"] == metadata["batchId"] and run.json["seed"] == 4
    assert run.json["runs"][1]["failed_steps"] == 1 and "404" in run.json["runs"][1]["error"]
    assert run.json["runs"][5]["duplicate_of"] == "fails [(base)]"


def test_a_batch_that_cannot_start_says_why_in_its_json(aat):
    run = aat("run batch nothing-here --json", exit=2)

    assert (run.json["outcome"], run.json["runs"]) == ("error", [])
    assert "nothing-here" in run.json["error"]


@pytest.mark.parametrize("command", ["run plan lend", "run batch"])
def test_a_killed_run_is_read_from_its_journal(aat, project, server, command):
    server.route("GET /loans/*", HANG)
    running = aat.start(command)
    server.wait_for("GET /loans/*")
    running.process.send_signal(signal.SIGKILL)
    running.finish()
    [journal] = project.path.rglob("journal.jsonl")
    with journal.open("a") as file:
        file.write('{"step":{"stepId":"half a li')

    shown = aat("run show latest", exit=0).stdout
    assert "ABORTED" in shown and "killed" in shown and re.search(r"2  loan +openLoan +201", shown)
    assert '"loanId":"L1"' in aat("run show latest --outputs", exit=0).stdout
    [top] = (project.path / "_output/runs").iterdir()
    assert aat("run show --json", top.name, exit=0).json["outcome"] == "aborted"
    assert "ABORTED" in aat("report --report markdown=-", top.name, exit=0).stdout
