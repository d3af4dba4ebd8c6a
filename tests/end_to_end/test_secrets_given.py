"""What the user gives in a header, a URL, a cookie or an input reaches the API and nothing else."""

import html
import json
import re
import stat
import subprocess
import urllib.parse

import pytest

from harness import HANG, Reply
from harness.described_api import NUMBER, DescribedApi, record, refuse
from leaks import HIDDEN, REPORTS, assert_no_leak, basic

PASSWORD, KEY = "Pw9-qzv/Lr@7x", "Kx7wq2mv9Tz4"
ESCAPED = urllib.parse.quote(PASSWORD, safe="")
LONG_TOKEN = "Lg7" + "".join(f"{number:x}q" for number in range(4000, 4120))


def with_user(url, userinfo):
    return url.replace("://", f"://{userinfo}@")


def run_everywhere(aat, plan, *flags, exit, **options):
    return [aat(f"run plan {plan}", *flags, *REPORTS, "--dump-state", "out/state.json", exit=exit,
                **options),
            aat(f"run plan {plan} --json", *flags, exit=exit, **options),
            aat(f"run batch {plan}", *flags, exit=exit, **options)]


def test_a_password_and_key_in_the_url_authenticate_and_are_saved_as_variables(aat, server):
    api = DescribedApi(aat, server, "/v1")
    api.collection("/notes", "note")

    @api.on("GET /search", query={"limit": NUMBER})
    def search(request):
        return Reply(500, {"error": f"{request.line} {PASSWORD}"}) if int(
            request.query["limit"]) < 0 else []

    def is_known(request):
        return (request.header("Authorization") == basic(f"bob:{PASSWORD}")
                and request.query.get("key") == KEY and request.query.get("v") == "2")

    server.default = lambda request: api.answer(request) if is_known(request) else refuse(401, "?")
    (aat.cwd / "openapi.json").write_text(json.dumps(api.document))
    url = with_user(server.url, f"bob:{ESCAPED}") + f"/v1?key={KEY}&v=2"

    run = aat("fuzz openapi.json --seed 1 --fuzz-with fields --save-project out/saved --url", url,
              *REPORTS)

    assert run.exit == 1 and "v=2" in run.stdout and "bob:" in run.stdout
    assert_no_leak([PASSWORD, ESCAPED, KEY, basic(f"bob:{PASSWORD}")[6:]], aat.cwd, run)
    variables = {"AAT_URL_PASSWORD": ESCAPED, "AAT_QUERY_KEY": KEY}
    subprocess.run(["sh", "-c", re.search("resend: (.*)", run.stdout)[1]], check=True, timeout=30,
                   env={**aat.env, **variables}, capture_output=True)
    assert server.requests[-1].path == "/v1/search"
    aat("validate --strict --manifest out/saved", exit=0)
    unset = aat("run batch --manifest out/saved", exit=2)
    assert all(name in unset.stderr for name in variables)
    again = aat("run batch --manifest out/saved", env=variables, exit=0)
    assert all(map(is_known, server.requests))
    assert_no_leak([PASSWORD, ESCAPED, KEY], aat.cwd, again)


def test_a_saved_project_reads_every_header_but_a_plain_one_from_a_variable(aat, server):
    api = DescribedApi(aat, server)
    api.collection("/notes", "note")
    given = {"X-Signature": KEY, "X-Odd": "Zq81-odd-one", "X-Tenant": "blue",
             "Accept-Language": "nb-NO, en"}
    flags = [word for pair in given.items() for word in ("-H", ": ".join(pair))]
    survey = api.survey("--save-project", "out/saved", *flags)
    saved = (aat.cwd / "out/saved/env.yaml").read_text()
    assert "nb-NO" in saved and "blue" not in saved

    again = aat("run plan --manifest out/saved", next(aat.cwd.glob("out/saved/plans/*")), exit=0,
                env={"AAT_X_SIGNATURE": KEY, "AAT_X_ODD": given["X-Odd"], "AAT_X_TENANT": "blue"})

    assert all(request.header(name) == given[name] for request in server.requests for name in given)
    shown = again.archive["steps"][0]["request"]["headers"]
    assert [shown[name] for name in given] == [HIDDEN, HIDDEN, HIDDEN, "nb-NO, en"]
    assert_no_leak([KEY, given["X-Odd"]], aat.cwd, survey.run, again)


