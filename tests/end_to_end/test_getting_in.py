"""How `aat fuzz` gets into an API: the config file, logins and known values."""

import base64
import json
import re
import shlex

import pytest

from harness import ROOT, Reply, to_yaml
from harness.described_api import NUMBER, TEXT, DescribedApi, Table, record, refuse
from harness.invoicing_api import COUPON, PASSWORDS, InvoicingApi

PAGE = (ROOT / "docs/getting-in.md").read_text()
KNOWN = ("--set", "tenant=acme", "--set", f"coupon={COUPON}")
INVOICING = {"createInvoice", "getInvoice", "deleteInvoice", "sendInvoice", "discountInvoice"}
FEW = {"fuzz-with": "syntax", "fuzz-cases": 1, "no-narrow": True, "json": True}


@pytest.fixture
def api(aat, server):
    return DescribedApi(aat, server)


def literal(text):
    return {"source": "literal", "value": text}


def configure(api, document, folder="."):
    """Writes the config file, and the spec beside it."""
    place = api.aat.cwd / folder
    place.mkdir(exist_ok=True)
    (place / "openapi.json").write_text(json.dumps(api.document))
    (place / "aat-fuzz.yaml").write_text(to_yaml(document))


def reached(run):
    return {entry["operation"] for entry in run.json["operations"]["reached"]}


def stored(aat, secret):
    """The files that `aat` wrote which hold it."""
    return [path for folder in ("_output", "saved") for path in (aat.cwd / folder).rglob("*")
            if path.is_file() and secret.encode() in path.read_bytes()]


def require(api, scheme, accepts):
    api.document["components"]["securitySchemes"] = {"user": scheme}
    api.document["security"] = [{"user": []}]
    api.server.default = lambda request: (
        api.answer(request) if accepts(request) else refuse(401, "who?"))


def test_the_manuals_config_file_reaches_the_whole_shop(sandbox):
    text = re.search(r"```yaml\n(# aat-fuzz.yaml.*?)```", PAGE, re.DOTALL)[1]
    (sandbox.project / "aat-fuzz.yaml").write_text(text)
    sandbox.adopt(sandbox.project)

    run = sandbox.aat("fuzz --json --seed 1 --fuzz-with auth --fuzz-cases 1", exit=0)

    assert len(text.splitlines()) <= 25
    assert len(reached(run)) == 18, run.json["operations"]


def test_the_fuzz_block_gives_flags_and_its_paths_start_at_the_file(api, aat, server):
    api.collection("/notes", "note")
    configure(api, {"apiBaseUrl": server.url, "headers": {"X-Team": "red"}, "fuzz": {
        **FEW, "spec": "openapi.json", "report": {"junit": "out.xml"},
        "header": {"X-Run": "one"}}}, "ci")

    run = aat("fuzz --config ci/aat-fuzz.yaml", exit=0)

    assert len(reached(run)) == 3 and (aat.cwd / "ci/out.xml").exists()
    assert {(sent.header("X-Team"), sent.header("X-Run")) for sent in server.requests} == {
        ("red", "one")}


def test_flags_win_but_add_to_exclusions(api, aat, server, make_server):
    elsewhere = make_server()
    for noun in ("note", "tag", "pin"):
        api.collection(f"/{noun}s", noun)
    configure(api, {"apiBaseUrl": elsewhere.url,
                    "auth": {"type": "bearer", "credentials": {"token": literal("of-the-file")}},
                    "fuzz": {**FEW, "spec": "missing.json", "exclude": ["/tags*"],
                             "include": "getPin"}})

    run = aat("fuzz openapi.json --exclude /pins* --include /notes* --url", server.url,
              "-H", "Authorization: Bearer of-the-flag", exit=0)

    assert reached(run) == {"createNote", "getNote", "deleteNote"} and not elsewhere.requests
    assert all(sent.path.startswith("/notes") for sent in server.requests)
    assert {sent.header("Authorization") for sent in server.requests} == {"Bearer of-the-flag"}


