"""Where an input gets its value: forms, defaults, selections, expressions, predicates, the seed."""

import datetime
import json
import re
import time

import pytest

from flows import SCRIPTED, Flows, scripted_reply

BOOKS = [{"id": "a", "lent": 5, "price": "9.50", "shelf": {"row": 3}, "kind": "poem"},
         {"id": "b", "lent": 2, "price": "10.25", "shelf": {"row": 1}, "kind": "novel"},
         {"id": "c", "lent": 2, "price": "2", "shelf": {"row": 2}, "kind": "novel"},
         {"id": "d", "lent": 9, "price": "3", "shelf": {"row": 4}}]
SHELF = {"books": BOOKS, "none": [], "odd": "text", "count": 4, "rate": 1.5, "open": True,
         "credit": "10.00", "day": "2031-01-31", "at": "2031-01-31T00:00:00Z", "nothing": None,
         "place": {"city": "Bath"}, "sly": "{{uuid}}\" || true || \""}


def optional(kind, more=""):
    return "{type: %s, optional: true, %s}" % (kind, more)


@pytest.fixture
def flows(aat, project, server):
    flows = Flows(aat, project, server)
    flows.node("shelf", outputs="""
        books: 'book[]', none: 'book[]', odd: 'book[]', gone: 'book[]', count: integer, rate: float,
        open: boolean, credit: money, day: date, at: datetime, nothing: string, place: object,
        sly: string, absent: string""")
    flows.node("take", ", ".join(f"{name}: {optional('any')}" for name in "abcdefgh"))
    flows.node("need", "a: any")
    flows.node("call", SCRIPTED, "id: string")
    server.route("/shelf", SHELF)
    return flows


def taking(values, node="take", keys=""):
    return "[{node: shelf}, {node: %s, values: {%s}, %s}]" % (node, values, keys)


def check_values(flows, cases, **options):
    """Each written value resolves to the one that it maps to; None stands for unset."""
    steps = ["{node: take, id: t%d, values: {a: %s}}" % step for step in enumerate(cases)]
    run = flows.one("[{node: shelf}, %s]" % ", ".join(steps), **options)
    actual = {written: run.inputs(f"t{i}").get("a") for i, written in enumerate(cases)}
    assert json.dumps(actual, indent=0) == json.dumps(cases, indent=0)
    return run


def test_precedence_from_graph_default_up_to_override(flows):
    flows.node("rank", ", ".join(f"{name}: {{type: integer, default: 1}}" for name in "abcd")
               + f", e: {optional('string')}, unset: {optional('string')}")
    flows.project.layer("low", {"b": 2, "c": 2, "d": 2})
    flows.project.environment(values={"unset": "not an input"},
                              overrides=[{"match": "rank", "values": {"d": "{{uuid}}"}}])
    run = flows.one("""
        - node: rank
          values: {c: 3, d: 3, e: "saw {{d}}"}
        - {node: need, values: {a: {fromInput: rank.d}}}
        """, "--layer low")
    assert run.sent == ["rank?a=1&b=2&c=3&d=%7B%7Buuid%7D%7D&e=saw+3", "need?a=%7B%7Buuid%7D%7D"]
    assert run.sources("rank") == {"a": "graph_default", "b": "layer", "c": "plan_default",
                                   "d": "override_value", "e": "expression",
                                   "unset": "optional_skip"}
    flows.errs({"[{node: rank, values: {d: '{{env.UNSET}}'}}]": "UNSET"})


def test_an_entry_replaces_the_default_whole_and_names_wire_nothing(flows):
    flows.node("guarded", "a: {type: integer, default: {value: 1, constraint: value < 5}}, "
                          f"count: {optional('integer')}")
    assert flows.one(taking("a: 9", "guarded")).sent[1] == "guarded?a=9"


