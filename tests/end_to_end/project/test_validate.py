"""`aat validate` and its subcommands, and `aat plan list`."""

import datetime

import pytest

from harness import ROOT
from harness.problems import assert_problems, problems, sections

BOOK = {"$ref": "#/components/schemas/Book"}
CONTENT = {"content": {"application/json": {"schema": BOOK}}}
SPEC = {
    "openapi": "3.0.0",
    "paths": {"/books": {"post": {
        "operationId": "addBook", "requestBody": CONTENT, "responses": {"201": CONTENT},
        "parameters": [{"name": "shelf", "in": "query", "required": True}]}}},
    "components": {"schemas": {"Book": {"properties": {"title": {}, "sequel": BOOK}}}},
}


@pytest.fixture
def library(project):
    project.node("make", "POST /", outputs={"id": "string",
                                            "note": {"type": "string", "optional": True}})
    project.node("read", "GET /{{id}}", inputs={"id": "string"})
    project.plan("good", ["make", {"node": "read", "values": {"id": {"from": "make.id"}}}],
                 intent={"goal": "read"})
    return project


def add_workflow(project, steps, **keys):
    project.manifest(workflows="workflows")
    project.graph(workflows=[{"name": "Flow", "template": "workflows/flow.yaml", **keys}])
    project.write("workflows/flow.yaml", {"execution": {"steps": steps}})


@pytest.mark.parametrize("example", sorted(path.parent.name
                                           for path in ROOT.glob("examples/*/aat-project.yaml")))
def test_every_example_passes_strictly(aat, example):
    run = aat("validate --strict --manifest", ROOT / "examples" / example, exit=0)

    assert run.stdout.endswith("\nProject validation: PASSED\n")


def test_sections_are_aligned_and_those_with_nothing_to_check_left_out(aat, library, server):
    assert aat("validate", exit=0).stdout == (
        "Manifest:        OK (project: test)\n"
        "Environment:     OK (test)\n"
        "Graph structure: OK (2 nodes)\n"
        "Adapter outputs: OK (2 templates)\n"
        "Template inputs: OK (2 nodes)\n"
        "Plans:           OK (1 file)\n"
        "\n"
        "Project validation: PASSED\n")
    assert server.connections == 0


def test_the_order_of_sections(aat):
    assert list(sections(aat("validate --manifest", ROOT / "examples/shop", exit=0))) == [
        "Manifest", "Environment", "Domain", "Graph structure", "OAS validation",
        "Proto validation", "Node protocols", "Adapter outputs", "Template inputs",
        "Workflow compatibility", "Workflows", "Layers", "Plans", "Pool refs"]


def test_strict_turns_a_warning_into_a_failure(aat, library):
    library.plan("risky", ["make", {"node": "read", "values": {"id": {"from": "make.note"}}}])

    lenient, strict = aat("validate", exit=0), aat("validate --strict", exit=1)

    assert_problems(lenient, "risky.yaml.*warning: .*optional")
    assert (sections(lenient)["Plans"], sections(strict)["Plans"]) == ("WARN", "FAILED")
    assert lenient.stdout.endswith(
        "Project validation: PASSED with warnings in 1 section (--strict fails on them)\n")
    assert strict.stdout.endswith("Project validation: FAILED (1 section(s) with errors)\n")


def test_a_likely_slip_that_the_format_allows_is_a_note_and_passes_strictly(aat, library):
    library.node("odd", "GET /{{forced}}?{{#ids}}id={{.}}{{/ids}}", transform="return {",
                 inputs={"ids": {"type": "string[]", "optional": True},
                         "copy": {"type": "string", "default": {"fromResolved": "sum"}},
                         "sum": {"type": "string", "default": "{{7*7}}"}})
    library.domain({"valuePools": {"tricks": {"description": "d", "type": "string",
                                              "values": ["{{7*7}}", None]}}})
    library.plan("odd", [
        {"node": "make", "expectFailure": {"status": [400]}, "assertions": [{"type": "predicate"}]},
        {"node": "read", "values": {"id": {"from": "make.id"}}},
        {"id": "again", "node": "read", "values": {"id": "{{later}}"}}])

    run = aat("validate --strict", exit=0)

    assert set(sections(run).values()) == {"OK"}
    assert run.stdout.count(": note: ") == 9