def test_an_environment_is_chosen_and_has_flags_and_variables_of_its_own(api, aat, server):
    api.collection("/notes", "note")
    configure(api, {
        "fuzz": {**FEW, "spec": "${file}", "env": "dev"},
        "shared": {"apiBaseUrl": server.url, "headers": {"X-Stage": "${stage}"},
                   "vars": {"file": "openapi.json"}},
        "environments": {"dev": {"vars": {"stage": "dev"}},
                         "ci": {"vars": {"stage": "ci"}, "fuzz": {"include": "getNote"}}}})

    assert len(reached(aat("fuzz", exit=0))) == 3 and server.requests[-1].header("X-Stage") == "dev"
    assert reached(aat("fuzz --env ci --var stage=mine", exit=0)) == {"getNote"}
    assert server.requests[-1].header("X-Stage") == "mine"


@pytest.mark.parametrize("text, message", [
    ("fuzz: {auth-command: touch ran}", "aat-fuzz.yaml:1:8: error: --auth-command can be given"),
    ("fuzz: {time: 2m}", 'did you mean "fuzz-time"?'),
    ("fuzz:\n  fuzz-time: soon", "aat-fuzz.yaml:2:14: error: under `fuzz`: --fuzz-time takes"),
    ("fuzz: {seed: [1, 2]}", "not a list"), ("fuzz: [a]", "must be a mapping"),
    ("apiBaseURL: http://127.0.0.1:1", 'did you mean "apiBaseUrl"?'),
    ("openapi: 3.0.0", "not a config file"), ("- a", "not a config file"),
    ("environments: {a: {}, b: {}}", "write `env: NAME` under `fuzz`")])
def test_a_bad_config_file_stops_the_run_and_names_the_place(api, aat, server, text, message):
    api.collection("/notes", "note")
    (aat.cwd / "aat-fuzz.yaml").write_text(text)

    assert message in api.fuzz(exit=2).stderr
    assert not server.requests and not (aat.cwd / "ran").exists()


@pytest.mark.parametrize("flags, variables", [
    ((), {}), (("--rate", "1000"), {"AAT_PASSWORD": "ann-pass-1"})])
def test_a_saved_project_logs_in_and_holds_no_password(aat, server, flags, variables):
    api = InvoicingApi(aat, server)
    configure(api, {"apiBaseUrl": server.url, "auth": {
        "type": "login", "credentials": {"password": literal("ann-pass-1")},
        "request": {"method": "POST", "path": "/auth/login",
                    "body": '{"user": "ann", "password": "{{password}}"}'},
        "token": "data.accessToken"}, "fuzz": {
            **FEW, "spec": "openapi.json", "set": {"tenant": "acme", "coupon": COUPON}}})

    assert reached(aat("fuzz --save-project saved", *flags, exit=0)) == INVOICING

    assert stored(aat, "ann-pass-1") == []
    aat("validate --strict --manifest saved", exit=0)
    aat("run batch --manifest saved", env=variables, exit=0)


@pytest.mark.parametrize("cookies", [False, True])
def test_user_finds_the_login_and_no_case_is_lost_when_sessions_end(aat, server, cookies):
    api = InvoicingApi(aat, server, cookies=cookies)

    def end_sessions_now_and_then(request):
        if len(server.requests) % 40 == 0:
            api.sessions.update({token: (own, 0) for token, (own, _) in api.sessions.items()})
        return api.answer(request)

    server.default = end_sessions_now_and_then
    run = api.fuzz("--user", "ann", *KNOWN, "--json", "--fuzz-with", "syntax", "--fuzz-jobs", "1",
                   "--exclude", "logIn", env=PASSWORDS, exit=0)

    assert reached(run) == INVOICING and len(api.expired) >= 2
    assert [step for step in run.archive["steps"]
            if step.get("response", {}).get("status") == 401] == []
    assert api.invoices == {} and stored(aat, "ann-pass-1") == []


