"""The declared cases: which are made, in what order, and the bytes that each sends."""

import datetime
import re

import pytest

from lending import RENEW_CASES, cases

EDGE_STRINGS = ["empty", "whitespace", "unicode", "right-to-left", "control-chars", "long",
                "sql-quote", "markup", "path-traversal", "format-string", "template"]


@pytest.fixture
def fuzz(aat, server, project):
    """Fuzzes one node. Gives each case's mode and request by its ID, in the order sent."""
    server.default = {}

    def run(request="POST /x", flags="", step=None, **node):
        server.requests.clear()
        project.node("x", request, **node)
        project.plan("p", [{"node": "x", **(step or {})}])
        made = cases(aat(f"run plan p --fuzz x {flags}", exit=0))
        assert len(server.requests) == len(made) + 1
        return {name: (case["mode"][0].upper(), request)
                for (name, case), request in zip(made.items(), server.requests[1:])}

    return run


@pytest.fixture
def values(fuzz):
    """`strategy mode text` for each case of one input, whose text is the whole body."""
    def run(kind, default, step=None, **constraints):
        made = fuzz(body="{{v}}", headers={"Content-Type": "text/plain"}, step=step, inputs={
            "v": {"type": kind, "default": default, "constraints": constraints}})
        return [f"{name.removeprefix('v.')} {mode} {request.text}"
                for name, (mode, request) in made.items()]

    return run


def test_cases_come_positive_first_and_each_varies_one_thing(desk):
    assert list(cases(desk.fuzz())) == RENEW_CASES
    assert desk.renewals[1:-1] == [
        '{"days": 1}', '{"days": 28}', '{"days": 0}', '{"days": 29}', '{"days": 1.5}',
        '{"days": 18446744073709551615}', '{"days": "not-a-number"}', "{}", '{"days": null}']
    assert re.fullmatch(r'\{"days": 7, ?"aatFuzzExtra": ?"x"\}', desk.renewals[-1])


def test_integer_cases(values):
    always = ["fraction N 1.5", "overflow N 18446744073709551615", "wrong-type N not-a-number"]
    assert values("integer", 5) == [*always, "zero E 0", "negative E -1", "large E 2147483648"]
    assert values("integer", 5, min=-3, max=9) == [
        "at-min P -3", "at-max P 9", "zero P 0", "below-min N -4", "above-max N 10", *always]
    assert values("integer", 5, min=0) == [
        "at-min P 0", "below-min N -1", *always, "large E 2147483648"]
    assert values("integer", -5, max=-2) == ["at-max P -2", "above-max N -1", *always]


def test_an_integer_bound_that_cannot_be_held_gets_no_boundary_cases(values):
    made = values("integer", 5, min=-(2**53 + 1), max=2**70)
    assert [case.split()[0] for case in made] == ["zero", "fraction", "overflow", "wrong-type"]


@pytest.mark.parametrize("kind", ["float", "money"])
def test_fractional_cases_step_by_a_hundredth(values, kind):
    assert values(kind, 5, min=0.5, max=19.99) == [
        "at-min P 0.5", "at-max P 19.99", "below-min N 0.49", "above-max N 20",
        "wrong-type N not-a-number"]


def test_string_cases(values):
    made = values("string", "AAA", minLength=2, maxLength=4, pattern="^[A-Z]+$")
    assert made[:5] == ["at-min-length P AA", "at-max-length P AAAA", "below-min-length N a",
                        "above-max-length N aaaaa", "pattern-mismatch N aat fuzz!"]
    edge = dict(case.split(" E ", 1) for case in made[5:])
    assert list(edge) == EDGE_STRINGS
    assert (edge["empty"], edge["whitespace"], edge["long"]) == ("", "   ", "a" * 10000)
    assert max(edge["unicode"]) > "\uffff" and edge["right-to-left"][0] == "\u202e"
    assert re.fullmatch("[a-z]\0[a-z]\x1b[a-z]", edge["control-chars"])
    assert edge["sql-quote"][0] == "'" and "<script>" in edge["markup"]
    assert edge["path-traversal"].startswith("../../") and "%n" in edge["format-string"]
    assert re.fullmatch(r"\{\{\d+ ?\* ?\d+\}\}", edge["template"])


def test_length_cases_need_a_run_that_the_pattern_allows_and_a_real_limit(values):
    assert values("string", "b-b", minLength=3, maxLength=2147483647, pattern="^b-b$")[:-11] == [
        "below-min-length N aa", "pattern-mismatch N aat fuzz!"]
    assert values("string", "a", pattern=".*")[:-11] == []


