"""What a case runs on: which steps are copied, and when a copy is shared or replaced."""

import re

import pytest

from harness import DROP, Reply
from lending import DAYS, LOAN, cases, findings, summary

KNOWN = {"until": "2999-01-01", "reason": "being fixed"}
LAPSED = {"path": "fault", "rule": "exists", "status": 409, "stale": True}


def test_refused_cases_share_a_copy_and_an_accepted_one_uses_it_up(desk):
    run = desk.fuzz("at-min at-max below-min above-max fraction")
    assert desk.trace == [
        "list", "open L1", "renew L1 7", "finish L1",
        "open L2", "renew L2 1",
        "open L3", "renew L3 28",
        "open L4", "renew L4 0", "renew L4 29", "renew L4 1.5",
        "close L4", "close L3", "close L2", "close L1"]
    assert summary(run) == ["Fuzz: 5 cases: 5 as expected · setup: 3 fresh, 2 reused"]


def test_dependencies_are_copied_wherever_the_plan_lists_them(desk):
    desk.plan(["renew", "open", "list", "finish"])
    desk.fuzz("at-min")
    assert desk.after_plan == ["open L2", "renew L2 1"]


def test_an_earlier_step_that_builds_on_a_dependency_is_copied(desk):
    desk.plan(["list", "open", "stamp", "renew", "finish"])
    run = desk.fuzz("at-min")
    assert desk.after_plan == ["open L2", "stamp L2", "renew L2 1"]
    assert [(step["stepId"], step.get("fuzzSetup")) for step in run.archive["steps"][5:]] == [
        ("open__renew__fuzz_days_at_min", "renew__fuzz_days_at_min"),
        ("stamp__renew__fuzz_days_at_min", "renew__fuzz_days_at_min"),
        ("renew__fuzz_days_at_min", None)]


BYSTANDERS = {
    "only reads": {"id": "bystander", "node": "read"},
    "expects a refusal": {"id": "bystander", "node": "renew", "values": {"days": 99},
                          "expectFailure": {"status": [400]}},
    "depends only on reads": {"id": "bystander", "node": "wish"},
}


@pytest.mark.parametrize("kind", BYSTANDERS)
def test_a_step_that_changes_nothing_of_the_target_is_copied_only_if_depended_on(desk, kind):
    desk.project.node("wish", "POST /books/{{isbn}}/wish",
                      inputs={"isbn": {"type": "string", "default": {"from": "list.isbn"}}})
    desk.plan(["list", "open", BYSTANDERS[kind], "renew", "finish"])
    desk.fuzz("at-min")
    assert desk.after_plan == ["open L2", "renew L2 1"]

    desk.plan(["list", "open", BYSTANDERS[kind], {"node": "renew", "dependsOn": ["bystander"]},
               "finish"])
    desk.fuzz("at-min")
    copied = {"only reads": "read L2 7", "expects a refusal": "renew L2 99"}.get(kind, "wish b1")
    assert desk.after_plan == ["open L2", copied, "renew L2 1"]


def test_a_get_with_a_cleanup_pairing_is_not_read_only(desk):
    desk.project.node("open", "GET /loans", outputs={"loanId": "string"}, cleanup="close")
    desk.fuzz("at-min")
    assert desk.after_plan == ["open L2", "renew L2 1"]


def test_a_target_that_only_reads_runs_at_once_on_the_happy_path(desk):
    desk.plan(["list", "open", "read", "finish"])
    run = desk.run("--fuzz read --fuzz-mode positive")
    assert desk.trace == ["list", "open L1", "read L1 7", "read L1 1", "read L1 28", "finish L1",
                          "close L1"]
    assert summary(run) == ["Fuzz: 2 cases: 2 as expected"]


def test_isolated_copies_for_every_case_even_of_a_read(desk):
    desk.plan(["list", "open", "read", "finish"])
    run = desk.run("--fuzz read --fuzz-case days.below-min,days.above-max --fuzz-scope isolated")
    assert desk.after_plan == ["open L2", "read L2 0", "open L3", "read L3 29"]
    assert summary(run) == ["Fuzz: 2 cases: 2 as expected · setup: 2 fresh"]


def test_shared_copies_nothing_and_warns_only_for_a_write(desk):
    desk.plan(["list", "open", "renew", "read", "finish"])
    run = desk.run("--fuzz renew,read --fuzz-case days.at-min --fuzz-scope shared")
    assert desk.trace == ["list", "open L1", "renew L1 7", "renew L1 1", "read L1 7", "read L1 1",
                          "finish L1", "close L1"]
    assert re.findall(r"warning: fuzz scope shared on (\w+):", run.output) == ["renew"]
    assert summary(run)[0] == "Fuzz: 2 cases: 2 as expected"


