"""Environment files: their two forms, choosing and merging, variables and the checks of auth."""

import pytest

from harness.problems import assert_problems


def literal(value):
    return {"source": "literal", "value": value}


def bearer(token):
    return {"type": "bearer", "credentials": {"token": literal(token)}}


@pytest.fixture
def ping(aat, project, server):
    """`ping(flags)` runs a plan of one step, and gives the request that arrived."""
    server.route("*", {})
    project.node("ping", "GET /ping")
    project.plan("ping", ["ping"])

    def run(flags="", **options):
        aat(f"run plan ping {flags}", exit=0, **options)
        return server.requests[-1]

    return run


@pytest.fixture
def several(project, server):
    """Writes a file of several environments, whose shared block points at the server."""
    def write(shared=(), include=None, **environments):
        project.write("env.yaml", {"shared": {"apiBaseUrl": server.url, **dict(shared)},
                                   "include": include, "environments": environments})
    return write


def test_the_single_form_has_a_name_a_url_and_no_variables(aat, project, server, ping):
    project.environment(apiBaseUrl=f"{server.url}/v2", headers={"X-Text": "${x}"}, notes="n",
                        environments={}, llm={"endpoint": "e", "model": "m", "provider": "p",
                                              "apiKey": {"source": "env", "var": "UNSET"}})
    project.manifest(defaultEnvironment="ignored")

    request = ping(env={"AAT_ENV_NAME": "ignored"})

    assert (request.path, request.header("X-Text")) == ("/v2/ping", "${x}")
    assert aat("env list", exit=0).stdout == f"Single environment: test ({server.url}/v2)\n"
    assert "--env needs a file of several" in aat("run plan ping --env test", exit=2).stderr
    assert "--var needs a file of several" in aat("run plan ping --var x=1", exit=2).stderr
    project.write("env.yaml", {"vars": {}, "extends": "other"})
    assert_problems(aat("validate", exit=1), 'key "vars"', 'key "extends"',
                    'needs the key "environment"', 'needs the key "apiBaseUrl"')


def test_the_sources_of_the_name_in_order_of_strength(aat, project, several, ping):
    names = ["flag", "variable", "named", "discovered", "default"]
    several(_base={}, **{name: {"headers": {"X-Env": name}} for name in names})
    choices = "(available: default, discovered, flag, named, variable)"
    assert choices in aat("run plan ping", exit=2).stderr
    assert choices in aat("run plan ping --env other", exit=2).stderr
    assert "abstract" in aat("run plan ping --env _base", exit=2).stderr
    project.manifest(defaultEnvironment="default")
    project.write("named.yaml", {"environment": "named"})
    project.write(".aat-overrides.yaml", {"environment": "discovered"})
    variable = {"AAT_ENV_NAME": "variable"}

    requests = [ping("--overlay named.yaml --env flag", env=variable),
                ping("--overlay named.yaml", env=variable), ping("--overlay named.yaml"), ping(),
                ping("--no-auto-overrides")]

    assert [request.header("X-Env") for request in requests] == names


def test_includes_lie_on_top_in_order(aat, project, several, ping):
    def headers(value, *names):
        return {"headers": dict.fromkeys(names, value)}

    several(headers("shared", "A", "B"), ["more/one.yaml", "two.yaml"],
            _parent=headers("parent", "P"), dev={"extends": "_parent", **headers("dev", "C", "D")})
    project.write("more/one.yaml", {"shared": headers("one", "B", "C"), "environments": {
        "dev": headers("one", "D", "E"), "added": {}}})
    project.write("two.yaml", {"environments": {"dev": headers("two", "E")}})

    request = ping("--env dev")

    assert [request.header(name) for name in "ABCDEP"] == [
        "shared", "one", "dev", "one", "two", "parent"]
    assert ping("--env added").header("C") == "one"
    project.write("two.yaml", {"include": ["more/one.yaml"]})
    (project.path / "more/one.yaml").unlink()
    assert_problems(aat("validate", exit=1), '"more/one.yaml" does not exist', "cannot include")


def test_how_each_key_merges(aat, project, server, several, ping):
    key = {"type": "apikey", "headerName": "X-Key", "valuePrefix": "p-",
           "credentials": {"key": literal("k")}}
    several({"headers": {"A": "shared", "B": "shared"}, "auth": key, "extends": "ignored",
             "values": {"ONE": "shared", "TWO": "shared"},
             "settings": {"oasValidation": "strict"},
             "overrides": [{"match": "ping", "values": {"a": "shared", "b": "shared"}}]},
            _root={"headers": {"B": "root", "C": "root"}, "apiBaseUrl": f"{server.url}/root"},
            _middle={"extends": "_root", "headers": {"C": "middle"}, "auth": bearer("t")},
            leaf={"extends": "_middle", "apiBaseUrl": "", "headers": {"A": None},
                  "values": {"TWO": "leaf"}, "settings": {"oasValidation": "",
                                                          "requestTimeout": "1m30s"},
                  "overrides": [{"match": "ping", "values": {"b": "leaf"}}]})
    project.write("spec.yaml", {"openapi": "3.0.0", "paths": {}})
    project.graph(oas="spec.yaml")
    project.node("ping", "GET /{{a}}/{{b}}/{{c}}", inputs={
        name: {"type": "string", "default": "{{env.ONE}}-{{env.TWO}}"} for name in "abc"})

    run = aat("run plan ping --env leaf", exit=0)

    request, = server.requests
    assert request.path == "/root/shared/leaf/shared-leaf"
    assert [request.header(name) for name in ("A", "B", "C", "X-Key", "Authorization")] == [
        "shared", "root", "middle", None, "Bearer t"]
    assert run.archive["metadata"]["oasValidation"] == "strict"


