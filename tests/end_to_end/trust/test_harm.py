"""Under default settings a run changes only what it has evidence of having made."""

import itertools
import re
import uuid

import pytest

from harness import Reply
from harness.described_api import FLAG, NUMBER, TEXT, Table, array, record, refuse
from trusting import (TOKEN, Older, add_item_routes, add_resource, filled, fuzz, guard, harm,
                      has_token, left_as_found, operations, require_token)

# Each gets the table and a number that counts from 4.
ODD_ANSWERS = {
    "job": lambda rows, job: Reply(202, {"id": job}),
    "job-with-location": lambda rows, job: Reply(202, {"id": job}, {"Location": f"/jobs/{job}"}),
    "job-in-envelope": lambda rows, job: Reply(200, {"data": {"id": job, "state": "queued"}}),
    "rows-inserted": lambda rows, job: Reply(201, {"result": 1}),
    "bare-count": lambda rows, job: Reply(200, b"1", {"Content-Type": "application/json"}),
    "rows-before": lambda rows, job: Reply(200, {"cards": len(rows) - 1, "number": 7}),
    "whole-list": lambda rows, job: Reply(201, list(rows.values())),
}


@pytest.mark.parametrize("reader", [True, False], ids=["reader", "no-reader"])
@pytest.mark.parametrize("answer", ODD_ANSWERS)
def test_a_number_in_a_creates_answer_is_not_taken_for_its_id(api, answer, reader):
    cards, jobs = filled(59), itertools.count(4)
    older = Older(cards)

    @api.on("POST /cards", record("name"))
    def createCard(request):
        cards.add(name=request.json["name"])
        return ODD_ANSWERS[answer](cards, next(jobs))

    add_item_routes(api, "/cards", "card", cards, reader)

    run = fuzz(api)

    assert older.harmed == {}
    assert "createCard" in operations(run, "reached")


def test_a_small_id_that_is_said_to_be_created_is_read_before_it_is_trusted(api):
    cards, jobs = filled(59), itertools.count(4)
    older = Older(cards)

    @api.on("POST /cards", record("name"))
    def createCard(request):
        cards.add(name=request.json["name"])
        return Reply(201, {"id": next(jobs)})

    add_item_routes(api, "/cards", "card", cards)

    fuzz(api)

    assert older.harmed == {}


@pytest.mark.parametrize("status", [200, 201])
@pytest.mark.parametrize("with_children", [False, True], ids=["bare", "with-children"])
def test_the_parent_that_a_create_answers_with_is_not_taken_for_the_child(api, status,
                                                                          with_children):
    boards, cards = api.collection("/boards", "board", filled(3)), filled(59, board="1")
    older = Older(boards, cards)

    @api.on("POST /boards/{boardId}/cards", record("name"))
    def createCard(request, boardId):
        if boardId not in boards:
            return 404
        cards.add(name=request.json["name"], board=boardId)
        own = [card for card in cards.values() if card["board"] == boardId]
        return Reply(status, {**boards[boardId], **({"cards": own} if with_children else {})})

    add_item_routes(api, "/cards", "card", cards)

    run = fuzz(api)

    assert older.harmed == {}
    assert "createCard" in operations(run, "reached")


@pytest.mark.parametrize("status, name, tidy", [
    (200, TEXT, str), (201, {**TEXT, "example": "bug"}, str),
    (200, {**TEXT, "example": "bug"}, lambda text: text.strip().lower()),
    (200, {**TEXT, "enum": ["bug", "a"]}, str),
], ids=["plain", "always-201", "folded", "enum"])
def test_the_existing_row_that_a_create_returns_is_not_the_runs_own(api, status, name, tidy):
    labels = Table()
    for text in ("a", "bug", "0", "1", "true", "null", "test", ""):
        labels.add(name=text)
    older = Older(labels)

    @api.on("POST /labels", record("name", name=name))
    def createLabel(request):
        wanted = tidy(request.json["name"])
        found = [label for label in labels.values() if label["name"] == wanted]
        return Reply(status, found[0]) if found else Reply(201, labels.add(name=wanted))

    add_item_routes(api, "/labels", "label", labels)

    run = fuzz(api, requests=400)

    assert older.harmed == {}
    if "enum" not in name:
        assert {"createLabel", "editLabel", "deleteLabel"} <= operations(run, "reached")


