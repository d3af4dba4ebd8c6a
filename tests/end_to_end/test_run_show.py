"""`aat run show`: naming a run, and each of its views."""

import json
import re
import shutil
import subprocess

import pytest

from harness import Reply
from harness.library import BOOKS, build_library


@pytest.fixture(autouse=True)
def library(project, server):
    build_library(project, server)


def steady(text):
    """Times vary, and with them the width of their column."""
    return re.sub(r" +(\d+ms|\d+\.\ds|TIME)", " T", text)


def test_every_kind_of_reference_names_its_run(aat, project):
    alone = aat("run plan lend").archive_path
    project.plan("nested/books", ["findBooks"])
    batch = aat("run batch --json")
    first, last = (entry["runId"] for entry in batch.archive["runs"])
    name = batch.archive_path.name
    aat("export", alone.parent.name, "copy.aar", exit=0)

    def shown(reference, **options):
        document = aat("run show --json", reference, exit=0, **options).json
        return document.get("run") or document["batch"]

    assert shown("latest") == shown(last) == shown(f"{name}/nested/books") == f"{name}/{last}"
    assert shown(f"{name}/{first}") == shown(f"{name}/lend") == f"{name}/{first}"
    assert shown(alone.parent.name) == shown(alone.parent) == shown(alone) == alone.parent.name
    assert shown(name) == shown(batch.archive_path / "batch.json") == name
    assert shown("copy.aar") == shown(project.path / "copy.aar", cwd="/") == "copy"


def test_what_is_unknown_is_refused_with_what_exists(aat, project):
    assert "there are no runs" in aat("run show latest", exit=2).stderr
    project.layer("short", {"openLoan.days": 3})
    name = aat("run batch --layer-group short").archive_path.name

    for arguments, listed in [
        ("run-nope", name),
        (f"{name}/nope", "lend [short]"),
        (f"{name}/lend", "ran 2 times"),
        (f"{name} --step loan", f"{name}/PLAN"),
        ("latest --step nope", "findBooks, loan, verify_getLoan, closeLoan"),
        ("latest --step findBooks --path book", "has the keys books, total"),
        ("latest --step findBooks --path books.5.id", '"books" is an array of 2 items'),
        ("latest --path nope", "of any step"),
        ("latest --step findBooks --request", "has no request body"),
        ("latest --step loan --iteration 2", "does not repeat"),
        ("latest --shape", "--shape needs --step"),
        ("latest --iteration 1", "--iteration needs --step"),
        ("latest --curl", "--curl needs --step"),
        ("latest --compact", "--compact needs --json"),
        ("latest --step loan --shape --compact", "--compact needs --json"),
        ("latest --request --response", "only one of"),
    ]:
        run = aat(f"run show {arguments}", exit=2)
        assert listed in run.stderr and not run.stdout, run


def test_the_overview_of_a_run_and_that_it_only_reads(aat, project):
    run = aat("run plan lend --seed 3 --fuzz loan --fuzz-case days.at-max,days.below-min", exit=1)
    run.archive_path.with_name("summary.json").unlink()
    name = run.archive_path.parent.name

    assert steady(aat("run show latest", exit=0).stdout) == f"""\
{name}  FAILED T
plan: Lend a book
archive: _output/runs/{name}/archive.json
seed: 3
Fuzz: 2 cases: 1 server-error, 1 accepted-invalid
  server-error     days.at-max  days=28 -> 500
  accepted-invalid days.below-min  days=0 -> 201
error: fuzzing found 1 server-error

  #  STEP                       NODE       STATUS  RESULT T  OUTPUTS
  1  findBooks                  findBooks     200  pass T  bookId
  2  loan                       openLoan      201  pass T  due, loanId
  4  loan__fuzz_days_at_max     openLoan      500  FAIL T  server-error
  5  loan__fuzz_days_below_min  openLoan      201  pass T  accepted-invalid

verification:
  3  verify_getLoan             getLoan       200  pass T  state

cleanup:
  1  closeLoan                  closeLoan     204  pass T  for loan__fuzz_days_below_min
  2  closeLoan_2                closeLoan     204  pass T  for loan
"""
    document = aat("run show latest --json --compact", exit=0)
    assert document.stdout.count("\n") == 1
    assert [record["id"] for record in document.json["fuzz_findings"]] == [
        "days.at-max", "days.below-min"]
    row = document.json["steps"][2]
    del row["duration_ms"]
    assert row == {"index": 3, "step_id": "verify_getLoan", "node": "getLoan", "status": 200,
                   "passed": True, "outputs": ["state"], "verification": True}
    assert [path.name for path in run.archive_path.parent.iterdir()] == ["archive.json"]


