"""The --fuzz flags on `run plan` and `run batch`, and a step's `fuzz:` block."""

import re

import pytest

from lending import DAYS, LOAN, RENEW_CASES, cases, findings

LOW = {"id": "low", "mode": "negative", "input": "days", "value": -5, "found": "server-error"}
BARE = {"id": "bare", "mode": "edge", "patch": [{"where": "body", "path": "days", "op": "remove"}]}
REFUSED = {"id": "refused", "node": "renew", "values": {"days": 99},
           "expectFailure": {"status": [400]}}
RAW = {"id": "raw", "node": "renew", "rawBody": '{"days": 3}'}


def targets(run):
    return [step["fuzz"]["target"] for step in run.archive["steps"] if "fuzz" in step]


def with_desk_input(desk):
    desk.project.node("renew", "POST /loans/{{loanId}}/renew",
                      body='{"days": {{days}}, "desk": "{{desk}}"}',
                      inputs={**LOAN, "days": DAYS, "desk": {"type": "enum[a]", "default": "a"}})


def test_a_node_name_fuzzes_each_of_its_steps_that_is_meant_to_succeed(desk):
    mutations = [{"name": "zero", "set": {"days": 0}, "expectStatus": [400]}]
    desk.plan(["list", "open", {"id": "one", "node": "renew", "mutations": mutations},
               REFUSED, RAW, {"id": "two", "node": "renew"}, "read"])
    assert targets(desk.fuzz("at-min")) == ["one", "two"]
    assert targets(desk.run("--fuzz two,read --fuzz-case days.at-min")) == ["read", "two"]
    assert targets(desk.run("--fuzz '*' --fuzz-case days.at-min")) == ["read", "one", "two"]
    assert targets(desk.run("--fuzz 't*' --fuzz-case days.at-min")) == ["two"]


@pytest.mark.parametrize("flags, cause", [
    ("--fuzz refused", "expectFailure"), ("--fuzz raw", "rawBody"), ("--fuzz renwe", "renwe"),
    ("--fuzz renew --fuzz-input dyas", "dyas"), ("--fuzz renew --fuzz-case days.x", "days.x"),
    ("--fuzz renew --fuzz-mode good", "good"), ("--fuzz renew --fuzz-scope all", "all"),
    ("--fuzz renew --fuzz-fail crash", "crash"), ("--fuzz renew --fuzz-cases -1", "-1"),
    ("--fuzz renew --no-fuzz", "--no-fuzz"), ("--fuzz-mode edge", "--fuzz-mode"),
    ("--fuzz-input days", "--fuzz-input"), ("--fuzz-cases 1", "--fuzz-cases"),
    ("--fuzz-case days.null", "--fuzz-case"), ("--fuzz-scope shared", "--fuzz-scope"),
    ("--fuzz-fail throttled", "--fuzz-fail")])
def test_a_bad_flag_is_named_before_the_first_step(desk, flags, cause):
    desk.plan(["list", "open", "renew", REFUSED, RAW])
    assert cause in desk.run(flags, exit=2).stderr
    assert desk.trace == []


def test_fuzz_mode_keeps_the_cases_of_those_modes(desk):
    assert list(cases(desk.fuzz(flags="--fuzz-mode edge,positive"))) == [
        "days.at-min", "days.at-max", "body.extra-property"]
    assert len(desk.renewals) == 4


def test_fuzz_input_leaves_out_other_inputs_template_fields_and_targets(desk):
    with_desk_input(desk)
    desk.plan(["list", "open", "renew", "read"])
    run = desk.run("--fuzz renew,read --fuzz-input desk")
    assert {name.split(".")[0] for name in cases(run)} == {"desk"}
    assert set(targets(run)) == {"renew"} and len(desk.server.received("*/read")) == 1


