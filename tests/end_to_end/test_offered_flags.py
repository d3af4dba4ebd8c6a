"""Every flag that a command's help offers works with that command, with each of its choices."""

import re
import shlex
import signal

import pytest

from harness import free_port
from specs import INTEGER, document, operation, parameter

# What each command needs in order to run at all.
ARGUMENTS = {
    "run plan": "p --fuzz get", "run batch": "--fuzz get", "run show": "latest",
    "fuzz": "openapi.yaml --url {url} --fuzz-requests 12", "generate": "--oas openapi.yaml "
    "--output-graph new/{n}.yaml --output-templates new/{n}", "report": "latest --report har=r.har",
    "export": "latest", "import": "run.aar --name n{n}", "web": "--port {port}",
    "web view": "latest --port {port}", "completion": "bash",
    "serve": "--api-port 0 --pay-port 0 --grpc-port 0", "init": "new/{n}",
    "replay": "{cause} {run}", "sync": "--oas openapi.yaml --check",
}
SERVERS = {"web", "web view", "serve"}

# A value that suits a flag: by command and name, else by name, else by the help's placeholder.
VALUES = {
    "docs generate --output": "docs{n}", "generate --path": "/things",
    "sync --path": "/things", "run show --path": "id",
    "--manifest": ".", "--graph": "graph.yaml", "--templates": "templates", "--oas": "openapi.yaml",
    "--domain": "domain.yaml", "--env-config": "env.yaml", "--env": "test", "--var": "host={url}",
    "--override": "get={url}", "--overlay": "overlay.yaml", "--plan": "plans/p.yaml",
    "--layer": "few", "--layer-group": "few", "--node-docs": "templates", "--persona": "test",
    "--output": "_output/runs", "--url": "{url}", "--header": "X-A: b", "--other-header": "X-A: c",
    "--exclude": "other", "--fuzz-with": "fields", "--fuzz-mode": "negative", "--shard": "1/1",
    "--fuzz-input": "n", "--fuzz-case": "n.wrong-type", "--fuzz-fail": "server-error",
    "--fuzz-baseline": "known.json", "--fuzz-requests": "12", "--report": "junit=r.xml",
    "--rate": "1000", "--host": "127.0.0.1", "--name": "m{n}", "--title": "Title",
    "--auth-command": "pwd", **dict.fromkeys(("--cacert", "--cert", "--key"), "env.yaml"),
    "--config": "env.yaml", "--set": "n=1", "--other-set": "n=2", "--learn-from": "known.yaml",
    "--user": "ann", "--other-user": "bob",
    "--fuzz-ignore": "race", "--server-log": "env.yaml",
    "--example": "grpc-payments", "SHARE": "1%", "--allow-env": "HOME", "PORT": "{port}",
    "N": "1", "FACTOR": "0", "DURATION": "20s", "FILE": "new/{n}.out", "DIR": "new/{n}.d",
    **dict.fromkeys(("STEP", "STEPS", "ID", "OPERATIONS"), "get"),
}
# The flags that only adjust another.
COMPANIONS = {
    "--dump-state-secrets": "--dump-state s.json", "--fuzz-save-all": "--fuzz-save saved",
    "--fuzz-baseline-update": "--fuzz-baseline known.json", "--compact": "--json",
    "--fuzz-baseline": "--fuzz-baseline-update", "--unfed": "--plan plans/p.yaml",
    "replay --env-config": "--env test", "--key": "--cert env.yaml",
    "--other-set": "--other-user bob", "fuzz --env": "--config env.yaml",
    "fuzz --var": "--config env.yaml",
    "run show --iteration": "--step poll",
    **dict.fromkeys(
        [f"run show --{part}" for part in "request response inputs outputs resolutions path shape "
         "curl max-bytes".split()], "--step get"),
}