def test_pool_cases_take_the_first_middle_and_last_and_a_refused_one_is_edge(values, project):
    project.domain({"types": {"sku": {"description": "d", "format": "f", "validation": "^[a-d]$",
                                      "pool": "skus"}},
                    "valuePools": {"skus": {"description": "d", "type": "sku",
                                            "values": list("abcde")}}})
    assert values("sku", "a")[:4] == [
        "pool-1 P a", "pool-2 P c", "pattern-mismatch N aat fuzz!", "pool-3 E e"]
    assert values("string", "a", step={"values": {"v": {"pool": ["p", "{{uuid}}", "q"]}}})[:3] == [
        "pool-1 P p", "pool-2 P q", "empty E "]


def test_enum_boolean_and_list_cases(values, fuzz):
    assert values("enum[red, Dark Blue]", "red") == [
        "enum-red P red", "enum-Dark Blue P Dark Blue", "not-in-enum N aat-fuzz-not-a-member",
        "enum-wrong-case N RED", "empty N "]
    assert "enum-wrong-case N a" in values("enum[A]", "A")
    assert not [case for case in values("enum[a, A]", "a") if "wrong-case" in case]
    assert values("boolean", True) == ["true P true", "false P false", "wrong-type N not-a-boolean"]
    made = fuzz(body='{"v": {{v}}}',
                inputs={"v": {"type": "string[]", "default": {"value": ["a"]}}})
    assert (made["v.empty-list"][0], made["v.empty-list"][1].text) == ("E", '{"v": []}')


def test_date_cases(values):
    days = {str(datetime.datetime.utcnow().date())}
    dates, times = values("date", "2031-01-01"), values("datetime", "2031-01-01T00:00:00Z")
    days.add(str(datetime.datetime.utcnow().date()))
    assert dates[0].removeprefix("today P ") in days
    assert dates[1][:16] in {f"next-year P {int(day[:4]) + 1}" for day in days}
    assert dates[2:] == ["invalid-date N 2026-13-45", "not-a-date N not-a-date",
                         "far-past E 1900-01-01"]
    assert re.fullmatch(r"now P (.{10})T\d\d:\d\d:\d\dZ", times[0])[1] in days
    assert times[1].startswith("next-year P ")
    assert times[2:] == ["invalid-datetime N 2026-13-45T25:61:61Z",
                         "not-a-datetime N not-a-datetime", "far-past E 1900-01-01T00:00:00Z"]


def flags(*names, **keys):
    return {name: {"type": "boolean", "default": True, **keys} for name in names}


def test_missing_and_null_follow_where_and_whether_the_input_is_sent(fuzz):
    made = fuzz("POST /x/{{path}}?query={{query}}&z=%41",
                headers={"Content-Type": "application/json", "X-Flag": "{{header}}"},
                body='{"body": {{body}}, "spare": {{spare}}{{?block}}, "b": {{block}}{{/block}}}',
                inputs={**flags("path", "query", "header", "body"),
                        **flags("spare", "block", optional=True)})
    assert [(name, mode) for name, (mode, _) in made.items()
            if name.endswith((".missing", ".null"))] == [
        ("spare.missing", "P"), ("query.missing", "N"), ("header.missing", "N"),
        ("body.missing", "N"), ("body.null", "N"), ("spare.null", "E")]
    assert made["query.missing"][1].target == "/x/true?z=%41"
    assert made["header.missing"][1].header("X-Flag") is None
    assert made["header.missing"][1].target == "/x/true?query=true&z=%41"
    assert made["spare.missing"][1].text == '{"body": true, "b": true}'


def test_a_wrong_type_is_quoted_only_where_the_slot_is_bare(fuzz):
    made = fuzz("POST /x/{{path}}?q={{query}}", body='{"a": {{bare}}, "b": "{{quoted}}"}',
                headers={"Content-Type": "application/json", "X-Flag": "{{header}}"},
                inputs=flags("path", "query", "header", "bare", "quoted"))
    assert made["bare.wrong-type"][1].text == '{"a": "not-a-boolean", "b": "true"}'
    assert made["quoted.wrong-type"][1].text == '{"a": true, "b": "not-a-boolean"}'
    assert made["path.wrong-type"][1].target == "/x/not-a-boolean?q=true"
    assert made["query.wrong-type"][1].target == "/x/true?q=not-a-boolean"
    assert made["header.wrong-type"][1].header("X-Flag") == "not-a-boolean"


