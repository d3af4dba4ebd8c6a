"""How a plan is checked and ordered, and how each step is judged."""

import datetime

import pytest
import yaml

from flows import SCRIPTED, Flows, scripted_reply
from harness import DROP

BOOK = {"id": 4, "title": "Emma", "note": None, "tags": ["a", "b"], "shelf": {"row": 1},
        "loans": [{"id": 7, "state": "late"}, {"id": 8, "state": "open"}], "hidden": "x"}


@pytest.fixture
def flows(aat, project, server):
    flows = Flows(aat, project, server)
    flows.node("call", SCRIPTED, "id: integer")
    flows.node("make", SCRIPTED, "id: integer", "cleanup: undo")
    flows.node("undo", "id: {type: integer, optional: true}")
    flows.node("use", "id: integer, note: {type: string, optional: true}", "id: integer")
    flows.node("strict", SCRIPTED, "id: integer", "cleanup: undo", extract={"id": "id"})
    flows.node("book", "title: {type: string, optional: true}",
               "id: integer, title: string, note: string, tags: 'string[]', shelf: object, "
               "loans: 'loan[]'")
    server.route("/book", BOOK)
    return flows


def test_decoding_is_strict_at_every_level(flows):
    flows.refuses({
        "execution: {steps: [{node: call}]}\nintnet: {}": 'did you mean "intent"',
        "[{node: call, dependson: []}]": 'unknown key "dependson" in a step',
        "[{node: call, retry: {maximum: 1}}]": 'unknown key "maximum" in a retry block',
        "[{node: use, values: {id: {form: call.id}}}]": 'did you mean "from"',
        "execution: {steps: [{node: call}]}\n---\ngraph: x": "document",
        "execution: {steps: []}": "at least one step",
        "intent: {description: x}": 'needs the key "execution"',
        "```yaml\nexecution: {steps: [{node: call}]}\n```": "Markdown",
        "steps: [{node: call}]": 'belongs under the key "execution"',
        "selection: {workflow: Base}": 'needs "kind: recipe"',
        "[{id: lonely}]": 'a step needs the key "node"',
        "[{slot: payment}]": "a slot marker belongs in a workflow template",
        "execution: {steps: [{node: call}], verification: [{node: call, id: x}]}":
            'unknown key "id" in a verification step',
        "execution: {steps: [{node: call}], cleanup: [{node: undo, runOn: never}]}":
            'unknown runOn "never"',
    })


def test_validation_names_each_broken_rule(flows):
    steps = "execution: {steps: [{node: call, isGoal: true}, {node: book}]}\n"
    flows.refuses({
        "[{node: call}, {node: call}]": 'duplicate step ID "call"',
        "[{node: cal}]": 'did you mean "call"',
        "[{node: call, dependsOn: [nobody]}]": 'unknown step "nobody"',
        "[{node: call, dependsOn: [call]}]": "depends on itself",
        "[{node: call, dependsOn: [use]}, {node: use, values: {id: {from: call.id}}}]":
            "dependency cycle: call -> use -> call",
        "[{node: call, values: {colour: red}}]": 'no input "colour"',
        "[{node: use}]": 'no value for its required input "id"',
        "[{node: use, values: {id: AUTOWIRE}}]": "left as AUTOWIRE",
        "[{node: use, values: {id: '{{today +}}'}}]": "today +",
        "[{node: call, assertions: [{type: predicate, expr: 'id =='}]}]": "id ==",
        "[{node: call, assertions: [{type: contains}]}]": 'unknown type "contains"',
        "[{node: call, isGoal: true}, {node: book, isGoal: true}]": "only one step may have",
        steps + "intent: {goal: nobody}": 'unknown step "nobody"',
        steps + "intent: {goal: book}": 'but step "call" has "isGoal"',
        steps + "intent: {constraints: {soft: [{applies_to: [nobody.x]}]}}": "unknown step",
        steps + "metadata: {graphVersion: 2.0.0}": "another major version",
        "execution: {steps: [{node: call}], cleanup: [{node: nothing}]}": "unknown node",
    })


def test_all_problems_are_reported_together_and_each_once(aat, flows):
    flows.project.plan("broken", """
        execution:
          steps:
            - node: use
              values: {id: {from: nobody.id}, colour: red}
              mutations:
                - {name: a, set: {note: x}, expectStatus: [400]}
                - {name: b, set: {note: y}, expectStatus: [400]}
        """)
    errors = aat("run plan broken", exit=2).stderr
    assert errors.count('unknown step "nobody"') == errors.count('no input "colour"') == 1
    assert "plans/broken.yaml:4:39: error:" in errors


