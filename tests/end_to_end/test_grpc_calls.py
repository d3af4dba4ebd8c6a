"""gRPC steps against a python3-grpcio server: messages, metadata, statuses and transports."""

import json

import pytest

from harness import free_port
from harness.grpc_server import LOCKERS_PROTO, GrpcServer

ECHO = "lockers.v1.Lockers/Echo"


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    server = GrpcServer(tmp_path_factory.mktemp("grpc"))
    yield server
    server.stop()


@pytest.fixture
def lockers(shared_server, project):
    shared_server.forget_calls()
    project.manifest(proto=str(shared_server.descriptors))
    project.environment(apiBaseUrl=shared_server.url)
    return shared_server


def echo_plan(project, message=None, metadata=None, step=None, **node):
    request = {"rpc": ECHO, "metadata": metadata or {}}
    if message is not None:
        request["message"] = message if isinstance(message, str) else json.dumps(message)
    project.node("echo", request, proto=ECHO, **node)
    project.plan("p", [{"node": "echo", "retry": {"max": 0}, **(step or {})}])


def test_every_kind_of_field_travels_as_proto3_json(aat, project, lockers):
    parcel = {"label": "a<é>", "weightGrams": -5, "serial": "9007199254740993", "fragile": True,
              "seal": "/wA=", "size": "LARGE", "price": "NaN", "tags": ["x", "y"],
              "notes": {"7": "seven"}, "origin": {"postCode": "N1"}, "stops": [{"postCode": ""}],
              "sender": "", "badge": 0, "due": "2031-05-04T10:00:00Z", "hold": "1.500s",
              "insured": "12", "extra": {"k": [1, None]},
              "attachment": {"@type": "type.googleapis.com/lockers.v1.Place", "postCode": "E2"}}
    echo_plan(project, json.dumps(parcel, indent=1))
    record = aat("run plan p", exit=0).step("echo")
    assert record["response"]["body"] == parcel
    assert (record["request"]["method"], record["request"]["protocol"]) == ("GRPC", "grpc")
    assert (record["response"]["status"], record["response"]["grpcCode"]) == (200, "OK")
    assert lockers.calls[0]["message"]["serial"] == "9007199254740993"


def test_zero_values_are_present_and_unset_fields_absent(aat, project, lockers):
    echo_plan(project)
    assert aat("run plan p", exit=0).step("echo")["response"]["body"] == {
        "label": "", "weightGrams": 0, "serial": "0", "fragile": False, "seal": "",
        "size": "SIZE_UNKNOWN", "price": 0, "tags": [], "notes": {}, "stops": []}


def test_either_spelling_of_a_field_and_exact_64_bit_numbers(aat, project, lockers):
    echo_plan(project, '{"weight_grams": 3, "serial": 9223372036854775807}')
    aat("run plan p", exit=0)
    assert lockers.calls[0]["message"] == {"weightGrams": 3, "serial": "9223372036854775807"}


@pytest.mark.parametrize("message, cause", [
    ('{"lable": "x"}', 'no field "lable"'),
    ('{"origin": {"zip": "x"} }', 'lockers.v1.Place has no field "zip"'),
    ('{"label": 5}', "takes a string"),
    ('{"fragile": "true"}', "takes true or false"),
    ('{"tags": "x"}', "takes a list"),
    ('{"tags": [null]}', "not null"),
    ('{"weightGrams": 2147483648}', "2147483648"),
    ('{"weightGrams": 1.5}', "1.5"),
    ('{"size": "HUGE"}', "HUGE"),
    ('{"pin": "1", "badge": 2}', "oneof"),
    ('{"weightGrams": 1, "weight_grams": 2}', "given twice"),
    ('{"due": "tomorrow"}', "tomorrow"),
    ("{label: 'x'}", "not a valid lockers.v1.Parcel"),
])
def test_a_message_that_the_type_cannot_hold_is_not_sent(aat, project, lockers, message, cause):
    echo_plan(project, message)
    assert cause in aat("run plan p", exit=2).step("echo")["error"]
    assert lockers.calls == []


