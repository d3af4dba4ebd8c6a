"""What a report says was and was not tested, and that it fits a phone and a laptop."""

import json

import pytest
import yaml

from harness.described_api import NUMBER, DescribedApi
from harness.library import build_library

LONG = "anOperationWhoseNameGoesOnAndOn" * 4
REFUSAL = '409 {"error": {"code": "INVALID_TRANSITION", "message": "' + "so " * 60 + 'pay first"}}'
FINDINGS = """server-error no-response schema-violation accepted-invalid rejected-valid
    undocumented-status later-error auth-bypass other-user refused-but-changed value-changed race
    alive-after-delete""".split()


@pytest.fixture
def report(aat, project, server):
    """Writes the report of a real archive, to which a run from a spec has been made to add."""
    build_library(project, server)
    run = aat("run plan lend --fuzz loan --fuzz-case days.null", exit=0)
    case = run.step("loan__fuzz_days_null")

    def cases(node, *findings):
        return [{**case, "node": node, "fuzz": {**case["fuzz"], "finding": finding}}
                for finding in findings]

    def operation(name, **keys):
        return {"operation": name, "method": "POST", "path": f"/{name}/{{id}}", **keys}

    run.archive["metadata"]["title"] = "Lending API"
    run.archive["steps"] += [*cases("limited", "throttled", "throttled"), *cases(LONG, *FINDINGS),
                             *cases("poke", "server-error")]
    run.archive["operations"] = {
        "reached": [operation(name) for name in ("idle", "openLoan", "limited", LONG)],
        "unreached": [operation("ship", reason=REFUSAL, needs="pay"),
                      operation("poke", reason="400 no such thing")],
        "skipped": [operation("wipe", reason="it removes what is not ours")]}
    run.archive_path.write_text(json.dumps(run.archive))
    aat("report latest --report html=report.html", exit=0)
    return project.path / "report.html"


def test_a_step_that_stands_for_many_counts_as_many(aat, project, server, page):
    build_library(project, server)
    run = aat("run plan lend --fuzz loan --fuzz-case days.null", exit=0)
    case = run.step("loan__fuzz_days_null")
    del case["request"]
    case.update(abridged=True, times=1200, response={"status": case["response"]["status"]})
    run.archive_path.write_text(json.dumps(run.archive))
    aat("report latest --report html=report.html", exit=0)

    page.open(project.path / "report.html")

    assert "1,200fuzz cases" in page.texts(".tile")
    page.click(".coverage [aria-label^='days: 1200']")
    page.wait_for_text("#exchange", "and 1,199 like it")
    assert "Not stored" in page.one("#exchange").text


def row_of(page, name):
    return next(row for row in page.all(".coverage tr.target") if row.text.startswith(name))


def test_every_operation_has_a_row_that_says_how_far_it_got(page, report):
    page.open(report)
    assert page.texts("h1") == ["Lending API"] and "Lending API" in page.driver.title
    assert "Reached 4 of 7" in page.texts(".tile")
    assert page.texts(".reach") == ["Reached 4 of 7 operations · 2 of those had no case tried"
                                    " · 2 not reached · 1 skipped"]
    assert "reached, but got no case" in row_of(page, "idle").text
    assert f"not reached: {REFUSAL}\nneeds pay" in row_of(page, "ship").text
    assert page.texts(".remark") == ["not reached: 400 no such thing"]
    assert "POST /wipe/{id}" in row_of(page, "wipe").text
    assert "not tried: every case was throttled" in row_of(page, "limited").text
    tried = "arguments[0].querySelectorAll('.tried').length"
    assert [page.evaluate(tried, row_of(page, name)) for name in ("limited", "openLoan")] == [0, 1]


