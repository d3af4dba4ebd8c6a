"""Undoing what a plan made, and errors inside successful responses."""

import itertools

import pytest

from flows import SCRIPTED, Flows, scripted_reply
from harness import Reply

OPTIONAL = "{type: string, optional: true}"


@pytest.fixture
def flows(aat, project, server):
    flows = Flows(aat, project, server)
    flows.node("call", SCRIPTED, "desk: string, loanId: string")
    flows.node("join", outputs="memberId: integer", keys="cleanup: leave")
    flows.node("leave", "memberId: integer")
    flows.node("lend", SCRIPTED, "loanId: string, state: string",
               "cleanup: {node: giveBack, when: 'state == \"out\"', releasedBy: [lose, audit]}")
    flows.node("giveBack", f"loanId: string, desk: {OPTIONAL}, {SCRIPTED}", "fineId: string")
    flows.node("lose", f"loanId: {OPTIONAL}, {SCRIPTED}")
    flows.node("audit")
    numbers = itertools.count(1)
    server.route("/join", lambda _: {"memberId": next(numbers)})
    return flows


def lend(loan, state="out", step_id="lend"):
    return "{node: lend, id: %s, values: {%s}}" % (
        step_id, scripted_reply({"loanId": loan, "state": state}))


def test_listed_entries_run_first_and_then_the_stack_newest_first(flows):
    run = flows.one("""
        execution:
          steps: [{node: join}, %s, {node: join, id: leave_2}]
          cleanup: [{node: leave}, {node: audit}, {node: call}]
        """ % lend("L1"))
    assert run.sent[3:] == ["audit", "call", "leave?memberId=2", "giveBack?loanId=L1",
                            "leave?memberId=1"]
    assert run.cleanup_ids == ["audit", "call", "leave", "giveBack", "leave_3"]
    assert [step.get("cleanupFor") for step in run.archive["cleanup"]] == [
        None, None, "leave_2", "lend", "join"]


def test_run_on_chooses_listed_entries_and_gates_paired_ones(flows):
    def plan(status, gates):
        return """
            execution:
              steps: [{node: join}, {node: call, values: {status: '%s'}}]
              cleanup: [{node: audit, runOn: success}, {node: lose, runOn: failure}, %s]
            """ % (status, ", ".join("{node: leave, runOn: %s}" % gate for gate in gates))

    runs = flows.run(shut=plan(200, ["failure"]), open=plan(400, ["failure"]),
                     either=plan(400, ["success", "failure"]), kept=plan(400, ["success"]))
    assert {name: run.cleanup_ids for name, run in runs.items()} == {
        "shut": ["audit"], "open": ["lose", "leave"], "either": ["lose", "leave"], "kept": ["lose"]}


def test_cleanup_inputs_come_only_from_outputs_of_the_same_name(flows):
    flows.node("giveBack", "loanId: string, desk: string, shelf: {type: string, default: A}")
    flows.project.layer("north", {"shelf": "N"})
    flows.project.environment(overrides=[{"match": "giveBack", "values": {"desk": "forced"}}])
    calls = ["{node: call, id: %s, values: {%s}}" % (desk, scripted_reply(
        {"desk": desk, "loanId": "other"})) for desk in ("early", "late")]
    run = flows.one(f"[{calls[0]}, {lend('L1')}, {calls[1]}]", "--layer north")
    assert run.sent[-1] == "giveBack?loanId=L1&desk=late"


@pytest.fixture
def chained(flows):
    flows.node("giveBack", "loanId: string", "fineId: string, loanId: string, due: boolean",
               "cleanup: {node: payFine, when: due}")
    flows.node("payFine", "fineId: string, loanId: string, state: string")
    flows.node("leave", f"memberId: integer, fineId: {OPTIONAL}")
    return flows


def test_a_chain_runs_next_and_keeps_its_outputs_to_itself(chained):
    chained.server.route("/giveBack", {"fineId": "F1", "loanId": "renamed", "due": True})
    run = chained.one("[{node: join}, %s]" % lend("L1"))
    assert run.sent[2:] == ["giveBack?loanId=L1", "payFine?fineId=F1&loanId=renamed&state=out",
                            "leave?memberId=1"]
    assert run.step("payFine")["cleanupFor"] == "giveBack"


