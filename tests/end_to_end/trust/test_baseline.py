"""A baseline excuses only what it lists, and forgets a cause only on evidence."""

import json

import pytest

from harness import Reply
from harness.described_api import refuse
from trusting import TOKEN, add_resource, fuzz, guard, operations, require_token


class Known:
    """Notes and tags, with a fault in editNote that is in the baseline."""

    def __init__(self, api):
        self.api, self.file = api, api.aat.cwd / "known.json"
        self.faulty, self.obstacle = True, lambda request: None
        require_token(api)
        self.notes = add_resource(api, "note")
        add_resource(api, "tag")
        guard(api, lambda request: self.obstacle(request) or self.fault(request))
        self.run("--fuzz-baseline-update", exit=0)
        self.ids = self.listed()
        assert self.ids

    @staticmethod
    def is_trigger(request):
        return request.line.startswith("PATCH /notes/") and b"null" in request.body

    def fault(self, request):
        return (self.faulty and self.is_trigger(request)
                and request.path.removeprefix("/notes/") in self.notes and refuse(500, "no text"))

    def run(self, *flags, **options):
        __tracebackhide__ = True
        return fuzz(self.api, "-H", TOKEN, "--fuzz-with", "fields", "--fuzz-baseline", self.file,
                    *flags, requests=1500, **options)

    def read(self):
        return json.loads(self.file.read_text())

    def listed(self):
        return [entry["id"] for entry in self.read()["causes"]]

    def annotate(self, **keys):
        document = self.read()
        for entry in document["causes"]:
            entry.update(keys)
        self.file.write_text(json.dumps(document))


@pytest.fixture
def known(api):
    return Known(api)


def test_a_cause_whose_case_was_sent_again_and_passed_is_fixed_and_dropped(known):
    known.faulty = False

    run = known.run("--fuzz-baseline-update", exit=0)

    assert len(run.json["fixed_causes"]) == len(known.ids)
    assert known.listed() == []


@pytest.mark.parametrize("answer", [
    refuse(401, "token expired"), refuse(429, "slow down"),
    Reply(302, headers={"Location": "/login"})], ids=["401", "429", "302"])
@pytest.mark.parametrize("lasting", [True, False], ids=["from-then-on", "that-case"])
def test_a_cause_whose_case_was_turned_away_is_not_fixed(known, answer, lasting):
    met = []

    def obstacle(request):
        if known.is_trigger(request) or (met and lasting):
            met.append(request)
            return answer

    known.api.server.route("/login", Reply(200, "<form>", {"Content-Type": "text/html"}))
    known.obstacle = obstacle
    before = known.read()

    run = known.run("--fuzz-baseline-update")

    assert met and "fixed_causes" not in run.json
    assert known.listed() == known.ids
    assert known.read()["reached"] == before["reached"]


def test_a_cause_whose_operation_is_no_longer_reached_is_not_fixed(known):
    known.obstacle = lambda request: request.line == "POST /notes" and refuse(400, "no")

    run = known.run("--fuzz-baseline-update")

    assert "fixed_causes" not in run.json
    assert known.listed() == known.ids


def test_a_plans_cause_is_not_fixed_by_an_expired_token(aat, server, project):
    project.node("add", "POST /notes", body='{"size": {{size}}}',
                 inputs={"size": {"type": "integer", "default": 3}})
    project.plan("p", ["add"])
    command = "run plan p --fuzz add --json --fuzz-baseline known.json --fuzz-baseline-update"
    server.route("POST /notes", lambda request: 500 if b"null" in request.body else 201)
    aat(command, exit=0)
    before = json.loads((aat.cwd / "known.json").read_text())["causes"]
    server.route("POST /notes", 201, refuse(401, "token expired"))

    run = aat(command)

    assert "fixed_causes" not in run.json
    assert json.loads((aat.cwd / "known.json").read_text())["causes"] == before != []


def test_losing_an_operation_fails_the_run_until_the_baseline_is_updated(known):
    assert set(known.read()["reached"]) == operations(known.run(exit=0), "reached")
    known.obstacle = lambda request: request.line.startswith("PATCH /tags/") and refuse(409, "no")

    run = known.run(exit=1)

    assert run.json["outcome"] == "failed" and "editTag" in run.json["error"]
    known.run("--fuzz-baseline-update")
    assert "editTag" not in known.read()["reached"]
    known.run(exit=0)


@pytest.mark.parametrize("flags", [["--exclude", "editTag"], ["--include", "editNote"]],
                         ids=["exclude", "include"])
def test_an_operation_that_the_user_left_out_is_not_lost(known, flags):
    known.run(*flags, exit=0)
    known.run(*flags, "--fuzz-baseline-update", exit=0)

    assert "editTag" in known.read()["reached"]


def test_a_baseline_without_reach_still_excuses_its_causes(known):
    known.file.write_text(json.dumps({"causes": known.read()["causes"]}))

    assert all(cause["known"] for cause in known.run(exit=0).json["causes"]
               if cause["finding"] == "server-error")


def test_an_entrys_reason_and_date_outlast_an_update(known):
    known.annotate(reason="waits for the new parser", until="2999-01-31")

    known.run("--fuzz-baseline-update", exit=0)

    assert {(entry["reason"], entry["until"]) for entry in known.read()["causes"]} == {
        ("waits for the new parser", "2999-01-31")}


def test_an_entry_excuses_nothing_after_its_date(known):
    known.annotate(reason="waits for the new parser", until="2020-01-31")

    run = known.run(exit=1)

    assert [cause["id"] for cause in run.json["causes"] if cause["fails"]] == known.ids


@pytest.mark.parametrize("until", ["soon", "2030-02-31"])
def test_a_date_that_is_none_is_an_error_with_its_place(known, until):
    known.annotate(until=until)

    run = known.run(exit=2)

    assert "known.json:1:" in run.output and until in run.output