def offered(text):
    """Each flag of a help text, with its placeholder and its choices."""
    for flag, placeholder, words in re.findall(
            r"^  (?:-\w, )?(--[a-z-]+)(?: (\S+))?(.*(?:\n {5,}.*)*)", text, re.MULTILINE):
        choices = re.search(r"\(((?!comma-)[a-z-]+(?:, [a-z-]+)+)[;)]", " ".join(words.split()))
        yield flag, placeholder, choices[1].split(", ") if choices else None


@pytest.fixture
def everything(aat, project, server):
    """A project with one of each file that a flag can name, a run, and that run exported.
    Gives the IDs of a cause and of its run."""
    server.default = {"id": 1}
    project.write("openapi.yaml", document({
        "/things": {"get": operation("get", parameter("n", "query", INTEGER, required=True))},
        "/other": {"get": operation("other")}}))
    project.write("env.yaml", {"environments": {"test": {
        "vars": {"host": server.url}, "apiBaseUrl": "${host}"}}})
    project.manifest(defaultEnvironment="test", archives="_output/runs")
    project.write("known.yaml", {"arazzo": "1.0.1",
                                 "workflows": [{"steps": [{"operationId": "get"}]}]})
    project.write("overlay.yaml", {"overrides": []})
    project.domain({"valuePools": {"few": {"description": "Few", "type": "string",
                                           "values": ["a"]}}})
    project.node("get", "GET /things?n={{n}}", inputs={"n": {"type": "integer", "default": 1}},
                 outputs={"id": "integer"}, body="{}")
    project.layer("few", {"n": 2})
    project.plan("p", ["get", {"id": "poll", "node": "get", "repeat": {"until": "id == 1"}}])
    fuzzed = aat("run plan p --fuzz get --fuzz-with syntax --fuzz-case n.wrong-type --json")
    aat("run plan p", exit=0)
    aat("export latest run.aar", exit=0)
    return {"cause": fuzzed.json["causes"][0]["id"], "run": fuzzed.archive_path.parent.name}


def attempt(aat, program, command, words):
    """The result of a command; a server is interrupted once it has said that it listens."""
    running = aat.start(command.split() + words, program=program, env={
        "PATH": "", "AAT_PASSWORD": "pass-one", "AAT_OTHER_PASSWORD": "pass-two"})
    if command in SERVERS and running.process.stdout.readline():
        running.process.send_signal(signal.SIGINT)
    return running.finish(stdin="")


@pytest.mark.parametrize("program", ["aat", "aat-sandbox"])
def test_no_command_refuses_a_flag_that_its_help_offers(aat, server, everything, program):
    refused, tried = [], 0
    for command in aat.commands(program):
        def pick(table, flag, placeholder=None):
            return table.get(f"{command} {flag}") or table.get(flag) or table.get(placeholder)

        for flag, placeholder, choices in offered(aat(f"{command} --help", program=program).stdout):
            for value in choices or [pick(VALUES, flag, placeholder) if placeholder else None]:
                assert value or not placeholder, f"VALUES lacks `{command} {flag} {placeholder}`"
                base = "p" if flag == "--no-fuzz" and command == "run plan" else (
                    "" if flag == "--no-fuzz" else ARGUMENTS.get(command, ""))
                words = shlex.split(f"{base} {pick(COMPANIONS, flag) or ''} {flag}")
                tried += 1
                run = attempt(aat, program, command, [
                    word.format(url=server.url, port=free_port(), n=tried, **everything)
                    for word in words + ([value] if value else [])])
                if run.exit == 2:
                    refused.append(f"{shlex.join(run.command[1:])}: {run.stderr}")
    assert tried >= 5 and refused == [], "\n".join(refused)


@pytest.mark.parametrize("line, reason", [
    ("fuzz openapi.yaml --url http://127.0.0.1:1 --fuzz-list", "--save-project"),
    ("run batch --fuzz-list", "aat run plan"), ("mcp serve --http", "stdio")])
def test_a_flag_that_is_not_offered_is_still_explained(aat, line, reason):
    assert line.split()[-1] not in aat(f"{line} --help", exit=0).stdout
    assert reason in aat(line, exit=2).stderr