def test_a_run_checks_its_own_environment_and_validation_all(aat, server, several, ping):
    broken = {"orphan": {"extends": "godo"}, "loop": {"extends": "_loop"},
              "_loop": {"extends": "loop"}, "open": {"apiBaseUrl": "${host}"},
              "grpc": {"apiBaseUrl": "grpc://127.0.0.1:1/path"}, "_abstract": {"notes": "${x}"}}
    several(good={}, **broken)

    ping("--env good")
    assert_problems(aat("validate", exit=1), '"orphan".*"godo".*did you mean "good"',
                    "loop -> _loop -> loop", r'"open".*\$\{host\} has no value', '"grpc"')
    lines = aat("env list", exit=0).stdout.splitlines()
    assert lines[0] == f"  good         {server.url}"
    assert [line.split()[0] for line in lines[1:] if "(error: " in line] == [
        "grpc", "loop", "open", "orphan"]
    several(good={}, _unused={"header": {}})
    assert 'unknown key "header"' in aat("run plan ping --env good", exit=2).stderr


def test_a_flaw_that_environments_share_is_told_once(aat, several):
    several({"auth": {"type": "baerer"}}, a={}, b={}, c={"auth": {"type": "none"}})

    run = aat("validate", exit=1)

    assert_problems(run, 'in environment "a": unknown type')
    assert "note: these do not load: a, b\n" in run.stdout


def test_variables_fill_every_string_and_flags_beat_them(aat, project, server, several, ping):
    several(_parent={"headers": {"A": "${a}${a}", "B": "<${b}>", "C": "${c}", "D": "$a ${1} ${}"},
                     "auth": bearer("${token}"), "settings": {"minRequestInterval": "${pace}"},
                     "values": {"${a}": "key"},
                     "overrides": [{"match": "${node}", "values": {"x": [{"deep": "${a}"}]}}]},
            dev={"extends": "_parent", "vars": {"a": 7, "b": "file", "c": "file", "token": "t",
                                                "pace": "0s", "node": "ping", "spare": "${no}"}})
    project.node("ping", "POST /", body="{{x}}", inputs={"x": {"type": "any", "default": 1}})

    request = ping("--env dev --var b=first --var b= --var c=x=y,z")

    assert [request.header(name) for name in "ABCD"] == ["77", "<>", "x=y,z", "$a ${1} ${}"]
    assert request.header("Authorization") == "Bearer t"
    assert request.json == [{"deep": "7"}]


def test_variables_take_one_pass_and_must_be_known(aat, several, ping):
    several(dev={"headers": {"A": "${a} ${HOME} ${other}"}, "vars": {"a": "${b}", "b": "x"}},
            elsewhere={"notes": "${mentioned}"})

    assert_problems(aat("run plan ping --env dev --var mentioned=1", exit=2),
                    r"\$\{b\} has no value.*not expanded", r"\$\{HOME\}", r"\$\{other\}")
    for command in ("run plan ping --env dev", "validate"):
        assert 'did you mean "other"' in aat(f"{command} --var ohter=1", exit=2).stderr
    assert "KEY=VALUE" in aat("validate --var other", exit=2).stderr
    aat("validate --var a=1 --var HOME=2 --var other=3 --var mentioned=4", exit=0)


def test_an_env_expression_reads_the_process_then_the_values(aat, project, ping):
    project.node("ping", "GET /{{x}}", inputs={"x": {"type": "string", "default": "{{env.KEY}}"}})
    project.environment(values={"KEY": "file"})

    assert ping(env={"KEY": "process"}).path == "/process"
    assert ping(env={"KEY": ""}).path == "/file"
    project.environment(values={"KEY": ""})
    assert "KEY" in aat("run plan ping", exit=2).step("ping")["error"]
    project.node("ping", "GET /{{env.KEY}}")
    assert "env.KEY" in aat("run plan ping", env={"KEY": "process"}, exit=2).output


