"""--server-log: each trace is tied to its request, and decides the grouping."""

import json
import os

import pytest

from crashing import Crash, line_of
from harness import Reply
from harness.described_api import TEXT, refuse

LOG = ("--server-log", "server.log")


def store(body):
    if any("\0" in value for value in body.values()):
        raise Crash("a NUL cannot be stored")
    if len(body["title"]) > 300:
        raise Crash("too long for the column")
    if not body["title"] or not body["note"]:
        raise Crash("nothing to index")


def two_creates(api, handler=store):
    for noun in ("cart", "shelf"):
        api.create(noun, ("title", "note"), handler)


def sites(causes):
    return sorted((cause["trace"]["line"], cause["trace"]["message"]) for cause in causes)


SITES = [(line_of(store, text), text) for text in (
    "a NUL cannot be stored", "too long for the column", "nothing to index")]


def as_json(text):
    return json.dumps({"level": "error", "exc_info": text}) + "\n"


@pytest.mark.parametrize("dress, holds_back, jobs", [
    (str, 0, 1), (as_json, 0, 1), (str, 3, 1), pytest.param(str, 0, 4, marks=pytest.mark.threads)])
def test_each_site_is_one_cause_with_its_line(api, dress, holds_back, jobs):
    two_creates(api)
    api.dress, api.holds_back = dress, holds_back

    found = api.find(*LOG, "--fuzz-jobs", str(jobs))

    assert sites(found) == SITES
    for cause in found:
        assert cause["confirmed"] and sorted(cause["operations"]) == ["createCart", "createShelf"]
        assert cause["trace"]["location"] == f"{__file__}:{cause['trace']['line']}"
        assert cause["trace"]["exception"].endswith("Crash")


def test_a_named_pipe_serves_and_the_summary_says_where_to_look(api):
    two_creates(api)
    api.log = api.aat.cwd / "pipe"
    os.mkfifo(api.log)

    run = api.fuzz("--fuzz-with", "fields", "--server-log", "pipe", *LOG, exit=1)

    assert f"test_server_log.py:{SITES[1][0]}: crashing.Crash: too long" in run.stdout


class NullPointerException(Crash):
    pass


def times(request):
    if request.query["user"] == "":
        raise NullPointerException("no user to take the ID of", refuse(404, "no such user"))
    return []


@pytest.mark.parametrize("holds_back", [0, 5])
def test_a_crash_behind_a_404_is_a_finding_and_replays_with_the_log(api, aat, holds_back):
    api.on("GET /times", query={"user": TEXT})(times)
    api.holds_back = holds_back

    [cause] = api.find(*LOG)

    assert (cause["finding"], cause["status"], cause["confirmed"]) == ("logged-crash", 404, True)
    assert cause["trace"]["line"] == line_of(times, "raise") and "user=" in cause["curl"]
    aat(cause["replay"].removeprefix("aat "), exit=1)
    assert "--server-log" in aat("replay", cause["id"], exit=2).stderr
    assert api.find(exit=0) == []


class ApiKeyError(Crash):
    pass


def test_an_exception_that_is_raised_on_purpose_and_answered_fails_only_if_asked_to(api):
    @api.on("GET /times", query={"user": TEXT})
    def careful(request):
        if request.query["user"] == "":
            raise ApiKeyError("no key for that user", refuse(400, "no key"))
        return []

    assert api.find(*LOG, exit=0) == []
    [cause] = [cause for cause in api.run.json["causes"] if cause["finding"] == "logged-crash"]
    assert cause["trace"]["line"] == line_of(careful, "raise")
    assert len(api.find(*LOG, "--fuzz-fail", "logged-crash")) == 1


class ValidationError(Crash):
    pass


def test_a_refusal_that_is_logged_with_its_stack_is_no_crash(api):
    @api.on("GET /times", query={"user": TEXT})
    def strict(request):
        if not request.query["user"].isalnum():
            raise ValidationError("not a name", refuse(400, "not a name"))
        return []

    assert api.find(*LOG, exit=0) == [] and "ValidationError" in api.log.read_text()


def test_a_crash_of_a_background_job_is_blamed_on_no_case(api):
    @api.on("GET /times", query={"user": TEXT})
    def sound(request):
        if request.query["user"] == "" and not hasattr(api, "has_crashed"):
            api.has_crashed = True
            raise Crash("the nightly export failed", Reply(200, []))
        return []

    assert api.find(*LOG, exit=0) == []
    assert any("1 crash that no case brought about again" in warning
               for warning in api.run.json["fuzz"]["warnings"])


def test_a_log_is_redacted_escaped_and_cut(api):
    token = "Bearer Zq81mWx04kLpTr7vNc"

    @api.on("GET /times", query={"user": TEXT})
    def leaky(request):
        if request.query["user"] == "":
            raise Crash(f"\x07\x1b]0;x {request.header('Authorization')} " + "y" * 100_000)
        return []

    run = api.fuzz("--fuzz-with", "fields", *LOG, "-H", f"Authorization: {token}", exit=1)

    trace = run.archive["causes"][0]["trace"]
    assert "[REDACTED]" in trace["message"] and len(trace["message"]) < 500
    assert token[7:] not in run.output + json.dumps(run.archive)
    assert "\x07" not in run.output and "\x1b" not in run.output


@pytest.mark.parametrize("written_with", [LOG, ()])
def test_a_baseline_serves_with_and_without_the_log_and_once_lines_have_shifted(api, written_with):
    two_creates(api)
    known = ("--fuzz-baseline", "known.yaml")
    api.find(*known, "--fuzz-baseline-update", *written_with, exit=0)
    api.dress = lambda text: text.replace(", line ", ", line 1")

    for log in (LOG, ()):
        api.find(*known, *log, exit=0)
        assert "fixed_causes" not in api.run.json


def test_a_new_crash_at_a_known_place_fails_the_run(api):
    def rewritten(body):
        if len(body["title"]) > 300:
            raise Crash("no room in the cache")
        return store(body)

    handlers = [store]
    two_creates(api, lambda body: handlers[-1](body))
    api.find("--fuzz-baseline", "known.yaml", "--fuzz-baseline-update", *LOG, exit=0)
    handlers.append(rewritten)

    [cause] = api.find("--fuzz-baseline", "known.yaml", *LOG)

    assert cause["trace"]["function"] == "rewritten"


def test_a_log_that_cannot_be_read_is_an_error_before_any_request(api):
    two_creates(api)

    run = api.fuzz("--server-log", "nowhere.log", exit=2)

    assert "nowhere.log" in run.stderr and api.server.requests == []