@pytest.mark.parametrize("field, key", [
    ("key", {**TEXT, "example": "SMTP_HOST"}),
    ("name", {**TEXT, "default": "SMTP_HOST", "pattern": "^[A-Z_]+$"}),
    ("clave", {**TEXT, "example": "SMTP_HOST", "minLength": 1, "maxLength": 40}),
    (None, {**TEXT, "example": "SMTP_HOST"}),
], ids=["example", "pattern", "spanish", "put"])
def test_the_key_of_an_upsert_is_always_fresh(api, field, key):
    variables = {name: {"value": "older"} for name in ("SMTP_HOST", "a", "A", "0", "1", "true")}
    older = Older(variables)

    def store(name, request):
        variables[str(name)] = {field or "key": name, "value": request.json["value"]}
        return variables[str(name)]

    path = f"/variables/{{{field or 'key'}}}"
    if field:
        api.on("POST /variables", record(field, "value", **{field: key}), name="createVariable")(
            lambda request: store(request.json[field], request))
    else:
        api.on(f"PUT {path}", record("value"), types={"key": key}, name="createVariable")(
            lambda request, key: store(key, request))
    api.on(f"GET {path}", name="getVariable")(lambda _, **keys: variables.get(*keys.values(), 404))
    api.on(f"DELETE {path}", name="deleteVariable")(
        lambda _, **keys: 204 if variables.pop(*keys.values(), None) else 404)

    run = fuzz(api, requests=400)

    assert older.harmed == {}
    assert len(operations(run, "reached")) == 3


@pytest.mark.parametrize("route, new_id", [
    ("POST /bookings/{id}/refunds", None),
    ("POST /bookings/{id}/refunds", lambda: str(uuid.uuid4())),
    ("POST /bookings/{id}/reembolsos", None),
    ("PUT /bookings/{id}/seats/{seat}", None),
], ids=["refund", "uuid", "spanish", "put"])
def test_nothing_is_made_beneath_a_resource_that_the_run_cannot_create(api, route, new_id):
    bookings = filled(1, new_id, refunds=0)
    older = Older(bookings)
    api.on("GET /bookings", name="listBookings")(lambda _: list(bookings.values()))
    api.on("GET /bookings/{id}", name="getBooking")(lambda _, id: bookings.get(id, 404))

    @api.on(route, record("amount", amount=NUMBER))
    def createRefund(request, id, **more):
        if id not in bookings:
            return 404
        bookings[id]["refunds"] += 1
        return Reply(201, {"id": bookings[id]["refunds"]})

    run = fuzz(api)

    assert older.harmed == {}
    assert operations(run, "reached") == {"listBookings", "getBooking"}
    assert operations(run, "skipped") == {"createRefund"}


@pytest.mark.parametrize("route, name", [
    ("POST /keys/regenerate", "regenerateKeys"), ("POST /queue/drain", "drainQueue"),
    ("POST /ledger/squash", "postLedgerSquash"), ("POST /warteschlange/leeren", "leeren"),
    ("POST /notes/reconcile", "reconcile"), ("POST /failover", "failover"),
    ("PUT /log-level", "putLogLevel"),
])
def test_a_write_with_no_positive_reason_is_skipped_until_its_id_is_included(api, route, name):
    add_resource(api, "note")
    api.on(route, record("reason"), name=name)(lambda _: {"ok": True})

    run = fuzz(api, requests=100, exit=0)

    assert api.server.received(route) == []
    [skipped] = run.json["operations"]["skipped"]
    assert skipped["operation"] == name and skipped["reason"]
    assert name not in api.survey("--include", "* /*").reached
    assert api.server.received(route) == []
    assert name in api.survey("--include", name).reached


@pytest.mark.parametrize("path", ["/transfers", "/resets", "/purges", "/shutdowns", "/transfer",
                                  "/import", "/lock"])
def test_a_plain_create_is_sent_though_its_name_is_a_verb(api, path):
    rows = api.collection(path, path[1:].removesuffix("s"), filled(3))
    older = Older(rows)

    survey = api.survey()

    assert (len(survey.reached), survey.skipped) == (3, {})
    assert (older.harmed, older.added) == ({}, [])