@pytest.mark.parametrize("is_buggy", [True, False])
def test_a_missing_csrf_check_and_a_cross_tenant_read_are_found(aat, server, is_buggy):
    api = InvoicingApi(aat, server, cookies=True, is_buggy=is_buggy)
    older = api.invoices.add(title="Rent", tenant="globex")

    run = api.fuzz("--user", "ann", *KNOWN, "--other-user", "bob", "--other-set", "tenant=globex",
                   "--fuzz-with", "auth", env=PASSWORDS, exit=int(is_buggy))

    found = {(cause["finding"], cause["operation"]) for cause in run.archive.get("causes", [])
             if cause["finding"] in ("auth-bypass", "other-user")}
    assert found == ({("auth-bypass", "sendInvoice"), ("other-user", "getInvoice")} if is_buggy
                     else set())
    assert (f"6 tries as the second user, {6 - is_buggy} refused; "
            f"4 tries without the CSRF header, {4 - is_buggy} refused") in run.stdout
    assert list(api.invoices.values()) == [older]
    assert "would replace the run's session cookie" in run.stdout
    if is_buggy:
        line = re.search(r"sendInvoice.*?replay: aat (.*?)\n", run.stdout, re.DOTALL)[1]
        aat(shlex.split(line), env=PASSWORDS, exit=1)


def test_a_cross_tenant_read_alone_fails_the_run(aat, server):
    api = InvoicingApi(aat, server, is_buggy=True)
    flags = ("--user", "ann", *KNOWN, "--other-user", "bob", "--other-set", "tenant=globex",
             "--fuzz-with", "auth")
    assert "though they are of another tenant" in api.fuzz(*flags, env=PASSWORDS, exit=1).stdout
    api.fuzz(*flags, "--fuzz-fail", "server-error", env=PASSWORDS, exit=0)


@pytest.mark.parametrize("open_to_all, deaf, breached", [
    ("", "", set()),
    ("list get", "", set()),
    ("list get stats update delete", "", set()),
    ("get", "", {"getNote"}),
    ("stats", "", {"getStats"}),
    ("update", "", {"updateNote"}),
    ("delete", "", {"deleteNote"}),
    ("", "update delete", set())])
def test_a_second_user_fails_the_run_only_where_the_api_hides_the_resource_elsewhere(
        api, open_to_all, deaf, breached):
    """A `deaf` write answers 204 to the second user, and does nothing."""
    notes = Table()
    require(api, {"type": "http", "scheme": "bearer"},
            lambda request: request.header("Authorization") in ("Bearer of-ann", "Bearer of-bob"))

    def may(request, action, row):
        user = request.header("Authorization")[-3:]
        return row and (action in open_to_all or row["owner"] == user)

    def on_note(route, name, action, act, body=None):
        api.on(route, body, name=name)(lambda request, id: (
            act(request, id) if may(request, action, notes.get(id))
            else 204 if action in deaf else 404))

    api.on("POST /notes", record("name"), name="createNote")(lambda request: Reply(
        201, notes.add(name=request.json["name"], owner=request.header("Authorization")[-3:])))
    api.on("GET /notes", name="listNotes")(
        lambda request: [row for row in notes.values() if may(request, "list", row)])
    on_note("GET /notes/{id}", "getNote", "get", lambda request, id: notes[id])
    on_note("GET /notes/{id}/stats", "getStats", "stats", lambda request, id: {"views": int(id)})
    on_note("PUT /notes/{id}", "updateNote", "update",
            lambda request, id: notes[id].update(name=request.json["name"]) or 204, record("name"))
    on_note("DELETE /notes/{id}", "deleteNote", "delete", lambda request, id: notes.pop(id) and 204)

    run = api.fuzz("-H", "Authorization: Bearer of-ann", "--other-header",
                   "Authorization: Bearer of-bob", "--fuzz-with", "auth", "--json",
                   exit=int(bool(breached)))

    assert {cause["operation"] for cause in run.json["causes"] if cause["fails"]} == breached
    assert notes == {}


