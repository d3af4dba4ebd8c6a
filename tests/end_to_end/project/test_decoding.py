"""What holds for every project file: one strict YAML document, and errors that name the place."""

import pytest

from harness.problems import assert_problems, problems

TEMPLATE = "adapter: ping\nrequest: {method: GET, path: /ping}\n"


@pytest.fixture
def pinger(project, server):
    server.route("*", {})
    project.node("ping", "GET /ping")
    project.plan("ping", ["ping"])
    return project


def test_a_file_is_one_document(aat, pinger):
    pinger.manifest(layers="layers")
    pinger.write("layers/trailing.yaml", "---\nname: trailing\n---\n# nothing more\n")
    pinger.write("layers/two.yaml", "name: one\n---\nname: two\n")
    pinger.write("layers/empty.yaml", "")
    pinger.write("layers/comments.yaml", "# name: later\n")

    assert_problems(aat("validate", exit=1), r"two.yaml:[23]:.*document",
                    r'empty.yaml.*needs the key "name"', r'comments.yaml.*needs the key "name"')


def test_every_kind_of_file_refuses_an_unknown_key_at_any_depth(aat, pinger):
    pinger.environment(settings={"oasValidaton": "off"}, headers={"Any-Name": "x"})
    pinger.domain({"types": {"anyName": {"description": "d", "format": "f", "Pool": "p"}}})
    pinger.write("templates/ping.yaml", TEMPLATE + "response: {extract: {id: {pth: id}}}")
    pinger.layer("north", {"anyName": {"vaule": 1}})
    pinger.plan("ping", [{"node": "ping", "retry": {"mx": 1}}])
    pinger.manifest(workflows="workflows")
    pinger.write("workflows/part.yaml", {"execution": {"steps": [{"node": "ping"}], "clean": []}})

    found = "\n".join(problems(aat("validate", exit=1)))

    for file, key in [("env", "oasValidaton"), ("domain", "Pool"), ("templates/ping", "pth"),
                      ("layers/north", "vaule"), ("plans/ping", "mx"), ("workflows/part", "clean")]:
        assert any(line.startswith(f"{file}.yaml:") and f'unknown key "{key}"' in line
                   for line in found.splitlines()), found


def test_includes_and_overlays_are_strict_too(aat, pinger):
    pinger.write("env.yaml", {"include": ["more.yaml"], "environments": {"a": {}}})
    pinger.write("more.yaml", {"shared": {"header": {}}})
    pinger.write("overlay.yaml", {"overides": []})

    assert_problems(aat("run plan ping --env a --overlay overlay.yaml", exit=2),
                    r'more.yaml:2:3: .*"header".*"headers"', r'overlay.yaml:1:1: .*"overrides"')


def test_all_problems_of_a_file_come_together_with_hints(aat, pinger):
    pinger.write("graph.yaml", """
        version: 1.0.0
        title: one
        title: two
        nodes:
          ping:
            adapter: ping
            Description: differs in case
            tagz: [near]
            colour: far from any key
            inputs: {name: x}
            cleanup: {node: other, wen: x}
            requires: ready
          other: [a list]
        """)

    assert_problems(
        aat("validate", exit=1),
        r'graph.yaml:3:1: .*"title"',
        r'graph.yaml:7:5: .*"Description" in a node \(did you mean "description"',
        r'graph.yaml:8:5: .*"tagz" in a node \(did you mean "tags"',
        r'graph.yaml:9:5: .*"colour".*expected one of: adapter, cleanup, cycleBreaker, descr',
        r'graph.yaml:10:13: .*"inputs" must be a list, not a mapping',
        r'graph.yaml:11:28: .*"wen" in a cleanup pairing \(did you mean "when"',
        r'graph.yaml:12:15: .*"requires" must be a list',
        r'graph.yaml:13:10: .*a node must be a mapping, not a list')


def test_a_syntax_error_stops_the_file(aat, pinger):
    pinger.write("graph.yaml", "versoin: 1.0.0\nnodes:\n\tping: {}\n".encode())

    assert_problems(aat("validate", exit=1), r"graph.yaml:3:1: .*tab")


def test_a_no_break_space_after_a_first_key_is_named(aat, pinger):
    pinger.write("graph.yaml", "version:\u00a01.0.0\nnodes: {}\n")

    assert_problems(aat("validate", exit=1), r"graph.yaml:1:9: .*no-break space")


