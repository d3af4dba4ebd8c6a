"""The families that send more than one request: follow, readback, sequence and auth."""

import threading
from collections import Counter
from contextlib import suppress

import pytest

from harness import DROP, Reply
from tracker import STEPS, cases, causes, crash, sends

LARGE = "--fuzz-case points.large"


def test_follow_runs_the_later_steps_on_the_copy_of_an_accepted_case_only(tracker):
    read = {**STEPS[4], "assertions": [
        {"type": "fieldEquals", "path": "points", "value": 3, "raw": True}]}
    tracker.project.plan("flow", [*STEPS[:4], read, *STEPS[5:]])

    run = tracker.fuzz("edit", "follow", "--fuzz-case points.wrong-type,points.large")

    assert tracker.after_plan == [
        "board", "card B2", "label 2", "edit 2", "edit 2", "read 2", "list B2", "close 2",
        "dropCard 2", "dropBoard B2", "dropCard 1", "dropBoard B1"]
    assert run.json["causes"] == []


@pytest.mark.parametrize("answer, told", [
    (crash(), "got 500"), (DROP, "got no response"),
    ({"points": "many"}, "got 200 with a response that breaks the spec")])
def test_a_later_step_that_breaks_is_blamed_on_the_case_and_names_both(tracker, answer, told):
    tracker.plant("read", lambda call: call.card.get("points", 0) > 99 and answer)

    [cause] = causes(tracker.fuzz("edit", "follow", LARGE, exit=1))

    assert (cause["finding"], cause["operation"]) == ("later-error", "edit")
    assert cause["note"] == (
        f"edit accepted it, and then read {told}; fails from 100; 99 is accepted")
    assert not tracker.boards


def test_a_later_step_that_is_refused_or_breaks_the_spec_on_the_happy_path_is_no_finding(tracker):
    tracker.plant("read", lambda call: {"points": "many"})
    tracker.plant("close", lambda call: call.card["points"] > 99 and 409)

    assert tracker.fuzz("edit", "follow", LARGE).json["causes"] == []


def test_a_503_that_the_happy_path_retried_is_no_finding(tracker):
    def warms_up(call):
        if call.card and not call.card.get("warm"):
            call.card["warm"] = True
            return 503

    tracker.plant("read", warms_up)
    tracker.project.plan("flow", [*STEPS[:4], {**STEPS[4], "retry": {"max": 1}}, *STEPS[5:]])

    run = tracker.fuzz("edit,read", "follow,auth,readback", "--fuzz-case points.large,auth.wrong")

    assert run.json["fuzz"]["findings"] == {"ok": 3}


def test_a_listing_that_the_plan_calls_only_beforehand_is_followed_too(tracker):
    tracker.project.node("boards", "GET /boards")
    tracker.node("board", body='{"title": "{{title}}"}', outputs={"boardId": "string"},
                 inputs={"title": {"type": "string", "default": "Work"}}, cleanup="dropBoard")
    tracker.project.plan("flow", ["boards", "board"])
    titles = {}
    tracker.plant("board", lambda call: titles.update({f"B{tracker.count('board')}": call.title}))
    tracker.server.route("GET /boards", lambda request: (
        {} if all(titles[board] for board in tracker.boards) else crash()))

    run = tracker.fuzz("board", "follow", "--fuzz-case title.empty,title.markup", exit=1)

    [cause] = causes(run)
    assert (cause["finding"], cause["count"], sends(cause)) == ("later-error", 1, {"title": ""})


def test_a_value_that_breaks_a_step_for_good_is_blamed_once(tracker):
    poisoned = []
    tracker.plant("edit", lambda call: poisoned.append(1) if call.points == -1 else None)
    tracker.plant("list", lambda call: bool(poisoned) and crash())

    run = tracker.fuzz("edit", "follow", "--fuzz-input points", exit=1)

    [cause] = causes(run)
    assert (cause["finding"], cause["count"], sends(cause)) == ("later-error", 1, {"points": -1})
    assert "failed ever since" in cause["note"]
    assert list(cases(run))[-1] == "points.large"


