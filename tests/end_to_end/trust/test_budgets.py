"""--fuzz-requests and --fuzz-time hold whatever the server does, and requests are spent well."""

import itertools
import threading
import time

import pytest

from harness import HANG, Reply
from harness.described_api import NUMBER, TEXT, Table, record
from trusting import add_resource, causes, guard


def after(count, answer):
    """For `guard`: every request from that one on gets the answer."""
    numbers = itertools.count()
    return lambda request: next(numbers) >= count and answer


def case_records(run):
    return [step["fuzz"] for step in run.json["steps"] if "fuzz" in step]


@pytest.mark.parametrize("budget", [150, 400])
def test_every_request_counts_and_cleanup_fits(api, budget):
    tables = [add_resource(api, noun, fault=lambda request: request.json.get("size") == -1 and 500)
              for noun in ("note", "memo")]

    api.fuzz("--json", "--fuzz-requests", budget)

    assert 0.85 * budget <= len(api.server.requests) <= 1.02 * budget
    assert not any(tables)


def test_redirects_count_too(api):
    @api.on("GET /old", query={"n": NUMBER, "word": TEXT})
    def search(request):
        return 200 if "hop" in request.target else Reply(307, "", {"Location": "/old?hop=1"})

    api.fuzz("--json", "--fuzz-requests", 100)

    assert 85 <= len(api.server.requests) <= 102


@pytest.mark.parametrize("start", [0, 12, 120])
@pytest.mark.parametrize("answer", [HANG, Reply(429, {}, {"Retry-After": "50"})])
def test_a_server_that_stalls_does_not_hold_the_command(api, answer, start):
    """Waiting out one timeout, or one Retry-After, would take longer than is allowed here."""
    add_resource(api, "note")
    guard(api, after(start, answer))

    run = api.fuzz("--json", "--fuzz-time", "2s", timeout=25)

    assert not causes(run, "no-response")


def test_an_input_that_is_far_slower_is_a_finding_that_fails_nothing(api):
    @api.on("GET /sums", query={"n": NUMBER})
    def getSum(request):
        return HANG if request.target.endswith("n=-1") else 200

    run = api.fuzz("--json", "--fuzz-case", "n.negative,n.zero", "--fuzz-time", "8s", exit=0)

    [cause] = causes(run, "slow")
    assert (cause["case"]["id"], cause["fails"]) == ("n.negative", False)


def test_an_input_that_uses_up_the_whole_timeout_still_fails_the_run(api):
    @api.on("GET /sums", query={"n": NUMBER})
    def getSum(request):
        return HANG if request.target.endswith("n=-1") else 200

    run = api.fuzz("--json", "--fuzz-case", "n.negative", "--timeout", "3s", "--no-narrow", exit=1)

    assert len(causes(run, "no-response")) == 1


def test_without_a_budget_it_ends_when_nothing_is_new_and_says_so(api):
    api.on("GET /sums", name="sum", query={"n": NUMBER, "word": TEXT})(lambda request: 200)

    run = api.fuzz(exit=0)

    assert "a longer run is unlikely to find more" in run.stdout
    assert 200 < len(api.server.requests) < 1000


def test_a_known_cause_is_shown_at_once_and_then_left_alone(api):
    @api.on("GET /sums", query={"n": NUMBER, "word": TEXT})
    def getSum(request):
        return 200 if "n=1&" in request.target + "&" else 500

    run = api.fuzz("--fuzz-requests", 600, exit=1)

    assert run.stdout.index("aat: confirmed server-error in getSum") < run.stdout.index("FAILED")
    assert sum("n=1&" not in request.target + "&" for request in api.server.requests) < 120


def test_allowed_values_share_a_request_and_the_one_at_fault_is_still_named(api):
    names = [f"part{letter}" for letter in "ABCDEF"]
    rows = api.collection("/notes", "note", Table())

    @api.on("PATCH /notes/{id}", record(**dict.fromkeys(names, TEXT)))
    def editNote(request, id):
        return 404 if id not in rows else 500 if request.json.get("partE") == "" else 200

    run = api.fuzz("--json", "--include", "editNote", "--fuzz-with", "fields,sequence",
                   "--fuzz-requests", 200, exit=1)

    [cause] = causes(run, "server-error")
    assert cause["confirmed"] and cause["case"]["id"].endswith("partE.empty")
    assert max(len(case.get("patch", [])) for case in case_records(run)) == len(names)
    assert len(api.server.received("POST /notes")) < 30


def test_a_value_that_breaks_a_later_read_is_found_under_a_budget(api):
    rows = add_resource(api, "note")
    guard(api, lambda request: request.line == "GET /notes"
          and any(row["name"] == "" for row in rows.values()) and 500)

    run = api.fuzz("--json", "--include", "createNote,listNotes", "--fuzz-requests", 400, exit=1)

    assert [cause["case"]["id"] for cause in causes(run, "later-error")] == ["name.empty"]


def test_one_lane_and_a_seed_repeat_a_run(api):
    add_resource(api, "note")
    first, second = ([case["id"] for case in case_records(api.fuzz(
        "--json", "--fuzz-requests", 300, "--fuzz-jobs", 1, "--seed", 5))] for _ in range(2))

    assert first == second


@pytest.mark.threads
@pytest.mark.parametrize("flags, is_parallel", [([], True), (["--fuzz-jobs", "1"], False)])
def test_lanes_are_added_for_a_server_that_takes_its_time(api, flags, is_parallel):
    lock, inside, counts = threading.Lock(), set(), []

    def slowly(request):
        with lock:
            inside.add(id(request))
            counts.append(len(inside))
        time.sleep(0.02)
        with lock:
            inside.remove(id(request))
        return 200

    api.on("GET /sums", name="sum", query={"n": NUMBER, "word": TEXT})(slowly)

    api.fuzz("--fuzz-requests", 150, *flags, exit=0)

    assert (max(counts) > 1) == is_parallel and max(counts) <= 8


@pytest.mark.threads
def test_two_lanes_never_give_the_same_name_at_once(api):
    lock, inside, clashes = threading.Lock(), [], []

    def note_name(request):
        name = request.json["name"]
        with lock:
            clashes.extend(other for other in inside if other == name == "a" * 10000)
            inside.append(name)
        time.sleep(0.05)
        with lock:
            inside.remove(name)

    for noun in ("note", "memo", "card"):
        add_resource(api, noun, fault=note_name)

    api.fuzz("--fuzz-case", "name.long", "--fuzz-jobs", 3, exit=0)

    assert sum(b"a" * 10000 in request.body for request in api.server.requests) == 3
    assert not clashes


@pytest.mark.parametrize("flags", [[], ["--keep", "all"]])
def test_the_archive_holds_examples_whole_and_counts_the_rest(api, flags):
    api.on("GET /sums", name="sum", query={"n": NUMBER})(
        lambda request: 500 if request.target.endswith("n=-1") else {"sum": 1})

    run = api.fuzz("--json", "--fuzz-requests", 60, *flags, exit=1)

    stored = [step for step in run.archive["steps"] if "fuzz" in step]
    whole = [step for step in stored if "request" in step]
    assert len(stored) == run.json["fuzz"]["cases"] > 20
    assert len(whole) == len(stored) if flags else 4 <= len(whole) <= len(stored) / 3
    assert any(step["response"]["status"] == 500 for step in whole)
    assert f"{len(stored)} cases" in api.aat("run show latest", exit=0).stdout