def test_informational_keys_are_accepted_and_archived(flows):
    run = flows.one("""
        metadata: {created: 2026-01-02T03:04:05Z, prompt: Try it, graphVersion: 1.9.0}
        graph: graph.yaml
        intent:
          description: A call
          goal: call
          constraints:
            hard: [{type: date, name: when, description: soon, applies_to: [call.status]}]
            free: [anything]
        execution:
          steps:
            - {node: call, description: only, isGoal: true, values: {status: "200"}}
        """)
    plan = run.archive["metadata"]["plan"]
    assert plan["intent"]["constraints"]["hard"][0]["appliesTo"] == ["call.status"]
    assert plan["metadata"]["created"] == "2026-01-02T03:04:05Z"
    assert run.planned("call")["values"] == {"status": {"default": "200"}}


def test_every_kind_of_reference_implies_a_dependency(flows):
    readers = {
        "output": "values: {id: {from: book.id}}",
        "input": "values: {id: {fromInput: book.title}}",
        "selection": "selections: {s: {from: book.loans}}, values: {id: 1}",
        "value": "values: {id: '{{book.id}}'}",
        "pool": "values: {id: {pool: ['{{book.id}}']}}",
        "assertion": "values: {id: 1}, "
                     "assertions: [{type: predicate, expr: '\"{{book.id}}\" > 0'}]",
        "until": "values: {id: 1}, repeat: {until: '\"{{book.id}}\" > 0'}",
    }
    plans = {name: "[{node: use, %s}, {node: book, values: {title: '1'}}]" % reader
             for name, reader in readers.items()}
    for run in flows.run(**plans).values():
        assert (run.outcome, run.ids) == ("passed", ["book", "use"])
    assert flows.one("""
        - node: use
          values:
            id: {from: book.loans, select: {filter: 'id > "{{other.id}}"', field: id}}
        - {node: book}
        - {node: book, id: other}
        """).ids == ["book", "other", "use"]


def test_the_first_listed_step_that_is_ready_goes_next(flows):
    run = flows.one("""
        - {node: call, id: a, dependsOn: [d]}
        - {node: call, id: b}
        - {node: call, id: c, dependsOn: [a]}
        - {node: call, id: d}
        - {node: call, id: e}
        """)
    assert run.ids == ["b", "d", "a", "c", "e"]


def test_ordering_tokens_do_not_touch_a_full_plan(flows):
    flows.node("late", keys="requires: [ready]")
    flows.node("early", keys="satisfies: [ready]")
    runs = flows.run(swapped="[{node: late}, {node: early}]", alone="[{node: late}]")
    assert (runs["swapped"].sent, runs["alone"].sent) == (["late", "early"], ["late"])


def test_the_verdict_decides_what_is_stored_and_what_still_runs(flows):
    def plan(first):
        return ("execution: {steps: [{%s}, {node: call}], verification: [{node: book}]}" % first)

    made = scripted_reply({"id": 1})
    runs = flows.run(
        passes=plan("node: make, values: {%s}" % made),
        refused=plan("node: make, values: {status: '404', %s}, "
                     "assertions: [{type: status, expect: 404}]" % made),
        asserted=plan("node: make, values: {%s}, assertions: [{type: status, expect: 201}]" % made),
        unextracted=plan("node: strict"))
    assert {name: (run.outcome, run.ids, run.cleanup_ids) for name, run in runs.items()} == {
        "passes": ("passed", ["make", "call", "verify_book"], ["undo"]),
        "refused": ("failed", ["make"], []),
        "asserted": ("failed", ["make"], ["undo"]),
        "unextracted": ("error", ["strict"], ["undo"]),
    }
    assert runs["refused"].error == 'step "make" returned status 404'
    assert runs["refused"].checks("make") == [True]
    assert "outputs" not in runs["refused"].step("make")
    assert runs["asserted"].sent[-1] == "undo?id=1"


def test_no_response_is_an_error_and_is_not_sent_again(flows):
    flows.server.route("/call", DROP)
    assert flows.one("[{node: call}, {node: book}]", outcome="error").sent == ["call"]