def test_numbers_that_each_tenant_counts_alone_are_no_finding(api):
    tables = {"acme": Table(), "globex": Table()}
    for _ in range(50):
        tables["globex"].add(name="Theirs")
    require(api, {"type": "apiKey", "in": "header", "name": "X-Key"},
            lambda request: request.header("X-Key") == f"key-of-{request.header('X-Tenant')}")
    api.on("POST /notes", record("name"), name="createNote")(
        lambda request: Reply(201, tables[request.header("X-Tenant")].add(**request.json)))
    api.on("GET /notes/{id}", name="getNote")(
        lambda request, id: tables[request.header("X-Tenant")].get(id, 404))
    api.on("DELETE /notes/{id}", name="deleteNote")(
        lambda request, id: 204 if tables[request.header("X-Tenant")].pop(id, None) else 404)

    run = api.fuzz("--set", "X-Key=key-of-acme", "-H", "X-Tenant: acme", "--fuzz-with", "auth",
                   "--other-set", "X-Key=key-of-globex", "--other-set", "X-Tenant=globex", exit=0)

    assert {sent.method for sent in api.server.requests
            if sent.header("X-Tenant") == "globex"} == {"GET"}
    assert "other-user" not in {cause["finding"] for cause in run.archive.get("causes", [])}


def test_user_takes_basic_where_the_spec_has_it(api):
    header = "Basic " + base64.b64encode(b"ann:ann-pass-1").decode()
    require(api, {"type": "http", "scheme": "basic"},
            lambda request: request.header("Authorization") == header)
    api.collection("/notes", "note")

    assert len(api.survey("--user", "ann", env=PASSWORDS, exit=0).reached) == 3
    wrong = api.fuzz("--user", "ann", env={"AAT_PASSWORD": "mistyped"}, exit=2)
    assert "check --user and the password in AAT_PASSWORD" in wrong.output
    assert wrong.archive["casesTested"] == 0


@pytest.mark.parametrize("written", ["token", "/token", "https://login.invalid/token"])
def test_user_takes_a_password_flow_at_the_host_of_url(api, server, written):
    require(api, {"type": "oauth2", "flows": {"password": {"tokenUrl": written,
                                                           "scopes": {"notes": ""}}}},
            lambda request: request.header("Authorization") == "Bearer granted-token")
    server.route("POST /token", {"access_token": "granted-token"})
    api.collection("/notes", "note")

    assert len(api.survey("--user", "ann", env=PASSWORDS, exit=0).reached) == 3
    assert {"grant_type": "password", "username": "ann", "password": "ann-pass-1",
            "scope": "notes"}.items() <= server.requests[0].form.items()


@pytest.mark.parametrize("answer, scheme, header, value", [
    ({"jwt": "t0ken-1", "user": {"id": 1}}, {"type": "http", "scheme": "bearer"},
     "Authorization", "Bearer t0ken-1"),
    ({"@this": {"a|b": {"token": "t0ken-1"}}}, {"type": "http", "scheme": "bearer"},
     "Authorization", "Bearer t0ken-1"),
    (Reply(200, headers={"X-Auth-Token": "t0ken-1"}),
     {"type": "apiKey", "in": "header", "name": "X-Auth-Token"}, "X-Auth-Token", "t0ken-1"),
    (Reply(200, "t0ken-1\n"), {"type": "http", "scheme": "bearer"},
     "Authorization", "Bearer t0ken-1"),
    ({"key": "t0ken-1"}, {"type": "apiKey", "in": "header", "name": "Authorization",
                          "description": 'With the required prefix "Token"'},
     "Authorization", "Token t0ken-1"),
    (Reply(200, {"csrfToken": "t0ken-1"}, {"Set-Cookie": "sid=s3ssion-1"}),
     {"type": "apiKey", "in": "cookie", "name": "sid"}, "X-CSRF-Token", "t0ken-1")])
