"""`aat mcp serve` as a JSON-RPC peer: starting, revisions, and messages that are wrong."""

import json
import signal

import jsonschema
import pytest

from harness import HANG
from harness.assistant import STATELESS, fenced

RESULT_TYPES = {
    "initialize": "InitializeResult", "server/discover": "DiscoverResult",
    "tools/list": "ListToolsResult", "tools/call": "CallToolResult",
    "resources/list": "ListResourcesResult", "resources/read": "ReadResourceResult",
    "resources/templates/list": "ListResourceTemplatesResult",
    "prompts/list": "ListPromptsResult", "prompts/get": "GetPromptResult",
}


def ping(**keys):
    return {"jsonrpc": "2.0", "id": 1, "method": "ping", **keys}


@pytest.mark.parametrize("revision", ["2025-06-18", "2025-11-25", STATELESS])
def test_every_reply_fits_the_protocols_schema(connect, library, shared_data, revision):
    schema = json.loads((shared_data / "mcp" / f"schema-{revision}.json").read_text())
    section = "$defs" if "$defs" in schema else "definitions"

    def check(name, value):
        jsonschema.validators.validator_for(schema)(
            {**schema, "$ref": f"#/{section}/{name}"}).validate(value)

    assistant = connect(revision=revision)
    for method in RESULT_TYPES:
        if method.endswith("list") or (method == "server/discover" and revision == STATELESS):
            assistant.result(method)
    assistant.call("execute_plan", name="loan")
    assistant.refusal("describe_node")
    assistant.read("aat://node/lend")
    assistant.result("prompts/get", name="debug_failing_test", arguments={"run_id": "latest"})
    assistant.request("resources/read", uri="aat://node/none")
    assistant.request("no/such/method")

    for method, reply in assistant.transcript:
        check("JSONRPCMessage", reply)
        if "result" in reply:
            check(RESULT_TYPES[method], reply["result"])
    if revision != "2025-06-18":  # Its schema has no form for an error without an ID.
        assistant.send(b"{")
        check("JSONRPCErrorResponse", assistant.receive())
    if revision == STATELESS:
        check("UnsupportedProtocolVersionError", assistant.request(
            "tools/list", _meta={"io.modelcontextprotocol/protocolVersion": "1999-01-01"}))


def test_the_handshake_echoes_a_revision_that_has_one(aat, connect, library):
    assistant = connect("--persona test", revision=None)

    for asked, agreed in [("2024-11-05", "2024-11-05"), ("2025-03-26", "2025-03-26"),
                          ("2025-06-18", "2025-06-18"), ("2030-01-01", "2025-11-25"),
                          (STATELESS, "2025-11-25")]:
        welcome = assistant.result("initialize", protocolVersion=asked)
        assert welcome["protocolVersion"] == agreed
    assert welcome["serverInfo"] == {"name": "aat:test:test",
                                     "version": aat("--version").stdout.split()[-1]}
    assert assistant.result("server/discover")["supportedVersions"] == [
        STATELESS, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]


def test_the_plan_in_the_instructions_is_valid(connect, project):
    project.node("someNode", "GET /", inputs={"someInput": "string"},
                 outputs={"someOutput": "string"})
    project.node("otherNode", "GET /", inputs={"otherInput": "string"},
                 outputs={"otherOutput": "integer"})
    assistant = connect()

    plan = json.dumps(fenced(assistant.welcome["instructions"], "yaml"))

    assert assistant.call("validate_plan", yaml=plan) == "The plan is valid: 3 steps.\n"


def test_a_bad_message_gets_a_protocol_error_and_the_server_goes_on(connect, library):
    assistant = connect(revision="2025-06-18")
    cases = [
        (b'{"jsonrpc": "2.0", "id": 1', None, -32700), (b"\xff\x00\xfe", None, -32700),
        (b"[" * 100_000, None, -32700), (b'"' + b"x" * 17_000_000 + b'"', None, -32600),
        (7, None, -32600), ([ping()], None, -32600), ({"id": 1, "method": "ping"}, 1, -32600),
        (ping(method=5), 1, -32600), (ping(id=None), None, -32600), (ping(id=1.5), None, -32600),
        (ping(id="a", method="x" * 1_000_000), "a", -32601), (ping(params=[1]), 1, -32602),
        (ping(method="tools/call"), 1, -32602),
        (ping(method="tools/call", params={"name": "none"}), 1, -32602),
        (ping(method="tools/call", params={"name": "list_nodes", "arguments": []}), 1, -32602),
        (ping(method="tools/list", params={"cursor": "next"}), 1, -32602),
        (ping(method="prompts/get", params={"name": "test_workflow"}), 1, -32602),
        (ping(method="resources/read", params={"uri": 1}), 1, -32602),
        (ping(method="resources/read", params={"uri": library.path.as_uri()}), 1, -32002),
        (ping(method="resources/read", params={"uri": "aat://node/%00"}), 1, -32002),
    ]

    for message, id, code in cases:
        assistant.send(message)
        reply = assistant.receive()
        assert (reply["id"], reply["error"]["code"]) == (id, code), str(message)[:200]
        assert len(reply["error"]["message"]) < 300
    for unanswered in (b"", b"\r", {"jsonrpc": "2.0", "method": "notifications/unknown"},
                       {"jsonrpc": "2.0", "id": 9, "result": {}}):
        assistant.send(unanswered)
    assert assistant.result("ping") == {}


