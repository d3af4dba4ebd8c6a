"""Servers that misbehave get a clear error for a step and `no-response` for a case.

Every run here has a cap on its memory and its time.
"""

import gzip
import itertools
import json
import time

import pytest

from harness import DROP, HANG, RESET, Raw, Reply

MEGABYTE = 1024 * 1024
OK = b"HTTP/1.1 200 OK\r\n"


def endless(head, piece, pause=0):
    """Bounded all the same, at more than any limit under test."""
    def pieces():
        yield head
        for _ in range(300 if pause else 512 * MEGABYTE // len(piece)):
            time.sleep(pause)
            yield piece
    return lambda request: Raw(pieces())


def bomb(request):
    """A gigabyte of zeros in one megabyte."""
    return Reply(200, gzip.compress(bytes(MEGABYTE)) * 1024, {"Content-Encoding": "gzip"})


MISBEHAVIOURS = {
    "hang": (HANG, "timeout: no response"),
    "trickle": (endless(OK + b"\r\n", b"x", pause=0.05), "timeout: no complete response"),
    "drop": (DROP, "closed the connection without a response"),
    "reset": (RESET, "connection reset"),
    "garbage": (Raw(bytes(range(256))), "not valid HTTP"),
    "bad-status": (Raw(b"HTTP/1.1 \x1b[2Jfine\r\n\r\n"), "not valid HTTP"),
    "cut-head": (Raw(OK + b"Content-Ty"), "in the middle of its response"),
    "cut-body": (Raw(OK + b"Content-Length: 9\r\n\r\n{}"), "in the middle of its response"),
    "bad-chunk": (Raw(OK + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n"), "broken response"),
    "bad-gzip": (Reply(200, gzip.compress(b"x" * 99)[:-9], {"Content-Encoding": "gzip"}),
                 "not valid gzip"),
    "endless-headers": (endless(OK, b"X-More: " + b"x" * 999 + b"\r\n"), "limit of 256 KB"),
    "many-headers": (Reply(200, headers=[(f"X-{i}", "") for i in range(1000)]), "1000 lines"),
    "endless-interim": (endless(b"", b"HTTP/1.1 102 Processing\r\n\r\n" * 99), "limit of 256 KB"),
    "endless-body": (endless(OK + b"\r\n", bytes(MEGABYTE)), "limit of 64 MB"),
    "huge-length": (Raw(OK + b"Content-Length: 99999999999\r\n\r\nx", close=False),
                    "limit of 64 MB"),
    "inflating-body": (bomb, "limit of 64 MB"),
}


@pytest.fixture(autouse=True)
def plan(project, server):
    server.route("POST /things", Reply(201, {"id": 7})).route("DELETE /things/*", 204)
    project.node("create", "POST /things", outputs={"id": "integer"}, cleanup="remove")
    project.node("remove", "DELETE /things/{{id}}", inputs={"id": "integer"})
    project.node("call", "POST /call", body='{"n": {{n}} }',
                 inputs={"n": {"type": "integer", "default": 5, "constraints": {"min": 1}}})
    project.plan("p", ["create", "call"])


def timeout_for(cause):
    return ["--timeout", "1s" if cause.startswith("timeout") else "30s"]


@pytest.mark.parametrize("answer, cause", MISBEHAVIOURS.values(), ids=MISBEHAVIOURS)
def test_a_step_ends_in_an_error_and_cleanup_still_runs(aat, server, answer, cause):
    server.route("/call", answer)
    run = aat("run plan p", *timeout_for(cause), memory_mb=400, exit=2)
    assert cause in run.step("call")["error"] and cause in run.stdout
    assert "\x1b" not in run.output
    assert server.lines == ["POST /things", "POST /call", "DELETE /things/7"]


@pytest.mark.parametrize("name", ["hang", "reset", "garbage", "cut-body", "bad-chunk",
                                  "inflating-body"])
def test_a_case_is_no_response_and_the_others_go_on(aat, server, name):
    answer, cause = MISBEHAVIOURS[name]
    server.route("/call", 200, answer, 400)
    run = aat("run plan p --fuzz call --json", *timeout_for(cause), memory_mb=400, exit=1)
    first, *others = [step for step in run.archive["steps"] if "fuzz" in step]
    assert first["fuzz"]["finding"] == "no-response" and cause in first["error"]
    assert others and {step["response"]["status"] for step in others} == {400}
    assert len(server.received("/call")) == 2 + len(others)


def test_a_case_that_is_redirected_in_a_loop_ends_with_the_last_redirect(aat, server):
    server.route("/call", 200, Reply(307, headers={"Location": "/call"}))
    run = aat("run plan p --fuzz call --fuzz-case n.below-min --json", exit=0)
    assert [step["status"] for step in run.json["steps"] if "fuzz" in step] == [307]
    assert len(server.received("/call")) == 1 + 11


def test_a_server_that_dies_ends_the_fuzzing_and_its_last_case_is_named(aat, server):
    calls = itertools.count()

    def die_on_the_second_case(request):
        if next(calls) == 2:
            server.stop()
        return 200

    server.route("/call", die_on_the_second_case)
    run = aat("run plan p --fuzz call", exit=1)
    findings = [(step["fuzz"]["id"], step["fuzz"].get("finding"))
                for step in run.archive["steps"] if "fuzz" in step]
    assert findings[1] == ("n.below-min", "no-response")
    assert {finding for _, finding in findings[2:]} == {"not-sent"}
    assert "n.below-min" in run.output.partition("FAILED")[2]


def test_a_body_at_the_limit_is_read_and_one_byte_more_is_not(aat, server, project):
    project.environment(settings={"maxResponseBytes": 1000})
    for size, exit in (1000, 0), (1001, 2):
        for answer in (Reply(200, b"x" * size), Raw(OK + b"\r\n" + b"x" * size),
                       Reply(200, gzip.compress(b"x" * size), {"Content-Encoding": "gzip"})):
            server.route("/call", answer)
            assert ("limit of 1000 bytes" in aat("run plan p", exit=exit).output) == bool(exit)


@pytest.mark.parametrize("status, body", [(200, b"\xff\x00\xfe"), (500, b'{"a":1}oops'),
                                          (200, b"[" * 100_000)],
                         ids=["binary", "almost-json", "deep"])
def test_a_strange_body_is_kept_and_the_output_stays_json(aat, server, status, body):
    server.route("/call", Reply(status, body, {"Content-Type": "application/json"}))
    run = aat("run plan p --json", exit=0 if status == 200 else 1)
    assert run.json["steps"][1]["status"] == status
    assert run.step("call")["response"]["body"] == body.decode(errors="replace")
    assert json.loads((run.archive_path.parent / "summary.json").read_text())["stepCount"] == 2
