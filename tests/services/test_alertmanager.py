"""examples/alertmanager against a real Alertmanager."""

import shlex
import shutil

import pytest
import yaml

from harness import ROOT

OPERATIONS = {
    "createSilence": "postSilences", "updateSilence": "postSilences", "getSilence": "getSilence",
    "expireSilence": "deleteSilence", "listSilences": "getSilences", "postAlerts": "postAlerts",
    "getAlerts": "getAlerts",
}


@pytest.fixture
def example(tmp_path):
    shutil.copytree(ROOT / "examples" / "alertmanager", tmp_path, dirs_exist_ok=True,
                    ignore=shutil.ignore_patterns("_output"))
    return tmp_path


def link_spec(example, spec):
    graph = yaml.safe_load((example / "graph.yaml").read_text())
    graph["oas"] = str(spec)
    for node, operation in OPERATIONS.items():
        graph["nodes"][node]["oas"] = {"operationId": operation}
    (example / "graph.yaml").write_text(yaml.safe_dump(graph, sort_keys=False))


def test_the_update_step_has_cases_both_accepted_and_refused(aat, example, alertmanager):
    aat("validate --strict", exit=0)

    run = aat(f"run plan silence --fuzz updateSilence --json --var host={alertmanager.host}",
              exit=0)

    statuses = {step["fuzz"]["id"]: step["status"] for step in run.json["steps"] if "fuzz" in step}
    assert (statuses["comment.unicode"], statuses["endsAt.invalid-datetime"]) == (200, 400)
    assert "leftovers" not in run.json


@pytest.mark.parametrize("with_spec", [False, True])
def test_both_handler_panics_are_found_and_narrowed_to_their_element(
        aat, example, alertmanager, request, with_spec):
    if with_spec:
        shared_data = request.getfixturevalue("shared_data")
        link_spec(example, shared_data / "openapi/alertmanager-0.25.yaml")

    batch = aat("run batch --fuzz createSilence,postAlerts --fuzz-with all --fuzz-requests 400",
                "--json", "--var", f"host={alertmanager.host}", exit=1, timeout=180)

    panics = [cause for run in batch.json["runs"] for cause in run["causes"]
              if cause["finding"] == "no-response"]
    assert all(cause["confirmed"] for cause in panics)
    assert [(cause["operation"], cause["case"]["patch"]) for cause in panics] == [
        ("postAlerts", [{"where": "body", "path": "0", "op": "set"}]),
        ("createSilence", [{"where": "body", "path": "matchers.0", "op": "set"}])]
    for cause in panics:
        assert "fuzzing found 1 no-response" in aat(shlex.split(cause["replay"])[1:], exit=1).stdout