def test_the_seed_picks_the_capped_cases_and_is_printed(desk):
    first = desk.fuzz(flags="--fuzz-cases 3")
    chosen, sent = list(cases(first)), desk.renewals
    assert len(chosen) == 3 and chosen == [name for name in RENEW_CASES if name in chosen]
    seed = re.search(r"Seed: (\d+) \(replay its picks with --seed \1\)", first.stdout)[1]
    desk.fuzz(flags=f"--fuzz-cases 3 --seed {seed}")
    assert desk.renewals == sent
    assert cases(desk.fuzz(flags="--fuzz-cases 3 --seed 1")).keys() != cases(
        desk.fuzz(flags="--fuzz-cases 3 --seed 2")).keys()
    assert list(cases(desk.fuzz("at-min null", "--fuzz-cases 1"))) in (
        ["days.at-min"], ["days.null"])


def test_fuzz_fail_replaces_the_findings_that_fail_the_run(desk):
    desk.answer_days(0, 500)
    desk.answer_days(29, 200)
    run = desk.fuzz("below-min above-max", "--fuzz-fail accepted-invalid --retries 1", exit=1)
    assert "FAILED: fuzzing found 1 accepted-invalid\n" in run.stdout
    assert desk.trace.count("list") == 1, "a finding is not retried"
    desk.fuzz("below-min", "--fuzz-fail ''", exit=0)


def test_a_batch_fuzzes_the_plans_that_have_the_step_and_lists_findings_in_every_mode(desk):
    desk.plan(["list"], name="browse")
    desk.answer_days(0, 500)
    flags = "--fuzz renew --fuzz-input days --fuzz-case days.below-min --fuzz-scope isolated"
    for mode in ("", "--quiet", "--parallel 2"):
        run = desk.aat(f"run batch {flags} {mode}", exit=1)
        assert "server-error     days.below-min  days=0 -> 500\n" in run.stdout
    runs = desk.aat(f"run batch {flags} --json", exit=1).json["runs"]
    assert [(run["plan_name"], run["outcome"], run.get("fuzz", {}).get("cases"))
            for run in runs] == [("browse", "passed", None), ("flow", "failed", 1)]


@pytest.mark.parametrize("flags", [
    "--fuzz renew,nowhere", "--fuzz renew --fuzz-input days,nowhere",
    "--fuzz renew --fuzz-case days.null,nowhere"])
def test_a_name_that_matches_in_no_plan_ends_the_batch_in_error_after_it_ran(desk, flags):
    run = desk.aat(f"run batch --json {flags}", exit=2)
    assert run.json["outcome"] == "error" and "nowhere" in run.json["error"]
    assert len(desk.renewals) > 1


def test_a_block_fuzzes_on_every_run_unless_no_fuzz(desk):
    desk.plan(fuzz={})
    assert list(cases(desk.run())) == RENEW_CASES
    assert not cases(desk.run("--no-fuzz")) and len(desk.renewals) == 1


def test_each_block_key_acts_as_its_flag(desk):
    with_desk_input(desk)
    desk.answer_days(29, 200)
    desk.plan(fuzz={"mode": ["negative"], "inputs": ["days"], "scope": "isolated", "cases": 2,
                    "only": ["days.below-min", "days.above-max"], "fail": ["accepted-invalid"]})
    assert findings(desk.run(exit=1)) == {"days.above-max": "accepted-invalid"}
    assert desk.after_plan == ["open L2", "renew L2 0", "open L3", "renew L3 29"]


def test_flags_beat_the_block_of_the_steps_they_name_but_skip_holds(desk):
    with_desk_input(desk)
    block = {"mode": ["edge"], "scope": "isolated"}
    desk.plan(["list", "open", {"id": "one", "node": "renew", "fuzz": {**block, "skip": ["desk"]}},
               {"id": "two", "node": "renew", "fuzz": block}, "finish"])
    run = desk.run("--fuzz one --fuzz-mode positive --fuzz-scope shared")
    assert list(zip(targets(run), cases(run))) == [
        ("one", "days.at-min"), ("one", "days.at-max"), ("two", "body.extra-property")]
    assert desk.after_plan == ["open L2", "renew L2 7", "renew L2 7"]


def test_only_pinned_cases_are_sent_when_the_block_has_nothing_else(desk):
    desk.plan(fuzz={"pinned": [BARE, LOW]})
    run = desk.run()
    assert desk.renewals[1:] == ["{}", '{"days": -5}'] and findings(run) == {}


