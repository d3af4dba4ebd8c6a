"""How an answer is judged, with and without a spec, and how the verdict is shown and recorded."""

import json
import re

import pytest

from harness import DROP, HANG, Reply
from lending import cases, findings, summary

BUSY = Reply(429, headers={"Retry-After": "0"})
UNBOUNDED = {"type": "integer", "default": 7}


def test_each_finding_is_counted_in_order_and_failing_ones_are_listed_first(desk):
    desk.renew(**desk.spec())
    desk.plan(retry={"max": 0})
    for days, answer in ((1, 400), (28, {"due": 5}), (0, {"due": "soon"}), (29, 418), (1.5, 429),
                         (2**64 - 1, DROP), ('"not-a-number"', 503)):
        desk.answer_days(days, answer)
    desk.answer("open L6", 409)
    run = desk.fuzz("at-min at-max below-min above-max fraction overflow wrong-type missing null",
                    exit=1)
    assert findings(run)["days.missing"] == "not-sent"
    assert "FAILED: fuzzing found 1 server-error, 1 no-response, 1 schema-violation\n" in run.stdout
    assert summary(run)[:8] == [
        "Fuzz: 9 cases: 1 as expected, 1 server-error, 1 no-response, 1 schema-violation, "
        "1 accepted-invalid, 1 rejected-valid, 1 undocumented-status, 1 throttled, 1 not-sent"
        " · setup: 5 fresh, 3 reused, 1 failed",
        "  schema-violation days.at-max  days=28 -> 200",
        "  no-response      days.overflow  days=18446744073709551615 -> no response",
        '  server-error     days.wrong-type  days="\\"not-a-number\\"" -> 503',
        "  rejected-valid   days.at-min  days=1 -> 400",
        "  accepted-invalid days.below-min  days=0 -> 200",
        "  undocumented-status days.above-max  days=29 -> 418",
        "  throttled        days.fraction  days=1.5 -> 429"]
    assert "fuzz days.at-max (positive) SCHEMA-VIOLATION" in run.stdout
    assert "fuzz days.at-min (positive) rejected-valid\n" in run.stdout


def test_an_unlisted_status_never_hides_a_more_serious_finding(desk):
    desk.renew(**desk.spec())
    for days, status in ((1, 422), (0, 202), (29, 500)):
        desk.answer_days(days, status)
    assert findings(desk.fuzz("at-min below-min above-max", exit=1)) == {
        "days.at-min": "rejected-valid", "days.below-min": "accepted-invalid",
        "days.above-max": "server-error"}


def test_a_default_response_documents_every_status(desk):
    desk.renew(**desk.spec(responses=("200", "default")))
    desk.answer_days(0, 418)
    assert summary(desk.fuzz("below-min"))[0].startswith("Fuzz: 1 case: 1 as expected")


def test_a_redirect_is_neither_a_success_nor_a_refusal(desk):
    desk.answer_days(1, 304)
    desk.answer_days(0, 304)
    assert summary(desk.fuzz("at-min below-min"))[0].startswith("Fuzz: 2 cases: 2 as expected")


def test_a_timeout_is_no_response_and_the_case_is_sent_once(desk):
    desk.answer_days(0, HANG)
    run = desk.fuzz("below-min above-max", "--timeout 2s", exit=1)
    assert desk.after_plan == ["open L2", "renew L2 0", "open L3", "renew L3 29"]
    assert findings(run) == {"days.below-min": "no-response"}


def test_an_error_inside_a_200_is_judged_by_the_status_it_stands_for(desk):
    desk.project.graph(errorDetection=[{"path": "bad", "rule": "exists", "status": 400},
                                       {"path": "crash", "rule": "exists", "status": 500},
                                       {"path": "odd", "rule": "exists"}])
    for days, key in ((1, "bad"), (28, "odd"), (0, "odd"), (29, "crash")):
        desk.answer_days(days, {key: True})
    run = desk.fuzz("at-min at-max below-min above-max", exit=1)
    assert findings(run) == {"days.at-min": "rejected-valid", "days.at-max": "rejected-valid",
                             "days.above-max": "server-error"}
    assert summary(run)[1] == "  server-error     days.above-max  days=29 -> 200 (as 500)"