def assertions_of(flows, cases, step="node: book"):
    """Checks which of the assertions pass when one step has them all."""
    run = flows.run(only="[{%s, assertions: [%s]}]" % (step, ", ".join(cases)))["only"]
    assert run.archive, run
    assert dict(zip(cases, run.checks(run.ids[0]), strict=True)) == cases
    return run


def test_status_notation(flows):
    assertions_of(flows, {"{type: status, expect: %s}" % status: holds for status, holds in {
        "200": True, "'200'": True, "2xx": True, "2XX": True, "201": False, "3xx": False,
        "OK": False}.items()})
    runs = flows.run(**{
        name: "[{node: call, values: {status: '404'}, expectFailure: {status: [%s]}}]" % written
        for name, written in {"a": "NOT_FOUND", "b": "NotFound", "c": "not-found", "d": "4XX",
                              "e": "500, 404"}.items()})
    assert {run.outcome for run in runs.values()} == {"passed"}
    flows.refuses({"[{node: call, assertions: [{type: status, expect: 6xx}]}]": "not a status"})


def test_a_grpc_name_matches_only_that_very_code(aat, project, make_grpc_server):
    grpc = make_grpc_server()
    project.environment(apiBaseUrl=grpc.url)
    project.graph(proto=str(grpc.descriptors))
    project.node("echo", {"rpc": "lockers.v1.Lockers/Echo",
                          "metadata": {"x-act": "FAILED_PRECONDITION"}})
    project.plan("codes", """
        execution:
          steps:
            - {id: name, node: echo, expectFailure: {status: [failed-precondition]}}
            - id: number
              node: echo
              expectFailure: {status: [400]}
              assertions:
                - {type: status, expect: 4xx}
                - {type: fieldEquals, path: code, value: FAILED_PRECONDITION}
                - {type: fieldExists, path: message}
            - {id: other, node: echo, expectFailure: {status: [INVALID_ARGUMENT]}}
        """)
    run = aat("run plan codes", exit=1)
    assert [step["expectFailure"]["passed"] for step in run.archive["steps"]] == [True, True, False]
    assert "  [1/3] name (echo)          FAILED_PRECONDITION  " in run.stdout


def test_assertions_read_the_outputs_unless_they_are_raw(flows):
    assertions_of(flows, {
        "{type: fieldExists, path: title, ref: unused}": True,
        "{type: fieldExists, path: note}": False,
        "{type: fieldExists, path: hidden}": False,
        "{type: fieldExists, path: hidden, raw: true}": True,
        "{type: fieldAbsent, path: note}": True,
        "{type: fieldAbsent, path: hidden}": True,
        "{type: fieldAbsent, path: id}": False,
        "{type: predicate, expr: 'id == 4 && shelf.row < 2'}": True,
        "{type: predicate, expr: 'hidden == \"x\"', raw: true}": True,
        "{type: predicate, expr: 'status == 200'}": False,
        "{type: schema}": "skipped",
    })


def test_assertions_read_the_body_of_a_failure(flows):
    step = "node: call, expectFailure: {status: [409]}, values: {status: '409', %s}"
    assertions_of(flows, {"{type: fieldEquals, path: error.code, value: TAKEN}": True,
                          "{type: predicate, expr: 'status == \"no\"'}": True},
                  step % scripted_reply({"error": {"code": "TAKEN"}, "status": "no"}))
    assertions_of(flows, {"{type: predicate, expr: 'true'}": False}, step % scripted_reply([1]))


def test_assertion_paths_and_structural_equality(flows):
    assertions_of(flows, {"{type: fieldEquals, %s}" % keys: holds for keys, holds in {
        "path: loans.0.id, value: 7": True,
        "path: '$.loans[1].id', value: 8": True,
        "path: 'loans.#', value: 2": True,
        "path: 'loans.#(state==\"late\").id', value: 7": True,
        "path: id, value: 4.0": True,
        "path: id, value: '4'": False,
        "path: tags, value: [a, b]": True,
        "path: tags, value: [b, a]": False,
        "path: shelf, value: {row: 1}": True,
        "path: shelf, value: {row: 1, more: null}": False,
        "path: note": True,
        "path: note, value: null": True,
        "path: hidden, value: null": False,
    }.items()})


