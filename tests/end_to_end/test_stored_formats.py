"""Files that an earlier release wrote still open. Add a folder to stored/ when a format changes,
and never rewrite the ones that are there."""

import json
import shutil

import pytest

from harness import ROOT
from harness.library import build_library

RELEASES = sorted((ROOT / "tests/end_to_end/stored").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def stored(request, project):
    return shutil.copytree(request.param, project.path / "stored")


def test_a_run_is_shown_reported_and_summed_up_as_it_was(aat, stored):
    shown = aat("run show stored/run --json", exit=0).json
    assert (shown["outcome"], shown["fuzz"]["failing"]) == ("failed", 1)
    assert shown["causes"][0]["case"]["id"] == "days.at-max"
    assert aat("run show stored/run --step loan --path loanId", exit=0).json == "L1"
    assert "| `server-error` | **yes** | `openLoan` | `days=28` |" in aat(
        "report stored/run --report markdown=- --report html=r.html", exit=0).stdout

    summary = json.loads((stored / "run/summary.json").read_bytes())
    aat("run rebuild-summaries --output stored", exit=0)
    rebuilt = json.loads((stored / "run/summary.json").read_bytes())
    assert {key: rebuilt[key] for key in summary} == summary


def test_a_batch_and_a_journal_open(aat, stored):
    aat("import stored/batch.aab", exit=0)
    assert aat("run show batch/lend --json", exit=0).json["outcome"] == "passed"
    assert len(aat("run show stored/killed --json", exit=0).json["steps"]) == 2


def test_a_baseline_still_knows_its_cause(aat, project, server, stored):
    build_library(project, server)
    run = aat("run plan lend --fuzz loan --fuzz-with follow --fuzz-baseline stored/baseline.yaml "
              "--json", exit=0)
    assert [cause["case"]["id"] for cause in run.json["causes"] if cause.get("known")] == [
        "days.at-max"]


def test_an_exported_run_of_a_spec_opens_with_its_cause(aat, stored):
    aat("import stored/from-spec/spec.aar", exit=0)
    shown = aat("run show spec --json", exit=0).json
    assert [(cause["id"], cause["case"]["id"]) for cause in shown["causes"]] == [
        ("5944fe2a165b", "postalCode.null")]
    assert "checkoutCart" in aat("report spec --report junit=-", exit=0).stdout


def test_a_saved_project_its_regression_plan_and_its_baseline_still_work(aat, make_sandbox, stored):
    saved, url = stored / "from-spec", make_sandbox("--buggy", "--no-auth").api_url
    environment = saved / "project/env.yaml"
    environment.write_text(environment.read_text().replace("http://127.0.0.1:18765", url))
    regression, = saved.glob("found/*.yaml")

    aat("validate --strict --manifest project", cwd=saved, exit=0)
    aat("run batch --manifest project", cwd=saved, exit=0)
    assert "null body postalCode -> 500" in aat(
        "run plan", regression, "--manifest", "project", cwd=saved, exit=1).stdout
    run = aat(f"fuzz project/openapi.yaml --url {url}/us/v1 --include checkoutCart --json "
              "--fuzz-case postalCode.null --fuzz-baseline baseline.yaml", cwd=saved, exit=0)
    assert [cause.get("known") for cause in run.json["causes"]] == [True]


def test_an_archive_with_only_the_oldest_keys_and_unknown_ones_opens(aat, project):
    project.write("old/archive.json", json.dumps({
        "metadata": {"version": "1.0.0", "fromTheFuture": [1]},
        "steps": [{"node": "ping", "duration_ms": 1500, "inputs": None, "novel": {},
                   "response": {"status": 200}}],
        "result": {"outcome": "passed"}}).encode())

    assert aat("run show ./old --json", exit=0).json["steps"] == [
        {"index": 1, "step_id": "ping", "node": "ping", "status": 200, "passed": True,
         "duration_ms": 1500}]
