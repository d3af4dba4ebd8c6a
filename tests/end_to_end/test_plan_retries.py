"""Retrying a step, and repeating it to poll or to page.

The waits are real, so the plans of one test run side by side, and only lower bounds are asserted.
"""

import email.utils
import time

import pytest

from flows import SCRIPTED, Flows, scripted_reply
from harness import HANG, RESET, Reply

AT_ONCE = "--parallel 32"


@pytest.fixture
def flows(aat, project, server):
    flows = Flows(aat, project, server)
    flows.node("call", SCRIPTED + ", key: {type: string, optional: true}")
    flows.node("page", "after: {type: string, optional: true}, size: {type: integer, default: 2}",
               "next: string, items: 'item[]', cost: float, state: string, done: boolean")
    return flows


def gaps(run):
    times = [request.received_at for request in run.requests]
    return [later - earlier for earlier, later in zip(times, times[1:])]


def test_what_is_retried(flows):
    negative = "expectFailure: {status: [404]}"
    cases = {
        # Statuses in turn, the step's keys; then the categories retried and the final action.
        "default_429": ("429 200", "", ["transient"], None),
        "default_503": ("503 200", "", [], "failed"),
        "block_5xx": ("500 502 200", "retry: {max: 2}", ["server", "transient"], None),
        "block_4xx": ("404 200", "retry: {max: 2}", [], "failed_fast"),
        "used_up": ("504", "retry: {max: 1}", ["transient"], "failed"),
        "disabled": ("429 200", "retry: {max: 0}", [], "failed"),
        "replaces_default": ("429 200", "retry: {max: 1, on: [server]}", [], "failed_fast"),
        "auth": ("401 403 200", "retry: {max: 2, on: [AUTH]}", ["auth", "auth"], None),
        "client": ("409 401", "retry: {max: 2, on: [client]}", ["client"], "failed_fast"),
        "number": ("409 404", "retry: {max: 2, on: [409]}", ["client"], "failed_fast"),
        "grpc_name": ("404 200", "retry: {max: 1, on: [NOT_FOUND]}", ["client"], None),
        "fail_on": ("503", "retry: {max: 1, on: [transient], failOn: [503]}", [], "failed_fast"),
        "negative_429": ("429 404", negative + ", retry: {max: 1, on: [500]}", ["transient"], None),
        "negative_503": ("503 404", negative + ", retry: {max: 1}", [], "failed"),
        "negative_off": ("429 404", negative + ", retry: {max: 0}", [], "failed"),
        "expects_429": ("429 200", "expectFailure: {status: [429]}", [], None),
        "assertion": ("200 201", "retry: {max: 1}, assertions: [{type: status, expect: 201}]", [],
                      None),
        "three_times": ("429", "", ["transient"] * 3, "failed"),
    }
    runs = flows.run(AT_ONCE, **{
        name: "[{node: call, values: {status: '%s', key: '{{uuid}}'}, %s}]" % case[:2]
        for name, case in cases.items()})
    for name, (_, _, retried, action) in cases.items():
        step = runs[name].step("call")
        assert (name, step.get("retriedOn", []), step.get("retryCount", 0),
                step.get("errorClassification", {}).get("action")) == (
                    name, retried, len(retried), action)
        assert runs[name].sent == runs[name].sent[:1] * (len(retried) + 1)
    waits = gaps(runs["three_times"])
    assert all(wait >= 0.75 * base for wait, base in zip(waits, [0.5, 1, 2], strict=True))
    assert runs["three_times"].step("call")["durationMs"] >= 2625


def test_failures_without_a_status_have_categories_too(flows):
    for name in ("reset", "slow", "empty"):
        flows.node(name, outputs="id: integer", extract={"id": "id"})
    flows.server.route("/reset", RESET).route("/slow", HANG, {"id": 1})
    flows.server.route("/empty", {}, {"id": 1})
    runs = flows.run(AT_ONCE + " --timeout 2s", reset="[{node: reset, retry: {max: 1}}]",
                     slow="[{node: slow, retry: {max: 1}}]",
                     empty="[{node: empty, retry: {max: 1, on: [adapter]}}]")
    assert {name: (run.outcome, run.step(name)["retriedOn"]) for name, run in runs.items()} == {
        "reset": ("error", ["transient"]), "slow": ("passed", ["timeout"]),
        "empty": ("passed", ["adapter"])}


def test_the_servers_hint_lengthens_the_wait_or_ends_the_retries(flows):
    def in_three_seconds(_):
        return Reply(503, {}, {"Retry-After": email.utils.formatdate(time.time() + 3, usegmt=True)})

    refusals = {
        "seconds": Reply(503, {}, {"Retry-After": "2"}),
        "date": in_three_seconds,
        "reset": Reply(429, {}, {"RateLimit-Reset": "2"}),
        "resetIgnored": Reply(503, {}, {"RateLimit-Reset": "100"}),
        "resetBeaten": Reply(429, {}, {"Retry-After": "0", "RateLimit-Reset": "100"}),
        "past": Reply(503, {}, {"Retry-After": "Sun, 06 Nov 1994 08:49:37 GMT"}),
        "garbled": Reply(503, {}, {"Retry-After": "in 100 years"}),
        "tooLong": Reply(503, {}, {"Retry-After": "61"}),
        "huge": Reply(503, {}, {"Retry-After": "9" * 30}),
    }
    for name, refusal in refusals.items():
        flows.node(name)
        flows.server.route(f"/{name}", refusal, {})
    runs = flows.run(AT_ONCE, **{name: "[{node: %s, retry: {max: 1}}]" % name for name in refusals})
    assert {name for name, run in runs.items() if run.outcome != "passed"} == {"tooLong", "huge"}
    assert runs["tooLong"].step("tooLong")["errorClassification"]["action"] == "failed_fast"
    assert runs["tooLong"].sent == ["tooLong"]
    assert min(gaps(runs[name])[0] for name in ("seconds", "date", "reset")) > 1.5