def test_a_later_step_that_breaks_whatever_the_case_is_one_cause_of_its_own(tracker):
    tracker.plant("read", lambda call: call.key != "1" and {"points": "many"})
    again = {"id": "again", "node": "edit", "dependsOn": ["label"]}
    tracker.project.plan("flow", [*STEPS[:3], again, *STEPS[3:]])

    run = tracker.fuzz("edit", "follow", "--fuzz-case points.zero,title.empty", exit=1)

    [cause] = causes(run)
    assert (cause["operation"], cause["count"], cause["confirmed"]) == ("read", 1, False)
    assert cause["note"].endswith("the value is not the cause")


@pytest.mark.threads
def test_a_lane_that_sees_the_damage_of_another_is_not_blamed(tracker):
    tracker.plant("list", lambda call: any(not card["title"] for card in tracker.cards.values())
                  and crash())

    [cause] = causes(tracker.fuzz("edit", "follow", "--fuzz-input title --fuzz-jobs 4", exit=1))

    assert (cause["count"], sends(cause)) == (1, {"title": ""})


def test_under_the_shared_scope_follow_and_sequence_still_run_on_copies(tracker):
    tracker.fuzz("edit", "follow,sequence", LARGE + ",sequence.twice --fuzz-scope shared")

    assert tracker.trace[3:12] == [
        "edit 1", "edit 1", "board", "card B2", "label 2", "edit 2", "read 2", "list B2", "close 2"]
    assert tracker.after_plan[:5] == ["board", "card B3", "label 3", "edit 3", "edit 3"]


def test_only_the_part_of_a_copy_that_a_case_may_have_changed_is_replaced(tracker):
    tracker.fuzz("edit", "syntax", "--fuzz-case points.zero,points.large")

    assert tracker.after_plan[:10] == [
        "board", "card B2", "label 2", "edit 2", "dropCard 2",
        "card B2", "label 3", "edit 3", "dropCard 3", "dropBoard B2"]


def test_a_kept_part_that_has_filled_up_is_replaced_and_no_case_is_blamed(tracker):
    tracker.plant("card", lambda call: tracker.trace.count(f"card {call.key}") > 2 and 409)

    run = tracker.fuzz("edit", "syntax", "--fuzz-input title --fuzz-mode edge")

    assert run.json["fuzz"]["findings"] == {"ok": len(cases(run))}
    assert tracker.count("board") > 3


def test_a_refusal_that_changed_the_resource_is_found_and_its_copy_replaced(tracker):
    def half_done(call):
        if "points" not in call.body:
            call.card["title"] = "half done"

    tracker.plant("edit", half_done)

    run = tracker.fuzz("edit", "readback", "--fuzz-case points.fraction,points.missing,points.null")

    [cause] = causes(run, "refused-but-changed")
    assert (cause["case"]["id"], cause["fails"]) == ("points.missing", False)
    assert cause["case"]["note"] == "read shows that title changed"
    assert [case["setup"] for case in cases(run).values()] == ["fresh", "reused", "fresh"]


@pytest.mark.parametrize("name, store", [
    ("{{random 8 lower}}", str), ("7{{uuid}}", str), ("Board {{random 9}}", str.lower)])
@pytest.mark.parametrize("is_kept", [True, False])
def test_a_refused_create_that_is_listed_all_the_same_is_found(tracker, name, store, is_kept):
    tracker.project.node("boards", "GET /boards")
    tracker.node("board", body='{"name": "{{name}}", "title": "{{title}}"}',
                 inputs={"name": {"type": "string", "default": name},
                         "title": {"type": "string", "default": "Work"}},
                 outputs={"boardId": "string"}, cleanup="dropBoard")
    tracker.project.plan("flow", ["boards", "board"])
    listed = []

    def stores_then_checks(call):
        if call.title or is_kept:
            listed.append({"name": store(call.body["name"])})
        return not call.title and 422

    tracker.plant("board", stores_then_checks)
    tracker.server.route("GET /boards", lambda request: {"boards": listed})

    run = tracker.fuzz("board", "readback", "--fuzz-case title.empty")

    assert len(causes(run, "refused-but-changed")) == is_kept


def test_a_field_that_differs_between_two_plain_reads_is_ignored(tracker):
    tracker.plant("read", lambda call: {**call.card, "views": len(tracker.trace)})

    run = tracker.fuzz("edit", "readback", "--fuzz-case points.missing,points.null")

    assert tracker.count("read") > 3 and run.json["causes"] == []