def test_messages_may_come_in_a_batch_in_one_write_or_without_a_last_newline(aat, library):
    opening = ping(method="initialize", params={"protocolVersion": "2025-03-26"})
    lines = [opening, [ping(id=2), {"jsonrpc": "2.0", "method": "x"}, ping(id=2**70)], ping(id=4)]

    run = aat("mcp serve", stdin="\r\n".join(map(json.dumps, lines)), exit=0)

    _, batch, last = map(json.loads, run.stdout.splitlines())
    assert [reply["id"] for reply in (*batch, last)] == [2, 2**70, 4]


def test_arguments_are_checked_against_the_tools_table(connect, library):
    assistant = connect()

    assert '"node" is required' in assistant.refusal("describe_node", node="")
    assert "of type string" in assistant.refusal("describe_node", node=5)
    assert 'did you mean "node"' in assistant.refusal("describe_node", nod="lend")
    assert 'did you mean "lend"' in assistant.refusal("describe_node", node="lnd")
    assert "NUL" in assistant.refusal("load_plan", name="loan\0.txt")
    for limit in (-1, 1.5, 1e300):
        assert "whole number" in assistant.refusal("list_archives", limit=limit)
    for limit in (2.0, None):
        assistant.call("list_archives", limit=limit)


def test_the_log_has_a_line_for_each_call_and_error(connect, library):
    assistant = connect("--log")
    assistant.call("list_nodes")
    assistant.refusal("describe_node")
    assistant.request("nonsense")

    good, bad, error = map(json.loads, assistant.close().stderr.splitlines())

    assert list(good) == ["time", "level", "msg", "tool", "duration_ms", "is_error"]
    assert [(at["level"], at["msg"], at["tool"], at["is_error"]) for at in (good, bad)] == [
        ("INFO", "tool_call", "list_nodes", False), ("INFO", "tool_call", "describe_node", True)]
    assert (error["level"], error["msg"], error["method"]) == ("ERROR", "mcp_error", "nonsense")


def test_what_is_left_out_says_so(aat, connect, library):
    assistant = connect()

    for method, name in [("tools/call", "generate_plan"), ("tools/call", "generate_doc_stub"),
                         ("tools/call", "search_api"), ("prompts/get", "enrich_documentation")]:
        assert "not part of this" in assistant.request(method, name=name)["error"]["message"]
    assert "needs an OpenAPI document" in assistant.request(
        "tools/call", name="get_oas_operation")["error"]["message"]
    assert len(assistant.result("tools/list")["tools"]) == 27
    for flags in ("--http --port 8080", "--persona api"):
        assert "not part of this" in aat(f"mcp serve {flags}", exit=2).stderr
    assert "test or all" in aat("mcp serve --persona other", exit=2).stderr


def test_starting_needs_a_graph_and_templates_and_no_more(aat, connect, project):
    project.write("env.yaml", {"environments": {"a": {}, "b": {}}})
    project.manifest(plans=None)
    assistant = connect()

    for tool in ("list_nodes", "list_adapters", "list_concepts", "list_types", "list_value_pools",
                 "list_workflows", "list_saved_plans"):
        assert " no " in assistant.call(tool)
    assert "no README" in assistant.read("aat://readme")
    assert "no environment is chosen" in assistant.refusal("execute_plan", name="x")
    assert '"archives"' in assistant.refusal("list_archives")
    assert '"plans"' in assistant.refusal("save_plan", name="x", yaml="x")
    assert "plans cannot be run" in assistant.close().stderr

    assert "unknown environment" in aat("mcp serve --env c", exit=2).stderr
    project.graph(version="x")
    run = aat("mcp serve", exit=2)
    assert (run.stdout, "graph.yaml:1:" in run.stderr) == ("", True)


def test_a_signal_during_a_run_cleans_up_and_ends_the_server(connect, library, server):
    server.route("POST /members/*/loans", HANG)
    assistant = connect()
    assistant.send(ping(method="tools/call",
                        params={"name": "execute_plan", "arguments": {"name": "loan"}}))
    server.wait_for("POST /members/*/loans")

    assistant.running.process.send_signal(signal.SIGTERM)

    assert "## Execution: aborted" in assistant.receive()["result"]["content"][0]["text"]
    assert assistant.running.process.wait(60) == 130
    assert server.lines[-1] == "DELETE /members/m1"