@pytest.mark.parametrize("answer, next_loan", [
    (404, "L2"), (429, "L2"), ({"error": "no"}, "L2"), ({"refusal": "no"}, "L2"),
    (200, "L3"), (303, "L3"), (500, "L3"), (DROP, "L3"), ({"crash": "yes"}, "L3"),
], ids=["4xx", "429", "body error", "body error as 4xx", "2xx", "3xx", "5xx", "no response",
        "body error as 5xx"])
def test_a_copy_is_used_up_by_an_answer_that_may_have_changed_it(desk, answer, next_loan):
    desk.project.graph(errorDetection=[{"path": "error", "rule": "exists"},
                                       {"path": "refusal", "rule": "exists", "status": 422},
                                       {"path": "crash", "rule": "exists", "status": 500}])
    desk.plan(retry={"max": 0})
    desk.answer_days(0, answer)
    desk.fuzz("below-min above-max", exit=None)
    assert [entry for entry in desk.after_plan if entry.startswith("renew")] == [
        "renew L2 0", f"renew {next_loan} 29"]


def test_a_case_that_was_never_sent_leaves_the_copy_in_use(desk):
    desk.plan(fuzz={"pinned": [
        {"id": "lost", "mode": "edge", "patch": [{"where": "body", "path": "x", "op": "remove"}]},
        {"id": "low", "mode": "negative", "input": "days", "value": 0}]})
    run = desk.run()
    assert desk.after_plan == ["open L2", "renew L2 0"]
    assert findings(run) == {"lost": "not-sent"}


@pytest.mark.parametrize("stale", [410, {"fault": "lapsed"}], ids=["410", "stale rule"])
def test_a_stale_answer_on_a_reused_copy_is_rebuilt_once(desk, stale):
    desk.project.graph(errorDetection=[LAPSED])
    desk.answer("renew L2 29", stale)
    run = desk.fuzz("below-min above-max fraction")
    assert desk.after_plan == ["open L2", "renew L2 0", "renew L2 29", "open L3", "renew L3 29",
                               "open L4", "renew L4 1.5"]
    assert summary(run) == ["Fuzz: 3 cases: 3 as expected · setup: 2 fresh, 1 rebuilt"]
    assert re.search(r" 400  \S+  fuzz days.above-max \(negative\), setup rebuilt\n", run.stdout)
    record = cases(run)["days.above-max"]
    assert record["setup"] == "rebuilt"
    assert ("bodyError" in record["stale"]) == (stale != 410)
    assert stale != 410 or record["stale"] == {"status": 410}


def test_a_stale_answer_on_a_fresh_copy_is_judged_as_it_is(desk):
    desk.answer_days(1, 410)
    run = desk.fuzz("at-min below-min")
    assert desk.after_plan == ["open L2", "renew L2 1", "open L3", "renew L3 0"]
    assert findings(run) == {"days.at-min": "rejected-valid"}


def test_a_failed_copy_is_shown_with_its_case_and_the_run_carries_on(desk):
    desk.plan(["list", "open", "stamp", "renew", "finish"])
    desk.answer("open L2", 409)
    run = desk.fuzz("at-min at-max")
    assert desk.after_plan == ["open L2", "open L3", "stamp L3", "renew L3 28"]
    assert summary(run) == [
        "Fuzz: 2 cases: 1 as expected, 1 not-sent · setup: 1 fresh, 1 failed",
        "  not-sent         days.at-min  days=1 -> not sent: its copy of setup step "
        "open__renew__fuzz_days_at_min failed"]
    assert re.findall(r"\[(\d/\d)\] (\w+?__)", run.stdout) == [
        ("6/7", "open__"), ("6/7", "renew__"), ("7/7", "renew__")]
    assert run.step("open__renew__fuzz_days_at_min")["fuzzSetupFailed"] is True


def test_three_failed_setups_in_a_row_end_the_target(desk):
    for loan in (2, 3, 5, 6, 7):
        desk.answer(f"open L{loan}", 409)
    run = desk.fuzz(flags="--fuzz-scope isolated", exit=2)
    assert desk.after_plan == ["open L2", "open L3", "open L4", "renew L4 0", "open L5", "open L6",
                               "open L7"]
    lines = summary(run)
    assert lines[0] == "Fuzz: 10 cases: 1 as expected, 9 not-sent · setup: 1 fresh, 9 failed"
    assert [line.endswith("not sent: the setup for renew failed 3 times in a row")
            for line in lines[1:10]] == [False] * 5 + [True] * 4


