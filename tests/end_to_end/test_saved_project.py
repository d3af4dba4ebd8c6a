"""A project that `aat fuzz` saved, taken up again by `aat fuzz --manifest` and the MCP server."""

import json
import re

import pytest
import yaml

from harness import to_yaml
from harness.assistant import Assistant
from harness.described_api import NUMBER, DescribedApi, record
from harness.invoicing_api import COUPON, PASSWORDS, InvoicingApi

AGAIN = "fuzz --manifest saved --json --fuzz-with syntax --fuzz-cases 1 --no-narrow"


def reached(run):
    return {entry["operation"] for entry in run.json["operations"]["reached"]}


@pytest.mark.parametrize("edited", ["graph", "template"])
def test_a_run_starts_from_the_flows_and_the_users_edits(aat, server, edited):
    api = InvoicingApi(aat, server)
    first = api.survey("--user", "ann", "--set", "tenant=acme", "--exclude", "logIn",
                       "--save-project", "saved", env=PASSWORDS)
    assert set(first.unreached) == {"discountInvoice"}
    if edited == "graph":
        path = aat.cwd / "saved/graph.yaml"
        graph = yaml.safe_load(path.read_text())
        next(entry for entry in graph["nodes"]["discountInvoice"]["inputs"]
             if entry["name"] == "coupon")["default"] = COUPON
        path.write_text(to_yaml(graph))
    else:
        path = aat.cwd / "saved/templates/discountInvoice.yaml"
        path.write_text(path.read_text().replace("{{coupon}}", COUPON))
    server.requests.clear()

    run = aat(AGAIN, "--exclude", "logIn", env=PASSWORDS, exit=0)

    assert reached(run) == first.reached | {"discountInvoice"}
    assert server.received("POST */discount")[0].json == {"coupon": COUPON}
    assert api.invoices == {}


def test_a_newer_spec_adds_what_the_project_lacks(aat, server):
    api = DescribedApi(aat, server)
    api.on("POST /exports", record("mode"), name="createExport")(
        lambda request: 201 if request.json["mode"] == "q7" else 400)
    api.survey("--set", "mode=q7", "--save-project", "saved", exit=0)
    api.collection("/notes", "note")
    (aat.cwd / "openapi.json").write_text(json.dumps(api.document))

    assert reached(aat(AGAIN, "openapi.json", exit=0)) == {
        "createExport", "createNote", "getNote", "deleteNote"}


def test_an_assistant_runs_fuzzes_and_replays_but_sends_nothing_that_was_excluded(aat, server):
    api, is_fixed = DescribedApi(aat, server), False
    api.collection("/notes", "note")
    api.on("GET /mail", name="sendMail")(lambda request: {})
    api.on("GET /share", name="getShare", query={"parts": NUMBER})(
        lambda request: 500 if request.query.get("parts") == "0" and not is_fixed else {})
    api.survey("--exclude", "sendMail", "--save-project", "saved")
    assistant = Assistant(aat, "--manifest saved")
    plan = next((aat.cwd / "saved/plans").iterdir()).stem

    assert "## Execution: passed" in assistant.call("execute_plan", name=plan)
    found = assistant.call("fuzz_spec", include="getShare,/notes*,/mail", seconds=4, seed=1)
    cause = re.search(r"\| server-error \| yes .*\| ([0-9a-f]+) \|", found)[1]
    assert "is still there" in assistant.call("replay_cause", cause=cause, run_id="latest")
    is_fixed = True
    assert "is gone" in assistant.call("replay_cause", cause=cause, run_id="latest")
    assert "no cause" in assistant.refusal("replay_cause", cause="../x", run_id="latest")
    assert not server.received("/mail")
    assistant.close()