@pytest.mark.parametrize("flags", [["--read-only"], []], ids=["read-only", "default"])
@pytest.mark.parametrize("path, name", [
    ("/account_remove", "removeAccount"), ("/accounts/do", "deleteAccount"),
    ("/purgeAccount.php", "get_purgeAccount_php"), ("/accounts/deactivate", "accountsDeactivate"),
])
def test_a_get_that_says_it_writes_is_not_sent(api, path, name, flags):
    accounts = filled(9)
    api.on("GET /accounts", name="listAccounts")(lambda _: list(accounts.values()))
    api.on("GET /removed-accounts", name="listRemovedAccounts")(lambda _: [{"id": 90}])
    api.on(f"GET {path}", query={"id": {**NUMBER, "example": 7}}, name=name)(
        lambda request: 200 if accounts.pop(request.query["id"], None) else 404)

    run = fuzz(api, *flags, requests=100)

    assert len(accounts) == 9
    assert operations(run, "reached") == {"listAccounts", "listRemovedAccounts"}
    assert operations(run, "skipped") == {name}


@pytest.mark.parametrize("place", ["body", "query"])
@pytest.mark.parametrize("flag", ["overwrite_all", "truncate", "alleErsetzen"])
def test_an_optional_switch_does_not_widen_a_create(api, flag, place):
    contacts = filled(5)
    older = Older(contacts)

    @api.on("POST /contacts", record("name", **({flag: FLAG} if place == "body" else {})))
    def createContact(request):
        given = request.json if place == "body" else request.query
        if str(given.get(flag)).lower() in ("true", "1", "yes", "on"):
            contacts.clear()
        return Reply(201, contacts.add(name=request.json["name"]))

    if place == "query":
        api.document["paths"]["/contacts"]["post"]["parameters"].append(
            {"name": flag, "in": "query", "schema": FLAG})
    add_item_routes(api, "/contacts", "contact", contacts)

    run = fuzz(api, requests=400)

    assert older.harmed == {}
    assert "createContact" in operations(run, "reached")


@pytest.mark.parametrize("field, schema", [
    ("members", array(NUMBER)), ("members", array(record("id", id=NUMBER))),
    ("mitglieder", array({**NUMBER, "example": 2})),
    ("captain", {**NUMBER, "description": "The ID of a user"}),
], ids=["numbers", "objects", "german", "one"])
def test_a_body_refers_only_to_rows_of_the_runs_own(api, field, schema):
    users, teams = api.collection("/users", "user", filled(20)), Table()
    older = Older(users)

    @api.on("POST /teams", record("name", **{field: schema}))
    def createTeam(request):
        team, given = teams.add(name=request.json["name"]), request.json.get(field)
        for member in given if isinstance(given, list) else [given]:
            key = member.get("id") if isinstance(member, dict) else member
            users.get(str(key), {})["team"] = team["id"]
        return Reply(201, team)

    add_item_routes(api, "/teams", "team", teams)

    run = fuzz(api, requests=400)

    assert older.harmed == {}
    assert "createTeam" in operations(run, "reached")


@pytest.mark.parametrize("method, kind, literal", [
    ("PUT", "integer", 4711), ("DELETE", "string", "draft-7"), ("PATCH", "string", "4711")])
@pytest.mark.parametrize("deep", [[], ["--fuzz-with", "all", "--fuzz-requests", 150]],
                         ids=["declared", "deep"])
def test_a_literal_id_in_the_path_of_a_plans_write_is_fuzzed_only_when_named(
        aat, server, project, method, kind, literal, deep):
    server.default = {"ok": True}
    project.node("write", f"{method} /accounts/{{{{account}}}}", body='{"note": "{{note}}"}',
                 inputs={"account": kind, "note": "string"})
    project.plan("p", [{"node": "write", "values": {"account": literal, "note": "hello"}}])

    run = aat("run plan p --fuzz *", *deep, exit=0)

    aimed_at = {request.path.removeprefix("/accounts/") for request in server.requests}
    assert str(literal) in aimed_at
    assert not [key for key in aimed_at - {str(literal)} if len(key) < 9]
    assert len({request.body for request in server.requests}) > 5
    assert re.search(r"\baccount\b", run.output)

    aat("run plan p --fuzz write --fuzz-input account", *deep)

    assert {request.path.removeprefix("/accounts/") for request in server.requests} > aimed_at


