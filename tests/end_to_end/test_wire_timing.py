"""Pacing and timeouts. These assert only lower bounds on time, which no slow machine can break."""

import time

import pytest

from harness import HANG


@pytest.mark.threads
def test_pacing_spans_parallel_runs_hosts_and_cleanup(aat, project, server, make_server):
    other = make_server()
    server.default = other.default = {"id": 1}
    project.environment(settings={"minRequestInterval": "80ms"},
                        overrides=[{"match": "remove", "baseUrl": other.url}])
    project.node("create", "POST /", outputs={"id": "integer"}, cleanup="remove")
    project.node("remove", "DELETE /{{id}}", inputs={"id": "integer"})
    for name in "abcd":
        project.plan(name, ["create"])
    started = time.monotonic()
    aat("run batch --parallel 4", exit=0)
    arrivals = sorted(request.received_at for request in server.requests + other.requests)
    assert len(arrivals) == 8
    assert all(arrival - started >= 0.08 * turn for turn, arrival in enumerate(arrivals))


def test_the_wait_counts_in_the_step_but_not_against_its_timeout(aat, project, server):
    server.default = 200
    project.environment(settings={"minRequestInterval": "1500ms", "requestTimeout": "1s"})
    project.node("get", "GET /")
    project.plan("p", ["get", {"node": "get", "id": "again"}])
    run = aat("run plan p", exit=0)
    assert run.step("get")["durationMs"] + run.step("again")["durationMs"] >= 1000


def test_the_token_request_is_not_paced(aat, project, server):
    server.default = {"access_token": "t"}
    project.environment(settings={"minRequestInterval": "10m"}, auth={
        "type": "oauth2", "tokenUrl": f"{server.url}/token", "credentials": {
            name: {"source": "literal", "value": ""}
            for name in ("clientId", "clientSecret", "username", "password")}})
    project.node("get", "GET /")
    project.plan("p", ["get"])
    aat("run plan p", exit=0)
    assert server.lines == ["POST /token", "GET /"]


def test_the_flag_beats_the_timeout_of_the_environment(aat, project, server):
    server.default = HANG
    project.environment(settings={"requestTimeout": "150ms"})
    project.node("get", "GET /")
    project.plan("p", ["get"])
    record = aat("run plan p", exit=2).step("get")
    assert "150ms" in record["error"]
    assert record["errorClassification"]["category"] == "timeout"
    assert "100ms" in aat("run plan p --timeout 100ms", exit=2).output
