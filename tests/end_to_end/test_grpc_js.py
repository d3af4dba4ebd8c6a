"""Deadlines and numbers, as a server on @grpc/grpc-js sees them."""

import pytest

from harness.grpc_server import LOCKERS_PROTO

ECHO = "lockers.v1.Lockers/Echo"


@pytest.fixture
def lockers(project, make_node_server):
    server = make_node_server("grpc", "@grpc/grpc-js", "@grpc/proto-loader", proto=LOCKERS_PROTO)
    project.manifest(proto=str(LOCKERS_PROTO))
    project.environment(apiBaseUrl=f"grpc://{server.host}")
    project.plan("p", [{"node": "echo", "retry": {"max": 0}}])
    return server


def echo(project, message):
    project.node("echo", {"rpc": ECHO, "message": message}, proto=ECHO)


@pytest.mark.parametrize("timeout, seconds", [("20m", 1200), ("100h", 360_000)])
def test_the_server_is_told_the_deadline(aat, project, lockers, timeout, seconds):
    echo(project, "{}")
    aat(f"run plan p --timeout {timeout}", exit=0)
    assert lockers.records[0]["secondsLeft"] == pytest.approx(seconds, abs=60)


def test_a_deadline_that_passes_is_a_timeout_whoever_notices_first(aat, project, lockers):
    echo(project, '{"label": "hang"}')
    assert "within 300ms" in aat("run plan p --timeout 300ms", exit=2).step("echo")["error"]


def test_numbers_are_read_as_proto3_json_has_them(aat, project, lockers):
    echo(project, '{"weightGrams": "1e3", "serial": 9.007199254740993e15, "price": -0.0, '
                  '"insured": "2.50e1"}')
    reply = aat("run plan p", exit=0).step("echo")["response"]["body"]
    seen, = lockers.records
    assert (seen["weightGrams"], seen["serial"], seen["price"]) == (1000, str(2**53 + 1), "-0")
    assert reply["insured"] == "25"


@pytest.mark.parametrize("price", ["-0", '"-0"', '"-0.0"', "-0e0"])
def test_zero_keeps_its_sign(aat, project, lockers, price):
    echo(project, '{"price": %s}' % price)
    aat("run plan p", exit=0)
    assert lockers.records[0]["price"] == "-0"


@pytest.mark.parametrize("grams", ['"1e-1"', '"1e10"', "1.5"])
def test_a_number_that_an_integer_cannot_hold_is_still_refused(aat, project, lockers, grams):
    echo(project, '{"weightGrams": %s}' % grams)
    assert "not a valid lockers.v1.Parcel" in aat("run plan p", exit=2).output
    assert lockers.records == []


def test_zero_keeps_its_sign_through_an_input(aat, project, lockers):
    project.node("echo", {"rpc": ECHO, "message": '{"price": {{price}} }'}, proto=ECHO,
                 inputs={"price": {"type": "float", "default": -0.0}})
    aat("run plan p", exit=0)
    assert lockers.records[0]["price"] == "-0"
