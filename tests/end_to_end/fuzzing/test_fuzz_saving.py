"""--fuzz-save: a plan for each finding, which fails until the API is fixed."""

import pytest
import yaml

from lending import cases

DEFAULT_FAIL = ["server-error", "no-response", "schema-violation"]


def saved(desk):
    return {file.name: yaml.safe_load(file.read_text())
            for file in sorted((desk.project.path / "kept").glob("*"))}


def blocks(plan):
    return {step.get("id", step["node"]): step["fuzz"]
            for step in plan["execution"]["steps"] if "fuzz" in step}


def test_a_failing_case_is_pinned_with_what_it_ran_under_and_other_blocks_go(desk):
    desk.plan(["list", "open", {"node": "renew", "fuzz": {"accept": [423], "scope": "isolated"}},
               {"node": "read", "fuzz": {"mode": ["positive"]}}])
    desk.answer_days(0, 500)
    desk.answer_days(29, 200)
    run = desk.run("--fuzz-save kept --seed 77", exit=1)
    name = "flow--renew--days.below-min.yaml"
    assert f"Saved fuzz regression plan: kept/{name}\n" in run.stdout
    assert list(saved(desk)) == [name]
    plan = saved(desk)[name]
    assert blocks(plan) == {"renew": {
        "scope": "isolated", "fail": DEFAULT_FAIL, "accept": [423], "pinned": [
            {"id": "days.below-min", "mode": "negative", "input": "days", "value": 0,
             "found": "server-error"}]}}
    description = plan["intent"]["description"]
    assert description.startswith("Fuzz regression:")
    assert all(part in description for part in ("days.below-min", "renew", "server-error", "77"))
    assert "values" not in plan["execution"]["steps"][2], "defaults stay in the graph"

    desk.aat(f"run plan kept/{name}", exit=1)
    desk.answer_days(0, 400)
    assert list(cases(desk.aat(f"run plan kept/{name}", exit=0))) == ["days.below-min"]


def test_save_all_adds_the_warnings_but_never_a_case_that_was_not_sent(desk):
    desk.answer("open L2", 409)
    desk.answer_days("null", 200)
    run = desk.fuzz("below-min missing", "--fuzz-save kept --fuzz-save-all --json")
    assert run.json["fuzz_saved"] == ["kept/flow--renew--days.missing.yaml"]
    block, = blocks(*saved(desk).values()).values()
    assert set(block) == {"fail", "pinned"} and block["fail"] == [*DEFAULT_FAIL, "accepted-invalid"]
    assert block["pinned"][0]["patch"] == [{"where": "body", "path": "days", "op": "remove"}]
    desk.aat("run plan", *run.json["fuzz_saved"], exit=1)


def test_a_saved_case_keeps_its_own_mode_not_the_judged_one(desk):
    desk.renew({"type": "integer", "default": 7}, **desk.spec({"minimum": 1}))
    desk.answer_days(0, 500)
    assert "Saved fuzz" in desk.fuzz("zero", "--fuzz-save kept --quiet", exit=1).stdout
    assert blocks(*saved(desk).values())["renew"]["pinned"][0]["mode"] == "edge"


def test_a_recipe_is_written_out_and_its_layers_are_named(desk):
    desk.project.write("lend.yaml", {"execution": {"steps": [
        {"node": node} for node in ("list", "open", "renew")]}})
    desk.project.graph(workflows=[{"name": "Lend", "template": "lend.yaml"}])
    desk.project.layer("short", {"days": 2})
    desk.project.layer("long", {"days": 20})
    desk.project.write("plans/flow.yaml", {
        "kind": "recipe", "selection": {"workflow": "Lend", "layers": ["short"]}})
    desk.answer_days(0, 500)
    desk.fuzz("below-min", "--layer long --fuzz-save kept", exit=1)
    plan = saved(desk)["flow--short+long--renew--days.below-min.yaml"]
    assert [step["node"] for step in plan["execution"]["steps"]] == ["list", "open", "renew"]
    assert "--layer short" in plan["intent"]["description"] and "kind" not in plan


@pytest.mark.parametrize("mode", ["", "--quiet", "--parallel 2"])
def test_in_a_batch_a_file_is_named_after_the_plan_s_path(desk, mode):
    desk.plan(name="us/flow")
    desk.answer_days(0, 500)
    run = desk.aat(f"run batch --fuzz renew --fuzz-case days.below-min --fuzz-save kept {mode}",
                   exit=1)
    names = ["flow--renew--days.below-min.yaml", "us-flow--renew--days.below-min.yaml"]
    assert list(saved(desk)) == names
    assert all(f"Saved fuzz regression plan: kept/{name}\n" in run.stdout for name in names)


def test_a_plan_s_own_secret_is_saved_as_a_reference(desk):
    desk.project.plan("flow", ["list", "open", "renew"], auth={
        "type": "bearer", "credentials": {"token": {"source": "literal", "value": "sesame-opens"}}})
    desk.answer_days(0, 500)
    desk.fuzz("below-min", "--fuzz-save kept", exit=1)
    (name, plan), = saved(desk).items()
    token = plan["auth"]["credentials"]["token"]
    assert token["source"] == "env" and "sesame" not in str(plan)
    desk.aat(f"run plan kept/{name}", env={token["var"]: "another-one"}, exit=1)
    assert desk.server.received("*/renew")[-1].header("Authorization") == "Bearer another-one"


def test_a_plan_that_cannot_be_written_is_a_warning(desk):
    desk.project.write("kept", "a file, not a folder")
    desk.answer_days(0, 200)
    run = desk.fuzz("below-min", "--fuzz-save kept --fuzz-save-all --json", exit=0)
    assert "aat: warning: fuzz regression plan not written: " in run.stderr
    assert "kept" in run.json["fuzz_save_error"]