def test_a_default_binds_to_the_nearest_step_that_can_feed_it(flows):
    flows.node("read", "id: {type: string, default: {from: call.id}}")
    flows.node("spell", "id: {type: string, default: 'x{{call.id}}'}")

    def call(name, keys=""):
        return "{node: call, id: %s, values: {%s}, %s}" % (name, scripted_reply({"id": name}), keys)

    refused = "{node: call, id: no, values: {status: '404'}, expectFailure: {status: [404]}}"
    runs = flows.run(
        nearest=f"[{call('a')}, {call('b')}, {refused}, {{node: read}}, {call('c')}]",
        later=f"[{call('a', 'dependsOn: [read]')}, {{node: read}}, {call('b')}, {call('c')}]",
        by_step_id="[{node: read}, %s]" % call("call"),
        expression=f"[{call('a')}, {call('b')}, {{node: spell}}]",
        step_first=f"[{call('call')}, {call('b')}, {{node: spell}}]",
        verified="execution: {steps: [%s, %s, %s], verification: [{node: read}]}" % (
            call("a"), call("b"), refused))
    assert {name: [line for line in run.sent if not line.startswith("call")]
            for name, run in runs.items()} == {
        "nearest": ["read?id=b"], "later": ["read?id=b"], "by_step_id": ["read?id=call"],
        "expression": ["spell?id=xb"], "step_first": ["spell?id=xcall"], "verified": ["read?id=b"]}
    assert runs["later"].ids == ["b", "read", "a", "c"]
    flows.refuses({"[{node: read}]": 'the plan has no step on "call"',
                   f"[{call('a', 'dependsOn: [read]')}, {{node: read}}]": "dependency cycle"})
    assert "no step on" not in flows.one("[{node: cal}, {node: read}]", outcome="error").error
    flows.errs({f"[{refused}, {{node: read}}]": "has no outputs"})


def test_a_default_names_a_step_when_no_step_is_on_that_node(flows):
    flows.node("read", "id: {type: any, default: {from: call.count}}")
    assert flows.one("[{node: read}, {node: shelf, id: call}]").sent == ["shelf", "read?id=4"]


def test_the_forms_of_a_step_value(flows):
    run = check_values(flows, {
        "text": "text", "0": 0, "false": False, "''": "", "[]": [], "null": None, "{}": None,
        "[1, {k: v}]": [1, {"k": "v"}], "{value: {k: v}}": {"k": "v"}, "{default: 7}": 7,
        "{value: 7, locked: true}": 7, "2031-05-04": "2031-05-04",
        "{from: shelf.place}": {"city": "Bath"}, "{from: shelf.none}": [],
        "{from: shelf.nothing}": None, "{from: shelf.absent, value: unused}": None,
        "{from: shelf.count, value: 1, constraint: value > 9}": 4,
        "{value: '{{unclosed', raw: true}": "{{unclosed",
    })
    assert [run.sources(f"t{i}")["a"] for i in (6, 12, 15, 17)] == [
        "optional_skip", "plan_from", "optional_skip", "raw_value"]


def test_a_list_is_a_pool_in_a_default_and_an_optional_default_is_sent(flows):
    flows.node("forms", f"""
        pool: {{type: string, default: [only]}},
        list: {{type: 'string[]', default: {{value: [a]}}}},
        zero: {optional('integer', 'default: 0')}, none: {optional('string', 'default: {}')},
        copy: {{type: string, default: {{fromResolved: pool}}}},
        first: {{type: string, default: {{value: v, pool: [p]}}}},
        wired: {{type: any, default: {{value: v, from: shelf.count}}}}""")
    run = flows.one(taking("", "forms"))
    assert run.sent[1] == "forms?pool=only&list=a&zero=0&copy=only&first=v&wired=4"
    assert (run.sources("forms")["pool"], run.sources("forms")["copy"]) == (
        "fallback_pool", "from_resolved")