@pytest.mark.parametrize("store, case, damage", [
    (lambda title: title[:40], "long", "cut"),
    (lambda title: title.encode("ascii", "replace").decode(), "unicode", "garbled"),
    (str.upper, "unicode", None), (str.strip, "whitespace", None)])
def test_a_value_that_reads_back_damaged_is_found(tracker, store, case, damage):
    tracker.plant("read", lambda call: {"title": store(call.card["title"])})

    found = causes(tracker.fuzz("edit", "readback", f"--fuzz-case title.{case}"), "value-changed")

    assert [cause["case"]["note"].split(":")[0] for cause in found] == (
        [f"read reads title back {damage}"] if damage else [])


def test_a_reader_outside_the_plan_that_a_value_breaks_is_a_later_error(tracker):
    tracker.project.plan("flow", STEPS[:4])
    tracker.plant("read", lambda call: call.card.get("points", 0) > 99 and crash())

    [cause] = causes(tracker.fuzz("edit", "readback", LARGE, exit=1))

    assert (cause["finding"], sends(cause)) == ("later-error", {"points": 100})


@pytest.mark.parametrize("status", [502, 503])
def test_a_reader_that_a_value_breaks_behind_a_proxy_is_a_later_error(tracker, status):
    tracker.project.plan("flow", STEPS[:4])
    tracker.plant("read", lambda call: call.card.get("points", 0) > 99 and status)

    [cause] = causes(tracker.fuzz("edit", "readback", LARGE, exit=1))

    assert (cause["finding"], sends(cause)) == ("later-error", {"points": 100})


def test_the_block_names_the_reader(tracker):
    block = {"with": ["readback"], "readback": "list", "only": ["points.null"]}
    tracker.project.plan("flow", [*STEPS[:3], {**STEPS[3], "fuzz": block}, STEPS[6]])

    tracker.aat("run plan flow", exit=0)

    assert tracker.after_plan[3:6] == ["list B2", "edit 2", "list B2"]


@pytest.mark.parametrize("case, requests", [
    ("twice", ["label 2", "edit 2", "edit 2"]),
    ("without-label", ["edit 2"]),
    ("after-close", ["label 2", "edit 2", "close 2", "edit 2"]),
    ("after-cleanup-card", ["label 2", "dropCard 2", "edit 2"])])
def test_a_sequence_sends_the_good_request_at_the_wrong_time(tracker, case, requests):
    run = tracker.fuzz("edit", "sequence", f"--fuzz-case sequence.{case}")

    assert tracker.after_plan[:2 + len(requests)] == ["board", "card B2", *requests]
    assert {request.text for request in tracker.server.received("*/edit")} == {
        '{"title": "Plan", "points": 3}'}
    assert (run.json["causes"], tracker.boards) == ([], {})


def test_an_unknown_id_is_well_formed_and_never_narrowed_toward_a_real_one(tracker):
    tracker.plant("edit", lambda call: not call.card and crash())

    [cause] = causes(tracker.fuzz("edit", "sequence", "--fuzz-case cardId.unknown-id", exit=1))

    strangers = {entry for entry in tracker.after_plan if len(entry) > len("dropBoard B10")}
    assert strangers == {f"edit {cause['case']['value']}"}
    assert cause["case"]["value"] > 10**9
    assert "edit 1" not in tracker.after_plan


@pytest.mark.threads
def test_more_successes_at_once_than_in_turn_are_a_race(tracker):
    flags = "--fuzz-case sequence.at-once"
    assert tracker.fuzz("close,edit", "sequence", flags).json["causes"] == []
    both_inside = threading.Barrier(2)

    def checks_then_acts(call):
        if call.key != "2" or tracker.trace.count("close 2") > 2:
            return None
        tracker.lock.release()
        with suppress(threading.BrokenBarrierError):
            both_inside.wait(30)
        tracker.lock.acquire()
        call.card["closed"] = True
        return Reply(200, {})

    tracker.plant("close", checks_then_acts)

    [cause] = causes(tracker.fuzz("close", "sequence", flags), "race")

    assert cause["case"]["note"].endswith("of 8 requests succeeded at once, but only 1 in turn")


