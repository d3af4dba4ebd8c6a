"""The server stays with its client while a plan runs."""

import json
import re
import subprocess
import threading
from pathlib import Path

import pytest

from harness import BUILD, HANG, ROOT, Reply
from harness.assistant import fenced

pytestmark = pytest.mark.threads


def request(number, method, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def execute(number, **params):
    return request(number, "tools/call", name="execute_plan", arguments={"name": "loan"}, **params)


def cancellation(number):
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": number}}


def hold_the_loan(server):
    """Keeps the plan's second step waiting until the event is set."""
    release = threading.Event()
    server.route("POST /members/*/loans", lambda _: release.wait(60) and Reply(201, {"due": "x"}))
    return release


def test_a_ping_is_answered_at_once_and_other_requests_wait(connect, library, server):
    release = hold_the_loan(server)
    assistant = connect()
    assistant.send(execute("run"))
    server.wait_for("POST /members/*/loans")
    for message in (request("list", "tools/list"), cancellation("unknown"), request("p", "ping")):
        assistant.send(message)
    assert assistant.receive() == {"jsonrpc": "2.0", "id": "p", "result": {}}
    release.set()
    assert "Execution: passed" in assistant.receive()["result"]["content"][0]["text"]
    assert assistant.receive()["id"] == "list"


def test_progress_rises_under_the_clients_token_until_the_result(connect, library, server):
    release = hold_the_loan(server)
    assistant = connect()
    assistant.send(execute(1, _meta={"progressToken": "mine"}))
    first, second = assistant.receive(), assistant.receive()
    release.set()
    assert (first["method"], first["params"]["progressToken"]) == ("notifications/progress", "mine")
    assert first["params"]["progress"] < second["params"]["progress"]
    while "result" not in assistant.receive():
        pass


def test_a_cancelled_run_is_cleaned_up_gets_no_reply_and_stops_no_other(connect, library, server):
    server.route("POST /members/*/loans", HANG, Reply(201, {"due": "x"}))
    assistant = connect()
    assistant.send(execute("running"))
    server.wait_for("POST /members/*/loans")
    for message in (execute("waiting"), cancellation("waiting"), cancellation("running")):
        assistant.send(message)

    assert "| aborted |" in assistant.call("list_archives")
    assert [line.split()[0] for line in server.lines] == ["POST", "POST", "DELETE"]
    assert "Execution: passed" in assistant.call("execute_plan", name="loan")


def test_a_run_stops_when_its_client_is_gone(connect, library, server):
    server.route("POST /members/*/loans", HANG)
    assistant = connect()
    assistant.send(execute(1))
    server.wait_for("POST /members/*/loans")
    assistant.running.process.stdout.close()
    assistant.running.process.stdin.close()
    assert assistant.running.process.wait(20) == 0
    assert server.lines[-1] == "DELETE /members/m1"


def test_a_run_is_finished_for_a_script_that_has_closed_its_end(aat, library):
    run = aat("mcp serve", stdin=json.dumps(execute(1)), exit=0)
    assert "Execution: passed" in run.json["result"]["content"][0]["text"]


def drive(aat, library, scenario, change=lambda config: None):
    """Runs the official client on the manual's configuration, with its placeholders filled in."""
    prefix = ROOT / "build" / "npm"
    if not (prefix / "node_modules" / "@modelcontextprotocol").is_dir():
        pytest.skip("needs the MCP client, which ./dev test installs")
    config = fenced((ROOT / "docs" / "mcp.md").read_text(), "json")["mcpServers"]["aat"]
    config["command"] = str(BUILD / "aat")
    config["args"] = [re.sub("^/path/.*", str(library.path), word) for word in config["args"]]
    change(config)
    client = subprocess.run(
        ["node", Path(__file__).with_name("configured_client.mjs"), prefix, json.dumps(config),
         scenario], env={**aat.env, "API_TOKEN": "from-the-shell"}, capture_output=True, text=True,
        timeout=120, check=True)
    return json.loads(client.stdout)


def test_the_manuals_configuration_passes_a_credential_on(aat, library, server):
    library.environment(auth={"type": "bearer", "credentials": {
        "token": {"source": "env", "var": "API_TOKEN"}}})
    seen = drive(aat, library, "run", lambda config: config["env"].update(API_TOKEN="s3cret-token"))
    assert "Execution: passed" in seen["text"]
    assert server.requests[0].header("Authorization") == "Bearer s3cret-token"

    told = drive(aat, library, "run", lambda config: config.pop("env"))["text"]
    assert '"API_TOKEN" is not set' in told and '"env"' in told


def test_the_official_client_gets_progress_pings_and_cancels(aat, library, server):
    server.route("POST /members/*/loans", HANG, Reply(201, {"due": "x"}))
    seen = drive(aat, library, "cancel")
    assert "enough" in seen["cancelled"] and "Execution: passed" in seen["text"]
    assert seen["errors"] == []
    assert [line.split()[0] for line in server.lines] == ["POST", "POST", "DELETE"] * 2
