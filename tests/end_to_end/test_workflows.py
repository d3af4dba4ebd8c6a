"""Composing a recipe from workflows, layers, and the permutations of a batch."""

import pytest

from flows import Flows

TEXT = "{type: string, optional: true}"


@pytest.fixture
def flows(aat, project, server):
    flows = Flows(aat, project, server)
    flows.node("join", f"age: {TEXT}, days: {TEXT}", "memberId: string", "cleanup: leave")
    flows.node("leave", "memberId: string")
    flows.node("shelf", outputs="books: 'book[]'")
    flows.node("lend", f"memberId: string, days: {TEXT}, book: {{type: any, optional: true}}, "
                       "voucher: {type: string, optional: true, default: usual}", "loanId: string")
    flows.node("renew", f"loanId: string, days: {TEXT}, memberId: {TEXT}", "renewal: string")
    flows.node("gift", outputs="voucher: string")
    flows.node("note", f"text: {TEXT}")
    members = iter(range(1, 1000))
    server.route("/join", lambda _: {"memberId": f"M{next(members)}"})
    server.route("/lend", {"loanId": "L1"}).route("/gift", {"voucher": "V1"})
    server.route("/renew", {"renewal": "R1"})
    server.route("/shelf", {"books": [{"id": book, "n": n} for book, n in zip("abc", (1, 3, 2))]})
    return flows


def declare(flows, **workflows):
    """Each workflow is its keys in the graph, and its list of steps or whole template."""
    entries = ""
    for name, (keys, template) in workflows.items():
        text = template if "execution" in template else "execution: {steps: %s}" % template
        flows.project.write(f"workflows/{name}.yaml", text)
        entries += f"  - {{name: {name}, template: workflows/{name}.yaml, {keys}}}\n"
    flows.graph("workflows:\n" + entries)


def recipe(selection="", overrides="", workflow="Base"):
    return "kind: recipe\nselection: {workflow: %s, %s}\noverrides: {%s}" % (
        workflow, selection, overrides)


def slot(name, *options, default=True):
    return "{name: %s, options: [%s]%s}" % (
        name, ", ".join(options), f", default: {options[0]}" if default else "")


LEND = "{node: lend, values: {memberId: AUTOWIRE}}"


def test_slots_are_filled_and_stand_for_their_last_step(flows):
    declare(
        flows,
        Base=(f"slots: [{slot('patron', 'Adult', 'Child')}]", """
            intent: {goal: child}
            headers: {X-From: base}
            execution:
              steps:
                - {node: lend, dependsOn: [patron], values: {memberId: PLACEHOLDER}}
                - {slot: patron, dependsOn: [shelf]}
                - {node: shelf}
              verification: [{node: note, values: {text: base}}, {node: shelf}]
              cleanup: [{node: gift, runOn: failure}]
            """),
        Adult=("kind: slot", "[{node: join, id: child}]"),
        Child=("kind: slot, deprecated: true", """
            headers: {X-From: option}
            execution:
              steps:
                - {node: join, id: child, values: {age: "9"}}
                - {node: note, id: patron}
                - {node: note, id: last, dependsOn: [patron]}
              verification: [{node: note, values: {text: option}}]
              cleanup: [{node: gift}, {node: note}]
            """))
    assert flows.one(recipe(workflow="bASE")).ids[:3] == ["shelf", "child", "lend"]
    run = flows.one(recipe("choices: {patron: child}, description: By a child"))
    assert [(step.get("id"), step.get("dependsOn")) for step in run.plan["steps"]] == [
        (None, ["child", "last"]), ("child", ["shelf"]), ("patron", ["shelf"]), ("last", None),
        (None, None)]
    assert run.ids[:5] == ["last", "shelf", "child", "lend", "patron"]
    assert run.sent[5:] == ["shelf", "note?text=option", "note", "leave?memberId=M2"]
    assert run.plan["cleanup"] == [{"node": "gift", "runOn": "failure"},
                                   {"node": "note", "runOn": "always"},
                                   {"node": "leave", "runOn": "always"}]
    assert {request.header("x-from") for request in run.requests} == {"base"}
    assert run.archive["metadata"]["plan"]["intent"]["description"] == "By a child"