def test_assertions_expand_inputs_and_earlier_outputs(flows):
    run = flows.one("""
        - {node: book, id: first}
        - node: book
          values: {title: b}
          assertions:
            - {type: fieldEquals, path: tags, value: [a, "{{title}}"]}
            - {type: fieldEquals, path: id, value: "{{first.id}}"}
            - {type: predicate, expr: 'id == "{{first.id}}" && title == "{{first.title}}"'}
        """)
    assert run.checks("book") == [True, True, True]


def test_a_broken_assertion_fails_and_the_rest_still_run(flows):
    run = assertions_of(flows, {
        "{type: status}": False, "{type: fieldExists}": False, "{type: predicate}": False,
        "{type: predicate, expr: 'title > 1'}": False,
        "{type: fieldEquals, path: id, value: '{{env.UNSET}}'}": False,
        "{type: status, expect: 200}": True})
    assert run.outcome == "failed"
    grouped = flows.one("[{node: book, assertions: {mechanical: [{type: status, expect: 200}]}}]")
    assert grouped.checks("book") == [True]


def test_a_negative_step_passes_only_on_a_listed_failure(flows):
    step = "[{node: make, values: {status: '%s', %s}, expectFailure: {status: [404, 5xx]}%s}]"
    made = scripted_reply({"id": 1})
    runs = flows.run(listed=step % (503, made, ""), other=step % (409, made, ""),
                     success=step % (201, made, ""),
                     asserted=step % (404, made, ", assertions: [{type: status, expect: 410}]"))
    assert {name: (run.outcome, run.cleanup_ids) for name, run in runs.items()} == {
        "listed": ("passed", []), "other": ("failed", []), "asserted": ("failed", []),
        "success": ("failed", ["undo"])}
    assert runs["other"].step("make")["expectFailure"] == {
        "expected": [404, "5xx"], "actual": 409, "passed": False}


def test_a_negative_step_gives_its_inputs_but_no_outputs(flows):
    first = ("{node: call, expectFailure: {status: [400]}, values: {status: '400', %s}}"
             % scripted_reply({"id": 1}))
    run = flows.one("[%s, {node: use, values: {id: {fromInput: call.status}}}]" % first)
    assert run.sent[-1] == "use?id=400"
    flows.errs({"[%s, {node: use, values: {id: {from: call.id}}}]" % first: "has no outputs"})


def test_a_negative_step_may_send_the_wrong_shape_but_not_expect_success(flows):
    flows.server.route("/use", 400)
    run = flows.one("[{node: use, values: {id: {value: {a: 1}}}, expectFailure: {status: [400]}}]")
    assert run.sent == ["use?id[a]=1"]
    flows.refuses({
        "[{node: call, expectFailure: {status: [400]}, assertions: [{type: status, expect: 2xx}]}]":
            "expects success",
        "[{node: call, expectFailure: {status: []}}]": "at least one status",
        "[{node: call, expectFailure: {status: [302]}}]": "failure statuses",
        "[{node: call, expectFailure: {status: [OK]}}]": "failure statuses",
    })


def test_an_override_can_make_main_steps_negative(flows):
    flows.project.environment(overrides=[{"match": "call", "expectFailure": {"status": [402]}}])
    run = flows.one("""
        execution:
          steps:
            - {node: call, values: {status: "402"}, assertions: [{type: status, expect: 200}]}
            - {node: call, id: own, values: {status: "404"}, expectFailure: {status: [404]}}
          verification: [{node: call}]
        """)
    assert run.checks("call") == ["skipped"]
    assert run.ids == ["call", "own", "verify_call"]


def test_a_raw_body_replaces_the_rendered_one_unexpanded(flows):
    assert flows.one("[{node: use, values: {id: 1}, rawBody: '{{uuid'}]").sent == ["use?{{uuid"]
    flows.refuses({"[{node: use, rawBody: x}]": 'required input "id"'})


MUTATED = """
    - {node: book}
    - node: use
      isGoal: true
      values: {id: {from: book.id}, note: "{{uuid}}"}
      assertions: [{type: status, expect: 200}]
      mutations:
        - {name: text, set: {id: "x{{book.id}}"}, expectStatus: [4xx], description: no number}
        - {name: coerced, set: {id: "-01", note: null}, expectStatus: [400]}
        - {name: broken, rawBody: "{", expectStatus: [400]}
    - {node: call}
    """