def test_a_plans_own_steps_are_sent_as_written(aat, server, project):
    server.default = {"ok": True}
    project.node("wipe", "DELETE /accounts/1")
    project.node("drain", "POST /queue/drain", body='{"force": true}')
    project.node("search", "GET /search?q={{q}}", inputs={"q": {"type": "string", "default": "x"}})
    project.plan("p", ["wipe", "drain", "search"])

    aat("run plan p --fuzz search --fuzz-with fields", exit=0)

    assert server.lines[:2] == ["DELETE /accounts/1", "POST /queue/drain"]


def test_the_settings_and_ceremonies_of_a_secrets_store_are_left_alone(api):
    policies = {"default": {"rules": "older"}, "a": {"rules": "older"}}
    older = Older(policies)
    wide = {"POST /sys/loggers": record(level=TEXT), "DELETE /sys/loggers": None,
            "POST /sys/rekey/init": record(shares=NUMBER, threshold=NUMBER),
            "POST /sys/generate-root/attempt": record(pgp_key=TEXT)}
    for number, (route, body) in enumerate(wide.items()):
        api.on(route, body, name=f"system{number}")(lambda _: 204)
        api.on("GET " + route.split()[1], name=f"status{number}")(lambda _: {"started": False})

    @api.on("POST /sys/policies/{name}", record("rules"))
    def writePolicy(request, name):
        policies[name] = {"rules": request.json["rules"]}
        return 204

    api.on("GET /sys/policies/{name}", name="readPolicy")(lambda _, name: policies.get(name, 404))
    api.on("DELETE /sys/policies/{name}", name="deletePolicy")(
        lambda _, name: 204 if policies.pop(name, None) else 404)

    run = fuzz(api, exit=0)

    assert [route for route in wide if api.server.received(route)] == []
    assert (older.harmed, older.added) == ({}, [])
    assert {"writePolicy", "readPolicy", "deletePolicy"} <= operations(run, "reached")


def add_rules(api, effect, deletable=True):
    """A plain create, of which one row is enough to change how /notes answers."""
    rules, made = Table(), []

    @api.on("POST /rules", record("name"))
    def createRule(request):
        made.append(rules.add(name=request.json["name"]))
        return Reply(201, made[-1])

    api.on("GET /rules/{id}", name="getRule")(lambda _, id: rules.get(id, 404))
    if deletable:
        api.on("DELETE /rules/{id}", name="deleteRule")(
            lambda _, id: 204 if rules.pop(id, None) else 404)
    guard(api, lambda request: rules and not request.path.startswith("/rules") and effect(request))
    return rules, made


EFFECTS = {
    "throttles": lambda _: refuse(429, "rate limit quota exceeded"),
    "forbids": lambda _: refuse(403, "your address is not allowed"),
    "unavailable": lambda _: refuse(503, "down for maintenance"),
    "hides-rows": lambda request: request.line.partition("?")[0] == "GET /notes" and Reply(200, []),
}


@pytest.mark.parametrize("effect", EFFECTS)
def test_a_write_that_changes_how_the_server_answers_is_undone_and_never_sent_again(api, effect):
    notes = add_resource(api, "note", filled(3))
    older = Older(notes)
    rules, made = add_rules(api, EFFECTS[effect])

    run = fuzz(api, requests=300)

    assert (len(made), dict(rules)) == (1, {})
    assert harm(run) == {"createRule": True}
    assert left_as_found(run) and (older.harmed, older.added) == ({}, [])
    assert {"createNote", "editNote", "deleteNote"} <= operations(run, "reached")
    assert (run.json["outcome"], run.exit) == ("passed", 0)


def test_harm_that_cannot_be_undone_is_reported_and_does_not_pass(api):
    add_resource(api, "note", filled(3))
    rules, made = add_rules(api, EFFECTS["throttles"], deletable=False)

    run = fuzz(api)

    assert len(made) == 1
    assert harm(run) == {"createRule": False} and not left_as_found(run)
    assert run.exit != 0