def test_user_sees_where_a_login_puts_its_token(api, server, answer, scheme, header, value):
    require(api, scheme, lambda request: request.header(header) == value)
    api.collection("/notes", "note")
    api.on("POST /sessions", record("account", account=record("email", "password")),
           name="openSession", security=[])(None)
    server.route("POST /sessions", answer)

    survey = api.survey("--user", 'a"nn', "--exclude", "openSession", env=PASSWORDS, exit=0)

    assert len(survey.reached) == 3
    assert server.requests[0].json == {"account": {"email": 'a"nn', "password": "ann-pass-1"}}


@pytest.mark.parametrize("flags, variables, message, logins", [
    ("--user ann", {"AAT_PASSWORD": "mistyped"}, "wrong name or password", 1),
    ("--user ann", {}, "--user needs the password in the variable AAT_PASSWORD", 0),
    ("--user ann --other-user bob", {**PASSWORDS, "AAT_OTHER_PASSWORD": "mistyped"},
     "the second user: login failed", 3),
    ("--auth-command false", {}, "--auth-command", 0)])
def test_a_wrong_password_stops_the_run_first(aat, server, flags, variables, message, logins):
    run = InvoicingApi(aat, server).fuzz(*flags.split(), env=variables, exit=2)

    assert message in run.stderr and "mistyped" not in run.output
    assert server.lines == ["POST /auth/login"] * logins


@pytest.mark.parametrize("scheme, hint", [
    ({"type": "apiKey", "in": "query", "name": "k"}, "pass one with --set 'k=KEY'"),
    ({"type": "apiKey", "in": "cookie", "name": "sid"}, "pass one with -H 'Cookie: sid=KEY'"),
    ({"type": "http", "scheme": "basic"}, "give --user NAME, with the password in AAT_PASSWORD")])
def test_the_hint_for_a_missing_credential_fits_the_scheme(api, scheme, hint):
    require(api, scheme, lambda request: False)
    api.collection("/notes", "note")

    assert hint in api.fuzz(exit=2).output


def test_a_spec_behind_the_login_is_fetched_over_tls(aat, make_server, certificates):
    server = make_server(tls=certificates.server())
    api = DescribedApi(aat, server)
    require(api, {"type": "http", "scheme": "bearer"},
            lambda request: request.header("Authorization") == "Bearer pr1nted")
    api.collection("/notes", "note")
    server.route("GET /spec", lambda request: (
        api.document if request.header("Authorization") else 401))

    run = aat(f"fuzz {server.url}/spec --url {server.url} --json --fuzz-with auth --fuzz-cases 1",
              "--auth-command", "echo pr1nted", "--cacert", certificates.ca, exit=0)

    assert len(reached(run)) == 3 and stored(aat, "pr1nted") == []


@pytest.mark.parametrize("way", ["config", "user", "command", "key"])
def test_clean_gets_in_the_way_that_the_run_did(api, aat, server, make_server, way):
    header = "Basic " + base64.b64encode(b"ann:ann-pass-1").decode()
    require(api, {"type": "apiKey", "in": "query", "name": "k"} if way == "key"
            else {"type": "http", "scheme": "basic"},
            lambda request: header == request.header("Authorization")
            or request.query.get("k") == "a+b/c=key")
    notes = api.collection("/notes", "note")
    again = {"command": ["--auth-command", f"echo Authorization: {header}"],
             "key": ["--set", "k=a+b/c=key"]}.get(way, [])
    config = {"apiBaseUrl": server.url, "fuzz": {**FEW, "spec": "openapi.json"}}
    if way == "config":
        config["auth"] = {"type": "basic", "credentials": {
            "username": literal("ann"), "password": literal("ann-pass-1")}}
    configure(api, config)
    server.route("DELETE /notes/*", lambda request: (
        server.default(request) if len(server.received("DELETE /notes/*")) < 3 or is_mended
        else 409))
    is_mended = False
    aat("fuzz --seed 1 --fuzz-jobs 1", *again, *(["--user", "ann"] if way == "user" else []),
        env=PASSWORDS)
    is_mended = True
    assert notes and stored(aat, "ann-pass-1") == stored(aat, "c=key") == []

    if again:
        assert "give it again" in aat("clean", exit=2).stderr
    elsewhere = make_server()
    configure(api, {**config, "apiBaseUrl": elsewhere.url})
    assert "no longer sends" in aat("clean", *again, env=PASSWORDS, exit=2).stderr
    configure(api, config)
    aat("clean", *again, env=PASSWORDS, exit=0)
    assert notes == {} and not elsewhere.requests