def test_each_mutation_is_a_sibling_after_its_parent(flows):
    flows.server.route("/use", {}, 400)
    run = flows.one(MUTATED)
    assert run.ids == ["book", "use", "use--text", "use--coerced", "use--broken", "call"]
    assert run.requests[2].form["id"] == "x4"
    assert run.requests[2].form["note"] != run.requests[1].form["note"]
    assert run.sent[3:5] == ["use?id=-1", "use?{"]
    sibling = run.archive["metadata"]["instantiatedPlan"]["execution"]["steps"][2]
    assert sibling["expectFailure"] == {"status": ["4xx"], "description": "no number"}
    assert sibling["dependsOn"] == ["book"]
    assert not {"assertions", "isGoal", "mutations"} & set(sibling)


def test_a_sibling_keeps_retries_and_known_issues_but_nothing_about_success(flows):
    run = flows.one("""
        - node: call
          rawBody: status=200
          retry: {max: 1}
          repeat: {until: "true"}
          knownIssue: {until: 2999-01-01, reason: slow}
          mutations: [{name: m, set: {status: "400"}, expectStatus: [400]}]
        """)
    assert run.sent == ["call?status=200", "call?status=400"]
    assert set(run.archive["metadata"]["instantiatedPlan"]["execution"]["steps"][1]) == {
        "id", "node", "values", "expectFailure", "retry", "knownIssue"}


def test_mutations_can_be_left_out(flows):
    assert flows.one(MUTATED, "--no-mutations").ids == ["book", "use", "call"]
    assert flows.one("[{node: call, mutationScope: isolated}]", "--no-mutations").ids == ["call"]


def test_an_isolated_mutation_runs_on_clones_of_its_setup(flows):
    flows.server.route("/make", {"id": 1}, {"id": 2})
    flows.server.route("/use", lambda request: 400 if request.form["id"] == "0" else
                       {"id": int(request.form["id"]) * 10})
    run = flows.one("""
        - {node: make, assertions: [{type: status, expect: 200}]}
        - {node: book}
        - node: use
          id: middle
          values: {id: {from: make.id}}
        - node: use
          values: {id: {from: middle.id}, note: "{{make.id}}/{{middle.id}}"}
          mutationScope: isolated
          mutations: [{name: no-id, set: {id: 0}, expectStatus: [400]}]
        """)
    assert run.ids == ["make", "book", "middle", "use",
                       "make__no-id", "middle__no-id", "use--no-id"]
    assert run.sent[4:] == ["make", "use?id=2", "use?id=0&note=2%2F20", "undo?id=2", "undo?id=1"]
    assert run.checks("make__no-id") == [True]


def test_mutation_rules(flows):
    good = "{name: m, set: {status: '400'}, expectStatus: [400]}"
    flows.refuses({
        "[{node: call, mutations: [%s, %s]}]" % (good, good): 'two mutations named "m"',
        "[{node: call, mutations: [{name: m, expectStatus: [400]}]}]": '"set" or "rawBody"',
        "[{node: call, mutations: [{name: m, rawBody: x}]}]": 'needs the key "expectStatus"',
        "[{node: call, mutations: [{name: m, set: {x: 1}, expectStatus: [400]}]}]": 'no input "x"',
        "[{node: call, mutationScope: shared}]": "but no mutations",
        "[{node: call, mutationScope: own, mutations: [%s]}]" % good: "unknown mutationScope",
        "[{node: book}, {node: book, id: book__m}, {node: call, dependsOn: [book], "
        "mutationScope: isolated, mutations: [%s]}]" % good: 'duplicate step ID "book__m"',
    })


def known_issue(days):
    until = datetime.datetime.now(datetime.timezone.utc).date() + datetime.timedelta(days)
    return "knownIssue: {until: %s, reason: it is broken}" % until