def test_a_chain_ends_at_a_failure_a_false_condition_or_a_shut_gate(chained):
    chained.server.route("/giveBack", 409, {"due": False}, {"due": True})
    plan = "execution: {steps: [{node: join}, %s], cleanup: [%s]}"
    runs = chained.run(a_failed=plan % (lend("L1"), ""), b_false=plan % (lend("L1"), ""),
                       c_gated=plan % (lend("L1"), "{node: payFine, runOn: failure}"))
    for run in runs.values():
        assert (run.outcome, run.cleanup_ids) == ("passed", ["giveBack", "leave"])
    assert runs["b_false"].archive["cleanupSkipped"] == [
        {"node": "payFine", "cleanupFor": "giveBack", "reason": "when", "when": "due"}]


def test_a_later_step_that_undoes_the_resource_releases_its_cleanup(flows):
    def then(step):
        return f"[{lend('L1')}, {step}]"

    runs = flows.run(
        itself=then("{node: giveBack, values: {loanId: L1}}"),
        listed=then("{node: lose, values: {loanId: {from: lend.loanId}}}"),
        asserted=then("{node: lose, values: {loanId: L1}, "
                      "assertions: [{type: status, expect: 204}]}"),
        by_value="[{node: join}, {node: leave, values: {memberId: '{{join.memberId + 0.0}}'}}]",
        another=then("{node: lose, values: {loanId: L2}}"),
        unset=then("{node: lose}"),
        nothing_shared=then("{node: audit}"),
        refused=then("{node: lose, values: {loanId: L1, status: '409'}}"),
        negative=then("{node: lose, values: {loanId: L1}, expectFailure: {status: [409]}}"),
        earlier="[{node: lose, values: {loanId: L1}}, %s]" % lend("L1"),
        verified="execution: {steps: [%s], verification: [{node: lose}]}" % lend("L1"))
    assert {name for name, run in runs.items() if not run.cleanup_ids} == {
        "itself", "listed", "asserted", "by_value"}
    assert runs["listed"].archive["cleanupSkipped"] == [
        {"node": "giveBack", "cleanupFor": "lend", "reason": "released", "releasedBy": "lose"}]


def test_a_condition_skips_a_cleanup_only_when_it_is_false(flows):
    run = flows.one("[%s, %s]" % (lend("L1", "queued"), lend("L2", 5, "odd")))
    assert run.sent[2:] == ["giveBack?loanId=L2"]
    assert run.step("giveBack")["whenError"]
    assert run.archive["cleanupSkipped"][0]["when"] == 'state == "out"'


def test_a_cleanup_is_retried_and_never_changes_the_outcome(flows):
    flows.node("leave", "memberId: integer", "bye: string", "cleanup: audit",
               extract={"bye": "bye"})
    flows.server.route("/leave", 500, Reply(200, "not JSON"), 404)
    run = flows.one("[{node: join}, {node: join, id: second}]")
    assert run.sent[2:] == ["leave?memberId=2", "leave?memberId=2", "audit", "leave?memberId=1"]


def test_what_cannot_be_cleaned_up_is_named(aat, project, server):
    server.route("/make", Reply(201, {}))
    project.node("make", "POST /make", outputs={"id": "string"}, cleanup="drop")
    project.node("drop", "DELETE /{{id}}", inputs={"id": "string"})
    project.plan("p", ["make"])
    assert "no output gives its input id" in aat("run plan p", exit=2).output
    assert server.lines == ["POST /make"]


def answer(body, keys="", node="call"):
    return "[{node: %s, values: {%s}, %s}]" % (node, scripted_reply(body), keys)


def test_error_rules(flows):
    flows.graph("""
        errorDetection:
          - {path: code, rule: equals, value: 7}
          - {path: fault, rule: exists}
          - {path: "*.errors", rule: non-empty}
        """)
    flows.node("own", SCRIPTED, keys="errorDetection: [{path: oops, rule: exists}]")
    flows.node("none", SCRIPTED, keys="errorDetection: []")
    cases = [
        ({"code": 7.0, "fault": 1}, "call", "code"), ({"code": "7"}, "call", None),
        ({"fault": ""}, "call", "fault"), ({"fault": None}, "call", None),
        *(({"a": {"errors": value}}, "call", "*.errors") for value in (0, False, ["x"])),
        *(({"a": {"errors": value}}, "call", None) for value in ("", [], {}, None)),
        ({"fault": 1}, "own", None), ({"oops": 1}, "own", "oops"), ({"fault": 1}, "none", "fault"),
    ]
    runs = flows.run(**{f"case{i}": answer(body, node=node)
                        for i, (body, node, _) in enumerate(cases)})
    for i, (body, node, path) in enumerate(cases):
        run = runs[f"case{i}"]
        found = run.step(node).get("responseBodyError", {}).get("rulePath")
        assert (body, run.outcome, found) == (body, "failed" if path else "passed", path)