def test_loading_checks_that_auth_is_complete(aat, several):
    client = {"clientId": literal(""), "clientSecret": literal(""), "extra": literal("")}
    oauth = {"type": "oauth2", "tokenUrl": "http://127.0.0.1:1/", "credentials": client}
    several(key={"auth": {"type": "apikey"}}, bearer={"auth": {"type": "bearer"}},
            password={"auth": oauth}, machine={"auth": {**oauth, "grantType": "anything"}},
            prefix={"auth": {**bearer("t"), "valuePrefix": "x"}}, typo={"auth": {"type": "baerer"}},
            unread={"auth": {"type": "bearer",
                             "credentials": {"token": {"source": "env", "var": "UNSET"}}}})

    assert_problems(aat("validate", exit=1), '"key".*headerName', '"key".*credentials.key',
                    '"bearer".*credentials.token', '"password".*credentials.username',
                    '"password".*credentials.password', '"prefix".*only with apikey',
                    '"typo".*did you mean "bearer"')


def test_a_bare_secret_is_refused_without_being_shown(aat, project):
    project.environment(auth={"type": "bearer", "credentials": {"token": "hunter2hunter2"}})

    run = aat("validate", exit=1)

    assert_problems(run, r"env.yaml:6:12: .*must be a secret reference")
    assert "hunter2" not in run.output


def test_an_error_beside_a_secret_does_not_show_its_line(aat, project):
    project.write("env.yaml", """
        environment: test
        apiBaseUrl: http://127.0.0.1:1
        auth: {type: baerer, credentials: {token: {source: literal, value: hunter2hunter2}}}
        llm:
          apiKey: {source: literal, valeu: hunter2hunter2}
        """)

    run = aat("validate", exit=1)

    assert_problems(run, 'env.yaml:3:14: .*"bearer"', 'env.yaml:5:29: .*"value"')
    assert "hunter2" not in run.output


def test_the_sources_of_auth_in_order_of_strength(project, ping):
    project.environment(auth={"type": "apikey", "headerName": "X-Key",
                              "credentials": {"key": literal("environment")}})
    project.write("named.yaml", {"auth": bearer("named")})
    project.write("aat-overrides.yaml", {"auth": bearer("discovered")})

    requests = [ping("--no-auto-overrides"), ping(), ping("--overlay named.yaml")]
    project.plan("ping", ["ping"], auth=bearer("plan"))
    requests.append(ping("--overlay named.yaml"))

    assert [(request.header("X-Key"), request.header("Authorization")) for request in requests] == [
        ("environment", None), (None, "Bearer discovered"), (None, "Bearer named"),
        (None, "Bearer plan")]


def test_settings_and_tls_are_checked(aat, several):
    def settings(**keys):
        return {"settings": keys}

    several(mode=settings(oasValidation="warn"), bare=settings(minRequestInterval=250),
            negative=settings(minRequestInterval="-1s"), off=settings(minRequestInterval=""),
            fine=settings(minRequestInterval="1h0.5m250us"),
            half={"grpc": {"tls": {"certFile": "c.pem"}}})

    assert_problems(aat("validate", exit=1), '"mode".*auto, off, strict', '"bare".*its unit',
                    '"negative".*a duration', '"half".*both certFile and keyFile')
    several(old=settings(maxRunDuration="1m", defaultRetries=1, archiveFormat="json"))
    assert_problems(aat("validate", exit=1), *["is obsolete"] * 3)


def test_the_openapi_setting_and_the_flag_that_replaces_it(aat, project, ping):
    project.write("spec.yaml", {"openapi": "3.0.0", "paths": {"/ping": {"get": {
        "operationId": "ping", "responses": {"200": {"description": "d", "content": {
            "application/json": {"schema": {"type": "array"}}}}}}}}})
    project.graph(oas="spec.yaml")
    project.node("ping", "GET /ping", oas={"operationId": "ping"})

    assert "OAS: 1 warning" in aat("run plan ping", exit=0).stdout
    project.environment(settings={"oasValidation": "strict"})
    aat("run plan ping", exit=1)
    project.write("spec.yaml", "[")
    assert "spec.yaml" in aat("run plan ping", exit=2).stderr
    assert "spec.yaml" in aat("run plan ping --oas-validate auto", exit=0).stderr
    assert aat("run plan ping --oas-validate off", exit=0).stderr == ""


def test_strict_fails_a_cleanup_step_but_not_its_chain(aat, project, server, ping):
    project.write("spec.yaml", {"openapi": "3.0.0", "paths": {"/undo": {"get": {
        "operationId": "undo", "responses": {"204": {"description": "d"}}}}}})
    project.graph(oas="spec.yaml")
    project.environment(settings={"oasValidation": "strict"})
    project.node("purge", "GET /purge")
    project.node("undo", "GET /undo", oas={"operationId": "undo"}, cleanup="purge")
    project.node("ping", "GET /ping", cleanup="undo")

    run = aat("run plan ping --json", exit=0)

    assert [step["passed"] for step in run.json["cleanup"]] == [False, True]
    assert server.lines == ["GET /ping", "GET /undo", "GET /purge"]


def test_the_llm_key_is_redacted_though_nothing_uses_it(aat, project, server, ping):
    server.route("*", {"echo": "the llm-key-1234"})
    project.environment(llm={"apiKey": literal("llm-key-1234")})

    assert aat("run plan ping", exit=0).step("ping")["response"]["body"] == {
        "echo": "the [REDACTED]"}