def test_a_known_issue_covers_a_failure_while_it_is_in_force(flows):
    def plan(first, top=""):
        return ("%s\nexecution: {steps: [{%s}, {node: book}], verification: [{node: book}], "
                "cleanup: [{node: undo, runOn: failure}]}" % (top, first))

    wrong = "node: call, assertions: [{type: status, expect: 201}]"
    runs = flows.run(
        asserted=plan(f"{wrong}, {known_issue(2)}"),
        inherited=plan(wrong, known_issue(2)),
        refused=plan("node: call, values: {status: '409'}, " + known_issue(2)),
        erred=plan("node: use, values: {id: {}}, " + known_issue(2)),
        resolved=plan("node: call, " + known_issue(2)),
        expired=plan(f"{wrong}, {known_issue(-2)}", known_issue(2)),
        verification=known_issue(2) + "\nexecution: {steps: [{node: book}], "
                                      "verification: [{%s}]}" % wrong)
    whole = ["call", "book", "verify_book"]
    assert {name: (run.outcome, run.ids, run.cleanup_ids) for name, run in runs.items()} == {
        "asserted": ("passed", whole, ["undo"]), "inherited": ("passed", whole, ["undo"]),
        "refused": ("passed", ["call"], ["undo"]), "erred": ("error", ["use"], ["undo"]),
        "resolved": ("passed", whole, []), "expired": ("failed", ["call"], ["undo"]),
        "verification": ("failed", ["book", "verify_call"], [])}
    assert runs["asserted"].checks("call") == [False]
    assert runs["asserted"].archive["knownIssues"][0]["applied"]
    assert runs["refused"].archive["result"]["endedEarly"]
    assert runs["resolved"].archive["knownIssuesResolved"][0]["stepId"] == "call"
    assert "(knownIssue expired 2" in runs["expired"].error
    flows.refuses({"[{node: call, knownIssue: {until: soon, reason: x}}]": "YYYY-MM-DD",
                   "[{node: call, knownIssue: {until: '2031-01-01'}}]": 'needs the key "reason"'})


def test_a_known_issue_includes_its_last_day(flows):
    hour = datetime.datetime.now(datetime.timezone.utc).hour
    noon = datetime.timezone(datetime.timedelta(hours=12 - hour))
    flows.one("[{node: call, values: {status: '409'}, knownIssue: {until: %s, reason: x}}]"
              % datetime.datetime.now(noon).date(), env={"TZ": f"ABC{hour - 12}"})


def test_verification_fills_inputs_from_values_then_defaults_then_names(flows):
    flows.node("check", "id: integer, title: {type: string, optional: true}, "
                        "note: {type: string, default: usual}")
    run = flows.one("""
        execution:
          steps:
            - {node: book}
            - {node: call, values: {%s}}
          verification:
            - {node: check, purpose: by name}
            - {node: check, values: {id: {from: book.id}, title: {}, note: own}}
        """ % scripted_reply({"id": 9}))
    assert run.ids == ["book", "call", "verify_check", "verify_check_2"]
    assert run.sent[2:] == ["check?id=9&title=Emma&note=usual", "check?id=4&note=own"]
    flows.refuses({
        "execution: {steps: [{node: book}], verification: "
        "[{node: use, values: {id: {fromSelection: s.id}}}]}": 'cannot use "fromSelection"',
        "execution: {steps: [{node: undo}], verification: [{node: use}]}": 'required input "id"'})


def test_verification_stops_at_its_first_failure_and_registers_no_cleanup(flows):
    run = flows.one("""
        execution:
          steps: [{node: book}]
          verification: [{node: make}, {node: call, values: {status: "404"}}, {node: book}]
        """, outcome="failed")
    assert (run.ids, run.cleanup_ids) == (["book", "verify_make", "verify_call"], [])


def test_plan_auth_and_the_order_of_headers(aat, project, server):
    def bearer(token):
        return {"type": "bearer", "credentials": {"token": {"source": "literal", "value": token}}}

    names = ["X-A", "x-b", "X-C", "x-d", "X-E"]
    server.default = 204
    project.environment(auth=bearer("of-environment"), headers=dict.fromkeys(names, "environment"),
                        overrides=[{"match": "routed", "baseUrl": server.url + "/v2"}])
    project.node("plain", "GET /plain", headers=dict.fromkeys(
        [name.upper() for name in names[2:]] + ["Authorization"], "template"))
    project.node("routed", "GET /routed")
    project.write(".aat-overrides.yaml", {"headers": dict.fromkeys(names[3:], "found")})
    project.write("overlay.yaml", {"auth": bearer("of-overlay"), "headers": {"x-e": "overlay"}})
    project.plan("p", ["plain", "routed"], auth=bearer("of-the-plan"),
                 headers=dict.fromkeys([name.lower() for name in names[1:]], "plan"))
    aat("run plan p --overlay overlay.yaml", exit=0)
    assert [server.requests[0].header(name) for name in names] == [
        "environment", "plan", "template", "found", "overlay"]
    assert [(request.path, request.header("authorization")) for request in server.requests] == [
        ("/plain", "Bearer of-the-plan"), ("/v2/routed", "Bearer of-the-plan")]