def test_a_body_error_gives_no_outputs_and_neither_registers_nor_releases(flows):
    flows.graph("errorDetection: [{path: fault, rule: exists}]")
    flows.node("strict", SCRIPTED, "id: string", extract={"id": "id"})
    runs = flows.run(
        made=answer({"fault": 1, "loanId": "L1", "state": "out"}, node="lend"),
        unextracted=answer({"fault": 1}, "assertions: [{type: fieldExists, path: fault}]",
                           "strict"),
        released="[%s, {node: lose, values: {loanId: L1, %s}}]" % (
            lend("L1"), scripted_reply({"fault": 1})),
        negative=answer({"fault": 1}, "expectFailure: {status: [4xx, 5xx]}"))
    assert {run.outcome for run in runs.values()} == {"failed"}
    assert "outputs" not in runs["made"].step("lend") and not runs["made"].cleanup_ids
    assert runs["made"].step("lend")["errorClassification"]["category"] == "response_error"
    assert runs["unextracted"].checks("strict") == [True]
    assert runs["released"].cleanup_ids == ["giveBack"]


def test_a_body_error_in_a_cleanup_ends_its_chain(chained):
    chained.graph("errorDetection: [{path: fault, rule: exists}]")
    chained.server.route("/giveBack", {"fault": 1, "due": True})
    assert chained.one(f"[{lend('L1')}]").cleanup_ids == ["giveBack"]


def test_the_status_of_a_body_error_stands_in_for_the_real_one(flows):
    flows.graph("""
        errorStatus: {status: 400, categories: {busy: 503, policy: 451}}
        errorDetection:
          - path: a
            rule: exists
            details: {category: a, message: text, code: missing}
            status: 409
            categories: {POLICY: 422}
            stale: true
          - {path: b, rule: exists, details: {category: b}}
        """)

    def expecting(body, status):
        return answer(body, "expectFailure: {status: [%d]}, "
                            "assertions: [{type: status, expect: %d}]" % (status, status))

    runs = flows.run(
        "--parallel 8", rule_category=expecting({"a": "Policy", "text": "no"}, 422),
        rule_status=expecting({"a": "busy"}, 409), category=expecting({"b": "policy"}, 451),
        fallback=expecting({"b": "odd"}, 400), retried=answer({"b": "busy"}, "retry: {max: 1}"),
        refused=answer({"b": "odd"}, "retry: {max: 1}"),
        named=answer({"b": "odd"}, "retry: {max: 1, on: [response_error]}"),
        numbered=answer({"b": "odd"}, "retry: {max: 1, on: [400]}"))
    assert {name: len(run.sent) for name, run in runs.items() if run.outcome != "passed"} == {
        "retried": 2, "refused": 1, "named": 2, "numbered": 2}
    step = runs["rule_category"].step("call")
    assert step["response"]["status"] == 200
    assert step["responseBodyError"] == {"rulePath": "a", "rule": "exists", "message": "no",
                                         "category": "Policy", "status": 422, "stale": True}


PAGE = {"Content-Type": "text/html"}


@pytest.mark.parametrize("place, page, is_left", [
    ("/login?next=/notes", "<h1>Welcome</h1>", True),
    ("/", '<form><input type="password"></form>', True),
    ("/notes", "<h1>Your notes</h1>", False)])
def test_a_delete_that_is_sent_to_a_login_page_is_a_leftover(
        aat, project, server, place, page, is_left):
    server.default = lambda request: Reply(200, page, PAGE)
    server.route("POST /notes", Reply(201, {"id": 7}))
    server.route("DELETE /notes/7", Reply(303, headers={"Location": place}))
    project.node("add", "POST /notes", outputs={"id": "integer"}, cleanup="remove")
    project.node("remove", "DELETE /notes/{{id}}", inputs={"id": "integer"}, cleanup="purge")
    project.node("purge", "POST /purge")
    project.plan("p", ["add"])

    run = aat("run plan p --json", exit=0)

    assert server.lines == ["POST /notes", "DELETE /notes/7", f"GET {place}", "POST /purge"]
    assert [step["passed"] for step in run.json["cleanup"]] == [True, True]
    assert ["was redirected to a login" in line for line in run.json.get("leftovers", [])] == (
        [True] if is_left else [])