def test_pinned_cases_follow_generated_ones_replace_them_and_are_filtered_alike(desk):
    desk.plan(fuzz={"pinned": [{**LOW, "id": "days.at-min"}, BARE]})
    assert list(cases(desk.fuzz())) == [*RENEW_CASES[1:], "days.at-min", "bare"]
    desk.plan(fuzz={"pinned": [LOW, BARE], "mode": ["edge"]})
    assert list(cases(desk.run())) == ["body.extra-property", "bare"]
    desk.plan(fuzz={"pinned": [LOW, BARE], "skip": ["days"]})
    assert list(cases(desk.run())) == ["bare"]


def test_a_pinned_patch_applies_in_order_and_leaves_the_rest_alone(desk):
    desk.project.environment(auth={"type": "bearer", "credentials": {
        "token": {"source": "literal", "value": "sesame-opens"}}})
    desk.renew(body='{"days": {{days}},\n "tags": [1, 2.50, 3]}')
    desk.plan("""
        execution:
          steps:
            - node: list
            - node: open
            - node: renew
              fuzz:
                pinned:
                  - id: all
                    mode: edge
                    patch:
                      - {where: body, path: tags.0, op: remove}
                      - {where: body, path: tags.1, op: set, value: 2031-02-03}
                      - {where: query, path: q, op: set, value: a b}
                      - {where: header, path: X-New, op: set, value: 5}
                      - {where: header, path: authorization, op: remove}
                  - {id: nothing, mode: edge, input: days}
        """)
    desk.run()
    happy, patched, nothing = desk.server.received("*/renew")
    assert patched.text == '{"days": 7,\n "tags": [2.50, "2031-02-03"]}'
    assert (patched.query, patched.header("X-New")) == ({"q": "a b"}, "5")
    assert happy.header("Authorization") and not patched.header("Authorization")
    assert nothing.text == '{"days": null,\n "tags": [1, 2.50, 3]}'


def test_only_must_name_cases_that_the_step_has(desk):
    desk.plan(fuzz={"only": ["days.belwo-min"]})
    assert "days.belwo-min" in desk.run(exit=2).output
    assert desk.trace == []


BAD_BLOCKS = {
    "loud": {"mode": ["loud"]}, "wide": {"scope": "wide"}, "crash": {"fail": ["crash"]},
    "dyas": {"inputs": ["dyas"]}, "nots": {"skip": ["nots"]}, "cases": {"cases": -1},
    "503": {"accept": [503]}, "5xx": {"accept": ["5xx"]}, "scpoe": {"scpoe": "reuse"},
    "id": {"pinned": [{"mode": "edge", "input": "days", "value": 1}]},
    "low": {"pinned": [LOW, LOW]}, "mode": {"pinned": [{"id": "a", "input": "days", "value": 1}]},
    "patch": {"pinned": [{**LOW, **BARE}]}, "input": {"pinned": [{"id": "a", "mode": "edge"}]},
    "weeks": {"pinned": [{**LOW, "input": "weeks"}]},
    **{cause: {"pinned": [{**BARE, "patch": [{**BARE["patch"][0], key: value}]}]}
       for cause, key, value in (("tail", "where", "tail"), ("swap", "op", "swap"),
                                 ("path", "path", ""))},
}


def test_validate_and_a_run_refuse_a_bad_block_with_its_place(desk):
    for number, block in enumerate(BAD_BLOCKS.values()):
        desk.plan(name=f"bad{number}", fuzz=block)
    desk.plan(["list", "open", {**REFUSED, "fuzz": {}}], name="refused")
    desk.plan(["list", "open", {**RAW, "fuzz": {}}], name="flow")
    output = desk.aat("validate", exit=1).output
    expected = {f"bad{number}": cause for number, cause in enumerate(BAD_BLOCKS)}
    for name, cause in {**expected, "refused": "expectFailure", "flow": "rawBody"}.items():
        assert re.search(rf"{name}\.yaml:\d+:\d+: .*{cause}", output), (name, cause, output)
    assert "rawBody" in desk.run(exit=2).output and desk.trace == []
