"""Which cases deep fuzzing sends, and when: listing, budgets, lanes and shards."""

import re
import signal
import threading

import pytest

from harness import HANG, Reply
from tracker import STEPS, cases, causes, crash


def refuse_every_case(tracker):
    """All cases then share one copy, which keeps a test of hundreds of them quick."""
    tracker.plant("edit", lambda call: call.key != "1" and 400)


def edits(tracker):
    """What `edit` received, in no order and without the ID of the copy's card."""
    return sorted((re.sub(r"^/cards/\d{1,3}/", "", request.target), request.body,
                   request.header("content-type") or "")
                  for request in tracker.server.received("*/edit*"))


def test_the_list_sends_nothing_and_names_the_cases_that_a_run_sends(tracker):
    refuse_every_case(tracker)
    [listing] = tracker.fuzz("edit", "fields,syntax,pairs,auth", "--fuzz-list --seed 7").json
    text = tracker.aat("run plan flow --fuzz edit --fuzz-with sequence --fuzz-list", exit=0).stdout
    assert tracker.server.requests == []
    assert re.search(r"^  sequence.after-close +edge +sent after close$", text, re.MULTILINE)

    run = tracker.fuzz("edit", "fields,syntax,pairs,auth", "--seed 7")

    assert [case["id"] for case in listing["cases"]] == list(cases(run))
    assert {case.get("family") for case in cases(run).values()} == {
        None, "fields", "syntax", "pairs", "auth"}


def test_families_add_cases_and_leave_the_declared_ones_as_they_are(tracker):
    [plain] = tracker.aat("run plan flow --fuzz edit --fuzz-list --json", exit=0).json
    [deep] = tracker.fuzz("edit", "all", "--fuzz-list").json

    assert deep["cases"][:len(plain["cases"])] == plain["cases"]
    assert not any(case["id"].startswith("fields.") for case in plain["cases"])
    assert 90 <= sum(case["id"].startswith("random.") for case in deep["cases"]) <= 100


def test_the_filters_choose_among_the_cases_of_every_family(tracker):
    def listed(flags):
        return tracker.fuzz("edit", "all", "--fuzz-list " + flags).json[0]["cases"]

    assert {case["mode"] for case in listed("--fuzz-mode negative")} == {"negative"}
    assert {patch["path"] for case in listed("--fuzz-input points")
            for patch in case.get("patch", [])} == {"points"}
    assert len(listed("--fuzz-cases 5")) == 5
    assert [case["id"] for case in listed("--fuzz-case random.4000,auth.none")] == [
        "auth.none", "random.4000"]
    misspelled = tracker.fuzz("edit", "all", "--fuzz-case sequence.twise", exit=2)
    assert "sequence.twice" in misspelled.output
    assert tracker.server.requests == []


@pytest.mark.threads
def test_a_seed_gives_the_same_cases_on_one_lane_on_eight_and_in_shards(tracker):
    refuse_every_case(tracker)
    alone = cases(tracker.fuzz("edit", "syntax,random", "--seed 3"))
    sent = edits(tracker)

    together = cases(tracker.fuzz("edit", "syntax,random", "--seed 3 --fuzz-jobs 8"))
    assert sorted(together) == sorted(alone) and edits(tracker) == sent
    assert not tracker.boards

    shards = [cases(tracker.fuzz("edit", "syntax,random", f"--seed 3 --shard {index}/3"))
              for index in (1, 2, 3)]
    assert all(shards) and sorted(name for shard in shards for name in shard) == sorted(alone)


def test_shards_that_are_given_no_seed_split_one_pick_of_the_cases(tracker):
    refuse_every_case(tracker)
    whole = cases(tracker.fuzz("edit", "fields", "--fuzz-cases 12 --seed 1"))

    shards = [cases(tracker.fuzz("edit", "fields", f"--fuzz-cases 12 --shard {index}/2"))
              for index in (1, 2)]

    assert len(whole) == 12 and sorted([*shards[0], *shards[1]]) == sorted(whole)


@pytest.mark.threads
def test_lanes_send_at_the_same_time_each_on_its_own_copy(tracker):
    all_inside, cards = threading.Barrier(4), []

    def wait_for_the_others(request):
        cards.append(request.path)
        if 1 < len(cards) <= 5:
            all_inside.wait(30)
        return {} if len(cards) == 1 else 400

    tracker.server.route("POST /cards/*/edit", wait_for_the_others)

    tracker.fuzz("edit", "syntax", "--fuzz-input title --fuzz-jobs 4")

    assert len(set(cards[1:5])) == 4


@pytest.mark.parametrize("flags, block", [
    ("--fuzz edit --fuzz-with random", {}), ("", {"fuzz": {"with": ["random"]}})])
def test_a_budget_keeps_enough_back_to_examine_its_last_case(tracker, flags, block):
    tracker.project.plan("flow", [*STEPS[:3], {**STEPS[3], **block}])
    command = f"run plan flow --json --seed 1 --fuzz-requests 480 {flags}"
    tracker.aat(command, exit=0)
    last = tracker.server.received("*/edit")[-1].body
    tracker.reset()
    tracker.plant("edit", lambda call: call.request.body == last and crash())

    [cause] = causes(tracker.aat(command, exit=1))

    assert cause["confirmed"]