def test_the_yaml_that_people_write_is_read_as_they_mean_it(aat, pinger, server):
    pinger.write("graph.yaml", """
        version: 1.0.0
        nodes:
          first: &common
            adapter: ping
            inputs: &inputs
              - name: kept
                type: string
                default: |
                  a
                  b
              - name: stripped
                type: string
                default: |-
                  a
              - name: folded
                type: string
                default: >-
                  a
                  b
              - {name: single, type: string, default: 'it''s \\n'}
              - {name: double, type: string, default: "a\\tb"}
              - name: plain
                type: string
                default: a${b}[c]#d&e # a comment
          second: {adapter: ping, inputs: *inputs}
          third:
            <<: *common
            description: merged
        """)
    pinger.write("templates/ping.yaml", """
        adapter: ping
        request:
          method: POST
          path: /ping/{{stripped}}
          form:
            single: "{{single}}"
            plain: "{{plain}}"
            kept: "{{kept}}"
            folded: "{{folded}}"
            double: "{{double}}"
        """)
    pinger.plan("ping", ["first", "second", "third"])

    aat("run plan ping", exit=0)

    assert server.lines == ["POST /ping/a"] * 3
    for request in server.requests:
        assert list(request.form.items()) == [
            ("single", "it's \\n"), ("plain", "a${b}[c]#d&e"), ("kept", "a\nb\n"),
            ("folded", "a b"), ("double", "a\tb")]


def test_a_string_field_keeps_its_spelling_and_an_any_field_is_typed(aat, pinger, server):
    values = {"a": "12", "b": '"12"', "c": "true", "d": "yes", "e": "0x1F", "f": "0o17",
              "g": "1_000", "h": "1e3", "i": "9223372036854775807", "j": "2031-05-04",
              "k": "{value: [1, {x: null}]}", "l": "null"}
    pinger.write("env.yaml", f"environment: t\napiBaseUrl: {server.url}\n"
                             "headers: {A: 007, B: True, C: 1.50, D: null}\n")
    pinger.write("graph.yaml", "version: 1.0.0\nnodes:\n  ping:\n    adapter: ping\n    inputs:\n" +
                 "".join(f"      - {{name: {name}, type: any, optional: on, default: {value}}}\n"
                         for name, value in values.items()))

    run = aat("run plan ping", exit=0)

    assert [server.requests[0].header(name) for name in "ABCD"] == ["007", "True", "1.50", None]
    assert run.step("ping")["inputs"] == {
        "a": 12, "b": "12", "c": True, "d": "yes", "e": 31, "f": 15, "g": 1000, "h": 1000,
        "i": 2**63 - 1, "j": "2031-05-04", "k": [1, {"x": None}]}


def test_patterns_are_re2(aat, pinger):
    patterns = {"fine": r"(?i)\p{Lu}(?P<n>\d+)$", "back": r"(a)\1", "ahead": "a(?=b)",
                "behind": "(?<!a)b"}
    pinger.domain({"types": {name: {"description": "d", "format": "f", "validation": pattern}
                             for name, pattern in patterns.items()}})

    assert_problems(aat("validate", exit=1), "domain.yaml:9:", "domain.yaml:13:", "domain.yaml:17:")


def test_a_misspelled_key_is_one_glance_and_sends_nothing(aat, pinger, server):
    pinger.write("plans/ping.yaml", "execution:\n  steps:\n    - node: ping\n      vaules: {}\n")

    assert aat("run plan ping", exit=2).stderr == (
        'plans/ping.yaml:4:7: error: unknown key "vaules" in a step\n'
        "          vaules: {}\n"
        "          ^\n"
        '  hint: did you mean "values"?\n'
        "aat: stopped by 1 error\n")
    assert server.requests == []


def test_a_missing_file_is_one_glance_and_sends_nothing(aat, pinger, server):
    pinger.manifest(graph="grahp.yaml")

    assert aat("run plan ping", exit=2).stderr == (
        'aat-project.yaml:2:8: error: the graph file "grahp.yaml" does not exist\n'
        "    graph: grahp.yaml\n"
        "           ^\n"
        '  hint: did you mean "graph.yaml"?\n'
        "aat: stopped by 1 error\n")
    assert aat("run plan ping --graph graph.yaml --domain none.yaml", exit=2).stderr == (
        'aat: the domain file "none.yaml" does not exist\n')
    assert 'did you mean "ping"' in aat("run plan pign --graph graph.yaml", exit=2).stderr
    assert server.requests == []


@pytest.mark.parametrize("save", [
    lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    lambda text: text.rstrip().encode("utf-16"),
], ids=["bom-and-crlf", "utf-16-without-a-final-newline"])
def test_files_read_the_same_however_they_were_saved(aat, pinger, server, save):
    pinger.environment(headers={"X-Town": "Köln"})
    for file in pinger.path.rglob("*.yaml"):
        file.write_bytes(save(file.read_text()))

    aat("run plan ping", exit=0)

    assert server.requests[0].header("X-Town") == "Köln"