def test_an_error_body_that_the_2xx_schema_lacks_is_a_schema_violation(desk):
    desk.renew(**desk.spec(), errorDetection=[{"path": "bad", "rule": "exists", "status": 400}])
    desk.answer_days(0, {"bad": True})
    assert findings(desk.fuzz("below-min", exit=1)) == {"days.below-min": "schema-violation"}


def test_accept_excuses_a_status_or_what_a_body_error_stands_for(desk):
    desk.renew(**desk.spec(), errorDetection=[{"path": "bad", "rule": "exists", "status": 409}])
    desk.plan(fuzz={"accept": [409, 202]})
    for days, answer in ((1, 409), (28, {"due": "", "bad": 1}), (0, 202), (29, 409), (1.5, 410)):
        desk.answer_days(days, answer)
    assert findings(desk.fuzz("at-min at-max below-min above-max fraction")) == {
        "days.fraction": "undocumented-status"}


def test_the_spec_turns_an_edge_case_negative_without_a_warning(desk):
    desk.renew(UNBOUNDED, '{"days": {{days}}, "desk": "a"}',
               **desk.spec({"type": "integer", "minimum": 1}, required=["desk"]))
    run = desk.run("--fuzz renew --fuzz-case days.zero,body.desk.remove --oas-validate strict")
    assert "fuzz days.zero (edge→negative)\n" in run.stdout and "OAS:" not in run.stdout
    assert summary(run)[1:] == ["  accepted-invalid body.desk.remove  remove body desk -> 200"]
    record = cases(run)["days.zero"]
    assert (record["mode"], record["judgedAs"]) == ("edge", "negative")
    assert len(record["specViolations"]) == 1 and "days" in record["specViolations"][0]
    assert "request" not in run.step("renew__fuzz_days_zero").get("oasValidation", {})


def test_a_violation_that_the_target_shares_is_not_held_against_a_case(desk):
    desk.renew(**desk.spec(required=["desk"]))
    record = cases(desk.fuzz("at-min"))["days.at-min"]
    assert not {"judgedAs", "specViolations", "finding"} & set(record)


def test_with_validation_off_the_spec_plays_no_part(desk):
    desk.renew(UNBOUNDED, **desk.spec({"minimum": 1}))
    desk.answer_days(0, Reply(202))
    desk.answer_days(-1, {"due": 5})
    run = desk.fuzz("zero negative", "--oas-validate off")
    assert len(cases(run)) == 2 and findings(run) == {} and "→" not in run.stdout


def test_a_positive_value_that_the_step_s_constraint_rules_out_is_edge(desk):
    desk.plan(values={"days": {"value": 7, "constraint": "value > 1"}})
    desk.answer_days(1, 400)
    desk.answer_days(28, 400)
    run = desk.fuzz("at-min at-max")
    assert "fuzz days.at-min (positive→edge)\n" in run.stdout
    assert findings(run) == {"days.at-max": "rejected-valid"}


@pytest.mark.parametrize("retry, sent", [
    ({"max": 1}, 2), ({"max": 1, "on": [429, "server"]}, 2), ({"max": 1, "on": ["server"]}, 1),
    ({"max": 1, "failOn": [429]}, 1)], ids=str)
def test_a_case_retries_only_a_rate_limit_that_its_target_would(desk, retry, sent):
    desk.plan(retry=retry)
    desk.answer_days(0, BUSY)
    desk.answer_days(29, 503)
    run = desk.fuzz("below-min above-max", exit=1)
    assert desk.after_plan == ["open L2", *["renew L2 0"] * sent, "renew L2 29"]
    assert findings(run) == {"days.below-min": "throttled", "days.above-max": "server-error"}