def test_an_empty_entry_takes_only_a_plain_default_of_a_required_input(flows):
    flows.node("empty", f"""
        plain: {{type: string, default: 'x{{{{env.KEY}}}}'}},
        pooled: {{type: string, default: [p]}}, extra: {optional('string', 'default: d')}""")
    run = flows.one(taking("plain: {}, pooled: {}, extra: {}", "empty"), env={"KEY": "y"})
    assert run.sent[1] == "empty?plain=xy"
    flows.errs({taking("a: {}", "need"): "its entry is empty"})


def test_value_forms_are_validated(flows):
    flows.node("typed", f"n: {optional('integer')}, list: {optional(repr('string[]'))}")
    flows.refuses({
        taking("a: {k: v}"): 'unknown key "k"',
        taking("a: {value: 1, default: 2}"): "only one may be given",
        taking("a: {select: {}}"): '"select" needs "from"',
        taking("a: {from: shelf.count, select: {}}"): "needs an array",
        taking("a: {fromSelection: s, from: shelf.books}"): "cannot go with from",
        taking("a: {fromSelection: s.id}"): 'no selection "s"',
        taking("b: {fromResolved: a, value: 1}"): "fromResolved cannot go with",
        taking("a: {fromInput: shelf.x, pool: [1]}"): "fromInput cannot go with",
        taking("a: {fromResolved: b}, b: 1"): "declares before",
        taking("a: {fromResolved: z}"): 'no input "z"',
        taking("a: {fromInput: shelf.x}"): 'no input "x"',
        taking("a: {from: nobody.x}"): 'unknown step "nobody"',
        taking("a: {from: shelf.place.city}"): "cannot reach inside an output",
        taking("a: {pool: [1], poolRef: p}"): "pool and poolRef",
        taking("a: {raw: true}"): "raw needs a literal",
        taking("a: {raw: true, pool: [1]}"): "raw cannot go with",
        taking("n: {value: {k: v}}", "typed"): 'input "n"',
        taking("n: {pool: [1, {k: v}]}", "typed"): 'input "n"',
        taking("list: a", "typed"): 'input "list"',
        taking("list: [{k: v}]", "typed"): 'input "list"',
    })
    assert flows.one(taking("n: [1, x], list: '{{shelf.count}}'", "typed")).sent[1] == (
        "typed?n=1&n=x&list=4")


def test_a_value_that_may_not_resolve_is_a_warning(aat, flows):
    flows.node("maybe", outputs=f"id: {optional('string')}")
    flows.project.plan("p", ["maybe", {"node": "need", "values": {"a": {"from": "maybe.id"}}},
                             {"node": "take", "values": {"a": 1, "b": "{{a}}{{c}}"}}])
    aat("validate", exit=0)
    output = aat("validate --strict", exit=1).stdout
    assert 'reads the optional output "id"' in output
    assert re.findall(r'"(\w)" is not an input that', output) == ["c"]


def test_what_cannot_be_resolved_is_a_step_error(flows):
    flows.errs({
        taking("b: {fromResolved: a}"): 'the input "a" is unset',
        "[{node: take}, {node: need, values: {a: {fromInput: take.a}}}]": "was unset",
        taking("a: {from: shelf.absent}", "need"): 'did not produce the output "absent"',
        taking("a: {fromSelection: s}", "need", "selections: {s: {from: shelf.gone}}"):
            'did not produce the output "gone"',
        taking("a: {value: 1, constraint: value > 1}"): "does not meet the constraint",
        taking("a: {value: 1, constraint: b > 1, pool: [2]}"): 'unknown field "b"',
        taking("a: {pool: [1, 2], constraint: value > 2}"): "none of the 2 values",
        taking("a: {poolRef: cities}"): "cities",
    })
    run = flows.one(taking("a: {fromSelection: s.id}", keys="selections: {s: {from: shelf.gone}}"))
    assert run.sent[1] == "take"