def test_only_the_manifest_and_the_graph_stop_it(aat, library):
    library.environment(apiBaseUrl="no scheme")
    library.domain({})
    library.plan("bad", ["raed"])
    assert [title for title, standing in sections(aat("validate", exit=1)).items()
            if standing == "FAILED"] == ["Environment", "Domain", "Plans"]

    library.graph(version="one")
    assert list(sections(aat("validate", exit=1)))[-1] == "Graph structure"

    library.manifest(graph="a", templates="b", domain="c", environment="d")
    run = aat("validate", exit=1)
    assert sections(run) == {"Manifest": "FAILED"}
    assert_problems(run, 'graph file "a"', 'directory "b"', 'domain file "c"', 'file "d"')


def test_nodes_are_held_against_their_templates(aat, library):
    library.node("loose", "GET /{{q}}", inputs={"q": {"type": "string", "optional": True}},
                 outputs={"id": "string"}, extract={"ID": "id"})
    library.node("lost", "GET /", adapter="raed")
    library.node("called", "GET /", proto="p.S/M")

    run = aat("validate", exit=1)

    assert_problems(run, 'extracts "ID".*did you mean "id"', 'no extract rule for the output "id"',
                    'needs "q"', 'adapter "raed".*did you mean "read"', "is not gRPC")
    assert {title for title, standing in sections(run).items() if standing == "FAILED"} == {
        "Node protocols", "Adapter outputs", "Template inputs"}


def test_a_template_that_does_not_load_is_not_also_called_missing(aat, library):
    library.write("templates/read.yaml", "adapter: read\nrequest: {method: GET, pth: /}\n")

    assert not [text for text in problems(aat("validate", exit=1)) if "no template" in text]


def test_nodes_are_held_against_openapi(aat, project):
    project.write("spec.yaml", SPEC)
    project.node("add", "POST /books", body='{"title": "{{name}}", "colour": "{{colour}}"}',
                 inputs={"name": "string", "colour": "string"}, outputs={"isbn": "string"},
                 oas={"operationId": "addBook"})
    assert_problems(aat("validate", exit=1), "no OpenAPI document is named")

    project.graph(oas="spec.yaml")
    assert_problems(aat("validate", exit=0), "warning.*colour", "warning.*shelf", "warning.*isbn")

    project.node("add", "POST /books", oas={"operationId": "addBok"})
    project.node("other", "GET /", oas={"operationId": "x", "spec": "none.yaml"})
    run = aat("validate", exit=1)
    assert_problems(run, 'error.*"addBok".*did you mean "addBook"', "error.*none.yaml")
    assert sections(run)["OAS validation"] == "FAILED"


def test_a_flaw_that_many_recipes_share_is_told_once(aat, library):
    add_workflow(library, [{"node": "read", "values": {"id": "x", "idd": "x"}}])
    for name in "abc":
        library.write(f"plans/{name}.yaml", {"kind": "recipe", "selection": {"workflow": "flow"}})

    run = aat("validate", exit=1)

    assert_problems(run, r'flow.yaml:\d+:\d+: error: in plans/a.yaml: .*"idd"')
    assert (sections(run)["Workflows"], sections(run)["Plans"]) == ("OK", "FAILED")


def test_a_file_in_the_workflow_directory_that_is_no_template_is_a_plan(aat, library):
    add_workflow(library, [{"node": "read"}])
    library.write("workflows/stray.yaml", {"execution": {"steps": [{"node": "read"}]}})

    run = aat("validate workflow", exit=1)

    assert_problems(run, 'stray.yaml.*"id"')
    assert sections(run) == {"Workflow compatibility": "OK", "Workflows": "FAILED"}