def test_a_copy_keeps_its_assertions_and_is_still_cleaned_up(desk):
    first = [{"type": "fieldEquals", "path": "loanId", "value": "L1"}]
    desk.plan(["list", {"node": "open", "assertions": first}, "renew", "finish"])
    assert findings(desk.fuzz("at-min", exit=2)) == {"days.at-min": "not-sent"}
    assert desk.trace[-3:] == ["open L2", "close L2", "close L1"]


def test_a_copy_keeps_its_retries(desk):
    desk.answer("open L2", Reply(429, headers={"Retry-After": "0"}))
    assert findings(desk.fuzz("at-min")) == {}
    assert desk.after_plan == ["open L2", "open L3", "renew L3 1"]


def test_a_known_issue_that_lets_the_plan_go_on_does_not_fail_a_copy(desk):
    wrong = [{"type": "status", "expect": 200}]
    desk.plan(["list", {"node": "open", "assertions": wrong, "knownIssue": KNOWN}, "renew",
               "finish"])
    run = desk.fuzz("at-min")
    assert desk.after_plan == ["open L2", "renew L2 1"]
    assert summary(run) == ["Fuzz: 1 case: 1 as expected · setup: 1 fresh"]


def test_copies_are_hidden_from_the_lines_and_from_every_count(desk):
    shown = desk.fuzz("at-min at-max").stdout
    assert re.findall(r"\[(\d)/6\]", shown) == list("123456") and "open__" not in shown
    assert "PASSED (6/6 steps" in shown
    assert desk.fuzz("at-min at-max", "--quiet").stdout.startswith("PASSED (6/6 steps)\n")
    assert desk.fuzz("at-min at-max", "--json").json["summary"]["total_steps"] == 6


def test_a_case_is_a_dead_end_and_what_it_made_is_cleaned_up(desk):
    desk.project.node("open", "POST /loans", body='{"days": {{days}}}', cleanup="close",
                      inputs={"days": DAYS}, outputs={"loanId": "string"})
    desk.project.node("check", "GET /loans/{{loanId}}/check", inputs={"loanId": "string"})
    desk.project.plan("flow", ["open", "finish"], verification=[{"node": "check"}])
    desk.run("--fuzz open --fuzz-mode positive --fuzz-scope shared")
    assert desk.trace == ["open L1", "open L2", "open L3", "finish L1", "check L1",
                          "close L3", "close L2", "close L1"]


def test_a_case_whose_outputs_are_missing_is_judged_and_never_deletes_another_resource(desk):
    desk.project.node("open", "POST /loans", body='{"days": {{days}}}', cleanup="close",
                      inputs={"days": DAYS}, outputs={"loanId": "string"})
    desk.plan(["open", "finish"])
    desk.answer("open L2", Reply(201, {}))
    run = desk.run("--fuzz open --fuzz-case days.at-min")
    assert desk.trace == ["open L1", "finish L1", "open L2", "close L1"]
    assert findings(run) == {} and "loanId" in cases(run)["days.at-min"]["outputsError"]
    assert "close was not sent: no output gives its input" in run.output


def test_a_case_keeps_the_pool_picks_but_not_the_random_values(desk):
    desk.project.node(
        "renew", "POST /loans/{{loanId}}/renew",
        body='{"days": {{days}}, "desk": "{{desk}}", "key": "{{key}}"}',
        inputs={**LOAN, "days": DAYS, "key": {"type": "string", "default": "{{uuid}}"},
                "desk": {"type": "string", "default": [f"d{n}" for n in range(1000)]}})
    desk.fuzz("at-min at-max below-min")
    sent = [request.json for request in desk.server.received("*/renew")]
    assert len({body["desk"] for body in sent}) == 1 and len({body["key"] for body in sent}) == 4


def test_an_overlay_value_holds_for_every_input_but_the_one_fuzzed(desk):
    desk.project.node("renew", "POST /loans/{{loanId}}/renew",
                      body='{"days": {{days}}, "desk": "{{desk}}"}',
                      inputs={**LOAN, "days": DAYS, "desk": {"type": "string", "default": "a"}})
    desk.project.write("over.yaml", {"overrides": [
        {"match": "renew", "values": {"days": 9, "desk": "b"}}]})
    desk.fuzz("at-min", "--overlay over.yaml")
    assert desk.renewals == ['{"days": 9, "desk": "b"}', '{"days": 1, "desk": "b"}']
