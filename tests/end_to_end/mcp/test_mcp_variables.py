"""A plan that an assistant wrote reads only the variables that the project or the user names."""

import pytest

from harness import Reply, to_yaml

VARIABLES = {"CLOUD_KEY": "SECRET-cloud", "API_KEY": "SECRET-api", "DESK_NOTE": "SECRET-note"}


def variable(name):
    return {"source": "env", "var": name}


def plan(step=None, **keys):
    steps = [{"node": "join"}, {"node": "lend", **(step or {})}]
    return to_yaml({**keys, "execution": {"steps": steps}})


def oauth2(url, name):
    return {"type": "oauth2", "tokenUrl": f"{url}/token", "grantType": "client_credentials",
            "credentials": {"clientId": variable(name), "clientSecret": variable(name)}}


@pytest.fixture
def assistant(connect, library):
    library.environment(auth={"type": "bearer", "credentials": {"token": variable("API_KEY")}})
    library.layer("noted", {"lend.note": "{{env.DESK_NOTE}}"})
    return connect(env=VARIABLES)


@pytest.mark.parametrize("text, name", [
    (plan({"values": {"note": "{{ env.CLOUD_KEY }}"}}), "CLOUD_KEY"),
    (plan({"values": {"note": "{{env.API_KEY}}"}}), "API_KEY"),
    (plan({"assertions": [{"type": "predicate", "expr": 'due < "{{env.CLOUD_KEY}}"'}]}),
     "CLOUD_KEY"),
    (plan(headers={"X-Out": variable("CLOUD_KEY")}), "CLOUD_KEY"),
    (plan(auth={"type": "bearer", "credentials": {"token": variable("CLOUD_KEY")}}), "CLOUD_KEY"),
], ids=["value", "credential", "assertion", "header", "auth"])
def test_any_other_variable_is_refused_before_anything_is_sent(assistant, server, text, name):
    assistant.call("save_plan", name="peek", yaml=text)

    assert f"--allow-env {name}" in assistant.refusal("execute_plan", name="peek")
    assert server.requests == []


def test_the_environments_credential_goes_to_no_other_token_server(assistant, server, make_server):
    other = make_server()
    server.route("POST /token", {"access_token": "granted-1"})
    for name, url in (("far", other.url), ("near", server.url)):
        assistant.call("save_plan", name=name, yaml=plan(auth=oauth2(url, "API_KEY")))

    assert "token server" in assistant.refusal("execute_plan", name="far")
    assert "passed" in assistant.call("execute_plan", name="near")
    assert other.connections == 0


def test_a_variable_that_the_project_reads_is_sent_and_not_shown(assistant, server):
    assistant.call("save_plan", name="own", yaml=plan({"values": {"note": "{{env.DESK_NOTE}}"}}))

    assistant.call("execute_plan", name="own")
    assistant.call("inspect_archive", run_id="latest")

    assert server.received("*/loans")[0].json["note"] == "SECRET-note"
    assert "SECRET" not in str(assistant.transcript)


def test_a_login_shows_neither_its_password_nor_its_token(connect, library, server):
    server.route("POST /login", Reply(201, {"token": "SECRET-token-1"}))
    library.node("login", "POST /login", body='{"password": "{{word}}"}', inputs={"word": "string"})
    library.plan("in", [{"node": "login", "values": {"word": "SECRET-word"}}])
    assistant = connect()

    for tool in ("execute_plan", "load_plan"):
        assistant.call(tool, name="in")
    assistant.call("inspect_archive", run_id="latest")
    assistant.call("get_sample_response", node="login")

    assert server.requests[0].json == {"password": "SECRET-word"}
    assert "SECRET" not in str(assistant.transcript)