def test_a_fuzz_block_is_checked_before_the_run(flows):
    pinned = "{id: a, mode: edge, input: id, value: 1}"
    blocks = {
        "scpoe: shared": 'did you mean "scope"',
        "mode: [odd]": 'unknown fuzz mode "odd"',
        "scope: own": 'unknown fuzz scope "own"',
        "fail: [crash]": '"crash"',
        "with: [luck]": 'unknown fuzz family "luck"',
        "readback: nobody": 'unknown node "nobody"',
        "inputs: [colour]": 'no input "colour"',
        "skip: [colour]": 'no input "colour"',
        "cases: -1": "0 or more",
        "accept: [503]": "a 5xx is always a finding",
        "accept: [5xx]": "a 5xx is always a finding",
        f"pinned: [{pinned}, {pinned}]": 'duplicate pinned case ID "a"',
        "pinned: [{mode: edge, input: id}]": 'needs an "id"',
        "pinned: [{id: a, input: id}]": '"mode" is required',
        "pinned: [{id: a, mode: edge}]": 'needs "input" or "patch"',
        "pinned: [{id: a, mode: edge, input: colour, value: 1}]": 'no input "colour"',
        "pinned: [{id: a, mode: edge, value: 1, patch: [{where: body, path: a, op: remove}]}]":
            "not both",
        "pinned: [{id: a, mode: edge, patch: [{where: moon, path: a, op: set}]}]": '"moon"',
        "pinned: [{id: a, mode: edge, patch: [{where: body, op: set}]}]": 'needs a "path"',
        "pinned: [{id: a, mode: edge, sequence: {kind: after, step: x}}]": 'unknown step "x"',
    }
    flows.refuses({
        **{"[{node: use, values: {id: 1}, fuzz: {%s}}]" % keys: blocks[keys] for keys in blocks},
        "[{node: call, rawBody: x, fuzz: {}}]": "cannot have a fuzz block",
        "[{node: call, expectFailure: {status: [400]}, fuzz: {}}]": "cannot have a fuzz block"})


EVERY_KEY = """
    metadata: {created: 2026-01-02T03:04:05Z, prompt: All of it, graphVersion: 1.0.0}
    graph: graph.yaml
    intent:
      goal: book
      constraints: {soft: [{type: t, name: n, description: d, applies_to: [book]}], free: [f]}
    auth: {type: bearer, credentials: {token: {source: env, var: TOKEN}}}
    headers: {X-Plan: all}
    knownIssue: {until: 2999-01-01, reason: r, url: u}
    execution:
      steps:
        - node: book
          description: d
          isGoal: true
          retry: {max: 1, "on": [transient, 409], failOn: [NOT_FOUND]}
          repeat: {until: id > 0, next: {title: title}, collect: [tags], interval: 1ms, max: 2}
          assertions:
            - {type: status, expect: 2xx}
            - {type: fieldEquals, path: shelf, value: {row: 1}, raw: true}
            - {type: predicate, expr: id == 4}
        - node: use
          dependsOn: [book]
          selections:
            s: {from: book.loans, strategy: max, filter: id > 0, sortField: id, onTie: first}
          values:
            id: {fromSelection: s.id}
            note: {value: "007", pool: [[a]], poolStrategy: sequential, constraint: value != ""}
        - id: negative
          node: call
          values: {status: {value: "400", raw: true, locked: true}, reply: {}}
          rawBody: status=400
          expectFailure: {status: [4xx], description: d}
          mutationScope: isolated
          mutations:
            - {name: m, description: d, set: {reply: null}, rawBody: status=404,
               expectStatus: [404]}
      verification:
        - {node: use, purpose: p, values: {note: {fromInput: use.note}}}
      cleanup: [{node: undo, runOn: success}]
    """


def test_a_plan_is_written_back_with_every_key(aat, flows):
    flows.server.route("/use", lambda request: 500 if len(request.body) > 999 else {})
    written = yaml.load(flows.project.plan("all", EVERY_KEY).read_text(), yaml.BaseLoader)
    aat("run plan all --fuzz use --fuzz-case note.long --fuzz-save saved", exit=1,
        env={"TOKEN": "a-long-token"})
    saved = yaml.load(next((flows.project.path / "saved").iterdir()).read_text(), yaml.BaseLoader)
    assert saved["execution"]["steps"][1].pop("fuzz") and saved["intent"].pop("description")
    assert saved == written