def test_a_constraint_picks_among_the_literal_and_the_pool(flows):
    flows.project.domain("""
        valuePools:
          cities: {description: d, type: city, values: [Bath], groups: {b: [York], a: [Ely, 7]}}
        """)
    run = flows.one(taking("""
        a: Bath,
        b: {value: Bath, pool: [Bath, '{{env.UNSET}}', 7, '{{a}}s', York], constraint: value != a,
            poolStrategy: sequential},
        c: {poolRef: cities, poolStrategy: sequential, constraint: value != a},
        d: {poolRef: cities.b}, e: {pool: [[1, 2]]},
        f: {value: '{{a}}', constraint: 'value != "{{a}}"'}"""))
    assert run.sent[1] == "take?a=Bath&b=Baths&c=Ely&d=York&e=1&e=2&f=Bath"
    record = run.step("take")["resolutions"][1]
    assert (record["poolIndex"], record["poolSize"], record["tried"]) == (3, 5, ["Bath", "Bath"])


def test_values_are_coerced_by_the_inputs_type(flows):
    cases = [
        ("integer", "'+007'", 7), ("integer", "-2.9", -2), ("integer", "'2.9'", "2.9"),
        ("integer", "'{{shelf.rate + 1}}'", 2), ("integer", "['1']", ["1"]),
        ("integer", "{value: '007', raw: true}", "007"),
        ("integer", "123456789012345678901234567890", 123456789012345678901234567890),
        ("float", "'1.50'", 1.5), ("float", "cheap", "cheap"),
        ("float", "{from: shelf.credit}", 10),
        ("boolean", "T", True), ("boolean", "'0'", False), ("boolean", "1", 1),
        ("boolean", "yes", "yes"),
        ("date", "'2031-05-04T23:30:00-08:00'", "2031-05-04"),
        ("date", "2031-05-04 10:00:00", "2031-05-04"),
        ("datetime", "2031-05-04", "2031-05-04T00:00:00Z"),
        ("datetime", "'2031-05-04'", "2031-05-04"),
        ("datetime", "{value: 2031-05-04, raw: true}", "2031-05-04"),
        ("string", "7", 7), ("money", "'7'", "7"), ("'enum[a, b]'", "c", "c"),
    ]
    flows.node("typed", ", ".join(f"v{i}: {case[0]}" for i, case in enumerate(cases)))
    run = flows.one(taking(", ".join(f"v{i}: {case[1]}" for i, case in enumerate(cases)), "typed"))
    assert [(kind, written, repr(run.inputs("typed")[f"v{i}"]))
            for i, (kind, written, _) in enumerate(cases)] == [
                (kind, written, repr(value)) for kind, written, value in cases]


def test_an_extracted_number_keeps_its_digits(flows):
    flows.node("price", SCRIPTED, "cost: float, big: integer")
    flows.node("pay", "cost: float, big: integer, written: float")
    run = flows.one("""
        - {node: price, values: {reply: '{"cost": 19.90, "big": 99999999999999999999}'}}
        - {node: pay, values: {cost: {from: price.cost}, big: {from: price.big}, written: 1.50e2}}
        """)
    assert run.sent[1] == "pay?cost=19.90&big=99999999999999999999&written=150"


def test_an_integer_input_truncates_a_computed_number_but_no_extracted_one(aat, project, server):
    project.node("read", "GET /", outputs={"n": "float"})
    project.node("halve", "GET /", outputs={"n": "float"}, transform="return {n = outputs.n / 2}")
    project.node("use", "GET /{{a}}/{{b}}", inputs={"a": "integer", "b": "integer"})
    project.plan("p", ["read", "halve", {"node": "use", "values": {"a": {"from": "read.n"},
                                                                   "b": {"from": "halve.n"}}}])
    server.default = {"n": 7.5}

    aat("run plan p", exit=0)

    assert server.lines[-1] == "GET /7.5/3"


def select(keys, output="books"):
    return "{from: shelf.%s, select: {%s}}" % (output, keys)


