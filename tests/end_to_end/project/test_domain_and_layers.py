"""The domain file's pools and types, and layers of defaults."""

import pytest

from harness.problems import assert_problems, sections


def pool(**keys):
    return {"description": "d", "type": "code", **keys}


@pytest.fixture(autouse=True)
def answer_everything(server):
    server.route("*", {"id": 7, "items": [{"n": 1}, {"n": 2}, {"n": 3}]})


def test_what_a_domain_file_must_hold(aat, project):
    project.domain("""
        concepts:
          bare: {description: d}
          nowhere: {description: d, applies_to: []}
          whole: {description: d, applies_to: [noSuchField], constraint: "((", examples: {a: [1]}}
        types:
          nothing:
          broken: {description: d, format: f, validation: "(", pool: cods}
          whole: {description: d, format: "((", fields: {a: {type: t, strategy: s}, b: {}}}
        valuePools:
          codes: {description: d, type: undeclared, values: []}
          untyped: {description: d, groups: {a: [x]}}
        """)

    assert_problems(aat("validate", exit=1), r':2:.*needs the key "applies_to"',
                    r":3:.*at least one field", r':6:.*"description"', r':6:.*"format"',
                    r":7:.*pattern", r':7:.*unknown pool "cods" \(did you mean "codes"',
                    r":10:.*needs values or groups", r':11:.*needs the key "type"')
    project.domain({"types": {}})
    assert_problems(aat("validate", exit=1), "needs an entry under")


def test_a_pool_is_its_values_then_its_groups_by_name_and_all_strings(aat, project):
    project.domain("""
        valuePools:
          p: {description: d, type: t, values: [007, true], groups: {z: [9], a.b: [007, 2]}}
        """)
    in_order = {"poolStrategy": "sequential"}
    project.node("send", "GET /", inputs={
        "last": {"type": "string", "default": {"poolRef": "p", "constraint": 'value == "9"',
                                               **in_order}},
        "number": "integer", "grouped": "string"})
    project.layer("grouped", {"grouped": {"poolRef": "p.a.b", **in_order}})
    project.plan("send", [{"node": "send", "values": {"number": {"poolRef": "p.z"}}}])

    step = aat("run plan send --layer grouped", exit=0).step("send")

    assert step["inputs"] == {"last": "9", "number": 9, "grouped": "007"}
    last = step["resolutions"][0]
    assert (last["poolSize"], last["tried"][:4]) == (5, ["007", "true", "007", "2"])


def test_a_pool_that_is_not_there_fails_validation_and_the_step(aat, project, server):
    project.node("send", "GET /", inputs={"a": {"type": "string", "default": {"poolRef": "cods"}}})
    project.layer("l", {"a": {"poolRef": "codes.west"}})
    project.plan("good", [{"node": "send", "values": {"a": {"poolRef": "codes"}}}])
    project.plan("bad", [{"node": "send", "values": {"a": {"poolRef": "coodes"}}}])

    assert_problems(aat("validate", exit=1), *["needs a domain file"] * 4)
    project.domain({"valuePools": {"codes": pool(groups={"south": ["s"], "north": ["n"]})}})
    run = aat("validate", exit=1)
    assert_problems(run, r'graph.yaml.*"cods".*did you mean "codes"', r'bad.yaml.*"coodes"',
                    r"l.yaml.*its groups: north, south")
    assert sections(run)["Pool refs"] == "FAILED"
    assert "coodes" in aat("run plan bad", exit=2).output
    assert server.requests == []


def test_only_the_fuzzer_reads_a_custom_type(aat, project, server):
    project.domain({"types": {"code": {"description": "d", "format": "f", "pool": "codes",
                                       "validation": "^[A-Z]+$"}},
                    "valuePools": {"codes": pool(values=["ABC"])}})
    project.node("send", "GET /?a={{a}}&b={{b}}{{?c}}&c={{c}}{{/c}}", inputs={
        "a": {"type": "code", "default": "lower"}, "b": {"type": "undeclared", "default": 1},
        "c": {"type": "code", "optional": True}})
    project.plan("send", ["send"])

    aat("validate --strict", exit=0)
    run = aat("run plan send --fuzz send --fuzz-input a --json", exit=0)

    assert server.lines[0] == "GET /?a=lower&b=1"
    cases = {step["fuzz"]["id"]: step["fuzz"] for step in run.json["steps"] if "fuzz" in step}
    assert [case["value"] for id, case in cases.items() if id.startswith("a.pool-")] == ["ABC"]
    assert cases["a.pattern-mismatch"]["mode"] == "negative"


@pytest.fixture
def loans(project):
    """Two nodes that share the input `days`, and a step whose ID is the other node's name."""
    days = {"days": {"type": "integer", "default": 1}}
    project.node("lend", "GET /lend", inputs=days)
    project.node("renew", "GET /renew", inputs=days)
    project.plan("both", [{"id": "renew", "node": "lend"}, {"id": "second", "node": "renew"}])
    return project


def days_sent(run):
    return [step["inputs"]["days"] for step in run.archive["steps"]]


