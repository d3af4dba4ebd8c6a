"""A query parameter is the same one however its name is escaped."""

import urllib.parse

import pytest

from harness.described_api import NUMBER


def tops(request):
    query = urllib.parse.urlsplit(request.target).query
    return [value for name, value in urllib.parse.parse_qsl(query) if name == "$top"]


def write_list(project, path, fixed):
    project.environment(query=fixed)
    project.node("list", f"GET {path}", inputs={"top": {"type": "integer", "default": 3}})
    project.plan("p", ["list"])


@pytest.mark.parametrize("own, fixed", [("%24top", "$top"), ("$top", "%24top")])
def test_the_environments_parameter_replaces_the_templates(aat, project, server, own, fixed):
    server.default = lambda request: 200
    write_list(project, f"/rows?{own}={{{{top}}}}&a=1", f"{fixed}=5")

    aat("run plan p", exit=0)

    assert server.lines == [f"GET /rows?a=1&{fixed}=5"]


@pytest.mark.parametrize("own, fixed", [("%24top", "$top"), ("$top", "$top")])
def test_a_case_on_an_input_replaces_the_environments_parameter(aat, project, server, own, fixed):
    server.default = lambda request: 200 if tops(request)[-1].isdigit() else 400
    write_list(project, f"/rows?{own}={{{{top}}}}", f"{fixed}=5")

    aat("run plan p --fuzz list --fuzz-case top.fraction", exit=0)

    assert [tops(request) for request in server.requests] == [["5"], ["1.5"]]


def test_a_patch_replaces_the_environments_parameter(aat, project, server):
    server.default = lambda request: 200
    write_list(project, "/rows?%24top={{top}}", "%24top=5")

    aat("run plan p --fuzz list --fuzz-case top.missing")

    assert [tops(request) for request in server.requests] == [["5"], []]


def test_the_curl_line_drops_a_parameter_with_an_escaped_name(aat, project, server):
    server.default = lambda request: 500 if request.query.get("n") == "0" else 200
    project.write("openapi.yaml", {
        "openapi": "3.0.3", "info": {"title": "T", "version": "1"}, "paths": {"/rows": {"get": {
            "operationId": "list", "responses": {"default": {"description": ""}},
            "parameters": [{"name": name, "in": "query", "schema": NUMBER}
                           for name in ("n", "$top")]}}}})
    project.graph(oas="openapi.yaml")
    project.node("list", "GET /rows?n={{n}}&%24top=3", oas={"operationId": "list"},
                 inputs={"n": {"type": "integer", "default": 2}})
    project.plan("p", ["list"])

    [cause] = aat("run plan p --fuzz list --fuzz-with fields --fuzz-case n.zero --json",
                  exit=1).json["causes"]

    assert "n=0" in cause["curl"] and "top" not in cause["curl"]