def test_retry_and_repeat_blocks_are_checked(flows):
    flows.node("make", keys="cleanup: call", outputs="done: boolean")
    flows.refuses({
        "[{node: call, retry: {on: [sometimes]}}]": 'unknown retry rule "sometimes"',
        "[{node: call, retry: {failOn: [600]}}]": "unknown retry rule",
        "[{node: call, retry: {on: [5xx]}}]": "unknown retry rule",
        "[{node: call, retry: {max: -1}}]": "0 or more",
        "[{node: page, repeat: {max: 3}}]": 'needs "until" or "next"',
        "[{node: page, repeat: {until: ready}}]": 'no output "ready"',
        "[{node: page, repeat: {next: {before: next}}}]": 'no input "before"',
        "[{node: page, repeat: {next: {after: items}}}]": "must be a string or an integer",
        "[{node: page, repeat: {until: done, collect: [state]}}]": '"collect" takes',
        "[{node: page, repeat: {until: done, max: 1001}}]": "from 1 to 1000",
        "[{node: page, repeat: {until: done, interval: 5}}]": "a duration",
        "[{node: page, repeat: {until: done, timeout: 500ms}}]": "shorter than the interval",
        "[{node: page, repeat: {until: done}, expectFailure: {status: [404]}}]": "cannot have both",
        "[{node: make, repeat: {until: done}}]": "its node has a cleanup",
    })


def repeated(flows, answers, block, outcome, keys=""):
    flows.server.route("/page", *answers)
    return flows.one("[{node: page, repeat: {%s}, %s}]" % (block, keys), outcome=outcome)


def test_polling_ends_when_the_condition_holds(flows):
    answers = [{"state": "new", "cost": 1}, Reply(429), {"state": "ready", "cost": 2}]
    run = repeated(flows, answers, """until: 'state == "ready" && cost == "{{size}}"'""", "passed",
                   "assertions: [{type: fieldEquals, path: state, value: ready}]")
    step = run.step("page")
    assert (step["repeatStop"], run.checks("page")) == ("until", [True])
    assert [(entry["untilMet"], entry.get("retryCount")) for entry in step["iterations"]] == [
        (False, None), (True, 1)]
    assert gaps(run)[0] >= 1


def test_paging_follows_the_cursor_and_collects(flows):
    answers = [{"next": "b", "items": [1, 2], "cost": 0.1, "state": "first"},
               {"next": "c", "items": None}, {"next": "", "items": [3], "cost": 0.2}]
    run = repeated(flows, answers, "next: {after: next}, collect: [items, cost]", "passed",
                   "values: {after: a}")
    assert run.sent == [f"page?after={cursor}&size=2" for cursor in "abc"]
    step = run.step("page")
    assert step["outputs"] == {"next": "", "items": [1, 2, 3], "cost": 0.3}
    assert (step["repeatStop"], step["inputs"]["after"]) == ("exhausted", "a")


def test_an_empty_cursor_is_removed_while_another_goes_on(flows):
    answers = [{"next": "b", "state": "5"}, {"state": "6"}, {}]
    run = repeated(flows, answers, "next: {after: next, size: state}", "passed")
    assert run.sent == ["page?size=2", "page?after=b&size=5", "page?size=6"]


@pytest.mark.parametrize("stop, requests, answers, block", [
    ("loop", 2, [{"next": "b"}, {"next": "a"}], "next: {after: next}"),
    ("max", 3, [{"done": False}], "until: done, interval: 0, max: 3"),
    ("max", 50, [{"done": False}], "until: done, interval: 1us, max: 0"),
    ("timeout", 1, [Reply(200, {"done": False}, {"Retry-After": "59"})],
     "until: done, interval: 1ms, timeout: 0.5m20s"),
    ("error", 1, [{}], "until: done"),
])
def test_a_repeat_that_does_not_finish_fails_and_is_still_asserted(flows, stop, requests, answers,
                                                                   block):
    run = repeated(flows, answers, block, "failed",
                   "values: {after: a}, assertions: [{type: status, expect: 200}]")
    step = run.step("page")
    assert (step["repeatStop"], len(run.sent)) == (stop, requests)
    assert run.checks("page") == [False, True]
    assert step["validation"]["results"][0]["type"] == "repeat"


def test_a_refusal_ends_a_repeat_without_assertions(flows):
    run = repeated(flows, [{"next": "b"}, 404], "next: {after: next}", "failed",
                   "assertions: [{type: status, expect: 200}]")
    assert run.step("page")["repeatStop"] == "error"
    assert "validation" not in run.step("page")


def test_verification_repeats_and_retries_a_429(flows):
    flows.server.route("/page", 429, {"done": False}, {"done": True})
    run = flows.one("execution: {steps: [{node: call, values: {%s}}], verification: "
                    "[{node: page, repeat: {until: done, interval: 0}}]}" % scripted_reply({}))
    assert len(run.sent) == 4
