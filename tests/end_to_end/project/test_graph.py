"""The graph file: its keys, its types and what is refused when it loads."""

import pytest

from harness import Reply
from harness.problems import assert_problems, sections


@pytest.fixture
def check(aat, project):
    """Validates a graph alone, given as the YAML that follows its version."""
    (project.path / "aat-project.yaml").unlink()

    def run(text, exit, *flags):
        file = project.write("graph.yaml", text)
        file.write_text(file.read_text() + "version: 1.0.0\n")
        return aat("validate graph --graph graph.yaml", *flags, exit=exit)

    return run


def test_a_graph_with_every_key_loads_without_a_warning(check):
    run = check("""
        title: t
        description: d
        notes: n
        examples: [{input: i, output: o}]
        errorStatus: {status: 500, categories: {POLICY: 422}}
        errorDetection:
          - {path: "*.result.errors", rule: non-empty, stale: yes, categories: {A: 400}}
          - {path: f, rule: exists, status: 409, details: {message: a.b, code: a.c, category: a.d}}
          - {path: ok, rule: equals, value: false, errorStatus: {status: 503}}
        conditions: [{when: never (evaluated, require: [list], before: [lend]}]
        nodes:
          list:
            name: replaced
            adapter: shared
            tags: [a, 1]
            satisfies: [listed]
            preferred: true
            outputs:
              - name: books
                type: book[]
                description: d
                elementFields: [{name: isbn, type: string, path: ids.isbn}]
          lend:
            adapter: shared
            description: d
            requires: [listed]
            satisfies: [listed]
            cycleBreaker: false
            errorDetection: []
            cleanup: {node: return, when: state == "out", releasedBy: [list]}
            inputs:
              - {name: X-Trace, type: " string ", optional: true, configurable: true}
              - {name: "tags[]", type: "enum[a, b][]", default: {value: [a]}}
              - name: isbn
                type: string
                description: d
                constraints: {minLength: 1, maxLength: 1, pattern: ^a, description: d}
                default:
                  from: list.books
                  select: {strategy: min, field: isbn, sortField: isbn, filter: isbn != "",
                           index: 0, onTie: fail}
              - {name: copy, type: string, default: {fromResolved: isbn}}
              - name: days
                type: integer
                constraints: {min: -1.5, max: 28}
                default: {value: 1, pool: [2], poolStrategy: sequential, constraint: value > 0}
            outputs:
              - {name: state, type: "enum[out, queued]", display: State}
              - {name: days, type: integer, fromInput: days, optional: true}
          return: {adapter: return, inputs: [], outputs: null, cleanup: list}
        workflows:
          - name: Borrow
            description: d
            selectionHint: h
            template: borrow.yaml
            deprecated: true
            slots: [{name: who, description: d, options: [child], default: Child}]
          - {name: Child, kind: slot, inject: {days: 7, "tags[]": [a], unused: 1}}
          - {name: Renew, kind: addon, after: lend, wire: {id: $after.id}, priority: 3}
          - {name: Late, kind: addon, after: [lend, list]}
        """, 0, "--strict")

    assert "Graph structure: OK (3 nodes)" in run.stdout


@pytest.mark.parametrize("version", ["1.0", "v1.0.0", "1.0.0-rc1", "1.02.0"])
def test_a_version_is_three_plain_numbers(aat, project, version):
    project.graph(version=version)

    assert_problems(aat("validate", exit=1), "three plain numbers")


def test_a_node_must_be_whole(check):
    run = check("""
        nodes:
          a:
            inputs:
              - {type: string}
              - {name: untyped}
              - {name: open, type: "enum[a, b"}
              - {name: hollow, type: "enum[ , ]"}
              - {name: hollow, type: "[]"}
              - {name: set, type: string, configurable: true}
            outputs:
              - {name: one, type: string, elementFields: [{name: x, type: string}]}
              - {name: one, type: "x[]", elementFields: [{name: x}]}
              - {name: echo, type: string, fromInput: sat}
          b: {adapter: b, oas: {operationId: b}, proto: p.S/M}
          c: {adapter: c, oas: {spec: s.yaml}}
          d: {adapter: d, proto: {service: p.S}}
          e: {adapter: e, proto: p.S.M}
        """, 1)

    assert_problems(
        run,
        ':3:.*node "a".*"adapter"', ':4:.*"name"', ':5:.*"type"', ":6:.*closing ]",
        ":7:.*at least one member", ":8:.*type of its elements", ':8:.*"hollow" is declared twice',
        ":9:.*must also be optional", ":11:.*needs an array type", ':12:.*"type"',
        ':12:.*"one" is declared twice', ':13:.*fromInput "sat".*did you mean "set"',
        ":14:.*both oas and proto", ":15:.*needs an operationId", ':16:.*"method"',
        ":17:.*package.Service/Method")


