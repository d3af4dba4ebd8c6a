"""A project that `aat fuzz` saved, taken up again by `aat fuzz --manifest` and the MCP server."""

import json
import re

import pytest
import yaml

from harness import Reply, to_yaml
from harness.assistant import Assistant
from harness.described_api import NUMBER, TEXT, DescribedApi, record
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

    run = aat(AGAIN, env=PASSWORDS, exit=0)

    assert reached(run) == first.reached | {"discountInvoice"}
    assert server.received("POST */discount")[0].json == {"coupon": COUPON}
    assert api.invoices == {}


@pytest.mark.parametrize("config, flags, environment", [
    (None, ["--exclude", "createAlarm,GET /siren*"], "env.yaml"),
    ("createAlarm", ["--exclude", "GET /siren*"], "env.yaml"),
    ("createAlarm", ["--exclude", "GET /siren*", "--url", "{url}?key=a-long-key"], "env.yaml"),
    ("createAlarm, GET /siren*", [], "../aat-fuzz.yaml"),
    (["createAlarm", "GET /siren*"], [], "../aat-fuzz.yaml"),
])
def test_what_was_excluded_stays_unsent(aat, server, config, flags, environment):
    api = DescribedApi(aat, server)
    api.collection("/notes", "note")
    api.on("POST /alarms", record("name"), name="createAlarm")(lambda _: 201)
    api.on("GET /siren", name="getSiren")(lambda _: 200)
    (aat.cwd / "spec.json").write_text(json.dumps(api.document))
    (aat.cwd / "aat-fuzz.yaml").write_text(
        to_yaml({"apiBaseUrl": server.url, "fuzz": {"spec": "spec.json", "exclude": config}}))
    aat("fuzz --save-project saved --fuzz-with syntax --fuzz-cases 1",
        *(flag.format(url=server.url) for flag in flags), exit=0)
    manifest = yaml.safe_load((aat.cwd / "saved/aat-project.yaml").read_text())
    assert manifest["environment"] == environment
    aat("validate --strict --manifest saved", exit=0)

    run = aat(AGAIN, env={"AAT_QUERY_KEY": "a-long-key"}, exit=0)

    assert "createNote" in reached(run)
    assert not server.received("* /alarms*") and not server.received("* /siren*")


def test_a_read_only_run_stays_read_only(aat, server):
    api = DescribedApi(aat, server)
    api.collection("/notes", "note")
    api.on("GET /notes", name="listNotes")(lambda _: [])
    api.survey("--read-only", "--save-project", "saved")
    server.requests.clear()

    aat(AGAIN)

    assert {request.method for request in server.requests} == {"GET"}


def edit(path, change):
    document = yaml.safe_load(path.read_text())
    change(document)
    path.write_text(to_yaml(document))


@pytest.fixture
def vouchers(aat, server):
    """A saved project whose redeem wants a voucher's code backwards, and crashes on 0 parts."""
    api = DescribedApi(aat, server)
    api.notes = api.collection("/notes", "note")
    api.on("GET /voucher", name="getVoucher")(lambda request: {"text": "k7-zebra"})
    api.on("GET /redeem", name="redeem", query={"word": {"type": "string"}, "parts": NUMBER})(
        lambda request: 400 if request.query["word"] != "arbez-7k"
        else 500 if request.query["parts"] == "0" else {})
    assert set(api.survey("--save-project", "saved").unreached) == {"redeem"}
    server.requests.clear()
    return api


def test_a_project_with_no_edit_but_of_values_and_prose_is_not_run_as_written(aat, vouchers):
    def change(graph):
        graph["nodes"]["createNote"]["description"] = "Ours"
        graph["nodes"]["createNote"]["inputs"][0]["default"] = "aat{{random 12}}"
    edit(aat.cwd / "saved/graph.yaml", change)
    assert "as written" not in aat(AGAIN.replace("--json", ""), exit=0).stdout