def test_what_a_recipe_cannot_do(flows):
    declare(flows, Base=(f"slots: [{slot('patron', 'Adult', default=False)}]", "[{slot: patron}]"),
            Bare=("", "[{node: note}]"), Adult=("kind: slot", "[{node: join}]"),
            NoMarker=(f"slots: [{slot('patron', 'Adult')}]", "[{node: note}]"),
            Stray=("", "[{slot: patron}]"), Wrong=("", "[{node: nothing}]"),
            Unfed=("", f"[{LEND}]"), Late=("kind: addon, after: [lend, renew]", "[{node: note}]"),
            Miswired=("kind: addon, after: note, wire: {memberId: nodot}", f"[{LEND}]"))
    flows.refuses({
        recipe(workflow="Bass"): 'unknown workflow "Bass"',
        recipe(workflow="Adult"): "not a base",
        recipe(): 'slot "patron" has no default',
        recipe("choices: {patron: Nobody}"): 'unknown workflow "Nobody"',
        recipe(workflow="NoMarker"): 'no marker for slot "patron"',
        recipe(workflow="Stray"): 'has no slot "patron"',
        recipe(workflow="Wrong"): 'unknown node "nothing"',
        recipe(workflow="Unfed"): "left as AUTOWIRE",
        recipe("addons: [Adult]", workflow="Bare"): "not an addon",
        recipe("addons: [Late]", workflow="Bare"): "attaches after lend or renew",
        recipe("addons: [Miswired]", workflow="Bare"): "a wire must be",
        recipe("layers: [north]", workflow="Bare"): "north",
        recipe("", "values: {nobody.x: 1}", "Bare"): "the plan's steps are: note",
        recipe("", "values: {note: 1}", "Bare"): "written as step.input",
        recipe("", "values: {note.colour: 1}", "Bare"): 'no input "colour"',
        recipe(workflow="Bare") + "\nauth: {}": 'unknown key "auth" in a recipe',
        "kind: recipe": 'needs the key "selection"',
        "kind: Recipe\nexecution: {steps: [{node: note}]}": "kind: recipe",
    })


def test_a_choice_or_override_without_effect_is_a_warning(aat, flows):
    declare(flows, Base=(f"slots: [{slot('patron', 'Adult')}]", "[{slot: patron}]"),
            Adult=("kind: slot", "[{node: join}]"), Other=("kind: slot", "[{node: note}]"))
    flows.project.plan("p", recipe("choices: {patron: Other, Patron: Adult}",
                                   "selections: {note.s: {index: 1}}"))
    warnings = aat("run plan p", exit=0).stderr
    assert flows.server.lines == ["POST /note"]
    for text in ('has no slot "Patron"', "is not an option of slot", 'has no selection "s"'):
        assert text in warnings


def test_inject_fills_the_open_inputs_of_base_and_options(flows):
    flows.project.layer("long", {"days": "28"})
    declare(
        flows,
        Base=(f"slots: [{slot('one', 'First')}, {slot('two', 'Second')}]", """[
            {slot: one}, {slot: two}, {node: lend, id: empty, values: {days: {}}},
            {node: lend, id: own, values: {days: '1', memberId: mine}},
            {node: lend, id: locked, values: {days: {locked: true}, voucher: 'AUTOWIRE?'}}]"""),
        First=("kind: slot, inject: {days: '7', book: [a, b], memberId: {from: join.memberId}}",
               "[{node: join, id: adult}]"),
        Second=("kind: slot, inject: {days: '8', voucher: 'for-{{join.memberId}}'}",
                "[{node: join, id: child}]"),
        Renew=("kind: addon, after: lend", "[{node: renew, values: {loanId: AUTOWIRE}}]"))
    assert flows.one(recipe("addons: [Renew], layers: [long]")).sent[:6] == [
        "join?days=7", "join?days=7", "lend?memberId=M2&days=7&book=a&book=b&voucher=for-M2",
        "lend?memberId=mine&days=1&book=a&book=b&voucher=for-M2", "lend?memberId=M2&book=a&book=b",
        "renew?loanId=L1&days=28"]


