"""A run passes only if it tested something, and says how much."""

import re

import pytest

from harness import RESET, Reply
from harness.described_api import NUMBER, TEXT, array, record, refuse
from trusting import (TOKEN, add_resource, assert_inconclusive, causes, fuzz, guard, has_token,
                      operations, require_token)

CREDENTIAL = r"credential|authoriz|token|log.?in"
THROTTLING = r"throttl|429|rate"
LOGIN_PAGE = Reply(200, '<html><title>Sign in</title><form><input type="password"></form></html>',
                   {"Content-Type": "text/html"})
TO_LOGIN = Reply(302, headers={"Location": "/login?next=%2F"})
LOGGED_OUT = {
    "401": refuse(401, "token expired"), "403": refuse(403, "token expired"), "302": TO_LOGIN,
    "200": Reply(200, {"ok": False, "error": "not_authed"}),
}


def from_request(api, number, answer):
    """From that request on, the server gives only this answer."""
    guard(api, lambda _: len(api.server.requests) >= number and answer)


def is_odd(request):
    """Whether a request is a case, for an API whose plain requests hold only plain text."""
    return request.body and not re.fullmatch(rb'{\s*"name":\s*"[\w -]{3,40}"\s*}\s*', request.body)


@pytest.fixture
def plan(server, project):
    server.route("GET /login", LOGIN_PAGE)
    project.environment(auth={"type": "bearer", "credentials": {
        "token": {"source": "literal", "value": "token-of-ann"}}})
    project.node("add", "POST /notes", body='{"name": "{{name}}", "size": {{size}}}',
                 inputs={"name": {"type": "string", "default": "first"},
                         "size": {"type": "integer", "default": 3}})
    project.plan("p", ["add"])


@pytest.mark.parametrize("refusal", LOGGED_OUT)
def test_a_token_that_expires_among_the_cases_is_inconclusive(api, refusal):
    require_token(api)
    add_resource(api, "note")
    api.server.route("GET /login", LOGIN_PAGE)
    from_request(api, 90, LOGGED_OUT[refusal])

    assert_inconclusive(fuzz(api, "-H", TOKEN, requests=400), CREDENTIAL)


@pytest.mark.parametrize("deep", ["", "--fuzz-with all --fuzz-requests 100"],
                         ids=["declared", "deep"])
def test_a_token_that_expires_among_a_plans_cases_is_inconclusive(aat, server, plan, deep):
    server.route("POST /notes", *[201] * 5, LOGGED_OUT["401"])

    run = aat(f"run plan p --fuzz add --json {deep}")

    assert_inconclusive(run, CREDENTIAL)
    assert run.archive["result"]["outcome"] == "inconclusive"


def test_a_batch_with_an_inconclusive_run_does_not_pass(aat, server, plan):
    server.route("POST /notes", 201, LOGGED_OUT["401"])

    run = aat("run batch --fuzz add --json", exit=2)

    assert [entry["outcome"] for entry in run.json["runs"]] == ["inconclusive"]


def test_a_failing_finding_outranks_an_expired_token(aat, server, plan):
    server.route("POST /notes", 201, 500, LOGGED_OUT["401"])

    assert aat("run plan p --fuzz add --json", exit=1).json["outcome"] == "failed"


def test_operations_that_the_user_may_not_call_do_not_make_the_credential_bad(api):
    require_token(api)
    add_resource(api, "note")
    api.on("GET /admin/users", name="listUsers")(lambda _: refuse(403, "administrators only"))
    api.on("GET /billing", name="getBilling")(lambda _: refuse(401, "needs a billing key"))
    guard(api, lambda request: not has_token(request) and LOGGED_OUT["401"])

    assert fuzz(api, "-H", TOKEN, exit=0).json["outcome"] == "passed"


def test_a_server_that_dies_once_the_flows_are_found_is_inconclusive(api):
    @api.on("GET /notes", query={"limit": NUMBER})
    def listNotes(request):
        # It answers in full and then goes, so that no request is to blame.
        api.server.stop_listening()
        return Reply(200, [], {"Connection": "close"})

    run = fuzz(api)

    assert operations(run, "reached") == {"listNotes"}
    assert_inconclusive(run)


