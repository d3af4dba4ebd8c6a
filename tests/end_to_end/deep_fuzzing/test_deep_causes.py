"""From finding to fix: confirming, narrowing, grouping, replays and baselines."""

import json
import re
import subprocess
import uuid

import pytest
import yaml

from harness import DROP, Reply
from tracker import EDIT_SCHEMA, cases, causes, crash, sends

LARGE = "--fuzz-case points.large"


def plant_overflow(tracker):
    tracker.plant("edit", lambda call: call.points >= 2**31 and crash(
        f"{call.points} is out of range for card {call.key}, trace {uuid.uuid4()}"))


def test_a_number_is_narrowed_to_its_limit_and_its_cases_are_one_cause(tracker):
    plant_overflow(tracker)

    run = tracker.fuzz("edit", "fields", "--fuzz-input points", exit=1)

    [cause] = causes(run)
    assert cause["note"] == "fails from 2147483648; 2147483647 is accepted"
    assert cause["confirmed"] and sends(cause) == {"points": 2**31}
    assert cause["count"] == run.json["fuzz"]["failing"] > 3
    assert tracker.count("edit") <= 1 + len(cases(run)) + 16


@pytest.mark.parametrize("case, breaks, smallest, note", [
    ("long", lambda title: len(title) > 300, "a" * 301,
     "fails from 301 characters; 300 is accepted"),
    ("unicode", lambda title: "🚀" in title, "🚀", 'the character "🚀" is enough'),
    ("format-string", lambda title: "%d" in title, "%d", None)])
def test_text_is_narrowed_to_its_length_or_its_characters(tracker, case, breaks, smallest, note):
    tracker.plant("edit", lambda call: breaks(call.title) and crash())

    [cause] = causes(tracker.fuzz("edit", "fields", f"--fuzz-case title.{case}", exit=1))

    assert (sends(cause), cause.get("note")) == ({"title": smallest}, note)


def test_the_edits_that_do_not_matter_are_dropped(tracker):
    tracker.plant("edit", lambda call: call.body.get("urgent") is True
                  and call.body.get("size") == "large" and crash())

    [cause] = causes(tracker.fuzz("edit", "pairs", "--fuzz-requests 100 --seed 1", exit=1))

    assert sends(cause) == {"urgent": True, "size": "large"}


def test_narrowing_stops_after_64_tries(tracker):
    tracker.plant("edit", lambda call: call.points > 6004799503160661 * 1000 and crash())

    [cause] = causes(tracker.fuzz("edit", "fields", "--fuzz-case points.overflow", exit=1))

    assert tracker.count("edit") == 2 + 64
    assert cause["confirmed"] and sends(cause)["points"] > 6004799503160661 * 1000


def test_a_try_is_kept_only_if_it_is_still_forbidden(tracker):
    properties = {**EDIT_SCHEMA["properties"], "title": {"type": "string", "maxLength": 70}}
    tracker.spec({**EDIT_SCHEMA, "properties": properties})

    run = tracker.fuzz("edit", "fields", "--fuzz-case title.long --fuzz-fail accepted-invalid",
                       exit=1)

    assert [sends(cause) for cause in causes(run)] == [{"title": "a" * 71}]


def test_different_errors_and_different_fields_stay_apart(tracker):
    tracker.plant("edit", lambda call: (call.points == 0 and crash("division by zero"))
                  or ((call.points == -1 or call.title == "") and crash("index out of range")))

    run = tracker.fuzz("edit", "syntax", "--fuzz-input points,title", exit=1)

    assert [sends(cause) for cause in causes(run)] == [{"title": ""}, {"points": 0}, {"points": -1}]


def test_a_failure_of_the_unchanged_request_is_one_cause_that_blames_no_value(tracker):
    tracker.plant("edit", lambda call: call.key != "1" and crash())

    [cause] = causes(tracker.fuzz("edit", "syntax", "--fuzz-mode negative", exit=1))

    assert "the value is not the cause" in cause["note"]
    assert not cause["confirmed"] and cause["count"] > 5


@pytest.mark.parametrize("answer, fails", [(crash(), True), (DROP, False)])
def test_what_does_not_happen_again_is_flaky_and_a_lone_dropped_connection_fails_nothing(
        tracker, answer, fails):
    tracker.plant("edit", lambda call: call.key == "2" and answer)

    [cause] = tracker.fuzz("edit", "fields", LARGE, exit=int(fails)).json["causes"]

    assert (cause["flaky"], cause["confirmed"], cause["fails"]) == (True, False, fails)