@pytest.mark.parametrize("width", [390, 900, 1280])
def test_nothing_is_wider_than_the_window_and_no_number_is_out_of_sight(page, report, width):
    page.resize(width)
    page.open(report)
    overflowing = """[...document.querySelectorAll(arguments[0])]
        .filter((node) => node.scrollWidth > node.clientWidth + 1).map((node) => node.outerHTML)"""
    parts = "html, .coverage, .coverage th, .untried, .flow, summary"
    assert page.evaluate(overflowing, parts) == []
    assert page.evaluate("[...document.querySelectorAll('.line > *')]"
                         ".every((part) => part.offsetHeight <= part.parentNode.offsetHeight)")
    edges = page.evaluate("[...document.querySelectorAll('.cell button')]"
                          ".map((button) => button.getBoundingClientRect().right)")
    assert len(edges) > len(FINDINGS) and all(0 < edge <= width for edge in edges)


def test_a_run_from_a_spec_shows_the_operations_that_its_json_lists(aat, make_sandbox, page):
    shop = make_sandbox("--no-auth")
    run = aat(f"fuzz {shop.api_url}/openapi.yaml --url {shop.api_url}/us/v1 --json "
              "--fuzz-requests 250 --seed 1 --report html=report.html")
    operations = run.json["operations"]
    page.open(run.cwd / "report.html")

    assert page.texts("h1") == [yaml.safe_load((shop.project / "openapi.yaml").read_text())[
        "info"]["title"]]
    listed = [entry for state in ("reached", "unreached", "skipped") for entry in operations[state]]
    assert f"Reached {len(operations['reached'])} of {len(listed)}" in page.texts(".tile")
    assert sorted(page.texts(".target .route")) == sorted(
        f"{entry['method']} {entry['path']}" for entry in listed)
    assert operations["unreached"]
    assert all(entry["reason"] in page.texts(".coverage")[0] for entry in operations["unreached"])


def test_fields_that_the_plain_request_leaves_out_show_as_not_tried(aat, make_sandbox, page):
    shop = make_sandbox("--no-auth")
    run = aat(f"fuzz {shop.api_url}/openapi.yaml --url {shop.api_url}/us/v1 --json "
              "--fuzz-requests 250 --seed 1 --report html=report.html")
    page.open(run.cwd / "report.html")
    fold = row_of(page, "checkoutCart").find_element("css selector", "button.fold")
    if fold.get_attribute("aria-expanded") != "true":
        page.evaluate("arguments[0].click()", fold)

    untried = page.texts(".coverage .field:has(+ .untried)")
    assert {"body.notes", "body.deliveryDate"} <= set(untried)
    assert not [field for field in untried if "aatFuzz" in field or "[key]" in field]
    [entry] = [entry for entry in run.json["operations"]["reached"]
               if entry["operation"] == "checkoutCart"]
    assert {"body.notes", "body.deliveryDate"} <= set(entry["untried"])


def test_the_setup_of_a_cause_holds_nothing_from_other_flows(aat, server, page):
    api = DescribedApi(aat, server)
    api.collection("/notes", "note")
    halls = api.collection("/halls", "hall")
    api.on("GET /halls/{id}/plan", name="getPlan", query={"floor": NUMBER})(
        lambda request, id: 500 if request.query["floor"] == "-1" else halls.get(id, 404))
    run = api.fuzz("--fuzz-with", "fields", "--report", "html=report.html", exit=1)
    page.open(run.cwd / "report.html")

    assert [chip.split()[0] for chip in page.texts(".setup .chip")] == ["createHall", "getPlan"]
    assert page.texts(".coverage tr.target")[0].startswith("getPlan")


def test_an_inconclusive_run_looks_like_neither_a_pass_nor_a_failure(aat, project, server, page):
    project.node("add", "POST /notes", body='{"n": 1}')
    project.plan("p", ["add"])
    server.route("POST /notes", 201, 401)
    run = aat("run plan p --fuzz add --json --report html=report.html", exit=2)
    page.open(project.path / "report.html")

    assert page.texts(".verdict .badge.warn") == ["inconclusive"]
    assert page.texts(".run-error.warn") == [run.json["error"]]
    assert page.driver.title.startswith("inconclusive: p")
    assert "no case had a finding" not in page.texts("#causes")[0]