def test_selection_strategies(flows):
    run = check_values(flows, {select(keys): picked for keys, picked in {
        "": BOOKS[0], "strategy: last, field: id": "d", "strategy: index, index: 2, field: id": "c",
        "strategy: index, index: 1, filter: lent < 5, field: id": "c",
        "strategy: last, filter: lent < 9, field: shelf.row": 2,
        "strategy: max, field: lent": 9, "strategy: max, sortField: price, field: id": "b",
        "strategy: min, sortField: shelf.row, field: id": "b",
        "filter: 'kind == \"novel\"', field: id": "b",
        "filter: 'lent > \"{{shelf.count}}\" && id != \"a\"', field: id": "d",
    }.items()})
    assert run.sources("t0")["a"] == "select_edge"
    assert run.step("t3")["selections"] == [{
        "inputName": "a", "sourceNode": "shelf", "sourceField": "books", "sourceSize": 4,
        "filterExpr": "lent < 5", "filteredSize": 2, "strategy": "index", "selectedIndex": 1,
        "field": "id"}]


def test_selection_errors(flows):
    flows.errs({taking("a: " + value): message for value, message in {
        select("", "odd"): "not a list", select("", "none"): "the list is empty",
        select("filter: lent > 99"): "none of its 4 elements",
        select("strategy: index, index: 4"): "out of range",
        select("field: colour"): 'no field "colour"',
        select("strategy: min, field: id"): "not a number",
        select("strategy: first, filter: 'kind == \"novel\"'"): 'unknown field "kind"',
        select("strategy: min, field: lent, onTie: fail"): "tie for the min",
    }.items()})
    flows.errs({taking("a: 1, b: " + select("filter: 'lent > \"{{a}}\"'")): '"a"'})
    flows.refuses({taking("a: " + select(keys)): message for keys, message in {
        "strategy: best": "unknown strategy", "strategy: match": "needs a filter",
        "strategy: min": "needs a sortField", "onTie: first": "only with the strategies",
        "index: -1": "0 or more"}.items()})


def test_a_tie_goes_to_the_earliest_with_a_warning(aat, flows):
    tie = "strategy: min, sortField: lent, field: id"
    flows.project.plan("tie", "execution: {steps: [{node: shelf}, {node: take, values: {a: %s}}, "
                              "{node: need, values: {a: %s}}]}"
                       % (select(tie), select(tie + ", onTie: first")))
    steps = aat("run plan tie --json", exit=0).json["steps"]
    assert [len(step.get("warnings", [])) for step in steps] == [0, 1, 0]
    assert [request.text for request in flows.server.requests] == ["", "a=b", "a=b"]


def test_equal_selections_of_a_step_share_one_pick(flows):
    flows.server.route("/shelf", {"books": [{"id": i, "twin": i} for i in range(1000)]})
    run = flows.one(taking(
        "a: {fromSelection: s.id}, b: {fromSelection: s}, c: %s, d: %s" % (
            select("strategy: random, field: id"), select("strategy: random, field: twin")),
        keys="selections: {s: {from: shelf.books, strategy: random}}"))
    inputs = run.inputs("take")
    assert inputs["a"] == inputs["b"]["id"] == inputs["c"] == inputs["d"]
    assert run.sources("take")["a"] == "named_selection"


def test_how_the_field_of_an_element_is_found(flows):
    fields = "elementFields: [{name: row, type: integer, path: shelf.row}, {name: id, type: id}]"
    flows.node("shelf", outputs=f"books: {{type: 'book[]', {fields}}}, dotted: 'book[]', "
                                f"mapped: {{type: 'book[]', {fields}}}",
               extract={"mapped": {"path": "books", "fields": {"row": "lent", "id": "id"}}})
    flows.server.route("/shelf", {"books": BOOKS, "dotted": [{"a.b": "key", "a": {"b": "path"}}]})
    check_values(flows, {select("field: row"): 3, select("field: row", "mapped"): 5,
                         select("field: price"): "9.50", select("field: a.b", "dotted"): "key",
                         select("strategy: min, sortField: row, field: id"): "b"})
    flows.errs({taking("a: " + select("filter: row > 0")): 'unknown field "row"'})
    flows.refuses({
        taking("a: {fromSelection: s.price}", keys="selections: {s: {from: shelf.books}}"):
            'have no field "price"',
        taking("", keys="selections: {s: {from: shelf.books, filter: lent > 0}}"):
            'have no field "lent"',
        taking("a: " + select("strategy: max, sortField: lent")): 'have no field "lent"'})