def test_a_budget_that_allows_no_case_is_inconclusive(api):
    api.on("GET /notes", query={"limit": NUMBER}, name="listNotes")(lambda _: Reply(200, []))

    assert_inconclusive(fuzz(api, requests=1), r"budget|--fuzz-requests")


def test_a_budget_that_allows_none_of_a_plans_cases_is_inconclusive(aat, server, plan):
    server.route("POST /notes", Reply(201, delay=0.05))

    assert_inconclusive(aat("run plan p --fuzz add --fuzz-with all --fuzz-time 10ms --json"))


@pytest.mark.parametrize("spared", [0, 5], ids=["every-case", "most-cases"])
def test_throttled_cases_are_inconclusive(api, spared):
    odd = []

    def throttle(request):
        if is_odd(request):
            odd.append(request)
            return not (spared and len(odd) % spared == 0) and refuse(429, "slow down")

    api.on("POST /notes/search", record("name"), name="searchNotes")(lambda _: {"hits": []})
    guard(api, throttle)

    assert_inconclusive(fuzz(api, "--fuzz-with", "fields", requests=40), THROTTLING)


def test_a_plan_whose_every_case_is_throttled_is_inconclusive(aat, server, plan):
    server.route("POST /notes", 201, refuse(429, "slow down"))

    assert_inconclusive(aat("run plan p --fuzz add --json"), THROTTLING)


@pytest.mark.parametrize("deep", ["", "--fuzz-with all --fuzz-requests 24"],
                         ids=["cases-end", "budget-ends"])
def test_a_run_that_ends_while_throttled_is_inconclusive(aat, server, plan, deep):
    server.route("POST /notes", *[201] * 17, refuse(429, "slow down"))

    assert_inconclusive(aat(f"run plan p --fuzz add --json {deep}"), THROTTLING)


@pytest.mark.parametrize("answers", [[*[201] * 5, *[429] * 6, 201], [*[201] * 21, 429]],
                         ids=["it-lifts", "the-last-two"])
def test_a_short_time_of_throttling_still_passes(aat, server, plan, answers):
    server.route("POST /notes", *answers)

    assert aat("run plan p --fuzz add --json", exit=0).json["fuzz"]["findings"]["throttled"] > 1


def test_a_few_throttled_cases_still_pass(aat, server, plan):
    server.route("POST /notes", 201, 429, 429, 201)

    aat("run plan p --fuzz add", exit=0)


@pytest.mark.parametrize("given", [[], ["-H", "Authorization: Bearer stale"]],
                         ids=["none", "stale"])
@pytest.mark.parametrize("refusal", LOGGED_OUT)
def test_a_server_that_only_shows_its_health_is_inconclusive(api, refusal, given):
    require_token(api)
    add_resource(api, "note")
    api.on("GET /health", name="health", security=[])(lambda _: {"status": "up"})
    api.server.route("GET /login", LOGIN_PAGE)
    guard(api, lambda request: request.path != "/health" and LOGGED_OUT[refusal])

    run = fuzz(api, *given)

    assert_inconclusive(run, CREDENTIAL)
    assert operations(run, "reached") == {"health"}


@pytest.mark.parametrize("answer", [
    TO_LOGIN, Reply(303, headers={"Location": "/konto/anmelden"}), LOGIN_PAGE,
], ids=["302", "303", "in-place"])
def test_a_login_page_reaches_nothing(api, answer):
    require_token(api)
    for noun in ("note", "tag"):
        api.on(f"GET /{noun}s", answer=array(record("id")), name=f"list_{noun}")(lambda _: answer)
        api.on(f"POST /{noun}s", record("name"), record("id"), name=f"create_{noun}")(
            lambda _: answer)
    api.server.route("/login", LOGIN_PAGE).route("/konto/anmelden", LOGIN_PAGE)

    run = fuzz(api)

    assert_inconclusive(run, CREDENTIAL)
    assert operations(run, "reached") == set()


@pytest.mark.parametrize("reached, flags, outcome", [
    (2, [], "inconclusive"), (3, [], "passed"),
    (2, ["--min-reached", "30%"], "passed"), (5, ["--min-reached", "100%"], "inconclusive"),
    (2, ["--exclude", "list4,list5"], "passed"),
])
def test_too_little_reach_is_inconclusive(api, reached, flags, outcome):
    for number in range(6):
        answer = Reply(200, []) if number < reached else refuse(409, "not now")
        api.on(f"GET /shelf{number}", query={"limit": NUMBER}, name=f"list{number}")(
            lambda _, answer=answer: answer)
    for number in range(4):
        api.on(f"POST /queue{number}/shutdown", name=f"skipped{number}")(lambda _: 200)

    run = fuzz(api, *flags, requests=600)

    assert (len(operations(run, "reached")), run.json["outcome"]) == (reached, outcome)
    if outcome == "inconclusive":
        assert_inconclusive(run, "reach")