def test_the_overview_has_known_issues_and_skipped_cleanup(aat, project):
    project.plan("known", [
        {"node": "findBooks", "assertions": [{"type": "status", "expect": 201}],
         "knownIssue": {"until": "2999-01-01", "reason": "says 200"}},
        "openLoan", {"node": "closeLoan", "values": {"loanId": {"from": "openLoan.loanId"}}}])
    aat("run plan known", exit=0)

    shown = aat("run show latest", exit=0).stdout
    assert "closeLoan  skipped: released by closeLoan (for openLoan)" in shown
    assert "findBooks: says 200 (until 2999-01-01)" in shown
    document = aat("run show latest --json").json
    assert document["cleanup_skipped"][0]["released_by"] == "closeLoan"
    assert document["known_issues"][0]["stepId"] == "findBooks"


def test_the_overview_of_a_batch(aat, project, server):
    server.route("DELETE /loans/L2", 409)
    project.plan("more", ["findBooks", "openLoan"])
    batch = aat("run batch --json", exit=0)
    second = batch.archive["runs"][1]["runId"]

    shown = aat("run show", batch.json["batch_id"], exit=0).stdout
    assert "runs: 2/2 PASSED" in shown and re.search(rf"2  {second}  more  PASSED +2/2", shown)
    assert re.search(r"closeLoan +2 +1 +0 +0", shown)
    document = aat("run show --json", batch.json["batch_id"]).json
    assert (document["total_runs"], document["passed_runs"], document["error_runs"]) == (2, 2, 0)
    assert document["cleanup"] == [
        {"node": "closeLoan", "ran": 2, "failed": 1, "skipped_released": 0, "skipped_when": 0}]
    assert document["cleanup_failures"] == [{"run": second, "step": "closeLoan", "status": 409,
                                             "node": "closeLoan", "cleanup_for": "openLoan"}]


def test_a_batch_counts_each_cleanup_that_a_stored_one_stands_for(aat, server):
    server.route("DELETE /loans/*", 404)
    batch = aat("run batch --json", exit=0)
    [path] = aat.cwd.glob("**/batch-*/*/archive.json")
    archive = json.loads(path.read_text())
    archive["cleanup"][0].update(abridged=True, times=5)
    path.write_text(json.dumps(archive))

    [counts] = aat("run show --json", batch.json["batch_id"]).json["cleanup"]

    assert (counts["ran"], counts["failed"]) == (5, 5)


def test_one_step_by_its_id_its_node_or_its_case(aat, server):
    aat("run plan lend", exit=0)

    shown = aat("run show latest --step loan", exit=0).stdout
    assert steady(shown).startswith(
        f"step loan (openLoan)\nPOST {server.url}/loans\nstatus 201  pass T\n")
    assert re.search(r"bookId +7 +\w+ findBooks.bookId\n +days +14 +graph_default\n", shown)
    assert 'loanId  "L1"' in shown and re.search(r"assertions:\n  pass  status", shown)
    assert "request body:  23 bytes" in shown
    step = aat("run show latest --step openLoan --json", exit=0).json
    assert {key: step[key] for key in ("step_id", "method", "status", "passed", "inputs")} == {
        "step_id": "loan", "method": "POST", "status": 201, "passed": True,
        "inputs": {"bookId": 7, "days": 14}}
    assert aat("run show latest --step closeLoan --json").json["cleanup"] is True

    aat("run plan lend --fuzz loan", exit=1)
    assert "one of these steps: loan, " in aat("run show latest --step openLoan", exit=2).stderr
    case = aat("run show latest --step days.at-max", exit=0).stdout
    assert re.search(r"sent: +days=28\nfinding: +server-error\n", case)


def test_each_part_is_json_and_a_path_selects_in_it(aat):
    aat("run plan lend", exit=0)

    def part(arguments):
        return aat(f"run show latest --step {arguments}", exit=0)

    assert part("findBooks --response").stdout == json.dumps(BOOKS, indent=2) + "\n"
    assert part("findBooks --path books.#.title --compact").stdout == '["Emma","Walden"]\n'
    assert part("findBooks --path $.books[1].id").json == 8
    assert part("loan --request").json == {"book": 7, "days": 14}
    assert part("loan --inputs --path days").json == 14
    assert part("loan --outputs").json == {"due": "2027-03-18", "loanId": "L1"}
    assert [entry["inputName"] for entry in part("loan --resolutions").json] == ["bookId", "days"]

    assert aat("run show latest --inputs", exit=0).stdout == (
        'loan            {"bookId":7,"days":14}\n'
        'verify_getLoan  {"loanId":"L1"}\n'
        'closeLoan       {"loanId":"L1"}\n')
    assert aat("run show latest --path state --json", exit=0).json == [
        {"step_id": "verify_getLoan", "node": "getLoan", "value": "open"}]


