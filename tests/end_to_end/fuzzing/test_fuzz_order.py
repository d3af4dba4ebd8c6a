"""When cases run: after the plan, after a failure, and at a checkpoint."""

from lending import cases


def test_cases_run_after_verification_target_by_target(desk):
    desk.project.plan("flow", ["list", "open", {"id": "first", "node": "renew"},
                               {"id": "second", "node": "renew", "values": {"days": 8}}, "finish"],
                      verification=[{"node": "read"}])
    desk.fuzz("below-min above-max")
    assert desk.after_plan == ["read L1 7",
                               "open L2", "renew L2 0", "renew L2 29",
                               "open L3", "renew L3 7", "renew L3 0", "renew L3 29"]


def test_cases_are_sent_when_a_later_step_fails_and_its_error_is_the_run_s(desk):
    desk.project.plan("flow", ["list", "open", "renew", "finish"], verification=[{"node": "read"}])
    desk.answer("finish L1", 409)
    desk.answer_days(1, 500)
    run = desk.fuzz("at-min", exit=1)
    assert desk.after_plan == ["open L2", "renew L2 1"]
    assert 'FAILED: step "finish" returned status 409\n' in run.stdout
    assert "  server-error     days.at-min  days=1 -> 500\n" in run.stdout


def test_a_target_that_failed_or_was_not_reached_sends_no_cases(desk):
    desk.plan(["list", "open", "renew", "read"])
    desk.answer("renew L1", 409)
    run = desk.run("--fuzz renew,read", exit=1)
    assert desk.trace == ["list", "open L1", "renew L1 7", "close L1"]
    assert "Fuzz:" not in run.stdout


def test_a_checkpoint_sends_the_cases_and_cleans_up_nothing(desk):
    run = desk.fuzz("at-min", "--stop-after renew")
    assert desk.trace == ["list", "open L1", "renew L1 7", "open L2", "renew L2 1"]
    assert 'STOPPED at "renew"' in run.stdout


def test_a_finding_at_a_checkpoint_fails_the_run_and_still_cleans_up_nothing(desk):
    desk.answer_days(1, 500)
    run = desk.fuzz("at-min", "--stop-after renew", exit=1)
    assert desk.trace[-1] == "renew L2 1"
    assert 'FAILED: fuzzing found 1 server-error (stopped at "renew")\n' in run.stdout
    assert run.archive["result"]["outcome"] == "failed"


def test_a_checkpoint_at_the_target_stops_before_cases_on_the_happy_path(desk):
    run = desk.fuzz("at-min", "--fuzz-scope shared --stop-after renew")
    assert desk.trace == ["list", "open L1", "renew L1 7"] and not cases(run)
    desk.fuzz("at-min", "--fuzz-scope shared --stop-after finish")
    assert desk.trace[3:] == ["renew L1 1", "finish L1"]


def test_a_checkpoint_cannot_name_a_case_or_a_copy(desk):
    for name in ("renew__fuzz_days_at_min", "open__renew__fuzz_days_at_min"):
        assert name in desk.fuzz("at-min", f"--stop-after {name}", exit=2).output
        assert desk.trace == []
