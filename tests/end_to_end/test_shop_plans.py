"""The plans of examples/shop, against the sandbox."""

import pytest


def test_every_plan_passes_and_leaves_no_order_behind(sandbox):
    runs = sandbox.aat("run batch --parallel 8 --oas-validate strict --json", exit=0).json["runs"]
    assert len(runs) == len(list((sandbox.project / "plans").rglob("*.yaml")))
    assert sandbox.call("GET", "/us/v1/orders")[1]["orders"] == []


@pytest.mark.threads
def test_every_plan_passes_under_layer_groups(sandbox):
    run = sandbox.aat("run batch --layer-group shipping-standard,shipping-express "
                      "--layer-group basket-gear,basket-apparel --parallel 4", exit=0, timeout=180)
    totals = run.archive["result"]
    assert totals["totalRuns"] == 9 * len(list((sandbox.project / "plans").rglob("*.yaml")))
    assert totals["passedRuns"] + totals["skippedRuns"] == totals["totalRuns"]
    assert totals["passedRuns"] > totals["totalRuns"] / 9
    assert sandbox.call("GET", "/us/v1/orders")[1]["orders"] == []


def test_the_other_environment_and_the_overlay(sandbox):
    order = sandbox.aat("run plan smoke --env eu", exit=0).step("checkout")["response"]["body"]
    assert (order["total"], order["currency"]) == (8778, "EUR")
    declined = sandbox.aat("run plan smoke --overlay overlays/declined-card.yaml", exit=0)
    assert declined.step("paymentCharge")["response"]["status"] == 402