def test_no_narrow_sends_nothing_but_the_case(tracker):
    plant_overflow(tracker)

    [cause] = causes(tracker.fuzz("edit", "fields", LARGE + " --no-narrow", exit=1))

    assert (tracker.count("edit"), cause["confirmed"]) == (2, False)


def test_the_curl_line_sends_the_same_bytes_with_the_secret_from_a_variable(tracker):
    tracker.plant("edit", lambda call: "\0" in call.title and crash())
    run = tracker.fuzz("edit", "fields", "--fuzz-case title.control-chars", exit=1)
    [cause] = causes(run)
    sent = {(request.line, request.body) for request in tracker.server.requests}

    subprocess.run(["sh", "-c", cause["curl"]], check=True, capture_output=True, timeout=60,
                   env={**tracker.aat.env, "AAT_AUTHORIZATION": "Bearer token-of-ann"})

    again = tracker.server.requests[-1]
    assert (again.line, again.body) in sent and again.json["title"] == "\0"
    assert again.header("authorization") == "Bearer token-of-ann"
    assert "token-of-ann" not in run.output


def test_each_cause_is_saved_once_and_its_replay_fails_until_it_is_fixed(tracker):
    plant_overflow(tracker)
    tracker.plant("list", lambda call: any(not card["title"] for card in tracker.cards.values())
                  and crash())
    tracker.plant("close", lambda call: (call.card or {}).get("closed") and crash())
    tracker.plant("label", lambda call: not call.user and Reply(200, {}))
    chosen = "points.large,points.overflow,title.empty,sequence.twice,auth.none"

    run = tracker.fuzz("label,edit,close", "all", f"--fuzz-case {chosen} --fuzz-save kept", exit=1)

    found = causes(run)
    assert sorted(cause["finding"] for cause in found) == [
        "auth-bypass", "later-error", "server-error", "server-error"]
    assert len(run.json["fuzz_saved"]) == 4
    for path in run.json["fuzz_saved"]:
        steps = yaml.safe_load((tracker.project.path / path).read_text())["execution"]["steps"]
        [block] = [step["fuzz"] for step in steps if "fuzz" in step]
        assert block["with"] and len(block["pinned"]) == 1
    for cause in found:
        assert [again["id"] for again in causes(tracker.replay(cause, exit=1))] == [cause["id"]]
    tracker.faults.clear()
    for cause in found:
        assert len(cases(tracker.replay(cause, exit=0))) == 1


def test_a_warning_has_a_replay_in_the_archive(tracker):
    tracker.plant("read", lambda call: call.user == "bob" and call.card)
    [cause] = tracker.fuzz("read", "auth").json["causes"]

    assert cause["replay"].startswith(f"aat replay {cause['id']} _output/runs/run-")
    assert causes(tracker.replay(cause, exit=1))[0]["finding"] == "other-user"


def test_a_baseline_excuses_known_causes_and_reports_fixed_ones(tracker):
    plant_overflow(tracker)
    flags = "--fuzz-case points.large,points.zero --fuzz-baseline known.json"
    baseline = tracker.project.path / "known.json"

    assert "--fuzz-baseline-update" in tracker.fuzz("edit", "fields", flags, exit=2).output
    tracker.fuzz("edit", "fields", flags + " --fuzz-baseline-update")
    [entry] = json.loads(baseline.read_text())["causes"]
    [cause] = tracker.fuzz("edit", "fields", flags).json["causes"]
    assert (cause["id"], cause["known"], cause["fails"]) == (entry["id"], True, False)

    tracker.plant("edit", lambda call: call.points == 0 and crash())
    run = tracker.fuzz("edit", "fields", flags, exit=1)
    assert [sends(cause) for cause in causes(run)] == [{"points": 0}]
    assert run.json["fixed_causes"] == [f"{entry['id']} server-error on edit (points.large)"]

    not_tried = tracker.fuzz("close", "auth", "--fuzz-baseline known.json --fuzz-baseline-update")
    assert "fixed_causes" not in not_tried.json
    assert json.loads(baseline.read_text())["causes"] == [entry]


def test_a_baseline_serves_plain_fuzzing_too_and_a_damaged_one_is_an_error(tracker):
    plant_overflow(tracker)
    command = f"run plan flow --fuzz edit {LARGE} --fuzz-baseline known.yaml"

    tracker.aat(command + " --fuzz-baseline-update", exit=0)
    assert "(1 case, known)" in tracker.aat(command, exit=0).stdout

    tracker.project.write("known.yaml", "causes:\n  - operation: edit\n")
    assert re.search(r'known.yaml:2:\d+: error: .* "id"', tracker.aat(command, exit=2).stderr)
