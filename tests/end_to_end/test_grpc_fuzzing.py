"""Fuzzing a gRPC step on a python3-grpcio server."""

import pytest

from harness.grpc_server import LOCKERS_PROTO

ECHO = "lockers.v1.Lockers/Echo"


def weighing_plan(project, lockers, **environment):
    project.manifest(proto=str(LOCKERS_PROTO))
    project.environment(apiBaseUrl=lockers.url, **environment)
    project.node("weigh", {"rpc": ECHO, "message": '{"weightGrams": {{grams}}, "label": "box"}'},
                 proto=ECHO, inputs={"grams": {"type": "integer", "default": 5,
                                               "constraints": {"min": 1, "max": 100}}})
    project.plan("p", ["weigh"])


def findings(run):
    return {step["fuzz"]["id"]: step["fuzz"].get("finding")
            for step in run.json["steps"] if "fuzz" in step}


@pytest.mark.parametrize("secure", [False, True], ids=["cleartext", "tls"])
def test_cases_are_judged_by_status_over_one_connection(aat, project, make_grpc_server,
                                                        certificates, secure):
    lockers = make_grpc_server(
        acts={0: "INVALID_ARGUMENT", 100: "RESOURCE_EXHAUSTED", 101: "INTERNAL"},
        tls=[certificates.server_key, certificates.server_cert, None] if secure else None)
    weighing_plan(project, lockers, grpc={"tls": {"caFile": str(certificates.ca)}})
    project.plan("p", [{"node": "weigh", "retry": {"max": 0}}])

    found = findings(aat("run plan p --fuzz weigh --json", exit=1))

    assert found["grams.at-min"] is None and found["grams.below-min"] is None
    assert found["grams.at-max"] == "throttled"
    assert found["grams.above-max"] == "server-error"
    refused_by_the_codec = ("wrong-type", "fraction", "overflow", "extra-property")
    assert not [case for case in found if case.endswith(refused_by_the_codec)]
    assert len(lockers.calls) == 1 + sum(finding != "not-sent" for finding in found.values())
    assert len({call["peer"] for call in lockers.calls}) == 1


def test_a_value_that_the_message_cannot_hold_is_not_sent(aat, project, make_grpc_server):
    lockers = make_grpc_server()
    weighing_plan(project, lockers)
    project.plan("p", [{"node": "weigh", "fuzz": {"pinned": [
        {"id": "grams.huge", "input": "grams", "value": 2**31, "mode": "edge"}]}}])
    assert findings(aat("run plan p --json")) == {"grams.huge": "not-sent"}
    assert len(lockers.calls) == 1


def test_metadata_gets_only_values_that_it_can_carry(aat, project, make_grpc_server):
    lockers = make_grpc_server()
    weighing_plan(project, lockers)
    project.node("weigh", {"rpc": ECHO, "metadata": {"x-a": "{{plain}}", "x-b-bin": "{{binary}}"}},
                 proto=ECHO, inputs={name: {"type": "string", "default": "x"}
                                     for name in ("plain", "binary")})
    found = findings(aat("run plan p --fuzz weigh --json"))
    assert "plain.unicode" not in found and "plain.control-chars" not in found
    assert found["binary.unicode"] is None and found["binary.control-chars"] is None
    assert not {"not-sent", "no-response"} & set(found.values())


def test_the_fields_family_reaches_what_the_template_leaves_out(aat, project, make_grpc_server):
    lockers = make_grpc_server()
    weighing_plan(project, lockers)
    found = findings(aat("run plan p --fuzz weigh --fuzz-with fields --json"))
    sent = [call["message"] for call in lockers.calls]
    assert any(message.get("size") == "LARGE" for message in sent)
    assert any(message.get("origin", {}).get("postCode") for message in sent)
    assert [case for case, finding in found.items()
            if finding == "not-sent" and not case.startswith("grams.")] == []


def test_a_case_that_kills_the_server_is_no_response_and_is_sent_once(aat, project,
                                                                      make_grpc_server):
    lockers = make_grpc_server(acts={100: "die"})
    weighing_plan(project, lockers)
    found = findings(aat("run plan p --fuzz weigh --json", exit=1))
    assert found["grams.at-max"] == "no-response"
    assert list(found.values()).count("no-response") == 1 and "not-sent" in found.values()
    assert [call["message"]["weightGrams"] for call in lockers.calls].count(100) == 1


@pytest.mark.parametrize("secure", [False, True], ids=["cleartext", "tls"])
def test_fuzzing_survives_a_restart_of_the_server(aat, project, server, make_grpc_server,
                                                  certificates, secure):
    lockers = make_grpc_server(
        tls=[certificates.server_key, certificates.server_cert, None] if secure else None)
    weighing_plan(project, lockers, grpc={"tls": {"caFile": str(certificates.ca)}},
                  overrides=[{"match": "prepare", "baseUrl": server.url}])

    def restart(request):
        lockers.stop()
        lockers.start()
        return 200

    server.route("POST /prepare", 200, 200, restart, 200)
    project.node("prepare", "POST /prepare")
    project.plan("p", ["prepare", {"node": "weigh", "dependsOn": ["prepare"]}])

    found = findings(aat("run plan p --fuzz weigh --fuzz-scope isolated --fuzz-mode positive "
                         "--json", exit=0))

    assert len(found) >= 2 and set(found.values()) == {None}
    assert len(lockers.calls) == 1 + len(found)
    assert len({call["peer"] for call in lockers.calls}) == 2
