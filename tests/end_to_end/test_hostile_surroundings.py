"""Signals, closed pipes and full disks: a run still cleans up, and says what it could not do."""

import json
import os
import resource
import signal

import pytest

from harness import HANG, Reply


@pytest.fixture(autouse=True)
def plan(project, server):
    server.route("POST /things", Reply(201, {"id": 7}), Reply(201, {"id": 8}))
    server.route("DELETE /things/*", 204).route("/call", 200)
    project.node("create", "POST /things", outputs={"id": "integer"}, cleanup="remove")
    project.node("remove", "DELETE /things/{{id}}", inputs={"id": "integer"})
    project.node("call", "POST /call", body='{"n": {{n}} }',
                 inputs={"n": {"type": "integer", "default": 5}})
    project.plan("p", ["create", {"node": "call", "dependsOn": ["create"]}])


def signal_at(running, server, pattern, number=signal.SIGINT, count=1):
    server.wait_for(pattern, count)
    running.process.send_signal(number)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_request_cleans_up_and_leaves_an_archive(aat, server, number):
    server.route("/call", HANG)
    running = aat.start("run plan p --timeout 10m")
    signal_at(running, server, "/call", number)
    run = running.finish(exit=130)
    assert "aat: interrupted, writing partial results..." in run.stderr and "ABORTED" in run.stdout
    assert run.archive["result"]["outcome"] == "aborted"
    assert server.lines[-1] == "DELETE /things/7"


def test_an_interrupt_ends_a_wait_for_a_retry(aat, server):
    server.route("/call", Reply(429, headers={"Retry-After": "60"}))
    running = aat.start("run plan p")
    signal_at(running, server, "/call")
    running.finish(exit=130, timeout=30)
    assert server.lines == ["POST /things", "POST /call", "DELETE /things/7"]


def test_an_interrupt_during_fuzzing_cleans_up_the_copies_too(aat, server):
    server.route("/call", 200, HANG)
    running = aat.start("run plan p --fuzz call --timeout 10m")
    signal_at(running, server, "/call", count=2)
    run = running.finish(exit=130)
    assert sorted(request.path for request in server.received("DELETE *")) == [
        "/things/7", "/things/8"]
    assert "no-response" not in run.output


def test_a_second_interrupt_ends_the_cleanup_and_still_leaves_an_archive(aat, server):
    server.route("/call", HANG).route("DELETE /things/*", HANG)
    running = aat.start("run plan p --timeout 10m")
    signal_at(running, server, "/call")
    signal_at(running, server, "DELETE /things/7")
    run = running.finish(exit=130, timeout=20)
    assert run.archive["result"]["outcome"] == "aborted"
    assert "interrupted" in run.step("remove")["error"]


@pytest.mark.threads
def test_an_interrupted_batch_records_the_plans_that_it_never_started(aat, server, project):
    server.route("/call", HANG)
    for name in "qrs":
        project.plan(name, ["create", "call"])
    running = aat.start("run batch --parallel 2 --timeout 10m")
    signal_at(running, server, "/call", count=2)
    run = running.finish(exit=130)
    assert [entry["outcome"] for entry in run.archive["runs"]] == ["aborted"] * 4
    assert len(server.received("POST /things")) == len(server.received("DELETE *")) == 2


def test_after_sigkill_run_show_reads_what_was_done(aat, server):
    server.route("/call", HANG)
    running = aat.start("run plan p")
    signal_at(running, server, "/call", signal.SIGKILL)
    running.finish(exit=-signal.SIGKILL)
    assert aat("run show latest --step create --outputs", exit=0).json == {"id": 7}


def test_a_closed_pipe_does_not_stop_the_run(aat, server, project):
    reader, writer = os.pipe()
    os.close(reader)
    run = aat("run plan p", stdout=writer, exit=0)
    os.close(writer)
    assert run.stderr == "" and server.lines[-1] == "DELETE /things/7"
    archive, = project.path.glob("_output/runs/*/archive.json")
    assert json.loads(archive.read_text())["result"]["outcome"] == "passed"


def test_closed_standard_streams_do_not_put_output_into_a_connection_or_a_file(aat, server,
                                                                               project):
    aat("run plan p", wrapper=("sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh"), exit=0)
    assert server.lines == ["POST /things", "POST /call", "DELETE /things/7"]
    archive, = project.path.glob("_output/runs/*/archive.json")
    assert len(json.loads(archive.read_text())["steps"]) == 2


def test_output_that_a_full_disk_swallowed_is_an_error(aat, server):
    with open("/dev/full", "wb") as full:
        run = aat("run plan p --json", stdout=full, exit=2)
    assert "cannot write to standard output" in run.stderr
    assert server.lines[-1] == "DELETE /things/7"


@pytest.mark.parametrize("room", [0, 3000])
def test_a_disk_that_fills_up_costs_the_archive_but_not_the_run(aat, server, project, room):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    run = aat("run plan p --fuzz call --json", preexec_fn=limit_file_size, exit=0)
    assert "File too large" in run.stderr
    assert run.json["outcome"] == "passed" and "archive_path" not in run.json
    assert len(run.json["steps"]) == len(server.received("POST *"))
    assert len(server.received("POST /things")) == len(server.received("DELETE *"))
    assert list(project.path.glob("_output/runs/*/archive.json")) == []


def test_an_archive_directory_that_cannot_be_made_is_only_a_warning(aat, server, project):
    project.write("taken", "a file")
    run = aat("run plan p --output taken/runs", exit=0)
    assert "PASSED" in run.stdout and "taken" in run.stderr