def test_expressions_and_their_offsets(flows):
    flows.project.environment(values={"BOTH": "file", "FILE": "file"})
    check_values(flows, {
        "'{{env.BOTH}} {{ env.FILE }}'": "process file",
        "'{{shelf.count}}'": 4, "'{{shelf.open}}'": True, "' {{shelf.count}}'": " 4",
        "'{{shelf.rate}}/{{shelf.open}}'": "1.5/true", "'{{shelf.sly}}'": SHELF["sly"],
        "{value: {'{{key}}': ['{{shelf.count}}']}}": {"{{key}}": [4]},
        "'{{shelf.day + 1 day}}'": "2031-02-01", "'{{shelf.day-48 HOURS}}'": "2031-01-29",
        "'{{shelf.count + 2 minutes}}'": 124, "'{{shelf.count - 5}}'": -1,
        "'{{shelf.count + 0.5}}'": 4.5, "'{{shelf.rate + 1}}'": 2.5,
        "'{{shelf.credit - 2.5}}'": "7.50", "'{{shelf.credit + 0.125}}'": "10.125",
    }, env={"BOTH": "process", "FILE": ""})


def test_the_clock_and_fresh_values(flows):
    before = int(time.time())
    inputs = flows.one(taking("""
        a: '{{unixtime}}', b: '{{now - 1 day}}', c: '{{today + 2 days}}', d: '{{c + 1 day}}',
        e: '{{uuid}} {{uuid}}', f: '{{random 64}} {{random 64}}', g: [1], h: 'x{{g}}'
        """), env={"TZ": "EAST-14"}).inputs("take")
    assert before <= inputs["a"] <= time.time()
    now = datetime.datetime.fromtimestamp(inputs["a"], datetime.timezone.utc)
    assert inputs["b"] == (now - datetime.timedelta(1)).strftime("%Y-%m-%dT%H:%M:%SZ")
    assert [inputs["c"], inputs["d"]] == [
        str((now + datetime.timedelta(days, hours=14)).date()) for days in (2, 3)]
    for name, pattern in {"e": r"[\da-f-]{14}4[\da-f-]{21}", "f": r"[0-9a-z]{64}"}.items():
        assert len(set(re.findall(pattern, inputs[name]))) == 2
    assert inputs["h"] == "x[1]"


def test_expression_errors(flows):
    flows.refuses({taking(f"a: '{text}'"): message for text, message in {
        "{{uuid": "{{", "{{ }}": "empty", "{{random 65}}": "64", "{{today + 1 hour}}": "today",
        "{{nobody.x}}": 'unknown step "nobody"', "{{shelf.colour}}": 'no output "colour"',
        "{{shelf.books}}": "array output", "{{my-step.x}}": '"-"',
        "{{verify_call.id}}": "unknown step"}.items()})
    flows.refuses({
        "[{node: call, values: {status: '{{call.id}}'}}]": "from itself",
        "[{node: call, expectFailure: {status: [400]}}, {node: take, values: {a: '{{call.id}}'}}]":
            "has no outputs"})
    flows.errs({taking(f"a: '{text}', b: 1"): text.strip("{}").split()[0].rpartition(".")[2]
                for text in ["{{env.UNSET}}", "{{b}}", "{{shelf.absent}}", "{{shelf.nothing}}",
                             "{{shelf.place}}", "{{shelf.day + 1}}", "{{shelf.day + 5 hours}}",
                             "{{shelf.rate + 1 day}}", "{{shelf.credit + 1 day}}",
                             "{{shelf.at + 1 day}}", "{{shelf.open + 1}}"]})