@pytest.mark.parametrize("folder", ["plans", "drafts"])
def test_wiring_and_a_transform_reach_what_the_search_cannot_and_its_fault_replays(
        aat, vouchers, folder):
    saved = aat.cwd / "saved"

    def wire(graph):
        graph["nodes"]["getVoucher"]["outputs"] = [{"name": "word", "type": "string"}]
        next(each for each in graph["nodes"]["redeem"]["inputs"] if each["name"] == "word")[
            "default"] = {"from": "getVoucher.word"}
    edit(saved / "graph.yaml", wire)
    edit(saved / "templates/getVoucher.yaml", lambda template: template.update(response={
        "extract": {"word": "text"},
        "transform": "outputs.word = outputs.word:reverse()\nreturn outputs"}))
    (saved / folder / "redeem.yaml").write_text(to_yaml(
        {"execution": {"steps": [{"node": "getVoucher"}, {"node": "redeem"}]}}))

    run = aat("fuzz --manifest saved --json --fuzz-with fields --seed 1", exit=1)

    [cause] = [cause for cause in run.json["causes"] if cause["fails"]]
    assert (cause["operation"], cause["finding"]) == ("redeem", "server-error")
    assert run.json["operations"]["unreached"] == [] and vouchers.notes == {}
    aat(cause["replay"].removeprefix("aat "), exit=1)


def test_an_edited_template_is_what_the_cases_start_from(aat, server, vouchers):
    edit(aat.cwd / "saved/templates/createNote.yaml",
         lambda template: template["request"]["headers"].update({"X-Mode": "quiet"}))

    run = aat("fuzz --manifest saved --json --fuzz-with fields --include createNote", exit=0)

    cases = [step for step in run.archive["steps"] if "fuzz" in step]
    odd = [sent for sent in server.received("POST /notes") if b'"name": "aat' not in sent.body]
    assert cases and odd and all(sent.header("X-Mode") for sent in odd)
    assert vouchers.notes == {}


@pytest.mark.parametrize("status, flags, exit", [
    (200, "", 0), (203, "", 1), (203, "--exclude getNote", 0), (203, "--read-only", 0)])
def test_an_assertion_fails_the_run_unless_the_flags_hold_its_plan_back(aat, server, vouchers,
                                                                        status, flags, exit):
    (aat.cwd / "saved/plans/mine.yaml").write_text(to_yaml({"execution": {"steps": [
        {"node": "createNote"},
        {"node": "getNote", "assertions": [{"type": "status", "expect": status}]}]}}))

    run = aat(f"{AGAIN} --min-reached 0 {flags}", exit=exit)

    assert ("in the plan mine" in run.json.get("error", "")) == bool(exit)
    assert bool(server.received("POST /notes")) == (flags != "--read-only")
    assert vouchers.notes == {}


def test_a_retry_that_the_budget_has_no_time_for_fails_no_assertion(aat, server, vouchers):
    (aat.cwd / "saved/plans/mine.yaml").write_text(to_yaml({"execution": {"steps": [
        {"node": "createNote"},
        {"node": "getNote", "retry": {"max": 3, "on": ["transient"]},
         "assertions": [{"type": "status", "expect": 200}]}]}}))
    server.route("GET /notes/*", Reply(503, "", {"Retry-After": "20"}))

    run = aat(f"{AGAIN} --min-reached 0 --fuzz-time 3s")

    assert "in the plan mine" not in run.json.get("error", "")
    assert "in the plan mine" in run.stderr


@pytest.mark.parametrize("retried", ["transient", "response_error"])
def test_a_step_that_had_its_retries_fails_its_assertion(aat, server, vouchers, retried):
    (aat.cwd / "saved/plans/mine.yaml").write_text(to_yaml({"execution": {"steps": [
        {"node": "createNote"},
        {"node": "getNote", "retry": {"max": 1, "on": [retried]},
         "assertions": [{"type": "status", "expect": 200}]}]}}))
    server.route("GET /notes/*", 503)

    run = aat(f"{AGAIN} --min-reached 0 --fuzz-time 30s --fuzz-requests 60", exit=1)

    assert "in the plan mine" in run.json["error"]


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
    assert "## Execution: passed" in assistant.call("execute_plan", name=plan)
    assistant.close()


def test_an_assistants_plan_reads_no_more_variables_when_the_spec_is_fuzzed(aat, server):
    api = DescribedApi(aat, server)
    api.on("GET /share", name="getShare", query={"word": TEXT})(lambda request: {})
    api.survey("--save-project", "saved")
    assistant = Assistant(aat, "--manifest saved", env={"CLOUD_KEY": "SECRET-variable"})
    assistant.call("save_plan", name="peek", yaml=json.dumps({"execution": {"steps": [
        {"node": "getShare", "values": {"word": "{{env.CLOUD_KEY}}"}}]}}))

    refusal = assistant.refusal("fuzz_spec", seconds=2)

    assert "--allow-env CLOUD_KEY" in refusal and "peek" in refusal
    assert "SECRET" not in str(server.lines)
    assistant.close()