def test_a_marker_takes_the_last_producer_only_in_a_base_with_slots(flows):
    steps = ("{node: join, id: early}, " + LEND + ", {node: join, id: late}, "
             "{node: join, id: after, dependsOn: [lend]}")
    declare(flows, Base=("", f"[{steps}]"), Nothing=("kind: slot", "[{node: note}]"),
            Slotted=(f"slots: [{slot('s', 'Nothing')}]", f"[{steps}, {{slot: s}}]"),
            Negative=("", "[{node: join}, {node: join, id: no, expectFailure: {status: [400]}}, "
                          f"{LEND}]"))
    runs = flows.run(plain=recipe(), slotted=recipe(workflow="Slotted"),
                     negative=recipe(workflow="Negative"))
    assert {name: run.planned("lend")["values"]["memberId"] for name, run in runs.items()} == {
        "plain": {"from": "early.memberId"}, "slotted": {"from": "late.memberId"},
        "negative": {"from": "join.memberId"}}


def test_a_marker_keeps_its_select(flows):
    flows.node("pick", "books: string")
    declare(flows, Base=("", "[{node: shelf}, {node: pick, values: "
                             "{books: {value: AUTOWIRE, select: {strategy: last, field: id}}}}]"))
    assert flows.one(recipe()).sent[1] == "pick?books=c"


def test_addons_attach_in_order_of_priority_and_chain(flows):
    declare(flows, Base=("", f"[{{node: join}}, {LEND}, {{node: shelf}}]"),
            A=("kind: addon, after: lend, priority: 2", "[{node: note, id: a}]"),
            B=("kind: addon, after: [gift, lend]",
               "[{node: note, id: b}, {node: note, id: c, dependsOn: [b]}]"),
            C=("kind: addon, after: join", "[{node: note}]"))
    run = flows.one(recipe("addons: [A, C, B]"))
    assert run.ids == ["join", "inc0_note", "lend", "inc1_b", "inc1_c", "inc2_a", "shelf"]
    assert [run.planned(step).get("dependsOn") for step in run.ids[3:]] == [
        ["lend"], ["inc1_b"], ["inc1_c"], None]


def test_an_addons_references_to_its_own_steps_get_its_prefix(flows):
    declare(flows, Base=("", f"[{{node: join}}, {LEND}]"), More=("kind: addon, after: lend", """
        execution:
          steps:
            - {node: join, values: {age: "{{lend.loanId}}"}}
            - {node: shelf}
            - node: renew
              selections: {s: {from: shelf.books, filter: 'id != "{{join.memberId}}"'}}
              values:
                loanId: {fromSelection: s.id}
                days: {fromInput: join.age}
                memberId: {pool: ["{{ join.memberId }}"]}
              repeat: {until: 'renewal != "{{join.memberId}}"'}
              assertions: [{type: predicate, expr: '"{{join.memberId}}" == "M2"'}]
          verification: [{node: note, values: {text: {from: join.memberId}}}]
        """))
    run = flows.one(recipe("addons: [More]"))
    assert run.sent[4:6] == ["renew?loanId=a&days=L1&memberId=M2", "note?text=M2"]
    step = run.planned("inc0_renew")
    assert step["repeat"]["until"] == 'renewal != "{{inc0_join.memberId}}"'
    assert step["dependsOn"] == ["inc0_join", "inc0_shelf", "lend"]