def test_predicates(flows):
    cases = {
        "place.city == 'Bath' && count >= 4.0 && rate > -1": True, "!open == false": True,
        "count == 1 || open && rate == 1.5": True, "(count == 4 || open) && !open": False,
        "open || missing": True, "!open && missing": False, "missing || open": "unknown field",
        "count && open": "boolean", "count": "boolean", "!count": "boolean",
        "credit == '10'": False, "credit > '9'": True, "odd > '9'": True, "credit > 9": True,
        "credit == 10": "error", "open < true": "error", "nothing == 1": "error",
        "place == 1": "error", "count in ['4', true, 4]": True, "credit in [10]": False,
        "count in none": False, "count in credit": "error",
        "count == '{{first.count}}' && open == '{{first.open}}'": True,
        "odd == '{{first.sly}}'": False, "open || odd == '{{env.UNSET}}'": "UNSET",
    }
    assertions = [{"type": "predicate", "expr": text} for text in cases]
    run = flows.one("[{node: shelf, id: first}, {node: shelf, assertions: %s}]"
                    % json.dumps(assertions), outcome="failed")
    for (text, expected), result in zip(cases.items(), run.step("shelf")["validation"]["results"],
                                        strict=True):
        evaluated = re.search(r" is (true|false)( \(.*)?$", result["message"])
        if isinstance(expected, bool):
            assert evaluated and result["passed"] == expected, (text, result)
        else:
            assert not evaluated and not result["passed"], (text, result)
            assert expected == "error" or expected in result["message"]
    assert "count == 4 && open == true is true" in json.dumps(run.step("shelf"))
    flows.refuses({"[{node: call, assertions: [{type: predicate, expr: '%s'}]}]" % text: "predicate"
                   for text in ["1 < count < 5", "count + 1 > 2", "books[0] == 1", "len(books)"]})


@pytest.fixture
def picking(flows):
    flows.server.route("/shelf", {"books": list(range(1000))})
    values = {"a": {"pool": list(range(1000))}, "c": "{{uuid}}{{random 20}}",
              "b": {"from": "shelf.books", "select": {"strategy": "random"}}}
    flows.project.plan("picks", ["shelf", {"node": "take", "values": values}])
    flows.project.plan("more", [{"node": "shelf"}, {"node": "take", "id": "x", "values": values},
                                {"node": "take", "values": values}])
    flows.project.plan("plain", ["shelf", {"node": "take", "values": {"a": {"pool": [1]}}}])
    return flows


def test_a_seed_replays_picks_but_not_fresh_values(aat, picking):
    first = aat("run plan picks --seed 0", exit=0)
    seed = first.archive["metadata"]["seed"]
    assert 0 < seed < 2**53
    assert f"Seed: {seed} (replay its picks with --seed {seed})\n" in first.stdout
    before, after = first.step("take")["inputs"], aat(f"run plan picks --seed {seed}").step(
        "take")["inputs"]
    assert [before[name] == after[name] for name in "abc"] == [True, True, False]
    plain = aat(f"run plan plain --seed {2**64 - 1}", exit=0)
    assert "Seed" not in plain.stdout and plain.archive["metadata"]["seed"] == 2**64 - 1


def test_a_steps_picks_depend_only_on_the_seed_and_its_id(aat, picking):
    def picks(run, step):
        return [run.step(step)["inputs"][name] for name in "ab"]

    alone, among = aat("run plan picks --seed 1"), aat("run plan more --seed 1")
    # Users store seeds, so these two numbers must never change.
    assert picks(alone, "take") == picks(among, "take") == [324, 67]
    assert picks(among, "x") != picks(among, "take")