def test_constraints_must_be_possible(check):
    run = check("""
        nodes:
          a:
            adapter: a
            inputs:
              - {name: a, type: float, constraints: {min: 9007199254740993, max: 9007199254740992}}
              - {name: b, type: string, constraints: {minLength: 3, maxLength: 2}}
              - {name: c, type: string, constraints: {pattern: "[a"}}
              - {name: d, type: string, constraints: {min: low, maxLength: 1.5}}
        """, 1)

    assert_problems(
        run,
        ":5:.*is above max", ":6:.*is above maxLength", ":7:.*pattern",
        ':8:.*"min" must be a number', ':8:.*"maxLength" must be a whole number')


def test_defaults_and_injected_values_must_fit_their_type(check):
    run = check("""
        nodes:
          a:
            adapter: a
            inputs:
              - {name: a, type: "string[]", default: one}
              - {name: b, type: "string[]", default: {value: [x, {y: 1}]}}
              - {name: c, type: "enum[x]", default: [x, {y: 1}]}
              - {name: d, type: string, default: {pool: [x], poolRef: p}}
              - {name: e, type: string, default: {value: [a, list]}}
              - {name: f, type: object, default: {value: {y: 1}}}
              - {name: g, type: "string[]", default: "{{env.LIST}}"}
              - {name: h, type: "enum[x]", default: not a member}
        workflows:
          - {name: Base, inject: {e: 1}}
          - {name: Option, kind: slot, inject: {g: text}}
        """, 1)

    assert_problems(
        run,
        ":5:.*cannot hold", ":6:.*a mapping as an element", ":7:.*cannot hold a mapping",
        ":8:.*pool and poolRef", ":14:.*only a workflow of kind slot", ':15:.*injected input "g"')


def test_a_cleanup_pairing_must_lead_somewhere(check):
    run = check("""
        nodes:
          undo: {adapter: x}
          a: {adapter: x, cleanup: unod}
          b: {adapter: x, cleanup: b}
          c: {adapter: x, cleanup: d}
          d: {adapter: x, cleanup: c}
          e: {adapter: x, cleanup: {when: "1 == 1", releasedBy: [undo]}}
          f: {adapter: x, cleanup: {node: undo, releasedBy: [nobody, a, a, f]}}
          g: {adapter: x, cleanup: {node: undo, when: "state =="}}
          h: {adapter: x, cleanup: {node: undo, when: order.state == "open"}}
        """, 1)

    assert_problems(
        run,
        ':3:.*unknown node "unod".*"undo"', ":4:.*its own cleanup",
        ':5:.*loops: "c" -> "d" -> "c"', ':7:.*needs the key "node"', ':8:.*"nobody"',
        ':8:.*"a" twice', ":8:.*the node itself", ":9:", ':10:.*reads "order"')


def test_an_error_rule_needs_a_kind_and_sound_paths(check):
    run = check("""
        errorDetection:
          - {path: a, rule: exist}
          - {path: a., rule: exists}
          - {path: a, rule: exists, details: {code: a..b}}
          - {path: a, rule: equals}
          - {path: a, rule: exists, status: 200}
        nodes:
          a:
            adapter: a
            outputs: [{name: a, type: "x[]", elementFields: [{name: b, type: x, path: "b\\a"}]}]
        """, 1)

    assert_problems(
        run,
        ':2:.*did you mean "exists"', ":3:.*ends in a dot", ":4:.*two dots",
        ":5:.*needs a value", ":6:.*400 to 599", ":10:.*unprintable")


def test_ordering_must_be_possible(check):
    run = check("""
        conditions: [{when: always, require: [ghost], before: [a]}, {require: [a]}]
        nodes:
          a: {adapter: x, requires: [tb], satisfies: [ta]}
          b: {adapter: x, requires: [ta], satisfies: [tb]}
          c: {adapter: x, requires: [missing]}
        """, 1)

    assert_problems(
        run,
        ':1:.*unknown node "ghost"', ':1:.*"when"', ':3:.*cycle: "a" -> "b" -> "a"',
        ':5:.*"missing", which no node satisfies')


def test_warnings_fail_only_when_strict(check):
    graph = """
        nodes:
          a: {adapter: x, satisfies: [t], outputs: [{name: o, type: string, optional: true}]}
          b: {adapter: x, satisfies: [t]}
          c:
            adapter: x
            requires: [t]
            inputs:
              - {name: i, type: string, default: {from: a.o}}
              - {name: j, type: string, default: {from: z.o}}
              - {name: k, type: integer, default: 1.5}
        workflows:
          - {name: W1, kind: addno}
          - {name: W2, kind: addon, after: ghost, priority: -1}
          - {name: W3, after: a}
          - name: W4
            slots:
              - {options: [W5]}
              - {name: s}
              - {name: t, options: [W2, W5], default: W1}
          - {name: W5, kind: slot}
        """
    run = check(graph, 0)

    assert_problems(run, *(f":{line}:\\d+: warning: .*{text}" for line, text in [
        (8, "which is optional"), (10, "1.5 is sent as 1"), (12, "unknown kind"), (13, '"ghost"'),
        (14, "outside"), (17, "no name"), (18, "no options"), (19, "not of kind slot"),
        (19, "not one of its options")]))
    assert sections(run) == {"Graph structure": "WARN"}
    assert sections(check(graph, 1, "--strict")) == {"Graph structure": "FAILED"}