@pytest.mark.parametrize("share", ["many", "101%", "-1%"])
def test_a_share_that_is_none_is_refused_before_anything_is_sent(api, share):
    add_resource(api, "note")

    run = api.fuzz(f"--min-reached={share}", exit=2)

    assert "--min-reached" in run.stderr and share in run.stderr
    assert api.server.requests == []


@pytest.mark.parametrize("quiet", [[], ["--quiet"]], ids=["full", "quiet"])
@pytest.mark.parametrize("word, exit, flags", [
    ("PASSED", 0, []), ("FAILED", 1, []), ("INCONCLUSIVE", 2, ["--min-reached", "100%"])])
def test_the_headline_gives_reach_and_cases_tested(api, word, exit, flags, quiet):
    add_resource(api, "note", fault=lambda request: exit == 1 and is_odd(request) and 500)
    api.on("GET /locked", name="getLocked")(lambda _: refuse(409, "not now"))

    run = api.fuzz("--fuzz-requests", 200, "--no-narrow", *flags, *quiet, exit=exit)

    [headline] = re.findall(rf"^{word}\b.*", run.output, re.MULTILINE)
    assert re.search(r"\b5 ?(of|/) ?6\b", headline), headline
    assert re.search(r"\b[1-9]\d+ cases", headline), headline


@pytest.mark.parametrize("body", [{"version": 3}, {}, ["1.0"]], ids=["type", "missing", "shape"])
def test_a_plain_read_that_breaks_its_schema_is_a_finding(api, body):
    add_resource(api, "note")
    api.on("GET /about", answer=record("version", version=TEXT), name="about")(lambda _: body)

    run = fuzz(api, requests=100, exit=1)

    assert [cause["operation"] for cause in causes(run, "schema-violation")] == ["about"]


@pytest.mark.parametrize("refusal, is_bypass", [
    (TO_LOGIN, False), (Reply(303, headers={"Location": "/konto/anmelden"}), False),
    (Reply(200, {"ok": False}), False), (Reply(200, {"success": False, "code": 7}), False),
    (None, True),
], ids=["302", "303", "ok-false", "success-false", "carried-out"])
def test_only_a_write_that_was_carried_out_is_an_auth_bypass(api, refusal, is_bypass):
    require_token(api)
    add_resource(api, "note")
    api.server.route("/login", LOGIN_PAGE).route("/konto/anmelden", LOGIN_PAGE)
    guard(api, lambda request: not has_token(request) and (
        refusal if request.line == "POST /notes" else LOGGED_OUT["401"]))

    run = api.fuzz("--json", "--fuzz-with", "auth", "-H", TOKEN, exit=int(is_bypass))

    assert not all(map(has_token, api.server.received("POST /notes")))
    assert bool(causes(run, "auth-bypass")) == is_bypass


def test_signing_up_without_a_credential_is_no_bypass(api):
    add_resource(api, "note")
    api.on("POST /auth/register", record("username", "password"), name="register")(lambda _: 201)
    require_token(api)
    guard(api, lambda request: None if has_token(request) or "register" in request.path else 401)

    run = fuzz(api, "-H", TOKEN, "--fuzz-with", "auth", exit=0)

    assert [sent for sent in api.server.received("POST /auth/register") if not has_token(sent)]
    assert "auth-bypass" not in {cause["finding"] for cause in run.json.get("causes", [])}


def test_the_request_that_the_server_dies_of_during_the_search_is_named(api):
    add_resource(api, "note")

    def die(request):
        api.server.stop_listening()
        return RESET

    api.on("GET /notes/{id}/print", name="printNote")(lambda request, id: die(request))
    api.on("GET /notes/{id}/size", name="sizeNote")(lambda request, id: 200)

    assert_inconclusive(fuzz(api), r"went away during printNote \(GET /notes/\d+/print\)")