def test_the_urls_of_an_environment_are_hidden(aat, project, server):
    server.default = lambda request: Reply(500, {"saw": request.line + PASSWORD})
    project.environment(apiBaseUrl=with_user(server.url, f"bob:{ESCAPED}") + f"?sig={KEY}")
    project.node("ping", "GET /ping")
    project.plan("p", ["ping"])

    runs = run_everywhere(aat, "p", exit=1)
    override = f"ping={with_user(server.url, 'ann:pw1')}"
    runs += run_everywhere(aat, "p", "--override", override, exit=1)

    assert server.requests[0].header("Authorization") == basic(f"bob:{PASSWORD}")
    assert server.requests[-1].header("Authorization") == basic("ann:pw1")
    assert_no_leak([PASSWORD, ESCAPED, KEY, ":pw1"], project.path, *runs, aat("env list", exit=0))


def test_the_environments_query_joins_a_templates_and_wins_over_it(aat, project, server):
    server.default = Reply(200)
    project.environment(query=f"key={KEY}")
    project.node("bare", "GET /a")
    project.node("own", "GET /b?key=invented&page=2")
    project.plan("p", ["bare", "own"])

    aat("run plan p", exit=0)

    assert server.lines == [f"GET /a?key={KEY}", f"GET /b?page=2&key={KEY}"]


def test_a_case_without_the_credential_has_none_in_its_url_either(aat, project, server):
    server.default = Reply(200)
    project.environment(apiBaseUrl=with_user(server.url, f"bob:{ESCAPED}"), query=f"key={KEY}&v=2",
                        headers={"Private-Token": LONG_TOKEN})
    project.node("ping", "GET /ping")
    project.plan("p", ["ping"])

    aat("run plan p --fuzz ping --fuzz-with auth")

    wrong = "aat-fuzz-wrong-credential"
    assert {(request.line, request.header("Authorization"), request.header("Private-Token"))
            for request in server.requests} == {
        (f"GET /ping?key={KEY}&v=2", basic(f"bob:{PASSWORD}"), LONG_TOKEN),
        ("GET /ping?v=2", None, None),
        (f"GET /ping?key={wrong}&v=2", basic(f"aat-fuzz:{wrong}"), wrong)}


@pytest.mark.parametrize("header, value, secret", [
    ("Authorization", f"Bearer {LONG_TOKEN}", LONG_TOKEN),
    ("Authorization", basic(f"bob:{PASSWORD}"), PASSWORD),
    ("Authorization", basic("bob:hunter2"), "hunter2"),
    ("Authorization", basic(f"{KEY}:"), KEY),
    ("Cookie", f"theme=dark; sid={KEY}; lang=en", KEY),
    ("X-Signature", 'Qm<1>&"two words"', 'Qm<1>&"two words"'),
    ("X-Unheard-Of", KEY, KEY),
], ids=["long", "basic", "short", "key-as-user", "cookie", "escaped", "unlisted"])
@pytest.mark.parametrize("padding", [0, 25, 185])
def test_an_echo_is_hidden_however_it_is_cut(aat, project, server, header, value, secret, padding):
    spellings = [secret, urllib.parse.quote(secret), html.escape(secret), secret.encode().hex()]
    echo = "." * padding + " " + " ".join(spellings) + " dark"
    server.route("GET /json", {"said": echo}).route("GET /text", Reply(200, echo))
    project.environment(headers={header: value})
    project.node("json", "GET /json")
    project.node("text", "GET /text", outputs={"id": "string"})
    project.plan("p", [{"node": "json", "assertions": [
        {"type": "fieldEquals", "path": "said", "value": "other"},
        {"type": "predicate", "expr": "said > 1"}]}])
    project.plan("q", ["text"])

    runs = [aat("run plan p", *REPORTS, exit=1), aat("run plan q --json", exit=2)]

    assert server.requests[0].header(header) == value
    assert runs[0].step("json")["response"]["body"]["said"].endswith(" dark")
    assert_no_leak(spellings[:3 if len(secret) < 8 else 4], project.path, *runs)