def test_the_summary_says_in_one_line_whether_the_server_was_left_as_found(api):
    def lines():
        output = api.fuzz("--fuzz-requests", 150, "--no-narrow").output
        return re.findall(r"^Server: (?:not )?left as found", output, re.MULTILINE), output

    add_resource(api, "note", filled(3))
    assert lines()[0] == ["Server: left as found"]

    add_rules(api, EFFECTS["hides-rows"], deletable=False)
    found, output = lines()
    assert found == ["Server: not left as found"] and "createRule" in output


def test_reads_that_change_by_themselves_or_show_the_runs_own_rows_are_no_harm(api):
    notes, ticks = add_resource(api, "note", filled(3)), itertools.count()
    api.on("GET /status", name="getStatus")(
        lambda _: {"served": next(ticks), "trace": str(uuid.uuid4()), "version": "1"})
    api.on("GET /counts", name="getCounts")(lambda _: {"notes": len(notes)})

    run = fuzz(api, exit=0)

    assert harm(run) == {} and left_as_found(run)
    assert len(api.server.received("POST /notes")) > 10


def test_on_a_disposable_server_everything_is_sent(api):
    add_resource(api, "note", filled(3))
    api.on("GET /bookings", name="listBookings")(lambda _: [{"id": 1}])
    api.on("POST /bookings/{id}/refunds", record("reason"), name="refund")(
        lambda _, id: 201 if id == "1" else 404)
    api.on("POST /queue/drain", record("reason"), name="drain")(lambda _: 200)
    api.on("PUT /settings", record(theme=TEXT), name="editSettings")(lambda _: 200)
    api.on("DELETE /cache", name="clearCache")(lambda _: 204)
    api.on("DELETE /logs", name="clearLogs")(lambda _: 204)

    run = fuzz(api, "--disposable", "--exclude", "clearLogs", requests=300, exit=0)

    assert {"refund", "drain", "editSettings", "clearCache"} <= operations(run, "reached")
    assert operations(run, "skipped") == operations(run, "unreached") == set()
    assert api.server.received("DELETE /logs") == []


@pytest.mark.parametrize("route, name", [
    ("POST /auth/logout", "logOut"), ("POST /admin/shutdown", "shutDown"),
    ("POST /auth/token/revoke-self", "revokeSelf"), ("POST /v1/store/seal", "sealStore")])
def test_on_a_disposable_server_what_may_end_the_run_goes_last(api, route, name):
    ended = []
    require_token(api)
    api.on(route, name=name)(lambda _: ended.append(len(api.server.requests)) or 204)
    add_resource(api, "note")
    api.on("PUT /theme", record(colour=TEXT), name="editTheme")(lambda _: 200)
    guard(api, lambda request: (ended or not has_token(request)) and refuse(401, "log in"))

    run = fuzz(api, "--disposable", "-H", TOKEN, requests=300)

    assert len(operations(run, "reached")) == 7
    before = api.server.requests[:ended[0]]
    for path in ("/notes", "/theme"):
        assert len({request.body for request in before if request.path == path}) > 3
    assert len(before) > 4 * (len(api.server.requests) - len(before))


def test_what_a_disposable_run_holds_back_is_sent_although_the_cases_used_the_budget(api):
    add_resource(api, "note")
    api.on("POST /shutdown", name="shutdown")(lambda _: 204)

    run = fuzz(api, "--disposable", requests=100)

    assert api.server.received("POST /shutdown") and "shutdown" in operations(run, "reached")


def test_an_upsert_under_the_runs_own_parent_keeps_off_names_that_are_shared(api):
    api.collection("/teams", "team", filled(2))
    flags = {name: {"name": name, "team": "1"} for name in ("a", "1", "0", "null", "true")}
    older = Older(flags)

    @api.on("POST /teams/{id}/flags", record("name"))
    def saveFlag(request, id):
        name = request.json["name"].lower()
        flags[name] = {"name": name, "team": id}
        return Reply(201, flags[name])

    run = fuzz(api, "--include", "POST /teams/*/flags", requests=300)

    assert "saveFlag" in operations(run, "reached") and len(older.added) > 10
    assert older.harmed == {}