def test_metadata_is_the_merged_headers_in_lower_case(aat, project, lockers):
    project.environment(headers={"X-Tenant": "north", "Content-Type": "application/json"}, auth={
        "type": "bearer", "credentials": {"token": {"source": "literal", "value": "sesame-123"}}})
    echo_plan(project, metadata={"A-Bin": "/wA", "b-bin": "not base64!"})
    aat("run plan p", exit=0)
    metadata = lockers.calls[0]["metadata"]
    assert metadata["x-tenant"] == "north" and metadata["authorization"] == "Bearer sesame-123"
    assert metadata["a-bin"] == "ff00" and metadata["b-bin"] == b"not base64!".hex()


@pytest.mark.parametrize("metadata", [{"x-name": "Zoë"}, {"x!name": "ann"}])
def test_illegal_metadata_is_not_sent(aat, project, lockers, metadata):
    echo_plan(project, metadata=metadata)
    assert "metadata" in aat("run plan p", exit=2).output
    assert lockers.calls == []


def test_header_rules_see_metadata_and_trailers_which_are_recorded_apart(aat, project, lockers):
    echo_plan(project, outputs={"door": "integer", "left": "integer", "both": "string"},
              extract={name: {"header": f"X-{name}"} for name in ("door", "left", "both")})
    record = aat("run plan p", exit=0).step("echo")
    assert record["outputs"] == {"door": 7, "left": 3, "both": "initial"}
    assert record["response"]["trailers"] == {"x-left": "3", "x-both": "trailer",
                                              "x-raw-bin": "/w=="}
    assert "x-left" not in record["response"]["headers"]


@pytest.mark.parametrize("name, number", [
    ("FAILED_PRECONDITION", 400), ("NOT_FOUND", 404), ("ABORTED", 409), ("DATA_LOSS", 500)])
def test_a_status_is_a_response_with_a_name_and_a_number(aat, project, lockers, name, number):
    echo_plan(project, metadata={"x-act": name}, step={"expectFailure": {"status": [name]}})
    run = aat("run plan p", exit=0)
    response = run.step("echo")["response"]
    assert (response["status"], response["grpcCode"]) == (number, name)
    assert response["body"] == {"code": name, "message": "no röom: 100%"}
    assert name in run.stdout


def test_a_status_name_matches_only_itself(aat, project, lockers):
    echo_plan(project, metadata={"x-act": "OUT_OF_RANGE"},
              step={"expectFailure": {"status": ["INVALID_ARGUMENT"]}})
    aat("run plan p", exit=1)


def test_details_are_decoded_if_standard_or_known(aat, project, lockers):
    echo_plan(project, metadata={"x-act": "details"})
    response = aat("run plan p", exit=1).step("echo")["response"]
    prefix = "type.googleapis.com/"
    assert response["grpcDetails"] == response["body"]["details"] == [
        {"@type": prefix + "google.rpc.BadRequest",
         "fieldViolations": [{"field": "label", "description": "too long"}]},
        {"@type": prefix + "google.rpc.RetryInfo", "retryDelay": "2s"},
        {"@type": prefix + "lockers.v1.Place", "postCode": "N1"},
        {"@type": prefix + "elsewhere.Mystery"}]


def test_an_any_of_unknown_type_does_not_spoil_the_reply(aat, project, lockers):
    echo_plan(project, metadata={"x-act": "foreign-any"})
    body = aat("run plan p", exit=0).step("echo")["response"]["body"]
    assert body["attachment"] == {"@type": "type.googleapis.com/elsewhere.Mystery"}


def test_an_any_inside_an_any_has_a_limit(aat, project, lockers):
    echo_plan(project, metadata={"x-act": "any-in-any"})
    assert "deeper than the limit of 8" in aat("run plan p", memory_mb=400, exit=2).output


def test_a_large_compressed_reply_is_read_within_the_limit(aat, project, lockers):
    echo_plan(project, {"label": "x" * 300_000}, metadata={"x-act": "gzip"})
    assert len(aat("run plan p", exit=0).step("echo")["response"]["body"]["label"]) == 300_000
    project.environment(settings={"maxResponseBytes": 100_000})
    assert "settings.maxResponseBytes" in aat("run plan p", exit=2).output


def test_a_reply_that_does_not_parse_is_an_error(aat, project, lockers):
    echo_plan(project, metadata={"x-act": "garbage"})
    assert "is not a valid lockers.v1.Parcel" in aat("run plan p", exit=2).output


