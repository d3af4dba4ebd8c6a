"""The secrets on the command line of `aat fuzz`, and those in the plans that fuzzing saves."""

import json

import pytest

from harness import Reply, free_port
from harness.described_api import DescribedApi, record
from leaks import HIDDEN, REPORTS, assert_no_leak

KEY, PASSWORD = "Kx7wq2mv9Tz4.Rb5nd8", "Pw9qzvLr7x3"
LONG_TOKEN = "Lg7" + "".join(f"{number:x}q" for number in range(4000, 4120))


@pytest.fixture
def api(aat, server):
    api = DescribedApi(aat, server)
    api.collection("/notes", "note")
    return api


@pytest.mark.parametrize("status, exit", [(200, 0), (404, 2)])
def test_the_specs_url_is_hidden(aat, api, make_server, status, exit):
    docs = make_server().route("GET /spec", Reply(status, json.dumps(api.document)))
    spec = docs.url.replace("://", f"://ann:{PASSWORD}@") + f"/spec?token={KEY}"

    run = aat("fuzz --fuzz-with syntax --save-project out/saved", spec, "--url", api.server.url,
              *REPORTS, exit=exit)

    assert docs.requests[0].query == {"token": KEY}
    assert_no_leak([KEY, PASSWORD], aat.cwd, run)


@pytest.mark.parametrize("url", ["ftp://bob:{}@127.0.0.1:{}", "http://bob:{}/x@127.0.0.1:{}",
                                 "http://bob:{}@127.0.0.1:{}"])
def test_a_url_that_fails_is_not_shown_whole(aat, api, url):
    run = api.fuzz("--url", url.format(PASSWORD, free_port()), exit=2)

    assert_no_leak([PASSWORD], aat.cwd, run)


def test_a_key_in_the_path_is_hidden_and_a_tenants_uuid_is_not(aat, server):
    key, tenant = "bot41:Qm7vX2kLp9wZr4tYb8Nc3sD", "3f2b8c1e-77aa-4d10-9b5e-0c1d2e3f4a5b"
    api = DescribedApi(aat, server, base=f"/{tenant}/{key}/v1")
    api.collection("/notes", "note")

    run = api.fuzz("--fuzz-with", "syntax", "--save-project", "out/saved", *REPORTS, exit=0)

    assert f"/{tenant}/{HIDDEN}/v1" in run.stdout + run.stderr
    assert_no_leak([key], aat.cwd, run)
    sent = len(server.requests)
    aat("run batch --quiet --manifest out/saved", env={"AAT_SECRET": key}, exit=0)
    assert server.requests[sent].path == f"/{tenant}/{key}/v1/notes"


def test_every_header_but_a_plain_one_is_hidden_and_a_short_value_hides_no_id(aat, api):
    api.on("GET /echo", name="echo")(lambda request: {"saw": request.header("X-Odd")})

    run = api.fuzz("--fuzz-with", "syntax", "-H", "X-Odd: plainword", "-H", "X-Debug: 1",
                   "-H", "Accept-Language: nb-NO, en", *REPORTS)

    headers = run.archive["steps"][0]["request"]["headers"]
    assert [headers[name] for name in ("X-Odd", "X-Debug", "Accept-Language")] == [
        HIDDEN, HIDDEN, "nb-NO, en"]
    assert not any(HIDDEN in step["request"]["url"]
                   for step in run.archive["steps"] if "abridged" not in step)
    assert_no_leak(["plainword"], aat.cwd, run)


def test_a_long_token_in_a_refusal_is_hidden_before_it_is_cut(aat, api):
    api.on("POST /exports", record("name"), name="createExport")(
        lambda request: Reply(400, {"message": f"{request.header('Authorization')} may not"}))

    run = api.fuzz("--fuzz-with", "syntax", "-H", f"Authorization: Bearer {LONG_TOKEN}", *REPORTS)

    assert_no_leak([LONG_TOKEN], aat.cwd, run)


def test_a_key_in_the_url_gets_the_auth_cases(aat, project, server):
    server.default = Reply(200)
    project.environment(query=f"key={KEY}")
    project.node("ping", "GET /ping")
    project.plan("p", ["ping"])

    aat("run plan p --fuzz ping --fuzz-with auth")

    assert "GET /ping" in server.lines


def test_a_saved_plan_reads_the_users_secrets_from_variables(aat, project, server):
    server.default = lambda request: 500 if b'"n": 0' in request.body else 200
    project.node("login", "POST /login", body='{"password": "{{password}}", "n": {{n}}}',
                 inputs={"password": "string", "n": {"type": "integer", "default": 1}})
    project.plan("p", [{"node": "login", "values": {"password": PASSWORD}}],
                 headers={"X-Signature": KEY})
    run = aat("run plan p --fuzz login --fuzz-case n.zero --fuzz-save out/saved", exit=1)
    original = server.requests[-1].raw

    again = aat("run plan", next(project.path.glob("out/saved/*")), exit=1,
                env={"AAT_LOGIN_PASSWORD": PASSWORD, "AAT_X_SIGNATURE": KEY})

    assert server.requests[-1].raw == original
    assert_no_leak([KEY, PASSWORD], project.path, run, again)


def test_no_case_shows_a_part_of_a_secret_input(aat, project, server):
    server.default = Reply(200)
    project.node("login", "POST /login", body='{"word": "{{word}}"}',
                 inputs={"word": {"type": "string", "secret": True, "default": LONG_TOKEN}})
    project.plan("p", ["login"])

    assert_no_leak([LONG_TOKEN], project.path, aat("run plan p --fuzz login --fuzz-with all"))
