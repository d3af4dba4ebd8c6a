"""Secrets reach the API and nothing that aat prints or writes."""

import base64
import json
import urllib.parse

import pytest

from harness import Reply
from harness.library import build_library
from leaks import HIDDEN, REPORTS, everything_written

SECRET = 'tiger/lily+42 "é"'
SPELLINGS = {
    "plain": SECRET,
    "query": urllib.parse.quote_plus(SECRET),
    "path": urllib.parse.quote(SECRET, safe=""),
    "json": json.dumps(SECRET)[1:-1],
    "base64": base64.b64encode(SECRET.encode()).decode(),
    "basic": base64.b64encode(b"user:" + SECRET.encode()).decode(),
}


def bearer(value):
    return {"type": "bearer", "credentials": {"token": {"source": "literal", "value": value}}}


@pytest.fixture(autouse=True)
def library(project, server):
    build_library(project, server)


def test_credential_headers_are_hidden_by_name_in_any_case(aat, project, server):
    names = ["authorization", "PROXY-AUTHORIZATION", "X-Api-Key", "x-auth-token", "Cookie"]
    server.route("GET /books", Reply(200, {"books": [{"id": 1}]},
                                     {"set-cookie": "sid=hush", "X-Other": "open"}))
    project.plan("books", ["findBooks"], headers=dict.fromkeys(names, "hush"))
    run = aat("run plan books", exit=0)

    step = run.step("findBooks")
    assert server.requests[0].header("Cookie") == "hush"
    assert step["request"]["headers"] == dict.fromkeys(names, HIDDEN)
    assert run.archive["metadata"]["plan"]["headers"] == dict.fromkeys(names, HIDDEN)
    assert step["response"]["headers"]["set-cookie"] == HIDDEN
    assert step["response"]["headers"]["X-Other"] == "open"


def test_a_plans_literal_credential_is_hidden_and_a_variables_name_stays(aat, project):
    auth = bearer("ab")
    auth["credentials"]["spare"] = {"source": "env", "var": "SPARE_KEY"}
    project.plan("books", ["findBooks"], auth=auth)
    metadata = aat("run plan books", env={"SPARE_KEY": "cd"}, exit=0).archive["metadata"]

    for plan in (metadata["plan"], metadata["instantiatedPlan"]):
        assert plan["auth"]["credentials"]["token"]["value"] == HIDDEN
        assert plan["auth"]["credentials"]["spare"]["var"] == "SPARE_KEY"


def test_every_credential_that_could_apply_is_known_and_the_rest_is_left(aat, project, server):
    literal = {"clientId": "the-client", "clientSecret": "client-secret", "username": "the-user",
               "password": "user-password"}
    project.environment(
        auth={"type": "oauth2", "tokenUrl": f"{server.url}/token", "credentials": {
            name: {"source": "literal", "value": value} for name, value in literal.items()}},
        llm={"apiKey": {"source": "literal", "value": "assistant-key"}},
        overrides=[{"match": "closeLoan", "auth": bearer("override-secret")}])
    project.write("overlay.yaml",
                  {"overrides": [{"match": "getLoan", "auth": bearer("overlay-secret")}]})
    secrets = ["client-secret", "user-password", "override-secret", "overlay-secret",
               "granted-token", "assistant-key"]
    public = ["the-client", "the-user", "a-session-token", "ann@example.com"]
    server.route("POST /token", {"access_token": "granted-token"})
    server.route("GET /books", {"books": [{"id": 1}], "secrets": secrets, "public": public})
    project.plan("books", ["findBooks"])

    run = aat("run plan books --overlay overlay.yaml", exit=0)
    body = run.step("findBooks")["response"]["body"]
    assert body["secrets"] == [HIDDEN] * 6 and body["public"] == public


def test_a_short_secret_is_hidden_only_as_a_whole_string(aat, project, server):
    project.environment(auth=bearer("1234567"))
    server.route("GET /books", {"books": [{"id": 1234567}], "1234567": "1234567", "x": "a1234567"})
    project.plan("books", ["findBooks"])

    assert aat("run plan books", exit=0).step("findBooks")["response"]["body"] == {
        "books": [{"id": 1234567}], "1234567": HIDDEN, "x": "a1234567"}


@pytest.mark.parametrize("word", ["loan", "findBooks", "passed", "POST", "days", "server-error"])
def test_names_and_outcomes_that_equal_a_secret_stay(aat, project, word):
    project.environment(auth=bearer(word))
    run = aat("run plan lend --fuzz loan --fuzz-case days.at-max", exit=1)

    loan, case = run.step("loan"), run.step("loan__fuzz_days_at_max")["fuzz"]
    assert loan["request"]["method"] == "POST" and run.step("findBooks")["node"] == "findBooks"
    assert (case["target"], case["input"], case["finding"]) == ("loan", "days", "server-error")
    assert aat("run plan lend", exit=0).archive["result"]["outcome"] == "passed"


def test_no_spelling_of_a_secret_is_in_any_output(aat, project, server):
    """The API echoes the secret in bodies, headers and errors, and the plan sends it on."""
    project.environment(auth={"type": "apikey", "headerName": "X-Own-Key", "credentials": {
        "key": {"source": "env", "var": "KEY"}}})
    echo = {name: f"<{text}>" for name, text in SPELLINGS.items()}
    server.route("GET /echo", Reply(200, {"note": f"key {SECRET}", **echo},
                                    {"X-Echo": SPELLINGS["query"]}))
    server.route("POST /send/*", lambda request: Reply(
        200 if request.text.endswith("1}") else 500, b"\xff " + request.raw))
    project.node("echo", "GET /echo", outputs={"note": {"type": "string", "display": "Note"}})
    project.node("send", "POST /send/{{note}}?q={{note}}", body='{"note": "{{note}}", "n": {{n}}}',
                 inputs={"note": {"type": "string", "default": {"from": "echo.note"}},
                         "n": {"type": "integer", "default": 1}})
    project.plan("leak", ["echo", "send", {"id": "again", "node": "echo", "assertions": [
        {"type": "fieldEquals", "path": "note", "value": "other"}]}])
    fuzz = "--fuzz send --fuzz-case n.zero --fuzz-save out/saved"
    commands = [f"run plan leak {fuzz} {' '.join(REPORTS)} --dump-state out/state.json",
                f"run plan leak {fuzz} --fuzz-with syntax --json", f"run batch leak {fuzz} --quiet"]
    runs = [aat(command, env={"KEY": SECRET}, exit=1) for command in commands]
    runs += [aat("run show latest --step send", exit=0), aat("run show latest --response", exit=0)]

    assert server.requests[0].header("X-Own-Key") == SECRET
    texts = everything_written(project.path, *runs)
    case = runs[0].step("send__fuzz_n_zero")["response"]
    texts["bytes"] = base64.b64decode(case["bodyBase64"]).decode(errors="replace")
    assert len(texts) > 15 and HIDDEN in runs[0].stdout
    for place, text in texts.items():
        for part in ("tiger", SPELLINGS["base64"][:16], SPELLINGS["basic"][8:24]):
            assert part not in text, place