def test_a_case_does_not_retry_without_a_retry_block(desk):
    desk.answer_days(0, BUSY)
    run = desk.fuzz("below-min", exit=2)
    assert desk.after_plan == ["open L2", "renew L2 0"]
    assert re.search("warning: .*renew", run.output), "every case was throttled"


def test_a_case_drops_its_target_s_assertions_and_repeat(desk):
    desk.renew(outputs={"due": "string"})
    desk.plan(repeat={"until": 'due == "soon"', "interval": "0"},
              assertions=[{"type": "fieldEquals", "path": "due", "value": "soon"}])
    desk.answer_days(1, {"due": "late"})
    assert findings(desk.fuzz("at-min")) == {}
    assert desk.after_plan == ["open L2", "renew L2 1"]


def test_refusing_every_case_alike_is_warned_of(desk):
    for loan in range(2, 9):
        desk.answer(f"renew L{loan}", 403)
    assert re.search("warning: .*403", desk.fuzz(exit=2).output)


def test_a_server_that_dies_stops_the_fuzzing_and_its_last_case_is_named(desk):
    def refuse_and_die(_):
        desk.server.stop()
        return DROP

    desk.server.route("*/L2/renew", refuse_and_die)
    run = desk.fuzz(flags="--fuzz-fail server-error", exit=2)
    assert findings(run)["days.at-min"] == "no-response"
    assert "days.at-min" in run.archive["result"]["error"]


def test_a_long_value_is_cut_and_controls_are_escaped(desk):
    desk.renew({"type": "string", "default": "7"}, '{"days": 7, "note": "{{days}}"}')
    desk.server.route("*/renew", {}, 500)
    lines = summary(desk.fuzz("control-chars long", exit=1))
    assert re.fullmatch(r'  server-error     days.control-chars  days=".\\x00.\\x1b." -> 500',
                        lines[1])
    assert lines[2] == f'  server-error     days.long  days="{"a" * 36}... -> 500'


def test_every_record_and_quiet_and_run_show_have_the_findings(desk):
    desk.answer_days(0, 500)
    desk.answer_days("null", {})
    failing = "  server-error     days.below-min  days=0 -> 500\n"
    quiet = desk.fuzz("below-min null", "--quiet", exit=1).stdout
    assert failing in quiet and "accepted-invalid" not in quiet

    run = desk.fuzz("below-min null", "--json", exit=1)
    records = [
        {"id": "days.below-min", "target": "renew", "mode": "negative", "strategy": "below-min",
         "input": "days", "value": 0, "finding": "server-error", "fails": True, "setup": "fresh"},
        {"id": "days.null", "target": "renew", "mode": "negative", "strategy": "null",
         "input": "days", "value": None, "patch": [{"where": "body", "path": "days", "op": "set"}],
         "finding": "accepted-invalid", "setup": "fresh"}]
    counts = {"cases": 2, "findings": {"accepted-invalid": 1, "server-error": 1}, "failing": 1,
              "setup": {"fresh": 2}}
    steps = [step for step in run.json["steps"] if "fuzz" in step]
    stored = json.loads(run.archive_path.with_name("summary.json").read_text())
    assert [step["fuzz"] for step in steps] == list(cases(run).values()) == records
    assert [(step["passed"], step.get("error")) for step in steps] == [
        (False, "server-error"), (True, None)]
    assert (stored["fuzzCases"], stored["fuzz"], run.json["fuzz"]) == (records, counts, counts)
    assert summary(desk.aat("run show", run.archive_path, exit=0)) == [
        "Fuzz: 2 cases: 1 server-error, 1 accepted-invalid · setup: 2 fresh", failing[:-1],
        "  accepted-invalid days.null  null body days -> 200"]
    instantiated = run.archive["metadata"]["instantiatedPlan"]["execution"]["steps"]
    assert "renew__fuzz_days_null" in [step.get("id") for step in instantiated]