def test_which_files_are_layers(aat, loans):
    assert "no layer directory" in aat("run plan both --layer a", exit=2).stderr
    loans.layer("a", {})
    loans.write("layers/whatever.YML", {"name": "b", "description": "d", "selectionHint": "h",
                                        "inputs": {"days": 5}})
    loans.write("layers/deeper/c.yaml", {"name": "c"})
    for stray in ("notes.txt", "._a.yaml", ".#a.yaml"):
        loans.write(f"layers/{stray}", "[")

    assert days_sent(aat("run plan both --layer b", exit=0)) == [5, 5]
    assert "(available: a, b)" in aat("run plan both --layer c", exit=2).stderr
    loans.write("layers/z.yaml", {"name": "a"})
    assert_problems(aat("validate", exit=1), r'z.yaml:1:7: .*"a" is also declared in .*a.yaml')
    assert "also declared" in aat("run plan both --layer b", exit=2).stderr


def test_a_dotted_key_names_a_node_and_beats_a_bare_key_of_its_own_layer(aat, loans):
    loans.layer("first", {"renew.days": 3, "days": 2})
    loans.layer("later", {"days": 4})

    assert days_sent(aat("run plan both --layer first", exit=0)) == [2, 3]
    assert days_sent(aat("run plan both --layer first,later", exit=0)) == [4, 4]


def test_a_key_that_reaches_nothing_is_ignored_by_a_run_and_fails_validation(aat, loans):
    loans.layer("l", {"dasy": 2, "second.days": 3, "lend.weeks": 4})

    assert days_sent(aat("run plan both --layer l", exit=0)) == [1, 1]
    assert_problems(aat("validate", exit=1), r'"dasy" matches no input \(did you mean "days"',
                    '"second.days"', '"lend.weeks"')


def test_a_bare_list_is_a_pool_and_shapes_are_checked(aat, loans):
    loans.node("tag", "GET /", inputs={"days": "integer", "tags": "string[]"})
    loans.node("count", "GET /", inputs={"days": "integer[]"})
    loans.plan("tag", ["tag"])
    loans.layer("good", {"days": [9], "tags": {"value": ["a", "b"]}})
    loans.layer("bad", {"tags": ["a", "b"], "lend.days": {"value": {"a": 1}}})

    assert aat("run plan tag --layer good", exit=0).step("tag")["inputs"] == {
        "days": 9, "tags": ["a", "b"]}
    (loans.path / "plans/tag.yaml").unlink()
    assert_problems(aat("validate", exit=1), r"bad.yaml.*a literal list is \{value",
                    "bad.yaml.*cannot hold a mapping", 'good.yaml.*of node "count"')


def test_an_entry_replaces_the_source_and_keeps_what_it_does_not_set(aat, project):
    last = {"from": "list.items", "select": {"strategy": "last", "field": "n"}}
    picky = {"pool": [1, 2, 3], "poolStrategy": "sequential", "constraint": "value > 1"}
    defaults = {"a": last, "b": last, "c": last, "d": picky, "e": picky, "f": 5, "g": 5, "h": 5}
    project.node("list", "GET /", outputs={"items": "item[]"})
    project.node("send", "GET /", inputs={name: {"type": "integer", "default": default}
                                          for name, default in defaults.items()})
    project.domain({"valuePools": {"p": pool(values=["8"])}})
    project.layer("l", {"a": 9, "b": {"from": "list.items"},
                        "c": {"select": {"strategy": "first", "field": "n"}}, "d": [0, 6, 7],
                        "e": {"constraint": "value > 2"}, "f": None, "g": {},
                        "h": {"poolRef": "p"}})
    project.plan("send", ["list", "send"])

    step = aat("run plan send --layer l", exit=0).step("send")

    assert step["inputs"] == {"a": 9, "b": 3, "c": 1, "d": 6, "e": 3, "f": 5, "g": 5, "h": 8}


def test_who_sets_an_input_and_which_layer_is_recorded(aat, project):
    project.node("send", "GET /", inputs={name: {"type": "string", "default": "graph"}
                                          for name in "abcde"})
    project.layer("one", dict.fromkeys("abcd", "one"))
    project.layer("two", {"d": "two"})
    project.environment(overrides=[{"match": "send", "values": {"a": "override"}}])
    project.plan("send", [{"node": "send", "values": {"a": "step", "b": "step"}}])

    step = aat("run plan send --layer one --layer two", exit=0).step("send")

    assert step["inputs"] == {"a": "override", "b": "step", "c": "one", "d": "two", "e": "graph"}
    assert {entry["inputName"]: entry["layer"] for entry in step["resolutions"]
            if "layer" in entry} == {"c": "one", "d": "two"}


def test_layers_reach_verification_but_never_cleanup(aat, project, server):
    note = {"note": {"type": "string", "optional": True}}
    for name in ("make", "check", "undo"):
        project.node(name, f"GET /{name}{{{{?note}}}}?{{{{note}}}}{{{{/note}}}}", inputs=note,
                     **({"cleanup": "undo"} if name == "make" else {}))
    project.layer("l", {"note": "layered"})
    project.plan("make", ["make"], verification=[{"node": "check"}])

    aat("run plan make --layer l", exit=0)

    assert server.lines == ["GET /make?layered", "GET /check?layered", "GET /undo"]


def test_a_group_comes_after_the_flags_and_equal_combinations_run_once(aat, project, server):
    project.node("lend", "GET /{{days}}", inputs={"days": "integer"})
    project.plan("lend", ["lend"])
    for name, days in {"flag": 1, "same": 1, "other": 2}.items():
        project.layer(name, {"days": days})

    aat("run batch --layer flag --layer-group same,other", exit=0)
    assert server.lines == ["GET /1", "GET /2"]
    aat("run batch --layer flag --layer-group same,other --no-dedup", exit=0)
    assert sorted(server.lines[2:]) == ["GET /1", "GET /1", "GET /2"]