def test_set_types_narrows_and_reads_files_and_expressions(api, aat, server):
    body = record("zip", "count", "ref", "pem", "address", count=NUMBER, address=record("city"),
                  handle=TEXT)
    for noun in ("Order", "Quote"):
        api.on(f"POST /{noun.lower()}s", body, name=f"create{noun}")(lambda request: 201)
    (aat.cwd / "key.pem").write_text("one {{two}}\nthree\n")

    api.survey("--set", "createQuote.zip=9", "--set", "zip=00123", "--set", "count=7", "--set",
               "ref={{env.REF}}", "--set", "pem=@key.pem", "--set", 'address={"city": "Oslo"}',
               "--set", "handle=@@ann", env={"REF": "r-1"}, exit=0)

    assert server.received("POST /orders")[0].json == {
        "zip": "00123", "count": 7, "ref": "r-1", "pem": "one {{two}}\nthree\n",
        "address": {"city": "Oslo"}, "handle": "@ann"}
    assert server.received("POST /quotes")[0].json["zip"] == "9"


def test_a_secret_that_is_set_is_sent_and_not_stored(api, aat):
    api.on("POST /exports", record("name", "vaultToken"), name="createExport")(
        lambda request: 201 if request.json["vaultToken"] == "hvs.s3cret" else 403)

    survey = api.survey("--set", "vaultToken=hvs.s3cret", "--save-project", "saved", exit=0)

    assert survey.reached == {"createExport"} and stored(aat, "hvs.s3cret") == []
    aat("run batch --manifest saved", env={"AAT_SET_VAULTTOKEN": "hvs.s3cret"}, exit=0)


def test_an_id_that_is_set_is_read_and_added_to_but_never_changed(api, server):
    api.on("GET /teams/{teamId}", name="getTeam")(
        lambda request, teamId: {"id": "t9"} if teamId == "t9" else 404)
    api.on("PUT /teams/{teamId}", record("motto"), name="updateTeam")(lambda request, teamId: 404)
    api.on("DELETE /teams/{teamId}", name="deleteTeam")(lambda request, teamId: 404)
    api.collection("/teams/{teamId}/notes", "note")

    run = api.fuzz("--set", "teamId=t9", "--json", "--fuzz-requests", "400", "--min-reached", "0")

    assert reached(run) == {"getTeam", "createNote", "getNote", "deleteNote"}
    assert server.received("POST /teams/t9/notes")
    assert {sent.method for sent in server.received("/teams/t9")} == {"GET"}


@pytest.mark.parametrize("flags, message", [
    ("--set cupon=x", 'did you mean "coupon"?'), ("--set s3cret", "--set takes NAME=VALUE"),
    ("--set getInvoice.coupon=x", "matches no field or parameter of getInvoice"),
    ("--set amount=lots", "--set amount takes one value of the type integer"),
    ("--set coupon=@gone.txt", "gone.txt"), ("--set coupon={{env.UNSET}}", "--set coupon: "),
    ("--other-set tenant=globex", "there is no such user"),
    ("--other-user bob --other-set tenat=globex", 'did you mean "tenant"?')])
def test_a_bad_set_stops_the_run_before_any_request(aat, server, flags, message):
    run = InvoicingApi(aat, server).fuzz(*flags.split(), env=PASSWORDS, exit=2)

    assert message in run.stderr and "s3cret" not in run.output and not server.requests