def test_an_addons_markers_follow_its_wire(flows):
    declare(flows, Base=("", f"[{{node: join}}, {LEND}, {{node: join, id: late}}]"),
            More=("kind: addon, after: lend, wire: {days: $after.loanId, loanId: join.memberId, "
                  "age: MANUAL, text: join.memberId}", """[
                {node: join, values: {age: AUTOWIRE}}, {node: note, values: {text: own}},
                {node: renew, values: {loanId: AUTOWIRE, days: 'AUTOWIRE?', memberId: AUTOWIRE}}
                ]"""))
    run = flows.one(recipe("addons: [More]"))
    assert run.planned("inc0_join")["values"] == {"age": {}}
    assert run.inputs("inc0_note") == {"text": "own"}
    assert run.planned("inc0_renew")["values"] == {
        "loanId": {"from": "join.memberId"}, "days": {"from": "lend.loanId"},
        "memberId": {"from": "late.memberId"}}


def test_a_base_step_can_take_what_only_an_addon_makes(flows):
    declare(flows, Gift=("kind: addon, after: join", "[{node: gift}]"), Base=(
        "", "[{node: join}, {node: lend, values: {memberId: AUTOWIRE, voucher: 'AUTOWIRE?'}}]"))
    assert flows.one(recipe()).sent[1] == "lend?memberId=M1"
    assert flows.one(recipe("addons: [Gift]")).sent[2] == "lend?memberId=M2&voucher=V1"


def test_overrides_change_values_selections_and_assertions(flows):
    declare(flows, Base=("", """[{node: shelf}, {node: lend,
        selections: {s: {from: shelf.books, strategy: min, sortField: n}},
        values: {memberId: AUTOWIRE, voucher: {fromSelection: s.id},
                 days: {from: shelf.books, select: {filter: n > 1, field: id}},
                 book: {from: shelf.books, select: {}}},
        assertions: [{type: fieldExists, path: loanId}]},
        {node: note, values: {text: {pool: [a], constraint: 'value != "bad"'}}}]"""))
    run = flows.one(recipe(overrides="""
        values: {lend.memberId: "{{env.WHO}}", lend.book: {from: here}, note.text: good},
        selections: {lend.s: {strategy: max}, lend.days: {strategy: last}},
        assertions: {lend: [{type: predicate, expect: 'loanId == "L1"'}]}"""), env={"WHO": "me"})
    assert run.sent[1:] == ["lend?memberId=me&days=c&book[from]=here&voucher=b", "note?text=good"]
    assert [result["type"] for result in run.step("lend")["validation"]["results"]] == [
        "status", "fieldExists", "predicate"]
    flows.errs({recipe(overrides="values: {lend.memberId: x, note.text: bad}"): "constraint"})


def test_a_composed_plan_is_finished(flows):
    declare(flows, Base=("", """
        metadata: {prompt: of the base, graphVersion: 0.1.0}
        intent: {description: Own}
        execution:
          steps:
            - {node: shelf, assertions: [{type: status, expect: 200}], dependsOn: [nobody, shelf]}
            - node: lend
              selections: {s: {from: shelf.books, filter: 's.n > 1 && s.id != "s.x"'}}
              values:
                memberId: {fromSelection: s.id}
                book: {from: shelf.books, select: {filter: book.n == 2, field: id}}
            - {node: leave, values: {memberId: x}, expectFailure: {status: [404]}}
        """))
    flows.server.route("/leave", 404)
    run = flows.one(recipe("description: Unused") + "\nmetadata: {prompt: Try}")
    assert run.sent[1] == "lend?memberId=b&book=c&voucher=usual"
    assert run.planned("lend")["selections"]["s"] == {
        "from": "shelf.books", "strategy": "first", "filter": 'n > 1 && id != "s.x"'}
    assert run.planned("lend")["values"]["book"]["select"]["strategy"] == "first"
    assert [step.get("assertions") for step in run.plan["steps"]] == [
        [{"type": "status", "expect": 200}], [{"type": "status", "expect": "2xx"}], None]
    plan = run.archive["metadata"]["plan"]
    assert plan["metadata"] == {"prompt": "Try", "graphVersion": "1.0.0"}
    assert plan["intent"] == {"description": "Own"}


