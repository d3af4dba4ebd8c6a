"""The official client uses every tool, on the shop."""

import json
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, ROOT

NPM_PREFIX = ROOT / "build" / "npm"
RECIPE = "kind: recipe\nselection: {workflow: Quick Purchase}\n"

# Each call, and something that its answer must say.
CALLS = [
    ("list_nodes", {}, "| listProducts | listProducts | `GET /products` | 1 | 2 |"),
    ("describe_node", {"node": "addItem"}, "constraints: {min: 1}"),
    ("get_node_documentation", {"node": "addItem"}, "Put a product in an open cart"),
    ("trace_workflow", {"goal": "checkoutCart"}, "| 4 | checkoutCart"),
    ("find_workflows", {"query": "COUPON"}, "| workflow | Apply Coupon"),
    ("list_adapters", {}, "`addItem`, `applyCoupon`"),
    ("inspect_template", {"adapter": "addItem"}, '"quantity": {{quantity}}'),
    ("list_concepts", {}, "orderLifecycle"),
    ("explain_concept", {"name": "cents"}, "applies_to"),
    ("list_types", {}, "| sku |"),
    ("list_value_pools", {}, "`SAVE10`"),
    ("list_workflows", {}, "[customer]"),
    ("get_workflow_detail", {"workflow": "checkout", "addons": "Apply Coupon", "summary": False},
     "### Step `inc0_applyCoupon`"),
    ("instantiate_workflow", {"workflow": "Checkout", "choices": "payment=PayPal"}, "paypal"),
    ("validate_plan", {"yaml": RECIPE}, "valid: 5 steps"),
    ("save_plan", {"name": "new/sale", "yaml": RECIPE}, "plans/new/sale.yaml"),
    ("list_saved_plans", {}, "| new/sale | recipe | Quick Purchase |"),
    ("load_plan", {"name": "new/sale.yaml"}, RECIPE),
    ("generate_fuzz_cases", {"plan": "new/sale", "step": "addItem"}, "## 9 fuzz cases"),
    ("execute_plan", {"name": "new/sale", "seed": 5}, "## Execution: passed"),
    ("list_archives", {"limit": 1}, "| passed |"),
    ("list_recent_failures", {}, "No failed runs"),
    ("inspect_archive", {"run_id": "latest"}, "fromStep: createCart"),
    ("analyze_failure", {"run_id": "latest"}, "fuzzing found nothing"),
    ("diff_archives", {"run_id_1": "latest", "run_id_2": "latest"}, "| addItem | 201 | 201 |"),
    ("get_sample_response", {"node": "addItem", "path": "lines.0.quantity"}, "```json\n1\n"),
    ("get_oas_operation", {"node": "addItem"}, "| `body.quantity` | integer | yes |"),
    ("validate_oas_request", {"node": "addItem", "payload": '{"sku": "a", "quantity": 0}'},
     "body.quantity: must be at least 1"),
    ("build_oas_example", {"node": "addItem"}, "The body is valid"),
    # The shop's plans need some of that time for their retries.
    ("fuzz_spec", {"include": "listProducts", "seconds": 15}, "## Fuzzing: passed"),
]


def test_the_official_client_lists_and_calls_every_tool(aat, sandbox):
    if not (NPM_PREFIX / "node_modules" / "@modelcontextprotocol").is_dir():
        pytest.skip("needs the MCP client, which ./dev test installs")
    client = subprocess.run(
        ["node", Path(__file__).with_name("official_client.mjs"), NPM_PREFIX,
         json.dumps([call[:2] for call in CALLS]), BUILD / "aat", "mcp", "serve"],
        cwd=sandbox.project, env=aat.env, capture_output=True, text=True, timeout=180)

    assert (client.returncode, client.stderr) == (0, ""), client.stderr
    seen = json.loads(client.stdout)
    assert (seen["server"]["name"], seen["errors"]) == ("aat:shop", [])
    assert sorted(tool["name"] for tool in seen["tools"]) == sorted(
        ["replay_cause", *(call[0] for call in CALLS)])  # The shop has no fault to replay.
    for (tool, _, expected), result in zip(CALLS, seen["results"], strict=True):
        assert not result.get("isError"), (tool, result)
        assert expected in result["content"][0]["text"], (tool, result)
    assert {tool["name"] for tool in seen["tools"] if not tool["annotations"]["readOnlyHint"]} == {
        "save_plan", "execute_plan", "fuzz_spec", "replay_cause"}
    assert {entry["uri"]: entry["text"].split("\n")[0] for entry in seen["contents"]} == {
        "aat://graph/overview": "## 19 nodes", "aat://domain": "## 2 domain concepts",
        "aat://metadata": "## Project `shop`",
        "aat://readme": (sandbox.project / "README.md").read_text().split("\n")[0]}
    assert [template["uriTemplate"] for template in seen["resourceTemplates"]] == [
        "aat://node/{name}", "aat://workflow/{name}", "aat://template/{adapter}"]
    assert [prompt["name"] for prompt in seen["prompts"]] == ["test_workflow", "debug_failing_test"]
    assert "a sale" in seen["prompt"]["messages"][0]["content"]["text"]
