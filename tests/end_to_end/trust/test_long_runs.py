"""A long run stores one step for many that are alike, and every count stays exact."""

import collections
import itertools
import json
import threading
from xml.etree import ElementTree

import pytest

from harness import HANG, Reply
from harness.described_api import NUMBER, TEXT, Table
from trusting import NOTE, add_resource

REQUESTS = 2500


def add_search(api, answer=lambda request: {"sum": 1}):
    api.on("GET /sums", name="sum", query={"n": NUMBER, "word": TEXT})(answer)


def times(steps):
    return sum(step.get("times", 1) for step in steps)


def test_repeats_are_counted_and_not_stored(api):
    add_search(api, lambda request: 500 if "n=-1" in request.target else {"sum": 1})

    run = api.fuzz("--json", "--report", "junit=junit.xml",
                   "--fuzz-requests", REQUESTS, exit=1)

    cases = run.json["fuzz"]["cases"]
    stored = [step for step in run.archive["steps"] if "fuzz" in step]
    assert times(stored) == cases > 2000
    assert len(stored) < 1300
    assert all(step["abridged"] for step in stored if "times" in step)
    assert f"{cases} cases" in api.aat("run show latest", exit=0).stdout
    names = [test.get("name") for test in ElementTree.parse(api.aat.cwd / "junit.xml").iter()]
    assert any(name and name.endswith(" like it") for name in names)

    [path] = api.aat.cwd.glob("_output/runs/*/summary.json")
    summary = json.loads(path.read_text())
    assert (summary["fuzz"]["cases"], len(summary["fuzzCases"])) == (cases, len(stored))
    path.unlink()
    api.aat("run rebuild-summaries", exit=0)
    assert json.loads(path.read_text()) == summary


def test_keep_all_stores_every_case(api):
    add_search(api)

    run = api.fuzz("--json", "--fuzz-requests", 1500, "--keep", "all", exit=0)

    stored = [step for step in run.archive["steps"] if "fuzz" in step and "request" in step]
    assert len(stored) == run.json["fuzz"]["cases"] > 1400


def test_a_killed_run_keeps_its_counts(api):
    stalled = threading.Event()

    def answer(request):
        if len(api.server.requests) < REQUESTS:
            return {"sum": 1}
        stalled.set()
        return HANG

    add_search(api, answer)
    running = api.start("--fuzz-requests", 2 * REQUESTS, "--fuzz-jobs", 1)
    assert stalled.wait(60)
    running.process.kill()
    running.finish()

    [journal] = api.aat.cwd.glob("_output/runs/*/journal.jsonl")
    kinds = [next(iter(json.loads(line))) for line in journal.read_text().splitlines()]
    assert kinds.count("again") > 1000
    shown = api.aat("run show latest --json").json
    assert times(shown["steps"]) == kinds.count("step") + kinds.count("again") > 0.95 * REQUESTS


@pytest.mark.parametrize("delete", [None, 409])
def test_what_cannot_be_deleted_is_not_made_without_end(api, delete):
    rows = Table()
    api.on("POST /notes", NOTE, name="createNote")(
        lambda request: Reply(201, rows.add(name=request.json["name"])))
    if delete:
        api.on("DELETE /notes/{id}")(
            lambda _, id: 204 if len(api.server.requests) < 30 and rows.pop(id, None) else delete)

    api.fuzz("--fuzz-requests", 4000)

    assert 200 <= len(rows) < 400


def test_a_delete_that_seldom_works_is_not_repeated_pass_after_pass(api):
    rows, turns = Table(), itertools.count()
    api.on("POST /notes", NOTE, name="createNote")(
        lambda request: Reply(201, rows.add(name=request.json["name"])))
    api.on("DELETE /notes/{id}")(
        lambda _, id: 204 if (len(api.server.requests) < 30 or next(turns) % 25 == 0)
        and rows.pop(id, None) else 412)

    api.fuzz("--fuzz-requests", 300)

    deletes = collections.Counter(sent.path for sent in api.server.received("DELETE /notes/*"))
    assert len(rows) > 20 and max(deletes[f"/notes/{id}"] for id in rows) <= 8


def test_a_cleanup_of_what_a_case_removed_is_abridged(api):
    add_resource(api, "note")

    run = api.fuzz("--json", "--fuzz-requests", 600, exit=0)

    gone = [step for step in run.archive["cleanup"] if step["response"]["status"] == 404]
    assert gone and all(step.get("abridged") for step in gone)