def test_a_request_budget_counts_setup_and_cleanup_and_reaches_every_target(tracker):
    run = tracker.fuzz("label,edit,read,close", "all", "--fuzz-requests 200")

    assert tracker.after_plan[-2:] == ["dropCard 1", "dropBoard B1"]
    assert 180 <= len(tracker.after_plan[:-2]) <= 200
    assert {step["fuzz"]["target"] for step in run.json["steps"] if "fuzz" in step} == {
        "label", "edit", "read", "close"}
    assert "title.right-to-left" not in cases(run) and not tracker.boards
    assert run.json["fuzz"]["warnings"][0].startswith("the budget ran out")


@pytest.mark.parametrize("budget, note", [(200, "fails from 1001; 1000 is accepted"), (30, None)])
def test_examining_keeps_to_the_budget(tracker, budget, note):
    tracker.plant("edit", lambda call: call.points > 1000 and crash())

    run = tracker.fuzz("edit", "fields", f"--fuzz-case points.large --fuzz-requests {budget}",
                       exit=1)

    [cause] = run.json["causes"]
    assert (cause["confirmed"], cause.get("note")) == (True, note)
    assert len(tracker.after_plan) - 2 <= budget and not tracker.boards


def test_random_cases_come_last_and_use_up_the_budget(tracker):
    refuse_every_case(tracker)

    drawn = [case.get("family") == "random"
             for case in cases(tracker.fuzz("edit", "random", "--fuzz-requests 200")).values()]

    assert len(drawn) >= 170
    assert drawn == sorted(drawn) and sum(drawn) > 100


def test_a_budget_that_cannot_be_used_up_does_not_keep_the_run_waiting(tracker):
    tracker.node("edit", body='{"urgent": true}',
                 inputs={"cardId": {"type": "integer", "default": {"from": "card.cardId"}}})
    tracker.spec({"type": "object", "additionalProperties": False,
                  "properties": {"urgent": {"type": "boolean"}}})
    tracker.plant("edit", lambda call: Reply(200, {}) if call.key == "1" else 400)

    assert len(cases(tracker.fuzz("edit", "random", "--fuzz-time 1h"))) < 200


def test_a_time_budget_ends_the_run_and_it_still_cleans_up(tracker):
    refuse_every_case(tracker)

    run = tracker.fuzz("edit", "random", "--fuzz-time 300ms")

    assert run.json["outcome"] == "passed" and not tracker.boards


def test_the_plans_of_a_batch_share_the_budget(tracker):
    tracker.project.plan("other", STEPS)

    batch = tracker.aat("run batch --json --fuzz edit --fuzz-with fields --fuzz-requests 120",
                        exit=0)

    first, second = (run["step_count"] - len(STEPS) for run in batch.json["runs"])
    assert first > 15 and abs(first - second) <= 6
    assert len(tracker.trace) <= 120 + 2 * (len(STEPS) + 2)


def test_with_very_many_targets_the_run_says_how_many_the_budget_never_reached(tracker):
    tracker.project.plan("flow", [*STEPS[:2], *({"id": f"read{n}", "node": "read"}
                                                for n in range(60))])

    run = tracker.fuzz("read", "auth", "--fuzz-requests 30")

    assert tracker.count("read") == 60 + 30
    assert run.json["fuzz"]["warnings"] == [
        "the budget ran out before 30 of 60 steps got any case",
        "the budget ran out with 60 of 90 cases unsent, the least likely ones"]


def test_a_read_runs_on_a_copy_only_if_the_plan_went_on_to_change_its_resource(tracker):
    tracker.fuzz("read", "auth")
    assert tracker.count("read") == 4 and tracker.after_plan.count("read 2") == 3

    tracker.project.plan("flow", STEPS[:5])
    tracker.fuzz("read", "auth")
    assert (tracker.trace.count("read 1"), tracker.count("board")) == (4, 1)


def test_a_progress_line_takes_the_place_of_the_cases_lines(tracker):
    output = tracker.aat("run plan flow --fuzz close --fuzz-with auth", exit=0).stdout

    assert "__fuzz_" not in output and output.count("dropBoard") == 1
    assert "PASSED (10/10 steps" in output and "Fuzz: 3 cases: 3 as expected" in output


def test_an_interrupt_stops_the_cases_and_removes_the_copies(tracker):
    tracker.plant("edit", lambda call: call.key != "1" and HANG)
    running = tracker.aat.start("run plan flow --fuzz edit --fuzz-with all --fuzz-jobs 2 --json")
    tracker.server.wait_for("*/edit", 3)

    running.process.send_signal(signal.SIGINT)

    assert running.finish().json["outcome"] == "aborted"
    assert (tracker.count("board"), tracker.boards) == (3, {})