@pytest.mark.threads
def test_the_cleanup_of_other_lanes_waits_during_a_race(tracker):
    edits = [{"id": f"edit{number}", "node": "edit"} for number in range(12)]
    tracker.project.plan("flow", [*STEPS[:2], *edits])

    tracker.fuzz("edit", "sequence", "--fuzz-case sequence.at-once --fuzz-jobs 4")

    # Each request of a race has a connection to itself.
    requests, races = tracker.server.requests, {}
    uses = Counter(request.connection for request in requests)
    for place, request in enumerate(requests):
        if uses[request.connection] == 1 and request.path.endswith("/edit"):
            races.setdefault(request.line, []).append(place)
    assert len(races) == len(edits)
    for line, places in races.items():
        assert {request.line for request in requests[places[0]:places[-1]]} == {line}


def test_a_delete_that_crashes_over_children_is_one_cause_and_one_that_refuses_is_none(tracker):
    def has_cards(call):
        return any(card["board"] == call.key for card in tracker.cards.values())

    flags = "--fuzz-case sequence.after-cleanup-board"
    tracker.plant("dropBoard", lambda call: has_cards(call) and 409)
    assert tracker.fuzz("edit,close", "sequence", flags, exit=2).json["causes"] == []

    tracker.plant("dropBoard", lambda call: has_cards(call) and crash("foreign key"))
    [cause] = causes(tracker.fuzz("edit,close", "sequence", flags, exit=1))

    assert (cause["operation"], cause["count"], cause["confirmed"]) == ("dropBoard", 2, True)
    assert "-X DELETE" in cause["curl"] and not tracker.boards
    assert causes(tracker.replay(cause, exit=1))[0]["id"] == cause["id"]


def test_a_success_on_a_deleted_resource_is_found_unless_the_plan_expects_it(tracker):
    tracker.plant("dropCard", lambda call: Reply(204))
    flags = "--fuzz-case sequence.after-cleanup-card"

    [cause] = causes(tracker.fuzz("read", "sequence", flags), "alive-after-delete")
    assert not cause["fails"]

    tracker.project.plan("flow", [*STEPS, {"node": "dropCard", "dependsOn": ["close"]}],
                         verification=[{"node": "read"}])
    assert tracker.fuzz("read", "sequence", flags).json["causes"] == []


@pytest.mark.threads
def test_an_id_that_is_given_out_again_has_a_new_life(tracker):
    tracker.reuses_ids = True

    # Which IDs come round again depends on how the lanes interleave.
    for _ in range(10):
        run = tracker.fuzz("label,edit,read,close", "sequence", "--fuzz-jobs 4")
        assert causes(run, "alive-after-delete") == []
        if tracker.trace.count("dropCard 2") > 1:
            break

    assert tracker.trace.count("dropCard 2") > 1


def test_auth_cases_send_no_credential_a_wrong_one_and_the_second_user_s(tracker):
    run = tracker.fuzz("close", "auth")

    sent = [request.header("authorization") for request in tracker.server.received("*/close")]
    assert sent == ["Bearer token-of-ann", None, "Bearer aat-fuzz-wrong-credential",
                    "Bearer token-of-bob"]
    assert run.json["causes"] == [] and "warnings" not in run.json["fuzz"]


def test_a_write_without_a_credential_is_a_bypass_but_a_read_is_only_noted(tracker):
    for operation in ("close", "read"):
        tracker.plant(operation, lambda call: call.user not in ("ann", "bob") and Reply(200, {}))

    run = tracker.fuzz("close,read", "auth", exit=1)

    [cause] = run.json["causes"]
    assert (cause["operation"], cause["finding"], cause["count"]) == ("close", "auth-bypass", 2)
    [note] = run.json["fuzz"]["warnings"]
    assert note.startswith("1 operation answered without a good credential (read)")


def test_a_server_with_authentication_off_gets_one_note_and_no_finding(tracker):
    tracker.checks_users = False

    run = tracker.fuzz("label,close,read", "auth")

    [note] = run.json["fuzz"]["warnings"]
    assert "3 operations" in note and "authentication seems to be off" in note
    assert run.json["causes"] == []


def test_the_second_user_on_the_first_one_s_resource_is_a_warning(tracker):
    tracker.plant("read", lambda call: call.user == "bob" and call.card)

    [cause] = tracker.fuzz("read,close", "auth").json["causes"]

    assert (cause["operation"], cause["finding"], cause["fails"]) == ("read", "other-user", False)