def test_known_issues_are_listed_and_never_fail(aat, library):
    library.plan("known", [{"node": "make", "knownIssue": {"until": "2001-02-03", "reason": "x"}}],
                 knownIssue={"until": str(datetime.date.today() + datetime.timedelta(days=40)),
                             "reason": "new"})

    run = aat("validate --strict", exit=0)

    notes = [line for line in run.stdout.splitlines() if "note:" in line]
    assert notes[0].endswith("days left): new")
    assert 'known.yaml step "make", lapsed on 2001-02-03' in notes[1]
    assert sections(run)["Known issues"] == "OK"


def test_many_problems_are_all_listed_but_few_with_their_line(aat, project):
    project.graph(nodes={f"n{number}": {"adaptor": "x"} for number in range(300)})

    run = aat("validate", exit=1)

    assert (len(problems(run)), run.stdout.count("^\n")) == (300, 20)


def test_text_from_files_cannot_drive_the_terminal(aat, library):
    library.manifest(name="\x1b[2J")
    library.plan("\x1b[1m", ["make"], intent={"description": "\x1b]0;x\x07"},
                 knownIssue={"until": "2001-02-03", "reason": "\x1b[2J"})
    library.environment(environment="\x1b[2J")

    for command in ("validate", "plan list", "env list"):
        assert "\x1b" not in aat(command, exit=0).stdout


def test_validate_graph_takes_its_files_from_flags(aat, library):
    library.write("spec.yaml", SPEC)
    library.node("add", "POST /books?shelf=1", oas={"operationId": "addBook"})
    (library.path / "aat-project.yaml").unlink()

    run = aat("validate graph --graph graph.yaml --oas spec.yaml --templates templates --strict",
              exit=0)

    assert list(sections(run)) == [
        "Graph structure", "OAS validation", "Adapter outputs", "Template inputs"]
    for subcommand in ("graph", "plan", "workflow"):
        assert "--graph" in aat(f"validate {subcommand}", exit=2).stderr
    assert "does not exist" in aat("validate graph --graph none.yaml", exit=2).stderr


def test_validate_plan_checks_one_plan_and_lists_what_is_unfed(aat, library):
    library.plan("unfed", ["read"])

    assert aat("validate plan --plan plans/good.yaml", exit=0).stdout == (
        "Plan validation: OK (2 steps)\n")
    assert "read.id (string)" in aat("validate plan unfed --unfed", exit=1).stdout
    assert "not found" in aat("validate plan --plan none", exit=2).stderr


def test_validate_plan_otherwise_checks_the_workflows_that_are_whole(aat, library):
    add_workflow(library, [{"node": "make"}, {"node": "read", "values": {"id": "AUTOWIRE"}}])
    assert 'Workflow "Flow": OK (2 steps)' in aat("validate plan", exit=0).stdout

    add_workflow(library, [{"node": "read"}])
    assert_problems(aat("validate plan", exit=1), 'flow.yaml.*"id"')

    add_workflow(library, [{"node": "read"}], kind="addon", after="make")
    assert "none is complete" in aat("validate plan", exit=0).stdout


def test_plan_list_tells_plans_recipes_and_broken_files_apart(aat, library):
    library.write("plans/deep/recipe.yml", {"kind": "recipe", "selection": {
        "workflow": "Borrow", "choices": {"who": "Child"}, "addons": ["Renew"]}})
    library.write("plans/broken.yaml", "[")

    assert aat("plan list", exit=0).stdout == (
        "Found 3 plan(s):\n"
        "  broken.yaml      (parse error)\n"
        "  deep/recipe.yml  recipe    Borrow (who: Child) + Renew\n"
        "  good.yaml         2 steps  read\n")