def test_a_node_name_or_token_stands_for_the_steps_of_the_same_group(flows):
    flows.node("open", keys="satisfies: [ready]")
    flows.node("work", keys="requires: [ready]")
    flows.node("read", "memberId: {type: string, default: {from: join.memberId}}")
    declare(flows, Base=("", """[
                {node: work}, {node: open, id: a}, {node: open, id: b},
                {node: note, dependsOn: [open]}, {node: join, id: one}, {node: read},
                {node: join, id: two}]"""),
            Own=("kind: addon, after: note",
                 "[{node: open, id: c}, {node: work}, {node: gift, dependsOn: [open]}]"),
            Bare=("kind: addon, after: note", "[{node: work}, {node: gift, dependsOn: [open]}]"))
    run = flows.one(recipe("addons: [Own, Bare]"))
    assert {step: run.planned(step)["dependsOn"] for step in
            ("work", "note", "read", "inc0_work", "inc0_gift", "inc1_work", "inc1_gift")} == {
        "work": ["a", "b"], "note": ["a", "b"], "read": ["one", "two"],
        "inc0_work": ["inc0_c", "note"], "inc0_gift": ["inc0_c", "note"],
        "inc1_work": ["inc0_gift"], "inc1_gift": ["a", "b", "inc0_c", "inc0_gift"]}
    assert run.step("read")["resolutions"][0]["fromStep"] == "one"


def test_a_name_is_not_widened_into_a_cycle(flows):
    flows.node("read", "memberId: {type: string, default: {from: join.memberId}}")
    declare(flows, Base=("", """[
        {node: join}, {node: read}, {node: note, dependsOn: [join]},
        {node: join, id: again, dependsOn: [read, note]}]"""))
    run = flows.one(recipe())
    assert run.ids == ["join", "read", "note", "again"]
    assert run.planned("read")["dependsOn"] == run.planned("note")["dependsOn"] == ["join"]


def test_validate_warns_of_markers_that_nothing_feeds(aat, flows):
    declare(
        flows,
        Base=(f"slots: [{slot('patron', 'Member', 'Guest')}]", """[{slot: patron},
            {node: lend, values: {memberId: AUTOWIRE, voucher: AUTOWIRE}},
            {node: renew, values: {loanId: 'AUTOWIRE?'}}]"""),
        Member=("kind: slot", "[{node: join}]"),
        Guest=("kind: slot", "[{node: note, values: {text: AUTOWIRE}}]"),
        Gift=("kind: addon, after: join", "[{node: gift}]"),
        More=("kind: addon, after: lend, wire: {days: MANUAL}",
              "[{node: renew, id: more, values: {loanId: AUTOWIRE, days: AUTOWIRE, "
              "memberId: AUTOWIRE}}]"))
    output = aat("validate workflow --strict", exit=1).stdout
    assert output.count("nothing in workflow") == 3
    for text in ('"voucher" of step "lend"', 'addon "Gift"', '"text" of step "note"',
                 '"memberId" of step "more"', 'AUTOWIRE? may leave "loanId" unset'):
        assert text in output
    aat("validate workflow", exit=0)


def test_validate_refuses_broken_workflows(aat, flows):
    declare(flows, Lost=("", "[{node: note}]"), Odd=("", "[{node: nothing}]"),
            Stray=("", "[{slot: patron}]"),
            Adrift=("kind: addon, after: nowhere", "[{node: note}]"),
            Unchecked=("", "[{node: note, values: {text: '{{today +}}'}}]"))
    (flows.project.path / "workflows/Lost.yaml").unlink()
    output = aat("validate workflow", exit=1).stdout
    for text in ("Lost.yaml", 'unknown node "nothing"', 'no slot "patron"', '"nowhere"', "today +"):
        assert text in output


