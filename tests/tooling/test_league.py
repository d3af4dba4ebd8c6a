"""The league judges fairly. Its services are too large to start here."""

import sys

import pytest

from harness import ROOT

sys.path.insert(0, str(ROOT / "bench" / "league"))
import description  # noqa: E402
from alarms import Evidence, false_alarms  # noqa: E402
from instance import Instance, StartError  # noqa: E402
from watch import steady  # noqa: E402

NOTE = {"type": "object", "required": ["id"], "properties": {
    "id": {"type": "integer", "format": "int32"}, "text": {"type": "string", "nullable": True}}}
SPEC = {"openapi": "3.0.3", "components": {"schemas": {"Note": NOTE}}, "paths": {"/note": {"get": {
    "responses": {200: {"content": {"application/json": {
        "schema": {"$ref": "#/components/schemas/Note"}}}}}}}}}


def answer(status, body=None, media="application/json; charset=utf-8"):
    return {"response": {"status": status, "body": body, "headers": {"Content-Type": media}}}


def alarms(finding, exchange, log="", later=(), verdicts=()):
    archive = {
        "operations": {"reached": [{"operation": "getNote", "method": "GET", "path": "/note"}]},
        "steps": [{"node": "getNote", "fuzzSetup": "case", **step} for step in later],
        "causes": [{"operation": "getNote", "finding": finding, "fails": True, "stepId": "case",
                    **exchange}, {"operation": "getNote", "finding": "race"}]}
    return len(false_alarms(Evidence(archive, SPEC, log, has_died=False), list(verdicts)))


@pytest.mark.parametrize("finding, exchange, more, count", [
    ("server-error", answer(500), {}, 0),
    ("server-error", answer(200), {}, 1),
    ("server-error", answer(200, {"errors": [{"message": "Cannot return null for a"}]}), {}, 0),
    ("schema-violation", answer(200, {}), {}, 0),
    ("schema-violation", answer(200, {"id": 2**31}), {}, 0),
    ("schema-violation", answer(200, "<p>", "text/html"), {}, 0),
    ("schema-violation", answer(200, {"id": 1, "text": None}), {}, 1),
    ("schema-violation", answer(404, {}), {}, 1),
    ("no-response", {"error": "closed the connection"}, {"log": "http: panic serving"}, 0),
    ("no-response", {"error": "closed the connection"}, {}, 1),
    ("no-response", {"error": "timed out"}, {"log": "http: panic serving"}, 1),
    ("later-error", answer(200, {"id": 1}), {"later": [answer(500)]}, 0),
    ("later-error", answer(200, {"id": 1}), {"later": [answer(200, {"id": 1})]}, 1),
    ("auth-bypass", answer(200), {}, 1),
])
def test_a_failing_cause_is_a_false_alarm_unless_something_backs_it(finding, exchange, more, count):
    assert alarms(finding, exchange, **more) == count


def test_a_verdict_overrules_the_evidence_for_its_own_finding():
    verdicts = [description.Verdict("get*", "server-error", real=False, why="it is documented"),
                description.Verdict("*", "auth-bypass", real=True, why="the row was stored")]

    assert alarms("server-error", answer(503), verdicts=verdicts) == 1
    assert alarms("auth-bypass", answer(200), verdicts=verdicts) == 0


def test_reads_are_compared_without_their_order_and_volatile_keys():
    before = steady({"rows": [{"id": 2, "at": 5}, {"id": 1}]}, ["at"])

    assert before == steady({"rows": [{"id": 1}, {"at": 6, "id": 2}]}, ["at"])
    assert before != steady({"rows": [{"id": 1}]}, ["at"])


@pytest.mark.parametrize("name", description.names())
def test_a_service_is_aimed_at_loopback_and_starts_only_in_its_namespace(name, tmp_path):
    service = description.load(name)

    assert service.url.startswith(("http://127.0.0.1:", "grpc://127.0.0.1:")) and service.watch
    with pytest.raises(StartError, match="only loopback"):
        Instance(service, tmp_path, tmp_path / "log")