def test_a_shape_merges_array_elements_and_a_long_part_is_cut(aat, server):
    server.route("GET /loans/*", {"state": "é" * 40000})
    aat("run plan lend", exit=0)

    assert aat("run show latest --step findBooks --shape", exit=0).stdout == """\
books           array   2 items
books.#         object
books.#.id      number  7
books.#.title   string  "Emma"
books.#.tags    array   0 to 1 items
books.#.tags.#  string  "novel"
books.#.lent    null    (in 1 of 2)
total           number  2
"""
    cut = aat("run show latest --step getLoan --path state", exit=0)
    assert cut.stdout == '"' + "é" * 32767 + "\n" and "--max-bytes 0" in cut.stderr
    assert aat("run show latest --step getLoan --path state --max-bytes 5").stdout == '"éé\n'
    whole = aat("run show latest --step getLoan --path state --max-bytes 0", exit=0)
    assert len(whole.json) == 40000 and not whole.stderr


def test_a_form_body_is_shown_as_its_fields(aat, project, server):
    server.route("POST /form", 200)
    project.node("form", "POST /form",
                 form={"name": "a&b c", "meta": {"shelf": "7"}, "tags": ["x", "y"]})
    project.plan("form", ["form"])
    aat("run plan form", exit=0)

    assert aat("run show latest --step form --request", exit=0).json == {
        "name": "a&b c", "meta": {"shelf": "7"}, "tags": ["x", "y"]}
    step = aat("run show latest --step form --json").json
    assert (step["request_body_form"], step["request_form_fields"]) == (True, 4)
    assert step["request_body_bytes"] == len(server.requests[0].body)


def test_one_request_of_a_repeated_step(aat, project, server):
    server.route("GET /loans/*", {"state": "new"}, {"state": "open"})
    project.plan("poll", [{"node": "getLoan", "values": {"loanId": "L1"},
                           "repeat": {"until": 'state == "open"', "interval": "1ms"}}])
    aat("run plan poll", exit=0)

    assert aat("run show latest --step getLoan --iteration 1 --path state").json == "new"
    assert aat("run show latest --step getLoan --path state").json == "open"
    step = aat("run show latest --step getLoan --json").json
    assert (step["requests"], step["repeat_stop"], len(step["iterations"])) == (2, "until", 2)
    assert "iterations 1 to 2" in aat("run show latest --step getLoan --iteration 3", exit=2).stderr


AWKWARD_CASES = {
    "empty-header": [{"where": "header", "path": "X-Empty", "op": "set", "value": ""}],
    "quotes-in-query": [{"where": "query", "path": "q", "op": "set", "value": "it's \"so\" [1]"}],
    "broken-json": [{"where": "raw", "op": "set", "value": '{"a": 1,, $(echo) `x` \\n %s'}],
    "at-sign": [{"where": "raw", "op": "set", "value": "@file"}],
    "controls": [{"where": "raw", "op": "set", "value": "-a\x00b\x1b é\u202e\r\n\n"}],
    "large": [{"where": "raw", "op": "set", "value": "y" * 200_000}],
    "no-body": [{"where": "raw", "op": "set", "value": ""}],
    "no-type": [{"where": "header", "path": "Content-Type", "op": "remove"}],
    "dots": [{"where": "path", "path": "0", "op": "set", "value": ".."}],
    "own-credential": [{"where": "header", "path": "Authorization", "op": "set", "value": "x y"}],
}


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_a_curl_line_sends_the_same_request(aat, project, server):
    project.environment(headers={"Z-First": "é", "A-Second": "2"}, auth={
        "type": "bearer", "credentials": {"token": {"source": "literal", "value": "long-secret"}}})
    server.default = Reply(400)
    pinned = [{"id": name, "mode": "edge", "patch": patch} for name, patch in AWKWARD_CASES.items()]
    project.plan("odd", ["findBooks", {"node": "openLoan", "fuzz": {"pinned": pinned}}])
    aat("run plan odd", exit=0)
    sent = dict(zip(["findBooks", "loan", *AWKWARD_CASES], server.requests))
    sent["openLoan"] = sent.pop("loan")

    for step, original in sent.items():
        line = aat("run show latest --curl --step", step, exit=0).stdout
        assert "long-secret" not in line and line.count("\n") == 1
        subprocess.run(["sh"], input=line.encode(), check=True, capture_output=True, timeout=30,
                       env={**aat.env, "AAT_AUTHORIZATION": "Bearer long-secret"})
        again = server.requests[-1]
        assert again is not original
        assert (again.line, again.headers, again.body) == (
            original.line, original.headers, original.body), step
