"""What `aat fuzz` spends its requests on."""

import shlex
import time

import pytest

from harness import Reply
from harness.described_api import NUMBER, TEXT, DescribedApi, Table, record
from specs import parameter

TOKEN = "Bearer token-of-ann"


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def causes(run):
    return [(cause["operation"], cause["finding"]) for cause in run.json.get("causes", [])
            if cause["fails"]]


def add_settings(api, halls, count):
    """Adds setN for each N, which stores a number in a hall."""
    for number in range(count):
        @api.on(f"PUT /halls/{{id}}/setting{number}", record("value", value=NUMBER),
                name=f"set{number}")
        def store(request, id, number=number):
            if id not in halls:
                return 404
            halls[id][number] = request.json["value"]
            return {}


def require_token(api, is_exempt=lambda request: False):
    api.document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    api.document["security"] = [{"token": []}]
    api.server.default = lambda request: (
        api.answer(request) if request.header("authorization") == TOKEN or is_exempt(request)
        else 401)
    return "--header", f"Authorization: {TOKEN}"


def test_a_read_that_many_flows_end_in_is_not_sent_in_each(api):
    halls = api.collection("/halls", "hall")
    add_settings(api, halls, 12)
    api.on("GET /halls/{id}/summary", name="summarise")(lambda _, id: {} if id in halls else 404)

    assert len(api.survey().reached) == 16
    assert len(api.server.received("GET /halls/*/summary")) < 8


def test_such_a_read_still_follows_every_write_and_its_cause_replays(api, aat):
    halls = api.collection("/halls", "hall")
    add_settings(api, halls, 4)
    broken = {2}

    # It works in the first flow only, so a replay must not depend on it.
    @api.on("GET /halls/{id}/draft")
    def getDraft(request, id):
        return {} if id in halls and not {1, 2, 3} & set(halls[id]) else 404

    @api.on("GET /halls/{id}/summary")
    def summarise(request, id):
        return 500 if any(halls[id].get(number) == 0 for number in broken) else {}

    run = api.fuzz("--json", "--fuzz-with", "follow", exit=1)

    assert causes(run) == [("set2", "later-error")]
    [line] = [shlex.split(cause["replay"])[1:] for cause in run.json["causes"] if cause["fails"]]
    aat(*line, exit=1)
    broken.clear()
    aat(*line, exit=0)


def test_a_read_that_fails_in_a_flow_does_not_cost_that_flow_its_setup(api):
    halls = api.collection("/halls", "hall")
    add_settings(api, halls, 1)

    @api.on("GET /halls/{id}/draft")
    def getDraft(request, id):
        return {} if id in halls and 0 not in halls[id] else 404

    run = api.fuzz("--json", "--fuzz-with", "syntax", "--fuzz-input", "id", "--no-narrow")

    assert run.json["left_as_found"] and not halls
    assert len([request for request in api.server.received("PUT /halls/*/setting0")
                if request.path.split("/")[2].isdigit()]) == 2  # The search's, and the flow's.


def test_a_short_budget_gives_every_operation_a_case_before_it_builds_setups(api):
    halls = api.collection("/halls", "hall")
    add_settings(api, halls, 20)
    flags = require_token(api)

    run = api.fuzz("--json", "--fuzz-requests", 260, *flags)

    fuzzed = {step["fuzz"]["target"] for step in run.archive["steps"] if "fuzz" in step}
    assert fuzzed >= {f"set{number}" for number in range(20)}


def test_a_stranger_who_gets_past_the_door_is_tried_on_a_thing_that_is_still_there(api):
    api.collection("/halls", "hall")
    flags = require_token(api, lambda request: request.method == "DELETE")

    run = api.fuzz("--json", "--fuzz-with", "auth", *flags, exit=1)

    assert causes(run) == [("deleteHall", "auth-bypass")]


def test_a_filter_that_one_listing_has_comes_before_those_that_all_have(api):
    shared = [parameter(name, "query", NUMBER) for name in ("page", "limit", "depth", "since")]
    for number in range(40):
        @api.on(f"GET /list{number}", name=f"list{number}", parameters=[
            *shared, *[parameter("owner", "query", TEXT)] * (number == 39)])
        def listing(request):
            return 500 if "owner=&" in request.target + "&" else []

    run = api.fuzz("--json", "--fuzz-with", "fields", "--fuzz-requests", 300, exit=1)

    assert causes(run) == [("list39", "server-error")]


@pytest.mark.threads
def test_a_listing_that_any_lane_may_have_broken_is_not_blamed_on_an_untraced_case(api):
    halls, state = api.collection("/halls", "hall", Table()), {"broken": False, "seen": False}

    @api.on("GET /halls")
    def listHalls(request):
        state["seen"] = state["broken"]
        return 500 if state["broken"] else list(halls.values())

    @api.on("POST /halls/{id}/notes", record("text"))
    def addNote(request, id):
        state["broken"] |= request.json["text"] == ""
        return Reply(201, {"id": 1}) if id in halls else 404

    # From then on nothing can be sent again.
    api.server.default = lambda request: (
        429 if state["seen"] and request.method == "POST" else api.answer(request))

    run = api.fuzz("--json", "--fuzz-with", "follow", "--fuzz-input", "text", "--fuzz-jobs", 2)

    assert state["seen"] and ("addNote", "later-error") not in causes(run)


@pytest.mark.threads
def test_lanes_look_once_for_what_a_broken_create_may_have_made(api):
    for noun in ("file", "page", "link"):
        rows = set()

        @api.on(f"PUT /{noun}s/{{name}}", record("text", **{f"size{n}": NUMBER for n in range(9)}),
                name=f"put{noun}")
        def put(request, name, rows=rows):
            if any(not 0 <= request.json.get(f"size{n}", 1) < 99 for n in range(9)):
                return 500
            rows.add(name)
            return 201

        @api.on(f"DELETE /{noun}s/{{name}}", name=f"delete{noun}")
        def delete(request, name, rows=rows):
            time.sleep(0.005)  # For another lane to come by.
            return 204 if name in rows and not rows.remove(name) else 404

    api.fuzz("--json", "--no-narrow", "--fuzz-with", "fields", "--fuzz-jobs", 8, "--fuzz-requests",
             600, exit=1)

    deletes = [request.path for request in api.server.received("DELETE *")]
    assert len(deletes) > 60 and len(deletes) - len(set(deletes)) < 10
    assert len(api.server.requests) <= 612


@pytest.mark.threads
@pytest.mark.parametrize("jobs, count", [(1, 3), (4, 1)])
def test_failures_that_come_only_beside_other_lanes_are_one_cause(api, jobs, count):
    failed = set()
    for number in range(3):
        @api.on(f"GET /list{number}", name=f"list{number}", query={"n": NUMBER})
        def listing(request):
            if request.query["n"] != "-1" or request.path in failed:
                return []
            failed.add(request.path)
            return 500

    run = api.fuzz("--json", "--fuzz-case", "n.negative", "--fuzz-jobs", jobs, exit=1)

    found = [cause for cause in run.json["causes"] if cause["fails"]]
    assert len(found) == count and all(cause["flaky"] for cause in found)
    assert sum(len(cause["operations"]) for cause in found) == 3
