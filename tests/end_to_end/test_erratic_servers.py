"""Whatever a server makes of the requests, the search and the fuzzing come to a verdict."""

import pytest
import yaml

from harness import ROOT
from harness.erratic import Erratic


@pytest.mark.parametrize("seed", range(1, 7))
@pytest.mark.parametrize("spec", ["bench/faults/openapi.json", "examples/shop/openapi.yaml"])
def test_a_run_against_random_refusals_accounts_for_every_operation(aat, server, spec, seed):
    document = yaml.safe_load((ROOT / spec).read_text())
    server.default = Erratic(document, seed)

    run = aat("fuzz --json --fuzz-requests 600 --fuzz-time 20s --seed", seed, "--url", server.url,
              *["--disposable"] * (seed % 3 == 0), ROOT / spec)

    declared = [operation["operationId"] for item in document["paths"].values()
                for operation in item.values() if "operationId" in operation]
    listed = [entry["operation"] for kind in run.json["operations"].values() for entry in kind]
    assert sorted(listed) == sorted(declared)
    assert run.json["operations"]["reached"] and run.json["outcome"] != "error"