def test_a_workflow_needs_a_name_of_its_own(check):
    assert_problems(check("workflows: [{name: One}, {name: ONE}, {kind: slot}]\n", 1),
                    '"ONE" is declared twice', 'needs the key "name"')


CONVERSIONS = [
    ("integer", '"-42"', -42), ("integer", "-7.9", -7), ("integer", '"4.5"', "4.5"),
    ("integer", '"99999999999999999999"', 99999999999999999999), ("float", '"1.50"', 1.5),
    ("float", "many", "many"), ("boolean", '"T"', True), ("boolean", '"0"', False),
    ("boolean", '"FALSE"', False), ("boolean", "yes", "yes"),
    ("date", '"2031-05-04T23:30:00-05:00"', "2031-05-04"), ("date", "2031-05-04", "2031-05-04"),
    ("datetime", "2031-05-04", "2031-05-04T00:00:00Z"), ("datetime", '"2031-05-04"', "2031-05-04"),
    ("datetime", "2031-05-04 10:00:00", "2031-05-04T10:00:00Z"), ("string", "12", 12),
    ("money", '"12"', "12"), ("number", '"12"', "12"), ("enum[a]", "b", "b"),
    ("integer[]", '{value: ["1"]}', ["1"]),
]


def test_an_input_is_converted_by_its_type_or_left_alone(aat, project, server):
    server.route("*", {})
    project.node("send", "GET /")
    project.write("graph.yaml",
                  "version: 1.0.0\nnodes:\n  send:\n    adapter: send\n    inputs:\n" +
                  "".join(f'      - {{name: i{n}, type: "{kind}", default: {written}, '
                          "constraints: {max: -100, pattern: ^never$}}\n"
                          for n, (kind, written, _) in enumerate(CONVERSIONS)))
    project.plan("send", ["send"])

    inputs = aat("run plan send", exit=0).step("send")["inputs"]

    assert [repr(inputs[f"i{n}"]) for n in range(len(CONVERSIONS))] == [
        repr(value) for _, _, value in CONVERSIONS]


def test_what_skips_conversion(aat, project, server):
    server.route("*", Reply(200, {"inBody": "5"}, {"X-Count": "6"}))
    project.node("send", "POST /", body='{"a": "{{forced}}", "b": "{{raw}}", "c": "{{fuzzed}}"}',
                 inputs=dict.fromkeys(("forced", "raw", "fuzzed"), "integer"),
                 outputs={"inBody": "integer", "inHeader": "integer"},
                 extract={"inBody": "inBody", "inHeader": {"header": "X-Count"}})
    project.environment(overrides=[{"match": "send", "values": {"forced": "01"}}])
    project.plan("send", [{
        "node": "send",
        "values": {"forced": 0, "raw": {"value": "02", "raw": True}, "fuzzed": "03"},
        "fuzz": {"pinned": [{"id": "c", "mode": "edge", "input": "fuzzed", "value": "04"}]}}])

    run = aat("run plan send", exit=0)

    assert [request.json for request in server.requests] == [
        {"a": "01", "b": "02", "c": "3"}, {"a": "01", "b": "02", "c": "04"}]
    assert run.step("send")["outputs"] == {"inBody": "5", "inHeader": 6}


def test_outputs_can_be_optional_shown_or_copied_from_an_input(aat, project, server):
    server.route("*", {"id": 7})
    project.node("make", "GET /", extract={"id": "id", "extra": {"path": "x", "optional": True}},
                 inputs={"name": {"type": "string", "optional": True, "default": "ann"},
                         "unset": {"type": "string", "optional": True}},
                 outputs={"id": {"type": "integer", "display": "Made"},
                          "extra": {"type": "string", "optional": True},
                          "name": {"type": "string", "fromInput": "name"},
                          "unset": {"type": "string", "fromInput": "unset"}})
    project.node("strict", "GET /", outputs={"x": {"type": "string", "optional": True}})
    project.plan("make", ["make", "strict"])

    run = aat("run plan make", exit=2)

    assert run.step("make")["outputs"] == {"id": 7, "name": "ann"}
    assert "Made: 7" in run.stdout
    assert '"x"' in run.step("strict")["error"]


def test_an_element_fields_path_finds_it_in_a_raw_element(aat, project, server):
    server.route("*", {"books": [{"ids": {"isbn": "111"}}]})
    project.node("list", "GET /", outputs={"books": {"type": "book[]", "elementFields": [
        {"name": "isbn", "type": "string", "path": "ids.isbn"}]}})
    project.node("read", "GET /{{isbn}}", inputs={"isbn": {"type": "string", "default": {
        "from": "list.books", "select": {"field": "isbn"}}}})
    project.plan("read", ["list", "read"])

    aat("run plan read", exit=0)

    assert server.lines[1] == "GET /111"