def test_layers_apply_in_order_and_each_once(flows):
    for name, inputs in {"a": {"lend.days": "a", "book": "a", "nothing": 1},
                         "b": {"lend.book": "b-node", "book": "b", "days": "b"},
                         "c": {"voucher": {}, "memberId": ["c"], "text": "c"}}.items():
        flows.project.layer(name, inputs)
    declare(flows, Base=("", "execution: {steps: [{node: join, values: {days: own}}, {node: lend}],"
                             " verification: [{node: note}]}"))
    run = flows.one(recipe("layers: [a]"), "--layer b,a --layer c")
    assert run.sent == ["join?days=own", "lend?memberId=c&days=b&book=b-node&voucher=usual",
                        "note?text=c", "leave?memberId=M1"]
    assert run.archive["metadata"]["layers"] == ["a", "b", "c"]
    resolutions = run.step("lend")["resolutions"]
    assert [entry.get("layer") for entry in resolutions] == ["c", "b", "b", None]


def test_a_layer_replaces_the_source_and_inherits_the_rest(flows):
    flows.node("other", outputs="books: 'book[]'")
    flows.server.route("/other", {"books": [{"id": "y"}, {"id": "z"}]})
    wired = "{type: any, default: {from: shelf.books, select: {strategy: last, field: id}}}"
    flows.node("pick", f"""
        a: {wired}, b: {wired}, c: {wired},
        d: {{type: any, default: {{value: 9, constraint: value > 1, poolStrategy: sequential}}}}""")
    flows.project.layer("x", {"a": "plain", "b": {"from": "other.books"},
                              "c": {"select": {"field": "n"}}, "d": list(range(100))})
    run = flows.one("[{node: shelf}, {node: other}, {node: pick}]", "--layer x")
    assert run.sent[2] == "pick?a=plain&b=z&c=1&d=2"


def test_an_unknown_layer_stops_the_run(aat, flows):
    flows.project.plan("p", ["note"])
    assert "layer" in aat("run plan p --layer north", exit=2).stderr
    flows.project.layer("south", {})
    assert "south" in aat("run plan p --layer north", exit=2).stderr
    assert "south" in aat("run batch --layer-group south,north", exit=2).stderr
    assert flows.server.requests == []


@pytest.fixture
def permuted(flows):
    for name, inputs in {"x": {"age": "x"}, "y": {"age": "x"}, "t": {"text": "t"},
                         "all": {"days": "1"}}.items():
        flows.project.layer(name, inputs)
    declare(flows, Base=("", "[{node: join}]"))
    flows.project.plan("a-plain", ["shelf"])
    flows.project.plan("b-recipe", recipe("layers: [y]"))
    flows.project.plan("c-verified", ["shelf"], verification=[{"node": "note"}])
    return flows


def test_layer_groups_multiply(aat, permuted):
    run = aat("run batch b-recipe --layer all --layer-group y,x --layer-group t --no-dedup", exit=0)
    assert [(entry["permutation"], entry["layers"]) for entry in run.archive["runs"]] == [
        ("(base)", ["all"]), ("t", ["all", "t"]), ("t, x", ["all", "x", "t"]),
        ("t, y", ["all", "y", "t"]), ("x", ["all", "x"]), ("y", ["all", "y"])]
    assert "── b-recipe [t, x] (1 step" in run.stdout
    assert [request.text for request in permuted.server.received("/join")] == ["age=x&days=1"] * 6


def test_permutations_that_change_nothing_are_skipped(aat, permuted):
    run = aat("run batch --layer-group x,y --layer-group t --quiet", exit=0)
    entries = run.archive["runs"]
    assert [(entry["planName"], entry["permutation"]) for entry in entries[:4]] == [
        ("a-plain", "(base)"), ("b-recipe", "y"), ("c-verified", "(base)"), ("c-verified", "t")]
    assert all(entry["skipped"] and entry["runId"] == "" for entry in entries[4:])
    assert "b-recipe [(base)]: SKIPPED (duplicate of b-recipe [y])\n" in run.stdout
    assert "Batch: 4/18 PASSED, 14 SKIPPED\n" in run.stdout
    assert len(list(run.archive_path.glob("run-*"))) == 4