def test_inputs_are_hidden_by_mark_name_or_place(aat, project, server):
    server.default = lambda request: Reply(500, {"saw": request.line + request.text})
    secrets = {"answer": "my first cat", "password": "hunter2", "stamp": KEY, "pin": 4711}
    project.node("send", "POST /send?user={{user}}&client_secret=Tq5written9in",
                 headers={"X-Api-Token": "{{stamp}}", "Content-Type": "application/json"},
                 body='{"a": "{{answer}}", "p": "{{password}}", "n": {{pin}}, "r": "{{region}}"}',
                 inputs={"answer": {"type": "string", "secret": True}, "password": "string",
                         "stamp": "string", "user": "string",
                         "pin": {"type": "integer", "secret": True},
                         "region": {"type": "string", "secret": True, "default": "{{env.WHERE}}"}})
    project.plan("p", [{"node": "send", "values": {**secrets, "user": "ann-the-user"}}])

    runs = run_everywhere(aat, "p", env={"WHERE": "far-far-away"}, exit=1)

    assert server.requests[0].json == {"a": "my first cat", "p": "hunter2", "n": 4711,
                                       "r": "far-far-away"}
    assert runs[0].step("send")["inputs"] == {
        **dict.fromkeys([*secrets, "region"], HIDDEN), "user": "ann-the-user"}
    assert_no_leak(["my first cat", "hunter2", KEY, ": 4711", ":4711,", "far-far-away",
                    "Tq5written9in"], project.path, *runs)


def test_a_case_that_cuts_the_body_short_shows_no_part_of_a_secret(aat, project, server):
    server.default = Reply(200)
    project.node("login", "POST /login", body='{"password": "{{word}}"}',
                 inputs={"word": {"type": "string", "default": LONG_TOKEN}})
    project.plan("p", ["login"])

    run = aat("run plan p --fuzz login --fuzz-with syntax")

    assert f'{{"password": "{LONG_TOKEN}' in [request.text for request in server.requests]
    assert_no_leak([LONG_TOKEN], project.path, run)


def test_a_plans_header_may_be_read_from_a_variable(aat, project, server):
    server.default = lambda request: {"saw": request.header("X-Odd")}
    project.node("ping", "GET /ping")
    project.plan("p", ["ping"],
                 headers={"X-Odd": {"source": "env", "var": "ODD"}, "X-Side": "left"})

    assert '"ODD" is not set' in aat("run plan p", exit=2).stderr and server.requests == []
    run = aat("run plan p", env={"ODD": "plainword"}, exit=0)

    assert server.requests[0].header("X-Odd") == "plainword"
    assert run.step("ping")["request"]["headers"] == {"X-Odd": HIDDEN, "X-Side": "left"}
    assert run.archive["metadata"]["plan"]["headers"]["X-Odd"]["var"] == "ODD"
    assert_no_leak(["plainword"], project.path, run)


def open_to_others(root):
    return [path for path in (root, *root.rglob("*")) if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_only_its_owner_can_read_an_archive(aat, project, server):
    api = DescribedApi(aat, server)
    api.collection("/notes", "note")
    api.on("POST /broken", record("name"), name="createBroken")(lambda request: 500)
    project.node("ping", "POST /broken")
    project.plan("p", ["ping"])

    aat("run batch", umask=0, exit=1)
    api.fuzz("--fuzz-with", "syntax", umask=0, exit=1)
    for command in ("export latest one.aar", "import one.aar", "run rebuild-summaries"):
        aat(command, umask=0, exit=0)
    server.route("GET /slow", HANG)
    project.node("ping", "GET /slow")
    running = aat.start("run plan p", umask=0)
    server.wait_for("GET /slow")
    running.process.kill()
    running.process.communicate()

    names = {path.name for path in (aat.cwd / "_output").rglob("*")}
    assert {"batch.json", "archive.json", "env.yaml", "journal.jsonl", "one"} <= names
    assert open_to_others(aat.cwd / "_output") + open_to_others(aat.cwd / "one.aar") == []
