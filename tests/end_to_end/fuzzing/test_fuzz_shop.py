"""The quick start, and fuzzing the shop example against the sandbox."""

import re

import pytest

from harness import free_port
from lending import summary

NOTHING = {"carts": 0, "orders": 0, "shipments": 0}
QUICK_START = """\
  [ 1/14] listProducts         200  0ms
  [ 2/14] createCart           201  0ms
  [ 3/14] addItem              201  0ms
  [ 4/14] checkout             201  0ms
  [ 5/14] paymentCharge        201  0ms
  [ 6/14] addItem__fuzz_quant~ 201  0ms  fuzz quantity.at-min (positive)
  [ 7/14] addItem__fuzz_quant~ 400  0ms  fuzz quantity.below-min (negative)
  [ 8/14] addItem__fuzz_quant~ 400  0ms  fuzz quantity.fraction (negative)
  [ 9/14] addItem__fuzz_quant~ 400  0ms  fuzz quantity.overflow (negative)
  [10/14] addItem__fuzz_quant~ 400  0ms  fuzz quantity.wrong-type (negative)
  [11/14] addItem__fuzz_quant~ 400  0ms  fuzz quantity.missing (negative)
  [12/14] addItem__fuzz_quant~ 400  0ms  fuzz quantity.null (negative)
  [13/14] addItem__fuzz_quant~ 409  0ms  fuzz quantity.large (edge)
  [14/14] addItem__fuzz_body_~ 201  0ms  fuzz body.extra-property (edge)
"""


def test_the_quick_start_prints_its_fourteen_steps_and_leaves_nothing(sandbox):
    run = sandbox.aat("run plan smoke --fuzz addItem", exit=0)
    assert QUICK_START in re.sub(r"\b(\d+ms|\d+\.\ds)\b", "0ms", run.stdout)
    assert summary(run) == ["Fuzz: 9 cases: 9 as expected · setup: 2 fresh, 7 reused"]
    assert sandbox.call("GET", "/admin/state") == (200, NOTHING)


def test_the_buggy_sandbox_fails_the_quick_start_with_the_case_value_and_status(buggy_sandbox):
    run = buggy_sandbox.aat("run plan smoke --fuzz addItem", exit=1)
    assert summary(run)[1:] == ["  server-error     quantity.below-min  quantity=0 -> 500"]
    assert buggy_sandbox.call("GET", "/admin/state") == (200, NOTHING)


def test_a_server_that_is_down_is_an_error_that_names_it(sandbox):
    host = f"127.0.0.1:{free_port()}"
    run = sandbox.aat(f"run plan smoke --fuzz addItem --var apiHost={host}", exit=2)
    assert host in run.output and "Fuzz:" not in run.output


@pytest.mark.parametrize("target, case", [("addItem", "quantity.below-min"),
                                          ("checkout", "postalCode.null")], ids=["value", "patch"])
def test_a_saved_finding_fails_while_the_fault_is_there(buggy_sandbox, sandbox, target, case):
    buggy_sandbox.aat(f"run plan smoke --fuzz {target} --fuzz-case {case} --fuzz-save kept", exit=1)
    plan = buggy_sandbox.project / "kept" / f"smoke--{target}--{case}.yaml"
    assert case in summary(buggy_sandbox.aat("run plan", plan, exit=1))[1]
    assert summary(sandbox.aat("run plan", plan, exit=0))[0].startswith("Fuzz: 1 case: 1 as exp")


def test_fuzzing_every_step_of_every_plan_fails_nothing_and_leaves_nothing(sandbox):
    run = sandbox.aat("run batch --fuzz '*' --parallel 8 --json", exit=0, timeout=300)
    assert all(plan["fuzz"]["cases"] > 0 == plan["fuzz"]["failing"] for plan in run.json["runs"])
    for region in ("us", "eu"):
        assert sandbox.call("GET", f"/{region}/v1/orders")[1]["orders"] == []
    assert sandbox.call("GET", "/admin/state") == (200, NOTHING)