def test_no_case_is_made_that_the_request_cannot_carry_as_itself(fuzz):
    text = {"type": "string", "default": "a"}
    made = fuzz("POST /x?q={{query}}{{?block}}&b={{block}}{{/block}}", form={"f": "{{form}}"},
                headers={"X-Note": "{{header}}"},
                inputs={"query": text, "form": text, "header": text,
                        "block": {**text, "optional": True}})
    absent = {name: [case for case in EDGE_STRINGS if f"{name}.{case}" not in made]
              for name in ("query", "form", "header", "block")}
    assert absent.pop("header") in (["empty", "control-chars"],
                                    ["empty", "whitespace", "control-chars"])
    assert absent == {"query": [], "form": ["empty"], "block": ["empty"]}
    assert not [name for name in made if name.startswith("body.") or name == "form.missing"]


@pytest.mark.parametrize("wiring", [
    {"from": "open.loanId"}, "{{open.loanId}}", {"fromInput": "open.isbn"}], ids=str)
def test_a_wired_input_is_fuzzed_only_when_named(desk, wiring):
    desk.plan(values={"loanId": wiring})
    assert list(cases(desk.fuzz())) == RENEW_CASES
    run = desk.fuzz(flags="--fuzz-input loanId --fuzz-case loanId.markup")
    assert list(cases(run)) == ["loanId.markup"]
    assert desk.server.received("*/renew")[1].path.startswith("/loans/%3Cscript%3E")


def test_the_template_s_own_fields_get_edge_cases(fuzz):
    made = fuzz("POST /x?v=2&w=%7e", body='{"s": "web",  "n": 1.50, "o": {"a.b": true}, "z": null}')
    assert {mode for mode, _ in made.values()} == {"E"}
    assert list(made) == [
        "body.s.remove", "body.s.null", "body.s.wrong-type",
        "body.n.remove", "body.n.null", "body.n.wrong-type",
        "body.o.remove", "body.o.empty",
        "body.o.a\\.b.remove", "body.o.a\\.b.null", "body.o.a\\.b.wrong-type",
        "body.z.remove", "query.v.remove", "query.w.remove", "body.extra-property"]
    sent = {name: request.text for name, (_, request) in made.items()}
    assert sent["body.s.wrong-type"] == '{"s": 12345,  "n": 1.50, "o": {"a.b": true}, "z": null}'
    assert sent["body.n.wrong-type"] == '{"s": "web",  "n": "x", "o": {"a.b": true}, "z": null}'
    assert sent["body.o.empty"] == '{"s": "web",  "n": 1.50, "o": {}, "z": null}'
    assert '{"a.b": "yes"}' in sent["body.o.a\\.b.wrong-type"]
    assert made["query.v.remove"][1].target == "/x?w=%7e"


def test_blocks_array_elements_and_picked_keys_are_left_alone(fuzz):
    made = fuzz(body='{"list": [1, {{#more}}{"m": 2}, {{/more}}{"k": 3}], "{{key}}": {"in": 4}'
                     '{{?on}}, "extra": 5{{/on}}}',
                inputs={"more": {"type": "string[]", "default": {"value": []}},
                        "key": {"type": "enum[a]", "default": "a"}, **flags("on", optional=True)})
    assert [name for name in made if name.startswith("body.")] == [
        "body.list.remove", "body.list.empty", "body.extra-property"]


def test_values_are_sent_raw(desk):
    desk.renew(body='{"days": "{{days}}"}')
    desk.answer("renew L1", {})
    desk.plan(fuzz={"pinned": [
        {"id": name, "mode": "edge", "input": "days", "value": value}
        for name, value in (("braces", "{{today}}"), ("digits", "012"), ("fraction", 2.5))]})
    desk.run()
    assert desk.renewals[1:] == ['{"days": "{{today}}"}', '{"days": "012"}', '{"days": "2.5"}']


def test_two_cases_of_one_step_name_are_told_apart(aat, server, project):
    server.default = {}
    project.node("x", "GET /x/{{v}}", inputs={"v": {"type": "enum[a-b, a.b]", "default": "a-b"}})
    project.plan("p", [{"id": "my-step", "node": "x"}])
    run = aat("run plan p --fuzz x --fuzz-mode positive --json", exit=0)
    assert [step["name"] for step in run.json["steps"]] == [
        "my-step", "my_step__fuzz_v_enum_a_b", "my_step__fuzz_v_enum_a_b_2"]
    assert server.lines == ["GET /x/a-b", "GET /x/a-b", "GET /x/a.b"]