def test_our_own_deadline_is_an_error_without_a_response(aat, project, lockers):
    echo_plan(project, metadata={"x-act": "hang"})
    record = aat("run plan p --timeout 1s", exit=2).step("echo")
    assert "response" not in record and "timeout" in record["error"]


def test_an_unreachable_server_is_an_unavailable_response(aat, project, lockers):
    project.environment(apiBaseUrl=f"grpc://127.0.0.1:{free_port()}")
    echo_plan(project)
    response = aat("run plan p", exit=1).step("echo")["response"]
    assert (response["status"], response["grpcCode"]) == (503, "UNAVAILABLE")
    assert "connection refused" in response["grpcMessage"]


def test_http_and_grpc_steps_mix_and_a_route_must_fit_its_protocol(aat, project, server, lockers):
    server.route("GET /next", {"label": "from http"})
    project.node("next", "GET /next", outputs={"label": "string"})
    echo_plan(project, '{"label": "{{label}}"}', inputs={"label": "string"})
    project.plan("p", ["next", {"node": "echo", "values": {"label": {"from": "next.label"}}}])
    assert "http://" in aat("run plan p", exit=2).output
    project.environment(overrides=[{"match": "next", "baseUrl": server.url}])
    aat("run plan p", exit=0)
    assert [call["message"] for call in lockers.calls] == [{"label": "from http"}]


def test_the_dns_and_unix_forms_of_a_target(aat, project, lockers, make_grpc_server,
                                            tmp_path_factory):
    echo_plan(project)
    project.environment(apiBaseUrl=f"grpc://dns:///{lockers.host}/")
    aat("run plan p", exit=0)
    local = make_grpc_server(socket=tmp_path_factory.mktemp("unix") / "s")
    project.environment(apiBaseUrl=local.url)
    aat("run plan p", exit=0)
    assert len(lockers.calls) == len(local.calls) == 1


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_types_come_from_reflection_once(aat, project, make_grpc_server, version):
    lockers = make_grpc_server(reflection=version)
    project.manifest(proto="reflection")
    project.environment(apiBaseUrl=lockers.url)
    echo_plan(project, {"origin": {"postCode": "N1"}, "hold": "2s"})
    project.plan("p", ["echo", {"node": "echo", "id": "again"}])
    body = aat("run plan p", exit=0).step("again")["response"]["body"]
    assert (body["origin"], body["hold"]) == ({"postCode": "N1"}, "2s")
    assert [call["message"] for call in lockers.calls if call["method"] == "reflect"] == [
        "lockers.v1.Lockers", "place.proto"]


def test_a_server_without_reflection_is_named_as_the_cause(aat, project, lockers):
    project.manifest(proto="reflection")
    echo_plan(project)
    assert "does not offer reflection" in aat("run plan p", exit=2).output


def test_tls_checks_the_name_and_presents_a_client_certificate(aat, project, make_grpc_server,
                                                               certificates):
    lockers = make_grpc_server(
        tls=[certificates.named_key, certificates.named_cert, certificates.ca])
    project.manifest(proto=str(LOCKERS_PROTO))
    echo_plan(project, step={"retry": {"max": 2, "on": ["transient", "network"]}})
    tls = {"caFile": str(certificates.ca), "certFile": str(certificates.client_cert),
           "keyFile": str(certificates.client_key)}
    project.environment(apiBaseUrl=lockers.url, grpc={"tls": tls})
    record = aat("run plan p", exit=2).step("echo")
    assert "TLS handshake" in record["error"]
    assert "response" not in record and "retryCount" not in record

    echo_plan(project)
    for changed, cause in [({"caFile": None, "serverName": "api.test"}, "is not accepted"),
                           ({"caFile": "graph.yaml"}, 'cannot use "graph.yaml"'),
                           ({"certFile": None, "keyFile": None, "serverName": "api.test"},
                            "certificate")]:
        project.environment(grpc={"tls": {**tls, **changed}})
        assert cause in aat("run plan p").output
    assert lockers.calls == []

    for changed in {"serverName": "api.test"}, {"caFile": None, "insecureSkipVerify": True}:
        project.environment(grpc={"tls": {**tls, **changed}})
        aat("run plan p", exit=0)
    assert len(lockers.calls) == 2
